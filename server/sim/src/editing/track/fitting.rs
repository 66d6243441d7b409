//! The command `connect`: track that is fitted between two open ends.
//!
//! Ends that face each other too closely for curves get a short straight if it meets both at a slight angle. Otherwise
//! the track behind them is cut back until there is room for curves.

mod cutback;
mod ways;

use std::{collections::BTreeSet, f64::consts::PI};

use cutback::Cutback;
use glam::DVec3;
use highball_protocol::{Code, Problem, building::Connection, document::Settings, limits};
use libm::atan2;
use ways::{SHORTEST_BEND, is_direct, length, sharpest, ways};

use super::{draft::Draft, extending::OpenEnd};
use crate::{
    catalogue::{Bend, LevelPose, USUAL_RADIUS, unsuitable},
    check::{self, Within},
    geometry::{Sample, wrapped},
    track::{NodeId, SHARP},
};

const TIGHTEST: f64 = 15.0;
/// How many of the best ways are tried, until one is clear.
const WAYS_TRIED: usize = 8;
/// Pieces, and spans, that are looked through for the other end.
const SEARCHED: usize = 5_000;
/// A gap this short, which is too short for curves, takes a straight that meets each end at up to this angle.
const NEAR_MISS: (f64, f64) = (4.0, 0.08);
/// Over a gap this short a straight is too slight a jog to see, so it may meet each end at any angle that a joint may.
const SMALL_GAP: f64 = 0.75;
/// How much of a misfit a joint takes up when nothing else can.
const JOINT_PLAY: f64 = 0.9 * limits::JOINT_GAP;
/// How far track is cut back, as shares of the tightest radius.
const CUTBACKS: [f64; 7] = [0.125, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0];
/// Track is cut back further if that keeps the gradient within this.
const EASY_GRADIENT: f64 = 0.04;

/// One way to join two ends.
enum Fit {
    /// From and to these ends, which may lie a little off their nodes.
    Way(Vec<Bend>, [OpenEnd; 2]),
    /// From and to the ends that are left.
    Realigned(Vec<Bend>, Box<[Cutback; 2]>),
}

