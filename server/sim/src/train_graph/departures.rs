//! Notes when trains leave the stops of their timetables, while a forecast runs.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{signalling::AutopilotStatus, train_graph::GraphDeparture};

use super::log::engines;
use crate::layout::Layout;

#[derive(Default)]
pub(super) struct Departures {
    /// In order of time, each with its train's id.
    pub(super) made: Vec<(String, GraphDeparture)>,
    /// By a train's id, its count of arrivals when it was last seen on its way.
    arrivals: BTreeMap<String, u64>,
    /// By a job's id, how many stops it has left.
    stops_done: BTreeMap<String, u32>,
}

impl Departures {
    pub(super) fn from_now(layout: &Layout) -> Self {
        let mut before = Self::default();
        before.follow(layout, 0.0);
        Self { made: Vec::new(), ..before }
    }

    /// `since` is the time of the last call. A train is taken to have left then, so that looking seldom makes none late.
    pub(super) fn follow(&mut self, layout: &Layout, since: f64) {
        let mut note = |train: &str, service: Option<&String>, stop, due: Option<f64>| {
            let time = due.map_or(since, |due| due.max(since));
            self.made.push((train.to_owned(), GraphDeparture::new(service.cloned(), stop, due, time)));
        };
        for (train, progress) in engines(&layout.railway).filter_map(|it| Some((it.id(), it.own_schedule()?))) {
            let is_at_stop = progress.dwells_until.is_some() || progress.is_departing;
            if is_at_stop || self.arrivals.get(train) == Some(&progress.arrivals) {
                continue;
            }
            self.arrivals.insert(train.to_owned(), progress.arrivals);
            if progress.status == AutopilotStatus::Finished {
                note(train, None, progress.next, None);
            } else {
                let stop = progress.next.checked_sub(1).unwrap_or(progress.schedule.stops.len() as u32 - 1);
                note(train, None, stop, progress.stop(stop).departure.as_ref().and(progress.due));
            }
        }
        for job in layout.operations.running_jobs() {
            let done = self.stops_done.entry(job.id.clone()).or_default();
            let left = std::mem::replace(done, job.stops_done)..job.stops_done;
            let Some(train) = layout.railway.trains.with_vehicle(&job.engine) else { continue };
            // A job ends at its last stop.
            for stop in left.filter(|&stop| stop as usize + 1 < job.stops.len()) {
                note(train.id(), Some(&job.id), stop, job.stops[stop as usize].due);
            }
        }
    }

    /// The first from each stop.
    pub(super) fn next_of(&self, train: &str) -> Vec<GraphDeparture> {
        let mut seen = BTreeSet::new();
        let own = self.made.iter().filter(|(id, it)| id == train && seen.insert((&it.service, it.stop)));
        own.map(|(_, departure)| departure.clone()).collect()
    }
}
