//! Cutting a length out of plain track, and the command `insertTurnout`, which fills such a gap.

use std::f64::consts::PI;

use highball_protocol::{
    Problem,
    building::{Insertion, Side},
    document::{Piece, Settings},
    limits,
};
use libm::{asin, sin};

use super::draft::Draft;
use crate::{
    catalogue::{Bend, GeneralBuilder, LEFT, LevelPose, RIGHT, USUAL_RADIUS, chain, unsuitable},
    check::{self, Within},
    geometry::{Span, wrapped},
    track::{EdgeId, PieceId},
};

/// Less than this is not left over beside a cut.
pub(super) const SHORTEST_REMNANT: f64 = 1.0;
const SHORTEST_TURNOUT: f64 = 12.0;
/// How far the branch turns away, in radians. Each is tried in turn, so that beside other track it stops short.
const BRANCH_ANGLES: [f64; 4] = [PI / 6.0, PI / 9.0, PI / 12.0, PI / 18.0];

/// Track that has been taken up, to be laid again as an edge of another piece.
pub(super) struct LiftedEdge {
    pub(super) spans: Vec<Span>,
    /// The nodes that its ends were joined to, unless those are new.
    pub(super) neighbours: [Option<String>; 2],
    /// Its piece's, without a name that a remnant has kept.
    pub(super) settings: Settings,
}

impl Draft<'_> {
    /// Lifts an edge's piece, and lays again what lies outside two values of ess. The part at B keeps the id, so that a
    /// piece that has just been laid still ends at its node B.
    pub(super) fn cut(&mut self, edge: EdgeId, from: f64, to: f64) -> Result<LiftedEdge, Problem> {
        let (track, piece) = (&self.track, self.track[edge].piece);
        if !track[piece].can_be_cut() {
            let id = track[piece].obj_id();
            return Err(unsuitable(format!("{id} is no plain straight or curve, so it cannot be cut")));
        }
        let curve = track[edge].curve.clone();
        let mut neighbours = track[edge].nodes().map(|node| track.neighbour_name(node));
        let from = if from < SHORTEST_REMNANT { 0.0 } else { from };
        let to = if curve.length() - to < SHORTEST_REMNANT { curve.length() } else { to };
        let is_old = !self.is_new(piece) || self.remnants.contains(&piece);

        let whole = self.lift(piece);
        let (mut id, mut settings) = (whole.obj_id().to_owned(), whole.settings());
        for (end, spans) in [(1, curve.part(to, curve.length())), (0, curve.part(0.0, from))] {
            if spans.is_empty() {
                continue;
            }
            let mut remnant = chain(&id, &spans);
            remnant.change_settings(|own| *own = settings.clone());
            *remnant.neighbours_mut().swap_remove(end) = neighbours[end].take();
            let remnant = self.lay(remnant)?;
            self.remnants.extend(is_old.then_some(remnant));
            (id, settings.name) = (self.sibling_id(&id), None);
        }
        let spans = curve.part(from, to);
        if spans.is_empty() {
            return Err(unsuitable(format!("{} is too short to cut", whole.obj_id())));
        }
        Ok(LiftedEdge { spans, neighbours, settings })
    }

    /// Makes the track between two values of ess a piece of its own.
    pub(super) fn split_off(&mut self, edge: EdgeId, from: f64, to: f64) -> Result<PieceId, Problem> {
        let stem = self.track.piece_of(edge).obj_id().to_owned();
        let part = self.cut(edge, from, to)?;
        self.fill(chain(&self.sibling_id(&stem), &part.spans), vec![part])
    }

    /// Lays a piece whose first edges are some lifted ones, in order, and whose first nodes are their ends.
    pub(super) fn fill(&mut self, mut piece: Piece, parts: Vec<LiftedEdge>) -> Result<PieceId, Problem> {
        let name = parts.iter().find_map(|part| part.settings.name.clone());
        let last = parts.last().map(|part| part.settings.clone()).unwrap_or_default();
        piece.change_settings(|settings| *settings = Settings { name, ..last });
        let neighbours = parts.iter().flat_map(|part| part.neighbours.clone());
        piece.neighbours_mut().into_iter().zip(neighbours).for_each(|(own, named)| *own = named);
        self.lay(piece)
    }

    pub(super) fn insert_turnout(&mut self, wanted: &Insertion) -> Result<(), Problem> {
        if let Some(angle) = wanted.angle {
            return self.insert_turnout_of(wanted, check::in_range("angle", angle, 0.02..=PI / 3.0)?);
        }
        self.first_that_fits(BRANCH_ANGLES, |draft, angle| draft.insert_turnout_of(wanted, angle))
    }

    /// The main route is the track that was there, so it may curve, climb and lean.
    fn insert_turnout_of(&mut self, wanted: &Insertion, angle: f64) -> Result<(), Problem> {
        let edge = self.track.find_edge(&wanted.edge).within("edge")?;
        let (ess, room) = (self.track[edge].check_ess(wanted.ess)?, self.track[edge].curve.length());
        let radius = check::in_range("radius", wanted.radius.unwrap_or(USUAL_RADIUS), limits::RADIUS)?;
        if room < SHORTEST_TURNOUT {
            let detail = format!("{} is {room:.1} m long, and a turnout needs {SHORTEST_TURNOUT} m", wanted.edge);
            return Err(unsuitable(detail).within("edge"));
        }
        let length = (radius * sin(angle)).max(SHORTEST_TURNOUT).min(room);
        let (id, is_a_to_b) = (self.new_id(wanted.obj_id.as_deref())?, wanted.is_a_to_b.unwrap_or(true));
        let from = (if is_a_to_b { ess } else { ess - length }).clamp(0.0, room - length);
        let mut main = self.cut(edge, from, from + length).within("edge")?;
        if !is_a_to_b {
            main.spans = main.spans.iter().rev().map(Span::reversed).collect();
            main.neighbours.reverse();
        }

        let (toe, heel) = (main.spans[0].ends()[0], main.spans[main.spans.len() - 1].ends()[1]);
        let side = if wanted.side == Side::Left { LEFT } else { RIGHT };
        let curvature = main.spans.iter().map(turn).sum::<f64>() / length + side / radius;
        let branch = Bend { curvature, length: radius * angle.min(asin((length / radius).min(1.0))) };
        let rise = (heel.position.y - toe.position.y) * branch.length / length;
        let branch = LevelPose::from(toe).spans(branch, rise, [toe, heel].map(|end| end.cross_slope()))?;
        self.far_end = branch.last().map(|span| span.ends()[1].position);

        let turnout =
            GeneralBuilder::new(&id, Some("Turnout")).edge(["A", "B0"], &main.spans).edge(["A", "B1"], &branch);
        self.fill(turnout.state("main", &[0]).state("branch", &[1]).finish(), vec![main]).map(drop)
    }
}

/// How far the heading changes along a span, which may be more than half a circle.
fn turn(span: &Span) -> f64 {
    let heading = |third: u8| LevelPose::from(span.at(span.length() * f64::from(third) / 3.0)).heading;
    (0..3).map(|third| wrapped(heading(third + 1) - heading(third))).sum()
}
