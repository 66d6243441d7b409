//! Cuts links so that no way leads round to where it began, and so that no more tracks lie side by side than can be drawn.

use std::{cmp::Reverse, collections::BinaryHeap};

use highball_protocol::limits::TRACKS_ABREAST;
use petgraph::{algo::kosaraju_scc, graph::DiGraph, unionfind::UnionFind};

use super::{
    direction::cost_of_cutting,
    graph::{EAST, Graph, Link},
};

/// Steps that may be spent, for each link of the graph, on showing that a cut is not needed.
const SEARCH_PER_LINK: usize = 64;

pub(super) fn cut_rings(graph: &mut Graph) {
    let arrows = graph.links.iter().map(Link::vertices).map(|[west, east]| (west as u32, east as u32));
    let distances = graph.rough_distances();
    let mut places = vec![None; graph.vertices.len()];
    let mut cuts = Vec::new();
    for (number, ring) in kosaraju_scc(&DiGraph::<(), ()>::from_edges(arrows)).into_iter().enumerate() {
        let mut ring = Vec::from_iter(ring.into_iter().map(|vertex| vertex.index()));
        ring.sort_by(|&one, &other| distances[one].total_cmp(&distances[other]).then(one.cmp(&other)));
        ring.iter().enumerate().for_each(|(index, &vertex)| places[vertex] = Some((number, index)));
        let within = ring.iter().enumerate().flat_map(|(from, &vertex)| {
            let places = &places;
            graph.beside(vertex, EAST).filter_map(move |(link, next)| {
                places[next].filter(|place| place.0 == number).map(|(_, to)| (link, [from, to]))
            })
        });
        cuts.extend(cheapest_opening(graph, ring.len(), &Vec::from_iter(within)));
    }
    for link in needed(graph, cuts) {
        graph.cut(link, true);
    }
}

/// Tries beginning a ring at each of its vertices, and gives the links that run backwards when the fewest do. Each link
/// comes with the places of its ends in the ring.
fn cheapest_opening(graph: &Graph, vertices: usize, links: &[(usize, [usize; 2])]) -> Vec<usize> {
    let mut changes = vec![0; vertices + 1];
    for &(link, [from, to]) in links {
        changes[from + 1] += cost_of_cutting(&graph.links[link]);
        changes[to + 1] -= cost_of_cutting(&graph.links[link]);
    }
    let costs = changes[..vertices].iter().scan(0, |cost, change| {
        *cost += change;
        Some(*cost)
    });
    let first = costs.enumerate().min_by_key(|&(_, cost)| cost).map_or(0, |(first, _)| first);
    let place = |index: usize| (index + vertices - first) % vertices;
    links.iter().filter(|(_, [from, to])| place(*from) >= place(*to)).map(|&(link, _)| link).collect()
}

/// Leaves out the cuts that the others have made needless, the least open links first.
fn needed(graph: &Graph, mut cuts: Vec<usize>) -> Vec<usize> {
    let mut is_cut = vec![false; graph.links.len()];
    cuts.iter().for_each(|&link| is_cut[link] = true);
    cuts.sort_by_key(|&link| (graph.links[link].openness(), link));
    let (mut seen_for, mut steps) = (vec![None; graph.vertices.len()], SEARCH_PER_LINK * graph.links.len());
    cuts.retain(|&link| {
        let [west, east] = graph.links[link].vertices();
        let mut waiting = vec![east];
        while let Some(vertex) = waiting.pop() {
            if vertex == west || steps == 0 {
                return true;
            }
            steps -= 1;
            if seen_for[vertex].replace(link) != Some(link) {
                waiting.extend(graph.beside(vertex, EAST).filter(|&(link, _)| !is_cut[link]).map(|(_, next)| next));
            }
        }
        is_cut[link] = false;
        false
    });
    cuts
}

/// Ordering tracks takes time for each pair that lie side by side, so this is what bounds it. Dead ends do not count, since
/// they are ordered as if they had no length.
pub(super) fn cut_crowds(graph: &mut Graph) {
    let (distances, mut next_free) = (graph.distances(), BinaryHeap::new());
    let mut regions = UnionFind::new(graph.vertices.len());
    for [west, east] in graph.links.iter().map(Link::vertices) {
        regions.union(west, east);
    }
    let regions = regions.into_labeling();
    let place = |vertex: usize| (regions[vertex], (distances[vertex] * 10.0) as i64);
    let is_through = |&link: &usize| (0..2).all(|end| graph.vertex_at(link, end).is_junction());
    let links = (0..graph.links.len()).filter(is_through);
    let mut links = Vec::from_iter(links.map(|link| (graph.links[link].vertices().map(place), link)));
    links.sort_unstable();
    for ([west, east], link) in links {
        while next_free.peek().is_some_and(|&Reverse(free)| free <= west) {
            next_free.pop();
        }
        if next_free.len() < TRACKS_ABREAST {
            next_free.push(Reverse(east));
        } else {
            graph.cut(link, false);
        }
    }
}
