mod network;
mod span;

pub(super) use network::{MARGIN, Network};
pub(super) use span::{Path, Point, SectionId, without};
