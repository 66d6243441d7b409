//! What keeps one owner from reserving some track.

use highball_protocol::End;

use super::{Signalling, track_ahead::beside};
use crate::{
    movers::TrainId,
    railway::{Claims, Owner, Railway},
    track::{EdgeId, Leg},
    units::{Interval, Micrometres},
};

impl Signalling {
    /// Who stands on some track, has reserved it, or could not stop short of it.
    fn users(&self, railway: &Railway, edge: EdgeId, part: Interval) -> impl Iterator<Item = (Interval, Owner)> {
        let claims = railway.reserved.over(edge, part).chain(self.braking.over(edge, part));
        let trains = railway.occupancy.over(edge, part).map(|&(part, train)| (part, Owner::Train(train)));
        trains.chain(claims.map(|(leg, owner)| (leg.part, owner)))
    }

    /// The nearest on a leg of the owners that count, and how far into the leg it is.
    pub(super) fn first_hindrance(
        &self,
        railway: &Railway,
        leg: Leg,
        counts: impl Fn(Owner) -> bool,
    ) -> Option<(Micrometres, Owner)> {
        let is_switch = railway.track.piece_of(leg.edge).has_switch();
        let on_it = self.users(railway, leg.edge, part_needed(railway, leg));
        // It lies the right way for a train that is parked on it, so one can come up to that.
        let is_parked = |owner| matches!(owner, Owner::Train(train) if self.is_parked(railway, train));
        let on_it = on_it.filter(|&(part, owner)| part.overlaps(leg.part) || !is_parked(owner));
        let on_it =
            on_it.map(|(part, owner)| (if is_switch { Micrometres::ZERO } else { leg.distance_to(part) }, owner));
        let beside = beside(railway, leg)
            .flat_map(|(from, edge, part)| self.users(railway, edge, part).map(move |(_, owner)| (from, owner)));
        let all = on_it.chain(beside).filter(|&(_, owner)| counts(owner));
        all.min_by_key(|&(distance, owner)| (distance, railway.owner_id(owner)))
    }

    /// Whether a train stands with nobody about to move it.
    pub(super) fn is_parked(&self, railway: &Railway, train: TrainId) -> bool {
        let is_held = railway.trains[train].blocked.is_some() || railway.trains[train].motion.is_at_rest();
        is_held && (self.pilot(train).is_none() || self.is_held_by_order(train))
    }

    /// Other than one.
    pub(super) fn has_parked_train(&self, railway: &Railway, leg: Leg, own: TrainId) -> bool {
        railway.occupancy.over(leg.edge, leg.part).any(|&(_, train)| train != own && self.is_parked(railway, train))
    }
}

/// Following a train over a switch is safe, but moving the switch while it is anywhere on it is not. So a leg needs all
/// the rest of a switch's edge.
fn part_needed(railway: &Railway, leg: Leg) -> Interval {
    let is_switch = railway.track.piece_of(leg.edge).has_switch();
    if is_switch { railway.track.rest_of_edge(leg.tip(End::Rear).turned()).part } else { leg.part }
}

/// Those whose claims a train on a leg would run into or foul, each with how far into the leg that begins.
pub(super) fn claimants(railway: &Railway, claims: &Claims, leg: Leg) -> impl Iterator<Item = (Micrometres, Owner)> {
    let is_switch = railway.track.piece_of(leg.edge).has_switch();
    let on_it = claims.over(leg.edge, part_needed(railway, leg));
    let on_it =
        on_it.map(move |(it, owner)| (if is_switch { Micrometres::ZERO } else { leg.distance_to(it.part) }, owner));
    let beside =
        beside(railway, leg).flat_map(|(from, edge, part)| claims.over(edge, part).map(move |(_, it)| (from, it)));
    on_it.chain(beside).filter(move |_| leg.length() > Micrometres::ZERO)
}
