//! Drives a train along its way. In every tick it takes the speed from which it can just stop in time, and a few times a
//! second it looks ahead: it reserves track, sets switches, and keeps its stops.

use highball_protocol::signalling::AutopilotStatus;

use super::{
    claims::Owner,
    planning::{Plan, STEPS_PLANNED, Tolls},
    reserving::Hindrance,
    standstill::Patience,
    way::{Body, Halt, Way},
};
use crate::{
    train::{Block, End, Leg, Train, TrainId},
    units::{Micrometres, Speed},
    world::World,
};

/// The share of its brakes that it plans with, which leaves some for a late look.
const BRAKING_SHARE: f64 = 0.9;
/// It reserves for this long beyond its braking distance, so that it need not slow while it does.
const FORESIGHT_SECONDS: f64 = 2.0;
const LEAST_FORESIGHT: Micrometres = Micrometres::metres(20);
/// What it leaves before a train that has come into its track.
const BUFFER_GAP: Micrometres = Micrometres::metres(2);

/// What a train that drives itself has in mind.
pub(in crate::world) struct Pilot {
    pub(super) way: Way,
    pub(super) leading: End,
    /// How much of the way is reserved, and whether that takes in a halt, before which it needs no more.
    pub(super) reserved: Micrometres,
    pub(super) is_cleared: bool,
    /// How far it may go, and how fast, by its last look.
    authority: Micrometres,
    ceiling: Speed,
    /// Whether its way is only what it needs to stop in, or has to be carried on to further stops.
    pub(super) needs_plan: bool,
    pub(super) needs_more_plan: bool,
    /// The length of its way when others were last told of it.
    pub(super) published_steps: usize,

    /// How far along its way it was last hindered.
    pub(super) hindered_at: Micrometres,
    pub(super) patience: Patience,
    /// Ticks.
    pub(super) next_detour: u64,
    next_look: u64,
}

impl Pilot {
    pub(super) fn new(way: Way, leading: End, next_look: u64) -> Self {
        let reserved = way.length();
        Self {
            way,
            leading,
            reserved,
            is_cleared: false,
            authority: reserved,
            ceiling: Speed(i64::MAX),
            needs_plan: true,
            needs_more_plan: false,
            published_steps: 0,
            hindered_at: Micrometres::ZERO,
            patience: Patience::default(),
            next_detour: 0,
            next_look,
        }
    }

    /// Changes a train's speed for one tick, and gives the tick's deltaEss.
    pub(in crate::world) fn drive(&self, train: &mut Train, tick_rate: u32) -> Micrometres {
        let (handling, seconds) = (train.consist.handling, 1.0 / f64::from(tick_rate));
        // The speed at which this tick's travel and the braking after it use up just the authority.
        let (braking, room) = (BRAKING_SHARE * handling.braking.si(), self.authority.si());
        let safe = ((braking * seconds).powi(2) + 2.0 * braking * room).sqrt() - braking * seconds;
        let goal = Speed::from_si(safe).max(Speed(self.authority.0.min(1))).min(self.ceiling).min(handling.max_speed);
        let way = if self.leading == End::Front { 1 } else { -1 };
        let wanted = train.motion.advance_towards(Speed(way * goal.0), handling, tick_rate).abs();
        // Only rounding could take it past a halt, or past what it holds.
        let most = self.way.halt_within(wanted).unwrap_or(self.reserved).min(self.reserved);
        if wanted >= most {
            train.motion.hold_to(Speed::ZERO);
        }
        Micrometres(way * wanted.min(most).0)
    }

    pub(in crate::world) fn has_moved(&mut self, distance: Micrometres) {
        self.way.consume(distance);
        (self.reserved, self.authority) =
            (self.reserved - distance, (self.authority - distance).max(Micrometres::ZERO));
    }
}

pub(super) fn braking_distance(train: &Train, speed: f64) -> Micrometres {
    Micrometres::from_si(speed * speed / (2.0 * BRAKING_SHARE * train.consist.handling.braking.si()))
}

impl World {
    pub(super) fn pilot(&self, id: TrainId) -> Option<&Pilot> {
        self.signalling.pilots.get(id.0)?.as_deref()
    }

    pub(in crate::world) fn drives_itself(&self, id: TrainId) -> bool {
        self.trains[id.0].duty.as_ref().is_some_and(|duty| duty.is_active())
    }

    pub(in crate::world) fn may_reverse(&self, id: TrainId) -> bool {
        !self.drives_itself(id) || self.duty(id).schedule.reverse
    }

