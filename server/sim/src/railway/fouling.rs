//! How trains take turns on track that fouls other track.
//!
//! A train keeps out of a zone while another is in the zone opposite. Trains that are in such zones together already are
//! *tangled*. Only a document or a store can bring that about, and they have to be able to part.

use highball_protocol::End;
use smallvec::SmallVec;

use super::{Railway, free_track::Obstacles, train::Block};
use crate::{
    movers::TrainId,
    track::{Foul, Leg, Place},
    units::Micrometres,
};

/// Edges that one look along the track takes in.
const EDGES: usize = 1_024;
/// How far a moving train looks at once where fouls have to be worked out as it goes.
const UNLISTED_REACH: Micrometres = Micrometres::metres(50);

impl Railway {
    /// All that lie on a leg. Those that are not listed are given only if a train is on the other edge.
    pub(crate) fn fouls(&self, Leg { edge, part, .. }: Leg) -> impl Iterator<Item = Foul> {
        let unlisted = match self.track.is_searched() {
            true => Vec::new(),
            false => {
                self.track.unlisted_fouls((edge, part), &self.spatial_index, |it| !self.occupancy.on(it).is_empty())
            }
        };
        self.track[edge].fouls.iter().copied().filter(move |foul| foul.zone.overlaps(part)).chain(unlisted)
    }

    /// The trains in the zone opposite.
    pub(crate) fn opposite(&self, foul: Foul) -> impl Iterator<Item = TrainId> {
        self.occupancy.over(foul.other, foul.other_zone).map(|&(_, train)| train)
    }

    /// Those that are on a leg, foul it, or hold its switch the other way.
    pub(crate) fn trains_hindering(&self, leg: Leg) -> impl Iterator<Item = TrainId> {
        let holds_switch = (!self.is_open(leg.edge)).then(|| self.train_on(self.track[leg.edge].piece));
        let on_it = self.occupancy.over(leg.edge, leg.part).map(|&(_, train)| train);
        on_it.chain(self.fouls(leg).flat_map(|foul| self.opposite(foul))).chain(holds_switch.flatten())
    }

    /// What would foul a train on one part of an edge, whether or not it is there yet.
    pub(super) fn fouled(&self, leg: Leg) -> Option<Block> {
        self.fouls(leg).find_map(|foul| Some(Block::Foul(self.opposite(foul).next()?, foul.piece)))
    }

    /// How much of a leg a train could be laid on.
    pub(super) fn room_to_stand(&self, leg: Leg, obstacles: Obstacles) -> Result<Micrometres, Block> {
        let block =
            |foul: Foul| Some((leg.distance_to(foul.zone), Block::Foul(self.opposite(foul).next()?, foul.piece)));
        let nearest = if obstacles == Obstacles::All {
            self.fouls(leg).filter_map(block).min_by_key(|(distance, _)| *distance)
        } else {
            let fouls = self.track.leg_fouls(leg.edge).filter(|foul| foul.zone.overlaps(leg.part));
            fouls.filter_map(block).min_by_key(|(distance, _)| *distance)
        };
        match nearest {
            Some((Micrometres::ZERO, block)) => Err(block),
            Some((distance, _)) => Ok(distance),
            None => Ok(leg.length()),
        }
    }

    /// How much of a leg a train can run over before it has to look again, which it does at the start of every zone.
    #[inline]
    pub(super) fn room_to_run(&self, id: TrainId, leg: Leg) -> Result<Micrometres, Block> {
        if self.track[leg.edge].fouls.is_empty() && self.track.is_searched() {
            return Ok(leg.length());
        }
        let leg = if self.track.is_searched() { leg } else { leg.first(UNLISTED_REACH) };
        let (from, mut room, mut enters) = (leg.tip(End::Rear).turned(), leg.length(), false);
        for foul in self.fouls(leg) {
            let distance = leg.distance_to(foul.zone);
            if distance > Micrometres::ZERO {
                room = room.min(distance);
            } else if let Some(other) = self.opposite(foul).find(|&other| !self.may_pass(id, other)) {
                return Err(Block::Foul(other, foul.piece));
            } else {
                enters |= from.ess == if from.is_a_to_b { foul.zone.low } else { foul.zone.high };
            }
        }
        enters.then(|| self.conflicting_train(id, from)).flatten().map_or(Ok(room), Err)
    }

