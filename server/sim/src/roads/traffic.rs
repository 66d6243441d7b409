//! How a car drives itself. It steers for a point a little way along its lane in every step, and ten times a second it
//! looks further ahead, for bends, cars and junctions. It has only the controls that a person has.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{
    CarId, Rails, Road, Roadway,
    car::{Car, Controls},
    junctions::JunctionId,
    moving::HARD_BRAKING,
    network::RoadId,
    road::{Route, scramble},
};

/// In m/s²: how it means to brake, and how hard it takes a bend.
const BRAKING: f64 = 4.0;
const CORNERING: f64 = 3.0;
const RACING_SPEED: f64 = 25.0;
const CRAWL: f64 = 2.0;
/// A bend is measured over this much lane, which evens out the corners between quads.
const BEND: f64 = 8.0;
/// What it leaves before a standing car, before a junction, and beside itself.
pub(super) const GAP: f64 = 2.0;
const STOP_LINE: f64 = 1.0;
const ELBOW_ROOM: f64 = 0.3;
/// Of a longer junction, only so much has to be clear.
const LONGEST_JUNCTION: f64 = 60.0;
/// The most links that it steers by, and that it looks along.
const NEAR_LINKS: usize = 64;
const FAR_LINKS: usize = 256;

/// What a car that drives itself has in mind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Pilot {
    /// At the waypoint that it last passed.
    pub(super) route: Route,
    /// How far it may still go, and how fast, by its last look.
    pub(super) clear: f64,
    pace: f64,
    pub(super) claim: Option<Claim>,
}

/// A place in the queue for a junction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Claim {
    /// The last waypoint before the junction, and one in it.
    way_in: u32,
    pub(super) inside: u32,
    since: u64,
    pub(super) is_granted: bool,
}

/// Where a car is on its lane.
pub(super) struct Fix {
    pub(super) position: DVec3,
    pub(super) up: DVec3,
    pub(super) distance: f64,
}

/// One waypoint as a car sees it.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    waypoint: u32,
    position: DVec3,
    direction: DVec2,
    /// From the car's origin, along the lane.
    away: f64,
}

fn stopping_distance(speed: f64, braking: f64) -> f64 {
    speed * speed / (2.0 * braking)
}

fn aiming_distance(car: &Car) -> f64 {
    1.0 + 1.2 * car.model.chassis.wheelbase + 0.35 * car.motion.actual.speed.abs()
}

impl Pilot {
    /// It stands until it has had a look.
    pub(super) fn new(route: Route) -> Self {
        Self { route, clear: 0.0, pace: 0.0, claim: None }
    }

    /// Moves on to the nearest link. Only links that it steers by are tried, so the road's length does not matter.
    pub(super) fn fix(&mut self, road: &Road, car: &Car, position: DVec3) -> Fix {
        let (lanes, reach) = (&road.lanes, aiming_distance(car) + 2.0);
        let (mut come, mut least, mut best) = (0.0, f64::INFINITY, (lanes.onwards(self.route).0, 0.0));
        for (route, link) in lanes.along(self.route).take(NEAR_LINKS) {
            let apart = position.xz() - lanes[route.waypoint].position.xz();
            let beyond = apart.dot(link.direction).clamp(0.0, link.length);
            let offset = apart.distance_squared(link.direction * beyond);
            if offset <= least {
                (least, best, self.route) = (offset, (link, beyond), route);
            }
            come += link.length;
            if come > reach {
                break;
            }
        }
        let (link, beyond) = best;
        let (from, to, share) = (&lanes[self.route.waypoint], &lanes[link.to], beyond / link.length.max(1e-9));
        let end = if link.to == 0 { road.graph.lap } else { to.distance };
        let distance = from.distance + (end - from.distance) * share;
        Fix { position: from.position.lerp(to.position, share), up: from.up.lerp(to.up, share), distance }
    }

    fn beyond(&self, road: &Road, car: &Car) -> f64 {
        let link = road.lanes.onwards(self.route).0;
        (car.motion.position - road.lanes[self.route.waypoint].position)
            .xz()
            .dot(link.direction)
            .clamp(0.0, link.length)
    }

