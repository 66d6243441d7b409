//! What a dispatcher could do for a train that has no way out: the first concession with which a search finds one.

use highball_protocol::signalling::{Remedy, RemedyKind, TrackPoint};

use super::{
    arrangement::{Concession, Member, Move},
    search::Search,
};
use crate::{
    movers::TrainId,
    railway::{Owner, Railway},
    signalling::{Signalling, autopilot::waiting::is_at_long_stop, track_ahead::is_usable_edge},
};

/// The trains that it tries taking off the track.
const REMOVALS: usize = 4;

impl Search {
    /// After one that has failed; the least drastic first.
    pub(super) fn next_concession(&self, railway: &Railway) -> Option<Concession> {
        let is_one_way = |member: &Member| member.makes_way && !member.may_reverse;
        let reversing = self.members.iter().any(is_one_way).then_some(Concession::Reversing);
        let removals = self.removable(railway).take(REMOVALS).map(Concession::Without);
        let all = [Concession::None, Concession::Help].into_iter().chain(reversing).chain(removals);
        all.skip_while(|&concession| concession != self.concession).nth(1)
    }

    fn removable(&self, railway: &Railway) -> impl Iterator<Item = TrainId> {
        self.members.iter().skip(1).map(|member| member.id).filter(|&id| !is_at_long_stop(railway, id))
    }

    /// The first thing in some moves that its concession has allowed. A train at a stop needs nothing but time.
    pub(super) fn remedy(&self, signalling: &Signalling, railway: &Railway, moves: &[Move]) -> Option<Remedy> {
        let for_train = |kind, id: TrainId| self.naming(railway, kind, railway.trains[id].id());
        if let Concession::Without(id) = self.concession {
            return Some(for_train(RemedyKind::RemoveTrain, id));
        }
        for (index, made) in moves.iter().enumerate() {
            let member = self.members.iter().find(|member| member.id == made.train)?;
            if let Some(leg) = made.track_used(railway).find(|leg| !is_usable_edge(railway, leg.edge)) {
                return Some(self.naming(
                    railway,
                    RemedyKind::UnlockSwitch,
                    &railway.track.piece_of(leg.edge).switch_id(),
                ));
            } else if self.concession == Concession::Reversing && !member.may_reverse && made.way.turns() > 0 {
                return Some(for_train(RemedyKind::AllowReversing, made.train));
            } else if member.makes_way || index + 1 == moves.len() {
                continue;
            } else if is_at_long_stop(railway, made.train) {
                return None;
            } else if signalling.orders.of(&railway.trains[made.train]).is_some() {
                return Some(for_train(RemedyKind::CancelOrder, made.train));
            }
            let (mut remedy, head) = (for_train(RemedyKind::MoveTrain, made.train), made.berth.head());
            let to = remedy.to.insert(TrackPoint::new(&railway.track[head.edge].obj_id));
            (to.ess, to.is_a_to_b) = (Some(head.ess.si()), Some(head.is_a_to_b));
            return Some(remedy);
        }
        let one_way = self.members.iter().find(|member| member.makes_way && !member.may_reverse);
        Some(for_train(RemedyKind::AllowReversing, one_way.filter(|_| self.concession == Concession::Reversing)?.id))
    }

    /// For a way out that a route is in the way of.
    pub(super) fn remedy_for_route(&self, railway: &Railway, in_way: &[Owner]) -> Option<Remedy> {
        let route = in_way.iter().find(|owner| matches!(owner, Owner::Route(_)))?;
        Some(self.naming(railway, RemedyKind::CancelRoute, railway.owner_id(*route)))
    }

    /// No one thing is enough, so this is the first of several.
    pub(super) fn last_resort(&self, railway: &Railway) -> Option<Remedy> {
        Some(self.naming(railway, RemedyKind::RemoveTrain, railway.trains[self.removable(railway).next()?].id()))
    }

    fn naming(&self, railway: &Railway, kind: RemedyKind, subject: &str) -> Remedy {
        let trains = self.members.iter().map(|member| &railway.trains[member.id]).filter(|train| train.drives_itself());
        Remedy::new(kind, subject.to_owned(), trains.map(|train| train.id().to_owned()).collect())
    }
}
