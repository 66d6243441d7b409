//! What a plan shows besides its track. It lies on the ground, and no edit changes it. A point is `[x, z]`.

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::json::is_default;

/// A plan's scale, layers, drawings and text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Backdrop {
    /// The model scale in which the plan was drawn, such as `HO`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<String>,
    /// Those that track, outlines and labels name.
    pub layers: Vec<Layer>,
    /// Benchwork, structures and other drawings.
    pub outlines: Vec<Outline>,
    /// Text.
    pub labels: Vec<Label>,
}

/// Things that are shown or hidden together. Trains run on a hidden layer's track all the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Layer {
    /// For people, and unique.
    pub name: String,
    /// Whether a view leaves it out until it is asked for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
}

/// A line through points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Outline {
    /// Two or more. A closed line ends with its first.
    pub points: Vec<[f64; 2]>,
    /// The name of its layer.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
}

/// One line of text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Label {
    /// Plain text.
    pub text: String,
    /// Where its baseline starts.
    pub position: [f64; 2],
    /// Which way it runs: 0 is along +x, and it grows to the left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heading: f64,
    /// The height of its font.
    pub size: f64,
    /// The name of its layer.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
}
