//! Members, their roles, and the ways in to a layout.

pub mod club;
pub mod device;
pub mod invitation;
pub mod withrottle;

use std::fmt;

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

/// What a member may do. Each role may do all that the ones before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// Watches.
    Viewer,
    /// Drives, couples and uncouples trains, and sets switches.
    Driver,
    /// Places, takes and removes trains, locks switches, sets up jobs, and pauses the layout.
    Dispatcher,
    /// Chooses how the track looks.
    Builder,
    /// Replaces or deletes the layout, and manages its members.
    Owner,
}

/// Somebody with a token for one layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Member {
    /// Made by the server. The administrator's is `admin`, a club's is `keeper`, and all visitors to an open layout are `visitor`.
    pub id: String,
    /// For people.
    pub name: String,
    /// What the member may do.
    pub role: Role,
}

/// Whom a token stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Identity {
    /// The token's holder.
    pub member: Member,
    /// The layout that the token is for; null for the administrator, who owns them all, and for a club.
    pub layout: Option<String>,
    /// For a club's token, that club.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub club: Option<String>,
    /// For a device's token, that device's id.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
}

/// A request to add a member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewMember {
    /// For people.
    #[new(into)]
    pub name: String,
    /// What the member may do.
    pub role: Role,
}

/// A request to change a member. What is left out stays.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MemberChange {
    /// For people.
    pub name: Option<String>,
    /// What the member may do.
    pub role: Option<Role>,
}

/// A request to remove a member and keep them out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct NewBan {
    /// The member's id.
    #[new(into)]
    pub member: String,
    /// A note for the owners.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether the invitation by which they came goes on working for others. By default it is revoked.
    #[new(default)]
    #[serde(default)]
    pub keep_invitation: bool,
}

/// A former member, from whose addresses nobody can accept an invitation or watch as a visitor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Ban {
    /// The id that they had as a member.
    pub member: String,
    /// Their name.
    pub name: String,
    /// A note for the owners, or null.
    pub reason: Option<String>,
    /// In seconds since 1970.
    pub time: u64,
    /// How many addresses are kept out. The one from which the ban was made never is.
    pub addresses: usize,
}

/// A member's id and new token. The server keeps only a hash, so this is the one time that the token is shown.
#[derive(Clone, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct MemberToken {
    /// The member's id.
    pub id: String,
    /// The secret.
    pub token: String,
}

impl fmt::Debug for MemberToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemberToken").field("id", &self.id).finish_non_exhaustive()
    }
}

/// Who may watch a layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Access {
    /// Whether anybody may, with no token.
    pub open: bool,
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