    pub(super) fn controls(&self, road: &Road, car: &Car) -> Controls {
        let (mut left, mut target) = (self.beyond(road, car) + aiming_distance(car), DVec2::ZERO);
        for (route, link) in road.lanes.along(self.route).take(NEAR_LINKS) {
            target = road.lanes[route.waypoint].position.xz() + link.direction * left.min(link.length);
            left -= link.length;
            if left <= 0.0 {
                break;
            }
        }
        let (apart, along) = (target - car.motion.position.xz(), car.body.along);
        let speed = self.pace.min((2.0 * BRAKING * self.clear).sqrt());
        if speed == 0.0 {
            return Controls { speed, ..car.motion.actual };
        }
        Controls { theta: car.model.chassis.aim(along.dot(apart), along.perp_dot(apart)), speed }
    }

    /// Overwrites `sight` with its lane, up to some distance.
    fn see(&self, road: &Road, car: &Car, distance: f64, sight: &mut Vec<Sighting>) {
        let mut away = -self.beyond(road, car);
        sight.clear();
        for (Route { waypoint, .. }, link) in road.lanes.along(self.route).take(FAR_LINKS) {
            sight.push(Sighting { waypoint, position: road.lanes[waypoint].position, direction: link.direction, away });
            if away > distance {
                break;
            }
            away += link.length;
        }
    }
}

/// The speed from which it can take every bend in sight.
fn pace(road: &Road, car: &Car, sight: &[Sighting]) -> f64 {
    let briskness = 0.85 + 0.15 * f64::from(scramble(car.model.seed, 0)) / f64::from(u32::MAX);
    let limit = if car.motion.race_start.is_some() { RACING_SPEED.max(road.speed_limit()) } else { road.speed_limit() };
    let (mut least, mut from) = (limit * limit, 0);
    for (to, end) in sight.iter().enumerate() {
        while from < to && end.away - sight[from + 1].away >= BEND {
            from += 1;
        }
        // The first part of a bend is behind it, and has left it facing as it does.
        let start = if end.away < BEND { car.body.along } else { sight[from].direction };
        let turn = start.distance(end.direction);
        if turn > 0.01 && end.direction != DVec2::ZERO && start != DVec2::ZERO {
            least = least.min(CORNERING * BEND / turn + 2.0 * BRAKING * (end.away - 1.5 * BEND).max(0.0));
        }
    }
    (least.sqrt() * briskness).max(CRAWL.min(limit)).min(car.model.max_speed)
}

impl Roadway {
    /// What a car makes of the road ahead.
    pub(super) fn look(&self, id: CarId, tick: u64, rails: &impl Rails, sight: &mut Vec<Sighting>) -> Option<Pilot> {
        let car = &self[id];
        let (mut pilot, road_id) = car.motion.pilot.zip(car.road)?;
        let (road, nose) = (&self.network[road_id], car.model.nose());
        let reach = nose + stopping_distance(car.motion.actual.speed + 1.0, BRAKING) + 1.5 * BEND;
        pilot.see(road, car, reach, sight);
        pilot.pace = pace(road, car, sight);
        let mut clear = self.car_ahead(id, sight).0 - nose - GAP;

        let (old, mut entries) = (pilot.claim.take(), self.entries(road_id, sight));
        let (first, second) = (entries.next(), entries.next().map(|(_, stop, _)| stop.away));
        drop(entries);
        if let Some((junction, stop, inside)) = first {
            let is_inside = stop.waypoint == inside;
            let is_same = |old: &Claim| {
                self.junctions.at(road_id, old.inside) == Some(junction) && (is_inside || old.way_in == stop.waypoint)
            };
            let mut claim =
                old.filter(is_same).unwrap_or(Claim { way_in: stop.waypoint, inside, since: tick, is_granted: false });
            let is_closed = self.junctions.crossings[junction.0].is_some_and(|crossing| rails.is_closed(crossing));
            let is_too_late = stop.away - nose < stopping_distance(car.motion.actual.speed, HARD_BRAKING);
            claim.is_granted = match claim.is_granted {
                _ if is_inside => true,
                true => is_too_late || !is_closed,
                false if stop.away < nose => true,
                // A car that is behind another may not ask, or it could hold up those whom that one is waiting for.
                false if clear < stop.away - nose - STOP_LINE => return Some(Pilot { clear: settled(clear), ..pilot }),
                false => {
                    !is_closed && self.has_turn(id, junction, claim) && self.has_room(id, &pilot, stop.away, sight)
                }
            };
            let stop = if claim.is_granted { second } else { Some(stop.away) };
            clear = clear.min(stop.map_or(f64::INFINITY, |stop| stop - nose - STOP_LINE));
            pilot.claim = Some(claim);
        }
        Some(Pilot { clear: settled(clear), ..pilot })
    }

