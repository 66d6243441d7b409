//! Races: a grid, a start, a number of laps, and who is ahead of whom.
//!
//! Invariant: every car in a race exists and belongs to the race's road.

use std::{cmp::Ordering, collections::BTreeSet, mem};

use highball_protocol::{
    Code, Event, Problem, limits,
    roads::{Race, SavedRace, Standing},
};

use super::{
    Roadway,
    body::Body,
    car::{Car, CarMotion},
    crossings::Rails,
    laps::Laps,
    network::RoadId,
};
use crate::{
    check::{self, Within},
    movers::CarId,
};

const DEFAULT_LAPS: u32 = 3;
const COUNTDOWN_SECONDS: u64 = 3;
/// No race has lasted longer, in seconds, and no car has gone further backwards, in metres.
const LONGEST: f64 = 1e10;
const FURTHEST: f64 = 1e12;

fn standing(car: &Car, seconds: Option<f64>) -> Standing {
    Standing::new(car.id().to_owned(), car.motion.laps.done, car.motion.laps.progress, seconds)
}

fn check_laps(laps: u32) -> Result<(), Problem> {
    let (least, most) = limits::RACE_LAPS.into_inner();
    check::in_range("laps", laps.into(), least.into()..=most.into()).map(drop)
}

fn enter_once(seen: &mut BTreeSet<CarId>, id: CarId, name: &str) -> Result<CarId, Problem> {
    seen.insert(id).then_some(id).ok_or_else(|| Problem::new(Code::DuplicateId, format!("{name} is entered twice")))
}

/// Since the start; negative during the countdown.
fn seconds_of(race: &Race, (tick, tick_rate): (u64, u32)) -> f64 {
    race.seconds_before + (tick as f64 - race.start_tick as f64) / f64::from(tick_rate)
}

/// Documents go by seconds, since their world starts at tick 0. The clock of a race that is over stands at its last
/// time, so that its document stays the same.
pub(super) fn saved_race(race: &Race, clock: (u64, u32)) -> SavedRace {
    let last = race.standings.iter().try_fold(0.0_f64, |last, standing| Some(last.max(standing.seconds?)));
    SavedRace::new(race.road.clone(), race.laps, last.unwrap_or(seconds_of(race, clock)), race.standings.clone())
}

/// Those who have finished come first. Equals keep their order.
fn ahead(one: &Standing, other: &Standing) -> Ordering {
    match (one.seconds, other.seconds) {
        (None, None) => other.progress.total_cmp(&one.progress),
        (one, other) => one.unwrap_or(f64::INFINITY).total_cmp(&other.unwrap_or(f64::INFINITY)),
    }
}

impl Roadway {
    pub(super) fn start_race(
        &mut self,
        name: &str,
        laps: Option<u32>,
        cars: Option<&[String]>,
        rails: &mut Rails,
    ) -> Result<(), Problem> {
        let (road, laps) = (self.network.id_of(name).within("road")?, laps.unwrap_or(DEFAULT_LAPS));
        check_laps(laps)?;
        let entrants = self.entrants(road, cars)?;
        let grid = self.grid_for(road, &entrants, rails)?;

        self.drop_race(name);
        let (tick, tick_rate) = rails.clock();
        let start_tick = tick + COUNTDOWN_SECONDS * u64::from(tick_rate);
        for (&id, motion) in entrants.iter().zip(grid) {
            self.leave_race(id);
            self.set_pilot(id, None);
            let car = &mut self.cars[id.0];
            let (pilot, body) = (motion.pilot.filter(|_| car.driver.is_none()), car.model.body(&motion));
            self.grid.shift(id, &mem::replace(&mut car.body, body), &body);
            car.motion = CarMotion { wanted: car.motion.wanted, pilot: None, race_start: Some(start_tick), ..motion };
            // With a new handle, no client shows it flying there.
            (car.road, car.handle) = (Some(road), rails.railway.next_handle());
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
            Some(names) => check::each("cars", names, |_, name| enter_once(&mut seen, self.find_car(name)?, name))?,
            // Traffic does not overtake, so it must not be stuck behind somebody who misses the start.
            None => {
                let mut cars = Vec::from_iter(self.ids().filter(|&id| self[id].road == Some(road)));
                cars.sort_by_key(|&id| self[id].driver.is_some());
                cars
            }
        };
        if entrants.is_empty() {
            let detail = format!("a race needs cars; place some on {}", self.network[road].id());
            return Err(Problem::new(Code::NoRace, detail));
        }
        check::at_most(entrants.len(), limits::RACERS, "cars in a race").within("cars")?;
        Ok(entrants)
    }

