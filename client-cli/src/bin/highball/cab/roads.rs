//! The roads as the map shows them.

use std::collections::BTreeSet;

use glam::DVec2;
use highball_protocol::roads::RoadGraph;

use super::plan::{Polyline, from_above};

/// The left and right sides of each run of visible quads.
pub(super) fn sides(roads: &[RoadGraph]) -> Vec<Polyline> {
    let mut sides: Vec<Vec<DVec2>> = Vec::new();
    for road in roads {
        let used = BTreeSet::from_iter(road.nodes.iter().map(|node| node.quad));
        let shown = &used - &road.invisible.iter().copied().collect();
        for ends in [[0, 3], [1, 2]] {
            for corners in shown.iter().filter_map(|&quad| road.quads.get(quad as usize)) {
                let [start, end] = ends.map(|corner| from_above(corners[corner]));
                match sides.last_mut() {
                    Some(side) if side.last() == Some(&start) => side.push(end),
                    _ => sides.push(vec![start, end]),
                }
            }
        }
    }
    sides.into_iter().map(Polyline::new).collect()
}
