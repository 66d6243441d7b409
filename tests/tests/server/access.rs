//! Who may do what, and how much.

mod addresses;
mod clubs;
mod guests;
mod members;
pub(crate) mod roles;
mod tokens;
