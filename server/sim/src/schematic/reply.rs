//! The finished page as clients see it.

use std::collections::BTreeMap;

use glam::DVec2;
use highball_protocol::schematic::{self as view, Schematic};

use super::{
    figure::{Figure, Line, Symbol},
    plan::{Piece, Plan},
    shelves::MARGIN,
};

/// All but the locations.
pub(super) fn describe(page: &Figure, plan: &Plan) -> Schematic {
    let mut schematic = Schematic::default();
    if !page.lines.is_empty() {
        [schematic.width, schematic.height] = (page.corners()[1].ceil() + MARGIN).to_array();
    }
    schematic.lines = page.lines.iter().map(|line| describe_line(line, plan)).collect();
    schematic.switches = switches(page, plan);
    schematic.ends = page.lines.iter().flat_map(ends).collect();
    let mut marks = page.marks.clone();
    marks.sort_by(|one, other| one.at.y.total_cmp(&other.at.y).then(one.at.x.total_cmp(&other.at.x)));
    let mut labels = BTreeMap::new();
    for mark in marks {
        if let Symbol::Connector { pair, facing } = mark.symbol {
            let next = labels.len();
            let label = letters(*labels.entry(pair).or_insert(next));
            schematic.connectors.push(view::Connector::new(label, mark.at.to_array(), facing));
        }
    }
    schematic
}

/// The last digits of a number are noise, which does not compress.
fn round(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

fn describe_line(line: &Line, plan: &Plan) -> view::Line {
    let obj_id = |edge: usize| plan.edges[edge].obj_id.clone();
    let mut edges = Vec::from_iter(line.run.parts.iter().map(|part| part.edge).enumerate());
    edges.sort_by_key(|&(_, edge)| edge);
    edges.dedup_by_key(|&mut (_, edge)| edge);
    edges.sort_unstable();
    let parts = line.run.parts.iter();
    view::Line::new(
        edges.into_iter().map(|(_, edge)| obj_id(edge)).collect(),
        line.points.iter().map(DVec2::to_array).collect(),
        parts.map(|part| view::Part::new(obj_id(part.edge), part.ess.map(round), part.along.map(round))).collect(),
    )
}

fn ends(line: &Line) -> impl Iterator<Item = view::End> {
    let ends = [(line.points[0], -1), (line.points[line.points.len() - 1], 1)].into_iter().zip(line.dead_ends);
    ends.filter(|&(_, is_dead)| is_dead).map(|((at, facing), _)| view::End::new(at.to_array(), facing))
}

/// A switch with no junction of its own, such as a turntable, is in the middle of its first edge.
fn switches(page: &Figure, plan: &Plan) -> Vec<view::Switch> {
    let mut points = vec![None; plan.edges.len()];
    for mark in &page.marks {
        if let Symbol::Switch { piece } = mark.symbol {
            points[plan.pieces[piece].edges.start].get_or_insert(mark.at);
        }
    }
    for (line, part) in page.lines.iter().flat_map(|line| line.run.parts.iter().map(move |part| (line, part))) {
        let middle = plan.edges[part.edge].metres / 2.0;
        if (part.ess[0] - middle) * (part.ess[1] - middle) <= 1e-9 {
            points[part.edge].get_or_insert_with(|| line.point_at((part.along[0] + part.along[1]) / 2.0));
        }
    }
    let switch = |piece: &Piece| {
        Some(view::Switch::new(
            piece.switch.clone()?,
            points[piece.edges.start]?.to_array().map(round),
            piece.is_turntable,
        ))
    };
    plan.pieces.iter().filter_map(switch).collect()
}

/// A to Z, then AA, AB and so on.
fn letters(number: usize) -> String {
    let digits = std::iter::successors(Some(number), |number| (number / 26).checked_sub(1));
    Vec::from_iter(digits.map(|number| char::from(b'A' + (number % 26) as u8))).into_iter().rev().collect()
}
