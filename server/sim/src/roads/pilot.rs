//! What a car that drives itself has in mind, and how that sets its controls. It has only those that a person has.

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{
    Road,
    car::{Car, Controls},
    detours::Detour,
    right_of_way::Claim,
    road::Route,
    steering::Follower,
};

/// How hard it means to brake, in m/s².
pub(super) const BRAKING: f64 = 4.0;
/// What it leaves before a standing car; and the same where it has to make room for others.
pub(super) const GAP: f64 = 2.0;
pub(super) const CLOSE_GAP: f64 = 0.3;

/// Its JSON is stored, so a new field needs a default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Pilot {
    /// At the waypoint that it last passed.
    pub(super) route: Route,
    /// How far it may still go, and how fast, by its last look.
    pub(super) clear: f64,
    pub(super) pace: f64,
    pub(super) claim: Option<Claim>,
    /// For how many metres more it keeps close to the car ahead.
    #[serde(default)]
    pub(super) closing_up: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) detour: Option<Detour>,
}

/// Where a car is on its lane.
pub(super) struct Fix {
    pub(super) position: DVec3,
    pub(super) up: DVec3,
    pub(super) distance: f64,
}

pub(super) fn stopping_distance(speed: f64, braking: f64) -> f64 {
    speed * speed / (2.0 * braking)
}

impl Pilot {
    /// It stands until it has had a look.
    pub(super) fn new(route: Route) -> Self {
        Self { route, clear: 0.0, pace: 0.0, claim: None, closing_up: 0.0, detour: None }
    }

    pub(super) fn gap(&self) -> f64 {
        if self.closing_up > 0.0 { CLOSE_GAP } else { GAP }
    }

    pub(super) fn follower<'a>(&self, road: &'a Road, car: &Car) -> Follower<'a> {
        let (position, speed) = (car.motion.position.xz(), car.motion.actual.speed);
        Follower { lanes: &road.lanes, route: self.route, chassis: car.model.chassis, position, speed }
    }

    /// The car has rolled a signed distance, to this position.
    pub(super) fn advance(&mut self, road: &Road, car: &Car, position: DVec3, rolled: f64) -> Fix {
        let come = position.xz().distance(car.motion.position.xz());
        (self.clear, self.closing_up) = ((self.clear - come).max(0.0), (self.closing_up - come).max(0.0));
        if let Some(Detour::Leaving(manoeuvre)) = &mut self.detour {
            manoeuvre.advance(car.model.chassis, rolled);
        }

        let mut follower = Follower { position: position.xz(), ..self.follower(road, car) };
        let (link, beyond) = follower.catch_up();
        self.route = follower.route;
        let (from, to, share) =
            (&road.lanes[self.route.waypoint], &road.lanes[link.to], beyond / link.length.max(1e-9));
        let end = if link.to == 0 { road.graph.lap } else { to.distance };
        let distance = from.distance + (end - from.distance) * share;
        Fix { position: from.position.lerp(to.position, share), up: from.up.lerp(to.up, share), distance }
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
