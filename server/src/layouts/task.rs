//! The task that runs one layout. It connects a room to the clock, the store and the sockets, and replaces the room with
//! one from the store after a failed commit or a panic.

use std::{
    future::pending,
    panic::AssertUnwindSafe,
    pin::pin,
    sync::{Arc, LazyLock, atomic::Ordering},
    time::{Duration, Instant},
};

use futures_util::{FutureExt, future::BoxFuture};
use highball_protocol::{Code, Command, LayoutSummary, Problem, Request, limits};
use highball_sim::Link;
use tokio::{
    sync::mpsc,
    task::{block_in_place, spawn_blocking},
    time::sleep_until,
};
use tracing::Instrument;

use super::{Area, Layouts, Message, Stay, Ticket, View, audience::Audience, damage::Damage, unavailable};
use crate::{
    room::{self, Order, Outcome, Room},
    store, telemetry,
    ws::Goodbye,
};

/// Keeps a fault that recurs from using a whole core.
const RELOAD_PAUSE: Duration = Duration::from_millis(500);

/// Far above the ordinary turn of a layout with a thousand viewers.
const SLOW_TURN: Duration = Duration::from_millis(25);

/// Pieces, vehicles and cars. With more, a welcome or an edit alone can make a turn slow.
const LARGE: usize = 10_000;

pub(super) struct Task {
    id: String,
    layouts: Layouts,
    stay: Arc<Stay>,
    messages: mpsc::Receiver<Message>,
    audience: Audience,
    damage: Option<Damage>,
    commit: Option<BoxFuture<'static, Result<(), store::Error>>>,
    /// When a socket was last open, or anything asked.
    last_wanted: Instant,
    /// What has woken it, for the next room.
    waking: Option<Message>,
}

/// Why the task is over.
enum End {
    Deleted,
    /// The server is stopping, or the layout is for another node.
    Leaving,
}

impl Task {
    pub(super) fn new(id: String, layouts: Layouts, stay: Arc<Stay>, messages: mpsc::Receiver<Message>) -> Self {
        Self {
            id,
            layouts,
            stay,
            messages,
            audience: Audience::default(),
            damage: None,
            commit: None,
            last_wanted: Instant::now(),
            waking: None,
        }
    }

    /// A new layout comes with the order that gives it its world; any other is loaded.
    pub(super) async fn run(mut self, creation: Option<Message>) {
        let span = tracing::error_span!("layout", id = %self.id);
        let goodbye = match self.run_rooms(creation).instrument(span).await {
            End::Deleted => Goodbye::refused(Problem::new(Code::UnknownLayout, "the layout has been deleted")),
            End::Leaving if self.layouts.stopping.is_cancelled() => Goodbye::stopping(),
            End::Leaving => Goodbye::refused(unavailable()),
        };
        self.audience.dismiss_all(&goodbye);
        // A node that stops frees all its layouts at once, and until then they are unavailable and not unknown.
        if !self.layouts.stopping.is_cancelled() {
            self.messages.close();
            if self.stay.leave.is_cancelled() {
                // If this fails, the heartbeat starts the layout here again.
                let _ = self.layouts.store.hand_over(&self.id, self.stay.term.node, None).await;
            }
            self.unregister();
        }
    }

    async fn run_rooms(&mut self, mut creation: Option<Message>) -> End {
        let mut recording = None;
        loop {
            let mut room = match creation.take() {
                Some(order) => {
                    let mut room = Room::vacant(Instant::now());
                    self.handle(&mut room, Instant::now(), order);
                    room
                }
                None => match self.load().await {
                    Ok(room) => room,
                    Err(end) => return end,
                },
            };
            room.keep_recording(recording);
            self.audience.review_all(room.members());
            self.audience.links().for_each(|(member, link)| room.handle_live_link(member, link));
            let served = AssertUnwindSafe(self.serve(&mut room)).catch_unwind().await;
            let summary = matches!(served, Ok(Ok(None))).then(|| self.view(&room).summary());
            recording = room.rescue_recording();
            room.abandon().for_each(|ticket| self.answer(ticket, Err(unavailable())));
            match served {
                Ok(Ok(Some(end))) => return end,
                Ok(Ok(None)) => match self.sleep(summary.unwrap_or_default()).await {
                    Ok(()) => continue,
                    Err(end) => return end,
                },
                Ok(Err(store::Error::NotOwner)) => return End::Leaving,
                Ok(Err(error)) => tracing::error!(%error, "cannot commit; going back to the last commit"),
                Err(_) => tracing::error!("the layout hit a fault; going back to its last commit"),
            }
            metrics::counter!(telemetry::RELOADS).increment(1);
            // A commit that is still under way has to land, or fail, before the store is read.
            if let Some(commit) = self.commit.take() {
                let _ = commit.await;
            }
            if let Err(end) = self.refuse_for(RELOAD_PAUSE).await {
                self.layouts.left_unsaved.fetch_or(self.layouts.stopping.is_cancelled(), Ordering::Relaxed);
                return end;
            }
        }
    }

