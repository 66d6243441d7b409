//! Closes the gaps between joined nodes, which plans of sectional track are full of.
//!
//! Short pieces have no room to bend, so they slide together whole. Then the two nodes of each joint move to one point,
//! and the longer track goes most of the way. It also takes most of the turn that smooths a kink.

use std::ops::RangeInclusive;

use glam::DVec2;
use highball_protocol::{Code, Problem};

use super::{Joint, NodeId, Plan, Route, turned};
use crate::bend::angle;

/// Ends that are further apart, in inches, are not meant to meet.
pub(crate) const WIDEST_GAP: f64 = 1.0;

/// A narrower gap is only the file's rounding.
const NARROWEST_GAP: f64 = 0.001;

/// A piece with a shorter route slides.
const SHORT_ROUTE: f64 = 1.5;

/// The part of a route's length by which one end may move. Both together can then neither cross nor fold it.
const GREATEST_MOVE: f64 = 0.25;

/// In radians. Less than the first is rounding; more than the second, 5°, is a corner that the plan means to have.
pub(super) const KINKS: RangeInclusive<f64> = 0.002..=0.088;

/// Joints left open get a warning each, up to this many.
const LISTED_OPEN_JOINTS: usize = 100;

/// What became of a plan's joints.
#[derive(Default)]
pub(crate) struct Healing {
    /// In metres.
    closed: Occurrences,
    /// In degrees, like the next.
    smoothed: Occurrences,
    corners: Occurrences,
    open: usize,
    listed: Vec<Problem>,
}

#[derive(Default)]
struct Occurrences {
    count: usize,
    greatest: f64,
    /// Of the greatest.
    line: usize,
}

impl Occurrences {
    fn note(&mut self, size: f64, line: usize) {
        self.count += 1;
        if size > self.greatest {
            (self.greatest, self.line) = (size, line);
        }
    }

    fn warning(&self, what: &str, greatest: String) -> Option<Problem> {
        let detail = format!("{what}: the plan has {}, {greatest}", self.count);
        (self.count > 0).then(|| Problem::new(Code::Adjusted, detail).on_line(self.line))
    }
}

impl Healing {
    /// Notes a joint that the plan has, or seems to have, and the layout will not.
    pub(crate) fn leave_open(&mut self, [one, other]: [&str; 2], line: usize, reason: &str) {
        self.open += 1;
        if self.open <= LISTED_OPEN_JOINTS {
            let other = if one == other { "itself" } else { other };
            let detail = format!("{one} is left unjoined to {other}, so trains stop there: {reason}");
            self.listed.push(Problem::new(Code::Adjusted, detail).on_line(line).about(one));
        }
    }

    pub(crate) fn into_warnings(self) -> Vec<Problem> {
        let Self { closed, smoothed, corners, open, listed: mut warnings } = self;
        if open > LISTED_OPEN_JOINTS {
            let detail = format!("more joints are left unjoined than are listed: {open} in all");
            warnings.push(Problem::new(Code::Adjusted, detail));
        }
        let sharpest = |kinks: &Occurrences| format!("the sharpest {:.1}°", kinks.greatest);
        let widest = format!("the widest {:.3} m at prototype size", closed.greatest);
        warnings.extend(closed.warning("track was moved to close gaps between joined ends", widest));
        warnings.extend(smoothed.warning("track was bent to smooth kinks at joints", sharpest(&smoothed)));
        warnings.extend(
            corners.warning("corners of over 5° are left as drawn, and trains will jolt there", sharpest(&corners)),
        );
        warnings
    }
}

impl Plan {
    /// Afterwards the two nodes of every joint coincide. Joints that cannot be closed are removed.
    pub(crate) fn heal(&mut self, healing: &mut Healing) {
        let drawn: Vec<(Joint, f64)> =
            self.joints.iter().map(|joint| (*joint, self.gap(joint.nodes).length())).collect();
        self.joints = drawn.iter().filter(|(_, gap)| *gap <= WIDEST_GAP).map(|(joint, _)| *joint).collect();
        self.slide_short_pieces();
        self.joints.clear();
        for (joint, gap) in drawn {
            let metres = gap * self.metres_per_inch;
            if gap <= WIDEST_GAP && self.close(joint.nodes) {
                self.joints.push(joint);
                if gap >= NARROWEST_GAP {
                    healing.closed.note(metres, joint.line);
                }
                self.smooth(joint, healing);
            } else {
                let reason =
                    format!("the ends are {metres:.2} m apart at prototype size, too far for this track to bend");
                healing.leave_open(joint.nodes.map(|id| self.pieces[id.piece].obj_id.as_str()), joint.line, &reason);
            }
        }
    }

