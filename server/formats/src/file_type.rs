//! Recognises a file by its content.

use highball_protocol::{Code, Problem};

use crate::{
    kart::KartFile,
    wrong_file::{SEND_A_LAYOUT, known_binary, opening, other_planner, unknown},
    x3d, xtrackcad,
};

const ADD_A_ROAD: &str = "add it to a layout with `highball road import LAYOUT FOLDER`, \
    or PUT {quadsXml, graphXml} to that layout's /roads/{objId}";

/// A format that can be read.
pub(crate) enum FileType {
    Json,
    XTrackCad,
    X3d,
}

impl FileType {
    /// A refusal of text is on the first line that is not blank.
    pub(crate) fn of(bytes: &[u8], text: &str) -> Result<Self, Problem> {
        let start = text.trim_start();
        let is_web_page = || ["<html", "<!doctype html"].iter().any(|tag| opening(start).to_lowercase().contains(tag));
        let problem = if infer::archive::is_rtf(bytes) {
            return Err(unknown("rich text (RTF)", "save it as plain text"));
        } else if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
            return Err(unknown("UTF-32 text", "save it as UTF-8"));
        } else if start.starts_with('{') {
            return Ok(Self::Json);
        } else if start.starts_with("//") || start.starts_with("/*") {
            unknown("JSON with comments", "remove the comments")
        } else if start.starts_with("```") {
            unknown("a Markdown code block", "remove the lines of backticks around it")
        } else if start.is_empty() {
            return Err(Problem::new(Code::UnknownFormat, format!("the file is empty; {SEND_A_LAYOUT}")).on_line(1));
        } else if start.starts_with('[') {
            unknown("a JSON array", r#"a layout document is an object: {"version": 1, "pieces": [...]}"#)
        } else if start.starts_with('<') && is_web_page() {
            unknown("a web page (HTML)", "download the plan itself, not the page that shows it")
        } else if let Some(file) = KartFile::of(start) {
            let detail = format!("this is SuperTuxKart's {}.xml, which makes a road and not a layout", file.root());
            Problem::new(Code::UnknownFormat, format!("{detail}; {ADD_A_ROAD}"))
        } else if start.starts_with('<') && opening(start).contains("<operations-config") {
            unknown("one file of JMRI's operations", "zip the whole operations folder and send that")
        } else if start.starts_with('<') && x3d::is_scene(start) {
            return Ok(Self::X3d);
        } else if start.starts_with("#X3D") || start.starts_with("#VRML") {
            unknown("VRML, or X3D in the classic encoding", "save it in X3D's XML encoding (.x3d)")
        } else if xtrackcad::is_library(text) {
            unknown("an XTrackCAD parameter library (.xtp)", "lay its pieces in a plan and send that (.xtc)")
        } else if xtrackcad::is_plan(text) {
            return Ok(Self::XTrackCad);
        } else if let Some(problem) = known_binary(bytes) {
            // Some signatures are short enough for a plan's text to have them, so they come after the formats.
            return Err(problem);
        } else if let Some(problem) = other_planner(start.as_bytes()) {
            problem
        } else if start.starts_with('<') {
            unknown("XML with no <X3D> element", SEND_A_LAYOUT)
        } else if opening(text).contains('\0') {
            unknown("binary data", SEND_A_LAYOUT)
        } else {
            unknown("text of some other kind", SEND_A_LAYOUT)
        };
        Err(problem.on_line(1 + text[..text.len() - start.len()].matches('\n').count()))
    }
}
