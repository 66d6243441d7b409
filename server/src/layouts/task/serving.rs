//! Connects one room to the clock, the store and the sockets, turn by turn.

use std::{
    future::pending,
    pin::pin,
    sync::LazyLock,
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use highball_protocol::{Command, Request, limits};
use highball_sim::Link;
use tokio::{task::block_in_place, time::sleep_until};

use super::{End, Served, Task};
use crate::{
    layouts::{Area, Message, Ticket, damage::Damage},
    room::{self, Order, Outcome, Room},
    store, telemetry,
    ws::Goodbye,
};

/// Far above the ordinary turn of a layout with a thousand viewers.
const SLOW_TURN: Duration = Duration::from_millis(25);

/// Pieces, vehicles and cars. With more, a welcome or an edit alone can make a turn slow.
const LARGE: usize = 10_000;

impl Task {
    pub(super) async fn serve(&mut self, room: &mut Room<Ticket>) -> Result<Served, store::Error> {
        let mut leave = pin!(self.stay.leave.clone().cancelled_owned());
        let (mut first, mut is_slow) = (self.waking.take(), false);
        loop {
            if room.is_deleted() {
                // Before the answer, so that whoever has it can use the id again.
                let end = self.unregister();
                self.deliver(room, true);
                return Ok(Served::Ended(end));
            }
            // Before a turn that may be slow, this thread's other tasks are handed to another.
            let (now, message) = (Instant::now(), first.take());
            if !self.stay.term.holds(now) {
                message.into_iter().for_each(|message| self.refuse(message));
                return Err(store::Error::Away("this node's lease has run out".into()));
            }
            if is_slow
                || room.is_stepping()
                || room.world().is_ok_and(|world| world.track().len() + world.vehicles() + world.cars() > LARGE)
            {
                block_in_place(|| self.turn(room, now, message))
            } else {
                self.turn(room, now, message)
            }
            is_slow = now.elapsed() > SLOW_TURN;

            let bedtime = self.bedtime(room);
            if bedtime.is_some_and(|bedtime| bedtime <= now) {
                return self.save_everything(room).await.map(|()| Served::Sleepy(self.view(room).summary().into()));
            }
            let timeout = room.poll_timeout(now, if self.audience.len() > 0 { now } else { next_batch(now) });
            let timeout = timeout.into_iter().chain(bedtime).min();
            tokio::select! {
                biased;
                () = &mut leave => return self.save_everything(room).await.map(|()| Served::Ended(End::Leaving)),
                committed = or_never(self.commit.as_mut()) => self.land(room, committed)?,
                () = or_never(timeout.map(wait_until)) => {}
                Some(message) = self.messages.recv(), if !room.is_stepping() => first = Some(message),
            }
        }
    }

    fn bedtime(&self, room: &Room<Ticket>) -> Option<Instant> {
        self.layouts
            .sleep_after
            .filter(|_| self.audience.len() == 0 && room.can_sleep())
            .map(|after| self.last_wanted + after)
    }

    fn turn(&mut self, room: &mut Room<Ticket>, now: Instant, first: Option<Message>) {
        // A step that has just ended gets its commit and its frame before the next can begin.
        let (was_stepping, due) = (room.is_stepping(), room.next_tick(now));
        let ticked = self.audience.len() > 0 && room.handle_time(now);
        if self.audience.len() == 0 {
            room.handle_time_unwatched(now);
        }
        if !was_stepping {
            self.handle_waiting(room, now, first);
        }
        self.stay.pin(room.has_recording());
        self.start_commit(room, now, false);
        // While the layout ticks, everything for a socket waits for the tick and goes in one write.
        self.deliver(room, ticked || self.audience.len() == 0 || room.next_tick(now).is_none());
        if ticked {
            metrics::histogram!(telemetry::TICK_SECONDS).record(now.elapsed());
            metrics::histogram!(telemetry::TICK_LATENESS).record(due.map(|due| now - due).unwrap_or_default());
        }
    }

    /// Takes no more than a queueful, so that a flood cannot put off the tick.
    fn handle_waiting(&mut self, room: &mut Room<Ticket>, now: Instant, mut first: Option<Message>) {
        for _ in 0..limits::ROOM_QUEUE {
            if room.is_stepping() {
                break;
            }
            let Some(message) = first.take().or_else(|| self.messages.try_recv().ok()) else { break };
            self.handle(room, now, message);
        }
    }

    pub(super) fn handle(&mut self, room: &mut Room<Ticket>, now: Instant, message: Message) {
        if !matches!(message, Message::Summary(_)) {
            self.last_wanted = now;
        }
        match message {
            Message::Order { order, ticket } => {
                let (author, mut order) = *order;
                let link = if let Ticket::Socket { link, .. } = ticket { Some(link) } else { None };
                if let (Some(link), Order::Command(Request { command: Command::SetArea { area }, .. })) = (link, &order)
                {
                    // The room still answers it, so that replies keep their order.
                    let set = room.world().and_then(|world| self.audience.set_area(link, Area::new(*area)?, world));
                    order = set.map_or_else(Order::Unreadable, |()| order);
                }
                room.handle_order(now, &author, link, order, ticket);
            }
            Message::Read(look) => look(&self.view(room)),
            Message::Summary(answer) => drop(answer.send(self.view(room).summary())),
            Message::Join(link, mut client) => {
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

    fn hear(&self, room: &mut Room<Ticket>, link: Link) {
        if let Some(member) = self.audience.member_at(link) {
            room.handle_live_link(member, link);
        }
    }

    /// The link's trains brake. A member who has reconnected before the old socket is missed is not away, though.
    fn lose(&self, room: &mut Room<Ticket>, now: Instant, link: Link) {
        room.handle_lost_link(now, link);
        let other = |member| self.audience.company.links(member).rfind(|&other| other != link);
        if let Some(other) = self.audience.member_at(link).and_then(other) {
            self.hear(room, other);
        }
    }

    fn start_commit(&mut self, room: &mut Room<Ticket>, now: Instant, everything: bool) {
        if let Some(commit) = room.poll_commit(now, everything) {
            self.commit = Some(self.layouts.store.commit(&self.id, self.stay.term.node, commit).boxed());
        }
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
            let with_frames = !room.is_stepping();
            self.audience.send(room.world_mut(), with_frames);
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
