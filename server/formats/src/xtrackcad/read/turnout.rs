//! TURNOUT records: every catalogue piece and every group, whether or not it has a switch.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use highball_protocol::{Problem, limits};

use super::{
    body::{PathLine, Segment, at_most},
    line::Line,
    track::{Drawing, Position, Source, chain},
};
use crate::{report::Report, text, xtrackcad::plan::Path};

pub(super) fn read(mut source: Source, report: &mut Report) -> Result<Drawing, Problem> {
    let (origin, bearing) = (source.fields.flat_point(source.has_z())?, source.fields.number("bearing")?);
    let description = text::name(&source.fields.string("title")?);
    let mut turnout =
        RouteBuilder { origin, bearing, segments: &source.body.segments, routes: Vec::new(), known: HashMap::new() };
    let positions: Vec<_> = source.body.paths.iter().map(|path| turnout.position(path)).collect::<Result<_, _>>()?;
    if turnout.routes.is_empty() {
        return Err(source.record.head.fault("this TURNOUT has no P line that gives a route"));
    }
    let used: HashSet<u32> = turnout.known.keys().flatten().map(|step| step.unsigned_abs()).collect();
    for segment in turnout.segments.iter().filter(|segment| !used.contains(&segment.number)) {
        report.left_out("track segments that are on no route", segment.line);
    }
    let is_turntable = is_turntable(&turnout.routes, &positions);
    Ok(Drawing { description, routes: turnout.routes, positions, selected: source.position, is_turntable })
}

struct RouteBuilder<'a> {
    origin: DVec2,
    bearing: f64,
    segments: &'a [Segment],
    routes: Vec<Path>,
    /// Each route by its steps, since positions share routes.
    known: HashMap<Vec<i32>, usize>,
}

impl RouteBuilder<'_> {
    fn position(&mut self, path: &PathLine) -> Result<Position, Problem> {
        let routes = path.steps.split(|step| *step == 0).filter(|steps| !steps.is_empty());
        let mut routes = routes.map(|steps| self.route(steps, path.line)).collect::<Result<Vec<_>, _>>()?;
        routes.sort_unstable();
        routes.dedup();
        Ok(Position { name: text::name(&path.name), routes })
    }

    /// The route's index. It is the same route whichever way it is run.
    fn route(&mut self, steps: &[i32], line: Line) -> Result<usize, Problem> {
        let backwards: Vec<i32> = steps.iter().rev().map(|step| step.wrapping_neg()).collect();
        if let Some(index) = self.known.get(steps).or_else(|| self.known.get(&backwards)) {
            return Ok(*index);
        }
        let (index, path) = (self.routes.len(), chain(steps.iter().map(|&step| self.segment(step, line)), line)?);
        at_most(limits::EDGES_PER_PIECE, index + 1, "routes", line)?;
        self.known.insert(steps.to_vec(), index);
        self.routes.push(path);
        Ok(index)
    }

    /// The segment in the plan's coordinates, in the direction of the step.
    fn segment(&self, step: i32, line: Line) -> Result<(i32, Path), Problem> {
        let number = step.unsigned_abs();
        let index = self.segments.binary_search_by_key(&number, |segment| segment.number);
        let index =
            index.map_err(|_| line.fault(format!("this piece has no track segment with the number {number}")))?;
        let path = self.segments[index].path.placed(self.origin, self.bearing);
        Ok((step, if step > 0 { path } else { path.reversed() }))
    }
}

/// Makers' turntables are stored as turnouts, whose positions are straights through one point, one at a time. A transfer
/// table's are side by side, and a three-way turnout's curve.
fn is_turntable(routes: &[Path], positions: &[Position]) -> bool {
    let (middle, length) = (routes[0].start().midpoint(routes[0].end()), routes[0].length());
    let is_diameter = |route: &Path| {
        let is_centred = route.start().midpoint(route.end()).distance(middle) <= 0.04 * length;
        route.is_straight() && is_centred && (route.length() - length).abs() <= 0.06 * length
    };
    (3..=limits::STATES_PER_PIECE / 2).contains(&routes.len())
        && positions.iter().all(|position| position.routes.len() == 1)
        && routes.iter().all(is_diameter)
}
