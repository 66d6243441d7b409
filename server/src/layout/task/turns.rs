//! Connects a layout's state to the clock, the store and the sockets, turn by turn.

use std::{
    future::pending,
    pin::pin,
    sync::LazyLock,
    time::{Duration, Instant},
};

use highball_protocol::{Command, Request, limits};
use highball_sim::SocketId;
use tokio::time::sleep_until;

use super::{
    End, Served, Task,
    host::HostError,
    inbox::{Inbox, MessageQueue},
    message::{ReplyTo, TaskMessage},
    pace::{BUDGET, Pace, Turn},
};
use crate::{
    clock::unix_time,
    layout::{
        broadcast::Area,
        state::{LayoutState, Notice, Order, Outcome},
    },
    socket::Goodbye,
    telemetry::{self, Counted},
};

/// Pieces, vehicles and cars. With more, a checkpoint or a keyframe alone can make a turn slow.
const LARGE: usize = 10_000;

impl Task {
    pub(super) async fn serve(&mut self, state: &mut LayoutState<ReplyTo>) -> Result<Served, HostError> {
        let mut leave = pin!(self.placement.leave.clone().cancelled_owned());
        let mut pace = Pace::default();
        loop {
            if state.is_deleted() {
                // Before the answer, so that whoever has it can use the id again.
                let end = self.unregister();
                self.deliver(state, true);
                return Ok(Served::Ended(end));
            }
            let mut now = Instant::now();
            let is_quick = pace.expects_quick(now)
                && self.inbox.is_empty(self.holds_orders(state, &pace, now).is_none())
                && !state.is_busy()
                && !is_large(state);
            if !is_quick {
                self.own_thread.take().await;
                now = Instant::now();
            }
            if !self.placement.lease.holds(now) {
                self.refuse_one();
                return Err(HostError::Failed("this node's lease has run out".into()));
            }
            let ended = self.turn(state, &mut pace, now, is_quick);

            let clip_time = self.tend_clips(state, now);
            let sleep_time = self.sleep_time(state);
            if sleep_time.is_some_and(|sleep_time| sleep_time <= now) {
                return self.save_everything(state).await.map(|()| Served::Idle(self.view(state).summary().into()));
            }
            let held = self.holds_orders(state, &pace, ended);
            let timeout = state.poll_timeout(now, if self.broadcaster.len() > 0 { now } else { next_batch(now) });
            let timeout = timeout.into_iter().chain(sleep_time).chain(held).chain(clip_time).min();
            tokio::select! {
                biased;
                () = &mut leave => return self.save_everything(state).await.map(|()| Served::Ended(End::Leaving)),
                committed = or_never(self.commit.as_mut()) => self.finish_commit(state, committed)?,
                stored = or_never(self.clip_writer.write.as_mut()) => self.finish_clips(stored),
                () = or_never(timeout.map(wait_until)) => {}
                () = self.inbox.arrival(held.is_none()) => {}
            }
        }
    }

    fn sleep_time(&self, state: &LayoutState<ReplyTo>) -> Option<Instant> {
        let after = self.context.sleep_after?;
        (self.broadcaster.len() == 0 && state.can_sleep()).then(|| self.last_wanted + after)
    }

    /// If orders have to wait, when to look again.
    fn holds_orders(&self, state: &LayoutState<ReplyTo>, pace: &Pace, now: Instant) -> Option<Instant> {
        let is_tick_due = self.broadcaster.len() > 0 && state.next_tick(now).is_some_and(|due| due <= now);
        if state.is_busy() { Some(now) } else { pace.holds_orders(now, is_tick_due, state.is_behind(now)) }
    }

