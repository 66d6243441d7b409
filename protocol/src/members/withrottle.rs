//! Pairing codes, by which a WiThrottle app or hand-held throttle stands for a member.

use std::fmt;

use derive_new::new;
use serde::{Deserialize, Serialize};

/// What a server offers the throttles of one layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ThrottleService {
    /// The TCP port on which it takes throttles; null if it takes none.
    pub port: Option<u16>,
    /// Whether throttles on its local network may drive this layout with no code.
    pub club_room: bool,
}

/// A request for a pairing code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewPairing {
    /// To tell it from the member's others, such as "Old phone".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// What is known of a pairing code. It holds until it is revoked, or its member has a new token or may no longer drive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Pairing {
    /// Made by the server. It is no secret.
    pub id: String,
    /// For people, or null.
    pub name: Option<String>,
    /// The id of the member for whom its throttles stand.
    pub member: String,
    /// That member's name.
    #[new(default)]
    pub member_name: String,
    /// When it was made, in seconds since 1970.
    pub time: u64,
}

/// A new pairing code. The server keeps only a hash, so this is the one time that it is shown.
#[derive(Clone, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PairingCode {
    /// Its id, name and member.
    #[serde(flatten)]
    pub pairing: Pairing,
    /// The secret, which goes anywhere in the throttle's name.
    pub code: String,
}

impl fmt::Debug for PairingCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PairingCode").field("pairing", &self.pairing).finish_non_exhaustive()
    }
}
