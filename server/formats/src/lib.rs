//! Reads the files that people upload, and gives a layout document for each. Internal to Highball.
//!
//! Nothing here does I/O, and no input costs more than linear time or memory.

mod format;
mod plan;
mod text;
mod xtrackcad;

use format::Format;
use highball_protocol::{Problem, document::Document};

/// A file that could be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// The railway. The server has yet to validate it.
    pub document: Document,
    /// What was changed or left out on the way.
    pub warnings: Vec<Problem>,
}

/// Reads a file, whose format is recognised by its content.
pub fn read(bytes: &[u8]) -> Result<Import, Vec<Problem>> {
    format::refuse_binary(bytes).map_err(|problem| vec![problem])?;
    let text = text::decode(bytes);
    match Format::of(&text).map_err(|problem| vec![problem])? {
        Format::Json => Ok(Import { document: Document::from_json(&text)?, warnings: Vec::new() }),
        Format::XTrackCad => xtrackcad::import(&text),
    }
}
