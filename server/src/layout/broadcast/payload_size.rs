//! How much there is to send of some trains and cars, and whether that is too much.

use derive_more::{Add, Sub};
use highball_protocol::{Code, Problem, limits};
use highball_sim::{Detail, Extent, World};

#[derive(Clone, Copy, Default, Add, Sub)]
pub(crate) struct PayloadSize {
    vehicles: usize,
    axles: usize,
}

impl PayloadSize {
    pub(crate) fn of(extent: &Extent) -> Self {
        Self { vehicles: extent.vehicles, axles: extent.axles }
    }

    pub(crate) fn of_all(world: &World) -> Self {
        Self { vehicles: world.vehicles() + world.cars(), axles: world.axles() + 2 * world.cars() }
    }

    pub(crate) fn check(self, detail: Detail) -> Result<(), Problem> {
        let (count, most, what) = match detail {
            Detail::Axles => (self.axles, limits::AXLES_PER_STATE, "axles"),
            Detail::Vehicles => (self.vehicles, limits::VEHICLES_PER_STATE, "vehicles"),
        };
        if count <= most {
            return Ok(());
        }
        let detail = format!("that is {count} {what}, and at most {most} can be sent at once; ask for a smaller area");
        Err(Problem::new(Code::AreaRequired, detail))
    }
}
