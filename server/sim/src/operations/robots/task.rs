//! A plan that a robot is working.

use std::{collections::VecDeque, sync::Arc};

use crate::operations::shunting::{Footprint, Network, Path, Step};

#[derive(Clone)]
pub(super) struct Task {
    pub(super) job: String,
    pub(super) engine: String,
    pub(super) outcome: Outcome,
    /// Those that are left.
    pub(super) steps: VecDeque<Arc<Step>>,
    /// Where the train stood before the first.
    body: Path,
    /// Of all the steps.
    pub(super) remaining: Footprint,
    /// How many steps it may take, and their track.
    pub(super) granted: usize,
    pub(super) claim: Footprint,

    /// How many runs of the first step have been begun, and whether the last of those has yet to end.
    pub(super) runs_begun: usize,
    pub(super) is_running: bool,
    /// Ticks.
    pub(super) pauses_until: u64,
    pub(super) held_up_since: Option<u64>,
}

/// What holds once a task is done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// The train is out of another's way, and its job has yet to be planned.
    MadeWay,
    SomeDone,
    AllDone,
}

impl Task {
    pub(super) fn new(
        network: &Network,
        [job, engine]: [&str; 2],
        body: Path,
        steps: Vec<Step>,
        outcome: Outcome,
    ) -> Self {
        let (remaining, granted, claim, runs_begun, is_running, pauses_until, held_up_since) = Default::default();
        let (job, engine, steps) = (job.to_owned(), engine.to_owned(), steps.into_iter().map(Arc::new).collect());
        let mut task = Self {
            job,
            engine,
            outcome,
            steps,
            body,
            remaining,
            granted,
            claim,
            runs_begun,
            is_running,
            pauses_until,
            held_up_since,
        };
        task.remaining = task.footprint(network, usize::MAX);
        task
    }

    /// Of the train, and of so many steps.
    pub(super) fn footprint(&self, network: &Network, steps: usize) -> Footprint {
        let mut footprint = Footprint::of(network, self.steps.iter().take(steps).map(|step| &**step));
        footprint.add(network, &self.body);
        footprint
    }

    pub(super) fn finish_step(&mut self, network: &Network) {
        let Some(step) = self.steps.pop_front() else { return };
        (self.body, self.granted, self.runs_begun) = (step.train.path.clone(), self.granted - 1, 0);
        (self.remaining, self.claim) = (self.footprint(network, usize::MAX), self.footprint(network, self.granted));
    }
}
