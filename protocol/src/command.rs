//! Commands: the only way to change a running railway. They are the same JSON over REST and WebSocket.

use derive_new::new;
use serde::Serialize;

use crate::{
    Code, Look, Problem,
    document::Train,
    json::{self, Fields, tagged},
    limits,
};

tagged! {
    /// Something that a member asks of a layout. It is carried out whole, or refused and changes nothing.
    pub enum Command as "Command" {
        /// Moves a train by exactly this distance, as if by hand, at its top speed.
        DeltaEss {
            /// The train's id.
            train: String,
            /// Metres; negative is backwards.
            #[serde(rename = "deltaEss")]
            delta_ess: f64,
        },
        /// Sets a speed to reach and hold.
        Throttle {
            /// The train's id.
            train: String,
            /// Metres a second; negative is backwards. Beyond the train's top speed it means top speed.
            speed: f64,
        },
        /// Stops any train at once, whoever drives it.
        Stop {
            /// The train's id.
            train: String,
        },
        /// Gives a train up, still running. A dispatcher may release anybody's.
        Release {
            /// The train's id.
            train: String,
        },
        /// Moves a switch to its next state.
        Toggle {
            /// The switch's objId.
            switch: String,
        },
        /// Moves a switch to one state. Unlike toggles, two of these do not cancel out.
        SetSwitch {
            /// The switch's objId.
            switch: String,
            /// From 0.
            state: u32,
        },
        /// Puts a train on the track.
        PlaceTrain {
            /// The train, and where it goes.
            train: Train,
        },
        /// Takes a train off the track.
        RemoveTrain {
            /// The train's id.
            train: String,
        },
        /// Chooses how the track is drawn.
        SetLook {
            /// Null takes a piece's own look away, or gives the layout the default one.
            look: Option<Look>,
            /// One piece's objId; without it, the layout.
            piece: Option<String>,
        },
        /// Says something to everybody on the layout. It is not stored.
        Chat {
            /// One line, of up to 500 characters.
            text: String,
        },
        /// Sounds a train's horn. It is not stored.
        Horn {
            /// The train's id.
            train: String,
        },
        /// Makes a train jump on every screen, and moves no axle. It is not stored.
        Jump {
            /// The train's id.
            train: String,
        },
        /// Does nothing but get a reply. A page cannot see the socket's own pings, so this is how it tries the line.
        Ping {},
        /// Stops the layout's clock.
        Pause {},
        /// Starts the layout's clock.
        Resume {},
        /// Runs a paused layout for some ticks, and replies when they are done.
        Step {
            /// Up to 100,000.
            ticks: u32,
        },
    }
}

/// A command as it is sent.
#[derive(Clone, Debug, PartialEq, Serialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Request {
    /// Up to 64 printable ASCII characters. A repeat with the same id gets the first reply and does nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What to do.
    #[serde(flatten)]
    pub command: Command,
}

impl Request {
    /// Reads a request strictly: an unknown field is an error.
    pub fn from_json(text: &str) -> Result<Self, Problem> {
        let mut fields: Fields = json::read(text)?;
        let id: Option<String> = fields.take("id")?;
        if id.as_deref().is_some_and(|id| !is_command_id(id)) {
            let detail = format!("a command's id is 1 to {} printable ASCII characters", limits::COMMAND_ID_LENGTH);
            return Err(Problem::new(Code::BadId, detail).within("id"));
        }
        Ok(Self { id, command: fields.into_tagged()? })
    }

    /// The id in a text that may be no valid request, so that even its refusal can be matched to it.
    pub fn id_in(text: &str) -> Option<String> {
        json::read::<Fields>(text).ok()?.peek("id").ok()?
    }
}

fn is_command_id(id: &str) -> bool {
    (1..=limits::COMMAND_ID_LENGTH).contains(&id.len()) && id.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}
