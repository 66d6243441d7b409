//! The registry of the layouts that this node runs, and the handle through which requests reach one.

mod area;
mod audience;
mod chart;
mod company;
mod damage;
mod inbox;
mod load;
mod news;
mod placing;
mod task;
mod term;

use std::{
    sync::{
        Arc, RwLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

pub(crate) use area::Area;
pub(crate) use audience::Client;
use company::Company;
use dashmap::DashMap;
use highball_protocol::{Code, LayoutSummary, Problem, limits};
use highball_sim::{SocketId, World};
use inbox::Senders;
pub(crate) use load::Load;
pub(crate) use placing::Place;
use term::Stay;
pub(crate) use term::Term;
use tokio::sync::{Semaphore, oneshot, watch};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    auth::Author,
    replies::{Latest, NodeBytes, Parts},
    room::{Interruption, Order, Outcome, Room},
    store::{self, Store},
};

/// After a start or a takeover there are many layouts to load. One that somebody asks for waits behind only so many others.
const UNASKED_LOADS: usize = 4;

#[derive(Clone)]
pub(crate) struct Layouts {
    running: Arc<DashMap<String, Layout>>,
    term: Arc<RwLock<Arc<Term>>>,
    store: Store,
    unasked_loads: Arc<Semaphore>,
    tasks: TaskTracker,
    stopping: CancellationToken,
    left_unsaved: Arc<AtomicBool>,
    sleep_after: Option<Duration>,
    reply_bytes: NodeBytes,
}

/// What a layout last said of itself, so that listing it never waits for its turn. None until it has first loaded.
type Listing = Option<Result<LayoutSummary, Problem>>;

/// The way into one layout's task.
#[derive(Clone)]
pub(crate) struct Layout {
    inbox: Senders,
    stay: Arc<Stay>,
    listing: watch::Receiver<Listing>,
    pub(crate) reply_parts: Arc<Parts>,
    pub(crate) latest_replies: Arc<Latest>,
    /// Has one permit, so that one layout's owners cannot hold up everybody's uploads.
    pub(crate) upload: Arc<Semaphore>,
}

/// Kept small, since an idle layout's queue holds room for dozens.
pub(crate) enum Message {
    Order {
        order: Box<(Author, Order)>,
        ticket: Ticket,
        /// Keeps the order's interruption in force.
        waiting: Option<Arc<()>>,
    },
    Interrupt(Box<Interruption>),
    Read(Box<dyn FnOnce(&View) + Send>),
    /// The sender is dropped when this has been handled.
    Join(SocketId, Box<Client>, oneshot::Sender<()>),
    /// The socket has taken all that was waiting for it, so it can have the keyframe or welcome that it missed.
    Drained,
    Silent(SocketId),
    /// A silent socket has spoken.
    Heard(SocketId),
    Leave {
        link: SocketId,
        on_purpose: bool,
    },
}

/// Where an order's answer goes.
pub(crate) enum Ticket {
    Request(oneshot::Sender<Outcome>),
    Socket { link: SocketId, command_id: Option<String> },
}

/// What a read can see.
pub(crate) struct View<'a> {
    pub(crate) room: &'a Room<Ticket>,
    pub(crate) company: &'a Company,
    id: &'a str,
    clients: usize,
}

impl View<'_> {
    pub(crate) fn summary(&self) -> LayoutSummary {
        let mut summary = self.room.world().map(World::summary).unwrap_or_default();
        (summary.id, summary.clients, summary.fault) = (self.id.to_owned(), self.clients, self.room.world().err());
        summary.paused |= summary.fault.is_some();
        summary.open = self.room.members().is_open;
        summary
    }
}

pub(crate) fn unavailable() -> Problem {
    Problem::new(Code::Unavailable, "the layout is not available just now; try again, with the same command id")
}

impl Layouts {
    /// A node that has the database to itself starts every stored layout. In a cluster, the heartbeat starts them.
    pub(crate) async fn start(
        store: Store,
        stopping: CancellationToken,
        sleep_after: Option<Duration>,
    ) -> Result<Self, store::Error> {
        let term = Term::new(None, Instant::now(), &stopping);
        let layouts = Self {
            running: Arc::default(),
            term: Arc::new(term.clone().into()),
            store,
            unasked_loads: Arc::new(Semaphore::new(UNASKED_LOADS)),
            tasks: TaskTracker::new(),
            stopping,
            left_unsaved: Arc::default(),
            sleep_after,
            reply_bytes: NodeBytes::default(),
        };
        if !layouts.store.is_shared() {
            layouts.store.layout_ids().await?.iter().for_each(|id| drop(layouts.run(id, &term)));
        }
        Ok(layouts)
    }

