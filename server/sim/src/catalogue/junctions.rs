//! The catalogue's pieces with more than two ends. All but the plain turnout are general pieces.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use highball_protocol::{
    Problem,
    document::{Piece, Turnout},
    limits,
};
use libm::tan;

use super::drawing::{Bend, GeneralBuilder, LEFT, LevelPose, RIGHT, Sketch};
use crate::{check, geometry::Span};

/// The sharpest crossing, and the closest roads of a turntable: 5°.
const LEAST_ANGLE: f64 = 0.087;

fn level(start: LevelPose, bend: Bend) -> Result<Vec<Span>, Problem> {
    check::in_range("the length of a route", bend.length, limits::PIECE_LENGTH)?;
    start.spans(bend, 0.0, [0.0; 2])
}

pub(super) fn turnout(&Sketch { id, start, side, length, radius, .. }: &Sketch) -> Result<Piece, Problem> {
    let end = start.after(Bend::straight(length)).position;
    let turnout = Turnout::new(id, start.position.to_array(), end.to_array(), radius);
    Ok(if side == LEFT { Piece::TurnoutLeft(turnout) } else { Piece::TurnoutRight(turnout) })
}

/// Routes from A to B0, B1 and so on, each with a state of its own.
fn fan(sketch: &Sketch, routes: &[(&str, Bend)]) -> Result<Piece, Problem> {
    check::in_range("angle", sketch.angle, LEAST_ANGLE / 2.0..=FRAC_PI_2)?;
    let mut piece = GeneralBuilder::new(sketch.id, Some(sketch.description));
    for (index, &(name, bend)) in routes.iter().enumerate() {
        piece = piece.edge(["A", &format!("B{index}")], &level(sketch.start, bend)?).state(name, &[index]);
    }
    Ok(piece.finish())
}

fn arc(sketch: &Sketch, side: f64) -> Bend {
    Bend::arc(sketch.radius, side * sketch.angle)
}

pub(super) fn wye(sketch: &Sketch) -> Result<Piece, Problem> {
    fan(sketch, &[("left", arc(sketch, LEFT)), ("right", arc(sketch, RIGHT))])
}

pub(super) fn curved(sketch: &Sketch) -> Result<Piece, Problem> {
    let inner = arc(sketch, sketch.side);
    fan(sketch, &[("inner", inner), ("outer", Bend { curvature: inner.curvature / 2.0, ..inner })])
}

pub(super) fn three_way(sketch: &Sketch) -> Result<Piece, Problem> {
    let straight = Bend::straight(sketch.length);
    fan(sketch, &[("straight", straight), ("left", arc(sketch, LEFT)), ("right", arc(sketch, RIGHT))])
}

/// From A to B, and from C, on the right, to D. Then the slips from A to D and from C to B, as many as are wanted.
pub(super) fn diamond(sketch: &Sketch, slips: usize) -> Result<Piece, Problem> {
    let &Sketch { start, length, angle, .. } = sketch;
    check::in_range("angle", angle, LEAST_ANGLE..=if slips == 0 { PI - LEAST_ANGLE } else { FRAC_PI_2 })?;
    let (straight, radius) = (Bend::straight(length), length / 2.0 / tan(angle / 2.0));
    let other = start.after(Bend::straight(length / 2.0)).turned(angle).after(Bend::straight(-length / 2.0));
    let routes = [
        (["A", "B"], start, straight),
        (["C", "D"], other, straight),
        (["A", "D"], start, Bend::arc(radius, angle)),
        (["C", "B"], other, Bend::arc(radius, -angle)),
    ];
    let mut piece = GeneralBuilder::new(sketch.id, Some(sketch.description));
    for &(names, from, bend) in &routes[..2 + slips] {
        piece = piece.edge(names, &level(from, bend)?);
    }
    Ok(if slips == 0 { piece } else { piece.state("across", &[0, 1]).state("slip", &[2, 3][..slips]) }.finish())
}

/// The bridge has an edge from each road to the opposite one, so that half a turn is a state of its own.
pub(super) fn turntable(&Sketch { id, description, start, length, angle, .. }: &Sketch) -> Result<Piece, Problem> {
    let opposite = (PI / check::in_range("angle", angle, LEAST_ANGLE..=PI)?).round() as usize;
    let (roads, pivot) = (2 * opposite, start.after(Bend::straight(length / 2.0)));
    let name = |road: usize| match road % roads {
        0 => "A".to_owned(),
        road if road == opposite => "B".to_owned(),
        road => format!("R{road}"),
    };
    let mut piece = GeneralBuilder::new(id, Some(description));
    for road in 0..roads {
        let turn = TAU * road as f64 / roads as f64;
        let bridge = level(pivot.turned(turn).after(Bend::straight(-length / 2.0)), Bend::straight(length))?;
        let state = format!("{:.0}°", turn.to_degrees());
        piece = piece.edge([&name(road), &name(road + opposite)], &bridge).state(&state, &[road]);
    }
    piece.0.turntable = true;
    Ok(piece.finish())
}
