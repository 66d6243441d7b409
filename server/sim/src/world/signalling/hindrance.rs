//! What keeps one owner from reserving some track.

use super::claims::Owner;
use crate::{
    track::{EdgeId, PieceId},
    train::{Leg, TrainId},
    units::{Interval, Micrometres},
    world::World,
};

impl World {
    /// Who stands on some track, has reserved it, or could not stop short of it.
    fn users(&self, edge: EdgeId, part: Interval) -> impl Iterator<Item = (Interval, Owner)> {
        let claims = self.signalling.held.over(edge, part).chain(self.signalling.braking.over(edge, part));
        let trains = self.occupancy.over(edge, part).map(|&(part, train)| (part, Owner::Train(train)));
        trains.chain(claims.map(|(leg, owner)| (leg.part, owner)))
    }

    /// The track that nobody else can use while a train is on a leg, each with how far into the leg that begins: what it
    /// fouls, and all of its switch.
    pub(super) fn beside(&self, leg: Leg) -> impl Iterator<Item = (Micrometres, EdgeId, Interval)> {
        let (edge, piece) = (&self.track[leg.edge], self.track.piece_of(leg.edge));
        let fouls = edge.fouls.iter().filter(move |foul| foul.zone.overlaps(leg.part));
        let others = piece.edges.iter().filter(move |&&other| piece.has_switch() && other != leg.edge);
        let others = others.map(|&other| (Micrometres::ZERO, other, self.track.whole(other)));
        fouls.map(move |foul| (leg.distance_to(foul.zone), foul.other, foul.other_zone)).chain(others)
    }

    /// The nearest on a leg of the owners that count, and how far into the leg it is.
    pub(super) fn hindrance(&self, leg: Leg, counts: impl Fn(Owner) -> bool) -> Option<(Micrometres, Owner)> {
        // Following a train over a switch is safe, but moving the switch while it is anywhere on it is not.
        let is_switch = self.track.piece_of(leg.edge).has_switch();
        let on_it = self.users(leg.edge, if is_switch { self.track.whole(leg.edge) } else { leg.part });
        let on_it =
            on_it.map(|(part, owner)| (if is_switch { Micrometres::ZERO } else { leg.distance_to(part) }, owner));
        let beside =
            self.beside(leg).flat_map(|(from, edge, part)| self.users(edge, part).map(move |(_, owner)| (from, owner)));
        let all = on_it.chain(beside).filter(|&(_, owner)| counts(owner));
        all.min_by(|one, other| one.0.cmp(&other.0).then_with(|| self.owner_id(one.1).cmp(self.owner_id(other.1))))
    }

    pub(super) fn owner_id(&self, owner: Owner) -> &str {
        match owner {
            Owner::Train(train) => self.trains[train.0].id(),
            Owner::Route(route) => &self.signalling.routes[route].id,
        }
    }

    /// What sentences call it.
    pub(super) fn owner_label(&self, owner: Owner) -> String {
        match owner {
            Owner::Train(train) => self.trains[train.0].consist.label().to_owned(),
            Owner::Route(_) => format!("the route {}", self.owner_id(owner)),
        }
    }

    fn reserver(&self, piece: PieceId) -> Option<Owner> {
        self.track[piece].edges.iter().find_map(|&edge| Some(self.signalling.held.on(edge).first()?.1))
    }

    /// The id of the route or the train for which a switch is reserved, and what sentences call that.
    pub(in crate::world) fn reserved_for(&self, piece: PieceId) -> Option<(&str, String)> {
        self.reserver(piece).map(|owner| (self.owner_id(owner), self.owner_label(owner)))
    }

    pub(in crate::world) fn is_reserved(&self, piece: PieceId) -> bool {
        self.reserver(piece).is_some()
    }

    /// Whether a train stands with nobody about to move it.
    pub(super) fn is_parked(&self, train: TrainId) -> bool {
        let is_held = self.trains[train.0].blocked.is_some() || self.trains[train.0].motion.is_at_rest();
        self.pilot(train).is_none() && is_held
    }

    /// Opens the first of some legs, and as many of those after it on the same piece as one state can.
    pub(super) fn open_for(&mut self, legs: &[Leg]) {
        let (edge, piece) = (&self.track[legs[0].edge], self.track[legs[0].edge].piece);
        let opened = |state: u32| {
            legs.iter()
                .take_while(|leg| self.track[leg.edge].piece == piece && self.track[leg.edge].is_open_in(state))
                .count()
        };
        if let Some(&state) = edge.open_in.iter().rev().max_by_key(|&&state| opened(state)) {
            self.throw(piece, state);
        }
    }
}
