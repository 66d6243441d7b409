//! Invitations: links by which a guest becomes a member by giving only a name.

use derive_new::new;
use serde::{Deserialize, Serialize};

use super::Role;

/// A request for an invitation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct NewInvitation {
    /// What its guests may do.
    pub role: Role,
    /// Seconds until it expires: a week by default, and a year at most.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_in: Option<u32>,
}

/// An invitation, which any number of guests can accept until it expires or is revoked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Invitation {
    /// Made by the server.
    pub id: String,
    /// What its guests may do.
    pub role: Role,
    /// The id of the member who made it. Removing them revokes it.
    pub author: String,
    /// In seconds since 1970.
    pub expires: u64,
}

/// A new invitation. The server keeps only a hash, so this is the one time that its link is shown.
#[derive(Clone, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct InvitationLink {
    /// Its id, role and expiry.
    #[serde(flatten)]
    pub invitation: Invitation,
    /// What a guest presents.
    pub secret: String,
    /// Opens the page. The secret is in its fragment, which a browser does not send.
    pub link: String,
}

/// A question about an invitation.
#[derive(Clone, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct InvitationQuery {
    /// From the link.
    #[new(into)]
    pub secret: String,
}

/// What an invitation is to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InvitationPreview {
    /// The layout's id.
    pub layout: String,
    /// Its title, or null.
    pub layout_name: Option<String>,
    /// What the guest may do.
    pub role: Role,
}

/// A guest who accepts an invitation.
#[derive(Clone, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Guest {
    /// From the link.
    #[new(into)]
    pub secret: String,
    /// For people.
    #[new(into)]
    pub name: String,
}
