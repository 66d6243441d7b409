//! A train's schedule, and how far it has got. This is all that is stored of its autopilot: its way is found afresh.

mod times;

use std::sync::Arc;

use highball_protocol::{
    Code, End, Problem, limits,
    signalling::{AutopilotState, AutopilotStatus, Progress, Remedy, Schedule, Stop},
};
use serde::{Deserialize, Serialize};

use super::stops::{DAY, is_same_place, time_of_day};
use crate::{
    check::{self, Within},
    header::Header,
};

/// Beyond any reading of a clock, or count of arrivals, and still exact.
const LARGEST: f64 = 1e15;

/// Its JSON is stored, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleProgress {
    /// Its own `next`, `suspended` and `progress` are not kept up.
    pub(crate) schedule: Arc<Schedule>,
    pub(crate) next: u32,
    pub(crate) arrivals: u64,
    pub(crate) status: AutopilotStatus,
    /// While it is at a stop, the tick until which it has to stay.
    pub(crate) dwells_until: Option<u64>,
    /// The fast clock's reading at its present or last departure time.
    pub(crate) due: Option<f64>,
    /// How late it left its last stop with a time, and for how long it has been held up since, if no such stop is to come.
    pub(crate) late: Option<f64>,
    /// The fast clock's reading at which a hold-up began that `late` has yet to count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) held_up_since: Option<f64>,
    /// Whether its time at a stop is up, and it has yet to move.
    pub(crate) is_departing: bool,
    /// Whether its rear leads.
    pub(crate) is_backwards: bool,
    /// Whether coupling has swapped its ends, so that forwards is towards its rear.
    #[serde(default)]
    pub(crate) is_turned: bool,
    /// Whether `stopAll` has stopped it, so that only a dispatcher may send it on.
    #[serde(default)]
    pub(crate) is_held: bool,
    /// Whether it is one run of a robot's. No document has such a schedule, since the robot plans afresh.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_robots: bool,

    #[serde(skip)]
    pub(crate) waiting: Option<WaitReason>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WaitReason {
    /// The id of what a train waits for, if that is one thing.
    pub(crate) by: Option<String>,
    pub(crate) detail: String,
    pub(crate) remedy: Option<Remedy>,
}

impl WaitReason {
    pub(crate) fn new(by: Option<String>, detail: String) -> Self {
        Self { by, detail, remedy: None }
    }
}

impl ScheduleProgress {
    pub(crate) fn new(schedule: &Schedule, header: &Header) -> Result<Self, Problem> {
        Self::check_schedule(schedule)?;
        let mut schedule = schedule.clone();
        let progress = std::mem::take(&mut schedule.progress);
        let status = match (schedule.suspended, progress.finished, progress.dwell) {
            (true, true, _) => AutopilotStatus::Finished,
            (true, false, _) => AutopilotStatus::Suspended,
            (false, _, Some(_)) => AutopilotStatus::Dwelling,
            (false, _, None) => AutopilotStatus::Running,
        };
        let until = |dwell| header.tick + header.ticks(dwell);
        Ok(Self {
            next: schedule.next,
            schedule: Arc::new(schedule),
            arrivals: progress.arrivals,
            status,
            dwells_until: progress.dwell.filter(|_| status != AutopilotStatus::Finished).map(until),
            due: progress.due,
            late: progress.late,
            held_up_since: progress.held_up_since,
            is_departing: progress.departing,
            is_backwards: progress.backwards,
            is_turned: progress.turned,
            is_held: progress.held,
            is_robots: false,
            waiting: None,
        })
    }

    /// All but whether its stops are there.
    pub(crate) fn check_schedule(schedule: &Schedule) -> Result<(), Problem> {
        check::at_most(schedule.stops.len(), limits::STOPS, "stops in a schedule").within("stops")?;
        let field = if schedule.stops.is_empty() { "stops" } else { "next" };
        check::field(field, (schedule.next as usize) < schedule.stops.len(), "a schedule needs a stop to go to")?;
        check::each("stops", &schedule.stops, |_, stop| check_stop(stop))?;
        schedule.every.map(|every| check::in_range("every", every, 1.0..=DAY / 60.0)).transpose()?;
        check_progress(&schedule.progress).within("progress")
    }

    pub(crate) fn is_active(&self) -> bool {
        !matches!(self.status, AutopilotStatus::Suspended | AutopilotStatus::Finished)
    }

    pub(crate) fn suspend(&mut self) {
        (self.status, self.waiting, self.is_departing) = (AutopilotStatus::Suspended, None, false);
    }

    /// For one that a store has given back.
    pub(crate) fn check(&self, header: &Header) -> Result<(), Problem> {
        let mut schedule = self.definition(header);
        schedule.progress = Progress::default();
        Self::check_schedule(&schedule)
    }

    /// The end that leads if it may not reverse.
    pub(crate) fn forward_end(&self) -> End {
        if self.is_turned { End::Rear } else { End::Front }
    }

    /// Takes up where another has got to, if that has had the same stops so far; or all the same, if it has only begun.
    pub(crate) fn go_on_from(&mut self, old: &Self) {
        let (stops, old_stops) = (&self.schedule.stops, &old.schedule.stops);
        let alike = stops.iter().zip(old_stops).take_while(|(new, old)| is_same_place(new, old)).count();
        let is_same = alike == stops.len() && alike == old_stops.len();
        if old.status == AutopilotStatus::Finished || !(is_same || (1..alike).contains(&(old.next as usize))) {
            return;
        }
        let (stop, was) = (self.stop(old.next), old.stop(old.next));
        let (has_new_time, has_new_dwell) =
            (stop.departure != was.departure || self.schedule.every != old.schedule.every, stop.dwell != was.dwell);
        let is_last = self.after(old.next).is_none();
        *self = Self { schedule: self.schedule.clone(), status: self.status, waiting: None, ..old.clone() };
        if has_new_time || has_new_dwell || is_last {
            self.arrive_again();
        }
        if has_new_time {
            self.due = None;
        }
    }

