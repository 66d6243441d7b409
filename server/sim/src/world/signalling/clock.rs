//! The fast clock. It is a function of the tick, so it costs nothing while it runs.

use highball_protocol::{
    Code, Event, Problem, limits,
    signalling::{Clock, ClockState},
};

use crate::{
    check::{self, Within},
    train::TrainId,
    world::World,
};

/// In seconds.
pub(super) const DAY: f64 = 86_400.0;

/// The seconds from midnight.
pub(super) fn time_of_day(text: &str) -> Result<f64, Problem> {
    let number = |(part, below): (&str, u32)| {
        part.parse().ok().filter(|&number| number < below && part.len() <= 2 && !part.starts_with('+'))
    };
    let parts: Option<Vec<u32>> = text.split(':').zip([24, 60, 60, 0]).map(number).collect();
    match parts.as_deref() {
        Some(parts @ ([_, _] | [_, _, _])) => {
            Ok(parts.iter().zip([3_600, 60, 1]).map(|(part, unit)| f64::from(part * unit)).sum())
        }
        _ => Err(Problem::new(
            Code::BadField,
            format!("a time is written like 08:30, up to 23:59:59, and \"{text}\" is not"),
        )),
    }
}

impl World {
    pub fn clock(&self) -> Option<Clock> {
        let seconds = self.fast_time()?.rem_euclid(DAY) as u32;
        let time = format!("{:02}:{:02}:{:02}", seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60);
        Some(Clock::new(Some(time), self.signalling.clock.map(|clock| clock.rate)))
    }

    /// With the day, by which a document's departures are reckoned.
    pub(super) fn clock_definition(&self) -> Option<Clock> {
        let (mut clock, day) = (self.clock()?, (self.fast_time()? / DAY) as u32);
        clock.day = (day > 0).then_some(day);
        Some(clock)
    }

    pub(in crate::world) fn fast_time(&self) -> Option<f64> {
        self.signalling.clock.map(|clock| clock.seconds_at(self.header.tick, self.header.tick_rate))
    }

    pub(in crate::world) fn has_running_clock(&self) -> bool {
        self.signalling.clock.is_some_and(|clock| clock.rate > 0.0)
    }

    pub(in crate::world) fn set_clock(&mut self, wanted: Option<&Clock>) -> Result<(), Problem> {
        let (old, tick) = (self.signalling.clock, self.header.tick);
        let new = |wanted: &Clock| {
            let rate =
                check::in_range("rate", wanted.rate.or(old.map(|old| old.rate)).unwrap_or(1.0), limits::CLOCK_RATE)?;
            let time = wanted.time.as_deref().map(time_of_day).transpose().within("time")?;
            let time = time.map(|time| time + DAY * f64::from(wanted.day.unwrap_or(0)));
            Ok(ClockState::new(
                time.or(old.map(|old| old.seconds_at(tick, self.header.tick_rate))).unwrap_or(DAY / 2.0),
                tick,
                rate,
            ))
        };
        self.signalling.clock = wanted.map(new).transpose().within("clock")?;
        self.signalling.unsaved.settings = true;
        self.events.push(Event::ClockChanged { clock: self.signalling.clock });

        // Departures that were reckoned by another time of day mean nothing now.
        if wanted.is_none_or(|wanted| wanted.time.is_some()) {
            let now = self.fast_time();
            for id in Vec::<TrainId>::from_iter(self.train_ids.values().copied()) {
                self.change_duty(id, |duty| {
                    (duty.due, duty.late) = (None, None);
                    duty.due = duty.dwells_until.and(now).and_then(|now| duty.departure(now));
                });
            }
        }
        Ok(())
    }
}
