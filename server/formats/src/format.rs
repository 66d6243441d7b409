//! Recognises a file by its content, and tells the owner of a wrong file what it is and what to send.

use highball_protocol::{Code, Problem};

use crate::{KartFile, x3d, xtrackcad};

const SEND_A_LAYOUT: &str =
    "send a layout document (JSON), an XTrackCAD plan (.xtc or .xtce) or an SrrTrains module (.x3d)";
const ADD_A_ROAD: &str = "add it to a layout with `highball road import LAYOUT FOLDER`, \
    or PUT {quadsXml, graphXml} to that layout's /roads/{objId}";
const UNPACK: &str = "unpack it and send the .xtc, .x3d or .json file that is inside";

/// Programs whose formats are not published. No signature of theirs is known, so only their names can give them away.
const OTHER_PLANNERS: [&str; 2] = ["AnyRail", "SCARM"];
/// How much of a file is searched for signs of its kind.
const OPENING_BYTES: usize = 2_000;

/// First bytes, what they mark, and what to do about it.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"\x1f\x8b", "a gzip archive", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"Rar!", "a RAR archive", UNPACK),
    (b"\x89PNG", "a PNG image", SEND_A_LAYOUT),
    (b"\xff\xd8\xff", "a JPEG image", SEND_A_LAYOUT),
    (b"GIF8", "a GIF image", SEND_A_LAYOUT),
    (b"%PDF", "a PDF", SEND_A_LAYOUT),
    (b"{\\rtf", "rich text (RTF)", "save it as plain text"),
    (b"\xff\xfe\0\0", "UTF-32 text", "save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text", "save it as UTF-8"),
];

/// A format that can be read.
pub(crate) enum Format {
    Json,
    XTrackCad,
    X3d,
}

impl Format {
    /// A refusal is on the first line that is not blank.
    pub(crate) fn of(text: &str) -> Result<Self, Problem> {
        let start = text.trim_start();
        let problem = if start.starts_with('{') {
            return Ok(Self::Json);
        } else if start.starts_with("//") || start.starts_with("/*") {
            unknown("JSON with comments", "remove the comments")
        } else if start.starts_with("```") {
            unknown("a Markdown code block", "remove the lines of backticks around it")
        } else if start.is_empty() {
            return Err(Problem::new(Code::UnknownFormat, format!("the file is empty; {SEND_A_LAYOUT}")).on_line(1));
        } else if start.starts_with('[') {
            unknown("a JSON array", r#"a layout document is an object: {"version": 1, "pieces": [...]}"#)
        } else if start.starts_with('<') && is_web_page(start) {
            unknown("a web page (HTML)", "download the plan itself, not the page that shows it")
        } else if let Some(file) = KartFile::of(start) {
            let detail = format!("this is SuperTuxKart's {}.xml, which makes a road and not a layout", file.root());
            Problem::new(Code::UnknownFormat, format!("{detail}; {ADD_A_ROAD}"))
        } else if start.starts_with('<') && x3d::is_scene(start) {
            return Ok(Self::X3d);
        } else if start.starts_with("#X3D") || start.starts_with("#VRML") {
            unknown("VRML, or X3D in the classic encoding", "save it in X3D's XML encoding (.x3d)")
        } else if xtrackcad::is_library(text) {
            unknown("an XTrackCAD parameter library (.xtp)", "lay its pieces in a plan and send that (.xtc)")
        } else if xtrackcad::is_plan(text) {
            return Ok(Self::XTrackCad);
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

/// Refuses a file whose opening has another planner's name as a word. Without its zeros, UTF-16 reads as ASCII.
pub(crate) fn other_planner(bytes: &[u8]) -> Option<Problem> {
    let opening: Vec<u8> = bytes.iter().copied().take(OPENING_BYTES).filter(|&byte| byte != 0).collect();
    let mut words = opening.split(|byte| !byte.is_ascii_alphabetic());
    let planner =
        words.find_map(|word| OTHER_PLANNERS.iter().find(|name| word.eq_ignore_ascii_case(name.as_bytes())))?;
    let detail = format!("this file mentions {planner}, whose plans are not supported; {SEND_A_LAYOUT}");
    Some(Problem::new(Code::UnknownFormat, detail))
}

/// Refuses the well-known files that are not worth decoding as text.
pub(crate) fn refuse_binary(bytes: &[u8]) -> Result<(), Problem> {
    match SIGNATURES.iter().find(|(signature, ..)| bytes.starts_with(signature)) {
        Some((_, kind, advice)) => Err(unknown(kind, advice)),
        None => Ok(()),
    }
}

fn is_web_page(text: &str) -> bool {
    let opening = opening(text).to_ascii_lowercase();
    opening.contains("<html") || opening.contains("<!doctype html")
}

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING_BYTES)]
}

fn unknown(kind: &str, advice: &str) -> Problem {
    Problem::new(Code::UnknownFormat, format!("this looks like {kind}, which cannot be imported; {advice}"))
}
