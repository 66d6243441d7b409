//! What signals show. An aspect follows from the trains and the reservations, so none is stored.

use highball_protocol::{End, Event, signalling::Aspect};

use super::{
    Signalling, look_period,
    track_ahead::{LONGEST_BLOCK, open_track},
};
use crate::{
    railway::{Owner, Railway, RailwayView},
    track::{Leg, Place},
    units::Micrometres,
};

/// A train that drives itself and has its berth this near before a signal is waiting at it.
const APPROACH: Micrometres = Micrometres::metres(10);
/// Up to so many signals are all looked at after a command. More wait for their turn, unless none is coming.
const AT_ONCE: usize = 256;

impl Signalling {
    /// Each signal has its turn a few times a second.
    pub(super) fn update_some_aspects(&mut self, railway: &mut RailwayView) {
        let (period, count) = (look_period(railway) as usize, self.signals.len());
        // Signals with neighbouring ids tend to share track, so a run of them stays in the cache.
        let turn = railway.header.tick as usize % period;
        self.update_aspects(railway, turn * count / period..(turn + 1) * count / period);
    }

    pub(super) fn refresh_aspects(&mut self, railway: &mut RailwayView) {
        if self.signals.len() <= AT_ONCE || self.signals.has_new || railway.header.paused {
            self.update_all_aspects(railway);
        }
    }

    /// Twice, since a signal goes by the next one.
    pub(super) fn update_all_aspects(&mut self, railway: &mut RailwayView) {
        let count = self.signals.len();
        self.signals.has_new = false;
        self.update_aspects(railway, (0..count).chain(0..count));
    }

    fn update_aspects(&mut self, railway: &mut RailwayView, indices: impl Iterator<Item = usize>) {
        for index in indices {
            let aspect = self.aspect(railway, self.signals.posts[index].place);
            let post = &mut self.signals.posts[index];
            if std::mem::replace(&mut post.aspect, aspect) != aspect {
                railway.announce(Event::AspectChanged { signal: post.id.clone(), aspect });
                self.stay_awake(railway);
            }
        }
    }

    fn aspect(&self, railway: &Railway, at: Place) -> Aspect {
        let holder = open_track(railway, at, Micrometres(1)).find_map(|leg| railway.reserved.along(leg).next());
        let behind = || open_track(railway, at.turned(), APPROACH).map(Leg::reversed);
        let comes = |owner: Owner| behind().any(|leg| self.braking.along(leg).any(|other| other == owner));
        match holder {
            Some(Owner::Route(route)) if self.routes[route].is_withdrawn() => return Aspect::Red,
            None if behind().any(|leg| self.berths.along(leg).next().is_some()) => return Aspect::Red,
            _ => {}
        }

        // A train that drives itself goes only as far as it holds, so for that one the block need not be free beyond.
        let is_for_pilot = matches!(holder, Some(Owner::Train(_)));
        let (mut come, mut end) = (Micrometres::ZERO, at);
        for leg in open_track(railway, at, LONGEST_BLOCK) {
            let next = self.signals.along(leg).find(|&(into, _)| come + into > Micrometres::ZERO);
            let leg = next.map_or(leg, |(into, _)| leg.first(into));
            // What the train that comes to the signal needs to stop in is no reason to stop it.
            let is_in_way = |owner: Owner| Some(owner) != holder && (!comes(owner) || stands_on(railway, owner, leg));
            if leg.length() > Micrometres::ZERO && self.first_hindrance(railway, leg, is_in_way).is_some() {
                return if is_for_pilot { Aspect::Yellow } else { Aspect::Red };
            }
            if let Some((_, post)) = next {
                return if post.aspect == Aspect::Red { Aspect::Yellow } else { Aspect::Green };
            }
            (come, end) = (come + leg.length(), leg.tip(End::Front));
        }
        match railway.track.exits(end) {
            _ if come == LONGEST_BLOCK => Aspect::Green,
            [] => Aspect::Yellow,
            _ if is_for_pilot => Aspect::Yellow,
            _ => Aspect::Red,
        }
    }
}

fn stands_on(railway: &Railway, owner: Owner, leg: Leg) -> bool {
    railway.occupancy.over(leg.edge, leg.part).any(|&(_, train)| Owner::Train(train) == owner)
}