    /// One that has to be quick leaves any message for the next. Gives the time at which it ended.
    fn turn(&mut self, state: &mut LayoutState<ReplyTo>, pace: &mut Pace, now: Instant, is_quick: bool) -> Instant {
        // Asked first, so that a step that ends now gets its commit and its frame before the next can begin.
        let takes_orders = self.holds_orders(state, pace, now).is_none();
        let due = state.next_tick(now);
        // The layout would drop the ticks that slow orders have made late, if it saw their commit as overdue.
        let awaits_commit = !takes_orders && !state.is_busy() && state.is_behind(now);
        let ticked = !awaits_commit && self.pass_time(state, now);
        if ticked {
            pace.note_tick();
        }
        let had_messages = !is_quick && self.handle_waiting(state, pace, now, takes_orders);
        self.placement.pin(state.world.has_recording());
        if self.start_commit(state, now, false) || !is_quick {
            self.publish_summary(Ok(self.view(state).summary()));
        }
        // While the layout ticks, everything for a socket waits for the tick and goes in one write.
        self.deliver(state, ticked || self.broadcaster.len() == 0 || state.next_tick(now).is_none());

        let (ended, is_typical) = (Instant::now(), due.is_none_or(|due| due <= now));
        pace.note_turn(Turn { began: now, ended, sockets: self.broadcaster.len(), had_messages, is_typical });
        if ticked {
            metrics::histogram!(telemetry::TICK_SECONDS).record(ended - now);
            metrics::histogram!(telemetry::TICK_LATENESS).record(due.map(|due| now - due).unwrap_or_default());
        }
        ended
    }

    /// Says whether a tick was run that needs a frame.
    fn pass_time(&self, state: &mut LayoutState<ReplyTo>, now: Instant) -> bool {
        let ticked = self.broadcaster.len() > 0 && state.handle_time(now);
        if self.broadcaster.len() == 0 {
            state.handle_time_unwatched(now);
        }
        while state.is_stepping() && now.elapsed() < BUDGET {
            state.handle_time(now);
        }
        ticked
    }

    /// Each queue has a budget, so that a flood in one puts off neither the other nor the tick. Says whether anything came.
    fn handle_waiting(
        &mut self,
        state: &mut LayoutState<ReplyTo>,
        pace: &mut Pace,
        now: Instant,
        takes_orders: bool,
    ) -> bool {
        let mut had_messages = false;
        // Says whether it ran out of time.
        let mut handle_queue = |queue: fn(&mut Inbox) -> &mut MessageQueue, stops_when_busy: bool| {
            let began = Instant::now();
            while !(stops_when_busy && state.is_busy())
                && let Some(message) = queue(&mut self.inbox).take()
            {
                had_messages = true;
                self.handle(state, now, message);
                if began.elapsed() >= BUDGET {
                    return true;
                }
            }
            false
        };
        if takes_orders && handle_queue(|inbox| &mut inbox.orders, true) {
            pace.note_overrun(Instant::now());
        }
        handle_queue(|inbox| &mut inbox.reads, false);
        had_messages
    }

    pub(super) fn handle(&mut self, state: &mut LayoutState<ReplyTo>, now: Instant, message: TaskMessage) {
        self.last_wanted = now;
        match message {
            TaskMessage::Order { order, reply_to, waiting } => {
                drop(waiting);
                let (author, mut order) = *order;
                let socket = if let ReplyTo::Socket { socket, .. } = reply_to { Some(socket) } else { None };
                if let (Some(socket), Order::Command(Request { command: Command::SetArea { area }, .. })) =
                    (socket, &order)
                {
                    // The layout still answers it, so that replies keep their order.
                    let set =
                        state.world().and_then(|world| self.broadcaster.set_area(socket, Area::new(*area)?, world));
                    order = set.map_or_else(Order::Unreadable, |()| order);
                }
                state.set_time(unix_time());
                state.handle_order(now, &author, socket, order, reply_to);
            }
            TaskMessage::Read(look) => look(&self.view(state)),
            TaskMessage::Interrupt(interruption) => state.handle_interruption(now, *interruption),
            TaskMessage::Join(socket, mut client, _handled) => {
                let admitted = state.handle_arrival(&client.author);
                match admitted.and_then(|member| self.broadcaster.make_room(&client).map(|()| member)) {
                    Ok(member) => {
                        client.member = member;
                        self.broadcaster.join(socket, *client);
                        self.regain_socket(state, socket);
                    }
                    Err(problem) => client.outbox.close(&Goodbye::refused(problem)),
                }
            }
            TaskMessage::Drained => {}
            TaskMessage::Heard(socket) => self.regain_socket(state, socket),
            TaskMessage::Silent(socket) => self.lose_socket(state, now, socket),
            TaskMessage::Leave { socket, on_purpose } => {
                if on_purpose {
                    state.handle_ended_socket(socket);
                }
                self.lose_socket(state, now, socket);
                self.broadcaster.leave(socket);
            }
        }
    }

