//! Which robot may go on.
//!
//! The first task may always take its next step, once others have stopped using that track. A later one may take some steps
//! early if their track is free now, and if all that they leave changed is off the track that earlier tasks have yet to use.
//! Those then find the railway as they were planned for, and so does the rest of its own plan.

use std::collections::BTreeSet;

use highball_protocol::{End, operations::RobotActivity};

use super::{Working, task::Task};
use crate::{
    operations::shunting::{Action, Footprint, Network, Standing},
    railway::Railway,
};

enum Turn {
    Go(usize, Footprint),
    /// For the task with this index. The track that it could have had but for that is kept from later tasks.
    Wait(usize, Option<Footprint>),
    /// The railway is not as its plan says, and no task before it will mend that.
    Upset,
}

impl Working<'_, '_> {
    pub(super) fn give_turns(&mut self) {
        let is_due = std::mem::take(&mut self.robots.are_turns_due);
        let Some(network) = self.robots.network.clone().filter(|_| is_due) else { return };
        let (mut earlier, mut wanted) = (Footprint::default(), Vec::new());
        for index in 0..self.robots.tasks.len() {
            let task = &self.robots.tasks[index];
            if task.granted == 0 && !task.steps.is_empty() {
                let job = task.job.clone();
                match turn(self.railway, &network, &self.robots.tasks, index, &earlier, &wanted) {
                    Turn::Go(steps, claim) => {
                        (self.robots.tasks[index].granted, self.robots.tasks[index].claim) = (steps, claim)
                    }
                    Turn::Wait(other, footprint) => {
                        wanted.extend(footprint.map(|footprint| (index, footprint)));
                        self.show_waiting(
                            &job,
                            RobotActivity::WaitingForJob,
                            Some(self.robots.tasks[other].job.clone()),
                        );
                    }
                    Turn::Upset => return self.plan_again(&job),
                }
            }
            earlier.join(&self.robots.tasks[index].remaining);
        }
    }
}

fn turn(
    railway: &Railway,
    network: &Network,
    tasks: &[Task],
    index: usize,
    earlier: &Footprint,
    wanted: &[(usize, Footprint)],
) -> Turn {
    let (task, before) = (&tasks[index], &tasks[..index]);
    if let Some(other) = before.iter().rposition(|other| other.engine == task.engine) {
        return Turn::Wait(other, None);
    }
    let Some(steps) = harmless_steps(task, earlier) else {
        return Turn::Wait(
            before.iter().rposition(|other| other.remaining.meets(&task.remaining)).unwrap_or_default(),
            None,
        );
    };
    let claim = task.footprint(network, steps);
    if let Some(&(other, _)) = wanted.iter().find(|(_, theirs)| theirs.meets(&claim)) {
        return Turn::Wait(other, None);
    }
    match tasks.iter().position(|other| other.granted > 0 && other.claim.meets(&claim)) {
        Some(other) => Turn::Wait(other, Some(claim)),
        None if is_as_planned(railway, network, task, steps) => Turn::Go(steps, claim),
        None => before
            .iter()
            .rposition(|other| other.remaining.meets(&claim))
            .map_or(Turn::Upset, |other| Turn::Wait(other, None)),
    }
}

/// The fewest steps after which a task has changed nothing on some track.
fn harmless_steps(task: &Task, needed: &Footprint) -> Option<usize> {
    let mut left = Vec::<&Standing>::new();
    for (step, count) in task.steps.iter().zip(1..) {
        match &step.action {
            Action::Leave(cut) => left.push(cut),
            Action::Couple(cut) => match left.iter().position(|own| cut.vehicles.contains(&own.vehicles[0])) {
                Some(own) => _ = left.swap_remove(own),
                None if needed.covers(&cut.path) => return None,
                None => {}
            },
            Action::Arrive | Action::Park => {}
        }
        if !left.iter().copied().chain([&step.train]).any(|standing| needed.covers(&standing.path)) {
            return Some(count);
        }
    }
    None
}

/// Whether the cars that some steps fetch are there, and nothing else stands in their way.
fn is_as_planned(railway: &Railway, network: &Network, task: &Task, steps: usize) -> bool {
    let Some(train) = railway.trains.with_vehicle(&task.engine) else { return false };
    let mut moved = BTreeSet::from([train.id()]);
    task.steps.iter().take(steps).all(|step| {
        if let Action::Couple(cut) = &step.action {
            let Some(train) = railway.trains.with_vehicle(&cut.vehicles[0]) else { return false };
            let is_there =
                [End::Front, End::Rear].iter().any(|&end| network.point(train.tip(end)) == Some(cut.path.end()));
            if moved.insert(train.id())
                && !(is_there && train.is_loose() && train.consist.vehicles.len() == cut.vehicles.len())
            {
                return false;
            }
        }
        let legs = step.runs.iter().flat_map(|run| network.legs(run));
        legs.flat_map(|leg| railway.trains_hindering(leg))
            .map(|id| &railway.trains[id])
            .all(|it| moved.contains(it.id()) || !it.stands())
    })
}
