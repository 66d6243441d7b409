//! Tokens, whom they stand for, and how much each member may ask.

use std::{num::NonZeroU32, sync::Arc};

use dashmap::DashMap;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use highball_protocol::{Code, Identity, Member, Problem, Role, limits};
use sha2::{Digest, Sha256};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::store::Store;

/// No member can have this id, since theirs are hexadecimal.
const ADMIN_ID: &str = "admin";

pub(crate) fn administrator() -> Member {
    Member::new(ADMIN_ID.to_owned(), "Administrator".to_owned(), Role::Owner)
}

pub(crate) fn is_administrator(member_id: &str) -> bool {
    member_id == ADMIN_ID
}

pub(crate) fn require(member: &Member, least: Role) -> Result<(), Problem> {
    if member.role >= least {
        return Ok(());
    }
    Err(Problem::new(Code::Forbidden, format!("this needs the role {least} or above, and yours is {}", member.role)))
}

pub(crate) fn new_token() -> String {
    format!("hb_{}", random_hex::<16>())
}

pub(crate) fn new_member_id() -> String {
    random_hex::<8>()
}

fn random_hex<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system has a source of randomness");
    hex::encode(bytes)
}

/// All that is kept of a token. Tokens are long and random, so a fast hash is enough, and the time that it takes to
/// compare two hashes tells nothing about either token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TokenHash(pub(crate) String);

impl TokenHash {
    pub(crate) fn of(token: &str) -> Self {
        Self(hex::encode(Sha256::digest(token)))
    }
}

/// Turns tokens into callers. Members are looked up in the store each time, so there is no cache to go stale.
pub(crate) struct Gate {
    admin: TokenHash,
    store: Store,
    allowances: DashMap<String, Arc<Allowance>>,
}

/// Shared by all of one member's connections.
struct Allowance {
    requests: DefaultDirectRateLimiter,
    large_replies: Arc<Semaphore>,
}

impl Default for Allowance {
    fn default() -> Self {
        const QUOTA: Quota = Quota::per_second(NonZeroU32::new(limits::REQUESTS_PER_SECOND).unwrap())
            .allow_burst(NonZeroU32::new(limits::REQUEST_BURST).unwrap());
        let large_replies = Arc::new(Semaphore::new(limits::LARGE_REPLIES_PER_MEMBER));
        Self { requests: RateLimiter::direct(QUOTA), large_replies }
    }
}

impl Gate {
    pub(crate) fn new(admin: TokenHash, store: Store) -> Self {
        Self { admin, store, allowances: DashMap::new() }
    }

    /// Counts as one request.
    pub(crate) async fn admit(&self, token: &str) -> Result<Caller, Problem> {
        let hash = TokenHash::of(token);
        if hash == self.admin {
            return Ok(Caller { identity: Identity::new(administrator(), None), allowance: None });
        }
        let unknown = || Problem::new(Code::Unauthorized, "this token is unknown, or its member has been removed");
        let identity = self.store.identify(&hash).await?.ok_or_else(unknown)?;
        let allowance = self.allowances.entry(identity.member.id.clone()).or_default().clone();
        let caller = Caller { identity, allowance: Some(allowance) };
        caller.count_request()?;
        Ok(caller)
    }

    /// An allowance that is full and unused is the same as a new one.
    pub(crate) fn forget_idle_members(&self) {
        const BURST: NonZeroU32 = NonZeroU32::new(limits::REQUEST_BURST).unwrap();
        self.allowances.retain(|_, allowance| {
            let is_in_use = Arc::strong_count(allowance) > 1 || Arc::strong_count(&allowance.large_replies) > 1;
            is_in_use || !matches!(allowance.requests.check_n(BURST), Ok(Ok(())))
        });
    }
}

/// Somebody with a good token.
pub(crate) struct Caller {
    pub(crate) identity: Identity,
    /// The administrator has no limits.
    allowance: Option<Arc<Allowance>>,
}

impl Caller {
    pub(crate) fn member(&self) -> &Member {
        &self.identity.member
    }

    pub(crate) fn require_administrator(&self, what: &str) -> Result<(), Problem> {
        if is_administrator(&self.member().id) {
            return Ok(());
        }
        Err(Problem::new(Code::Forbidden, format!("only the administrator may {what}")))
    }

    /// Says nothing of whether another layout exists.
    pub(crate) fn require_layout(&self, id: &str) -> Result<(), Problem> {
        match &self.identity.layout {
            Some(own) if own != id => {
                Err(Problem::new(Code::Forbidden, format!("this token is only for the layout {own}")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn count_request(&self) -> Result<(), Problem> {
        if self.allowance.as_ref().is_none_or(|allowance| allowance.requests.check().is_ok()) {
            return Ok(());
        }
        let detail = format!("a member may send {} requests a second; slow down", limits::REQUESTS_PER_SECOND);
        Err(Problem::new(Code::RateLimited, detail))
    }

    /// To be held for as long as a large reply takes up memory.
    pub(crate) async fn large_reply_permit(&self) -> Result<Option<OwnedSemaphorePermit>, Problem> {
        let Some(allowance) = &self.allowance else { return Ok(None) };
        match timeout(limits::QUEUE_TIMEOUT, allowance.large_replies.clone().acquire_owned()).await {
            Ok(Ok(permit)) => Ok(Some(permit)),
            _ => {
                Err(Problem::new(Code::RateLimited, "too many of your replies are still being sent; read those first"))
            }
        }
    }
}
