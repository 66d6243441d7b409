//! Who somebody is: tokens, addresses, roles, and the members that every layout has.

mod address;
mod author;
mod quota;
mod tokens;

pub(crate) use address::Address;
pub(crate) use author::{Author, ThrottlePass};
use highball_protocol::{Code, Member, Problem, Role};
pub(crate) use quota::{ClubQuotas, ClubRecord};
pub(crate) use tokens::{
    DEVICE_PREFIX, TokenHash, check_chosen_token, new_device_token, new_id, new_secret, new_token, random_bytes,
};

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
    Problem::new(Code::Unauthorized, "this token has been replaced by a new one, or revoked")
}

pub(crate) fn unknown_link() -> Problem {
    Problem::new(Code::UnknownLink, "this link is wrong, has been used or has expired; make a new one")
}

pub(crate) fn wrong_code() -> Problem {
    Problem::new(Code::Unauthorized, "this pairing code is wrong, or has been revoked")
}

pub(crate) fn require(member: &Member, least: Role) -> Result<(), Problem> {
    if member.role >= least {
        return Ok(());
    }
    Err(Problem::new(Code::Forbidden, format!("this needs the role {least} or above, and yours is {}", member.role)))
}
