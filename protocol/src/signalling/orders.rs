//! What a dispatcher tells a train's crew.

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::Display;

use super::routes::TrackPoint;

/// A train has one at most. With `to` it may go so far; without, it is to hold where it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Order {
    /// Counted up from 1 on each layout.
    pub number: u32,
    /// The train's id. When that is coupled or parted, the order stays with its engine.
    pub train: String,
    /// The place to which it has authority, or null.
    #[new(default)]
    pub to: Option<TrackPoint>,
    /// The id of the train whose coming ends the order, or null.
    #[new(default)]
    pub wait_for: Option<String>,
    /// The vehicle with which the order stays. In a document it may be left out, for the train's first engine.
    #[new(default)]
    pub engine: Option<String>,
    /// The same for the train that it waits for, or null.
    #[new(default)]
    pub awaited_engine: Option<String>,
    /// The dispatcher's own words, or null.
    #[new(default)]
    pub note: Option<String>,
    /// Whether the crew has acknowledged it.
    #[new(default)]
    #[serde(default)]
    pub acknowledged: bool,
    /// How the train stands to its limit.
    #[new(default)]
    #[serde(default)]
    pub status: OrderStatus,
    /// Null if the train is to hold where it is, as it is once the track at `to` has been lifted.
    #[new(default)]
    pub limit: Option<Limit>,
}

/// The point that a train may not pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Limit {
    /// An edge's objId.
    pub edge: String,
    /// The distance from that edge's node A.
    pub ess: f64,
    /// Whether the train comes to it running towards node B.
    #[serde(rename = "isAtoB")]
    pub is_a_to_b: bool,
    /// On the centre line.
    pub position: [f64; 3],
}

/// How a train stands to the limit of its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
#[non_exhaustive]
pub enum OrderStatus {
    /// It has yet to stop there.
    #[default]
    Running,
    /// It stands there.
    AtLimit,
    /// It has gone past.
    Overrun,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}
