//! What refers to track follows it through an edit: spots and their jobs, signals, stops and routes.

use super::{World, editing::EditEffects};
use crate::track::{EdgeId, Relocation, Track};

impl World {
    /// Once the new track is the world's. What has lost its track goes into `back`, to come back with that.
    pub(super) fn relocate_references(
        &mut self,
        old: &Track,
        relocation: &Relocation,
        effects: &EditEffects,
        back: &mut EditEffects,
    ) {
        let changed_spots;
        (changed_spots, back.spots) = self.relocate_spots(old, relocation, &effects.spots);
        back.lifted_spots = effects.spots.iter().map(|spot| spot.id.clone()).collect();
        effects.switch_list.iter().for_each(|list| self.bring_back_jobs(list));
        back.switch_list = self.drop_jobs_at(|spot| changed_spots.contains(spot));
        back.signals = self.resignal(old, relocation, &effects.signals);
        if !relocation.is_empty() {
            self.relocate_reservations(relocation);
        }
        if !(relocation.is_empty() && changed_spots.is_empty()) {
            self.relocate_stops(old, relocation, &changed_spots);
        }
    }

    /// The first thing that an edit would take away, though its effects know nothing of it: in words, its id and its edge.
    pub(super) fn lost_references(
        &self,
        relocation: &Relocation,
        effects: &EditEffects,
    ) -> Option<(String, &str, EdgeId)> {
        let signal =
            self.lost_signal(relocation, &effects.signals).map(|(id, edge)| (format!("the signal {id}"), id, edge));
        signal.or_else(|| {
            let (spot, edge) = self.lost_spot(relocation, &effects.lifted_spots)?;
            Some((format!("the spot {}", spot.name), spot.id.as_str(), edge))
        })
    }
}
