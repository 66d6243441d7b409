//! Collects what there is to say about a plan: each fault by itself, and everything else as a count of its kind.

use highball_protocol::{Code, Problem, limits};

/// A kind of thing that is not imported as it stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remark {
    LeftOut(&'static str),
    Adjusted(&'static str),
}

impl Remark {
    pub(super) const CAR: Self =
        Self::LeftOut("cars that cannot be read, or for which the roster has no room, are left out");
    pub(super) const DRAWING: Self =
        Self::LeftOut("drawings that cannot be read, or that are past a limit, are left out");
    pub(super) const DIMENSION: Self = Self::LeftOut("dimension lines are left out");
    pub(super) const MARKING: Self = Self::LeftOut("markings drawn on pieces of track are left out");
    pub(super) const NOTE: Self = Self::LeftOut("notes are left out");
    pub(super) const CONTROL: Self =
        Self::LeftOut("blocks, signals, sensors, controls and the wiring of switch motors are left out");
    pub(super) const UNUSED_SEGMENT: Self = Self::LeftOut("track segments that are on no route are left out");

    pub(super) const OTHER_SCALE: Self =
        Self::Adjusted("track of another scale or gauge is taken to be of the plan's own");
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
        if self.faults.is_empty() { Ok(()) } else { Err(self.faults.clone()) }
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Problem> {
        self.tallies.iter().map(Tally::problem)
    }
}
