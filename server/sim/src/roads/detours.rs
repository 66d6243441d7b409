//! How a car pulls off the road to free traffic that has locked, waits there, and is let in again.

mod search;

use glam::Vec3Swizzles;
pub(super) use search::SEARCH_WORK;

use super::{
    Roadway,
    body::{Body, SAME_LEVEL},
    car::Car,
    chassis::{Chassis, Controls, FULL_LOCK},
    pilot::{BRAKING, CarPilot, Detour, LOOKS_A_SECOND, Manoeuvre, stopping_distance},
    placing::lane_heading,
    road::{Follower, scramble},
    traffic::Sight,
};
use crate::movers::CarId;

/// Traffic that is this near to a car that manoeuvres stands still.
const STAND_STILL: f64 = 5.0;
const MANOEUVRING_SPEED: f64 = 4.0;
/// In looks: how long it waits for each car that is off its road, and how long it then gives traffic to stop for it. So a
/// road that is too full is not for ever stopping for cars that it cannot take.
const WAIT: u32 = 15 * LOOKS_A_SECOND;
const LONGEST_WAIT: u32 = 20 * WAIT;
const NOTICE: u32 = 3 * LOOKS_A_SECOND;
/// This near to its lane, it is back.
const BACK: f64 = 0.5;

fn stride(chassis: Chassis) -> f64 {
    (0.1 * chassis.wheelbase).clamp(0.2, 0.5)
}

impl Manoeuvre {
    fn left(&self, chassis: Chassis) -> f64 {
        (f64::from(self.arcs[0].1).abs() * stride(chassis) - self.driven).max(0.0)
    }

    pub(super) fn controls(&self, car: &Car, seconds: f64) -> Controls {
        let ((lock, strides), left) = (self.arcs[0], self.left(car.model.chassis));
        let theta = f64::from(lock.signum()) * FULL_LOCK;
        let speed = MANOEUVRING_SPEED.min(car.model.max_speed).min((2.0 * BRAKING * left).sqrt()).min(left / seconds);
        Controls { theta, speed: if car.motion.actual.theta == theta { speed.copysign(strides.into()) } else { 0.0 } }
    }

    pub(super) fn advance(&mut self, chassis: Chassis, rolled: f64) {
        self.driven += rolled * f64::from(self.arcs[0].1.signum());
        if self.left(chassis) < 0.002 {
            (self.arcs[0], self.driven) = ((0, 0), 0.0);
            self.arcs.rotate_left(1);
        }
    }
}

impl Roadway {
    /// Takes a detour, if there is one, on by one look. Gives the car that keeps it from its next stage.
    pub(super) fn review_detour(&self, id: CarId, pilot: &mut CarPilot, sight: &mut Sight) -> Option<CarId> {
        let (detour, car) = (pilot.detour?, &self[id]);
        let on = pilot.follower(&self.network[car.road?], car);
        let next = match detour {
            Detour::Leaving(manoeuvre) if manoeuvre.left(car.model.chassis) > 0.0 => detour,
            Detour::Leaving(_) => {
                let off = self.cars().filter(|other| other.road == car.road && other.detour().is_some()).count();
                // Those that came off together do not come back together.
                let wait = LONGEST_WAIT.min(WAIT * off as u32);
                Detour::Waiting(wait / 2 + scramble(car.model.seed, car.motion.heading.to_bits() as u32) % wait.max(1))
            }
            Detour::Waiting(0) => Detour::Indicating(NOTICE),
            Detour::Waiting(looks) => Detour::Waiting(looks - 1),
            Detour::Indicating(0) => match self.keeps_from_joining(id, &on, sight) {
                Some(other) => return Some(other),
                None => Detour::Joining,
            },
            Detour::Indicating(looks) => Detour::Indicating(looks - 1),
            Detour::Joining => detour,
        };
        let is_back = detour == Detour::Joining && on.offset() < BACK;
        pilot.detour = (!is_back).then_some(next);
        None
    }

    /// A car that is on its place, or on the lane that it needs to draw in, or in the junction there.
    fn keeps_from_joining(&self, id: CarId, on: &Follower, sight: &mut Sight) -> Option<CarId> {
        let (car, place) = (&self[id], self.place_wanted(&self[id])?);
        let needed = car.model.chassis.nose() + car.body.half_length + on.offset().min(2.0 * car.body.half_length);
        sight.see(on, needed);
        self.see_cars(id, 0.0, sight);
        (self.first_car(id, &place, |other| other.overlaps(&place)))
            .or(sight.leaders.iter().find(|leader| leader.tail < needed).map(|leader| leader.car))
            .or_else(|| self.car_in_junction(car.road?, on.route.waypoint))
    }

    /// The place in the lane that is kept free for a car that is coming back.
    pub(super) fn place_wanted(&self, car: &Car) -> Option<Body> {
        let pilot = car.motion.pilot.as_ref()?;
        if !matches!(pilot.detour?, Detour::Indicating(_) | Detour::Joining) {
            return None;
        }
        let road = &self.network[car.road?];
        let heading = lane_heading(road, &car.model, pilot.route);
        Some(car.model.chassis.body(road.lanes[pilot.route.waypoint].position, heading))
    }

    /// A car that is pulling off, for which this one has to stand still.
    pub(super) fn manoeuvre_near(&self, id: CarId) -> Option<CarId> {
        if self.detours == 0 {
            return None;
        }
        let (body, reach) = (&self[id].body, STAND_STILL + stopping_distance(self[id].motion.actual.speed, BRAKING));
        let is_manoeuvring = |other: &Car| {
            matches!(other.detour(), Some(Detour::Leaving(_)))
                && other.body.is_near(body, reach)
                && (other.body.centre.y - body.centre.y).abs() < SAME_LEVEL
        };
        let near = self.grid.near([body.centre.xz(); 2], body.radius() + reach);
        near.filter(|&other| other != id && is_manoeuvring(&self[other])).min_by_key(|&other| self[other].id())
    }
}
