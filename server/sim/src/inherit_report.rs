//! What a revised plan has kept of the layout that it replaces, and what no longer fits.

use highball_protocol::{Code, Problem};

use crate::check::first_few;

#[derive(Default)]
pub(crate) struct InheritReport {
    kept: Vec<(&'static str, usize)>,
    lost: Vec<Problem>,
}

impl InheritReport {
    pub(crate) fn note(&mut self, kind: &'static str, name: &str, is_kept: bool) {
        match self.kept.last_mut() {
            _ if !is_kept => self.lose(format!("of the old layout's {kind}, \"{name}\" no longer fits")),
            Some((last, count)) if *last == kind => *count += 1,
            _ => self.kept.push((kind, 1)),
        }
    }

    /// Comes before all else that is lost.
    pub(crate) fn lose_first(&mut self, detail: String) {
        self.lost.insert(0, Problem::new(Code::LeftOut, detail));
    }

    pub(crate) fn lose(&mut self, detail: String) {
        self.lost.push(Problem::new(Code::LeftOut, detail));
    }

    pub(crate) fn warnings(self) -> Vec<Problem> {
        let kept = Vec::from_iter(self.kept.iter().map(|(kind, count)| format!("{kind}: {count}"))).join("; ");
        let kept =
            (!kept.is_empty()).then(|| Problem::new(Code::Imported, format!("kept from the old layout are {kept}")));
        kept.into_iter().chain(first_few(self.lost.into_iter(), Code::LeftOut, "things that no longer fit")).collect()
    }
}
