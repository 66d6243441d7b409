//! Roads and the cars on them. [`Roads`] runs them beside the railway, of which a [`Roadway`] knows only what [`Rails`] tells it.
//!
//! A car goes where it likes, so its place is floating-point. That is still deterministic: the arithmetic is IEEE's and
//! `libm`'s, and cars move in the order of their ids.

mod barriers;
mod beside_railway;
mod body;
mod car;
mod chassis;
mod crossings;
mod detours;
mod driving;
mod edits;
mod invariants;
mod junctions;
mod laps;
mod locks;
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
use body::{Body, Grid};
pub(crate) use car::Car;
pub use car::{CarMotion, Model};
pub(crate) use edits::RoadEdit;
use highball_protocol::{
    Code, Event, Handle, Problem,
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

/// What cars have to know of the railway, and to tell it.
pub(crate) trait Rails {
    /// By its index among those that [`Roadway::cross`] gave.
    fn is_closed(&self, crossing: usize) -> bool;
    /// Whether a train is there.
    fn is_taken(&self, body: &Body) -> bool;
    /// Whether a train could come there.
    fn is_on_rails(&self, body: &Body) -> bool;
    /// Keeps trains from where a car now is, if it is anywhere.
    fn put(&mut self, car: CarId, body: Option<&Body>);
    /// The same, unless a train is in the way. Most traffic knows that it is far from any rails.
    fn try_move(&mut self, car: CarId, body: &Body, may_meet_rails: bool) -> bool;
    /// Trains and cars share one series.
    fn next_handle(&mut self) -> Handle;
}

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

    pub(crate) fn contains(&self, car: CarId) -> bool {
        self.cars.contains(car.0)
    }

    fn cars(&self) -> impl Iterator<Item = &Car> {
        self.order.iter().map(|&id| &self[id])
    }

    fn rank(&self, name: &str) -> Result<usize, usize> {
        self.order.binary_search_by(|&id| self[id].id().cmp(name))
    }

    pub(crate) fn car_definition(&self, name: &str) -> Option<wire::Car> {
        self.find_car(name).ok().map(|id| definition_of(&self.network, &self[id]))
    }

    fn find_car(&self, name: &str) -> Result<CarId, Problem> {
        let missing = |_| Problem::new(Code::UnknownCar, format!("there is no car \"{name}\""));
        self.rank(name).map(|rank| self.order[rank]).map_err(missing)
    }

    pub(crate) fn car_state(&self, name: &str) -> Result<CarState, Problem> {
        Ok(self.state(self.find_car(name)?))
    }

    pub(crate) fn state(&self, id: CarId) -> CarState {
        state_of(&self.network, &self[id])
    }

    /// Call after changing a car by a command.
    fn announce(&mut self, id: CarId) {
        self.events.push(Event::CarChanged { car: Box::new(self.state(id)) });
        self.unshown.announce(id.0);
        self.unsaved.moved.mark(id.0);
        self.wake();
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = CarId> {
        self.order.iter().copied()
    }

    /// `cars` are in the order of their ids.
    fn snapshot(&self, cars: impl Iterator<Item = CarId>, crossings: Vec<LevelCrossing>) -> RoadsSnapshot {
        RoadsSnapshot {
            network: self.network.clone(),
            cars: cars.map(|id| self[id].clone()).collect(),
            races: self.races(),
            crossings,
        }
    }
}

fn road_name<'a>(network: &'a Network, car: &Car) -> Option<&'a str> {
    car.road.map(|road| network[road].id())
}

fn state_of(network: &Network, car: &Car) -> CarState {
    car.state(road_name(network, car))
}

fn definition_of(network: &Network, car: &Car) -> wire::Car {
    car.definition(road_name(network, car))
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
        self.cars.iter().map(|car| state_of(&self.network, car)).collect()
    }

    pub(crate) fn add_to_state(&self, state: &mut State) {
        state.roads = self.network.roads.iter().map(|road| road.id().to_owned()).collect();
        (state.cars, state.races, state.crossings) = (self.cars(), self.races.clone(), self.crossings.clone());
    }

    pub(crate) fn add_to_document(&self, header: &Header, document: &mut Document) {
        document.roads = self.network.roads.iter().map(|road| road.definition().clone()).collect();
        document.cars = self.cars.iter().map(|car| definition_of(&self.network, car)).collect();
        document.races = self.races.iter().map(|race| saved_race(race, header.clock())).collect();
    }
}
