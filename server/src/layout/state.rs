//! One layout's logic: who may do what, when it ticks, what has to be stored, and when a reply may go out.
//!
//! It does no I/O and is told the time. Inputs are `handle_*` and outputs are `poll_*`. `T` is whatever the caller
//! needs to get an answer back to the one who asked.

mod interruptions;
mod lost_drivers;
mod members;
mod order;
mod order_handling;
mod pending_commits;
mod recorded_world;
#[cfg(test)]
mod tests;
mod tick_clock;

use std::{
    collections::BTreeMap,
    mem,
    time::{Duration, Instant},
};

use highball_protocol::{Code, Member, Problem, limits};
use highball_sim::{Changes, SavedWorld, SocketId, World};
pub(crate) use interruptions::Interruption;
use interruptions::Interruptions;
use lost_drivers::LostDrivers;
pub(crate) use members::{Account, Banned, Invitations, Members, Paired, unknown_invitation, unknown_member};
pub(crate) use order::{Order, Outcome};
use order_handling::CarriedOut;
use pending_commits::PendingCommits;
use recorded_world::RecordedWorld;
use tick_clock::TickClock;

use super::{
    history::{Entry, HistoryWriter, Receipts, SavePoints},
    recording::Input,
};
use crate::identity::Author;

/// A layout as the store gives it back.
pub(crate) struct Saved {
    /// An error means that the rows make no sense.
    pub(crate) world: Result<SavedWorld, Problem>,
    pub(crate) members: Members,
    pub(crate) receipts: Receipts,
    pub(crate) save_points: SavePoints,
    /// The number of the last entry in the history.
    pub(crate) sequence: u64,
    /// The number of the last clip that is stored for looking back.
    pub(crate) last_clip: u64,
}

/// A consistent cut: everything that has changed since the last one, to be stored whole or not at all.
pub(crate) struct Commit {
    /// Absent for a damaged layout, whose rows are left as they are.
    pub(crate) changes: Option<Changes>,
    pub(crate) entries: Vec<Entry>,
}

pub(crate) struct LayoutState<T> {
    pub(crate) world: RecordedWorld,
    members: Members,
    history: HistoryWriter,
    save_points: SavePoints,
    /// The sockets that are being heard from, and whose each is.
    live_sockets: BTreeMap<SocketId, String>,
    lost_drivers: LostDrivers,
    clock: TickClock,
    commits: PendingCommits<T>,
    /// When the last commit began, and at which tick.
    stored: (Instant, u64),
    /// A `step` command that is still running, or one that is still dealing work. No order, and no message about a socket that
    /// has been heard from before, may be handled until it is done.
    unfinished: Option<(T, CarriedOut)>,
    interruptions: Interruptions,
    /// In seconds since 1970.
    time: u64,
    notices: Vec<Notice>,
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

impl<T> LayoutState<T> {
    /// For a layout that is about to be given its first world.
    pub(crate) fn vacant(now: Instant) -> Self {
        Self::new(Err(unknown_layout()), now)
    }

    /// A layout that cannot be loaded still gets a state, so that its owner can read why, and replace or delete it.
    pub(crate) fn restore(saved: Saved, now: Instant) -> Self {
        let damaged = |causes: Vec<Problem>| {
            let cause = causes.first().map(Problem::to_string).unwrap_or_default();
            let advice = "restore a save point, or replace or delete it";
            Problem::new(Code::LayoutDamaged, format!("the stored layout cannot be loaded ({cause}); {advice}"))
        };
        let world = saved.world.map_err(|cause| vec![cause]).and_then(World::restore).map_err(damaged);
        let Saved { members, receipts, save_points, sequence, .. } = saved;
        Self { members, history: HistoryWriter::new(sequence, receipts), save_points, ..Self::new(world, now) }
    }

    fn new(world: Result<World, Problem>, now: Instant) -> Self {
        let world = RecordedWorld::new(world);
        let mut lost_drivers = LostDrivers::default();
        lost_drivers.note(&world, now);
        Self {
            stored: (now, world.header().tick),
            clock: TickClock::new(world.header().tick_rate, now),
            world,
            members: Members::default(),
            history: HistoryWriter::default(),
            save_points: SavePoints::default(),
            live_sockets: BTreeMap::new(),
            lost_drivers,
            commits: PendingCommits::new(),
            unfinished: None,
            interruptions: Interruptions::default(),
            time: 0,
            notices: vec![Notice::WorldReplaced],
        }
    }

    pub(crate) fn world(&self) -> Result<&World, Problem> {
        self.world.get()
    }

    /// For taking events and frames from. Any other change would be missing from a recording.
    pub(crate) fn world_mut(&mut self) -> Result<&mut World, Problem> {
        self.world.get_mut()
    }

    pub(crate) fn members(&self) -> &Members {
        &self.members
    }

    /// Whether it stands still, and refuses orders, because a commit is overdue.
    pub(crate) fn is_behind(&self, now: Instant) -> bool {
        self.commits.is_behind(now)
    }

    /// Whether orders have to wait.
    pub(crate) fn is_busy(&self) -> bool {
        self.unfinished.is_some()
    }

    pub(crate) fn is_stepping(&self) -> bool {
        self.is_busy() && !self.world.is_dealing()
    }

    /// Whether another state, loaded from the store, would go on in the same way.
    pub(crate) fn can_sleep(&self) -> bool {
        self.world.fault().is_none()
            && !self.is_busy()
            && !self.world.is_recording()
            && self.lost_drivers.next().is_none()
    }

