//! The bends of a two-way road at which a car cannot keep out of the other lane. Traffic takes turns at them.

use glam::Vec3Swizzles;

use super::{
    lanes::{LaneRoute, Lanes},
    steering::Follower,
};
use crate::roads::{
    body::square,
    chassis::{BUS, Chassis, KART, LORRY, SALOON, heading_of},
};

/// From a lane's middle: half a bus, and some room for it to be off its line too.
const CLEARANCE: f64 = 1.6;
/// A waypoint this near round the lap is of the car's own lane.
const OWN_LANE: f64 = 25.0;
/// A car that is further than this from its lane has run wide, and is not through the bend until it is back. A bus
/// that follows a bend with its nose has its rear axle nearly as far inside it.
const WIDE: f64 = 3.2;
const STRIDE: f64 = 1.0;
const SPEED: f64 = 4.0;
/// Waypoints that are tried round each place.
const WAYPOINTS_TRIED: usize = 64;

/// Pairs of waypoints that are in one such bend. A smaller car runs wide on another line, but only where a bus does too.
pub(super) fn find(lanes: &Lanes, lap: f64) -> Vec<[u32; 2]> {
    let mut pairs = if lanes.verge.is_some() { drive_round(lanes, lap, BUS) } else { Vec::new() };
    if !pairs.is_empty() {
        pairs.extend([LORRY, SALOON, KART].into_iter().flat_map(|chassis| drive_round(lanes, lap, chassis)));
    }
    pairs
}

fn drive_round(lanes: &Lanes, lap: f64, chassis: Chassis) -> Vec<[u32; 2]> {
    let route = LaneRoute { waypoint: 0, seed: 0 };
    let car = Follower { lanes, route, chassis, position: lanes[0].position.xz(), speed: SPEED };
    let course = car.course(heading_of(lanes.onwards(route).0.direction), STRIDE);
    let (mut pairs, mut laps, mut last) = (Vec::new(), 0.0, 0);
    for (car, body) in course.take((4.0 * lanes.length / STRIDE) as usize) {
        let at = car.route.waypoint;
        laps += f64::from(u8::from(lanes[at].distance < lanes[last].distance));
        if laps * lap + lanes[at].distance > lap + OWN_LANE {
            break;
        }
        let is_in_the_way = |&other: &u32| {
            let apart = (lanes[other].distance - lanes[at].distance).abs();
            apart.min(lap - apart) > OWN_LANE && body.is_within(CLEARANCE, lanes[other].position)
        };
        let near = lanes.within(square(body.centre, body.radius() + CLEARANCE)).take(WAYPOINTS_TRIED);
        pairs.extend(near.filter(is_in_the_way).map(|other| [at, other]));
        pairs.extend((car.offset() > WIDE).then_some([last, at]));
        last = at;
    }
    pairs
}