    fn regain_socket(&self, state: &mut LayoutState<ReplyTo>, socket: SocketId) {
        if let Some(member) = self.broadcaster.member_at(socket) {
            state.handle_live_socket(member, socket);
        }
    }

    /// The socket's trains brake. A member who has reconnected before the old socket is missed is not away, though.
    fn lose_socket(&self, state: &mut LayoutState<ReplyTo>, now: Instant, socket: SocketId) {
        state.handle_lost_socket(now, socket);
        let other = |member| self.broadcaster.presence.sockets(member).rfind(|&other| other != socket);
        if let Some(other) = self.broadcaster.member_at(socket).and_then(other) {
            self.regain_socket(state, other);
        }
    }

    /// Says whether one was due.
    fn start_commit(&mut self, state: &mut LayoutState<ReplyTo>, now: Instant, everything: bool) -> bool {
        let Some(commit) = state.poll_commit(now, everything) else { return false };
        self.commit = Some(self.host.commit(commit));
        true
    }

    fn finish_commit(
        &mut self,
        state: &mut LayoutState<ReplyTo>,
        committed: Result<(), HostError>,
    ) -> Result<(), HostError> {
        self.commit = None;
        if committed.is_err() {
            metrics::counter!(telemetry::COMMIT_FAILURES).increment(1);
        }
        committed.map(|()| state.handle_committed())
    }

    fn deliver(&mut self, state: &mut LayoutState<ReplyTo>, to_sockets: bool) {
        for notice in state.poll_notices() {
            match notice {
                Notice::WorldReplaced => {
                    self.damage = state.world().is_err().then(|| Counted::new(telemetry::DAMAGED));
                    self.broadcaster.welcome_again();
                }
                Notice::MemberChanged(member) => self.broadcaster.review(&member, state.members()),
            }
        }
        for (reply_to, outcome) in state.poll_answers() {
            self.answer(reply_to, outcome);
        }
        if to_sockets {
            let with_frames = !state.is_stepping() || self.broadcaster.awaits_welcome();
            self.broadcaster.send(state.world_mut(), with_frames);
            if self.inbox.orders.is_empty() || state.is_busy() {
                self.broadcaster.end_burst();
            }
        }
    }

    pub(super) fn answer(&mut self, reply_to: ReplyTo, outcome: Outcome) {
        let label = if outcome.is_ok() { "accepted" } else { "refused" };
        metrics::counter!(telemetry::COMMANDS, "outcome" => label).increment(1);
        match reply_to {
            ReplyTo::Request(answer) => drop(answer.send(outcome)),
            ReplyTo::Socket { socket, command_id } => self.broadcaster.reply(socket, command_id, outcome),
        }
    }

    /// A `step` or a deal that is still running is dropped whole: it has not been acknowledged.
    async fn save_everything(&mut self, state: &mut LayoutState<ReplyTo>) -> Result<(), HostError> {
        if is_large(state) {
            self.own_thread.take().await;
        }
        if !state.is_busy() {
            state.handle_time_unwatched(Instant::now());
        }
        loop {
            self.start_commit(state, Instant::now(), true);
            let Some(commit) = self.commit.as_mut() else { break };
            let committed = commit.await;
            self.finish_commit(state, committed)?;
        }
        self.deliver(state, true);
        Ok(())
    }
}

pub(super) fn is_large(state: &LayoutState<ReplyTo>) -> bool {
    state.world().is_ok_and(|world| world.track().len() + world.vehicles() + world.cars() > LARGE)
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
