//! Cars, as they are given and as they are seen.

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::{Handle, Transformation, json::is_default};

/// A road vehicle. It needs a `position`, a `road`, or both.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Car {
    /// 1 to 64 of `A-Z a-z 0-9 _ -`.
    #[new(into)]
    pub id: String,
    /// For people, who otherwise see its id.
    pub name: Option<String>,
    /// What it is drawn as, which supplies the sizes that are left out. By default, what suits its wheelbase.
    pub look: Option<CarLook>,
    /// As `#rrggbb`.
    pub colour: Option<String>,
    /// From the rear axle to the front one.
    pub wheelbase: Option<f64>,
    /// From the left wheels to the right ones.
    pub track_width: Option<f64>,
    /// Of all four.
    pub wheel_radius: Option<f64>,
    /// In m/s; 50 by default.
    pub max_speed: Option<f64>,
    /// Decides which branches it takes and how briskly it drives. By default it follows from the id.
    pub seed: Option<u32>,
    /// On the ground under the middle of the rear axle. Without it, the car stands at its road's start, or as near behind
    /// that as there is room.
    pub position: Option<[f64; 3]>,
    /// With `position`: 0 faces +x, and it grows to the left. By default the way of its road, or 0.
    pub heading: Option<f64>,
    /// The objId of the road on which its laps are counted.
    pub road: Option<String>,
    /// True leaves a car with a `road` standing; otherwise it drives itself.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub parked: bool,
    /// The laps that it has done already.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub laps: u32,
}

/// The kinds of car, each with its usual wheelbase, track width and wheel radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum CarLook {
    /// 1.5, 1 and 0.25 m.
    Kart,
    /// 2.7, 1.55 and 0.32 m.
    Saloon,
    /// 4, 2 and 0.48 m.
    Lorry,
    /// 6, 2.1 and 0.5 m.
    Bus,
    /// A kind from a later release. A server refuses it.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// One car.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CarState {
    /// Its id.
    pub id: String,
    /// For people, who otherwise see its id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What frames call it.
    pub handle: Handle,
    /// What it is drawn as.
    pub look: CarLook,
    /// As `#rrggbb`, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<String>,
    /// From the rear axle to the front one.
    #[new(default)]
    pub wheelbase: f64,
    /// From the left wheels to the right ones.
    #[new(default)]
    pub track_width: f64,
    /// Of all four.
    #[new(default)]
    pub wheel_radius: f64,
    /// Of its body, which reaches equally far beyond each axle.
    #[new(default)]
    pub length: f64,
    /// Of its body.
    #[new(default)]
    pub width: f64,
    /// Its top speed.
    #[new(default)]
    pub max_speed: f64,
    /// On the ground under the middle of the rear axle.
    #[new(default)]
    pub position: [f64; 3],
    /// 0 faces +x, and it grows to the left.
    #[new(default)]
    pub heading: f64,
    /// The angle of the inner front wheel; positive steers right.
    #[new(default)]
    pub theta: f64,
    /// Of the inner rear wheel, in m/s; negative is backwards.
    #[new(default)]
    pub speed: f64,
    /// In radians a second: front left, front right, rear left, rear right.
    #[new(default)]
    pub wheel_rates: [f64; 4],
    /// As frames have them, on the ground: the front one, turned by `theta`, and then the rear one.
    #[new(default)]
    pub axles: Vec<Transformation>,
    /// The objId of the road on which its laps are counted, or null.
    pub road: Option<String>,
    /// Whether it drives itself along that road.
    #[new(default)]
    pub self_driving: bool,
    /// The laps that it has done.
    #[new(default)]
    pub laps: u32,
    /// The id of the member who drives it, or null.
    pub driver: Option<String>,
    /// That member's name, or null.
    pub driver_name: Option<String>,
}