    /// Each junction in sight, with the waypoint before it and the first in it. Those are the same if the car is in it.
    fn entries(&self, road: RoadId, sight: &[Sighting]) -> impl Iterator<Item = (JunctionId, Sighting, u32)> {
        (0..sight.len()).filter_map(move |index| {
            let (junction, before) = (self.junctions.at(road, sight[index].waypoint)?, sight[index.saturating_sub(1)]);
            (index == 0 || self.junctions.at(road, before.waypoint).is_none()).then_some((
                junction,
                before,
                sight[index].waypoint,
            ))
        })
    }

    /// Those from other ways who are in the junction go first, and so do those who have waited longer.
    fn has_turn(&self, id: CarId, junction: JunctionId, claim: Claim) -> bool {
        self.claimants[junction.0].iter().all(|&other| {
            let Some(theirs) = self[other].motion.pilot.and_then(|pilot| pilot.claim) else { return true };
            let is_same_way = (self[other].road, theirs.way_in) == (self[id].road, claim.way_in);
            other == id
                || is_same_way
                || !theirs.is_granted && (claim.since, self[id].id()) < (theirs.since, self[other].id())
        })
    }

    /// Whether it could get right through the junction that is so far off, however hard the car ahead brakes.
    fn has_room(&self, id: CarId, pilot: &Pilot, away: f64, sight: &mut Vec<Sighting>) -> bool {
        let Some(road) = self[id].road else { return false };
        let length = 2.0 * self[id].body.half_length + GAP;
        pilot.see(&self.network[road], &self[id], away + LONGEST_JUNCTION + length, sight);
        let is_exit = |seen: &&Sighting| seen.away > away && self.junctions.at(road, seen.waypoint).is_none();
        let exit = sight.iter().find(is_exit).map_or(f64::INFINITY, |exit| exit.away).min(away + LONGEST_JUNCTION);
        let (tail, speed) = self.car_ahead(id, sight);
        let horizon = sight.last().map_or(0.0, |last| last.away);
        tail + stopping_distance(speed, HARD_BRAKING) >= horizon.min(exit + length)
    }

    /// How far along the lane the nearest car in the way begins, and how fast it is moving off; or how far one can see.
    fn car_ahead(&self, id: CarId, sight: &[Sighting]) -> (f64, f64) {
        let (car, mut nearest) = (&self[id], (sight.last().map_or(0.0, |last| last.away), 0.0_f64));
        let grow =
            |[low, high]: [DVec2; 2], seen: &Sighting| [low.min(seen.position.xz()), high.max(seen.position.xz())];
        let ([low, high], margin) =
            (sight.iter().fold([DVec2::MAX, DVec2::MIN], grow), car.body.half_width + ELBOW_ROOM);
        for other in self.grid.near([low, high], margin).filter(|&other| other != id).map(|other| &self[other]) {
            let (body, is_traffic) = (&other.body, other.motion.pilot.is_some());
            let (centre, apart) = (body.centre.xz(), (body.centre - car.body.centre).xz());
            let is_in_view = centre.clamp(low, high).distance_squared(centre) < (body.radius() + margin).powi(2);
            // Of two that are abreast, just one sees the other as ahead, so they cannot wait for each other.
            let ahead = if is_traffic { car.body.along + body.along } else { car.body.along };
            let is_behind =
                apart.length_squared() < (car.body.radius() + body.radius()).powi(2) && apart.dot(ahead) <= 0.0;
            if !is_in_view || is_behind {
                continue;
            }
            let Some(seen) =
                sight.iter().find(|seen| seen.away >= 0.0 && body.is_within(margin.max(1.0), seen.position))
            else {
                continue;
            };
            // Oncoming traffic keeps to its own lane. To wait for a bus whose nose swings out would jam both for good.
            let agreement = body.along.dot(seen.direction);
            if is_traffic && agreement < -0.2 {
                continue;
            }
            let tail = seen.away + (centre - seen.position.xz()).dot(seen.direction) - body.reach(seen.direction);
            let found = (tail, (other.motion.actual.speed * agreement).max(0.0));
            if found < nearest {
                nearest = found;
            }
        }
        nearest
    }
}

/// A car does not creep up the last few centimetres, so a queue comes to rest.
fn settled(clear: f64) -> f64 {
    if clear < 0.1 { 0.0 } else { clear }
}
