//! What the schematic is drawn from. A world gives it between two ticks, and another thread draws it.

use std::{iter, sync::Arc};

use glam::Vec3Swizzles;
use highball_protocol::{jobs::Spot, operations::Location, schematic::Schematic};

use super::World;
use crate::{
    schematic::{self, plan, plan::Plan},
    track::{Edge, Track},
};

/// A layout's track, and its locations.
pub struct SchematicSource {
    track: Track,
    locations: Vec<Location>,
    spots: Vec<Arc<Spot>>,
}

impl World {
    pub fn schematic_source(&self) -> SchematicSource {
        let railway = self.layout.railway.snapshot(iter::empty());
        SchematicSource { track: railway.track, locations: railway.locations, spots: railway.spots }
    }
}

impl SchematicSource {
    /// Whether nothing that the picture shows has been changed between the two.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.track.is_copy_of(&other.track)
            && self.locations == other.locations
            && self.spots.iter().map(Arc::as_ptr).eq(other.spots.iter().map(Arc::as_ptr))
    }

    pub fn draw(&self) -> Schematic {
        schematic::draw(&self.plan())
    }

    /// It is numbered in the order of laying, since slots differ between a layout that was edited and one that was loaded.
    fn plan(&self) -> Plan {
        let (track, [_, node_slots, edge_slots]) = (&self.track, self.track.bounds());
        let pieces = Vec::from_iter(track.pieces_as_laid().into_iter().map(|piece| &track[piece]));
        let nodes = || pieces.iter().flat_map(|piece| &piece.nodes);
        let (mut node_numbers, mut edge_numbers) = (vec![0; node_slots], vec![0; edge_slots]);
        nodes().enumerate().for_each(|(number, node)| node_numbers[node.slot()] = number);

        let mut plan = Plan::default();
        plan.nodes.extend(nodes().map(|&node| plan::Node {
            position: track[node].position.xz(),
            neighbour: track[node].neighbour.map(|neighbour| node_numbers[neighbour.slot()]),
        }));
        for piece in &pieces {
            let first = plan.edges.len();
            for &edge in &piece.edges {
                edge_numbers[edge.slot()] = plan.edges.len();
                plan.edges.push(plan_edge(&track[edge], &node_numbers));
            }
            let switch = piece.has_switch().then(|| piece.switch_id());
            plan.pieces.push(plan::Piece {
                switch,
                is_turntable: piece.is_turntable(),
                edges: first..plan.edges.len(),
            });
        }
        plan.locations.extend(self.locations.iter().map(|location| {
            let spots = self.spots.iter().filter(|spot| spot.location.as_ref() == Some(&location.id));
            let edges = spots.flat_map(|spot| track.find_edges(&spot.edges)).map(|edge| edge_numbers[edge.slot()]);
            plan::Location { id: location.id.clone(), name: location.name.clone(), edges: edges.collect() }
        }));
        plan
    }
}

fn plan_edge(edge: &Edge, node_numbers: &[usize]) -> plan::Edge {
    let inward = [edge.curve.at(0.0).along, -edge.curve.at(edge.curve.length()).along];
    plan::Edge {
        obj_id: edge.obj_id.clone(),
        metres: edge.length.si(),
        nodes: edge.nodes().map(|node| node_numbers[node.slot()]),
        headings: inward.map(|along| along.xz().normalize_or_zero()),
    }
}
