//! The track as junctions and ends, and the links of plain track between them.
//!
//! A vertex has a west side and an east side, and a train passes from one to the other. Once `direction` has been over the
//! graph, every link's end 0 is its west end, and is at the east side of a vertex.

use std::{cmp::Reverse, collections::BinaryHeap, mem};

use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::run::Run;

pub(super) const WEST: usize = 0;
pub(super) const EAST: usize = 1;

/// Metres of plain track. A link with less holds no train, and only joins two junctions.
pub(super) const SHORT: f64 = 40.0;

#[derive(Default)]
pub(super) struct Graph {
    pub(super) vertices: Vec<Vertex>,
    pub(super) links: Vec<Link>,
    /// How many links have been cut.
    pub(super) pairs: usize,
}

#[derive(Default)]
pub(super) struct Vertex {
    pub(super) kind: Kind,
    /// West and east, each from top to bottom.
    pub(super) sides: [SmallVec<[Port; 2]>; 2],
    /// The piece whose switch is shown here.
    pub(super) piece: Option<usize>,
}

#[derive(Default)]
pub(super) enum Kind {
    #[default]
    End,
    /// One side of a cut.
    Connector { pair: usize, opens_ring: bool },
    /// A toe on one side, and two legs on the other.
    Turnout,
    /// The upper link of each side leads on to the lower of the other. A slip joins the upper two, or the lower.
    Crossing { slips: [Option<Run>; 2] },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Port {
    pub(super) link: usize,
    pub(super) end: usize,
}

#[derive(Default)]
pub(super) struct Link {
    pub(super) ends: [LinkEnd; 2],
    pub(super) run: Run,
    /// The metres of the open line that it is a part of.
    pub(super) open_line: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct LinkEnd {
    pub(super) vertex: usize,
    /// How many of the link's metres are a leg of the junction here.
    pub(super) leg: f64,
    /// Whether that is the more curved of a turnout's two.
    pub(super) is_curved: bool,
}

impl Link {
    pub(super) fn vertices(&self) -> [usize; 2] {
        self.ends.map(|end| end.vertex)
    }

    /// Its metres that are no junction's leg.
    pub(super) fn plain(&self) -> f64 {
        (self.run.length - self.ends[0].leg - self.ends[1].leg).max(0.0)
    }

    pub(super) fn is_short(&self) -> bool {
        self.plain() < SHORT
    }

    /// In decimetres, so that links which differ only by rounding are equal.
    pub(super) fn size(&self) -> i64 {
        (self.run.length * 10.0).round() as i64
    }

    /// How good a place it is for a cut, in decimetres. Its own length counts only enough to choose within an open line.
    pub(super) fn openness(&self) -> i64 {
        (self.open_line * 9.9 + self.run.length * 0.1).round() as i64
    }
}

impl Vertex {
    pub(super) fn ports(&self) -> impl Iterator<Item = Port> {
        self.sides.iter().flatten().copied()
    }

    pub(super) fn is_junction(&self) -> bool {
        matches!(self.kind, Kind::Turnout | Kind::Crossing { .. })
    }

    pub(super) fn is_crossing(&self) -> bool {
        matches!(self.kind, Kind::Crossing { .. })
    }

    /// A crossing with no slip.
    pub(super) fn is_diamond(&self) -> bool {
        matches!(self.kind, Kind::Crossing { slips: [None, None] })
    }

    /// Of a diamond. That way then comes from the first one's other side.
    pub(super) fn turn_second_way(&mut self) {
        let [west, east] = &mut self.sides;
        mem::swap(&mut west[1], &mut east[0]);
        self.sides.iter_mut().for_each(|side| side.reverse());
    }

    /// By half a turn, so that left and right are still as they are on the ground.
    pub(super) fn turn(&mut self) {
        self.sides.reverse();
        self.sides.iter_mut().for_each(|side| side.reverse());
        if let Kind::Crossing { slips } = &mut self.kind {
            slips.reverse();
            slips.iter_mut().flatten().for_each(Run::reverse);
        }
    }
}

impl Graph {
    /// The side of its vertex that a link's end is at.
    pub(super) fn side_of(&self, port: Port) -> usize {
        usize::from(self.vertex_at(port.link, port.end).sides[EAST].contains(&port))
    }

    pub(super) fn vertex_at(&self, link: usize, end: usize) -> &Vertex {
        &self.vertices[self.links[link].ends[end].vertex]
    }

    /// The links on one side of a vertex, each with the vertex at its other end.
    pub(super) fn beside(&self, vertex: usize, side: usize) -> impl Iterator<Item = (usize, usize)> {
        self.vertices[vertex].sides[side]
            .iter()
            .map(|port| (port.link, self.links[port.link].ends[1 - port.end].vertex))
    }

    /// Makes each link run from west to east, as far as its end 0 can tell.
    pub(super) fn align_links(&mut self) {
        let is_backward = Vec::from_iter((0..self.links.len()).map(|link| self.side_of(Port { link, end: 0 }) == WEST));
        for (link, _) in self.links.iter_mut().zip(&is_backward).filter(|(_, is_backward)| **is_backward) {
            link.ends.reverse();
            link.run.reverse();
        }
        for port in self.vertices.iter_mut().flat_map(|vertex| vertex.sides.iter_mut().flatten()) {
            port.end ^= usize::from(is_backward[port.link]);
        }
    }

