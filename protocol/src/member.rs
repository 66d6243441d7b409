//! Members and their roles.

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
    /// Drives trains and sets switches.
    Driver,
    /// Places and removes trains, and pauses the layout.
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
    /// Made by the server. The administrator's is `admin`, and all visitors to an open layout are `visitor`.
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
    /// The layout that the token is for; null for the administrator, who owns them all.
    pub layout: Option<String>,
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

/// A new member's id and token. The server keeps only a hash, so this is the one time that the token is shown.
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
