//! TURNOUT records: every catalogue piece and every group, whether or not it has a switch.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use highball_protocol::limits;

use super::{
    body::{PathLine, Segment, Shape, at_most, direction},
    line::Line,
    report::{Remark, Report},
    track::{Drawing, Position, REACH, Refusal, Source},
};
use crate::{plan::Path, text};

/// Healing may make two arcs of each.
const ARCS_PER_ROUTE: usize = limits::ARCS_PER_EDGE / 2;

pub(super) fn read(mut source: Source, report: &mut Report) -> Result<Drawing, Refusal> {
    let (origin, bearing) = (source.fields.flat_point(source.has_z())?, source.fields.number("bearing")?);
    let description = text::name(&source.fields.string("title")?);
    let mut turnout =
        Turnout { origin, bearing, segments: &source.body.segments, routes: Vec::new(), known: HashMap::new() };
    let positions = source.body.paths.iter().map(|path| turnout.position(path)).collect::<Result<_, _>>()?;
    if turnout.routes.is_empty() {
        return Err(source.record.head.fault("this TURNOUT has no P line that gives a route").into());
    }
    let used: HashSet<u32> = turnout.known.keys().flatten().map(|step| step.unsigned_abs()).collect();
    for segment in turnout.segments.iter().filter(|segment| !used.contains(&segment.number)) {
        report.remark(Remark::UNUSED_SEGMENT, segment.line);
    }
    Ok(Drawing { description, routes: turnout.routes, positions })
}

struct Turnout<'a> {
    origin: DVec2,
    bearing: f64,
    segments: &'a [Segment],
    routes: Vec<Path>,
    /// Each route by its steps, since positions share routes.
    known: HashMap<Vec<i32>, usize>,
}

impl Turnout<'_> {
    fn position(&mut self, path: &PathLine) -> Result<Position, Refusal> {
        let routes = path.steps.split(|step| *step == 0).filter(|steps| !steps.is_empty());
        let mut routes = routes.map(|steps| self.route(steps, path.line)).collect::<Result<Vec<_>, _>>()?;
        routes.sort_unstable();
        routes.dedup();
        Ok(Position { name: text::name(&path.name), routes })
    }

    /// The route's index. It is the same route whichever way it is run.
    fn route(&mut self, steps: &[i32], line: Line) -> Result<usize, Refusal> {
        let backwards: Vec<i32> = steps.iter().rev().map(|step| step.wrapping_neg()).collect();
        if let Some(index) = self.known.get(steps).or_else(|| self.known.get(&backwards)) {
            return Ok(*index);
        }
        let (index, path) = (self.routes.len(), self.chain(steps, line)?);
        at_most(limits::EDGES_PER_PIECE, index + 1, "routes", line)?;
        at_most(ARCS_PER_ROUTE, path.span_count(), "arcs and straights in a route", line)?;
        self.known.insert(steps.to_vec(), index);
        self.routes.push(path);
        Ok(index)
    }

    fn chain(&self, steps: &[i32], line: Line) -> Result<Path, Refusal> {
        let mut segments = steps.iter().map(|step| self.segment(*step, line));
        let mut path = segments.next().ok_or_else(|| line.fault("this route has no segments"))??;
        let mut end = path.end();
        for (segment, step) in segments.zip(steps.iter().skip(1)) {
            let segment = segment?;
            let gap = end.distance(segment.start());
            if gap > REACH {
                return Err(line.fault(format!("this route jumps {gap:.2} in to reach segment {step}")).into());
            }
            path.extend(&segment);
            end = segment.end();
        }
        // Closing the small gaps between segments has moved the far end. It goes back if there is room to bend.
        let has_room = end.distance(path.end()) < path.length() / 4.0;
        Ok(if has_room { path.bent_to(path.start(), end) } else { path })
    }

    /// The segment in the plan's coordinates, in the direction of the step.
    fn segment(&self, step: i32, line: Line) -> Result<Path, Refusal> {
        let number = step.unsigned_abs();
        let index = self.segments.binary_search_by_key(&number, |segment| segment.number);
        let index =
            index.map_err(|_| line.fault(format!("this piece has no track segment with the number {number}")))?;
        let (path, forwards) = match self.segments[index].shape {
            Shape::Straight([start, end]) => (Path::straight(self.place(start), self.place(end)), step > 0),
            Shape::Arc { radius, centre, from, sweep } => {
                let start = centre + radius.abs() * direction(from);
                (Path::arc(self.place(centre), self.place(start), -sweep), (step > 0) == (radius > 0.0))
            }
            Shape::Unsupported(remark) => return Err(Refusal::Unsupported(remark)),
        };
        Ok(if forwards { path } else { path.reversed() })
    }

    fn place(&self, point: DVec2) -> DVec2 {
        let north = direction(self.bearing);
        self.origin + point.y * north - point.x * north.perp()
    }
}