    fn gap(&self, [from, to]: [NodeId; 2]) -> DVec2 {
        self.position(to) - self.position(from)
    }

    /// Moves both nodes to one point, if their routes have the room.
    fn close(&mut self, nodes: [NodeId; 2]) -> bool {
        let (gap, [near, far]) = (self.gap(nodes), nodes.map(|id| self.room(id)));
        let share = self.share(nodes);
        let fits = gap.length() * share <= near * GREATEST_MOVE && gap.length() * (1.0 - share) <= far * GREATEST_MOVE;
        if fits {
            let meeting = self.position(nodes[0]) + gap * share;
            for id in nodes {
                self.node_mut(id).position = meeting;
            }
        }
        fits
    }

    fn smooth(&mut self, Joint { nodes, line }: Joint, healing: &mut Healing) {
        let [one, other] = nodes.map(|id| {
            let mut tips =
                self.pieces[id.piece].routes.iter().flat_map(|route| route.nodes.into_iter().zip(route.path.tips()));
            tips.find(|(node, _)| *node == id.node).map_or(DVec2::ZERO, |(_, (_, leaving))| leaving)
        });
        let (kink, share) = (angle(one, -other), self.share(nodes));
        if kink.abs() > *KINKS.end() {
            return healing.corners.note(kink.abs().to_degrees(), line);
        }
        let outward = turned(one, kink * share);
        (self.node_mut(nodes[0]).outward, self.node_mut(nodes[1]).outward) = (Some(outward), Some(-outward));
        if KINKS.contains(&kink.abs()) {
            healing.smoothed.note(kink.abs().to_degrees(), line);
        }
    }

    /// The first node's part in a change. Sharing by the squares of the lengths gives both sides the same curvature.
    fn share(&self, nodes: [NodeId; 2]) -> f64 {
        let [near, far] = nodes.map(|id| self.room(id));
        near * near / (near * near + far * far)
    }

    /// The length of the shortest route that ends at the node. A turntable's bridge cannot bend at all.
    fn room(&self, id: NodeId) -> f64 {
        if self.pieces[id.piece].is_turntable {
            return 0.0;
        }
        let routes = self.pieces[id.piece].routes.iter().filter(|route| route.nodes.contains(&id.node));
        routes.map(|route| route.path.length()).fold(f64::INFINITY, f64::min)
    }

    /// Closes up each run of short pieces, then centres it between the longer track around it.
    fn slide_short_pieces(&mut self) {
        let mut joints_of = vec![Vec::new(); self.pieces.len()];
        for Joint { nodes: [one, other], .. } in &self.joints {
            joints_of[one.piece].push([*one, *other]);
            joints_of[other.piece].push([*other, *one]);
        }
        let is_short = |route: &Route| route.path.length() < SHORT_ROUTE;
        let short: Vec<bool> = self.pieces.iter().map(|piece| piece.routes.iter().any(is_short)).collect();
        let mut waiting = short.clone();
        for first in 0..self.pieces.len() {
            if !waiting[first] {
                continue;
            }
            let run = self.close_up_run(first, &joints_of, &mut waiting);
            let outer = run.iter().flat_map(|piece| &joints_of[*piece]).filter(|[_, other]| !short[other.piece]);
            let (total, count) =
                outer.fold((DVec2::ZERO, 0.0), |(total, count), nodes| (total + self.gap(*nodes), count + 1.0));
            for piece in run {
                self.slide(piece, total / f64::max(count, 1.0));
            }
        }
    }

    /// Pulls the waiting pieces that are connected to `first` up against it, and gives them all.
    fn close_up_run(&mut self, first: usize, joints_of: &[Vec<[NodeId; 2]>], waiting: &mut [bool]) -> Vec<usize> {
        let (mut run, mut done) = (vec![first], 0);
        waiting[first] = false;
        while let Some(&piece) = run.get(done) {
            for &[own, other] in &joints_of[piece] {
                // Gaps add up along a run, which must not carry a piece far from where it was drawn.
                let pull = self.gap([other, own]);
                if waiting[other.piece] && pull.length() <= WIDEST_GAP {
                    waiting[other.piece] = false;
                    self.slide(other.piece, pull);
                    run.push(other.piece);
                }
            }
            done += 1;
        }
        run
    }

    fn slide(&mut self, piece: usize, by: DVec2) {
        for node in &mut self.pieces[piece].nodes {
            node.position += by;
        }
    }
}
