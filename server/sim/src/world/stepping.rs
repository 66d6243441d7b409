//! The tick. Trains move one after another, each only through track that it has found free, so that at no speed can
//! one pass through another. Only an event allocates.

use std::mem;

use highball_protocol::{Code, Event, Problem, limits};

use super::{
    World,
    way::{Heed, Way},
};
use crate::{
    check,
    train::{Block, End, Leg, TrainId},
    units::{Micrometres, Speed},
};

/// How many hops a `step` command makes before it lets other work have a turn.
const HOPS_PER_TURN: usize = 16_384;
/// What a tick counts as besides its hops: trains that only wait make none, but may be searching for a way.
const HOPS_PER_TICK: usize = 512;

impl World {
    /// Whether another tick could change anything.
    pub fn is_moving(&self) -> bool {
        !self.settled && !self.active.is_empty() || self.roadway.is_moving() || self.signalling.is_restless()
    }

    /// Lets time pass, which works off a `step` command. Ticks in which nothing can move cost nothing.
    pub fn advance(&mut self, ticks: u64) {
        let end = self.header.tick + ticks;
        while self.header.tick < end && self.is_moving() {
            if self.inspected_ticks.is_some() { self.step_inspected() } else { self.step() }
        }
        self.header.tick = end;
        self.ticks_owed = u64::from(self.ticks_owed).saturating_sub(ticks) as u32;
    }

    /// Whether a `step` command is still being worked off.
    pub fn owes_ticks(&self) -> bool {
        self.ticks_owed > 0
    }

    pub fn ticks_owed(&self) -> u32 {
        self.ticks_owed
    }

    /// Ends a `step` command at the tick that it has come to.
    pub fn stop_step(&mut self) {
        self.ticks_owed = 0;
    }

    /// Works off some of a `step` command.
    pub fn pay_ticks(&mut self) {
        self.hops = 0;
        while self.owes_ticks() && self.hops < HOPS_PER_TURN {
            let ticks = if self.is_moving() { 1 } else { self.ticks_owed };
            self.advance(ticks.into());
            self.hops += HOPS_PER_TICK + self.trains.len();
        }
    }

    pub(super) fn owe_ticks(&mut self, ticks: u32) -> Result<(), Problem> {
        check::in_range("ticks", ticks.into(), 0.0..=limits::STEP_TICKS.into())?;
        if !self.header.paused {
            return Err(Problem::new(Code::NotPaused, "step needs a paused layout; send pause first"));
        }
        self.ticks_owed += ticks;
        Ok(())
    }

    pub(super) fn set_paused(&mut self, paused: bool) -> Result<(), Problem> {
        if mem::replace(&mut self.header.paused, paused) != paused {
            self.events.push(Event::PauseChanged { paused });
        }
        Ok(())
    }

    /// Call after changing a train's motion.
    pub(super) fn wake(&mut self, id: TrainId) {
        let name = self.trains[id.0].id();
        if let Err(index) = self.active.binary_search_by(|other| self.trains[other.0].id().cmp(name)) {
            self.active.insert(index, id);
        }
        self.settled = false;
        self.unsaved.moved.mark(id.0);
    }

    pub(super) fn step(&mut self) {
        self.step_signalling();
        self.settled = true;
        let mut active = mem::take(&mut self.active);
        let were_active = active.len();
        active.retain(|&id| {
            self.step_train(id);
            !self.trains[id.0].motion.is_at_rest()
        });
        if active.len() < were_active {
            self.doubt_jobs();
        }
        self.active = active;
        if !self.settled {
            self.stir_signalling();
        }
        if were_active > 0 {
            self.work_barriers();
        }
        self.step_roads();
        self.header.tick += 1;
        self.review_jobs();
    }

