//! Raising and lowering joints.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Code, Problem, Vector, document::Piece, limits};

use super::draft::Draft;
use crate::{
    catalogue::{Bend, LevelPose},
    check::{self, Within},
    geometry::{Curve, Span},
    track::{NodeId, PieceId, Track},
};

/// Plans are full of insulators and make-up pieces, which move whole like turnouts.
const SHORTEST_SLOPE: f64 = 4.0;

impl Draft<'_> {
    pub(super) fn set_height(&mut self, node: &str, height: f64) -> Result<(), Problem> {
        let node = self.track.find_node(node).within("node")?;
        let height = check::in_range("height", height, -limits::COORDINATE..=limits::COORDINATE)?;
        self.raise(vec![(node, height - self.track[node].position.y)])
    }

    /// Moves nodes up, each by its own amount. Their neighbours go with them, and so does all of a piece that cannot slope.
    pub(super) fn raise(&mut self, wanted: Vec<(NodeId, f64)>) -> Result<(), Problem> {
        let (track, mut rises, mut pieces) = (&self.track, BTreeMap::new(), BTreeSet::new());
        let most = limits::PIECES_RAISED + wanted.len();
        let mut waiting = VecDeque::from(wanted);
        while let Some((joint, rise)) = waiting.pop_front() {
            for node in [joint].into_iter().chain(track[joint].neighbour) {
                let piece = &track[track[node].piece];
                rises.entry(node).or_insert(rise);
                if pieces.insert((piece.ordinal, track[node].piece)) && !can_slope(track, piece) {
                    waiting.extend(piece.nodes.iter().map(|&node| (node, rise)));
                }
            }
            if pieces.len() > most {
                let detail = format!("more than {} pieces would move with this joint", limits::PIECES_RAISED);
                return Err(Problem::new(Code::TooMany, detail));
            }
        }

        let slope = |piece: PieceId| {
            let edge = &self.track[self.track[piece].edges[0]];
            let rise = |node: &NodeId| rises.get(node).copied().unwrap_or_default();
            let nodes = self.track[piece].nodes.iter().map(rise).collect();
            let slope = Slope { curve: edge.curve.clone(), ends: edge.nodes().each_ref().map(rise), nodes };
            slope.check().map(|()| (piece, slope)).map_err(|problem| problem.about(self.track[piece].obj_id()))
        };
        let slopes = pieces.into_iter().map(|(_, piece)| slope(piece)).collect::<Result<Vec<_>, _>>()?;
        let mut reshaped = Vec::from_iter(slopes.into_iter().map(|(piece, slope)| slope.apply(self.lift(piece))));
        reshaped.iter_mut().for_each(|piece| piece.change_settings(|settings| settings.raised = true));
        self.lay_all(reshaped).map(drop)
    }
}

pub(super) fn can_slope(track: &Track, piece: &crate::track::Piece) -> bool {
    piece.is_plain() && track[piece.edges[0]].curve.length() >= SHORTEST_SLOPE
}

/// How far each part of one piece rises.
struct Slope {
    /// Of its first edge. On a piece with more, everything rises alike.
    curve: Curve,
    /// At that edge's A and B.
    ends: [f64; 2],
    /// In the piece's own order.
    nodes: Vec<f64>,
}

impl Slope {
    fn climb(&self) -> f64 {
        self.curve.position(self.curve.length()).y - self.curve.position(0.0).y
    }

    /// Track that is too steep already may be eased.
    fn check(&self) -> Result<(), Problem> {
        let (before, after) = (self.climb(), self.climb() + self.ends[1] - self.ends[0]);
        let run = (self.curve.length().powi(2) - before * before).max(0.0).sqrt();
        if after.abs() <= before.abs() + 1e-9 { Ok(()) } else { Bend::straight(run).check_gradient(after) }
    }

    fn apply(&self, mut piece: Piece) -> Piece {
        let ([a, b], length) = (self.ends, self.curve.length());
        let lift = |point: &mut Vector, share: f64| point[1] += a + (b - a) * share;
        if let Piece::Section(section) = &piece
            && a != b
            && let Some(mut helix) = self.as_helix(&section.obj_id)
        {
            helix.change_settings(|settings| *settings = piece.settings());
            helix.neighbours_mut().into_iter().zip(piece.neighbours_mut()).for_each(|(new, old)| *new = old.take());
            return helix;
        }
        match &mut piece {
            Piece::Section(section) => {
                lift(&mut section.vector_a, 0.0);
                section.vector_i.iter_mut().for_each(|point| lift(point, 0.5));
                lift(&mut section.vector_b, 1.0);
            }
            Piece::Helix(helix) => (helix.vector_a[1], helix.rise) = (helix.vector_a[1] + a, helix.rise + b - a),
            Piece::Easement(easement) => {
                let along = DVec3::from(easement.along_a).normalize();
                let ahead = (DVec3::from(easement.vector_b) - DVec3::from(easement.vector_a)).dot(along);
                easement.along_a = (along * ahead + DVec3::Y * (b - a)).normalize().to_array();
                lift(&mut easement.vector_a, 0.0);
                lift(&mut easement.vector_b, 1.0);
            }
            Piece::Path(path) => {
                let starts = (0..self.curve.spans().len()).step_by(2).map(|index| self.curve.span(index).0);
                path.points.iter_mut().zip(starts.chain([length])).for_each(|(point, ess)| lift(point, ess / length));
            }
            Piece::TurnoutLeft(turnout) | Piece::TurnoutRight(turnout) => {
                [&mut turnout.vector_a, &mut turnout.vector_b0].into_iter().for_each(|point| lift(point, 0.0));
            }
            Piece::General(general) => {
                general.nodes.iter_mut().zip(&self.nodes).for_each(|(node, rise)| node.position[1] += rise);
                for edge in &mut general.edges {
                    for (index, arc) in edge.arcs.iter_mut().enumerate() {
                        let (start, span) = self.curve.span(index.min(self.curve.spans().len() - 1));
                        arc.vector_i.iter_mut().for_each(|point| lift(point, (start + span.length() / 2.0) / length));
                        lift(&mut arc.vector_b, (start + span.length()) / length);
                    }
                }
            }
            _ => {}
        }
        piece
    }

    /// An arc through three points at new heights would be a tilted circle, whose gradient varies.
    fn as_helix(&self, id: &str) -> Option<Piece> {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|share| self.curve.at(self.curve.length() * share));
        let [a, i, b] = [start, middle, end].map(|sample| sample.position.with_y(0.0));
        let plan = Span::through(a, Some(i), b).ok().filter(|plan| plan.curvature() > 1.0 / limits::RADIUS.end())?;
        let side = (b - i).xz().perp_dot((i - a).xz()).signum();
        let pose = LevelPose::from(plan.at(0.0)).raised(start.position.y + self.ends[0]);
        let bend = Bend { curvature: side * plan.curvature(), length: plan.length() };
        let rise = self.climb() + self.ends[1] - self.ends[0];
        Some(pose.piece(id, bend, rise, [start, end].map(|end| end.cross_slope())))
    }
}
