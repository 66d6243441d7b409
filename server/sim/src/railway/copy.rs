//! A second railway that goes on as this one would.

use super::Railway;

impl Railway {
    /// It has no cars on its rails, and nothing to announce or store. Its spatial index is empty, since that is slow to copy:
    /// give it one before it runs.
    pub(crate) fn copy(&self) -> Self {
        Self {
            header: self.header.clone(),
            clock: self.clock,
            track: self.track.clone(),
            spatial_index: Default::default(),
            backdrop: self.backdrop.clone(),
            switches: self.switches.clone(),
            roster: self.roster.clone(),
            locations: self.locations.clone(),
            spots: self.spots.clone(),
            trains: self.trains.clone(),
            active: self.active.clone(),
            blocked: self.blocked.clone(),
            is_settled: false,
            occupancy: self.occupancy.clone(),
            cars: Default::default(),
            reserved: self.reserved.clone(),
            route_ids: self.route_ids.clone(),
            quota: None,
            events: Vec::new(),
            unshown: Default::default(),
            activity: Default::default(),
            handles: Default::default(),
            unsaved: Default::default(),
        }
    }
}
