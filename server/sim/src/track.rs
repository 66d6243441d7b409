//! The track as a graph. It holds what only an edit can change; switch states and trains belong to the world.
//!
//! An edge runs from node A to node B. A train that reaches a node goes on through that node's neighbour, along the
//! one edge there that the piece's present state opens. So the open edges always form simple lines and rings.

mod blueprint;
mod build;
mod collision;
mod footprint;
mod fouling;
mod leg;
mod overlaps;
mod relocation;
mod revision;
mod scenery;
mod slots;
mod spatial_index;
mod stretch;
mod view;
mod warnings;

use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

pub(crate) use build::Joint;
pub(crate) use footprint::Area;
use glam::DVec3;
use highball_protocol::{
    Code, End, Problem,
    document::{self, Settings},
    obj_id,
    scenery::Scenery,
};
pub(crate) use leg::Leg;
pub(crate) use relocation::Relocation;
pub(crate) use revision::{Revision, Tolerated};
use rpds::{HashTrieMapSync, RedBlackTreeMapSync};
use slots::Slots;
pub(crate) use spatial_index::{IndexItem, SpatialIndex};
pub(crate) use warnings::Crossing;

use crate::{
    geometry::{Curve, Sample},
    units::{Interval, Micrometres},
};

/// Radians. Track that meets at more than this is a corner, not a joint. Healed plans stay well below it.
pub(crate) const SHARP: f64 = 0.35;

macro_rules! slots {
    ($($id:ident => $item:ident in $field:ident),*) => {$(
        /// A slot in a [`Track`]. It is stable, but is used again once its piece has been lifted.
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
                self.$field.get(id.slot()).expect("nothing refers to a lifted piece")
            }
        }

        impl IndexMut<$id> for Track {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                self.$field.get_mut(id.slot()).expect("nothing refers to a lifted piece")
            }
        }
    )*};
}

slots!(PieceId => Piece in pieces, NodeId => Node in nodes, EdgeId => Edge in edges);

/// An edge, and the index of one of its spans.
type SpanId = (EdgeId, usize);

/// All of a layout's pieces, nodes, edges and scenery. A copy costs next to nothing.
#[derive(Clone, Default)]
pub struct Track {
    pieces: Slots<Piece>,
    nodes: Slots<Node>,
    edges: Slots<Edge>,
    piece_ids: HashTrieMapSync<String, PieceId>,
    scenery: RedBlackTreeMapSync<String, Scenery>,
    /// The next piece's ordinal.
    pub(crate) laid: u64,
    spans: usize,
    /// The sum of its pieces'. It stays within the limit, so that what has been built can be loaded.
    fouling_work: usize,
    /// How many edges have not been searched for overlaps.
    unsearched: usize,
}

/// Nodes and edges that share a list of states. Sections, turnouts and crossings differ only in this data.
#[derive(Clone)]
pub(crate) struct Piece {
    /// Every neighbour that it names is one, though it need not name them all.
    pub(crate) definition: Arc<document::Piece>,
    /// These override the definition's. The state is the one in which it was laid.
    pub(crate) settings: Settings,
    /// Rises in the order of laying.
    pub(crate) ordinal: u64,
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) edges: Vec<EdgeId>,
    /// One for each state, and there is always a state.
    pub(crate) state_names: Vec<String>,
    /// The edges on which its legs foul each other, and the comparisons that it took to find them.
    pub(crate) fouled: Vec<EdgeId>,
    fouling_work: usize,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) obj_id: String,
    pub(crate) piece: PieceId,
    pub(crate) position: DVec3,
    pub(crate) neighbour: Option<NodeId>,
    /// For each edge here, the place where it begins, facing away from this node.
    pub(crate) exits: Vec<Place>,
}

#[derive(Clone)]
pub(crate) struct Edge {
    pub(crate) obj_id: String,
    pub(crate) piece: PieceId,
    pub(crate) node_a: NodeId,
    pub(crate) node_b: NodeId,
    pub(crate) length: Micrometres,
    pub(crate) curve: Curve,
    /// The states of its piece that open it, in rising order.
    pub(crate) open_in: Vec<u32>,
    /// Those between legs come before the overlaps.
    pub(crate) fouls: Vec<Foul>,
    /// What two edges share is among their fouls if this holds of both.
    is_searched: bool,
}

/// No train may be on `zone` of this edge while one is on `other_zone` of the other.
#[derive(Clone, Copy)]
pub(crate) struct Foul {
    pub(crate) zone: Interval,
    pub(crate) other: EdgeId,
    pub(crate) other_zone: Interval,
    /// The turnout or crossing whose legs these are, or for an overlap this edge's own piece.
    pub(crate) piece: PieceId,
    /// Whether the two merely share space, and are not legs that part from one piece.
    is_overlap: bool,
}

