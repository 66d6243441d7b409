//! Writes a healed plan as a layout document: in metres at prototype size, with north along −z.

use glam::DVec2;
use highball_protocol::document::{self, Arc, Document, General, GeneralEdge, GeneralNode, Section, SwitchState};

use super::{Joint, Piece, Plan, Route};

impl Plan {
    pub(crate) fn into_document(self) -> Document {
        let mut nodes: Vec<Vec<GeneralNode>> = self.pieces.iter().map(|piece| self.nodes(piece)).collect();
        for Joint { nodes: [one, other], .. } in &self.joints {
            for (own, mate) in [(one, other), (other, one)] {
                let neighbour = format!("{}.{}", self.pieces[mate.piece].obj_id, nodes[mate.piece][mate.node].name);
                nodes[own.piece][own.node].neighbour = Some(neighbour);
            }
        }
        let pieces = self.pieces.iter().zip(nodes).map(|(piece, nodes)| simplest(self.general(piece, nodes)));
        let mut document = Document::new(pieces.collect());
        document.name = self.name;
        document
    }

    fn point(&self, point: DVec2) -> [f64; 3] {
        let metres = point * self.metres_per_inch;
        // Unlike negation, subtraction makes no negative zero.
        [metres.x, 0.0, 0.0 - metres.y]
    }

    fn nodes(&self, piece: &Piece) -> Vec<GeneralNode> {
        let named = node_names(piece).into_iter().zip(&piece.nodes);
        named.map(|(name, position)| GeneralNode::new(name, self.point(*position))).collect()
    }

    fn general(&self, piece: &Piece, nodes: Vec<GeneralNode>) -> General {
        let edges = piece.routes.iter().enumerate().map(|(index, route)| {
            let [a, b] = route.nodes.map(|node| &nodes[node].name);
            let mut edge = GeneralEdge::new(index.to_string(), a, b);
            edge.arcs = self.arcs(piece, route);
            edge
        });
        let edges = edges.collect();
        let mut general = General::new(&piece.obj_id, nodes, edges);
        general.description.clone_from(&piece.description);
        if piece.states.len() > 1 {
            general.state = piece.state as u32;
            general.states.extend(piece.states.iter().map(|state| {
                let mut written = SwitchState::new(state.routes.iter().map(usize::to_string).collect());
                written.name.clone_from(&state.name);
                written
            }));
        }
        general
    }

    fn arcs(&self, piece: &Piece, route: &Route) -> Vec<Arc> {
        let [start, end] = route.nodes.map(|node| piece.nodes[node]);
        let path = route.path.bent_to(start, end);
        let arcs = path.arcs().map(|(middle, end)| Arc::new(middle.map(|middle| self.point(middle)), self.point(end)));
        let mut arcs: Vec<Arc> = arcs.collect();
        match arcs.as_mut_slice() {
            [only] if only.vector_i.is_none() => arcs.clear(),
            // The sum of the spans misses the node by its rounding.
            [.., last] => last.vector_b = self.point(end),
            [] => {}
        }
        arcs
    }
}

/// As in SrrTrains, routes run from A to B, and the nodes of a side that has several are numbered: A, B0, B1.
fn node_names(piece: &Piece) -> Vec<String> {
    let mut names = vec![String::new(); piece.nodes.len()];
    for (side, letter) in ["A", "B"].into_iter().enumerate() {
        let mut nodes: Vec<usize> = Vec::new();
        for node in piece.routes.iter().map(|route| route.nodes[side]) {
            if names[node].is_empty() {
                names[node] = format!("{letter}{}", nodes.len());
                nodes.push(node);
            }
        }
        if let [only] = nodes[..] {
            names[only] = letter.to_owned();
        }
    }
    names
}

/// A section, if that can say all that the general piece does.
fn simplest(general: General) -> document::Piece {
    match (general.nodes.as_slice(), general.edges.as_slice()) {
        ([a, b], [edge]) if edge.arcs.len() <= 1 && general.description.is_none() && general.states.is_empty() => {
            let mut section = Section::new(&general.obj_id, a.position, b.position);
            section.vector_i = edge.arcs.first().and_then(|arc| arc.vector_i);
            section.neighbour_a.clone_from(&a.neighbour);
            section.neighbour_b.clone_from(&b.neighbour);
            document::Piece::Section(section)
        }
        _ => document::Piece::General(general),
    }
}
