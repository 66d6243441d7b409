//! Gives every vertex of a connected graph its row and its column.

use super::{
    columns,
    graph::{EAST, Graph, Kind, Vertex, WEST},
    groups::Groups,
    lanes::Lanes,
    rows,
    shapes::Shapes,
};

/// A link is a detour if it has to go so many rows out of its way, and then so many columns further than it needs.
const DETOUR: [i64; 2] = [12, 40];

pub(super) struct Arrangement {
    pub(super) graph: Graph,
    pub(super) shapes: Shapes,
    /// By vertex.
    pub(super) columns: Vec<i64>,
}

impl Arrangement {
    /// A line that would have to go round a whole yard is cut instead, which may part the graph. `pairs` counts the cuts.
    pub(super) fn without_detours(graph: Graph, pairs: &mut usize) -> Vec<Self> {
        let first = Self::of(graph);
        let detours = Vec::from_iter((0..first.graph.links.len()).filter(|&link| first.is_detour(link)));
        if detours.is_empty() {
            return vec![first];
        }
        let mut graph = Graph { pairs: *pairs, ..first.graph };
        detours.into_iter().for_each(|link| graph.cut(link, false));
        *pairs = graph.pairs;
        graph.into_components().into_iter().map(Self::of).collect()
    }

    fn of(mut graph: Graph) -> Self {
        let (lanes, groups, rows) = order(&graph);
        let is_changed = turn_roundhouses_outward(&mut graph, &lanes, &rows);
        let (lanes, groups, rows) = if is_changed { order(&graph) } else { (lanes, groups, rows) };
        let shapes = Shapes::of(&graph, &lanes, &rows);
        Self { columns: columns::assign(&graph, &lanes, &groups, &shapes), graph, shapes }
    }

    fn is_detour(&self, link: usize) -> bool {
        let ([west, east], shape) = (self.graph.links[link].vertices(), &self.shapes.links[link]);
        [west, east].iter().all(|&vertex| self.graph.vertices[vertex].is_junction())
            && shape.slope(WEST).max(shape.slope(EAST)) >= DETOUR[0]
            && self.columns[east] - self.columns[west] - shape.least_width() >= DETOUR[1]
    }
}

fn order(graph: &Graph) -> (Lanes, Groups, Vec<i64>) {
    let mut lanes = Lanes::of(graph);
    let groups = Groups::of(graph, &mut lanes);
    let rows = rows::assign(graph, &lanes, &groups);
    (lanes, groups, rows)
}

/// A turntable's roads have no left and right, so their ladder can lead away from the main line, where it needs no room.
fn turn_roundhouses_outward(graph: &mut Graph, lanes: &Lanes, rows: &[i64]) -> bool {
    let leads_inward = |&(vertex, side): &(usize, usize)| {
        let row = rows[lanes.of_vertex[vertex]];
        matches!(graph.vertices[vertex], Vertex { kind: Kind::Turnout, piece: None, .. })
            && lanes.branch(graph, vertex, side).is_some_and(|(_, is_below)| if is_below { row < 0 } else { row > 0 })
    };
    let sides = (0..graph.vertices.len()).flat_map(|vertex| [(vertex, WEST), (vertex, EAST)]);
    let inward = Vec::from_iter(sides.filter(leads_inward));
    inward.iter().for_each(|&(vertex, side)| graph.vertices[vertex].sides[side].reverse());
    !inward.is_empty()
}
