//! The tick. Trains move one after another, each only through track that it has found free, so that at no speed can
//! one pass through another. Only an event allocates.

use std::mem;

use highball_protocol::{End, Event, Problem};

use super::{
    Railway,
    control::TrainControl,
    free_track::{FreeTrack, Obstacles},
    train::Block,
};
use crate::{
    movers::TrainId,
    track::Leg,
    units::{Micrometres, Speed},
};

impl Railway {
    /// Whether another tick could move a train.
    pub(crate) fn is_moving(&self) -> bool {
        !self.is_settled && !self.active.is_empty()
    }

    /// Call after anything that a blocked train may have been waiting for.
    pub(crate) fn unsettle(&mut self) {
        self.is_settled = false;
    }

    /// Moves every train for one tick. Gives the number of hops, and whether any train has moved or changed its speed.
    pub(crate) fn step(&mut self, control: &mut impl TrainControl) -> (usize, bool) {
        self.is_settled = true;
        let (mut active, mut hops) = (mem::take(&mut self.active), 0);
        active.retain(|&id| {
            self.step_train(control, id, &mut hops);
            let is_at_rest = self.trains[id].motion.is_at_rest();
            self.activity.is_rearranged |= is_at_rest;
            !is_at_rest
        });
        self.active = active;
        (hops, !self.is_settled)
    }

    pub(super) fn set_paused(&mut self, paused: bool) -> Result<(), Problem> {
        if mem::replace(&mut self.header.paused, paused) != paused {
            self.events.push(Event::PauseChanged { paused });
        }
        Ok(())
    }

    /// Call after changing a train's motion.
    pub(super) fn wake(&mut self, id: TrainId) {
        self.release_if_loose(id);
        let name = self.trains[id].id();
        if let Err(index) = self.active.binary_search_by(|&other| self.trains[other].id().cmp(name)) {
            self.active.insert(index, id);
        }
        self.is_settled = false;
        self.unsaved.moved.mark(id.0);
    }

    fn step_train(&mut self, control: &mut impl TrainControl, id: TrainId, hops: &mut usize) {
        let (tick_rate, train) = (self.header.tick_rate, &mut self.trains[id]);
        let before = train.motion;
        let delta_ess = control.drive(&self.track, id, train, tick_rate);

        let from = train.tip(leading_end(delta_ess));
        let (moved, block) = self.roll(id, delta_ess, hops);
        control.note_passage(&mut self.view(), id, from, moved);

        let motion = &mut self.trains[id].motion;
        match block {
            // Behind a slower train it keeps pace, where stopping dead each time would make it judder.
            Some(Block::Train(_)) => motion.hold_to(moved.each_tick(tick_rate)),
            Some(_) => motion.hold_to(Speed::ZERO),
            None => {}
        }
        let (after, has_moved) = (*motion, moved > Micrometres::ZERO);
        if has_moved || after != before {
            self.is_settled = false;
            self.unsaved.moved.mark(id.0);
        }
        if has_moved || after.speed() != before.speed() {
            self.unshown.moved.mark(id.0);
        }
        if has_moved && (self.trains[id].driver.is_some() || self.trains[id].is_run_by_robot()) {
            self.activity.driven.push((id, leading_end(delta_ess)));
        }
        // Wagons that are pushed against something go no further, whatever is left of the push.
        if block.is_some() && self.trains[id].driver.is_some() && !self.trains[id].consist.is_powered() {
            self.set_driver(id, None);
        }
        self.release_if_loose(id);
        if has_moved || block.is_some() {
            self.set_block(id, block);
        }
    }

    /// Moves a train as far as it can go. Gives the unsigned distance, and what cut it short.
    fn roll(&mut self, id: TrainId, delta_ess: Micrometres, hops: &mut usize) -> (Micrometres, Option<Block>) {
        let leading = leading_end(delta_ess);
        let mut moved = Micrometres::ZERO;
        while moved < delta_ess.abs() {
            *hops += 1;
            let way = match self.free_track(self.trains[id].tip(leading), Some(id), Obstacles::All) {
                Ok(way) => way,
                Err(block) => return (moved, Some(block)),
            };
            if let Some((piece, state)) = way.trails {
                self.throw(piece, state);
            }
            moved += self.hop(id, leading, &way, delta_ess.abs() - moved);
        }
        (moved, None)
    }

    /// Moves both ends together, no further than either stays on one edge. So a switch that the tail has just left is
    /// free for the head within the same tick, and the outcome does not depend on the speed.
    fn hop(&mut self, id: TrainId, leading: End, way: &FreeTrack, wanted: Micrometres) -> Micrometres {
        let (train, occupancy, trailing) = (&mut self.trains[id], &mut self.occupancy, leading.other());
        let tail = train.leg_at(trailing);
        let is_on_one_edge = train.legs.len() == 1 && !way.enters_edge;
        let mut distance = wanted.min(way.room);
        let mut reshape = |leg: &mut Leg, new: Leg| occupancy.resize(mem::replace(leg, new), new.part);

        let leg = train.legs[tail];
        if is_on_one_edge {
            reshape(&mut train.legs[tail], leg.grown(leading, distance).grown(trailing, -distance));
            return distance;
        }
        if distance < leg.length() {
            reshape(&mut train.legs[tail], leg.grown(trailing, -distance));
        } else {
            distance = leg.length();
            train.legs.remove(tail);
            occupancy.uncover(leg);
        }

        self.grow(id, leading, way, distance);
        distance
    }

    /// Moves one buffer of a train outwards, into track that has been found free.
    #[inline]
    pub(super) fn grow(&mut self, id: TrainId, leading: End, way: &FreeTrack, distance: Micrometres) {
        let (train, occupancy) = (&mut self.trains[id], &mut self.occupancy);
        if way.enters_edge {
            let leg = Leg::from(way.from, leading, distance);
            train.legs.insert(if leading == End::Front { 0 } else { train.legs.len() }, leg);
            occupancy.cover(leg, id);
        } else {
            let head = train.leg_at(leading);
            let grown = train.legs[head].grown(leading, distance);
            occupancy.resize(mem::replace(&mut train.legs[head], grown), grown.part);
        }
    }

    /// Announces a train's being blocked or freed, once.
    pub(super) fn set_block(&mut self, id: TrainId, block: Option<Block>) {
        if self.trains[id].blocked.as_ref().map(|(block, _)| *block) == block {
            return;
        }
        let blocked = block.map(|block| (block, Box::new(self.describe(block))));
        let train = self.trains[id].id().to_owned();
        self.events.push(match &blocked {
            Some((_, blockage)) => Event::TrainBlocked { train, blocked: (**blockage).clone() },
            None => Event::TrainUnblocked { train },
        });
        if blocked.is_some() {
            self.blocked.insert(id.0);
        } else {
            self.blocked.remove(&id.0);
        }
        self.trains[id].blocked = blocked;
    }
}

fn leading_end(delta_ess: Micrometres) -> End {
    if delta_ess > Micrometres::ZERO { End::Front } else { End::Rear }
}
