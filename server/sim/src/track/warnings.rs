//! Looks over built track for things that are allowed but probably not meant.

use std::collections::BTreeSet;

use glam::DVec3;
use highball_protocol::{Code, Problem};

use super::{
    EdgeId, IndexItem, NodeId, SHARP, SpanId, SpatialIndex, Track,
    footprint::{HEADROOM, crossing},
};
use crate::check::first_few;

/// How far a chord may stray from its arc.
const SAGITTA: f64 = 0.25;
/// The search for overlaps gives up after this many pairs of spans, or of their chords.
const COMPARISONS: usize = 10_000_000;

/// Edges of two pieces whose centre lines cross, seen from above; and the point on each.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub(crate) edges: [EdgeId; 2],
    pub(crate) points: [DVec3; 2],
}

impl Crossing {
    pub(crate) fn has_headroom(&self) -> bool {
        (self.points[0].y - self.points[1].y).abs() >= HEADROOM
    }
}

impl Track {
    /// What is odd about it. A world has the index for this at hand, and says the same sooner.
    pub fn find_warnings(&self) -> Vec<Problem> {
        self.warnings(&SpatialIndex::of(self))
    }

    pub(crate) fn warnings(&self, spatial_index: &SpatialIndex) -> Vec<Problem> {
        let mut warnings = first_few(self.sharp_joints(), Code::SharpJoint, "sharp joints");
        warnings.extend(first_few(self.overlaps(spatial_index), Code::TrackOverlap, "overlaps"));
        warnings
    }

    fn sharp_joints(&self) -> impl Iterator<Item = Problem> {
        self.nodes.iter().filter_map(|(slot, node)| {
            let other = node.neighbour.filter(|&other| other > NodeId::at(slot))?;
            let angle = self.kink(NodeId::at(slot), other).filter(|&angle| angle > SHARP)?;
            let detail = format!("{} meets {} at {:.0}°", node.obj_id, self[other].obj_id, angle.to_degrees());
            Some(Problem::new(Code::SharpJoint, detail).about(self[node.piece].obj_id()))
        })
    }

    /// Real plans have much track that is closer than a builder may lay it, so only centre lines that cross count.
    fn overlaps(&self, spatial_index: &SpatialIndex) -> impl Iterator<Item = Problem> {
        let level = self.crossings(spatial_index).filter(|crossing| !crossing.has_headroom());
        let pieces = BTreeSet::from_iter(level.map(|crossing| crossing.edges.map(|edge| self[edge].piece)));
        pieces.into_iter().map(|pieces| {
            let [one, other] = pieces.map(|piece| self[piece].obj_id());
            let detail = format!("{one} crosses {other} with no headroom and no crossing, so trains there take turns");
            Problem::new(Code::TrackOverlap, detail).about(one)
        })
    }

    /// At any heights, and in no useful order.
    pub(crate) fn crossings<'a>(&'a self, spatial_index: &'a SpatialIndex) -> impl Iterator<Item = Crossing> {
        let spans = spatial_index.pairs().take(COMPARISONS).filter_map(|pair| match pair {
            [&IndexItem::Span(one, first), &IndexItem::Span(other, second)] if self[one].piece < self[other].piece => {
                Some([(one, first), (other, second)])
            }
            _ => None,
        });
        let chords = spans.flat_map(move |[one, other]| {
            self.chords(one)
                .flat_map(move |first| self.chords(other).map(move |second| [(one.0, first), (other.0, second)]))
        });
        chords.take(COMPARISONS).filter_map(|[(one, first), (other, second)]| {
            let (points, edges) = (crossing(first, second)?, [one, other]);
            let is_near = |node: NodeId| self[node].position.distance(points[0]) < 1.0;
            let is_joint = edges.iter().all(|&edge| self[edge].nodes().into_iter().any(is_near));
            (!is_joint).then_some(Crossing { edges, points })
        })
    }

    /// Each chord of one span, as its start and its run.
    fn chords(&self, (edge, index): SpanId) -> impl Iterator<Item = (DVec3, DVec3)> {
        let span = self[edge].curve.span(index).1;
        let count = (span.length() * (span.curvature() / (8.0 * SAGITTA)).sqrt()).ceil().clamp(1.0, 64.0);
        (0..count as usize).map(move |index| {
            let [from, to] = [index, index + 1].map(|end| span.centre_line(span.length() * end as f64 / count).0);
            (from, to - from)
        })
    }
}
