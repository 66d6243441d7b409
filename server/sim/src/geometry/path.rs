//! The smooth curve along a path's rails. It passes through every point, and has each rail's lean and turn half way along it.

use glam::DVec3;
use highball_protocol::Problem;
use libm::atan2;

use super::{Curve, fit::biarc, rails::PathRails, span::Span};

/// Paths bend and roll more sharply than other track.
const ELEMENT_LENGTH: f64 = 1.0;

pub(crate) fn smooth_curve(path: &PathRails, element_length: Option<f64>) -> Result<Curve, Problem> {
    let knot = |index: usize| (path.points[index % path.points.len()], tangent(path, index));
    let mut halves: Vec<_> = (0..path.rails.len()).flat_map(|rail| biarc(knot(rail), knot(rail + 1))).collect();
    lean(path, &mut halves);

    let mut curve = Curve::new(halves.iter().copied(), element_length)?;
    if element_length.is_none() {
        curve.elements = super::count_elements(curve.length, Some(ELEMENT_LENGTH)).unwrap_or(curve.elements);
    }
    if path.rails.iter().chain([&path.first]).any(|rail| rail.turn != 0.0) {
        curve.turns = Some(turns(path, &curve).into());
    }
    Ok(curve)
}

/// At a point. The longer rail has more say, so that a long straight stays straight.
fn tangent(path: &PathRails, index: usize) -> DVec3 {
    let count = path.points.len();
    if !path.is_closed() && (index == 0 || index == count - 1) {
        return path.rails[index.saturating_sub(1)].direction;
    }
    let (before, after) = ((index + count - 1) % count, index % count);
    let (arriving, leaving) = (path.rails[before].direction, path.rails[after].direction);
    if arriving.dot(leaving) > 0.0 {
        return (path.points[(index + 1) % count] - path.points[before]).normalize();
    }
    // At a hairpin, a tangent more than a right angle from either rail would swing wide without limit.
    let aside = arriving.cross(DVec3::Y).normalize_or(DVec3::X * arriving.y.signum());
    Some(arriving + leaving).filter(|sum| sum.length() > 1e-6).unwrap_or(aside).normalize()
}

fn lean(path: &PathRails, halves: &mut [Span]) {
    let ups: Vec<_> = path.rails.iter().map(|rail| rail.carriage().y_axis).collect();
    let last = ups[ups.len() - 1];
    if path.is_closed() {
        halves.rotate_right(1);
        halves.chunks_mut(2).zip(ups).fold(last, |up, (spans, next)| roll(spans, up, next));
        halves.rotate_left(1);
    } else {
        let (first, rest) = halves.split_at_mut(1);
        let up = roll(first, path.first.carriage().y_axis, ups[0]);
        rest.chunks_mut(2).zip(ups[1..].iter().chain([&last])).fold(up, |up, (spans, &next)| roll(spans, up, next));
    }
}

/// Rolls some spans evenly, the short way round, from one up to another. Gives the up with which they end.
fn roll(spans: &mut [Span], from: DVec3, to: DVec3) -> DVec3 {
    let length: f64 = spans.iter().map(Span::length).sum();
    let mut carry = |per_metre: f64| {
        let mut end = spans[0].rolled(from, 0.0).at(0.0);
        for span in spans.iter_mut() {
            *span = span.rolled(end.up, per_metre);
            end = span.at(span.length());
        }
        end
    };
    let unrolled = carry(0.0);
    let lacking = atan2(to.dot(unrolled.along.cross(unrolled.up)), to.dot(unrolled.up));
    carry(lacking / length.max(1e-12)).up
}

fn turns(path: &PathRails, curve: &Curve) -> Vec<(f64, f64)> {
    let middles = Vec::from_iter((0..).zip(&path.rails).map(|(index, rail)| (curve.span(2 * index + 1).0, rail.turn)));
    let (first, last) = (middles[0], middles[middles.len() - 1]);
    let [before, beyond] = match path.is_closed() {
        true => [(last.0 - curve.length, last.1), (first.0 + curve.length, first.1)],
        false => [(0.0, path.first.turn), (curve.length, last.1)],
    };
    [&[before], &middles[..], &[beyond]].concat()
}
