//! Tells the pieces that are drawn as one symbol from those that are drawn edge by edge.

use glam::DVec2;

use super::{
    graph::SHORT,
    plan::{Piece, Plan},
};

/// The sine of an angle. Ways that enter a piece more nearly parallel are a scissors crossover's, and not a slip's.
const PARALLEL: f64 = 0.05;

/// Two edges that cross, with a slip on neither side, on one or on both.
pub(super) struct Crossing {
    /// Each with its west end. The first comes from the upper left.
    pub(super) ways: [(usize, usize); 2],
    /// The upper and the lower, likewise.
    pub(super) slips: [Option<(usize, usize)>; 2],
}

/// `legs` has the edges at each node.
pub(super) fn crossing(plan: &Plan, piece: &Piece, legs: &[Vec<usize>]) -> Option<Crossing> {
    if piece.edges.len() > 4 {
        return None;
    }
    let mut pairs = piece.edges.clone().flat_map(|one| (one + 1..piece.edges.end).map(move |other| [one, other]));
    let crossing = pairs.find_map(|pair| crossing_of(plan, piece, pair))?;
    let nodes = crossing.ways.iter().flat_map(|&(edge, _)| plan.edges[edge].nodes);
    let is_in_scissors = piece.switch.is_none() && nodes.into_iter().all(|node| leads_to_leg(plan, node, legs));
    (!is_in_scissors).then_some(crossing)
}

fn crossing_of(plan: &Plan, piece: &Piece, [one, other]: [usize; 2]) -> Option<Crossing> {
    let ([a, b], [c, d]) = (plan.ends_of(one), plan.ends_of(other));
    let parts = |[from, to]: [DVec2; 2], [p, q]: [DVec2; 2]| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) < 0.0
    };
    let mut ways = [(one, 0), (other, usize::from((b - a).dot(d - c) < 0.0))];
    let [first, second] = ways.map(|(edge, west)| plan.edges[edge].headings[west]);
    if !parts([a, b], [c, d]) || !parts([c, d], [a, b]) || first.perp_dot(second).abs() < PARALLEL {
        return None;
    }
    if first.perp_dot(second) > 0.0 {
        ways.reverse();
    }
    let [down, up] = ways.map(|(edge, west)| [west, 1 - west].map(|end| plan.edges[edge].nodes[end]));
    let slips = [[down[0], up[1]], [up[0], down[1]]].map(|[west, east]| {
        piece.edges.clone().find_map(|edge| match plan.edges[edge].nodes {
            nodes if nodes == [west, east] => Some((edge, 0)),
            nodes => (nodes == [east, west]).then_some((edge, 1)),
        })
    });
    (2 + slips.iter().flatten().count() == piece.edges.len()).then_some(Crossing { ways, slips })
}

/// Whether the track beyond a node soon becomes the leg of a turnout.
fn leads_to_leg(plan: &Plan, mut node: usize, legs: &[Vec<usize>]) -> bool {
    let mut metres = 0.0;
    for _ in 0..4 {
        let Some(next) = plan.nodes[node].neighbour else { return false };
        let [edge] = legs[next][..] else { return false };
        let edge = &plan.edges[edge];
        (node, metres) = (edge.nodes[usize::from(edge.nodes[0] == next)], metres + edge.metres);
        if legs[node].len() > 1 {
            return metres - edge.metres < SHORT / 2.0;
        }
    }
    false
}

/// The nodes of a turntable that have track, on its west side and on its east, each from top to bottom. The table is turned
/// so that most of them are to the east.
pub(super) fn turntable_roads(plan: &Plan, piece: &Piece) -> [Vec<usize>; 2] {
    let ends = piece.edges.clone().flat_map(|edge| [0, 1].map(|end| (&plan.edges[edge], end)));
    let mut roads = Vec::from_iter(ends.map(|(edge, end)| (edge.nodes[end], -edge.headings[end])));
    roads.retain(|&(node, _)| plan.nodes[node].neighbour.is_some());
    roads.sort_by_key(|&(node, _)| node);
    roads.dedup_by_key(|&mut (node, _)| node);
    let mean = roads.iter().map(|&(_, outward)| outward).sum::<DVec2>();
    let east = if mean.length() > 0.1 { mean } else { roads.first().map_or(DVec2::X, |&(_, outward)| outward) };
    roads.sort_by(|one, other| east.perp_dot(one.1).total_cmp(&east.perp_dot(other.1)));
    [false, true].map(|is_east| {
        roads.iter().filter(|(_, outward)| (east.dot(*outward) > 0.0) == is_east).map(|&(node, _)| node).collect()
    })
}