    /// The first to look changes from tick to tick, so that no train always finds the searching done by others.
    pub(super) fn let_pilots_look(&mut self) {
        let (tick, count) = (self.header.tick, self.signalling.piloted.len());
        let mut finished = Vec::new();
        for index in (0..count).map(|index| (index + tick as usize) % count) {
            let id = self.signalling.piloted[index];
            if self.pilot(id).is_some_and(|pilot| pilot.next_look <= tick && self.has_strayed(id, pilot)) {
                self.engage(id);
            }
            let Some(mut pilot) = self.signalling.pilots[id.0].take_if(|pilot| pilot.next_look <= tick) else {
                continue;
            };
            pilot.next_look = tick + self.look_period();
            self.look(id, &mut pilot);
            if self.duty(id).is_backwards != (pilot.leading == End::Rear) {
                self.trains[id.0].duty.iter_mut().for_each(|duty| duty.is_backwards = !duty.is_backwards);
                self.unsaved.moved.mark(id.0);
            }
            self.signalling.pilots[id.0] = Some(pilot);
            finished.extend((!self.duty(id).is_active()).then_some(id));
        }
        finished.into_iter().for_each(|id| self.dismiss_pilot(id));
        self.hops += count / self.look_period() as usize;
    }

    /// A train that was given its schedule at speed may have run over a switch that lay the other way.
    fn has_strayed(&self, id: TrainId, pilot: &Pilot) -> bool {
        let head = self.trains[id.0].tip(pilot.leading);
        let next = pilot.way.0.front().filter(|step| step.leg.length() > Micrometres::ZERO);
        next.is_some_and(|step| !self.begins_at(step.leg, head))
    }

    fn look(&mut self, id: TrainId, pilot: &mut Pilot) {
        let is_standing = self.trains[id.0].motion.is_at_rest();
        self.signalling.held.set(Owner::Train(id), pilot.way.legs(pilot.reserved));
        let fault = self.keep_planned(id, pilot, is_standing);
        if is_standing && !self.keep_halts(id, pilot) {
            return;
        }

        let (train, period) = (&self.trains[id.0], self.look_period() as f64 / f64::from(self.header.tick_rate));
        let handling = train.consist.handling;
        let speed =
            (train.motion.speed().abs().si() + 2.0 * period * handling.acceleration.si()).min(handling.max_speed.si());
        let stopping = braking_distance(train, speed) + Micrometres::from_si(2.0 * period * speed);
        let needed = stopping + Micrometres::from_si(FORESIGHT_SECONDS * speed) + LEAST_FORESIGHT;
        if pilot.reserved < stopping + LEAST_FORESIGHT && !pilot.is_cleared && !pilot.needs_plan {
            self.reserve(id, pilot, needed);
        }
        self.set_switches(id, pilot);
        let obstacle = self.survey(id, pilot, stopping, period);

        if pilot.authority > Micrometres::ZERO
            || !is_standing
            || pilot.way.halt_within(Micrometres::ZERO).is_some() && pilot.is_cleared
        {
            if pilot.patience.stands_since.is_some() {
                self.want(id, pilot, None, []);
                pilot.patience.relieve();
            }
            self.report(id, AutopilotStatus::Running, None);
            self.note_departure(id);
            self.wake(id);
            self.stir_signalling();
        } else {
            self.wait(id, pilot, fault.or(obstacle));
        }
    }

    /// Gives what is wrong, if it has no way to go.
    fn keep_planned(&mut self, id: TrainId, pilot: &mut Pilot, is_standing: bool) -> Option<(Option<String>, String)> {
        let forward = self.duty(id).forward_end();
        if pilot.leading != forward && !self.duty(id).schedule.reverse {
            // It was running backwards when it was told not to.
            if is_standing {
                *pilot = Pilot::new(Way::default(), forward, pilot.next_look);
                self.hold(id, pilot, Micrometres::ZERO, &Body::of(&self.trains[id.0], forward));
            }
        } else if self.signalling.search_work <= 0 && (pilot.needs_plan || pilot.needs_more_plan) {
            self.stir_signalling();
        } else if pilot.needs_plan && self.header.tick >= pilot.next_detour {
            match self.replan(id, pilot, Tolls::None) {
                // From a stand it may have a way, or a better one, by its other end.
                Ok(plan) if is_standing || !self.duty(id).schedule.reverse || self.is_direct(id, pilot, &plan) => {
                    pilot.needs_plan = false;
                    self.adopt_plan(id, pilot, plan);
                }
                Err(problem) if is_standing => {
                    pilot.next_detour = self.header.tick + 5 * u64::from(self.header.tick_rate);
                    return Some((None, problem.detail));
                }
                _ => {}
            }
        } else if std::mem::take(&mut pilot.needs_more_plan) {
            let (mut body, mut work) = (Body::of(&self.trains[id.0], pilot.leading), self.signalling.search_work);
            pilot.way.0.iter().for_each(|&step| body.follow(step));
            let mut plan = Plan { way: std::mem::take(&mut pilot.way), body, stands: true };
            self.plan_on(id, self.duty(id), &mut plan, &mut work);
            self.signalling.search_work = work;
            self.adopt_plan(id, pilot, plan);
        } else if pilot.way.0.len() + STEPS_PLANNED / 32 < pilot.published_steps {
            self.publish_plan(id, pilot);
        }
        self.duty(id).waiting.clone().filter(|_| pilot.needs_plan)
    }

