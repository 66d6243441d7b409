//! How long trains are kept for drivers whose connection was lost.

use std::{collections::BTreeMap, time::Instant};

use highball_protocol::limits;
use highball_sim::World;

/// When each absent driver is given up on.
#[derive(Default)]
pub(super) struct LostDrivers(BTreeMap<String, Instant>);

impl LostDrivers {
    /// Starts the wait for any driver who has newly gone.
    pub(super) fn note(&mut self, world: &World, now: Instant) {
        for member in world.absent_drivers() {
            self.0.entry(member.to_owned()).or_insert(now + limits::DRIVER_ABSENCE);
        }
    }

    pub(super) fn end(&mut self, member: &str) {
        self.0.remove(member);
    }

    pub(super) fn next(&self) -> Option<Instant> {
        self.0.values().min().copied()
    }

    /// Gives the members who are not waited for any longer.
    pub(super) fn expire(&mut self, now: Instant) -> Vec<String> {
        self.0.extract_if(.., |_, deadline| *deadline <= now).map(|(member, _)| member).collect()
    }
}
