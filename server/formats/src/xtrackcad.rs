//! XTrackCAD's plans (.xtc), and the archives that hold them (.xtce).

mod archive;
mod plan;
mod read;
mod write;

pub(crate) use archive::import_archive;
pub(crate) use read::{import, is_library, is_plan};
pub(crate) use write::write;
