//! The newest copy of each reply that every page load asks for, so that a crowd has it worked out once.

use std::{
    any::Any,
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use highball_protocol::Problem;
use parking_lot::Mutex;

use super::chunks::{Encoding, SharedChunks};
use crate::background::JobOwner;

/// Long enough for a crowd that comes together. After that it is better made again than kept for every layout.
const KEPT: Duration = Duration::from_secs(10);

/// Locked while a copy is being made.
type Slot = Arc<tokio::sync::Mutex<Option<CachedReply>>>;

pub(crate) struct ReplyCache {
    slots: Mutex<HashMap<(&'static str, Encoding), Slot>>,
    chunks: Arc<SharedChunks>,
}

struct CachedReply {
    reply: HashedReply,
    /// The snapshot that it was made from.
    source: Box<dyn Any + Send + Sync>,
    /// It shows the layout as it was at some time after this.
    fetched: Instant,
    made: Instant,
}

#[derive(Clone)]
pub(crate) struct HashedReply {
    pub(crate) chunks: Vec<Bytes>,
    pub(crate) hash: String,
}

impl ReplyCache {
    pub(crate) fn new(chunks: Arc<SharedChunks>) -> Arc<Self> {
        Arc::new(Self { slots: Mutex::default(), chunks })
    }

    /// Never older than the call. `is_same` says, cheaply, whether two snapshots are sure to give the same reply.
    pub(crate) async fn get<S: Send + Sync + 'static>(
        &self,
        (name, encoding): (&'static str, Encoding),
        job_owner: JobOwner<'_>,
        fetch: impl Future<Output = Result<S, Problem>>,
        is_same: fn(&S, &S) -> bool,
        write: impl FnOnce(&S) -> Result<Vec<u8>, Problem> + Send + 'static,
    ) -> Result<HashedReply, Problem> {
        let asked = Instant::now();
        let slot = self.slots.lock().entry((name, encoding)).or_default().clone();
        let mut latest = slot.clone().lock_owned().await;
        // All who waited for one copy can share the next, however fast the layout changes.
        if let Some(entry) = latest.as_ref().filter(|entry| entry.fetched > asked) {
            return Ok(entry.reply.clone());
        }
        let (fetched, source) = (Instant::now(), fetch.await?);
        let is_current =
            |entry: &&mut CachedReply| entry.source.downcast_ref().is_some_and(|old| is_same(old, &source));
        if let Some(entry) = latest.as_mut().filter(is_current) {
            entry.fetched = fetched;
            return Ok(entry.reply.clone());
        }
        let shared = self.chunks.clone();
        // The lock goes with the work, so the others get the copy even if this caller hangs up.
        let make = move || {
            let (chunks, hash) = shared.encode(&write(&source)?, encoding)?;
            let (reply, made) = (HashedReply { chunks, hash }, Instant::now());
            *latest = Some(CachedReply { reply: reply.clone(), source: Box::new(source), fetched, made });
            tokio::spawn(forget(slot, made));
            Ok(reply)
        };
        job_owner.for_everybody().run(make).await?
    }
}

async fn forget(slot: Slot, made: Instant) {
    tokio::time::sleep(KEPT).await;
    slot.lock().await.take_if(|entry| entry.made == made);
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use futures_util::future::join_all;

    use super::*;
    use crate::layout::replies::NodeBytes;

    struct Fixture {
        latest: Arc<ReplyCache>,
        writes: Arc<AtomicU32>,
    }

    impl Fixture {
        fn new() -> Self {
            Self { latest: ReplyCache::new(SharedChunks::new(NodeBytes::default())), writes: Arc::default() }
        }

        async fn get(&self, version: impl FnOnce() -> u32) -> String {
            let writes = self.writes.clone();
            let write = move |version: &u32| {
                writes.fetch_add(1, Relaxed);
                Ok(version.to_string().into_bytes())
            };
            let fetch = async {
                tokio::task::yield_now().await;
                Ok(version())
            };
            let reply =
                self.latest.get(("track", Encoding::Plain), JobOwner::layout("latest"), fetch, u32::eq, write).await;
            String::from_utf8(reply.unwrap().chunks.concat()).unwrap()
        }
    }

    #[tokio::test]
    async fn a_reply_is_made_again_only_after_a_change() {
        let fixture = Fixture::new();
        for (version, writes) in [(1, 1), (1, 1), (2, 2), (2, 2)] {
            assert_eq!((fixture.get(|| version).await, fixture.writes.load(Relaxed)), (version.to_string(), writes));
        }
    }

    #[tokio::test]
    async fn those_who_wait_share_the_next_copy_of_a_layout_that_never_stops_changing() {
        let (fixture, version) = (Fixture::new(), AtomicU32::new(1));
        let replies = join_all((0..5).map(|_| fixture.get(|| version.fetch_add(1, Relaxed)))).await;
        assert_eq!(replies, ["1", "2", "2", "2", "2"]);
        assert_eq!(fixture.writes.load(Relaxed), 2);
    }
}
