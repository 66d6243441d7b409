//! Changes the schedule that a train has, and leaves the train doing what it was.

use highball_protocol::{
    Code, Problem, limits,
    signalling::{AutopilotStatus, Schedule, Stop},
};

use super::{Signalling, planning::Planner};
use crate::railway::{DAY, RailwayView, ScheduleProgress, is_same_place, time_of_day};

impl Signalling {
    pub(in crate::signalling) fn change_schedule(
        &mut self,
        railway: &mut RailwayView,
        train: &str,
        new: &Schedule,
    ) -> Result<(), Problem> {
        let (id, schedule) = (railway.trains.find(train)?, railway.new_progress(new)?.schedule);
        let missing =
            || Problem::new(Code::NoSchedule, format!("{} has no schedule", railway.trains[id].consist.label()));
        let old = railway.trains[id].own_schedule().ok_or_else(missing)?;
        let mut progress = ScheduleProgress { schedule, ..old.clone() };
        go_on(&mut progress, old);
        if let Some(now) = railway.fast_time() {
            keep_times(&mut progress, old, now);
        }
        Planner::new(self, railway, id, &progress, limits::SCHEDULE_WORK as i64).try_out()?;

        // A train whose way is the same keeps what it has reserved, and its place in any queue.
        let (stops, old_stops) = (&progress.schedule.stops, &old.schedule.stops);
        let has_same_way = stops.len() == old_stops.len()
            && stops.iter().zip(old_stops).all(|(new, old)| is_same_place(new, old))
            && (new.repeat, new.reverse) == (old.schedule.repeat, old.schedule.reverse);
        let needs_pilot = progress.is_active() && !has_same_way;
        railway.set_progress(id, Some(progress));
        if needs_pilot {
            self.start_pilot(railway, id);
        }
        Ok(())
    }
}

/// It makes for the same stop, wherever that now comes. If that has gone, it makes for the one after the stop that it left last.
fn go_on(progress: &mut ScheduleProgress, old: &ScheduleProgress) {
    let (stops, next) = (&progress.schedule.stops, old.next as usize);
    let same = counterpart(&old.schedule.stops, next, stops);
    let after_last =
        || (0..next).rev().find_map(|index| counterpart(&old.schedule.stops, index, stops)).map_or(0, |last| last + 1);
    let index = same.unwrap_or_else(after_last);
    progress.next = if progress.schedule.repeat { index % stops.len() } else { index.min(stops.len() - 1) } as u32;

    if old.status == AutopilotStatus::Finished {
        // With more stops to make, it waits to be sent on.
        if let Some(next) = progress.after(progress.next).filter(|_| same.is_some()) {
            (progress.next, progress.status) = (next, AutopilotStatus::Suspended);
        }
    } else if same.is_none() {
        progress.dwells_until = None;
        progress.status = if progress.is_active() { AutopilotStatus::Running } else { progress.status };
    } else if progress.after(progress.next).is_none() || progress.next_stop().dwell != old.next_stop().dwell {
        progress.arrive_again();
    }
}

/// Of the new stops at the same place, the one whose neighbours and time are most alike, and then the nearest in the list.
fn counterpart(old: &[Stop], index: usize, new: &[Stop]) -> Option<usize> {
    let alike = |other: usize| {
        let is_same = |(one, other): &(&Stop, &Stop)| is_same_place(one, other);
        let before = old[..index].iter().rev().zip(new[..other].iter().rev()).take_while(is_same).count();
        let after = old[index..].iter().zip(&new[other..]).take_while(is_same).count();
        (before + after, old[index].departure == new[other].departure, std::cmp::Reverse(index.abs_diff(other)))
    };
    (0..new.len()).filter(|&other| is_same_place(&old[index], &new[other])).max_by_key(|&other| alike(other))
}

/// The next departure moves by as much as its time has, so it stays in its round. One at another stop is the next that is due.
fn keep_times(progress: &mut ScheduleProgress, old: &ScheduleProgress, now: f64) {
    let Some((stop, reckoned)) = progress.next_departure(now) else { return };
    let time = |stop: &Stop| time_of_day(stop.departure.as_deref()?).ok();
    let moved = old.next_departure(now).and_then(|(was, due)| {
        let (new, was) = (progress.stop(stop), old.stop(was));
        let later = (time(new)? - time(was)? + DAY / 2.0).rem_euclid(DAY) - DAY / 2.0;
        (is_same_place(new, was) && progress.period() == old.period()).then(|| due + later % progress.period())
    });
    let due = moved.or_else(|| ScheduleProgress { due: None, ..progress.clone() }.departure(stop, now));
    if due != Some(reckoned) {
        // On its way, `due` is the departure that the next has to follow.
        let is_there = progress.dwells_until.is_some() && stop == progress.next;
        progress.due = due.map(|due| if is_there { due } else { due - 1.0 });
    }
}
