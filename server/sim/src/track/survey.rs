//! Looks over built track for things that are allowed but probably not meant.

use std::collections::BTreeSet;

use glam::DVec3;
use highball_protocol::{Code, Problem};

use super::{Atlas, Edge, EdgeId, NodeId, PieceId, SHARP, Thing, Track, footprint::crossing};
use crate::check::first_few;

/// How far a chord may stray from its arc.
const SAGITTA: f64 = 0.25;
/// The search for overlaps gives up after this many pairs of spans, or of their chords.
const COMPARISONS: usize = 10_000_000;

impl Track {
    /// What is odd about it. A world has the index for this at hand, and says the same sooner.
    pub fn survey(&self) -> Vec<Problem> {
        self.warnings(&Atlas::of(self))
    }

    pub(crate) fn warnings(&self, atlas: &Atlas) -> Vec<Problem> {
        if self.len() == 0 {
            return vec![Problem::new(Code::NoTrack, "the layout has no track")];
        }
        let mut warnings = first_few(self.sharp_joints(), Code::SharpJoint, "sharp joints");
        warnings.extend(first_few(self.overlaps(atlas), Code::TrackOverlap, "overlaps"));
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
    fn overlaps(&self, atlas: &Atlas) -> impl Iterator<Item = Problem> {
        let spans = atlas.pairs().take(COMPARISONS).filter_map(|pair| match pair {
            [&Thing::Span(one, first), &Thing::Span(other, second)] if self[one].piece < self[other].piece => {
                Some([(one, first), (other, second)])
            }
            _ => None,
        });
        let chords = spans.flat_map(|[one, other]| {
            self.chords(one)
                .flat_map(move |first| self.chords(other).map(move |second| [(one.0, first), (other.0, second)]))
        });
        let crossings = chords.take(COMPARISONS).filter_map(|[(one, first), (other, second)]| {
            let (point, edges) = (crossing(first, second)?, [&self[one], &self[other]]);
            let is_joint = edges.iter().all(|edge| self.ends_near(edge, point));
            (!is_joint).then(|| edges.map(|edge| edge.piece))
        });
        crossings.collect::<BTreeSet<[PieceId; 2]>>().into_iter().map(|pieces| {
            let [one, other] = pieces.map(|piece| self[piece].obj_id());
            let detail = format!("{one} crosses {other} with no headroom and no crossing, so trains there do not meet");
            Problem::new(Code::TrackOverlap, detail).about(one)
        })
    }

    fn ends_near(&self, edge: &Edge, point: DVec3) -> bool {
        [edge.node_a, edge.node_b].into_iter().any(|node| self[node].position.distance(point) < 1.0)
    }

    /// Each chord of one span, as its start and its run.
    fn chords(&self, (edge, index): (EdgeId, usize)) -> impl Iterator<Item = (DVec3, DVec3)> {
        let span = self[edge].curve.span(index).1;
        let count = (span.length() * (span.curvature() / (8.0 * SAGITTA)).sqrt()).ceil().clamp(1.0, 64.0);
        (0..count as usize).map(move |index| {
            let [from, to] = [index, index + 1].map(|end| span.centre_line(span.length() * end as f64 / count).0);
            (from, to - from)
        })
    }
}
