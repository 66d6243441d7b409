//! Chooses what runs level. A lane is a chain of links that lies in one row, and every vertex is on one.
//!
//! The main line is the longest way that takes few curved legs. The best way through each part of what is left is the next
//! lane, and so on. All other legs are branches, which leave their vertex at 45°.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;

use super::graph::{EAST, Graph, Kind, Port, WEST};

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
        lanes.main = lanes.of_link[main].unwrap_or_default();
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
        let order = graph.west_to_east();
        let eastward = order.iter().map(|&vertex| (vertex, EAST));
        for (vertex, side) in eastward.chain(order.iter().rev().map(|&vertex| (vertex, WEST))) {
            let Some((link, is_below)) = self.branch(graph, vertex, side) else { continue };
            let next = graph.links[link].ends[side].vertex;
            let ([_], [upper, lower]) =
                (&graph.vertices[next].sides[1 - side][..], &graph.vertices[next].sides[side][..])
            else {
                continue;
            };
            let inner = if is_below { upper.link } else { lower.link };
            if graph.links[link].is_short() && !self.could_be_crossover(graph, inner) {
                self.level[next][side] = Some(inner);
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

/// Each vertex's level links, and the first link of the main line.
fn longest_ways(graph: &Graph) -> (Vec<[Option<usize>; 2]>, usize) {
    let mut search = Search {
        graph,
        level: Vec::from_iter((0..graph.vertices.len()).map(|vertex| straight_through(graph, vertex))),
        is_open: graph.vertices.iter().map(|vertex| vertex.is_junction()).collect(),
        best: vec![(0, None); graph.links.len()],
        is_taken: vec![false; graph.links.len()],
    };
    let from_the_east = graph.west_to_east().into_iter().rev();
    let mut left = Vec::from_iter(from_the_east.flat_map(|vertex| graph.beside(vertex, EAST).map(|(link, _)| link)));
    let mut main = None;
    for _ in 0..ROUNDS {
        if left.is_empty() {
            break;
        }
        left.iter().for_each(|&link| search.best[link] = search.best_from(link));
        for first in search.best_of_each_part(&left) {
            main.get_or_insert(first);
            search.take(first);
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
}

impl Search<'_> {
    fn best_from(&self, index: usize) -> (i64, Option<usize>) {
        let (link, ahead) = (&self.graph.links[index], self.graph.vertex_at(index, EAST));
        let worth_of_end = |end: usize| match self.graph.vertex_at(index, end).kind {
            Kind::Connector { opens_ring: true, .. } => ROUND_THE_RING,
            _ if link.ends[end].is_curved && self.is_open[link.ends[end].vertex] => -CURVED_LEG,
            _ => 0,
        };
        let leads_to = |&(place, _): &(usize, &Port)| !ahead.is_crossing() || ahead.sides[WEST][place].link != index;
        let onward = ahead.sides[EAST].iter().enumerate().filter(leads_to).map(|(_, port)| port.link);
        let next = onward.max_by_key(|&next| self.best[next].0).filter(|_| self.is_open[link.ends[EAST].vertex]);
        (link.size() + worth_of_end(WEST) + worth_of_end(EAST) + next.map_or(0, |next| self.best[next].0), next)
    }

    /// The first links of ways that share no open junction.
    fn best_of_each_part(&self, left: &[usize]) -> Vec<usize> {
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

    fn take(&mut self, mut link: usize) {
        self.is_taken[link] = true;
        while let Some(next) = self.best[link].1 {
            let vertex = self.graph.links[link].ends[EAST].vertex;
            (self.level[vertex], self.is_open[vertex], self.is_taken[next]) = ([Some(link), Some(next)], false, true);
            link = next;
        }
    }
}
