//! Pieces that are one edge, `objId`, from node `objId.A` to node `objId.B`. They differ only in their geometry.

use derive_new::new;
use serde::{Deserialize, Serialize};

use super::{common::piece, look::Look};
use crate::json::is_default;

/// Declares such a piece from the fields of its geometry.
macro_rules! plain_piece {
    ($(#[$doc:meta])* pub struct $name:ident { $($geometry:tt)* }) => {
        piece! {
            $(#[$doc])*
            pub struct $name {
                $($geometry)*
                /// The wanted distance between the points that clients draw from.
                pub track_element_length: Option<f64>,
                /// The node joined to A.
                pub neighbour_a: Option<String>,
                /// The node joined to B.
                pub neighbour_b: Option<String>,
            }
        }
    };
}

plain_piece! {
    /// The edge `objId`, from node `objId.A` over I to node `objId.B`.
    pub struct Section {
        /// Where it starts.
        pub vector_a: [f64; 3],
        /// A point on the way; without it the section is straight.
        pub vector_i: Option<[f64; 3]>,
        /// Where it ends.
        pub vector_b: [f64; 3],
        /// Which way is up at A.
        pub normal_a: Option<[f64; 3]>,
        /// Which way is up at B.
        pub normal_b: Option<[f64; 3]>,
    }
}

plain_piece! {
    /// The edge `objId`, which winds round an upright axis at an even gradient.
    pub struct Helix {
        /// Where it starts.
        pub vector_a: [f64; 3],
        /// Any point of the axis.
        pub center: [f64; 3],
        /// How far it winds; positive is to the left.
        pub angle: f64,
        /// How much higher B is than A.
        #[serde(default)]
        pub rise: f64,
        /// The bank at A; positive tips up towards right.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub cross_slope_a: f64,
        /// The bank at B.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub cross_slope_b: f64,
    }
}

plain_piece! {
    /// The edge `objId`, a cubic parabola that is straight at A.
    pub struct Easement {
        /// Where it starts.
        pub vector_a: [f64; 3],
        /// Which way it runs there.
        pub along_a: [f64; 3],
        /// Where it ends.
        pub vector_b: [f64; 3],
        /// The bank at A; positive tips up towards right.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub cross_slope_a: f64,
        /// The bank at B.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub cross_slope_b: f64,
    }
}

plain_piece! {
    /// The edge `objId`, as createTrack describes it. If it is closed, its nodes are each other's neighbours.
    pub struct Path {
        /// A rail runs from each to the next.
        pub points: Vec<[f64; 3]>,
        /// In order. It is open if the last starts at the last point, and closed otherwise.
        pub sections: Vec<PathSection>,
    }
}

/// The rails from one point of a path to the start of the next section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PathSection {
    /// The index of its first point.
    pub start: i64,
    /// How it leans and turns.
    #[new(default)]
    #[serde(default)]
    pub options: PathOptions,
}

/// Lean is about the track, and turn about the carriage's up. Each runs from this section's value to the next one's.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct PathOptions {
    /// At the start; positive tips up towards right.
    pub lean: f64,
    /// Whole rolls on the way.
    pub lean_twists: f64,
    /// Half periods of rocking, in place of twists.
    pub lean_waves: f64,
    /// How far it rocks.
    pub lean_wave_angle: f64,
    /// At the start; positive is to the left.
    pub turn: f64,
    /// Whole spins on the way.
    pub turn_twists: f64,
    /// Half periods of swinging, in place of twists.
    pub turn_waves: f64,
    /// How far it swings.
    pub turn_wave_angle: f64,
}
