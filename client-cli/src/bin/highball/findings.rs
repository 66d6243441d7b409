//! Problems and warnings about a file, told as a compiler tells them, so that an editor can go to the line.

use std::path::Path;

use highball_protocol::{Code, Problem};

use crate::output::note;

/// Every reason why a file cannot be a layout, or a road.
#[derive(Debug, thiserror::Error)]
#[error("{file} was refused")]
pub(crate) struct FileRefused {
    pub(crate) file: String,
    pub(crate) code: Code,
    pub(crate) problems: Vec<Problem>,
}

impl FileRefused {
    pub(crate) fn new(path: &Path, problem: Problem) -> Self {
        Self { file: file_name(path), code: problem.code.clone(), problems: vec![problem] }
    }

    pub(crate) fn unreadable(path: &Path, error: &anyhow::Error) -> Self {
        Self::new(path, Problem::new("failed".to_owned().into(), format!("cannot read it: {error}")))
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        self.problems.iter().map(|problem| finding(&self.file, "error", problem))
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { path.display().to_string() }
}

pub(crate) fn is_fault(warning: &Problem) -> bool {
    warning.code != Code::Imported
}

pub(crate) fn warning(file: &str, warning: &Problem) -> String {
    let kind = match warning.code {
        Code::Imported => "imported",
        Code::Adjusted => "changed",
        Code::LeftOut => "left out",
        _ => "warning",
    };
    finding(file, kind, warning)
}

/// On standard error.
pub(crate) fn note_warnings<'a>(file: &str, warnings: impl IntoIterator<Item = &'a Problem>) {
    warnings.into_iter().for_each(|it| note(warning(file, it)));
}

fn finding(file: &str, kind: &str, problem: &Problem) -> String {
    let mut rest = problem.clone();
    let line = rest.line.take().map(|line| format!(":{line}")).unwrap_or_default();
    format!("{file}{line}: {kind}: {rest} [{}]", problem.code)
}
