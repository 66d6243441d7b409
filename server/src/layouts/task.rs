//! The task that runs one layout. It gives the layout a room, and another from the store after a failed commit, a panic
//! or a sleep.

mod own_thread;
mod pace;
mod serving;

use std::{
    panic::AssertUnwindSafe,
    pin::pin,
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use futures_util::{FutureExt, future::BoxFuture};
use highball_protocol::{Code, LayoutSummary, Problem};
use own_thread::OwnThread;
use tokio::sync::{Semaphore, watch};
use tracing::Instrument;

use super::{
    Layout, Layouts, Listing, Message, Stay, Ticket, View, audience::Audience, damage::Damage, inbox::Inbox,
    unavailable,
};
use crate::{
    background::Job,
    replies::{Latest, Parts},
    room::Room,
    store, telemetry,
    ws::Goodbye,
};

/// Keeps a fault that recurs from using a whole core.
const RELOAD_PAUSE: Duration = Duration::from_millis(500);

pub(super) struct Task {
    id: String,
    layouts: Layouts,
    stay: Arc<Stay>,
    inbox: Inbox,
    listing: watch::Sender<Listing>,
    own_thread: Arc<OwnThread>,
    audience: Audience,
    damage: Option<Damage>,
    commit: Option<BoxFuture<'static, Result<(), store::Error>>>,
    /// When a socket was last open, or anything asked.
    last_wanted: Instant,
}

/// Why the task is over.
enum End {
    Deleted,
    /// The server is stopping, or the layout is for another node.
    Leaving,
}

/// Why a room is given up, with everything saved.
enum Served {
    Ended(End),
    Sleepy(Box<LayoutSummary>),
}

impl Task {
    /// With the way into it.
    pub(super) fn new(id: String, layouts: Layouts, stay: Arc<Stay>) -> (Layout, Self) {
        let ((senders, inbox), (listing, listed)) = (Inbox::new(), watch::channel(None));
        let reply_parts = Parts::new(layouts.reply_bytes.clone());
        let layout = Layout {
            inbox: senders,
            stay: stay.clone(),
            listing: listed,
            latest_replies: Latest::new(reply_parts.clone()),
            reply_parts: reply_parts.clone(),
            upload: Arc::new(Semaphore::new(1)),
        };
        let task = Self {
            id,
            layouts,
            stay,
            inbox,
            listing,
            own_thread: Arc::default(),
            audience: Audience::new(reply_parts),
            damage: None,
            commit: None,
            last_wanted: Instant::now(),
        };
        (layout, task)
    }

    /// A new layout comes with the order that gives it its world; any other is loaded.
    pub(super) fn run(self, creation: Option<Message>) -> impl Future<Output = ()> {
        self.own_thread.clone().host(Box::pin(self.run_to_end(creation)))
    }

    async fn run_to_end(mut self, creation: Option<Message>) {
        let span = tracing::error_span!("layout", id = %self.id);
        let goodbye = match self.run_rooms(creation).instrument(span).await {
            End::Deleted => Goodbye::refused(Problem::new(Code::UnknownLayout, "the layout has been deleted")),
            End::Leaving if self.layouts.stopping.is_cancelled() => Goodbye::stopping(),
            End::Leaving => Goodbye::refused(unavailable()),
        };
        self.audience.dismiss_all(&goodbye);
        // A node that stops frees all its layouts at once, and until then they are unavailable and not unknown.
        if !self.layouts.stopping.is_cancelled() {
            self.inbox.close();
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
            recording = room.rescue_recording();
            if serving::is_large(&room) {
                self.own_thread.take().await;
            }
            room.abandon().for_each(|ticket| self.answer(ticket, Err(unavailable())));
            match served {
                Ok(Ok(Served::Ended(end))) => return end,
                Ok(Ok(Served::Sleepy(summary))) => match self.sleep(*summary).await {
                    Ok(()) => continue,
                    Err(end) => return end,
                },
                Ok(Err(store::Error::NotOwner)) => return End::Leaving,
                Ok(Err(error)) => tracing::error!(%error, "cannot commit; going back to the last commit"),
                Err(_) => tracing::error!("the layout hit a fault; going back to its last commit"),
            }
            self.list(Err(unavailable()));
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
                    if let Ok(room) = Job::of_node().run(|| Room::restore(saved, Instant::now())).await {
                        room.world().err().inspect(|fault| tracing::error!("{fault}"));
                        return Ok(room);
                    }
                }
                Ok(None) => return Err(self.unregister()),
                Err(store::Error::NotOwner) => return Err(End::Leaving),
                Err(error) => tracing::error!(%error, "cannot read the layout; trying again"),
            }
            self.damage.get_or_insert_with(Damage::new);
            self.list(Err(unavailable()));
            self.refuse_for(4 * RELOAD_PAUSE).await?;
        }
    }

    /// With no room, until anything is wanted of it.
    async fn sleep(&mut self, mut summary: LayoutSummary) -> Result<(), End> {
        summary.asleep = true;
        self.list(Ok(summary));
        self.audience.welcome_again();
        self.stay.leave.run_until_cancelled(self.inbox.arrival(true)).await.ok_or(End::Leaving)
    }

    fn list(&self, summary: Result<LayoutSummary, Problem>) {
        self.listing.send_replace(Some(summary));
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
        loop {
            self.audience.send_replies();
            tokio::select! {
                biased;
                () = self.stay.leave.cancelled() => return Err(End::Leaving),
                () = &mut over => return Ok(()),
                () = self.inbox.arrival(true) => self.refuse_one(),
            }
        }
    }

    fn refuse_one(&mut self) {
        let Some(message) = self.inbox.take_any() else { return };
        match message {
            Message::Order { ticket, .. } => self.answer(ticket, Err(unavailable())),
            Message::Join(_, client, _handled) => client.outbox.close(&Goodbye::refused(unavailable())),
            Message::Leave { link, .. } => drop(self.audience.leave(link)),
            Message::Read(_) | Message::Interrupt(_) | Message::Drained | Message::Silent(_) | Message::Heard(_) => {}
        }
    }
}
