//! What the server says about whole layouts.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::Problem;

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
    /// Opens it in a browser, by the server's public address.
    pub link: String,
    /// Whether its clock is stopped.
    pub paused: bool,
    /// Whether it has been put away for want of watchers. Any request about it wakes it.
    #[serde(default)]
    pub asleep: bool,
    /// Whether anybody may watch it, with no token.
    pub open: bool,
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
