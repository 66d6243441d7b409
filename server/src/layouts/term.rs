//! A node's right to run layouts, from when it joins until it loses its lease or stops.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use highball_protocol::limits;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::store::NodeId;

pub(crate) struct Term {
    /// None on SQLite, whose lock is a lease that never runs out.
    pub(crate) node: Option<NodeId>,
    /// When the last heartbeat that arrived was sent.
    renewed: Mutex<Instant>,
    ended: CancellationToken,
}

impl Term {
    pub(crate) fn new(node: Option<NodeId>, began: Instant, stopping: &CancellationToken) -> Arc<Self> {
        Arc::new(Self { node, renewed: Mutex::new(began), ended: stopping.child_token() })
    }

    /// Whether it is too soon for another node to have taken over. The database fences what is stored; this keeps a node
    /// that has been cut off or frozen from answering out of its memory.
    pub(crate) fn holds(&self, now: Instant) -> bool {
        self.node.is_none() || now < *self.renewed.lock().unwrap_or_else(PoisonError::into_inner) + limits::LEASE
    }

    pub(crate) fn renew(&self, sent: Instant) {
        *self.renewed.lock().unwrap_or_else(PoisonError::into_inner) = sent;
    }

    pub(super) fn end(&self) {
        self.ended.cancel();
    }
}

/// One layout's stay on this node.
pub(super) struct Stay {
    pub(super) term: Arc<Term>,
    /// Tells its task to save and go: the server is stopping, the term has ended, or another node should have it.
    pub(super) leave: CancellationToken,
    last_asked: Mutex<Instant>,
    pub(super) asked: Notify,
    /// It has something that a move would lose.
    is_pinned: AtomicBool,
}

impl Stay {
    pub(super) fn new(term: Arc<Term>) -> Arc<Self> {
        Arc::new(Self {
            leave: term.ended.child_token(),
            term,
            last_asked: Mutex::new(Instant::now()),
            asked: Notify::new(),
            is_pinned: AtomicBool::new(false),
        })
    }

    pub(super) fn note_request(&self) {
        *self.last_asked.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
        self.asked.notify_one();
    }

    pub(super) fn pin(&self, is_pinned: bool) {
        self.is_pinned.store(is_pinned, Ordering::Relaxed);
    }

    pub(super) fn is_quiet(&self) -> bool {
        !self.is_pinned.load(Ordering::Relaxed)
            && self.last_asked.lock().unwrap_or_else(PoisonError::into_inner).elapsed() >= limits::QUIET_BEFORE_MOVE
    }
}
