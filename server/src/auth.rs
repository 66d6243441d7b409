//! Tokens, whom they stand for, and how much each member may ask.

use std::{
    num::NonZeroU32,
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use dashmap::DashMap;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use highball_protocol::{Code, Identity, Member, Problem, Role, invitation::Invitation, limits};
use sha2::{Digest, Sha256};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::{room::unknown_invitation, store::Store};

/// No other member can have these ids, since theirs are hexadecimal.
pub(crate) const ADMIN_ID: &str = "admin";
pub(crate) const VISITOR_ID: &str = "visitor";

pub(crate) fn administrator() -> Member {
    Member::new(ADMIN_ID.to_owned(), "Administrator".to_owned(), Role::Owner)
}

/// Everybody who watches an open layout without a token.
pub(crate) fn visitor() -> Member {
    Member::new(VISITOR_ID.to_owned(), "Visitors".to_owned(), Role::Viewer)
}

pub(crate) fn not_open() -> Problem {
    Problem::new(Code::Unauthorized, "this needs a token, as `Authorization: Bearer TOKEN` or in a socket's hello")
}

pub(crate) fn unix_time() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

pub(crate) fn require(member: &Member, least: Role) -> Result<(), Problem> {
    if member.role >= least {
        return Ok(());
    }
    Err(Problem::new(Code::Forbidden, format!("this needs the role {least} or above, and yours is {}", member.role)))
}

pub(crate) fn new_token() -> String {
    format!("hb_{}", new_secret())
}

pub(crate) fn new_secret() -> String {
    random_hex::<16>()
}

pub(crate) fn new_id() -> String {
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
    sockets: Arc<Semaphore>,
}

impl Allowance {
    fn new(member: &Member) -> Arc<Self> {
        const QUOTA: Quota = Quota::per_second(NonZeroU32::new(limits::REQUESTS_PER_SECOND).unwrap())
            .allow_burst(NonZeroU32::new(limits::REQUEST_BURST).unwrap());
        let large_replies = Arc::new(Semaphore::new(limits::LARGE_REPLIES_PER_MEMBER));
        let sockets = Arc::new(Semaphore::new(most_sockets(member)));
        Arc::new(Self { requests: RateLimiter::direct(QUOTA), large_replies, sockets })
    }
}

fn most_sockets(member: &Member) -> usize {
    if member.id == VISITOR_ID { limits::VISITORS } else { limits::SOCKETS_PER_MEMBER }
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
        self.charge(identity.member.id.clone(), identity)
    }

    /// All of a layout's visitors share one allowance. A layout that is closed and one that is missing look the same.
    pub(crate) async fn admit_visitor(&self, layout: &str) -> Result<Caller, Problem> {
        if !self.store.is_open(layout).await? {
            return Err(not_open());
        }
        self.charge(format!("{VISITOR_ID} {layout}"), Identity::new(visitor(), Some(layout.to_owned())))
    }

    /// Gives the layout and the invitation that a secret is for. Its guests share one allowance.
    pub(crate) async fn admit_guest(&self, secret: &str) -> Result<(String, Invitation), Problem> {
        let found = self.store.invitation(&TokenHash::of(secret)).await?;
        let (layout, invitation) = found.filter(|(_, it)| it.expires > unix_time()).ok_or_else(unknown_invitation)?;
        self.charge(invitation.id.clone(), Identity::new(visitor(), Some(layout.clone())))?;
        Ok((layout, invitation))
    }

    fn charge(&self, account: String, identity: Identity) -> Result<Caller, Problem> {
        let allowance = self.allowances.entry(account).or_insert_with(|| Allowance::new(&identity.member)).clone();
        let caller = Caller { identity, allowance: Some(allowance) };
        caller.count_request().map(|()| caller)
    }

    /// An allowance that is full and unused is the same as a new one.
    pub(crate) fn forget_idle_members(&self) {
        const BURST: NonZeroU32 = NonZeroU32::new(limits::REQUEST_BURST).unwrap();
        self.allowances.retain(|_, allowance| {
            let has_permits_out =
                [&allowance.large_replies, &allowance.sockets].iter().any(|it| Arc::strong_count(it) > 1);
            let is_in_use = Arc::strong_count(allowance) > 1 || has_permits_out;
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

    /// For a visitor's socket, so that one who floods does not get the others cut off.
    pub(crate) fn with_own_allowance(self) -> Self {
        Self { allowance: Some(Allowance::new(self.member())), ..self }
    }

    pub(crate) fn require_administrator(&self, what: &str) -> Result<(), Problem> {
        if self.member().id == ADMIN_ID {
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

    pub(crate) fn socket_permit(&self) -> Result<Option<OwnedSemaphorePermit>, Problem> {
        let permit = self.allowance.as_ref().map(|allowance| allowance.sockets.clone().try_acquire_owned());
        let (name, most) = (&self.member().name, most_sockets(self.member()));
        permit
            .transpose()
            .map_err(|_| Problem::new(Code::TooMany, format!("{name} may have {most} sockets open at most")))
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
