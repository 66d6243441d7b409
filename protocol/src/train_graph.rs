//! The train graph: time against place, as planned, as run and as expected.
//!
//! Its times are readings of the fast clock, in seconds from midnight of its first day. On a layout with no fast clock they
//! are the seconds for which the layout has run.

use derive_new::new;
use serde::{Deserialize, Serialize};

/// Every train's course along the railway.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TrainGraph {
    /// When it was made.
    pub tick: u64,
    /// The time at that tick.
    pub now: f64,
    /// How far the forecast reaches. That is `now` while the fast clock is stopped.
    pub until: f64,
    /// The fast clock's seconds for each real one, or null if the layout has none.
    pub rate: Option<f64>,
    /// The main line, and then the others.
    pub lines: Vec<GraphLine>,
    /// In the order of their lines, and along each.
    pub places: Vec<GraphPlace>,
    /// Those with an engine, in the order of their ids.
    pub trains: Vec<GraphTrain>,
    /// The meets and conflicts that are to come, in order of time.
    pub events: Vec<GraphEvent>,
}

/// One way along the railway. The tracks that lie beside it count as part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GraphLine {
    /// Distances along it run from 0 to this.
    pub length: f64,
    /// Whether its end joins its beginning.
    pub ring: bool,
}

/// A location, a stop of some schedule, or a junction of two lines.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GraphPlace {
    /// Counted from 0.
    pub line: u32,
    /// Of its middle, along the line.
    pub distance: f64,
    /// Where it begins.
    pub from: f64,
    /// Where it ends.
    pub to: f64,
    /// The objId of one of its edges.
    pub edge: String,
    /// The id of the location that it is, or null.
    pub location: Option<String>,
    /// The id of the spot that it is, or null.
    pub spot: Option<String>,
    /// Whether it is only where two lines meet. Each of them has it.
    #[new(default)]
    pub junction: bool,
}

/// One train's lines on the graph. They follow its middle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GraphTrain {
    /// The train's id. It may since have left the track.
    pub id: String,
    /// The ids of the services that its engine runs.
    pub services: Vec<String>,
    /// By its timetables.
    pub planned: Vec<GraphTrace>,
    /// Up to `now`.
    pub actual: Vec<GraphTrace>,
    /// From `now`, if nobody gives another command.
    pub expected: Vec<GraphTrace>,
    /// Those nearest to the present, in order of time. Those after `now` are expected.
    pub calls: Vec<GraphCall>,
    /// When it is next expected to leave each stop of its timetables, as far as the forecast reaches.
    pub departures: Vec<GraphDeparture>,
}

/// A departure that is expected. For the last stop of a schedule that does not repeat, it is the arrival.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GraphDeparture {
    /// The id of the service whose job has the stop, or null for the train's own schedule.
    pub service: Option<String>,
    /// Counted from 0.
    pub stop: u32,
    /// The time that the timetable gives, or null.
    pub due: Option<f64>,
    /// When the train moves off.
    pub time: f64,
}

/// An unbroken part of a train's course, on one line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GraphTrace {
    /// Counted from 0.
    pub line: u32,
    /// Each is a time and a distance. It runs straight from one to the next.
    pub points: Vec<[f64; 2]>,
}

/// A train at a place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GraphCall {
    /// Its index in `places`.
    pub place: u32,
    /// When the train first stands there, or else passes.
    pub arrival: f64,
    /// When it last moves off, which for one that passes is `arrival`; or null if it stays.
    pub departure: Option<f64>,
}

/// A meet or a conflict.
#[serde_with::apply(Option => #[new(default)])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GraphEvent {
    /// What happens.
    pub kind: GraphEventKind,
    /// The id of the train to which it happens.
    pub train: String,
    /// The id of the train that it meets, overtakes or waits for; or null.
    pub other: Option<String>,
    /// When it begins.
    pub time: f64,
    /// When a wait ends; null if it outlasts the forecast, and for other kinds.
    pub until: Option<f64>,
    /// The departure time that a late train misses, or null.
    pub due: Option<f64>,
    /// Counted from 0.
    pub line: u32,
    /// Along that line.
    pub distance: f64,
}

/// The kinds of meet and conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum GraphEventKind {
    /// Two trains pass in opposite directions.
    Meet,
    /// The train passes another that goes the same way.
    Overtaking,
    /// It has to wait for its way to be clear.
    Held,
    /// It and others wait for each other, and none can make way.
    Deadlock,
    /// It leaves a stop at least a minute after its time.
    Late,
    /// Two timetables have their trains pass where there is only one track.
    Clash,
    /// One from a later release.
    #[serde(other, skip_serializing)]
    Unknown,
}
