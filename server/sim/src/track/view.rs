//! The track as clients see it.

use highball_protocol::{Problem, Vector, document, limits, track as view};

use super::{EdgeId, Piece, PieceId, Track};
use crate::geometry::{Span, rails::PathRails};

impl Track {
    /// The whole graph, and the scenery.
    pub fn describe(&self, with_geometry: bool) -> view::Track {
        let mut track = self.describe_pieces(&self.pieces_as_laid(), with_geometry);
        track.scenery = self.scenery().cloned().collect();
        track
    }

    /// With geometry, track elements grow longer if that is what it takes to keep within the limit.
    pub(super) fn describe_pieces(&self, pieces: &[PieceId], with_geometry: bool) -> view::Track {
        let share = (limits::ELEMENTS_PER_REPLY as f64 / self.elements(pieces) as f64).min(1.0);
        let pieces = || pieces.iter().map(|&piece| &self[piece]);
        let nodes = pieces().flat_map(|piece| &piece.nodes).map(|&node| {
            view::Node::new(self[node].obj_id.clone(), self[node].position.to_array(), self.neighbour_name(node))
        });
        let edges = pieces().flat_map(|piece| &piece.edges).map(|&id| {
            let (edge, piece) = (&self[id], self.piece_of(id));
            let [a, b] = edge.nodes().map(|node| self[node].obj_id.clone());
            let mut described = view::Edge::new(edge.obj_id.clone(), piece.obj_id().to_owned(), a, b, edge.length.si());
            (described.fouling_points, described.is_path) = (self.describe_fouling(id), piece.is_path());
            (described.layer, described.tunnel) = (piece.settings.layer.clone(), piece.settings.tunnel);
            let elements = ((edge.curve.elements() as f64 * share) as usize).max(1);
            described.geometry = with_geometry.then(|| edge.curve.describe(elements));
            described
        });
        let switches = pieces().filter(|piece| piece.has_switch()).map(|piece| self.describe_switch(piece));
        view::Track::new(nodes.collect(), edges.collect(), switches.collect())
    }

    /// How many track elements some pieces have.
    pub(crate) fn elements(&self, pieces: &[PieceId]) -> usize {
        pieces.iter().flat_map(|&piece| &self[piece].edges).map(|&edge| self[edge].curve.elements()).sum()
    }

    pub(crate) fn describe_fouling(&self, edge: EdgeId) -> Vec<f64> {
        self.fouling_points(edge).into_iter().map(|ess| ess.si()).collect()
    }

    fn describe_switch(&self, piece: &Piece) -> view::Switch {
        let mut open_edges = vec![Vec::new(); piece.state_names.len()];
        for edge in piece.edges.iter().map(|&edge| &self[edge]) {
            edge.open_in.iter().for_each(|&state| open_edges[state as usize].push(edge.obj_id.clone()));
        }
        let (piece_id, names) = (piece.obj_id().to_owned(), piece.state_names.clone());
        let mut switch = view::Switch::new(piece.switch_id(), piece_id, piece.states(), names, open_edges);
        switch.turntable = piece.is_turntable();
        switch.reversed_states = (0..piece.states()).filter(|&state| piece.is_reversed_in(state)).collect();
        switch
    }

    /// One edge's shape.
    pub fn edge_geometry(&self, obj_id: &str) -> Result<view::EdgeGeometry, Problem> {
        let edge = &self[self.find_edge(obj_id)?];
        let mut geometry = edge.curve.describe(edge.curve.elements());
        if let document::Piece::Path(path) = &*self[edge.piece].definition {
            geometry.rails = PathRails::of(path)?.describe();
        }
        Ok(geometry)
    }

    /// One edge's exact shape: where it starts, and its arcs and straights from there to node B.
    pub fn arcs(&self, obj_id: &str) -> Result<(Vector, Vec<document::Arc>), Problem> {
        let curve = &self[self.find_edge(obj_id)?].curve;
        Ok((curve.position(0.0).to_array(), curve.spans().map(Span::definition).collect()))
    }

    /// How an axle would lie there, without rounding `ess` to micrometres.
    pub fn pose(&self, edge: &str, ess: f64, is_a_to_b: bool, absolut_inverse: bool) -> Result<view::Pose, Problem> {
        let edge = &self[self.find_edge(edge)?];
        let transformation = edge.curve.at(edge.check_ess(ess)?).transformation(is_a_to_b != absolut_inverse);
        Ok(view::Pose::new(transformation, transformation.to_x3d()))
    }
}
