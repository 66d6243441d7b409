//! Gets new track past other track, by a crossing or a bridge.

use std::f64::consts::PI;

use highball_protocol::{Problem, building::Meeting, limits};

use super::{
    cutting::LiftedEdge,
    draft::{Collision, Draft},
};
use crate::{
    catalogue::{BRIDGE_HEIGHT, Bend, GeneralBuilder, LevelPose},
    track::{EdgeId, NodeId, PieceId},
};

/// How far a crossing, or a bridge's deck, reaches on each side of the meeting.
const REACH: f64 = 10.0;
const RAMP: f64 = 40.0;
/// Radians.
const SHALLOWEST_CROSSING: f64 = PI / 18.0;
/// How far apart in height the routes of a crossing may be.
const CROSSING_STEP: f64 = 0.3;
const ROUTES_PER_CROSSING: usize = 13;

impl Draft<'_> {
    /// Deals with each collision in turn. Any that is left is refused when the draft is inspected.
    pub(super) fn cross_or_bridge(&mut self, meeting: Option<Meeting>) -> Result<(), Problem> {
        let Some(meeting) = meeting else { return Ok(()) };
        for _ in 0..limits::MEETINGS {
            let Some(collision) = self.find_collision()?.map(|collision| self.closest(collision)) else { break };
            if meeting == Meeting::Crossing { self.cross(collision) } else { self.bridge(collision) }?;
        }
        Ok(())
    }

    /// From where two edges first touch to where they are closest, seen from above.
    fn closest(&self, Collision { edges, mut ess }: Collision) -> Collision {
        let curves = edges.map(|edge| &self.track[edge].curve);
        for _ in 0..64 {
            for (side, curve) in curves.iter().enumerate() {
                let (here, there) = (curve.at(ess[side]), curves[1 - side].position(ess[1 - side]));
                let ahead = (there - here.position).with_y(0.0).dot(here.along);
                ess[side] = (ess[side] + ahead).clamp(0.0, curve.length());
            }
        }
        Collision { edges, ess }
    }

    /// Fouling follows a crossing's routes beyond the piece, so it need not hold all the track that touches.
    fn cross(&mut self, collision @ Collision { edges, ess }: Collision) -> Result<(), Problem> {
        let [one, other] = [0, 1].map(|side| self.track[edges[side]].curve.at(ess[side]));
        let (angle, pieces) = (one.along.angle_between(other.along), edges.map(|edge| self.track.piece_of(edge)));
        let refuse = |reason| Err(self.refusal(collision, &format!(", and there can be no crossing: {reason}")));
        if (one.position.y - other.position.y).abs() > CROSSING_STEP {
            return refuse("they are at different heights");
        } else if angle.min(PI - angle) < SHALLOWEST_CROSSING {
            return refuse("they meet at less than 10°");
        } else if pieces.iter().any(|piece| piece.has_switch() || piece.is_path())
            || pieces[0].ordinal == pieces[1].ordinal
            || pieces[0].edges.len() + pieces[1].edges.len() > ROUTES_PER_CROSSING
        {
            return refuse("it takes two pieces of plain track");
        }

        let stem = pieces[0].obj_id().to_owned();
        let mut parts = self.lift_around(edges[0], ess[0])?;
        parts.extend(self.lift_around(edges[1], ess[1])?);
        let id = if self.track.find_piece(&stem).is_ok() { self.sibling_id(&stem) } else { stem };
        let mut crossing = GeneralBuilder::new(&id, Some("Crossing"));
        for (part, first) in parts.iter().zip((b'A'..).step_by(2)) {
            let names = [first, first + 1].map(|letter| char::from(letter).to_string());
            crossing = crossing.edge([&names[0], &names[1]], &part.spans);
        }
        self.fill(crossing.finish(), parts).map(drop)
    }

    /// The plain track round one place, or every route of a crossing.
    fn lift_around(&mut self, edge: EdgeId, ess: f64) -> Result<Vec<LiftedEdge>, Problem> {
        let (track, piece) = (&self.track, self.track[edge].piece);
        if track[piece].is_plain() {
            return Ok(vec![self.cut(edge, ess - REACH, ess + REACH)?]);
        }
        let part = |&edge: &EdgeId| LiftedEdge {
            spans: track[edge].curve.spans().copied().collect(),
            neighbours: track[edge].nodes().map(|node| track.neighbour_name(node)),
            settings: track[piece].settings.clone(),
        };
        let parts = track[piece].edges.iter().map(part).collect();
        self.lift(piece);
        Ok(parts)
    }

    fn bridge(&mut self, collision @ Collision { edges, ess }: Collision) -> Result<(), Problem> {
        let height = self.track[edges[1]].curve.position(ess[1]).y + BRIDGE_HEIGHT;
        let no_room = self.refusal(collision, ", and there is not enough plain track before and after it for a bridge");
        let mut deck = self.track[edges[0]].piece;
        if !self.track[deck].is_plain() || edges[0] == edges[1] {
            return Err(no_room);
        }
        if self.track[edges[0]].curve.length() > RAMP && !self.track[deck].is_path() {
            deck = self.split_off(edges[0], ess[0] - REACH, ess[0] + REACH)?;
        }

        let mut rises = Vec::new();
        for end in self.track[deck].nodes.clone() {
            let joints = self.ramp(deck, end)?;
            let (foot, length) = joints[joints.len() - 1];
            let climb = height - self.track[foot].position.y;
            Bend::straight(length).check_gradient(climb.max(0.0)).map_err(|_| no_room.clone())?;
            for (node, distance) in joints {
                let rise = height - climb * distance / length - self.track[node].position.y;
                rises.extend((rise > 1e-6).then_some((node, rise)));
            }
        }
        self.raise(rises)
    }

    /// The joints from one end of a deck to the foot of its ramp, each with its distance. An open end gets more track.
    fn ramp(&mut self, deck: PieceId, mut node: NodeId) -> Result<Vec<(NodeId, f64)>, Problem> {
        let (mut joints, mut distance) = (vec![(node, 0.0)], 0.0);
        while distance < RAMP - 1e-6 && joints.len() < limits::PIECES_RAISED / 2 {
            if let Some(outward) = self.track.outward(node).filter(|_| self.track[node].neighbour.is_none()) {
                let (pose, bend) = (LevelPose::from(outward), Bend::straight((RAMP - distance).max(REACH)));
                let id = self.sibling_id(self.track[deck].obj_id());
                self.lay(pose.piece(&id, bend, 0.0, [outward.cross_slope(), 0.0]))?;
                if self.far_end.is_some_and(|far_end| (far_end - pose.position).with_y(0.0).length() < 0.01) {
                    self.far_end = Some(pose.after(bend).position);
                }
            }
            let next = self.track[node].neighbour.map(|next| &self.track[next]);
            let next = next.filter(|next| next.piece != deck && self.track[next.piece].is_plain());
            let Some(&exit) = next.and_then(|next| next.exits.first()) else { break };
            let (far, length) = self.track.node_ahead(exit);
            (node, distance) = (far, distance + length.si());
            joints.push((node, distance));
        }
        Ok(joints)
    }
}
