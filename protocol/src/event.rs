//! Events: every change to a layout's state but motion, which frames carry.

use serde::{Deserialize, Serialize};

use crate::state::{Blockage, TrainState};

/// Something that happened on a layout. Events arrive in order and are never dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Event {
    /// A member set a switch, or a train trailed through it.
    SwitchChanged {
        /// The switch's objId.
        switch: String,
        /// Its new state.
        #[serde(rename = "actualState")]
        actual_state: u32,
    },
    /// A train was put on the track. The next frame has its axles.
    TrainPlaced {
        /// The train, without its axles.
        train: Box<TrainState>,
    },
    /// A train was taken off the track.
    TrainRemoved {
        /// The train's id.
        train: String,
    },
    /// A train has a new speed to reach.
    ThrottleChanged {
        /// The train's id.
        train: String,
        /// In m/s.
        throttle: f64,
    },
    /// A member took a train, or gave it up.
    DriverChanged {
        /// The train's id.
        train: String,
        /// The member's id, or null.
        driver: Option<String>,
        /// The member's name, or null.
        #[serde(rename = "driverName")]
        driver_name: Option<String>,
    },
    /// A train could not go as far as it was told to.
    TrainBlocked {
        /// The train's id.
        train: String,
        /// What is in the way.
        blocked: Blockage,
    },
    /// A blocked train moves freely again, or was given a new order.
    TrainUnblocked {
        /// The train's id.
        train: String,
    },
    /// The layout's clock was stopped or started.
    PauseChanged {
        /// Whether it is stopped.
        paused: bool,
    },
    /// An event from a later release. It is never sent.
    #[serde(other, skip_serializing)]
    Unknown,
}