impl Draft<'_> {
    pub(super) fn connect(&mut self, wanted: &Connection) -> Result<(), Problem> {
        let from = self.open_end(&wanted.node).within("node")?;
        let to = wanted.to.clone().map_or_else(|| self.other_end(from.node), Ok).within("to")?;
        let to = self.open_end(&to).within("to")?;
        let radius = check::in_range("radius", wanted.radius.unwrap_or(TIGHTEST), limits::RADIUS)?;
        let id = self.new_id(wanted.obj_id.as_deref())?;
        if from.node == to.node {
            return Err(unsuitable("an end cannot be joined to itself").within("to"));
        } else if from.pose.position.distance(to.pose.position) <= limits::JOINT_GAP
            && self.track.kink(from.node, to.node).is_some_and(|kink| kink <= SHARP)
        {
            // They meet already, so laying either again joins them.
            let piece = self.lift(self.track[from.node].piece);
            return self.lay(piece).map(drop);
        }

        let (start, goal) = (from.pose, to.pose.turned(PI));
        let (gap, is_facing) = (start.position.distance(goal.position), start.forward().dot(goal.forward()) > -0.1);
        let is_close = is_facing && gap <= NEAR_MISS.0;
        // A loop that sets out beside its own end is no way to close a small gap.
        let ways = ways(start, goal, radius).into_iter().filter(|way| !is_close || is_direct(way, start, goal));
        let ways = ways.take(WAYS_TRIED).map(|way| Fit::Way(way, [from, to]));
        let mut fits = Vec::from_iter(near_miss(from, to).into_iter().chain(ways));
        fits.extend(self.smooth_straight(from, to, 0.0).filter(|_| gap <= SMALL_GAP));
        if is_facing && gap <= 2.0 * radius {
            fits.extend(self.realignments([from.node, to.node], radius));
        }
        let plays = [0.0, JOINT_PLAY].into_iter().filter(|_| is_close);
        fits.extend(plays.filter_map(|play| self.smooth_straight(from, to, play)));
        if fits.is_empty() {
            let too_long = || unsuitable(format!("fitted pieces are at most {} m long", limits::PIECE_LENGTH.end()));
            return Err(if is_close { out_of_line(start, goal) } else { too_long() });
        }

        // A small gap in track that runs too near other track cannot be closed anywhere else.
        let may_overlap = is_close && wanted.meeting.is_none();
        let overlapped = if may_overlap { self.overlapped_by([from.node, to.node]) } else { BTreeSet::new() };
        let lay = |draft: &mut Self, fit: Fit| {
            let laid = match fit {
                Fit::Way(way, ends) => draft.lay_way(&id, &way, ends, &Settings::default()),
                Fit::Realigned(way, cutbacks) => draft.realign(&id, &way, &cutbacks),
            }?;
            let pairs = laid.iter().flat_map(|new| overlapped.iter().map(move |old| [new.min(old), new.max(old)]));
            draft.tolerated.extend(pairs.map(|pair| pair.map(String::clone)));
            draft.cross_or_bridge(wanted.meeting)
        };
        self.first_that_fits(fits, lay).map_err(|mut problem| {
            let is_cramped = gap < radius && (!is_close || problem.code == Code::TrackUnsuitable);
            let hint = if is_cramped { ", which are very close: lift a piece first" } else { "" };
            problem.detail.insert_str(0, &format!("found no way between these ends{hint}; on the best one, "));
            problem
        })
    }

    /// The other pieces that those at two nodes run through, which lifting them finds out.
    fn overlapped_by(&self, nodes: [NodeId; 2]) -> BTreeSet<String> {
        let pieces = nodes.map(|node| self.track[node].piece);
        let pairs = pieces.into_iter().flat_map(|piece| {
            let mut trial = self.clone();
            trial.lift(piece);
            trial.finish().tolerated
        });
        pairs.flatten().filter(|id| pieces.iter().all(|&piece| self.track[piece].obj_id() != id)).collect()
    }

    /// A straight whose joints are not sharp. Its ends may lie up to `play` from the nodes, to bring it into line.
    fn smooth_straight(&self, from: OpenEnd, to: OpenEnd, play: f64) -> Option<Fit> {
        let [leaving, arriving] = [self.track.outward(from.node)?.along, -self.track.outward(to.node)?.along];
        let (chord, ahead) = (to.pose.position - from.pose.position, (leaving + arriving).try_normalize()?);
        let in_line = ahead * chord.dot(ahead).max(2.0 * SHORTEST_BEND);
        let shift = ((chord - in_line) / 2.0).clamp_length_max(play);
        let run = chord - 2.0 * shift;
        let is_smooth = [leaving, arriving].iter().all(|along| along.angle_between(run) <= SHARP);
        straight([from, to], [from.pose.position + shift, to.pose.position - shift]).filter(|_| is_smooth)
    }

    /// Ways that cutting back makes room for. Gentle ones come first, and then those that lift the least.
    fn realignments(&self, nodes: [NodeId; 2], tightest: f64) -> Vec<Fit> {
        let lengths = CUTBACKS.map(|share| share * tightest).into_iter();
        let lengths = lengths.flat_map(|length| [[length, 0.0], [0.0, length], [length / 2.0; 2]]);
        let mut found = Vec::from_iter(lengths.filter_map(|lengths| {
            let [near, far] = [0, 1].map(|end| Cutback::of(&self.track, nodes[end], lengths[end]));
            let both = [near?, far?];
            if both.iter().all(|it| it.cuts.is_empty()) || both[0].shares_track_with(&both[1]) {
                return None;
            }
            let outwards = [both[0].outward, both[1].outward.turned()];
            let [start, goal] = outwards.map(LevelPose::from);
            let way = ways(start, goal, tightest).into_iter().find(|way| is_direct(way, start, goal))?;
            let gradient = (goal.position.y - start.position.y) / length(&way);
            let is_easy = |end: &Sample| (gradient - end.along.y).abs() <= EASY_GRADIENT;
            let is_gentle = sharpest(&way) * USUAL_RADIUS <= 1.0 && outwards.iter().all(is_easy);
            (gradient.abs() <= limits::GRADIENT).then(|| (is_gentle, Fit::Realigned(way, Box::new(both))))
        }));
        found.sort_by_key(|(is_gentle, _)| !is_gentle);
        found.into_iter().take(WAYS_TRIED).map(|(_, fit)| fit).collect()
    }

    /// The new track takes the place of what is lifted, with its look, layer and limit.
    fn realign(&mut self, id: &str, way: &[Bend], cutbacks: &[Cutback; 2]) -> Result<Vec<String>, Problem> {
        let cuts = cutbacks.iter().flat_map(|cutback| &cutback.cuts);
        let lifted: Vec<_> = cuts.map(|&(edge, [from, to])| self.cut(edge, from, to)).collect::<Result<_, _>>()?;
        let ends = [self.open_end(&cutbacks[0].node)?, self.open_end(&cutbacks[1].node)?];
        let settings = lifted.first().map(|part| Settings { name: None, ..part.settings.clone() });
        self.is_realigned = true;
        self.lay_way(id, way, ends, &settings.unwrap_or_default())
    }

    /// Height and lean change evenly over the whole way. Gives the objIds of its pieces.
    fn lay_way(
        &mut self,
        id: &str,
        way: &[Bend],
        [from, to]: [OpenEnd; 2],
        settings: &Settings,
    ) -> Result<Vec<String>, Problem> {
        let (length, rise) = (length(way), to.pose.position.y - from.pose.position.y);
        let rise = if rise.abs() < 1e-6 { 0.0 } else { rise };
        Bend::straight(length).check_gradient(rise)?;
        let (mut pose, mut slope, mut last, mut laid) = (from.pose, from.cross_slope, from.node, Vec::new());
        for &bend in way {
            let share = bend.length / length;
            let slopes = [slope, slope + wrapped(-to.cross_slope - from.cross_slope) * share];
            if bend.length >= SHORTEST_BEND {
                let id = if last == from.node { id.to_owned() } else { self.sibling_id(id) };
                let mut piece = pose.piece(&id, bend, rise * share, slopes);
                piece.change_settings(|own| *own = settings.clone());
                // The far end is near enough to be joined only by the last piece.
                for (own, node) in piece.neighbours_mut().into_iter().zip([last, to.node]) {
                    *own = Some(self.track[node].obj_id.clone());
                }
                let piece = self.lay(piece)?;
                self.check_joint(last, self.track[piece].nodes[0])?;
                last = self.track[piece].nodes[1];
                laid.push(id);
            }
            (pose, slope) = (pose.after(bend).raised(rise * share), slopes[1]);
        }
        if self.track[to.node].neighbour != Some(last) {
            return Err(unsuitable("no track could be fitted between these ends"));
        }
        self.check_joint(to.node, last).map(|()| laid)
    }

    /// The far end of the same line, or else the nearest open end.
    fn other_end(&self, from: NodeId) -> Result<String, Problem> {
        let (track, mut entered, mut seen) = (&self.track, Some(from), BTreeSet::new());
        while let Some(node) = entered.filter(|&node| seen.len() < SEARCHED && seen.insert(node)) {
            let Some(&exit) = track[node].exits.first() else { break };
            let far = track.node_ahead(exit).0;
            entered = track[far].neighbour;
            if entered.is_none() && !track[track[far].piece].is_turntable() {
                return Ok(track[far].obj_id.clone());
            }
        }
        let near = self.edges_around(from).take(SEARCHED).filter(|&edge| !track.piece_of(edge).is_turntable());
        let ends = near.flat_map(|edge| track[edge].nodes());
        let open = ends.filter(|&node| node != from && track[node].neighbour.is_none());
        let distance = |node: NodeId| (track[node].position.distance(track[from].position) * 1e3) as u64;
        let nearest = open.map(|node| (distance(node), &track[node].obj_id)).min();
        Ok(nearest.ok_or_else(|| unsuitable("there is no other open end near enough to join"))?.1.clone())
    }
}

