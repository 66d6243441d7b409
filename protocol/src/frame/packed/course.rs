//! An axle's course: a pose, and a steady screw motion from it. That is exact on a straight, an arc and a helix.

use std::array;

use glam::DVec3;

use super::ODOMETER_UNITS;
use crate::Transformation;

/// So many make 1 in the translation, forward, up, the drift and the spin.
const UNITS: [f64; 5] = [4_096.0, 8_192.0, 8_192.0, 65_536.0, 2_097_152.0];
/// A drift or a spin beyond this, for each metre, was a jump.
const WILDEST: f64 = 16.0;

/// As it is sent: five vectors, and the odometer's reading.
pub(super) type Numbers = [i64; 16];

/// The numbers, with all that does not depend on the distance worked out once.
#[derive(Clone, Copy, Default)]
pub(super) struct Course {
    mark: i64,
    spin_squared: f64,
    translation: DVec3,
    /// The drift, forward and up: each as it is, crossed with the spin, and crossed with it again.
    series: [[DVec3; 3]; 3],
}

impl Course {
    pub(super) fn new(numbers: &Numbers) -> Self {
        let vector = |index: usize| DVec3::from(array::from_fn(|axis| numbers[3 * index + axis] as f64)) / UNITS[index];
        let [translation, forward, up, drift, spin] = array::from_fn(vector);
        let series = [drift, forward, up].map(|it| [it, spin.cross(it), spin.cross(spin.cross(it))]);
        Self { mark: numbers[15], spin_squared: spin.length_squared(), translation, series }
    }

    /// The translation, and forward and up before they are made unit vectors. Series stand in for sine and cosine: they
    /// are far quicker, and good for a radian, after which the axle is simply given a new course.
    #[inline]
    pub(super) fn at(&self, odometer: i64) -> [DVec3; 3] {
        let s = odometer.wrapping_sub(self.mark) as f64 * (1.0 / ODOMETER_UNITS);
        let x = self.spin_squared * s * s;
        let b = 0.5 - x * (1.0 / 24.0 - x * (1.0 / 720.0 - x * (1.0 / 40_320.0)));
        let c = 1.0 / 6.0 - x * (1.0 / 120.0 - x * (1.0 / 5_040.0 - x * (1.0 / 362_880.0)));
        let ([drift, forward, up], once, twice) = (&self.series, s * (1.0 - x * c), s * s * b);
        [
            self.translation + drift[0] * s + drift[1] * twice + drift[2] * (s * s * s * c),
            forward[0] + forward[1] * once + forward[2] * twice,
            up[0] + up[1] * once + up[2] * twice,
        ]
    }

    /// Nothing if the numbers make no sense.
    pub(super) fn transformation(&self, odometer: i64) -> Option<Transformation> {
        let [translation, forward, up] = self.at(odometer);
        let (forward, right) = (forward.try_normalize()?, forward.cross(up).try_normalize()?);
        let vectors = [translation, forward, right.cross(forward), right];
        translation.is_finite().then(|| Transformation(vectors.map(|vector| (vector + 0.0).into())))
    }
}

/// The course of an axle that is at `now`, and goes on as it did in coming from `before` over so many metres.
pub(super) fn fit(before: &Transformation, now: &Transformation, travel: f64, odometer: i64) -> Numbers {
    let ([was_at, was @ ..], [is_at, is @ ..]) = (before.0.map(DVec3::from), now.0.map(DVec3::from));
    // Over the three axes, the cross products add up to 2 sin θ along the turn's axis, and the dot products to 1 + 2 cos θ.
    let axis: DVec3 = (0..3).map(|index| was[index].cross(is[index])).sum();
    let trace: f64 = (0..3).map(|index| was[index].dot(is[index])).sum();
    let turn = axis.normalize_or_zero() * libm::atan2(axis.length(), trace - 1.0);
    // The chord lags the direction of travel by half the turn, and is a little shorter than the arc.
    let chord = is_at - was_at;
    let motion = [chord + turn.cross(chord) / 2.0 + turn.cross(turn.cross(chord)) / 12.0, turn].map(|it| it / travel);
    let [drift, spin] = if motion.iter().all(|it| it.length() <= WILDEST) { motion } else { [DVec3::ZERO; 2] };

    let vectors = [is_at, is[0], is[1], drift, spin];
    array::from_fn(|index| {
        vectors.get(index / 3).map_or(odometer, |it| (it[index % 3] * UNITS[index / 3]).round() as i64)
    })
}
