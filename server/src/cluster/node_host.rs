//! Joins one layout's task to the store, and to the list of the layouts that this node runs.

use std::sync::Arc;

use dashmap::DashMap;
use derive_new::new;
use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use tokio::sync::Semaphore;

use crate::{
    background::Job,
    layout::{Commit, Host, HostError, Layout, Placement, Saved, look_back::NumberedClip},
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

    fn store_clips(&self, clips: Vec<NumberedClip>) -> BoxFuture<'static, Result<(), HostError>> {
        let (store, id, node) = (self.store.clone(), self.id.clone(), self.placement.lease.node);
        Box::pin(async move {
            let encode = move || Vec::from_iter(clips.iter().filter_map(NumberedClip::for_store));
            // If that panics, the hook has logged why, and it would only do so again.
            let clips = Job::of_node().run(encode).await.unwrap_or_default();
            store.add_clips(id, node, clips).await.map_err(host_error)
        })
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
