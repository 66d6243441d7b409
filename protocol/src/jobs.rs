//! Operations, which are work for drivers: named places, and a switch list that says which wagon goes where.

use std::collections::BTreeMap;

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::{json::is_default, railway::train_state::End};

/// Track with a name, where wagons can be left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Spot {
    /// 1 to 64 of `A-Z a-z 0-9 _ -`.
    #[new(into)]
    pub id: String,
    /// For people.
    #[new(into)]
    pub name: String,
    /// What is sent there; `industry` by default.
    #[serde(default)]
    pub kind: SpotKind,
    /// The objIds of its edges. An edge belongs to one spot at most.
    pub edges: Vec<String>,
    /// The id of the location that it is in. Sessions use only the spots that have one.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// The car types that it takes; by default all that suit its kind.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepts: Vec<String>,
    /// The loads that an industry unloads. One that names no loads at all takes any, and loads what comes empty.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub receives: Vec<String>,
    /// The loads that an industry puts into empty cars.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ships: Vec<String>,
    /// How many cars an industry orders in a session; by default as many as it has room for. 0.5 is one in every other.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f64>,
}

/// What a spot is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SpotKind {
    /// Takes goods wagons.
    #[default]
    Industry,
    /// Takes any wagon.
    Yard,
    /// Takes coaches.
    Platform,
    /// Passes wagons from one train to another, or to another railway.
    Interchange,
    /// Stands for the rest of the world. Trains end there, and are turned between sessions.
    Staging,
    /// A kind from a later release. A server refuses it.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// What a switch list asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
#[non_exhaustive]
pub enum JobKind {
    /// Each wagon is to be left at its spot, uncoupled from any engine.
    Deliver,
    /// The wagons, and no others, are to be coupled to an engine in the list's order.
    MakeUp,
    /// A kind from a later release. A server refuses it.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// The jobs of a layout, and how the work is going.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SwitchList {
    /// What it was dealt from.
    #[serde(default)]
    pub seed: u32,
    /// What it asks for.
    pub kind: JobKind,
    /// One for each wagon.
    pub jobs: Vec<Job>,
    /// A move begins when a driver's train first sets off, reverses, or sets off after coupling or uncoupling.
    #[new(default)]
    #[serde(default)]
    pub moves: u32,
    /// On the layout's clock, from the first move until now, or until it was finished.
    #[new(default)]
    #[serde(default)]
    pub seconds: f64,
    /// Whether all its jobs have been done at the same time. It then changes no more.
    #[new(default)]
    #[serde(default)]
    pub finished: bool,
    /// The end that has been leading in each train's present move, by the train's id.
    #[new(default)]
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub leading: BTreeMap<String, End>,
    /// How many moves a robot's plan had when the list was dealt.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub par: Option<u32>,
    /// The id of the engine that the plan was made for.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    /// Whether a robot has been told to work it.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub robot: bool,
    /// Whether any driver may replace it before it is finished. That is so of a driver's own deal, until work begins.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub casual: bool,
    /// The moves that were left out because they have no plan.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_dealt: Vec<NotDealt>,
}

/// What is to happen to one wagon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Job {
    /// The wagon's id.
    pub vehicle: String,
    /// The id of the spot that it goes to; null in a train to make up.
    pub spot: Option<String>,
    /// The same in words, such as "Box car 12 to Mill".
    pub text: String,
    /// Whether the wagon is in place. Taking it away again undoes this.
    #[new(default)]
    #[serde(default)]
    pub done: bool,
}

/// A car that stays where it is, or a service that does not run.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NotDealt {
    /// Why.
    pub reason: Reason,
    /// The service's id.
    pub service: Option<String>,
    /// The car's id.
    pub vehicle: Option<String>,
    /// The id of the spot that the car was to go to.
    pub to: Option<String>,
}

/// Why some work cannot be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Reason {
    /// The service's engine is not on the track.
    NoEngine,
    /// The engine has a schedule of its own, or is moving.
    EngineBusy,
    /// No service, nor any chain of them, runs from the car to its spot.
    NoService,
    /// The spot is full.
    NoRoom,
    /// The train would be over its length limit.
    TooLong,
    /// No track leads from the engine to the car or the spot.
    NoWay,
    /// Another engine stands in the only way.
    Blocked,
    /// The engine cannot get to the right end of the car, or the head shunt is too short.
    NoPlan,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}
