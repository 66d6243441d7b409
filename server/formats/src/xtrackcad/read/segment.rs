//! The lines that give one straight or curve in a record's own coordinates, as track or as a drawing.

use glam::DVec2;
use highball_protocol::Problem;

use super::line::{Fields, Line};
use crate::xtrackcad::plan::Path;

const NEGATED: u32 = 1;
const FLIPPED: u32 = 2;
const S_CURVE: u32 = 4;

/// What kind of line it is, or `?`.
pub(super) fn letter(line: Line) -> u8 {
    match *line.keyword.as_bytes() {
        [letter] | [letter, b'0'..=b'9'] => letter,
        _ => b'?',
    }
}

/// The digit after the letter gives the layout of this line, whatever the version of the file.
fn has_z(line: Line) -> bool {
    line.keyword.as_bytes().get(1).is_some_and(|&digit| digit >= b'3')
}

pub(super) fn after_colour(line: Line<'_>) -> Result<Fields<'_>, Problem> {
    let mut fields = line.fields();
    fields.number("colour").map(|_| fields)
}

pub(super) fn after_style(line: Line<'_>) -> Result<Fields<'_>, Problem> {
    let mut fields = after_colour(line)?;
    fields.number("line width").map(|_| fields)
}

pub(super) fn path(line: Line) -> Result<Path, Problem> {
    let (mut fields, has_z) = (after_style(line)?, has_z(line));
    match letter(line) {
        b'C' | b'A' => arc(line, &mut fields),
        b'G' => {
            let (radius, centre) = (fields.number("radius")?, fields.point()?);
            Ok(Path::arc(centre, centre + DVec2::X * radius, 360.0))
        }
        b'W' | b'H' => bezier(&mut fields),
        b'J' => {
            let (origin, bearing) = (fields.flat_point(has_z)?, fields.number("bearing")?);
            let (easement, flags) = (Easement::read(&mut fields)?, fields.integer::<u32>("set of flags")?);
            let path = easement.path(flags & NEGATED != 0, flags & S_CURVE != 0, line)?.placed(origin, bearing);
            Ok(if flags & FLIPPED == 0 { path } else { path.reversed() })
        }
        _ => Ok(Path::straight(fields.flat_point(has_z)?, fields.flat_point(has_z)?)),
    }
}

/// It covers the bearings from its starting angle on: clockwise if the radius is positive, and else the other way.
fn arc(line: Line, fields: &mut Fields) -> Result<Path, Problem> {
    let (radius, centre) = (fields.number("radius")?, fields.flat_point(has_z(line))?);
    let (from, sweep) = (fields.number("starting angle")?, fields.number("sweep")?);
    if !(0.0..=360.0).contains(&sweep) {
        return Err(line.fault(format!("the sweep is {sweep}, and must be from 0 to 360 degrees")));
    }
    let path = Path::arc(centre, centre + radius.abs() * direction(from), -sweep);
    Ok(if radius > 0.0 { path } else { path.reversed() })
}

pub(super) fn bezier(fields: &mut Fields) -> Result<Path, Problem> {
    Ok(Path::bezier([fields.point()?, fields.point()?, fields.point()?, fields.point()?]))
}

/// Part of a cubic parabola that runs north from the origin, and reaches `radius` after `length`.
pub(super) struct Easement {
    from: f64,
    to: f64,
    radius: f64,
    length: f64,
}

impl Easement {
    pub(super) fn read(fields: &mut Fields) -> Result<Self, Problem> {
        let (from, to) = (fields.number("start of the easement")?, fields.number("end of the easement")?);
        Ok(Self { from, to, radius: fields.number("radius")?, length: fields.number("length of the easement")? })
    }

    /// An S-curve goes through the origin, to the other side.
    pub(super) fn path(&self, is_negated: bool, is_s_curve: bool, line: Line) -> Result<Path, Problem> {
        let (to, scale) = (if is_s_curve { -self.to } else { self.to }, 6.0 * self.radius * self.length);
        // Beyond this it would have turned nearly a right angle, which no easement does.
        if self.from.abs().max(to.abs()).powi(2) >= scale.abs() {
            return Err(line.fault("this easement runs far beyond its radius and length"));
        }
        Ok(Path::following(|share| {
            let along = self.from + (to - self.from) * share;
            DVec2::new(along * along * along / if is_negated { -scale } else { scale }, along)
        }))
    }
}

/// The unit vector of a bearing, which is in degrees clockwise from north.
pub(super) fn direction(bearing: f64) -> DVec2 {
    let radians = bearing.to_radians();
    DVec2::new(libm::sin(radians), libm::cos(radians))
}
