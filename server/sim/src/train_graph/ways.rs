//! The way that a timetable means between two stops, and how long that takes with nothing in the way.

use std::cell::Cell;

use highball_protocol::limits;
use pathfinding::prelude::dijkstra;

use super::points::{PointId, Points};
use crate::{railway::Train, track::Track};

/// The real seconds that stopping and setting back take.
const REVERSAL: f64 = 20.0;
/// So many points of a way are kept, since a timetable may take it hundreds of times.
const MOST_POINTS: usize = 128;

/// Where a train is, and the point that it has come from, if that matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Heading {
    pub(super) from: Option<PointId>,
    pub(super) at: PointId,
}

pub(super) struct Way {
    /// From the first, each with the share of the running time that has passed there.
    pub(super) points: Vec<(f64, PointId)>,
    /// Real ones.
    pub(super) seconds: f64,
    pub(super) end: Heading,
}

pub(super) struct WayFinder<'a> {
    track: &'a Track,
    points: &'a Points,
    work: Cell<usize>,
}

impl<'a> WayFinder<'a> {
    pub(super) fn new(track: &'a Track, points: &'a Points) -> Self {
        Self { track, points, work: Cell::new(0) }
    }

    /// The quickest. A train that may not reverse and is at its goal goes round to it again.
    pub(super) fn find(&self, train: &Train, start: Heading, goal: PointId, may_reverse: bool) -> Option<Way> {
        let handling = train.consist.handling;
        let onwards = |&(Heading { from, at }, _): &(Heading, bool)| {
            self.work.set(self.work.get() + 1);
            let links = self.points[at].links.iter().filter(|_| self.work.get() < limits::GRAPH_WAY_WORK);
            links.filter_map(move |&(next, _)| {
                let reverses = from.is_some_and(|from| self.points.is_reversal([from, at, next]));
                let seconds = self.seconds(train, at, next) + if reverses { REVERSAL } else { 0.0 };
                (may_reverse || !reverses)
                    .then_some(((Heading { from: Some(at), at: next }, true), (1e3 * seconds) as u64))
            })
        };
        let is_there = |&(heading, has_left): &(Heading, bool)| heading.at == goal && (has_left || may_reverse);
        let (states, milliseconds) = dijkstra(&(start, false), onwards, is_there)?;

        let mut points = vec![(0.0, start.at)];
        for (heading, _) in &states[1..] {
            let (passed, last) = points[points.len() - 1];
            points.push((passed + self.seconds(train, last, heading.at), heading.at));
        }
        let running = points[points.len() - 1].0;
        points.iter_mut().skip(1).for_each(|(passed, _)| *passed /= running.max(1e-9));
        let (last, step) = (points.len() - 1, points.len().div_ceil(MOST_POINTS));
        let points = (0..last).step_by(step).chain([last]).map(|index| points[index]).collect();
        // What starting and stopping cost at top speed, which a short run never reaches.
        let lost = handling.max_speed.si() / 2.0 * (1.0 / handling.acceleration.si() + 1.0 / handling.braking.si());
        let seconds = milliseconds as f64 / 1e3 + lost.min(2.0 * (lost * running).sqrt());
        Some(Way { points, seconds, end: states[states.len() - 1].0 })
    }

    fn seconds(&self, train: &Train, from: PointId, to: PointId) -> f64 {
        let limit = self.track.piece_of(self.points[to].edge).settings.speed_limit;
        self.points.distance(from, to) / limit.unwrap_or(f64::MAX).min(train.consist.handling.max_speed.si())
    }
}
