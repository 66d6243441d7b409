//! One layout, from an order to what its watchers see.
//!
//! `state` holds the rules and does no I/O. `history`, `look_back` and `recording` are what it keeps of the past. `task`
//! drives it with a clock and a store, and `broadcast` sends its events and frames to the sockets.

mod broadcast;
mod history;
pub(crate) mod look_back;
pub(crate) mod recording;
mod replies;
mod state;
mod task;

pub(crate) use broadcast::{Area, PayloadSize, Subscriber};
pub(crate) use history::{Action, Entry, Receipt, Receipts, SavePoints, SavedCopy};
pub(crate) use recording::Replay;
pub(crate) use replies::{Encoding, HashedReply};
pub(crate) use state::{
    Account, Banned, Commit, Invitations, Members, Order, Outcome, Paired, Saved, unknown_invitation, unknown_layout,
    unknown_member,
};
#[cfg(test)]
pub(crate) use state::{Interruption, LayoutState};
pub(crate) use task::{
    Host, HostError, Layout, Lease, NodeId, Placement, ReplyTo, Task, TaskContext, TaskMessage, View, unavailable,
};
