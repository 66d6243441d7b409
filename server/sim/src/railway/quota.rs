//! Keeps a layout within the limits, and a club's within its quota.

use highball_protocol::{Code, Problem, club::Quota, limits};

use super::Railway;
use crate::check;

fn within(count: usize, most: u32, what: &str) -> Result<(), Problem> {
    if count <= most as usize {
        return Ok(());
    }
    Err(Problem::new(Code::OverQuota, format!("this club may have {most} {what} on a layout, and not {count}")))
}

impl Railway {
    pub(crate) fn check_quota(&self, quota: Quota) -> Result<(), Problem> {
        within(self.track.len(), quota.pieces, "pieces").and(within(self.trains.axles(), quota.axles, "axles"))
    }

    /// For a layout that is to have so many pieces, and so many more trains, vehicles and axles.
    pub(super) fn check_totals(&self, pieces: usize, [trains, vehicles, axles]: [usize; 3]) -> Result<(), Problem> {
        check::at_most(self.trains.len() + trains, limits::TRAINS, "trains on a layout")?;
        check::at_most(self.trains.vehicles() + vehicles, limits::VEHICLES, "vehicles on a layout")?;
        check::at_most(self.trains.axles() + axles, limits::AXLES, "axles on a layout")?;
        self.check_growth(pieces, self.trains.axles() + axles)
    }

    /// A layout that is over its quota may still be changed in ways that do not add to that.
    pub(super) fn check_growth(&self, pieces: usize, axles: usize) -> Result<(), Problem> {
        let Some(quota) = self.quota else { return Ok(()) };
        let check = |count, present, most, what| if count > present { within(count, most, what) } else { Ok(()) };
        check(pieces, self.track.len(), quota.pieces, "pieces")?;
        check(axles, self.trains.axles(), quota.axles, "axles")
    }
}
