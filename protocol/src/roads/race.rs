//! Races, and the order of the cars on a road.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::json::is_default;

/// A race on one road. It stays, with its result, until it is ended or another is started there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Race {
    /// The road's objId.
    pub road: String,
    /// How many laps it lasts.
    pub laps: u32,
    /// Its cars are held on the grid until this tick.
    pub start_tick: u64,
    /// How long it had run by that tick, if a document or an undo has brought it back.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds_before: f64,
    /// The leader first.
    pub standings: Vec<Standing>,
}

/// A race as a layout document has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SavedRace {
    /// The road's objId.
    pub road: String,
    /// How many laps it lasts.
    pub laps: u32,
    /// The time since its start, which is negative during the countdown.
    pub seconds: f64,
    /// The leader first.
    pub standings: Vec<Standing>,
}

/// How one car is doing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Standing {
    /// The car's id.
    pub car: String,
    /// The laps that it has done.
    pub laps: u32,
    /// How far it has fairly come from the start line, over all its laps; negative on the grid.
    pub progress: f64,
    /// Its time from the start of the race to the finish, or null.
    pub seconds: Option<f64>,
}
