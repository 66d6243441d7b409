//! Reads the files that people upload, and writes those that they take away. Internal to Highball.
//!
//! Nothing here does I/O, and no input costs more than about linear time or memory.

mod archive;
mod export;
mod format;
mod kart;
mod loading;
mod plan;
mod scale;
pub mod size;
mod text;
mod x3d;
mod xml;
mod xtrackcad;

use std::collections::HashMap;

pub use export::{Export, Exported, export, in_lines};
use format::Format;
use highball_protocol::{Problem, document::Document};
use highball_sim::Parked;
pub use kart::{KartFile, kart_road};
pub use loading::{Loaded, load};

/// A file that could be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// The railway, which has yet to be validated.
    pub document: Document,
    /// What was changed or left out on the way.
    pub warnings: Vec<Problem>,
    /// For a plan or a module, which says only what the track is: the line on which each piece begins, by objId.
    pub lines: Option<HashMap<String, usize>>,
    /// Trains that the file places by a point, and not on an edge.
    pub parked: Vec<Parked>,
}

/// Reads a file, whose format is recognised by its content.
pub fn read(bytes: &[u8]) -> Result<Import, Vec<Problem>> {
    size::check(bytes).map_err(|problem| vec![problem])?;
    if archive::is_zip(bytes) {
        return archive::import(bytes);
    }
    format::refuse_binary(bytes).map_err(|problem| vec![problem])?;
    let text = text::decode(bytes);
    match Format::of(&text).map_err(|problem| vec![problem])? {
        Format::Json => {
            Ok(Import { document: Document::from_json(&text)?, warnings: vec![], lines: None, parked: vec![] })
        }
        Format::XTrackCad => xtrackcad::import(&text),
        Format::X3d => x3d::import(&text),
    }
}
