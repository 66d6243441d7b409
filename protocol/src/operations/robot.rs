//! What robots are doing, and what one would do next in a member's place.

use std::collections::BTreeMap;

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::jobs::Reason;

/// What stands for a job's id where a robot works the switch list. No service can have it.
pub const SWITCH_LIST_JOB: &str = "(list)";

/// What a robot is doing or waiting for.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Robot {
    /// What.
    pub activity: RobotActivity,
    /// The ids of the cars that it is fetching or leaving.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vehicles: Vec<String>,
    /// The id of the spot that it is going to.
    pub spot: Option<String>,
    /// The id of the location that it is at or going to.
    pub location: Option<String>,
    /// The id of the job, or of the train, that it waits for.
    pub waits_for: Option<String>,
    /// Why it is stuck.
    pub reason: Option<Reason>,
}

/// What a robot may be doing. The first four are also the steps of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum RobotActivity {
    /// Running to its next stop.
    Running,
    /// Going to couple up.
    Coupling,
    /// Going to leave some cars.
    Leaving,
    /// Putting its engine away, or getting out of another's way.
    Parking,
    /// Working out what to do.
    Planning,
    /// Until its departure time.
    WaitingForTime,
    /// Until another job has got out of the way.
    WaitingForJob,
    /// Until a train has got out of the way, or its own has been given back.
    WaitingForTrain,
    /// It has found no way to go on, and looks again whenever something has moved.
    Stuck,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// What a robot would do next.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Hint {
    /// The first few.
    pub steps: Vec<HintStep>,
    /// Why some of the work has no plan, or null.
    pub reason: Option<Reason>,
}

/// One trip of the engine.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HintStep {
    /// `running`, `coupling`, `leaving` or `parking`.
    pub activity: RobotActivity,
    /// The ids of the cars to couple to or to leave, the nearest to the engine first.
    pub vehicles: Vec<String>,
    /// The id of the spot on which that is, or null.
    pub spot: Option<String>,
    /// The id of the location at which the work is, or null.
    pub location: Option<String>,
    /// Where the leading buffer stops to change direction, each time; and last where the trip ends.
    pub points: Vec<[f64; 3]>,
    /// The states that switches need until the first of those, by objId.
    pub switches: BTreeMap<String, u32>,
}
