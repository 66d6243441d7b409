//! When to try again, and for how long.

use std::time::{Duration, Instant, SystemTime};

use highball_protocol::Command;

const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// How long a request is worth repeating.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);
/// The same for a command that sets a train or a car moving, or is for show: later than this, nobody expects it.
const PATIENCE_TO_MOVE: Duration = Duration::from_secs(5);

/// Waits that double up to a limit. They are jittered, so that a restarted server is not met by all its clients at once.
pub(crate) struct Backoff(Duration);

impl Backoff {
    pub(crate) fn new() -> Self {
        Self(FIRST_WAIT)
    }

    pub(crate) fn next_wait(&mut self) -> Duration {
        let chance = f64::from(getrandom::u32().unwrap_or(u32::MAX)) / f64::from(u32::MAX);
        let wait = self.0.mul_f64(0.5 + chance / 2.0);
        self.0 = LONGEST_WAIT.min(self.0 * 2);
        wait
    }
}

/// The moment after which a request is no longer sent.
#[derive(Clone, Copy)]
pub(crate) struct Expiry {
    steady: Instant,
    /// The steady clock stands still while a laptop sleeps, and this one does not.
    wall: SystemTime,
}

impl Expiry {
    pub(crate) fn after(time: Duration) -> Self {
        Self { steady: Instant::now() + time, wall: SystemTime::now() + time }
    }

    pub(crate) fn of(command: &Command) -> Self {
        Self::after(match command {
            Command::Throttle { speed, .. } | Command::Steer { speed, .. } if *speed != 0.0 => PATIENCE_TO_MOVE,
            Command::DeltaEss { .. }
            | Command::Autopilot { .. }
            | Command::ResumeAutopilot { .. }
            | Command::Resume {}
            | Command::Horn { .. }
            | Command::Jump { .. }
            | Command::Point { position: Some(_) } => PATIENCE_TO_MOVE,
            _ => PATIENCE,
        })
    }

    pub(crate) fn left(&self) -> Duration {
        let wall = self.wall.duration_since(SystemTime::now()).unwrap_or_default();
        wall.min(self.steady.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.left().is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_to_their_limit_and_differ() {
        let mut backoff = Backoff::new();
        let waits: Vec<_> = (0..20).map(|_| backoff.next_wait()).collect();
        assert!(waits[0] <= FIRST_WAIT);
        assert!(waits[5..].iter().all(|wait| (LONGEST_WAIT / 2..=LONGEST_WAIT).contains(wait)));
        assert!(waits[6..].iter().any(|wait| *wait != waits[5]));
    }

    #[test]
    fn time_asleep_counts() {
        let slept = Expiry { steady: Instant::now() + PATIENCE, wall: SystemTime::now() - PATIENCE };
        assert!(slept.has_passed());
    }
}
