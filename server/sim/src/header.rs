//! What is true of a layout as a whole.

use highball_protocol::Look;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub name: Option<String>,
    pub tick_rate: u32,
    pub look: Look,
    pub tick: u64,
    pub paused: bool,
}

impl Header {
    /// The tick, and the ticks in a second.
    pub(crate) fn clock(&self) -> (u64, u32) {
        (self.tick, self.tick_rate)
    }
}
