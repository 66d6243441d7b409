//! Laying track: what the building commands take, and what an edit does.

use std::collections::BTreeMap;

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::{
    Problem,
    track::{Track, plain::PathSection},
};

/// A piece from the catalogue, and where it goes. A size that is left out is the shape's usual one.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Extension {
    /// The id of a shape in the catalogue, such as `straight`, `left` or `right`.
    #[new(into)]
    pub shape: String,
    /// The open node at which it goes.
    pub node: Option<String>,
    /// In place of `node`, to start new track there. On a layout with no track, both may be left out.
    pub position: Option<[f64; 3]>,
    /// Which way it runs from `position`: 0 is along +x, and it grows to the left.
    pub heading: Option<f64>,
    /// The new piece's id; without it, the server chooses.
    pub obj_id: Option<String>,
    /// Which of its own nodes goes there; `A` by default.
    pub entry: Option<String>,
    /// Seen from above.
    pub length: Option<f64>,
    /// Of its curves.
    pub radius: Option<f64>,
    /// How far its curves turn; above 0.
    pub angle: Option<f64>,
    /// How much higher its far end is.
    pub rise: Option<f64>,
    /// How far its far end leans into the curve. The lean changes evenly from that of the track before.
    pub bank: Option<f64>,
    /// For a `path`: its points, with x ahead, y up and z to the right of where it starts.
    pub points: Option<Vec<[f64; 3]>>,
    /// For a `path`: its sections. Without them it is open, and does not lean.
    pub sections: Option<Vec<PathSection>>,
    /// What to do if it meets other track; without this, it is refused.
    pub meeting: Option<Meeting>,
}

/// Two open ends to join with fitted track.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Connection {
    /// One of them.
    #[new(into)]
    pub node: String,
    /// The other. By default it is the far end of the same line, or else the nearest.
    pub to: Option<String>,
    /// The first new piece's id; without it, the server chooses.
    pub obj_id: Option<String>,
    /// The tightest curve allowed; 15 m by default.
    pub radius: Option<f64>,
    /// What to do if it meets other track; without this, it has to find a way round.
    pub meeting: Option<Meeting>,
}

/// A turnout to put into plain track.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Insertion {
    /// The objId of the edge.
    #[new(into)]
    pub edge: String,
    /// Where the turnout's toe goes. It slides back as far as it must to fit on the edge.
    pub ess: f64,
    /// To which side its branch leaves, as a train that faces it sees that.
    pub side: Side,
    /// Whether it faces trains that run towards node B; true by default.
    #[serde(rename = "isAtoB")]
    pub is_a_to_b: Option<bool>,
    /// The turnout's id; without it, the server chooses.
    pub obj_id: Option<String>,
    /// Of the branch, were the track straight; 40 m by default.
    pub radius: Option<f64>,
    /// How far the branch turns away. By default it is 30°, or less if other track is in the way.
    pub angle: Option<f64>,
}

/// One side of the track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Side {
    /// Looking along the track.
    Left,
    /// Likewise.
    Right,
}

/// How new track gets past track that is in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Meeting {
    /// Both become one crossing there.
    Crossing,
    /// The new track is lifted over it, on ramps made from the plain track on either side.
    Bridge,
}

/// One entry of the catalogue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Shape {
    /// What `extend` calls it.
    pub id: String,
    /// For people.
    pub description: String,
    /// The sizes that it takes, of `length`, `radius`, `angle`, `rise` and `bank`, each with its usual value.
    pub sizes: BTreeMap<String, f64>,
    /// The names of its nodes, any of which may be its `entry`.
    pub ends: Vec<String>,
    /// For a picture: points on each edge, when it starts at the origin and runs along +x.
    pub outline: Vec<Vec<[f64; 3]>>,
}

/// What one edit does to the track. Apply its fields in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TrackChange {
    /// The objIds of pieces that go, with their nodes, edges, switch, name and look. One that is reshaped is added again.
    #[new(default)]
    pub removed: Vec<String>,
    /// The ids of scenery that goes.
    #[new(default)]
    pub removed_scenery: Vec<String>,
    /// What is new, with every edge's geometry.
    pub added: Track,
    /// Nodes that stay, each with the neighbour that it has now, or null.
    #[new(default)]
    pub joints: BTreeMap<String, Option<String>>,
    /// Edges that stay, each with the fouling points that it has now.
    #[new(default)]
    pub fouling_points: BTreeMap<String, Vec<f64>>,
    /// The open nodes that it makes or frees, the likeliest to go on from first.
    #[new(default)]
    pub open_ends: Vec<String>,
}

/// What an edit would do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Preview {
    /// After a refusal, as much as there is to show.
    pub change: TrackChange,
    /// Why it would be refused, or null. For `track_collision`, its `objId` is the piece in the way.
    pub problem: Option<Problem>,
}
