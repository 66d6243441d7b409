//! Trains as they are seen: their vehicles, their axles, and what stops them.

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use super::train::Axle;
use crate::{Handle, Transformation, json, railway::train::Waybill, signalling::AutopilotState};

/// One train.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TrainState {
    /// Its id.
    pub id: String,
    /// For people, who otherwise see its id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What frames call it.
    pub handle: Handle,
    /// In m/s over the last tick; negative is backwards.
    #[new(default)]
    pub speed: f64,
    /// The speed that it is trying to reach.
    #[new(default)]
    pub throttle: f64,
    /// Its top speed.
    pub max_speed: f64,
    /// The id of the member who drives it, or null.
    pub driver: Option<String>,
    /// That member's name, or null.
    pub driver_name: Option<String>,
    /// What stopped it, or null.
    pub blocked: Option<Blockage>,
    /// Its schedule, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub autopilot: Option<Box<AutopilotState>>,
    /// From the train's front to its rear.
    pub vehicles: Vec<VehicleState>,
}

/// One end of a train.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum End {
    /// Leads at a positive speed.
    Front,
    /// Leads at a negative speed.
    Rear,
}

impl End {
    /// The opposite end.
    #[must_use]
    pub fn other(self) -> Self {
        if self == Self::Front { Self::Rear } else { Self::Front }
    }
}

/// One vehicle of a train.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct VehicleState {
    /// Its id.
    pub id: String,
    /// Its type in the roster, if it has one.
    pub stock: Option<String>,
    /// The built-in type that it is drawn as, if that is not its `stock`.
    pub look: Option<String>,
    /// As `#rrggbb`, if it has one.
    pub colour: Option<String>,
    /// Its own name, or that of the club's type.
    pub name: Option<String>,
    /// Its owner's reporting mark.
    pub mark: Option<String>,
    /// What is painted on its side.
    pub number: Option<String>,
    /// Its car type, if it has been given one.
    pub car_type: Option<String>,
    /// What it carries, unless it is empty.
    pub load: Option<String>,
    /// Where it is going.
    pub waybill: Option<Waybill>,
    /// Buffer to buffer.
    pub length: f64,
    /// Whether it answers the throttle.
    #[new(default)]
    pub powered: bool,
    /// Whether its headlights are on.
    #[new(default)]
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub lights: bool,
    /// Whether its own front is towards the train's rear.
    #[new(default)]
    pub inverse: bool,
    /// At its middle, on the line through its outer axles or bogies.
    pub transformation: Transformation,
    /// How far a path turns its body about that transformation's up; positive is to the left.
    #[new(default)]
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub turn: f64,
    /// Its axles as a document gives them, in the order in which frames list them.
    pub wheelsets: Vec<Wheelset>,
    /// At each bogie's pivot, from the train's front to its rear. Left out with the axles.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bogies: Vec<Transformation>,
    /// From the train's front to its rear. Left out of the small form of the state.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub axles: Vec<AxleState>,
}

/// How one axle is fitted to its vehicle. Unlike a document's axle, it may have fields that a client does not know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Wheelset {
    /// From the vehicle's own front buffer.
    pub offset: f64,
    /// Whether it is put into the vehicle backwards.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub inverse: bool,
    /// Adjacent axles with the same number share a bogie.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bogie: Option<u8>,
}

impl From<Axle> for Wheelset {
    fn from(Axle { offset, inverse, bogie }: Axle) -> Self {
        Self { offset, inverse, bogie }
    }
}

/// One axle, as SrrAxis describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AxleState {
    /// The objId of the edge under it.
    pub parent_edge: String,
    /// Its distance from that edge's node A.
    pub ess: f64,
    /// Whether a positive deltaEss moves it towards node B.
    #[serde(rename = "isAtoB")]
    pub is_a_to_b: bool,
    /// Whether it is put into its vehicle backwards.
    pub inverse: bool,
    /// Where it is and how it lies.
    pub transformation: Transformation,
}

/// What stopped a train.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Blockage {
    /// The kind of obstacle.
    pub obstacle: Obstacle,
    /// The id of the node, train, switch or car in the way.
    pub by: String,
    /// The same in words.
    pub detail: String,
}

/// The kinds of thing that stop a train.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Obstacle {
    /// A node with no neighbour.
    EndOfTrack,
    /// Another train's buffer.
    Train,
    /// A switch that is set against the train and cannot be pushed over.
    Switch,
    /// A train on a crossing route.
    Crossing,
    /// A train on a turnout's other leg, too near to pass.
    Fouling,
    /// A road vehicle on the rails.
    Car,
    /// A kind from a later release.
    #[serde(other)]
    Other,
}
