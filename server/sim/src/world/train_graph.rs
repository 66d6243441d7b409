//! What a world gives the train graph.

use highball_protocol::{Command, Problem, traits::Topic};

use super::World;
use crate::train_graph::GraphSource;

impl World {
    /// It is quick to take, and the graph can be worked out from it elsewhere.
    pub fn graph_source(&self) -> Result<GraphSource, Problem> {
        GraphSource::new(&self.layout, &self.train_log, self.revision)
    }

    /// Driving goes on all the time, so a graph catches up with that by its age. On a paused layout none grows old.
    pub(super) fn count_revision(&mut self, command: &Command) {
        let counts = command.traits().topic.is_some_and(|topic| topic != Topic::Driving || self.header().paused);
        self.revision += u64::from(counts);
    }
}
