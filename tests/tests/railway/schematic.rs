//! The schematic.

mod pictures;
mod rules;
