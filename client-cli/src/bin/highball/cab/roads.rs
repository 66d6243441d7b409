//! The roads as the map shows them.

use std::collections::BTreeSet;

use glam::DVec2;
use highball_protocol::roads::RoadGraph;

use super::plan::{Bounds, on_map};

/// The left and right sides of each run of visible quads.
#[derive(Default)]
pub(super) struct Roads {
    sides: Vec<(Vec<DVec2>, Bounds)>,
}

impl Roads {
    pub(super) fn new(roads: &[RoadGraph]) -> Self {
        let mut sides: Vec<Vec<DVec2>> = Vec::new();
        for road in roads {
            let used = BTreeSet::from_iter(road.nodes.iter().map(|node| node.quad));
            let shown = &used - &road.invisible.iter().copied().collect();
            for ends in [[0, 3], [1, 2]] {
                for corners in shown.iter().filter_map(|&quad| road.quads.get(quad as usize)) {
                    let [start, end] = ends.map(|corner| on_map(corners[corner]).truncate());
                    match sides.last_mut() {
                        Some(side) if side.last() == Some(&start) => side.push(end),
                        _ => sides.push(vec![start, end]),
                    }
                }
            }
        }
        let with_bounds = |side: Vec<DVec2>| {
            let bounds = Bounds::around(side.iter().copied());
            (side, bounds)
        };
        Self { sides: sides.into_iter().map(with_bounds).collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sides.is_empty()
    }

    /// Points that span them.
    pub(super) fn extremes(&self) -> impl Iterator<Item = DVec2> {
        self.sides.iter().flat_map(|(_, bounds)| [bounds.min, bounds.max])
    }

    pub(super) fn sides_in(&self, view: Bounds) -> impl Iterator<Item = &[DVec2]> {
        self.sides.iter().filter(move |(_, bounds)| bounds.touches(&view)).map(|(side, _)| side.as_slice())
    }
}
