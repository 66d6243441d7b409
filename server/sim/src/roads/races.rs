//! Races: a grid, a start, a number of laps, and who is ahead of whom.
//!
//! Invariant: every car in a race exists and belongs to the race's road.

mod document;

use std::{cmp::Ordering, collections::BTreeSet, mem};

pub(super) use document::saved_race;
use highball_protocol::{
    Code, Event, Problem, limits,
    roads::{Race, Standing},
};

use super::{
    Rails, Roadway,
    body::Body,
    car::{Car, CarMotion},
    network::RoadId,
    road_name,
};
use crate::{
    check::{self, Within},
    movers::CarId,
};

const DEFAULT_LAPS: u32 = 3;
const COUNTDOWN_SECONDS: u64 = 3;

fn standing(car: &Car, seconds: Option<f64>) -> Standing {
    Standing::new(car.id().to_owned(), car.motion.laps.done, car.motion.laps.progress, seconds)
}

fn check_laps(laps: u32) -> Result<(), Problem> {
    let (least, most) = limits::RACE_LAPS.into_inner();
    check::in_range("laps", laps.into(), least.into()..=most.into()).map(drop)
}

/// Since the start; negative during the countdown.
fn seconds_of(race: &Race, (tick, tick_rate): (u64, u32)) -> f64 {
    race.seconds_before + (tick as f64 - race.start_tick as f64) / f64::from(tick_rate)
}

/// Those who have finished come first. Equals keep their order.
fn ahead(one: &Standing, other: &Standing) -> Ordering {
    match (one.seconds, other.seconds) {
        (None, None) => other.progress.total_cmp(&one.progress),
        (one, other) => one.unwrap_or(f64::INFINITY).total_cmp(&other.unwrap_or(f64::INFINITY)),
    }
}

impl Roadway {
    pub(crate) fn start_race(
        &mut self,
        (name, laps, cars): (&str, Option<u32>, Option<&[String]>),
        (tick, tick_rate): (u64, u32),
        rails: &mut impl Rails,
    ) -> Result<(), Problem> {
        let (road, laps) = (self.network.id_of(name).within("road")?, laps.unwrap_or(DEFAULT_LAPS));
        check_laps(laps)?;
        let entrants = self.entrants(road, cars)?;
        let grid = self.grid_for(road, &entrants, rails)?;

        self.drop_race(name);
        let start_tick = tick + COUNTDOWN_SECONDS * u64::from(tick_rate);
        for (&id, motion) in entrants.iter().zip(grid) {
            self.leave_race(id);
            self.set_pilot(id, None);
            let car = &mut self.cars[id.0];
            let (pilot, body) = (
                motion.pilot.filter(|_| car.driver.is_none()),
                car.model.chassis.body(motion.position, motion.heading),
            );
            self.grid.shift(id, &mem::replace(&mut car.body, body), &body);
            car.motion = CarMotion { wanted: car.motion.wanted, pilot: None, race_start: Some(start_tick), ..motion };
            // With a new handle, no client shows it flying there.
            (car.road, car.handle) = (Some(road), rails.next_handle());
            self.set_pilot(id, pilot);
            rails.put(id, Some(&body));
            self.announce(id);
        }
        let standings = entrants.iter().map(|&id| standing(&self[id], None)).collect();
        self.publish(Race::new(name.to_owned(), laps, start_tick, standings));
        Ok(())
    }

    fn entrants(&self, road: RoadId, named: Option<&[String]>) -> Result<Vec<CarId>, Problem> {
        let mut seen = BTreeSet::new();
        let entrants = match named {
            Some(names) => check::each("cars", names, |_, name| {
                let twice = || Problem::new(Code::DuplicateId, format!("{name} is entered twice"));
                self.find_car(name).and_then(|id| seen.insert(id).then_some(id).ok_or_else(twice))
            })?,
            // Traffic does not overtake, so it must not be stuck behind somebody who misses the start.
            None => {
                let mut cars = Vec::from_iter(self.order.iter().copied().filter(|&id| self[id].road == Some(road)));
                cars.sort_by_key(|&id| self[id].driver.is_some());
                cars
            }
        };
        if entrants.is_empty() {
            return Err(Problem::new(
                Code::NoRace,
                format!("a race needs cars; place some on {}", self.network[road].id()),
            ));
        }
        check::at_most(entrants.len(), limits::RACERS, "cars in a race").within("cars")?;
        Ok(entrants)
    }

