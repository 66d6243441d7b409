//! A member's devices, and the links that add them.

use derive_new::new;
use serde::{Deserialize, Serialize};

/// A browser or a program with a token of its own, which stands for its member's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Device {
    /// Made by the server.
    pub id: String,
    /// For people, or null.
    pub name: Option<String>,
    /// When it was added, in seconds since 1970.
    pub time: u64,
}

/// A request for a link that signs one more device in.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct NewDevice {
    /// In seconds: ten minutes by default, and a week at most.
    pub expires_in: Option<u32>,
}

/// It works once. The server keeps only a hash, so this is the one time that it is shown.
#[derive(Clone, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct DeviceLink {
    /// What the new device sends.
    pub secret: String,
    /// Opens the page with the secret.
    pub link: String,
    /// In seconds since 1970.
    pub expires: u64,
}

/// A link's secret, from the device that has been given it.
#[serde_with::skip_serializing_none]
#[derive(Clone, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DeviceSecret {
    /// From the link.
    #[new(into)]
    pub secret: String,
    /// What the device is called in its member's list.
    pub name: Option<String>,
}

/// A request for a new token.
#[derive(Clone, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewToken {
    /// `hb_`, the member's id, `_`, and 32 random hexadecimal digits. A client that chooses it cannot lose it with the reply.
    pub token: String,
}
