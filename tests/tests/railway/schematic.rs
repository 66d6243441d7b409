//! The schematic.

mod edits;
mod pictures;
mod random;
mod rules;
