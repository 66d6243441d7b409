//! Random tokens, secrets and ids, and the hashes that are kept of them.

use std::str::FromStr;

use derive_more::Display;
use sha2::{Digest, Sha256};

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
