//! All that a layout's task knows of the node that runs it, and of the store.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use futures_util::future::BoxFuture;
use tokio_util::sync::CancellationToken;

use crate::layout::{
    look_back::NumberedClip,
    replies::NodeBytes,
    state::{Commit, Saved},
};

pub(crate) trait Host: Send + Sync {
    /// Nothing if the layout has been deleted.
    fn load(&self) -> BoxFuture<'_, Result<Option<Saved>, HostError>>;
    /// The commit starts at once. After an error it may or may not have been stored.
    fn commit(&self, commit: Commit) -> BoxFuture<'static, Result<(), HostError>>;
    /// Encodes clips and stores them, apart from any commit. To store one again does no harm.
    fn store_clips(&self, clips: Vec<NumberedClip>) -> BoxFuture<'static, Result<(), HostError>>;
    /// Frees the layout for another node.
    fn give_up(&self) -> BoxFuture<'_, ()>;
    /// Stops requests from finding the task.
    fn unregister(&self);
}

pub(crate) enum HostError {
    /// The layout is no longer this node's to run.
    NotOwner,
    /// With the cause, for the log. It is worth trying again.
    Failed(String),
}

/// What the tasks of one node share.
#[derive(Clone, Default)]
pub(crate) struct TaskContext {
    pub(crate) stopping: CancellationToken,
    pub(crate) sleep_after: Option<Duration>,
    pub(crate) reply_bytes: NodeBytes,
    /// Set by a task that has to stop without saving.
    pub(crate) left_unsaved: Arc<AtomicBool>,
}
