//! Puts the vertices in order from west to east, much as they lie on the ground.
//!
//! The two ends of a crossover have one place in that order, so nothing can come between them and it is drawn as one
//! diagonal. Such vertices form a group, and every other vertex is a group by itself. A dead end comes right after its
//! junction, or after the last turnout of its yard, so it is in nobody's way; room is made for it later.

use std::{iter, mem};

use super::{
    fans,
    graph::{EAST, Graph, Link, Port, WEST},
    lanes::Lanes,
};

/// The most vertices in a group, which is as many tracks as one diagonal can cross by slips.
const LARGEST: usize = 32;

/// The most junctions that a dead end lies beside. This bounds the time that ordering the tracks takes.
const PASSED: usize = 32;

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
        shorten_branches(graph, lanes, &mut distances);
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
        groups.sort(graph, &distances, &last_of_yard(graph, lanes));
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

    fn sort(&mut self, graph: &Graph, distances: &[f64], last_of_yard: &[[usize; 2]]) {
        let junctions = (0..graph.vertices.len()).filter(|&vertex| graph.vertices[vertex].is_junction());
        let order = |one: &(f64, usize), other: &(f64, usize)| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1));
        let mut places = Vec::from_iter(junctions.map(|vertex| (distances[vertex], self.of_vertex[vertex])));
        places.sort_by(order);
        let rank = |vertex: usize| {
            places.partition_point(|other| order(other, &(distances[vertex], self.of_vertex[vertex])).is_lt())
        };
        let place = |members: &[usize]| {
            let stub = graph.vertices[members[0]].ports().next().filter(|_| !graph.vertices[members[0]].is_junction());
            let Some(Port { link, end }) = stub else { return (rank(members[0]), 0) };
            let (own, last) = (rank(graph.links[link].ends[1 - end].vertex), rank(last_of_yard[link][end]));
            if end == WEST {
                (last.clamp(own.saturating_sub(PASSED), own), -1)
            } else {
                (last.clamp(own, own + PASSED), 1)
            }
        };
        let mut groups = mem::take(&mut self.members);
        groups.retain(|members| !members.is_empty());
        groups.sort_by_cached_key(|members| place(members));
        self.members = groups;
        for (group, members) in self.members.iter().enumerate() {
            members.iter().for_each(|&vertex| self.of_vertex[vertex] = group);
        }
    }
}

/// Track that never comes back to the main line is ordered right beside where it leaves. Otherwise one turnout far out on a
/// yard's lead would lift the whole yard over whatever lies beside that turnout.
fn shorten_branches(graph: &Graph, lanes: &Lanes, distances: &mut [f64]) {
    let mut order = graph.west_to_east();
    for (way, sign) in [(WEST, -1.0), (EAST, 1.0)] {
        let mut reaches_main = vec![false; order.len()];
        for &vertex in &order {
            let is_on_main = lanes.of_vertex[vertex] == lanes.main && graph.vertices[vertex].is_junction();
            reaches_main[vertex] = is_on_main || graph.beside(vertex, way).any(|(_, next)| reaches_main[next]);
        }
        order.reverse();
        for &vertex in order.iter().filter(|&&vertex| !reaches_main[vertex]) {
            let junctions = graph.beside(vertex, 1 - way).filter(|&(_, last)| graph.vertices[last].is_junction());
            if let Some(last) = junctions.map(|(_, last)| sign * distances[last]).reduce(f64::max) {
                distances[vertex] = sign * (sign * distances[vertex]).min(last + 1.0);
            }
        }
    }
}

/// A yard's tracks leave a line one right after another, and to the same side. For each link and each way, this is the last
/// turnout of the yard that it is a track of, or else the vertex at which it begins.
fn last_of_yard(graph: &Graph, lanes: &Lanes) -> Vec<[usize; 2]> {
    let mut lasts = Vec::from_iter(graph.links.iter().map(Link::vertices).map(|[west, east]| [east, west]));
    let (fans, mut order) = (fans::find(graph), graph.west_to_east());
    for way in [EAST, WEST] {
        let next_turnout = |&vertex: &usize| {
            let (branch, is_below) = lanes.branch(graph, vertex, way)?;
            let (link, next) = graph.beside(vertex, way).find(|&(link, _)| link != branch)?;
            (graph.links[link].is_short() && lanes.branch(graph, next, way)?.1 == is_below).then_some(next)
        };
        for &vertex in &order {
            let in_fan = graph.beside(vertex, 1 - way).next().filter(|&(toe, _)| fans[toe][way].is_some());
            if let Some((toe, _)) = in_fan {
                graph.beside(vertex, way).for_each(|(leg, _)| lasts[leg][way] = lasts[toe][way]);
            }
            if let Some((branch, _)) = lanes.branch(graph, vertex, way)
                && let Some(last) = iter::successors(next_turnout(&vertex), next_turnout).take(PASSED).last()
            {
                lasts[branch][way] = last;
            }
        }
        order.reverse();
    }
    lasts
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
