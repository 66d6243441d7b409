//! Reads the files that people upload, and gives a layout document for each. Internal to Highball.

mod text;

use highball_protocol::{Code, Problem, document::Document};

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
    let text = text::decode(bytes);
    if !text.trim_start().starts_with('{') {
        return Err(vec![Problem::new(Code::UnknownFormat, "this is not a layout document")]);
    }
    Ok(Import { document: Document::from_json(&text)?, warnings: Vec::new() })
}
