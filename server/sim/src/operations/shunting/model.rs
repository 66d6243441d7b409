//! The vehicles that stand on a network, as plans move them about.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    network::{Network, SpotId},
    span::{Path, SectionId},
    step::{Action, Standing, Step},
};
use crate::{
    railway::{Consist, Train, Vehicle},
    units::Micrometres,
};

/// Its place among the model's cars. Engines count as cars here.
pub(crate) type CarId = u32;
pub(super) type CarList = SmallVec<[CarId; 12]>;

pub(crate) struct Car {
    consist: Arc<Consist>,
    index: usize,
    pub(crate) length: Micrometres,
    /// From a buffer to the nearest axle, at the end where that is less.
    overhang: Micrometres,
    pub(crate) is_engine: bool,
}

impl Car {
    pub(crate) fn vehicle(&self) -> &Vehicle {
        &self.consist.vehicles[self.index]
    }
}

/// Vehicles that are coupled, listed along their path.
#[derive(Clone)]
pub(crate) struct Cut {
    pub(crate) cars: CarList,
    pub(crate) path: Path,
    /// It is somebody else's to move.
    pub(crate) is_fixed: bool,
}

impl Cut {
    pub(super) fn reversed(&self) -> Self {
        Self { cars: self.cars.iter().rev().copied().collect(), path: self.path.reversed(), is_fixed: self.is_fixed }
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = SectionId> {
        self.path.spans().iter().map(|span| span.section())
    }
}

#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) network: Arc<Network>,
    pub(crate) cars: Arc<Vec<Car>>,
    by_id: Arc<FxHashMap<String, CarId>>,
    pub(crate) cuts: Vec<Arc<Cut>>,
}

impl Model {
    /// Only the trains that stand are put on it. Others will have gone by the time that it matters.
    pub(crate) fn new(network: Arc<Network>, trains: &[Train], stands: impl Fn(&Train) -> bool) -> Self {
        let (mut cars, mut cuts) = (Vec::new(), Vec::new());
        for train in trains {
            let (first, consist) = (cars.len() as CarId, &train.consist);
            cars.extend(consist.vehicles.iter().enumerate().map(|(index, vehicle)| {
                let offset = |axle: usize| consist.axles[axle].behind_front - vehicle.behind_front;
                let overhang = offset(vehicle.axles.start).min(vehicle.length - offset(vehicle.axles.end - 1));
                Car { consist: consist.clone(), index, length: vehicle.length, overhang, is_engine: vehicle.powered }
            }));
            // One that is partly on a turntable is no more than an obstacle.
            let path = Path::from_iter(train.legs.iter().rev().filter_map(|&leg| network.span(leg)));
            let is_fixed = consist.is_powered() || path.length() < consist.length;
            let own = (first..cars.len() as CarId).rev().filter(|_| path.length() == consist.length);
            if stands(train) && !path.spans().is_empty() {
                cuts.push(Arc::new(Cut { cars: own.collect(), path, is_fixed }));
            }
        }
        let by_id = cars.iter().zip(0..).map(|(car, id): (&Car, _)| (car.vehicle().id.clone(), id)).collect();
        Self { network, cars: Arc::new(cars), by_id: Arc::new(by_id), cuts }
    }

    pub(crate) fn car(&self, id: CarId) -> &Car {
        &self.cars[id as usize]
    }

    pub(crate) fn find(&self, vehicle: &str) -> Option<CarId> {
        self.by_id.get(vehicle).copied()
    }

    /// Nothing unless it is powered, and stands on the network.
    pub(crate) fn find_engine(&self, vehicle: &str) -> Option<CarId> {
        self.find(vehicle).filter(|&car| self.car(car).is_engine && self.cut_with(car).is_some())
    }

    pub(crate) fn cut_with(&self, car: CarId) -> Option<&Arc<Cut>> {
        self.cuts.iter().find(|cut| cut.cars.contains(&car))
    }

    pub(crate) fn length_of(&self, cars: &[CarId]) -> Micrometres {
        cars.iter().map(|&car| self.car(car).length).sum()
    }

    pub(crate) fn has_engine(&self, cut: &Cut) -> bool {
        cut.is_fixed && cut.cars.iter().any(|&car| self.car(car).is_engine)
    }

    /// Each car of a cut, with the section under its first axle and the spot that all its axles are on.
    pub(crate) fn places(&self, cut: &Cut) -> impl Iterator<Item = (CarId, SectionId, Option<SpotId>)> {
        let mut come = Micrometres::ZERO;
        cut.cars.iter().map(move |&id| {
            let Car { length, overhang, .. } = *self.car(id);
            let wheelbase =
                cut.path.between(come + overhang, (come + length - overhang).max(come + overhang + Micrometres(1)));
            come += length;
            let first = wheelbase.spans().first().unwrap_or(&cut.path.spans()[0]);
            let spot = self.network.sections[first.section()].spot_over(first.part());
            (id, first.section(), spot.filter(|_| wheelbase.spans().len() == 1))
        })
    }

    /// The dead ends in which another engine stands. Whatever was left there would shut it in.
    pub(crate) fn engine_sidings(&self, own: Option<CarId>) -> impl Iterator<Item = SectionId> {
        let others =
            self.cuts.iter().filter(move |cut| self.has_engine(cut) && own.is_none_or(|own| !cut.cars.contains(&own)));
        others.flat_map(|cut| cut.sections()).filter(|&section| self.network.sections[section].dead_end().is_some())
    }

    pub(super) fn standing(&self, cut: &Cut) -> Standing {
        let vehicles = cut.cars.iter().map(|&car| self.car(car).vehicle().id.clone()).collect();
        Standing { vehicles, path: cut.path.clone() }
    }

    /// Takes off every cut that has one of some vehicles.
    pub(crate) fn lift(&mut self, vehicles: &[String]) {
        let cars = CarList::from_iter(vehicles.iter().filter_map(|vehicle| self.find(vehicle)));
        self.cuts.retain(|cut| !cut.cars.iter().any(|car| cars.contains(car)));
    }

    /// In place of every cut that has one of its vehicles.
    fn put(&mut self, standing: &Standing) {
        self.lift(&standing.vehicles);
        let mut cars = CarList::from_iter(standing.vehicles.iter().filter_map(|vehicle| self.find(vehicle)));
        // A vehicle may have been taken off since the step was planned.
        if self.length_of(&cars) != standing.path.length() {
            cars.clear();
        }
        let is_fixed = cars.is_empty() || cars.iter().any(|&car| self.car(car).is_engine);
        self.cuts.push(Arc::new(Cut { cars, path: standing.path.clone(), is_fixed }));
    }

    /// Makes it as it will be after a step.
    pub(crate) fn follow(&mut self, step: &Step) {
        self.put(&step.train);
        if let Action::Leave(cut) = &step.action {
            self.put(cut);
        }
    }

    /// Plans leave the cuts with any of these vehicles where they are.
    pub(crate) fn fix(&mut self, vehicles: &[String]) {
        let cars = Vec::from_iter(vehicles.iter().filter_map(|vehicle| self.find(vehicle)));
        for cut in self.cuts.iter_mut().filter(|cut| cut.cars.iter().any(|car| cars.contains(car))) {
            Arc::make_mut(cut).is_fixed = true;
        }
    }
}
