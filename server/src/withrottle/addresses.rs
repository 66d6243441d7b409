//! The addresses of engines. They are worked out from numbers and ids, so that every node and every start gives the same,
//! and a hand-held throttle that is set to an address finds its engine again.

use std::{collections::BTreeMap, ops::RangeInclusive};

use highball_protocol::limits;
use sha2::{Digest, Sha256};

use super::syntax;

const ADDRESSES: RangeInclusive<u16> = 1..=9_999;
const LAST_SHORT: u16 = 127;
/// For engines without a number. Low addresses are left to those that have one.
const HASHED: RangeInclusive<u16> = 1_000..=9_999;

/// The ids of engines, by address.
#[derive(Default)]
pub(super) struct EngineAddresses(BTreeMap<u16, String>);

impl EngineAddresses {
    /// Takes each engine's id and number, in the order of the ids. Of two that want one address, the first gets it.
    pub(super) fn new<'a>(engines: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Self {
        let (mut addresses, mut waiting) = (Self::default(), Vec::from_iter(engines.take(limits::THROTTLE_LIST)));
        let as_address = |number: Option<&str>| number?.parse().ok().filter(|address| ADDRESSES.contains(address));
        waiting.retain(|&(id, number)| !as_address(number).is_some_and(|address| addresses.assign(address, id)));
        // All try once before any tries again, so that one clash cannot cause another.
        let mut attempt = 0;
        while !waiting.is_empty() {
            waiting.retain(|&(id, _)| !addresses.assign(hashed(id, attempt), id));
            attempt += 1;
        }
        addresses
    }

    fn assign(&mut self, address: u16, id: &str) -> bool {
        self.0.entry(address).or_insert_with(|| id.to_owned()) == id
    }

    pub(super) fn engine_at(&self, address: u16) -> Option<&str> {
        self.0.get(&address).map(String::as_str)
    }

    /// In the order of the ids, which are the entries' names.
    pub(super) fn line(&self) -> String {
        let by_id = BTreeMap::from_iter(self.0.iter().map(|(&address, id)| (id, address)));
        let entry = |(id, address): (&String, u16)| {
            syntax::item(id, &address.to_string(), if address <= LAST_SHORT { 'S' } else { 'L' })
        };
        format!("RL{}{}", by_id.len(), String::from_iter(by_id.into_iter().map(entry)))
    }
}

fn hashed(id: &str, attempt: u32) -> u16 {
    let hash = Sha256::digest(format!("{id} {attempt}"));
    HASHED.start() + (u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]) % HASHED.len() as u32) as u16
}

#[cfg(test)]
mod tests {
    use super::{EngineAddresses, hashed, limits};

    #[test]
    fn an_address_is_the_painted_number_or_else_follows_from_the_id() {
        let engines = [("a", Some("7")), ("b", Some("7")), ("c", Some("D 12")), ("d", Some("1402")), ("e", None)];
        // Throttles are set to these, so no release may change them.
        assert_eq!(
            EngineAddresses::new(engines.into_iter()).line(),
            r"RL5]\[a}|{7}|{S]\[b}|{7508}|{L]\[c}|{8155}|{L]\[d}|{1402}|{L]\[e}|{3064}|{L"
        );
    }

    #[test]
    fn engines_whose_hashes_clash_still_differ_and_disturb_no_others() {
        let ids = Vec::from_iter((0..2 * limits::THROTTLE_LIST).map(|number| format!("engine-{number:04}")));
        let addresses = EngineAddresses::new(ids.iter().map(|id| (id.as_str(), None)));
        assert_eq!(addresses.0.len(), limits::THROTTLE_LIST);
        let moved = Vec::from_iter(addresses.0.iter().filter(|&(&address, id)| address != hashed(id, 0)));
        assert!(!moved.is_empty());
        for (_, id) in moved {
            assert_eq!(hashed(addresses.engine_at(hashed(id, 0)).unwrap(), 0), hashed(id, 0));
        }
    }
}
