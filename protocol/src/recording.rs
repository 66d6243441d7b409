//! Recording a layout, so that what happened on it can be replayed with no server.

use derive_new::new;
use serde::{Deserialize, Serialize};

/// How far a layout's recording has got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Recording {
    /// The tick of its snapshot.
    pub first_tick: u64,
    /// The tick at which it ended, or else the present one.
    pub last_tick: u64,
    /// How many commands, and changes to members and connections, it holds.
    pub inputs: u64,
    /// About the size of its file.
    pub bytes: usize,
    /// Why it has ended, in words; null while it runs.
    pub ended: Option<String>,
    /// The state hash that a replay has to reach; null while it runs, or if a fault cut it short.
    pub hash: Option<String>,
}
