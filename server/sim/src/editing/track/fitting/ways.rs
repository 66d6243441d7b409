//! The curves and straights that lead from one pose to another.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::limits;
use libm::{acos, asin, atan2};

use crate::{
    catalogue::{Bend, LEFT, LevelPose, RIGHT, USUAL_RADIUS},
    geometry::{Span, biarc, wrapped},
};

/// A shorter bend is left out, and its neighbours' joint takes up the gap.
pub(super) const SHORTEST_BEND: f64 = 0.01;
/// Radians by which a single arc may miss the direction of the end that it comes to.
const UNSEEN_KINK: f64 = 0.002;
/// A way that is this many times as long as the gap goes round in a loop.
const DETOUR: f64 = 1.5;

pub(super) fn length(way: &[Bend]) -> f64 {
    way.iter().map(|bend| bend.length).sum()
}

pub(super) fn is_direct(way: &[Bend], from: LevelPose, to: LevelPose) -> bool {
    length(way) <= DETOUR * from.position.xz().distance(to.position.xz())
}

/// The greatest curvature.
pub(super) fn sharpest(way: &[Bend]) -> f64 {
    way.iter().filter(|it| it.length >= SHORTEST_BEND).fold(0.0, |most, it| it.curvature.abs().max(most))
}

/// Ways from one pose to another, seen from above. Short ones with wide curves come first.
pub(super) fn ways(from: LevelPose, to: LevelPose, tightest: f64) -> Vec<Vec<Bend>> {
    let (start, end) = (from.position.with_y(0.0), to.position.with_y(0.0));
    let single = bend_of(Span::towards(start, from.forward(), end));
    let mut ways = vec![vec![single], biarc((start, from.forward()), (end, to.forward())).map(bend_of).into()];
    let radii = [0.5, 0.75, 1.0, 2.0].map(|share| share * USUAL_RADIUS).into_iter().filter(|&radius| radius > tightest);
    for radius in radii.chain([tightest]) {
        let sides = [[LEFT, LEFT], [RIGHT, RIGHT], [LEFT, RIGHT], [RIGHT, LEFT]];
        ways.extend(sides.into_iter().filter_map(|sides| curve_straight_curve(from, to, radius, sides)));
        ways.extend([LEFT, RIGHT].into_iter().filter_map(|side| balloon(from, to, radius, side)));
    }

    ways.retain(|way| {
        let reached = way.iter().fold(from, |pose, &bend| pose.after(bend));
        let arrives = reached.position.xz().distance(end.xz()) < SHORTEST_BEND
            && wrapped(reached.heading - to.heading).abs() < UNSEEN_KINK;
        arrives && sharpest(way) * tightest < 1.001 && way.iter().all(|bend| bend.length <= *limits::PIECE_LENGTH.end())
    });
    // Of ways that are alike, the one with fewer pieces wins.
    let cost = |way: &[Bend]| {
        way.iter().map(|bend| bend.length + 0.1).sum::<f64>() * (1.0 + USUAL_RADIUS / 2.0 * sharpest(way))
    };
    ways.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
    let turn = |way: &[Bend]| way.iter().map(|bend| bend.angle()).sum::<f64>();
    ways.dedup_by(|one, other| cost(one) - cost(other) < 0.5 && (turn(one) - turn(other)).abs() < 1.0);
    ways
}

/// Of a level span.
fn bend_of(span: Span) -> Bend {
    let [leaving, later] = [0.0, span.length().min(1.0 / span.curvature())].map(|ess| span.centre_line(ess).1);
    let is_straight = span.curvature() * span.length() * span.length() < 1e-3;
    let curvature = if is_straight { 0.0 } else { span.curvature().copysign(leaving.cross(later).y) };
    Bend { curvature, length: span.length() }
}

/// Along a tangent that two circles share. These and balloons are the ways that Dubins showed to be the shortest.
fn curve_straight_curve(from: LevelPose, to: LevelPose, radius: f64, [first, last]: [f64; 2]) -> Option<Vec<Bend>> {
    let (between, across) = (centre(to, radius, last) - centre(from, radius, first), (first - last) * radius);
    let straight = Some(between.length_squared() - across * across).filter(|square| *square > 0.0)?.sqrt();
    let heading = -atan2(between.z, between.x) + asin(across / between.length());
    let [leaving, arriving] = [arc(radius, first, heading - from.heading), arc(radius, last, to.heading - heading)];
    Some(vec![leaving, Bend::straight(straight), arriving])
}

/// Out to one side, most of the way round a circle that bends to the other, and back.
fn balloon(from: LevelPose, to: LevelPose, radius: f64, side: f64) -> Option<Vec<Bend>> {
    let between =
        Some(centre(to, radius, side) - centre(from, radius, side)).filter(|it| it.length() < 4.0 * radius)?;
    let direction = -atan2(between.z, between.x);
    let spread = side * (acos(between.length() / (4.0 * radius)) + FRAC_PI_2);
    let [out, back] = [direction + spread, direction - spread];
    let turns = [(side, out - from.heading), (-side, back - out), (side, to.heading - back)];
    Some(turns.map(|(side, turn)| arc(radius, side, turn)).into())
}

fn centre(pose: LevelPose, radius: f64, side: f64) -> DVec3 {
    pose.point(DVec3::NEG_Z * side * radius).with_y(0.0)
}

/// Bends to one side until the heading has changed by `turn`. Rounding must not make no curve into a whole circle.
fn arc(radius: f64, side: f64, turn: f64) -> Bend {
    Bend::arc(radius, side * ((side * turn + 1e-6).rem_euclid(TAU) - 1e-6).max(0.0))
}
