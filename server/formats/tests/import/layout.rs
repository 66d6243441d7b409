//! Measures an imported document with geometry of its own, and holds it to the rules that the server enforces.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use highball_formats::Import;
use highball_protocol::{
    Problem,
    document::{Arc, Document, General, GeneralEdge, GeneralNode, Piece},
    limits,
};

pub(crate) struct Layout {
    pub document: Document,
    pub warnings: Vec<Problem>,
    pub nodes: BTreeMap<String, GeneralNode>,
    /// A section's edge is named as if it were a general piece's: `x1.0`.
    pub edges: BTreeMap<String, Edge>,
}

pub(crate) struct Edge {
    pub nodes: [String; 2],
    /// Seen from above.
    pub length: f64,
    /// The direction of travel at A and at B, as on the plan.
    pub headings: [DVec2; 2],
    /// The sharpest corner between two of its arcs, in radians.
    pub corner: f64,
}

impl Layout {
    pub(crate) fn checked(Import { document, warnings, .. }: Import) -> Self {
        let mut layout = Self { document, warnings, nodes: BTreeMap::new(), edges: BTreeMap::new() };
        for piece in layout.document.pieces.iter().map(general) {
            check_states(&piece);
            let id = |name: &str| format!("{}.{name}", piece.obj_id);
            for node in &piece.nodes {
                assert!(
                    layout.nodes.insert(id(&node.name), node.clone()).is_none(),
                    "{} is there twice",
                    id(&node.name)
                );
            }
            for edge in &piece.edges {
                let nodes = [id(&edge.node_a), id(&edge.node_b)];
                let ends = nodes.each_ref().map(|node| layout.nodes[node].position);
                let measured = measure(nodes, ends, &edge.arcs);
                assert!(limits::EDGE_LENGTH.contains(&measured.length), "{} is {} m", id(&edge.name), measured.length);
                layout.edges.insert(id(&edge.name), measured);
            }
        }
        for (id, node) in &layout.nodes {
            let Some(other) = &node.neighbour else { continue };
            assert_ne!(id, other);
            assert_eq!(layout.neighbour(other), Some(id.as_str()));
            assert_eq!(node.position, layout.nodes[other].position, "{id} and {other}");
        }
        layout
    }

    /// Where a node is on the plan, in metres.
    pub(crate) fn position(&self, node: &str) -> DVec2 {
        flat(self.nodes[node].position)
    }

    /// In inches of HO.
    pub(crate) fn height(&self, node: &str) -> f64 {
        self.nodes[node].position[1] / crate::plans::INCH
    }

    pub(crate) fn neighbour(&self, node: &str) -> Option<&str> {
        self.nodes[node].neighbour.as_deref()
    }

    pub(crate) fn piece(&self, index: usize) -> General {
        general(&self.document.pieces[index])
    }

    /// The sharpest corner at any joint, in radians.
    pub(crate) fn sharpest_joint(&self) -> f64 {
        let mut leaving: BTreeMap<&str, Vec<DVec2>> = BTreeMap::new();
        for Edge { nodes: [a, b], headings, .. } in self.edges.values() {
            leaving.entry(a).or_default().push(-headings[0]);
            leaving.entry(b).or_default().push(headings[1]);
        }
        let joints = leaving.iter().filter_map(|(node, own)| Some((own, &leaving[self.neighbour(node)?])));
        let corners =
            joints.flat_map(|(own, other)| own.iter().flat_map(|a| other.iter().map(|b| angle(*a, -*b).abs())));
        corners.fold(0.0, f64::max)
    }
}

fn general(piece: &Piece) -> General {
    let section = match piece {
        Piece::General(general) => return general.clone(),
        Piece::Section(section) => section,
        other => panic!("an import has no {other:?}"),
    };
    let mut nodes = vec![GeneralNode::new("A", section.vector_a), GeneralNode::new("B", section.vector_b)];
    nodes[0].neighbour.clone_from(&section.neighbour_a);
    nodes[1].neighbour.clone_from(&section.neighbour_b);
    let mut edge = GeneralEdge::new("0", "A", "B");
    edge.arcs.push(Arc::new(section.vector_i, section.vector_b));
    General::new(&section.obj_id, nodes, vec![edge])
}

fn check_states(piece: &General) {
    assert!((piece.state as usize) < piece.states.len().max(1));
    let all: Vec<String> = piece.edges.iter().map(|edge| edge.name.clone()).collect();
    let states =
        if piece.states.is_empty() { vec![&all] } else { piece.states.iter().map(|state| &state.edges).collect() };
    for open in &states {
        let edges = piece.edges.iter().filter(|edge| open.contains(&edge.name));
        let nodes: BTreeSet<&String> = edges.flat_map(|edge| [&edge.node_a, &edge.node_b]).collect();
        assert_eq!(nodes.len(), 2 * open.len(), "{} opens two edges at one node", piece.obj_id);
    }
    assert!(all.iter().all(|edge| states.iter().any(|open| open.contains(edge))), "{} has a closed edge", piece.obj_id);
}

fn measure(nodes: [String; 2], [start, end]: [[f64; 3]; 2], arcs: &[Arc]) -> Edge {
    let straight = [Arc::new(None, end)];
    let arcs = if arcs.is_empty() { &straight } else { arcs };
    assert_eq!(arcs.last().map(|arc| arc.vector_b), Some(end));
    let mut edge = Edge { nodes, length: 0.0, headings: [DVec2::ZERO; 2], corner: 0.0 };
    let mut a = flat(start);
    for (index, arc) in arcs.iter().enumerate() {
        let b = flat(arc.vector_b);
        let i = arc.vector_i.map_or(a.midpoint(b), flat);
        assert!(a.distance(i).min(i.distance(b)).min(a.distance(b)) > 1e-9, "an arc's points coincide at {a}");
        let half_turn = angle(i - a, b - i);
        let [first, last] = [-half_turn, half_turn].map(|turn| DVec2::from_angle(turn).rotate((b - a).normalize()));
        if index == 0 {
            edge.headings[0] = first;
        } else {
            edge.corner = edge.corner.max(angle(edge.headings[1], first).abs());
        }
        edge.headings[1] = last;
        edge.length += a.distance(b) * if half_turn == 0.0 { 1.0 } else { half_turn / half_turn.sin() };
        a = b;
    }
    edge
}

fn flat([x, _, z]: [f64; 3]) -> DVec2 {
    DVec2::new(x, -z)
}

fn angle(from: DVec2, to: DVec2) -> f64 {
    from.perp_dot(to).atan2(from.dot(to))
}
