//! Chooses what runs level. A lane is a chain of links that lies in one row, and every vertex is on one.
//!
//! The main line is the longest way that takes few curved legs. The best way through each part of what is left is the next
//! lane, and so on. All other legs are branches, which leave their vertex at 45°.

use std::{cmp::Reverse, collections::BTreeSet, iter};

use petgraph::unionfind::UnionFind;

use super::{
    fans::{self, Fan},
    graph::{EAST, Graph, Kind, Port, SHORT, WEST},
};

/// Decimetres by which a way has to be longer to be worth a curved leg.
const CURVED_LEG: i64 = 600;

/// Decimetres. The main line of an oval should go round it, and not into a long siding.
const ROUND_THE_RING: i64 = 5_000;

/// Lanes are searched for this deep within each other. Deeper ones follow the straight legs.
const ROUNDS: usize = 24;

pub(super) struct Lanes {
    /// For each vertex, the link that runs level on each side.
    level: Vec<[Option<usize>; 2]>,
    /// For each link. A crossover has none, since it is only a diagonal between two others.
    pub(super) of_link: Vec<Option<usize>>,
    pub(super) of_vertex: Vec<usize>,
    /// Each lane's first vertex and its last. Those are on other lanes, unless they are ends.
    pub(super) ends: Vec<[usize; 2]>,
    pub(super) main: usize,
}

impl Lanes {
    pub(super) fn of(graph: &Graph) -> Self {
        let (level, main) = longest_ways(graph);
        let mut lanes = Self { level, of_link: Vec::new(), of_vertex: Vec::new(), ends: Vec::new(), main: 0 };
        lanes.make_ladders(graph);
        lanes.number(graph);
        let is_still_level = |link: usize| (0..2).all(|end| lanes.is_level(graph, link, end));
        let main = main.into_iter().max_by_key(|&link| (is_still_level(link), graph.links[link].size()));
        lanes.main = main.and_then(|link| lanes.of_link[link]).unwrap_or_default();
        lanes
    }

    pub(super) fn is_level(&self, graph: &Graph, link: usize, end: usize) -> bool {
        self.level[graph.links[link].ends[end].vertex][1 - end] == Some(link)
    }

    /// The link that leaves one side of a vertex at 45°, and whether it really lies below the level one.
    pub(super) fn branch(&self, graph: &Graph, vertex: usize, side: usize) -> Option<(usize, bool)> {
        let mut links = graph.beside(vertex, side).map(|(link, _)| link).enumerate();
        links.find(|&(_, link)| self.level[vertex][side] != Some(link)).map(|(index, link)| (link, index == 1))
    }

    /// Whether a link is short, and a branch at both ends.
    pub(super) fn could_be_crossover(&self, graph: &Graph, link: usize) -> bool {
        graph.links[link].is_short() && (0..2).all(|end| !self.is_level(graph, link, end))
    }

    /// Where a branch comes straight to the toe of a turnout, the inner leg runs level. The outer one then goes on along the
    /// same diagonal.
    fn make_ladders(&mut self, graph: &Graph) {
        let (order, fans) = (graph.west_to_east(), fans::find(graph));
        let eastward = order.iter().map(|&vertex| (vertex, EAST));
        for (vertex, side) in eastward.chain(order.iter().rev().map(|&vertex| (vertex, WEST))) {
            if let Some((siding, is_below)) = self.branch(graph, vertex, side)
                && let Some(lead) = self.level[vertex][side]
                && let Some([inner, outer]) = next_step(graph, lead, side, !is_below)
                && is_ladder([siding, inner, outer].map(|link| fans[link][side]))
            {
                self.level[vertex][side] = Some(siding);
            }
            if let Some((link, is_below)) = self.branch(graph, vertex, side)
                && let Some([inner, _]) = next_step(graph, link, side, is_below)
                && !self.could_be_crossover(graph, inner)
            {
                self.level[graph.links[link].ends[side].vertex][side] = Some(inner);
            }
        }
    }

    fn number(&mut self, graph: &Graph) {
        (self.of_link, self.of_vertex) = (vec![None; graph.links.len()], vec![0; graph.vertices.len()]);
        for first in 0..graph.links.len() {
            if self.is_level(graph, first, WEST) && graph.vertex_at(first, WEST).is_junction() {
                continue;
            }
            let (lane, mut ends, mut next) = (self.ends.len(), graph.links[first].vertices(), Some(first));
            while let Some(link) = next {
                let vertices = graph.links[link].vertices();
                (self.of_link[link], ends[EAST]) = (Some(lane), vertices[EAST]);
                for end in [WEST, EAST] {
                    if self.is_level(graph, link, end) {
                        self.of_vertex[vertices[end]] = lane;
                    }
                }
                next = self.level[vertices[EAST]][EAST].filter(|_| self.is_level(graph, link, EAST));
            }
            self.ends.push(ends);
        }
    }
}

/// The inner leg and the outer of a turnout, if a short link leads to its toe.
fn next_step(graph: &Graph, link: usize, side: usize, is_below: bool) -> Option<[usize; 2]> {
    let next = graph.vertex_at(link, side);
    let ([_], [upper, lower]) = (&next.sides[1 - side][..], &next.sides[side][..]) else { return None };
    graph.links[link].is_short().then_some(if is_below { [upper.link, lower.link] } else { [lower.link, upper.link] })
}

