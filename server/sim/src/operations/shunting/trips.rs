//! The trips that an engine could make next: to couple to a cut, or to leave some cars.

use std::{ops::Range, sync::Arc};

use highball_protocol::jobs::SpotKind;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{
    model::{CarId, CarList, Cut},
    network::SpotId,
    reach::{Entry, Obstacles, Reach, room_ahead},
    span::{Path, SectionId},
    wants::{Loose, Want, Wants},
};
use crate::units::{Interval, Micrometres};

/// Cars are pushed to the end of a siding even for a while, if that is no further than this.
const SHORT_SIDING: Micrometres = Micrometres::metres(60);
/// Less is not worth setting off for.
const LEAST_PUSH: Micrometres = Micrometres::metres(3);

/// The engine's train, and the cuts that it may move.
#[derive(Clone)]
pub(super) struct Position {
    /// It is always listed the same way round.
    pub(super) train: Cut,
    pub(super) cuts: Vec<Arc<Loose>>,
}

pub(super) struct Trip {
    pub(super) entry: usize,
    /// From there to where the train stops.
    pub(super) onward: Path,
    pub(super) is_coupling: bool,
    /// What is coupled to or left, from the engine outwards.
    pub(super) cut: Cut,
}

/// What holds throughout one search.
pub(super) struct Rules<'a> {
    pub(super) wants: Wants<'a>,
    pub(super) engine: CarId,
    /// Whether every coupling may be parted, and every cut moved.
    pub(super) is_thorough: bool,
    /// Whether the engine may shut itself in, if that is in staging.
    pub(super) ends_in_staging: bool,
    /// The sections in which cars may be left.
    pub(super) sidings: FxHashSet<SectionId>,
    /// Those in which there is work.
    pub(super) sites: FxHashSet<SectionId>,
}

/// The trips from one position.
pub(super) struct Trips<'a> {
    pub(super) rules: &'a Rules<'a>,
    pub(super) from: &'a Position,
    pub(super) obstacles: &'a Obstacles<'a>,
    pub(super) reach: &'a Reach,
}

impl Rules<'_> {
    /// The engine and those that are coupled straight to it, which are never parted.
    pub(super) fn engines(&self, cars: &[CarId]) -> Range<usize> {
        let is_engine = |car: &&CarId| self.wants.model.car(**car).is_engine;
        let index = cars.iter().position(|&car| car == self.engine).unwrap_or_default();
        index - cars[..index].iter().rev().take_while(is_engine).count()
            ..index + cars[index..].iter().take_while(is_engine).count()
    }
}