    fn grid_for(&self, road: RoadId, entrants: &[CarId], rails: &impl Rails) -> Result<Vec<CarMotion>, Problem> {
        let (mut back, mut taken) = (0, Vec::<Body>::new());
        let place = |&id: &CarId| {
            let is_free = |body: &Body| {
                !taken.iter().any(|other| other.overlaps(body))
                    && self.is_free(body, |other| !entrants.contains(&other), rails)
            };
            let motion = self.behind_start(road, &self[id].model, &mut back, is_free)?;
            taken.push(self[id].model.chassis.body(motion.position, motion.heading));
            Ok(motion)
        };
        entrants.iter().map(place).collect()
    }

    pub(crate) fn end_race(&mut self, road: &str) -> Result<(), Problem> {
        self.network.id_of(road).within("road")?;
        self.drop_race(road)
            .then_some(())
            .ok_or_else(|| Problem::new(Code::NoRace, format!("there is no race on {road}")))
    }

    /// Says whether there was one.
    pub(super) fn drop_race(&mut self, road: &str) -> bool {
        let Some(race) = self.races.remove(road) else { return false };
        race.standings.iter().for_each(|standing| self.stop_racing(&standing.car));
        self.events.push(Event::RaceEnded { road: race.road });
        self.unsaved.races = true;
        self.wake();
        true
    }

    fn stop_racing(&mut self, car: &str) {
        if let Ok(id) = self.find_car(car) {
            self.cars[id.0].motion.race_start = None;
            self.unsaved.moved.mark(id.0);
        }
    }

    pub(super) fn leave_race(&mut self, id: CarId) {
        let Some(mut race) = road_name(&self.network, &self[id]).and_then(|road| self.races.get(road)).cloned() else {
            return;
        };
        let Some(rank) = race.standings.iter().position(|standing| standing.car == self[id].id()) else { return };
        self.stop_racing(&race.standings.remove(rank).car);
        if race.standings.is_empty() {
            self.drop_race(&race.road);
        } else {
            self.publish(race);
        }
    }

    fn publish(&mut self, race: Race) {
        self.events.push(Event::RaceChanged { race: race.clone() });
        self.races.insert(race.road.clone(), race);
        self.unsaved.races = true;
    }

    /// Two cars that are abreast change places all the time, so between laps that is noticed only twice a second.
    pub(super) fn review_races(&mut self, tick: u64, tick_rate: u32) {
        if !mem::take(&mut self.has_lapped) && !tick.is_multiple_of(tick_rate.div_ceil(2).into()) && self.is_moving() {
            return;
        }
        for mut race in self.races() {
            let seconds = seconds_of(&race, (tick, tick_rate)).max(0.0);
            for standing in race.standings.iter_mut().filter(|it| it.seconds.is_none() && it.laps >= race.laps) {
                standing.seconds = Some(seconds);
                self.stop_racing(&standing.car);
            }
            race.standings.sort_by(ahead);
            let told = self.races.get(&race.road).into_iter().flat_map(|race| &race.standings);
            if !told.map(|it| (&it.car, it.laps)).eq(race.standings.iter().map(|it| (&it.car, it.laps))) {
                self.publish(race);
            }
        }
    }

    /// As they are now. A car that has finished keeps the figures with which it did.
    pub(super) fn updated(&self, race: &Race) -> Race {
        let mut race = race.clone();
        for old in race.standings.iter_mut().filter(|old| old.seconds.is_none()) {
            self.find_car(&old.car).into_iter().for_each(|id| *old = standing(&self[id], None));
        }
        race.standings.sort_by(ahead);
        race
    }

    pub(super) fn races(&self) -> Vec<Race> {
        self.races.values().map(|race| self.updated(race)).collect()
    }

    /// Of a road's race, or else of all its cars.
    pub(crate) fn standings(&self, name: &str) -> Result<Vec<Standing>, Problem> {
        let road = self.network.id_of(name)?;
        if let Some(race) = self.races.get(name) {
            return Ok(self.updated(race).standings);
        }
        let mut standings =
            Vec::from_iter(self.cars().filter(|car| car.road == Some(road)).map(|car| standing(car, None)));
        standings.sort_by(ahead);
        Ok(standings)
    }
}
