//! One seed's run. It does for a layout's state what its task does, on a clock of its own, with a store that is slow and fails.

mod network;

use std::{
    collections::BTreeMap,
    env, fmt, mem,
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use highball_protocol::{Event, limits};
use highball_sim::{StateHash, World};
use network::{Network, SentCommand};

use super::{
    Counts,
    clip_checks::{ClipChecks, check_open_clip},
    durability_checks::{DurabilityChecks, GivenOrder, StoredState},
    random_layouts, random_orders,
    rng::{ROLES, Rng},
    save_point_checks::SavePointChecks,
    storage::Storage,
};
use crate::{
    identity::Author,
    layout::{Commit, Interruption, LayoutState, Members, Order, recording},
};

/// One seed in this many has the real store. Its runs are shorter, since each of its commits waits for the disk.
const SQLITE_EVERY: u64 = 8;

/// The seeds below this are CI's, and are short.
pub(super) const SHORT_SEEDS: u64 = 100;

enum Step {
    Act,
    Arrive(SentCommand),
    Resend(SentCommand),
    /// The store answers for the commit that is under way.
    Land,
    /// That commit fails, or the whole server does.
    Fail,
}

struct PendingCommit {
    commit: Commit,
    members: Option<Members>,
    expected: Option<StoredState>,
}

pub(super) struct Run<'a> {
    rng: Rng,
    counts: &'a mut Counts,
    state: LayoutState<GivenOrder>,
    durability: DurabilityChecks,
    save_points: SavePointChecks,
    clips: ClipChecks,
    network: Network,
    /// Since `origin`.
    clock: Duration,
    origin: Instant,
    schedule: BTreeMap<(Duration, u64), Step>,
    number: u64,
    storage: Storage,
    pending: Option<PendingCommit>,
    /// A failure is planned, so every commit needs a copy of the state to compare with.
    is_failure_planned: bool,
    ticks_left: u64,
    /// Stands for an order that waits behind the present step, and stops it.
    interrupter: Arc<()>,
    is_traced: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(seed: u64, counts: &'a mut Counts) -> Self {
        let (mut rng, origin) = (Rng::new(seed), Instant::now());
        let is_on_sqlite = seed.is_multiple_of(SQLITE_EVERY);
        Self {
            network: Network::new(&mut rng),
            rng,
            counts,
            state: LayoutState::vacant(origin),
            durability: DurabilityChecks::default(),
            save_points: SavePointChecks::default(),
            clips: ClipChecks::default(),
            clock: Duration::ZERO,
            origin,
            schedule: BTreeMap::new(),
            number: 0,
            storage: if is_on_sqlite { Storage::sqlite() } else { Storage::Memory(Box::default()) },
            pending: None,
            is_failure_planned: false,
            ticks_left: if is_on_sqlite || seed < SHORT_SEEDS { 4_000 } else { 200_000 },
            interrupter: Arc::default(),
            is_traced: env::var_os("SIMULATOR_TRACE").is_some(),
        }
    }

    /// Gives the state hash at the end.
    pub(super) fn play(mut self) -> StateHash {
        let mut acts = 600;
        self.create_layout();
        self.plan(0.0..1.0, Step::Act);
        while self.ticks_left > 0 && acts > 0 || self.state.is_busy() {
            match self.pass_time() {
                Some(Step::Act) => {
                    acts -= 1;
                    self.act();
                }
                Some(Step::Arrive(sent)) => self.arrive(sent),
                Some(Step::Resend(sent)) => self.send(sent),
                Some(Step::Land) => self.finish_commit(),
                Some(Step::Fail) => self.fail(),
                None => {}
            }
            self.end_turn();
        }
        self.save_everything();
        self.check_recording();
        self.world().state_hash()
    }

    fn create_layout(&mut self) {
        let layout = Order::Replace(Box::new(random_layouts::any(&mut self.rng)));
        let ticket =
            GivenOrder { number: 0, kind: "layouts".into(), command_id: None, is_unstored: false, was_stored: false };
        self.state.handle_order(self.now(), &Author::server(), None, layout, ticket);
        self.save_everything();
        for role in ROLES {
            let order = random_orders::new_member(&mut self.rng, role);
            self.give(&Author::server(), None, order, "other orders");
        }
    }

    /// Runs the layout until it, or the schedule, wants something done.
    fn pass_time(&mut self) -> Option<Step> {
        let (now, is_watched, was_busy) = (self.now(), !self.network.sockets.is_empty(), self.state.is_busy());
        let next = self.schedule.first_key_value().unwrap().0.0;
        let timeout = self.state.poll_timeout(now, if is_watched { now } else { now + limits::CHECKPOINT_INTERVAL });
        self.clock = self.clock.max(timeout.map_or(next, |timeout| next.min(timeout - self.origin)));
        if was_busy || self.rng.chance(0.0005) {
            self.clock += self.rng.seconds(0.0..2.0);
        }
        let now = self.now();
        if !was_busy {
            self.interrupter = Arc::default();
        } else if self.rng.chance(0.2) {
            let (since, waiting) = (now - Duration::from_secs(1), Arc::downgrade(&self.interrupter));
            self.state.handle_interruption(since, Interruption::new(&Author::server(), &Order::Delete, waiting));
        }
        self.count_ticks();
        if is_watched {
            _ = self.state.handle_time(now)
        } else {
            self.state.handle_time_unwatched(now)
        }
        self.count_ticks();

        // A layout that is busy hears only from the store.
        let mut due = self.schedule.range(..=(self.clock, u64::MAX));
        let (&key, _) = due.find(|(_, it)| !was_busy || matches!(it, Step::Land | Step::Fail))?;
        self.schedule.remove(&key)
    }

    fn count_ticks(&mut self) {
        let ticks = self.state.world_mut().unwrap().check_invariants();
        self.ticks_left = self.ticks_left.saturating_sub(ticks);
        self.counts.add("ticks", ticks);
    }

    fn end_turn(&mut self) {
        if self.start_commit(false) {
            let most = if self.rng.chance(0.01) { 4.0 } else { 0.03 };
            self.plan(0.0..most, Step::Land);
        }
        self.state.poll_answers().into_iter().for_each(|(ticket, outcome)| self.reply(ticket, outcome));
        self.take_events();
        self.clips.take(self.state.world_mut().unwrap(), false);
    }

    /// Gives the first event since the last call.
    fn take_events(&mut self) -> Option<Event> {
        self.state.poll_notices();
        let world = self.state.world_mut().unwrap();
        world.forget_movement();
        world.drain_events().next()
    }

    /// Says whether a commit has started. A reload costs as much as a thousand ticks, so only some are checked by one.
    fn start_commit(&mut self, is_last: bool) -> bool {
        let Some(commit) = self.state.poll_commit(self.now(), is_last) else { return false };
        let share = if commit.entries.is_empty() { 0.002 } else { 0.05 } * if self.is_on_sqlite() { 4.0 } else { 1.0 };
        let expected = (is_last || self.is_failure_planned || self.rng.chance(share)).then(|| self.expected());
        if expected.is_some() {
            check_open_clip(self.state.world_mut().unwrap(), self.counts);
        }
        let members = (!commit.entries.is_empty()).then(|| self.state.members().clone());
        self.pending = Some(PendingCommit { commit, members, expected });
        true
    }

    fn store(&mut self, PendingCommit { commit, members, expected }: PendingCommit) {
        self.trace(format_args!("stored: {:?}", Vec::from_iter(commit.entries.iter().map(|entry| &entry.text))));
        self.durability.note_stored(&commit.entries, expected);
        commit.entries.iter().for_each(|entry| self.save_points.check(entry, self.counts));
        self.storage.commit(commit, members);
        self.clips.store(&mut self.storage, !self.is_failure_planned, self.counts);
        self.counts.add("commits", 1);
        if self.durability.expected.is_some() && !self.is_failure_planned {
            self.durability.check_load(&self.storage.load());
            self.counts.add(if self.is_on_sqlite() { "reloads from SQLite" } else { "reloads" }, 1);
        }
    }

    fn finish_commit(&mut self) {
        let pending = self.pending.take().unwrap();
        if self.is_failure_planned && self.rng.chance(0.3) {
            self.pending = Some(pending);
            return self.fail();
        }
        self.store(pending);
        self.state.handle_committed();
        if self.durability.expected.is_some() && !self.is_failure_planned && self.rng.chance(0.15) {
            self.is_failure_planned = true;
            self.plan(0.0..5.0, Step::Fail);
        }
    }

    /// Nobody who is waiting is told anything of use, and the commit that is under way may be stored all the same.
    fn fail(&mut self) {
        let is_crash = self.pending.is_none() || self.rng.chance(0.5);
        self.counts.add(if is_crash { "crashes" } else { "failed commits" }, 1);
        self.trace(format_args!("{}", if is_crash { "the server crashes" } else { "a commit fails" }));
        if let Some(pending) = self.pending.take().filter(|_| self.rng.chance(0.5)) {
            self.counts.add("stored unknowingly", pending.commit.entries.len() as u64);
            self.store(pending);
        }
        self.check_recording();
        self.save_points.forget_unstored();
        self.schedule.retain(|_, step| !matches!(step, Step::Land | Step::Fail));
        self.clock += self.rng.seconds(0.5..3.0);

        let saved = self.storage.load();
        self.durability.check_load(&saved);
        self.clips.take(self.state.world_mut().unwrap(), true);
        self.clips.reload(saved.last_clip, is_crash);
        let state = LayoutState::restore(saved, self.now());
        mem::replace(&mut self.state, state).abandon().for_each(drop);
        self.is_failure_planned = false;
        self.network.sockets.retain(|_, socket| !is_crash && !socket.is_silent);
        self.close_former_members_sockets();
        self.network.sockets.iter().for_each(|(&socket, it)| self.state.handle_live_socket(&it.member, socket));
        self.repeat_recent_commands();
    }

    /// As a server that is stopping does.
    fn save_everything(&mut self) {
        self.is_failure_planned = false;
        while self.pending.is_some() || self.start_commit(true) {
            let pending = self.pending.take().unwrap();
            self.store(pending);
            self.state.handle_committed();
        }
    }

    /// Call before the recording, if there is one, is lost.
    fn check_recording(&mut self) {
        if let Ok(finish) = self.state.world.recording_file() {
            recording::replay(&finish(), false).unwrap().verdict().unwrap();
            self.counts.add("replays", 1);
        }
    }

    fn plan(&mut self, seconds: Range<f64>, step: Step) {
        let key = (self.clock + self.rng.seconds(seconds), self.next_number());
        self.schedule.insert(key, step);
    }

    /// Never 0, and never the same twice.
    fn next_number(&mut self) -> u64 {
        self.number += 1;
        self.number
    }

    fn now(&self) -> Instant {
        self.origin + self.clock
    }

    fn world(&self) -> &World {
        self.state.world().unwrap()
    }

    fn expected(&self) -> StoredState {
        StoredState::of(self.world().saved(), self.state.members())
    }

    fn is_on_sqlite(&self) -> bool {
        matches!(self.storage, Storage::Sqlite { .. })
    }

    fn trace(&self, what: fmt::Arguments) {
        if self.is_traced {
            eprintln!("{:.3} s, tick {}: {what}", self.clock.as_secs_f64(), self.world().header().tick);
        }
    }
}
