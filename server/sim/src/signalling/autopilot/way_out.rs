//! Gets a train that is stuck to its next stop, by having others make way.
//!
//! The train that has been held up for longest comes first, and there is one way out at a time. It is *sought*, a little in
//! each tick, while the trains that are involved keep to the track that they hold. Then it is *followed*, move by move,
//! while all other trains keep off the track that it needs. If there is none, the search goes on with one concession after
//! another, to find what a dispatcher could do.

mod arrangement;
mod following;
mod refuges;
mod remedy;
mod search;

use std::{cell::Cell, mem};

use arrangement::{Concession, Member, Move};
use following::Moves;
use highball_protocol::{limits, signalling::Remedy};
use search::{Outcome, Search};

use super::pilot::Failure;
use crate::{
    movers::TrainId,
    railway::{Owner, Railway, RailwayView},
    signalling::{AWAKE_SECONDS, SEARCH_WORK_A_TICK, Signalling, look_period},
    track::Leg,
    units::Micrometres,
};

/// The seconds after which a search that has failed is made again. That doubles so many times, unless things change.
const RETRY_SECONDS: u64 = 10;
const DOUBLINGS: u32 = 5;
/// A railway on which nothing has happened for this long has come to rest.
const STILL_SECONDS: u32 = 30;

#[derive(Clone, Default)]
pub(in crate::signalling) struct WayOut {
    stage: Stage,
    /// What its search may still do in this tick.
    work: i64,
    /// The tick of the last command, or at which the railway came to rest. What failed before may not fail now.
    changed_at: u64,
}

#[derive(Clone, Default)]
enum Stage {
    #[default]
    None,
    Sought(Box<Search>),
    Followed(Box<Moves>),
}

impl WayOut {
    pub(in crate::signalling) fn is_under_way(&self) -> bool {
        !matches!(self.stage, Stage::None)
    }

    pub(in crate::signalling) fn note_change(&mut self, railway: &Railway) {
        self.changed_at = railway.header.tick;
    }

    pub(in crate::signalling) fn abandon(&mut self) {
        self.stage = Stage::None;
    }

    /// A train has lost its pilot, or has a new one.
    pub(super) fn forget(&mut self, train: TrainId) {
        let is_involved = match &self.stage {
            Stage::None => false,
            Stage::Sought(search) => search.includes(train),
            Stage::Followed(moves) => moves.stuck == train || moves.include(train),
        };
        if is_involved {
            self.abandon();
        }
    }

    /// The stuck train, if for its sake a train is to reserve no more.
    pub(super) fn holds(&self, train: TrainId) -> Option<TrainId> {
        match &self.stage {
            Stage::Sought(search) if search.concession == Concession::None && search.includes(train) => {
                Some(search.stuck())
            }
            Stage::Followed(moves) if moves.include(train) => Some(moves.stuck),
            _ => None,
        }
    }

    /// How far into a leg the track begins that is kept free, and for which train.
    pub(super) fn keeps(&self, railway: &Railway, leg: Leg) -> Option<(Micrometres, TrainId)> {
        let Stage::Followed(moves) = &self.stage else { return None };
        Some((moves.distance_to_kept_track(railway, leg)?, moves.stuck))
    }
}

impl Signalling {
    /// In each tick, once the pilots have looked. Gives a measure of the work.
    pub(in crate::signalling) fn work_on_way_out(&mut self, railway: &mut RailwayView) -> usize {
        let is_time_to_look = railway.header.tick.is_multiple_of(look_period(railway));
        if self.awake_ticks == (AWAKE_SECONDS - STILL_SECONDS) * railway.header.tick_rate {
            self.way_out.note_change(railway);
        }
        let allowed = self.way_out.work.min(0) + SEARCH_WORK_A_TICK;
        let work = Cell::new(allowed);
        self.way_out.stage = match mem::take(&mut self.way_out.stage) {
            Stage::None if is_time_to_look => {
                self.first_stuck(railway).map_or(Stage::None, |id| self.begin_search(railway, id))
            }
            Stage::Sought(search) => self.go_on_searching(railway, search, &work),
            Stage::Followed(mut moves) if is_time_to_look => match self.follow(railway, &mut moves) {
                Ok(()) if !moves.are_done() => Stage::Followed(moves),
                Ok(()) => Stage::None,
                Err(()) => self.give_up(railway, moves.stuck, None),
            },
            stage => stage,
        };
        self.way_out.work = work.get();
        (allowed - work.get()) as usize
    }

