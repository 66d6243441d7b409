//! Takes a robot through the steps that it has been granted. The autopilot makes each run.

use std::collections::BTreeMap;

use highball_protocol::{
    Command, End, Member, Role,
    operations::{JobStatus, Robot, RobotActivity, SWITCH_LIST_JOB, ServiceJob},
    signalling::AutopilotStatus,
};

use super::{Working, task::Outcome};
use crate::{
    members::Actor,
    operations::{
        hints::describe,
        shunting::{Action, Network, Path, Standing, Step},
    },
    railway::{Railway, Train},
    units::Speed,
};

/// How long coupling and uncoupling take.
const COUPLING_SECONDS: f64 = 1.0;
/// How long a robot waits for what has been left in its way, before it plans a way round.
const PATIENCE_SECONDS: f64 = 15.0;
/// How long it stands once somebody has stopped it.
const STOPPED_SECONDS: f64 = 10.0;
/// A run is made at the speed that would take it so long, but at no less than a shunter's pace.
const RUN_SECONDS: f64 = 20.0;
const SHUNTING_SPEED: f64 = 4.0;

/// Why a plan cannot go on.
enum Upset {
    /// A member has taken the train or stopped it.
    Stopped,
    Changed,
}

impl Working<'_, '_> {
    pub(super) fn drive(&mut self) {
        let Some(network) = self.robots.network.clone() else { return };
        let mut index = 0;
        while let Some(task) = self.robots.tasks.get(index) {
            let job = task.job.clone();
            match task.steps.front().cloned() {
                None if self.robots.tasks[..index].iter().all(|other| other.engine != task.engine) => {
                    return self.finish_task(index);
                }
                Some(step) if task.granted > 0 => match self.take_step(&network, index, &step) {
                    Ok(()) => {}
                    Err(Upset::Stopped) => return self.stand_back(&job),
                    Err(Upset::Changed) => return self.plan_again(&job),
                },
                _ => {}
            }
            index += 1;
        }
    }

    fn take_step(&mut self, network: &Network, index: usize, step: &Step) -> Result<(), Upset> {
        let task = &self.robots.tasks[index];
        let (job, engine, runs_begun) = (task.job.clone(), task.engine.clone(), task.runs_begun);
        let train = self.railway.trains.with_vehicle(&engine).ok_or(Upset::Changed)?;
        if train.driver.is_some() || train.has_own_schedule() {
            return Err(Upset::Stopped);
        } else if task.is_running {
            return self.watch_run(network, index, step);
        } else if self.railway.header.tick < task.pauses_until {
            return Ok(());
        } else if !train.motion.is_at_rest() {
            return Err(Upset::Changed);
        } else if self.is_early(&job, step.stop) {
            self.show_waiting(&job, RobotActivity::WaitingForTime, None);
            return Ok(());
        }

        let id = self.railway.trains.find(train.id()).map_err(|_| Upset::Changed)?;
        self.operations
            .change_job(self.railway, &job, |job| (job.status, job.stops_done) = (JobStatus::Working, step.stop));
        self.show_step(network, &job, step);
        if let Some(run) = step.runs.get(runs_begun) {
            let speed = Speed::from_si((run.length().si() / RUN_SECONDS).max(SHUNTING_SPEED));
            self.signalling.send_along(self.railway, id, network.legs(run), speed).map_err(|_| Upset::Changed)?;
            let task = &mut self.robots.tasks[index];
            (task.runs_begun, task.is_running) = (runs_begun + 1, true);
            return Ok(());
        }
        self.cancel_run(&engine);
        self.act(&job, &engine, &step.action).ok_or(Upset::Changed)?;
        let train = self.railway.trains.with_vehicle(&engine).ok_or(Upset::Changed)?;
        if !has_tip_at(network, train, &step.train.path) || train.consist.length != step.train.path.length() {
            return Err(Upset::Changed);
        }
        self.robots.tasks[index].finish_step(network);
        (self.robots.tasks[index].pauses_until, self.robots.are_turns_due) = (self.tick_in(COUPLING_SECONDS), true);
        Ok(())
    }

