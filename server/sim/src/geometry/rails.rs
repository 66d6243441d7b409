//! createTrack: the direction, lean and turn of the straight rail from each point of a path to the next.
//!
//! Unlike the published routine, tilt is measured against the whole horizontal run, a wave of one rail and a lone section
//! are sound, and sections that make no sense are refused.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3};
use highball_protocol::{
    Code, Problem,
    document::{Path, PathOptions},
    limits, track,
};
use libm::{atan2, hypot, sin};

use crate::check::{self, Within};

pub(crate) struct PathRails {
    pub(super) points: Vec<DVec3>,
    /// One for each point if the path is closed, and otherwise one fewer. Never empty.
    pub(super) rails: Vec<Rail>,
    /// At the first point, before the first rail has had its share.
    pub(super) first: Rail,
}

#[derive(Clone, Copy)]
pub(super) struct Rail {
    pub(super) direction: DVec3,
    lean: f64,
    pub(super) turn: f64,
}

impl Rail {
    pub(super) fn carriage(self) -> DMat3 {
        let DVec3 { x, y, z } = self.direction;
        let swivel = if hypot(x, z) <= 1e-12 { 0.0 } else { -atan2(z, x) };
        DMat3::from_rotation_y(swivel)
            * DMat3::from_rotation_z(atan2(y, hypot(x, z)))
            * DMat3::from_rotation_x(self.lean)
    }
}

/// Lean or turn, as one section gives it.
#[derive(Clone, Copy)]
struct Sway {
    angle: f64,
    twists: f64,
    waves: f64,
    wave_angle: f64,
}

impl Sway {
    /// The lean and the turn.
    fn both(of: &PathOptions) -> Result<[Self; 2], Problem> {
        let sway = |name: &str, [angle, twists, waves, wave_angle]: [f64; 4]| {
            for (suffix, value) in [("", angle), ("Twists", twists), ("Waves", waves), ("WaveAngle", wave_angle)] {
                check::in_range(&format!("{name}{suffix}"), value, -limits::PATH_OPTION..=limits::PATH_OPTION)?;
            }
            Ok(Self { angle, twists, waves, wave_angle })
        };
        Ok([
            sway("lean", [of.lean, of.lean_twists, of.lean_waves, of.lean_wave_angle])?,
            sway("turn", [of.turn, of.turn_twists, of.turn_waves, of.turn_wave_angle])?,
        ])
    }

    /// The two formulas are one rail out of step, as they were published.
    fn on_rail(self, rail: usize, rails: usize, next: Self) -> f64 {
        let change = next.angle - self.angle;
        if self.waves <= 0.0 || (self.twists != 0.0 && self.wave_angle == 0.0) {
            self.angle + (change + TAU * self.twists) * (rail + 1) as f64 / rails as f64
        } else if rails == 1 {
            next.angle
        } else {
            let share = rail as f64 / (rails - 1) as f64;
            self.angle + change * share + self.wave_angle * sin(PI * self.waves * share)
        }
    }
}

impl PathRails {
    pub(crate) fn of(path: &Path) -> Result<Self, Problem> {
        check::at_most(path.points.len(), limits::POINTS_PER_PATH, "points in a path").within("points")?;
        check::at_most(path.sections.len(), 2 * limits::POINTS_PER_PATH, "sections in a path").within("sections")?;
        check::field("points", path.points.len() >= 2, "a path needs at least two points")?;
        let points = check::each("points", &path.points, |_, &point| check::point(point))?;
        let sections = sections(path)?;

        let mut rails = Vec::new();
        for (&(start, [lean, turn]), &(end, [next_lean, next_turn])) in sections.iter().zip(&sections[1..]) {
            for index in start..end {
                let run = points[(index + 1) % points.len()] - points[index];
                if run.length() <= 1e-9 {
                    let detail = "this point is the same as the next; a closed path does not repeat its first";
                    return Err(Problem::new(Code::ZeroLengthRail, detail).within(format_args!("points[{index}]")));
                }
                let [lean, turn] = [(lean, next_lean), (turn, next_turn)]
                    .map(|(sway, next)| sway.on_rail(index - start, end - start, next));
                rails.push(Rail { direction: run.normalize(), lean, turn });
            }
        }
        let [lean, turn] = sections[0].1.map(|sway| sway.angle);
        Ok(Self { points, first: Rail { lean, turn, ..rails[0] }, rails })
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.rails.len() == self.points.len()
    }

    pub(crate) fn describe(&self) -> Vec<track::Rail> {
        let describe = |rail: &Rail| {
            let (carriage, passenger) = (rail.carriage(), DMat3::from_rotation_y(rail.turn));
            let both = (carriage * passenger).to_cols_array_2d();
            track::Rail::new(rail.direction.to_array(), both, carriage.to_cols_array_2d(), passenger.to_cols_array_2d())
        };
        self.rails.iter().map(describe).collect()
    }
}

/// Each section's first rail, lean and turn. The first starts at 0, and the last only marks the end.
fn sections(path: &Path) -> Result<Vec<(usize, [Sway; 2])>, Problem> {
    let (points, count) = (path.points.len(), path.sections.len());
    let mut sections = check::each("sections", &path.sections, |index, section| {
        let Some(start) = usize::try_from(section.start).ok().filter(|&start| start < points) else {
            let last = points - 1;
            let detail = format!("the path's points are 0 to {last}, so no section can start at {}", section.start);
            return Err(Problem::new(Code::SectionOutOfRange, detail).within("start"));
        };
        let marks_closure = start == 0 && index > 0 && index + 1 == count;
        Ok((if marks_closure { points } else { start }, Sway::both(&section.options).within("options")?))
    })?;
    if let Some(index) = (1..count).find(|&index| sections[index].0 < sections[index - 1].0.max(1)) {
        let detail = "sections go in order, and only the first, or a last one that closes the path, starts at 0";
        return Err(Problem::new(Code::SectionsNotInOrder, detail).within(format_args!("sections[{index}].start")));
    }
    check::field("sections", count > 0, "a path needs at least one section")?;
    let (first, last) = (sections[0].0, sections[count - 1].0);
    if first > 0 {
        sections.insert(0, (0, Sway::both(&PathOptions::default())?));
    }
    if last < points - 1 {
        sections.push((points, sections[0].1));
    }
    Ok(sections)
}
