//! Plans one robot's job at a time, a slice in each tick.

use std::sync::Arc;

use highball_protocol::operations::{JobStatus, Reason, Robot, RobotActivity, SWITCH_LIST_JOB};

use super::{
    Crew, Working,
    task::{Outcome, Task},
};
use crate::operations::{
    deal::Survey,
    orders::{Assignment, why_not},
    session_dealing::SESSION_WORK,
    shunting::{Footprint, Model, Network, Orders, Plan, Step, make_way, plan},
    sliced::{Meter, Sliced},
};

/// After so many failures a robot does what it can, once no other is at work.
const TRIES: u32 = 3;
/// A job is planned so long before its first departure, by the fast clock.
const CALL_SECONDS: f64 = 1_800.0;

pub(super) struct Planning {
    pub(super) job: String,
    work: Sliced<Planned>,
}

struct Planned {
    network: Arc<Network>,
    /// Others that make way, and then the job's own.
    tasks: Vec<Task>,
    /// Why that is not for all its work, and whether it is for any.
    shortfall: Option<(Reason, bool)>,
}

/// What one plan is made from.
struct Request {
    survey: Survey,
    job: String,
    assignment: Assignment,
    /// What the robots that have plans are yet to do.
    pending: Vec<Arc<Step>>,
    /// The cars that members are shunting.
    members_cars: Vec<String>,
    /// The robots that stand out on the line with no plan: each job, its engine, and the stop that it has got to.
    stranded: Vec<(String, String, u32)>,
}

/// Between a change on the railway and the next try.
pub(super) fn seconds_to_wait(failures: u32) -> f64 {
    if failures < TRIES { f64::from(failures) * 3.0 } else { 20.0 }
}

impl Working<'_, '_> {
    /// Its plan has been upset. The pause keeps one that is upset at once from taking all the planning.
    pub(super) fn plan_again(&mut self, job: &str) {
        self.drop_plan(job);
        let from = self.tick_in(2.0);
        self.robots.crews.entry(job.to_owned()).and_modify(|crew| crew.plans_from = Some(from));
    }

    /// It has come to the end of its plan. If work is left, it looks at that again when something has moved.
    pub(super) fn give_up_for_now(&mut self, job: &str) {
        let from = self.tick_in(seconds_to_wait(TRIES));
        let Some(crew) = self.robots.crews.get_mut(job) else { return };
        (crew.plans_from, crew.failures, crew.has_given_up) = ((!crew.has_given_up).then_some(from), TRIES, true);
    }

    pub(super) fn begin_planning(&mut self) {
        let tick = self.railway.header.tick;
        if self.robots.planning.is_some() || self.robots.crews.keys().all(|job| self.has_plan(job)) {
            return;
        }
        let jobs = self.operations.jobs_for_robots().into_iter().map(|(job, _)| job.to_owned());
        let mut jobs = Vec::from_iter(jobs.filter(|job| !self.has_plan(job) && self.robots.crews.contains_key(job)));
        jobs.sort_by_key(|job| !self.is_begun(job));
        // Where one that is braking will stand matters to all.
        if Vec::from_iter(jobs.iter().map(|job| self.bring_to_a_stand(job))).contains(&false) {
            return;
        }
        for job in jobs {
            let Crew { plans_from, failures, .. } = self.robots.crews[&job];
            match plans_from {
                // No new job is put ahead of one that is out on the line, and about to be planned.
                Some(from) if from > tick && failures == 0 && self.is_begun(&job) => return,
                Some(from) if from <= tick && self.can_plan(&job) => return self.plan(job),
                _ => {}
            }
        }
    }

    fn has_plan(&self, job: &str) -> bool {
        self.robots.tasks.iter().any(|task| task.job == job && task.outcome != Outcome::MadeWay)
    }

