//! The helix and the easement. Each is a formula, which [`fit`] turns into spans.

use std::f64::consts::{FRAC_PI_6, PI};

use glam::{DQuat, DVec3};
use highball_protocol::{
    Code, Problem,
    document::{Easement, Helix},
    limits,
};

use super::{fit::fit, span::Span};
use crate::check;

/// Each keeps the spans within a millimetre of the formula, at any size that a railway has.
const HELIX_STEP: f64 = FRAC_PI_6;
const EASEMENT_STEPS: usize = 8;

pub(crate) fn helix(piece: &Helix) -> Result<Vec<Span>, Problem> {
    let start = check::vector("vectorA", piece.vector_a)?;
    let spoke = (start - check::vector("center", piece.center)?).with_y(0.0);
    let angle = check::in_range("angle", piece.angle, -limits::HELIX_ANGLE..=limits::HELIX_ANGLE)?;
    let rise = DVec3::Y * check::in_range("rise", piece.rise, -limits::COORDINATE..=limits::COORDINATE)?;
    if spoke.length() * angle.abs() < *limits::EDGE_LENGTH.start() {
        return Err(Problem::new(Code::CoincidentPoints, "a helix needs an angle, and a center apart from vectorA"));
    }
    fit((angle.abs() / HELIX_STEP).ceil() as usize, slopes(piece.cross_slope_a, piece.cross_slope_b)?, |share| {
        let turned = DQuat::from_rotation_y(angle * share) * spoke;
        (start + (turned - spoke) + rise * share, DVec3::Y.cross(turned) * angle + rise)
    })
}

/// The offset from the tangent at A grows with the cube of the distance along it, so the curvature grows from nothing.
pub(crate) fn easement(piece: &Easement) -> Result<Vec<Span>, Problem> {
    let start = check::vector("vectorA", piece.vector_a)?;
    let chord = check::vector("vectorB", piece.vector_b)? - start;
    let along = check::vector("alongA", piece.along_a)?.normalize_or_zero();
    let (ahead, aside) = (chord.project_onto_normalized(along), chord.reject_from_normalized(along));
    if chord.dot(along) < limits::EDGE_LENGTH.start().max(2.0 * aside.length()) {
        let detail = "vectorB must lie ahead along alongA, and at most half as far to the side";
        return Err(Problem::new(Code::OutOfRange, detail).within("vectorB"));
    }
    fit(EASEMENT_STEPS, slopes(piece.cross_slope_a, piece.cross_slope_b)?, |share| {
        (start + ahead * share + aside * (share * share * share), ahead + aside * (3.0 * share * share))
    })
}

fn slopes(a: f64, b: f64) -> Result<[f64; 2], Problem> {
    Ok([check::in_range("crossSlopeA", a, -PI..=PI)?, check::in_range("crossSlopeB", b, -PI..=PI)?])
}
