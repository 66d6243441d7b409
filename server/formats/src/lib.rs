//! Reads the files that people upload, and writes those that they take away. Internal to Highball.
//!
//! Each format has a module. Nothing here does I/O, and no input costs more than about linear time or memory.

mod jmri;
mod json;
mod kart;
mod svg;
mod x3d;
mod xtrackcad;

mod bend;
mod file_type;
mod layout_view;
mod loading;
mod names;
mod output;
mod report;
mod scale;
pub mod size;
pub mod text;
mod vehicle_table;
mod wrong_file;
mod xml;

use std::collections::HashMap;

use highball_protocol::{Problem, document::Document};
use highball_sim::{Parked, Snapshot};

use self::{file_type::FileType, layout_view::LayoutView, scale::Scale};
pub use self::{
    jmri::{Existing, OperationsFile},
    json::in_lines,
    kart::{KartFile, decode_kart_files, kart_road},
    loading::{Loaded, load},
    vehicle_table::vehicles_csv,
};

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
    if infer::archive::is_zip(bytes) {
        return if jmri::is_set(bytes) { jmri::import(bytes) } else { xtrackcad::import_archive(bytes) };
    }
    let text = text::decode(bytes);
    match FileType::of(bytes, &text).map_err(|problem| vec![problem])? {
        FileType::Json => {
            Ok(Import { document: Document::from_json(&text)?, warnings: vec![], lines: None, parked: vec![] })
        }
        FileType::XTrackCad => xtrackcad::import(&text),
        FileType::X3d => x3d::import(&text),
    }
}

/// The kinds of file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    /// The layout document, which holds everything.
    Document,
    /// A scene in X3D's XML encoding.
    X3d,
    /// A plan to print.
    Svg,
    /// A plan to build.
    XTrackCad,
}

/// A file.
#[derive(Clone, Debug, PartialEq)]
pub struct Exported {
    pub text: String,
    /// What a scene or an XTrackCAD plan cannot hold of this layout.
    pub warnings: Vec<Problem>,
}

/// `scale` is that of the model which a plan is for, such as `HO` or `1:43.5`. Without it, the backdrop's serves.
pub fn export(snapshot: &Snapshot, format: Export, scale: Option<&str>) -> Result<Exported, Problem> {
    let scale = scale.map(Scale::for_export).transpose()?;
    let plain = |text| Exported { text, warnings: Vec::new() };
    match format {
        Export::Document => json::write(&snapshot.document()).map(plain),
        Export::X3d => {
            let layout = LayoutView::new(snapshot, true, scale);
            Ok(Exported { text: x3d::write(&layout)?, warnings: layout.left_out().collect() })
        }
        Export::Svg => svg::write(&LayoutView::new(snapshot, false, scale)).map(plain),
        Export::XTrackCad => xtrackcad::write(&LayoutView::new(snapshot, false, scale)),
    }
}
