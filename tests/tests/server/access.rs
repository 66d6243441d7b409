//! Who may do what, and how much.

mod addresses;
mod clubs;
pub(crate) mod devices;
mod guests;
mod members;
pub(crate) mod roles;
mod tokens;
