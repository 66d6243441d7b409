//! Draws a graph whose vertices have their rows and columns.
//!
//! Slips and hooks lie between the rows, each at a height of its own. Their measures are binary fractions, so that every
//! diagonal is exact.

use std::{collections::BTreeSet, f64::consts::SQRT_2};

use glam::DVec2;

use super::{
    figure::{Figure, Line, Mark, Symbol, length_of},
    graph::{EAST, Graph, Kind, Link, WEST},
    range_map::RangeMap,
    run::Run,
    shapes::{HOOK, Shape, Shapes},
};

const SLIP_HEIGHT: f64 = 0.375;
const SLIP_REACH: f64 = 0.875;
const HOOK_HEIGHT: f64 = 0.4375;

/// How long a turnout's leg is drawn.
const LEG: f64 = 0.875;

/// The most columns by which a ring's end is drawn out, to line up with the others.
const DRAWN_OUT: i64 = 24;

pub(super) fn draw(graph: &Graph, shapes: &Shapes, columns: &[i64]) -> Figure {
    let columns = align_ring_ends(graph, shapes, columns);
    let at = |vertex: usize| DVec2::new(columns[vertex] as f64, shapes.rows[vertex] as f64);
    let mut figure = Figure::default();
    for (link, shape) in graph.links.iter().zip(&shapes.links) {
        let points = points_of(shape, link.vertices().map(at));
        let slips = [WEST, EAST].map(|end| match &graph.vertices[link.ends[end].vertex].kind {
            Kind::Crossing { slips } if slips.iter().any(Option::is_some) => {
                Some(if shape.heading(end) == 0 { SLIP_REACH } else { SLIP_HEIGHT * SQRT_2 })
            }
            _ => None,
        });
        let dead_ends = link.vertices().map(|vertex| matches!(graph.vertices[vertex].kind, Kind::End));
        let run = measure(link, slips, length_of(&points));
        figure.lines.push(Line { run, points, openness: link.openness(), dead_ends });
    }
    for (index, vertex) in graph.vertices.iter().enumerate() {
        let facing = if vertex.sides[EAST].is_empty() { 1 } else { -1 };
        let symbol = match vertex.kind {
            Kind::Connector { pair, .. } => Some(Symbol::Connector { pair, facing }),
            _ => vertex.piece.map(|piece| Symbol::Switch { piece }),
        };
        figure.marks.extend(symbol.map(|symbol| Mark { at: at(index), symbol }));
        let Kind::Crossing { slips } = &vertex.kind else { continue };
        let down = vertex.sides[WEST].iter().map(|port| shapes.links[port.link].heading(EAST) as f64).sum();
        for (port, run) in vertex.sides[WEST].iter().zip(slips).filter_map(|(port, run)| Some((port, run.as_ref()?))) {
            figure.lines.push(slip(run, at(index), down, shapes.links[port.link].heading(EAST) == 0));
        }
    }
    figure
}

/// Draws the cut ends of a ring out to the figure's edge, where nothing is in the way.
fn align_ring_ends(graph: &Graph, shapes: &Shapes, columns: &[i64]) -> Vec<i64> {
    let mut aligned = columns.to_vec();
    for (side, way) in [(WEST, -1), (EAST, 1)] {
        let edge = columns.iter().map(|column| column * way).max().unwrap_or_default();
        let mut furthest = BTreeSet::new();
        for (link, shape) in graph.links.iter().zip(&shapes.links) {
            let column = columns[link.ends[side].vertex] * way;
            if column < edge - DRAWN_OUT {
                continue;
            }
            let rows =
                shape.rows.iter().fold([shape.rows[0]; 2], |[top, bottom], &row| [top.min(row), bottom.max(row)]);
            furthest.insert((column, link.ends[side].vertex, rows));
        }
        let mut taken = RangeMap::new();
        for (_, vertex, rows) in furthest.into_iter().rev() {
            let is_ring_end = matches!(graph.vertices[vertex].kind, Kind::Connector { opens_ring: true, .. });
            if is_ring_end && taken.within([shapes.rows[vertex]; 2]).next().is_none() {
                aligned[vertex] = edge * way;
            }
            taken.cover(rows, ());
        }
    }
    aligned
}

fn points_of(shape: &Shape, [west, east]: [DVec2; 2]) -> Vec<DVec2> {
    let mut points = vec![west];
    if shape.has_hook {
        let height = -HOOK_HEIGHT * shape.heading(WEST) as f64;
        points.extend([HOOK_HEIGHT, HOOK as f64 - HOOK_HEIGHT].map(|x| west + DVec2::new(x, height)));
    }
    let corners = [west.x + shape.slope(WEST) as f64, east.x - shape.slope(EAST) as f64];
    points.extend(corners.map(|x| DVec2::new(x, shape.rows[1] as f64)));
    points.push(east);
    points.dedup();
    points
}

/// Gives each leg its own drawn length, if there is room, and shares the rest out by metres. `slips` says how far from each end
/// a slip meets the line, which is where that leg has to end.
fn measure(link: &Link, slips: [Option<f64>; 2], length: f64) -> Run {
    let (metres, plain) = (link.ends.map(|end| end.leg), link.plain());
    let others = [WEST, EAST].iter().filter(|&&end| slips[end].is_none() && metres[end] > 0.0).count();
    let room = (length - slips.iter().flatten().sum::<f64>()) / others.max(1) as f64;
    let leg = if plain > 1e-6 { (room * 0.875).min(LEG) } else { room };
    let [west, east] = [WEST, EAST].map(|end| slips[end].unwrap_or(if metres[end] > 0.0 { leg } else { 0.0 }));
    let share = |part: f64, whole: f64| if whole > 1e-6 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
    link.run.clone().remeasured(length, |at| {
        west * share(at, metres[WEST])
            + (length - west - east) * share(at - metres[WEST], plain)
            + east * share(at - metres[WEST] - plain, metres[EAST])
    })
}

/// A way round one of a crossing's blunt corners. `down` is 1 if the diagonal comes from the lower left.
fn slip(run: &Run, centre: DVec2, down: f64, begins_level: bool) -> Line {
    let height = SLIP_HEIGHT * down;
    let mut points = [[-SLIP_HEIGHT, height], [SLIP_REACH - SLIP_HEIGHT, height], [SLIP_REACH, 0.0]].map(DVec2::from);
    if begins_level {
        points = [-points[2], -points[1], -points[0]];
    }
    let points = Vec::from(points.map(|point| centre + point));
    Line { run: run.clone().stretched(length_of(&points)), points, openness: 0, dead_ends: [false; 2] }
}
