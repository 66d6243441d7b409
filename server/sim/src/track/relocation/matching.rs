//! Finds where two curves are the same rails, seen from above: no further apart than some `reach`.

use glam::{DVec3, Vec3Swizzles};

use crate::geometry::{Curve, Sample};

/// Centre lines this near to each other are the same rails.
pub(super) const SAME_PLACE: f64 = 0.5;
/// The cosine of the angle beyond which track crosses, and does not run along.
const ALONG: f64 = 0.9;
/// A metre of height counts as so much distance: enough to tell the turns of a helix apart.
const HEIGHT: f64 = 0.01;
/// By what share the steepest gradient lengthens track.
const STRETCH: f64 = 0.06;

/// A point of a curve that is at a point of another.
pub(super) struct Match {
    pub(super) ess: f64,
    pub(super) is_same_way: bool,
    /// The less, the better.
    pub(super) misfit: f64,
}

pub(super) struct Overlap {
    /// Its ends on each curve. The old ones rise.
    pub(super) old: [f64; 2],
    pub(super) new: [f64; 2],
    pub(super) misfit: f64,
}

pub(super) fn locate(curve: &Curve, sample: Sample, reach: f64) -> Option<Match> {
    let (ess, offset) = abreast(curve, sample.position, curve.nearest(sample.position).1);
    let found = curve.at(ess);
    let (agreement, rise) = (found.along.dot(sample.along), found.position.y - sample.position.y);
    let misfit = offset + HEIGHT * rise.abs();
    (offset < reach && agreement.abs() > ALONG).then_some(Match { ess, is_same_way: agreement > 0.0, misfit })
}

/// An overlap reaches an end of one curve or the other on each side, so it holds a middle, or a point near an end.
pub(super) fn overlap(old: &Curve, new: &Curve, reach: f64) -> Option<Overlap> {
    let probes = |curve: &Curve| {
        let inset = (2.0 * SAME_PLACE).min(curve.length() / 2.0);
        [curve.length() / 2.0, inset, curve.length() - inset]
    };
    let on_old = |ess| locate(old, new.at(ess), reach).map(|found| ([found.ess, ess], found));
    let on_new = |ess| locate(new, old.at(ess), reach).map(|found| ([ess, found.ess], found));
    let shared = probes(new).map(on_old).into_iter().chain(probes(old).map(on_new)).flatten();
    let overlaps = shared.filter_map(|(start, found)| grow([old, new], start, &found, reach));
    overlaps.min_by(|one, other| one.misfit.total_cmp(&other.misfit))
}

/// From a point that two curves share, as far as they go on together.
fn grow(curves: [&Curve; 2], start: [f64; 2], found: &Match, reach: f64) -> Option<Overlap> {
    let end = |way: f64| shared_end(curves, start, [way, if found.is_same_way { way } else { -way }], reach);
    let ((low, low_offset), (high, high_offset)) = (end(-1.0)?, end(1.0)?);
    let middle = abreast(curves[1], curves[0].position(low[0].midpoint(high[0])), low[1].midpoint(high[1])).1;
    let least = (2.0 * SAME_PLACE).min(curves[0].length().min(curves[1].length())) * 0.75;
    let misfit = found.misfit + low_offset + middle + high_offset;
    let overlap = Overlap { old: [low[0], high[0]], new: [low[1], high[1]], misfit };
    (middle < reach && high[0] - low[0] > least).then_some(overlap)
}

/// Where the first of two curves ends that are followed in some ways, if the other is still there; and how far off it is.
fn shared_end(curves: [&Curve; 2], start: [f64; 2], ways: [f64; 2], reach: f64) -> Option<([f64; 2], f64)> {
    let end_of = |side: usize| {
        let (other, mut ess) = (1 - side, start);
        ess[side] = if ways[side] > 0.0 { curves[side].length() } else { 0.0 };
        let run = (ess[side] - start[side]).abs();
        let (there, offset) =
            abreast(curves[other], curves[side].position(ess[side]), start[other] + ways[other] * run);
        ess[other] = there;
        let is_as_far = ((ess[other] - start[other]) * ways[other] - run).abs() <= SAME_PLACE + STRETCH * run;
        (offset < reach && is_as_far).then_some((ess, offset))
    };
    (0..2).filter_map(end_of).min_by(|one, other| one.1.total_cmp(&other.1))
}

/// The ess near a guess at which a curve passes a point, and how far to the side it does.
fn abreast(curve: &Curve, point: DVec3, guess: f64) -> (f64, f64) {
    let ess = (0..8).fold(guess.clamp(0.0, curve.length()), |ess, _| {
        let here = curve.at(ess);
        (ess + (point - here.position).with_y(0.0).dot(here.along)).clamp(0.0, curve.length())
    });
    (ess, curve.position(ess).xz().distance(point.xz()))
}
