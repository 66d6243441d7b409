//! Says when ticks are due. All are counted from one origin, so rounding never adds up.

use std::time::{Duration, Instant};

use highball_protocol::limits;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

pub(super) struct TickClock {
    origin: Instant,
    tick_rate: u32,
    taken: u64,
}

impl TickClock {
    pub(super) fn new(tick_rate: u32, now: Instant) -> Self {
        Self { origin: now, tick_rate, taken: 0 }
    }

    pub(super) fn next(&self) -> Instant {
        let nanos = (u128::from(self.taken + 1) * NANOS_PER_SECOND).div_ceil(self.tick_rate.into());
        self.origin + Duration::from_nanos(nanos as u64)
    }

    /// Takes every tick that is due, and says how many that was.
    pub(super) fn take_all(&mut self, now: Instant) -> u64 {
        let due = self.due(now);
        self.taken += due;
        due
    }

    /// Takes one tick if one is due. After a long delay most are dropped, or the trains would race to catch up.
    pub(super) fn take_one(&mut self, now: Instant) -> bool {
        let due = self.due(now);
        self.taken += due.saturating_sub(limits::CATCH_UP_TICKS) + due.min(1);
        due > 0
    }

    /// Takes every tick that is due, and says how many to run: no more than a checkpoint's worth, and a few to catch up.
    pub(super) fn take_batch(&mut self, now: Instant) -> u64 {
        let most = limits::CHECKPOINT_INTERVAL.as_nanos() * u128::from(self.tick_rate) / NANOS_PER_SECOND;
        self.take_all(now).min(most as u64 + limits::CATCH_UP_TICKS)
    }

    fn due(&self, now: Instant) -> u64 {
        let elapsed = (now - self.origin).as_nanos() * u128::from(self.tick_rate) / NANOS_PER_SECOND;
        (elapsed as u64).saturating_sub(self.taken)
    }
}
