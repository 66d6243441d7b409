//! Writes a healed plan as a layout document: in metres at prototype size, with north along −z.

use glam::DVec2;
use highball_protocol::{
    document::{self, Arc, Document, General, GeneralEdge, GeneralNode, Section, SwitchState},
    obj_id,
};

use super::{Joint, Piece, Plan, Route, heal::KINKS, on_the_ground};
use crate::bend::angle;

impl Plan {
    pub(crate) fn into_document(self) -> Document {
        let mut nodes: Vec<Vec<GeneralNode>> = self.pieces.iter().map(|piece| self.nodes(piece)).collect();
        for Joint { nodes: [one, other], .. } in &self.joints {
            for (own, mate) in [(one, other), (other, one)] {
                let neighbour = obj_id::join(&self.pieces[mate.piece].obj_id, &nodes[mate.piece][mate.node].name);
                nodes[own.piece][own.node].neighbour = Some(neighbour);
            }
        }
        let pieces = self.pieces.iter().zip(nodes).map(|(piece, nodes)| {
            let mut written = simplest(self.general(piece, nodes));
            written.change_settings(|settings| settings.clone_from(&piece.settings));
            written
        });
        let mut document = Document::new(pieces.collect());
        document.name = self.name;
        document
    }

    fn point(&self, point: DVec2, height: Option<f64>) -> [f64; 3] {
        let [x, z] = on_the_ground(point, self.metres_per_inch);
        [x, height.unwrap_or_default() * self.metres_per_inch, z]
    }

    fn nodes(&self, piece: &Piece) -> Vec<GeneralNode> {
        let named = node_names(piece).into_iter().zip(&piece.nodes);
        named.map(|(name, node)| GeneralNode::new(name, self.point(node.position, node.height))).collect()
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
            general.turntable = piece.is_turntable;
            general.states.extend(piece.states.iter().map(|state| {
                let mut written = SwitchState::new(state.routes.iter().map(usize::to_string).collect());
                (written.name, written.reversed) = (state.name.clone(), state.is_reversed);
                written
            }));
        }
        general
    }

    fn arcs(&self, piece: &Piece, route: &Route) -> Vec<Arc> {
        let [start, end] = route.nodes.map(|node| piece.nodes[node]);
        let (path, tips) = (route.path.bent_to(start.position, end.position), route.path.tips());
        // Each by itself, since the routes of a hand-laid turnout leave its points at slightly different angles.
        let kinks = [(start, tips[0].1), (end, tips[1].1)]
            .map(|(node, leaving)| node.outward.map(|outward| angle(leaving, outward)));
        let path = path.steered(kinks.map(|kink| kink.filter(|kink| kink.abs() <= *KINKS.end()).unwrap_or_default()));
        let [bottom, top] = [start, end].map(|node| node.height.unwrap_or_default());
        let path = if (top - bottom).abs() > 1e-6 { path.fit_to_climb() } else { path };
        let point = |(point, share): (DVec2, f64)| self.point(point, Some(bottom + (top - bottom) * share));
        let arcs = path.arcs().map(|(middle, end)| Arc::new(middle.map(point), point(end)));
        let mut arcs: Vec<Arc> = arcs.collect();
        match arcs.as_mut_slice() {
            [only] if only.vector_i.is_none() => arcs.clear(),
            // The sum of the spans misses the node by its rounding.
            [.., last] => last.vector_b = self.point(end.position, end.height),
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
