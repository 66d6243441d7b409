//! Somebody who has been authenticated, and what they may still ask.

use std::{future::pending, sync::Arc};

use futures_util::FutureExt;
use highball_protocol::{Code, Command, Identity, Member, Problem, limits, traits::RateClass};
use tokio::{sync::OwnedSemaphorePermit, time::timeout};
use tokio_util::sync::CancellationToken;

use super::rate_limits::{LimitKey, RateLimits};
use crate::{
    background::Permits,
    identity::{ADMIN_ID, Author, TokenHash, replaced_token},
};

pub(crate) struct Caller {
    pub(crate) identity: Identity,
    pub(crate) author: Author,
    /// Their own, then their address's; or a visitor's address's, then all visitors'. The administrator has no limits.
    pub(super) rate_limits: Vec<Arc<RateLimits>>,
    /// Is cancelled when the device by which they came is revoked.
    pub(super) revoked: Option<Arc<CancellationToken>>,
}

impl Caller {
    pub(crate) fn member(&self) -> &Member {
        &self.identity.member
    }

    /// The member's own, also if they came by a device.
    pub(crate) fn token(&self) -> TokenHash {
        self.author.token.unwrap_or_default()
    }

    pub(crate) fn is_administrator(&self) -> bool {
        self.member().id == ADMIN_ID
    }

    /// For a visitor's socket, so that one who floods does not get the others cut off.
    pub(crate) fn with_own_limits(mut self) -> Self {
        self.rate_limits = vec![RateLimits::new(&LimitKey::Member(self.author.member.clone()))];
        self
    }

    pub(crate) fn require_administrator(&self, what: &str) -> Result<(), Problem> {
        if self.is_administrator() {
            return Ok(());
        }
        Err(Problem::new(Code::Forbidden, format!("only the administrator may {what}")))
    }

    /// Says nothing of whether another club exists.
    pub(crate) fn require_club(&self, id: &str) -> Result<(), Problem> {
        if self.identity.club.as_deref() == Some(id) { Ok(()) } else { self.require_administrator("see another club") }
    }

    pub(crate) fn count_request(&self) -> Result<(), Problem> {
        self.count(RateClass::Request)
    }

    /// Commands that everybody has to see or hear have rates of their own.
    pub(crate) fn count_command(&self, command: &Command) -> Result<(), Problem> {
        command.traits().rate.filter(|_| !command.is_ending()).map_or(Ok(()), |class| self.count(class))
    }

    /// What a member is refused is not charged to their address, so one who floods leaves their neighbours enough.
    fn count(&self, what: RateClass) -> Result<(), Problem> {
        self.rate_limits.iter().try_for_each(|limit| limit.count(what))
    }

    pub(crate) fn socket_permits(&self) -> Result<Permits, Problem> {
        self.rate_limits.iter().map(|limit| limit.connect()).collect()
    }

    /// To be held for as long as a large reply takes up memory.
    pub(crate) async fn large_reply_permit(&self) -> Result<Option<OwnedSemaphorePermit>, Problem> {
        let Some(limit) = self.rate_limits.first() else { return Ok(None) };
        let permit = timeout(limits::QUEUE_TIMEOUT, limit.large_replies.clone().acquire_owned()).await;
        let detail = "too many of your replies are still being sent; read those first";
        permit.ok().and_then(Result::ok).map(Some).ok_or_else(|| Problem::new(Code::RateLimited, detail))
    }

    /// For after a wait, such as for a request's body.
    pub(crate) fn require_current(&self) -> Result<(), Problem> {
        self.replaced().now_or_never().map_or(Ok(()), |()| Err(replaced_token()))
    }

    /// Resolves if the caller's device is revoked, or if they are the administrator or a keeper and their token is replaced.
    pub(crate) async fn replaced(&self) {
        let cancelled = async |token: Option<&CancellationToken>| match token {
            Some(token) => token.cancelled().await,
            None => pending().await,
        };
        tokio::select! {
            () = cancelled(self.author.replaced.as_ref()) => {}
            () = cancelled(self.revoked.as_deref()) => {}
        }
    }
}
