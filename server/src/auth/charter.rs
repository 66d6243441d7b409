//! A club's quota and token, as everybody on its layouts shares them. So a change holds on open sockets too.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dashmap::DashMap;
use highball_protocol::club::Quota;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::TokenHash;

/// A club as the store has it.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub(crate) club: String,
    pub(crate) quota: Quota,
    pub(crate) token: TokenHash,
}

#[derive(Debug)]
pub(crate) struct Charter {
    club: String,
    /// With what tells the holders of its token that it has been replaced.
    terms: Mutex<(Terms, CancellationToken)>,
    /// Has one permit, so that a club cannot hold up the others' uploads, nor two of its own both take its last place.
    pub(crate) upload: Arc<Semaphore>,
}

impl Charter {
    fn lock(&self) -> MutexGuard<'_, (Terms, CancellationToken)> {
        self.terms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn club(&self) -> &str {
        &self.club
    }

    pub(crate) fn quota(&self) -> Quota {
        self.lock().0.quota
    }

    pub(super) fn replaced(&self) -> CancellationToken {
        self.lock().1.child_token()
    }

    fn amend(&self, new: Terms) {
        let (terms, replaced) = &mut *self.lock();
        if terms.token != new.token {
            std::mem::take(replaced).cancel();
        }
        *terms = new;
    }
}

/// Those that are in use on this node.
#[derive(Default)]
pub(super) struct Charters(DashMap<String, Arc<Charter>>);

impl Charters {
    pub(super) fn get(&self, terms: Terms) -> Arc<Charter> {
        let new = || {
            let (club, terms) = (terms.club.clone(), Mutex::new((terms.clone(), CancellationToken::new())));
            Arc::new(Charter { club, terms, upload: Arc::new(Semaphore::new(1)) })
        };
        let charter = self.0.entry(terms.club.clone()).or_insert_with(new).clone();
        charter.amend(terms);
        charter
    }

    /// Forgets the others.
    pub(super) fn in_use(&self) -> Vec<String> {
        self.0.retain(|_, charter| Arc::strong_count(charter) > 1);
        self.0.iter().map(|entry| entry.key().clone()).collect()
    }

    pub(super) fn revoke(&self, club: &str) {
        self.0.remove(club).inspect(|(_, charter)| charter.lock().1.cancel());
    }
}
