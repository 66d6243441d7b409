//! The shapes of edges. Every shape compiles to a chain of [`Span`]s, and only spans are ever evaluated.

mod fit;
pub(crate) mod path;
pub(crate) mod rails;
mod span;
pub(crate) mod spirals;

use std::{
    f64::consts::{PI, TAU},
    ops::RangeInclusive,
    sync::Arc,
};

pub(crate) use fit::biarc;
use glam::DVec3;
use highball_protocol::{Code, Problem, Transformation, limits, track::EdgeGeometry};
pub use span::Kernel;
pub(crate) use span::{Axle, Run, Span, level_frame};

/// What clients draw from when a document does not say.
const DEFAULT_ELEMENT_LENGTH: f64 = 2.0;
/// Too short for its ends to give it a direction.
const SLIVER: f64 = 1e-4;

/// A point of the centre line, looking from A to B.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) position: DVec3,
    pub(crate) along: DVec3,
    pub(crate) up: DVec3,
}

impl Sample {
    /// Facing node A negates forward and right; translation and up stay.
    pub(crate) fn transformation(self, faces_b: bool) -> Transformation {
        transformation(self.position, if faces_b { self.along } else { -self.along }, self.up)
    }

    pub(crate) fn turned(self) -> Self {
        Self { along: -self.along, ..self }
    }

    /// Positive tips up towards right. Vertical track has none.
    pub(crate) fn cross_slope(self) -> f64 {
        let right = self.along.cross(DVec3::Y);
        libm::atan2(self.up.dot(right), self.up.dot(right.cross(self.along)))
    }
}

/// The same angle in (-π, π].
pub(crate) fn wrapped(angle: f64) -> f64 {
    if -PI < angle && angle <= PI { angle } else { PI - (PI - angle).rem_euclid(TAU) }
}

pub(crate) fn transformation(translation: DVec3, forward: DVec3, up: DVec3) -> Transformation {
    // Adding zero turns -0.0 into 0.0, which reads better and means the same.
    Transformation([translation, forward, up, forward.cross(up)].map(|vector| (vector + 0.0).to_array()))
}

/// The whole centre line of one edge.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    /// Each span, after the ess at which it starts. Never empty.
    spans: Arc<[(f64, Span)]>,
    /// Values of ess in order, from before the start to beyond the end, each with how far bodies are turned there.
    turns: Option<Arc<[(f64, f64)]>>,
    length: f64,
    elements: usize,
}

impl Curve {
    pub(crate) fn new(spans: impl IntoIterator<Item = Span>, element_length: Option<f64>) -> Result<Self, Problem> {
        let mut length = 0.0;
        let spans = spans.into_iter().map(|span| {
            let start = length;
            length += span.length();
            (start, span)
        });
        let spans = spans.collect();
        if !limits::EDGE_LENGTH.contains(&length) {
            let (least, most) = limits::EDGE_LENGTH.into_inner();
            let detail = format!("an edge must be from {least} to {most} m long, and this one is {length:?} m");
            return Err(Problem::new(Code::OutOfRange, detail));
        }
        Ok(Self { spans, turns: None, length, elements: count_elements(length, element_length)? })
    }

    pub(crate) fn length(&self) -> f64 {
        self.length
    }

    pub(crate) fn elements(&self) -> usize {
        self.elements
    }

    pub(crate) fn spans(&self) -> impl ExactSizeIterator<Item = &Span> {
        self.spans.iter().map(|(_, span)| span)
    }

    /// One span, after the ess at which it starts.
    pub(crate) fn span(&self, index: usize) -> (f64, Span) {
        self.spans[index]
    }

    /// The spans between two values of ess, without slivers at the ends.
    pub(crate) fn part(&self, from: f64, to: f64) -> Vec<Span> {
        let cut = |(start, span): &(f64, Span)| {
            let (from, to) = ((from - start).max(0.0), (to - start).min(span.length()));
            (to - from >= SLIVER).then(|| span.part(from, to))
        };
        self.spans.iter().filter_map(cut).collect()
    }

