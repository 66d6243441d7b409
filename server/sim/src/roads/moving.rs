//! The tick. Cars move one after another, in the order of their ids, and each only into room that it has found free.

use std::mem;

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Event, limits};

use super::{
    CarId, Rails, Roadway,
    body::Body,
    car::{CarMotion, Controls},
    traffic::Pilot,
};
use crate::geometry::wrapped;

/// In m/s². A person's car picks up like a model train, and traffic like real traffic.
const ACCELERATION: f64 = 6.0;
const TRAFFIC_ACCELERATION: f64 = 3.0;
/// A car slows gently when it is let go, and hard when it is put into the other direction or drives itself.
const SLOWING: f64 = 5.0;
pub(super) const HARD_BRAKING: f64 = 9.0;
/// In radians a second.
const STEERING: f64 = 1.2;
/// A slow tick is cut into steps, so that no car jumps through anything or steers too late.
const LEAST_STEP_RATE: u32 = 30;
const LOOKS_A_SECOND: u32 = 10;
/// Traffic that is no further than this from its lane meets rails only at junctions.
const ON_LANE: f64 = 0.7;
/// The length over which a car that a person drives takes up a change of slope.
const SUSPENSION: f64 = 2.0;

impl Roadway {
    /// Whether another tick could change anything.
    pub(crate) fn is_moving(&self) -> bool {
        self.restless_steps > 0
    }

    /// Call after anything that a standing car may have been waiting for.
    pub(crate) fn wake(&mut self) {
        self.restless_steps = if self.cars.is_empty() { 0 } else { u32::MAX };
    }

    /// Runs the tick that begins at `tick`. Gives a measure of the work.
    pub(crate) fn step(&mut self, tick: u64, tick_rate: u32, rails: &mut impl Rails) -> usize {
        if !self.is_moving() {
            return 0;
        }
        let steps = LEAST_STEP_RATE.div_ceil(tick_rate);
        let (seconds, period) = (1.0 / f64::from(steps * tick_rate), steps * tick_rate / LOOKS_A_SECOND);
        for step in (0..steps).map(|step| tick * u64::from(steps) + u64::from(step)) {
            let mut has_changed = false;
            for index in 0..self.order.len() {
                let id = self.order[index];
                let looks = (step + u64::from(self[id].model.seed)).is_multiple_of(period.into());
                has_changed |= self.step_car(id, tick, seconds, looks, rails);
            }
            // Nothing more can happen once every car has had a look and none has stirred.
            self.restless_steps =
                if has_changed { period } else { self.restless_steps.min(period + 1).saturating_sub(1) };
        }
        self.review_races(tick + 1, tick_rate);
        steps as usize * self.order.len()
    }

    fn step_car(&mut self, id: CarId, tick: u64, seconds: f64, looks: bool, rails: &mut impl Rails) -> bool {
        let before = self[id].motion;
        let is_held = before.race_start.is_some_and(|start| tick < start);
        if is_held || before.is_at_rest() {
            return is_held;
        }
        if looks && before.pilot.is_some() {
            let mut sight = mem::take(&mut self.sight);
            let pilot = self.look(id, tick, rails, &mut sight);
            self.set_pilot(id, pilot);
            self.sight = sight;
        }

        let car = &self[id];
        let mut motion = car.motion;
        if let Some((pilot, road)) = motion.pilot.zip(car.road) {
            motion.wanted = pilot.controls(&self.network[road], car);
        }
        motion.actual = eased(&motion, seconds);
        if motion.actual.speed != 0.0 {
            let (moved, may_meet_rails) = self.rolled(id, motion, seconds);
            let body = car.model.body(moved.position, moved.heading);
            let is_on_layout = moved.position.abs().max_element() <= limits::COORDINATE;
            if is_on_layout && !self.collides(id, &body) && rails.try_move(id, &body, may_meet_rails) {
                self.grid.shift(id, &mem::replace(&mut self.cars[id.0].body, body), &body);
                motion = moved;
            } else {
                motion.actual.speed = 0.0;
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
            let fix = pilot.fix(road, car, motion.position);
            pilot.clear = (pilot.clear - shift.length()).max(0.0);
            (motion.position.y, motion.up) = (fix.position.y, fix.up.normalize_or(DVec3::Y));
            motion.laps.reach(road, fix.distance);
            let is_astray = fix.position.distance_squared(motion.position) > ON_LANE * ON_LANE;
            let may_meet_rails = is_astray || pilot.claim.is_some_and(|claim| claim.is_granted);
            return (motion, may_meet_rails);
        }
        let ((height, up), reach) = (self.network.ground(motion.position), distance.abs());
        motion.position.y += (height - motion.position.y).clamp(-reach, reach);
        motion.up = motion.up.lerp(up, (reach / SUSPENSION).min(1.0)).normalize_or(DVec3::Y);
        road.into_iter().for_each(|road| motion.laps.follow(road, motion.position));
        (motion, true)
    }

    /// Traffic keeps clear of traffic by sight alone. Cars that overlap already are free to part.
    fn collides(&self, id: CarId, body: &Body) -> bool {
        let car = &self[id];
        self.cars_at(body).any(|other| {
            let are_traffic = car.motion.pilot.is_some() && self[other].motion.pilot.is_some();
            !are_traffic && other != id && self[other].body.overlaps(body) && !self[other].body.overlaps(&car.body)
        })
    }

    /// All that may overlap a body.
    pub(super) fn cars_at(&self, body: &Body) -> impl Iterator<Item = CarId> {
        self.grid.near([body.centre.xz(); 2], body.radius())
    }

    /// Keeps each junction's list of claimants true.
    pub(super) fn set_pilot(&mut self, id: CarId, pilot: Option<Pilot>) {
        let car = &mut self.cars[id.0];
        let junction = |pilot: Option<Pilot>| self.junctions.at(car.road?, pilot?.claim?.inside);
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
