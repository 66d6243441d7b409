//! Looks for a way off the road between standing cars, forwards and backwards, at full lock or straight.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::stride;
use crate::{
    movers::CarId,
    roads::{
        Roadway,
        body::Body,
        chassis::{Chassis, FULL_LOCK},
        crossings::Rails,
        pilot::{ARCS, DETOUR_REACH, Manoeuvre},
    },
};

/// The places that one search may try.
pub(crate) const SEARCH_WORK: usize = 20_000;
/// What it keeps from other cars on its way; and at its end, from the middle of any lane and from another car's course.
const ROOM: f64 = 0.08;
const LANE_ROOM: f64 = 2.2;
const COURSE_ROOM: f64 = 0.6;
/// How much of that course counts, in metres.
const COURSE: usize = 25;
/// The nearest cars and waypoints that are heeded.
const CARS: usize = 64;
const WAYPOINTS: usize = 256;
/// To stop and turn the wheels is as bad as to drive so many metres; and so is each metre nearer to a lane.
const ARC_COST: f64 = 2.0;
const LANE_COST: f64 = 4.0;
/// Another arc may start after every so many strides, and where one has to end.
const BRANCHING: i8 = 5;
/// The most that one arc turns through, in radians.
const LONGEST_TURN: f64 = 1.2;

/// The cosine of the angle to its lane within which it can drive straight back on.
const PARALLEL: f64 = 0.95;

/// Where some arcs lead.
#[derive(Clone, Copy)]
struct ArcEnd {
    position: DVec3,
    heading: f64,
    manoeuvre: Manoeuvre,
    arcs: usize,
    cost: f64,
}

/// What is round the car.
struct Surroundings {
    chassis: Chassis,
    start: Body,
    /// The way of its lane.
    onwards: DVec2,
    cars: Vec<Body>,
    waypoints: Vec<DVec3>,
    course: Vec<Body>,
}

impl Roadway {
    /// To a place that is clear of lanes and rails, and out of the way of the car that is `waiting` for it.
    pub(in crate::roads) fn way_off_road(
        &self,
        id: CarId,
        waiting: CarId,
        rails: &Rails,
        work: &mut usize,
    ) -> Option<Manoeuvre> {
        // Taking in the surroundings costs something too.
        *work = work.checked_sub(WAYPOINTS)?;
        let (car, surroundings, allowed) = (&self[id], self.surroundings(id, waiting)?, SEARCH_WORK.min(*work));
        let (position, heading) = (car.motion.position, car.motion.heading);
        let start = ArcEnd { position, heading, manoeuvre: Manoeuvre::default(), arcs: 0, cost: 0.0 };
        let mut left = allowed;
        let is_goal = |body: &Body| surroundings.is_out_of_the_way(body) && rails.under(body).is_empty();
        let found = surroundings.search(start, &mut left, is_goal);
        *work -= allowed - left;
        found
    }

    fn surroundings(&self, id: CarId, waiting: CarId) -> Option<Surroundings> {
        let (car, other, start) = (&self[id], &self[waiting], self[id].body);
        let reach = DETOUR_REACH + start.radius() + LANE_ROOM;
        let away = |point: DVec3| point.distance_squared(start.centre);

        let near = self.grid.near([start.centre.xz(); 2], reach).filter(|&other| other != id);
        let mut cars: Vec<_> = near.map(|id| &self[id]).filter(|it| it.body.is_near(&start, DETOUR_REACH)).collect();
        cars.sort_by(|a, b| away(a.body.centre).total_cmp(&away(b.body.centre)).then_with(|| a.id().cmp(b.id())));
        let near = self.network.waypoints_near(start.centre, reach);
        let mut waypoints = Vec::from_iter(near.map(|id| self.network[id].position));
        waypoints.sort_by(|&a, &b| away(a).total_cmp(&away(b)));
        waypoints.truncate(WAYPOINTS);

        let course = other.motion.pilot?.follower(&self.network[other.road?], other).course(other.motion.heading, 1.0);
        Some(Surroundings {
            chassis: car.model.chassis,
            start,
            onwards: self.network[car.road?].lanes.onwards(car.motion.pilot?.route).0.direction,
            cars: cars.iter().take(CARS).map(|other| other.body.kept_from(&start, ROOM)).collect(),
            waypoints,
            course: course.take(COURSE).map(|(_, body)| body.grown(COURSE_ROOM)).collect(),
        })
    }
}

impl Surroundings {
    fn is_out_of_the_way(&self, body: &Body) -> bool {
        !self.waypoints.iter().any(|&waypoint| body.is_within(LANE_ROOM, waypoint))
            && !self.course.iter().any(|other| other.overlaps(body))
    }

