//! A session, its jobs and their manifests.

use std::collections::BTreeMap;

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::{jobs::NotDealt, json::is_default, signalling::TrackPoint};

/// The session that is being held, or else the last one.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Session {
    /// Counted from 1.
    pub number: u32,
    /// What it was dealt from.
    pub seed: u32,
    /// Whether robots work the jobs that no member holds.
    pub robots: bool,
    /// Whether robots are to be turned on as soon as a member takes a job.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub standby: bool,
    /// One for each service, in the order in which they were planned.
    pub jobs: Vec<ServiceJob>,
    /// The work that was wanted and could not be dealt.
    #[serde(default)]
    pub not_dealt: Vec<NotDealt>,
    /// Null until the session has ended.
    pub report: Option<Report>,
}

/// One service's work in one session.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ServiceJob {
    /// The service's id.
    pub id: String,
    /// The service's name.
    pub name: String,
    /// The engine's id.
    pub engine: String,
    /// How far it has got.
    pub status: JobStatus,
    /// The id of the member who holds it or has finished it, or null.
    pub member: Option<String>,
    /// That member's name, or null.
    pub member_name: Option<String>,
    /// In order.
    pub stops: Vec<JobStop>,
    /// Its manifest: one line for each car.
    pub moves: Vec<Move>,
    /// How many of its stops a robot has left behind.
    #[new(default)]
    #[serde(default)]
    pub stops_done: u32,
    /// Where the engine's middle was at the start, and a robot brings it back to; or null.
    pub home: Option<TrackPoint>,
    /// The cars that a robot has moved and has yet to put back, each with the edge on which it stood; or null if it
    /// belongs in the train.
    #[new(default)]
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub borrowed: BTreeMap<String, Option<String>>,
}

/// How far a job has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum JobStatus {
    /// Nobody has begun it.
    Open,
    /// A member has taken it, or a robot has set off.
    Working,
    /// Nothing is left to do.
    Done,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// One stop of a job.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct JobStop {
    /// The location's id.
    pub location: String,
    /// The fast clock's reading before which the train does not leave, in seconds; or null.
    pub due: Option<f64>,
}

/// What a job does with one car.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Move {
    /// The car's id.
    pub vehicle: String,
    /// The id of the spot on which it stood at the start, or null.
    pub from: Option<String>,
    /// The id of the spot on which it is to be left.
    pub to: String,
    /// The stop at which it is picked up, counted from 0.
    pub pick_up: u32,
    /// The stop at which it is set out.
    pub set_out: u32,
    /// Whether it has been coupled to an engine.
    #[new(default)]
    #[serde(default)]
    pub picked_up: bool,
    /// Whether it has been left on its spot. It stays done.
    #[new(default)]
    #[serde(default)]
    pub done: bool,
}

/// How a session went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// How many moves were dealt.
    pub moves: u32,
    /// How many of them were done.
    pub done: u32,
    /// How many cars came to the end of their waybills, and were loaded or emptied.
    pub delivered: u32,
    /// The ids of the cars that were moved and not left on their spots. They are forwarded from where they are.
    pub misplaced: Vec<String>,
}