    /// Says whether its train has stopped, or is none of its business.
    fn bring_to_a_stand(&mut self, job: &str) -> bool {
        let engine = self.robots.crews[job].engine.clone();
        if self.robots.tasks.iter().any(|task| task.engine == engine) {
            return true;
        }
        self.cancel_run(&engine);
        let train =
            self.railway.trains.with_vehicle(&engine).filter(|it| it.driver.is_none() && it.autopilot.is_none());
        let rolling = train.filter(|it| !it.motion.is_at_rest()).and_then(|it| self.railway.trains.find(it.id()).ok());
        rolling.inspect(|&id| self.railway.brake(id)).is_none()
    }

    /// If not, it says why.
    fn can_plan(&mut self, job: &str) -> bool {
        let crew = &self.robots.crews[job];
        let first_due = self
            .operations
            .find_job(job)
            .ok()
            .filter(|it| it.status == JobStatus::Open)
            .and_then(|it| it.stops.first()?.due);
        let is_early = first_due.zip(self.railway.fast_time()).is_some_and(|(due, now)| now < due - CALL_SECONDS);
        let members_job = self.members_job_before(job);
        match self.railway.find_vehicle(&crew.engine).ok().filter(|(_, it)| it.powered).map(|(train, _)| train) {
            None => self.show_stuck(job, Reason::NoEngine),
            Some(_) if members_job.is_some() => self.show_waiting(job, RobotActivity::WaitingForJob, members_job),
            Some(train) if train.has_own_schedule() => self.show_stuck(job, Reason::EngineBusy),
            Some(train) if train.driver.is_some() => {
                self.show_waiting(job, RobotActivity::WaitingForTrain, Some(train.id().to_owned()))
            }
            Some(_) if is_early => self.show_waiting(job, RobotActivity::WaitingForTime, None),
            Some(_) => return true,
        }
        let from = (is_early && self.railway.is_clock_running()).then(|| self.tick_in(1.0));
        self.robots.crews.entry(job.to_owned()).and_modify(|crew| crew.plans_from = from);
        false
    }

    fn show_stuck(&mut self, job: &str, reason: Reason) {
        let mut robot = Robot::new(RobotActivity::Stuck);
        robot.reason = Some(reason);
        self.show(job, robot);
    }

    fn plan(&mut self, job: String) {
        self.robots.crews.entry(job.clone()).and_modify(|crew| crew.plans_from = None);
        let assignment =
            self.operations.assignment(self.railway, Some(job.as_str()).filter(|&job| job != SWITCH_LIST_JOB));
        let (Ok(survey), Ok(assignment)) = (Survey::of(self.railway, self.robots.network()), assignment) else {
            return self.show_stuck(&job, Reason::NoPlan);
        };
        let jobs = || self.operations.held_session().into_iter().flat_map(|session| &session.jobs);
        let members_moves = jobs().filter(|job| job.member.is_some()).flat_map(|job| &job.moves);
        let is_stranded = |engine: &String| {
            let is_free = self
                .railway
                .trains
                .with_vehicle(engine)
                .is_some_and(|it| it.driver.is_none() && it.autopilot.is_none());
            is_free
                && engine != &self.robots.crews[&job].engine
                && self.robots.tasks.iter().all(|task| task.engine != *engine)
        };
        let stranded = jobs()
            .filter(|it| self.operations.wants_robot(it) && it.status == JobStatus::Working && is_stranded(&it.engine));
        let request = Request {
            pending: self.robots.tasks.iter().flat_map(|task| &task.steps).cloned().collect(),
            members_cars: members_moves.filter(|it| it.picked_up && !it.done).map(|it| it.vehicle.clone()).collect(),
            stranded: stranded.map(|it| (it.id.clone(), it.engine.clone(), it.stops_done)).collect(),
            job: job.clone(),
            survey,
            assignment,
        };
        self.robots.planning =
            Some(Planning { job, work: Sliced::new(|meter| async move { request.answer(&meter).await }) });
    }

