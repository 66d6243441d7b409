//! The task that runs one layout. It loads the layout's state from the store, and does so again after a failed commit, a panic
//! or a sleep.

mod clip_storing;
mod handle;
mod host;
mod inbox;
mod lease;
mod message;
mod own_thread;
mod pace;
mod turns;

use std::{
    panic::AssertUnwindSafe,
    pin::pin,
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use clip_storing::ClipWriter;
use futures_util::{FutureExt, future::BoxFuture};
use handle::PublishedSummary;
pub(crate) use handle::{Layout, unavailable};
use highball_protocol::{Code, LayoutSummary, Problem};
pub(crate) use host::{Host, HostError, TaskContext};
use inbox::Inbox;
pub(crate) use lease::{Lease, NodeId, Placement};
pub(crate) use message::{ReplyTo, TaskMessage, View};
use own_thread::OwnThread;
use tokio::sync::{Semaphore, watch};
use tracing::Instrument;

use super::{
    broadcast::Broadcaster,
    look_back::WaitingClips,
    replies::{ReplyCache, SharedChunks},
    state::LayoutState,
};
use crate::{
    background::Job,
    socket::Goodbye,
    telemetry::{self, Counted},
};

/// Keeps a fault that recurs from using a whole core.
const RELOAD_PAUSE: Duration = Duration::from_millis(500);

pub(crate) struct Task {
    id: String,
    host: Box<dyn Host>,
    context: TaskContext,
    placement: Arc<Placement>,
    inbox: Inbox,
    summary_watch: watch::Sender<PublishedSummary>,
    own_thread: Arc<OwnThread>,
    broadcaster: Broadcaster,
    /// While the layout cannot be loaded.
    damage: Option<Counted>,
    commit: Option<BoxFuture<'static, Result<(), HostError>>>,
    clips: WaitingClips,
    clip_writer: ClipWriter,
    /// When a socket was last open, or anything asked.
    last_wanted: Instant,
}

/// Why the task is over.
enum End {
    Deleted,
    /// The server is stopping, or the layout is for another node.
    Leaving,
}

/// Why a layout's state is dropped, with everything saved.
enum Served {
    Ended(End),
    Idle(Box<LayoutSummary>),
}

impl Task {
    /// With the way into it.
    pub(crate) fn new(
        id: String,
        host: Box<dyn Host>,
        context: TaskContext,
        placement: Arc<Placement>,
    ) -> (Layout, Self) {
        let ((senders, inbox), (summary_watch, summary_receiver)) = (Inbox::new(), watch::channel(None));
        let reply_chunks = SharedChunks::new(context.reply_bytes.clone());
        let layout = Layout {
            inbox: senders,
            placement: placement.clone(),
            summary_watch: summary_receiver,
            reply_cache: ReplyCache::new(reply_chunks.clone()),
            reply_chunks: reply_chunks.clone(),
            upload: Arc::new(Semaphore::new(1)),
        };
        let task = Self {
            id,
            host,
            context,
            placement,
            inbox,
            summary_watch,
            own_thread: Arc::default(),
            broadcaster: Broadcaster::new(reply_chunks),
            damage: None,
            commit: None,
            clips: WaitingClips::default(),
            clip_writer: ClipWriter::default(),
            last_wanted: Instant::now(),
        };
        (layout, task)
    }

    /// A new layout comes with the order that gives it its world; any other is loaded.
    pub(crate) fn run(self, creation: Option<TaskMessage>) -> impl Future<Output = ()> {
        self.own_thread.clone().host(Box::pin(self.run_to_end(creation)))
    }

    async fn run_to_end(mut self, creation: Option<TaskMessage>) {
        let span = tracing::error_span!("layout", id = %self.id);
        let goodbye = match self.load_and_serve(creation).instrument(span).await {
            End::Deleted => Goodbye::refused(Problem::new(Code::UnknownLayout, "the layout has been deleted")),
            End::Leaving if self.context.stopping.is_cancelled() => Goodbye::stopping(),
            End::Leaving => Goodbye::refused(unavailable()),
        };
        self.broadcaster.disconnect_all(&goodbye);
        // A node that stops frees all its layouts at once, and until then they are unavailable and not unknown.
        if !self.context.stopping.is_cancelled() {
            self.inbox.close();
            if self.placement.leave.is_cancelled() {
                self.host.give_up().await;
            }
            self.unregister();
        }
    }

    async fn load_and_serve(&mut self, mut creation: Option<TaskMessage>) -> End {
        let mut recording = None;
        loop {
            let mut state = match creation.take() {
                Some(order) => {
                    let mut state = LayoutState::vacant(Instant::now());
                    self.handle(&mut state, Instant::now(), order);
                    state
                }
                None => match self.load().await {
                    Ok(state) => state,
                    Err(end) => return end,
                },
            };
            state.world.keep_recording(recording);
            self.broadcaster.review_all(state.members());
            self.broadcaster.sockets().for_each(|(member, socket)| state.handle_live_socket(member, socket));
            let served = AssertUnwindSafe(self.serve(&mut state)).catch_unwind().await;
            recording = state.world.rescue_recording();
            self.end_clip(&mut state);
            if turns::is_large(&state) {
                self.own_thread.take().await;
            }
            state.abandon().for_each(|reply_to| self.answer(reply_to, Err(unavailable())));
            if let Ok(Ok(Served::Idle(_) | Served::Ended(End::Leaving))) = served {
                self.store_all_clips().await;
            }
            self.clip_writer = ClipWriter::default();
            match served {
                Ok(Ok(Served::Ended(end))) => return end,
                Ok(Ok(Served::Idle(summary))) => match self.sleep(*summary).await {
                    Ok(()) => continue,
                    Err(end) => return end,
                },
                Ok(Err(HostError::NotOwner)) => return End::Leaving,
                Ok(Err(HostError::Failed(error))) => {
                    tracing::error!(%error, "cannot commit; going back to the last commit")
                }
                Err(_) => tracing::error!("the layout hit a fault; going back to its last commit"),
            }
            self.publish_summary(Err(unavailable()));
            metrics::counter!(telemetry::RELOADS).increment(1);
            // A commit that is still under way has to land, or fail, before the store is read.
            if let Some(commit) = self.commit.take() {
                let _ = commit.await;
            }
            if let Err(end) = self.refuse_for(RELOAD_PAUSE).await {
                self.context.left_unsaved.fetch_or(self.context.stopping.is_cancelled(), Ordering::Relaxed);
                return end;
            }
        }
    }

    async fn load(&mut self) -> Result<LayoutState<ReplyTo>, End> {
        loop {
            match self.host.load().await {
                Ok(Some(saved)) => {
                    self.clips.follow(saved.last_clip);
                    // If building it panics, the hook has logged why.
                    if let Ok(state) = Job::of_node().run(|| LayoutState::restore(saved, Instant::now())).await {
                        state.world().err().inspect(|fault| tracing::error!("{fault}"));
                        return Ok(state);
                    }
                }
                Ok(None) => return Err(self.unregister()),
                Err(HostError::NotOwner) => return Err(End::Leaving),
                Err(HostError::Failed(error)) => tracing::error!(%error, "cannot read the layout; trying again"),
            }
            self.damage.get_or_insert_with(|| Counted::new(telemetry::DAMAGED));
            self.publish_summary(Err(unavailable()));
            self.refuse_for(4 * RELOAD_PAUSE).await?;
        }
    }

    /// With no state in memory, until anything is wanted of it.
    async fn sleep(&mut self, mut summary: LayoutSummary) -> Result<(), End> {
        summary.asleep = true;
        self.publish_summary(Ok(summary));
        self.broadcaster.welcome_again();
        self.placement.leave.run_until_cancelled(self.inbox.arrival(true)).await.ok_or(End::Leaving)
    }

    fn publish_summary(&self, summary: Result<LayoutSummary, Problem>) {
        self.summary_watch.send_replace(Some(summary));
    }

    fn view<'a>(&'a self, state: &'a LayoutState<ReplyTo>) -> View<'a> {
        let Self { broadcaster, clips, id, .. } = self;
        View { state, presence: &broadcaster.presence, clips, id, clients: broadcaster.len() }
    }

    fn unregister(&self) -> End {
        self.host.unregister();
        End::Deleted
    }

    /// Answers everything with `unavailable` for a while. Sockets stay, and are welcomed again after the next load.
    async fn refuse_for(&mut self, pause: Duration) -> Result<(), End> {
        let mut over = pin!(tokio::time::sleep(pause));
        loop {
            self.broadcaster.send_replies();
            tokio::select! {
                biased;
                () = self.placement.leave.cancelled() => return Err(End::Leaving),
                () = &mut over => return Ok(()),
                () = self.inbox.arrival(true) => self.refuse_one(),
            }
        }
    }

    fn refuse_one(&mut self) {
        let Some(message) = self.inbox.take_any() else { return };
        match message {
            TaskMessage::Order { reply_to, .. } => self.answer(reply_to, Err(unavailable())),
            TaskMessage::Join(_, client, _handled) => client.outbox.close(&Goodbye::refused(unavailable())),
            TaskMessage::Leave { socket, .. } => drop(self.broadcaster.leave(socket)),
            TaskMessage::Read(_)
            | TaskMessage::Interrupt(_)
            | TaskMessage::Drained
            | TaskMessage::Silent(_)
            | TaskMessage::Heard(_) => {}
        }
    }
}
