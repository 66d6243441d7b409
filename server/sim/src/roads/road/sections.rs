//! Connects driveline sections into a quad graph, each by what is closest to its ends.

use std::ops::Range;

use glam::DVec3;
use highball_protocol::{
    Code, Problem, limits,
    roads::{self as wire, Driveline},
};

use super::{Quad, centre, paved};
use crate::check::{self, Within};

/// A lap whose ends are no further apart than this needs no quad to close it.
const CLOSED: f64 = 0.01;

struct Section {
    quads: Vec<Quad>,
    start: DVec3,
    end: DVec3,
    is_main: bool,
    is_invisible: bool,
    /// How far its start is from the closest quad laid so far, and which that is.
    predecessor: (f64, usize),
}

impl Section {
    fn new(line: &Driveline) -> Result<Self, Problem> {
        let side = |name, points| check::each(name, points, |_, &point| check::point(point));
        let (left, right) = (side("left", &line.left)?, side("right", &line.right)?);
        if left.len() != right.len() || left.len() < 2 {
            let detail =
                format!("both sides need as many points, at least two; these have {} and {}", left.len(), right.len());
            return Err(Problem::new(Code::BadField, detail));
        }
        let quads: Vec<_> = (1..left.len()).map(|end| [left[end - 1], right[end - 1], right[end], left[end]]).collect();
        Ok(Self {
            start: line.start.map_or(Ok(left[0].midpoint(right[0])), |start| check::vector("start", start))?,
            end: line.end.map_or(Ok(centre(&quads[quads.len() - 1])), |end| check::vector("end", end))?,
            quads,
            is_main: line.main,
            is_invisible: line.invisible,
            predecessor: (f64::INFINITY, 0),
        })
    }
}

#[derive(Default)]
struct Paving {
    quads: Vec<Quad>,
    edges: Vec<[usize; 2]>,
    invisible: Vec<usize>,
}

impl Paving {
    fn lay(&mut self, quads: &[Quad], is_invisible: bool) -> Range<usize> {
        let laid = self.quads.len()..self.quads.len() + quads.len();
        self.quads.extend(quads);
        self.invisible.extend(laid.clone().filter(|_| is_invisible));
        laid
    }

    /// The lower number wins a tie.
    fn closest(&self, among: Range<usize>, to: DVec3, so_far: (f64, usize)) -> (f64, usize) {
        let each = among.map(|quad| (centre(&self.quads[quad]).distance(to), quad));
        each.fold(so_far, |best, next| if next.0 < best.0 { next } else { best })
    }
}

pub(super) fn connect(lines: &[Driveline]) -> Result<wire::Road, Problem> {
    check::at_most(lines.len(), limits::SECTIONS_PER_ROAD, "sections in a road").within("sections")?;
    let sections = check::each("sections", lines, |_, line| Ok((!line.disabled).then_some(Section::new(line)?)))?;
    let quads = sections.iter().flatten().map(|section| section.quads.len()).sum();
    check::at_most(quads, limits::QUADS_PER_ROAD, "quads in a road").within("sections")?;
    let (mut main, mut others): (Vec<_>, Vec<_>) = sections.into_iter().flatten().partition(|section| section.is_main);

    let (mut paving, mut end) = (Paving::default(), DVec3::ZERO);
    while let Some(section) = take_least(&mut main, |section| section.start.distance(end)) {
        paving.lay(&section.quads, section.is_invisible);
        end = section.end;
    }
    let Some((&first, &last)) = paving.quads.first().zip(paving.quads.last()) else {
        let detail = "the lap needs a section that is `main`, and not disabled";
        return Err(Problem::new(Code::BadGraph, detail).within("sections"));
    };
    if last[3].distance(first[0]).max(last[2].distance(first[1])) > CLOSED {
        paving.lay(&[[last[3], last[2], first[1], first[0]]], false);
    }
    let mut newest = 0..paving.quads.len();
    paving.edges.extend(newest.clone().map(|quad| [quad, (quad + 1) % newest.end]));

    loop {
        for section in &mut others {
            section.predecessor = paving.closest(newest.clone(), section.start, section.predecessor);
        }
        let Some(section) = take_least(&mut others, |section| section.predecessor.0) else { break };
        newest = paving.lay(&section.quads, section.is_invisible);
        let successor = paving.closest(0..newest.start, section.end, (f64::INFINITY, 0)).1;
        let way = Vec::from_iter([section.predecessor.1].into_iter().chain(newest.clone()).chain([successor]));
        paving.edges.extend(way.windows(2).map(|pair| [pair[0], pair[1]]));
    }

    let mut road = paved(&paving.quads);
    road.edges = Some(paving.edges.iter().map(|edge| edge.map(|node| node as u32)).collect());
    road.invisible = paving.invisible.iter().map(|&quad| quad as u32).collect();
    Ok(road)
}

fn take_least(sections: &mut Vec<Section>, cost: impl Fn(&Section) -> f64) -> Option<Section> {
    let least = (0..sections.len()).min_by(|&one, &other| cost(&sections[one]).total_cmp(&cost(&sections[other])))?;
    Some(sections.remove(least))
}
