//! Setting a railway's business up in one go.

use derive_new::new;
use serde::{Deserialize, Serialize};

use super::business::{Location, Service, VehicleChange};
use crate::{
    Problem,
    jobs::{Spot, SpotKind},
    railway::train::{Stock, Train},
};

/// Things to add to a layout, in the order of these fields. A location, spot, type or service replaces any with its id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Setup {
    /// Towns, yards and staging.
    pub locations: Vec<Location>,
    /// Named tracks.
    pub spots: Vec<Spot>,
    /// Types of vehicle that the roster does not have yet.
    pub stock: Vec<Stock>,
    /// Engines and cars. Those that name a `spot` go as far from its way in as there is room, one after another.
    pub trains: Vec<Train>,
    /// Changes to vehicles that are there.
    pub vehicles: Vec<VehicleChange>,
    /// The trains that run in every session.
    pub services: Vec<Service>,
}

/// What could be set up. Nothing has been changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Proposal {
    /// What the command `setUp` takes.
    pub setup: Setup,
    /// The tracks of a file that no spot is named after. Make such a spot, and ask again.
    pub unmatched: Vec<UnmatchedTrack>,
    /// What was changed or left out on the way.
    pub warnings: Vec<Problem>,
}

/// A track that a file names, and the layout does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UnmatchedTrack {
    /// The name of its location.
    pub location: String,
    /// Its own name.
    pub name: String,
    /// A name for a spot by which it would be matched.
    pub spot_name: String,
    /// What it is for.
    pub kind: SpotKind,
    /// How many vehicles stand on it.
    pub vehicles: u32,
}
