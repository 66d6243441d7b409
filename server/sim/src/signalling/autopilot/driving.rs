//! Drives a train along its way. In every tick it takes the speed from which it can just stop in time, and a few times a
//! second it looks ahead: it reserves track, sets switches, and keeps its stops.

use std::mem;

use highball_protocol::{End, signalling::AutopilotStatus};

use super::{
    Piloting,
    pilot::{Hindrance, Pilot, Waiting},
    planning::{Penalties, Plan, STEPS_PLANNED},
};
use crate::{
    railway::{Block, Owner, WaitReason},
    signalling::{
        look_period,
        track_ahead::{BRAKING_SHARE, braking_distance, can_open, open_for},
        way::{Halt, Way},
    },
    track::Leg,
    units::{Micrometres, Speed},
};

/// It reserves for this long beyond its braking distance, so that it need not slow while it does.
const FORESIGHT_SECONDS: f64 = 2.0;
const LEAST_FORESIGHT: Micrometres = Micrometres::metres(20);
/// How long a train that has no way waits before it looks for one again.
const RETRY_SECONDS: u64 = 5;
/// What it leaves before a train that has come into its track.
const BUFFER_GAP: Micrometres = Micrometres::metres(2);

impl Piloting<'_, '_> {
    pub(super) fn look(&mut self) {
        let is_standing = self.train().motion.is_at_rest();
        self.railway.set_reserved(Owner::Train(self.id), self.pilot.way.legs(self.pilot.reserved));
        let fault = self.keep_planned(is_standing);
        if is_standing && !self.keep_halts() {
            return;
        }

        let period = look_period(self.railway) as f64 / f64::from(self.railway.header.tick_rate);
        let (train, handling) = (self.train(), self.train().consist.handling);
        let speed = train.motion.speed().abs().si() + 2.0 * period * handling.acceleration.si();
        let speed = speed.min(handling.max_speed.si());
        let stopping = braking_distance(train, speed) + Micrometres::from_si(2.0 * period * speed);
        let needed = stopping + Micrometres::from_si(FORESIGHT_SECONDS * speed) + LEAST_FORESIGHT;
        if let Some(stuck) = self.signalling.way_out.holds(self.id) {
            self.pilot.wait.waits_for.get_or_insert(Hindrance::Turn(stuck));
        } else if self.pilot.reserved < stopping + LEAST_FORESIGHT && !self.pilot.is_cleared && !self.pilot.needs_plan {
            self.reserve(needed);
        }
        self.set_switches();
        let obstacle = self.update_authority(stopping, period);

        let has_arrived = self.pilot.way.begins_with_halt() && self.pilot.is_cleared;
        if self.pilot.authority > Micrometres::ZERO || !is_standing || has_arrived {
            if self.pilot.wait.stands_since.is_some() {
                self.ask_for([]);
                self.pilot.wait.reset();
            }
            self.report(AutopilotStatus::Running, None);
            self.note_departure();
            self.railway.wake(self.id);
            self.stay_awake();
        } else {
            self.keep_waiting(fault.or(obstacle));
        }
    }

