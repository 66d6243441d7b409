//! The schematic.

mod pictures;
mod random;
mod rules;