/// A point on the track, and a direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// One edge between two nodes.
    pub(crate) fn is_plain(&self) -> bool {
        self.edges.len() == 1 && self.nodes.len() == 2 && !self.has_switch()
    }

    pub(crate) fn can_be_cut(&self) -> bool {
        self.is_plain() && !self.is_path()
    }

    pub(crate) fn is_path(&self) -> bool {
        matches!(*self.definition, document::Piece::Path(_))
    }

    pub(crate) fn is_turntable(&self) -> bool {
        matches!(&*self.definition, document::Piece::General(general) if general.turntable)
    }

    pub(crate) fn is_reversed_in(&self, state: u32) -> bool {
        let document::Piece::General(general) = &*self.definition else { return false };
        general.turntable && general.states.get(state as usize).is_some_and(|state| state.reversed)
    }

    /// As a document would give it.
    pub(crate) fn in_state(&self, state: u32) -> document::Piece {
        let mut definition = (*self.definition).clone();
        definition.change_settings(|settings| *settings = Settings { state, ..self.settings.clone() });
        definition
    }

    pub(crate) fn switch_id(&self) -> String {
        obj_id::switch_of(self.obj_id())
    }
}

impl Edge {
    pub(crate) fn nodes(&self) -> [NodeId; 2] {
        [self.node_a, self.node_b]
    }

    /// Each node, with its ess.
    fn ends(&self) -> [(NodeId, Micrometres); 2] {
        [(self.node_a, Micrometres::ZERO), (self.node_b, self.length)]
    }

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
    /// Each piece's ordinal, and its definition in the state in which it was laid.
    pub fn definitions(&self) -> impl Iterator<Item = (u64, document::Piece)> {
        self.pieces().map(|(_, piece)| (piece.ordinal, piece.in_state(piece.settings.state)))
    }

