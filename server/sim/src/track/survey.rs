//! Looks over built track for things that are allowed but probably not meant.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Code, Problem};
use rstar::{
    RTree, RTreeObject,
    primitives::{GeomWithData, Line},
};

use super::{Edge, EdgeId, NodeId, PieceId, Place, Track};

/// Of each kind; the rest are only counted.
const SHOWN: usize = 10;
/// Radians. Healed plans stay well below this.
const SHARP: f64 = 0.35;
/// Track this far above other track is a bridge.
const HEADROOM: f64 = 4.5;
/// How far a chord may stray from its arc.
const SAGITTA: f64 = 0.25;
/// The search for overlaps gives up past this many chords, or this many comparisons for each.
const CHORDS: usize = 500_000;
const COMPARISONS_PER_CHORD: usize = 32;

/// Seen from above, with its edge and the heights of its ends.
type Chord = GeomWithData<Line<[f64; 2]>, (EdgeId, [f64; 2])>;

impl Track {
    /// What is odd about this track.
    pub fn warnings(&self) -> Vec<Problem> {
        if self.edges.is_empty() {
            return vec![Problem::new(Code::NoTrack, "the layout has no track")];
        }
        let mut warnings = first_few(self.sharp_joints(), Code::SharpJoint, "sharp joints");
        warnings.extend(first_few(self.overlaps().into_iter(), Code::TrackOverlap, "overlaps"));
        warnings
    }

    fn sharp_joints(&self) -> impl Iterator<Item = Problem> {
        let heading = |exit: &Place| {
            let along = self[exit.edge].curve.at(exit.ess.si()).along;
            if exit.is_a_to_b { along } else { -along }
        };
        self.nodes.iter().enumerate().filter_map(move |(slot, node)| {
            let other = &self[node.neighbour.filter(|&other| other > NodeId::at(slot))?];
            let angle = heading(node.exits.first()?).angle_between(-heading(other.exits.first()?));
            let detail = || format!("{} meets {} at {:.0}°", node.obj_id, other.obj_id, angle.to_degrees());
            (angle > SHARP).then(|| Problem::new(Code::SharpJoint, detail()).about(self[node.piece].obj_id()))
        })
    }

    fn overlaps(&self) -> Vec<Problem> {
        let tree = RTree::bulk_load(self.edges().flat_map(|(id, edge)| chords(id, edge)).take(CHORDS).collect());
        let near = |chord: &Chord| tree.locate_in_envelope_intersecting(chord.envelope());
        let pairs = tree.iter().flat_map(|one| near(one).map(move |other| (one, other)));
        let crossings: BTreeSet<(PieceId, PieceId)> = pairs
            .take(tree.size() * COMPARISONS_PER_CHORD)
            .filter_map(|(one, other)| {
                let (one_edge, other_edge) = (&self[one.data.0], &self[other.data.0]);
                let point = (one_edge.piece < other_edge.piece).then(|| crossing(one, other))??;
                let is_joint = self.ends_near(one_edge, point) && self.ends_near(other_edge, point);
                (!is_joint).then_some((one_edge.piece, other_edge.piece))
            })
            .collect();
        let describe = |(one, other): (PieceId, PieceId)| {
            let (one, other) = (self[one].obj_id(), self[other].obj_id());
            let detail = format!("{one} crosses {other} with no headroom and no crossing, so trains there do not meet");
            Problem::new(Code::TrackOverlap, detail).about(one)
        };
        crossings.into_iter().map(describe).collect()
    }

    fn ends_near(&self, edge: &Edge, point: DVec3) -> bool {
        [edge.node_a, edge.node_b].into_iter().any(|node| self[node].position.distance(point) < 1.0)
    }
}

fn chords(id: EdgeId, edge: &Edge) -> impl Iterator<Item = Chord> {
    edge.curve.spans().flat_map(move |span| {
        let count = (span.length() * (span.curvature() / (8.0 * SAGITTA)).sqrt()).ceil().clamp(1.0, 64.0);
        (0..count as usize).map(move |index| {
            let [from, to] = [index, index + 1].map(|end| span.centre_line(span.length() * end as f64 / count).0);
            Chord::new(Line::new(from.xz().to_array(), to.xz().to_array()), (id, [from.y, to.y]))
        })
    })
}

/// Where two chords cross without headroom between them.
fn crossing(one: &Chord, other: &Chord) -> Option<DVec3> {
    let start_and_run = |chord: &Chord| {
        let (Line { from, to }, [from_y, to_y]) = (*chord.geom(), chord.data.1);
        let start = DVec3::new(from[0], from_y, from[1]);
        (start, DVec3::new(to[0], to_y, to[1]) - start)
    };
    let ((p, r), (q, s)) = (start_and_run(one), start_and_run(other));
    let turn = r.xz().perp_dot(s.xz());
    let (t, u) = ((q - p).xz().perp_dot(s.xz()) / turn, (q - p).xz().perp_dot(r.xz()) / turn);
    let is_parallel = turn.abs() <= 1e-6 * r.length() * s.length();
    let meets = !is_parallel && (0.0..=1.0).contains(&t) && (0.0..=1.0).contains(&u);
    (meets && ((p + r * t).y - (q + s * u).y).abs() < HEADROOM).then(|| p + r * t)
}

fn first_few(mut warnings: impl Iterator<Item = Problem>, code: Code, what: &str) -> Vec<Problem> {
    let mut shown: Vec<_> = warnings.by_ref().take(SHOWN).collect();
    if let more @ 1.. = warnings.count() {
        shown.push(Problem::new(code, format!("and {more} more {what}")));
    }
    shown
}
