//! One layout's logic: who may do what, when it ticks, what has to be stored, and when a reply may go out.
//!
//! A room does no I/O and is told the time. Inputs are `handle_*` and outputs are `poll_*`. `T` is whatever the caller
//! needs to get an answer back to the one who asked.

mod absences;
mod action;
mod clock;
mod commands;
mod handling;
mod invitations;
mod ledger;
mod members;
mod membership;
mod order;
mod pairings;
mod receipts;
mod recording;
mod save_points;
mod stepping;
mod telling;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    mem,
    time::{Duration, Instant},
};

use absences::Absences;
pub(crate) use action::{Action, Entry, Topic};
use clock::Clock;
pub(crate) use commands::{CommandRow, is_fleeting};
use highball_protocol::{Code, Member, Problem, Request, document::Document, limits};
use highball_sim::{Changes, SavedWorld, SocketId, World};
pub(crate) use invitations::{Invitations, unknown_invitation};
use ledger::Ledger;
pub(crate) use members::{Account, Banned, Members, unknown_member};
pub(crate) use order::{Order, Outcome};
pub(crate) use pairings::Paired;
pub(crate) use receipts::{Receipt, Receipts};
pub(crate) use save_points::{SavePoints, SavedCopy};
pub(crate) use stepping::Interruption;
use stepping::Interruptions;

use crate::{
    auth::Author,
    recording::{Input, Recorder},
};

/// A layout as the store gives it back.
pub(crate) struct Saved {
    /// An error means that the rows make no sense.
    pub(crate) world: Result<SavedWorld, Problem>,
    pub(crate) members: Members,
    pub(crate) receipts: Receipts,
    pub(crate) save_points: SavePoints,
    /// The number of the last entry in the history.
    pub(crate) sequence: u64,
}

/// A consistent cut: everything that has changed since the last one, to be stored whole or not at all.
pub(crate) struct Commit {
    /// Absent for a damaged layout, whose rows are left as they are.
    pub(crate) changes: Option<Changes>,
    pub(crate) entries: Vec<Entry>,
}

pub(crate) struct Room<T> {
    /// Empty while there is a fault.
    world: World,
    /// Why the layout has no world: it could not be loaded, or it has been deleted.
    fault: Option<Problem>,
    members: Members,
    receipts: Receipts,
    save_points: SavePoints,
    /// The sockets that are being heard from, and whose each is.
    live_links: BTreeMap<SocketId, String>,
    absences: Absences,
    clock: Clock,
    ledger: Ledger<T>,
    /// When the last commit began, and at which tick.
    stored: (Instant, u64),
    /// A `step` command that is still running, with its member. No order, and no news of a socket that has been
    /// heard from before, may be handled until it is done.
    stepping: Option<(T, Member, Request)>,
    interruptions: Interruptions,
    /// In seconds since 1970.
    time: u64,
    notices: Vec<Notice>,
    recorder: Option<Recorder>,
}

/// Something that concerns the connected clients and is no event of the railway.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    WorldReplaced,
    /// This member has another role, name or token, or is gone; or some visitors are no longer welcome.
    MemberChanged(String),
}

pub(crate) fn unknown_layout() -> Problem {
    Problem::new(Code::UnknownLayout, "there is no such layout")
}

impl<T> Room<T> {
    /// A room for a layout that is about to be given its first world.
    pub(crate) fn vacant(now: Instant) -> Self {
        Self::new(Err(unknown_layout()), 0, now)
    }

    /// A layout that cannot be loaded still gets a room, so that its owner can read why, and replace or delete it.
    pub(crate) fn restore(saved: Saved, now: Instant) -> Self {
        let damaged = |causes: Vec<Problem>| {
            let cause = causes.first().map(Problem::to_string).unwrap_or_default();
            Problem::new(
                Code::LayoutDamaged,
                format!("the stored layout cannot be loaded ({cause}); restore a save point, or replace or delete it"),
            )
        };
        let world = saved.world.map_err(|cause| vec![cause]).and_then(World::restore).map_err(damaged);
        let Saved { members, receipts, save_points, sequence, .. } = saved;
        Self { members, receipts, save_points, ..Self::new(world, sequence, now) }
    }

    fn new(world: Result<World, Problem>, sequence: u64, now: Instant) -> Self {
        let fault = world.as_ref().err().cloned();
        let world = world.unwrap_or_else(|_| empty_world());
        let (clock, ledger) = (Clock::new(world.header().tick_rate, now), Ledger::new(sequence));
        let mut absences = Absences::default();
        absences.note(&world, now);
        Self {
            stored: (now, world.header().tick),
            world,
            fault,
            members: Members::default(),
            receipts: Receipts::default(),
            save_points: SavePoints::default(),
            live_links: BTreeMap::new(),
            absences,
            clock,
            ledger,
            stepping: None,
            interruptions: Interruptions::default(),
            time: 0,
            notices: vec![Notice::WorldReplaced],
            recorder: None,
        }
    }

    pub(crate) fn world(&self) -> Result<&World, Problem> {
        self.fault.clone().map_or(Ok(&self.world), Err)
    }

    /// For taking events and frames from. Any other change would be missing from a recording.
    pub(crate) fn world_mut(&mut self) -> Result<&mut World, Problem> {
        self.fault.clone().map_or(Ok(&mut self.world), Err)
    }

    pub(crate) fn members(&self) -> &Members {
        &self.members
    }

    /// Whether it stands still, and refuses orders, because a commit is overdue.
    pub(crate) fn is_behind(&self, now: Instant) -> bool {
        self.ledger.is_behind(now)
    }

