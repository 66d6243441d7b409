//! How traffic follows a lane: it steers for a point a little way along it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::lanes::{LaneLink, LaneRoute, Lanes};
use crate::roads::{
    body::Body,
    chassis::{Chassis, facing},
};

/// The most links that it steers by.
const NEAR_LINKS: usize = 64;

/// A car that follows its lane.
#[derive(Clone, Copy)]
pub(crate) struct Follower<'a> {
    pub(crate) lanes: &'a Lanes,
    /// At the waypoint that it last passed.
    pub(crate) route: LaneRoute,
    pub(crate) chassis: Chassis,
    pub(crate) position: DVec2,
    pub(crate) speed: f64,
}

impl Follower<'_> {
    fn aiming_distance(&self) -> f64 {
        1.0 + 1.2 * self.chassis.wheelbase + 0.35 * self.speed.abs()
    }

    /// Moves on to the nearest link, and says how far along that it is. Only links that it steers by are tried, so the
    /// road's length does not matter.
    pub(crate) fn catch_up(&mut self) -> (LaneLink, f64) {
        let (lanes, reach) = (self.lanes, self.aiming_distance() + 2.0);
        let (mut come, mut least, mut best) = (0.0, f64::INFINITY, (lanes.onwards(self.route).0, 0.0));
        for (route, link) in lanes.along(self.route).take(NEAR_LINKS) {
            let apart = self.position - lanes[route.waypoint].position.xz();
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
        best
    }

    /// How far it is past its waypoint.
    pub(crate) fn beyond(&self) -> f64 {
        let link = self.lanes.onwards(self.route).0;
        (self.position - self.lanes[self.route.waypoint].position.xz()).dot(link.direction).clamp(0.0, link.length)
    }

    /// How far it is from its lane.
    pub(crate) fn offset(&self) -> f64 {
        self.target(0.0).length()
    }

    /// From the car to the point that is so far along its lane.
    fn target(&self, distance: f64) -> DVec2 {
        let (mut left, mut target) = (self.beyond() + distance, DVec2::ZERO);
        for (route, link) in self.lanes.along(self.route).take(NEAR_LINKS) {
            target = self.lanes[route.waypoint].position.xz() + link.direction * left.min(link.length);
            left -= link.length;
            if left <= 0.0 {
                break;
            }
        }
        target - self.position
    }

    /// It keeps its rear axle on the lane. Where that would swing its nose at oncoming traffic, it keeps its nose there.
    pub(crate) fn theta(&self, along: DVec2) -> f64 {
        let aim = |lead: f64, distance: f64| {
            let apart = self.target(distance);
            self.chassis.aim(lead, along.dot(apart), along.perp_dot(apart))
        };
        let by_axle = aim(0.0, self.aiming_distance());
        let Some(verge) = self.lanes.verge else { return by_axle };
        let by_nose = aim(self.chassis.nose(), self.aiming_distance() + 0.5 * self.chassis.wheelbase);
        if (by_nose - by_axle) * verge > 0.0 { by_nose } else { by_axle }
    }

    /// Where it will be after each stride, with its body.
    pub(crate) fn course(mut self, mut heading: f64, stride: f64) -> impl Iterator<Item = (Self, Body)> {
        std::iter::repeat_with(move || {
            let (shift, turn) = self.chassis.roll(heading, self.theta(facing(heading)), stride);
            (self.position, heading) = (self.position + shift, heading + turn);
            self.catch_up();
            let position = DVec3::new(self.position.x, self.lanes[self.route.waypoint].position.y, self.position.y);
            (self, self.chassis.body(position, heading))
        })
    }
}