    fn is_free(&self, from: &Body, to: &Body) -> bool {
        to.centre.distance_squared(self.start.centre) < DETOUR_REACH * DETOUR_REACH
            && !self.cars.iter().any(|other| other.is_near(to, 0.0) && other.blocks(from, to))
    }

    fn rolled(&self, from: &ArcEnd, lock: i8, distance: f64) -> (ArcEnd, Body) {
        let (shift, turn) = self.chassis.roll(from.heading, f64::from(lock) * FULL_LOCK, distance);
        let (position, heading) = (from.position + shift.extend(0.0).xzy(), from.heading + turn);
        let cost = from.cost + ARC_COST + distance.abs();
        (ArcEnd { position, heading, arcs: from.arcs + 1, cost, ..*from }, self.chassis.body(position, heading))
    }

    /// Each free place along one arc.
    fn arc(&self, from: ArcEnd, lock: i8, direction: i8) -> impl Iterator<Item = (ArcEnd, Body)> {
        let (stride, start) = (stride(self.chassis), self.chassis.body(from.position, from.heading));
        let longest = LONGEST_TURN * self.chassis.wheelbase / libm::tan(FULL_LOCK);
        // A car that it touches already may be in the way of just the start of a stride.
        let body_at = |share: f64| self.rolled(&from, lock, share * stride * f64::from(direction)).1;
        let can_start = from.arcs > 0 || [0.01, 0.1, 0.3, 0.6].into_iter().all(|at| self.is_free(&start, &body_at(at)));
        let strides = if can_start { (longest.max(4.0) / stride) as i8 } else { 0 };
        (1..=strides).scan(start, move |last, strides| {
            let (mut node, body) = self.rolled(&from, lock, f64::from(strides * direction) * stride);
            node.manoeuvre.arcs[from.arcs] = (lock, strides * direction);
            self.is_free(&std::mem::replace(last, body), &body).then_some((node, body))
        })
    }

    /// To a goal at which it stands parallel to its lane, or as nearly so as was found.
    fn search(&self, start: ArcEnd, work: &mut usize, is_goal: impl Fn(&Body) -> bool) -> Option<Manoeuvre> {
        let mut best = None::<(f64, Manoeuvre)>;
        let mut is_done = |node: &ArcEnd, body: &Body| {
            let agreement = body.along.dot(self.onwards);
            if best.is_none_or(|(most, _)| agreement > most + 0.02 || agreement >= PARALLEL) && is_goal(body) {
                best = Some((agreement, node.manoeuvre));
                return agreement >= PARALLEL;
            }
            false
        };
        if !is_done(&start, &self.start) {
            self.explore(start, work, is_done);
        }
        best.map(|(_, manoeuvre)| manoeuvre)
    }

    /// Goes on from the place that was cheapest to reach and is furthest from any lane, until it is done or the work is.
    fn explore(&self, start: ArcEnd, work: &mut usize, mut is_done: impl FnMut(&ArcEnd, &Body) -> bool) {
        // By the bits of their costs, which sort as the numbers do.
        let (mut nodes, mut open, mut seen) = (vec![start], BinaryHeap::from([Reverse((0, 0))]), FxHashSet::default());
        while let Some(Reverse((_, index))) = open.pop() {
            let from = nodes[index];
            for (lock, direction) in [(1, 1), (-1, 1), (0, 1), (1, -1), (-1, -1), (0, -1)] {
                let mut arc = self.arc(from, lock, direction).peekable();
                while let Some((node, body)) = arc.next() {
                    if *work == 0 || is_done(&node, &body) {
                        return;
                    }
                    *work -= 1;
                    let is_fork = node.manoeuvre.arcs[from.arcs].1 % BRANCHING == 0 || arc.peek().is_none();
                    if is_fork && node.arcs < ARCS && seen.insert(self.cell(&node)) {
                        open.push(Reverse(((node.cost + LANE_COST * self.depth(&body)).to_bits(), nodes.len())));
                        nodes.push(node);
                    }
                }
            }
        }
    }

    /// Places in one cell count as the same.
    fn cell(&self, node: &ArcEnd) -> [i64; 3] {
        let (size, nose) = (stride(self.chassis), self.chassis.nose());
        [node.position.x, node.position.z, node.heading * nose].map(|metres| (metres / size).floor() as i64)
    }

    /// How much further the body's two ends have to get from the lanes.
    fn depth(&self, body: &Body) -> f64 {
        let depth = |end: DVec2| {
            let nearest = self.waypoints.iter().map(|it| it.xz().distance_squared(end)).fold(f64::MAX, f64::min);
            (LANE_ROOM + body.half_width - nearest.sqrt()).max(0.0)
        };
        let half = body.along * body.half_length;
        depth(body.centre.xz() + half) + depth(body.centre.xz() - half)
    }
}
