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
    /// To the nearest.
    pub(crate) fn ticks(&self, seconds: f64) -> u64 {
        (seconds * f64::from(self.tick_rate)).round() as u64
    }

    /// Zero if the tick is past.
    pub(crate) fn seconds_until(&self, tick: u64) -> f64 {
        tick.saturating_sub(self.tick) as f64 / f64::from(self.tick_rate)
    }

    /// The tick, and the ticks in a second.
    pub(crate) fn clock(&self) -> (u64, u32) {
        (self.tick, self.tick_rate)
    }
}
