//! SrrTrackGeometryABI: the planar circle, or the straight, from A through I to B, with a cross slope linear in ess.
//!
//! An arc is evaluated from its start and never from its centre, which for a gentle curve is too far away to be exact.

mod kernel;

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use highball_protocol::{Code, Problem, document, track::Abi};
pub use kernel::Kernel;
pub(crate) use kernel::{Axle, Run};
use libm::{atan2, sincos};

use super::{Sample, wrapped};

/// Points closer than this are one point, and directions closer than this are one direction.
const EPSILON: f64 = 1e-9;
/// A tangent with less horizontal run than this is vertical.
const LEAST_RUN: f64 = 1e-6;

/// One arc or straight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    start: DVec3,
    tangent: DVec3,
    /// From the start towards the centre; zero on a straight.
    inward: DVec3,
    /// Zero on a straight.
    curvature: f64,
    length: f64,
    /// What the cross slope is measured from, which the track nowhere runs along. It is y, except on a path.
    upright: DVec3,
    slope_a: f64,
    slope_per_metre: f64,
}

/// The up and right of unbanked track that runs along a unit vector.
pub(crate) fn level_frame(along: DVec3) -> (DVec3, DVec3) {
    frame(along, DVec3::Y)
}

fn frame(along: DVec3, upright: DVec3) -> (DVec3, DVec3) {
    let right = along.cross(upright).normalize();
    (right.cross(along), right)
}

impl Span {
    /// Without `i` the span is straight.
    pub(crate) fn through(a: DVec3, i: Option<DVec3>, b: DVec3) -> Result<Self, Problem> {
        let apart = |one: DVec3, other: DVec3| one.distance(other) > EPSILON;
        if !apart(a, b) || i.is_some_and(|i| !apart(a, i) || !apart(i, b)) {
            let detail = "two of the points are the same; a full circle takes two arcs";
            return Err(Problem::new(Code::CoincidentPoints, detail));
        }
        let chord = (b - a).normalize();
        let (u, v) = i.map_or((chord, chord), |i| (i - a, b - i));
        let bend = u.cross(v);
        if bend.length() <= EPSILON * u.length() * v.length() {
            if u.dot(v) <= 0.0 {
                let detail = "vectorI is in line with the ends, but not between them";
                return Err(Problem::new(Code::IntermediateNotBetween, detail));
            }
            return Self::new(a, chord, DVec3::ZERO, 0.0, a.distance(b)).never_vertical();
        }
        let half_sweep = atan2(bend.length(), u.dot(v));
        let (sin, cos) = sincos(half_sweep);
        let axis = bend.normalize();
        let tangent = chord * cos - axis.cross(chord) * sin;
        Self::arc(a, tangent, axis.cross(tangent), a.distance(b) / (2.0 * sin), 2.0 * half_sweep)
    }

    /// `tangent` and `inward` are perpendicular unit vectors.
    pub(crate) fn arc(start: DVec3, tangent: DVec3, inward: DVec3, radius: f64, sweep: f64) -> Result<Self, Problem> {
        Self::new(start, tangent, inward, radius.recip(), radius * sweep).never_vertical()
    }

    /// The arc that leaves a point along a unit vector and ends at another. Follow with `never_vertical` or `rolled`.
    pub(crate) fn towards(start: DVec3, tangent: DVec3, end: DVec3) -> Self {
        let chord = end - start;
        let aside = chord.reject_from_normalized(tangent);
        if aside.length() <= EPSILON * chord.length() {
            return Self::new(start, chord.normalize_or(tangent), DVec3::ZERO, 0.0, chord.length());
        }
        let curvature = 2.0 * aside.length() / chord.length_squared();
        let sweep = 2.0 * atan2(aside.length(), chord.dot(tangent));
        // Rounding leaves a very small `aside` some way from perpendicular.
        Self::new(start, tangent, aside.reject_from_normalized(tangent).normalize(), curvature, sweep / curvature)
    }

    fn new(start: DVec3, tangent: DVec3, inward: DVec3, curvature: f64, length: f64) -> Self {
        Self { start, tangent, inward, curvature, length, upright: DVec3::Y, slope_a: 0.0, slope_per_metre: 0.0 }
    }

    pub(super) fn never_vertical(self) -> Result<Self, Problem> {
        let Self { tangent, inward, curvature, length, .. } = self;
        // The track is steepest at an end, or where the height of its tangent peaks, once in every half turn.
        let (sweep, peak) = (curvature * length, atan2(inward.y, tangent.y).rem_euclid(PI));
        let is_vertical = |angle: f64| {
            let (sin, cos) = sincos(angle);
            (tangent * cos + inward * sin).with_y(0.0).length() <= LEAST_RUN
        };
        if [0.0, sweep, peak.min(sweep)].into_iter().any(is_vertical) {
            return Err(Problem::new(Code::VerticalTangent, "the track is vertical somewhere on this edge"));
        }
        Ok(self)
    }

