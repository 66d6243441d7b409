//! Working a switch list: ticking jobs off, and counting moves and time.

use std::mem;

use highball_protocol::{
    Code, End, Event, Problem,
    jobs::{Job, JobKind, SwitchList},
    limits,
    operations::{NotDealt, Reason},
};

use super::Operations;
use crate::{
    check::{self, Within, check_id},
    movers::TrainId,
    railway::{Railway, RailwayView, Vehicle},
};

/// The name under which it is stored.
pub(super) const SWITCH_LIST: &str = "switchList";
/// Longer than any clock has run, and still exact in ticks.
const LONGEST_SECONDS: f64 = 1e12;

#[derive(Clone)]
pub(super) struct Jobs {
    /// While it is being worked, its `seconds` are out of date.
    pub(super) list: SwitchList,
    /// The tick of the first move. It is below 0 if the list is older than the layout's clock.
    started: i64,
    /// Something has happened that may have done or undone a job.
    needs_review: bool,
}

pub(super) fn unknown_kind() -> Problem {
    Problem::new(Code::BadField, "the kinds are `deliver` and `makeUp`").within("kind")
}

impl Operations {
    /// As it is at this tick.
    pub(crate) fn switch_list(&self, railway: &Railway) -> Option<SwitchList> {
        let jobs = self.jobs.as_ref()?;
        let mut list = jobs.list.clone();
        if self.is_being_worked() {
            let ticks = railway.header.tick as i64 - jobs.started;
            list.seconds = (ticks as f64 / f64::from(railway.header.tick_rate)).min(LONGEST_SECONDS);
        }
        Some(list)
    }

    /// Takes up a list where it was left. A wagon may be off the track for now; its job just stays undone.
    pub(super) fn resume_jobs(&mut self, railway: &Railway, list: SwitchList) -> Result<(), Problem> {
        if list.kind == JobKind::Unknown {
            return Err(unknown_kind());
        }
        check::in_range("jobs", list.jobs.len() as f64, 1.0..=limits::JOBS.into())?;
        check::each("jobs", &list.jobs, |_, job| check_job(job, list.kind))?;
        list.leading.keys().try_for_each(|train| check_id(train)).within("leading")?;
        list.engine.iter().try_for_each(|engine| check_id(engine)).within("engine")?;
        check_not_dealt(&list.not_dealt)?;
        let ticks =
            check::in_range("seconds", list.seconds, 0.0..=LONGEST_SECONDS)? * f64::from(railway.header.tick_rate);
        self.jobs = Some(Jobs { list, started: railway.header.tick as i64 - ticks.round() as i64, needs_review: true });
        Ok(())
    }

    pub(super) fn clear_jobs(&mut self, railway: &mut RailwayView) -> Result<(), Problem> {
        self.jobs = None;
        self.announce_jobs(railway);
        Ok(())
    }

    pub(super) fn work_list(&mut self, railway: &mut RailwayView) -> Result<(), Problem> {
        let engine = self.assignment(railway, None)?.engine().to_owned();
        if let Some((train, _)) = railway.find_vehicle(&engine).ok().filter(|(train, _)| train.has_own_schedule()) {
            let detail = format!("{} has a schedule of its own; take that away first", train.consist.label());
            return Err(Problem::new(Code::TrainInUse, detail).about(train.id()));
        }
        railway.take_from_driver(&engine, |_| true);
        self.jobs.iter_mut().for_each(|jobs| (jobs.list.robot, jobs.list.engine) = (true, Some(engine.clone())));
        self.announce_jobs(railway);
        Ok(())
    }

    pub(super) fn call_robot_off_list(&mut self, railway: &mut RailwayView) {
        if self.jobs.as_mut().is_some_and(|jobs| mem::take(&mut jobs.list.robot)) {
            self.announce_jobs(railway);
        }
    }

    /// A job goes with its spot, of those that count, unless its list is finished. Gives the list as it was, if any has.
    pub(crate) fn drop_jobs_at(
        &mut self,
        railway: &mut RailwayView,
        counts: impl Fn(&str) -> bool,
    ) -> Option<SwitchList> {
        let is_gone =
            |job: &Job| job.spot.as_deref().is_some_and(|spot| counts(spot) && railway.spots.find(spot).is_err());
        let before = self.switch_list(railway).filter(|list| !list.finished && list.jobs.iter().any(is_gone))?;
        let jobs = self.jobs.as_mut()?;
        jobs.list.jobs.retain(|job| !is_gone(job));
        jobs.needs_review = true;
        self.jobs.take_if(|jobs| jobs.list.jobs.is_empty());
        self.announce_jobs(railway);
        Some(before)
    }

    /// For spots that have come back: the jobs that an earlier list had there, unless another has been dealt since.
    pub(crate) fn bring_back_jobs(&mut self, railway: &mut RailwayView, earlier: &SwitchList) {
        let mut list = self.switch_list(railway).unwrap_or_else(|| earlier.clone());
        if (list.seed, list.kind) == (earlier.seed, earlier.kind) && list.jobs.iter().all(|job| has_job(earlier, job)) {
            let mut jobs = earlier.jobs.clone();
            jobs.retain(|job| job.spot.as_ref().is_none_or(|spot| railway.spots.find(spot).is_ok()));
            (list.jobs, list.finished) = (jobs, false);
            if self.resume_jobs(railway, list).is_ok() {
                self.announce_jobs(railway);
            }
        }
    }

