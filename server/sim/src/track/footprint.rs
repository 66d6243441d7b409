//! The room that track and scenery take up, and the separating-axis test between two such rooms.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec3Swizzles};
use highball_protocol::Problem;
use rstar::AABB;

use super::{SpanId, Track};
use crate::{check::Work, geometry::Span};

/// A box seen from above.
pub(crate) type Area = AABB<[f64; 2]>;

/// Track this far above other track is a bridge.
pub(super) const HEADROOM: f64 = 4.5;
/// A little under half the distance at which legs foul, so that a turnout's fouls cover all the track that touches.
const HALF_WIDTH: f64 = 1.45;
/// Parts this short are no longer halved.
pub(super) const FINEST: f64 = 1.0;
/// Rectangles that share no more than this only touch.
const TOUCH: f64 = 1e-9;

/// Seen from above.
#[derive(Clone, Copy)]
struct Rectangle {
    centre: DVec2,
    /// A unit vector.
    along: DVec2,
    half_length: f64,
    half_width: f64,
}

impl Rectangle {
    /// Half the length of its shadow on an axis.
    fn reach(self, axis: DVec2) -> f64 {
        self.half_length * self.along.dot(axis).abs() + self.half_width * self.along.perp_dot(axis).abs()
    }

    /// Both rectangles' axes count: a diamond just off a corner overlaps on two of the four.
    fn overlaps(self, other: Self) -> bool {
        let axes = [self.along, self.along.perp(), other.along, other.along.perp()];
        let apart = other.centre - self.centre;
        axes.into_iter().all(|axis| self.reach(axis) + other.reach(axis) - apart.dot(axis).abs() > TOUCH)
    }
}

/// Some of a span, with a width and a height.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    span: Span,
    /// The ess on its edge at which it starts.
    start: f64,
    half_width: f64,
    height: f64,
}

impl Footprint {
    pub(super) fn of_span(track: &Track, (edge, index): SpanId) -> Self {
        let (start, span) = track[edge].curve.span(index);
        Self { span, start, half_width: HALF_WIDTH, height: HEADROOM }
    }

    pub(super) fn of_block(axis: Span, width: f64, height: f64) -> Self {
        Self { span: axis, start: 0.0, half_width: width / 2.0, height }
    }

    pub(super) fn middle(&self) -> f64 {
        self.start + self.span.length() / 2.0
    }

    pub(super) fn length(&self) -> f64 {
        self.span.length()
    }

    /// How much of their edge two parts of it take in, from the start of one to the end of the other.
    pub(super) fn extent_with(&self, other: &Self) -> f64 {
        (self.middle() - other.middle()).abs() + (self.span.length() + other.span.length()) / 2.0
    }

    /// Its start, and the run from there to its end.
    pub(super) fn chord(&self) -> (DVec3, DVec3) {
        let [start, end] = [0.0, self.span.length()].map(|ess| self.span.centre_line(ess).0);
        (start, end - start)
    }

    pub(super) fn envelope(&self) -> Area {
        let rectangle = self.bounds().0;
        let reach = DVec2::new(rectangle.reach(DVec2::X), rectangle.reach(DVec2::Y));
        AABB::from_corners((rectangle.centre - reach).into(), (rectangle.centre + reach).into())
    }

