//! Roads and the cars on them. [`Roads`] runs a [`Roadway`] beside the railway, which cars meet only in `crossings`.
//!
//! A car goes where it likes, so its place is floating-point. That is still deterministic: the arithmetic is IEEE's and
//! `libm`'s, and cars move in the order of their ids.

mod barriers;
mod beside_railway;
mod body;
mod car;
mod chassis;
mod crossings;
mod deadlocks;
mod detours;
mod driving;
mod edits;
mod invariants;
mod junctions;
mod laps;
mod network;
mod pilot;
mod placing;
mod races;
mod right_of_way;
mod road;
mod self_driving;
mod stepping;
mod storage;
mod traffic;

use std::{collections::BTreeMap, ops::Index, sync::Arc};

pub(crate) use beside_railway::Roads;
use body::Grid;
pub(crate) use car::Car;
pub use car::{CarMotion, Model};
pub(crate) use edits::RoadEdit;
use highball_protocol::{
    Code, Event, Problem,
    document::Document,
    roads::{self as wire, CarState, LevelCrossing, Race},
    state::State,
};
use junctions::Junctions;
use network::Network;
use races::saved_race;
pub use road::Road;
use slab::Slab;
use storage::UnsavedRoads;
pub use storage::{CarRecord, RoadChanges, SavedRoads};
use traffic::Sight;

use crate::{
    header::Header,
    movers::{CarId, Unshown},
};

#[derive(Default)]
pub(crate) struct Roadway {
    network: Arc<Network>,
    junctions: Junctions,
    /// For each junction, the cars that have a claim on it.
    claimants: Vec<Vec<CarId>>,

    cars: Slab<Car>,
    /// By their ids, which is the order in which they move.
    order: Vec<CarId>,
    grid: Grid,
    /// How many are on a detour. While none is, traffic need not look out for them.
    detours: usize,
    /// By their roads' ids.
    races: BTreeMap<String, Race>,

    /// After this many more steps in which nothing changes, nothing will.
    awake_steps: u32,
    has_lapped: bool,
    events: Vec<Event>,
    pub(crate) unshown: Unshown,
    unsaved: UnsavedRoads,
    /// Scratch space.
    sight: Sight,
}

impl Index<CarId> for Roadway {
    type Output = Car;

    fn index(&self, id: CarId) -> &Car {
        &self.cars[id.0]
    }
}

impl Roadway {
    pub(crate) fn network(&self) -> &Arc<Network> {
        &self.network
    }

    pub(crate) fn len(&self) -> usize {
        self.cars.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = CarId> {
        self.order.iter().copied()
    }

    fn cars(&self) -> impl Iterator<Item = &Car> {
        self.order.iter().map(|&id| &self[id])
    }

    fn rank(&self, name: &str) -> Result<usize, usize> {
        self.order.binary_search_by(|&id| self[id].id().cmp(name))
    }

    pub(crate) fn car_definition(&self, name: &str) -> Option<wire::Car> {
        self.find_car(name).ok().map(|id| self[id].definition(&self.network))
    }

    fn find_car(&self, name: &str) -> Result<CarId, Problem> {
        let missing = |_| Problem::new(Code::UnknownCar, format!("there is no car \"{name}\""));
        self.rank(name).map(|rank| self.order[rank]).map_err(missing)
    }

    pub(crate) fn car_state(&self, name: &str) -> Result<CarState, Problem> {
        Ok(self.state(self.find_car(name)?))
    }

    pub(crate) fn state(&self, id: CarId) -> CarState {
        self[id].state(&self.network)
    }

    /// Call after changing a car by a command.
    fn announce(&mut self, id: CarId) {
        self.events.push(Event::CarChanged { car: Box::new(self.state(id)) });
        self.unshown.announce(id.0);
        self.unsaved.moved.mark(id.0);
        self.wake();
    }
}

/// The roads and cars at one moment.
pub(crate) struct RoadsSnapshot {
    network: Arc<Network>,
    cars: Vec<Car>,
    races: Vec<Race>,
    crossings: Vec<LevelCrossing>,
}

impl RoadsSnapshot {
    pub(crate) fn cars(&self) -> Vec<CarState> {
        self.cars.iter().map(|car| car.state(&self.network)).collect()
    }

    pub(crate) fn add_to_state(&self, state: &mut State) {
        state.roads = self.network.roads.iter().map(|road| road.id().to_owned()).collect();
        (state.cars, state.races, state.crossings) = (self.cars(), self.races.clone(), self.crossings.clone());
    }

    pub(crate) fn add_to_document(&self, header: &Header, document: &mut Document) {
        document.roads = self.network.roads.iter().map(|road| road.definition().clone()).collect();
        document.cars = self.cars.iter().map(|car| car.definition(&self.network)).collect();
        document.races = self.races.iter().map(|race| saved_race(race, header.clock())).collect();
    }
}
