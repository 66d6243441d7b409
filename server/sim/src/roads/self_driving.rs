//! How a pilot sets its car's controls. It has only those that a person has.

use glam::{DVec3, Vec3Swizzles};

use super::{
    car::Car,
    chassis::Controls,
    pilot::{BRAKING, CarPilot, Detour},
    road::{Follower, Road},
};

/// Where a car is on its lane.
pub(super) struct LanePoint {
    pub(super) position: DVec3,
    pub(super) up: DVec3,
    pub(super) distance: f64,
}

impl CarPilot {
    pub(super) fn follower<'a>(&self, road: &'a Road, car: &Car) -> Follower<'a> {
        let (position, speed) = (car.motion.position.xz(), car.motion.actual.speed);
        Follower { lanes: &road.lanes, route: self.route, chassis: car.model.chassis, position, speed }
    }

    /// The car has rolled a signed distance, to this position.
    pub(super) fn advance(&mut self, road: &Road, car: &Car, position: DVec3, rolled: f64) -> LanePoint {
        let come = position.xz().distance(car.motion.position.xz());
        (self.clear, self.closing_up) = ((self.clear - come).max(0.0), (self.closing_up - come).max(0.0));
        if let Some(Detour::Leaving(manoeuvre)) = &mut self.detour {
            manoeuvre.advance(car.model.chassis, rolled);
        }

        let mut follower = Follower { position: position.xz(), ..self.follower(road, car) };
        let (link, beyond) = follower.catch_up();
        self.route = follower.route;
        let (from, to) = (&road.lanes[self.route.waypoint], &road.lanes[link.to]);
        let share = beyond / link.length.max(1e-9);
        let end = if link.to == 0 { road.graph.lap } else { to.distance };
        let distance = from.distance + (end - from.distance) * share;
        LanePoint { position: from.position.lerp(to.position, share), up: from.up.lerp(to.up, share), distance }
    }

    /// For a step of so many seconds.
    pub(super) fn controls(&self, road: &Road, car: &Car, seconds: f64) -> Controls {
        if let Some(Detour::Leaving(manoeuvre)) = &self.detour {
            return manoeuvre.controls(car, seconds);
        }
        let speed = self.pace.min((2.0 * BRAKING * self.clear).sqrt());
        if speed == 0.0 {
            return Controls { speed, ..car.motion.actual };
        }
        Controls { theta: self.follower(road, car).theta(car.body.along), speed }
    }
}