    /// Of those that this node runs.
    pub(crate) fn count(&self) -> usize {
        let node = self.term().node;
        self.running.iter().filter(|layout| layout.stay.term.node == node).count()
    }

    /// `first` gives it its world. Returns when the new layout is stored.
    pub(crate) async fn create(&self, id: &str, author: Author, first: Order) -> Outcome {
        if self.count() >= limits::LAYOUTS {
            return Err(Problem::new(Code::TooMany, format!("a node may hold at most {} layouts", limits::LAYOUTS)));
        }
        let (answer, outcome) = oneshot::channel();
        let first = Message::Order { order: Box::new((author, first)), ticket: Ticket::Request(answer), waiting: None };
        if !matches!(self.locate(id).await?, Place::Nowhere) || self.spawn(id, &self.term(), Some(first)).is_err() {
            return Err(taken(id));
        }
        let outcome = outcome.await.map_err(|_| unavailable())?;
        // Another node may have been quicker.
        let is_anothers = |owner: Option<store::Node>| owner.is_some_and(|owner| Some(owner.id) != self.term().node);
        if outcome.is_err() && self.store.owner(id).await?.is_some_and(is_anothers) { Err(taken(id)) } else { outcome }
    }

    /// Waits for every layout to end, once the server is stopping. Says whether all were saved.
    pub(crate) async fn stopped(&self) -> bool {
        self.tasks.close();
        self.tasks.wait().await;
        !self.left_unsaved.load(Ordering::Relaxed)
    }
}

fn taken(id: &str) -> Problem {
    Problem::new(Code::LayoutExists, format!("the id {id} is taken; choose another"))
}

impl Layout {
    /// Gives up if the queue stays full.
    async fn send(&self, message: Message) -> Result<(), Problem> {
        self.inbox.for_message(&message).send_timeout(message, limits::QUEUE_TIMEOUT).await.map_err(|_| unavailable())
    }

    /// For news that the layout must not miss, such as a lost driver.
    pub(crate) async fn tell(&self, message: Message) {
        let _ = self.inbox.for_message(&message).send(message).await;
    }

    /// Resolves when the layout's task has ended.
    pub(crate) async fn ended(&self) {
        self.inbox.orders.closed().await;
    }

    /// Returns when the socket has joined or been turned away, so that none of its orders can come first.
    pub(crate) async fn join(&self, link: SocketId, client: Client) -> Result<(), Problem> {
        let (handled, wait) = oneshot::channel();
        self.send(Message::Join(link, Box::new(client), handled)).await?;
        let _ = wait.await;
        Ok(())
    }

    /// Returns when the order is in the queue.
    pub(crate) async fn submit(&self, author: &Author, order: Order, ticket: Ticket) -> Result<(), Problem> {
        let waiting = Interruption::comes_with(&order).then(Arc::default);
        if let Some(waiting) = &waiting {
            self.send(Message::Interrupt(Box::new(Interruption::new(author, &order, Arc::downgrade(waiting))))).await?;
        }
        self.send(Message::Order { order: Box::new((author.clone(), order)), ticket, waiting }).await
    }

    /// Returns when the order has been stored, or refused.
    pub(crate) async fn order(&self, author: &Author, order: Order) -> Outcome {
        let (answer, outcome) = oneshot::channel();
        self.submit(author, order, Ticket::Request(answer)).await?;
        outcome.await.map_err(|_| unavailable())?
    }

    /// Unlike a read, it neither waits for a busy layout, nor wakes one, nor keeps it awake.
    pub(crate) async fn summary(&self) -> Result<LayoutSummary, Problem> {
        let listing = self.listing.clone().wait_for(Option::is_some).await.ok().and_then(|listing| listing.clone());
        listing.filter(|_| self.stay.term.holds(Instant::now())).unwrap_or_else(|| Err(unavailable()))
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
        self.send(Message::Read(Box::new(look_if_wanted))).await?;
        seen.await.map_err(|_| unavailable())?
    }
}
