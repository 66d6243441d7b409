//! Finds traffic that has locked, and frees it. Each standing car waits for one other at most, so a deadlock is a ring.
//!
//! The cars of a long ring first close up, which makes room. If they lock again, one pulls off the road. Nothing is kept
//! from one review to the next, so a world that has been loaded again goes on alike.

use rustc_hash::FxHashMap;

use super::{
    Roadway,
    crossings::Rails,
    detours::SEARCH_WORK,
    pilot::{CarPilot, Detour},
    road::scramble,
    traffic::Sight,
};
use crate::movers::CarId;

/// So few cars are in each other's way, and not short of road. Closing up would only leave them less room to turn.
const FEW_CARS: usize = 4;
/// How far they then keep close.
const CLOSING_UP: f64 = 100.0;
/// The places that all of one review's searches may try.
const REVIEW_WORK: usize = 4 * SEARCH_WORK;

impl Roadway {
    /// Gives a measure of the work, if there was a deadlock. `salt` is another number in each review.
    pub(super) fn break_deadlocks(&mut self, seconds: f64, salt: u32, rails: &Rails) -> Option<usize> {
        let mut deadlocks = self.find_deadlocks(seconds, rails);
        // What the work does not last for is first in some later review.
        let first = (salt as usize).checked_rem(deadlocks.len())?;
        deadlocks.rotate_left(first);
        let mut work = REVIEW_WORK;
        for ring in deadlocks {
            let pilots = Vec::from_iter(ring.iter().filter_map(|&id| Some((id, self[id].motion.pilot?))));
            if ring.len() > FEW_CARS && pilots.iter().any(|(_, pilot)| pilot.closing_up == 0.0) {
                for (id, pilot) in pilots {
                    self.change_pilot(id, CarPilot { closing_up: CLOSING_UP, ..pilot });
                }
            } else {
                self.pull_one_off(&ring, salt, rails, &mut work);
            }
        }
        Some((REVIEW_WORK - work) / 16)
    }

    /// In each, a car waits for the next, and the last for the first.
    fn find_deadlocks(&self, seconds: f64, rails: &Rails) -> Vec<Vec<CarId>> {
        let (mut sight, tick) = (Sight::default(), rails.tick());
        let mut waits_for = |id: CarId| {
            let (pilot, other) = self.look(id, rails, &mut sight)?;
            if pilot.clear > 0.0 { self.car_touched(id, seconds) } else { other }
        };
        let standing = Vec::from_iter(self.ids().filter(|&id| self[id].is_standing() && !self[id].is_held(tick)));
        let mut waits = FxHashMap::from_iter(standing.iter().filter_map(|&id| Some((id.0, waits_for(id)?))));

        // A car that stands off the road waits for those whose way it is in.
        for &id in &standing {
            let other = waits.get(&id.0).filter(|&&other| matches!(self[other].detour(), Some(Detour::Waiting(_))));
            if let Some(&other) = other {
                waits.entry(other.0).or_insert(id);
            }
        }

        let mut deadlocks = Vec::new();
        for mut id in standing {
            let mut chain = Vec::new();
            while let Some(next) = waits.remove(&id.0) {
                chain.push(std::mem::replace(&mut id, next));
            }
            deadlocks.extend(chain.iter().position(|&link| link == id).map(|start| chain.split_off(start)));
        }
        deadlocks
    }

    /// Tries the car that has most room for its size, and then any, so that in time each is tried.
    fn pull_one_off(&mut self, ring: &[CarId], salt: u32, rails: &Rails, work: &mut usize) {
        let ease = |index: usize| {
            let (car, next) = (&self[ring[index]], &self[ring[(index + 1) % ring.len()]]);
            let room = car.body.centre.distance(next.body.centre) - car.body.half_length - next.body.half_length;
            // One that is not yet back on the road need only stay off it.
            (car.detour().is_some(), room.clamp(0.0, 3.0) - car.body.half_length)
        };
        let easiest = (0..ring.len()).max_by(|&a, &b| ease(a).partial_cmp(&ease(b)).unwrap_or(a.cmp(&b)));
        let any = scramble(salt, 0) as usize % ring.len();
        // A manoeuvre that keeps being cut short must not be the only one that is ever tried.
        let easiest = easiest.filter(|&index| index != any && !scramble(salt, 1).is_multiple_of(16));
        for index in easiest.into_iter().chain([any]) {
            let (id, waiting) = (ring[index], ring[(index + ring.len() - 1) % ring.len()]);
            let Some(pilot) = self[id].motion.pilot.filter(|_| self.manoeuvre_near(id).is_none()) else { return };
            if let Some(manoeuvre) = self.way_off_road(id, waiting, rails, work) {
                let detour = Some(Detour::Leaving(manoeuvre));
                return self.change_pilot(id, CarPilot { detour, claim: None, ..pilot });
            }
        }
    }

    fn change_pilot(&mut self, id: CarId, pilot: CarPilot) {
        self.set_pilot(id, Some(pilot));
        self.unsaved.moved.mark(id.0);
    }
}
