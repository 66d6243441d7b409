//! Large replies and welcomes, which slow readers keep in memory for a long time.
//!
//! Each is cut into parts by its content, and a layout holds each part once. So a crowd shares one copy, and replies from
//! before and after an edit share all but the parts that it changed. What all of them hold together is bounded.

mod cache;
mod chunks;

pub(crate) use cache::{HashedReply, ReplyCache};
pub(crate) use chunks::{Encoding, NodeBytes, SharedChunks};
