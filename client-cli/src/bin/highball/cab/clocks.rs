//! The time of day, and the time that the jobs have taken. The server tells each only now and then, so they are counted on here.

use std::time::{Duration, Instant};

use highball_client::{Mirror, Update};
use highball_protocol::{Event, signalling::ClockState, state::State};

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

#[derive(Default)]
pub(super) struct JobClock {
    seconds: f64,
    running_since: Option<Instant>,
}

impl JobClock {
    /// `state` has the update in it.
    pub(super) fn follow(&mut self, update: &Update, state: &State) {
        let list = state.switch_list.as_ref();
        self.seconds = match update {
            Update::Welcome(_) | Update::Event(Event::JobsChanged { .. }) => list.map_or(0.0, |list| list.seconds),
            Update::Event(Event::PauseChanged { .. }) => self.seconds(),
            _ => return,
        };
        let is_running = list.is_some_and(|list| list.moves > 0 && !list.finished) && !state.paused;
        self.running_since = is_running.then(Instant::now);
    }

    pub(super) fn seconds(&self) -> f64 {
        self.seconds + self.running_since.map_or(0.0, |since| since.elapsed().as_secs_f64())
    }

    pub(super) fn until_next_second(&self) -> Option<Duration> {
        self.running_since.and_then(|_| Duration::try_from_secs_f64(1.0 - self.seconds().fract()).ok())
    }
}
