//! What can be sent to a layout's task, and what a read can see there.

use std::sync::Arc;

use highball_protocol::LayoutSummary;
use highball_sim::{SocketId, World};
use tokio::sync::oneshot;

use crate::{
    clock::unix_time,
    identity::Author,
    layout::{
        broadcast::{Presence, Subscriber},
        look_back::{NumberedClip, WaitingClips},
        state::{Interruption, LayoutState, Order, Outcome},
    },
};

/// Kept small, since an idle layout's queue holds room for dozens.
pub(crate) enum TaskMessage {
    Order {
        order: Box<(Author, Order)>,
        reply_to: ReplyTo,
        /// Keeps the order's interruption in force.
        waiting: Option<Arc<()>>,
    },
    Interrupt(Box<Interruption>),
    Read(Box<dyn FnOnce(&View) + Send>),
    /// The sender is dropped when this has been handled.
    Join(SocketId, Box<Subscriber>, oneshot::Sender<()>),
    /// The socket has taken all that was waiting for it, so it can have the keyframe or welcome that it missed.
    Drained,
    Silent(SocketId),
    /// A silent socket has spoken.
    Heard(SocketId),
    Leave {
        socket: SocketId,
        on_purpose: bool,
    },
}

/// Where an order's answer goes.
pub(crate) enum ReplyTo {
    Request(oneshot::Sender<Outcome>),
    Socket { socket: SocketId, command_id: Option<String> },
}

/// What a read can see.
pub(crate) struct View<'a> {
    pub(crate) state: &'a LayoutState<ReplyTo>,
    pub(crate) presence: &'a Presence,
    pub(super) clips: &'a WaitingClips,
    pub(super) id: &'a str,
    pub(super) clients: usize,
}

impl View<'_> {
    /// Those that may not be in the store yet, in order.
    pub(crate) fn unstored_clips(&self) -> Vec<NumberedClip> {
        self.clips.with(self.state.world.clips(), unix_time())
    }

    pub(crate) fn summary(&self) -> LayoutSummary {
        let mut summary = self.state.world().map(World::summary).unwrap_or_default();
        (summary.id, summary.clients, summary.fault) = (self.id.to_owned(), self.clients, self.state.world().err());
        summary.paused |= summary.fault.is_some();
        summary.open = self.state.members().is_open;
        summary
    }
}
