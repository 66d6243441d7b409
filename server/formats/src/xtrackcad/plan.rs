//! A track plan seen from above, free of any file's syntax. Lengths are inches of the model; x is east and y north.
//!
//! Nodes say where track has to end, and a route's path says what shape it has. Healing changes only nodes, and each path
//! is bent to its nodes when the document is written.

mod document;
mod heal;
mod heights;
mod path;

use glam::DVec2;
pub(crate) use heal::{Healing, WIDEST_GAP};
use highball_protocol::document::Settings;
pub(crate) use path::{Path, turned};

pub(crate) struct Plan {
    pub name: Option<String>,
    /// Metres of the prototype to an inch of the model.
    pub metres_per_inch: f64,
    pub pieces: Vec<Piece>,
    /// No node is in two of them.
    pub joints: Vec<Joint>,
}

pub(crate) struct Piece {
    pub obj_id: String,
    pub description: Option<String>,
    /// Each is an end of at least one route.
    pub nodes: Vec<Node>,
    pub routes: Vec<Route>,
    /// No two are alike, and none opens two routes at one node.
    pub states: Vec<State>,
    /// With the state that it is in.
    pub settings: Settings,
    pub is_turntable: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub position: DVec2,
    /// As the plan defines it, or as it has been interpolated.
    pub height: Option<f64>,
    /// The way that its routes have to leave the piece, to meet their neighbour with no kink.
    pub outward: Option<DVec2>,
}

/// A way through a piece, from one of its nodes to another.
pub(crate) struct Route {
    pub nodes: [usize; 2],
    pub path: Path,
}

/// The routes that are open together.
pub(crate) struct State {
    pub name: Option<String>,
    pub routes: Vec<usize>,
    pub is_reversed: bool,
}

/// Two nodes that the plan says are joined, however far apart they lie.
#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub nodes: [NodeId; 2],
    /// The line of the file that says so.
    pub line: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct NodeId {
    pub piece: usize,
    pub node: usize,
}

impl Plan {
    fn position(&self, id: NodeId) -> DVec2 {
        self.pieces[id.piece].nodes[id.node].position
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.pieces[id.piece].nodes[id.node]
    }
}

/// A point of the plan as `[x, z]` in the layout.
pub(crate) fn on_the_ground(point: DVec2, metres_per_inch: f64) -> [f64; 2] {
    let metres = point * metres_per_inch;
    // Unlike negation, subtraction makes no negative zero.
    [metres.x, 0.0 - metres.y]
}
