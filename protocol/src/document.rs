//! The layout document: a whole railway as JSON.

mod outline;
mod reader;

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::{
    Look,
    backdrop::Backdrop,
    jobs::{Spot, SwitchList},
    json::is_default,
    operations::{Location, Service, Session},
    roads::{Car, Road, SavedRace},
    scenery::Scenery,
    signalling::{Clock, Order, QueuedRoute, Route, Signal, SignalRule},
};
pub use crate::{
    railway::train::{Axle, FormerTrain, Stock, Train, Vehicle},
    track::{
        general::{Arc, General, GeneralEdge, GeneralNode, SwitchState, Turnout},
        piece::{Piece, Settings},
        plain::{Easement, Helix, Path, PathOptions, PathSection, Section},
    },
};

/// The version of the document format that this release writes.
pub const VERSION: u32 = 1;

const DEFAULT_TICK_RATE: u32 = 30;

/// Track, and the trains on it.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Document {
    /// Always 1.
    #[new(value = "VERSION")]
    pub version: u32,
    /// A title for people.
    pub name: Option<String>,
    /// Ticks a second; 30 by default.
    #[new(value = "DEFAULT_TICK_RATE")]
    #[serde(default = "default_tick_rate")]
    pub tick_rate: u32,
    /// How the track is drawn, where a piece does not say; `wood` by default.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: Look,
    /// The track.
    pub pieces: Vec<Piece>,
    /// The trains.
    #[new(default)]
    #[serde(default)]
    pub trains: Vec<Train>,
    /// The club's own types of vehicle.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stock: Vec<Stock>,
    /// Towns, yards and staging.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locations: Vec<Location>,
    /// The named tracks.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spots: Vec<Spot>,
    /// Trees, houses and platforms.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scenery: Vec<Scenery>,
    /// The signals.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Signal>,
    /// The routes that are set.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Route>,
    /// The routes that wait for their track, the oldest first.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queued_routes: Vec<QueuedRoute>,
    /// The orders that trains have.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orders: Vec<Order>,
    /// What happens to a member's train that passes a red one; `tell` by default.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub signal_rule: SignalRule,
    /// The fast clock.
    pub clock: Option<Clock>,
    /// The roads.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roads: Vec<Road>,
    /// The road vehicles.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cars: Vec<Car>,
    /// The races, of which a road has one at most.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub races: Vec<SavedRace>,
    /// What its plan shows besides track.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub backdrop: Backdrop,
    /// The jobs.
    pub switch_list: Option<SwitchList>,
    /// The trains that run in every operating session.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<Service>,
    /// The operating session that is being held, or else the last one.
    pub session: Option<Session>,
}

fn default_tick_rate() -> u32 {
    DEFAULT_TICK_RATE
}