    /// Whether a moving train's plan is no longer than stopping and setting back would be.
    fn is_direct(&mut self, id: TrainId, pilot: &Pilot, plan: &Plan) -> bool {
        let (mut body, duty) = (Body::of(&self.trains[id.0], pilot.leading), self.duty(id));
        pilot.way.legs(pilot.reserved).for_each(|leg| body.advance(leg));
        let mut other = Plan { way: Way::default(), body, stands: true };
        let mut work = self.signalling.search_work;
        let has_other = self.plan_to(id, duty, duty.next, &mut other, Tolls::None, &mut work).is_ok();
        self.signalling.search_work = work;
        !has_other || other.way.halt_within(Micrometres::ZERO).is_none() || plan.way.to_stop() <= other.way.to_stop()
    }

    /// For a standing train: arrives, dwells, departs and changes ends. Says whether it is to go on.
    fn keep_halts(&mut self, id: TrainId, pilot: &mut Pilot) -> bool {
        while let Some(halt) =
            pilot.way.0.front().filter(|step| step.leg.length() == Micrometres::ZERO).and_then(|step| step.halt)
        {
            match halt {
                Halt::Turn => pilot.leading = pilot.leading.other(),
                Halt::Stop(_) if !self.dwell(id) => return false,
                Halt::Stop(_) => (pilot.needs_more_plan, pilot.patience) = (true, Patience::default()),
            }
            let passed = pilot.way.0.pop_front();
            pilot.is_cleared = pilot.reserved > Micrometres::ZERO && pilot.way.halt_within(pilot.reserved).is_some();
            if pilot.way.0.is_empty() && passed.is_some() {
                (pilot.needs_plan, pilot.needs_more_plan) = (true, false);
            }
            if pilot.reserved == Micrometres::ZERO {
                self.signalling.berths.set(Owner::Train(id), Body::of(&self.trains[id.0], pilot.leading).legs());
            }
        }
        true
    }

    /// In real seconds.
    pub(super) fn dwell_left(&self, id: TrainId) -> f64 {
        let Some((duty, until)) = self.trains[id.0].duty.as_ref().and_then(|duty| Some((duty, duty.dwells_until?)))
        else {
            return 0.0;
        };
        let timed = duty
            .due
            .zip(self.fast_time())
            .zip(self.signalling.clock)
            .map_or(0.0, |((due, now), clock)| (due - now) / clock.rate);
        timed.max(until.saturating_sub(self.header.tick) as f64 / f64::from(self.header.tick_rate))
    }

    /// Says whether its time at the stop is up.
    fn dwell(&mut self, id: TrainId) -> bool {
        let (tick, now, rate) = (self.header.tick, self.fast_time(), f64::from(self.header.tick_rate));
        let duty = self.duty(id);
        let (stop, after) = (duty.stop(duty.next), duty.after(duty.next));
        let (dwell, due) = ((stop.dwell * rate).round() as u64, stop.departure.as_ref().and(duty.due).zip(now));
        let is_over = duty.dwells_until.is_some_and(|until| tick >= until) && due.is_none_or(|(due, now)| now >= due);
        if duty.dwells_until.is_none() {
            self.change_duty(id, |duty| {
                (duty.arrivals, duty.waiting) = (duty.arrivals + 1, None);
                duty.status = if after.is_some() { AutopilotStatus::Dwelling } else { AutopilotStatus::Finished };
                duty.dwells_until = after.map(|_| tick + dwell);
                duty.due = now.and_then(|now| duty.departure(now)).or(duty.due);
            });
        } else if is_over {
            self.change_duty(id, |duty| {
                duty.leave_stop();
                (duty.status, duty.is_departing) = (AutopilotStatus::Running, true);
            });
        }
        self.stir_signalling();
        is_over
    }

