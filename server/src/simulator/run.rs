//! One seed's run. It does for a room what a layout's task does, on a clock of its own, with a store that dawdles and fails.

use std::{
    collections::BTreeMap,
    env, fmt, mem,
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use highball_protocol::{Event, limits};
use highball_sim::{StateHash, World};

use super::{
    Tally,
    books::{Books, Ticket, Witness},
    copies::Copies,
    dice::{Dice, ROLES},
    layouts, orders,
    post::{Letter, Post},
    storage::{self, Storage},
};
use crate::{
    auth::Author,
    recording,
    room::{Commit, Interruption, Members, Order, Room},
};

/// One seed in this many has the real store. Its runs are shorter, since each of its commits waits for the disk.
const SQLITE_EVERY: u64 = 8;

/// The seeds below this are CI's, and are short.
pub(super) const SHORT_SEEDS: u64 = 100;

pub(super) enum Happening {
    Act,
    Arrive(Letter),
    Resend(Letter),
    /// The store answers for the commit that is under way.
    Land,
    /// That commit fails, or the whole server does.
    Fail,
}

struct Flight {
    commit: Commit,
    members: Option<Members>,
    witness: Option<Witness>,
}

pub(super) struct Run<'a> {
    pub(super) dice: Dice,
    pub(super) tally: &'a mut Tally,
    pub(super) room: Room<Ticket>,
    pub(super) books: Books,
    pub(super) copies: Copies,
    pub(super) post: Post,
    /// Since `origin`.
    pub(super) clock: Duration,
    origin: Instant,
    agenda: BTreeMap<(Duration, u64), Happening>,
    number: u64,
    storage: Storage,
    flight: Option<Flight>,
    /// A failure is on the agenda, so every commit needs a witness.
    is_doomed: bool,
    ticks_left: u64,
    /// Stands for an order that waits behind the present step, and stops it.
    interrupter: Arc<()>,
    is_traced: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(seed: u64, tally: &'a mut Tally) -> Self {
        let (mut dice, origin) = (Dice::new(seed), Instant::now());
        let is_on_sqlite = seed.is_multiple_of(SQLITE_EVERY);
        Self {
            post: Post::new(&mut dice),
            dice,
            tally,
            room: Room::vacant(origin),
            books: Books::default(),
            copies: Copies::default(),
            clock: Duration::ZERO,
            origin,
            agenda: BTreeMap::new(),
            number: 0,
            storage: if is_on_sqlite { Storage::sqlite() } else { Storage::Memory(Box::default()) },
            flight: None,
            is_doomed: false,
            ticks_left: if is_on_sqlite || seed < SHORT_SEEDS { 4_000 } else { 200_000 },
            interrupter: Arc::default(),
            is_traced: env::var_os("SIMULATOR_TRACE").is_some(),
        }
    }

    /// Gives the state hash at the end.
    pub(super) fn play(mut self) -> StateHash {
        let mut acts = 600;
        self.found_club();
        self.plan(0.0..1.0, Happening::Act);
        while self.ticks_left > 0 && acts > 0 || self.room.is_stepping() {
            match self.pass_time() {
                Some(Happening::Act) => {
                    acts -= 1;
                    self.act();
                }
                Some(Happening::Arrive(letter)) => self.arrive(letter),
                Some(Happening::Resend(letter)) => self.send(letter),
                Some(Happening::Land) => self.land(),
                Some(Happening::Fail) => self.fail(),
                None => {}
            }
            self.end_turn();
        }
        self.save_everything();
        self.check_recording();
        self.world().state_hash()
    }

    fn found_club(&mut self) {
        let layout = Order::Replace(Box::new(layouts::any(&mut self.dice)));
        let ticket =
            Ticket { number: 0, kind: "layouts".into(), command_id: None, is_fleeting: false, was_stored: false };
        self.room.handle_order(self.now(), &Author::server(), None, layout, ticket);
        self.save_everything();
        for role in ROLES {
            let order = orders::new_member(&mut self.dice, role);
            self.give(&Author::server(), None, order, "other orders");
        }
    }

    /// Runs the room until it, or the agenda, wants something done.
    fn pass_time(&mut self) -> Option<Happening> {
        let (now, is_watched, was_stepping) = (self.now(), !self.post.sockets.is_empty(), self.room.is_stepping());
        let next = self.agenda.first_key_value().unwrap().0.0;
        let timeout = self.room.poll_timeout(now, if is_watched { now } else { now + limits::CHECKPOINT_INTERVAL });
        self.clock = self.clock.max(timeout.map_or(next, |timeout| next.min(timeout - self.origin)));
        if was_stepping || self.dice.chance(0.0005) {
            self.clock += self.dice.seconds(0.0..2.0);
        }
        let now = self.now();
        if !was_stepping {
            self.interrupter = Arc::default();
        } else if self.dice.chance(0.2) {
            let (since, waiting) = (now - Duration::from_secs(1), Arc::downgrade(&self.interrupter));
            self.room.handle_interruption(since, Interruption::new(&Author::server(), &Order::Delete, waiting));
        }
        self.count_ticks();
        if is_watched {
            _ = self.room.handle_time(now)
        } else {
            self.room.handle_time_unwatched(now)
        }
        self.count_ticks();

        // A room that is stepping hears only from the store.
        let mut due = self.agenda.range(..=(self.clock, u64::MAX));
        let (&key, _) = due.find(|(_, it)| !was_stepping || matches!(it, Happening::Land | Happening::Fail))?;
        self.agenda.remove(&key)
    }

    fn count_ticks(&mut self) {
        let ticks = self.room.world_mut().unwrap().inspect();
        self.ticks_left = self.ticks_left.saturating_sub(ticks);
        self.tally.add("ticks", ticks);
    }

    fn end_turn(&mut self) {
        if self.take_off(false) {
            let most = if self.dice.chance(0.01) { 4.0 } else { 0.03 };
            self.plan(0.0..most, Happening::Land);
        }
        self.room.poll_answers().into_iter().for_each(|(ticket, outcome)| self.reply(ticket, outcome));
        self.take_news();
    }

    /// Gives the first event since the last call.
    pub(super) fn take_news(&mut self) -> Option<Event> {
        self.room.poll_notices();
        let world = self.room.world_mut().unwrap();
        world.forget_stirrings();
        world.drain_events().next()
    }

    /// Says whether a commit has started. A reload costs as much as a thousand ticks, so only some are witnessed.
    fn take_off(&mut self, is_last: bool) -> bool {
        let Some(commit) = self.room.poll_commit(self.now(), is_last) else { return false };
        let share = if commit.entries.is_empty() { 0.002 } else { 0.05 } * if self.is_on_sqlite() { 4.0 } else { 1.0 };
        let witness = (is_last || self.is_doomed || self.dice.chance(share)).then(|| self.witness());
        let members = (!commit.entries.is_empty()).then(|| storage::copy(self.room.members()));
        self.flight = Some(Flight { commit, members, witness });
        true
    }

    fn store(&mut self, Flight { commit, members, witness }: Flight) {
        self.trace(format_args!("stored: {:?}", Vec::from_iter(commit.entries.iter().map(|entry| &entry.text))));
        self.books.note_stored(&commit.entries, witness);
        commit.entries.iter().for_each(|entry| self.copies.check(entry, self.tally));
        self.storage.commit(commit, members);
        self.tally.add("commits", 1);
        if self.books.witness.is_some() && !self.is_doomed {
            self.books.check_load(&self.storage.load());
            self.tally.add(if self.is_on_sqlite() { "reloads from SQLite" } else { "reloads" }, 1);
        }
    }

    fn land(&mut self) {
        let flight = self.flight.take().unwrap();
        if self.is_doomed && self.dice.chance(0.3) {
            self.flight = Some(flight);
            return self.fail();
        }
        self.store(flight);
        self.room.handle_committed();
        if self.books.witness.is_some() && !self.is_doomed && self.dice.chance(0.15) {
            self.is_doomed = true;
            self.plan(0.0..5.0, Happening::Fail);
        }
    }

    /// Nobody who is waiting is told anything of use, and the commit that is under way may be stored all the same.
    fn fail(&mut self) {
        let is_crash = self.flight.is_none() || self.dice.chance(0.5);
        self.tally.add(if is_crash { "crashes" } else { "failed commits" }, 1);
        self.trace(format_args!("{}", if is_crash { "the server crashes" } else { "a commit fails" }));
        if let Some(flight) = self.flight.take().filter(|_| self.dice.chance(0.5)) {
            self.tally.add("stored unknowingly", flight.commit.entries.len() as u64);
            self.store(flight);
        }
        self.check_recording();
        self.copies.forget_unstored();
        self.agenda.retain(|_, happening| !matches!(happening, Happening::Land | Happening::Fail));
        self.clock += self.dice.seconds(0.5..3.0);

        let saved = self.storage.load();
        self.books.check_load(&saved);
        let room = Room::restore(saved, self.now());
        mem::replace(&mut self.room, room).abandon().for_each(drop);
        self.is_doomed = false;
        self.post.sockets.retain(|_, socket| !is_crash && !socket.is_silent);
        self.dismiss_strangers();
        self.post.sockets.iter().for_each(|(&link, socket)| self.room.handle_live_link(&socket.member, link));
        self.repeat_recent_letters();
    }

    /// As a server that is stopping does.
    fn save_everything(&mut self) {
        self.is_doomed = false;
        while self.flight.is_some() || self.take_off(true) {
            let flight = self.flight.take().unwrap();
            self.store(flight);
            self.room.handle_committed();
        }
    }

    /// Call before the recording, if there is one, is lost.
    pub(super) fn check_recording(&mut self) {
        if let Ok(finish) = self.room.recording_file() {
            recording::replay(&finish(), false).unwrap().verdict().unwrap();
            self.tally.add("replays", 1);
        }
    }

    pub(super) fn plan(&mut self, seconds: Range<f64>, happening: Happening) {
        let key = (self.clock + self.dice.seconds(seconds), self.next_number());
        self.agenda.insert(key, happening);
    }

    /// Never 0, and never the same twice.
    pub(super) fn next_number(&mut self) -> u64 {
        self.number += 1;
        self.number
    }

    pub(super) fn now(&self) -> Instant {
        self.origin + self.clock
    }

    pub(super) fn world(&self) -> &World {
        self.room.world().unwrap()
    }

    pub(super) fn witness(&self) -> Witness {
        Witness::of(self.world().saved(), self.room.members())
    }

    fn is_on_sqlite(&self) -> bool {
        matches!(self.storage, Storage::Sqlite { .. })
    }

    pub(super) fn trace(&self, what: fmt::Arguments) {
        if self.is_traced {
            eprintln!("{:.3} s, tick {}: {what}", self.clock.as_secs_f64(), self.world().header().tick);
        }
    }
}