impl Trips<'_> {
    pub(super) fn each(&self, mut take: impl FnMut(Trip, Position)) {
        let ways_round = [self.from.train.reversed().cars, self.from.train.cars.clone()];
        for (index, entry) in self.reach.0.iter().enumerate() {
            // From the tail to the leading end.
            let cars = &ways_round[usize::from(entry.is_forward)];
            let mut finish = |(trip, Position { train, cuts })| {
                take(trip, Position { train: if entry.is_forward { train } else { train.reversed() }, cuts });
            };
            self.couple(index, cars).into_iter().for_each(&mut finish);
            if !self.rules.sidings.contains(&entry.at.section) {
                continue;
            }
            let (engines, wants) = (self.rules.engines(cars), &self.rules.wants);
            for parting in (1..=engines.start).chain(engines.end..cars.len()) {
                let is_by_engine = parting == engines.start || parting == engines.end;
                if self.rules.is_thorough || is_by_engine || wants.of(cars[parting - 1]) != wants.of(cars[parting]) {
                    let is_leading = parting >= engines.end;
                    let places =
                        self.places(entry, if is_leading { &cars[parting..] } else { &cars[..parting] }, is_leading);
                    places
                        .into_iter()
                        .filter_map(|distance| self.leave(index, distance, cars, parting, is_leading))
                        .for_each(&mut finish);
                }
            }
        }
    }

    fn couple(&self, index: usize, cars: &CarList) -> Option<(Trip, Position)> {
        let entry = &self.reach.0[index];
        let (number, buffer) = (entry.touches?, entry.at.after(entry.free));
        let loose = &self.from.cuts[number];
        if !(self.rules.is_thorough || loose.trips > 0 || self.rules.sites.contains(&entry.at.section)) {
            return None;
        }
        let cut =
            [loose.cut.clone(), loose.cut.reversed()].into_iter().find(|cut| cut.path.spans()[0].from == buffer)?;
        let onward = Path::from_iter([entry.at.span(entry.free)]);
        let path = self.reach.body(index, &onward, self.from.train.path.length()).then(&cut.path);
        let train = Cut { cars: cars.iter().chain(&cut.cars).copied().collect(), path, is_fixed: true };
        let mut cuts = self.from.cuts.clone();
        cuts.remove(number);
        Some((Trip { entry: index, onward, is_coupling: true, cut }, Position { train, cuts }))
    }

    /// How far the train might go from an entry, to leave some cars from its leading end or from its tail in that section.
    fn places(&self, entry: &Entry, cars: &[CarId], is_leading: bool) -> SmallVec<[Micrometres; 4]> {
        let (rules, model) = (self.rules, self.rules.wants.model);
        let (section, length) = (&model.network.sections[entry.at.section], model.length_of(cars));
        let is_wanted = |spot: SpotId| cars.iter().any(|&car| rules.wants.of(car) == Want::Spot(spot));
        let is_last = |spot: SpotId| rules.ends_in_staging && model.network.spots[spot].kind == SpotKind::Staging;
        let is_dead_end = section.dead_end().is_some();
        let spots =
            section.spots.iter().filter(|&&(_, spot)| is_wanted(spot) && (is_leading || !is_dead_end || is_last(spot)));
        let targets = spots.flat_map(|(part, _)| section.clear.iter().filter_map(|clear| clear.common(*part)));
        let targets = SmallVec::<[_; 2]>::from_iter(targets);
        // Cars that were left just inside their own siding would shut the rest of it off.
        let has_others = if is_dead_end {
            is_leading && targets.is_empty()
        } else {
            rules.is_thorough || targets.is_empty() || !is_leading
        };
        let others = section.clear.iter().filter(|_| has_others);

        // How far behind the leading buffer the cars begin.
        let behind = if is_leading { Micrometres::ZERO } else { self.from.train.path.length() - length };
        let mut places = SmallVec::new();
        for (zone, is_target) in targets.into_iter().map(|zone| (zone, true)).chain(others.map(|&zone| (zone, false))) {
            let Interval { low, high } = entry.at.distances_to(zone);
            let (nearest, furthest) = ((low + length + behind).max(Micrometres::ZERO), high.min(entry.room()));
            // The engine may draw on into the next section.
            if nearest > if is_leading { furthest } else { high + behind } {
                continue;
            }
            let is_short = furthest - nearest < SHORT_SIDING;
            let goes_deep = is_target || is_dead_end && is_short;
            // Cars are coupled to those that are there, so that all can be taken in one go.
            let joins = goes_deep && is_leading && entry.touches.is_some() && entry.free <= high;
            let (near, far) = match () {
                () if joins => (false, false),
                () if nearest + LEAST_PUSH > furthest => (true, false),
                () if goes_deep => (nearest == Micrometres::ZERO, true),
                () => (true, !is_leading && !is_short),
            };
            places.extend([(near, nearest), (far, furthest)].into_iter().filter(|(is, _)| *is).map(|(_, place)| place));
        }
        places
    }

    fn leave(
        &self,
        index: usize,
        distance: Micrometres,
        cars: &CarList,
        parting: usize,
        is_leading: bool,
    ) -> Option<(Trip, Position)> {
        let (entry, model, length) = (&self.reach.0[index], self.rules.wants.model, self.from.train.path.length());
        let onward = match distance <= entry.room() {
            true => Path::from_iter([entry.at.span(distance)]),
            false => room_ahead(&model.network, self.obstacles, entry.at, distance)?,
        };
        let (body, coupling) = (self.reach.body(index, &onward, length), model.length_of(&cars[..parting]));
        let part =
            |cars: &[CarId], low, high, is_fixed| Cut { cars: cars.into(), path: body.between(low, high), is_fixed };
        let (tail, head) = (
            part(&cars[..parting], Micrometres::ZERO, coupling, is_leading),
            part(&cars[parting..], coupling, length, !is_leading),
        );
        let (train, cut) = if is_leading { (tail, head) } else { (head, tail.reversed()) };
        // A second engine would be taken for somebody else's, once it stood alone.
        if cut.cars.iter().any(|&car| model.car(car).is_engine) || !model.network.is_clear(&cut.path) {
            return None;
        }
        let cuts = self.from.cuts.iter().cloned().chain([Arc::new(self.rules.wants.loose(cut.clone()))]).collect();
        Some((Trip { entry: index, onward, is_coupling: false, cut }, Position { train, cuts }))
    }
}
