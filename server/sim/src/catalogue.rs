//! The types of vehicle, and the shapes of track that builders lay, as data.

mod junctions;
mod rides;
mod shapes;
mod site;
mod stock;

pub(crate) use shapes::Shape;
pub use shapes::catalogue;
pub(crate) use site::{Assembly, Bend, LEFT, RIGHT, STOREY, Site, USUAL_RADIUS, chain, unsuitable};
pub use stock::built_in_stock;
pub(crate) use stock::{Build, Livery, Roster, VehicleType};
