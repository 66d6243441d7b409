//! The work that there is to do on a layout: its switch list. It watches the trains, and moves none.

mod dealing;
mod jobs;
mod packing;
mod services;
mod shunting;
mod sliced;
mod storage;

use std::collections::BTreeMap;

use highball_protocol::{Command, Problem, operations::Service};
use jobs::Jobs;
pub(crate) use packing::SpotRoom;

use crate::{check::Within, members::Actor, railway::RailwayView};

#[derive(Default)]
pub(crate) struct Operations {
    jobs: Option<Jobs>,
    pub(crate) services: BTreeMap<String, Service>,
}

impl Operations {
    /// Nothing if the command is about something else.
    pub(crate) fn obey(
        &mut self,
        railway: &mut RailwayView,
        actor: &Actor,
        command: &Command,
    ) -> Option<Result<(), Problem>> {
        Some(match command {
            Command::DealJobs { seed, kind, count } => self.deal_jobs(railway, actor, *seed, *kind, *count),
            Command::ClearJobs {} => self.clear_jobs(railway),
            Command::SetService { service } => self.set_service(railway, service).within("service"),
            Command::RemoveService { service } => self.remove_service(railway, service),
            _ => return None,
        })
    }

    /// Whether a switch list's time is running.
    pub(crate) fn is_being_worked(&self) -> bool {
        self.jobs.as_ref().is_some_and(|jobs| jobs.list.moves > 0 && !jobs.list.finished)
    }
}
