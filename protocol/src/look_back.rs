//! Looking back at operating sessions: what was seen during them, in short clips that can each be shown by itself.
//!
//! Clips are stored as this JSON, so a field that is added here, or to a state or an event, needs a default.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::{
    Event, backdrop::Backdrop, building::TrackChange, limits, roads::RoadGraph, signalling::ClockState, state::State,
    track::Track,
};

/// What a layout has kept of its sessions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LookBack {
    /// Oldest first. The last may be under way.
    pub sessions: Vec<PastSession>,
    /// What the stored clips count as, with their tracks and schematics.
    pub bytes: u64,
    /// The bound on that.
    #[new(value = "limits::LOOK_BACK_BYTES")]
    pub most_bytes: u64,
    /// Whether the layout is now so large that no more is kept.
    pub too_large: bool,
}

/// What is kept of one session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PastSession {
    /// The session's number. Two may have the same, if the layout was replaced between them.
    pub number: u32,
    /// In order. There is always one. None covers a time in which nothing happened.
    pub clips: Vec<ClipSummary>,
}

/// When a clip is from, and what is notable in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClipSummary {
    /// It rises from one of a layout's clips to the next.
    #[new(default)]
    pub number: u64,
    /// When it ended, in seconds since 1970; or the present, if it has not.
    #[new(default)]
    pub time: u64,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The tick of its state.
    pub first_tick: u64,
    /// The tick of its last step.
    pub last_tick: u64,
    /// The fast clock at its first tick, or null.
    pub clock: Option<ClockState>,
    /// In order.
    #[new(default)]
    pub moments: Vec<Moment>,
}

/// Something that one may want to look back at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Moment {
    /// When.
    pub tick: u64,
    /// What.
    pub kind: MomentKind,
    /// The name of the job or the train, or of the dispatcher who stopped all trains; or null.
    pub name: Option<String>,
}

/// What happened at a moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum MomentKind {
    /// A dispatcher started the session.
    SessionStarted,
    /// A dispatcher ended it.
    SessionEnded,
    /// A member took a job, or a robot set off on it.
    JobBegun,
    /// A job was finished.
    JobDone,
    /// A job's robot found no way to go on.
    RobotStuck,
    /// A train and others came to wait for each other.
    Deadlock,
    /// A member's train passed a red signal.
    SignalPassed,
    /// A dispatcher gave a train an order.
    OrderGiven,
    /// A train went past the limit of its order.
    OrderOverrun,
    /// A dispatcher stopped every train.
    AllStopped,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// A state, and what a client that watched the whole layout saw after it. Numbers are rounded to four decimals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Clip {
    /// Clips that have the same word here have the same `PastTrack`.
    pub track: String,
    /// What had been done to that track by the clip's first tick, in order.
    pub edits: Vec<TrackChange>,
    /// Clips that have the same word here have the same schematic.
    pub schematic: String,
    /// In the small form, which has no axles.
    pub state: State,
    /// In order.
    pub steps: Vec<ClipStep>,
}

/// What happened since the step before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ClipStep {
    /// The layout's clock.
    pub tick: u64,
    /// They come before the frame.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    /// A packed frame of what has moved, in base64, within 3 cm and 30 mrad. Each clip needs an `Unpacker` of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
}

/// What the trains and cars of a clip ran on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PastTrack {
    /// With every edge's geometry.
    pub track: Track,
    /// Its outlines' points are rounded to a tenth of a metre.
    pub backdrop: Backdrop,
    /// In the order of their objIds.
    pub roads: Vec<RoadGraph>,
}
