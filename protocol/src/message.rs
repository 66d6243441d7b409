//! The messages of a WebSocket, other than commands, events and frames.

use std::{borrow::Cow, fmt};

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::{ChatLine, Event, Frame, FrameFormat, Member, Problem, json, state::State};

/// The version of the WebSocket protocol that this release speaks.
pub const PROTOCOL_VERSION: u32 = 1;

/// A client's first message. Its JSON has `"type": "hello"`.
#[derive(Clone, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "type", rename = "hello")]
#[non_exhaustive]
pub struct Hello {
    /// The member's secret. It travels here because browsers cannot set a WebSocket's headers. A visitor to an
    /// open layout leaves it out, or empty.
    #[new(into)]
    #[serde(default)]
    pub token: String,
    /// `json` by default.
    #[serde(default)]
    pub frames: FrameFormat,
    /// The version that the client speaks; 1 by default.
    #[new(value = "Some(PROTOCOL_VERSION)")]
    #[serde(default)]
    pub protocol: Option<u32>,
    /// False asks for the small form of the welcome, which has no axles.
    #[new(value = "true")]
    #[serde(default = "json::yes")]
    pub axles: bool,
    /// Least x, least z, greatest x and greatest z. The client is shown only the trains and cars in or near that.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<[f64; 4]>,
}

impl fmt::Debug for Hello {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hello").field("frames", &self.frames).field("axles", &self.axles).finish_non_exhaustive()
    }
}

/// The whole state. It may come again at any time, and replaces all that the client knew, track included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "type", rename = "welcome", rename_all = "camelCase")]
#[non_exhaustive]
pub struct Welcome {
    /// Ticks a second.
    pub tick_rate: u32,
    /// Who the client is.
    pub member: Member,
    /// The layout now.
    pub state: State,
    /// The members who have a socket open.
    #[new(default)]
    pub present: Vec<Member>,
    /// The last lines of chat since the server started, oldest first.
    #[new(default)]
    pub chat: Vec<ChatLine>,
}

/// The answer to a command. Only `ok` promises that a change is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "type", rename = "reply")]
#[non_exhaustive]
pub struct Reply {
    /// The command's id, or null if it had none.
    pub id: Option<String>,
    /// Whether the command was carried out.
    pub ok: bool,
    /// When it was carried out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tick: Option<u64>,
    /// Why it was not.
    #[serde(flatten)]
    pub problem: Option<Problem>,
}

impl Reply {
    /// The outcome is the tick at which the command was carried out, or the refusal.
    pub fn new(id: Option<String>, outcome: Result<u64, Problem>) -> Self {
        Self { id, ok: outcome.is_ok(), tick: outcome.as_ref().ok().copied(), problem: outcome.err() }
    }
}

/// Any text message from the server.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a box would break the programs that match on a welcome")]
pub enum ServerMessage {
    /// The whole state.
    Welcome(Welcome),
    /// The answer to a command.
    Reply(Reply),
    /// Where the axles are.
    Frame(Frame),
    /// Why the server is about to close the socket. Its JSON has `"type": "goodbye"`.
    #[serde(serialize_with = "goodbye")]
    Goodbye(Problem),
    /// Anything else. A type from a later release is [`Event::Unknown`].
    Event(Event),
}

fn goodbye<S: serde::Serializer>(problem: &Problem, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "goodbye")]
    struct Goodbye<'a> {
        #[serde(flatten)]
        problem: &'a Problem,
    }
    Goodbye { problem }.serialize(serializer)
}

impl ServerMessage {
    /// Reads a text message. Fields that this release does not know are ignored.
    pub fn from_json(text: &str) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Tag<'a> {
            #[serde(borrow)]
            r#type: Cow<'a, str>,
        }
        match json::read::<Tag>(text)?.r#type.as_ref() {
            "welcome" => json::read(text).map(Self::Welcome),
            "reply" => json::read(text).map(Self::Reply),
            "frame" => json::read(text).map(Self::Frame),
            "goodbye" => json::read(text).map(Self::Goodbye),
            _ => json::read(text).map(Self::Event),
        }
    }
}
