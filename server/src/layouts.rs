//! The registry of running layouts, and the handle through which requests reach one.

mod area;
mod audience;
mod chart;
mod company;
mod load;
mod news;
mod task;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

pub(crate) use area::Area;
pub(crate) use audience::Client;
use company::Company;
use dashmap::{DashMap, Entry};
use highball_protocol::{Code, LayoutSummary, Problem, limits};
use highball_sim::{Link, World};
pub(crate) use load::Load;
use task::Task;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    auth::Author,
    room::{Order, Outcome, Room},
    store::{self, Store},
};

#[derive(Clone)]
pub(crate) struct Layouts {
    running: Arc<DashMap<String, Layout>>,
    store: Store,
    tasks: TaskTracker,
    stopping: CancellationToken,
    left_unsaved: Arc<AtomicBool>,
}

/// The way into one layout's task.
#[derive(Clone)]
pub(crate) struct Layout {
    inbox: mpsc::Sender<Message>,
    /// Has one permit, so that one layout's owners cannot hold up everybody's uploads.
    pub(crate) upload: Arc<Semaphore>,
}

/// Kept small, since an idle layout's queue holds room for dozens.
pub(crate) enum Message {
    Order {
        order: Box<(Author, Order)>,
        ticket: Ticket,
    },
    Read(Box<dyn FnOnce(&View) + Send>),
    Join(Link, Box<Client>),
    /// The socket has taken all that was waiting for it, so it can have the keyframe or welcome that it missed.
    Drained,
    Silent(Link),
    /// A silent socket has spoken.
    Heard(Link),
    Leave {
        link: Link,
        on_purpose: bool,
    },
}

/// Where an order's answer goes.
pub(crate) enum Ticket {
    Request(oneshot::Sender<Outcome>),
    Socket { link: Link, command_id: Option<String> },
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
        summary.open = self.room.members().is_open;
        summary
    }
}

pub(crate) fn unavailable() -> Problem {
    Problem::new(Code::Unavailable, "the layout is not available just now; try again, with the same command id")
}

impl Layouts {
    /// Starts every stored layout. Requests for one wait until it has loaded.
    pub(crate) async fn start(store: Store, stopping: CancellationToken) -> Result<Self, store::Error> {
        let layouts =
            Self { running: Arc::default(), store, tasks: TaskTracker::new(), stopping, left_unsaved: Arc::default() };
        for id in layouts.store.layout_ids().await? {
            let (inbox, messages) = mpsc::channel(limits::ROOM_QUEUE);
            layouts.running.insert(id.clone(), Layout::new(inbox));
            layouts.spawn(id, messages, None);
        }
        Ok(layouts)
    }

    pub(crate) fn find(&self, id: &str) -> Result<Layout, Problem> {
        let missing = || Problem::new(Code::UnknownLayout, format!("there is no layout \"{id}\""));
        self.running.get(id).map(|layout| layout.clone()).ok_or_else(missing)
    }

    pub(crate) fn ids(&self) -> Vec<String> {
        self.running.iter().map(|entry| entry.key().clone()).collect()
    }

    pub(crate) fn count(&self) -> usize {
        self.running.len()
    }

    /// Returns when the new layout is stored.
    pub(crate) async fn create(&self, id: &str, world: World) -> Outcome {
        if self.count() >= limits::LAYOUTS {
            return Err(Problem::new(Code::TooMany, format!("a server may hold at most {} layouts", limits::LAYOUTS)));
        }
        let (inbox, messages) = mpsc::channel(limits::ROOM_QUEUE);
        match self.running.entry(id.to_owned()) {
            Entry::Occupied(_) => return Err(exists(id)),
            Entry::Vacant(entry) => drop(entry.insert(Layout::new(inbox))),
        }
        let (first, outcome) = order_message(Author::server(), Order::Replace(Box::new(world)));
        self.spawn(id.to_owned(), messages, Some(first));
        outcome.await.map_err(|_| unavailable())?
    }

    fn spawn(&self, id: String, messages: mpsc::Receiver<Message>, creation: Option<Message>) {
        self.tasks.spawn(Task::new(id, self.clone(), messages).run(creation));
    }

    /// Waits for every layout to end, once the server is stopping. Says whether all were saved.
    pub(crate) async fn stopped(&self) -> bool {
        self.tasks.close();
        self.tasks.wait().await;
        !self.left_unsaved.load(Ordering::Relaxed)
    }
}

pub(crate) fn exists(id: &str) -> Problem {
    Problem::new(Code::LayoutExists, format!("there is already a layout {id}; ask to replace it, or choose another id"))
}

fn order_message(author: Author, order: Order) -> (Message, oneshot::Receiver<Outcome>) {
    let (answer, outcome) = oneshot::channel();
    (Message::Order { order: Box::new((author, order)), ticket: Ticket::Request(answer) }, outcome)
}

impl Layout {
    fn new(inbox: mpsc::Sender<Message>) -> Self {
        Self { inbox, upload: Arc::new(Semaphore::new(1)) }
    }

    /// Gives up if the queue stays full.
    pub(crate) async fn send(&self, message: Message) -> Result<(), Problem> {
        self.inbox.send_timeout(message, limits::QUEUE_TIMEOUT).await.map_err(|_| unavailable())
    }

    /// For news that the layout must not miss, such as a lost driver.
    pub(crate) async fn tell(&self, message: Message) {
        let _ = self.inbox.send(message).await;
    }

    /// Resolves when the layout's task has ended.
    pub(crate) async fn ended(&self) {
        self.inbox.closed().await;
    }

    /// Returns when the order has been stored, or refused.
    pub(crate) async fn order(&self, author: &Author, order: Order) -> Outcome {
        let (message, outcome) = order_message(author.clone(), order);
        self.send(message).await?;
        outcome.await.map_err(|_| unavailable())?
    }

    /// `look` runs between two ticks, so it has to be quick: for anything large, take a snapshot.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        look: impl FnOnce(&View) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let (answer, seen) = oneshot::channel();
        self.send(Message::Read(Box::new(move |view| drop(answer.send(look(view)))))).await?;
        seen.await.map_err(|_| unavailable())?
    }
}
