//! The tick. Cars move one after another, in the order of their ids, and each only into room that it has found free.

use std::mem;

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Event, limits};

use super::{
    Roadway,
    body::Body,
    car::CarMotion,
    chassis::Controls,
    crossings::Rails,
    pilot::{CarPilot, Detour, HARD_BRAKING, LOOKS_A_SECOND},
};
use crate::{geometry::wrapped, movers::CarId};

/// In m/s². A person's car picks up like a model train, and traffic like real traffic.
const ACCELERATION: f64 = 6.0;
const TRAFFIC_ACCELERATION: f64 = 3.0;
/// A car slows gently when it is let go.
const SLOWING: f64 = 5.0;
/// In radians a second.
const STEERING: f64 = 1.2;
/// A slow tick is cut into steps, so that no car jumps through anything or steers too late.
const LEAST_STEP_RATE: u32 = 30;
/// Traffic is searched for deadlocks after every so many looks.
const LOOKS_A_REVIEW: u32 = 5;
/// Traffic that is no further than this from its lane meets rails only at junctions.
const ON_LANE: f64 = 0.7;
/// The length over which a car that a person drives takes up a change of slope.
const SUSPENSION: f64 = 2.0;

impl Roadway {
    /// Whether another tick could change anything.
    pub(crate) fn is_moving(&self) -> bool {
        self.awake_steps > 0
    }

    /// Call after anything that a standing car may have been waiting for.
    pub(super) fn wake(&mut self) {
        self.awake_steps = if self.cars.is_empty() { 0 } else { u32::MAX };
    }

    /// Runs one tick. Gives a measure of the work.
    pub(super) fn step(&mut self, rails: &mut Rails) -> usize {
        if !self.is_moving() {
            return 0;
        }
        let (tick, tick_rate) = rails.clock();
        let steps = LEAST_STEP_RATE.div_ceil(tick_rate);
        let (seconds, period) = (1.0 / f64::from(steps * tick_rate), steps * tick_rate / LOOKS_A_SECOND);
        let (review, mut work) = (period * LOOKS_A_REVIEW, steps as usize * self.order.len());
        for step in (0..steps).map(|step| tick * u64::from(steps) + u64::from(step)) {
            let mut has_changed = false;
            for index in 0..self.order.len() {
                let id = self.order[index];
                let looks = (step + u64::from(self[id].model.seed)).is_multiple_of(period.into());
                has_changed |= self.step_car(id, seconds, looks, rails);
            }
            if step.is_multiple_of(review.into())
                && let Some(spent) = self.break_deadlocks(seconds, (step / u64::from(review)) as u32, rails)
            {
                (has_changed, work) = (true, work + spent);
            }
            // Nothing more can happen once every car has had a look, none has stirred, and no deadlock has been found.
            self.awake_steps = if has_changed { review } else { self.awake_steps.min(review + 1).saturating_sub(1) };
        }
        self.review_races(tick + 1, tick_rate);
        work
    }

    fn step_car(&mut self, id: CarId, seconds: f64, looks: bool, rails: &mut Rails) -> bool {
        let before = self[id].motion;
        let is_held = self[id].is_held(rails.tick());
        if is_held || before.is_at_rest() {
            return is_held;
        }
        if looks && before.pilot.is_some() {
            let mut sight = mem::take(&mut self.sight);
            let pilot = self.look(id, rails, &mut sight);
            self.set_pilot(id, pilot.map(|(pilot, _)| pilot));
            self.sight = sight;
        }

        let mut motion = self.driven_on(id, seconds);
        if motion.actual.speed != 0.0 {
            let (moved, may_meet_rails) = self.rolled(id, motion, seconds);
            let body = self[id].model.body(&moved);
            let is_on_layout = moved.position.abs().max_element() <= limits::COORDINATE;
            if is_on_layout && self.car_hit(id, &body).is_none() && rails.try_move(id, &body, may_meet_rails) {
                self.grid.shift(id, &mem::replace(&mut self.cars[id.0].body, body), &body);
                motion = moved;
            } else {
                motion.actual.speed = 0.0;
                motion.pilot.iter_mut().for_each(|pilot| pilot.detour = pilot.detour.map(Detour::interrupted));
            }
        }

        self.cars[id.0].motion = motion;
        if motion.actual != before.actual || motion.actual.speed != 0.0 {
            self.unshown.moved.mark(id.0);
        }
        if motion.laps.done > before.laps.done {
            self.events.push(Event::CarLapped { car: self[id].id().to_owned(), laps: motion.laps.done });
            self.has_lapped = true;
        }
        let has_changed = motion != before;
        if has_changed {
            self.unsaved.moved.mark(id.0);
        }
        has_changed
    }

    /// With the controls that it has in its next step.
    fn driven_on(&self, id: CarId, seconds: f64) -> CarMotion {
        let (car, mut motion) = (&self[id], self[id].motion);
        if let Some((pilot, road)) = car.motion.pilot.as_ref().zip(car.road) {
            motion.wanted = pilot.controls(&self.network[road], car, seconds);
        }
        motion.actual = eased(&motion, seconds);
        motion
    }

