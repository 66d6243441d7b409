//! What a proposal has to know of a layout. It is copied between two ticks, and the proposal is worked out elsewhere.

use std::collections::BTreeMap;

use highball_protocol::{
    Stock,
    jobs::Spot,
    operations::{Location, Service, VehicleRecord},
};
use highball_sim::World;

/// A layout's business as it is.
pub struct Existing {
    pub(super) locations: Vec<Location>,
    pub(super) spots: Vec<Spot>,
    pub(super) services: Vec<Service>,
    pub(super) stock: Vec<Stock>,
    pub(super) vehicles: Vec<VehicleRecord>,
    /// The free metres of each spot.
    pub(super) room: BTreeMap<String, f64>,
}

impl Existing {
    pub fn of(world: &World) -> Self {
        Self {
            locations: world.locations(),
            spots: world.spots(),
            services: world.services(),
            stock: world.stock(),
            vehicles: world.vehicle_records(),
            room: world.spot_room(),
        }
    }
}
