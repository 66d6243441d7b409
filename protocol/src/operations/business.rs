//! Locations, the services that run between them, and what each vehicle carries where.

use derive_new::new;
use serde::{Deserialize, Serialize};

/// A town, a yard or a staging yard. Spots name the one that they are in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Location {
    /// 1 to 64 of `A-Z a-z 0-9 _ -`.
    #[new(into)]
    pub id: String,
    /// For people.
    #[new(into)]
    pub name: String,
}

/// A train that runs in every session.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Service {
    /// 1 to 64 of `A-Z a-z 0-9 _ -`. Its job in a session has the same.
    #[new(into)]
    pub id: String,
    /// For people.
    #[new(into)]
    pub name: String,
    /// The id of a powered vehicle.
    #[new(into)]
    pub engine: String,
    /// The ids of locations, in order. One may come more than once.
    pub stops: Vec<String>,
    /// For each stop in turn, the fast clock's time before which it does not leave, written as `08:30`; or null.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<Option<String>>,
    /// How long the train may be between two stops, with its engine.
    pub max_length: Option<f64>,
    /// The car types that it carries; all by default.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepts: Vec<String>,
}

/// What to change of one vehicle. A field that is left out stays as it is, and an empty text takes its value away.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct VehicleChange {
    /// The vehicle's id.
    #[new(into)]
    pub id: String,
    /// Its reporting mark.
    pub mark: Option<String>,
    /// Its number.
    pub number: Option<String>,
    /// Its car type.
    pub car_type: Option<String>,
    /// What it carries.
    pub load: Option<String>,
    /// The id of the spot that its waybill names.
    pub to: Option<String>,
}

/// Where one vehicle is, and where it is going.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct VehicleRecord {
    /// The vehicle's id.
    pub id: String,
    /// The id of the train that it is in.
    pub train: String,
    /// Its own name, or that of the club's type; or null.
    pub name: Option<String>,
    /// Its reporting mark, or null.
    pub mark: Option<String>,
    /// Its number, or null.
    pub number: Option<String>,
    /// Its car type, or else the built-in type that it is drawn as; or null.
    pub car_type: Option<String>,
    /// Buffer to buffer.
    pub length: f64,
    /// Whether it is an engine.
    pub powered: bool,
    /// What it carries; null if it is empty.
    pub load: Option<String>,
    /// The id of the spot that all its axles are on, or null.
    pub spot: Option<String>,
    /// The id of the spot that its waybill names, or null.
    pub to: Option<String>,
}
