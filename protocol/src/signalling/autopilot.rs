//! Schedules, and how a train is getting on with its own.

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::Display;

use super::remedy::Remedy;
use crate::json::{is_default, yes};

/// Where a train that drives itself is to go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Schedule {
    /// In order.
    pub stops: Vec<Stop>,
    /// Whether it starts again after the last.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: bool,
    /// False keeps it to running forwards.
    #[new(value = "true")]
    #[serde(default = "yes")]
    pub reverse: bool,
    /// The minutes of the fast clock after which its departure times come round again; a day by default.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub every: Option<f64>,
    /// The stop that it goes to first, counted from 0.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub next: u32,
    /// True leaves it waiting for `resumeAutopilot`.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspended: bool,
    /// How far it has got. The server writes this, so that a train goes on as it would have.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub progress: Progress,
}

/// How far a train has got with its schedule.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Progress {
    /// How many times it has come to a stop.
    pub arrivals: u64,
    /// Whether a schedule that is `suspended` has been to its last stop.
    pub finished: bool,
    /// While it is at the stop `next`, the real seconds for which it still has to stand.
    pub dwell: Option<f64>,
    /// Its present or last departure time, in the fast clock's seconds from midnight of its first day.
    pub due: Option<f64>,
    /// By how many of those seconds it missed its last departure time.
    pub late: Option<f64>,
    /// While it is held up after its last departure time, the reading of the fast clock since which it has been.
    #[serde(rename = "heldUpSince")]
    pub held_up_since: Option<f64>,
    /// Whether its time at the stop before is up, and it has yet to move.
    pub departing: bool,
    /// Whether its rear was leading.
    pub backwards: bool,
    /// Whether coupling has swapped its front and its rear since it was given the schedule.
    pub turned: bool,
    /// Whether `stopAll` has stopped it, so that only a dispatcher may send it on.
    pub held: bool,
}

/// One stop of a schedule.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stop {
    /// An edge's objId. The train may come from either side.
    #[new(into)]
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub edge: String,
    /// A spot's id, in place of `edge`. The whole train stands within it, clear of the turnouts.
    pub spot: Option<String>,
    /// Where its leading buffer stops. By default the train is in the middle of the edge, or as far along it as it can be.
    pub ess: Option<f64>,
    /// In place of `ess`: where the train's middle stops.
    pub around: Option<f64>,
    /// The real seconds for which it stands, at least.
    #[new(default)]
    #[serde(default)]
    pub dwell: f64,
    /// It does not leave before the fast clock says this, written as `08:30`.
    pub departure: Option<String>,
}

impl Stop {
    /// A stop at the spot with this id.
    pub fn at_spot(spot: impl Into<String>) -> Self {
        Self { spot: Some(spot.into()), ..Self::new("") }
    }
}

/// A stop in a state. Unlike the one in a command, it may have fields that a client does not know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct StopState {
    /// An edge's objId; of a spot, its longest.
    pub edge: String,
    /// A spot's id, or null.
    pub spot: Option<String>,
    /// Where the leading buffer stops, or null.
    pub ess: Option<f64>,
    /// Where the train's middle stops, or null.
    pub around: Option<f64>,
    /// In real seconds.
    pub dwell: f64,
    /// As `08:30`, or null.
    pub departure: Option<String>,
}

impl From<Stop> for StopState {
    fn from(Stop { edge, spot, ess, around, dwell, departure }: Stop) -> Self {
        Self { edge, spot, ess, around, dwell, departure }
    }
}

/// A train's schedule, and how it is getting on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AutopilotState {
    /// In order.
    pub stops: Vec<StopState>,
    /// Whether it starts again after the last.
    pub repeat: bool,
    /// Whether it may run backwards.
    pub reverse: bool,
    /// The minutes after which its departure times come round again, or null for a day.
    pub every: Option<f64>,
    /// The stop that it is going to or dwelling at, counted from 0.
    pub next: u32,
    /// How many times it has come to a stop of its schedule.
    pub arrivals: u64,
    /// What it is doing.
    pub status: AutopilotStatus,
    /// While it is waiting or deadlocked, the id of the train, route, switch or car in its way; or null.
    #[new(default)]
    pub waits_for: Option<String>,
    /// Why it is waiting or deadlocked, in words; or null.
    #[new(default)]
    pub detail: Option<String>,
    /// While it dwells at a stop with a departure time, what the fast clock will read then; or null.
    #[new(default)]
    pub due: Option<f64>,
    /// How late it is now, in the fast clock's seconds; null if it has no times to keep.
    #[new(default)]
    pub late: Option<f64>,
    /// The reading of the fast clock from which `late` counts up unless the train gets on; or null.
    #[new(default)]
    #[serde(default)]
    pub late_from: Option<f64>,
    /// What would free it, if it cannot get on by itself; or null.
    #[new(default)]
    #[serde(default)]
    pub remedy: Option<Remedy>,
}

impl AutopilotState {
    /// How late it is at a later reading of the fast clock. No event says so, since time alone changes it.
    pub fn late_at(&self, clock: f64) -> Option<f64> {
        self.late.map(|late| self.late_from.map_or(late, |from| late.max((clock - from).floor())))
    }
}

/// What a train with a schedule is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum AutopilotStatus {
    /// On its way.
    Running,
    /// At a stop.
    Dwelling,
    /// Standing until its way is clear.
    Waiting,
    /// It and others wait for each other, and none can make way.
    Deadlocked,
    /// Somebody has stopped it or taken it over.
    Suspended,
    /// It has been to its last stop.
    Finished,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}