fn near_miss(from: OpenEnd, to: OpenEnd) -> Option<Fit> {
    let (start, goal) = (from.pose, to.pose.turned(PI));
    let chord = (goal.position - start.position).with_y(0.0);
    let is_in_line = [start, goal].iter().all(|end| end.forward().angle_between(chord) <= NEAR_MISS.1);
    let is_easy = (goal.position.y - start.position.y).abs() <= NEAR_MISS.1 * chord.length();
    let is_near = chord.length() <= NEAR_MISS.0;
    straight([from, to], [start.position, goal.position]).filter(|_| is_near && is_in_line && is_easy)
}

fn straight(mut ends: [OpenEnd; 2], [from, to]: [DVec3; 2]) -> Option<Fit> {
    let (chord, heading) = ((to - from).with_y(0.0), -atan2(to.z - from.z, to.x - from.x));
    [ends[0].pose, ends[1].pose] = [from, to].map(|position| LevelPose { position, heading });
    (chord.length() >= SHORTEST_BEND).then(|| Fit::Way(vec![Bend::straight(chord.length())], ends))
}

fn out_of_line(start: LevelPose, goal: LevelPose) -> Problem {
    let chord = goal.position - start.position;
    let (ahead, aside) = (chord.dot(start.forward()), chord.reject_from_normalized(start.forward()).length());
    let (apart, angle) = (if ahead < 0.0 { "past each other" } else { "apart" }, wrapped(goal.heading - start.heading));
    unsuitable(format!(
        "these ends are {:.2} m {apart}, and {aside:.2} m and {:.0}° out of line, with too little plain track behind them \
         to bend; lift the piece at one of them, and join again",
        ahead.abs(),
        angle.abs().to_degrees()
    ))
}
