//! Races as documents have them. Those go by seconds, since a document's world starts at tick 0.

use std::collections::BTreeSet;

use highball_protocol::{
    Code, Problem, limits,
    roads::{Race, SavedRace, Standing},
};

use super::{COUNTDOWN_SECONDS, check_laps, seconds_of};
use crate::{
    check::{self, Within},
    movers::CarId,
    roads::{Roadway, laps::Laps, network::RoadId},
};

/// No race has lasted longer, in seconds, and no car has gone further backwards, in metres.
const LONGEST: f64 = 1e10;
const FURTHEST: f64 = 1e12;

/// The clock of a race that is over stands at its last time, so that its document stays the same.
pub(crate) fn saved_race(race: &Race, clock: (u64, u32)) -> SavedRace {
    let last = race.standings.iter().try_fold(0.0_f64, |last, standing| Some(last.max(standing.seconds?)));
    SavedRace::new(race.road.clone(), race.laps, last.unwrap_or(seconds_of(race, clock)), race.standings.clone())
}

impl Roadway {
    /// Its cars are there already, and go on from where they are.
    pub(crate) fn resume_race(&mut self, saved: &SavedRace, (tick, tick_rate): (u64, u32)) -> Result<(), Problem> {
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
            let id = self.racer(road, saved.laps, standing)?;
            let twice = || Problem::new(Code::DuplicateId, format!("{} is entered twice", standing.car)).within("car");
            seen.insert(id).then_some(id).ok_or_else(twice)
        })?;

        let start_tick = tick + (-seconds * f64::from(tick_rate)).round().max(0.0) as u64;
        for (id, standing) in cars.into_iter().zip(&saved.standings).filter(|(_, it)| it.seconds.is_none()) {
            let motion = &mut self.cars[id.0].motion;
            (motion.laps, motion.race_start) =
                (Laps { progress: standing.progress, done: standing.laps }, Some(start_tick));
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
}
