//! Where a train may wait. This is what keeps trains from deadlock, whatever signals there are.
//!
//! A train may stand where all whom it holds up are following it, since they get on when it does. With trains coming the
//! other way, it must leave them a way round that no train of its own direction is waiting on, or be in a dead end. So
//! nobody waits on a single line, and a loop never fills with trains of one direction.

use std::collections::VecDeque;

use highball_protocol::End;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Piloting;
use crate::{
    railway::{Owner, Railway},
    signalling::{
        track_ahead::{beside, is_usable_edge},
        way::{Halt, TrainBody, WayStep},
    },
    track::{EdgeId, Leg, Place},
    units::{Interval, Micrometres},
};

/// How far it looks for trains that come the other way. Track that is free of them for longer is a double line.
const OUTLOOK: Micrometres = Micrometres::metres(3_000);
/// Edges that one walk looks at.
const WALK: usize = 256;

type Owners = FxHashSet<Owner>;

impl Piloting<'_, '_> {
    /// `body` faces the way that it will leave, and `onward` is that way.
    pub(super) fn can_wait(&self, body: &TrainBody, onward: impl Iterator<Item = WayStep>) -> bool {
        let (plans, is_other) = (&self.signalling.plans, |owner: &Owner| *owner != self.owner());
        let follows = |owner: Owner| body.legs().any(|leg| plans.along(leg).any(|other| other == owner));
        let beside = body.legs().flat_map(|leg| beside(self.railway, leg));
        let beside = SmallVec::<[_; 8]>::from_iter(beside.map(|(_, edge, part)| (edge, part)));
        let crossing = beside.iter().flat_map(|&(edge, part)| plans.over(edge, part));
        let mut crossing = crossing.map(|(_, owner)| owner).filter(is_other).peekable();
        let is_clear_of_junctions = crossing.peek().is_none();
        if !crossing.all(follows) {
            return false;
        }

        let opposing = |leg: Leg| plans.along(leg.reversed()).filter(is_other);
        let mut opposers = Owners::from_iter(body.legs().flat_map(opposing));
        let (mut come, mut is_past_junction, mut exit) = (Micrometres::ZERO, false, None);
        for WayStep { leg, halt } in onward.take(WALK) {
            let is_plain = self.railway.track.piece_of(leg.edge).is_plain();
            is_past_junction |= !is_plain;
            // One that comes the other way, and will stand on the junction, is too far on to take another track.
            let is_head_on =
                |owner: Owner| is_other(&owner) && (!is_past_junction || !is_plain && opposers.contains(&owner));
            if self.signalling.berths.along(leg.reversed()).any(is_head_on) {
                return false;
            }
            opposers.extend(opposing(leg));
            if is_past_junction && is_plain && !opposers.is_empty() {
                exit = Some(leg.tip(End::Rear));
                break;
            }
            come += leg.length();
            if halt.is_some_and(Halt::is_manoeuvre) || come > OUTLOOK {
                break;
            }
        }
        if opposers.is_empty() || is_clear_of_junctions && is_dead_end(self.railway, body.tail()) {
            return true;
        }
        let taken = Vec::from_iter(body.legs().map(|leg| (leg.edge, leg.part)).chain(beside.iter().copied()));
        let abreast = come + self.train().consist.length;
        exit.is_some_and(|exit| self.can_pass(opposers, exit, abreast, &taken))
    }

    /// Whether each of some trains, coming from a place, could get by what is `taken` and back onto its own way.
    fn can_pass(&self, mut trains: Owners, from: Place, abreast: Micrometres, taken: &[(EdgeId, Interval)]) -> bool {
        let is_shut = |leg: Leg| {
            taken.iter().any(|&(edge, part)| edge == leg.edge && part.overlaps(leg.part))
                || !is_usable_edge(self.railway, leg.edge)
                || self.signalling.berths.along(leg.reversed()).any(|owner| owner != self.owner())
                || self.signalling.has_parked_train(self.railway, leg, self.id)
        };
        let mut waiting =
            VecDeque::from_iter(self.railway.track.exits(from).iter().map(|&exit| (exit, Micrometres::ZERO)));
        let mut seen = FxHashSet::default();
        while let Some((place, come)) = waiting.pop_front().filter(|_| seen.len() < WALK && !trains.is_empty()) {
            let leg = self.railway.track.rest_of_edge(place);
            if !seen.insert(place) || is_shut(leg) {
                continue;
            }
            // Another train may be waiting anywhere in a loop, so it has to be free to its far end.
            let (come, exits) = (come + leg.length(), self.railway.track.exits(place));
            let ends_section = !matches!(exits, [exit] if self.railway.track.piece_of(exit.edge).is_plain());
            if exits.is_empty() || ends_section && come >= abreast {
                self.signalling.plans.along(leg).for_each(|owner| _ = trains.remove(&owner));
            }
            if !ends_section || come < abreast + OUTLOOK {
                waiting.extend(exits.iter().map(|&exit| (exit, come)));
            }
        }
        trains.is_empty()
    }
}

/// Whether there is only plain track between a place and a buffer stop.
fn is_dead_end(railway: &Railway, mut place: Place) -> bool {
    for _ in 0..WALK {
        match *railway.track.exits(place) {
            [] => return true,
            [exit] if railway.track.piece_of(exit.edge).is_plain() => place = exit,
            _ => break,
        }
    }
    false
}
