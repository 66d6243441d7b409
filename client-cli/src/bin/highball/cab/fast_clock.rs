//! The time of day. Frames bring the tick only while something moves, so between them it is counted on here.

use std::time::{Duration, Instant};

use highball_client::{
    Mirror, Update,
    protocol::{Event, signalling::ClockState},
};

#[derive(Default)]
pub(super) struct FastClock {
    clock: Option<ClockState>,
    tick_rate: u32,
    /// What it read at `running_since`, or reads while the layout is paused.
    seconds: f64,
    running_since: Option<Instant>,
}

impl FastClock {
    /// `mirror` has the update in it.
    pub(super) fn follow(&mut self, update: &Update, mirror: &Mirror) {
        if let Update::Welcome(welcome) = update {
            self.tick_rate = welcome.tick_rate;
        }
        self.clock = mirror.state().clock;
        let Some(clock) = self.clock else { return };
        self.seconds = match update {
            Update::Welcome(_) | Update::Frame(_) => clock.seconds_at(mirror.tick().max(clock.tick), self.tick_rate),
            Update::Event(Event::ClockChanged { .. }) => clock.seconds,
            Update::Event(Event::PauseChanged { .. }) => self.seconds().unwrap_or_default(),
            _ => return,
        };
        self.running_since = (!mirror.is_paused()).then(Instant::now);
    }

    /// None if the layout has no clock.
    pub(super) fn seconds(&self) -> Option<f64> {
        let real = self.running_since.map_or(0.0, |since| since.elapsed().as_secs_f64());
        Some(self.seconds + real * self.clock?.rate)
    }

    pub(super) fn until_next_minute(&self) -> Option<Duration> {
        self.running_since?;
        Duration::try_from_secs_f64((60.0 - self.seconds()?.rem_euclid(60.0)) / self.clock?.rate).ok()
    }
}
