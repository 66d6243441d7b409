//! The body of a track record: endpoints, segments, and the P lines that string segments into routes.

use glam::DVec2;
use highball_protocol::{Code, Problem, limits};

use super::{
    line::{Line, quoted},
    record::Record,
    segment::{self, direction},
};
use crate::{report::Report, text, xtrackcad::plan::Path};

/// Track segments in one record, and numbers on all its P lines.
const SEGMENTS: usize = 4_096;

/// From this version, an endpoint's height comes after the offset of its label.
const HEIGHT_AFTER_LABEL: u32 = 7;

const ELEVATION_KIND: i64 = 7;
const DEFINED_HEIGHT: i64 = 1;
const STATION: i64 = 5;

/// An end of a piece of track, in the plan's coordinates.
pub(super) struct Endpoint {
    pub line: usize,
    /// The id of the object that it is joined to.
    pub joined_to: Option<u32>,
    pub position: DVec2,
    /// Degrees clockwise from north, pointing out of the piece.
    pub bearing: f64,
    /// The bearing as a unit vector.
    pub outward: DVec2,
    pub height: Option<f64>,
    pub station: Option<String>,
}

impl Endpoint {
    /// How badly it suits track that leaves at a place in a direction. Facing the wrong way costs an inch.
    pub(super) fn misfit(&self, place: DVec2, leaving: DVec2) -> f64 {
        self.position.distance(place) + if self.outward.dot(leaving) > 0.0 { 0.0 } else { 1.0 }
    }
}

/// A length of track, in the piece's own coordinates.
pub(super) struct Segment {
    pub line: usize,
    /// What P lines call it. They count from 1, and count drawings too.
    pub number: u32,
    pub path: Path,
}

/// One position of a switch.
pub(super) struct PathLine<'a> {
    pub line: Line<'a>,
    pub name: String,
    /// Segment numbers, negative where a segment is run backwards, with 0 between routes.
    pub steps: Vec<i32>,
}

#[derive(Default)]
pub(super) struct Body<'a> {
    pub endpoints: Vec<Endpoint>,
    /// In order of number.
    pub segments: Vec<Segment>,
    pub paths: Vec<PathLine<'a>>,
    numbered: u32,
    steps: usize,
    /// Corner lines that the last polygon has yet to give.
    corners: usize,
}

impl<'a> Body<'a> {
    /// Reports every damaged line, and gives a body only if there is none.
    pub(super) fn read(record: &Record<'a>, report: &mut Report) -> Option<Self> {
        let (mut body, mut sound) = (Self::default(), true);
        let mut lines = record.body.clone();
        while let Some(line) = lines.next() {
            let read = if line.keyword == "SUBSEGS" {
                // These only approximate the curve before them, and take no numbers.
                let closed = lines.any(|line| line.keyword == "SUBSEND");
                closed.then_some(()).ok_or_else(|| line.fault("this SUBSEGS has no SUBSEND line"))
            } else {
                body.add(line, record.version, report).and_then(|()| body.check_size(line))
            };
            if let Err(problem) = read {
                let is_past_limit = problem.code == Code::TooMany;
                report.fault(record.about_piece(problem));
                sound = false;
                if is_past_limit || report.is_full() {
                    break;
                }
            }
        }
        sound.then_some(body)
    }

    fn add(&mut self, line: Line<'a>, version: u32, report: &mut Report) -> Result<(), Problem> {
        if self.corners > 0 && line.keyword.parse::<f64>().is_ok() {
            self.corners -= 1;
            return Ok(());
        }
        let letter = segment::letter(line);
        match letter {
            b'T' | b'E' => self.endpoints.push(endpoint(line, version)?),
            b'P' => self.add_path(line)?,
            b'S' | b'C' | b'W' | b'J' => {
                let path = segment::path(line)?;
                self.numbered += 1;
                self.segments.push(Segment { line: line.number, number: self.numbered, path });
            }
            b'F' | b'Y' => {
                self.add_marking(line, report);
                // Should the count be unreadable, the corners are not to be reported as well.
                self.corners = usize::MAX;
                self.corners = segment::after_style(line)?.integer("number of corners")?;
            }
            b'L' | b'A' | b'H' | b'G' | b'B' | b'M' | b'Q' | b'Z' => self.add_marking(line, report),
            b'D' | b'X' | b'U' => {}
            _ => {
                return Err(line.fault(format!("{} does not start a line of a piece of track", quoted(line.keyword))));
            }
        }
        Ok(())
    }

    fn add_marking(&mut self, line: Line, report: &mut Report) {
        self.numbered += 1;
        report.left_out("markings drawn on pieces of track", line.number);
    }

    fn add_path(&mut self, line: Line<'a>) -> Result<(), Problem> {
        let mut fields = line.fields();
        let (name, mut steps) = (fields.path_name()?, Vec::new());
        while !fields.is_empty() && self.steps <= SEGMENTS {
            steps.push(fields.integer("segment number")?);
            self.steps += 1;
        }
        self.paths.push(PathLine { line, name, steps });
        Ok(())
    }

    fn check_size(&self, line: Line) -> Result<(), Problem> {
        at_most(limits::NODES_PER_PIECE, self.endpoints.len(), "endpoints", line)?;
        at_most(limits::STATES_PER_PIECE, self.paths.len(), "positions", line)?;
        at_most(SEGMENTS, self.segments.len(), "track segments", line)?;
        at_most(SEGMENTS, self.steps, "segment numbers on its P lines", line)
    }
}

/// Checks one of the limits on a piece.
pub(super) fn at_most(most: usize, count: usize, what: &str, line: Line) -> Result<(), Problem> {
    if count <= most {
        return Ok(());
    }
    Err(Problem::new(Code::TooMany, format!("one piece may have at most {most} {what}")).on_line(line.number))
}

pub(super) fn endpoint(line: Line, version: u32) -> Result<Endpoint, Problem> {
    let mut fields = line.fields();
    let joined_to = line.keyword.starts_with('T').then(|| fields.integer("id of the joined track")).transpose()?;
    let (position, bearing) = (fields.point()?, fields.number("bearing")?);
    let kind = if fields.is_empty() { 0 } else { fields.integer::<i64>("set of options")? & ELEVATION_KIND };
    if matches!(kind, DEFINED_HEIGHT | STATION) && version >= HEIGHT_AFTER_LABEL {
        fields.point()?;
    }
    let height = (kind == DEFINED_HEIGHT).then(|| fields.number("height")).transpose()?;
    let station = (kind == STATION).then(|| fields.string("station's name")).transpose()?;
    let station = station.as_deref().and_then(text::name);
    Ok(Endpoint { line: line.number, joined_to, position, bearing, outward: direction(bearing), height, station })
}