    fn watch_run(&mut self, network: &Network, index: usize, step: &Step) -> Result<(), Upset> {
        let (header, task) = (&self.railway.header, &mut self.robots.tasks[index]);
        let (job, run) = (task.job.clone(), &step.runs[task.runs_begun - 1]);
        let train =
            self.railway.trains.with_vehicle(&task.engine).filter(|it| it.is_run_by_robot()).ok_or(Upset::Stopped)?;
        let progress = train.progress();
        match progress.status {
            AutopilotStatus::Finished if has_tip_at(network, train, run) => task.is_running = false,
            AutopilotStatus::Finished => return Err(Upset::Changed),
            AutopilotStatus::Suspended => return Err(Upset::Stopped),
            AutopilotStatus::Waiting | AutopilotStatus::Deadlocked => {
                let by = progress.waiting.as_ref().and_then(|reason| reason.by.clone());
                let other = by.as_ref().and_then(|by| self.railway.trains.find(by).ok());
                let has_order =
                    self.railway.trains.find(train.id()).is_ok_and(|id| self.signalling.is_held_by_order(id));
                let is_lasting =
                    !has_order && (by.is_none() || other.is_some_and(|other| self.railway.trains[other].stands()));
                task.held_up_since = is_lasting.then(|| task.held_up_since.unwrap_or(header.tick));
                if task.held_up_since.is_some_and(|since| header.tick > since + header.ticks(PATIENCE_SECONDS)) {
                    return Err(Upset::Changed);
                }
                self.show_waiting(&job, RobotActivity::WaitingForTrain, by.filter(|_| other.is_some()));
            }
            _ => {
                task.held_up_since = None;
                if self.robots.crews.get(&job).is_some_and(|crew| crew.shown.activity == RobotActivity::WaitingForTrain)
                {
                    self.show_step(network, &job, step);
                }
            }
        }
        Ok(())
    }

    /// Whether it would be leaving a stop before its time, in going to this one.
    fn is_early(&self, job: &str, stop: u32) -> bool {
        let Some((job, now)) = self.operations.find_job(job).ok().zip(self.railway.fast_time()) else {
            return false;
        };
        job.stops
            .iter()
            .take((stop as usize).min(job.stops.len().saturating_sub(1)))
            .any(|it| it.due.is_some_and(|due| now < due))
    }

    fn show_step(&mut self, network: &Network, job: &str, step: &Step) {
        let stop = self.operations.find_job(job).ok().and_then(|job| job.stops.get(step.stop as usize));
        let (activity, vehicles, spot) = describe(network, step);
        let mut robot = Robot::new(activity);
        (robot.vehicles, robot.spot, robot.location) = (vehicles, spot, stop.map(|stop| stop.location.clone()));
        self.show(job, robot);
    }

    /// Nothing if the vehicles are not where they should be.
    fn act(&mut self, job: &str, engine: &str, action: &Action) -> Option<()> {
        let train = self.railway.trains.with_vehicle(engine)?;
        let command = match action {
            Action::Couple(cut) => coupling(self.railway, train, cut)?,
            Action::Leave(cut) => parting(train, engine, cut)?,
            Action::Arrive | Action::Park => return Some(()),
        };
        let borrowed = self.operations.find_job(job).ok().map(|job| borrowed_after(self.railway, job, action));
        let robot =
            Actor { member: Member::new("(robot)".to_owned(), "A robot".to_owned(), Role::Driver), socket: None };
        self.railway.obey(self.signalling, &robot, &command).ok()?;
        self.has_acted = true;
        borrowed
            .into_iter()
            .for_each(|borrowed| self.operations.change_job(self.railway, job, |job| job.borrowed = borrowed));
        Some(())
    }

