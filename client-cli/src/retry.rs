//! When to try again, and for how long.

use std::time::{Duration, Instant, SystemTime};

use backon::{BackoffBuilder, ExponentialBuilder};
use highball_protocol::{Command, limits};

/// Waits that double, without end, from 50 to 100 ms up to 1 to 2 s. They are jittered, so that a restarted server is
/// not met by all its clients at once.
pub(crate) fn backoff() -> impl Iterator<Item = Duration> {
    let (first, longest) = (Duration::from_millis(50), Duration::from_secs(1));
    ExponentialBuilder::new().with_min_delay(first).with_max_delay(longest).with_jitter().without_max_times().build()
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
        Self::after(if command.is_ending() { limits::RESEND } else { command.traits().resend_for })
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
        let waits: Vec<_> = backoff().take(20).collect();
        assert!(waits[0] <= Duration::from_millis(100));
        assert!(waits[5..].iter().all(|wait| (1.0..=2.0).contains(&wait.as_secs_f64())));
        assert!(waits[6..].iter().any(|wait| *wait != waits[5]));
    }

    #[test]
    fn what_sets_something_moving_soon_goes_stale_and_what_stops_it_does_not() {
        let seconds = |command| Expiry::of(&command).left().as_secs_f64().ceil();
        assert_eq!(seconds(Command::DeltaEss { train: "a".into(), delta_ess: 1.0 }), 5.0);
        assert_eq!(seconds(Command::SelfDrive { car: "a".into(), road: None }), 5.0);
        assert_eq!(seconds(Command::Throttle { train: "a".into(), speed: 1.0 }), 5.0);
        assert_eq!(seconds(Command::Throttle { train: "a".into(), speed: 0.0 }), 30.0);
    }

    #[test]
    fn time_asleep_counts() {
        let slept = Expiry { steady: Instant::now() + limits::RESEND, wall: SystemTime::now() - limits::RESEND };
        assert!(slept.has_passed());
    }
}
