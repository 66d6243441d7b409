//! The track as a graph. It holds what only an edit can change; switch states and trains belong to the world.
//!
//! An edge runs from node A to node B. A train that reaches a node goes on through that node's neighbour, along the
//! one edge there that the piece's present state opens. So the open edges always form simple lines and rings.

mod blueprint;
mod build;
mod fouling;
mod stretch;
mod survey;
mod view;

use std::{collections::HashMap, ops::Index};

use glam::DVec3;
use highball_protocol::{Code, Problem, document};

use crate::{
    geometry::Curve,
    units::{Interval, Micrometres},
};

/// What follows a piece's objId in that of its switch.
const SWITCH_SUFFIX: &str = ".Switch";

macro_rules! slots {
    ($($id:ident => $item:ident in $field:ident),*) => {$(
        /// A stable slot in a [`Track`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $id(u32);

        impl $id {
            pub(crate) fn at(slot: usize) -> Self {
                Self(slot as u32)
            }

            pub(crate) fn slot(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Track {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.slot()]
            }
        }
    )*};
}

slots!(PieceId => Piece in pieces, NodeId => Node in nodes, EdgeId => Edge in edges);

/// All of a layout's pieces, nodes and edges.
#[derive(Default)]
pub struct Track {
    pieces: Vec<Piece>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    piece_ids: HashMap<String, PieceId>,
    node_ids: HashMap<String, NodeId>,
    edge_ids: HashMap<String, EdgeId>,
}

/// Nodes and edges that share a list of states. Sections, turnouts and crossings differ only in this data.
pub(crate) struct Piece {
    pub(crate) definition: document::Piece,
    pub(crate) edges: Vec<EdgeId>,
    /// One for each state, and there is always a state.
    pub(crate) state_names: Vec<String>,
}

pub(crate) struct Node {
    pub(crate) obj_id: String,
    pub(crate) piece: PieceId,
    pub(crate) position: DVec3,
    pub(crate) neighbour: Option<NodeId>,
    /// For each edge here, the place where it begins, facing away from this node.
    pub(crate) exits: Vec<Place>,
}

pub(crate) struct Edge {
    pub(crate) obj_id: String,
    pub(crate) piece: PieceId,
    pub(crate) node_a: NodeId,
    pub(crate) node_b: NodeId,
    pub(crate) length: Micrometres,
    pub(crate) curve: Curve,
    /// The states of its piece that open it, in rising order.
    pub(crate) open_in: Vec<u32>,
    pub(crate) fouls: Vec<Foul>,
}

/// No train may be on `zone` of this edge while one is on `other_zone` of the other.
pub(crate) struct Foul {
    pub(crate) zone: Interval,
    pub(crate) other: EdgeId,
    pub(crate) other_zone: Interval,
    /// The turnout or crossing whose legs these are.
    pub(crate) piece: PieceId,
}

/// A point on the track, and a direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) edge: EdgeId,
    pub(crate) ess: Micrometres,
    pub(crate) is_a_to_b: bool,
}

impl Place {
    pub(crate) fn turned(self) -> Self {
        Self { is_a_to_b: !self.is_a_to_b, ..self }
    }
}

impl Piece {
    pub(crate) fn obj_id(&self) -> &str {
        self.definition.obj_id()
    }

    pub(crate) fn states(&self) -> u32 {
        self.state_names.len() as u32
    }

    pub(crate) fn has_switch(&self) -> bool {
        self.states() > 1
    }

    pub(crate) fn switch_id(&self) -> String {
        format!("{}{SWITCH_SUFFIX}", self.obj_id())
    }
}

impl Edge {
    pub(crate) fn is_open_in(&self, state: u32) -> bool {
        self.open_in.binary_search(&state).is_ok()
    }

    /// Allows for an ess that is the edge's length before rounding.
    pub(crate) fn check_ess(&self, ess: f64) -> Result<f64, Problem> {
        if (0.0..=self.length.si() + 1e-6).contains(&ess) {
            return Ok(ess.min(self.curve.length()));
        }
        let detail = format!("ess must be from 0 to {}, the length of {}, not {ess:?}", self.length.si(), self.obj_id);
        Err(Problem::new(Code::OutOfRange, detail).within("ess"))
    }
}

impl Track {
    /// The pieces as their document gave them, in order.
    pub fn definitions(&self) -> impl ExactSizeIterator<Item = &document::Piece> {
        self.pieces.iter().map(|piece| &piece.definition)
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.pieces.iter().enumerate().map(|(slot, piece)| (PieceId::at(slot), piece))
    }

    pub(crate) fn edges(&self) -> impl ExactSizeIterator<Item = (EdgeId, &Edge)> {
        self.edges.iter().enumerate().map(|(slot, edge)| (EdgeId::at(slot), edge))
    }

    pub(crate) fn switches(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.pieces().filter(|(_, piece)| piece.has_switch())
    }

    pub(crate) fn find_piece(&self, obj_id: &str) -> Result<PieceId, Problem> {
        let missing = || Problem::new(Code::UnknownPiece, format!("there is no piece \"{obj_id}\""));
        self.piece_ids.get(obj_id).copied().ok_or_else(missing)
    }

    pub(crate) fn find_edge(&self, obj_id: &str) -> Result<EdgeId, Problem> {
        self.edge_ids.get(obj_id).copied().ok_or_else(|| {
            let routes = self.piece_ids.get(obj_id).and_then(|&piece| self[piece].edges.first());
            let hint = routes.map(|&edge| format!("; that piece's edges have names such as {}", self[edge].obj_id));
            Problem::new(Code::UnknownEdge, format!("there is no edge \"{obj_id}\"{}", hint.unwrap_or_default()))
        })
    }

    pub(crate) fn find_switch(&self, obj_id: &str) -> Result<PieceId, Problem> {
        let with_switch = |piece: &str| self.piece_ids.get(piece).copied().filter(|&piece| self[piece].has_switch());
        obj_id.strip_suffix(SWITCH_SUFFIX).and_then(with_switch).ok_or_else(|| {
            let hint = with_switch(obj_id).map(|piece| format!("; did you mean {}?", self[piece].switch_id()));
            Problem::new(Code::UnknownSwitch, format!("there is no switch \"{obj_id}\"{}", hint.unwrap_or_default()))
        })
    }

    /// The edges that a train could pass to from this one.
    pub(crate) fn adjoining(&self, edge: EdgeId) -> impl Iterator<Item = EdgeId> {
        let neighbours = [self[edge].node_a, self[edge].node_b].into_iter().filter_map(|node| self[node].neighbour);
        neighbours.flat_map(|node| &self[node].exits).map(|exit| exit.edge)
    }

    /// Names each edge's region, by slot: within one, wagons can be brought from anywhere to anywhere.
    pub(crate) fn regions(&self) -> Vec<Option<EdgeId>> {
        let mut regions = vec![None; self.edges.len()];
        for (first, _) in self.edges() {
            let mut waiting = vec![first];
            while let Some(edge) = waiting.pop() {
                if regions[edge.slot()].is_none() {
                    regions[edge.slot()] = Some(first);
                    waiting.extend(self.adjoining(edge));
                }
            }
        }
        regions
    }

    /// The node that a place faces, and how far off it is.
    pub(crate) fn node_ahead(&self, place: Place) -> (NodeId, Micrometres) {
        let edge = &self[place.edge];
        if place.is_a_to_b { (edge.node_b, edge.length - place.ess) } else { (edge.node_a, place.ess) }
    }
}
