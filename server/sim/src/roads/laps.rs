//! Counts laps. A car is credited only with road that it has come along, so a cut or a rock over the line gains nothing.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::road::Road;

/// How much road a car may skip, at a corner, and how far beside the road it may run. A short lap allows less.
const SLACK: f64 = 30.0;
const VERGE: f64 = 15.0;
const EDGES_TRIED: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Laps {
    /// From the start line, over all laps. It falls when the car goes the wrong way.
    pub(super) progress: f64,
    /// It never falls.
    pub(super) done: u32,
}

impl Laps {
    /// For a car that is new to a road, so far past its start line.
    pub(super) fn starting(road: &Road, done: u32, distance: f64) -> Self {
        Self { progress: f64::from(done) * road.graph.lap + distance, done }
    }

    /// The car has come along the road to this distance round the lap.
    pub(super) fn reach(&mut self, road: &Road, distance: f64) {
        self.progress += road.graph.way(self.progress, distance);
        self.done = self.done.max((self.progress / road.graph.lap) as u32);
    }

    /// For a car that may be anywhere. One that has left the road gets no credit until it is back where it left.
    pub(super) fn follow(&mut self, road: &Road, position: DVec3) {
        let (lap, slack) = (road.graph.lap, slack(road));
        let is_on_road = road.surface.under(position).is_some();
        let reach = if is_on_road { f64::INFINITY } else { VERGE };
        let mut around = road.graph.around(position, reach).take(EDGES_TRIED).peekable();
        let nearest = around.peek().map_or(0.0, |found| found.offset);
        let farthest = VERGE.min(lap / 25.0) + if is_on_road { nearest } else { 0.0 };
        let is_next = |[low, high]: [f64; 2]| (self.progress - low + slack).rem_euclid(lap) <= high - low + 2.0 * slack;
        if let Some(found) = around.take_while(|found| found.offset <= farthest).find(|found| is_next(found.between)) {
            self.reach(road, found.distance);
        }
    }

    /// The car is to go on from this distance. If that skips road, it is as though it had gone back to get there.
    pub(super) fn rejoin(&mut self, road: &Road, distance: f64) {
        let way = road.graph.way(self.progress, distance);
        self.progress += if way > slack(road) { way - road.graph.lap } else { way };
    }
}

fn slack(road: &Road) -> f64 {
    SLACK.min(road.graph.lap / 8.0)
}