    #[allow(clippy::len_without_is_empty, reason = "it counts pieces, and scenery may remain")]
    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    /// Whether one is a copy of the other, and neither's track or scenery has been changed since.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.pieces.is_copy_of(&other.pieces)
            && self.nodes.is_copy_of(&other.nodes)
            && self.edges.is_copy_of(&other.edges)
            && self.scenery.ptr_eq(&other.scenery)
    }

    /// Gives the pieces of a track that has just been built the ordinals that they were stored with, and `laid` too.
    pub(crate) fn renumber(&mut self, ordinals: &[u64], laid: u64) {
        for (piece, &ordinal) in self.pieces_as_laid().into_iter().zip(ordinals) {
            self[piece].ordinal = ordinal;
        }
        self.laid = self.laid.max(laid).max(ordinals.last().map_or(0, |last| last.saturating_add(1)));
    }

    /// Above every piece's slot, every node's and every edge's.
    pub(crate) fn bounds(&self) -> [usize; 3] {
        [self.pieces.bound(), self.nodes.bound(), self.edges.bound()]
    }

    pub(crate) fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.pieces.get(id.slot())
    }

    pub(crate) fn edge(&self, id: EdgeId) -> Option<&Edge> {
        self.edges.get(id.slot())
    }

    pub(crate) fn piece_of(&self, edge: EdgeId) -> &Piece {
        &self[self[edge].piece]
    }

    /// By slot, which is no order that users should see.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.pieces.iter().map(|(slot, piece)| (PieceId::at(slot), piece))
    }

    pub(crate) fn pieces_as_laid(&self) -> Vec<PieceId> {
        let mut pieces: Vec<_> = self.pieces().map(|(id, piece)| (piece.ordinal, id)).collect();
        pieces.sort_unstable();
        pieces.into_iter().map(|(_, id)| id).collect()
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (EdgeId, &Edge)> {
        self.edges.iter().map(|(slot, edge)| (EdgeId::at(slot), edge))
    }

    pub(crate) fn spans_of(&self, piece: PieceId) -> impl Iterator<Item = SpanId> {
        self[piece].edges.iter().flat_map(|&edge| (0..self[edge].curve.spans().len()).map(move |index| (edge, index)))
    }

    /// A definition that names every neighbour.
    pub(crate) fn with_joints(&self, piece: PieceId, state: u32) -> document::Piece {
        let mut definition = self[piece].in_state(state);
        for (named, &node) in definition.neighbours_mut().into_iter().zip(&self[piece].nodes) {
            *named = self.neighbour_name(node);
        }
        definition
    }

    pub(crate) fn neighbour_name(&self, node: NodeId) -> Option<String> {
        self[node].neighbour.map(|other| self[other].obj_id.clone())
    }

    pub(crate) fn switches(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.pieces().filter(|(_, piece)| piece.has_switch())
    }

    pub(crate) fn find_piece(&self, obj_id: &str) -> Result<PieceId, Problem> {
        let missing = || Problem::new(Code::UnknownPiece, format!("there is no piece \"{obj_id}\""));
        self.piece_ids.get(obj_id).copied().ok_or_else(missing)
    }

    /// The piece with whose objId that of a node or an edge begins.
    fn owner(&self, obj_id: &str) -> Option<&Piece> {
        self.piece_ids.get(obj_id::piece_of(obj_id)).map(|&piece| &self[piece])
    }

    pub(crate) fn find_node(&self, obj_id: &str) -> Result<NodeId, Problem> {
        let nodes = self.owner(obj_id).map_or(&[][..], |piece| &piece.nodes);
        nodes.iter().copied().find(|&node| self[node].obj_id == obj_id).ok_or_else(|| {
            let hint = nodes.last().map(|&it| format!("; that piece's nodes have names such as {}", self[it].obj_id));
            Problem::new(Code::UnknownNode, format!("there is no node \"{obj_id}\"{}", hint.unwrap_or_default()))
        })
    }

    pub(crate) fn find_edge(&self, obj_id: &str) -> Result<EdgeId, Problem> {
        let edges = self.owner(obj_id).map_or(&[][..], |piece| &piece.edges);
        edges.iter().copied().find(|&edge| self[edge].obj_id == obj_id).ok_or_else(|| {
            let hint = edges.first().map(|&it| format!("; that piece's edges have names such as {}", self[it].obj_id));
            Problem::new(Code::UnknownEdge, format!("there is no edge \"{obj_id}\"{}", hint.unwrap_or_default()))
        })
    }

    /// Leaves out those that are not there.
    pub(crate) fn find_edges(&self, obj_ids: &[String]) -> impl Iterator<Item = EdgeId> {
        obj_ids.iter().filter_map(|obj_id| self.find_edge(obj_id).ok())
    }

    pub(crate) fn find_switch(&self, obj_id: &str) -> Result<PieceId, Problem> {
        let with_switch = |piece: &str| self.piece_ids.get(piece).copied().filter(|&piece| self[piece].has_switch());
        obj_id::piece_of_switch(obj_id).and_then(with_switch).ok_or_else(|| {
            let hint = with_switch(obj_id).map(|piece| format!("; did you mean {}?", self[piece].switch_id()));
            Problem::new(Code::UnknownSwitch, format!("there is no switch \"{obj_id}\"{}", hint.unwrap_or_default()))
        })
    }

    /// The edges that a train could pass to from this one.
    pub(crate) fn adjoining(&self, edge: EdgeId) -> impl Iterator<Item = EdgeId> {
        let neighbours = self[edge].nodes().into_iter().filter_map(|node| self[node].neighbour);
        neighbours.flat_map(|node| &self[node].exits).map(|exit| exit.edge)
    }

    /// Names each edge's region, by slot: within one, wagons can be brought from anywhere to anywhere.
    pub(crate) fn regions(&self) -> Vec<Option<EdgeId>> {
        let mut regions = vec![None; self.edges.bound()];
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

    /// The centre line at a place, looking the way that it faces.
    pub(crate) fn sample(&self, place: Place) -> Sample {
        let sample = self[place.edge].curve.at(place.ess.si());
        if place.is_a_to_b { sample } else { sample.turned() }
    }

    /// The track at a node, looking out of its piece. A node that no edge reaches has none.
    pub(crate) fn outward(&self, node: NodeId) -> Option<Sample> {
        Some(Sample { position: self[node].position, ..self.sample(*self[node].exits.first()?).turned() })
    }

    /// How far from straight a train's way would be through two nodes.
    pub(crate) fn kink(&self, one: NodeId, other: NodeId) -> Option<f64> {
        Some(self.outward(one)?.along.angle_between(-self.outward(other)?.along))
    }

    /// The beginnings of the edges that join the end that a place faces, open or not.
    #[inline]
    pub(crate) fn exits(&self, place: Place) -> &[Place] {
        self[self.node_ahead(place).0].neighbour.map_or(&[], |node| &self[node].exits)
    }

    /// From a place to the end that it faces.
    pub(crate) fn rest_of_edge(&self, place: Place) -> Leg {
        Leg::from(place, End::Front, self.node_ahead(place).1)
    }

    pub(crate) fn whole(&self, edge: EdgeId) -> Interval {
        Interval { low: Micrometres::ZERO, high: self[edge].length }
    }

    /// The node that a place faces, and how far off it is.
    #[inline]
    pub(crate) fn node_ahead(&self, place: Place) -> (NodeId, Micrometres) {
        let edge = &self[place.edge];
        if place.is_a_to_b { (edge.node_b, edge.length - place.ess) } else { (edge.node_a, place.ess) }
    }
}
