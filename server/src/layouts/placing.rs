//! Finds the node that runs a layout, and starts and gives up layouts on this one.

use std::{
    sync::{Arc, PoisonError},
    time::Instant,
};

use dashmap::Entry;
use highball_protocol::{Code, Problem};

use super::{Layout, Layouts, Message, Stay, Term, task::Task, unavailable};
use crate::{store::Node, telemetry};

pub(crate) enum Place {
    Here(Layout),
    Elsewhere(Node),
    /// There is no such layout.
    Nowhere,
}

impl Place {
    fn asked(layout: Layout) -> Self {
        layout.stay.note_request();
        Self::Here(layout)
    }
}

impl Layouts {
    pub(crate) fn term(&self) -> Arc<Term> {
        self.term.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The layouts of the term before are given up.
    pub(crate) fn begin_term(&self, term: Arc<Term>) {
        std::mem::replace(&mut *self.term.write().unwrap_or_else(PoisonError::into_inner), term).end();
    }

    /// A layout that has no owner becomes this node's.
    pub(crate) async fn locate(&self, id: &str) -> Result<Place, Problem> {
        let term = self.term();
        if !term.holds(Instant::now()) {
            return Err(Problem::new(Code::Unavailable, "this node has lost touch with the database; try again"));
        } else if let Some(layout) = self.here(id) {
            return Ok(Place::asked(layout));
        } else if term.node.is_none() {
            return Ok(Place::Nowhere);
        }
        let mut owner = self.store.owner(id).await?;
        if matches!(owner, Some(None)) && !self.stopping.is_cancelled() {
            self.store.hand_over(id, None, term.node).await?;
            owner = self.store.owner(id).await?;
        }
        match owner {
            None => Ok(Place::Nowhere),
            Some(None) => Err(unavailable()),
            Some(Some(node)) if Some(node.id) == term.node => Ok(Place::asked(self.run(id, &term))),
            Some(Some(node)) => Ok(Place::Elsewhere(node)),
        }
    }

    /// For a request that has been brought to the layout's owner. If the layout has moved since, it can be tried again.
    pub(crate) async fn find(&self, id: &str) -> Result<Layout, Problem> {
        match self.locate(id).await? {
            Place::Here(layout) => Ok(layout),
            Place::Elsewhere(_) => Err(unavailable()),
            Place::Nowhere => Err(Problem::new(Code::UnknownLayout, format!("there is no layout \"{id}\""))),
        }
    }

    /// The layout, if this node is running it.
    pub(crate) fn here(&self, id: &str) -> Option<Layout> {
        let node = self.term().node;
        self.running.get(id).filter(|layout| layout.stay.term.node == node).map(|layout| layout.clone())
    }

    /// Starts a stored layout that this node owns, unless it is running. Requests wait until it has loaded.
    pub(crate) fn run(&self, id: &str, term: &Arc<Term>) -> Layout {
        let started = self.spawn(id, term, None);
        if started.is_ok() && term.node.is_some() {
            metrics::counter!(telemetry::TAKEOVERS).increment(1);
        }
        started.unwrap_or_else(|running| running)
    }

    /// Fails with the one that is running already. One that is still leaving from a lost term is in nobody's way.
    pub(super) fn spawn(&self, id: &str, term: &Arc<Term>, creation: Option<Message>) -> Result<Layout, Layout> {
        let entry = self.running.entry(id.to_owned());
        if let Entry::Occupied(running) = &entry
            && (running.get().stay.term.node == term.node || term.node != self.term().node)
        {
            return Err(running.get().clone());
        }
        let (layout, task) = Task::new(id.to_owned(), self.clone(), Stay::new(term.clone()));
        drop(entry.insert(layout.clone()));
        self.tasks.spawn(task.run(creation));
        Ok(layout)
    }

    /// Gives up layouts for other nodes to take, but only those that nobody will miss for a moment.
    pub(crate) fn shed(&self, most: usize) {
        // Every socket, and every request under way, holds a way into the inbox.
        let unused =
            self.running.iter().filter(|layout| layout.inbox.orders.strong_count() == 1 && layout.stay.is_quiet());
        unused.take(most).for_each(|layout| layout.stay.leave.cancel());
    }
}
