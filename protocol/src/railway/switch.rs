//! How switches are set, and what lies ahead of a train.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::signalling::SignalAhead;

/// One switch, and how it is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SwitchStatus {
    /// Its objId.
    pub obj_id: String,
    /// Its present state, from 0.
    pub actual_state: u32,
    /// The name of each state.
    pub state_names: Vec<String>,
    /// The id of a train that stands on it and so holds it, or null.
    pub held_by: Option<String>,
    /// Its piece's name, or null.
    #[new(default)]
    pub name: Option<String>,
    /// Whether a dispatcher has locked it.
    #[new(default)]
    pub locked: bool,
    /// The id of the route or the train for which it is reserved, or null.
    #[new(default)]
    pub reserved_for: Option<String>,
}

/// The next few switches beyond each end of a train, nearest first, as the track lies now; and what it could couple to.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Ahead {
    /// Going forwards.
    pub front: Vec<SwitchAhead>,
    /// Going backwards.
    pub rear: Vec<SwitchAhead>,
    /// The id of the train that touches its front buffer, or null.
    pub touching_front: Option<String>,
    /// The id of the train that touches its rear buffer, or null.
    pub touching_rear: Option<String>,
    /// The next signal going forwards, or null.
    pub signal_front: Option<SignalAhead>,
    /// The next signal going backwards, or null.
    pub signal_rear: Option<SignalAhead>,
    /// The least speed limit under it, in m/s, or null.
    pub speed_limit: Option<f64>,
}

/// A switch that a train would come to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct SwitchAhead {
    /// Its objId.
    pub switch: String,
    /// From the train's buffer.
    pub distance: f64,
    /// Whether it chooses the train's way. If not, the train trails through it.
    pub facing: bool,
}
