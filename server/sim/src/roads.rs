//! Roads and the cars on them. Of the railway, this module knows only what [`Rails`] tells it.
//!
//! A car goes where it likes, so its place is floating-point. That is still deterministic: the arithmetic is IEEE's and
//! `libm`'s, and cars move in the order of their ids.

mod ackermann;
mod body;
mod car;
mod detours;
mod driving;
mod inspecting;
mod junctions;
mod laps;
mod locks;
mod moving;
mod narrows;
mod network;
mod paving;
mod pilot;
mod placing;
mod races;
mod right_of_way;
mod road;
mod saving;
mod steering;
mod traffic;

use std::{collections::BTreeMap, ops::Index, sync::Arc};

use body::Grid;
pub(crate) use body::{Body, SAME_LEVEL};
pub(crate) use car::Car;
pub use car::{CarMotion, Model};
use highball_protocol::{
    Code, Event, Problem,
    document::Document,
    roads::{self as wire, CarState, Race},
    state::State,
};
use junctions::Junctions;
pub(crate) use network::{Network, Spot, square};
pub(crate) use paving::Repaving;
pub use road::Road;
use saving::Unsaved;
pub use saving::{CarRecord, RoadChanges, SavedRoads};
use slab::Slab;
use traffic::Sight;

use crate::marks::Unshown;

/// A car's slot. A slot is used again, so ties are settled by the car's own id and never by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CarId(pub(crate) usize);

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
    restless_steps: u32,
    has_lapped: bool,
    pub(crate) events: Vec<Event>,
    pub(crate) unshown: Unshown,
    unsaved: Unsaved,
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
    pub(crate) fn snapshot(&self, cars: impl Iterator<Item = CarId>) -> Snapshot {
        Snapshot { network: self.network.clone(), cars: cars.map(|id| self[id].clone()).collect(), races: self.races() }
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
pub(crate) struct Snapshot {
    network: Arc<Network>,
    cars: Vec<Car>,
    races: Vec<Race>,
}

impl Snapshot {
    pub(crate) fn cars(&self) -> Vec<CarState> {
        self.cars.iter().map(|car| state_of(&self.network, car)).collect()
    }

    pub(crate) fn add_to_state(&self, state: &mut State) {
        state.roads = self.network.roads.iter().map(|road| road.id().to_owned()).collect();
        (state.cars, state.races) = (self.cars(), self.races.clone());
    }

    pub(crate) fn add_to_document(&self, document: &mut Document, clock: (u64, u32)) {
        document.roads = self.network.roads.iter().map(|road| road.definition().clone()).collect();
        document.cars = self.cars.iter().map(|car| definition_of(&self.network, car)).collect();
        document.races = self.races.iter().map(|race| races::saved_race(race, clock)).collect();
    }
}