    pub(crate) fn has_turns(&self) -> bool {
        self.turns.is_some()
    }

    /// createTrack's turn, which goes the short way round between rails.
    pub(crate) fn turn_at(&self, ess: f64) -> f64 {
        let Some(turns) = &self.turns else { return 0.0 };
        let next = turns.partition_point(|&(at, _)| at < ess).clamp(1, turns.len() - 1);
        let ((from, first), (to, second)) = (turns[next - 1], turns[next]);
        wrapped(first + wrapped(second - first) * ((ess - from) / (to - from).max(SLIVER)).clamp(0.0, 1.0))
    }

    pub(crate) fn at(&self, ess: f64) -> Sample {
        let (start, span) = &self.spans[self.index_at(ess)];
        span.at(ess - start)
    }

    pub(crate) fn position(&self, ess: f64) -> DVec3 {
        let (start, span) = &self.spans[self.index_at(ess)];
        span.centre_line(ess - start).0
    }

    fn index_at(&self, ess: f64) -> usize {
        self.spans[1..].partition_point(|(start, _)| *start < ess)
    }

    /// Those of the spans between two values of ess.
    pub(crate) fn indices(&self, from: f64, to: f64) -> RangeInclusive<usize> {
        self.index_at(from)..=self.index_at(to)
    }

    /// The span at an ess, with the values of ess between which it holds. The first and the last have no outer bound.
    pub(crate) fn reach_at(&self, ess: f64) -> (&(f64, Span), [f64; 2]) {
        let index = self.index_at(ess);
        let low = if index == 0 { f64::NEG_INFINITY } else { self.spans[index].0 };
        (&self.spans[index], [low, self.spans.get(index + 1).map_or(f64::INFINITY, |next| next.0)])
    }

    /// The distance from a point to the centre line, and the ess at which that is least.
    pub(crate) fn nearest(&self, point: DVec3) -> (f64, f64) {
        let each = self.spans.iter().map(|(start, span)| {
            let ess = span.nearest(point);
            (point.distance(span.centre_line(ess).0), start + ess)
        });
        each.fold((f64::INFINITY, 0.0), |best, next| if next.0 < best.0 { next } else { best })
    }

    /// The shape as this many equal track elements.
    pub(crate) fn describe(&self, elements: usize) -> EdgeGeometry {
        let mut geometry = EdgeGeometry::new(self.length, self.length / elements as f64);
        for sample in (0..=elements).map(|index| self.at(self.length * index as f64 / elements as f64)) {
            let [position, along, up, _] = sample.transformation(true).0;
            geometry.track_coordinates.push(position);
            geometry.along_vectors.push(along);
            geometry.normal_vectors.push(up);
        }
        if let [(_, only)] = &*self.spans {
            geometry.abi = Some(only.describe());
        }
        geometry
    }
}

fn count_elements(length: f64, wanted: Option<f64>) -> Result<usize, Problem> {
    // To the nearest, since rounding up or down goes wrong on exact fits.
    let count = |element_length: f64| ((length / element_length + 0.5).floor() as usize).max(1);
    let detail = match wanted {
        None => return Ok(count(DEFAULT_ELEMENT_LENGTH).min(limits::ELEMENTS_PER_EDGE)),
        Some(wanted) if wanted > 0.0 && count(wanted) <= limits::ELEMENTS_PER_EDGE => return Ok(count(wanted)),
        Some(wanted) if wanted > 0.0 => {
            format!("{wanted:?} m would cut this edge into more than {} track elements", limits::ELEMENTS_PER_EDGE)
        }
        Some(wanted) => format!("trackElementLength must be above 0, not {wanted:?}"),
    };
    Err(Problem::new(Code::BadElementLength, detail).within("trackElementLength"))
}
