//! The track as clients see it.

use highball_protocol::{Problem, limits, track as view};

use super::{Piece, Track};

impl Track {
    /// The whole graph. With geometry, track elements grow longer if that is what it takes to keep within the limit.
    pub fn describe(&self, with_geometry: bool) -> view::Track {
        let wanted: usize = self.edges.iter().map(|edge| edge.curve.elements()).sum();
        let share = (limits::ELEMENTS_PER_REPLY as f64 / wanted as f64).min(1.0);

        let nodes = self.nodes.iter().map(|node| {
            let neighbour = node.neighbour.map(|other| self[other].obj_id.clone());
            view::Node::new(node.obj_id.clone(), node.position.to_array(), neighbour)
        });
        let edges = self.edges().map(|(id, edge)| {
            let [a, b] = [edge.node_a, edge.node_b].map(|node| self[node].obj_id.clone());
            let piece = self[edge.piece].obj_id().to_owned();
            let mut described = view::Edge::new(edge.obj_id.clone(), piece, a, b, edge.length.si());
            described.fouling_points = self.fouling_points(id).into_iter().map(|ess| ess.si()).collect();
            let elements = ((edge.curve.elements() as f64 * share) as usize).max(1);
            described.geometry = with_geometry.then(|| edge.curve.describe(elements));
            described
        });
        let switches = self.switches().map(|(_, piece)| self.describe_switch(piece));
        view::Track::new(nodes.collect(), edges.collect(), switches.collect())
    }

    fn describe_switch(&self, piece: &Piece) -> view::Switch {
        let mut open_edges = vec![Vec::new(); piece.state_names.len()];
        for edge in piece.edges.iter().map(|&edge| &self[edge]) {
            edge.open_in.iter().for_each(|&state| open_edges[state as usize].push(edge.obj_id.clone()));
        }
        let names = piece.state_names.clone();
        view::Switch::new(piece.switch_id(), piece.obj_id().to_owned(), piece.states(), names, open_edges)
    }

    /// One edge's shape.
    pub fn edge_geometry(&self, obj_id: &str) -> Result<view::EdgeGeometry, Problem> {
        let curve = &self[self.find_edge(obj_id)?].curve;
        Ok(curve.describe(curve.elements()))
    }

    /// How an axle would lie there, without rounding `ess` to micrometres.
    pub fn pose(&self, edge: &str, ess: f64, is_a_to_b: bool, absolut_inverse: bool) -> Result<view::Pose, Problem> {
        let edge = &self[self.find_edge(edge)?];
        let transformation = edge.curve.at(edge.check_ess(ess)?).transformation(is_a_to_b != absolut_inverse);
        Ok(view::Pose::new(transformation, transformation.to_x3d()))
    }
}
