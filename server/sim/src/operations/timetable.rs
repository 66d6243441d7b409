//! Puts services' times of day on the fast clock's days.

use highball_protocol::operations::{Service, Session};

use crate::railway::{DAY, time_of_day};

/// A first departure that was due less than this long ago is late, and not tomorrow's.
pub(super) const GRACE: f64 = 2.0 * 3_600.0;
/// In the fast clock's seconds: a wait for the first departure that is skipped, and what is left of it.
const LONG_WAIT: f64 = 3_600.0;
const LEAD_TIME: f64 = 900.0;

/// When a time of day is next, from some reading of the clock.
pub(super) fn next_time(time: f64, from: f64) -> f64 {
    time + ((from - time) / DAY).ceil() * DAY
}

/// The first departure after the longest pause. All others are reckoned from it, so that none waits a day for the rest.
pub(super) fn timetable_start<'a>(services: impl Iterator<Item = &'a Service>, now: f64) -> f64 {
    let mut firsts = Vec::from_iter(services.filter_map(|service| time_of_day(service.times.first()?.as_ref()?).ok()));
    firsts.sort_by(f64::total_cmp);
    let earlier = firsts.last().map(|last| last - DAY).into_iter().chain(firsts.iter().copied());
    let pauses = firsts.iter().zip(earlier).map(|(&time, earlier)| (time - earlier, time));
    let start = pauses.max_by(|one, other| one.0.total_cmp(&other.0));
    start.map_or(now - GRACE, |(_, time)| next_time(time, now - GRACE))
}

/// Where the fast clock is put on to, if the timetable has yet to begin.
pub(super) fn start_time(session: &Session, now: Option<f64>) -> Option<f64> {
    let firsts = session.jobs.iter().filter(|job| !job.moves.is_empty()).filter_map(|job| job.stops.first()?.due);
    let first = firsts.reduce(f64::min)?;
    (first - now? > LONG_WAIT).then_some(first - LEAD_TIME)
}
