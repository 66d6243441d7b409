//! What stands beside the track.

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::json::is_default;

/// One tree, house or platform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Scenery {
    /// 1 to 64 of `A-Z a-z 0-9 _ -`.
    #[new(into)]
    pub id: String,
    /// What it is.
    pub kind: SceneryKind,
    /// The middle of its base.
    pub position: [f64; 3],
    /// Which way its long side runs: 0 is along +x, and it grows to the left.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub heading: f64,
}

/// The kinds of scenery, each with its length, width and height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SceneryKind {
    /// 4 by 4 by 9 m.
    Tree,
    /// 10 by 7 by 7 m.
    House,
    /// 20 by 4 by 1 m.
    Platform,
    /// A kind from a later release. A server refuses it.
    #[serde(other, skip_serializing)]
    Unknown,
}
