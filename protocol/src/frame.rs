//! Frames: where the axles are at one tick.

mod bincode;
mod packed;
mod records;

use derive_new::new;
pub use packed::{Packer, Unpacker};
pub use records::Records;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::Transformation;

/// How a client wants its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum FrameFormat {
    /// As text.
    #[default]
    Json,
    /// As binary messages.
    Bincode,
    /// As binary messages of about a byte an axle, within 2 mm and 2 mrad. An [`Unpacker`](crate::Unpacker) reads them.
    Packed,
    /// Not at all: only events and replies.
    None,
}

/// The number by which frames name a train or a car. A welcome or an event announces it before a frame uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Handle(pub u32);

/// The trains and cars that moved or changed speed in one tick. Its JSON has `"type": "frame"`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "type", rename = "frame")]
#[non_exhaustive]
pub struct Frame {
    /// The layout's clock.
    pub tick: u64,
    /// Whether standing ones are here too.
    pub keyframe: bool,
    /// In no particular order.
    pub movers: Vec<Mover>,
}

/// One train or car in a frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Mover {
    /// Which train or car.
    pub handle: Handle,
    /// In m/s; negative is backwards.
    pub speed: f64,
    /// From the front to the rear. A car has two, and the front one is turned by its steering.
    pub axles: Vec<Transformation>,
    /// How far each vehicle's body is turned about its up vector. Empty when none is.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<f64>,
}
