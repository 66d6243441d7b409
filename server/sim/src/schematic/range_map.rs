//! A value for each of some ranges of whole numbers, where a later range covers what it overlaps.

use std::collections::BTreeMap;

/// A range is its first number and its last.
pub(super) struct RangeMap<T>(BTreeMap<i64, (i64, T)>);

impl<T: Copy> RangeMap<T> {
    pub(super) fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// What is within a range, from the last to the first.
    pub(super) fn within(&self, [first, last]: [i64; 2]) -> impl Iterator<Item = ([i64; 2], T)> {
        let touching = self.0.range(..=last).rev().take_while(move |(_, (end, _))| *end >= first);
        touching.map(move |(&start, &(end, value))| ([start.max(first), end.min(last)], value))
    }

    pub(super) fn cover(&mut self, [first, last]: [i64; 2], value: T) {
        while let Some((&start, &(end, old))) = self.0.range(..=last).next_back().filter(|(_, (end, _))| *end >= first)
        {
            self.0.remove(&start);
            if end > last {
                self.0.insert(last + 1, (end, old));
            }
            if start < first {
                self.0.insert(start, (first - 1, old));
            }
        }
        self.0.insert(first, (last, value));
    }
}
