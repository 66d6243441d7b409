//! Ackermann steering on the exact circle. `theta` is the inner front wheel's angle, positive to the right, and a
//! distance is that which the inner rear wheel rolls.

use std::f64::consts::FRAC_PI_6;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::body::Body;

pub(super) const FULL_LOCK: f64 = FRAC_PI_6;
/// How far the body reaches beyond each axle, in wheelbases, and how wide it is, in track widths.
const OVERHANG: f64 = 0.3;
const WIDTH: f64 = 1.18;

pub(super) const KART: Chassis = Chassis { wheelbase: 1.5, track_width: 1.0, wheel_radius: 0.25 };
pub(super) const SALOON: Chassis = Chassis { wheelbase: 2.7, track_width: 1.55, wheel_radius: 0.32 };
pub(super) const LORRY: Chassis = Chassis { wheelbase: 4.0, track_width: 2.0, wheel_radius: 0.48 };
pub(super) const BUS: Chassis = Chassis { wheelbase: 6.0, track_width: 2.1, wheel_radius: 0.5 };
/// Up to this angle a car goes straight.
const STRAIGHT: f64 = 1e-8;

/// Where a car's wheels are. Its origin is the middle of the rear axle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chassis {
    pub(super) wheelbase: f64,
    pub(super) track_width: f64,
    pub(super) wheel_radius: f64,
}

/// The unit vector, as x and z, of a heading.
pub(super) fn facing(heading: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(heading);
    DVec2::new(cos, -sin)
}

pub(super) fn heading_of(direction: DVec2) -> f64 {
    libm::atan2(-direction.y, direction.x)
}

impl Chassis {
    /// Of the inner rear wheel's circle.
    fn radius(self, theta: f64) -> Option<f64> {
        (theta.abs() > STRAIGHT).then(|| self.wheelbase / libm::tan(theta.abs()))
    }

    /// How far the origin moves, and how far the heading turns.
    pub(super) fn roll(self, heading: f64, theta: f64, distance: f64) -> (DVec2, f64) {
        let Some(radius) = self.radius(theta) else { return (facing(heading) * distance, 0.0) };
        let phi = distance / radius;
        let (chord, turn) = ((2.0 * radius + self.track_width) * libm::sin(phi / 2.0), -theta.signum() * phi);
        (facing(heading + turn / 2.0) * chord, turn)
    }

    /// In radians a second: front left, front right, rear left, rear right.
    pub(super) fn wheel_rates(self, theta: f64, speed: f64) -> [f64; 4] {
        let rate = speed / self.wheel_radius;
        let Some(inner) = self.radius(theta) else { return [rate; 4] };
        let outer = inner + self.track_width;
        let [left, right] = if theta > 0.0 { [outer, inner] } else { [inner, outer] };
        [libm::hypot(left, self.wheelbase), libm::hypot(right, self.wheelbase), left, right]
            .map(|rho| rate * rho / inner)
    }

    /// The steering that takes the point that is `lead` before the origin through one so far ahead of the origin and so far
    /// to the right, or as near as may be.
    pub(super) fn aim(self, lead: f64, ahead: f64, right: f64) -> f64 {
        let radius = (ahead * ahead + right * right - lead * lead) / (2.0 * right.abs()) - self.track_width / 2.0;
        let angle = if ahead > 0.0 && radius > 0.0 { libm::atan(self.wheelbase / radius) } else { FULL_LOCK };
        angle.min(FULL_LOCK).copysign(right)
    }

    /// From the origin to the front of the body.
    pub(super) fn nose(self) -> f64 {
        self.wheelbase * (1.0 + OVERHANG)
    }

    pub(super) fn body(self, position: DVec3, heading: f64) -> Body {
        let (along, Self { wheelbase, track_width, .. }) = (facing(heading), self);
        let centre = position + along.extend(0.0).xzy() * wheelbase / 2.0;
        Body { centre, along, half_length: wheelbase * (0.5 + OVERHANG), half_width: track_width * WIDTH / 2.0 }
    }
}

/// A steering angle and a speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Controls {
    pub(super) theta: f64,
    pub(super) speed: f64,
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn the_reference_cases_hold() {
        let vectors: Value = serde_json::from_str(include_str!("../../../../tests/vectors/ackermann.json")).unwrap();
        for case in vectors["cases"].as_array().unwrap() {
            let (input, expected) = (&case["input"], &case["expected"]);
            let [wheelbase, track_width, wheel_radius, theta, speed, dt, steps, mut heading] =
                ["wheelbase", "trackWidth", "wheelRadius", "theta", "speed", "dt", "steps", "heading"]
                    .map(|field| input[field].as_f64().unwrap());
            let check = |found: f64, wanted: &Value| {
                let wanted = wanted.as_f64().unwrap();
                assert!((found - wanted).abs() <= 1e-9 * wanted.abs().max(1.0), "{}: {found}, {wanted}", case["name"]);
            };
            let chassis = Chassis { wheelbase, track_width, wheel_radius };
            let mut position = DVec2::from([0, 2].map(|axis| input["position"][axis].as_f64().unwrap()));
            for _ in 0..steps as usize {
                let (shift, turn) = chassis.roll(heading, theta, speed * dt);
                (position, heading) = (position + shift, heading + turn);
            }
            check(position.x, &expected["finalPosition"][0]);
            check(position.y, &expected["finalPosition"][2]);
            check(heading, &expected["finalHeading"]);

            let [left, right] = if theta > 0.0 { ["Outer", "Inner"] } else { ["Inner", "Outer"] };
            let wheels = [("front", left), ("front", right), ("rear", left), ("rear", right)];
            for (rate, (axle, side)) in chassis.wheel_rates(theta, speed).into_iter().zip(wheels) {
                check(rate * dt, &expected["wheelRotationPerStep"][format!("{axle}{side}")]);
            }
        }
    }
}
