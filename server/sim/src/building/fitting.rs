//! The command `connect`: track that is fitted between two open ends.

use std::{
    collections::BTreeSet,
    f64::consts::{FRAC_PI_2, PI, TAU},
};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Problem, building::Connection, limits};
use libm::{acos, asin, atan2};

use super::{
    Draft, USUAL_RADIUS,
    catalogue::{LEFT, RIGHT},
    site::{Bend, Site},
    unsuitable,
};
use crate::{
    check::{self, Within},
    geometry::{Span, biarc, wrapped},
    track::{NodeId, SHARP},
};

const TIGHTEST: f64 = 15.0;
/// How many of the best ways are tried, until one is clear.
const WAYS_TRIED: usize = 8;
/// Pieces, and spans, that are looked through for the other end.
const SEARCHED: usize = 5_000;
/// A shorter bend is left out, and its neighbours' joint takes up the gap.
const SHORTEST_BEND: f64 = 0.01;
/// Radians by which a single arc may miss the direction of the end that it comes to.
const UNSEEN_KINK: f64 = 0.002;
/// A gap this short, which is too short for curves, takes a straight that meets each end at up to this angle.
const NEAR_MISS: (f64, f64) = (4.0, 0.08);

/// An open node, looking out of the track, and its cross slope.
type End = (NodeId, Site, f64);

impl Draft<'_> {
    pub(super) fn connect(&mut self, wanted: &Connection) -> Result<(), Problem> {
        let from = self.open_end(&wanted.node).within("node")?;
        let to = wanted
            .to
            .clone()
            .map_or_else(|| self.other_end(from.0), Ok)
            .and_then(|to| self.open_end(&to))
            .within("to")?;
        let radius = check::in_range("radius", wanted.radius.unwrap_or(TIGHTEST), limits::RADIUS)?;
        let id = self.new_id(wanted.obj_id.as_deref())?;
        if from.0 == to.0 {
            return Err(unsuitable("an end cannot be joined to itself").within("to"));
        } else if from.1.position.distance(to.1.position) <= limits::JOINT_GAP
            && self.track.kink(from.0, to.0).is_some_and(|kink| kink <= SHARP)
        {
            // They meet already, so laying either again joins them.
            let piece = self.lift(self.track[from.0].piece);
            return self.lay(piece).map(drop);
        }

        let (start, goal, chord) = (from.1, to.1.turned(PI), (to.1.position - from.1.position).with_y(0.0));
        let aimed = Site { heading: -atan2(chord.z, chord.x), ..start };
        let is_near_miss = chord.length() <= NEAR_MISS.0
            && [start, goal].iter().all(|end| wrapped(end.heading - aimed.heading).abs() <= NEAR_MISS.1);
        if is_near_miss {
            return self.lay_way(&id, &[Bend::straight(chord.length())], (from.0, aimed, from.2), to);
        }

        let ways = ways(start, goal, radius);
        if ways.is_empty() {
            return Err(unsuitable(format!("fitted pieces are at most {} m long", limits::PIECE_LENGTH.end())));
        }
        let lay = |draft: &mut Self, way: &Vec<Bend>| {
            draft.lay_way(&id, way, from, to).and_then(|()| draft.get_past(wanted.meeting))
        };
        self.first_that_fits(ways.iter().take(WAYS_TRIED), lay).map_err(|mut problem| {
            let hint = if chord.length() < radius { ", which are very close: lift a piece first" } else { "" };
            problem.detail.insert_str(0, &format!("found no way between these ends{hint}; on the best one, "));
            problem
        })
    }

    /// Height and lean change evenly over the whole way.
    fn lay_way(&mut self, id: &str, way: &[Bend], from: End, to: End) -> Result<(), Problem> {
        let (length, rise) = (way.iter().map(|bend| bend.length).sum(), to.1.position.y - from.1.position.y);
        let rise = if rise.abs() < 1e-6 { 0.0 } else { rise };
        Bend::straight(length).check_gradient(rise)?;
        let (mut site, mut slope, mut last) = (from.1, from.2, from.0);
        for &bend in way {
            let share = bend.length / length;
            let slopes = [slope, slope + wrapped(-to.2 - from.2) * share];
            if bend.length >= SHORTEST_BEND {
                let id = if last == from.0 { id.to_owned() } else { self.sibling_id(id) };
                let mut piece = site.piece(&id, bend, rise * share, slopes);
                // The far end is near enough to be joined only by the last piece.
                for (own, node) in piece.neighbours_mut().into_iter().zip([last, to.0]) {
                    *own = Some(self.track[node].obj_id.clone());
                }
                let piece = self.lay(piece)?;
                self.check_joint(last, self.track[piece].nodes[0])?;
                last = self.track[piece].nodes[1];
            }
            (site, slope) = (site.after(bend).raised(rise * share), slopes[1]);
        }
        if self.track[to.0].neighbour != Some(last) {
            return Err(unsuitable("no track could be fitted between these ends"));
        }
        self.check_joint(to.0, last)
    }

    /// The far end of the same line, or else the nearest open end.
    fn other_end(&self, from: NodeId) -> Result<String, Problem> {
        let (track, mut entered, mut seen) = (&self.track, Some(from), BTreeSet::new());
        while let Some(&exit) = entered
            .filter(|&node| seen.len() < SEARCHED && seen.insert(node))
            .and_then(|node| track[node].exits.first())
        {
            let far = track.node_ahead(exit).0;
            entered = track[far].neighbour;
            if entered.is_none() && !track[track[far].piece].is_turntable() {
                return Ok(track[far].obj_id.clone());
            }
        }
        let near = self.edges_around(from).take(SEARCHED).filter(|&edge| !track.piece_of(edge).is_turntable());
        let ends = near.flat_map(|edge| [track[edge].node_a, track[edge].node_b]).filter(|&node| node != from);
        let distance = |node: NodeId| (track[node].position.distance(track[from].position) * 1e3) as u64;
        let nearest = ends
            .filter(|&node| track[node].neighbour.is_none())
            .map(|node| (distance(node), &track[node].obj_id))
            .min();
        nearest
            .map(|(_, name)| name.clone())
            .ok_or_else(|| unsuitable("there is no other open end near enough to join"))
    }
}

