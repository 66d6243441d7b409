//! The shapes of edges. Every shape compiles to a chain of [`Span`]s, and only spans are ever evaluated.

mod span;

use glam::DVec3;
use highball_protocol::{Code, Problem, Transformation, limits, track::EdgeGeometry};
pub(crate) use span::{Span, level_frame};

/// What clients draw from when a document does not say.
const DEFAULT_ELEMENT_LENGTH: f64 = 2.0;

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
}

pub(crate) fn transformation(translation: DVec3, forward: DVec3, up: DVec3) -> Transformation {
    // Adding zero turns -0.0 into 0.0, which reads better and means the same.
    Transformation([translation, forward, up, forward.cross(up)].map(|vector| (vector + 0.0).to_array()))
}

/// The whole centre line of one edge.
#[derive(Debug)]
pub(crate) struct Curve {
    /// Each span, after the ess at which it starts. Never empty.
    spans: Box<[(f64, Span)]>,
    length: f64,
    elements: usize,
}

impl Curve {
    pub(crate) fn new(spans: impl IntoIterator<Item = Span>, element_length: Option<f64>) -> Result<Self, Problem> {
        let mut length = 0.0;
        let mut measure = |span: Span| {
            let start = length;
            length += span.length();
            (start, span)
        };
        let spans = spans.into_iter().map(&mut measure).collect();
        if !limits::EDGE_LENGTH.contains(&length) {
            let (least, most) = limits::EDGE_LENGTH.into_inner();
            let detail = format!("an edge must be from {least} to {most} m long, and this one is {length:?} m");
            return Err(Problem::new(Code::OutOfRange, detail));
        }
        Ok(Self { spans, length, elements: count_elements(length, element_length)? })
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

    pub(crate) fn at(&self, ess: f64) -> Sample {
        let (start, span) = self.span_at(ess);
        span.at(ess - start)
    }

    pub(crate) fn position(&self, ess: f64) -> DVec3 {
        let (start, span) = self.span_at(ess);
        span.centre_line(ess - start).0
    }

    fn span_at(&self, ess: f64) -> &(f64, Span) {
        &self.spans[self.spans[1..].partition_point(|(start, _)| *start < ess)]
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
