//! Where each car is wanted at the end of a stop's work, and a guess at how many trips that will take.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{
    model::{CarId, Cut, Model},
    network::SpotId,
    span::{Path, SectionId},
};
use crate::units::Micrometres;

/// Places that differ by less count as one, so that a search does not try them all.
const SAME_PLACE: Micrometres = Micrometres::metres(4);

/// Its trips: one to leave the cars, and one to couple to their other end.
pub(super) const RUN_ROUND: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Want {
    /// Coupled to the engine.
    Aboard,
    /// The same, and next behind another car, or else behind the engine.
    Behind(Option<CarId>),
    Spot(SpotId),
    /// On any spot or dead end, or else in the section where it was.
    Aside(Option<SectionId>),
    /// Anywhere but in the train.
    Off,
}

impl Want {
    /// For a car that is to stay where it stands.
    pub(super) fn staying(section: SectionId, spot: Option<SpotId>) -> Self {
        spot.map_or(Self::Aside(Some(section)), Self::Spot)
    }

    pub(super) fn is_met_aboard(self) -> bool {
        matches!(self, Self::Aboard | Self::Behind(_))
    }

    pub(super) fn is_met_standing(self, model: &Model, section: SectionId, spot: Option<SpotId>) -> bool {
        match self {
            Self::Aboard | Self::Behind(_) => false,
            Self::Spot(wanted) => spot == Some(wanted),
            Self::Aside(own) => {
                own == Some(section) || spot.is_some() || model.network.sections[section].dead_end().is_some()
            }
            Self::Off => true,
        }
    }
}

/// A cut with no engine, and what a search needs to know of it.
pub(super) struct Loose {
    pub(super) cut: Cut,
    /// Zero if all its cars are where they are wanted.
    pub(super) trips: u32,
    pub(super) key: u64,
}

pub(super) struct Wants<'a> {
    pub(super) model: &'a Model,
    /// By car.
    pub(super) wants: Vec<Want>,
}

impl Wants<'_> {
    pub(super) fn of(&self, car: CarId) -> Want {
        self.wants[car as usize]
    }

    /// For the cars on one side of the engine, from there outwards. `is_wrong_end` says of a spot that the engine would be shut
    /// in if it took them there.
    pub(super) fn trips_for(&self, cars: impl Iterator<Item = CarId>, is_wrong_end: impl Fn(SpotId) -> bool) -> u32 {
        let (mut trips, mut last, mut is_in_way, mut runs_round) = (0, None, false, false);
        for car in cars {
            let want = self.of(car);
            trips += match want {
                Want::Behind(wanted) => 2 * u32::from(wanted != last),
                _ if last.is_some_and(|last| self.of(last) == want) => 0,
                // They have to be left somewhere, and fetched again.
                Want::Aboard => 2 * u32::from(is_in_way),
                Want::Spot(spot) => {
                    runs_round |= is_wrong_end(spot);
                    1
                }
                Want::Aside(_) | Want::Off => 1,
            };
            (last, is_in_way) = (Some(car), is_in_way || !want.is_met_aboard());
        }
        trips + RUN_ROUND * u32::from(runs_round)
    }

    pub(super) fn loose(&self, cut: Cut) -> Loose {
        let cut = if cut.path.spans()[0].from.is_up { cut } else { cut.reversed() };
        let is_met = |(car, section, spot)| self.of(car).is_met_standing(self.model, section, spot);
        let trips = if self.model.places(&cut).all(is_met) { 0 } else { 1 + self.trips_once_coupled(&cut) };
        Loose { key: self.key(&cut), trips, cut }
    }

    fn trips_once_coupled(&self, cut: &Cut) -> u32 {
        let is_open = |path: &Path| !self.model.network.exits(path.end()).is_empty();
        let from_start = is_open(&cut.path.reversed()).then(|| self.trips_for(cut.cars.iter().copied(), |_| false));
        let from_end = is_open(&cut.path).then(|| self.trips_for(cut.cars.iter().rev().copied(), |_| false));
        from_start.into_iter().chain(from_end).min().unwrap_or_default()
    }

    /// The same for cuts that differ only in cars which are alike and wanted alike.
    pub(super) fn key(&self, cut: &Cut) -> u64 {
        let mut hasher = FxHasher::default();
        for point in [cut.path.spans()[0].from, cut.path.end()] {
            (point.section, point.at.0 / SAME_PLACE.0, point.is_up).hash(&mut hasher);
        }
        for &car in &cut.cars {
            (self.of(car), self.model.car(car).length, self.model.car(car).is_engine).hash(&mut hasher);
        }
        // Keys are added up, so their bits have to be well mixed.
        let key = hasher.finish();
        (key ^ (key >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(31)
    }
}
