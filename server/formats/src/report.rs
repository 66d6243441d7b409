//! Collects what there is to say about a file: each fault by itself, and everything else as a count of its kind.

use highball_protocol::{Code, Problem, limits};

/// A file may choose the names of what is left out, so kinds past this many are counted together.
const KINDS: usize = 50;

#[derive(Default)]
pub(crate) struct Report {
    faults: Vec<Problem>,
    remarks: Vec<Remark>,
}

/// A kind of thing that is not imported as it stands.
struct Remark {
    code: Code,
    detail: String,
    count: usize,
    first_line: usize,
}

impl Report {
    pub(crate) fn fault(&mut self, problem: Problem) {
        if !self.is_full() {
            self.faults.push(problem);
        }
    }

    /// Whether it is pointless to look for more faults.
    pub(crate) fn is_full(&self) -> bool {
        self.faults.len() >= limits::PROBLEMS
    }

    /// Fails if anything so far stands in the way of the import.
    pub(crate) fn refusal(&self) -> Result<(), Vec<Problem>> {
        if self.faults.is_empty() { Ok(()) } else { Err(self.faults.clone()) }
    }

    /// The faults so far, and the one at which reading stopped.
    pub(crate) fn refusal_with(&self, last: Problem) -> Vec<Problem> {
        self.faults.iter().take(limits::PROBLEMS - 1).cloned().chain([last]).collect()
    }

    /// `what` is a plural.
    pub(crate) fn left_out(&mut self, what: &str, line: usize) {
        let detail = format!("{what} are left out");
        let has_room = self.remarks.len() < KINDS || self.remarks.iter().any(|remark| remark.detail == detail);
        let detail = if has_room { &detail } else { "nodes and fields of further kinds are left out" };
        self.remark(Code::LeftOut, detail, line);
    }

    pub(crate) fn remark(&mut self, code: Code, detail: &str, line: usize) {
        match self.remarks.iter_mut().find(|remark| remark.detail == detail) {
            Some(remark) => remark.count += 1,
            None => self.remarks.push(Remark { code, detail: detail.to_owned(), count: 1, first_line: line }),
        }
    }

    /// `file` is what its format calls one, such as a plan.
    pub(crate) fn warnings(self, file: &str) -> impl Iterator<Item = Problem> {
        self.remarks.into_iter().map(move |Remark { code, detail, count, first_line }| {
            let first = if count > 1 { "the first " } else { "" };
            let detail = format!("{detail}: the {file} has {count}, {first}on line {first_line}");
            Problem::new(code, detail).on_line(first_line)
        })
    }
}
