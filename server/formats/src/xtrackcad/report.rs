//! Collects what there is to say about a plan: each fault by itself, and everything else as a count of its kind.

use highball_protocol::{Code, Problem, limits};

/// A kind of thing that is not imported as it stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remark {
    /// Track that refuses the plan, since a layout with holes in it would be no use.
    Unsupported(&'static str),
    LeftOut(&'static str),
    Adjusted(&'static str),
}

impl Remark {
    pub(super) const EASEMENT: Self = Self::Unsupported("easements (JOINT)");
    pub(super) const BEZIER: Self = Self::Unsupported("Bezier curves (BEZIER)");
    pub(super) const CORNU: Self = Self::Unsupported("Cornu curves (CORNU)");
    pub(super) const TURNTABLE: Self = Self::Unsupported("turntables (TURNTABLE)");
    pub(super) const HELIX: Self = Self::Unsupported("helices (CURVE with turns)");
    pub(super) const BEZIER_SEGMENT: Self = Self::Unsupported("pieces with a Bezier curve in a route (TURNOUT with W)");
    pub(super) const EASEMENT_SEGMENT: Self = Self::Unsupported("pieces with an easement in a route (TURNOUT with J)");

    pub(super) const HEIGHT: Self = Self::LeftOut("heights are left out, so all track is level");
    pub(super) const STATION: Self = Self::LeftOut("station names are left out");
    pub(super) const CAR: Self = Self::LeftOut("cars and locomotives are left out");
    pub(super) const SCENERY: Self = Self::LeftOut("scenery (drawings, structures, text and table edges) is left out");
    pub(super) const MARKING: Self = Self::LeftOut("markings drawn on pieces of track are left out");
    pub(super) const NOTE: Self = Self::LeftOut("notes are left out");
    pub(super) const CONTROL: Self = Self::LeftOut("blocks, signals, sensors, switch motors and controls are left out");
    pub(super) const UNUSED_SEGMENT: Self = Self::LeftOut("track segments that are on no route are left out");

    pub(super) const RELAID: Self =
        Self::Adjusted("track that runs backwards or has no length was laid along its bearings");
    pub(super) const SPLIT_POSITION: Self =
        Self::Adjusted("positions that open two routes at one end were split into several switch states");
}

struct Tally {
    remark: Remark,
    count: usize,
    first_line: usize,
}

impl Tally {
    fn problem(&self) -> Problem {
        let Self { remark, count, first_line } = *self;
        let amount = format!("the plan has {count}, {}on line {first_line}", if count > 1 { "the first " } else { "" });
        let (code, detail) = match remark {
            Remark::Unsupported(kind) => (
                Code::UnsupportedTrack,
                format!("{kind} cannot be imported: {amount}; use straights, curves and turnouts in their place"),
            ),
            Remark::LeftOut(what) => (Code::LeftOut, format!("{what}: {amount}")),
            Remark::Adjusted(what) => (Code::Adjusted, format!("{what}: {amount}")),
        };
        Problem::new(code, detail).on_line(first_line)
    }
}

#[derive(Default)]
pub(super) struct Report {
    faults: Vec<Problem>,
    tallies: Vec<Tally>,
}

impl Report {
    pub(super) fn fault(&mut self, problem: Problem) {
        if !self.is_full() {
            self.faults.push(problem);
        }
    }

    /// Whether it is pointless to look for more faults.
    pub(super) fn is_full(&self) -> bool {
        self.faults.len() >= limits::PROBLEMS
    }

    pub(super) fn remark(&mut self, remark: Remark, line: usize) {
        match self.tallies.iter_mut().find(|tally| tally.remark == remark) {
            Some(tally) => tally.count += 1,
            None => self.tallies.push(Tally { remark, count: 1, first_line: line }),
        }
    }

    /// Fails if anything so far stands in the way of the import.
    pub(super) fn refusal(&self) -> Result<(), Vec<Problem>> {
        let unsupported = self.tallies.iter().filter(|tally| matches!(tally.remark, Remark::Unsupported(_)));
        let problems = self.faults.iter().cloned().chain(unsupported.map(Tally::problem));
        let problems: Vec<Problem> = problems.take(limits::PROBLEMS).collect();
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Problem> {
        self.tallies.iter().map(Tally::problem)
    }
}
