//! Roads, the cars on them, level crossings and races.

mod car;
mod race;

pub use car::{Car, CarLook, CarState};
use derive_new::new;
pub use race::{Race, SavedRace, Standing};
use serde::{Deserialize, Serialize};

use crate::json::is_default;

/// A road as it is given: by `quads`, by `sections` or by `points`. A layout keeps it, and exports it, as quads.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Road {
    /// 1 to 64 of `A-Z a-z 0-9 _ -`. A PUT takes it from the path.
    #[new(into)]
    #[serde(default)]
    pub obj_id: String,
    /// For people.
    pub name: Option<String>,
    /// What traffic keeps to, in m/s; 14 by default.
    pub speed_limit: Option<f64>,
    /// True turns every edge round.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub reverse: bool,

    /// Each has four corners: start left, start right, end right, end left.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quads: Vec<[[f64; 3]; 4]>,
    /// Each node's quad, counted from 0. Node 0 starts the lap. By default each quad is a node.
    pub nodes: Option<Vec<u32>>,
    /// Pairs of nodes, from and to. A node's first edge is its main one. By default the nodes make one loop.
    pub edges: Option<Vec<[u32; 2]>>,
    /// The quads that maps leave off.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invisible: Vec<u32>,
    /// The quads that traffic does not choose.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub avoided: Vec<u32>,

    /// In place of `quads`: driveline sections, which the server connects.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Driveline>,

    /// In place of `quads`: a smooth road through these points, and back to the first.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<[f64; 3]>,
    /// Of a road through points; 8 m by default.
    pub width: Option<f64>,
    /// True ends a road at its last point. It then has a lane each way, and a turning circle at each end.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub two_way: bool,
}

/// A run of quads between two lines of as many points.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Driveline {
    /// True makes it part of the lap; otherwise it is another way round some of the lap.
    #[serde(default, skip_serializing_if = "is_default")]
    pub main: bool,
    /// The driver's left side, in the order of driving.
    pub left: Vec<[f64; 3]>,
    /// The right side.
    pub right: Vec<[f64; 3]>,
    /// What it is connected by; by default the middle of its first two points.
    #[new(default)]
    pub start: Option<[f64; 3]>,
    /// It leads to the quad nearest to this; by default the centre of its own last quad.
    #[new(default)]
    pub end: Option<[f64; 3]>,
    /// True leaves it off maps.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub invisible: bool,
    /// True leaves it out of the graph: it is neither driven nor shown.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
}

/// A road as SuperTuxKart's files.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct KartTrack {
    /// The text of quads.xml.
    pub quads_xml: String,
    /// The text of graph.xml. Without it the quads make one loop.
    pub graph_xml: Option<String>,
    /// For people.
    #[new(default)]
    pub name: Option<String>,
    /// What traffic keeps to, in m/s; 14 by default.
    #[new(default)]
    pub speed_limit: Option<f64>,
    /// True gives the track as a reversed race has it.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub reverse: bool,
    /// Added to every point, to put the track beside the railway.
    #[new(default)]
    pub offset: Option<[f64; 3]>,
}

/// A road as the server has made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RoadGraph {
    /// Its id.
    pub obj_id: String,
    /// For people, or null.
    pub name: Option<String>,
    /// What traffic keeps to, in m/s.
    pub speed_limit: f64,
    /// Of the longest way round.
    pub lap_length: f64,
    /// One that no node uses is not part of the road, and is not shown.
    pub quads: Vec<[[f64; 3]; 4]>,
    /// The quads that maps leave off.
    pub invisible: Vec<u32>,
    /// Node 0 starts the lap.
    pub nodes: Vec<RoadNode>,
}

/// One passage over a quad. It sits at the mean of the quad's corners.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct RoadNode {
    /// Counted from 0.
    pub quad: u32,
    /// The nodes that may follow, the main one first.
    pub successors: Vec<u32>,
    /// The length of the longest way to it from node 0.
    pub distance: f64,
}

/// Where a point is along a road.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RoadPlace {
    /// From the start of the lap.
    pub distance: f64,
    /// On the line from some node to a successor.
    pub closest_point: [f64; 3],
    /// How far away that is.
    pub offset: f64,
    /// Whether, seen from above, the point is on one of the road's quads.
    pub on_road: bool,
}

/// Where a road crosses track on the level. The server finds these by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct LevelCrossing {
    /// It may change with any edit to the track or the roads.
    pub id: String,
    /// On the rails.
    pub position: [f64; 3],
    /// The objIds of the track's edges there.
    pub edges: Vec<String>,
    /// Whether its barriers are down.
    pub closed: bool,
    /// One across each lane on each side of the rails.
    pub barriers: Vec<Barrier>,
}

/// One boom of a level crossing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Barrier {
    /// The foot of its post, at the side of the road.
    pub post: [f64; 3],
    /// On the road, under the end of the lowered boom.
    pub tip: [f64; 3],
}
