//! The line that traffic follows: the graph's edges, led through the middle of each joint and cut into short links.
//!
//! Waypoint `i` is node `i`, and the rest lie between nodes. Lengths here are in plan.

use glam::{DVec2, DVec3, Vec3Swizzles};
use highball_protocol::{Code, Problem, limits};
use rstar::{AABB, RTree, primitives::GeomWithData};
use smallvec::SmallVec;

use super::{Quad, graph::Graph, surface};

const LONGEST_LINK: f64 = 2.0;
/// Quads whose ends are no further apart than this are joined there.
const JOINT_GAP: f64 = 1.0;
/// Places that are tried for an oncoming lane. A road is two-way if an eighth of them have one.
const SIDE_SAMPLES: usize = 64;

pub(crate) struct Lanes {
    pub(crate) waypoints: Vec<Waypoint>,
    /// The waypoints that first successors lead through, from the start.
    pub(crate) main: Vec<u32>,
    pub(crate) length: f64,
    /// Of a two-way road, the side away from oncoming traffic: 1 for the right, and -1 for the left.
    pub(crate) verge: Option<f64>,
    index: RTree<GeomWithData<[f64; 2], u32>>,
}

pub(crate) struct Waypoint {
    pub(crate) position: DVec3,
    pub(crate) up: DVec3,
    pub(crate) half_width: f64,
    /// Round the lap, as the graph measures it.
    pub(crate) distance: f64,
    /// Never empty.
    pub(crate) links: SmallVec<[LaneLink; 1]>,
}

#[derive(Clone, Copy)]
pub(crate) struct LaneLink {
    pub(crate) to: u32,
    pub(crate) length: f64,
    /// A unit vector, or zero if the link has no length.
    pub(crate) direction: DVec2,
}

/// A waypoint, with what decides the way on from it. Nothing else does, so a car finds the way that it has looked along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct LaneRoute {
    pub(crate) waypoint: u32,
    /// It changes with each lap.
    pub(crate) seed: u32,
}

impl Lanes {
    /// `quads` has each node's.
    pub(super) fn new(graph: &Graph, quads: &[Quad], is_avoided: impl Fn(u32) -> bool) -> Result<Self, Problem> {
        let at_node = |(node, quad): (&super::graph::QuadNode, &Quad)| Waypoint {
            position: node.centre,
            up: surface::normal(quad),
            half_width: (quad[0].distance(quad[1]) + quad[2].distance(quad[3])) / 4.0,
            distance: node.distance,
            links: SmallVec::new(),
        };
        let waypoints = graph.nodes.iter().zip(quads).map(at_node).collect();
        let mut lanes = Self { waypoints, main: vec![0], length: 0.0, verge: None, index: RTree::new() };
        for (from, node) in graph.nodes.iter().enumerate() {
            let has_choice = node.successors.iter().any(|&to| !is_avoided(to));
            for &to in node.successors.iter().filter(|&&to| !(has_choice && is_avoided(to))) {
                let distance = if to == 0 { graph.lap } else { graph.nodes[to as usize].distance };
                lanes.join(from, joint(&quads[from], &quads[to as usize]), to as usize, distance)?;
            }
        }
        while let next @ 1.. = lanes[lanes.main[lanes.main.len() - 1]].links[0].to {
            lanes.main.push(next);
        }
        let entries = (0..).zip(&lanes.waypoints).map(|(id, it)| GeomWithData::new(it.position.xz().into(), id));
        lanes.index = RTree::bulk_load(entries.collect());
        lanes.verge = [1.0, -1.0].into_iter().find(|side| lanes.has_oncoming_lane(-side));
        Ok(lanes)
    }

    /// A road is kept as quads, which do not say whether it is two-way.
    fn has_oncoming_lane(&self, side: f64) -> bool {
        let samples = self.main.iter().step_by(self.main.len().div_ceil(SIDE_SAMPLES)).map(|&waypoint| &self[waypoint]);
        let has_one = |at: &&Waypoint| {
            let direction = at.links[0].direction;
            let beside = at.position + (direction.perp() * side * 2.0 * at.half_width).extend(0.0).xzy();
            self.around(beside).next().map(|other| &self[other]).is_some_and(|other| {
                other.position.distance(beside) < LONGEST_LINK && other.links[0].direction.dot(direction) < -0.9
            })
        };
        8 * samples.clone().filter(has_one).count() >= samples.count()
    }

