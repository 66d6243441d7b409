//! What signals show. An aspect follows from the trains and the reservations, so none is stored.

use highball_protocol::{Event, signalling::Aspect};

use super::{claims::Owner, reserving::LONGEST_BLOCK};
use crate::{
    track::Place,
    train::{End, Leg},
    units::Micrometres,
    world::World,
};

/// A train that drives itself and has its berth this near before a signal is waiting at it.
const APPROACH: Micrometres = Micrometres::metres(10);
/// Up to so many signals are all looked at after a command. More wait for their turn, unless none is coming.
const AT_ONCE: usize = 256;

impl World {
    /// Each signal has its turn a few times a second.
    pub(super) fn sweep_aspects(&mut self) {
        let (period, count) = (self.look_period() as usize, self.signalling.signals.len());
        // Signals with neighbouring ids tend to share track, so a run of them stays in the cache.
        let turn = self.header.tick as usize % period;
        self.update_aspects(turn * count / period..(turn + 1) * count / period);
    }

    pub(in crate::world) fn refresh_aspects(&mut self) {
        let signals = &self.signalling.signals;
        if signals.len() <= AT_ONCE || signals.has_unlit || self.header.paused {
            self.update_all_aspects();
        }
    }

    /// Twice, since a signal goes by the next one.
    pub(in crate::world) fn update_all_aspects(&mut self) {
        let count = self.signalling.signals.len();
        self.signalling.signals.has_unlit = false;
        self.update_aspects((0..count).chain(0..count));
    }

    fn update_aspects(&mut self, indices: impl Iterator<Item = usize>) {
        for index in indices {
            let aspect = self.aspect(self.signalling.signals.posts[index].place);
            let post = &mut self.signalling.signals.posts[index];
            if std::mem::replace(&mut post.aspect, aspect) != aspect {
                self.events.push(Event::AspectChanged { signal: post.id.clone(), aspect });
                self.stir_signalling();
            }
        }
    }

    fn aspect(&self, at: Place) -> Aspect {
        let signalling = &self.signalling;
        let holder = self.open_track(at, Micrometres(1)).find_map(|leg| signalling.held.along(leg).next());
        let behind = || self.open_track(at.turned(), APPROACH).map(Leg::reversed);
        let comes = |owner: Owner| behind().any(|leg| signalling.braking.along(leg).any(|other| other == owner));
        match holder {
            Some(Owner::Route(route)) if signalling.routes[route].is_withdrawn() => return Aspect::Red,
            None if behind().any(|leg| signalling.berths.along(leg).next().is_some()) => return Aspect::Red,
            _ => {}
        }

        // A train that drives itself goes only as far as it holds, so for that one the block need not be free beyond.
        let is_for_pilot = matches!(holder, Some(Owner::Train(_)));
        let (mut come, mut end) = (Micrometres::ZERO, at);
        for leg in self.open_track(at, LONGEST_BLOCK) {
            let next = signalling.signals.along(leg).find(|&(into, _)| come + into > Micrometres::ZERO);
            let leg = next.map_or(leg, |(into, _)| leg.first(into));
            // What the train that comes to the signal needs to stop in is no reason to stop it.
            let is_in_way = |owner: Owner| Some(owner) != holder && (!comes(owner) || self.stands_on(owner, leg));
            if leg.length() > Micrometres::ZERO && self.hindrance(leg, is_in_way).is_some() {
                return if is_for_pilot { Aspect::Yellow } else { Aspect::Red };
            }
            if let Some((_, post)) = next {
                return if post.aspect == Aspect::Red { Aspect::Yellow } else { Aspect::Green };
            }
            (come, end) = (come + leg.length(), leg.tip(End::Front));
        }
        match self.track.exits(end) {
            _ if come == LONGEST_BLOCK => Aspect::Green,
            [] => Aspect::Yellow,
            _ if is_for_pilot => Aspect::Yellow,
            _ => Aspect::Red,
        }
    }

    fn stands_on(&self, owner: Owner, leg: Leg) -> bool {
        self.occupancy.over(leg.edge, leg.part).any(|&(_, train)| Owner::Train(train) == owner)
    }
}
