//! graph.xml: which quad leads to which. As in the game, node i is quad i.

use std::{collections::HashSet, mem};

use highball_protocol::{Code, Problem, limits};

use super::{KartFile, required};
use crate::xml::{Tag, fault};

pub(super) struct Graph {
    nodes: usize,
    /// A node's first edge is its main one.
    edges: Vec<[usize; 2]>,
}

impl Graph {
    pub(super) fn read(text: Option<&str>, nodes: usize) -> Result<Self, Problem> {
        let (mut edges, mut leaving) = (Vec::new(), vec![0; nodes]);
        let element = |tag: &Tag| {
            for edge @ [from, _] in edges_of(tag, nodes)? {
                // Repeats count too, or a short file could ask for the same long range without end.
                if leaving[from] == limits::SUCCESSORS {
                    let detail = format!("at most {} edges may leave quad {from}", limits::SUCCESSORS);
                    return Err(Problem::new(Code::TooMany, detail).on_line(tag.line));
                }
                leaving[from] += 1;
                edges.push(edge);
            }
            Ok(())
        };
        text.map(|text| KartFile::Graph.read(text, element)).transpose()?;
        edges.extend((0..nodes).filter(|&node| leaving[node] == 0).map(|node| [node, (node + 1) % nodes]));
        let mut seen = HashSet::new();
        edges.retain(|&edge| seen.insert(edge));
        Ok(Self { nodes, edges })
    }

    /// The main lap stays the main one, whichever edge into a node the file gave first.
    pub(super) fn turn_round(&mut self) {
        let successors = self.neighbours(0);
        let (mut main, mut node) = (vec![None; self.nodes], 0);
        while let (None, Some(&next)) = (main[node], successors[node].first()) {
            main[node] = Some(next);
            node = next;
        }
        self.edges.sort_by_key(|&[from, to]| main[from] != Some(to));
        self.edges.iter_mut().for_each(|edge| edge.reverse());
    }

    /// Each remaining node's quad, and the edges between those nodes. A way round goes as a whole if any of it is ignored.
    /// If that leaves no lap, it gives an ignored quad.
    pub(super) fn without(&self, ignored: &[bool]) -> Result<(Vec<u32>, Vec<[u32; 2]>), usize> {
        let (before, after) = (self.on_laps(&vec![false; self.nodes]), self.on_laps(ignored));
        let is_lost = |node: usize| ignored[node] || (before[node] && !after[node]);
        if is_lost(0) {
            return Err(ignored.iter().position(|&ignored| ignored).unwrap_or_default());
        }
        let (mut quads, mut renumbered) = (Vec::new(), vec![None; self.nodes]);
        for (new, old) in (0..).zip((0..self.nodes).filter(|&node| !is_lost(node))) {
            renumbered[old] = Some(new);
            quads.push(old as u32);
        }
        Ok((quads, self.edges.iter().filter_map(|&[from, to]| Some([renumbered[from]?, renumbered[to]?])).collect()))
    }

    /// Whether each node is on a way from node 0 and back that passes no ignored one.
    fn on_laps(&self, ignored: &[bool]) -> Vec<bool> {
        let [reached, returning] = [0, 1].map(|end| {
            let (neighbours, mut found, mut waiting) = (self.neighbours(end), vec![false; self.nodes], vec![0]);
            while let Some(node) = waiting.pop() {
                let open = neighbours[node].iter().filter(|&&next| !ignored[next]);
                waiting.extend(open.filter(|&&next| !mem::replace(&mut found[next], true)));
            }
            found
        });
        reached.into_iter().zip(returning).map(|(reached, returning)| reached && returning).collect()
    }

    /// Each node's successors for end 0, or its predecessors for end 1.
    fn neighbours(&self, end: usize) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.nodes];
        self.edges.iter().for_each(|edge| neighbours[edge[end]].push(edge[1 - end]));
        neighbours
    }
}

/// The game skips every other element.
fn edges_of(tag: &Tag, nodes: usize) -> Result<Vec<[usize; 2]>, Problem> {
    let kind @ ("edge" | "edge-line" | "edge-loop") = tag.name() else { return Ok(Vec::new()) };
    let (from, to) = (node(tag, "from", nodes)?, node(tag, "to", nodes)?);
    if kind == "edge" {
        return Ok(vec![[from, to]]);
    } else if from > to {
        return Err(fault(tag.line, format!("an <{kind}> counts upwards, so it cannot go from {from} to {to}")));
    }
    Ok((from..to).map(|node| [node, node + 1]).chain((kind == "edge-loop").then_some([to, from])).collect())
}

fn node(tag: &Tag, name: &str, nodes: usize) -> Result<usize, Problem> {
    let value = required(tag, name)?;
    value.parse().ok().filter(|&node| node < nodes).ok_or_else(|| {
        fault(tag.line, format!("{name}=\"{value}\" is not one of the track's quads, which are 0 to {}", nodes - 1))
    })
}