    fn join(&mut self, from: usize, joint: Option<DVec3>, to: usize, end_distance: f64) -> Result<(), Problem> {
        let [(start, start_up, start_width), (end, end_up, end_width)] =
            [from, to].map(|node| &self.waypoints[node]).map(|it| (it.position, it.up, it.half_width));
        let (start_distance, via) = (self.waypoints[from].distance, joint.unwrap_or(start.midpoint(end)));
        let [first, second] = [start, end].map(|node| node.xz().distance(via.xz()));
        self.length += first + second;
        check_length(self.length)?;

        let (mut last, links) = (from, ((first + second) / LONGEST_LINK).ceil() as usize);
        for share in (1..links).map(|link| link as f64 / links as f64) {
            let along = share * (first + second);
            let position =
                if along < first { start.lerp(via, along / first) } else { via.lerp(end, (along - first) / second) };
            self.waypoints.push(Waypoint {
                position,
                up: start_up.lerp(end_up, share).normalize_or(DVec3::Y),
                half_width: start_width + (end_width - start_width) * share,
                distance: start_distance + (end_distance - start_distance) * share,
                links: SmallVec::new(),
            });
            self.link(last, self.waypoints.len() - 1);
            last = self.waypoints.len() - 1;
        }
        self.link(last, to);
        Ok(())
    }

    fn link(&mut self, from: usize, to: usize) {
        let run = (self.waypoints[to].position - self.waypoints[from].position).xz();
        let link = LaneLink { to: to as u32, length: run.length(), direction: run.normalize_or_zero() };
        self.waypoints[from].links.push(link);
    }

    /// The link that a car takes, and its route from the end of that.
    #[inline]
    pub(crate) fn onwards(&self, LaneRoute { waypoint, seed }: LaneRoute) -> (LaneLink, LaneRoute) {
        let link = match self[waypoint].links[..] {
            [only] => only,
            ref links => links[scramble(seed, waypoint) as usize % links.len()],
        };
        (link, LaneRoute { waypoint: link.to, seed: if link.to == 0 { scramble(seed, u32::MAX) } else { seed } })
    }

    /// Each waypoint from a route's own on, with the link that leaves it.
    pub(crate) fn along(&self, mut route: LaneRoute) -> impl Iterator<Item = (LaneRoute, LaneLink)> {
        std::iter::repeat_with(move || {
            let (link, next) = self.onwards(route);
            (std::mem::replace(&mut route, next), link)
        })
    }

    pub(crate) fn within(&self, area: AABB<[f64; 2]>) -> impl Iterator<Item = u32> {
        self.index.locate_in_envelope_intersecting(area).map(|entry| entry.data)
    }

    /// The nearest in plan first.
    pub(crate) fn around(&self, point: DVec3) -> impl Iterator<Item = u32> {
        self.index.nearest_neighbor_iter(point.xz().into()).map(|entry| entry.data)
    }

    pub(crate) fn envelope(&self) -> AABB<[f64; 2]> {
        self.index.root().envelope()
    }
}

impl std::ops::Index<u32> for Lanes {
    type Output = Waypoint;

    fn index(&self, waypoint: u32) -> &Waypoint {
        &self.waypoints[waypoint as usize]
    }
}

pub(crate) fn check_length(length: f64) -> Result<(), Problem> {
    if length <= limits::LANE_LENGTH {
        return Ok(());
    }
    Err(Problem::new(Code::TooMany, format!("a layout's roads may be {} km long in all", limits::LANE_LENGTH / 1e3)))
}

/// The middle of the end that two quads share, whichever way round each is driven.
fn joint(one: &Quad, other: &Quad) -> Option<DVec3> {
    let ends = |quad: &Quad| [quad[2].midpoint(quad[3]), quad[0].midpoint(quad[1])];
    let pairs = ends(one).into_iter().flat_map(|end| ends(other).map(|start| (end, start)));
    let (end, start) = pairs.min_by(|a, b| a.0.distance_squared(a.1).total_cmp(&b.0.distance_squared(b.1)))?;
    (end.distance(start) <= JOINT_GAP).then(|| end.midpoint(start))
}

pub(crate) fn scramble(seed: u32, salt: u32) -> u32 {
    let mut random = oorandom::Rand32::new(u64::from(seed) << 32 | u64::from(salt));
    // The first number of like seeds is alike.
    random.rand_u32();
    random.rand_u32()
}