    /// The car that would stop its next step.
    pub(super) fn car_touched(&self, id: CarId, seconds: f64) -> Option<CarId> {
        let (moved, _) = self.rolled(id, self.driven_on(id, seconds), seconds);
        self.car_hit(id, &self[id].model.body(&moved))
    }

    /// Where a step would take it, and whether there may be rails there.
    fn rolled(&self, id: CarId, mut motion: CarMotion, seconds: f64) -> (CarMotion, bool) {
        let (car, distance) = (&self[id], motion.actual.speed * seconds);
        // Some of its way on a slope is upwards.
        let run = if motion.up == DVec3::Y { 1.0 } else { motion.forward(car.body.along).xz().length().max(0.5) };
        let (shift, turn) = car.model.chassis.roll(motion.heading, motion.actual.theta, distance * run);
        motion.position += shift.extend(0.0).xzy();
        motion.heading = wrapped(motion.heading + turn);

        let road = car.road.map(|road| &self.network[road]);
        if let Some((pilot, road)) = motion.pilot.as_mut().zip(road) {
            let on_lane = pilot.advance(road, car, motion.position, distance * run);
            (motion.position.y, motion.up) = (on_lane.position.y, on_lane.up.normalize_or(DVec3::Y));
            motion.laps.reach(road, on_lane.distance);
            let is_astray = on_lane.position.distance_squared(motion.position) > ON_LANE * ON_LANE;
            let may_meet_rails =
                is_astray || pilot.detour.is_some() || pilot.claim.is_some_and(|claim| claim.is_granted);
            return (motion, may_meet_rails);
        }
        let ((height, up), reach) = (self.network.ground(motion.position), distance.abs());
        motion.position.y += (height - motion.position.y).clamp(-reach, reach);
        motion.up = motion.up.lerp(up, (reach / SUSPENSION).min(1.0)).normalize_or(DVec3::Y);
        road.into_iter().for_each(|road| motion.laps.follow(road, motion.position));
        (motion, true)
    }

    /// The car that is in the way of a move, whoever drives either. A car that is short for its speed is tried on the way too.
    fn car_hit(&self, id: CarId, to: &Body) -> Option<CarId> {
        let from = &self[id].body;
        let way = from.centre.xz().distance(to.centre.xz());
        let hit = |body: &Body| self.first_car(id, body, |other| other.blocks(from, body));
        let parts = (way / to.half_length) as u32 + 1;
        let at = |part: u32| Body { centre: from.centre.lerp(to.centre, f64::from(part) / f64::from(parts)), ..*to };
        (1..parts).find_map(|part| hit(&at(part))).or_else(|| hit(to))
    }

    /// Of the other cars that are near a body, the first by id whose own body passes a test.
    pub(super) fn first_car(&self, id: CarId, near: &Body, test: impl Fn(&Body) -> bool) -> Option<CarId> {
        let found = self.cars_at(near).filter(|&other| other != id && test(&self[other].body));
        found.min_by_key(|&other| self[other].id())
    }

    /// All that may overlap a body.
    pub(super) fn cars_at(&self, body: &Body) -> impl Iterator<Item = CarId> {
        let near = self.grid.near([body.centre.xz(); 2], body.radius());
        near.filter(|&other| self[other].body.is_near(body, 0.0))
    }

    /// Keeps each junction's list of claimants true, and the count of detours.
    pub(super) fn set_pilot(&mut self, id: CarId, pilot: Option<CarPilot>) {
        let car = &mut self.cars[id.0];
        let detours = |pilot: Option<CarPilot>| usize::from(pilot.is_some_and(|pilot| pilot.detour.is_some()));
        self.detours = self.detours + detours(pilot) - detours(car.motion.pilot);
        let junction = |pilot: Option<CarPilot>| self.junctions.at(car.road?, pilot?.claim?.inside);
        let (old, new) = (junction(car.motion.pilot), junction(pilot));
        car.motion.pilot = pilot;
        if old != new {
            old.into_iter().for_each(|old| self.claimants[old.0].retain(|&other| other != id));
            new.into_iter().for_each(|new| self.claimants[new.0].push(id));
        }
    }
}

/// One step from the actual controls towards the wanted ones.
fn eased(CarMotion { actual, wanted, pilot, .. }: &CarMotion, seconds: f64) -> Controls {
    let towards = |from: f64, to: f64, rate: f64| to.clamp(from - rate * seconds, from + rate * seconds);
    let (gaining, losing) =
        if pilot.is_some() { (TRAFFIC_ACCELERATION, HARD_BRAKING) } else { (ACCELERATION, SLOWING) };
    let speed = match actual.speed {
        speed if speed * wanted.speed < 0.0 => towards(speed, 0.0, HARD_BRAKING),
        speed if speed.abs() < wanted.speed.abs() => towards(speed, wanted.speed, gaining),
        speed => towards(speed, wanted.speed, losing),
    };
    Controls { theta: towards(actual.theta, wanted.theta, STEERING), speed }
}