    /// If it is at a stop, it is to come there once more, for the same departure.
    pub(crate) fn arrive_again(&mut self) {
        if self.dwells_until.take().is_some() {
            let is_timed = self.next_stop().departure.is_some();
            self.due = self.due.map(|due| if is_timed { due - 1.0 } else { due });
            self.arrivals = self.arrivals.saturating_sub(1);
            self.status = if self.is_active() { AutopilotStatus::Running } else { self.status };
        }
    }

    pub(crate) fn stop(&self, index: u32) -> &Stop {
        &self.schedule.stops[index as usize]
    }

    pub(crate) fn after(&self, index: u32) -> Option<u32> {
        let count = self.schedule.stops.len() as u32;
        (index + 1 < count || self.schedule.repeat).then_some((index + 1) % count)
    }

    pub(crate) fn next_stop(&self) -> &Stop {
        self.stop(self.next)
    }

    /// It has come to its next stop, and stays until a tick unless that is its last. `now` is by the fast clock.
    pub(crate) fn arrive(&mut self, until: u64, now: Option<f64>) {
        (self.arrivals, self.waiting) = (self.arrivals + 1, None);
        self.dwells_until = self.after(self.next).map(|_| until);
        self.status = self.dwells_until.map_or(AutopilotStatus::Finished, |_| AutopilotStatus::Dwelling);
        if let Some(due) = now.and_then(|now| self.departure(self.next, now)) {
            (self.due, self.late) = (Some(due), Some(0.0));
        }
    }

    /// It has begun to move off from a stop.
    pub(crate) fn depart(&mut self, now: Option<f64>) {
        let times = self.previous_stop().departure.as_ref().and(self.due).zip(now);
        self.late = times.map(|(due, now)| (now - due).max(0.0).floor()).or(self.late);
        self.is_departing = false;
    }

    pub(crate) fn previous_stop(&self) -> &Stop {
        self.stop(self.next.checked_sub(1).unwrap_or(self.schedule.stops.len() as u32 - 1))
    }

    pub(crate) fn leave_stop(&mut self) {
        (self.next, self.dwells_until) = (self.after(self.next).unwrap_or(self.next), None);
    }

    /// `now` is by the fast clock.
    pub(crate) fn state(&self, now: Option<f64>) -> AutopilotState {
        let (Schedule { repeat, reverse, every, .. }, stops) = (&*self.schedule, self.schedule.stops.iter().cloned());
        let stops = stops.map(Into::into).collect();
        let mut state = AutopilotState::new(stops, *repeat, *reverse, *every, self.next, self.arrivals, self.status);
        if let Some(WaitReason { by, detail, remedy }) = self.waiting.clone() {
            (state.waits_for, state.detail, state.remedy) = (by, Some(detail), remedy);
        }
        if let Some(now) = now {
            state.late_from = self.late_from();
            state.late = self.late.or(state.late_from.and(Some(0.0)));
            state.late = state.late_at(now);
        }
        state.due = self.due.filter(|_| self.dwells_until.is_some() && self.next_stop().departure.is_some());
        state
    }

    /// As a document gives it.
    pub(crate) fn definition(&self, header: &Header) -> Schedule {
        let mut schedule = Schedule::clone(&self.schedule);
        (schedule.next, schedule.suspended) = (self.next, !self.is_active());
        let progress = &mut schedule.progress;
        let seconds_left = |until| header.seconds_until(until);
        (progress.arrivals, progress.finished) = (self.arrivals, self.status == AutopilotStatus::Finished);
        (progress.dwell, progress.due, progress.late) = (self.dwells_until.map(seconds_left), self.due, self.late);
        (progress.departing, progress.backwards, progress.turned) =
            (self.is_departing, self.is_backwards, self.is_turned);
        (progress.held, progress.held_up_since) = (self.is_held, self.held_up_since);
        schedule
    }
}

fn check_stop(stop: &Stop) -> Result<(), Problem> {
    let refuse = |detail: &str| Err(Problem::new(Code::BadField, detail));
    match (&stop.spot, stop.ess, stop.around) {
        (Some(spot), None, None) => check::check_id(spot).within("spot"),
        (Some(_), ..) => refuse("a stop at a `spot` has no `ess` or `around`"),
        (None, Some(_), Some(_)) => refuse("a stop has `ess` or `around`, and not both"),
        (None, ..) if stop.edge.is_empty() => refuse("a stop needs an `edge` or a `spot`"),
        (None, ..) => Ok(()),
    }?;
    if !stop.edge.is_empty() {
        check::text("an edge's objId", &stop.edge, limits::NAME_LENGTH).within("edge")?;
    }
    check::in_range("dwell", stop.dwell, 0.0..=DAY)?;
    stop.departure.as_deref().map(time_of_day).transpose().within("departure").map(drop)
}

fn check_progress(progress: &Progress) -> Result<(), Problem> {
    check::in_range("arrivals", progress.arrivals as f64, 0.0..=LARGEST)?;
    check::in_range("dwell", progress.dwell.unwrap_or_default(), 0.0..=DAY)?;
    check::in_range("due", progress.due.unwrap_or_default(), -LARGEST..=LARGEST)?;
    check::in_range("heldUpSince", progress.held_up_since.unwrap_or_default(), -LARGEST..=LARGEST)?;
    check::in_range("late", progress.late.unwrap_or_default(), 0.0..=2.0 * LARGEST).map(drop)
}
