//! The railway: track, trains, roads and the rules between them. Internal to Highball.
//!
//! This crate knows nothing of sockets, SQL or clocks, and never iterates in hash order. Positions and speeds are
//! integers and trigonometry comes from `libm`, so the same state and commands give the same state, bit for bit.

mod backdrop;
mod building;
mod check;
mod crossings;
mod geometry;
mod handles;
mod marks;
mod occupancy;
mod roads;
mod stock;
mod track;
mod train;
mod units;
mod world;

pub use building::catalogue;
pub use check::{check_id, check_name, check_remark, is_invisible};
pub use geometry::Kernel;
pub use roads::{CarMotion, CarRecord, Model, Road, RoadChanges, SavedRoads};
pub use stock::built_in_stock;
pub use track::Track;
pub use train::{Consist, Driver, Motion, SocketId};
pub use units::{Micrometres, Speed};
pub use world::{
    Actor, Changes, Detail, Extent, Header, JournalChanges, JournalEntry, MoverId, Parked, SavedSignalling, SavedWorld,
    ScheduleProgress, SignallingChanges, Snapshot, StateHash, TrainRecord, World,
};

/// Tells builds apart whose rules, or whose state hashes, may differ: the version, and a hash of this crate's source.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("HIGHBALL_SOURCE_HASH"));
