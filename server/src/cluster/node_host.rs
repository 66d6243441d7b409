//! Joins one layout's task to the store, and to the list of the layouts that this node runs.

use std::sync::Arc;

use dashmap::DashMap;
use derive_new::new;
use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use tokio::sync::Semaphore;

use crate::{
    layout::{Commit, Host, HostError, Layout, Placement, Saved},
    store::{self, Store},
};

#[derive(new)]
pub(super) struct NodeHost {
    id: String,
    placement: Arc<Placement>,
    store: Store,
    running: Arc<DashMap<String, Layout>>,
    unasked_loads: Arc<Semaphore>,
}

impl Host for NodeHost {
    fn load(&self) -> BoxFuture<'_, Result<Option<Saved>, HostError>> {
        Box::pin(async {
            let _permit = tokio::select! {
                biased;
                () = self.placement.leave.cancelled() => return Err(HostError::NotOwner),
                () = self.placement.asked.notified() => None,
                permit = self.unasked_loads.acquire() => permit.ok(),
            };
            self.store.load_as(&self.id, self.placement.lease.node).await.map_err(host_error)
        })
    }

    fn commit(&self, commit: Commit) -> BoxFuture<'static, Result<(), HostError>> {
        self.store.commit(&self.id, self.placement.lease.node, commit).map_err(host_error).boxed()
    }

    fn give_up(&self) -> BoxFuture<'_, ()> {
        // If this fails, the heartbeat starts the layout here again.
        self.store.hand_over(&self.id, self.placement.lease.node, None).map(drop).boxed()
    }

    fn unregister(&self) {
        self.running.remove_if(&self.id, |_, layout| Arc::ptr_eq(&layout.placement, &self.placement));
    }
}

fn host_error(error: store::Error) -> HostError {
    if matches!(error, store::Error::NotOwner) { HostError::NotOwner } else { HostError::Failed(error.to_string()) }
}
