//! A session under way: who holds which job, and ticking its moves off.

use std::{collections::BTreeSet, sync::Arc};

use highball_protocol::{
    Code, Event, Member, Problem, Role,
    jobs::SpotKind,
    limits,
    operations::{JobStatus, Move, ServiceJob, Session},
};

use super::{Operations, jobs::check_not_dealt};
use crate::{
    check::{self, Within, check_id, check_name},
    members::Actor,
    railway::{DAY, Railway, RailwayView},
};

/// The name under which it is stored.
pub(super) const SESSION: &str = "session";

impl Operations {
    pub(super) fn held_session(&self) -> Result<&Session, Problem> {
        let held = self.session.as_deref().filter(|session| session.report.is_none());
        held.ok_or_else(|| Problem::new(Code::NoSession, "no session is being held; a dispatcher can start one"))
    }

    pub(super) fn find_job(&self, id: &str) -> Result<&ServiceJob, Problem> {
        let missing = || Problem::new(Code::UnknownJob, format!("the session has no job \"{id}\""));
        self.held_session()?.jobs.iter().find(|job| job.id == id).ok_or_else(missing)
    }

    pub(super) fn set_session(&mut self, railway: &mut RailwayView, session: Session) {
        self.session = Some(Arc::new(session.clone()));
        railway.mark_unsaved(SESSION);
        railway.announce(Event::SessionChanged { session: Box::new(session) });
    }

    /// Announces and stores whatever it changes.
    pub(super) fn change_job(&mut self, railway: &mut RailwayView, id: &str, change: impl FnOnce(&mut ServiceJob)) {
        let Ok(old) = self.find_job(id) else { return };
        let mut new = old.clone();
        change(&mut new);
        if new != *old {
            let jobs = self.session.iter_mut().flat_map(|session| &mut Arc::make_mut(session).jobs);
            jobs.filter(|job| job.id == id).for_each(|job| job.clone_from(&new));
            railway.mark_unsaved(SESSION);
            railway.announce(Event::JobChanged { job: Box::new(new) });
        }
    }

    pub(super) fn set_robots(&mut self, railway: &mut RailwayView, on: bool) -> Result<(), Problem> {
        let mut session = self.held_session()?.clone();
        if (session.robots, session.standby) != (on, false) {
            (session.robots, session.standby) = (on, false);
            self.set_session(railway, session);
            self.review_session(railway);
        }
        Ok(())
    }

    pub(super) fn take_job(
        &mut self,
        railway: &mut RailwayView,
        Actor { member, .. }: &Actor,
        id: &str,
    ) -> Result<(), Problem> {
        self.check_job_is_free(member, id, false)?;
        self.change_job(railway, id, |job| {
            (job.member, job.member_name) = (Some(member.id.clone()), Some(member.name.clone()));
            job.status = JobStatus::Working;
        });
        self.review_session(railway);
        if self.held_session()?.standby { self.set_robots(railway, true) } else { Ok(()) }
    }

    pub(super) fn release_job(
        &mut self,
        railway: &mut RailwayView,
        Actor { member, .. }: &Actor,
        id: &str,
    ) -> Result<(), Problem> {
        self.check_job_is_free(member, id, member.role >= Role::Dispatcher)?;
        self.give_up(railway, id);
        Ok(())
    }

    fn check_job_is_free(&self, member: &Member, id: &str, overrules: bool) -> Result<(), Problem> {
        let job = self.find_job(id)?;
        let detail = match (&job.member, &job.member_name) {
            _ if job.status == JobStatus::Done => format!("{} is done", job.name),
            (Some(holder), Some(name)) if *holder != member.id && !overrules => format!("{name} has {}", job.name),
            _ => return Ok(()),
        };
        Err(Problem::new(Code::JobTaken, detail))
    }

