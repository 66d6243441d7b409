//! The schematic.