    /// Parts a link in the middle of its plain track, and ends each half at a connector.
    pub(super) fn cut(&mut self, link: usize, opens_ring: bool) {
        let sides = [0, 1].map(|end| self.side_of(Port { link, end }));
        let (Link { mut ends, run, open_line }, second) = (mem::take(&mut self.links[link]), self.links.len());
        // A link may be all one leg, and each half needs some track.
        let middle = ((ends[0].leg + run.length - ends[1].leg) / 2.0).min(run.length * 0.95).max(run.length * 0.05);
        (ends[0].leg, ends[1].leg) = (ends[0].leg.min(middle), ends[1].leg.min(run.length - middle));
        let far_ports = self.vertices[ends[1].vertex].sides[sides[1]].iter_mut();
        far_ports.filter(|port| **port == Port { link, end: 1 }).for_each(|port| port.link = second);
        let near = self.add_connector(Port { link, end: 1 }, 1 - sides[0], opens_ring);
        let far = self.add_connector(Port { link: second, end: 0 }, 1 - sides[1], opens_ring);
        self.links[link] = Link { ends: [ends[0], near], run: run.between(0.0, middle), open_line };
        self.links.push(Link { ends: [far, ends[1]], run: run.between(middle, run.length), open_line });
        self.pairs += 1;
    }

    pub(super) fn add_connector(&mut self, port: Port, side: usize, opens_ring: bool) -> LinkEnd {
        let mut connector = Vertex { kind: Kind::Connector { pair: self.pairs, opens_ring }, ..Vertex::default() };
        connector.sides[side].push(port);
        self.vertices.push(connector);
        LinkEnd { vertex: self.vertices.len() - 1, ..LinkEnd::default() }
    }

    /// Each keeps the order of its vertices and links.
    pub(super) fn into_components(self) -> Vec<Self> {
        let mut joined = UnionFind::new(self.vertices.len());
        for [west, east] in self.links.iter().map(Link::vertices) {
            joined.union(west, east);
        }
        let (mut components, mut numbers) = (Vec::<Self>::new(), vec![None; self.vertices.len()]);
        let mut places = Vec::new();
        for (vertex, root) in self.vertices.into_iter().zip(joined.into_labeling()) {
            let number = *numbers[root].get_or_insert_with(|| {
                components.push(Self::default());
                components.len() - 1
            });
            places.push((number, components[number].vertices.len()));
            components[number].vertices.push(vertex);
        }
        let mut indices = Vec::new();
        for mut link in self.links {
            let links = &mut components[places[link.ends[0].vertex].0].links;
            link.ends.iter_mut().for_each(|end| end.vertex = places[end.vertex].1);
            indices.push(links.len());
            links.push(link);
        }
        for vertex in components.iter_mut().flat_map(|component| &mut component.vertices) {
            vertex.sides.iter_mut().flatten().for_each(|port| port.link = indices[port.link]);
        }
        components
    }

    /// The tree of the links of least `length`, grown from all of `roots` at once and then from whatever is left. It gives each
    /// vertex that is no root, after its parent, as the end of the link by which it was reached.
    pub(super) fn spanning_tree(&self, roots: &[usize], length: fn(&Link) -> i64) -> Vec<Port> {
        let (mut is_reached, mut tree) = (vec![false; self.vertices.len()], Vec::new());
        let mut waiting = BinaryHeap::new();
        let onward = |vertex: usize| {
            self.vertices[vertex].ports().map(|port| Reverse((length(&self.links[port.link]), port.link, 1 - port.end)))
        };
        for &root in roots {
            is_reached[root] = true;
            waiting.extend(onward(root));
        }
        for next_root in 0..self.vertices.len() {
            if waiting.is_empty() && !mem::replace(&mut is_reached[next_root], true) {
                waiting.extend(onward(next_root));
            }
            while let Some(Reverse((_, link, end))) = waiting.pop() {
                let vertex = self.links[link].ends[end].vertex;
                if !mem::replace(&mut is_reached[vertex], true) {
                    tree.push(Port { link, end });
                    waiting.extend(onward(vertex));
                }
            }
        }
        tree
    }

    /// How many metres east each vertex lies, measured along the least open links. The others may run backwards by it.
    pub(super) fn rough_distances(&self) -> Vec<f64> {
        let mut distances = vec![0.0; self.vertices.len()];
        for Port { link, end } in self.spanning_tree(&[], Link::openness) {
            let (vertices, length) = (self.links[link].vertices(), self.links[link].run.length);
            distances[vertices[end]] = distances[vertices[1 - end]] + if end == EAST { length } else { -length };
        }
        distances
    }

    /// The same, but rising along every link. There must be no ring.
    pub(super) fn distances(&self) -> Vec<f64> {
        let mut distances = self.rough_distances();
        for vertex in self.west_to_east() {
            for (_, next) in self.beside(vertex, EAST) {
                distances[next] = distances[next].max(distances[vertex] + 1.0);
            }
        }
        distances
    }

    /// Every vertex, after all that lead to it.
    pub(super) fn west_to_east(&self) -> Vec<usize> {
        let mut awaited = Vec::from_iter(self.vertices.iter().map(|vertex| vertex.sides[WEST].len()));
        let mut order = Vec::from_iter((0..awaited.len()).filter(|&vertex| awaited[vertex] == 0));
        let mut done = 0;
        while let Some(&vertex) = order.get(done) {
            for (_, next) in self.beside(vertex, EAST) {
                awaited[next] -= 1;
                order.extend((awaited[next] == 0).then_some(next));
            }
            done += 1;
        }
        order
    }
}
