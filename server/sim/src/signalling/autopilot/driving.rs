//! Drives a train along its way. In every tick it takes the speed from which it can just stop in time, and a few times a
//! second it looks ahead: it reserves track, sets switches, and keeps its stops.

use highball_protocol::{End, signalling::AutopilotStatus};

use super::{
    pilot::{Hindrance, Pilot, Waiting},
    planning::{Penalties, Plan, STEPS_PLANNED},
};
use crate::{
    movers::TrainId,
    railway::{Block, Owner, Railway, RailwayView},
    signalling::{
        Signalling, look_period,
        track_ahead::{BRAKING_SHARE, begins_at, braking_distance, can_open, open_for},
        way::{Halt, TrainBody, Way},
    },
    track::Leg,
    units::{Micrometres, Speed},
};

/// It reserves for this long beyond its braking distance, so that it need not slow while it does.
const FORESIGHT_SECONDS: f64 = 2.0;
const LEAST_FORESIGHT: Micrometres = Micrometres::metres(20);
/// What it leaves before a train that has come into its track.
const BUFFER_GAP: Micrometres = Micrometres::metres(2);

impl Signalling {
    pub(in crate::signalling) fn pilot(&self, id: TrainId) -> Option<&Pilot> {
        self.pilots.get(id.0)?.as_deref()
    }

    /// The first to look changes from tick to tick, so that no train always finds the searching done by others.
    pub(in crate::signalling) fn let_pilots_look(&mut self, railway: &mut RailwayView) {
        let (tick, count) = (railway.header.tick, self.piloted.len());
        let mut finished = Vec::new();
        for index in (0..count).map(|index| (index + tick as usize) % count) {
            let id = self.piloted[index];
            if self.pilot(id).is_some_and(|pilot| pilot.next_look <= tick && has_strayed(railway, id, pilot)) {
                self.engage(railway, id);
            }
            let Some(mut pilot) = self.pilots[id.0].take_if(|pilot| pilot.next_look <= tick) else {
                continue;
            };
            pilot.next_look = tick + look_period(railway);
            self.look(railway, id, &mut pilot);
            railway.set_leading_end(id, pilot.leading);

            self.pilots[id.0] = Some(pilot);
            finished.extend((!railway.trains[id].progress().is_active()).then_some(id));
        }
        finished.into_iter().for_each(|id| self.dismiss_pilot(railway, id));
    }

    fn look(&mut self, railway: &mut RailwayView, id: TrainId, pilot: &mut Pilot) {
        let is_standing = railway.trains[id].motion.is_at_rest();
        railway.set_reserved(Owner::Train(id), pilot.way.legs(pilot.reserved));
        let fault = self.keep_planned(railway, id, pilot, is_standing);
        if is_standing && !self.keep_halts(railway, id, pilot) {
            return;
        }

        let (train, period) = (&railway.trains[id], look_period(railway) as f64 / f64::from(railway.header.tick_rate));
        let handling = train.consist.handling;
        let speed =
            (train.motion.speed().abs().si() + 2.0 * period * handling.acceleration.si()).min(handling.max_speed.si());
        let stopping = braking_distance(train, speed) + Micrometres::from_si(2.0 * period * speed);
        let needed = stopping + Micrometres::from_si(FORESIGHT_SECONDS * speed) + LEAST_FORESIGHT;
        if pilot.reserved < stopping + LEAST_FORESIGHT && !pilot.is_cleared && !pilot.needs_plan {
            self.reserve(railway, id, pilot, needed);
        }
        self.set_switches(railway, id, pilot);
        let obstacle = survey(railway, id, pilot, stopping, period);

        if pilot.authority > Micrometres::ZERO
            || !is_standing
            || pilot.way.halt_within(Micrometres::ZERO).is_some() && pilot.is_cleared
        {
            if pilot.wait.stands_since.is_some() {
                self.want(id, pilot, None, []);
                pilot.wait.reset();
            }
            self.report(railway, id, AutopilotStatus::Running, None);
            self.note_departure(railway, id);
            railway.wake(id);
            self.stay_awake(railway);
        } else {
            self.keep_waiting(railway, id, pilot, fault.or(obstacle));
        }
    }