    pub(super) fn sloped(self, slope_a: f64, slope_per_metre: f64) -> Self {
        Self { slope_a, slope_per_metre, ..self }
    }

    /// The same span, starting with one up and rolling at a rate. It may be vertical, since this goes by its own plane.
    pub(super) fn rolled(self, up: DVec3, per_metre: f64) -> Self {
        let upright = self.tangent.cross(self.inward).normalize_or(self.tangent.any_orthonormal_vector());
        let (unrolled, right) = frame(self.tangent, upright);
        Self { upright, ..self }.sloped(atan2(up.dot(right), up.dot(unrolled)), per_metre)
    }

    pub(crate) fn part(&self, from: f64, to: f64) -> Self {
        let ((start, tangent), (sin, cos)) = (self.centre_line(from), sincos(from * self.curvature));
        let (inward, slope_a) = (self.inward * cos - self.tangent * sin, self.slope_at(from));
        Self { start, tangent, inward, length: to - from, slope_a, ..*self }
    }

    /// From B to A.
    pub(crate) fn reversed(&self) -> Self {
        let end = self.part(self.length, self.length);
        Self { tangent: -end.tangent, length: self.length, slope_a: -end.slope_a, ..end }
    }

    fn slope_at(&self, ess: f64) -> f64 {
        self.slope_a + self.slope_per_metre * ess
    }

    /// The same span with a cross slope that turns, the short way round, from one normal to the other.
    pub(crate) fn banked(self, normal_a: DVec3, normal_b: DVec3) -> Result<Self, Problem> {
        let slope = |ess: f64, normal: DVec3, field: &str| {
            let (up, right) = level_frame(self.centre_line(ess).1);
            let (sideways, upwards) = (normal.dot(right), normal.dot(up));
            if libm::hypot(sideways, upwards) <= EPSILON * normal.length() {
                let detail = "a normal says which way is up, so it cannot be zero or point along the track";
                return Err(Problem::new(Code::BadNormal, detail).within(field));
            }
            Ok(atan2(sideways, upwards))
        };
        let slope_a = slope(0.0, normal_a, "normalA")?;
        let turn = wrapped(slope(self.length, normal_b, "normalB")? - slope_a);
        Ok(self.sloped(slope_a, turn / self.length))
    }

    pub(crate) fn length(&self) -> f64 {
        self.length
    }

    pub(crate) fn curvature(&self) -> f64 {
        self.curvature
    }

    /// The position and the tangent.
    pub(crate) fn centre_line(&self, ess: f64) -> (DVec3, DVec3) {
        if self.curvature == 0.0 {
            return (self.start + self.tangent * ess, self.tangent);
        }
        // Half angles give 1 - cos without cancellation.
        let (half_sin, half_cos) = sincos(0.5 * ess * self.curvature);
        let (sin, versine) = (2.0 * half_sin * half_cos, 2.0 * half_sin * half_sin);
        let position = self.start + (self.tangent * sin + self.inward * versine) / self.curvature;
        (position, self.tangent * (1.0 - versine) + self.inward * sin)
    }

    pub(crate) fn at(&self, ess: f64) -> Sample {
        let (position, along) = self.centre_line(ess);
        let (up, right) = frame(along, self.upright);
        let slope = self.slope_at(ess);
        let (sin, cos) = if slope == 0.0 { (0.0, 1.0) } else { sincos(slope) };
        Sample { position, along, up: up * cos + right * sin }
    }

    /// The ess that is closest to a point.
    pub(crate) fn nearest(&self, point: DVec3) -> f64 {
        let (ahead, aside) = ((point - self.start).dot(self.tangent), (point - self.start).dot(self.inward));
        let abreast = if self.curvature == 0.0 {
            ahead
        } else {
            atan2(ahead * self.curvature, 1.0 - aside * self.curvature).rem_euclid(TAU) / self.curvature
        };
        let ess = abreast.clamp(0.0, self.length);
        if point.distance(self.centre_line(ess).0) <= point.distance(self.start) { ess } else { 0.0 }
    }

    pub(crate) fn ends(&self) -> [Sample; 2] {
        [self.at(0.0), self.at(self.length)]
    }

    /// As a document gives it, but for its start.
    pub(crate) fn definition(&self) -> document::Arc {
        let middle = (self.curvature != 0.0).then(|| self.centre_line(self.length / 2.0).0.to_array());
        let mut arc = document::Arc::new(middle, self.centre_line(self.length).0.to_array());
        [arc.normal_a, arc.normal_b] =
            self.ends().map(|end| (end.cross_slope().abs() > EPSILON).then(|| end.up.to_array()));
        arc
    }

    pub(crate) fn describe(&self) -> Abi {
        let radius = (self.curvature != 0.0).then(|| self.curvature.recip());
        let centre = radius.map(|radius| (self.start + self.inward * radius).to_array());
        Abi::new(centre, radius, self.slope_a, wrapped(self.slope_at(self.length)))
    }
}
