//! Paves a smooth road through a builder's points.

use std::f64::consts::PI;

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Code, Problem, Vector, limits, roads as wire};

use super::{Quad, paved};
use crate::{
    check::{self, Within},
    roads::chassis::{facing, heading_of},
};

const DEFAULT_WIDTH: f64 = 8.0;
/// Two buses can pass.
const LEAST_TWO_WAY_WIDTH: f64 = 6.5;
/// A bus can turn.
const TURNING_RADIUS: f64 = 13.0;
const QUAD_LENGTH: f64 = 5.0;
const LEAST_SPACING: f64 = 0.5;

pub(super) fn through(points: &[Vector], width: Option<f64>, two_way: bool) -> Result<wire::Road, Problem> {
    let least_width = if two_way { LEAST_TWO_WAY_WIDTH } else { *limits::ROAD_WIDTH.start() };
    let width = check::in_range("width", width.unwrap_or(DEFAULT_WIDTH), least_width..=*limits::ROAD_WIDTH.end())?;
    check::at_most(points.len(), limits::POINTS_PER_PATH, "points in a road").within("points")?;
    let mut points = check::each("points", points, |_, &point| check::point(point))?;
    // A double click, or a loop that is closed by hand, gives a point twice.
    let is_same = |one: &DVec3, other: &DVec3| one.xz().distance(other.xz()) < LEAST_SPACING;
    points.dedup_by(|one, other| is_same(one, other));
    while !two_way && points.len() > 1 && is_same(&points[0], &points[points.len() - 1]) {
        points.pop();
    }
    if points.len() < if two_way { 2 } else { 3 } {
        let detail = "a loop needs three different points, and a two-way road needs two";
        return Err(Problem::new(Code::BadField, detail).within("points"));
    }

    let middle = smooth(&points, !two_way)?;
    if !two_way {
        return Ok(paved(&pave(&middle, width)));
    }
    let back = Vec::from_iter(middle.iter().rev().map(|&(position, forward)| (position, -forward)));
    let lane = |way: &[Pose]| {
        let mut lane = Vec::from_iter(way.iter().map(|&(at, forward)| (at + right(forward) * width / 4.0, forward)));
        turn_round(&mut lane, width / 4.0, TURNING_RADIUS.max(width));
        lane
    };
    Ok(paved(&pave(&[lane(&middle), lane(&back)].concat(), width / 2.0)))
}

/// A position, and a level unit vector.
type Pose = (DVec3, DVec3);

fn right(forward: DVec3) -> DVec3 {
    forward.cross(DVec3::Y)
}

/// A cubic from each point to the next. It is level beside level road, and never overshoots a height.
fn smooth(points: &[DVec3], is_loop: bool) -> Result<Vec<Pose>, Problem> {
    let count = points.len() as isize;
    let point =
        |index: isize| points[if is_loop { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize];
    let run = |from: isize| point(from).xz().distance(point(from + 1).xz());
    let tangent = |index: isize| {
        let [before, after] =
            [index - 1, index].map(|from| (point(from + 1).y - point(from).y) / run(from).max(LEAST_SPACING));
        let slope = if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 };
        let onwards = right((point(index) - point(index - 1)).with_y(0.0)).normalize_or(DVec3::X);
        (point(index + 1) - point(index - 1)).with_y(0.0).normalize_or(onwards).with_y(slope)
    };

    let (mut poses, stretches) = (Vec::new(), if is_loop { count } else { count - 1 });
    for from in 0..stretches {
        let quads = (run(from) / QUAD_LENGTH).ceil() as usize;
        check::at_most(poses.len() + quads, limits::QUADS_PER_ROAD, "quads in a road, at one every 5 m")
            .within("points")?;
        let (start, chord) = (point(from), point(from + 1) - point(from));
        let [leaving, arriving] = [from, from + 1].map(|index| tangent(index) * run(from));
        let (square, cube) = (3.0 * chord - 2.0 * leaving - arriving, leaving + arriving - 2.0 * chord);
        poses.extend((0..quads).map(|quad| quad as f64 / quads as f64).map(|t| {
            let forward = (leaving + t * (2.0 * square + t * 3.0 * cube)).with_y(0.0).normalize_or(DVec3::X);
            (start + t * (leaving + t * (square + t * cube)), forward)
        }));
    }
    poses.extend((!is_loop).then(|| (point(count), tangent(count - 1).with_y(0.0))));
    Ok(poses)
}

/// Swings out to the right, round to the left, and back to just short of the other lane.
fn turn_round(lane: &mut Vec<Pose>, from_middle: f64, radius: f64) {
    let swing = libm::acos((radius + from_middle) / (2.0 * radius));
    for angle in [-swing, PI + 2.0 * swing, -swing] {
        let (start, forward) = lane[lane.len() - 1];
        let (heading, to_centre) = (heading_of(forward.xz()), -radius * angle.signum());
        let quads = (radius * angle.abs() / (QUAD_LENGTH / 2.0)).ceil() as usize;
        lane.extend((1..=quads).map(|quad| {
            let turned = facing(heading + angle * quad as f64 / quads as f64).extend(0.0).xzy();
            (start + (right(forward) - right(turned)) * to_centre, turned)
        }));
    }
    lane.pop();
}

/// From each pose to the next, and from the last to the first.
fn pave(poses: &[Pose], width: f64) -> Vec<Quad> {
    // To the millimetre, which keeps an exported document short.
    let side = |(position, forward): Pose, by: f64| ((position + right(forward) * by) * 1e3).round() / 1e3;
    let (left, right) = (-width / 2.0, width / 2.0);
    let quad = |(&start, &end)| [side(start, left), side(start, right), side(end, right), side(end, left)];
    poses.iter().zip(poses.iter().cycle().skip(1)).map(quad).collect()
}