    /// One for which searches keep failing must not keep the others from theirs.
    fn first_stuck(&self, railway: &Railway) -> Option<TrainId> {
        let (tick, tick_rate) = (railway.header.tick, railway.header.tick_rate);
        let is_still = self.awake_ticks < (AWAKE_SECONDS - STILL_SECONDS) * tick_rate;
        let is_due = |failure: &Failure| {
            let has_passed =
                |doublings: u32| tick >= failure.tick + (RETRY_SECONDS << doublings) * u64::from(tick_rate);
            failure.tick < self.way_out.changed_at && has_passed(0)
                || !is_still && has_passed(failure.count.min(DOUBLINGS))
        };
        let stuck = self.piloted.iter().filter_map(|&id| {
            let wait = &self.pilot(id)?.wait;
            let order = (wait.failure.as_ref().map(|failure| failure.tick), wait.rank());
            (wait.needs_way_out && wait.failure.as_ref().is_none_or(is_due)).then_some((order, id))
        });
        Some(stuck.min_by_key(|&(order, _)| order)?.1)
    }

    /// With the line of trains that it waits for.
    fn begin_search(&self, railway: &Railway, stuck: TrainId) -> Stage {
        let mut members = Vec::<Member>::new();
        for id in std::iter::successors(Some(stuck), |&id| self.awaited_by(id)).take(limits::WAY_OUT_TRAINS) {
            let is_new = members.iter().all(|member| member.id != id);
            let Some(member) = Member::of(self, railway, id).filter(|_| is_new) else { break };
            members.push(member);
        }
        if members.is_empty() { Stage::None } else { Stage::Sought(Box::new(Search::new(members, Concession::None))) }
    }

    fn go_on_searching(&mut self, railway: &Railway, mut search: Box<Search>, work: &Cell<i64>) -> Stage {
        let Some(outcome) = search.advance(self, railway, work) else { return Stage::Sought(search) };
        let Outcome::Found(moves) = outcome else {
            return match search.next_concession(railway) {
                Some(concession) => Stage::Sought(Box::new(Search::new(search.members, concession))),
                None => self.give_up(railway, search.stuck(), search.last_resort(railway)),
            };
        };
        // The search knew only its members, so any other train that is in the way has to become one.
        let (outsiders, is_for_remedy) =
            (self.outsiders(railway, &search, &moves), search.concession != Concession::None);
        let joining = Vec::from_iter(
            outsiders
                .iter()
                .filter_map(|&owner| if let Owner::Train(id) = owner { Member::of(self, railway, id) } else { None }),
        );
        let has_room = search.members.len() + joining.len() <= limits::WAY_OUT_TRAINS;
        if !is_for_remedy && (joining.len() < outsiders.len() || !has_room) {
            self.give_up(railway, search.stuck(), search.remedy_for_route(railway, &outsiders))
        } else if !joining.is_empty() && has_room {
            search.members.extend(joining);
            Stage::Sought(Box::new(Search::new(search.members, search.concession)))
        } else if is_for_remedy {
            self.give_up(railway, search.stuck(), search.remedy(self, railway, &moves))
        } else {
            Stage::Followed(Box::new(self.adopt_moves(railway, search.stuck(), moves)))
        }
    }

    /// In the order in which the moves come to them.
    fn outsiders(&self, railway: &Railway, search: &Search, moves: &[Move]) -> Vec<Owner> {
        let mut found = Vec::new();
        for leg in moves.iter().flat_map(|it| it.track_used(railway)) {
            let is_member = |owner| matches!(owner, Owner::Train(id) if search.includes(id));
            while let Some((_, owner)) = self.first_hindrance(railway, leg, |it| !is_member(it) && !found.contains(&it))
            {
                found.push(owner);
            }
        }
        found
    }

    fn give_up(&mut self, railway: &Railway, stuck: TrainId, remedy: Option<Remedy>) -> Stage {
        if let Some(Some(pilot)) = self.pilots.get_mut(stuck.0) {
            let count = pilot.wait.failure.as_ref().map_or(0, |failure| failure.count + 1);
            pilot.wait.failure = Some(Failure { tick: railway.header.tick, count, remedy });
        }
        // For it to report that, and for the next to have its turn.
        self.awake_ticks = self.awake_ticks.max(railway.header.tick_rate);
        Stage::None
    }
}
