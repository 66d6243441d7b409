//! What the server says about whole layouts, and the stock that every layout has.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::{Problem, document::Axle};

/// One line of the list of layouts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LayoutSummary {
    /// Its id.
    pub id: String,
    /// Its title, or null.
    pub name: Option<String>,
    /// Whether its clock is stopped.
    pub paused: bool,
    /// Ticks a second.
    pub tick_rate: u32,
    /// How many pieces of track it has.
    pub pieces: usize,
    /// How many trains it has.
    pub trains: usize,
    /// How many axles they have.
    pub axles: usize,
    /// How many sockets are connected to it.
    pub clients: usize,
    /// Why it is not running, if it could not be loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Problem>,
}

/// The reply to an upload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct LayoutSaved {
    /// What is odd about the layout, and what an import changed or left out.
    pub warnings: Vec<Problem>,
}

/// A built-in type of vehicle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Stock {
    /// What a vehicle's `stock` field says.
    pub id: String,
    /// For people.
    pub description: String,
    /// Buffer to buffer.
    pub length: f64,
    /// Whether it answers the throttle.
    pub powered: bool,
    /// From its front.
    pub axles: Vec<Axle>,
}