    /// A rectangle that holds all of it, and its least and greatest heights.
    fn bounds(&self) -> (Rectangle, [f64; 2]) {
        let length = self.span.length();
        let [(start, leaving), (middle, _), (end, arriving)] =
            [0.0, length / 2.0, length].map(|ess| self.span.centre_line(ess));
        if self.span.curvature() * length > FRAC_PI_2 {
            let half = length / 2.0 + self.half_width;
            let square = Rectangle { centre: middle.xz(), along: DVec2::X, half_length: half, half_width: half };
            return (square, [middle.y - length / 2.0, middle.y + length / 2.0 + self.height]);
        }
        let (chord, bulge) = ((end - start).xz(), middle - start.midpoint(end));
        let along = chord.normalize_or(DVec2::X);
        // The corners of a curve reach past the ends of its chord.
        let [first, last] =
            [leaving, arriving].map(|it| it.xz().try_normalize().map_or(1.0, |it| it.perp_dot(along).abs()));
        let rectangle = Rectangle {
            centre: (middle - bulge / 2.0).xz(),
            along,
            half_length: (chord.length() + bulge.xz().dot(along).abs()) / 2.0 + self.half_width * first.max(last),
            half_width: bulge.xz().perp_dot(along).abs() / 2.0 + self.half_width,
        };
        (rectangle, [start.y.min(end.y) + bulge.y.min(0.0), start.y.max(end.y) + bulge.y.max(0.0) + self.height])
    }

    fn overlaps(&self, other: &Self) -> bool {
        let ((one, [bottom, top]), (two, [other_bottom, other_top])) = (self.bounds(), other.bounds());
        top - other_bottom > TOUCH && other_top - bottom > TOUCH && one.overlaps(two)
    }

    fn halves(&self) -> [Self; 2] {
        let half = self.span.length() / 2.0;
        [0.0, half].map(|from| Self { span: self.span.part(from, from + half), start: self.start + from, ..*self })
    }

    /// The first two parts that overlap and are not excused. One box for a whole curve is too coarse, so the longer is
    /// halved for as long as they overlap. `is_excused` is asked at every size, and told whether it is the last.
    pub(super) fn contact(
        self,
        other: Self,
        work: &mut Work,
        mut is_excused: impl FnMut(&[Self; 2], bool, &mut Work) -> Result<bool, Problem>,
    ) -> Result<Option<[Self; 2]>, Problem> {
        let mut waiting = vec![[self, other]];
        while let Some(pair @ [one, other]) = waiting.pop() {
            work.spend(1)?;
            let is_finest = one.span.length().max(other.span.length()) <= FINEST;
            if !one.overlaps(&other) || is_excused(&pair, is_finest, work)? {
                continue;
            } else if is_finest {
                return Ok(Some(pair));
            } else if one.span.length() >= other.span.length() {
                waiting.extend(one.halves().into_iter().rev().map(|half| [half, other]));
            } else {
                waiting.extend(other.halves().map(|half| [one, half]));
            }
        }
        Ok(None)
    }
}

/// Where two chords, each a start and a run, cross as seen from above: the point on each.
pub(super) fn crossing((p, r): (DVec3, DVec3), (q, s): (DVec3, DVec3)) -> Option<[DVec3; 2]> {
    let turn = r.xz().perp_dot(s.xz());
    let (t, u) = ((q - p).xz().perp_dot(s.xz()) / turn, (q - p).xz().perp_dot(r.xz()) / turn);
    let is_parallel = turn.abs() <= 1e-6 * r.length() * s.length();
    (!is_parallel && (0.0..=1.0).contains(&t) && (0.0..=1.0).contains(&u)).then(|| [p + r * t, q + s * u])
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn rectangles_overlap_as_the_reference_says() {
        let vectors: Value = serde_json::from_str(include_str!("../../../../tests/vectors/obb.json")).unwrap();
        let rectangle = |given: &Value| {
            let number = |path: &str| given.pointer(path).unwrap().as_f64().unwrap();
            Rectangle {
                centre: DVec2::new(number("/center/0"), number("/center/1")),
                along: DVec2::from_angle(-number("/heading")),
                half_length: number("/halfLength"),
                half_width: number("/halfWidth"),
            }
        };
        let cases = vectors["cases"].as_array().unwrap();
        assert_eq!(cases.len(), 33);
        for case in cases {
            let [a, b] = ["a", "b"].map(|name| rectangle(&case["input"][name]));
            assert_eq!([a.overlaps(b), b.overlaps(a)], [case["expected"]["overlap"] == true; 2], "{}", case["name"]);
        }
    }
}
