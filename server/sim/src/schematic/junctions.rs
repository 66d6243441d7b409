//! Makes the graph from the plan.
//!
//! Each edge is a segment, or two where it has a crossing. Where several leave one node, they are gathered two at a time by
//! turnouts, so no vertex has more than two links on a side. The segments between vertices are then strung into links.

use std::mem;

use super::{
    graph::{EAST, Graph, Kind, Link, LinkEnd, Port, Vertex, WEST},
    pieces::{self, Crossing},
    plan::Plan,
    run::Run,
};

/// More ways than this from one node are halved, since a ladder of them would repeat each on too many shared stretches.
const LONGEST_LADDER: usize = 16;

/// The share of a slip's or a turntable's edge, at each end, that is drawn as one with the other edges there.
const SHARED: f64 = 0.125;

/// A segment, and one of its ends.
type Tip = (usize, usize);

#[derive(Clone, Copy, Default)]
enum Beyond {
    #[default]
    Nothing,
    Segment(Tip),
    Junction {
        vertex: usize,
        side: usize,
        index: usize,
        is_curved: bool,
    },
}

struct Segment {
    run: Run,
    beyond: [Beyond; 2],
}

/// A way out of a node.
#[derive(Clone, Copy)]
struct Leg {
    tip: Tip,
    /// To the right.
    bend: f64,
    /// The piece whose switch is to be shown where it parts from the others.
    piece: Option<usize>,
}

struct Builder<'a> {
    plan: &'a Plan,
    graph: Graph,
    segments: Vec<Segment>,
    /// By node.
    legs: Vec<Vec<Leg>>,
}

pub(super) fn graph_of(plan: &Plan) -> Graph {
    let mut edges_at = vec![Vec::new(); plan.nodes.len()];
    for (index, edge) in plan.edges.iter().enumerate() {
        edge.nodes.iter().for_each(|&node| edges_at[node].push(index));
    }
    let legs = vec![Vec::new(); plan.nodes.len()];
    let mut builder = Builder { plan, graph: Graph::default(), segments: Vec::new(), legs };
    for (index, piece) in plan.pieces.iter().enumerate() {
        if piece.is_turntable {
            builder.add_turntable(index, &edges_at);
        } else if let Some(crossing) = pieces::crossing(plan, piece, &edges_at) {
            builder.add_crossing(index, &crossing);
        } else {
            piece.edges.clone().for_each(|edge| builder.add_edge(index, edge));
        }
    }
    builder.join_nodes();
    builder.into_graph()
}

