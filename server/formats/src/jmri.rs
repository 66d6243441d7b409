//! JMRI's operations files and engine roster, and tables of vehicles.
//!
//! Every kind of file is first read as a [`Set`]. A railway is then drawn for it, or it is fitted to one that exists.

mod archive;
mod drawing;
mod element;
mod loads;
mod looks;
mod proposal;
mod set;
mod table;
mod xml_files;

use highball_protocol::{Problem, operations::Proposal};

pub(crate) use self::archive::is_set;
pub use self::proposal::Existing;
use self::set::Set;
use crate::{Import, text, wrong_file};

/// Draws a railway for a zip of the operations folder.
pub(crate) fn import(bytes: &[u8]) -> Result<Import, Vec<Problem>> {
    let set = archive::unpack(bytes).and_then(|files| xml_files::read_set(&files)).map_err(|problem| vec![problem])?;
    let (document, warnings) = drawing::draw(set);
    Ok(Import { document, warnings, lines: None, parked: vec![] })
}

/// A zip of JMRI's operations folder, an engine roster, or a table of vehicles.
pub struct OperationsFile(Set);

impl OperationsFile {
    /// Recognises the file by its content.
    pub fn read(bytes: &[u8]) -> Result<Self, Problem> {
        if infer::archive::is_zip(bytes) {
            return xml_files::read_set(&archive::unpack(bytes)?).map(Self);
        }
        let text = text::decode(bytes);
        if text.trim_start().starts_with('<') {
            xml_files::read_engine_roster(&text).map(Self)
        } else if wrong_file::opening(&text).contains('\0') {
            Err(wrong_file::unknown("binary data", table::SEND_A_TABLE))
        } else {
            table::read(&text).map(Self)
        }
    }

    /// What the file would add to a layout, and change in it.
    pub fn propose(self, layout: &Existing) -> Proposal {
        proposal::propose(self.0, layout)
    }
}
