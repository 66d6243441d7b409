//! Fits a piece's routes into a TURNOUT.
//!
//! A TURNOUT holds few segments. If the routes have more, it keeps those at the nodes where routes part, since that is
//! where a switch acts, and the rest of each route is left over to be written as plain track.

use std::{f64::consts::PI, ops::Range};

use highball_protocol::{Code, Problem};

use crate::{bend::Bend, layout_view::DrawnPiece};

/// XTrackCAD numbers them with signed bytes.
pub(super) const SEGMENTS: usize = 127;
/// The most numbers that all its paths may have for the importer to read it back.
const STEPS: usize = 4_096;

pub(super) struct Turnout {
    /// For each edge.
    pub routes: Vec<TurnoutRoute>,
    /// The segment numbers of each position, with 0 between runs of them.
    pub positions: Vec<Vec<usize>>,
}

pub(super) struct TurnoutRoute {
    /// From node A to node B. None sweeps more than half a turn.
    pub segments: Vec<Bend>,
    /// The indices of those that are not in the TURNOUT.
    pub left_over: Range<usize>,
    /// Whether the TURNOUT has to hold its end at node A, and that at node B.
    holds: [bool; 2],
}

impl TurnoutRoute {
    /// What the TURNOUT holds: one run of segments, or one at each end.
    fn runs(&self) -> impl Iterator<Item = &[Bend]> {
        let Range { start, end } = self.left_over;
        [&self.segments[..start], &self.segments[end..]].into_iter().filter(|run| !run.is_empty())
    }

    /// What is left over when so many segments are kept at each end that is held.
    fn beyond(&self, kept: usize) -> Range<usize> {
        let (count, [head, tail]) = (self.segments.len(), self.holds.map(|holds| usize::from(holds) * kept));
        if head + tail < count { head..count - tail } else { count..count }
    }
}

impl Turnout {
    pub(super) fn of(drawn: &DrawnPiece) -> Result<Self, Problem> {
        let refusal = |limit: String| {
            let detail = format!("a turnout in XTrackCAD may have {limit}; make this piece into several");
            Problem::new(Code::TooLarge, detail).about(drawn.piece.definition.obj_id())
        };
        let mut routes = routes(drawn);
        let fits = |&kept: &usize| {
            routes.iter().map(|route| route.segments.len() - route.beyond(kept).len()).sum::<usize>() <= SEGMENTS
        };
        let kept = (1..=SEGMENTS).rev().find(fits);
        let kept = kept.ok_or_else(|| refusal(format!("{SEGMENTS} segments, too few for so many routes")))?;
        routes.iter_mut().for_each(|route| route.left_over = route.beyond(kept));

        let positions = positions(drawn, &routes);
        if positions.iter().map(Vec::len).sum::<usize>() > STEPS {
            return Err(refusal(format!("{STEPS} segments in all its positions")));
        }
        Ok(Self { routes, positions })
    }

    /// In the order of their numbers.
    pub(super) fn segments(&self) -> impl Iterator<Item = &Bend> {
        self.routes.iter().flat_map(TurnoutRoute::runs).flatten()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.routes.iter().all(|route| route.left_over.is_empty())
    }
}

fn routes(drawn: &DrawnPiece) -> Vec<TurnoutRoute> {
    let edges = drawn.piece.edges;
    let ends_at = |node: &String| edges.iter().flat_map(|it| [&it.node_a, &it.node_b]).filter(|&it| it == node).count();
    let each = edges.iter().zip(&drawn.routes).map(|(edge, bends)| {
        let [a, b] = [&edge.node_a, &edge.node_b].map(|node| ends_at(node) > 1);
        let segments = bends.iter().flat_map(|bend| bend.parts(bend.sweep.abs() / PI)).collect();
        TurnoutRoute { segments, left_over: 0..0, holds: [a || !b, b] }
    });
    each.collect()
}

fn positions(drawn: &DrawnPiece, routes: &[TurnoutRoute]) -> Vec<Vec<usize>> {
    let (mut runs, mut next) = (Vec::new(), 1);
    for (edge, route) in drawn.piece.edges.iter().zip(routes) {
        for run in route.runs() {
            runs.push((&edge.obj_id, next..next + run.len()));
            next += run.len();
        }
    }
    let position = |open: &Vec<String>| {
        let runs = runs.iter().filter(|(edge, _)| open.contains(edge));
        runs.flat_map(|(_, numbers)| [0].into_iter().chain(numbers.clone())).skip(1).collect()
    };
    let all = [drawn.piece.edges.iter().map(|edge| edge.obj_id.clone()).collect()];
    drawn.piece.switch.map_or(&all[..], |switch| &switch.open_edges).iter().map(position).collect()
}
