//! The fast clock: the time of day on the layout.

use derive_new::new;
use serde::{Deserialize, Serialize};

/// How a clock is set.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Clock {
    /// As `08:30` or `08:30:15`. By default it goes on from its present time, or starts at noon.
    pub time: Option<String>,
    /// Its seconds for each real one; 0 stops it. By default it keeps its rate, or has 1.
    pub rate: Option<f64>,
    /// With `time`: the midnights that it has passed; none by default. Timetables are reckoned from its first day.
    #[new(default)]
    pub day: Option<u32>,
}

/// A running clock. It goes by ticks, so it stands while the layout is paused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ClockState {
    /// What it read at `tick`, from midnight of its first day.
    pub seconds: f64,
    /// When it was set.
    pub tick: u64,
    /// Its seconds for each real one.
    pub rate: f64,
}

impl ClockState {
    /// What it reads at another tick. The time of day is that modulo 86,400.
    pub fn seconds_at(&self, tick: u64, tick_rate: u32) -> f64 {
        self.seconds + (tick as f64 - self.tick as f64) / f64::from(tick_rate) * self.rate
    }
}