/// Whether a siding and the two legs of the next turnout are the tracks of one yard, and none of them a line that goes on.
fn is_ladder(fans: [Option<Fan>; 3]) -> bool {
    let [Some(first), Some(inner), Some(outer)] = fans else { return false };
    inner.ends <= outer.ends.max(2) && inner.metres.max(outer.metres) < 2.0 * first.metres + SHORT
}

/// Each vertex's level links, and the links of the main line.
fn longest_ways(graph: &Graph) -> (Vec<[Option<usize>; 2]>, Vec<usize>) {
    let mut search = Search {
        graph,
        level: Vec::from_iter((0..graph.vertices.len()).map(|vertex| straight_through(graph, vertex))),
        is_open: graph.vertices.iter().map(|vertex| vertex.is_junction()).collect(),
        best: vec![(0, None); graph.links.len()],
        is_taken: vec![false; graph.links.len()],
        rings: BTreeSet::new(),
    };
    let from_the_east = graph.west_to_east().into_iter().rev();
    let mut left = Vec::from_iter(from_the_east.flat_map(|vertex| graph.beside(vertex, EAST).map(|(link, _)| link)));
    let mut main = None;
    for _ in 0..ROUNDS {
        if left.is_empty() {
            break;
        }
        let firsts = search.best_of_each_part(&left);
        // A way that begins where a ring was cut should come round to the same cut, and so to the same row.
        search.rings = firsts.iter().filter_map(|&link| search.ring_at(link, WEST)).collect();
        left.iter().for_each(|&link| search.best[link] = search.best_from(link));
        search.rings.clear();
        for first in firsts {
            main.get_or_insert(search.take(first));
        }
        left.retain(|&link| !search.is_taken[link]);
    }
    (search.level, main.unwrap_or_default())
}

fn straight_through(graph: &Graph, vertex: usize) -> [Option<usize>; 2] {
    let straight = |side: usize| {
        graph.vertices[vertex].sides[side].iter().filter(|port| !graph.links[port.link].ends[port.end].is_curved)
    };
    [straight(WEST).next(), straight(EAST).next_back()].map(|port| port.map(|port| port.link))
}

struct Search<'a> {
    graph: &'a Graph,
    level: Vec<[Option<usize>; 2]>,
    /// The junctions that are on no lane yet.
    is_open: Vec<bool>,
    /// For each link, the worth of the best way east that begins with it, and that way's next link.
    best: Vec<(i64, Option<usize>)>,
    is_taken: Vec<bool>,
    /// The pairs of connectors at which ways are known to begin.
    rings: BTreeSet<usize>,
}

impl Search<'_> {
    fn ring_at(&self, link: usize, end: usize) -> Option<usize> {
        let Kind::Connector { pair, opens_ring: true } = self.graph.vertex_at(link, end).kind else { return None };
        Some(pair)
    }

    fn best_from(&self, index: usize) -> (i64, Option<usize>) {
        let (link, ahead) = (&self.graph.links[index], self.graph.vertex_at(index, EAST));
        let worth_of_end = |end: usize| match self.ring_at(index, end) {
            Some(pair) if self.rings.contains(&pair) => 4 * ROUND_THE_RING,
            Some(_) => ROUND_THE_RING,
            _ if link.ends[end].is_curved && self.is_open[link.ends[end].vertex] => -CURVED_LEG,
            _ => 0,
        };
        let leads_to = |&(place, _): &(usize, &Port)| !ahead.is_crossing() || ahead.sides[WEST][place].link != index;
        let onward = ahead.sides[EAST].iter().enumerate().filter(leads_to).map(|(_, port)| port.link);
        let next = onward.max_by_key(|&next| self.best[next].0).filter(|_| self.is_open[link.ends[EAST].vertex]);
        (link.size() + worth_of_end(WEST) + worth_of_end(EAST) + next.map_or(0, |next| self.best[next].0), next)
    }

    /// The first links of ways that share no open junction.
    fn best_of_each_part(&mut self, left: &[usize]) -> Vec<usize> {
        left.iter().for_each(|&link| self.best[link] = self.best_from(link));
        let mut parts = UnionFind::new(self.graph.links.len());
        for &link in left {
            for vertex in self.graph.links[link].vertices().into_iter().filter(|&vertex| self.is_open[vertex]) {
                parts.union(link, self.graph.vertices[vertex].sides[WEST][0].link);
            }
        }
        let firsts = left.iter().filter(|&&link| !self.is_open[self.graph.links[link].ends[WEST].vertex]);
        let mut firsts = Vec::from_iter(firsts.map(|&link| (parts.find_mut(link), Reverse(self.best[link].0), link)));
        firsts.sort_unstable();
        firsts.dedup_by_key(|(part, ..)| *part);
        firsts.into_iter().map(|(.., link)| link).collect()
    }

    fn take(&mut self, first: usize) -> Vec<usize> {
        let way = Vec::from_iter(iter::successors(Some(first), |&link| self.best[link].1));
        way.iter().for_each(|&link| self.is_taken[link] = true);
        for (&link, &next) in way.iter().zip(&way[1..]) {
            let vertex = self.graph.links[link].ends[EAST].vertex;
            (self.level[vertex], self.is_open[vertex]) = ([Some(link), Some(next)], false);
        }
        way
    }
}