    /// The engine goes with the job, and whoever takes that over begins where the work has got to.
    fn give_up(&mut self, railway: &mut RailwayView, id: &str) {
        let Ok(ServiceJob { engine, member: Some(member), .. }) = self.find_job(id) else { return };
        railway.take_from_driver(engine, |driver| driver.member == *member);
        let borrowed = self.find_job(id).map(|job| self.borrowed_by_member(railway, job)).unwrap_or_default();
        self.change_job(railway, id, |job| {
            (job.member, job.member_name, job.borrowed) = (None, None, borrowed);
            job.stops_done = stop_reached(job);
        });
    }

    /// A member has a new name, or may drive no more.
    pub(crate) fn follow_member(&mut self, railway: &mut RailwayView, id: &str, name: Option<&str>) {
        let jobs = self.held_session().into_iter().flat_map(|session| &session.jobs);
        let held = jobs.filter(|job| job.member.as_deref() == Some(id) && job.status != JobStatus::Done);
        for job in Vec::from_iter(held.map(|job| job.id.clone())) {
            match name {
                Some(name) => self.change_job(railway, &job, |job| job.member_name = Some(name.to_owned())),
                None => self.give_up(railway, &job),
            }
        }
    }

    /// The clock has been set from `old` to `new`. That names no day, so the timetable goes to the nearest.
    pub(crate) fn follow_clock(&mut self, railway: &mut RailwayView, old: Option<f64>, new: Option<f64>) {
        let Ok(mut session) = self.held_session().cloned() else { return };
        let mut times =
            Vec::from_iter(session.jobs.iter_mut().flat_map(|job| &mut job.stops).flat_map(|it| &mut it.due));
        let Some((old, new)) = old.or(times.first().map(|due| **due)).zip(new) else { return };
        let days = ((new - old) / DAY).round();
        if days != 0.0 && !times.is_empty() {
            times.iter_mut().for_each(|due| **due += days * DAY);
            self.set_session(railway, session);
        }
    }

    /// Call when a train has come to stand somewhere else.
    pub(super) fn review_session(&mut self, railway: &mut RailwayView) {
        let Ok(session) = self.held_session() else { return };
        let unheld = session.jobs.iter().filter(|job| job.member.is_none());
        let borrowed = BTreeSet::from_iter(unheld.flat_map(|job| job.borrowed.keys()));
        let mut changed = Vec::new();
        for job in session.jobs.iter().filter(|job| job.status != JobStatus::Done) {
            let progress = Vec::from_iter(job.moves.iter().map(|line| progress_of(railway, job, line, &borrowed)));
            // A robot's job is done when it has put its engine away.
            let mut lines = job.moves.iter().zip(&progress);
            let is_done = lines.all(|(line, &(_, done))| done || is_void(railway, job, line)) && !self.wants_robot(job);
            if is_done || !job.moves.iter().map(|line| (line.picked_up, line.done)).eq(progress.iter().copied()) {
                changed.push((job.id.clone(), progress, is_done));
            }
        }
        for (id, progress, is_done) in changed {
            self.change_job(railway, &id, |job| {
                job.moves.iter_mut().zip(progress).for_each(|(line, progress)| (line.picked_up, line.done) = progress);
                job.status = if is_done { JobStatus::Done } else { job.status };
            });
        }
    }

    pub(super) fn wants_robot(&self, job: &ServiceJob) -> bool {
        self.held_session().is_ok_and(|session| session.robots) && job.member.is_none() && job.status != JobStatus::Done
    }
}

/// Whether a move's car has been picked up, and whether it is done. Where a robot puts a `borrowed` car for a while does not count.
fn progress_of(railway: &Railway, job: &ServiceJob, line: &Move, borrowed: &BTreeSet<&String>) -> (bool, bool) {
    let train = (!line.done && !borrowed.contains(&line.vehicle)).then(|| railway.trains.with_vehicle(&line.vehicle));
    let Some(train) = train.flatten() else { return (line.picked_up, line.done) };
    let is_left = |kind| !train.consist.is_powered() || kind == SpotKind::Staging && job.member.is_some();
    let spot =
        train.vehicle(&line.vehicle).filter(|_| train.motion.is_at_rest()).and_then(|it| railway.spot_under(train, it));
    let done = spot.is_some_and(|spot| spot.id == line.to && is_left(spot.kind));
    (line.picked_up || done || train.vehicle(&job.engine).is_some(), done)
}

