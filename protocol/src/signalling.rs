//! Signals, routes, orders, trains that drive themselves, and the fast clock.

mod autopilot;
mod clock;
mod orders;
mod remedy;
mod routes;

pub use autopilot::{AutopilotState, AutopilotStatus, Progress, Schedule, Stop, StopState};
pub use clock::{Clock, ClockState};
use derive_new::new;
pub use orders::{Limit, Order, OrderStatus};
pub use remedy::{Remedy, RemedyKind};
pub use routes::{QueuedRoute, Reservation, Route, RoutePart, TrackPoint};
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
