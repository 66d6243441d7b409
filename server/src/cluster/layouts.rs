//! The layouts that this node runs: starting them, giving them up, and finding the node that runs any other.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use dashmap::{DashMap, Entry};
use highball_protocol::{Code, Problem, limits};
use parking_lot::RwLock;
use tokio::sync::{Semaphore, oneshot};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::node_host::NodeHost;
use crate::{
    identity::Author,
    layout::{Layout, Lease, Order, Outcome, Placement, ReplyTo, Task, TaskContext, TaskMessage, unavailable},
    store::{self, Node, Store},
    telemetry,
};

/// After a start or a takeover there are many layouts to load. One that somebody asks for waits behind only so many others.
const UNASKED_LOADS: usize = 4;

#[derive(Clone)]
pub(crate) struct Layouts {
    running: Arc<DashMap<String, Layout>>,
    lease: Arc<RwLock<Arc<Lease>>>,
    store: Store,
    unasked_loads: Arc<Semaphore>,
    tasks: TaskTracker,
    context: TaskContext,
}

pub(crate) enum Location {
    Here(Layout),
    Elsewhere(Node),
    /// There is no such layout.
    Nowhere,
}

impl Location {
    fn asked(layout: Layout) -> Self {
        layout.placement.note_request();
        Self::Here(layout)
    }
}

impl Layouts {
    /// A node that has the database to itself starts every stored layout. In a cluster, the heartbeat starts them.
    pub(crate) async fn start(
        store: Store,
        stopping: CancellationToken,
        sleep_after: Option<Duration>,
    ) -> Result<Self, store::Error> {
        let lease = Lease::new(None, Instant::now(), &stopping);
        let layouts = Self {
            running: Arc::default(),
            lease: Arc::new(lease.clone().into()),
            store,
            unasked_loads: Arc::new(Semaphore::new(UNASKED_LOADS)),
            tasks: TaskTracker::new(),
            context: TaskContext { stopping, sleep_after, ..TaskContext::default() },
        };
        if !layouts.store.is_shared() {
            layouts.store.layout_ids().await?.iter().for_each(|id| drop(layouts.run(id, &lease)));
        }
        Ok(layouts)
    }

    /// Of those that this node runs.
    pub(crate) fn count(&self) -> usize {
        let node = self.lease().node;
        self.running.iter().filter(|layout| layout.placement.lease.node == node).count()
    }

    /// `first` gives it its world. Returns when the new layout is stored.
    pub(crate) async fn create(&self, id: &str, author: Author, first: Order) -> Outcome {
        if self.count() >= limits::LAYOUTS {
            return Err(Problem::new(Code::TooMany, format!("a node may hold at most {} layouts", limits::LAYOUTS)));
        }
        let (answer, outcome) = oneshot::channel();
        let first =
            TaskMessage::Order { order: Box::new((author, first)), reply_to: ReplyTo::Request(answer), waiting: None };
        if !matches!(self.locate(id).await?, Location::Nowhere) || self.spawn(id, &self.lease(), Some(first)).is_err() {
            return Err(taken(id));
        }
        let outcome = outcome.await.map_err(|_| unavailable())?;
        // Another node may have been quicker.
        let is_anothers = |owner: Option<store::Node>| owner.is_some_and(|owner| Some(owner.id) != self.lease().node);
        if outcome.is_err() && self.store.owner(id).await?.is_some_and(is_anothers) { Err(taken(id)) } else { outcome }
    }

    /// Waits for every layout to end, once the server is stopping. Says whether all were saved.
    pub(crate) async fn stopped(&self) -> bool {
        self.tasks.close();
        self.tasks.wait().await;
        !self.context.left_unsaved.load(Ordering::Relaxed)
    }

    pub(crate) fn lease(&self) -> Arc<Lease> {
        self.lease.read().clone()
    }

    /// The layouts of the lease before are given up.
    pub(crate) fn begin_lease(&self, lease: Arc<Lease>) {
        std::mem::replace(&mut *self.lease.write(), lease).end();
    }

    /// A layout that has no owner becomes this node's.
    pub(crate) async fn locate(&self, id: &str) -> Result<Location, Problem> {
        let lease = self.lease();
        if !lease.holds(Instant::now()) {
            return Err(Problem::new(Code::Unavailable, "this node has lost touch with the database; try again"));
        } else if let Some(layout) = self.here(id) {
            return Ok(Location::asked(layout));
        } else if lease.node.is_none() {
            return Ok(Location::Nowhere);
        }
        let mut owner = self.store.owner(id).await?;
        if matches!(owner, Some(None)) && !self.context.stopping.is_cancelled() {
            self.store.hand_over(id, None, lease.node).await?;
            owner = self.store.owner(id).await?;
        }
        match owner {
            None => Ok(Location::Nowhere),
            Some(None) => Err(unavailable()),
            Some(Some(node)) if Some(node.id) == lease.node => Ok(Location::asked(self.run(id, &lease))),
            Some(Some(node)) => Ok(Location::Elsewhere(node)),
        }
    }

    /// For a request that has been brought to the layout's owner. If the layout has moved since, it can be tried again.
    pub(crate) async fn find(&self, id: &str) -> Result<Layout, Problem> {
        match self.locate(id).await? {
            Location::Here(layout) => Ok(layout),
            Location::Elsewhere(_) => Err(unavailable()),
            Location::Nowhere => Err(Problem::new(Code::UnknownLayout, format!("there is no layout \"{id}\""))),
        }
    }

    /// The layout, if this node is running it.
    pub(crate) fn here(&self, id: &str) -> Option<Layout> {
        let node = self.lease().node;
        self.running.get(id).filter(|layout| layout.placement.lease.node == node).map(|layout| layout.clone())
    }

    /// Starts a stored layout that this node owns, unless it is running. Requests wait until it has loaded.
    pub(crate) fn run(&self, id: &str, lease: &Arc<Lease>) -> Layout {
        let started = self.spawn(id, lease, None);
        if started.is_ok() && lease.node.is_some() {
            metrics::counter!(telemetry::TAKEOVERS).increment(1);
        }
        started.unwrap_or_else(|running| running)
    }

    /// Fails with the one that is running already. One that is still leaving from a lost lease is in nobody's way.
    fn spawn(&self, id: &str, lease: &Arc<Lease>, creation: Option<TaskMessage>) -> Result<Layout, Layout> {
        let entry = self.running.entry(id.to_owned());
        if let Entry::Occupied(running) = &entry
            && (running.get().placement.lease.node == lease.node || lease.node != self.lease().node)
        {
            return Err(running.get().clone());
        }
        let placement = Placement::new(lease.clone());
        let (store, running) = (self.store.clone(), self.running.clone());
        let host = NodeHost::new(id.to_owned(), placement.clone(), store, running, self.unasked_loads.clone());
        let (layout, task) = Task::new(id.to_owned(), Box::new(host), self.context.clone(), placement);
        drop(entry.insert(layout.clone()));
        self.tasks.spawn(task.run(creation));
        Ok(layout)
    }

    /// Gives up layouts for other nodes to take, but only those that nobody will miss for a moment.
    pub(crate) fn give_up_unused(&self, most: usize) {
        let unused = self.running.iter().filter(|layout| layout.is_unused());
        unused.take(most).for_each(|layout| layout.placement.leave.cancel());
    }
}

fn taken(id: &str) -> Problem {
    Problem::new(Code::LayoutExists, format!("the id {id} is taken; choose another"))
}
