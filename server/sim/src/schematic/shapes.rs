//! The shape of each link: a diagonal to its row, a level stretch, and a diagonal to its other vertex.

use super::{
    graph::{EAST, Graph, Kind, WEST},
    lanes::Lanes,
};

/// The columns that a hook takes.
pub(super) const HOOK: i64 = 2;

/// Up to so many metres of plain track are drawn so long. From 4 up there is room for a train's label.
const LENGTHS: [(f64, i64); 5] = [(12.0, 1), (25.0, 2), (90.0, 4), (250.0, 6), (700.0, 8)];
const LONGEST: i64 = 10;

pub(super) struct Shapes {
    /// By vertex.
    pub(super) rows: Vec<i64>,
    pub(super) links: Vec<Shape>,
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// At its west end, where it is level, and at its east end.
    pub(super) rows: [i64; 3],
    /// The least length of the level stretch.
    pub(super) level: i64,
    /// Whether it leaves a crossing on the side away from its row, since it has to cross, and then turns back.
    pub(super) has_hook: bool,
}

impl Shape {
    /// The columns between one end and the level stretch.
    pub(super) fn slope(&self, end: usize) -> i64 {
        (self.rows[1] - self.rows[2 * end]).abs() + if end == WEST && self.has_hook { HOOK } else { 0 }
    }

    pub(super) fn least_width(&self) -> i64 {
        self.slope(WEST) + self.level + self.slope(EAST)
    }

    /// From one end, 1 if the link leads down and -1 if up.
    pub(super) fn heading(&self, end: usize) -> i64 {
        let ahead = if self.rows[1] == self.rows[2 * end] && self.level == 0 { 2 - 2 * end } else { 1 };
        (self.rows[ahead] - self.rows[2 * end]).signum()
    }
}

impl Shapes {
    pub(super) fn of(graph: &Graph, lanes: &Lanes, lane_rows: &[i64]) -> Self {
        let rows = Vec::from_iter(lanes.of_vertex.iter().map(|&lane| lane_rows[lane]));
        let shape = |link: usize| {
            let [west, east] = graph.links[link].vertices().map(|vertex| rows[vertex]);
            let (row, level) =
                lanes.of_link[link].map_or((east, 0), |lane| (lane_rows[lane], length(graph, lanes, link)));
            Shape { rows: [west, row, east], level, has_hook: false }
        };
        let mut links = Vec::from_iter((0..graph.links.len()).map(shape));
        for vertex in 0..graph.vertices.len() {
            let [west, east] = [WEST, EAST].map(|side| lanes.branch(graph, vertex, side).map(|(link, _)| link));
            if let Some((west, east)) = west.zip(east) {
                links[east].has_hook = links[west].heading(EAST) == links[east].heading(WEST);
            }
        }
        let steps = Vec::from_iter((0..graph.links.len()).filter(|&link| is_ladder_step(graph, lanes, &links, link)));
        steps.into_iter().for_each(|link| links[link].level = 0);
        Self { rows, links }
    }
}

fn length(graph: &Graph, lanes: &Lanes, link: usize) -> i64 {
    let metres = graph.links[link].plain();
    let by_metres = LENGTHS.iter().find(|(most, _)| metres < *most).map_or(LONGEST, |&(_, length)| length);
    // A level leg has to be seen, so it takes a column of its own.
    let least = |end: usize| match &graph.vertex_at(link, end).kind {
        Kind::End | Kind::Connector { .. } => 1,
        _ => i64::from(lanes.is_level(graph, link, end) && graph.links[link].ends[end].leg > 0.0),
    };
    by_metres.max(least(WEST) + least(EAST)).max(1 + i64::from(lanes.could_be_crossover(graph, link)))
}

/// Whether a link is a short branch to the toe of a turnout whose own branch goes on the same way.
fn is_ladder_step(graph: &Graph, lanes: &Lanes, shapes: &[Shape], link: usize) -> bool {
    let leads_on = |end: usize| {
        let vertex = graph.links[link].ends[end].vertex;
        graph.vertices[vertex].sides[1 - end].len() == 1
            && lanes
                .branch(graph, vertex, end)
                .is_some_and(|(next, _)| shapes[next].heading(1 - end) == shapes[link].heading(1 - end))
    };
    graph.links[link].is_short() && (leads_on(WEST) || leads_on(EAST))
}
