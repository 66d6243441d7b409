//! When a train is due away, and how late it is. All times here are the fast clock's seconds.

use highball_protocol::signalling::{AutopilotStatus, Stop};

use super::ScheduleProgress;
use crate::railway::train::stops::{DAY, time_of_day};

/// The share of a timetable's period by which a train may be late for its first departure, and still take that one.
const GRACE: f64 = 1.0 / 12.0;

impl ScheduleProgress {
    pub(crate) fn has_times(&self) -> bool {
        self.schedule.stops.iter().any(|stop| stop.departure.is_some())
    }

    pub(crate) fn period(&self) -> f64 {
        self.schedule.every.map_or(DAY, |minutes| 60.0 * minutes)
    }

    /// When it is to leave a stop that it has yet to reckon with: at the first time after its last departure, unless it has
    /// missed a whole round. Within a round, two stops may share a time.
    pub(crate) fn departure(&self, index: u32, now: f64) -> Option<f64> {
        let time_at = |stop: &Stop| time_of_day(stop.departure.as_deref()?).ok();
        let time = time_at(self.stop(index))?;
        let is_shared = self.schedule.stops[..index as usize].iter().rev().find_map(time_at) == Some(time);
        let period = self.period();
        let last = self.due.map(|last| if is_shared { last - 1.0 } else { last });
        let after = last.map_or(now - GRACE * period, |last| last.max(now - period));
        Some(time + (((after - time) / period + 1e-9).floor() + 1.0) * period)
    }

    /// The stop that it is at or comes to next, of those with a time; and when it is to leave that.
    pub(crate) fn next_departure(&self, now: f64) -> Option<(u32, f64)> {
        let mut ahead =
            std::iter::successors(Some(self.next), |&stop| self.after(stop)).take(self.schedule.stops.len());
        let stop = ahead.find(|&stop| self.stop(stop).departure.is_some())?;
        let is_there = stop == self.next && (self.dwells_until.is_some() || self.status == AutopilotStatus::Finished);
        Some((stop, self.due.filter(|_| is_there).or_else(|| self.departure(stop, now))?))
    }

    /// Forgets a departure that is further ahead of the clock than its timetable could have put it.
    pub(crate) fn fit_to_clock(&mut self, now: f64) {
        let ahead = if self.dwells_until.is_some() { 2.0 * self.period() } else { self.period() };
        if self.due.take_if(|due| *due > now + ahead).is_some() {
            self.due = self.dwells_until.and_then(|_| self.departure(self.next, now));
        }
    }

    /// After the clock has been set to another time, or taken away.
    pub(crate) fn reckon_afresh(&mut self, now: Option<f64>) {
        (self.due, self.late, self.held_up_since) = (None, None, None);
        self.due = self.dwells_until.and(now).and_then(|now| self.departure(self.next, now));
    }

    /// The departure time of the stop that it has yet to move off from.
    fn present_departure(&self) -> Option<f64> {
        let stop =
            if self.is_departing { Some(self.previous_stop()) } else { self.dwells_until.map(|_| self.next_stop()) };
        stop?.departure.as_ref().and(self.due)
    }

    /// The first stop with a time from which it will go on, and whether that comes in this round.
    fn next_timed_stop(&self) -> Option<(u32, bool)> {
        let stops = std::iter::successors(Some(self.next), |&index| self.after(index)).take(self.schedule.stops.len());
        let mut stops = stops.filter(|&index| self.stop(index).departure.is_some() && self.after(index).is_some());
        stops.next().map(|index| (index, index >= self.next))
    }

    /// The time beyond which every second makes it later. That goes by its last departure, so time alone does not change it.
    pub(super) fn late_from(&self) -> Option<f64> {
        if self.status == AutopilotStatus::Finished {
            return None;
        }
        let next = || self.departure(self.next_timed_stop()?.0, self.due?);
        let held_up = self.held_up_since.map(|since| since - self.late.unwrap_or_default());
        self.present_departure().or_else(|| next().into_iter().chain(held_up).reduce(f64::min))
    }

    /// After its last time of a round, nothing else shows that a train is losing time. Call after every change.
    pub(crate) fn time_hold_up(&mut self, now: Option<f64>) {
        use AutopilotStatus::{Deadlocked, Suspended, Waiting};
        let counts = self.late.is_some()
            && matches!(self.status, Waiting | Deadlocked | Suspended)
            && self.present_departure().is_none()
            && self.next_timed_stop().is_none_or(|(_, is_in_round)| !is_in_round);
        if counts {
            self.held_up_since = self.held_up_since.or(now);
        } else if let Some((since, now)) = self.held_up_since.take().zip(now) {
            self.late = self.late.map(|late| late + (now - since).max(0.0).floor());
        }
    }
}