/// Whether its car or its spot has been removed from under a member. With the engine gone too, an undo may bring all back.
fn is_void(railway: &Railway, job: &ServiceJob, line: &Move) -> bool {
    let is_gone = railway.find_vehicle(&line.vehicle).is_err() || railway.spots.find(&line.to).is_err();
    job.member.is_some() && is_gone && railway.find_vehicle(&job.engine).is_ok()
}

/// The stop that the work has got to, also if a member has done it.
pub(super) fn stop_reached(job: &ServiceJob) -> u32 {
    let reached = job.moves.iter().filter(|it| it.picked_up).map(|it| if it.done { it.set_out } else { it.pick_up });
    reached.fold(job.stops_done, u32::max)
}

/// For one that a document or a store gives. Its cars, spots and locations may have gone since it was dealt.
pub(super) fn check_session(session: &Session) -> Result<(), Problem> {
    check::at_most(session.jobs.len(), limits::SERVICES, "jobs in a session").within("jobs")?;
    check::each("jobs", &session.jobs, |index, job| match session.jobs[..index].iter().any(|it| it.id == job.id) {
        true => Err(check::taken("job", &job.id)).within("id"),
        false => check_job(job),
    })?;
    check_not_dealt(&session.not_dealt)?;
    let misplaced = session.report.as_ref().map_or(&[][..], |report| &report.misplaced);
    check::at_most(misplaced.len(), limits::PLANNED_VEHICLES, "cars in a report").within("report")?;
    check::each("report.misplaced", misplaced, |_, id| check_id(id)).map(drop)
}

fn check_job(job: &ServiceJob) -> Result<(), Problem> {
    check_id(&job.id).within("id")?;
    check_name(&job.name).within("name")?;
    check_id(&job.engine).within("engine")?;
    check::field("status", job.status != JobStatus::Unknown, "a job is `open`, `working` or `done`")?;
    check::field("member", job.member.is_some() == job.member_name.is_some(), "a `member` needs a `memberName`")?;
    check::optional_name("member", &job.member)?;
    check::optional_name("memberName", &job.member_name)?;
    check::at_most(job.stops.len(), limits::STOPS, "stops in a job").within("stops")?;
    check::each("stops", &job.stops, |_, stop| check_id(&stop.location).within("location"))?;
    check::at_most(job.moves.len(), limits::MOVES_PER_JOB, "moves in a job").within("moves")?;
    check::each("moves", &job.moves, |_, line| {
        [&line.vehicle, &line.to].into_iter().chain(&line.from).try_for_each(|id| check_id(id))?;
        let are_stops = line.pick_up <= line.set_out && (line.set_out as usize) < job.stops.len();
        check::field("setOut", are_stops, "a car is set out at one of the job's stops, and not before it is picked up")
    })?;
    if let Some(home) = &job.home {
        check::text("an edge's objId", &home.edge, limits::NAME_LENGTH).within("edge").within("home")?;
        check::in_range("ess", home.ess.unwrap_or_default(), 0.0..=1e9).within("home")?;
    }
    check::at_most(job.borrowed.len(), limits::PLANNED_VEHICLES, "borrowed cars").within("borrowed")?;
    let check_edge = |edge: &String| check::text("an edge's objId", edge, limits::NAME_LENGTH);
    let check_pair =
        |(vehicle, edge): (&String, &Option<String>)| check_id(vehicle).and(edge.iter().try_for_each(check_edge));
    job.borrowed.iter().try_for_each(check_pair).within("borrowed")
}
