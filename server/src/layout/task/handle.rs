//! The handle through which requests reach a layout.

use std::{sync::Arc, time::Instant};

use highball_protocol::{Code, LayoutSummary, Problem, limits};
use highball_sim::SocketId;
use tokio::sync::{Semaphore, oneshot, watch};

use super::{
    inbox::Senders,
    lease::Placement,
    message::{ReplyTo, TaskMessage, View},
};
use crate::{
    identity::Author,
    layout::{
        broadcast::Subscriber,
        replies::{ReplyCache, SharedChunks},
        state::{Interruption, Order, Outcome},
    },
};

/// What a layout last said of itself, so that listing it never waits for its turn. None until it has first loaded.
pub(super) type PublishedSummary = Option<Result<LayoutSummary, Problem>>;

/// The way into one layout's task.
#[derive(Clone)]
pub(crate) struct Layout {
    pub(super) inbox: Senders,
    pub(crate) placement: Arc<Placement>,
    pub(super) summary_watch: watch::Receiver<PublishedSummary>,
    pub(crate) reply_chunks: Arc<SharedChunks>,
    pub(crate) reply_cache: Arc<ReplyCache>,
    /// Has one permit, so that one layout's owners cannot hold up everybody's uploads.
    pub(crate) upload: Arc<Semaphore>,
}

pub(crate) fn unavailable() -> Problem {
    Problem::new(Code::Unavailable, "the layout is not available just now; try again, with the same command id")
}

impl Layout {
    /// Gives up if the queue stays full.
    async fn send(&self, message: TaskMessage) -> Result<(), Problem> {
        self.inbox.for_message(&message).send_timeout(message, limits::QUEUE_TIMEOUT).await.map_err(|_| unavailable())
    }

    /// For a message that the layout must not miss, such as a lost driver.
    pub(crate) async fn tell(&self, message: TaskMessage) {
        let _ = self.inbox.for_message(&message).send(message).await;
    }

    /// Whether it can move to another node without being missed. Every socket, and every request under way, holds a handle.
    pub(crate) fn is_unused(&self) -> bool {
        self.inbox.orders.strong_count() == 1 && self.placement.is_quiet()
    }

    /// Resolves when the layout's task has ended.
    pub(crate) async fn ended(&self) {
        self.inbox.orders.closed().await;
    }

    /// Returns when the socket has joined or been turned away, so that none of its orders can come first.
    pub(crate) async fn join(&self, socket: SocketId, client: Subscriber) -> Result<(), Problem> {
        let (handled, wait) = oneshot::channel();
        self.send(TaskMessage::Join(socket, Box::new(client), handled)).await?;
        let _ = wait.await;
        Ok(())
    }

    /// Returns when the order is in the queue.
    pub(crate) async fn submit(&self, author: &Author, order: Order, reply_to: ReplyTo) -> Result<(), Problem> {
        let waiting = Interruption::comes_with(&order).then(Arc::default);
        if let Some(waiting) = &waiting {
            let interruption = Interruption::new(author, &order, Arc::downgrade(waiting));
            self.send(TaskMessage::Interrupt(Box::new(interruption))).await?;
        }
        self.send(TaskMessage::Order { order: Box::new((author.clone(), order)), reply_to, waiting }).await
    }

    /// Returns when the order has been stored, or refused.
    pub(crate) async fn order(&self, author: &Author, order: Order) -> Outcome {
        let (answer, outcome) = oneshot::channel();
        self.submit(author, order, ReplyTo::Request(answer)).await?;
        outcome.await.map_err(|_| unavailable())?
    }

    /// Unlike a read, it neither waits for a busy layout, nor wakes one, nor keeps it awake.
    pub(crate) async fn summary(&self) -> Result<LayoutSummary, Problem> {
        let summary = self.summary_watch.clone().wait_for(Option::is_some).await.ok().and_then(|seen| seen.clone());
        summary.filter(|_| self.placement.lease.holds(Instant::now())).unwrap_or_else(|| Err(unavailable()))
    }

    /// `look` runs between two ticks, so it has to be quick: for anything large, take a snapshot.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        look: impl FnOnce(&View) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let (answer, seen) = oneshot::channel();
        let look_if_wanted = move |view: &View| {
            if !answer.is_closed() {
                drop(answer.send(look(view)));
            }
        };
        self.send(TaskMessage::Read(Box::new(look_if_wanted))).await?;
        seen.await.map_err(|_| unavailable())?
    }
}
