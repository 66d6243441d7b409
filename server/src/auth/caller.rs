//! Somebody whom the gate has let in, and what they may still ask.

use std::{future::pending, sync::Arc};

use highball_protocol::{Code, Command, Identity, Member, Problem, Role, club::Quota, limits};
use tokio::{sync::OwnedSemaphorePermit, time::timeout};
use tokio_util::sync::CancellationToken;

use super::{
    ADMIN_ID, Charter, TokenHash,
    allowance::{Allowance, Holder, Use},
    replaced_token,
};
use crate::{
    address::Address,
    room::{CommandRow, Topic},
};

/// What a room needs to tell, when an order's turn comes, whether its sender is still welcome.
#[derive(Clone, Debug)]
pub(crate) struct Author {
    pub(crate) member: String,
    pub(crate) token: Option<TokenHash>,
    /// The server itself has none.
    pub(crate) address: Option<Address>,
    /// The administrator and a club's keeper belong to no one room that could know of their new token.
    pub(crate) replaced: Option<CancellationToken>,
    /// Of the layout's club, or the keeper's. The administrator is bound by none.
    pub(crate) charter: Option<Arc<Charter>>,
    /// What a throttle has in place of a token.
    pub(crate) pass: Option<Pass>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    /// A pairing code, by its id.
    Code(String),
    /// Only its place on the local network.
    ClubRoom,
}

impl Pass {
    /// WiThrottle is not encrypted, and in a club room anybody can give any name.
    pub(crate) fn highest_role(&self) -> Role {
        match self {
            Self::Code(_) => Role::Dispatcher,
            Self::ClubRoom => Role::Driver,
        }
    }
}

impl Author {
    pub(crate) fn server() -> Self {
        Self { member: ADMIN_ID.to_owned(), token: None, address: None, replaced: None, charter: None, pass: None }
    }

    pub(crate) fn quota(&self) -> Option<Quota> {
        self.charter.as_deref().map(Charter::quota)
    }

    /// Refuses an administrator or a keeper whose token has been replaced since the gate let them in.
    pub(crate) fn require_current(&self) -> Result<(), Problem> {
        if self.replaced.as_ref().is_some_and(CancellationToken::is_cancelled) { Err(replaced_token()) } else { Ok(()) }
    }
}

/// Held for as long as something counts against a caller.
pub(crate) type Permits = Vec<OwnedSemaphorePermit>;

pub(crate) struct Caller {
    pub(crate) identity: Identity,
    pub(crate) author: Author,
    /// Their own, then their address's; or a visitor's address's, then all visitors'. The administrator has no limits.
    pub(super) allowances: Vec<Arc<Allowance>>,
}

impl Caller {
    pub(crate) fn member(&self) -> &Member {
        &self.identity.member
    }

    pub(crate) fn is_administrator(&self) -> bool {
        self.member().id == ADMIN_ID
    }

    /// For a visitor's socket, so that one who floods does not get the others cut off.
    pub(crate) fn with_own_allowance(mut self) -> Self {
        self.allowances = vec![Allowance::new(&Holder::Member(self.author.member.clone()))];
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
        self.count(Use::Request)
    }

    /// Commands that everybody has to see or hear have rates of their own.
    pub(crate) fn count_command(&self, command: &Command) -> Result<(), Problem> {
        match command {
            Command::Chat { .. } => self.count(Use::Chat),
            Command::Horn { .. } | Command::Jump { .. } | Command::SetLights { .. } => self.count(Use::Show),
            Command::Point { position: Some(_) } => self.count(Use::Cursor),
            Command::SetArea { .. } => self.count(Use::Area),
            command if CommandRow::of(command).topic == Some(Topic::Railway) => self.count(Use::Change),
            _ => Ok(()),
        }
    }

    /// What a member is refused is not charged to their address, so one who floods leaves their neighbours enough.
    fn count(&self, what: Use) -> Result<(), Problem> {
        self.allowances.iter().try_for_each(|allowance| allowance.count(what))
    }

    pub(crate) fn socket_permits(&self) -> Result<Permits, Problem> {
        self.allowances.iter().map(|allowance| allowance.connect()).collect()
    }

    /// To be held for as long as a large reply takes up memory.
    pub(crate) async fn large_reply_permit(&self) -> Result<Option<OwnedSemaphorePermit>, Problem> {
        let Some(allowance) = self.allowances.first() else { return Ok(None) };
        match timeout(limits::QUEUE_TIMEOUT, allowance.large_replies.clone().acquire_owned()).await {
            Ok(Ok(permit)) => Ok(Some(permit)),
            _ => {
                Err(Problem::new(Code::RateLimited, "too many of your replies are still being sent; read those first"))
            }
        }
    }

    /// Resolves if the caller is the administrator or a keeper, and their token is replaced.
    pub(crate) async fn replaced(&self) {
        match &self.author.replaced {
            Some(replaced) => replaced.cancelled().await,
            None => pending().await,
        }
    }
}