    /// Whether the layout is gone from the store too.
    pub(crate) fn is_deleted(&self) -> bool {
        self.is_vacant() && self.commits.is_settled()
    }

    fn is_vacant(&self) -> bool {
        self.world.fault().is_some_and(|fault| fault.code == Code::UnknownLayout)
    }

    /// In place of [`Self::handle_time`] while nobody is watching: it runs all the ticks that are due at once, and what they
    /// change is as old as the tick before the first.
    pub(crate) fn handle_time_unwatched(&mut self, now: Instant) {
        if let Some(first) = self.next_tick(now).filter(|&first| first <= now) {
            // Rounded up as the clock's ticks are, or a whole interval's batch would be a nanosecond short of due.
            let tick = Duration::from_nanos(1_000_000_000_u64.div_ceil(self.world.header().tick_rate.into()));
            self.world.advance(self.clock.take_batch(now));
            if self.world.has_changes() {
                self.commits.note_change(now - (now - first + tick).min(limits::CHECKPOINT_INTERVAL));
            }
        }
        self.handle_time(now);
    }

    /// Call this before handling anything else that happens at `now`. Says whether a tick was run; when several are
    /// due, it runs one, so that each gets its frame.
    pub(crate) fn handle_time(&mut self, now: Instant) -> bool {
        let runs = !self.world.header().paused && !self.commits.is_behind(now);
        let ticked = runs && self.world.is_moving() && self.clock.take_one(now);
        if ticked {
            self.world.advance(1);
        } else {
            let idle = self.clock.take_all(now);
            self.world.advance(if runs { idle } else { 0 });
        }
        self.lost_drivers
            .expire(now)
            .into_iter()
            .for_each(|member| self.world.notify(Input::ReleaseKeptTrains(member)));
        self.go_on_with_command(now);
        ticked
    }

    /// Somebody wants to open a socket. Gives who they are here and now.
    pub(crate) fn handle_arrival(&mut self, author: &Author) -> Result<Member, Problem> {
        self.members.admit(author).inspect(|_| self.members.note_address(author))
    }

    /// A member's socket has opened, or speaks again.
    pub(crate) fn handle_live_socket(&mut self, member: &str, socket: SocketId) {
        self.live_sockets.insert(socket, member.to_owned());
        self.lost_drivers.end(member);
        self.world.notify(Input::RegainSocket(member.to_owned(), socket));
    }

    /// A socket has broken or gone silent.
    pub(crate) fn handle_lost_socket(&mut self, now: Instant, socket: SocketId) {
        self.live_sockets.remove(&socket);
        self.world.notify(Input::LoseSocket(socket));
        self.lost_drivers.note(&self.world, now);
    }

    /// A socket has been closed on purpose.
    pub(crate) fn handle_ended_socket(&mut self, socket: SocketId) {
        self.world.notify(Input::CloseSocket(socket));
    }

    /// The commit that [`Self::poll_commit`] last gave out is safe on disk.
    pub(crate) fn handle_committed(&mut self) {
        self.commits.finish_commit();
    }

    /// There is one commit under way at a time, so under load each one carries more. With `everything`, motion does not
    /// wait for its checkpoint.
    pub(crate) fn poll_commit(&mut self, now: Instant, everything: bool) -> Option<Commit> {
        if self.is_stepping() {
            return None;
        }
        let has_aged = self.next_clock_checkpoint().is_some_and(|due| everything || due <= now);
        if self.world.fault().is_none()
            && (self.world.has_changes() || has_aged && self.stored.1 != self.world.header().tick)
        {
            self.commits.note_change(now);
        }
        let entries = self.commits.start_commit(now, everything)?;
        self.stored = (now, self.world.header().tick);
        Some(Commit { changes: self.world.take_changes(everything), entries })
    }

    fn next_clock_checkpoint(&self) -> Option<Instant> {
        (self.world.keeps_time() && self.commits.is_settled())
            .then(|| self.stored.0 + limits::CLOCK_CHECKPOINT_INTERVAL)
    }

    pub(crate) fn poll_answers(&mut self) -> Vec<(T, Outcome)> {
        self.commits.take_answers()
    }

    pub(crate) fn poll_notices(&mut self) -> Vec<Notice> {
        mem::take(&mut self.notices)
    }

    /// When the next tick is due, if there will be one.
    pub(crate) fn next_tick(&self, now: Instant) -> Option<Instant> {
        let runs = !self.world.header().paused && self.world.is_moving() && !self.commits.is_behind(now);
        runs.then(|| self.clock.next())
    }

    /// When to call [`Self::handle_time`] if nothing else happens, and ticks can wait until some time. An idle layout needs no
    /// calls.
    pub(crate) fn poll_timeout(&self, now: Instant, ticks_from: Instant) -> Option<Instant> {
        let (busy, tick) = (self.is_busy().then_some(now), self.next_tick(now).map(|tick| tick.max(ticks_from)));
        let checkpoint = self.commits.next_checkpoint().or(self.next_clock_checkpoint());
        [busy, tick, checkpoint, self.lost_drivers.next()].into_iter().flatten().min()
    }

    /// Ends it. Those who are still waiting cannot be told whether their orders were stored.
    pub(crate) fn abandon(self) -> impl Iterator<Item = T> {
        self.commits.abandon().chain(self.unfinished.map(|(reply_to, ..)| reply_to))
    }
}
