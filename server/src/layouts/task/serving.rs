//! Connects one room to the clock, the store and the sockets, turn by turn.

use std::{
    future::pending,
    pin::pin,
    sync::LazyLock,
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use highball_protocol::{Command, Request, limits};
use highball_sim::SocketId;
use tokio::time::sleep_until;

use super::{
    End, Served, Task,
    pace::{BUDGET, Pace, Turn},
};
use crate::{
    auth,
    layouts::{
        Area, Message, Ticket,
        damage::Damage,
        inbox::{Inbox, Queue},
    },
    room::{self, Order, Outcome, Room},
    store, telemetry,
    ws::Goodbye,
};

/// Pieces, vehicles and cars. With more, a checkpoint or a keyframe alone can make a turn slow.
const LARGE: usize = 10_000;

impl Task {
    pub(super) async fn serve(&mut self, room: &mut Room<Ticket>) -> Result<Served, store::Error> {
        let mut leave = pin!(self.stay.leave.clone().cancelled_owned());
        let mut pace = Pace::default();
        loop {
            if room.is_deleted() {
                // Before the answer, so that whoever has it can use the id again.
                let end = self.unregister();
                self.deliver(room, true);
                return Ok(Served::Ended(end));
            }
            let mut now = Instant::now();
            let is_quick = pace.expects_quick(now)
                && self.inbox.is_empty(self.holds_orders(room, &pace, now).is_none())
                && !room.is_stepping()
                && !is_large(room);
            if !is_quick {
                self.own_thread.take().await;
                now = Instant::now();
            }
            if !self.stay.term.holds(now) {
                self.refuse_one();
                return Err(store::Error::Away("this node's lease has run out".into()));
            }
            let ended = self.turn(room, &mut pace, now, is_quick);

            let bedtime = self.bedtime(room);
            if bedtime.is_some_and(|bedtime| bedtime <= now) {
                return self.save_everything(room).await.map(|()| Served::Sleepy(self.view(room).summary().into()));
            }
            let held = self.holds_orders(room, &pace, ended);
            let timeout = room.poll_timeout(now, if self.audience.len() > 0 { now } else { next_batch(now) });
            let timeout = timeout.into_iter().chain(bedtime).chain(held).min();
            tokio::select! {
                biased;
                () = &mut leave => return self.save_everything(room).await.map(|()| Served::Ended(End::Leaving)),
                committed = or_never(self.commit.as_mut()) => self.land(room, committed)?,
                () = or_never(timeout.map(wait_until)) => {}
                () = self.inbox.arrival(held.is_none()) => {}
            }
        }
    }

    fn bedtime(&self, room: &Room<Ticket>) -> Option<Instant> {
        self.layouts
            .sleep_after
            .filter(|_| self.audience.len() == 0 && room.can_sleep())
            .map(|after| self.last_wanted + after)
    }

    /// If orders have to wait, when to look again.
    fn holds_orders(&self, room: &Room<Ticket>, pace: &Pace, now: Instant) -> Option<Instant> {
        let is_tick_due = self.audience.len() > 0 && room.next_tick(now).is_some_and(|due| due <= now);
        if room.is_stepping() { Some(now) } else { pace.holds_orders(now, is_tick_due, room.is_behind(now)) }
    }

    /// One that has to be quick leaves any message for the next. Gives the time at which it ended.
    fn turn(&mut self, room: &mut Room<Ticket>, pace: &mut Pace, now: Instant, is_quick: bool) -> Instant {
        // Asked first, so that a step that ends now gets its commit and its frame before the next can begin.
        let takes_orders = self.holds_orders(room, pace, now).is_none();
        let due = room.next_tick(now);
        // The room would drop the ticks that slow orders have made late, if it saw their commit as overdue.
        let awaits_commit = !takes_orders && !room.is_stepping() && room.is_behind(now);
        let ticked = !awaits_commit && self.pass_time(room, now);
        if ticked {
            pace.note_tick();
        }
        let had_messages = !is_quick && self.handle_waiting(room, pace, now, takes_orders);
        self.stay.pin(room.has_recording());
        if self.start_commit(room, now, false) || !is_quick {
            self.list(Ok(self.view(room).summary()));
        }
        // While the layout ticks, everything for a socket waits for the tick and goes in one write.
        self.deliver(room, ticked || self.audience.len() == 0 || room.next_tick(now).is_none());

        let (ended, is_typical) = (Instant::now(), due.is_none_or(|due| due <= now));
        pace.note_turn(Turn { began: now, ended, sockets: self.audience.len(), had_messages, is_typical });
        if ticked {
            metrics::histogram!(telemetry::TICK_SECONDS).record(ended - now);
            metrics::histogram!(telemetry::TICK_LATENESS).record(due.map(|due| now - due).unwrap_or_default());
        }
        ended
    }

    /// Says whether a tick was run that needs a frame.
    fn pass_time(&self, room: &mut Room<Ticket>, now: Instant) -> bool {
        let ticked = self.audience.len() > 0 && room.handle_time(now);
        if self.audience.len() == 0 {
            room.handle_time_unwatched(now);
        }
        while room.is_stepping() && now.elapsed() < BUDGET {
            room.handle_time(now);
        }
        ticked
    }

    /// Each queue has a budget, so that a flood in one puts off neither the other nor the tick. Says whether anything came.
    fn handle_waiting(&mut self, room: &mut Room<Ticket>, pace: &mut Pace, now: Instant, takes_orders: bool) -> bool {
        let mut had_messages = false;
        // Says whether it ran out of time.
        let mut work_off = |queue: fn(&mut Inbox) -> &mut Queue, stops_at_step: bool| {
            let began = Instant::now();
            while !(stops_at_step && room.is_stepping())
                && let Some(message) = queue(&mut self.inbox).take()
            {
                had_messages = true;
                self.handle(room, now, message);
                if began.elapsed() >= BUDGET {
                    return true;
                }
            }
            false
        };
        if takes_orders && work_off(|inbox| &mut inbox.orders, true) {
            pace.note_overrun(Instant::now());
        }
        work_off(|inbox| &mut inbox.reads, false);
        had_messages
    }

    pub(super) fn handle(&mut self, room: &mut Room<Ticket>, now: Instant, message: Message) {
        self.last_wanted = now;
        match message {
            Message::Order { order, ticket, waiting } => {
                drop(waiting);
                let (author, mut order) = *order;
                let link = if let Ticket::Socket { link, .. } = ticket { Some(link) } else { None };
                if let (Some(link), Order::Command(Request { command: Command::SetArea { area }, .. })) = (link, &order)
                {
                    // The room still answers it, so that replies keep their order.
                    let set = room.world().and_then(|world| self.audience.set_area(link, Area::new(*area)?, world));
                    order = set.map_or_else(Order::Unreadable, |()| order);
                }
                room.set_time(auth::unix_time());
                room.handle_order(now, &author, link, order, ticket);
            }
            Message::Read(look) => look(&self.view(room)),
            Message::Interrupt(interruption) => room.handle_interruption(now, *interruption),
            Message::Join(link, mut client, _handled) => {
                match room
                    .handle_arrival(&client.author)
                    .and_then(|member| self.audience.make_room(&client).map(|()| member))
                {
                    Ok(member) => {
                        client.member = member;
                        self.audience.join(link, *client);
                        self.hear(room, link);
                    }
                    Err(problem) => client.outbox.close(&Goodbye::refused(problem)),
                }
            }
            Message::Drained => {}
            Message::Heard(link) => self.hear(room, link),
            Message::Silent(link) => self.lose(room, now, link),
            Message::Leave { link, on_purpose } => {
                if on_purpose {
                    room.handle_ended_link(link);
                }
                self.lose(room, now, link);
                self.audience.leave(link);
            }
        }
    }

    fn hear(&self, room: &mut Room<Ticket>, link: SocketId) {
        if let Some(member) = self.audience.member_at(link) {
            room.handle_live_link(member, link);
        }
    }

    /// The link's trains brake. A member who has reconnected before the old socket is missed is not away, though.
    fn lose(&self, room: &mut Room<Ticket>, now: Instant, link: SocketId) {
        room.handle_lost_link(now, link);
        let other = |member| self.audience.company.links(member).rfind(|&other| other != link);
        if let Some(other) = self.audience.member_at(link).and_then(other) {
            self.hear(room, other);
        }
    }

    /// Says whether one was due.
    fn start_commit(&mut self, room: &mut Room<Ticket>, now: Instant, everything: bool) -> bool {
        let Some(commit) = room.poll_commit(now, everything) else { return false };
        self.commit = Some(self.layouts.store.commit(&self.id, self.stay.term.node, commit).boxed());
        true
    }

    fn land(&mut self, room: &mut Room<Ticket>, committed: Result<(), store::Error>) -> Result<(), store::Error> {
        self.commit = None;
        if committed.is_err() {
            metrics::counter!(telemetry::COMMIT_FAILURES).increment(1);
        }
        committed.map(|()| room.handle_committed())
    }

    fn deliver(&mut self, room: &mut Room<Ticket>, to_sockets: bool) {
        for notice in room.poll_notices() {
            match notice {
                room::Notice::WorldReplaced => {
                    self.damage = room.world().is_err().then(Damage::new);
                    self.audience.welcome_again();
                }
                room::Notice::MemberChanged(member) => self.audience.review(&member, room.members()),
            }
        }
        for (ticket, outcome) in room.poll_answers() {
            self.answer(ticket, outcome);
        }
        if to_sockets {
            let with_frames = !room.is_stepping() || self.audience.awaits_welcome();
            self.audience.send(room.world_mut(), with_frames);
            if self.inbox.orders.is_empty() || room.is_stepping() {
                self.audience.end_burst();
            }
        }
    }

    pub(super) fn answer(&mut self, ticket: Ticket, outcome: Outcome) {
        let label = if outcome.is_ok() { "accepted" } else { "refused" };
        metrics::counter!(telemetry::COMMANDS, "outcome" => label).increment(1);
        match ticket {
            Ticket::Request(answer) => drop(answer.send(outcome)),
            Ticket::Socket { link, command_id } => self.audience.reply(link, command_id, outcome),
        }
    }

    /// A `step` that is still running is dropped whole: it has not been acknowledged.
    async fn save_everything(&mut self, room: &mut Room<Ticket>) -> Result<(), store::Error> {
        if is_large(room) {
            self.own_thread.take().await;
        }
        if !room.is_stepping() {
            room.handle_time_unwatched(Instant::now());
        }
        loop {
            self.start_commit(room, Instant::now(), true);
            let Some(commit) = self.commit.as_mut() else { break };
            let committed = commit.await;
            self.land(room, committed)?;
        }
        self.deliver(room, true);
        Ok(())
    }
}

pub(super) fn is_large(room: &Room<Ticket>) -> bool {
    room.world().is_ok_and(|world| world.track().len() + world.vehicles() + world.cars() > LARGE)
}

/// Waking costs more than a small layout's tick, so one that nobody watches wakes only to be saved, and whenever it is asked
/// something. All those wake together, and so share one flush to disk.
fn next_batch(now: Instant) -> Instant {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    let interval = limits::CHECKPOINT_INTERVAL;
    now + interval
        - Duration::from_nanos((now.saturating_duration_since(*ORIGIN).as_nanos() % interval.as_nanos()) as u64)
}

async fn or_never<F: Future>(future: Option<F>) -> F::Output {
    match future {
        Some(future) => future.await,
        None => pending().await,
    }
}

/// Even when the time has come it lets other tasks run first, and it does not wait for the timer's next millisecond.
async fn wait_until(deadline: Instant) {
    if deadline <= Instant::now() { tokio::task::yield_now().await } else { sleep_until(deadline.into()).await }
}
