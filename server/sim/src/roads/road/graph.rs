//! The quad graph: which node may follow which, how far round the lap each is, and where a point lies along it.
//!
//! Invariants: every node is reached from node 0 and has a successor, and every cycle passes through node 0.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Code, Problem, limits};
use pathfinding::directed::dfs::dfs_reach;
use rstar::{
    RTree,
    primitives::{GeomWithData, Line},
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::check::{self, Within};

/// Points whose offsets differ by no more than this are equally close.
const TIE: f64 = 1e-9;

pub(crate) struct Graph {
    pub(super) nodes: Vec<QuadNode>,
    /// The length of the longest lap.
    pub(crate) lap: f64,
    edges: Vec<QuadEdge>,
    /// In plan: a tree that split them by height too would have boxes that all overlap.
    index: RTree<GeomWithData<Line<[f64; 2]>, usize>>,
}

pub(super) struct QuadNode {
    pub(super) centre: DVec3,
    pub(super) successors: SmallVec<[u32; 2]>,
    /// By the longest way, so that it rises along every way.
    pub(super) distance: f64,
}

struct QuadEdge {
    ends: [DVec3; 2],
    distances: [f64; 2],
}

/// The point of one edge that is closest to some other.
#[derive(Clone, Copy)]
pub(crate) struct Closest {
    pub(crate) point: DVec3,
    pub(crate) offset: f64,
    pub(crate) distance: f64,
    /// The distances of the edge's ends.
    pub(crate) between: [f64; 2],
}

impl QuadEdge {
    fn closest(&self, to: DVec3) -> Closest {
        let ([from, end], [low, high]) = (self.ends, self.distances);
        let share = ((to - from).dot(end - from) / from.distance_squared(end).max(1e-18)).clamp(0.0, 1.0);
        let point = from.lerp(end, share);
        Closest { point, offset: point.distance(to), distance: low + (high - low) * share, between: self.distances }
    }
}

fn fault(detail: String) -> Problem {
    Problem::new(Code::BadGraph, detail)
}

impl Graph {
    pub(super) fn new(centres: Vec<DVec3>, edges: &[[u32; 2]]) -> Result<Self, Problem> {
        let node = |centre| QuadNode { centre, successors: SmallVec::new(), distance: 0.0 };
        let mut nodes: Vec<_> = centres.into_iter().map(node).collect();
        if nodes.is_empty() {
            return Err(fault("a road needs nodes".to_owned()));
        }
        check::each("edges", edges, |_, &[from, to]| {
            let (last, count) = (from.max(to), nodes.len());
            if last as usize >= count {
                return Err(fault(format!("there is no node {last}: there are {count}, counted from 0")));
            }
            let successors = &mut nodes[from as usize].successors;
            successors.push(to);
            check::at_most(successors.len(), limits::SUCCESSORS, &format!("edges from node {from}"))
        })?;
        check_reach(&nodes).within("edges")?;
        let lap = measure(&mut nodes).within("edges")?;
        let least = limits::LEAST_LAP;
        if lap < least {
            return Err(fault(format!("a lap must be at least {least} m long, and this one is {lap:.1} m")));
        }

        let edge = |&[from, to]: &[u32; 2]| {
            let (start, end) = (&nodes[from as usize], &nodes[to as usize]);
            let distances = [start.distance, if to == 0 { lap } else { end.distance }];
            QuadEdge { ends: [start.centre, end.centre], distances }
        };
        let edges = Vec::from_iter(edges.iter().map(edge));
        let entry = |(index, QuadEdge { ends: [from, to], .. }): (usize, &QuadEdge)| {
            GeomWithData::new(Line::new(from.xz().into(), to.xz().into()), index)
        };
        Ok(Self { index: RTree::bulk_load(edges.iter().enumerate().map(entry).collect()), edges, nodes, lap })
    }

    /// For each edge that is within reach in plan, the nearest first.
    pub(crate) fn around(&self, point: DVec3, reach: f64) -> impl Iterator<Item = Closest> {
        let in_plan = self.index.nearest_neighbor_iter_with_distance_2(point.xz().into());
        let mut in_plan = in_plan.take_while(move |&(_, square)| square <= reach * reach).peekable();
        // By the bits of their offsets, which sort as the numbers do. No edge is nearer than it is in plan.
        let mut found = BinaryHeap::new();
        std::iter::from_fn(move || {
            loop {
                let nearest = found.peek().map_or(f64::INFINITY, |&Reverse((bits, _))| f64::from_bits(bits));
                let Some((entry, _)) = in_plan.next_if(|&(_, square)| square < nearest * nearest) else { break };
                found.push(Reverse((self.edges[entry.data].closest(point).offset.to_bits(), entry.data)));
            }
            found.pop().map(|Reverse((_, index))| self.edges[index].closest(point))
        })
    }

    /// The closest point of any edge. Among equals, it is the one nearest round the lap to `previous`, or the earliest.
    pub(crate) fn locate(&self, point: DVec3, previous: Option<f64>) -> Closest {
        let mut around =
            self.around(point, f64::INFINITY).map(|found| Closest { distance: found.distance % self.lap, ..found });
        let nearest = around.next().expect("every node has an edge");
        let cost = |found: &Closest| previous.map_or(found.distance, |from| self.way(from, found.distance).abs());
        let equals = around.take_while(|found| found.offset <= nearest.offset + TIE);
        equals.fold(nearest, |best, found| if cost(&found) < cost(&best) { found } else { best })
    }

    /// From one distance to another, the short way round the lap.
    pub(crate) fn way(&self, from: f64, to: f64) -> f64 {
        to - from - ((to - from) / self.lap).round() * self.lap
    }
}

fn check_reach(nodes: &[QuadNode]) -> Result<(), Problem> {
    if let Some(node) = nodes.iter().position(|node| node.successors.is_empty()) {
        return Err(fault(format!("node {node} is a dead end: no edge leaves it")));
    }
    let reached: FxHashSet<u32> = dfs_reach(0, |&node| nodes[node as usize].successors.clone()).collect();
    let unreached = (0..nodes.len() as u32).find(|node| !reached.contains(node));
    unreached.map_or(Ok(()), |node| Err(fault(format!("node {node} cannot be reached from node 0"))))
}

/// Gives each node its distance once all that lead to it have theirs, and gives the lap's length.
fn measure(nodes: &mut [QuadNode]) -> Result<f64, Problem> {
    let mut unmeasured_before = vec![0_usize; nodes.len()];
    for &to in nodes.iter().flat_map(|node| &node.successors).filter(|&&to| to != 0) {
        unmeasured_before[to as usize] += 1;
    }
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
