//! The road vehicles that are on the rails. The roads keep this up to date, and trains stop for them.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::{
    movers::CarId,
    track::{EdgeId, Place},
    units::{Interval, Micrometres},
};

/// The track that one car keeps trains off.
pub(crate) type TrackUnderCar = SmallVec<[(EdgeId, Interval); 2]>;

#[derive(Default)]
pub(crate) struct CarOnRails {
    pub(crate) id: String,
    /// What sentences call it.
    pub(crate) label: String,
    pub(crate) is_standing: bool,
    pub(crate) track: TrackUnderCar,
}

#[derive(Default)]
pub(crate) struct CarsOnRails {
    pub(super) by_slot: BTreeMap<CarId, CarOnRails>,
    by_edge: BTreeMap<EdgeId, Vec<(Interval, CarId)>>,
}

impl CarsOnRails {
    pub(crate) fn get(&self, car: CarId) -> Option<&CarOnRails> {
        self.by_slot.get(&car)
    }

    /// The nearest of some cars ahead on this edge, and how far off it is.
    pub(crate) fn ahead(&self, from: Place, counts: impl Fn(&CarOnRails) -> bool) -> Option<(Micrometres, CarId)> {
        let cars = self.by_edge.get(&from.edge)?.iter().filter(|(_, car)| counts(&self.by_slot[car]));
        let ahead = cars.filter_map(|&(part, car)| Some((part.distance_from(from.ess, from.is_a_to_b)?, car)));
        ahead.min_by_key(|(distance, car)| (*distance, &self.by_slot[car].id))
    }

    pub(super) fn set(&mut self, car: CarId, track: TrackUnderCar) {
        let old = self.by_slot.remove(&car).unwrap_or_default();
        for &(edge, _) in &old.track {
            self.by_edge.entry(edge).or_default().retain(|&(_, other)| other != car);
            self.by_edge.extract_if(edge..=edge, |_, cars| cars.is_empty()).for_each(drop);
        }
        track.iter().for_each(|&(edge, part)| self.by_edge.entry(edge).or_default().push((part, car)));
        self.by_slot.extend((!track.is_empty()).then_some((car, CarOnRails { track, ..old })));
    }
}
