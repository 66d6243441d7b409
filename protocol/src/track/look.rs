//! The styles in which track is drawn.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

/// How clients draw track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Look {
    /// Rails on wooden sleepers.
    #[default]
    Wood,
    /// Rails on concrete sleepers.
    Concrete,
    /// Grooved wooden toy track.
    Toy,
    /// A look from a later release. A server refuses it.
    #[serde(other, skip_serializing)]
    Unknown,
}