    fn finish_task(&mut self, index: usize) {
        let task = self.robots.tasks.remove(index);
        self.robots.are_turns_due = true;
        if task.outcome == Outcome::AllDone {
            self.operations.change_job(self.railway, &task.job, |job| job.borrowed.clear());
            self.operations.review_session(self.railway);
            self.operations.change_job(self.railway, &task.job, |job| job.status = JobStatus::Done);
        }
        if task.outcome != Outcome::MadeWay {
            self.give_up_for_now(&task.job);
        }
        self.has_acted = true;
    }

    /// A member who takes the engine of the switch list takes the list too.
    pub(super) fn stand_back(&mut self, job: &str) {
        self.drop_plan(job);
        let (until, Some(crew)) = (self.tick_in(STOPPED_SECONDS), self.robots.crews.get_mut(job)) else { return };
        crew.plans_from = Some(until);
        if job == SWITCH_LIST_JOB
            && self.railway.trains.with_vehicle(&crew.engine).is_some_and(|train| train.driver.is_some())
        {
            self.operations.call_robot_off_list(self.railway);
            self.has_acted = true;
        }
    }
}

fn has_tip_at(network: &Network, train: &Train, path: &Path) -> bool {
    [End::Front, End::Rear].iter().any(|&end| network.point(train.tip(end)) == Some(path.end()))
}

fn coupling(railway: &Railway, train: &Train, cut: &Standing) -> Option<Command> {
    let id = railway.trains.find(train.id()).ok()?;
    let is_the_cut = |other: &Train| other.is_loose() && other.vehicle(&cut.vehicles[0]).is_some();
    let end = [End::Front, End::Rear]
        .into_iter()
        .find(|&end| railway.touching(id, end).is_some_and(|it| is_the_cut(&railway.trains[it.0])))?;
    Some(Command::Couple { train: train.id().to_owned(), end })
}

fn parting(train: &Train, engine: &str, cut: &Standing) -> Option<Command> {
    let (vehicles, new_train) = (&train.consist.vehicles, None);
    let index_of = |id: &str| vehicles.iter().position(|vehicle| vehicle.id == id);
    let nearest = index_of(&cut.vehicles[0])?;
    let (after, leave) = if nearest > index_of(engine)? { (nearest - 1, End::Rear) } else { (nearest, End::Front) };
    Some(Command::Uncouple {
        train: train.id().to_owned(),
        after: vehicles[after].id.clone(),
        new_train,
        leave: Some(leave),
    })
}

/// Call before the action. What a robot has moved of others' cars is stored, so that it is put back even after a restart.
fn borrowed_after(railway: &Railway, job: &ServiceJob, action: &Action) -> BTreeMap<String, Option<String>> {
    let mut borrowed = job.borrowed.clone();
    let is_own = |id: &&String| job.moves.iter().any(|line| line.vehicle == **id && !line.done);
    for id in action.cut().into_iter().flat_map(|cut| &cut.vehicles).filter(|id| !is_own(id)) {
        let Ok((train, vehicle)) = railway.find_vehicle(id) else { continue };
        let (edge, spot) = (&railway.track[train.middle_of(vehicle).edge].obj_id, railway.spot_under(train, vehicle));
        let spot_of = |edge: &String| railway.spots.at(railway.track.find_edge(edge).ok()?);
        match (action, borrowed.get(id)) {
            (Action::Couple(_), None) => _ = borrowed.insert(id.clone(), Some(edge.clone())),
            (Action::Leave(_), None) => _ = borrowed.insert(id.clone(), None),
            (Action::Couple(_), Some(None)) => _ = borrowed.remove(id),
            (Action::Leave(_), Some(Some(origin))) if spot_of(origin).is_none_or(|origin| Some(origin) == spot) => {
                _ = borrowed.remove(id)
            }
            _ => {}
        }
    }
    borrowed
}
