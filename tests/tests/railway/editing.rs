//! Laying and lifting track, and the way back.

mod bridging;
pub(crate) mod building;
mod pieces;
mod random_edits;
mod reshaping;
mod undoing;
