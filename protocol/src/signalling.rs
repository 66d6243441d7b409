//! Signals, routes, trains that drive themselves, and the fast clock.

mod autopilot;
mod clock;

pub use autopilot::{AutopilotState, AutopilotStatus, Progress, Schedule, Stop, StopState};
pub use clock::{Clock, ClockState};
use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::json::yes;

/// A signal, for trains that pass it in one direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Signal {
    /// 1 to 64 of `A-Z a-z 0-9 _ -`. `placeSignal` may leave it out, and the server chooses.
    #[new(into)]
    #[serde(default)]
    pub id: String,
    /// The edge beside which it stands.
    #[new(into)]
    pub edge: String,
    /// Its distance from that edge's node A.
    pub ess: f64,
    /// Whether it is for trains that run towards node B; true by default.
    #[serde(rename = "isAtoB", default = "yes")]
    pub is_a_to_b: bool,
}

/// A signal, and what it shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct SignalState {
    /// Its id.
    pub id: String,
    /// The edge beside which it stands.
    pub edge: String,
    /// Its distance from that edge's node A.
    pub ess: f64,
    /// Whether it is for trains that run towards node B.
    #[serde(rename = "isAtoB")]
    pub is_a_to_b: bool,
    /// On the centre line.
    pub position: [f64; 3],
    /// The unit vector along which its trains run.
    pub forward: [f64; 3],
    /// What it shows.
    pub aspect: Aspect,
}

/// What a signal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Aspect {
    /// Stop.
    Red,
    /// Go, but be ready to stop at the next signal or at the end of the track.
    Yellow,
    /// Go.
    Green,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// What happens to a member's train that passes a red signal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SignalRule {
    /// Its driver is told.
    #[default]
    Tell,
    /// It is braked too. Throttles are also held to speed limits.
    Brake,
    /// One from a later release. A server refuses it.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// The next signal that a train would come to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct SignalAhead {
    /// Its id.
    pub signal: String,
    /// From the train's buffer.
    pub distance: f64,
    /// What it shows.
    pub aspect: Aspect,
}

/// Where a route starts or ends.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TrackPoint {
    /// An edge's objId.
    #[new(into)]
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub edge: String,
    /// A spot's id, in place of the other fields: the far end of its free track, short of the turnouts.
    pub spot: Option<String>,
    /// By default its middle.
    pub ess: Option<f64>,
    /// Whether the route runs towards node B there; by default either way will do.
    #[serde(rename = "isAtoB")]
    pub is_a_to_b: Option<bool>,
}

impl TrackPoint {
    /// The spot with this id.
    pub fn at_spot(spot: impl Into<String>) -> Self {
        Self { spot: Some(spot.into()), ..Self::new("") }
    }
}

/// Track that is set and locked for the next train that comes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Route {
    /// Its id.
    pub id: String,
    /// What it still holds, in order.
    pub parts: Vec<RoutePart>,
    /// The id of the train that has entered it, or null.
    pub train: Option<String>,
    /// Whether it is held only until a moving train has stopped or passed.
    pub cancelled: bool,
}

/// Some of one edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct RoutePart {
    /// Its objId.
    pub edge: String,
    /// The ess at which a train comes.
    pub from: f64,
    /// The ess at which it goes.
    pub to: f64,
}
