//! Clubs that make layouts of their own on a shared server.

use std::fmt;

use derive_new::new;
use serde::{Deserialize, Serialize};

/// A group whose token creates layouts, and owns those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Club {
    /// Chosen by the administrator.
    pub id: String,
    /// What it may have.
    pub quota: Quota,
    /// The ids of its layouts, in order.
    pub layouts: Vec<String>,
}

/// What a club may have. Lowering it takes nothing away, but what is over it cannot grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Quota {
    /// Layouts.
    pub layouts: u32,
    /// Pieces of track, on each layout.
    pub pieces: u32,
    /// Axles, on each layout.
    pub axles: u32,
    /// Open sockets, on each layout.
    pub connections: u32,
}

impl Default for Quota {
    fn default() -> Self {
        Self { layouts: 10, pieces: 20_000, axles: 10_000, connections: 200 }
    }
}

/// A request to make a club, or to change its quota. What is left out stays, or is as in [`Quota::default`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct QuotaChange {
    /// Layouts.
    pub layouts: Option<u32>,
    /// Pieces of track, on each layout.
    pub pieces: Option<u32>,
    /// Axles, on each layout.
    pub axles: Option<u32>,
    /// Open sockets, on each layout.
    pub connections: Option<u32>,
}

/// The reply to a [`QuotaChange`].
#[derive(Clone, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ClubSaved {
    /// As it is now.
    pub club: Club,
    /// A new club's token, which is shown only this once; otherwise null.
    pub token: Option<String>,
}

impl fmt::Debug for ClubSaved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClubSaved").field("club", &self.club).finish_non_exhaustive()
    }
}
