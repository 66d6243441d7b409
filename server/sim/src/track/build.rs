//! Lays, joins and lifts pieces. Loading a layout and editing one both come down to these.

use std::{collections::HashSet, sync::Arc};

use highball_protocol::{Code, Problem, document, limits, obj_id};

use super::{
    Edge, EdgeId, Node, NodeId, Piece, PieceId, Place, Track,
    blueprint::{Blueprint, Neighbour},
};
use crate::{
    check::{self, Problems, Within},
    units::Micrometres,
};

/// A joint that a piece asks for.
pub(crate) struct Joint {
    node: NodeId,
    neighbour: Neighbour,
}

impl Track {
    /// Builds all that can be built, and notes what cannot.
    pub(crate) fn build(pieces: Vec<document::Piece>, problems: &mut Problems) -> Self {
        let mut track = Self::default();
        let (mut joints, mut refused) = (Vec::new(), HashSet::new());
        for (index, piece) in pieces.into_iter().enumerate() {
            let obj_id = piece.obj_id().to_owned();
            let added = track.add(piece);
            let is_full = added.as_ref().is_err_and(|problem| problem.code == Code::TooMany && problem.path.is_none());
            match problems.note(located(added, index, &obj_id)) {
                None if is_full => return track,
                Some((_, wanted)) => joints.extend(wanted.into_iter().map(|joint| (index, joint))),
                None => refused.extend([obj_id]),
            }
        }
        for (index, joint) in joints {
            // A refused piece has been reported; that its nodes are missing would only be noise.
            if !obj_id::split(&joint.neighbour.obj_id).is_some_and(|(piece, _)| refused.contains(piece)) {
                let joined = track.make_joint(&joint);
                problems.note(located(joined, index, track[track[joint.node].piece].obj_id()));
            }
        }
        if problems.is_empty() {
            let mut unlimited = usize::MAX;
            problems.note((0..track.len()).try_for_each(|slot| {
                let found = track.find_fouls(PieceId::at(slot), &mut unlimited);
                located(found, slot, track[PieceId::at(slot)].obj_id())
            }));
        }
        track
    }

    /// Without its pieces and scenery, but with ordinals that go on rising.
    pub(crate) fn emptied(&self) -> Self {
        Self { laid: self.laid, ..Self::default() }
    }

    /// The piece is joined to nothing yet, and has no fouls.
    pub(crate) fn add(&mut self, definition: document::Piece) -> Result<(PieceId, Vec<Joint>), Problem> {
        if self.piece_ids.contains_key(definition.obj_id()) {
            return Err(check::taken("piece", definition.obj_id())).within("objId");
        }
        check::at_most(self.len() + 1, limits::PIECES, "pieces on a layout")?;
        let Blueprint { nodes, edges, states } = Blueprint::of(&definition)?;
        let spans = self.spans + edges.iter().map(|edge| edge.curve.spans().len()).sum::<usize>();
        check::at_most(spans, limits::SPANS, "arcs and straights on a layout")?;
        self.spans = spans;
        let (piece, mut joints) = (PieceId::at(self.pieces.next()), Vec::new());

        let nodes = Vec::from_iter(nodes.into_iter().map(|plan| {
            let node = Node { obj_id: plan.obj_id, piece, position: plan.position, neighbour: None, exits: vec![] };
            let node = NodeId::at(self.nodes.insert(node));
            joints.extend(plan.neighbour.map(|neighbour| Joint { node, neighbour }));
            node
        }));
        let edges = Vec::from_iter(edges.into_iter().map(|plan| {
            let (edge, length) = (EdgeId::at(self.edges.next()), Micrometres::from_si(plan.curve.length()));
            let [node_a, node_b] = plan.nodes.map(|index| nodes[index]);
            self[node_a].exits.push(Place { edge, ess: Micrometres::ZERO, is_a_to_b: true });
            self[node_b].exits.push(Place { edge, ess: length, is_a_to_b: false });
            let (obj_id, curve) = (plan.obj_id, plan.curve);
            let (open_in, fouls, is_searched) = Default::default();
            self.edges.insert(Edge { obj_id, piece, node_a, node_b, length, curve, open_in, fouls, is_searched });
            self.unsearched += 1;
            edge
        }));
        for (state, plan) in (0..).zip(&states) {
            plan.edges.iter().for_each(|&index| self[edges[index]].open_in.push(state));
        }

        let mut settings = definition.settings();
        settings.locked &= states.len() > 1;
        self.piece_ids.insert_mut(definition.obj_id().to_owned(), piece);
        self.pieces.insert(Piece {
            definition: Arc::new(definition),
            settings,
            ordinal: self.laid,
            nodes,
            edges,
            state_names: states.into_iter().map(|state| state.name).collect(),
            fouled: Vec::new(),
            fouling_work: 0,
        });
        self.laid += 1;
        Ok((piece, joints))
    }

    pub(crate) fn make_joint(&mut self, Joint { node, neighbour }: &Joint) -> Result<(), Problem> {
        self.find_node(&neighbour.obj_id).and_then(|other| self.join(*node, other)).within(&neighbour.field)
    }

    pub(crate) fn join(&mut self, node: NodeId, other: NodeId) -> Result<(), Problem> {
        let (name, neighbour) = (&self[node].obj_id, &self[other].obj_id);
        if other == node {
            return Err(Problem::new(Code::JointConflict, format!("{name} cannot be its own neighbour")));
        }
        let gap = self[node].position.distance(self[other].position);
        if gap > limits::JOINT_GAP {
            let detail = format!("{name} is {gap:.3} m from {neighbour}; at most {} m is allowed", limits::JOINT_GAP);
            return Err(Problem::new(Code::JointGap, detail));
        }
        for (one, wanted) in [(node, other), (other, node)] {
            if let Some(taken) = self[one].neighbour.filter(|&taken| taken != wanted) {
                let [one, taken, wanted] = [one, taken, wanted].map(|node| &self[node].obj_id);
                return Err(Problem::new(Code::JointConflict, format!("{one} cannot join both {taken} and {wanted}")));
            }
        }
        (self[node].neighbour, self[other].neighbour) = (Some(other), Some(node));
        Ok(())
    }

    /// Makes a piece's definition name the neighbours that it has now.
    pub(crate) fn record_joints(&mut self, piece: PieceId) {
        self[piece].definition = Arc::new(self.with_joints(piece, self[piece].settings.state));
    }

    /// Every foul and overlap on the piece's edges has to be forgotten first.
    pub(crate) fn remove(&mut self, id: PieceId) {
        let piece = self[id].clone();
        for &node in &piece.nodes {
            if let Some(other) = self[node].neighbour.filter(|&other| self[other].piece != id) {
                self[other].neighbour = None;
                self.record_joints(self[other].piece);
            }
        }
        self.spans -= self.spans_of(id).count();
        self.unsearched -= piece.edges.len();
        piece.nodes.iter().for_each(|node| self.nodes.remove(node.slot()));
        piece.edges.iter().for_each(|edge| self.edges.remove(edge.slot()));
        self.piece_ids.remove_mut(piece.obj_id());
        self.pieces.remove(id.slot());
    }
}

fn located<T>(result: Result<T, Problem>, index: usize, obj_id: &str) -> Result<T, Problem> {
    result.map_err(|problem| problem.within(format_args!("pieces[{index}]")).about(obj_id))
}