    /// Gives what is wrong, if it has no way to go.
    fn keep_planned(&mut self, is_standing: bool) -> Option<WaitReason> {
        let (forward, may_reverse) = (self.progress().forward_end(), self.progress().schedule.reverse);
        if self.pilot.way.0.is_empty() {
            (self.pilot.needs_plan, self.pilot.needs_more_plan) = (true, false);
        }
        if self.pilot.leading != forward && !may_reverse {
            // It was running backwards when it was told not to.
            if is_standing {
                *self.pilot = Pilot::new(Way::default(), forward, self.pilot.next_look);
                self.hold(Micrometres::ZERO, &self.body());
            }
        } else if self.signalling.search_work <= 0 && (self.pilot.needs_plan || self.pilot.needs_more_plan) {
            self.stay_awake();
        } else if self.pilot.needs_plan && self.railway.header.tick >= self.pilot.next_detour {
            match self.replan(Penalties::None) {
                // From a stand it may have a way, or a better one, by its other end.
                Ok(plan) if is_standing || !may_reverse || self.is_direct(&plan) => {
                    self.pilot.needs_plan = false;
                    self.adopt_way(plan.way);
                }
                Err(problem) if is_standing => {
                    self.pilot.next_detour = self.tick_in(RETRY_SECONDS);
                    return Some(WaitReason::new(None, problem.detail));
                }
                _ => {}
            }
        } else if mem::take(&mut self.pilot.needs_more_plan) {
            let body = self.body().after(&self.pilot.way);
            let mut plan = Plan { way: mem::take(&mut self.pilot.way), body, stands: true };
            self.with_planner(|_, planner| planner.plan_on(&mut plan));
            self.adopt_way(plan.way);
        } else if self.pilot.way.0.len() + STEPS_PLANNED / 32 < self.pilot.published_steps {
            self.publish_plan();
        }
        self.progress().waiting.clone().filter(|_| self.pilot.needs_plan)
    }

    /// Whether a moving train's plan is no longer than stopping and setting back would be.
    fn is_direct(&mut self, plan: &Plan) -> bool {
        let mut other = Plan::standing(self.body().after(&self.pilot.reserved_way()));
        let has_other = self.with_planner(|_, planner| planner.plan_to_next(&mut other, Penalties::None)).is_ok();
        !has_other || !other.way.begins_with_halt() || plan.way.to_stop() <= other.way.to_stop()
    }

    /// For a standing train: arrives, dwells, departs, changes ends and is turned. Says whether it is to go on.
    fn keep_halts(&mut self) -> bool {
        while let Some(halt) = self.pilot.way.0.front().and_then(|step| step.halt_at_start()) {
            match halt {
                Halt::Turn => self.pilot.leading = self.pilot.leading.other(),
                // It first needs the track by which it is to leave.
                Halt::Ride(_) if self.pilot.reserved == Micrometres::ZERO => break,
                Halt::Ride(to) => {
                    self.ride(to);
                    return false;
                }
                Halt::Limit => {
                    self.stand_at_limit();
                    return false;
                }
                Halt::Stop(_) if !self.dwell() => return false,
                Halt::Stop(_) => (self.pilot.needs_more_plan, self.pilot.wait) = (true, Waiting::default()),
            }
            let pilot = &mut *self.pilot;
            pilot.way.0.pop_front();
            pilot.is_cleared = pilot.reserved > Micrometres::ZERO && pilot.way.halt_within(pilot.reserved).is_some();
            if pilot.way.0.is_empty() {
                (pilot.needs_plan, pilot.needs_more_plan) = (true, false);
            }
            if self.pilot.reserved == Micrometres::ZERO {
                let (owner, body) = (self.owner(), self.body());
                self.signalling.berths.set(owner, body.legs());
            }
        }
        true
    }

    /// Says whether its time at the stop is up.
    fn dwell(&mut self) -> bool {
        let (header, progress) = (&self.railway.header, self.progress());
        let (stop, now) = (progress.next_stop(), self.railway.fast_time());
        let is_due = stop.departure.as_ref().and(progress.due).zip(now).is_none_or(|(due, now)| now >= due);
        let is_over = progress.dwells_until.is_some_and(|until| header.tick >= until) && is_due;
        if progress.dwells_until.is_none() {
            let until = header.tick + header.ticks(stop.dwell);
            self.railway.change_progress(self.id, |progress| progress.arrive(until, now));
        } else if is_over {
            self.railway.change_progress(self.id, |progress| {
                progress.leave_stop();
                (progress.status, progress.is_departing) = (AutopilotStatus::Running, true);
            });
        }
        self.stay_awake();
        is_over
    }

