//! Pieces with several ends. A turnout is shorthand for what a general piece can also say.

use derive_new::new;
use serde::{Deserialize, Serialize};

use super::{common::piece, look::Look};
use crate::json::is_default;

piece! {
    /// The straight `objId.0` from A to B0, the 30° curve `objId.1` from A to B1, and the switch `objId.Switch`.
    pub struct Turnout {
        /// Where both edges start.
        pub vector_a: [f64; 3],
        /// Where the straight ends.
        pub vector_b0: [f64; 3],
        /// The curve's radius.
        #[serde(rename = "R")]
        pub radius: f64,
        /// 0 for the straight, 1 for the curve.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub state: u32,
        /// Whether its switch is locked.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub locked: bool,
        /// The node joined to A.
        pub neighbour_a: Option<String>,
        /// The node joined to B0.
        pub neighbour_b0: Option<String>,
        /// The node joined to B1.
        pub neighbour_b1: Option<String>,
    }
}

piece! {
    /// Any piece: a crossing, a slip, a three-way turnout, a chain of arcs.
    pub struct General {
        /// What it is, for people: a maker and a part number, say.
        pub description: Option<String>,
        /// Its ends.
        pub nodes: Vec<GeneralNode>,
        /// Its routes.
        pub edges: Vec<GeneralEdge>,
        /// Two or more give it the switch `objId.Switch`. With none, every edge is open.
        #[new(default)]
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub states: Vec<SwitchState>,
        /// The present state, from 0.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub state: u32,
        /// Whether its switch is locked.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub locked: bool,
        /// Whether its edges are the positions of one bridge, which carries a train that stands wholly on it. Each state
        /// then opens one edge, and all are about equally long.
        #[new(default)]
        #[serde(default, skip_serializing_if = "is_default")]
        pub turntable: bool,
    }
}

/// The node `objId.name`. A train that reaches it goes on through its neighbour, never onto another of its edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GeneralNode {
    /// Unique among the piece's nodes.
    #[new(into)]
    pub name: String,
    /// Where it is.
    pub position: [f64; 3],
    /// The objId of the node joined to it.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub neighbour: Option<String>,
}

/// The edge `objId.name`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct GeneralEdge {
    /// Unique among the piece's edges.
    #[new(into)]
    pub name: String,
    /// The name of the node where it starts.
    #[new(into)]
    pub node_a: String,
    /// The name of the node where it ends.
    #[new(into)]
    pub node_b: String,
    /// Its shape, from node A to node B. With none it is straight.
    #[new(default)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arcs: Vec<Arc>,
    /// The wanted distance between the points that clients draw from.
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track_element_length: Option<f64>,
}

/// One link of a chain: an ABI arc or straight that starts where the one before it ends.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Arc {
    /// A point on the way; without it the link is straight.
    pub vector_i: Option<[f64; 3]>,
    /// Where it ends.
    pub vector_b: [f64; 3],
    /// Which way is up at its start.
    #[new(default)]
    pub normal_a: Option<[f64; 3]>,
    /// Which way is up at its end.
    #[new(default)]
    pub normal_b: Option<[f64; 3]>,
}

/// One position of a switch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SwitchState {
    /// For people: "Normal", "Reverse".
    #[new(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The names of the edges that it opens: at most one at each node.
    pub edges: Vec<String>,
    /// On a turntable: whether the bridge lies along its edge the other way round, from node B to node A.
    #[new(default)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub reversed: bool,
}