    /// A train under way that fouls any of the unbroken run of zones from a place. Two that entered a shallow crossing from
    /// opposite ends would else meet in its middle. Reservations see to that between trains that drive themselves.
    fn conflicting_train(&self, id: TrainId, mut from: Place) -> Option<Block> {
        let is_conflicting = |&other: &TrainId| {
            let train = &self.trains[other];
            let waits_for_this = matches!(train.blocked, Some((Block::Foul(by, _) | Block::Train(by), _)) if by == id);
            let both_reserve = self.trains[id].drives_itself() && self.trains[other].drives_itself();
            let is_coming = other != id && !train.motion.is_at_rest() && !waits_for_this;
            is_coming && !both_reserve && !self.are_tangled(id, other)
        };
        for _ in 0..EDGES {
            let leg = self.track.rest_of_edge(from);
            let ahead = self.track[leg.edge].fouls.iter().filter(|foul| foul.zone.overlaps(leg.part));
            let mut ahead = SmallVec::<[_; 16]>::from_iter(ahead.map(|&foul| (leg.distance_to(foul.zone), foul)));
            ahead.sort_by_key(|(distance, _)| *distance);
            let mut run = Micrometres::ZERO;
            for (distance, foul) in ahead {
                if distance > run {
                    return None;
                }
                if let Some(other) = self.opposite(foul).find(is_conflicting) {
                    return Some(Block::Foul(other, foul.piece));
                }
                run = run.max(leg.length() - leg.reversed().distance_to(foul.zone));
            }
            from = self.beyond(leg.tip(End::Front)).ok().filter(|_| run == leg.length())?.0;
        }
        None
    }

    pub(super) fn are_tangled(&self, one: TrainId, other: TrainId) -> bool {
        self.clear_length(one, End::Front, other).is_some()
    }

    /// Whether a train may go on through one that it is tangled with. That is its last resort: it must have no other
    /// way out, and the other must not be getting clear already.
    pub(crate) fn may_pass(&self, id: TrainId, other: TrainId) -> bool {
        let train = &self.trains[other];
        let is_leaving = || {
            other != id
                && !train.motion.is_at_rest()
                && train.blocked.is_none()
                && (train.id() < self.trains[id].id() || self.has_way_out(other, id))
        };
        self.are_tangled(id, other) && !self.has_way_out(id, other) && !is_leaving()
    }

    /// Whether a train could draw clear of another by an end that never comes near that.
    fn has_way_out(&self, id: TrainId, other: TrainId) -> bool {
        let train = &self.trains[id];
        let is_way_out = |end| {
            let mut left = train.consist.length - self.clear_length(id, end, other).unwrap_or(train.consist.length);
            let mut tip = train.tip(end);
            for _ in 0..EDGES {
                let Ok((from, _)) = self.beyond(tip) else { return false };
                let leg = self.track.rest_of_edge(from).first(left);
                if self.fouls_with(leg, other).next().is_some() {
                    return false;
                }
                (tip, left) = (leg.tip(End::Front), left - leg.length());
                if left == Micrometres::ZERO {
                    break;
                }
            }
            true
        };
        is_way_out(End::Front) || (train.may_reverse() && is_way_out(End::Rear))
    }

    /// How much of a train, from one end, is clear of another. Nothing if all of it is.
    fn clear_length(&self, id: TrainId, end: End, other: TrainId) -> Option<Micrometres> {
        let (legs, mut clear) = (&self.trains[id].legs, Micrometres::ZERO);
        for index in 0..legs.len() {
            let inwards = if end == End::Front { legs[index].reversed() } else { legs[legs.len() - 1 - index] };
            if let Some(distance) = self.fouls_with(inwards, other).map(|it| inwards.distance_to(it.zone)).min() {
                return Some(clear + distance);
            }
            clear += inwards.length();
        }
        None
    }

    fn fouls_with(&self, leg: Leg, train: TrainId) -> impl Iterator<Item = Foul> {
        self.fouls(leg).filter(move |&foul| self.opposite(foul).any(|it| it == train))
    }
}