    /// Gives what is wrong, if it has no way to go.
    fn keep_planned(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        pilot: &mut Pilot,
        is_standing: bool,
    ) -> Option<(Option<String>, String)> {
        let forward = railway.trains[id].progress().forward_end();
        if pilot.leading != forward && !railway.trains[id].progress().schedule.reverse {
            // It was running backwards when it was told not to.
            if is_standing {
                *pilot = Pilot::new(Way::default(), forward, pilot.next_look);
                self.hold(railway, id, pilot, Micrometres::ZERO, &TrainBody::of(&railway.trains[id], forward));
            }
        } else if self.search_work <= 0 && (pilot.needs_plan || pilot.needs_more_plan) {
            self.stay_awake(railway);
        } else if pilot.needs_plan && railway.header.tick >= pilot.next_detour {
            match self.replan(railway, id, pilot, Penalties::None) {
                // From a stand it may have a way, or a better one, by its other end.
                Ok(plan)
                    if is_standing
                        || !railway.trains[id].progress().schedule.reverse
                        || self.is_direct(railway, id, pilot, &plan) =>
                {
                    pilot.needs_plan = false;
                    self.adopt_plan(id, pilot, plan);
                }
                Err(problem) if is_standing => {
                    pilot.next_detour = railway.header.tick + 5 * u64::from(railway.header.tick_rate);
                    return Some((None, problem.detail));
                }
                _ => {}
            }
        } else if std::mem::take(&mut pilot.needs_more_plan) {
            let (mut body, mut work) = (TrainBody::of(&railway.trains[id], pilot.leading), self.search_work);
            pilot.way.0.iter().for_each(|&step| body.follow(step));
            let mut plan = Plan { way: std::mem::take(&mut pilot.way), body, stands: true };
            self.plan_on(railway, id, railway.trains[id].progress(), &mut plan, &mut work);
            self.search_work = work;
            self.adopt_plan(id, pilot, plan);
        } else if pilot.way.0.len() + STEPS_PLANNED / 32 < pilot.published_steps {
            self.publish_plan(id, pilot);
        }
        railway.trains[id].progress().waiting.clone().filter(|_| pilot.needs_plan)
    }

    /// Whether a moving train's plan is no longer than stopping and setting back would be.
    fn is_direct(&mut self, railway: &Railway, id: TrainId, pilot: &Pilot, plan: &Plan) -> bool {
        let (mut body, progress) = (TrainBody::of(&railway.trains[id], pilot.leading), railway.trains[id].progress());
        pilot.way.legs(pilot.reserved).for_each(|leg| body.advance(leg));
        let mut other = Plan { way: Way::default(), body, stands: true };
        let mut work = self.search_work;
        let has_other =
            self.plan_to(railway, id, progress, progress.next, &mut other, Penalties::None, &mut work).is_ok();
        self.search_work = work;
        !has_other || other.way.halt_within(Micrometres::ZERO).is_none() || plan.way.to_stop() <= other.way.to_stop()
    }

    /// For a standing train: arrives, dwells, departs and changes ends. Says whether it is to go on.
    fn keep_halts(&mut self, railway: &mut RailwayView, id: TrainId, pilot: &mut Pilot) -> bool {
        while let Some(halt) =
            pilot.way.0.front().filter(|step| step.leg.length() == Micrometres::ZERO).and_then(|step| step.halt)
        {
            match halt {
                Halt::Turn => pilot.leading = pilot.leading.other(),
                Halt::Stop(_) if !self.dwell(railway, id) => return false,
                Halt::Stop(_) => (pilot.needs_more_plan, pilot.wait) = (true, Waiting::default()),
            }
            let passed = pilot.way.0.pop_front();
            pilot.is_cleared = pilot.reserved > Micrometres::ZERO && pilot.way.halt_within(pilot.reserved).is_some();
            if pilot.way.0.is_empty() && passed.is_some() {
                (pilot.needs_plan, pilot.needs_more_plan) = (true, false);
            }
            if pilot.reserved == Micrometres::ZERO {
                self.berths.set(Owner::Train(id), TrainBody::of(&railway.trains[id], pilot.leading).legs());
            }
        }
        true
    }

    /// In real seconds.
    pub(super) fn dwell_left(&self, railway: &Railway, id: TrainId) -> f64 {
        let Some((progress, until)) =
            railway.trains[id].autopilot.as_ref().and_then(|progress| Some((progress, progress.dwells_until?)))
        else {
            return 0.0;
        };
        let timed = progress
            .due
            .zip(self.clock.now(&railway.header))
            .zip(self.clock.state)
            .map_or(0.0, |((due, now), clock)| (due - now) / clock.rate);
        timed.max(until.saturating_sub(railway.header.tick) as f64 / f64::from(railway.header.tick_rate))
    }

    /// Says whether its time at the stop is up.
    fn dwell(&mut self, railway: &mut RailwayView, id: TrainId) -> bool {
        let (tick, now, rate) =
            (railway.header.tick, self.clock.now(&railway.header), f64::from(railway.header.tick_rate));
        let progress = railway.trains[id].progress();
        let (stop, after) = (progress.stop(progress.next), progress.after(progress.next));
        let (dwell, due) = ((stop.dwell * rate).round() as u64, stop.departure.as_ref().and(progress.due).zip(now));
        let is_over =
            progress.dwells_until.is_some_and(|until| tick >= until) && due.is_none_or(|(due, now)| now >= due);
        if progress.dwells_until.is_none() {
            railway.change_progress(id, |progress| {
                (progress.arrivals, progress.waiting) = (progress.arrivals + 1, None);
                progress.status = if after.is_some() { AutopilotStatus::Dwelling } else { AutopilotStatus::Finished };
                progress.dwells_until = after.map(|_| tick + dwell);
                progress.due = now.and_then(|now| progress.departure(now)).or(progress.due);
            });
        } else if is_over {
            railway.change_progress(id, |progress| {
                progress.leave_stop();
                (progress.status, progress.is_departing) = (AutopilotStatus::Running, true);
            });
        }
        self.stay_awake(railway);
        is_over
    }

