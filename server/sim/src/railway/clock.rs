//! The fast clock. It is a function of the tick, so it costs nothing while it runs.

use highball_protocol::{
    Event, Problem, limits,
    signalling::{Clock, ClockState},
};

use super::{
    Railway,
    storage::CLOCK,
    train::{DAY, time_of_day},
};
use crate::{
    check::{self, Within},
    header::Header,
};

/// A clock as a document has it: with the day, by which its departures are reckoned.
pub(super) fn definition(clock: Option<ClockState>, header: &Header) -> Option<Clock> {
    let (now, rate) = (clock?.seconds_at(header.tick, header.tick_rate), clock?.rate);
    let (seconds, day) = (now.rem_euclid(DAY) as u32, (now / DAY) as u32);
    let time = format!("{:02}:{:02}:{:02}", seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60);
    let mut clock = Clock::new(Some(time), Some(rate));
    clock.day = (day > 0).then_some(day);
    Some(clock)
}

impl Railway {
    /// In seconds since the midnight before the clock's first day; nothing if there is no clock.
    pub(crate) fn fast_time(&self) -> Option<f64> {
        self.clock.map(|clock| clock.seconds_at(self.header.tick, self.header.tick_rate))
    }

    /// The fast clock's seconds for each real one.
    pub(crate) fn clock_rate(&self) -> Option<f64> {
        self.clock.map(|clock| clock.rate)
    }

    pub(crate) fn is_clock_running(&self) -> bool {
        self.clock.is_some_and(|clock| clock.rate > 0.0)
    }

    pub(crate) fn clock_reading(&self) -> Option<Clock> {
        definition(self.clock, &self.header).map(|clock| Clock::new(clock.time, clock.rate))
    }

    /// To a later reading, at the same rate.
    pub(super) fn wind_clock_on(&mut self, seconds: f64) {
        let wound = self.clock.map(|clock| ClockState::new(seconds, self.header.tick, clock.rate));
        _ = self.set_clock(definition(wound, &self.header).as_ref());
    }

    pub(super) fn set_clock(&mut self, wanted: Option<&Clock>) -> Result<(), Problem> {
        let new = |wanted: &Clock| {
            let rate = wanted.rate.or(self.clock.map(|old| old.rate)).unwrap_or(1.0);
            let rate = check::in_range("rate", rate, limits::CLOCK_RATE)?;
            let time = wanted.time.as_deref().map(time_of_day).transpose().within("time")?;
            let time = time.map(|time| time + DAY * f64::from(wanted.day.unwrap_or(0)));
            Ok(ClockState::new(time.or(self.fast_time()).unwrap_or(DAY / 2.0), self.header.tick, rate))
        };
        self.clock = wanted.map(new).transpose().within("clock")?;
        self.unsaved.fields.insert(CLOCK);
        self.events.push(Event::ClockChanged { clock: self.clock });

        // Departures that were reckoned by another time of day mean nothing now.
        if wanted.is_none_or(|wanted| wanted.time.is_some()) {
            let now = self.fast_time();
            for id in Vec::from_iter(self.trains.ids()) {
                if let Some(progress) = self.trains[id].autopilot.as_mut().filter(|it| it.has_times()) {
                    progress.reckon_afresh(now);
                    self.announce_progress(id);
                }
            }
        }
        Ok(())
    }
}
