//! Works out the transformations of four axles at a time. It is [`Span::at`] again, with vector instructions.
//!
//! It uses no fused or approximate instruction, so every processor gives the same bits. Nothing here feeds the state.

use std::{
    f64::consts::TAU,
    ops::{Add, Mul, Sub},
};

use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use glam::DVec3;
use highball_protocol::Transformation;

use super::Span;
use crate::units::Micrometres;

const LANES: usize = 4;

/// A choice of instructions.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Level);

/// One of a train's axles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axle {
    pub(crate) behind_front: Micrometres,
    pub(crate) inverse: bool,
    /// Its own `inverse` and its vehicle's, combined.
    pub(crate) absolut_inverse: bool,
    pub(crate) bogie: Option<u8>,
}

/// Axles that stand on one span. The sums are in micrometres, which a double holds exactly.
pub(crate) struct Run<'a> {
    pub(crate) span: &'a Span,
    /// The ess on its edge at which the span starts, in metres.
    pub(crate) start: f64,
    /// The ess that the train's front buffer would have on that edge.
    pub(crate) front: f64,
    pub(crate) is_a_to_b: bool,
    pub(crate) axles: &'a [Axle],
}

impl Kernel {
    /// The best that this processor has.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// What every processor of its kind has.
    pub fn portable() -> Self {
        Self(Level::baseline())
    }

    /// `poses` has room for the axles of all the runs.
    pub(crate) fn transform<'a>(self, runs: impl Iterator<Item = Run<'a>>, mut poses: &mut [Transformation]) {
        dispatch!(self.0, simd => {
            for run in runs {
                let own;
                (own, poses) = std::mem::take(&mut poses).split_at_mut(run.axles.len());
                for (axles, poses) in run.axles.chunks(LANES).zip(own.chunks_mut(LANES)) {
                    transform(simd, &run, axles, poses);
                }
            }
        });
    }
}

/// All of this is inlined into `dispatch!`, which is how it gets to use the instructions that were chosen.
#[inline(always)]
fn transform<S: Simd>(simd: S, run: &Run, axles: &[Axle], poses: &mut [Transformation]) {
    let (span, way) = (run.span, if run.is_a_to_b { 1.0 } else { -1.0 });
    // Spare lanes repeat the last axle.
    let (mut behind, mut faces) = ([0.0; LANES], [0.0; LANES]);
    for lane in 0..LANES {
        let axle = &axles[lane.min(axles.len() - 1)];
        (behind[lane], faces[lane]) = (axle.behind_front.0 as f64, if axle.absolut_inverse { -way } else { way });
    }
    let (behind, faces) = (f64x4::load_array(simd, behind), f64x4::load_array(simd, faces));
    let ess = (behind * -way + run.front) / 1e6 - run.start;

    let (start, tangent) = (Vectors::all(simd, span.start), Vectors::all(simd, span.tangent));
    let (position, along) = if span.curvature == 0.0 {
        (start + tangent * ess, tangent)
    } else {
        let (inward, (sin, versine)) = (Vectors::all(simd, span.inward), sine_and_versine(ess * span.curvature));
        let radius = f64x4::splat(simd, span.curvature.recip());
        (start + (tangent * sin + inward * versine) * radius, tangent - tangent * versine + inward * sin)
    };

    let mut right = along.cross(Vectors::all(simd, span.upright)).unit(simd);
    let mut up = right.cross(along);
    if span.slope_a != 0.0 || span.slope_per_metre != 0.0 {
        let (sin, versine) = sine_and_versine(ess * span.slope_per_metre + span.slope_a);
        (up, right) = (up - up * versine + right * sin, right - right * versine - up * sin);
    }

    let vectors = [position.arrays(), (along * faces).arrays(), up.arrays(), (right * faces).arrays()];
    for (lane, Transformation(pose)) in poses.iter_mut().enumerate().take(LANES) {
        for (vector, [x, y, z]) in pose.iter_mut().zip(&vectors) {
            *vector = [x[lane], y[lane], z[lane]];
        }
    }
}

/// The versine is 1 - cos, without its cancellation. A quarter of any angle is within ±π/4, where short series are exact
/// to rounding, and doubling twice takes the place of a choice of quadrant.
#[inline(always)]
fn sine_and_versine<S: Simd>(angle: f64x4<S>) -> (f64x4<S>, f64x4<S>) {
    /// Adding this and taking it away again rounds to a whole number.
    const ROUNDING: f64 = 1.5 * (1_u64 << 52) as f64;
    let quarter = (angle - (angle * TAU.recip() + ROUNDING - ROUNDING) * TAU) * 0.25;
    let square = quarter * quarter;
    let (sin, cos) = (quarter * series(square, const { terms(1) }), series(square, const { terms(0) }));
    let (half_sin, half_cos) = (sin * cos * 2.0, sin * sin * -2.0 + 1.0);
    (half_sin * half_cos * 2.0, half_sin * half_sin * 2.0)
}

/// ±1/n!, for every other n from the first.
const fn terms(first: u32) -> [f64; 8] {
    let (mut terms, mut index) = ([1.0; 8], 1);
    while index < terms.len() {
        let n = (first + 2 * index as u32) as f64;
        terms[index] = -terms[index - 1] / (n * (n - 1.0));
        index += 1;
    }
    terms
}

/// In pairs, since each step of Horner's rule would have to wait for the one before.
#[inline(always)]
fn series<S: Simd>(x: f64x4<S>, [a, b, c, d, e, f, g, h]: [f64; 8]) -> f64x4<S> {
    let square = x * x;
    (x * b + a) + (x * d + c) * square + ((x * f + e) + (x * h + g) * square) * (square * square)
}

/// One vector in each lane.
#[derive(Clone, Copy)]
struct Vectors<S: Simd>(f64x4<S>, f64x4<S>, f64x4<S>);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn all(simd: S, vector: DVec3) -> Self {
        Self(f64x4::splat(simd, vector.x), f64x4::splat(simd, vector.y), f64x4::splat(simd, vector.z))
    }

    #[inline(always)]
    fn cross(self, Self(x, y, z): Self) -> Self {
        Self(self.1 * z - self.2 * y, self.2 * x - self.0 * z, self.0 * y - self.1 * x)
    }

    #[inline(always)]
    fn unit(self, simd: S) -> Self {
        self * (f64x4::splat(simd, 1.0) / (self.0 * self.0 + self.1 * self.1 + self.2 * self.2).sqrt())
    }

    /// Adding zero turns -0.0 into 0.0, which reads better and means the same.
    #[inline(always)]
    fn arrays(self) -> [[f64; LANES]; 3] {
        [(self.0 + 0.0).to_array(), (self.1 + 0.0).to_array(), (self.2 + 0.0).to_array()]
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(x, y, z): Self) -> Self {
        Self(self.0 + x, self.1 + y, self.2 + z)
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self(x, y, z): Self) -> Self {
        Self(self.0 - x, self.1 - y, self.2 - z)
    }
}

impl<S: Simd> Mul<f64x4<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: f64x4<S>) -> Self {
        Self(self.0 * by, self.1 * by, self.2 * by)
    }
}
