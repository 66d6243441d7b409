//! Finds where the legs of a turnout or a crossing are too close for two trains to pass.
//!
//! The search starts where two edges of one piece are close, and follows both, through joints and along every branch,
//! for as long as they stay so. This is what lets a builder lay legs so close, and it keeps trains on them further
//! apart than on other track. What it does not reach is left to `overlaps.rs`.

use std::{
    collections::{BTreeMap, BTreeSet, BinaryHeap, HashSet, VecDeque},
    mem,
};

use highball_protocol::{Problem, limits};

use super::{
    EdgeId, Foul, NodeId, PieceId, Track,
    stretch::{STRETCH, Stretch},
};
use crate::{
    check::Work,
    units::{Interval, Micrometres},
};

/// Centre lines closer than this foul each other. Track that is laid at just 3 m does not.
const CLEARANCE: f64 = 3.0 - 1e-4;
/// Stretches with less track than this between them are close because they are one route.
const ONE_ROUTE: Micrometres = Micrometres(4_500_000);
/// Longer zones would make trains far apart wait for each other.
const LONGEST_ZONE: Micrometres = Micrometres(60_000_000);

/// A zone on each of two edges, which foul each other.
pub(super) type Zones = [Interval; 2];

impl Track {
    /// Adds the fouls that begin at one piece, and takes the comparisons from `allowance`.
    pub(crate) fn find_fouls(&mut self, piece: PieceId, allowance: &mut usize) -> Result<(), Problem> {
        let edges = &self[piece].edges;
        if edges.len() == 1 {
            return Ok(());
        }
        let most = (limits::FOULING_WORK - self.fouling_work).min(*allowance);
        let too_much = "too much track runs less than 3 m from the other leg of a turnout or crossing; spread it out";
        let work = Work { left: most, too_much };
        let mut search = FoulSearch { track: self, work, seen: HashSet::new(), zones: BTreeMap::new() };
        for (index, &one) in edges.iter().enumerate() {
            edges[..index].iter().try_for_each(|&other| search.start(one, other))?;
        }
        let (spent, found) = (most - search.work.left, search.zones);
        let fouled: BTreeSet<_> = found.keys().flatten().copied().collect();
        for ([one, two], zones) in found {
            for [first, second] in zones {
                self[one].fouls.push(Foul { zone: first, other: two, other_zone: second, piece, is_overlap: false });
                self[two].fouls.push(Foul { zone: second, other: one, other_zone: first, piece, is_overlap: false });
            }
        }
        (self[piece].fouled, self[piece].fouling_work) = (fouled.into_iter().collect(), spent);
        (self.fouling_work, *allowance) = (self.fouling_work + spent, *allowance - spent);
        Ok(())
    }

    /// Undoes [`Self::find_fouls`].
    pub(crate) fn forget_fouls(&mut self, piece: PieceId) {
        for edge in mem::take(&mut self[piece].fouled) {
            self[edge].fouls.retain(|foul| foul.is_overlap || foul.piece != piece);
        }
        self.fouling_work -= mem::take(&mut self[piece].fouling_work);
    }

    /// The edges from which a search for fouls or overlaps could look along the track as far as one piece.
    pub(crate) fn edges_near(&self, piece: PieceId) -> BTreeSet<EdgeId> {
        let reach = ONE_ROUTE + STRETCH + STRETCH + STRETCH;
        let mut waiting = BinaryHeap::from_iter(self[piece].edges.iter().map(|&edge| (reach, edge)));
        let mut edges = BTreeSet::new();
        while let Some((left, edge)) = waiting.pop() {
            let left = if self[edge].piece == piece { left } else { left - self[edge].length };
            if edges.insert(edge) && left >= Micrometres::ZERO {
                waiting.extend(self.adjoining(edge).map(|next| (left, next)));
            }
        }
        edges
    }

    /// The pieces whose search for fouls has gone on from an edge.
    pub(crate) fn searchers(&self, edge: EdgeId) -> impl Iterator<Item = PieceId> {
        let pieces = self.leg_fouls(edge).map(|foul| foul.piece).chain([self[edge].piece]);
        pieces.filter(|&piece| self[piece].edges.len() > 1)
    }

    /// Without the overlaps.
    pub(crate) fn leg_fouls(&self, edge: EdgeId) -> impl Iterator<Item = Foul> {
        self[edge].fouls.iter().copied().take_while(|foul| !foul.is_overlap)
    }

    /// A piece cannot change state while a train is on it, so edges that it never opens together cannot foul.
    pub(super) fn can_both_be_open(&self, one: EdgeId, other: EdgeId) -> bool {
        self[one].piece != self[other].piece || self[one].open_in.iter().any(|&state| self[other].is_open_in(state))
    }

