//! A train's schedule, and how far it has got. This is all that is stored of its autopilot: its way is found afresh.

use std::sync::Arc;

use highball_protocol::{
    Code, Problem, limits,
    signalling::{AutopilotState, AutopilotStatus, Schedule, Stop},
};
use serde::{Deserialize, Serialize};

use super::clock::{DAY, time_of_day};
use crate::check::{self, Within};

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
    /// Whether that time has come, and it has yet to move.
    pub(super) is_departing: bool,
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
        let (dwells_until, due, late, is_departing, waiting) = Default::default();
        Ok(Self {
            schedule: Arc::new(schedule.clone()),
            next: schedule.next,
            arrivals: 0,
            status,
            dwells_until,
            due,
            late,
            is_departing,
            waiting,
        })
    }

    pub(in crate::world) fn is_active(&self) -> bool {
        !matches!(self.status, AutopilotStatus::Suspended | AutopilotStatus::Finished)
    }

    pub(super) fn suspend(&mut self) {
        // Having been at a stop, it has done with that.
        self.next = self.dwells_until.take().and_then(|_| self.after(self.next)).unwrap_or(self.next);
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

    /// When it is to leave the stop that it has come to: at the first time after its last departure, unless it has missed
    /// a whole round. With no last departure it is whichever time is nearest.
    pub(super) fn departure(&self, now: f64) -> Option<f64> {
        let time = time_of_day(self.stop(self.next).departure.as_deref()?).ok()?;
        let period = self.schedule.every.map_or(DAY, |minutes| 60.0 * minutes);
        let after = self.due.map_or(now - period / 2.0, |last| last.max(now - period));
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
