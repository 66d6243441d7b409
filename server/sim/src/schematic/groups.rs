//! Puts the vertices in order from west to east, much as they lie on the ground.
//!
//! The two ends of a crossover have one place in that order, so nothing can come between them and it is drawn as one
//! diagonal. Such vertices form a group, and every other vertex is a group by itself. A dead end comes right after its
//! junction, so it is in nobody's way; room is made for it later.

use std::mem;

use super::{
    graph::{EAST, Graph, WEST},
    lanes::Lanes,
};

/// The most vertices in a group, which is as many tracks as one diagonal can cross by slips.
const LARGEST: usize = 32;

pub(super) struct Groups {
    /// From west to east, and so is each one's members.
    pub(super) members: Vec<Vec<usize>>,
    pub(super) of_vertex: Vec<usize>,
    /// The two diagonals of each scissors crossover.
    pub(super) scissors: Vec<[usize; 2]>,
}

impl Groups {
    /// Takes the lanes from the links that become crossovers.
    pub(super) fn of(graph: &Graph, lanes: &mut Lanes) -> Self {
        let count = graph.vertices.len();
        let members = Vec::from_iter((0..count).map(|vertex| vec![vertex]));
        let mut groups = Self { members, of_vertex: (0..count).collect(), scissors: Vec::new() };
        let mut distances = graph.distances();
        for link in 0..graph.links.len() {
            if lanes.of_link[link].is_none() || !lanes.could_be_crossover(graph, link) {
                continue;
            }
            if let Some((other, sides)) = other_diagonal(graph, lanes, link)
                && groups.merge(graph, &[link, other, sides[0], sides[1]], &mut distances)
            {
                (lanes.of_link[link], lanes.of_link[other]) = (None, None);
                groups.scissors.push([link, other]);
            } else if groups.merge(graph, &[link], &mut distances) {
                lanes.of_link[link] = None;
            }
        }
        groups.sort(graph, &distances);
        groups
    }

    /// Gives the ends of some links one distance, if there is one that keeps every other link running east.
    fn merge(&mut self, graph: &Graph, links: &[usize], distances: &mut [f64]) -> bool {
        let mut merged = Vec::new();
        for end in [WEST, EAST] {
            for group in links.iter().map(|&link| self.of_vertex[graph.links[link].ends[end].vertex]) {
                merged.extend((!merged.contains(&group)).then_some(group));
            }
        }
        let members = Vec::from_iter(merged.iter().flat_map(|&group| &self.members[group]).copied());
        let mut limits = [f64::NEG_INFINITY, f64::INFINITY];
        for (&vertex, side) in members.iter().flat_map(|vertex| [(vertex, WEST), (vertex, EAST)]) {
            for (link, other) in graph.beside(vertex, side) {
                if links.contains(&link) || self.of_vertex[other] == self.of_vertex[vertex] {
                    continue;
                } else if merged.contains(&self.of_vertex[other]) {
                    return false;
                } else if graph.vertices[other].is_junction() {
                    limits[side] = [f64::max, f64::min][side](limits[side], distances[other]);
                }
            }
        }
        let ([west, east], margin) = (limits, ((limits[EAST] - limits[WEST]) / 4.0).min(1.0));
        if margin < 1e-3 || members.len() > LARGEST {
            return false;
        }
        let middle = members.iter().map(|&vertex| distances[vertex]).sum::<f64>() / members.len() as f64;
        for &vertex in &members {
            (distances[vertex], self.of_vertex[vertex]) = (middle.max(west + margin).min(east - margin), merged[0]);
        }
        merged.iter().for_each(|&group| self.members[group].clear());
        self.members[merged[0]] = members;
        true
    }

    fn sort(&mut self, graph: &Graph, distances: &[f64]) {
        let place = |members: &[usize]| {
            let vertex = members[0];
            let stub = graph.vertices[vertex].ports().next().filter(|_| !graph.vertices[vertex].is_junction());
            let Some(port) = stub else { return (distances[vertex], self.of_vertex[vertex], 0) };
            let other = graph.links[port.link].ends[1 - port.end].vertex;
            let anchor = if graph.vertices[other].is_junction() { other } else { vertex.min(other) };
            (distances[anchor], self.of_vertex[anchor], if port.end == EAST { 1 } else { -1 })
        };
        let groups = mem::take(&mut self.members).into_iter().filter(|members| !members.is_empty());
        let mut groups = Vec::from_iter(groups.map(|members| (place(&members), members)));
        groups.sort_by(|(one, _), (other, _)| one.0.total_cmp(&other.0).then((one.1, one.2).cmp(&(other.1, other.2))));
        self.members = groups.into_iter().map(|(_, members)| members).collect();
        for (group, members) in self.members.iter().enumerate() {
            members.iter().for_each(|&vertex| self.of_vertex[vertex] = group);
        }
    }
}

/// If a crossover is one of a scissors: the other, and the two level links between their turnouts.
fn other_diagonal(graph: &Graph, lanes: &Lanes, link: usize) -> Option<(usize, [usize; 2])> {
    let [west, east] = graph.links[link].vertices();
    let level = |vertex, side| graph.beside(vertex, side).find(|&(other, _)| other != link);
    let ((near_side, other_east), (far_side, other_west)) = (level(west, EAST)?, level(east, WEST)?);
    let (other, _) = graph.beside(other_west, EAST).find(|&(other, to)| to == other_east && other != near_side)?;
    let is_scissors = other != link
        && other_west != west
        && other_east != east
        && lanes.could_be_crossover(graph, other)
        && [west, east, other_west, other_east].iter().all(|&vertex| !graph.vertices[vertex].is_crossing());
    is_scissors.then_some((other, [near_side, far_side]))
}
