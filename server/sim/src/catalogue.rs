//! Kinds of thing, as data: the types of vehicle, and the shapes of track that builders lay.

mod junctions;
mod rides;
mod shapes;
mod site;
mod sketch;
mod stock;

pub(crate) use shapes::Shape;
pub use shapes::catalogue;
pub(crate) use site::{Assembly, Bend, Site, chain, unsuitable};
pub(crate) use sketch::{LEFT, RIGHT, STOREY, USUAL_RADIUS};
pub use stock::built_in_stock;
pub(crate) use stock::{Build, Livery, Roster, VehicleType};
