//! What a store has to write to keep up with the roads, and how cars are put back from it.

use std::{collections::BTreeSet, mem, sync::Arc};

use highball_protocol::{
    Code, Problem, limits,
    roads::{self as wire, Race},
};
use serde::{Deserialize, Serialize};

use super::{
    Roadway,
    car::{Car, CarMotion, Model},
    chassis::Controls,
    crossings::Rails,
    network::Network,
    pilot::CarPilot,
    placing::joining,
    road::Road,
};
use crate::{check, fields::FieldWriter, members::Driver, slot_set::SlotSet};

/// The name under which races are stored.
pub(super) const RACES: &str = "races";

/// Where one car is and how it moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CarRecord {
    pub id: String,
    pub road: Option<String>,
    pub driver: Option<Driver>,
    pub motion: CarMotion,
}

/// Apply its fields in order.
pub struct RoadChanges {
    /// The ids of roads that have gone or changed.
    pub lifted: Vec<String>,
    pub laid: Vec<Arc<Road>>,
    pub removed: Vec<String>,
    pub placed: Vec<Arc<Model>>,
    /// Every placed car is here too.
    pub moved: Vec<CarRecord>,
}

/// As a store gives them back.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedRoads {
    pub roads: Vec<wire::Road>,
    pub cars: Vec<(wire::Car, CarRecord)>,
}

#[derive(Default)]
pub(super) struct UnsavedRoads {
    is_whole: bool,
    pub(super) removed: Vec<String>,
    pub(super) roads: BTreeSet<String>,
    pub(super) races: bool,
    pub(super) placed: SlotSet,
    pub(super) moved: SlotSet,
}

impl UnsavedRoads {
    pub(super) fn everything() -> Self {
        Self { is_whole: true, races: true, ..Self::default() }
    }
}

impl Roadway {
    pub(crate) fn has_changes(&self) -> bool {
        let UnsavedRoads { is_whole, removed, roads, races, moved, .. } = &self.unsaved;
        *is_whole || *races || !(removed.is_empty() && roads.is_empty() && moved.is_empty())
    }

    pub(crate) fn write_fields(&self, fields: &mut FieldWriter) {
        fields.put(RACES, || Vec::from_iter(self.races.values().cloned()));
    }

    pub(crate) fn take_changes(&mut self, fields: &mut FieldWriter) -> RoadChanges {
        if mem::take(&mut self.unsaved.races) {
            fields.want(RACES);
        }
        let (is_whole, lifted) = (mem::take(&mut self.unsaved.is_whole), mem::take(&mut self.unsaved.roads));
        RoadChanges {
            laid: self.network.roads.iter().filter(|road| is_whole || lifted.contains(road.id())).cloned().collect(),
            lifted: lifted.into_iter().collect(),
            removed: mem::take(&mut self.unsaved.removed),
            placed: self.unsaved.placed.drain().map(|slot| self.cars[slot].model.clone()).collect(),
            moved: self.unsaved.moved.drain().map(|slot| record(&self.cars[slot], &self.network)).collect(),
        }
    }

    pub(crate) fn forget_changes(&mut self) {
        self.unsaved = UnsavedRoads::default();
    }

    pub(crate) fn saved(&self) -> SavedRoads {
        SavedRoads {
            roads: self.network.roads.iter().map(|road| road.definition().clone()).collect(),
            cars: self.cars().map(|car| (car.model.definition().clone(), record(car, &self.network))).collect(),
        }
    }

    pub(super) fn restore(&mut self, saved: SavedRoads, races: Vec<Race>, rails: &mut Rails) -> Result<(), Problem> {
        for (mut car, CarRecord { id, road, driver, mut motion }) in saved.cars {
            car.road = road;
            let (model, road) = self.check_model(&car).map_err(|problem| problem.about(&id))?;
            check_motion(&motion, &model).map_err(|problem| problem.about(&id))?;
            let pilot = motion.pilot.zip(road);
            motion.pilot = pilot.map(|(pilot, road)| checked_pilot(pilot, &self.network[road], &model, &motion));
            self.put(Car { driver, ..Car::new(model, road, motion) }, rails);
        }
        self.races = races.into_iter().map(|race| (race.road.clone(), race)).collect();
        Ok(())
    }
}

/// Another release may number a road's waypoints differently.
fn checked_pilot(pilot: CarPilot, road: &Road, model: &Model, motion: &CarMotion) -> CarPilot {
    let waypoint = road.lanes.waypoints.get(pilot.route.waypoint as usize);
    if waypoint.is_some_and(|waypoint| waypoint.position.distance(motion.position) <= 2.0 * limits::WAY_TO_ROAD) {
        return pilot;
    }
    CarPilot::new(joining(road, model, motion.position, Some(motion.heading)).0)
}

fn record(car: &Car, network: &Network) -> CarRecord {
    let road = car.road_name(network).map(str::to_owned);
    CarRecord { id: car.id().to_owned(), road, driver: car.driver.clone(), motion: car.motion }
}

fn check_motion(motion: &CarMotion, model: &Model) -> Result<(), Problem> {
    check::point(motion.position.into())?;
    let is_sound = |controls: Controls| controls.speed.abs() <= model.max_speed && controls.theta.abs() <= 1.0;
    if is_sound(motion.actual) && is_sound(motion.wanted) && motion.up.is_normalized() {
        return Ok(());
    }
    Err(Problem::new(Code::OutOfRange, "the car's stored motion is beyond its limits"))
}