    fn grid_for(&self, road: RoadId, entrants: &[CarId], rails: &Rails) -> Result<Vec<CarMotion>, Problem> {
        let (mut back, mut taken) = (0, Vec::<Body>::new());
        let place = |&id: &CarId| {
            let is_free = |body: &Body| {
                !taken.iter().any(|other| other.overlaps(body))
                    && self.is_free(body, |other| !entrants.contains(&other), rails)
            };
            let motion = self.behind_start(road, &self[id].model, &mut back, is_free)?;
            taken.push(self[id].model.body(&motion));
            Ok(motion)
        };
        entrants.iter().map(place).collect()
    }

    /// Its cars are there already, and go on from where they are.
    pub(super) fn resume_race(&mut self, saved: &SavedRace, rails: &Rails) -> Result<(), Problem> {
        let road = self.network.id_of(&saved.road).within("road")?;
        if self.races.contains_key(&saved.road) {
            return Err(check::taken("race on", &saved.road).within("road"));
        }
        check_laps(saved.laps)?;
        let seconds = check::in_range("seconds", saved.seconds, -(COUNTDOWN_SECONDS as f64)..=LONGEST)?;
        if saved.standings.is_empty() {
            return Err(Problem::new(Code::NoRace, "a race needs cars").within("standings"));
        }
        check::at_most(saved.standings.len(), limits::RACERS, "cars in a race").within("standings")?;
        let mut seen = BTreeSet::new();
        let cars = check::each("standings", &saved.standings, |_, standing| {
            enter_once(&mut seen, self.racer(road, saved.laps, standing)?, &standing.car).within("car")
        })?;

        let (tick, tick_rate) = rails.clock();
        let start_tick = tick + (-seconds * f64::from(tick_rate)).round().max(0.0) as u64;
        for (id, standing) in cars.into_iter().zip(&saved.standings).filter(|(_, it)| it.seconds.is_none()) {
            let motion = &mut self.cars[id.0].motion;
            motion.laps = Laps { progress: standing.progress, done: standing.laps };
            motion.race_start = Some(start_tick);
            self.unsaved.moved.mark(id.0);
        }
        let mut race = Race::new(saved.road.clone(), saved.laps, start_tick, saved.standings.clone());
        race.seconds_before = seconds.max(0.0);
        self.publish(self.updated(&race));
        Ok(())
    }

    fn racer(&self, road: RoadId, laps: u32, standing: &Standing) -> Result<CarId, Problem> {
        let (id, name) = (self.find_car(&standing.car).within("car")?, &standing.car);
        if self[id].road != Some(road) {
            let detail = format!("{name} cannot race on {}, which is not its `road`", self.network[road].id());
            return Err(Problem::new(Code::BadField, detail).within("car"));
        }
        // A car that is handed to the traffic may be over the line a moment before its lap is counted.
        let most = (f64::from(standing.laps) + 2.0) * self.network[road].graph.lap;
        check::in_range("progress", standing.progress, -FURTHEST..=most)?;
        if let Some(seconds) = standing.seconds {
            check::in_range("seconds", seconds, 0.0..=LONGEST)?;
            if standing.laps < laps {
                let detail = format!("{name} has a time, but has done only {} of {laps} laps", standing.laps);
                return Err(Problem::new(Code::BadField, detail).within("seconds"));
            }
        }
        Ok(id)
    }

    pub(super) fn end_race(&mut self, road: &str) -> Result<(), Problem> {
        self.network.id_of(road).within("road")?;
        let missing = || Problem::new(Code::NoRace, format!("there is no race on {road}"));
        self.drop_race(road).then_some(()).ok_or_else(missing)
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
        let road = self[id].road_name(&self.network);
        let Some(mut race) = road.and_then(|road| self.races.get(road)).cloned() else { return };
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
        let cars = self.cars().filter(|car| car.road == Some(road));
        let mut standings = Vec::from_iter(cars.map(|car| standing(car, None)));
        standings.sort_by(ahead);
        Ok(standings)
    }
}
