//! Follows any smooth curve with spans, so that a new geometry needs no code to evaluate it.

use glam::DVec3;
use highball_protocol::Problem;

use super::span::Span;

/// Two arcs that join two points, each with its unit tangent, with no kink at either end or between them.
pub(crate) fn biarc((start, leaving): (DVec3, DVec3), (end, arriving): (DVec3, DVec3)) -> [Span; 2] {
    // Of all such pairs, this is the one whose four tangent lines are equally long.
    let (chord, spread) = (end - start, leaving - arriving);
    let ahead = chord.dot(leaving + arriving);
    let reach =
        chord.length_squared() / (ahead + (ahead * ahead + spread.length_squared() * chord.length_squared()).sqrt());
    let joint = start + (chord + if reach.is_finite() { spread * reach } else { DVec3::ZERO }) / 2.0;
    let first = Span::towards(start, leaving, joint);
    [first, Span::towards(joint, first.centre_line(first.length()).1.normalize(), end)]
}

/// `curve` gives the position and the direction at each share of the way, from 0 to 1. It is met exactly at every step.
/// The cross slope changes evenly between the two that are given.
pub(super) fn fit(steps: usize, slopes: [f64; 2], curve: impl Fn(f64) -> (DVec3, DVec3)) -> Result<Vec<Span>, Problem> {
    let knot = |step: usize| {
        let (position, direction) = curve(step as f64 / steps as f64);
        (position, direction.normalize())
    };
    let spans: Vec<_> = (0..steps).flat_map(|step| biarc(knot(step), knot(step + 1))).collect();
    let per_metre = (slopes[1] - slopes[0]) / spans.iter().map(Span::length).sum::<f64>();
    let mut slope = slopes[0];
    let bank = |span: Span| {
        let banked = span.sloped(slope, per_metre).never_vertical();
        slope += per_metre * span.length();
        banked
    };
    spans.into_iter().map(bank).collect()
}
