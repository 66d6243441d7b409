//! Cuts bytes at places that depend only on what comes just before, so that a change moves only the cuts near it.

use fastcdc::v2020::FastCDC;

/// Less than this is not worth sharing.
pub(super) const SHORTEST: usize = 32 << 10;
const USUAL: usize = 64 << 10;
const LONGEST: usize = 512 << 10;

pub(super) fn cut(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    FastCDC::new(bytes, SHORTEST, USUAL, LONGEST).map(|chunk| &bytes[chunk.offset..][..chunk.length])
}
