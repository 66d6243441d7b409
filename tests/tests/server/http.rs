//! REST, its descriptions, and the page.

mod bad_input;
pub(crate) mod descriptions;
mod export;
mod large_replies;
mod operations_files;
mod page;
mod rest;
