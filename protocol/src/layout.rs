//! What the server says about whole layouts, and their rosters.

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::{Problem, state::Wheelset};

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

/// A type of vehicle in a roster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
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
    pub axles: Vec<Wheelset>,
    /// Whether every layout has it. If not, it is the club's own.
    #[new(default)]
    pub built_in: bool,
    /// The built-in type that it is drawn as, or null.
    #[new(default)]
    pub look: Option<String>,
    /// As `#rrggbb`, or null.
    #[new(default)]
    pub colour: Option<String>,
    /// What is painted on its side, or null.
    #[new(default)]
    pub number: Option<String>,
}

/// Who may watch a layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Access {
    /// Whether anybody may, with no token.
    pub open: bool,
}

/// How clients draw track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Look {
    /// Rails on wooden sleepers.
    #[default]
    Wood,
    /// Rails on concrete sleepers.
    Concrete,
    /// Grooved wooden toy track.
    Toy,
    /// A look from a later release. A server refuses it.
    #[serde(other, skip_serializing)]
    Unknown,
}
