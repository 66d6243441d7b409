//! The devices that are in use on this node, so that revoking one closes its sockets.

use std::sync::Arc;

use dashmap::DashMap;
use tokio_util::sync::CancellationToken;

use crate::store::Store;

/// SQLite allows a statement only so many values.
const IDS_AT_ONCE: usize = 500;

/// By their ids.
#[derive(Default)]
pub(crate) struct DevicesInUse(DashMap<String, Arc<CancellationToken>>);

impl DevicesInUse {
    /// Gives what is cancelled when the device is revoked.
    pub(super) fn watch(&self, id: &str) -> Arc<CancellationToken> {
        self.0.entry(id.to_owned()).or_default().clone()
    }

    pub(crate) fn revoke(&self, id: &str) {
        self.0.remove(id).inspect(|(_, revoked)| revoked.cancel());
    }

    /// Forgets those that are idle, and revokes those that another node has.
    pub(crate) async fn review(&self, store: &Store) {
        self.0.retain(|_, revoked| Arc::strong_count(revoked) > 1);
        let in_use = Vec::from_iter(self.0.iter().map(|entry| entry.key().clone()));
        for ids in in_use.chunks(IDS_AT_ONCE) {
            let Ok(left) = store.devices_among(ids).await else { return };
            ids.iter().filter(|id| !left.contains(id)).for_each(|id| self.revoke(id));
        }
    }
}
