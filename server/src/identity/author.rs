//! Who has given an order.

use std::sync::Arc;

use highball_protocol::{Problem, Role, club::Quota};
use tokio_util::sync::CancellationToken;

use super::{ADMIN_ID, address::Address, quota::ClubQuota, replaced_token, tokens::TokenHash};

/// What a layout needs to tell, when an order's turn comes, whether its sender is still welcome.
#[derive(Clone, Debug)]
pub(crate) struct Author {
    pub(crate) member: String,
    pub(crate) token: Option<TokenHash>,
    /// The server itself has none.
    pub(crate) address: Option<Address>,
    /// The administrator and a club's keeper belong to no one layout that could know of their new token.
    pub(crate) replaced: Option<CancellationToken>,
    /// Of the layout's club, or the keeper's. The administrator is bound by none.
    pub(crate) club_quota: Option<Arc<ClubQuota>>,
    /// What a throttle has in place of a token.
    pub(crate) pass: Option<ThrottlePass>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ThrottlePass {
    /// A pairing code, by its id.
    Code(String),
    /// Only its place on the local network.
    ClubRoom,
}

impl ThrottlePass {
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
        Self { member: ADMIN_ID.to_owned(), token: None, address: None, replaced: None, club_quota: None, pass: None }
    }

    pub(crate) fn quota(&self) -> Option<Quota> {
        self.club_quota.as_deref().map(ClubQuota::quota)
    }

    /// Refuses an administrator or a keeper whose token has been replaced since they were authenticated.
    pub(crate) fn require_current(&self) -> Result<(), Problem> {
        if self.replaced.as_ref().is_some_and(CancellationToken::is_cancelled) { Err(replaced_token()) } else { Ok(()) }
    }
}
