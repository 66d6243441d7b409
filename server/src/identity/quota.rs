//! A club's quota and token, as everybody on its layouts shares them. So a change holds on open sockets too.

use std::sync::Arc;

use dashmap::DashMap;
use highball_protocol::club::Quota;
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::tokens::TokenHash;

/// A club as the store has it.
#[derive(Clone, Debug)]
pub(crate) struct ClubRecord {
    pub(crate) club: String,
    pub(crate) quota: Quota,
    pub(crate) token: TokenHash,
}

#[derive(Debug)]
pub(crate) struct ClubQuota {
    pub(crate) club: String,
    /// With what tells the holders of its token that it has been replaced.
    record: Mutex<(ClubRecord, CancellationToken)>,
    /// Has one permit, so that a club cannot hold up the others' uploads, nor two of its own both take its last place.
    pub(crate) upload: Arc<Semaphore>,
}

impl ClubQuota {
    pub(crate) fn quota(&self) -> Quota {
        self.record.lock().0.quota
    }

    pub(crate) fn replaced(&self) -> CancellationToken {
        self.record.lock().1.child_token()
    }

    fn update(&self, new: ClubRecord) {
        let (record, replaced) = &mut *self.record.lock();
        if record.token != new.token {
            std::mem::take(replaced).cancel();
        }
        *record = new;
    }
}

/// Those that are in use on this node.
#[derive(Default)]
pub(crate) struct ClubQuotas(DashMap<String, Arc<ClubQuota>>);

impl ClubQuotas {
    pub(crate) fn get(&self, record: ClubRecord) -> Arc<ClubQuota> {
        let new = || {
            let (club, record) = (record.club.clone(), Mutex::new((record.clone(), CancellationToken::new())));
            Arc::new(ClubQuota { club, record, upload: Arc::new(Semaphore::new(1)) })
        };
        let club_quota = self.0.entry(record.club.clone()).or_insert_with(new).clone();
        club_quota.update(record);
        club_quota
    }

    /// Forgets the others.
    pub(crate) fn in_use(&self) -> Vec<String> {
        self.0.retain(|_, club_quota| Arc::strong_count(club_quota) > 1);
        self.0.iter().map(|entry| entry.key().clone()).collect()
    }

    pub(crate) fn revoke(&self, club: &str) {
        self.0.remove(club).inspect(|(_, club_quota)| club_quota.record.lock().1.cancel());
    }
}
