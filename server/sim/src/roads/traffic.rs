//! What traffic sees. Ten times a second a car looks along its lane, for bends, cars and junctions.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{
    Roadway,
    body::Body,
    car::Car,
    crossings::Rails,
    pilot::{BRAKING, CarPilot, DETOUR_REACH, Detour, stopping_distance},
    road::{Follower, LaneRoute, Road, scramble},
};
use crate::movers::CarId;

/// How hard it takes a bend, in m/s².
const CORNERING: f64 = 3.0;
const RACING_SPEED: f64 = 25.0;
const CRAWL: f64 = 2.0;
/// A bend is measured over this much lane, which evens out the corners between quads.
const BEND: f64 = 8.0;
/// What it leaves beside itself: to follow a car that is there, and to pass one.
const FOLLOWING_ROOM: f64 = 0.3;
const PASSING_ROOM: f64 = 0.15;
/// Traffic of another road is followed only if it is this near to the lane. It may just be passing by on its own.
const IN_LANE: f64 = 0.5;
/// A car whose body may be further than this from its lane cannot judge the one ahead by the lane alone.
const WIDE: f64 = 1.0;
/// The most links that it looks along, and the most strides of its own course.
pub(super) const FAR_LINKS: usize = 256;
const STRIDES: usize = 64;
/// A stride is shorter while it creeps up close, at less than that speed.
const STRIDE: f64 = 1.0;
const CLOSE_STRIDE: f64 = 0.2;
const CREEPING: f64 = 3.0;

/// One waypoint as a car sees it.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) waypoint: u32,
    position: DVec3,
    direction: DVec2,
    /// From the car's origin, along the lane.
    pub(super) away: f64,
}

/// A car in the lane ahead.
#[derive(Clone, Copy)]
pub(super) struct Leader {
    pub(super) car: CarId,
    /// How far along the lane it begins.
    pub(super) tail: f64,
    /// How fast it is moving off.
    pub(super) speed: f64,
    /// Whether it is traffic that goes the same way.
    pub(super) follows_lane: bool,
}

/// What one car sees. It is kept only for its memory.
#[derive(Default)]
pub(super) struct Sight {
    pub(super) lane: Vec<Sighting>,
    /// The nearest first.
    pub(super) leaders: Vec<Leader>,
    /// Those that it may touch, though it does not follow them.
    beside: Vec<CarId>,
    /// The tightest that this look has found so far.
    pub(super) limit: Limit,
}

/// How far a car may go, and the car that it must then wait for, if it is one.
#[derive(Clone, Copy, Default)]
pub(super) struct Limit {
    pub(super) clear: f64,
    pub(super) by: Option<CarId>,
}

impl Limit {
    pub(super) fn tighten(&mut self, clear: f64, by: Option<CarId>) {
        if clear < self.clear {
            *self = Self { clear, by };
        }
    }
}

impl Sight {
    /// Takes in a car's lane, up to some distance.
    pub(super) fn see(&mut self, follower: &Follower, distance: f64) {
        let (lanes, mut away) = (follower.lanes, -follower.beyond());
        self.lane.clear();
        for (LaneRoute { waypoint, .. }, link) in lanes.along(follower.route).take(FAR_LINKS) {
            self.lane.push(Sighting { waypoint, position: lanes[waypoint].position, direction: link.direction, away });
            if away > distance {
                break;
            }
            away += link.length;
        }
    }

    pub(super) fn horizon(&self) -> f64 {
        self.lane.last().map_or(0.0, |last| last.away)
    }

    /// How far along the lane the first car begins, or how far one can see.
    pub(super) fn free_lane(&self) -> Limit {
        let first = self.leaders.first();
        Limit { clear: first.map_or(self.horizon(), |leader| leader.tail), by: first.map(|leader| leader.car) }
    }
}

/// The speed from which it can take every bend in sight, and about how many radians the sharpest turns through.
fn pace(road: &Road, car: &Car, lane: &[Sighting]) -> (f64, f64) {
    let speed_factor = 0.85 + 0.15 * f64::from(scramble(car.model.seed, 0)) / f64::from(u32::MAX);
    let limit = if car.motion.race_start.is_some() { RACING_SPEED.max(road.speed_limit()) } else { road.speed_limit() };
    let (mut least, mut sharpest, mut from) = (limit * limit, 0.0_f64, 0);
    for (to, end) in lane.iter().enumerate() {
        while from < to && end.away - lane[from + 1].away >= BEND {
            from += 1;
        }
        // The first part of a bend is behind it, and has left it facing as it does.
        let start = if end.away < BEND { car.body.along } else { lane[from].direction };
        let turn = start.distance(end.direction);
        if turn > 0.01 && end.direction != DVec2::ZERO && start != DVec2::ZERO {
            least = least.min(CORNERING * BEND / turn + 2.0 * BRAKING * (end.away - 1.5 * BEND).max(0.0));
            sharpest = sharpest.max(turn);
        }
    }
    ((least.sqrt() * speed_factor).max(CRAWL.min(limit)).min(car.model.max_speed), sharpest)
}

