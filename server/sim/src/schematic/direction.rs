//! Turns the vertices so that a train keeps its direction in the picture, and cuts reversing loops and wyes, where it cannot.

use std::{
    collections::{BTreeMap, BinaryHeap},
    mem,
};

use glam::DVec2;

use super::{
    graph::{Graph, Link, Port, Vertex},
    plan::Plan,
};

/// What it costs to cut a link: much the same for any, but up to twice that where junctions lie close together.
pub(super) fn cost_of_cutting(link: &Link) -> i64 {
    1_000_000 + 1_000_000_000 / (1_000 + link.openness())
}

pub(super) fn cut_reversals(graph: &mut Graph) {
    let is_turned = choose_turns(graph);
    for (vertex, ways) in graph.vertices.iter_mut().zip(is_turned.chunks(2)) {
        if ways[0] {
            vertex.turn();
        }
        if vertex.is_diamond() && ways[0] != ways[1] {
            vertex.turn_second_way();
        }
    }
    for link in 0..graph.links.len() {
        if reverses(graph, link) {
            graph.cut(link, false);
        }
    }
    graph.align_links();
}

fn reverses(graph: &Graph, link: usize) -> bool {
    graph.side_of(Port { link, end: 0 }) == graph.side_of(Port { link, end: 1 })
}

/// Each vertex has two numbers. The second is for a diamond's second way, which can be turned by itself.
fn way_of(graph: &Graph, port: Port) -> usize {
    let vertex = graph.links[port.link].ends[port.end].vertex;
    let (here, [west, east]) = (&graph.vertices[vertex], &graph.vertices[vertex].sides);
    2 * vertex + usize::from(here.is_diamond() && (west[1] == port || east[0] == port))
}

/// By way. Merges clusters of ways, always the two whose links agree most strongly on how they lie to each other. So a yard in a
/// reversing loop outvotes the single line that leads to it, and that line is cut.
fn choose_turns(graph: &Graph) -> Vec<bool> {
    // For each cluster and each neighbour: above zero if the two fit as they are, and below if one should be turned.
    let mut votes = vec![BTreeMap::<usize, i64>::new(); 2 * graph.vertices.len()];
    let mut strongest = BinaryHeap::new();
    let vote = |votes: &mut [BTreeMap<usize, i64>], [one, other]: [usize; 2], weight: i64| {
        *votes[one].entry(other).or_default() += weight;
        *votes[other].entry(one).or_default() += weight;
        (votes[one][&other].abs(), one, other)
    };
    for (index, link) in graph.links.iter().enumerate() {
        let ways = [0, 1].map(|end| way_of(graph, Port { link: index, end }));
        let weight = if reverses(graph, index) { -cost_of_cutting(link) } else { cost_of_cutting(link) };
        strongest.extend((ways[0] != ways[1]).then(|| vote(&mut votes, ways, weight)));
    }
    for vertex in (0..graph.vertices.len()).filter(|&vertex| graph.vertices[vertex].is_diamond()) {
        strongest.push(vote(&mut votes, [2 * vertex, 2 * vertex + 1], 1));
    }
    let mut merges = Vec::new();
    while let Some((strength, one, other)) = strongest.pop() {
        let Some(&fit) = votes[one].get(&other).filter(|fit| fit.abs() == strength) else { continue };
        let [small, large] = if votes[one].len() < votes[other].len() { [one, other] } else { [other, one] };
        for (neighbour, weight) in mem::take(&mut votes[small]) {
            votes[neighbour].remove(&small);
            if neighbour != large {
                strongest.push(vote(&mut votes, [large, neighbour], if fit < 0 { -weight } else { weight }));
            }
        }
        merges.push((small, large, fit < 0));
    }
    let mut is_turned = vec![false; votes.len()];
    for (small, large, is_opposed) in merges.into_iter().rev() {
        is_turned[small] = is_turned[large] != is_opposed;
    }
    is_turned
}

/// Turns a connected graph round if that puts the plan's west on the left, or shows a ring as it is seen from outside.
pub(super) fn face_as_on_plan(graph: &mut Graph, plan: &Plan) {
    let steps = Vec::from_iter(graph.links.iter().flat_map(|link| &link.run.parts).map(|part| {
        let [a, b] = plan.ends_of(part.edge);
        ((a + b) / 2.0, (b - a) * (part.ess[1] - part.ess[0]) / plan.edges[part.edge].metres)
    }));
    let metres = steps.iter().map(|(_, step)| step.length()).sum::<f64>();
    let centre = steps.iter().map(|(middle, step)| *middle * step.length()).sum::<DVec2>() / metres;
    let eastward = |&(middle, step): &(DVec2, DVec2)| {
        step.dot(DVec2::new(1.0, 0.4)) - 0.7 * (middle - centre).normalize_or_zero().perp_dot(step)
    };
    if steps.iter().map(eastward).sum::<f64>() < 0.0 {
        graph.vertices.iter_mut().for_each(Vertex::turn);
        graph.align_links();
    }
}
