//! A layout's past: who did what, and the states that it can be put back to.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::document::Document;

/// A page of the history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct History {
    /// Newest first.
    pub entries: Vec<HistoryEntry>,
    /// What to give as `before` for the next page; null on the last.
    pub next: Option<u64>,
}

/// One thing that a member did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct HistoryEntry {
    /// Rises with each entry.
    pub sequence: u64,
    /// In seconds since 1970.
    pub time: u64,
    /// The layout's clock.
    pub tick: u64,
    /// The member's id.
    pub member: String,
    /// The member's name at the time.
    pub name: String,
    /// What they did, in words that follow their name: "removed the train goods".
    pub text: String,
    /// The same for programs: a command as it was sent, or another object with a `type`. A long one has only that.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub action: serde_json::Value,
}

/// Which page of the history is wanted.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HistoryQuery {
    /// Only entries with a lower `sequence`.
    pub before: Option<u64>,
    /// How many entries: 100 by default, and 1,000 at most.
    pub limit: Option<u32>,
    /// Only this member's, by id.
    pub member: Option<String>,
    /// False leaves out throttles, pushes, stops, releases, steps and the setting of switches.
    pub driving: Option<bool>,
}

/// A copy of a whole layout, which it can be put back to.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SavePoint {
    /// Made by the server.
    pub id: String,
    /// For people.
    pub name: String,
    /// In seconds since 1970.
    pub time: u64,
    /// The name of the member who made it, or whose change it came before.
    pub author_name: String,
    /// Whether the server made it, just before a destructive edit. These thin out with age.
    pub automatic: bool,
    /// The id of the member who has `authorName`, if that is known.
    #[new(default)]
    pub author: Option<String>,
    /// For an automatic one, the `type` of the action that it came before, if that is known.
    #[new(default)]
    pub cause: Option<String>,
    /// The size of its document.
    #[new(default)]
    #[serde(default)]
    pub bytes: u64,
    /// What it holds. One from before the server counted does not say.
    #[new(default)]
    pub contents: Option<SavedContents>,
}

/// How many things of each kind a save point holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct SavedContents {
    /// Pieces of track.
    pub pieces: usize,
    /// Trains.
    pub trains: usize,
    /// Signals.
    pub signals: usize,
    /// Trees, houses and platforms.
    pub scenery: usize,
    /// Roads.
    pub roads: usize,
    /// Road vehicles.
    pub cars: usize,
}

impl SavedContents {
    /// Counts what is in a document.
    pub fn of(Document { pieces, trains, signals, scenery, roads, cars, .. }: &Document) -> Self {
        Self {
            pieces: pieces.len(),
            trains: trains.len(),
            signals: signals.len(),
            scenery: scenery.len(),
            roads: roads.len(),
            cars: cars.len(),
        }
    }
}

/// A request for a save point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewSavePoint {
    /// For people.
    #[new(into)]
    pub name: String,
}
