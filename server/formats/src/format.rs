//! Recognises a file by its content, and tells the owner of a wrong file what it is and what to send.

use highball_protocol::{Code, Problem};

use crate::xtrackcad;

const SEND_A_LAYOUT: &str = "send a layout document (JSON) or an XTrackCAD plan (.xtc)";
const UNPACK: &str = "unpack it and send the .xtc or .json file that is inside";

/// First bytes, what they mark, and what to do about it.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"PK\x03\x04", "a zip archive, such as an .xtce", UNPACK),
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
}

impl Format {
    pub(crate) fn of(text: &str) -> Result<Self, Problem> {
        let start = text.trim_start();
        if start.starts_with('{') {
            Ok(Self::Json)
        } else if start.starts_with("//") || start.starts_with("/*") {
            Err(unknown("JSON with comments", "remove the comments"))
        } else if start.starts_with("```") {
            Err(unknown("a Markdown code block", "remove the lines of backticks around it"))
        } else if start.is_empty() {
            Err(Problem::new(Code::UnknownFormat, format!("the file is empty; {SEND_A_LAYOUT}")))
        } else if start.starts_with('[') {
            Err(unknown("a JSON array", r#"a layout document is an object: {"version": 1, "pieces": [...]}"#))
        } else if start.starts_with('<') {
            Err(markup(start))
        } else if xtrackcad::is_library(text) {
            Err(unknown("an XTrackCAD parameter library (.xtp)", "lay its pieces in a plan and send that (.xtc)"))
        } else if xtrackcad::is_plan(text) {
            Ok(Self::XTrackCad)
        } else if opening(text).contains('\0') {
            Err(unknown("binary data", SEND_A_LAYOUT))
        } else {
            Err(unknown("text of some other kind", SEND_A_LAYOUT))
        }
    }
}

/// Refuses the well-known files that are not worth decoding as text.
pub(crate) fn refuse_binary(bytes: &[u8]) -> Result<(), Problem> {
    match SIGNATURES.iter().find(|(signature, ..)| bytes.starts_with(signature)) {
        Some((_, kind, advice)) => Err(unknown(kind, advice)),
        None => Ok(()),
    }
}

fn markup(text: &str) -> Problem {
    let opening = opening(text).to_ascii_lowercase();
    if opening.contains("<html") || opening.contains("<!doctype html") {
        unknown("a web page (HTML)", "download the plan itself, not the page that shows it")
    } else if opening.contains("<x3d") {
        unknown("an X3D scene", SEND_A_LAYOUT)
    } else {
        unknown("XML", SEND_A_LAYOUT)
    }
}

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(2_000)]
}

fn unknown(kind: &str, advice: &str) -> Problem {
    Problem::new(Code::UnknownFormat, format!("this looks like {kind}, which cannot be imported; {advice}"))
}
