//! Lays pieces one by one, then joins them.

use std::collections::HashSet;

use highball_protocol::{Code, Problem, document, limits};

use super::{
    Edge, EdgeId, Node, NodeId, Piece, PieceId, Place, Track,
    blueprint::{Blueprint, Neighbour},
};
use crate::{
    check::{Problems, Within},
    units::Micrometres,
};

/// A joint that a piece asks for.
struct Joint {
    node: NodeId,
    neighbour: Neighbour,
}

impl Track {
    /// Builds all that can be built, and notes what cannot. Also gives the state that each piece starts in.
    pub(crate) fn build(pieces: Vec<document::Piece>, problems: &mut Problems) -> (Self, Vec<u32>) {
        let mut track = Self::default();
        let (mut states, mut joints, mut refused) = (Vec::new(), Vec::new(), HashSet::new());
        for (index, piece) in pieces.into_iter().enumerate() {
            let obj_id = piece.obj_id().to_owned();
            match problems.note(located(track.add(piece), index, &obj_id)) {
                Some((state, wanted)) => {
                    states.push(state);
                    joints.extend(wanted.into_iter().map(|joint| (index, joint)));
                }
                None => refused.extend([obj_id]),
            }
        }
        for (index, Joint { node, neighbour }) in joints {
            // A refused piece has been reported; that its nodes are missing would only be noise.
            if !neighbour.obj_id.split_once('.').is_some_and(|(piece, _)| refused.contains(piece)) {
                let joined = track.join(node, &neighbour.obj_id).within(neighbour.field);
                problems.note(located(joined, index, track[track[node].piece].obj_id()));
            }
        }
        let mut work = limits::FOULING_WORK;
        if problems.is_empty() {
            problems.note((0..track.pieces.len()).try_for_each(|slot| {
                let found = track.find_fouls(PieceId::at(slot), &mut work);
                located(found, slot, track.pieces[slot].obj_id())
            }));
        }
        (track, states)
    }

    fn add(&mut self, definition: document::Piece) -> Result<(u32, Vec<Joint>), Problem> {
        if self.piece_ids.contains_key(definition.obj_id()) {
            let detail = format!("an earlier piece has the objId {} too", definition.obj_id());
            return Err(Problem::new(Code::DuplicateId, detail).within("objId"));
        }
        let blueprint = Blueprint::of(&definition)?;
        let (piece, first_node, first_edge) = (PieceId::at(self.pieces.len()), self.nodes.len(), self.edges.len());

        let mut joints = Vec::new();
        for plan in blueprint.nodes {
            let node = NodeId::at(self.nodes.len());
            joints.extend(plan.neighbour.map(|neighbour| Joint { node, neighbour }));
            self.node_ids.insert(plan.obj_id.clone(), node);
            self.nodes.push(Node {
                obj_id: plan.obj_id,
                piece,
                position: plan.position,
                neighbour: None,
                exits: vec![],
            });
        }
        for plan in blueprint.edges {
            let (edge, length) = (EdgeId::at(self.edges.len()), Micrometres::from_si(plan.curve.length()));
            let [node_a, node_b] = plan.nodes.map(|index| NodeId::at(first_node + index));
            self.nodes[node_a.slot()].exits.push(Place { edge, ess: Micrometres::ZERO, is_a_to_b: true });
            self.nodes[node_b.slot()].exits.push(Place { edge, ess: length, is_a_to_b: false });
            self.edge_ids.insert(plan.obj_id.clone(), edge);
            let (obj_id, curve) = (plan.obj_id, plan.curve);
            self.edges.push(Edge { obj_id, piece, node_a, node_b, length, curve, open_in: vec![], fouls: vec![] });
        }
        for (state, plan) in (0..).zip(&blueprint.states) {
            plan.edges.iter().for_each(|index| self.edges[first_edge + index].open_in.push(state));
        }

        self.piece_ids.insert(definition.obj_id().to_owned(), piece);
        self.pieces.push(Piece {
            definition,
            edges: (first_edge..self.edges.len()).map(EdgeId::at).collect(),
            state_names: blueprint.states.into_iter().map(|state| state.name).collect(),
        });
        Ok((blueprint.state, joints))
    }

    fn join(&mut self, node: NodeId, neighbour: &str) -> Result<(), Problem> {
        let name = &self[node].obj_id;
        let Some(&other) = self.node_ids.get(neighbour) else {
            return Err(Problem::new(
                Code::UnknownNode,
                format!("there is no node \"{neighbour}\" for {name} to join"),
            ));
        };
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
        self.nodes[node.slot()].neighbour = Some(other);
        self.nodes[other.slot()].neighbour = Some(node);
        Ok(())
    }
}

fn located<T>(result: Result<T, Problem>, index: usize, obj_id: &str) -> Result<T, Problem> {
    result.map_err(|problem| problem.within(format_args!("pieces[{index}]")).about(obj_id))
}
