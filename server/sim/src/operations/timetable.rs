//! Puts services' times of day on the fast clock's days.

use highball_protocol::operations::{JobStop, Service, ServiceJob, Session};

use super::Operations;
use crate::railway::{DAY, RailwayView, time_of_day};

/// A first departure that was due less than this long ago is late, and not tomorrow's.
const GRACE: f64 = 2.0 * 3_600.0;
/// In the fast clock's seconds: a wait for the first departure that is skipped, and what is left of it.
const LONG_WAIT: f64 = 3_600.0;
const LEAD_TIME: f64 = 900.0;

pub(crate) struct Timetable<'a> {
    pub(crate) service: &'a str,
    pub(crate) engine: &'a str,
    pub(crate) stops: Vec<JobStop>,
}

impl Operations {
    /// Those of the jobs that have work; or with no session, those that one would have if it began now.
    pub(crate) fn timetables(&self, now: Option<f64>) -> Vec<Timetable<'_>> {
        if let Ok(session) = self.held_session() {
            let jobs = session.jobs.iter().filter(|job| !job.moves.is_empty());
            return jobs
                .map(|job| Timetable { service: &job.id, engine: &job.engine, stops: job.stops.clone() })
                .collect();
        }
        let start = now.map(|now| timetable_start(self.services.values(), now));
        let services = self.services.values();
        services.map(|it| Timetable { service: &it.id, engine: &it.engine, stops: stops_from(it, start) }).collect()
    }

    pub(crate) fn running_jobs(&self) -> &[ServiceJob] {
        self.held_session().map_or(&[], |session| &session.jobs)
    }

    /// A service has been changed, and its job takes its times. The job keeps its stops, since its moves were dealt for them.
    pub(crate) fn follow_service(&mut self, railway: &mut RailwayView, service: &Service, now: Option<f64>) {
        let Some(now) = now else { return };
        self.change_job(railway, &service.id, |job| {
            let near = job.stops.iter().find_map(|stop| stop.due).unwrap_or(now);
            let new = stops_after(service, Some(near - DAY / 2.0));
            let mut rest = &new[..];
            for stop in &mut job.stops {
                let index = rest.iter().position(|new| new.location == stop.location);
                stop.due = index.and_then(|index| rest[index].due);
                rest = &rest[index.map_or(0, |index| index + 1)..];
            }
        });
    }
}

/// A service's stops, in a timetable that begins at `start`. One with no first time may have a later one before that.
pub(super) fn stops_from(service: &Service, start: Option<f64>) -> Vec<JobStop> {
    stops_after(service, start.map(|start| start - GRACE))
}

fn stops_after(service: &Service, mut earliest: Option<f64>) -> Vec<JobStop> {
    let stop = |(index, location): (usize, &String)| {
        let (mut stop, time) =
            (JobStop::new(location.clone()), service.times.get(index).and_then(|it| time_of_day(it.as_ref()?).ok()));
        stop.due = time.zip(earliest).map(|(time, earliest)| next_time(time, earliest));
        earliest = stop.due.or(earliest);
        stop
    };
    service.stops.iter().enumerate().map(stop).collect()
}

/// When a time of day is next, from some reading of the clock.
fn next_time(time: f64, from: f64) -> f64 {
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
