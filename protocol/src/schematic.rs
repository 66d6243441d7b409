//! The dispatcher's diagram of the track.
//!
//! Its units are those of a grid, with y down. Tracks that lie side by side are 1 apart.

use derive_new::new;
use serde::{Deserialize, Serialize};

/// All of a layout's track, straightened and folded into rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Schematic {
    /// Everything lies between 0 and this, in x.
    pub width: f64,
    /// Everything lies between 0 and this, in y.
    pub height: f64,
    /// Every edge is in one at least, and none lies along another.
    pub lines: Vec<Line>,
    /// One for each switch.
    pub switches: Vec<Switch>,
    /// Where track has been cut. They come in pairs.
    pub connectors: Vec<Connector>,
    /// Buffer stops and open ends.
    pub ends: Vec<End>,
    /// The names of the locations that have track.
    pub locations: Vec<Location>,
}

/// Track with no junction in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = SchematicLine))]
#[non_exhaustive]
pub struct Line {
    /// The objIds of the edges that it stands for.
    pub edges: Vec<String>,
    /// From left to right. Each stroke is level, or at 45°.
    pub points: Vec<[f64; 2]>,
    /// Where each edge is on it. Parts overlap where the ways through a switch share a stretch.
    pub parts: Vec<Part>,
}

/// An edge, or some of one, on a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = SchematicPart))]
#[non_exhaustive]
pub struct Part {
    /// The edge's objId.
    pub edge: String,
    /// At the part's left end, and at its right. It may fall.
    pub ess: [f64; 2],
    /// How far those ends are from the line's first point, along the line.
    pub along: [f64; 2],
}

/// Where a switch is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = SchematicSwitch))]
#[non_exhaustive]
pub struct Switch {
    /// Its objId.
    pub switch: String,
    /// The point at which its ways part, or the middle of a turntable's bridge.
    pub at: [f64; 2],
    /// Whether it is a turntable.
    pub turntable: bool,
}

/// The end of a line whose track goes on elsewhere in the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = SchematicConnector))]
#[non_exhaustive]
pub struct Connector {
    /// Capital letters, which it shares with the connector at which the track goes on.
    pub label: String,
    /// Where the line ends.
    pub at: [f64; 2],
    /// 1 if the track leaves to the right, and -1 if to the left.
    pub facing: i8,
}

/// The end of a line whose track goes no further.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = SchematicEnd))]
#[non_exhaustive]
pub struct End {
    /// Where the line ends.
    pub at: [f64; 2],
    /// 1 at a line's right end, and -1 at its left.
    pub facing: i8,
}

/// Where a location's name is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = SchematicLocation))]
#[non_exhaustive]
pub struct Location {
    /// The location's id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// The centre of the name, which has room for letters 1 high and 0.55 wide.
    pub at: [f64; 2],
    /// The length of a rule through `at`. It is that of the spots, or less if track or another name is in the way.
    pub width: f64,
}
