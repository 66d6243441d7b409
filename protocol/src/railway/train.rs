//! Trains and stock, as a document or a command describes them.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::{
    json::{is_default, yes},
    signalling::Schedule,
};

/// Vehicles, coupled, with their front buffer at `edge` and `ess`.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Train {
    /// 1 to 64 of `A-Z a-z 0-9 _ -`.
    #[new(into)]
    pub id: String,
    /// For people, who otherwise see its id.
    pub name: Option<String>,
    /// The edge under the front buffer. `placeTrain` may leave it out, and the server finds room.
    pub edge: Option<String>,
    /// For `placeTrain`, in place of `edge`: the id of a spot, within which the whole train goes.
    pub spot: Option<String>,
    /// The front buffer's distance from the edge's node A. `placeTrain` may leave it out too.
    pub ess: Option<f64>,
    /// For `placeTrain`, in place of `ess`: the train's middle goes as near to this ess as there is room.
    pub around: Option<f64>,
    /// Whether the train faces node B; true by default.
    #[new(value = "true")]
    #[serde(rename = "isAtoB", default = "yes")]
    pub is_a_to_b: bool,
    /// In m/s; 25 by default.
    pub max_speed: Option<f64>,
    /// In m/s²; by default 6, or 0.5 with `momentum`.
    pub acceleration: Option<f64>,
    /// In m/s²; by default 8, or 1 with `momentum`.
    pub braking: Option<f64>,
    /// Whether it starts and stops like a real train, not like a model.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub momentum: bool,
    /// A speed at which it sets off with nobody driving.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub throttle: f64,
    /// A schedule by which it drives itself.
    pub autopilot: Option<Schedule>,
    /// Front first.
    pub vehicles: Vec<Vehicle>,
}

/// An engine, a coach or a wagon. It needs either `stock`, or `length` and `axles`.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Vehicle {
    /// Unique in the layout.
    #[new(into)]
    pub id: String,
    /// A type from the roster, which supplies the fields that are left out.
    pub stock: Option<String>,
    /// For people.
    pub name: Option<String>,
    /// Its owner's reporting mark, which is painted before its number.
    pub mark: Option<String>,
    /// What is painted on its side.
    pub number: Option<String>,
    /// A free word by which spots and services accept it; by default the built-in type that it is drawn as.
    pub car_type: Option<String>,
    /// What it carries; without this, it is empty.
    pub load: Option<String>,
    /// Where it is going.
    pub waybill: Option<Waybill>,
    /// The built-in type that it is drawn as.
    pub look: Option<String>,
    /// As `#rrggbb`.
    pub colour: Option<String>,
    /// Buffer to buffer.
    pub length: Option<f64>,
    /// Whether it answers the throttle.
    pub powered: Option<bool>,
    /// Whether its headlights are on. Only a powered vehicle has any.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub lights: bool,
    /// Whether its own front is towards the train's rear.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub inverse: bool,
    /// In any order.
    pub axles: Option<Vec<Axle>>,
    /// The train that it belonged to until that was coupled to this one.
    pub former_train: Option<Box<FormerTrain>>,
}

/// A train within a train. Its limits hold for the whole, and it is itself again when it is uncoupled.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct FormerTrain {
    /// Its id, which it gets back if that is free.
    pub id: String,
    /// Its name.
    pub name: Option<String>,
    /// In m/s.
    pub max_speed: f64,
    /// In m/s².
    pub acceleration: f64,
    /// In m/s².
    pub braking: f64,
    /// Its schedule, which waits until then.
    #[new(default)]
    pub autopilot: Option<Schedule>,
}

/// A club's own type of vehicle. It needs either `look`, or `length` and `axles`.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = OwnStock))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Stock {
    /// What a vehicle's `stock` field says. It cannot be that of a built-in type.
    #[new(into)]
    pub id: String,
    /// For people.
    pub name: Option<String>,
    /// What is painted on its side.
    pub number: Option<String>,
    /// The built-in type that it is drawn as, which supplies `length`, `powered` and `axles` if they are left out.
    pub look: Option<String>,
    /// As `#rrggbb`.
    pub colour: Option<String>,
    /// Buffer to buffer.
    pub length: Option<f64>,
    /// Whether it answers the throttle.
    pub powered: Option<bool>,
    /// In any order.
    pub axles: Option<Vec<Axle>>,
}

/// One wheelset of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Axle {
    /// From the vehicle's own front buffer.
    pub offset: f64,
    /// Whether it is put into the vehicle backwards.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub inverse: bool,
    /// Adjacent axles with the same number share a bogie.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bogie: Option<u8>,
}

/// Where a car is going. It may take several services and sessions to get there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Waybill {
    /// A spot's id.
    #[new(into)]
    pub to: String,
}
