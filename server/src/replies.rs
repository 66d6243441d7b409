//! Large replies and welcomes, which slow readers keep in memory for a long time.
//!
//! Each is cut into parts by its content, and a layout holds each part once. So a crowd shares one copy, and replies from
//! before and after an edit share all but the parts that it changed. What all of them hold together is bounded.

mod cutting;
mod latest;
mod parts;
mod response;

pub(crate) use latest::Latest;
pub(crate) use parts::{NodeBytes, Parts};
pub(crate) use response::{Wishes, respond};
