//! X3D scenes in the XML encoding. SrrTrains modules, which have instances of three track prototypes, are read.
//!
//! From the tags, `scene` keeps the nodes that lead to track. `copies` then lays a piece for each way down to
//! an instance. Nothing recurses, and nothing outside the file is fetched.

mod copies;
mod placement;
mod scene;
mod track;
mod write;

use highball_protocol::{Problem, document::Document};

use self::scene::Scene;
pub(crate) use self::write::write;
use crate::{Import, report::Report};

/// Whether some XML is worth reading as a scene.
pub(crate) fn is_scene(text: &str) -> bool {
    text.contains("<X3D") || text.contains("<!DOCTYPE X3D")
}

pub(crate) fn import(text: &str) -> Result<Import, Vec<Problem>> {
    let mut report = Report::default();
    let scene = Scene::read(text, &mut report).map_err(|problem| report.refusal_with(problem))?;
    report.refusal()?;
    let (pieces, lines) = copies::lay(&scene, &mut report);
    let mut document = Document::new(pieces);
    document.name = scene.title;
    Ok(Import { document, warnings: report.warnings("module").collect(), lines: Some(lines), parked: vec![] })
}