impl Builder<'_> {
    fn add_segment(&mut self, run: Run) -> usize {
        self.segments.push(Segment { run, beyond: Default::default() });
        self.segments.len() - 1
    }

    fn add_vertex(&mut self, kind: Kind, ports: [usize; 2], piece: Option<usize>) -> usize {
        let sides = ports.map(|count| (0..count).map(|_| Port::default()).collect());
        self.graph.vertices.push(Vertex { kind, sides, piece });
        self.graph.vertices.len() - 1
    }

    fn attach(&mut self, (segment, end): Tip, vertex: usize, [side, index]: [usize; 2], is_curved: bool) {
        self.segments[segment].beyond[end] = Beyond::Junction { vertex, side, index, is_curved };
    }

    fn join(&mut self, one: Tip, other: Tip) {
        self.segments[one.0].beyond[one.1] = Beyond::Segment(other);
        self.segments[other.0].beyond[other.1] = Beyond::Segment(one);
    }

    /// Some of an edge, in shares of its length from one end.
    fn part(&self, (edge, from): (usize, usize), shares: [f64; 2]) -> Run {
        Run::of(edge, shares.map(|share| self.plan.edges[edge].metres * if from == 0 { share } else { 1.0 - share }))
    }

    fn add_edge(&mut self, piece: usize, edge: usize) {
        let segment = self.add_segment(self.part((edge, 0), [0.0, 1.0]));
        for (end, node) in self.plan.edges[edge].nodes.into_iter().enumerate() {
            self.legs[node].push(Leg { tip: (segment, end), bend: self.plan.bend(edge, end), piece: Some(piece) });
        }
    }

    /// At each node, the way and the slip share a stretch. That is what is drawn longer if the next junction is far off.
    fn add_crossing(&mut self, piece: usize, crossing: &Crossing) {
        let slips = crossing.slips.map(|slip| Some(self.part(slip?, [SHARED, 1.0 - SHARED])));
        let vertex = self.add_vertex(Kind::Crossing { slips }, [2, 2], Some(piece));
        let slip_ends = crossing.slips.iter().flatten().flat_map(|&(edge, _)| [(edge, 0), (edge, 1)]);
        for (index, (edge, west)) in crossing.ways.into_iter().enumerate() {
            for (port, end) in [([WEST, index], west), ([EAST, 1 - index], 1 - west)] {
                let node = self.plan.edges[edge].nodes[end];
                let here = slip_ends.clone().filter(|&(slip, end)| self.plan.edges[slip].nodes[end] == node);
                let shared = Run::shared(here.chain([(edge, end)]).map(|end| self.part(end, [0.0, SHARED])).collect());
                let [tip, leg] = [shared, self.part((edge, end), [SHARED, 0.5])].map(|run| self.add_segment(run));
                self.legs[node].push(Leg { tip: (tip, 0), bend: 0.0, piece: None });
                self.join((tip, 1), (leg, 0));
                self.attach((leg, 1), vertex, port, false);
            }
        }
    }

    /// The bridge is one stretch that all its edges share. Their ends are the legs that lead from it to the roads.
    fn add_turntable(&mut self, piece: usize, edges_at: &[Vec<usize>]) {
        let (plan, piece) = (self.plan, &self.plan.pieces[piece]);
        let roads = pieces::turntable_roads(plan, piece);
        let on_bridge = |edge: usize| {
            let [a, b] = plan.edges[edge].nodes;
            let west = usize::from(roads[EAST].contains(&a) || roads[WEST].contains(&b));
            let leg = |end: usize| plan.nodes[[a, b][end]].neighbour.map_or(0.0, |_| SHARED);
            self.part((edge, west), [leg(west), 1.0 - leg(1 - west)])
        };
        let bridge = Run::shared(piece.edges.clone().map(on_bridge).collect());
        let bridge = self.add_segment(bridge);
        for (side, mut nodes) in roads.into_iter().enumerate().filter(|(_, nodes)| !nodes.is_empty()) {
            if side == WEST {
                nodes.reverse();
            }
            let mut legs = Vec::new();
            for (index, node) in nodes.into_iter().enumerate() {
                let end =
                    |&edge: &usize| self.part((edge, usize::from(plan.edges[edge].nodes[1] == node)), [0.0, SHARED]);
                let road = self.add_segment(Run::shared(edges_at[node].iter().map(end).collect()));
                self.legs[node].push(Leg { tip: (road, 0), bend: 0.0, piece: None });
                legs.push(Leg { tip: (road, 1), bend: index as f64, piece: None });
            }
            let stem = self.gather(&legs, false);
            self.join((bridge, side), stem);
        }
    }

    /// Brings legs, given from left to right, together into one tip. A stem that would otherwise be a link with no track
    /// `is_shared`: it takes a little from each leg.
    fn gather(&mut self, legs: &[Leg], is_shared: bool) -> Tip {
        let (first, last) = (legs[0], legs[legs.len() - 1]);
        let (left, right) = legs.split_at(match legs.len() {
            1 => return first.tip,
            count if count > LONGEST_LADDER => count / 2,
            _ if first.bend.abs() > last.bend.abs() => 1,
            count => count - 1,
        });
        let mut take = |&Leg { tip: (segment, end), .. }: &Leg| {
            let run = &mut self.segments[segment].run;
            run.take(end, run.length / 16.0)
        };
        let shared = Run::shared(legs.iter().filter(|_| is_shared).map(&mut take).collect());
        let (stem, vertex) = (self.add_segment(shared), self.add_vertex(Kind::Turnout, [1, 2], first.piece));
        self.attach((stem, 1), vertex, [WEST, 0], false);
        let least_bend = |legs: &[Leg]| legs.iter().map(|leg| leg.bend.abs()).fold(f64::INFINITY, f64::min);
        let curved = usize::from(least_bend(left) <= least_bend(right));
        for (index, legs) in [left, right].into_iter().enumerate() {
            let tip = self.gather(legs, true);
            self.attach(tip, vertex, [EAST, index], index == curved);
        }
        (stem, 0)
    }

    fn join_nodes(&mut self) {
        let (plan, mut legs) = (self.plan, mem::take(&mut self.legs));
        legs.iter_mut().for_each(|legs| legs.sort_by(|one, other| one.bend.total_cmp(&other.bend)));
        let mut stems = Vec::<Option<Tip>>::new();
        for (node, here) in plan.nodes.iter().zip(&legs) {
            let leads_to_one = node.neighbour.is_some_and(|neighbour| legs[neighbour].len() == 1);
            let stem = (!here.is_empty()).then(|| self.gather(here, !leads_to_one));
            if let Some((stem, other)) = stem.zip(node.neighbour.and_then(|neighbour| *stems.get(neighbour)?)) {
                self.join(stem, other);
            }
            stems.push(stem);
        }
    }

    fn into_graph(mut self) -> Graph {
        let mut is_used = vec![false; self.segments.len()];
        for tip in (0..self.segments.len()).flat_map(|segment| [(segment, 0), (segment, 1)]) {
            if !is_used[tip.0] && !matches!(self.segments[tip.0].beyond[tip.1], Beyond::Segment(_)) {
                self.add_link(tip, &mut is_used);
            }
        }
        // What is left are rings with no junction.
        for segment in 0..self.segments.len() {
            if !is_used[segment] {
                self.add_link((segment, 0), &mut is_used);
                self.graph.pairs += 1;
            }
        }
        self.graph
    }

    fn add_link(&mut self, first: Tip, is_used: &mut [bool]) {
        let (mut run, mut tip) = (Run::default(), first);
        let last = loop {
            let segment = &mut self.segments[tip.0];
            let mut next = Run { length: segment.run.length, parts: mem::take(&mut segment.run.parts) };
            if tip.1 == 1 {
                next.reverse();
            }
            run.append(next);
            is_used[tip.0] = true;
            match segment.beyond[1 - tip.1] {
                Beyond::Segment(next) if next != first => tip = next,
                _ => break (tip.0, 1 - tip.1),
            }
        };
        let link = self.graph.links.len();
        let mut ends = [(first, 0), (last, 1)].map(|(tip, end)| self.end_link(tip, Port { link, end }));
        if ends[0].leg + ends[1].leg > run.length * 1.5 {
            // One edge is a leg at both its ends.
            ends.iter_mut().for_each(|end| end.leg = run.length / 2.0);
        }
        self.graph.links.push(Link { ends, run, open_line: 0.0 });
    }

    fn end_link(&mut self, (segment, end): Tip, port: Port) -> LinkEnd {
        match self.segments[segment].beyond[end] {
            Beyond::Junction { vertex, side, index, is_curved } => {
                let ports = &mut self.graph.vertices[vertex].sides[side];
                ports[index] = port;
                let leg = if ports.len() == 2 { self.segments[segment].run.length } else { 0.0 };
                LinkEnd { vertex, leg, is_curved }
            }
            Beyond::Segment(_) => self.graph.add_connector(port, 1 - port.end, true),
            Beyond::Nothing => {
                let vertex = self.add_vertex(Kind::End, [0, 0], None);
                self.graph.vertices[vertex].sides[1 - port.end].push(port);
                LinkEnd { vertex, ..LinkEnd::default() }
            }
        }
    }
}
