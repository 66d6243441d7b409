//! The simulation: track, trains, roads and the rules between them. Internal to Highball.
//!
//! This crate knows nothing of sockets, SQL or clocks, and never iterates in hash order. Positions and speeds are
//! integers and trigonometry comes from `libm`, so the same state and commands give the same state, bit for bit.

mod catalogue;
mod check;
mod editing;
mod fields;
mod geometry;
mod header;
mod inherit_report;
mod invariants;
mod layout;
mod members;
mod movers;
mod operations;
mod railway;
mod roads;
mod schematic;
mod signalling;
mod slot_set;
mod track;
mod train_graph;
mod units;
mod world;

pub use catalogue::{built_in_stock, catalogue};
pub use check::{check_id, check_name, check_remark, is_invisible};
pub use editing::{JournalChanges, JournalEntry};
pub use fields::{Field, SavedFields};
pub use geometry::Kernel;
pub use header::Header;
pub use layout::Snapshot;
pub use members::{Actor, Driver, SocketId};
pub use movers::{Extent, MoverId};
pub use railway::{Consist, Detail, Motion, Parked, RailwayChanges, SavedRailway, ScheduleProgress, TrainRecord};
pub use roads::{CarMotion, CarRecord, Model, Road, RoadChanges, SavedRoads};
pub use track::Track;
pub use train_graph::GraphSource;
pub use units::{Micrometres, Speed};
pub use world::{
    Changes, ClipDraft, SampledStep, SavedWorld, SchematicDraft, SchematicSource, StateHash, StoredPart, TrackDraft,
    World,
};

/// Tells builds apart whose rules, or whose state hashes, may differ: the version, and a hash of this crate's source.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("HIGHBALL_SOURCE_HASH"));