    /// The values of ess at which a wagon just clears a turnout, a crossing or other track.
    pub(super) fn fouling_points(&self, id: EdgeId) -> Vec<Micrometres> {
        let edge = &self[id];
        if self[edge.piece].has_switch() {
            return Vec::new();
        }
        // Where legs are clear of each other within their turnout, a wagon still has to stand off it.
        let is_leg = |node: NodeId| self[self[node].piece].has_switch() && self[node].exits.len() == 1;
        let ends = edge.ends().into_iter().filter(|&(node, _)| self[node].neighbour.is_some_and(is_leg));
        let mut points = Vec::from_iter(ends.map(|(_, ess)| ess));
        let bounds = edge.fouls.iter().flat_map(|foul| [foul.zone.low, foul.zone.high]);
        points.extend(bounds.filter(|&ess| Micrometres::ZERO < ess && ess < edge.length));

        let mut zones = Vec::from_iter(edge.fouls.iter().map(|foul| foul.zone));
        zones.sort_unstable();
        zones.dedup_by(|next, last| last.joined(*next).map(|both| *last = both).is_some());
        let is_fouled = |ess| zones.get(zones.partition_point(|it| it.high < ess)).is_some_and(|it| it.low <= ess);
        points.retain(|&ess| {
            let mut sides = [ess - Micrometres(1), ess + Micrometres(1)].into_iter();
            sides.any(|side| (Micrometres::ZERO..=edge.length).contains(&side) && !is_fouled(side))
        });
        points.sort();
        points.dedup();
        points
    }
}

struct FoulSearch<'a> {
    track: &'a Track,
    work: Work,
    seen: HashSet<[Stretch; 2]>,
    zones: BTreeMap<[EdgeId; 2], Vec<Zones>>,
}

impl FoulSearch<'_> {
    fn start(&mut self, one: EdgeId, other: EdgeId) -> Result<(), Problem> {
        let track = self.track;
        self.work.spend(track[one].open_in.len())?;
        if track.can_both_be_open(one, other) {
            let mut ess = Micrometres::ZERO;
            while ess < track[one].length {
                // Nothing within the spare distance can be too near, so it is safe to stride that far.
                let spare = self.probe(one, ess, other, CLEARANCE + STRETCH.si())?;
                ess = Stretch::at(track, one, ess + Micrometres::from_si(spare)).part(track).high;
            }
            return Ok(());
        }
        // Only what lies beyond their ends matters.
        for (one, other) in [(one, other), (other, one)] {
            for (node, ess) in track[one].ends() {
                if !track[other].nodes().contains(&node) {
                    self.probe(one, ess, other, CLEARANCE)?;
                }
            }
        }
        Ok(())
    }

    /// Follows two edges from a point of one, if that is within `reach` of the other. Gives how much further off it is.
    fn probe(&mut self, one: EdgeId, ess: Micrometres, other: EdgeId, reach: f64) -> Result<f64, Problem> {
        let track = self.track;
        self.work.spend(track[other].curve.spans().len())?;
        let (distance, abreast) = track[other].curve.nearest(track[one].curve.position(ess.si()));
        if distance < reach {
            self.follow([Stretch::at(track, one, ess), Stretch::at(track, other, Micrometres::from_si(abreast))])?;
        }
        Ok((distance - reach).max(0.0))
    }

    fn follow(&mut self, start: [Stretch; 2]) -> Result<(), Problem> {
        let (track, most) = (self.track, self.seen.len() + limits::FOULING_REACH);
        let mut waiting = VecDeque::from([start]);
        while let Some([one, other]) = waiting.pop_front().filter(|_| self.seen.len() < most) {
            let (pair, counts) = ([one.min(other), one.max(other)], track.can_both_be_open(one.edge, other.edge));
            self.work.spend(1)?;
            if !(counts || [one, other] == start) || !self.seen.insert(pair) {
                continue;
            }
            let [first, second] = pair.map(|stretch| stretch.chord(track));
            let Some(zones) = first.near(&second, CLEARANCE).zip(second.near(&first, CLEARANCE)) else { continue };
            if self.is_one_route(one, other)? {
                continue;
            }
            if counts {
                add_zones(self.zones.entry(pair.map(|stretch| stretch.edge)).or_default(), zones.into(), LONGEST_ZONE);
            }
            for towards_b in [true, false] {
                waiting.extend(one.onwards(track, towards_b).map(|(next, _)| [next, other]));
                waiting.extend(other.onwards(track, towards_b).map(|(next, _)| [one, next]));
            }
        }
        Ok(())
    }

    fn is_one_route(&mut self, from: Stretch, to: Stretch) -> Result<bool, Problem> {
        let mut ways = vec![(from, true, Micrometres::ZERO), (from, false, Micrometres::ZERO)];
        while let Some((stretch, towards_b, between)) = ways.pop() {
            self.work.spend(1)?;
            if stretch == to {
                return Ok(true);
            }
            let onwards = stretch.onwards(self.track, towards_b).filter(|_| between < ONE_ROUTE);
            ways.extend(onwards.map(|(next, towards_b)| (next, towards_b, between + next.part(self.track).length())));
        }
        Ok(false)
    }
}

pub(super) fn merged(mut all: Vec<Zones>, longest: Micrometres) -> Vec<Zones> {
    let mut merged = Vec::new();
    all.sort_unstable();
    all.into_iter().for_each(|zones| add_zones(&mut merged, zones, longest));
    merged
}

/// Zones that touch grow into one, which keeps the list that a moving train goes through short.
fn add_zones(zones: &mut Vec<Zones>, new: Zones, longest: Micrometres) {
    let joined = |old: &Zones| {
        let side = |side: usize| old[side].joined(new[side]).filter(|zone| zone.length() <= longest);
        Some([side(0)?, side(1)?])
    };
    match zones.iter_mut().rev().take(4).find_map(|old| Some((joined(old)?, old))) {
        Some((both, old)) => *old = both,
        None => zones.push(new),
    }
}