    fn note_departure(&mut self, railway: &mut RailwayView, id: TrainId) {
        let progress = railway.trains[id].progress();
        if progress.is_departing {
            let times =
                progress.previous_stop().departure.as_ref().and(progress.due).zip(self.clock.now(&railway.header));
            let late = times.map(|(due, now)| (now - due).max(0.0).floor());
            railway.change_progress(id, |progress| {
                (progress.late, progress.is_departing) = (late.or(progress.late), false)
            });
        }
    }

    /// Sets each reserved switch for the train's next passage over it, once nothing stands on it.
    fn set_switches(&mut self, railway: &mut RailwayView, id: TrainId, pilot: &Pilot) {
        if pilot.way.legs(pilot.reserved).all(|leg| railway.is_open(leg.edge)) {
            return;
        }
        let legs = railway.reserved.of(Owner::Train(id)).to_vec();
        for (index, leg) in legs.iter().enumerate() {
            let piece = railway.track[leg.edge].piece;
            let is_next_passage = || legs[..index].iter().all(|before| railway.track[before.edge].piece != piece);
            let is_free = || {
                railway.train_on(piece).is_none()
                    && self.first_hindrance(railway, *leg, |it| it != Owner::Train(id)).is_none()
            };
            if !railway.is_open(leg.edge) && can_open(railway, leg.edge) && is_free() && is_next_passage() {
                open_for(railway, &legs[index..]);
            }
        }
    }
}

/// A train that was given its schedule at speed may have run over a switch that lay the other way.
fn has_strayed(railway: &Railway, id: TrainId, pilot: &Pilot) -> bool {
    let head = railway.trains[id].tip(pilot.leading);
    let next = pilot.way.0.front().filter(|step| step.leg.length() > Micrometres::ZERO);
    next.is_some_and(|step| !begins_at(railway, step.leg, head))
}

/// Works out how far and how fast it may go until its next look. Gives what stands in its reserved track.
fn survey(
    railway: &Railway,
    id: TrainId,
    pilot: &mut Pilot,
    stopping: Micrometres,
    period: f64,
) -> Option<(Option<String>, String)> {
    let train = &railway.trains[id];
    let (braking, speed) = (BRAKING_SHARE * train.consist.handling.braking.si(), train.motion.speed().abs().si());
    let mut ceiling = train.speed_limit(&railway.track).unwrap_or(f64::INFINITY);
    pilot.authority = pilot.way.halt_within(pilot.reserved).unwrap_or(pilot.reserved);
    let mut obstacle = None;
    let (mut from, horizon) = (Micrometres::ZERO, pilot.authority.min(stopping + LEAST_FORESIGHT));
    for leg in pilot.way.legs(horizon) {
        if let Some(limit) = railway.track.piece_of(leg.edge).settings.speed_limit {
            ceiling = ceiling
                .min((limit * limit + 2.0 * braking * (from.si() - 1.5 * period * (speed + 1.0)).max(0.0)).sqrt());
        }
        if let Some((distance, block)) = intruder(railway, id, leg) {
            (pilot.authority, obstacle) = ((from + distance - BUFFER_GAP).max(Micrometres::ZERO), Some(block));
            break;
        }
        from += leg.length();
    }
    pilot.ceiling = Speed::from_si(ceiling.min(1e6));
    let blockage = railway.describe(obstacle.filter(|_| pilot.authority == Micrometres::ZERO)?);
    if let Some(Block::Train(other) | Block::Foul(other, _)) = obstacle {
        pilot.wait.waits_for = Some(Hindrance::By(Owner::Train(other)));
    }
    Some((Some(blockage.by), blockage.detail))
}

/// Members drive where they like, and leave cars where they like.
fn intruder(railway: &Railway, id: TrainId, leg: Leg) -> Option<(Micrometres, Block)> {
    let edge = &railway.track[leg.edge];
    let closed = (!railway.is_open(leg.edge)).then_some((Micrometres::ZERO, Block::Switch(edge.piece)));
    let trains = railway.occupancy.over(leg.edge, leg.part).filter(|(_, other)| *other != id);
    let fouls = railway.fouls(leg).filter_map(|foul| {
        let other = railway.opposite(foul).find(|&other| other != id && !railway.may_pass(id, other))?;
        Some((leg.distance_to(foul.zone), Block::Foul(other, foul.piece)))
    });
    let car = railway.cars.ahead(leg.tip(End::Rear).turned(), |car| car.is_standing);
    let car = car.filter(|&(distance, _)| distance < leg.length()).map(|(distance, car)| (distance, Block::Car(car)));

    let trains = trains.map(|&(part, other)| (leg.distance_to(part), Block::Train(other)));
    closed.into_iter().chain(trains).chain(fouls).chain(car).min_by_key(|(distance, _)| *distance)
}
