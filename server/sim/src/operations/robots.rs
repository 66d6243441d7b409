//! Robots work the jobs that no member holds, as ordinary drivers.
//!
//! Each job is planned to its end, on the railway as the plans before it will leave it. So the plans can always be worked one
//! after another, and no robot can lock the railway. One goes ahead of its turn only where that changes nothing for those before
//! it ([`turns`]). Plans are not stored: after a load, or when a member has upset one, it is made afresh.

mod driving;
mod planning;
mod task;
mod turns;

use std::{collections::BTreeMap, sync::Arc};

use highball_protocol::{
    Event,
    operations::{JobStatus, Robot, RobotActivity, SWITCH_LIST_JOB},
};
use planning::Planning;
use task::Task;

use super::{Operations, shunting::Network};
use crate::{
    railway::{Railway, RailwayView, Train},
    signalling::Signalling,
};

const LOOKS_A_SECOND: u32 = 5;

#[derive(Default)]
pub(super) struct Robots {
    /// That of all the tasks.
    network: Option<Arc<Network>>,
    /// By the ids of their jobs.
    crews: BTreeMap<String, Crew>,
    /// In an order in which they could be done one after another.
    tasks: Vec<Task>,
    planning: Option<Planning>,
    /// Something has happened that may let a task go on.
    are_turns_due: bool,
}

/// The robot of one job.
#[derive(Clone)]
struct Crew {
    engine: String,
    shown: Robot,
    /// How often in a row it has found no plan for all its work.
    failures: u32,
    /// The tick from which it may plan; nothing until something has moved.
    plans_from: Option<u64>,
    /// Whether it has done what it could of work that has no whole plan, and put its engine away.
    has_given_up: bool,
}

/// One turn of the robots. They are taken out of `operations` meanwhile.
struct Working<'a, 'r> {
    robots: &'a mut Robots,
    operations: &'a mut Operations,
    railway: &'a mut RailwayView<'r>,
    signalling: &'a mut Signalling,
    /// Whether one has coupled, uncoupled or been stopped.
    has_acted: bool,
}

impl Robots {
    /// A plan that is being made cannot be copied, so the copy begins it again.
    pub(super) fn copy(&self) -> Self {
        let Self { network, crews, tasks, planning, are_turns_due } = self;
        let (network, mut crews, tasks) = (network.clone(), crews.clone(), tasks.clone());
        if let Some(crew) = planning.as_ref().and_then(|planning| crews.get_mut(&planning.job)) {
            crew.plans_from = Some(0);
        }
        Self { network, crews, tasks, planning: None, are_turns_due: *are_turns_due }
    }

    pub(super) fn network(&self) -> Option<&Arc<Network>> {
        self.network.as_ref()
    }

    pub(super) fn shown(&self) -> BTreeMap<String, Robot> {
        self.crews.iter().map(|(job, crew)| (job.clone(), crew.shown.clone())).collect()
    }

    /// Whether another tick could change anything.
    pub(super) fn are_awake(&self) -> bool {
        self.planning.is_some() || !self.tasks.is_empty() || self.crews.values().any(|crew| crew.plans_from.is_some())
    }

    /// What was in a robot's way may have gone.
    pub(super) fn note_change(&mut self, railway: &Railway) {
        let tick = railway.header.tick;
        for crew in self.crews.values_mut() {
            crew.plans_from.get_or_insert(tick + railway.header.ticks(planning::seconds_to_wait(crew.failures)));
        }
        self.are_turns_due = true;
    }
}

impl Operations {
    /// Before a tick. Says whether the railway has been changed as a command would change it.
    pub(crate) fn work_robots(&mut self, railway: &mut RailwayView, signalling: &mut Signalling) -> bool {
        let is_look = railway.header.tick.is_multiple_of(railway.header.tick_rate.div_ceil(LOOKS_A_SECOND).into());
        if self.robots.crews.is_empty() || !is_look && self.robots.planning.is_none() {
            return false;
        }
        self.with_robots(railway, signalling, |working| {
            working.go_on_planning();
            if is_look {
                working.give_turns();
                working.drive();
                working.begin_planning();
            }
        })
    }

    /// After a command or a load: each job that wants a robot gets one, and the others stop theirs.
    pub(crate) fn assign_robots(&mut self, railway: &mut RailwayView, signalling: &mut Signalling) {
        if !self.robots.crews.is_empty() || !self.jobs_for_robots().is_empty() {
            self.with_robots(railway, signalling, |working| working.assign());
        }
    }

    /// Somebody has stopped a train. A robot that was between two runs would not notice.
    pub(crate) fn hold_robots_of(&mut self, railway: &mut RailwayView, signalling: &mut Signalling, train: &str) {
        let is_aboard = |crew: &Crew| railway.trains.with_vehicle(&crew.engine).is_some_and(|it| it.id() == train);
        let jobs =
            Vec::from_iter(self.robots.crews.iter().filter(|(_, crew)| is_aboard(crew)).map(|(job, _)| job.clone()));
        self.with_robots(railway, signalling, |working| jobs.iter().for_each(|job| working.stand_back(job)));
    }

