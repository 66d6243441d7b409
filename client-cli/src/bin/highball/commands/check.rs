//! `check`: what a server would say of some files, with no server.

use std::{
    collections::HashSet,
    iter::Peekable,
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Result, ensure};
use highball_protocol::{Code, Problem, document::Document};
use highball_sim::World;
use serde_json::json;

use super::files;
use crate::{
    findings::{self, FileRefused, file_name, is_fault},
    output::{self, Output},
    road_files::{RoadFiles, Source},
    words::count,
};

#[derive(clap::Args)]
pub(super) struct Check {
    /// Plans, modules, layout documents, or what `road import` takes; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail on warnings too, and on anything that would be changed or left out
    #[arg(long)]
    strict: bool,
}

/// A layout's file, or a road's files, that a server would take.
struct Accepted {
    file: String,
    verdict: String,
    warnings: Vec<Problem>,
}

pub(super) fn check(options: &Check, output: Output) -> Result<()> {
    let (mut paths, mut roads) = (options.files.iter().peekable(), HashSet::new());
    let (mut reports, mut failures) = (Vec::new(), 0);
    while let Some(path) = paths.next() {
        let (file, lines, problems, warnings) = match examine(path, &mut paths, &mut roads) {
            Ok(None) => continue,
            Ok(Some(Accepted { file, verdict, warnings })) => {
                let lines = Vec::from_iter(warnings.iter().map(|it| findings::warning(&file, it)).chain([verdict]));
                (file, lines, Vec::new(), warnings)
            }
            Err(refused) => (refused.file.clone(), refused.lines().collect(), refused.problems, Vec::new()),
        };
        let ok = problems.is_empty() && !(options.strict && warnings.iter().any(is_fault));
        failures += usize::from(!ok);
        if output.is_json {
            reports.push(json!({ "file": file, "ok": ok, "problems": problems, "warnings": warnings }));
        } else {
            // A reader who has gone away does not change the exit code.
            drop(output::lines(lines));
        }
    }
    let printed = output.result(&reports, || Ok(()));
    ensure!(failures == 0, "{failures} of {} failed the check", count(options.files.len(), "file"));
    printed
}

/// One of SuperTuxKart's files takes the next path too, if that is its other. A pair among `roads` is not told of again.
fn examine(
    path: &Path,
    rest: &mut Peekable<slice::Iter<PathBuf>>,
    roads: &mut HashSet<Vec<String>>,
) -> Result<Option<Accepted>, FileRefused> {
    let source = if path.is_dir() {
        Source::read(path)?
    } else {
        let bytes = files::read(path)?;
        match files::load(&file_name(path), &bytes) {
            Ok((world, warnings)) => return Ok(Some(layout(file_name(path), &world, warnings))),
            Err(refused) => Some(Source::new(path, &bytes)).filter(Source::is_road).ok_or(refused)?,
        }
    };
    let is_other = |other: &Source| source.kind().zip(other.kind()).is_some_and(|(one, other)| one != other);
    let next = rest.peek().filter(|next| next.is_file() && next.parent() == path.parent());
    let other = next.and_then(|next| Source::read(next).ok()).filter(is_other).inspect(|_| _ = rest.next());
    let files = RoadFiles::new(source, other)?;
    roads.insert(files.names()).then(|| road(&files)).transpose()
}

fn layout(file: String, world: &World, warnings: Vec<Problem>) -> Accepted {
    let (summary, faults) = (world.summary(), warnings.iter().filter(|it| is_fault(it)).count());
    let counts = [count(summary.pieces, "piece"), count(summary.trains, "train"), count(faults, "warning")];
    Accepted { verdict: format!("{file}: can be imported: {}.", counts.join(", ")), file, warnings }
}

fn road(files: &RoadFiles) -> Result<Accepted, FileRefused> {
    let (mut road, mut document) = (files.road(false, None)?, Document::new(Vec::new()));
    if road.obj_id.is_empty() {
        road.obj_id = "road".into();
    }
    document.roads.push(road);
    let world = World::new(document, true).map_err(|problems| {
        // A road is given up at its first fault.
        let mut problem =
            problems.into_iter().next().unwrap_or_else(|| Problem::new(Code::BadDocument, "it is no road"));
        problem.path = problem.path.and_then(|path| Some(path.strip_prefix("roads[0].")?.to_owned()));
        files.refused(problem)
    })?;
    let quads = world.snapshot().document().roads.iter().map(|road| road.quads.len()).sum();
    let mut names = files.names();
    let verdict = format!("{}: can be imported as a road: {}.", names.join(", "), count(quads, "quad"));
    Ok(Accepted { file: names.swap_remove(0), verdict, warnings: Vec::new() })
}
