//! The fast clock. It is a function of the tick, so it costs nothing while it runs.

use highball_protocol::{
    Event, Problem, limits,
    signalling::{Clock, ClockState},
};

use crate::{
    check::{self, Within},
    header::Header,
    railway::{DAY, RailwayView, time_of_day},
};

/// The name under which it is stored.
pub(super) const CLOCK: &str = "clock";

#[derive(Clone, Copy, Default)]
pub(crate) struct FastClock {
    /// Nothing if the layout has none.
    pub(super) state: Option<ClockState>,
}

impl FastClock {
    /// In seconds since the midnight before its first day.
    pub(crate) fn now(self, header: &Header) -> Option<f64> {
        self.state.map(|clock| clock.seconds_at(header.tick, header.tick_rate))
    }

    pub(crate) fn is_running(self) -> bool {
        self.state.is_some_and(|clock| clock.rate > 0.0)
    }

    pub(crate) fn reading(self, header: &Header) -> Option<Clock> {
        let seconds = self.now(header)?.rem_euclid(DAY) as u32;
        let time = format!("{:02}:{:02}:{:02}", seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60);
        Some(Clock::new(Some(time), self.state.map(|clock| clock.rate)))
    }

    /// With the day, by which a document's departures are reckoned.
    pub(super) fn definition(self, header: &Header) -> Option<Clock> {
        let (mut clock, day) = (self.reading(header)?, (self.now(header)? / DAY) as u32);
        clock.day = (day > 0).then_some(day);
        Some(clock)
    }

    /// To a later reading, at the same rate.
    pub(crate) fn wind_on(&mut self, railway: &mut RailwayView, seconds: f64) {
        let wound = Self { state: self.state.map(|clock| ClockState::new(seconds, railway.header.tick, clock.rate)) };
        let _ = self.set(railway, wound.definition(&railway.header).as_ref());
    }

    pub(crate) fn set(&mut self, railway: &mut RailwayView, wanted: Option<&Clock>) -> Result<(), Problem> {
        let new = |wanted: &Clock| {
            let rate = wanted.rate.or(self.state.map(|old| old.rate)).unwrap_or(1.0);
            let rate = check::in_range("rate", rate, limits::CLOCK_RATE)?;
            let time = wanted.time.as_deref().map(time_of_day).transpose().within("time")?;
            let time = time.map(|time| time + DAY * f64::from(wanted.day.unwrap_or(0)));
            Ok(ClockState::new(time.or(self.now(&railway.header)).unwrap_or(DAY / 2.0), railway.header.tick, rate))
        };
        self.state = wanted.map(new).transpose().within("clock")?;
        railway.mark_unsaved(CLOCK);
        railway.announce(Event::ClockChanged { clock: self.state });

        // Departures that were reckoned by another time of day mean nothing now.
        if wanted.is_none_or(|wanted| wanted.time.is_some()) {
            let now = self.now(&railway.header);
            for id in Vec::from_iter(railway.trains.ids()) {
                railway.change_progress(id, |progress| {
                    (progress.due, progress.late) = (None, None);
                    progress.due = progress.dwells_until.and(now).and_then(|now| progress.departure(now));
                });
            }
        }
        Ok(())
    }
}
