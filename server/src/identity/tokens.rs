//! Random tokens, secrets and ids, and the hashes that are kept of them.

use std::str::FromStr;

use derive_more::Display;
use highball_protocol::{Code, Problem};
use sha2::{Digest, Sha256};

/// It tells at once where such a token is to be looked up.
pub(crate) const DEVICE_PREFIX: &str = "hbd_";

pub(crate) fn new_device_token() -> String {
    format!("{DEVICE_PREFIX}{}", new_secret())
}

/// With the id in it, two members who choose at once cannot choose the same, which no store could keep.
pub(crate) fn check_chosen_token(token: &str, member: &str) -> Result<(), Problem> {
    let digits = token.strip_prefix(&format!("hb_{member}_"));
    if digits.is_some_and(|digits| hex::decode_to_slice(digits, &mut [0; 16]).is_ok()) {
        return Ok(());
    }
    let detail = format!("a token that you choose is hb_{member}_ and 32 random hexadecimal digits");
    Err(Problem::new(Code::BadField, detail).within("token"))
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display)]
#[display("{}", hex::encode(_0))]
pub(crate) struct TokenHash([u8; 32]);

impl TokenHash {
    pub(crate) fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

impl FromStr for TokenHash {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}
