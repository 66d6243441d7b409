//! Giving trains their schedules. Keeping to one is signalling's job.

use std::sync::Arc;

use highball_protocol::{
    Event, Problem,
    signalling::{Schedule, Stop},
};

use super::{Railway, control::TrainControl, train::ScheduleProgress};
use crate::{movers::TrainId, track::EdgeId, units::Speed};

impl Railway {
    pub(crate) fn new_progress(&self, schedule: &Schedule) -> Result<ScheduleProgress, Problem> {
        let mut progress = ScheduleProgress::new(schedule, &self.header)?;
        Arc::make_mut(&mut progress.schedule).stops =
            schedule.stops.iter().map(|it| self.with_edge(it.clone())).collect();
        Ok(progress)
    }

    /// For a document's schedule, which may have been changed since it was written.
    pub(super) fn give_schedule(
        &mut self,
        control: &mut impl TrainControl,
        id: TrainId,
        mut progress: Option<Box<ScheduleProgress>>,
    ) {
        if let Some(progress) = progress.as_mut().filter(|progress| progress.is_active()) {
            self.fast_time().into_iter().for_each(|now| progress.fit_to_clock(now));
            if !self.is_at(id, progress.next_stop()) {
                progress.arrive_again();
            }
        }
        self.resume_schedule(control, id, progress);
    }

    /// For a train that has just been put down. A schedule that cannot be kept is no fault here: the train says so.
    pub(super) fn resume_schedule(
        &mut self,
        control: &mut impl TrainControl,
        id: TrainId,
        progress: Option<Box<ScheduleProgress>>,
    ) {
        self.trains[id].autopilot = progress;
        if self.trains[id].drives_itself() {
            self.trains[id].motion.throttle = Speed::ZERO;
            control.start_autopilot(&mut self.view(), id);
        }
    }

    pub(super) fn announce_progress(&mut self, id: TrainId) {
        let train = &self.trains[id];
        let autopilot = train.autopilot.as_ref().map(|progress| Box::new(progress.state(self.fast_time())));
        self.events.push(Event::AutopilotChanged { train: train.id().to_owned(), autopilot });
        self.unsaved.moved.mark(id.0);
    }

    /// Whether some of a train is on a stop's edge, or in its spot.
    pub(crate) fn is_at(&self, id: TrainId, stop: &Stop) -> bool {
        let is_its = |edge: EdgeId| match &stop.spot {
            Some(spot) => self.spots.at(edge).is_some_and(|it| it.id == *spot),
            None => self.track[edge].obj_id == stop.edge,
        };
        self.trains[id].legs.iter().any(|leg| is_its(leg.edge))
    }

    pub(crate) fn stop_label<'a>(&'a self, stop: &'a Stop) -> &'a str {
        stop.spot.as_ref().and_then(|spot| self.spots.find(spot).ok()).map_or(&stop.edge, |spot| &spot.name)
    }

    /// A stop at a spot names the spot's longest edge too, by which clients show where it is.
    pub(crate) fn with_edge(&self, mut stop: Stop) -> Stop {
        let spot = stop.spot.as_ref().and_then(|spot| self.spots.find(spot).ok());
        let edges = spot.iter().flat_map(|spot| self.track.find_edges(&spot.edges));
        if let Some(longest) = edges.max_by_key(|&edge| self.track[edge].length) {
            stop.edge.clone_from(&self.track[longest].obj_id);
        }
        stop
    }
}
