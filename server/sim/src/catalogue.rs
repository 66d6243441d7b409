//! The types of vehicle, and the shapes of track that builders lay, as data.

mod drawing;
mod junctions;
mod paths;
mod shapes;
mod stock;

pub(crate) use drawing::{
    BRIDGE_HEIGHT, Bend, GeneralBuilder, LEFT, LevelPose, RIGHT, USUAL_RADIUS, chain, unsuitable,
};
pub(crate) use shapes::Shape;
pub use shapes::catalogue;
pub use stock::built_in_stock;
pub(crate) use stock::{Build, Livery, Roster, VehicleType};
