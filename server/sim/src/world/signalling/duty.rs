//! A train's schedule, and how far it has got. This is all that is stored of its autopilot: its way is found afresh.

use std::sync::Arc;

use highball_protocol::{
    Code, Problem, limits,
    signalling::{AutopilotState, AutopilotStatus, Schedule, Stop},
};
use serde::{Deserialize, Serialize};

use super::clock::{DAY, time_of_day};
use crate::check::{self, Within};

/// The share of a timetable's period by which a train may be late for its first departure, and still take that one.
const GRACE: f64 = 1.0 / 12.0;

/// Its JSON is stored, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Duty {
    /// Its own `next` and `suspended` are not kept up.
    pub(super) schedule: Arc<Schedule>,
    pub(super) next: u32,
    pub(super) arrivals: u64,
    pub(super) status: AutopilotStatus,
    /// While it is at a stop, the tick until which it has to stay.
    pub(super) dwells_until: Option<u64>,
    /// The fast clock's reading at its present or last departure time.
    pub(super) due: Option<f64>,
    pub(super) late: Option<f64>,
    /// Whether its time at a stop is up, and it has yet to move.
    pub(super) is_departing: bool,
    /// Whether its rear leads.
    pub(super) is_backwards: bool,
    /// The id of what it waits for, and the same in words.
    #[serde(skip)]
    pub(super) waiting: Option<(Option<String>, String)>,
}

impl Duty {
    pub(super) fn new(schedule: &Schedule) -> Result<Self, Problem> {
        check::at_most(schedule.stops.len(), limits::STOPS, "stops in a schedule").within("stops")?;
        if schedule.next as usize >= schedule.stops.len() {
            let field = if schedule.stops.is_empty() { "stops" } else { "next" };
            return Err(Problem::new(Code::BadField, "a schedule needs a stop to go to").within(field));
        }
        check::each("stops", &schedule.stops, |_, stop| {
            check::text("an edge's objId", &stop.edge, limits::NAME_LENGTH).within("edge")?;
            check::in_range("dwell", stop.dwell, 0.0..=DAY)?;
            stop.departure.as_deref().map(time_of_day).transpose().within("departure")
        })?;
        schedule.every.map(|every| check::in_range("every", every, 1.0..=DAY / 60.0)).transpose()?;
        let status = if schedule.suspended { AutopilotStatus::Suspended } else { AutopilotStatus::Running };
        let (dwells_until, due, late, is_departing, is_backwards, waiting) = Default::default();
        Ok(Self {
            schedule: Arc::new(schedule.clone()),
            next: schedule.next,
            arrivals: 0,
            status,
            dwells_until,
            due,
            late,
            is_departing,
            is_backwards,
            waiting,
        })
    }

    pub(in crate::world) fn is_active(&self) -> bool {
        !matches!(self.status, AutopilotStatus::Suspended | AutopilotStatus::Finished)
    }

    pub(super) fn suspend(&mut self) {
        (self.status, self.waiting, self.is_departing) = (AutopilotStatus::Suspended, None, false);
    }

    /// For one that a store has given back.
    pub(in crate::world) fn check(&self) -> Result<(), Problem> {
        Self::new(&self.definition()).map(drop)
    }

    pub(super) fn stop(&self, index: u32) -> &Stop {
        &self.schedule.stops[index as usize]
    }

    pub(super) fn after(&self, index: u32) -> Option<u32> {
        let count = self.schedule.stops.len() as u32;
        (index + 1 < count || self.schedule.repeat).then_some((index + 1) % count)
    }

    pub(super) fn previous_stop(&self) -> &Stop {
        self.stop(self.next.checked_sub(1).unwrap_or(self.schedule.stops.len() as u32 - 1))
    }

    pub(super) fn leave_stop(&mut self) {
        (self.next, self.dwells_until) = (self.after(self.next).unwrap_or(self.next), None);
    }

    /// When it is to leave the stop that it has come to: at the first time after its last departure, unless it has missed
    /// a whole round. Within a round, two stops may share a time.
    pub(super) fn departure(&self, now: f64) -> Option<f64> {
        let time_at = |stop: &Stop| time_of_day(stop.departure.as_deref()?).ok();
        let time = time_at(self.stop(self.next))?;
        let is_shared = self.schedule.stops[..self.next as usize].iter().rev().find_map(time_at) == Some(time);
        let period = self.schedule.every.map_or(DAY, |minutes| 60.0 * minutes);
        let last = self.due.map(|last| if is_shared { last - 1.0 } else { last });
        let after = last.map_or(now - GRACE * period, |last| last.max(now - period));
        Some(time + (((after - time) / period + 1e-9).floor() + 1.0) * period)
    }

    pub(crate) fn state(&self) -> AutopilotState {
        let (Schedule { repeat, reverse, every, .. }, stops) = (&*self.schedule, self.schedule.stops.iter().cloned());
        let mut state = AutopilotState::new(
            stops.map(Into::into).collect(),
            *repeat,
            *reverse,
            *every,
            self.next,
            self.arrivals,
            self.status,
        );
        let (waits_for, detail) = self.waiting.clone().unzip();
        (state.waits_for, state.detail, state.late) = (waits_for.flatten(), detail, self.late);
        state.due = self.due.filter(|_| self.dwells_until.is_some() && self.stop(self.next).departure.is_some());
        state
    }

    /// What is left of it, as a document gives it.
    pub(crate) fn definition(&self) -> Schedule {
        let mut schedule = Schedule::clone(&self.schedule);
        (schedule.next, schedule.suspended) = (self.next, !self.is_active());
        schedule
    }
}