    pub(super) fn go_on_planning(&mut self) {
        let Some(planned) = self.robots.planning.as_mut().and_then(|planning| planning.work.advance()) else { return };
        let Some(Planning { job, .. }) = self.robots.planning.take() else { return };
        let (Planned { network, tasks, shortfall }, is_begun) = (planned, self.is_begun(&job));
        let (is_alone, soon) = (self.robots.tasks.is_empty(), self.tick_in(seconds_to_wait(1)));
        let Some(crew) = self.robots.crews.get_mut(&job) else { return };
        if !network.is_current(self.railway) {
            crew.plans_from = Some(0);
            return;
        }
        self.robots.network = Some(network);
        crew.failures = shortfall.map_or(0, |_| crew.failures + 1);
        match shortfall {
            Some((reason, does_any))
                if crew.failures < TRIES
                    || !is_alone
                    || tasks.is_empty()
                    || !does_any && (crew.has_given_up || !is_begun) =>
            {
                crew.plans_from = if crew.failures < TRIES { Some(soon) } else { crew.plans_from };
                self.show_stuck(&job, reason);
            }
            _ => {
                crew.plans_from = None;
                self.robots.tasks.extend(tasks);
                self.robots.are_turns_due = true;
            }
        }
    }
}

impl Request {
    async fn answer(self, meter: &Meter) -> Planned {
        let network = self.survey.network(meter).await;
        let mut model = Model::new(network.clone(), &self.survey.railway.trains, |train| train.stands());
        model.fix(&self.members_cars);
        for step in &self.pending {
            model.follow(step);
            meter.spend(model.cuts.len() / 4).await;
        }
        let Some(orders) = self.assignment.orders(&model) else {
            return Planned { network, tasks: Vec::new(), shortfall: Some((Reason::NoWay, false)) };
        };
        let own = plan(&mut model.clone(), &orders, SESSION_WORK, meter).await;
        if own.is_whole() {
            return Planned { network, tasks: vec![self.task(&model, &orders, own)], shortfall: None };
        } else if let Some(tasks) = self.with_others_making_way(&model, &orders, meter).await {
            return Planned { network, tasks, shortfall: None };
        }
        let does_any = orders.hauls.iter().any(|haul| own.failed.iter().all(|(car, _)| *car != haul.car));
        let shortfall = Some((why_not(&model, &orders, &own, meter).await, does_any || own.failed.is_empty()));
        Planned { network, tasks: vec![self.task(&model, &orders, own)], shortfall }
    }

    fn task(&self, model: &Model, orders: &Orders, plan: Plan) -> Task {
        let body = model.cut_with(orders.engine).map(|train| train.path.clone()).unwrap_or_default();
        let outcome = if plan.failed.is_empty() { Outcome::AllDone } else { Outcome::SomeDone };
        Task::new(&model.network, [&self.job, &model.car(orders.engine).vehicle().id], body, plan.steps, outcome)
    }

    /// Robots that were stopped in the middle of their work may each be in another's way.
    async fn with_others_making_way(&self, model: &Model, orders: &Orders, meter: &Meter) -> Option<Vec<Task>> {
        let mut without = Some(model.clone()).filter(|_| !self.stranded.is_empty())?;
        without.lift(&Vec::from_iter(self.stranded.iter().map(|(_, engine, _)| engine.clone())));
        let own = Some(plan(&mut without, orders, SESSION_WORK, meter).await).filter(Plan::is_whole)?;
        let (needed, mut moved, mut tasks) = (Footprint::of(&model.network, &own.steps), model.clone(), Vec::new());
        let mut waiting = Vec::from_iter(self.stranded.iter().filter_map(|it| Some((it, model.find_engine(&it.1)?))));
        // One may be able to get away only after another has.
        while !waiting.is_empty() {
            let count = waiting.len();
            for (robot @ (job, engine, stop), car) in std::mem::take(&mut waiting) {
                let body = moved.cut_with(car)?.path.clone();
                match make_way(&mut moved, car, &needed, *stop, meter).await {
                    Some(way) if way.steps.is_empty() => {}
                    Some(way) => {
                        tasks.push(Task::new(&model.network, [job, engine], body, way.steps, Outcome::MadeWay))
                    }
                    None => waiting.push((robot, car)),
                }
            }
            if waiting.len() == count {
                return None;
            }
        }
        tasks.push(self.task(model, orders, own));
        Some(tasks)
    }
}
