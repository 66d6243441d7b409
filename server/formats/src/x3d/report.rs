//! Collects what there is to say about a module: each fault by itself, and everything else as a count of its kind.

use highball_protocol::{Code, Problem, limits};

/// The file chooses the names of its nodes, so kinds past this many are counted together.
const KINDS: usize = 50;

#[derive(Default)]
pub(super) struct Report {
    faults: Vec<Problem>,
    /// The first remark of each kind, and how many there have been.
    tallies: Vec<(Problem, usize)>,
}

impl Report {
    pub(super) fn fault(&mut self, problem: Problem) {
        if self.faults.len() < limits::PROBLEMS - 1 {
            self.faults.push(problem);
        }
    }

    /// For nodes, prototypes and fields, as the file names them.
    pub(super) fn left_out(&mut self, what: &str, line: usize) {
        let remark = |what| Problem::new(Code::LeftOut, format!("{what} are left out")).on_line(line);
        let mut problem = remark(what);
        if self.tallies.len() >= KINDS && self.tally_of(&problem).is_none() {
            problem = remark("nodes and fields of further kinds");
        }
        self.count(problem);
    }

    pub(super) fn remark(&mut self, code: Code, detail: &'static str, line: usize) {
        self.count(Problem::new(code, detail).on_line(line));
    }

    fn count(&mut self, problem: Problem) {
        match self.tally_of(&problem) {
            Some(count) => *count += 1,
            None => self.tallies.push((problem, 1)),
        }
    }

    fn tally_of(&mut self, problem: &Problem) -> Option<&mut usize> {
        self.tallies.iter_mut().find(|(first, _)| first.detail == problem.detail).map(|(_, count)| count)
    }

    pub(super) fn refusal(&self) -> Result<(), Vec<Problem>> {
        if self.faults.is_empty() { Ok(()) } else { Err(self.faults.clone()) }
    }

    /// The faults so far, and the one at which reading stopped.
    pub(super) fn refusal_with(&self, last: Problem) -> Vec<Problem> {
        self.faults.iter().cloned().chain([last]).collect()
    }

    pub(super) fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    pub(super) fn warnings(self) -> Vec<Problem> {
        let with_count = |(mut first, count): (Problem, usize)| {
            first.detail += &format!(": the module has {count}");
            first
        };
        self.tallies.into_iter().map(with_count).collect()
    }
}
