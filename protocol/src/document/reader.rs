//! Reads a document item by item, so that one faulty piece does not hide the next.
//!
//! The outline is read first, and then the items of each of its [`PARTS`].

use serde_json::value::RawValue;

use super::{
    Document, VERSION,
    outline::{Form, Outline, PARTS, Part},
};
use crate::{
    Code, Problem,
    json::{self, Fields},
    limits,
};

impl Document {
    /// Reads a document strictly: an unknown field is an error. Gives every fault of form, each with its place.
    /// Whether the railway makes sense is for the server to say.
    pub fn from_json(text: &str) -> Result<Self, Vec<Problem>> {
        // A later version's new fields are not the user's mistake, so its version is what gets reported.
        let Outline { mut document, unread } = json::read(text).map_err(|problem| {
            let version = json::read::<Fields>(text).and_then(|fields| fields.peek("version"));
            vec![version.ok().flatten().and_then(wrong_version).unwrap_or(problem)]
        })?;
        if let Some(problem) = wrong_version(document.version) {
            return Err(vec![problem]);
        }
        let mut problems = Vec::new();
        for (part, items) in PARTS.iter().zip(unread) {
            document.read_part(part, text, &items, &mut problems);
        }
        if problems.is_empty() { Ok(document) } else { Err(problems) }
    }

    /// The items are slices of `text`, in order.
    fn read_part(&mut self, part: &Part, text: &str, items: &[&RawValue], problems: &mut Vec<Problem>) {
        let (mut counted_to, mut lines_before) = (0, 0);
        for (index, item) in items.iter().map(|item| item.get()).enumerate() {
            let Err(problem) = (part.read)(self, item) else { continue };
            if problems.len() == limits::PROBLEMS {
                break;
            }
            let start = item.as_ptr().addr() - text.as_ptr().addr();
            lines_before += text[counted_to..start].matches('\n').count();
            counted_to = start;
            let line = lines_before + problem.line.unwrap_or(1);
            let problem = match part.form {
                Form::List { id_field, .. } => named(problem, item, id_field).within(format_args!("[{index}]")),
                Form::Object { .. } => problem,
            };
            problems.push(problem.within(part.name).on_line(line));
        }
    }
}

fn wrong_version(version: u32) -> Option<Problem> {
    let detail = format!("the document is of version {version}, and this release reads version {VERSION}");
    (version != VERSION).then(|| Problem::new(Code::UnsupportedVersion, detail).within("version"))
}

/// Adds the id of the faulty item, if that much of it can be read.
fn named(problem: Problem, item: &str, id_field: &str) -> Problem {
    match json::read::<Fields>(item).and_then(|fields| fields.peek::<String>(id_field)) {
        Ok(Some(id)) => problem.about(id),
        _ => problem,
    }
}
