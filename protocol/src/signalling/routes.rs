//! Routes, and the points between which they run.

use derive_new::new;
use serde::{Deserialize, Serialize};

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

/// The track that a train which drives itself holds ahead of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Reservation {
    /// The train's id.
    pub train: String,
    /// From its leading buffer on.
    pub parts: Vec<RoutePart>,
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

/// A route that is set as soon as its track is free.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct QueuedRoute {
    /// The id that the route will have.
    pub id: String,
    /// The id of the train at which it starts, or null.
    pub train: Option<String>,
    /// Where it starts, or null.
    pub from: Option<TrackPoint>,
    /// Where it ends.
    pub to: TrackPoint,
    /// The id of the train or route that is in its way; null if it has no way just now.
    #[new(default)]
    pub waits_for: Option<String>,
}
