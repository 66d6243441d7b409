//! Cutting a length out of plain track, and the command `insertTurnout`, which fills such a gap.

use highball_protocol::{
    Problem,
    building::{Insertion, Side},
    document::Piece,
    limits,
};
use libm::asin;

use super::{
    Draft, USUAL_RADIUS,
    catalogue::{LEFT, RIGHT},
    site::{Assembly, Bend, Site, chain},
    unsuitable,
};
use crate::{
    check::{self, Within},
    geometry::{Span, wrapped},
    track::EdgeId,
};

/// Less than this is not left over beside a cut.
const SHORTEST_REMNANT: f64 = 1.0;
const SHORTEST_TURNOUT: f64 = 12.0;

/// Track that has been taken up, and the nodes that its two ends were joined to, unless those are new.
pub(super) struct Strand {
    pub(super) spans: Vec<Span>,
    pub(super) neighbours: [Option<String>; 2],
}

impl Draft<'_> {
    /// Lifts an edge's piece, and lays again what lies outside two values of ess. The part at B keeps the id, so that a
    /// piece that has just been laid still ends at its node B. Also gives the piece as it was.
    pub(super) fn cut(&mut self, edge: EdgeId, from: f64, to: f64) -> Result<(Strand, Piece), Problem> {
        let (track, piece) = (&self.track, self.track[edge].piece);
        if !track[piece].is_plain() || track[piece].is_path() {
            return Err(unsuitable(format!(
                "{} is no plain straight or curve, so it cannot be cut",
                track[piece].obj_id()
            )));
        }
        let (name, curve) = (track[edge].obj_id.clone(), track[edge].curve.clone());
        let mut neighbours = [track[edge].node_a, track[edge].node_b].map(|node| track.neighbour_name(node));
        let from = if from < SHORTEST_REMNANT { 0.0 } else { from };
        let to = if curve.length() - to < SHORTEST_REMNANT { curve.length() } else { to };
        let origin = if self.is_new(piece) { self.origins.remove(&name) } else { Some(name) };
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
            let name = self.track[self.track[remnant].edges[0]].obj_id.clone();
            self.origins.extend(origin.clone().map(|origin| (name, origin)));
            self.remnants.extend(is_old.then_some(remnant));
            (id, settings.name) = (self.sibling_id(&id), None);
        }
        let spans = curve.part(from, to);
        if spans.is_empty() {
            return Err(unsuitable(format!("{} is too short to cut", whole.obj_id())));
        }
        Ok((Strand { spans, neighbours }, whole))
    }

    /// The main route is the track that was there, so it may curve, climb and lean.
    pub(super) fn insert_turnout(&mut self, wanted: &Insertion) -> Result<(), Problem> {
        let edge = self.track.find_edge(&wanted.edge).within("edge")?;
        let (ess, room) = (self.track[edge].check_ess(wanted.ess)?, self.track[edge].curve.length());
        let radius = check::in_range("radius", wanted.radius.unwrap_or(USUAL_RADIUS), limits::RADIUS)?;
        let length = (radius / 2.0).max(SHORTEST_TURNOUT).min(room);
        if length < SHORTEST_TURNOUT {
            let detail = format!("{} is {room:.1} m long, and a turnout needs {SHORTEST_TURNOUT} m", wanted.edge);
            return Err(unsuitable(detail).within("edge"));
        }
        let (id, is_a_to_b) = (self.new_id(wanted.obj_id.as_deref())?, wanted.is_a_to_b.unwrap_or(true));
        let from = (if is_a_to_b { ess } else { ess - length }).clamp(0.0, room - length);
        let (Strand { mut spans, mut neighbours }, whole) = self.cut(edge, from, from + length).within("edge")?;
        if !is_a_to_b {
            spans = spans.iter().rev().map(Span::reversed).collect();
            neighbours.reverse();
        }

        let (toe, heel) = (spans[0].ends()[0], spans[spans.len() - 1].ends()[1]);
        let (start, side) = (Site::from(toe), if wanted.side == Side::Left { LEFT } else { RIGHT });
        let curvature = wrapped(Site::from(heel).heading - start.heading) / length + side / radius;
        let branch = Bend { curvature, length: radius * asin((length / radius).min(1.0)) };
        let rise = (heel.position.y - toe.position.y) * branch.length / length;
        let branch = start.spans(branch, rise, [toe, heel].map(|end| end.cross_slope()))?;
        self.far_end = branch.last().map(|span| span.ends()[1].position);

        let turnout = Assembly::new(&id, Some("Turnout")).edge(["A", "B0"], &spans).edge(["A", "B1"], &branch);
        let mut turnout = turnout.state("main", &[0]).state("branch", &[1]).finish();
        turnout.change_settings(|settings| settings.look = whole.settings().look);
        turnout.neighbours_mut().into_iter().zip(neighbours).for_each(|(own, named)| *own = named);
        self.lay(turnout).map(drop)
    }
}
