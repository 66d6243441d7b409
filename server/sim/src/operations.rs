//! The work that there is to do on a layout: its switch list. It watches the trains, and moves none.

mod dealing;
mod jobs;
mod storage;

use highball_protocol::{Command, Problem};
use jobs::Jobs;

use crate::{members::Actor, railway::RailwayView};

#[derive(Default)]
pub(crate) struct Operations {
    jobs: Option<Jobs>,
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
            _ => return None,
        })
    }

    /// Whether a switch list's time is running.
    pub(crate) fn is_being_worked(&self) -> bool {
        self.jobs.as_ref().is_some_and(|jobs| jobs.list.moves > 0 && !jobs.list.finished)
    }
}
