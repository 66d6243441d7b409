//! Finds where the routes of one piece come too close for two trains to pass.
//!
//! Only routes that are open together matter: a piece cannot change state while a train is on it.

use std::collections::BTreeSet;

use highball_protocol::{Problem, limits};

use super::blueprint::Blueprint;
use crate::{
    check::{self, Within},
    geometry::Curve,
    units::{Interval, Micrometres},
};

/// Centre lines closer than this foul each other.
const CLEARANCE: f64 = 3.0;
/// A search that takes more strides than this gives up, and counts the rest of the edge as fouled.
const STRIDES: usize = 512;

/// An edge's index in its blueprint, and the part of it that is fouled.
type Zone = (usize, Interval);

pub(super) fn find(piece: &Blueprint) -> Result<Vec<[Zone; 2]>, Problem> {
    let mut pairs = BTreeSet::new();
    for state in piece.states.iter().filter(|state| state.edges.len() > 1) {
        let route = routes(piece, &state.edges);
        for (index, &one) in state.edges.iter().enumerate() {
            let others = state.edges[..index].iter().filter(|&&other| route[other] != route[one]);
            pairs.extend(others.map(|&other| (one.min(other), one.max(other))));
        }
        check::at_most(pairs.len(), limits::ROUTE_PAIRS_PER_PIECE, "pairs of routes open together").within("states")?;
    }
    let zone = |edge: usize, other: usize| Some((edge, fouled(&piece.edges[edge].curve, &piece.edges[other].curve)?));
    Ok(pairs.into_iter().filter_map(|(one, other)| Some([zone(one, other)?, zone(other, one)?])).collect())
}

/// Numbers each edge by its route. Open edges that are joined inside the piece are one route, which cannot foul itself.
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

/// From the first point of `curve` that is too near `other` to the last.
fn fouled(curve: &Curve, other: &Curve) -> Option<Interval> {
    let length = curve.length();
    let clear_run = |ess_after: &dyn Fn(f64) -> f64| {
        let least_stride = (length / STRIDES as f64).clamp(0.02, 1.0);
        let (mut clear, mut run) = (0.0, 0.0);
        for _ in 0..STRIDES {
            // Nothing within the spare distance can be too near, so it is safe to stride that far.
            let spare = other.distance_to(curve.at(ess_after(run)).position) - CLEARANCE;
            if spare < 0.0 {
                break;
            } else if run >= length {
                return None;
            }
            (clear, run) = (run, length.min(run + spare.max(least_stride * 1.01)));
        }
        Some(clear)
    };
    let (low, high) = (clear_run(&|run| run)?, length - clear_run(&|run| length - run)?);
    (low < high).then(|| Interval { low: Micrometres::from_si(low), high: Micrometres::from_si(high) })
}
