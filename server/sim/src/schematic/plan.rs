//! As much of a layout as the schematic is drawn from. Its parts refer to each other by index.

use std::ops::Range;

use glam::DVec2;

/// The track seen from above, with y to the south as in the picture. Ties are settled by the order of the pieces.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) locations: Vec<Location>,
}

pub(crate) struct Piece {
    /// Its switch's objId.
    pub(crate) switch: Option<String>,
    pub(crate) is_turntable: bool,
    pub(crate) edges: Range<usize>,
}

pub(crate) struct Edge {
    pub(crate) obj_id: String,
    pub(crate) metres: f64,
    /// A, then B.
    pub(crate) nodes: [usize; 2],
    /// At each of those, looking into the edge.
    pub(crate) headings: [DVec2; 2],
}

pub(crate) struct Node {
    pub(crate) position: DVec2,
    pub(crate) neighbour: Option<usize>,
}

pub(crate) struct Location {
    pub(crate) id: String,
    pub(crate) name: String,
    /// Those of its spots.
    pub(crate) edges: Vec<usize>,
}

impl Plan {
    pub(super) fn ends_of(&self, edge: usize) -> [DVec2; 2] {
        self.edges[edge].nodes.map(|node| self.nodes[node].position)
    }

    /// How sharply an edge turns to the right, seen from one end.
    pub(super) fn bend(&self, edge: usize, end: usize) -> f64 {
        let (ends, edge) = (self.ends_of(edge), &self.edges[edge]);
        edge.headings[end].perp_dot(ends[1 - end] - ends[end]) / (edge.metres * edge.metres)
    }
}
