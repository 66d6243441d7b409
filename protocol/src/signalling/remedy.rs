//! What would free trains that cannot get on by themselves.

use derive_new::new;
use serde::{Deserialize, Serialize};

use super::routes::TrackPoint;

/// One thing for a dispatcher to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Remedy {
    /// What is to be done.
    pub kind: RemedyKind,
    /// The id of the train, switch or route to which it is done.
    pub subject: String,
    /// For `moveTrain`, where to; or null.
    #[new(default)]
    pub to: Option<TrackPoint>,
    /// The ids of the trains that are stuck, in order.
    pub trains: Vec<String>,
}

/// What is to be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum RemedyKind {
    /// Move a train that nobody is driving.
    MoveTrain,
    /// Take a train off the track, since there is no room for all.
    RemoveTrain,
    /// Give a train a schedule that lets it reverse.
    AllowReversing,
    /// Unlock a switch.
    UnlockSwitch,
    /// Cancel a route.
    CancelRoute,
    /// Cancel a train's order.
    CancelOrder,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}