/// Ways from one site to another, seen from above. Short ones with wide curves come first.
fn ways(from: Site, to: Site, tightest: f64) -> Vec<Vec<Bend>> {
    let (start, end) = (from.position.with_y(0.0), to.position.with_y(0.0));
    let single = bend_of(Span::towards(start, from.forward(), end));
    let mut ways = vec![vec![single], biarc((start, from.forward()), (end, to.forward())).map(bend_of).into()];
    let radii = [0.5, 0.75, 1.0, 2.0].map(|share| share * USUAL_RADIUS).into_iter().filter(|&radius| radius > tightest);
    for radius in radii.chain([tightest]) {
        let sides = [[LEFT, LEFT], [RIGHT, RIGHT], [LEFT, RIGHT], [RIGHT, LEFT]];
        ways.extend(sides.into_iter().filter_map(|sides| curve_straight_curve(from, to, radius, sides)));
        ways.extend([LEFT, RIGHT].into_iter().filter_map(|side| balloon(from, to, radius, side)));
    }

    let sharpest = |way: &[Bend]| {
        way.iter().filter(|it| it.length >= SHORTEST_BEND).fold(0.0, |most, it| it.curvature.abs().max(most))
    };
    ways.retain(|way| {
        let reached = way.iter().fold(from, |site, &bend| site.after(bend));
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
fn curve_straight_curve(from: Site, to: Site, radius: f64, [first, last]: [f64; 2]) -> Option<Vec<Bend>> {
    let (between, across) = (centre(to, radius, last) - centre(from, radius, first), (first - last) * radius);
    let straight = Some(between.length_squared() - across * across).filter(|square| *square > 0.0)?.sqrt();
    let heading = -atan2(between.z, between.x) + asin(across / between.length());
    let [leaving, arriving] = [arc(radius, first, heading - from.heading), arc(radius, last, to.heading - heading)];
    Some(vec![leaving, Bend::straight(straight), arriving])
}

/// Out to one side, most of the way round a circle that bends to the other, and back.
fn balloon(from: Site, to: Site, radius: f64, side: f64) -> Option<Vec<Bend>> {
    let between =
        Some(centre(to, radius, side) - centre(from, radius, side)).filter(|it| it.length() < 4.0 * radius)?;
    let (direction, spread) =
        (-atan2(between.z, between.x), side * (acos(between.length() / (4.0 * radius)) + FRAC_PI_2));
    let [out, back] = [direction + spread, direction - spread];
    Some(vec![
        arc(radius, side, out - from.heading),
        arc(radius, -side, back - out),
        arc(radius, side, to.heading - back),
    ])
}

fn centre(site: Site, radius: f64, side: f64) -> DVec3 {
    site.point(DVec3::NEG_Z * side * radius).with_y(0.0)
}

/// Bends to one side until the heading has changed by `turn`. Rounding must not make no curve into a whole circle.
fn arc(radius: f64, side: f64, turn: f64) -> Bend {
    Bend::arc(radius, side * ((side * turn + 1e-6).rem_euclid(TAU) - 1e-6).max(0.0))
}
