//! Keeps a club's layout within its quota.

use highball_protocol::{Code, Problem, club::Quota};

use super::Railway;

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

    /// A layout that is over its quota may still be changed in ways that do not add to that.
    pub(super) fn check_growth(&self, pieces: usize, axles: usize) -> Result<(), Problem> {
        let Some(quota) = self.quota else { return Ok(()) };
        let check = |count, present, most, what| if count > present { within(count, most, what) } else { Ok(()) };
        check(pieces, self.track.len(), quota.pieces, "pieces").and(check(
            axles,
            self.trains.axles(),
            quota.axles,
            "axles",
        ))
    }
}
