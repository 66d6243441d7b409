//! One train's throttle lever, which moves at once although the server takes a moment to agree.
//!
//! Only one setting is on its way at a time. A held key would otherwise build a queue for a stop to wait behind.

use highball_protocol::state::TrainState;

use crate::schedules::drives_itself;

#[derive(Clone, Copy, Default)]
pub(super) struct Lever {
    /// The reverser, which matters while the throttle is 0.
    pub(super) backwards: bool,
    /// The newest setting, until the server has answered it.
    asked: Option<f64>,
    unsent: bool,
    unanswered: u32,
}

impl Lever {
    pub(super) fn throttle(&self, train: &TrainState) -> f64 {
        self.asked.unwrap_or(train.throttle)
    }

    pub(super) fn is_backwards(&self, train: &TrainState) -> bool {
        let throttle = self.throttle(train);
        if throttle == 0.0 { self.backwards } else { throttle < 0.0 }
    }

    /// Keeps the reverser the way that the train is going, whoever set it going.
    pub(super) fn follow(&mut self, train: &TrainState) {
        // A train that drives itself moves with its throttle at 0.
        let is_piloted = drives_itself(train) && train.speed != 0.0;
        self.backwards = if is_piloted { train.speed < 0.0 } else { self.is_backwards(train) };
    }

    /// Returns the speed to send now, if it need not wait.
    pub(super) fn set(&mut self, speed: f64) -> Option<f64> {
        (self.asked, self.unsent) = (Some(speed), true);
        if self.unanswered == 0 { self.flush() } else { None }
    }

    /// Returns the setting that is waiting, which now counts as sent.
    pub(super) fn flush(&mut self) -> Option<f64> {
        let speed = self.asked.filter(|_| self.unsent)?;
        self.unsent = false;
        self.unanswered += 1;
        Some(speed)
    }

    /// Notes that a stop was sent.
    pub(super) fn stop(&mut self) {
        (self.asked, self.unsent) = (Some(0.0), false);
        self.unanswered += 1;
    }

    /// Drops the setting that is waiting.
    pub(super) fn withdraw(&mut self) {
        self.unsent = false;
    }

    /// Notes the answer to a throttle or a stop, and returns the speed to send next.
    pub(super) fn answered(&mut self) -> Option<f64> {
        self.unanswered = self.unanswered.saturating_sub(1);
        if self.unanswered > 0 {
            return None;
        }
        self.asked = self.asked.filter(|_| self.unsent);
        self.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_of_many_settings_follows_the_first() {
        let mut lever = Lever::default();
        assert_eq!([1.0, 2.0, 3.0].map(|speed| lever.set(speed)), [Some(1.0), None, None]);
        assert_eq!([lever.answered(), lever.answered()], [Some(3.0), None]);
    }

    #[test]
    fn no_earlier_setting_follows_a_stop() {
        let mut lever = Lever::default();
        lever.set(1.0);
        lever.set(2.0);
        lever.stop();
        assert_eq!([lever.answered(), lever.answered()], [None, None]);
    }
}