impl Roadway {
    /// What a car makes of the road ahead, and the car that keeps it standing, if one does.
    pub(super) fn look(&self, id: CarId, rails: &Rails, sight: &mut Sight) -> Option<(CarPilot, Option<CarId>)> {
        let car = &self[id];
        let (mut pilot, road) = car.motion.pilot.zip(car.road.map(|road| &self.network[road]))?;
        let waits_for = self.review_detour(id, &mut pilot, sight);
        if pilot.detour.is_some_and(|detour| detour != Detour::Joining) {
            return Some((CarPilot { clear: 0.0, claim: None, ..pilot }, waits_for));
        }

        let (follower, nose) = (pilot.follower(road, car), car.model.chassis.nose());
        let braking_distance = stopping_distance(car.motion.actual.speed + 1.0, BRAKING);
        sight.see(&follower, nose + braking_distance + 1.5 * BEND);
        let sharpest;
        (pilot.pace, sharpest) = pace(road, car, &sight.lane);
        self.see_cars(id, follower.offset() + nose * sharpest, sight);

        let by = self.manoeuvre_near(id);
        sight.limit = Limit { clear: if by.is_some() { 0.0 } else { f64::INFINITY }, by };
        self.check_course(id, &follower, braking_distance, sight);
        let ahead = sight.free_lane();
        let gap = self.claim_junction(id, &mut pilot, rails, sight);
        sight.limit.tighten(ahead.clear - nose - gap, ahead.by);

        // A car does not creep up the last few centimetres, so a queue comes to rest.
        let stands = sight.limit.clear < 0.1;
        pilot.clear = if stands { 0.0 } else { sight.limit.clear };
        Some((pilot, sight.limit.by.filter(|_| stands)))
    }

    /// Finds the cars in the lane that it sees, and those beside it. Its own body may swing out by `swing`.
    pub(super) fn see_cars(&self, id: CarId, swing: f64, Sight { lane, leaders, beside, .. }: &mut Sight) {
        let (car, margin) = (&self[id], (self[id].body.half_width + FOLLOWING_ROOM).max(1.0));
        let grow =
            |[low, high]: [DVec2; 2], seen: &Sighting| [low.min(seen.position.xz()), high.max(seen.position.xz())];
        let ([low, high], wide) = (lane.iter().fold([DVec2::MAX, DVec2::MIN], grow), margin + swing.min(BEND));
        let first_near = |body: &Body, margin: f64| {
            let centre = body.centre.xz();
            let is_in_view = centre.clamp(low, high).distance_squared(centre) < (body.radius() + margin).powi(2);
            let mut seen = lane.iter().take_while(|_| is_in_view);
            seen.find(|seen| seen.away >= 0.0 && body.is_within(margin, seen.position))
        };

        leaders.clear();
        beside.clear();
        let reach = if self.detours > 0 { wide + DETOUR_REACH } else { wide };
        for other_id in self.grid.near([low, high], reach).filter(|&other| other != id) {
            let other = &self[other_id];
            // A car that is on the place which another is waiting for drives on out of it.
            let place = self.place_wanted(other).filter(|place| other.road == car.road && !place.overlaps(&car.body));
            let (body, is_traffic) = (place.as_ref().unwrap_or(&other.body), other.motion.pilot.is_some());
            let apart = (body.centre - car.body.centre).xz();
            // Of two that are abreast, just one sees the other as ahead, so they cannot wait for each other.
            let ahead = if is_traffic { car.body.along + body.along } else { car.body.along };
            let is_close = apart.length_squared() < (car.body.radius() + body.radius()).powi(2);
            let is_of_other_road = is_traffic && other.road != car.road;
            let margin = if is_of_other_road { IN_LANE } else { margin };
            let seen = if is_close && apart.dot(ahead) <= 0.0 { None } else { first_near(body, margin) };
            // Oncoming traffic is passed, if there is room for that.
            let seen = seen.filter(|seen| !is_traffic || body.along.dot(seen.direction) >= -0.2);
            if let Some(seen) = seen {
                let agreement = body.along.dot(seen.direction);
                let middle = seen.away + (body.centre - seen.position).xz().dot(seen.direction);
                leaders.push(Leader {
                    car: other_id,
                    tail: middle - body.reach(seen.direction),
                    speed: (other.motion.actual.speed * agreement).max(0.0),
                    follows_lane: agreement > 0.5 && other.motion.pilot.is_some_and(|pilot| pilot.detour.is_none()),
                });
            }
            let is_in_file = swing <= WIDE
                && place.is_none()
                && (seen.is_some() || !is_of_other_road && body.along.dot(car.body.along) > 0.9);
            if !is_in_file && (is_close && swing > WIDE || first_near(&other.body, wide).is_some()) {
                beside.push(other_id);
            }
        }
        leaders.sort_by(|a, b| a.tail.total_cmp(&b.tail).then_with(|| self[a.car].id().cmp(self[b.car].id())));
    }

    /// Stops short of where its own body, as it will steer, would touch a car beside it.
    fn check_course(&self, id: CarId, follower: &Follower, distance: f64, Sight { beside, limit, .. }: &mut Sight) {
        if beside.is_empty() {
            return;
        }
        let car = &self[id];
        let is_creeping = car.motion.pilot.is_some_and(|it| it.closing_up > 0.0) && car.motion.actual.speed < CREEPING;
        let stride = if is_creeping { CLOSE_STRIDE } else { STRIDE.min(car.body.half_length) };
        let course = follower.course(car.motion.heading, stride).take(STRIDES.min((distance / stride) as usize + 2));
        for (strides, (_, body)) in (0_u32..).zip(course) {
            let is_hit = |&&other: &&CarId| {
                let other = &self[other].body;
                other.is_near(&body, PASSING_ROOM) && other.kept_from(&car.body, PASSING_ROOM).blocks(&car.body, &body)
            };
            if let Some(&other) = beside.iter().filter(is_hit).min_by_key(|&&other| self[other].id()) {
                return limit.tighten((f64::from(strides) - 0.25) * stride, Some(other));
            }
        }
    }
}
