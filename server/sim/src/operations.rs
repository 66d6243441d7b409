//! The work that there is to do on a layout: its services, its session and its switch list; and the robots that do what
//! members leave to them.

mod acceptance;
mod deal;
mod ending;
mod forwarding;
mod hints;
mod homes;
mod jobs;
mod list_dealing;
mod orders;
mod packing;
mod proposal;
mod restaging;
mod robots;
mod services;
mod session;
mod session_dealing;
mod shunting;
mod sliced;
mod storage;
mod timetable;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use deal::{Deal, Dealing};
use highball_protocol::{
    Command, Problem,
    operations::{Service, Session},
};
use jobs::Jobs;
pub(crate) use packing::SpotRoom;
use robots::Robots;
pub(crate) use storage::OperationsSnapshot;

use crate::{check::Within, members::Actor, railway::RailwayView, signalling::Signalling};

#[derive(Default)]
pub(crate) struct Operations {
    jobs: Option<Jobs>,
    pub(crate) services: BTreeMap<String, Service>,
    /// The one that is being held, or else the last.
    pub(crate) session: Option<Arc<Session>>,
    robots: Robots,
}

impl Operations {
    pub(crate) fn copy(&self) -> Self {
        let Self { jobs, services, session, robots } = self;
        Self { jobs: jobs.clone(), services: services.clone(), session: session.clone(), robots: robots.copy() }
    }

    /// Nothing if the command is about something else, or deals work.
    pub(crate) fn obey(
        &mut self,
        railway: &mut RailwayView,
        signalling: &mut Signalling,
        actor: &Actor,
        command: &Command,
    ) -> Option<Result<(), Problem>> {
        Some(match command {
            Command::ClearJobs {} => self.clear_jobs(railway),
            Command::WorkJobs {} => self.work_list(railway),
            Command::SetService { service } => self.set_service(railway, service).within("service"),
            Command::RemoveService { service } => self.remove_service(railway, service),
            Command::SetRobots { on } => self.set_robots(railway, *on),
            Command::TakeJob { job } => self.take_job(railway, actor, job),
            Command::ReleaseJob { job } => self.release_job(railway, actor, job),
            Command::EndSession {} => self.end_session(railway, signalling, actor),
            _ => return None,
        })
    }

    /// A dispatcher has stopped every train, and robots would set off again.
    pub(crate) fn stop_robots(&mut self, railway: &mut RailwayView) {
        self.call_robot_off_list(railway);
        let _ = self.set_robots(railway, false);
    }

    /// Takes note of what trains have done.
    pub(crate) fn follow_trains(&mut self, railway: &mut RailwayView) {
        if railway.activity.is_rearranged {
            self.review_session(railway);
            self.robots.note_change(railway);
        }
        self.count_moves(railway);
        railway.clear_activity();
    }

    /// After a tick or a command.
    pub(crate) fn review(&mut self, railway: &mut RailwayView) {
        self.follow_trains(railway);
        self.review_jobs(railway);
    }

    /// Whether another tick could change anything.
    pub(crate) fn is_awake(&self) -> bool {
        self.robots.are_awake()
    }

    /// Whether a switch list's time is running.
    pub(crate) fn is_being_worked(&self) -> bool {
        self.jobs.as_ref().is_some_and(|jobs| jobs.list.moves > 0 && !jobs.list.finished)
    }
}