    pub(super) fn announce_jobs(&mut self, railway: &mut RailwayView) {
        railway.mark_unsaved(SWITCH_LIST);
        railway.announce(Event::JobsChanged { switch_list: self.switch_list(railway) });
    }

    /// A train that has been coupled, parted or lifted begins a new move.
    pub(super) fn count_moves(&mut self, railway: &mut RailwayView) {
        if let Some(jobs) = self.jobs.as_mut().filter(|jobs| !jobs.list.finished) {
            jobs.needs_review |= railway.activity.is_rearranged;
            if railway.activity.lifted.iter().filter_map(|train| jobs.list.leading.remove(train)).count() > 0 {
                self.announce_jobs(railway);
            }
            for index in 0..railway.activity.driven.len() {
                let (id, leading) = railway.activity.driven[index];
                self.count_move(railway, id, leading);
            }
        }
    }

    fn count_move(&mut self, railway: &mut RailwayView, id: TrainId, leading: End) {
        let train = &railway.trains[id];
        let Some(jobs) = &mut self.jobs else { return };
        if jobs.list.leading.get(train.id()) == Some(&leading) {
            return;
        }
        jobs.list.leading.insert(train.id().to_owned(), leading);
        if jobs.list.moves == 0 {
            jobs.started = railway.header.tick as i64;
        }
        (jobs.list.moves, jobs.needs_review) = (jobs.list.moves.saturating_add(1), true);
        self.announce_jobs(railway);
    }

    pub(super) fn review_jobs(&mut self, railway: &mut RailwayView) {
        let is_due = self.jobs.as_mut().is_some_and(|jobs| mem::take(&mut jobs.needs_review) && !jobs.list.finished);
        let Some(mut list) = is_due.then(|| self.switch_list(railway)).flatten() else { return };
        let done = jobs_done(railway, list.kind, &list.jobs);
        list.finished = done.iter().all(|&done| done);
        if list.finished || list.jobs.iter().zip(&done).any(|(job, &done)| job.done != done) {
            list.jobs.iter_mut().zip(done).for_each(|(job, done)| job.done = done);
            self.jobs = self.jobs.take().map(|jobs| Jobs { list, ..jobs });
            self.announce_jobs(railway);
        }
    }
}

pub(super) fn jobs_done(railway: &Railway, kind: JobKind, jobs: &[Job]) -> Vec<bool> {
    if kind == JobKind::Deliver {
        return jobs.iter().map(|job| is_delivered(railway, job)).collect();
    }
    let train = jobs.first().and_then(|job| railway.trains.with_vehicle(&job.vehicle));
    let vehicles = train.map_or(&[][..], |train| &train.consist.vehicles);
    let in_order = made_up(vehicles.iter(), jobs).max(made_up(vehicles.iter().rev(), jobs));
    (0..jobs.len()).map(|index| index < in_order).collect()
}

fn is_delivered(railway: &Railway, job: &Job) -> bool {
    let found = railway.find_vehicle(&job.vehicle).ok().filter(|(train, _)| train.is_loose());
    found.is_some_and(|(train, wagon)| railway.spot_under(train, wagon).map(|spot| &spot.id) == job.spot.as_ref())
}

/// How many of the wagons follow the engines at this end in order. The last counts only with nothing behind it.
fn made_up<'a>(vehicles: impl Iterator<Item = &'a Vehicle>, jobs: &[Job]) -> usize {
    let mut vehicles = vehicles.peekable();
    if !vehicles.peek().is_some_and(|first| first.powered) {
        return 0;
    }
    let mut wagons = vehicles.skip_while(|vehicle| vehicle.powered);
    let in_order = jobs.iter().take_while(|job| wagons.next().is_some_and(|wagon| wagon.id == job.vehicle)).count();
    in_order - usize::from(in_order == jobs.len() && wagons.next().is_some())
}

fn has_job(list: &SwitchList, job: &Job) -> bool {
    list.jobs.iter().any(|own| (&own.vehicle, &own.spot) == (&job.vehicle, &job.spot))
}

fn check_job(job: &Job, kind: JobKind) -> Result<(), Problem> {
    check_id(&job.vehicle).within("vehicle")?;
    check::text("a job's text", &job.text, 3 * limits::NAME_LENGTH).within("text")?;
    match &job.spot {
        None if kind == JobKind::Deliver => Err(Problem::new(Code::BadField, "a wagon to deliver needs a `spot`")),
        spot => spot.as_deref().map_or(Ok(()), check_id).within("spot"),
    }
}

pub(super) fn check_not_dealt(all: &[NotDealt]) -> Result<(), Problem> {
    check::at_most(all.len(), limits::NOT_DEALT, "things that were not dealt").within("notDealt")?;
    let check = |_, NotDealt { reason, service, vehicle, to, .. }: &NotDealt| {
        check::field("reason", *reason != Reason::Unknown, "this release knows no such reason")?;
        [service, vehicle, to].into_iter().flatten().try_for_each(|id| check_id(id))
    };
    check::each("notDealt", all, check).map(drop)
}
