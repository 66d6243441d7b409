//! Picks the notable moments out of a session's events.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{
    Event,
    look_back::{Moment, MomentKind},
    operations::{JobStatus, RobotActivity, ServiceJob},
    signalling::{AutopilotStatus, OrderStatus},
};

use crate::world::World;

/// What has been noted already, since an event says how a thing is and not how it has changed.
#[derive(Default)]
pub(super) struct Moments {
    statuses: BTreeMap<String, JobStatus>,
    /// The ids of jobs.
    stuck: BTreeSet<String>,
    /// The ids of trains.
    deadlocked: BTreeSet<String>,
    overrun: BTreeSet<String>,
    /// The number of the last order that was given.
    last_order: u32,
}

impl Moments {
    pub(super) fn of(world: &World) -> Self {
        let statuses = jobs(world).map(|job| (job.id.clone(), job.status)).collect();
        Self { statuses, last_order: world.layout.signalling.last_order_number(), ..Self::default() }
    }

    pub(super) fn among(&mut self, world: &World, events: &[Event]) -> Vec<Moment> {
        let found = events.iter().filter_map(|event| self.notice(world, event));
        found.map(|(kind, name)| Moment::new(world.header().tick, kind, name)).collect()
    }

    fn notice(&mut self, world: &World, event: &Event) -> Option<(MomentKind, Option<String>)> {
        match event {
            Event::JobChanged { job } if self.statuses.insert(job.id.clone(), job.status) != Some(job.status) => {
                match job.status {
                    JobStatus::Working => Some((MomentKind::JobBegun, Some(job.name.clone()))),
                    JobStatus::Done => Some((MomentKind::JobDone, Some(job.name.clone()))),
                    _ => None,
                }
            }
            // A stuck robot plans again whenever something has moved, and is no less stuck for that.
            Event::RobotChanged { job, robot } => match robot.as_ref().map(|robot| robot.activity) {
                Some(RobotActivity::Planning) => None,
                activity => begins(&mut self.stuck, job, activity == Some(RobotActivity::Stuck))
                    .then(|| (MomentKind::RobotStuck, jobs(world).find(|it| it.id == *job).map(|it| it.name.clone()))),
            },
            Event::AutopilotChanged { train, autopilot } => match autopilot.as_ref().map(|it| it.status) {
                Some(AutopilotStatus::Waiting) => None,
                status => begins(&mut self.deadlocked, train, status == Some(AutopilotStatus::Deadlocked))
                    .then(|| (MomentKind::Deadlock, train_name(world, train))),
            },
            Event::OrderChanged { order } => {
                let overruns = begins(&mut self.overrun, &order.train, order.status == OrderStatus::Overrun);
                let is_new = order.number > self.last_order;
                self.last_order = self.last_order.max(order.number);
                let kind = if is_new { MomentKind::OrderGiven } else { MomentKind::OrderOverrun };
                (is_new || overruns).then(|| (kind, train_name(world, &order.train)))
            }
            Event::SignalPassed { train, .. } => Some((MomentKind::SignalPassed, train_name(world, train))),
            Event::AllStopped { by } => Some((MomentKind::AllStopped, Some(by.clone()))),
            _ => None,
        }
    }
}

/// Notes whether something holds of `id`, and says whether that is new.
fn begins(ids: &mut BTreeSet<String>, id: &str, holds: bool) -> bool {
    if !holds {
        ids.remove(id);
    }
    holds && ids.insert(id.to_owned())
}

fn jobs(world: &World) -> impl Iterator<Item = &ServiceJob> {
    world.layout.operations.session.iter().flat_map(|session| &session.jobs)
}

/// Its own, or else its engine's, or else its id.
fn train_name(world: &World, id: &str) -> Option<String> {
    let train = world.train_state(id).ok()?;
    let engine = train.vehicles.into_iter().find(|vehicle| vehicle.powered);
    train.name.or(engine.and_then(|engine| engine.name)).or(Some(train.id))
}