    fn note_departure(&mut self, id: TrainId) {
        let duty = self.duty(id);
        if duty.is_departing {
            let times = duty.previous_stop().departure.as_ref().and(duty.due).zip(self.fast_time());
            let late = times.map(|(due, now)| (now - due).max(0.0).floor());
            self.change_duty(id, |duty| (duty.late, duty.is_departing) = (late.or(duty.late), false));
        }
    }

    /// Sets each reserved switch for the train's next passage over it, once nothing stands on it.
    fn set_switches(&mut self, id: TrainId, pilot: &Pilot) {
        if pilot.way.legs(pilot.reserved).all(|leg| self.is_open(leg.edge)) {
            return;
        }
        let legs = self.signalling.held.of(Owner::Train(id)).to_vec();
        for (index, leg) in legs.iter().enumerate() {
            let piece = self.track[leg.edge].piece;
            let is_next_passage = || legs[..index].iter().all(|before| self.track[before.edge].piece != piece);
            let is_free =
                || self.holder(piece).is_none() && self.hindrance(*leg, |it| it != Owner::Train(id)).is_none();
            if !self.is_open(leg.edge) && self.can_open(leg.edge) && is_free() && is_next_passage() {
                self.open_for(&legs[index..]);
            }
        }
    }

    /// Works out how far and how fast it may go until its next look. Gives what stands in its reserved track.
    fn survey(
        &self,
        id: TrainId,
        pilot: &mut Pilot,
        stopping: Micrometres,
        period: f64,
    ) -> Option<(Option<String>, String)> {
        let train = &self.trains[id.0];
        let (braking, speed) = (BRAKING_SHARE * train.consist.handling.braking.si(), train.motion.speed().abs().si());
        let mut ceiling = self.speed_limit(train).unwrap_or(f64::INFINITY);
        pilot.authority = pilot.way.halt_within(pilot.reserved).unwrap_or(pilot.reserved);
        let mut obstacle = None;
        let (mut from, horizon) = (Micrometres::ZERO, pilot.authority.min(stopping + LEAST_FORESIGHT));
        for leg in pilot.way.legs(horizon) {
            if let Some(limit) = self.track.piece_of(leg.edge).settings.speed_limit {
                ceiling = ceiling
                    .min((limit * limit + 2.0 * braking * (from.si() - 1.5 * period * (speed + 1.0)).max(0.0)).sqrt());
            }
            if let Some((distance, block)) = self.intruder(id, leg) {
                (pilot.authority, obstacle) = ((from + distance - BUFFER_GAP).max(Micrometres::ZERO), Some(block));
                break;
            }
            from += leg.length();
        }
        pilot.ceiling = Speed::from_si(ceiling.min(1e6));
        let blockage = self.describe(obstacle.filter(|_| pilot.authority == Micrometres::ZERO)?);
        if let Some(Block::Train(other) | Block::Foul(other, _)) = obstacle {
            pilot.patience.waits_for = Some(Hindrance::By(Owner::Train(other)));
        }
        Some((Some(blockage.by), blockage.detail))
    }

    /// Members drive where they like, and leave cars where they like.
    fn intruder(&self, id: TrainId, leg: Leg) -> Option<(Micrometres, Block)> {
        let edge = &self.track[leg.edge];
        let closed = (!self.is_open(leg.edge)).then_some((Micrometres::ZERO, Block::Switch(edge.piece)));
        let trains = self.occupancy.over(leg.edge, leg.part).filter(|(_, other)| *other != id);
        let fouls = self.fouls(leg).filter_map(|foul| {
            let other = self.opposite(foul).find(|&other| other != id && !self.may_pass(id, other))?;
            Some((leg.distance_to(foul.zone), Block::Foul(other, foul.piece)))
        });
        let cars = self.crossings.cars_ahead(leg.tip(End::Rear).turned());
        let cars = cars.filter(|&(distance, car)| distance < leg.length() && self.roadway[car].is_standing());
        let car = cars
            .min_by_key(|&(distance, car)| (distance, self.roadway[car].id()))
            .map(|(distance, car)| (distance, Block::Car(car)));
        let trains = trains.map(|&(part, other)| (leg.distance_to(part), Block::Train(other)));
        closed.into_iter().chain(trains).chain(fouls).chain(car).min_by_key(|(distance, _)| *distance)
    }
}
