//! How much one member, or one group of callers, has left to use.

use std::{
    num::NonZeroU32,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use highball_protocol::{Code, Problem, limits, traits::RateClass};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{clock::unix_time, identity::Address};

/// Long enough for every rate to have recovered, so that limits this idle are the same as new ones.
const IDLE_SECONDS: u64 = 10 * 60;

/// Who shares a set of limits. Addresses are counted for each layout, so that one club cannot use up another's.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum LimitKey {
    Member(String),
    Club(String),
    Visitors { layout: String },
    Guests { invitation: String },
    MembersAt { layout: String, address: Address },
    VisitorsAt { layout: String, address: Address },
    Stranger(Address),
    ThrottlesAt(Address),
}

pub(super) struct RateLimits {
    who: &'static str,
    limits: &'static limits::Allowance,
    /// By [`RateClass`].
    rates: [DefaultDirectRateLimiter; 6],
    connections: Arc<Semaphore>,
    pub(super) large_replies: Arc<Semaphore>,
    last_used: AtomicU64,
}

pub(crate) fn limiter(limits::Rate { per_minute, burst }: limits::Rate) -> DefaultDirectRateLimiter {
    let [per_minute, burst] = [per_minute, burst].map(|count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN));
    RateLimiter::direct(Quota::per_minute(per_minute).allow_burst(burst))
}

impl RateLimits {
    pub(super) fn new(key: &LimitKey) -> Arc<Self> {
        let (who, limits) = match key {
            LimitKey::Member(_) => ("a member", &limits::MEMBER),
            LimitKey::Club(_) => ("a club's token", &limits::MEMBER),
            LimitKey::Visitors { .. } => ("a layout's visitors", &limits::VISITORS),
            LimitKey::Guests { .. } => ("an invitation's guests", &limits::MEMBER),
            LimitKey::MembersAt { .. } => ("one address", &limits::ADDRESS),
            LimitKey::VisitorsAt { .. } => ("one address", &limits::VISITORS_ADDRESS),
            LimitKey::Stranger(_) => ("one address", &limits::STRANGER),
            LimitKey::ThrottlesAt(_) => ("one address", &limits::THROTTLES_ADDRESS),
        };
        Arc::new(Self {
            who,
            limits,
            rates: [limits.requests, limits.changes, limits.chat, limits.shows, limits.cursors, limits.areas]
                .map(limiter),
            connections: Arc::new(Semaphore::new(limits.connections)),
            large_replies: Arc::new(Semaphore::new(limits::LARGE_REPLIES_PER_MEMBER)),
            last_used: AtomicU64::new(unix_time()),
        })
    }

    pub(super) fn count(&self, what: RateClass) -> Result<(), Problem> {
        self.last_used.store(unix_time(), Ordering::Relaxed);
        self.rates[what as usize].check().map_err(|_| {
            let (rate, things) = match what {
                RateClass::Request => (self.limits.requests, "such requests"),
                RateClass::Change => (self.limits.changes, "changes other than driving"),
                RateClass::Chat => (self.limits.chat, "lines of chat"),
                RateClass::Show => (self.limits.shows, "horns, lights and jumps"),
                RateClass::Cursor => (self.limits.cursors, "moves of a cursor"),
                RateClass::Area => (self.limits.areas, "changes of area"),
            };
            let detail = format!("{} may send {} {things} a minute; slow down", self.who, rate.per_minute);
            Problem::new(Code::RateLimited, detail)
        })
    }

    pub(super) fn connect(&self) -> Result<OwnedSemaphorePermit, Problem> {
        let detail = || format!("{} may have {} sockets open at most", self.who, self.limits.connections);
        self.connections.clone().try_acquire_owned().map_err(|_| Problem::new(Code::TooMany, detail()))
    }

    pub(super) fn is_idle(self: &Arc<Self>) -> bool {
        let has_permits_out = [&self.large_replies, &self.connections].iter().any(|it| Arc::strong_count(it) > 1);
        let is_held = Arc::strong_count(self) > 1 || has_permits_out;
        !is_held && self.last_used.load(Ordering::Relaxed) + IDLE_SECONDS < unix_time()
    }
}
