//! The simulator's only source of chance.

use std::{ops::Range, time::Duration};

use highball_protocol::Role;

pub(super) const ROLES: [Role; 5] = [Role::Viewer, Role::Driver, Role::Dispatcher, Role::Builder, Role::Owner];

pub(super) struct Rng {
    random: oorandom::Rand64,
    serial: u64,
}

impl Rng {
    pub(super) fn new(seed: u64) -> Self {
        Self { random: oorandom::Rand64::new(seed.into()), serial: 0 }
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.random.rand_range(0..bound as u64) as usize
    }

    pub(super) fn chance(&mut self, share: f64) -> bool {
        self.random.rand_float() < share
    }

    pub(super) fn within(&mut self, range: Range<f64>) -> f64 {
        range.start + self.random.rand_float() * (range.end - range.start)
    }

    pub(super) fn seconds(&mut self, range: Range<f64>) -> Duration {
        Duration::from_secs_f64(self.within(range))
    }

    pub(super) fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = Vec::from_iter(items);
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    pub(super) fn one_of<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }

    pub(super) fn maybe<T>(&mut self, share: f64, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(share).then(|| make(self))
    }

    /// One of a few, so that it is often taken already.
    pub(super) fn common_id(&mut self, prefix: &str) -> String {
        format!("{prefix}{}", self.below(6))
    }

    pub(super) fn new_id(&mut self, prefix: &str) -> String {
        self.serial += 1;
        format!("{prefix}{}", self.serial)
    }
}
