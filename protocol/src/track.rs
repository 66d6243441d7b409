//! The track as a graph, with the geometry that clients draw.

mod common;
pub(crate) mod general;
pub(crate) mod look;
pub(crate) mod piece;
pub(crate) mod plain;

use derive_new::new;
use serde::{Deserialize, Serialize};

use crate::{Transformation, X3dTransform, json::is_default, scenery::Scenery};

/// A layout's nodes, edges and switches, in the order in which their pieces were laid; and its scenery.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Track {
    /// The ends of edges.
    pub nodes: Vec<Node>,
    /// What trains run on.
    pub edges: Vec<Edge>,
    /// One for each piece that has a choice of routes.
    pub switches: Vec<Switch>,
    /// What stands beside the track.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scenery: Vec<Scenery>,
}

/// An end of one or more edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Node {
    /// Such as `t1.A`.
    pub obj_id: String,
    /// Where it is.
    pub position: [f64; 3],
    /// The node joined to it; null at a buffer stop.
    pub neighbour: Option<String>,
}

/// A route from one node to another.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Edge {
    /// Such as `s1` or `t1.0`.
    pub obj_id: String,
    /// The piece that it belongs to.
    pub piece: String,
    /// Where ess is 0.
    pub node_a: String,
    /// Where ess is `length`.
    pub node_b: String,
    /// Along the track.
    pub length: f64,
    /// The values of ess at which a wagon just clears a turnout or a crossing.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fouling_points: Vec<f64>,
    /// The name of the layer by which views can hide it.
    #[new(default)]
    pub layer: Option<String>,
    /// Whether it is hidden track, in a tunnel.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub tunnel: bool,
    /// Whether it is a path, which may be vertical or upside down.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_path: bool,
    /// Its shape, when that was asked for.
    #[new(default)]
    pub geometry: Option<EdgeGeometry>,
}

/// What chooses among a piece's edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Switch {
    /// Such as `t1.Switch`.
    pub obj_id: String,
    /// The piece that it belongs to.
    pub piece: String,
    /// How many states it has.
    pub states: u32,
    /// The name of each state.
    pub state_names: Vec<String>,
    /// For each state, the objIds of the edges that it opens.
    pub open_edges: Vec<Vec<String>>,
    /// Whether its edges are the positions of one bridge.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub turntable: bool,
    /// The states in which a turntable's bridge lies along its edge from node B to node A.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reversed_states: Vec<u32>,
}

/// An edge's shape, as evenly spaced samples from node A to node B.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EdgeGeometry {
    /// Along the track.
    pub length: f64,
    /// The distance between samples.
    pub track_element_length: f64,
    /// Points on the centre line.
    #[new(default)]
    pub track_coordinates: Vec<[f64; 3]>,
    /// Unit vectors towards node B.
    #[new(default)]
    pub along_vectors: Vec<[f64; 3]>,
    /// Unit vectors up from the rails.
    #[new(default)]
    pub normal_vectors: Vec<[f64; 3]>,
    /// Present when the edge is a single arc or straight.
    #[new(default)]
    #[serde(flatten)]
    pub abi: Option<Abi>,
    /// Present when a path is asked for by itself.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rails: Vec<Rail>,
}

/// What createTrack works out for the rail from one point of a path to the next. A rotation is the images of x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Rail {
    /// A unit vector.
    pub direction: [f64; 3],
    /// Both of the others.
    pub rotation: [[f64; 3]; 3],
    /// Swivel, tilt and lean.
    pub carriage_rotation: [[f64; 3]; 3],
    /// Turn.
    pub passenger_rotation: [[f64; 3]; 3],
}

/// What SrrTrackGeometryABI works out for one arc or straight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Abi {
    /// Null if it is straight.
    pub center: Option<[f64; 3]>,
    /// Null if it is straight.
    pub radius: Option<f64>,
    /// The bank at node A; positive tips up towards right.
    pub cross_slope_a: f64,
    /// The bank at node B.
    pub cross_slope_b: f64,
}

/// How an axle would lie at one place on an edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Pose {
    /// As SrrTransformation.
    pub transformation: Transformation,
    /// The same after transfToX3D.
    pub x3d: X3dTransform,
}