    async fn load(&mut self) -> Result<Room<Ticket>, End> {
        loop {
            let turn = tokio::select! {
                biased;
                () = self.stay.leave.cancelled() => return Err(End::Leaving),
                () = self.stay.asked.notified() => None,
                turn = self.layouts.unasked_loads.acquire() => turn.ok(),
            };
            let saved = self.layouts.store.load_as(&self.id, self.stay.term.node).await;
            drop(turn);
            match saved {
                Ok(Some(saved)) => {
                    // If building it panics, the hook has logged why.
                    if let Ok(room) = spawn_blocking(|| Room::restore(saved, Instant::now())).await {
                        room.world().err().inspect(|fault| tracing::error!("{fault}"));
                        return Ok(room);
                    }
                }
                Ok(None) => return Err(self.unregister()),
                Err(store::Error::NotOwner) => return Err(End::Leaving),
                Err(error) => tracing::error!(%error, "cannot read the layout; trying again"),
            }
            self.damage.get_or_insert_with(Damage::new);
            self.refuse_for(4 * RELOAD_PAUSE).await?;
        }
    }

    /// With no room, until anything but its summary is wanted.
    async fn sleep(&mut self, mut summary: LayoutSummary) -> Result<(), End> {
        summary.asleep = true;
        self.audience.welcome_again();
        while self.waking.is_none() {
            match self.stay.leave.run_until_cancelled(self.messages.recv()).await.flatten() {
                Some(Message::Summary(answer)) => drop(answer.send(summary.clone())),
                Some(message) => self.waking = Some(message),
                None => return Err(End::Leaving),
            }
        }
        Ok(())
    }

    fn bedtime(&self, room: &Room<Ticket>) -> Option<Instant> {
        let is_busy = self.audience.len() > 0 || room.is_stepping() || room.is_recording();
        self.layouts.sleep_after.filter(|_| !is_busy && room.world().is_ok()).map(|after| self.last_wanted + after)
    }

    fn view<'a>(&'a self, room: &'a Room<Ticket>) -> View<'a> {
        View { room, company: &self.audience.company, id: &self.id, clients: self.audience.len() }
    }

    fn unregister(&self) -> End {
        self.layouts.running.remove_if(&self.id, |_, layout| Arc::ptr_eq(&layout.stay, &self.stay));
        End::Deleted
    }

    /// Answers everything with `unavailable` for a while. Sockets stay, and are welcomed again by the next room.
    async fn refuse_for(&mut self, pause: Duration) -> Result<(), End> {
        let mut over = pin!(tokio::time::sleep(pause));
        self.waking.take().into_iter().for_each(|message| self.refuse(message));
        loop {
            self.audience.send_replies();
            tokio::select! {
                biased;
                () = self.stay.leave.cancelled() => return Err(End::Leaving),
                () = &mut over => return Ok(()),
                Some(message) = self.messages.recv() => self.refuse(message),
            }
        }
    }

    fn refuse(&mut self, message: Message) {
        match message {
            Message::Order { ticket, .. } => self.answer(ticket, Err(unavailable())),
            Message::Join(_, client) => client.outbox.close(&Goodbye::refused(unavailable())),
            Message::Leave { link, .. } => drop(self.audience.leave(link)),
            Message::Read(_) | Message::Summary(_) | Message::Drained | Message::Silent(_) | Message::Heard(_) => {}
        }
    }

    /// Gives no end if the layout is saved, and is to sleep.
    async fn serve(&mut self, room: &mut Room<Ticket>) -> Result<Option<End>, store::Error> {
        let mut leave = pin!(self.stay.leave.clone().cancelled_owned());
        let (mut first, mut is_slow) = (self.waking.take(), false);
        loop {
            if room.is_deleted() {
                // Before the answer, so that whoever has it can use the id again.
                let end = self.unregister();
                self.deliver(room, true);
                return Ok(Some(end));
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
                return self.save_everything(room).await.map(|()| None);
            }
            let timeout = room.poll_timeout(now, if self.audience.len() > 0 { now } else { next_batch(now) });
            let timeout = timeout.into_iter().chain(bedtime).min();
            tokio::select! {
                biased;
                () = &mut leave => return self.save_everything(room).await.map(|()| Some(End::Leaving)),
                committed = or_never(self.commit.as_mut()) => self.land(room, committed)?,
                () = or_never(timeout.map(wait_until)) => {}
                Some(message) = self.messages.recv(), if !room.is_stepping() => first = Some(message),
            }
        }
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

    fn handle(&mut self, room: &mut Room<Ticket>, now: Instant, message: Message) {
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
                match self.audience.require_seat(&client).and_then(|()| room.handle_arrival(&client.author)) {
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

    fn answer(&mut self, ticket: Ticket, outcome: Outcome) {
        let label = if outcome.is_ok() { "accepted" } else { "refused" };
        metrics::counter!(telemetry::COMMANDS, "outcome" => label).increment(1);
        match ticket {
            Ticket::Request(answer) => drop(answer.send(outcome)),
            Ticket::Socket { link, command_id } => self.audience.reply(link, command_id, outcome),
        }
    }

    /// A `step` that is still running is dropped whole: it has not been acknowledged.
    async fn save_everything(&mut self, room: &mut Room<Ticket>) -> Result<(), store::Error> {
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
