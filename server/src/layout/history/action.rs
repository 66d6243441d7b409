//! The record that an accepted order leaves, for the store and the history.

use highball_protocol::{
    Ban, Member, Request, history::SavePoint, invitation::Invitation, traits::Topic, withrottle::Pairing,
};
use serde::Serialize;

use crate::identity::{Address, TokenHash};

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
        /// The one that has raised their role.
        #[serde(skip_serializing_if = "Option::is_none")]
        invitation: Option<String>,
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
    #[serde(rename = "foundLayout")]
    CreateForClub {
        club: String,
    },
    DeleteLayout,
    #[serde(untagged)]
    Command(Request),
}

impl Action {
    pub(crate) fn topic(&self) -> Topic {
        match self {
            Self::Command(request) => request.command.traits().topic.unwrap_or(Topic::Driving),
            Self::Save { .. } | Self::DeleteSavePoint { .. } | Self::Restore { .. } => Topic::Railway,
            Self::ReplaceLayout | Self::CreateForClub { .. } => Topic::Railway,
            Self::StartRecording | Self::StopRecording | Self::DeleteRecording => Topic::Railway,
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
