//! An axle's course: a pose, and a steady screw motion from it. That is exact on a straight, an arc and a helix.

use std::array;

use glam::{DVec3, Vec3};

use super::ODOMETER_UNITS;
use crate::Transformation;

/// So many make 1 in the translation, forward, up, the drift and the spin.
const UNITS: [f64; 5] = [4_096.0, 8_192.0, 8_192.0, 65_536.0, 2_097_152.0];
/// A drift or a spin beyond this, for each metre, was a jump.
const WILDEST: f64 = 8.0;

/// As it is sent: five vectors, and the odometer's reading.
pub(super) type Numbers = [i64; 16];

/// The same in their units. Single precision holds all but the translation exactly, and this is read for every axle that
/// is watched in every tick, from memory that has left the cache since the last.
#[derive(Clone, Copy)]
pub(super) struct Course {
    mark: i64,
    translation: DVec3,
    /// Forward, up, the drift and the spin.
    vectors: [Vec3; 4],
}

impl Course {
    pub(super) fn new(numbers: &Numbers) -> Self {
        let vector = |index: usize| DVec3::from(array::from_fn(|axis| numbers[3 * index + axis] as f64)) / UNITS[index];
        Self { mark: numbers[15], translation: vector(0), vectors: array::from_fn(|index| vector(index + 1).as_vec3()) }
    }

    #[inline(always)]
    fn vectors(&self) -> [DVec3; 4] {
        let [forward, up, drift, spin] = self.vectors;
        [forward.as_dvec3(), up.as_dvec3(), drift.as_dvec3(), spin.as_dvec3()]
    }

    pub(super) fn numbers(&self) -> Numbers {
        let [forward, up, drift, spin] = self.vectors();
        rounded([self.translation, forward, up, drift, spin], self.mark)
    }

    /// The translation, and forward and up before they are made unit vectors. Series stand in for sine and cosine: they
    /// are far quicker, and good for a radian, after which the axle is simply given a new course.
    #[inline(always)]
    pub(super) fn at(&self, odometer: i64) -> [DVec3; 3] {
        let s = odometer.wrapping_sub(self.mark) as f64 * (1.0 / ODOMETER_UNITS);
        let [forward, up, drift, spin] = self.vectors();
        let (turn, x) = (spin * s, spin.length_squared() * s * s);
        let b = 0.5 - x * (1.0 / 24.0 - x * (1.0 / 720.0 - x * (1.0 / 40_320.0)));
        let c = 1.0 / 6.0 - x * (1.0 / 120.0 - x * (1.0 / 5_040.0 - x * (1.0 / 362_880.0)));
        let turned =
            |vector: DVec3, once: f64, twice: f64| vector + turn.cross(vector * once + turn.cross(vector) * twice);
        [self.translation + turned(drift, b, c) * s, turned(forward, 1.0 - x * c, b), turned(up, 1.0 - x * c, b)]
    }

    /// Where it began, and the metres travelled since.
    pub(super) fn origin(&self, odometer: i64) -> Option<(Transformation, f64)> {
        Some((self.transformation(self.mark)?, (odometer - self.mark) as f64 / ODOMETER_UNITS))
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
    let shortfall = 1.0 / 12.0 + turn.length_squared() * (1.0 / 720.0 + turn.length_squared() / 30_240.0);
    let motion =
        [chord + turn.cross(chord) / 2.0 + turn.cross(turn.cross(chord)) * shortfall, turn].map(|it| it / travel);
    let [drift, spin] = if motion.iter().all(|it| it.length() <= WILDEST) { motion } else { [DVec3::ZERO; 2] };

    rounded([is_at, is[0], is[1], drift, spin], odometer)
}

fn rounded(vectors: [DVec3; 5], mark: i64) -> Numbers {
    array::from_fn(|index| vectors.get(index / 3).map_or(mark, |it| (it[index % 3] * UNITS[index / 3]).round() as i64))
}
