//! The quad graph: which node may follow which, how far round the lap each is, and where a point lies along it.
//!
//! Invariants: every node is reached from node 0 and has a successor, and every cycle passes through node 0.

use glam::DVec3;
use highball_protocol::{Code, Problem, limits};
use rstar::{AABB, PointDistance, RTree, RTreeObject};
use smallvec::SmallVec;

use crate::check::{self, Within};

/// Points whose offsets differ by no more than this are equally close.
const TIE: f64 = 1e-9;

pub(in crate::roads) struct Graph {
    pub(super) nodes: Vec<Node>,
    /// The length of the longest lap.
    pub(in crate::roads) lap: f64,
    edges: RTree<Edge>,
}

pub(super) struct Node {
    pub(super) centre: DVec3,
    pub(super) successors: SmallVec<[u32; 2]>,
    /// By the longest way, so that it rises along every way.
    pub(super) distance: f64,
}

struct Edge {
    ends: [DVec3; 2],
    distances: [f64; 2],
}

/// The point of one edge that is closest to some other.
#[derive(Clone, Copy)]
pub(in crate::roads) struct Closest {
    pub(in crate::roads) point: DVec3,
    pub(in crate::roads) offset: f64,
    pub(in crate::roads) distance: f64,
    /// The distances of the edge's ends.
    pub(in crate::roads) between: [f64; 2],
}

impl Edge {
    fn closest(&self, to: DVec3) -> Closest {
        let ([from, end], [low, high]) = (self.ends, self.distances);
        let share = ((to - from).dot(end - from) / from.distance_squared(end).max(1e-18)).clamp(0.0, 1.0);
        let point = from.lerp(end, share);
        Closest { point, offset: point.distance(to), distance: low + (high - low) * share, between: self.distances }
    }
}

impl RTreeObject for Edge {
    type Envelope = AABB<[f64; 3]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(self.ends[0].into(), self.ends[1].into())
    }
}

impl PointDistance for Edge {
    fn distance_2(&self, point: &[f64; 3]) -> f64 {
        self.closest((*point).into()).point.distance_squared((*point).into())
    }
}

fn fault(detail: String) -> Problem {
    Problem::new(Code::BadGraph, detail)
}

impl Graph {
    pub(super) fn new(centres: Vec<DVec3>, edges: &[[u32; 2]]) -> Result<Self, Problem> {
        let node = |centre| Node { centre, successors: SmallVec::new(), distance: 0.0 };
        let mut nodes: Vec<_> = centres.into_iter().map(node).collect();
        if nodes.is_empty() {
            return Err(fault("a road needs nodes".to_owned()));
        }
        check::each("edges", edges, |_, &[from, to]| {
            if from.max(to) as usize >= nodes.len() {
                return Err(fault(format!(
                    "there is no node {}: there are {}, counted from 0",
                    from.max(to),
                    nodes.len()
                )));
            }
            let successors = &mut nodes[from as usize].successors;
            successors.push(to);
            check::at_most(successors.len(), limits::SUCCESSORS, &format!("edges from node {from}"))
        })?;
        check_reach(&nodes).within("edges")?;
        let lap = measure(&mut nodes).within("edges")?;
        if lap < limits::LEAST_LAP {
            return Err(fault(format!(
                "a lap must be at least {} m long, and this one is {lap:.1} m",
                limits::LEAST_LAP
            )));
        }

        let edge = |&[from, to]: &[u32; 2]| {
            let (start, end) = (&nodes[from as usize], &nodes[to as usize]);
            Edge {
                ends: [start.centre, end.centre],
                distances: [start.distance, if to == 0 { lap } else { end.distance }],
            }
        };
        Ok(Self { edges: RTree::bulk_load(edges.iter().map(edge).collect()), nodes, lap })
    }

    /// For each edge, the nearest first.
    pub(in crate::roads) fn around(&self, point: DVec3) -> impl Iterator<Item = Closest> {
        self.edges.nearest_neighbor_iter(point.into()).map(move |edge| edge.closest(point))
    }

    /// The closest point of any edge. Among equals, it is the one nearest round the lap to `previous`, or the earliest.
    pub(in crate::roads) fn locate(&self, point: DVec3, previous: Option<f64>) -> Closest {
        let mut around = self.around(point).map(|found| Closest { distance: found.distance % self.lap, ..found });
        let nearest = around.next().expect("every node has an edge");
        let cost = |found: &Closest| previous.map_or(found.distance, |from| self.way(from, found.distance).abs());
        let equals = around.take_while(|found| found.offset <= nearest.offset + TIE);
        equals.fold(nearest, |best, found| if cost(&found) < cost(&best) { found } else { best })
    }

    /// From one distance to another, the short way round the lap.
    pub(in crate::roads) fn way(&self, from: f64, to: f64) -> f64 {
        to - from - ((to - from) / self.lap).round() * self.lap
    }
}

fn check_reach(nodes: &[Node]) -> Result<(), Problem> {
    let (mut is_reached, mut waiting) = (vec![false; nodes.len()], vec![0]);
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[node as usize], true) {
            waiting.extend(&nodes[node as usize].successors);
        }
    }
    if let Some(node) = nodes.iter().position(|node| node.successors.is_empty()) {
        return Err(fault(format!("node {node} is a dead end: no edge leaves it")));
    }
    match is_reached.iter().position(|is_reached| !is_reached) {
        Some(node) => Err(fault(format!("node {node} cannot be reached from node 0"))),
        None => Ok(()),
    }
}

/// Gives each node its distance once all that lead to it have theirs, and gives the lap's length.
fn measure(nodes: &mut [Node]) -> Result<f64, Problem> {
    let mut unmeasured_before = vec![0_usize; nodes.len()];
    nodes
        .iter()
        .flat_map(|node| &node.successors)
        .filter(|&&to| to != 0)
        .for_each(|&to| unmeasured_before[to as usize] += 1);
    let (mut lap, mut ready) = (0.0_f64, vec![0]);
    while let Some(from) = ready.pop() {
        for to in nodes[from].successors.clone().into_iter().map(|to| to as usize) {
            let distance = nodes[from].distance + nodes[from].centre.distance(nodes[to].centre);
            if to == 0 {
                lap = lap.max(distance);
                continue;
            }
            nodes[to].distance = nodes[to].distance.max(distance);
            unmeasured_before[to] -= 1;
            ready.extend((unmeasured_before[to] == 0).then_some(to));
        }
    }
    let Some(stuck) = unmeasured_before.iter().position(|&count| count > 0) else { return Ok(lap) };

    // What is left lies on a cycle or after one, so going backwards through it ends up on the cycle.
    let mut before = vec![0; nodes.len()];
    for (from, node) in nodes.iter().enumerate().filter(|&(from, _)| unmeasured_before[from] > 0) {
        node.successors.iter().for_each(|&to| before[to as usize] = from);
    }
    let on_cycle = nodes.iter().fold(stuck, |node, _| before[node]);
    let to = nodes.iter().fold((on_cycle, on_cycle), |(least, node), _| (least.min(node), before[node])).0;
    Err(fault(format!("the edge from node {} to node {to} closes a loop that does not pass node 0", before[to])))
}