    fn note_departure(&mut self) {
        if self.progress().is_departing {
            let now = self.railway.fast_time();
            self.railway.change_progress(self.id, |progress| progress.depart(now));
        }
    }

    /// Sets each reserved switch for the train's next passage over it, once nothing stands on it.
    fn set_switches(&mut self) {
        if self.pilot.way.legs(self.pilot.reserved).all(|leg| self.railway.is_open(leg.edge)) {
            return;
        }
        let legs = self.railway.reserved.of(self.owner()).to_vec();
        for (index, leg) in legs.iter().enumerate() {
            let piece = self.railway.track[leg.edge].piece;
            let is_next_passage = || legs[..index].iter().all(|before| self.railway.track[before.edge].piece != piece);
            let is_free = || self.railway.train_on(piece).is_none() && self.other_on(*leg).is_none();
            if !self.railway.is_open(leg.edge) && can_open(self.railway, leg.edge) && is_free() && is_next_passage() {
                open_for(self.railway, &legs[index..]);
            }
        }
    }

    /// Works out how far and how fast it may go until its next look. Gives what stands in its reserved track.
    fn update_authority(&mut self, stopping: Micrometres, period: f64) -> Option<WaitReason> {
        let train = &self.railway.trains[self.id];
        let (braking, speed) = (BRAKING_SHARE * train.consist.handling.braking.si(), train.motion.speed().abs().si());
        let mut ceiling = train.speed_limit(&self.railway.track).unwrap_or(f64::INFINITY);
        self.pilot.authority = self.pilot.reserved_to_halt();
        let mut obstacle = None;
        let (mut from, horizon) = (Micrometres::ZERO, self.pilot.authority.min(stopping + LEAST_FORESIGHT));
        for leg in self.pilot.way.legs(horizon) {
            if let Some(limit) = self.railway.track.piece_of(leg.edge).settings.speed_limit {
                let room = (from.si() - 1.5 * period * (speed + 1.0)).max(0.0);
                ceiling = ceiling.min((limit * limit + 2.0 * braking * room).sqrt());
            }
            if let Some((distance, block)) = self.intruder(leg) {
                (self.pilot.authority, obstacle) = ((from + distance - BUFFER_GAP).max(Micrometres::ZERO), Some(block));
                break;
            }
            from += leg.length();
        }
        self.pilot.ceiling = Speed::from_si(ceiling.min(1e6)).min(self.pilot.top_speed);
        let blockage = self.railway.describe(obstacle.filter(|_| self.pilot.authority == Micrometres::ZERO)?);
        if let Some(Block::Train(other) | Block::Foul(other, _)) = obstacle {
            self.pilot.wait.waits_for = Some(Hindrance::By(Owner::Train(other)));
        }
        Some(WaitReason::new(Some(blockage.by), blockage.detail))
    }

    /// Members drive where they like, and leave cars where they like.
    fn intruder(&self, leg: Leg) -> Option<(Micrometres, Block)> {
        let (railway, piece) = (&*self.railway, self.railway.track[leg.edge].piece);
        let closed = (!railway.is_open(leg.edge)).then_some((Micrometres::ZERO, Block::Switch(piece)));
        let trains = railway.occupancy.over(leg.edge, leg.part).filter(|(_, other)| *other != self.id);
        let trains = trains.map(|&(part, other)| (leg.distance_to(part), Block::Train(other)));
        let fouls = railway.fouls(leg).filter_map(|foul| {
            let other = railway.opposite(foul).find(|&other| other != self.id && !railway.may_pass(self.id, other))?;
            Some((leg.distance_to(foul.zone), Block::Foul(other, foul.piece)))
        });
        let car = railway.cars.ahead(leg.tip(End::Rear).turned(), |car| car.is_standing);
        let car = car.and_then(|(distance, car)| (distance < leg.length()).then_some((distance, Block::Car(car))));
        closed.into_iter().chain(trains).chain(fouls).chain(car).min_by_key(|(distance, _)| *distance)
    }
}