    /// The train of the job for which a train's robot waits, though it is time for it to go.
    pub(crate) fn robot_waits_for<'a>(
        &self,
        railway: &'a Railway,
        train: &Train,
        now: Option<f64>,
    ) -> Option<&'a Train> {
        let waiting = self.robots.crews.iter().filter(|(_, crew)| crew.shown.activity == RobotActivity::WaitingForJob);
        waiting.filter(|(_, crew)| train.vehicle(&crew.engine).is_some()).find_map(|(job, crew)| {
            let due = self.find_job(job).ok().and_then(|job| job.stops.get(job.stops_done as usize)?.due);
            let other = railway.trains.with_vehicle(&self.robots.crews.get(crew.shown.waits_for.as_ref()?)?.engine)?;
            (other.id() != train.id() && due.zip(now).is_none_or(|(due, now)| now >= due)).then_some(other)
        })
    }

    /// Each with its engine, in the order in which they are planned.
    fn jobs_for_robots(&self) -> Vec<(&str, &str)> {
        let list = self.jobs.as_ref().map(|jobs| &jobs.list).filter(|list| list.robot && !list.finished);
        let jobs =
            self.held_session().into_iter().flat_map(|session| &session.jobs).filter(|job| self.wants_robot(job));
        let jobs = jobs.map(|job| (job.id.as_str(), job.engine.as_str()));
        list.and_then(|list| Some((SWITCH_LIST_JOB, list.engine.as_deref()?))).into_iter().chain(jobs).collect()
    }

    fn with_robots(
        &mut self,
        railway: &mut RailwayView,
        signalling: &mut Signalling,
        work: impl FnOnce(&mut Working),
    ) -> bool {
        let mut robots = std::mem::take(&mut self.robots);
        let mut working = Working { robots: &mut robots, operations: self, railway, signalling, has_acted: false };
        work(&mut working);
        let has_acted = working.has_acted;
        self.robots = robots;
        has_acted
    }
}

impl Working<'_, '_> {
    fn assign(&mut self) {
        let wanted =
            self.operations.jobs_for_robots().into_iter().map(|(job, engine)| (job.to_owned(), engine.to_owned()));
        let wanted = BTreeMap::from_iter(wanted);
        let unwanted = self.robots.crews.iter().filter(|(job, crew)| wanted.get(*job) != Some(&crew.engine));
        for job in Vec::from_iter(unwanted.map(|(job, _)| job.clone())) {
            self.drop_plan(&job);
            self.robots.crews.remove(&job);
            self.railway.announce(Event::RobotChanged { job, robot: None });
        }
        for (job, engine) in wanted {
            if !self.robots.crews.contains_key(&job) {
                let shown = Robot::new(RobotActivity::Planning);
                self.railway.announce(Event::RobotChanged { job: job.clone(), robot: Some(Box::new(shown.clone())) });
                self.robots
                    .crews
                    .insert(job, Crew { engine, shown, failures: 0, plans_from: Some(0), has_given_up: false });
            }
        }
        let held_back = self.robots.crews.keys().filter(|job| self.members_job_before(job).is_some());
        Vec::from_iter(held_back.cloned()).iter().for_each(|job| self.drop_plan(job));
        self.robots.note_change(self.railway);
        if self.robots.network.take_if(|network| !network.is_current(self.railway)).is_some() {
            Vec::from_iter(self.robots.crews.keys().cloned()).iter().for_each(|job| self.drop_plan(job));
        }
    }

    /// Stops a robot where it is. If it had set off, those that have not are planned again after it.
    fn drop_plan(&mut self, job: &str) {
        let is_begun = self.is_begun(job);
        let has_plan = self.robots.tasks.iter().any(|task| task.job == job);
        let tasks = std::mem::take(&mut self.robots.tasks);
        let dropped: Vec<_>;
        (dropped, self.robots.tasks) =
            tasks.into_iter().partition(|task| task.job == job || has_plan && is_begun && !self.is_begun(&task.job));
        for task in dropped {
            self.robots.crews.entry(task.job.clone()).and_modify(|crew| crew.plans_from = Some(0));
            self.show(&task.job, Robot::new(RobotActivity::Planning));
        }
        self.robots.planning.take_if(|planning| has_plan || planning.job == job);
        self.robots.are_turns_due = true;
        if let Some(engine) = self.robots.crews.get(job).map(|crew| crew.engine.clone())
            && self.robots.tasks.iter().all(|task| task.engine != engine)
        {
            self.cancel_run(&engine);
        }
    }

    /// Whether its engine may have left its home.
    fn is_begun(&self, job: &str) -> bool {
        !self.operations.find_job(job).is_ok_and(|job| job.status == JobStatus::Open)
    }

    /// One that a member holds, with the same engine. It goes first, unless the robot has set off.
    fn members_job_before(&self, job: &str) -> Option<String> {
        let own = self.operations.find_job(job).ok().filter(|job| job.status == JobStatus::Open)?;
        let mut jobs = self.operations.held_session().ok()?.jobs.iter();
        jobs.find(|it| it.member.is_some() && it.status != JobStatus::Done && it.engine == own.engine)
            .map(|it| it.id.clone())
    }

    fn cancel_run(&mut self, engine: &str) {
        let train = self.railway.trains.with_vehicle(engine).filter(|train| train.is_run_by_robot());
        if let Some(train) = train.map(|train| train.id().to_owned()) {
            self.has_acted |= self.signalling.cancel_autopilot(self.railway, &train).is_ok();
        }
    }

    fn show(&mut self, job: &str, robot: Robot) {
        if let Some(crew) = self.robots.crews.get_mut(job).filter(|crew| crew.shown != robot) {
            crew.shown = robot.clone();
            self.railway.announce(Event::RobotChanged { job: job.to_owned(), robot: Some(Box::new(robot)) });
        }
    }

    fn show_waiting(&mut self, job: &str, activity: RobotActivity, waits_for: Option<String>) {
        let mut robot = Robot::new(activity);
        robot.waits_for = waits_for;
        self.show(job, robot);
    }

    fn tick_in(&self, seconds: f64) -> u64 {
        self.railway.header.tick + self.railway.header.ticks(seconds)
    }
}
