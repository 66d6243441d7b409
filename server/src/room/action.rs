//! The record that an accepted order leaves, for the store and the history.

use highball_protocol::{Ban, Member, Request, history::SavePoint, invitation::Invitation, withrottle::Pairing};
use serde::Serialize;

use super::{CommandRow, SavedCopy};
use crate::{address::Address, auth::TokenHash};

/// An order that was carried out. Its JSON is what the history shows.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Action {
    AddMember {
        member: Member,
        #[serde(skip)]
        token: TokenHash,
        #[serde(skip_serializing_if = "Option::is_none")]
        invitation: Option<String>,
        #[serde(skip)]
        address: Option<Address>,
    },
    ChangeMember {
        member: Member,
        before: Member,
    },
    ReplaceToken {
        member: Member,
        #[serde(skip)]
        token: TokenHash,
    },
    Ban {
        ban: Ban,
        #[serde(skip)]
        addresses: Vec<Address>,
        /// The invitation that went with it.
        revoked: Option<String>,
    },
    LiftBan {
        ban: Ban,
    },
    Invite {
        invitation: Invitation,
        #[serde(skip)]
        secret: TokenHash,
        #[serde(skip)]
        now: u64,
    },
    Revoke {
        invitation: String,
    },
    Pair {
        pairing: Pairing,
        #[serde(skip)]
        code: TokenHash,
        #[serde(skip)]
        token: TokenHash,
    },
    Unpair {
        pairing: Pairing,
    },
    SetOpen {
        open: bool,
    },
    RemoveMember {
        member: Member,
    },
    Save {
        id: String,
        name: String,
    },
    DeleteSavePoint {
        point: SavePoint,
    },
    Restore {
        point: SavePoint,
    },
    ReplaceLayout,
    StartRecording,
    StopRecording,
    DeleteRecording,
    FoundLayout {
        club: String,
    },
    DeleteLayout,
    #[serde(untagged)]
    Command(Request),
}

impl Action {
    pub(crate) fn topic(&self) -> Topic {
        match self {
            Self::Command(request) => CommandRow::of(&request.command).topic.unwrap_or(Topic::Driving),
            Self::Save { .. } | Self::DeleteSavePoint { .. } | Self::Restore { .. } | Self::ReplaceLayout => {
                Topic::Railway
            }
            Self::StartRecording | Self::StopRecording | Self::DeleteRecording => Topic::Railway,
            Self::FoundLayout { .. } => Topic::Railway,
            _ => Topic::Members,
        }
    }

    /// Its `type`.
    pub(crate) fn kind(&self) -> String {
        serde_json::json!(self)["type"].as_str().unwrap_or_default().to_owned()
    }

    pub(crate) fn command_id(&self) -> Option<&str> {
        if let Self::Command(request) = self { request.id.as_deref() } else { None }
    }
}

/// What a line of the history is about. The numbers are stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// Plentiful, and of little interest afterwards.
    Driving = 0,
    Railway = 1,
    /// For owners' eyes only.
    Members = 2,
}

/// One line of the history.
pub(crate) struct Entry {
    pub(crate) sequence: u64,
    /// In seconds since 1970; the same as in the journal.
    pub(crate) time: u64,
    pub(crate) tick: u64,
    pub(crate) member: Member,
    pub(crate) action: Action,
    pub(crate) text: String,
    /// The number of the receipt that this one's has pushed out.
    pub(crate) forgets: Option<u64>,
    /// Whether it is time to trim this member's lines on this topic.
    pub(crate) trims: bool,
    /// The layout as it was just before.
    pub(crate) copy: Option<SavedCopy>,
}