    /// Whether another room, loaded from the store, would go on in the same way.
    pub(crate) fn can_sleep(&self) -> bool {
        self.fault.is_none() && !self.is_stepping() && !self.is_recording() && self.absences.next().is_none()
    }

    /// Whether the layout is gone from the store too.
    pub(crate) fn is_deleted(&self) -> bool {
        self.is_vacant() && self.ledger.is_settled()
    }

    fn is_vacant(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.code == Code::UnknownLayout)
    }

    /// In place of [`Self::handle_time`] while nobody is watching: it runs all the ticks that are due at once, and what they
    /// change is as old as the tick before the first.
    pub(crate) fn handle_time_unwatched(&mut self, now: Instant) {
        if let Some(first) = self.next_tick(now).filter(|&first| first <= now) {
            // Rounded up as the clock's ticks are, or a whole interval's batch would be a nanosecond short of due.
            let tick = Duration::from_nanos(1_000_000_000_u64.div_ceil(self.world.header().tick_rate.into()));
            self.world.advance(self.clock.take_batch(now));
            if self.world.has_changes() {
                self.ledger.note_change(now - (now - first + tick).min(limits::CHECKPOINT_INTERVAL));
            }
        }
        self.handle_time(now);
    }

    /// Call this before handling anything else that happens at `now`. Says whether a tick was run; when several are
    /// due, it runs one, so that each gets its frame.
    pub(crate) fn handle_time(&mut self, now: Instant) -> bool {
        let runs = !self.world.header().paused && !self.ledger.is_behind(now);
        let ticked = runs && self.world.is_moving() && self.clock.take_one(now);
        if ticked {
            self.world.advance(1);
        } else {
            let idle = self.clock.take_all(now);
            self.world.advance(if runs { idle } else { 0 });
        }
        self.absences.expire(now).into_iter().for_each(|member| self.tell(Input::GiveUpOn(member)));
        self.go_on_stepping(now);
        ticked
    }

    /// Somebody wants to open a socket. Gives who they are here and now.
    pub(crate) fn handle_arrival(&mut self, author: &Author) -> Result<Member, Problem> {
        self.members.admit(author).inspect(|_| self.members.note_address(author))
    }

    /// A member's socket has opened, or speaks again.
    pub(crate) fn handle_live_link(&mut self, member: &str, link: SocketId) {
        self.live_links.insert(link, member.to_owned());
        self.absences.end(member);
        self.tell(Input::RegainLink(member.to_owned(), link));
    }

    /// A socket has broken or gone silent.
    pub(crate) fn handle_lost_link(&mut self, now: Instant, link: SocketId) {
        self.live_links.remove(&link);
        self.tell(Input::LoseLink(link));
        self.absences.note(&self.world, now);
    }

    /// A socket has been closed on purpose.
    pub(crate) fn handle_ended_link(&mut self, link: SocketId) {
        self.tell(Input::EndLink(link));
    }

    /// The commit that [`Self::poll_commit`] last gave out is safe on disk.
    pub(crate) fn handle_committed(&mut self) {
        self.ledger.land();
    }

    /// There is one commit under way at a time, so under load each one carries more. With `everything`, motion does not
    /// wait for its checkpoint.
    pub(crate) fn poll_commit(&mut self, now: Instant, everything: bool) -> Option<Commit> {
        if self.is_stepping() {
            return None;
        }
        let has_aged = self.next_clock_checkpoint().is_some_and(|due| everything || due <= now);
        if self.fault.is_none() && (self.world.has_changes() || has_aged && self.stored.1 != self.world.header().tick) {
            self.ledger.note_change(now);
        }
        let entries = self.ledger.take_off(now, everything)?;
        self.stored = (now, self.world.header().tick);
        Some(Commit { changes: self.fault.is_none().then(|| self.world.take_changes()), entries })
    }

    fn next_clock_checkpoint(&self) -> Option<Instant> {
        (self.world.keeps_time() && self.ledger.is_settled()).then(|| self.stored.0 + limits::CLOCK_CHECKPOINT_INTERVAL)
    }

    pub(crate) fn poll_answers(&mut self) -> Vec<(T, Outcome)> {
        self.ledger.take_answers()
    }

    pub(crate) fn poll_notices(&mut self) -> Vec<Notice> {
        mem::take(&mut self.notices)
    }

    /// When the next tick is due, if there will be one.
    pub(crate) fn next_tick(&self, now: Instant) -> Option<Instant> {
        let runs = !self.world.header().paused && self.world.is_moving() && !self.ledger.is_behind(now);
        runs.then(|| self.clock.next())
    }

    /// When to call [`Self::handle_time`] if nothing else happens, and ticks can wait until some time. An idle room needs no
    /// calls.
    pub(crate) fn poll_timeout(&self, now: Instant, ticks_from: Instant) -> Option<Instant> {
        let (stepping, tick) =
            (self.is_stepping().then_some(now), self.next_tick(now).map(|tick| tick.max(ticks_from)));
        let checkpoint = self.ledger.next_checkpoint().or(self.next_clock_checkpoint());
        [stepping, tick, checkpoint, self.absences.next()].into_iter().flatten().min()
    }

    /// Ends the room. Those who are still waiting cannot be told whether their orders were stored.
    pub(crate) fn abandon(self) -> impl Iterator<Item = T> {
        self.ledger.abandon().chain(self.stepping.map(|(ticket, ..)| ticket))
    }
}

fn empty_world() -> World {
    World::new(Document::new(Vec::new()), true).expect("an empty document is sound")
}
