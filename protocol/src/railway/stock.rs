//! The roster: the types of vehicle that a layout has.

use derive_new::new;
use serde::{Deserialize, Serialize};

use super::train_state::Wheelset;

/// A type of vehicle in a roster.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stock {
    /// What a vehicle's `stock` field says.
    pub id: String,
    /// For people.
    pub description: String,
    /// Buffer to buffer.
    pub length: f64,
    /// Whether it answers the throttle.
    pub powered: bool,
    /// From its front.
    pub axles: Vec<Wheelset>,
    /// Whether every layout has it. If not, it is the club's own.
    #[new(default)]
    pub built_in: bool,
    /// The built-in type that it is drawn as, or null.
    pub look: Option<String>,
    /// As `#rrggbb`, or null.
    pub colour: Option<String>,
    /// What is painted on its side, or null.
    pub number: Option<String>,
}
