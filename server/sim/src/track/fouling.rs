//! Finds where the routes of one piece come too close for two trains to pass.
//!
//! Only routes that are open together matter: a piece cannot change state while a train is on it.

use std::{collections::BTreeMap, ops::Range};

use highball_protocol::{Code, Problem, limits};

use super::blueprint::{Blueprint, NodePlan};
use crate::{
    check::{self, Within},
    geometry::Curve,
    units::{Interval, Micrometres},
};

/// Centre lines closer than this foul each other.
const CLEARANCE: f64 = 3.0;
/// Edges of one route are of course close at their joint, so this much of each is left out of the search there.
const NEAR_A_JOINT: f64 = 1.5 * CLEARANCE;

/// An edge's index in its blueprint, and the part of it that is fouled.
type Zone = (usize, Interval);

/// `work` is what is left of the layout's allowance.
pub(super) fn find(piece: &Blueprint, work: &mut usize) -> Result<Vec<[Zone; 2]>, Problem> {
    // Whether each pair is of one route whenever both are open.
    let mut pairs = BTreeMap::new();
    for state in piece.states.iter().filter(|state| state.edges.len() > 1) {
        let route = routes(piece, &state.edges);
        for (index, &one) in state.edges.iter().enumerate() {
            for &other in &state.edges[..index] {
                *pairs.entry((one.min(other), one.max(other))).or_insert(true) &= route[one] == route[other];
            }
        }
        check::at_most(pairs.len(), limits::ROUTE_PAIRS_PER_PIECE, "pairs of edges open together").within("states")?;
    }

    let mut fouls = Vec::new();
    for ((one, other), is_one_route) in pairs {
        let mut zone = |index: usize, other: usize| {
            let edge = &piece.edges[index];
            let [a, b] =
                edge.nodes.map(|node| if is_one_route && is_joined_inside(piece, node) { NEAR_A_JOINT } else { 0.0 });
            let zone = fouled(&edge.curve, a..edge.curve.length() - b, &piece.edges[other].curve, work)?;
            Ok::<_, Problem>(zone.map(|zone| (index, zone)))
        };
        fouls.extend(zone(one, other)?.zip(zone(other, one)?).map(<[Zone; 2]>::from));
    }
    Ok(fouls)
}

fn is_joined_inside(piece: &Blueprint, node: usize) -> bool {
    let names = |one: &NodePlan, other: &NodePlan| one.neighbour.as_ref().is_some_and(|it| it.obj_id == other.obj_id);
    piece.nodes.iter().any(|other| names(other, &piece.nodes[node]) || names(&piece.nodes[node], other))
}

/// Numbers each edge by its route. Open edges that are joined inside the piece are one route.
fn routes(piece: &Blueprint, open: &[usize]) -> Vec<usize> {
    let mut route: Vec<usize> = (0..piece.edges.len()).collect();
    let nodes_of = |edge: usize| piece.edges[edge].nodes.map(|node| &piece.nodes[node]);
    for &edge in open {
        for neighbour in nodes_of(edge).into_iter().filter_map(|node| node.neighbour.as_ref()) {
            let joined = open.iter().find(|&&other| nodes_of(other).iter().any(|node| node.obj_id == neighbour.obj_id));
            if let Some(&other) = joined {
                let (old, new) = (route[other], route[edge]);
                route.iter_mut().filter(|number| **number == old).for_each(|number| *number = new);
            }
        }
    }
    route
}

/// From the first point of `curve`, within `range`, that is too near `other` to the last.
fn fouled(curve: &Curve, range: Range<f64>, other: &Curve, work: &mut usize) -> Result<Option<Interval>, Problem> {
    let length = range.end - range.start;
    let least_stride = (length / 512.0).clamp(0.02, 0.5);
    let mut clear_run = |from: f64, direction: f64| {
        let (mut clear, mut run) = (0.0, 0.0);
        while clear < length {
            *work = work.checked_sub(other.spans().len()).ok_or_else(too_intricate)?;
            // Nothing within the spare distance can be too near, so it is safe to stride that far.
            let spare = other.distance_to(curve.at(from + direction * run).position) - CLEARANCE;
            if spare < 0.0 {
                return Ok(Some(from + direction * clear));
            }
            (clear, run) = (run, length.min(run + spare.max(least_stride)));
        }
        Ok::<_, Problem>(None)
    };
    let Some(low) = clear_run(range.start, 1.0)? else { return Ok(None) };
    let high = clear_run(range.end, -1.0)?.filter(|&high| low < high);
    Ok(high.map(|high| Interval { low: Micrometres::from_si(low), high: Micrometres::from_si(high) }))
}

fn too_intricate() -> Problem {
    Problem::new(
        Code::TooMany,
        "too much track runs side by side within single pieces; give the routes pieces of their own",
    )
}
