//! Tokens, roles, and the members that every layout has.

mod allowance;
mod caller;
mod charter;
mod gate;

use std::{
    fmt,
    str::FromStr,
    time::{SystemTime, UNIX_EPOCH},
};

pub(crate) use allowance::limiter;
pub(crate) use caller::{Author, Caller, Pass, Permits};
pub(crate) use charter::{Charter, Terms};
pub(crate) use gate::{AdminToken, Gate};
use highball_protocol::{Code, Member, Problem, Role};
use sha2::{Digest, Sha256};

/// No other member can have these ids, since theirs are hexadecimal.
pub(crate) const ADMIN_ID: &str = "admin";
pub(crate) const KEEPER_ID: &str = "keeper";
pub(crate) const VISITOR_ID: &str = "visitor";

pub(crate) fn administrator() -> Member {
    Member::new(ADMIN_ID.to_owned(), "Administrator".to_owned(), Role::Owner)
}

/// Whoever has the token of a layout's club.
pub(crate) fn keeper() -> Member {
    Member::new(KEEPER_ID.to_owned(), "Club keeper".to_owned(), Role::Owner)
}

/// Everybody who watches an open layout without a token.
pub(crate) fn visitor() -> Member {
    Member::new(VISITOR_ID.to_owned(), "Visitors".to_owned(), Role::Viewer)
}

pub(crate) fn not_open() -> Problem {
    Problem::new(Code::Unauthorized, "this needs a token, as `Authorization: Bearer TOKEN` or in a socket's hello")
}

pub(crate) fn replaced_token() -> Problem {
    Problem::new(Code::Unauthorized, "this token has been replaced by a new one")
}

pub(crate) fn wrong_code() -> Problem {
    Problem::new(Code::Unauthorized, "this pairing code is wrong, or has been revoked")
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
    hex::encode(random_bytes::<16>())
}

pub(crate) fn new_id() -> String {
    hex::encode(random_bytes::<8>())
}

pub(crate) fn random_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system has a source of randomness");
    bytes
}

/// All that is kept of a token. Tokens are long and random, so a fast hash is enough, and the time that it takes to
/// compare two hashes tells nothing about either token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TokenHash([u8; 32]);

impl TokenHash {
    pub(crate) fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

impl fmt::Display for TokenHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for TokenHash {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}
