//! The catalogue's paths.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use highball_protocol::{
    Code, Problem,
    document::{Path, PathSection, Piece},
    limits,
};
use libm::{sin, sincos};

use super::drawing::{BRIDGE_HEIGHT, Sketch};
use crate::{check, geometry::Sample};

/// What the catalogue shows for a path through points.
pub(super) const EXAMPLE: [[f64; 3]; 5] =
    [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [25.0, 3.0, -8.0], [40.0, 3.0, 6.0], [55.0, 0.0, 0.0]];
const RAILS: usize = 36;
/// How far a loop's way out is beside its way in.
const LOOP_SHIFT: f64 = 9.0;

fn place(sketch: &Sketch, points: impl Iterator<Item = DVec3>, sections: Vec<PathSection>) -> Piece {
    Piece::Path(Path::new(sketch.id, points.map(|point| sketch.start.point(point).to_array()).collect(), sections))
}

pub(super) fn path(sketch: &Sketch) -> Result<Piece, Problem> {
    let points = sketch.points.ok_or_else(|| Problem::new(Code::BadField, "a path needs `points`"))?;
    check::at_most(points.len(), limits::POINTS_PER_PATH, "points in a path")?;
    let open = || vec![PathSection::new(0), PathSection::new(points.len() as i64 - 1)];
    let points = check::each("points", points, |_, &point| check::point(point))?;
    Ok(place(sketch, points.into_iter(), sketch.sections.map_or_else(open, <[_]>::to_vec)))
}

/// Over a hump, so that a train that is upside down clears the ground.
pub(super) fn corkscrew(sketch: &Sketch) -> Result<Piece, Problem> {
    let mut sections = [0, 2, RAILS - 2, RAILS].map(|start| PathSection::new(start as i64));
    sections[1].options.lean_twists = 1.0;
    let length = check::in_range("length", sketch.length, 5.0 * BRIDGE_HEIGHT..=*limits::PIECE_LENGTH.end())?;
    let point = |step: usize| {
        let humped = sin(PI * (step.clamp(1, RAILS - 1) - 1) as f64 / (RAILS - 2) as f64);
        DVec3::new(length * step as f64 / RAILS as f64, BRIDGE_HEIGHT * humped * humped, 0.0)
    };
    Ok(place(sketch, (0..=RAILS).map(point), sections.into()))
}

/// createTrack keeps a carriage upright through the vertical, so each rail is a section whose lean faces it inwards.
pub(super) fn vertical_loop(sketch: &Sketch) -> Result<Piece, Problem> {
    let radius = check::in_range("radius", sketch.radius, *limits::RADIUS.start()..=100.0)?;
    let round = |share: f64| {
        let (sin, cos) = sincos(TAU * share);
        let shift = LOOP_SHIFT * share * share * (3.0 - 2.0 * share);
        (DVec3::new(radius * (1.0 + sin), radius * (1.0 - cos), shift), DVec3::new(-sin, cos, 0.0))
    };
    let mut points = vec![DVec3::ZERO];
    points.extend((0..=RAILS).map(|step| round(step as f64 / RAILS as f64).0));
    points.push(DVec3::new(2.0 * radius, 0.0, LOOP_SHIFT));

    let mut sections = Vec::from_iter((0..points.len()).map(|start| PathSection::new(start as i64)));
    // A section of one rail has the lean with which the next begins.
    for rail in 0..RAILS {
        let (along, (position, up)) = (points[rail + 2] - points[rail + 1], round((rail as f64 + 0.5) / RAILS as f64));
        sections[rail + 2].options.lean = Sample { position, along: along.normalize(), up }.cross_slope();
    }
    Ok(place(sketch, points.into_iter(), sections))
}
