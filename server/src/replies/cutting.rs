//! Cuts bytes at places that depend only on what comes just before, so that a change moves only the cuts near it.

use std::iter;

/// Less than this is not worth sharing.
pub(super) const SHORTEST: usize = 32 << 10;
const LONGEST: usize = 512 << 10;
/// After the shortest length, one place in two to this power is a cut.
const RARITY: u32 = 15;

/// A well-mixed number for each byte, from SplitMix64.
static GEARS: [u64; 256] = {
    let (mut gears, mut byte) = ([0; 256], 0);
    while byte < 256 {
        let gear = (byte as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let gear = (gear ^ (gear >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let gear = (gear ^ (gear >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        gears[byte] = gear ^ (gear >> 31);
        byte += 1;
    }
    gears
};

pub(super) fn cut(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    iter::from_fn(move || rest.split_off(..first_length(rest)).filter(|part| !part.is_empty()))
}

/// The hash is a gear hash, which forgets a byte after 64 more.
fn first_length(bytes: &[u8]) -> usize {
    let (most, mut hash) = (bytes.len().min(LONGEST), 0_u64);
    let is_cut = |&byte: &u8| {
        hash = (hash << 1).wrapping_add(GEARS[byte as usize]);
        hash.leading_zeros() >= RARITY
    };
    bytes[most.min(SHORTEST)..most].iter().position(is_cut).map_or(most, |place| SHORTEST + place + 1)
}
