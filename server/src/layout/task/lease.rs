//! A node's right to run layouts, from when it joins until it loses its lease or stops.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use highball_protocol::limits;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// Never used twice: a node that has lost its lease comes back under another, so nothing that it began can be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(pub(crate) i64);

pub(crate) struct Lease {
    /// None on SQLite, whose lock is a lease that never runs out.
    pub(crate) node: Option<NodeId>,
    /// When the last heartbeat that arrived was sent.
    renewed: Mutex<Instant>,
    ended: CancellationToken,
}

impl Lease {
    pub(crate) fn new(node: Option<NodeId>, began: Instant, stopping: &CancellationToken) -> Arc<Self> {
        Arc::new(Self { node, renewed: Mutex::new(began), ended: stopping.child_token() })
    }

    /// Whether it is too soon for another node to have taken over. The database fences what is stored; this keeps a node
    /// that has been cut off or frozen from answering out of its memory.
    pub(crate) fn holds(&self, now: Instant) -> bool {
        self.node.is_none() || now < *self.renewed.lock() + limits::LEASE
    }

    pub(crate) fn renew(&self, sent: Instant) {
        *self.renewed.lock() = sent;
    }

    pub(crate) fn end(&self) {
        self.ended.cancel();
    }
}

/// One layout's time on this node, from when it is placed here until it leaves.
pub(crate) struct Placement {
    pub(crate) lease: Arc<Lease>,
    /// Tells its task to save and go: the server is stopping, the lease has ended, or another node should have it.
    pub(crate) leave: CancellationToken,
    last_asked: Mutex<Instant>,
    pub(crate) asked: Notify,
    /// It has something that a move would lose.
    is_pinned: AtomicBool,
}

impl Placement {
    pub(crate) fn new(lease: Arc<Lease>) -> Arc<Self> {
        Arc::new(Self {
            leave: lease.ended.child_token(),
            lease,
            last_asked: Mutex::new(Instant::now()),
            asked: Notify::new(),
            is_pinned: AtomicBool::new(false),
        })
    }

    pub(crate) fn note_request(&self) {
        *self.last_asked.lock() = Instant::now();
        self.asked.notify_one();
    }

    pub(super) fn pin(&self, is_pinned: bool) {
        self.is_pinned.store(is_pinned, Ordering::Relaxed);
    }

    pub(super) fn is_quiet(&self) -> bool {
        !self.is_pinned.load(Ordering::Relaxed) && self.last_asked.lock().elapsed() >= limits::QUIET_BEFORE_MOVE
    }
}
