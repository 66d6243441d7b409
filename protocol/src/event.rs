//! Events: every change to a layout's state but motion, which frames carry.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::{
    Look, Member,
    state::{Blockage, TrainState},
};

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
    /// The layout or one piece is to be drawn differently.
    LookChanged {
        /// Null if the piece has no look of its own any more.
        look: Option<Look>,
        /// The piece's objId; null for the layout.
        piece: Option<String>,
    },
    /// A member's first socket has opened.
    MemberArrived {
        /// Who has come.
        member: Member,
    },
    /// A member's last socket has closed.
    MemberLeft {
        /// The member's id.
        member: String,
    },
    /// A member said something.
    Chat(ChatLine),
    /// A train sounded its horn.
    Horn {
        /// The train's id.
        train: String,
    },
    /// A train jumped, for show.
    Jump {
        /// The train's id.
        train: String,
    },
    /// An event from a later release. It is never sent.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// Something that a member said.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ChatLine {
    /// The member's id.
    pub member: String,
    /// The member's name.
    pub name: String,
    /// Plain text.
    pub text: String,
}