    fn step_train(&mut self, id: TrainId) {
        let (tick_rate, throttle) = (self.header.tick_rate, self.permitted_throttle(&self.trains[id.0]));
        let (pilot, train) = self.pilot_and_train(id);
        let before = train.motion;
        let delta_ess = match pilot {
            Some(pilot) => pilot.drive(train, tick_rate),
            None => train.motion.advance_towards(throttle, train.consist.handling, tick_rate),
        };
        let from = train.tip(leading_end(delta_ess));
        let (moved, block) = self.roll(id, delta_ess);
        self.note_passage(id, from, moved);

        let motion = &mut self.trains[id.0].motion;
        match block {
            // Behind a slower train it keeps pace, where stopping dead each time would make it judder.
            Some(Block::Train(_)) => motion.hold_to(moved.each_tick(tick_rate)),
            Some(_) => motion.hold_to(Speed::ZERO),
            None => {}
        }
        let (after, has_moved) = (*motion, moved > Micrometres::ZERO);
        if has_moved || after != before {
            self.settled = false;
            self.unsaved.moved.mark(id.0);
        }
        if has_moved || after.speed() != before.speed() {
            self.unshown.moved.mark(id.0);
        }
        if has_moved {
            self.count_move(id, leading_end(delta_ess));
        }
        if has_moved || block.is_some() {
            self.set_block(id, block);
        }
    }

    /// Moves a train as far as it can go. Gives the unsigned distance, and what cut it short.
    fn roll(&mut self, id: TrainId, delta_ess: Micrometres) -> (Micrometres, Option<Block>) {
        let leading = leading_end(delta_ess);
        let mut moved = Micrometres::ZERO;
        while moved < delta_ess.abs() {
            self.hops = self.hops.wrapping_add(1);
            let way = match self.way(self.trains[id.0].tip(leading), Some(id), Heed::Everything) {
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
    fn hop(&mut self, id: TrainId, leading: End, way: &Way, wanted: Micrometres) -> Micrometres {
        let (train, occupancy, trailing) = (&mut self.trains[id.0], &mut self.occupancy, leading.other());
        let tail = train.leg_at(trailing);
        let is_on_one_edge = train.legs.len() == 1 && !way.enters_edge;
        let mut distance = wanted.min(way.room);
        let mut reshape = |leg: &mut Leg, new: Leg| occupancy.resize(mem::replace(leg, new), new.part);

        let leg = train.legs[tail];
        if is_on_one_edge {
            reshape(&mut train.legs[tail], leg.grown(leading, distance).grown(trailing, -distance));
            return distance;
        }
        if distance < leg.part.length() {
            reshape(&mut train.legs[tail], leg.grown(trailing, -distance));
        } else {
            distance = leg.part.length();
            train.legs.remove(tail);
            occupancy.uncover(leg);
        }

        if way.enters_edge {
            let leg = Leg::from(way.from, leading, distance);
            train.legs.insert(if leading == End::Front { 0 } else { train.legs.len() }, leg);
            occupancy.cover(leg, id);
        } else {
            let head = train.leg_at(leading);
            let grown = train.legs[head].grown(leading, distance);
            occupancy.resize(mem::replace(&mut train.legs[head], grown), grown.part);
        }
        distance
    }

    /// Announces a train's being blocked or freed, once.
    pub(super) fn set_block(&mut self, id: TrainId, block: Option<Block>) {
        if self.trains[id.0].blocked.as_ref().map(|(block, _)| *block) == block {
            return;
        }
        let blocked = block.map(|block| (block, Box::new(self.describe(block))));
        let train = self.trains[id.0].id().to_owned();
        self.events.push(match &blocked {
            Some((_, blockage)) => Event::TrainBlocked { train, blocked: (**blockage).clone() },
            None => Event::TrainUnblocked { train },
        });
        if blocked.is_some() {
            self.blocked.insert(id.0);
        } else {
            self.blocked.remove(&id.0);
        }
        self.trains[id.0].blocked = blocked;
    }
}

fn leading_end(delta_ess: Micrometres) -> End {
    if delta_ess > Micrometres::ZERO { End::Front } else { End::Rear }
}
