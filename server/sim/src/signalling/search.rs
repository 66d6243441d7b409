//! Finds a way that a train can really take: from edge to edge through joints, and back only where all of it has cleared
//! a switch. It is A* over directed edges, whose ties go by the order of the pieces' own edges and never by slot.

use std::cell::Cell;

use glam::DVec3;
use highball_protocol::{End, limits};
use pathfinding::prelude::astar;
use smallvec::SmallVec;

use super::{
    track_ahead::is_usable_edge,
    way::{Halt, TrainBody, Way, WayStep},
};
use crate::{
    railway::Railway,
    track::{Leg, Place},
    units::Micrometres,
};

/// How much further a train would rather go than wait for: a train that nobody is moving, one that comes the other way or
/// a route, and anything else.
pub(super) const PARKED_PENALTY: Micrometres = Micrometres::metres(20_000);
pub(super) const OPPOSED_PENALTY: Micrometres = Micrometres::metres(600);
pub(super) const QUEUE_PENALTY: Micrometres = Micrometres::metres(150);
/// What changing ends is taken to cost, as a distance.
const TURN_COST: Micrometres = Micrometres::metres(150);
/// How far beyond a switch a train goes before it sets back.
const OVERRUN: Micrometres = Micrometres::metres(1);
const HEADSHUNT_EDGES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SearchNode {
    Origin,
    /// One of the starts, by its index.
    Start(usize),
    /// At the beginning of an edge.
    Entering(Place),
    /// Having drawn wholly beyond that beginning, to go back over the switch before it.
    Turning(Place),
    Goal(Leg),
}

pub(super) struct WaySearch<'a> {
    pub(super) railway: &'a Railway,
    /// The first is free, and any other means a turn.
    pub(super) starts: &'a [Place],
    /// The length of a train that may set back on the way.
    pub(super) shunts: Option<Micrometres>,
    /// How far along the rest of an edge, from a place, the way may end.
    pub(super) goal: &'a dyn Fn(Place) -> Option<Micrometres>,
    /// A point, and a distance from it within which every goal lies.
    pub(super) towards: Option<(DVec3, f64)>,
    /// What a leg costs beyond its length; nothing if it cannot be used.
    pub(super) penalty: &'a dyn Fn(Leg) -> Option<Micrometres>,
}

pub(super) struct FoundWay {
    start: usize,
    nodes: Vec<SearchNode>,
    /// Its length and its penalties, without the cost of setting off with the other end.
    pub(super) cost: Micrometres,
}

impl WaySearch<'_> {
    /// Takes the places that it visits from `work`.
    pub(super) fn find(&self, work: &Cell<i64>) -> Option<FoundWay> {
        let visits = Cell::new(0);
        let successors = |node: &SearchNode| {
            visits.set(visits.get() + 1);
            if visits.get() > limits::SEARCH_WORK { SmallVec::new() } else { self.successors(*node, &visits) }
        };
        let estimate = |node: &SearchNode| match (node, self.towards) {
            (SearchNode::Entering(place), Some((point, radius))) => {
                let node = self.railway.track.node_ahead(place.turned()).0;
                Micrometres::from_si((self.railway.track[node].position.distance(point) - radius).max(0.0)).0
            }
            _ => 0,
        };
        let found = astar(&SearchNode::Origin, successors, estimate, |node| matches!(node, SearchNode::Goal(_)));
        work.set(work.get() - visits.get() as i64);
        let (mut nodes, cost) = found?;
        nodes.remove(0);
        let SearchNode::Start(start) = nodes[0] else { return None };
        Some(FoundWay { start, nodes, cost: Micrometres(cost - TURN_COST.0 * start as i64) })
    }

    fn successors(&self, node: SearchNode, visits: &Cell<usize>) -> SmallVec<[(SearchNode, i64); 4]> {
        let mut next = SmallVec::new();
        let cost = |leg: Leg| Some((leg.length() + (self.penalty)(leg)?).0);
        let place = match node {
            SearchNode::Origin => {
                return (0..self.starts.len())
                    .filter(|&start| is_usable_edge(self.railway, self.starts[start].edge))
                    .map(|start| (SearchNode::Start(start), TURN_COST.0 * start as i64))
                    .collect();
            }
            SearchNode::Goal(_) => return next,
            SearchNode::Turning(place) => {
                return self.usable_exits(place.turned()).map(|exit| (SearchNode::Entering(exit), 0)).collect();
            }
            SearchNode::Start(start) => self.starts[start],
            SearchNode::Entering(place) => place,
        };
        let goal = (self.goal)(place).map(|distance| Leg::from(place, End::Front, distance));
        next.extend(goal.and_then(|leg| Some((SearchNode::Goal(leg), cost(leg)?))));
        if let Some(cost) = cost(self.railway.track.rest_of_edge(place)) {
            next.extend(self.usable_exits(place).map(|exit| (SearchNode::Entering(exit), cost)));
        }
        if matches!(node, SearchNode::Entering(_)) && self.railway.track.exits(place.turned()).len() > 1 {
            let headshunt = self.shunts.and_then(|length| self.headshunt(place, length, visits));
            let total = headshunt.and_then(|legs| legs.into_iter().map(cost).sum::<Option<i64>>());
            next.extend(total.map(|total| (SearchNode::Turning(place), total + TURN_COST.0)));
        }
        next
    }

    fn usable_exits(&self, place: Place) -> impl Iterator<Item = Place> {
        self.railway.track.exits(place).iter().copied().filter(|exit| is_usable_edge(self.railway, exit.edge))
    }

    /// Track for a whole train beyond a place; free of penalties, if there is such.
    fn headshunt(&self, from: Place, length: Micrometres, visits: &Cell<usize>) -> Option<Vec<Leg>> {
        let attempt = |is_usable: &dyn Fn(Leg) -> bool| {
            let (mut legs, mut waiting) = (Vec::new(), vec![(from, 0, length + OVERRUN)]);
            for _ in 0..HEADSHUNT_EDGES {
                let (place, depth, left) = waiting.pop()?;
                let leg = self.railway.track.rest_of_edge(place).first(left);
                visits.set(visits.get() + 1);
                if is_usable(leg) {
                    legs.truncate(depth);
                    legs.push(leg);
                    if leg.length() == left {
                        return Some(legs);
                    }
                    waiting.extend(self.usable_exits(place).map(|exit| (exit, depth + 1, left - leg.length())));
                }
            }
            None
        };
        attempt(&|leg| (self.penalty)(leg) == Some(Micrometres::ZERO))
            .or_else(|| attempt(&|leg| (self.penalty)(leg).is_some()))
    }

    /// Adds what it has found to a way, and takes the train's body along if there is one.
    pub(super) fn lay_out(&self, found: &FoundWay, way: &mut Way, mut body: Option<&mut TrainBody>) {
        let mut add = |leg: Option<Leg>| {
            way.0.extend(leg.filter(|leg| leg.length() > Micrometres::ZERO).map(WayStep::from));
            match (leg, &mut body) {
                (Some(leg), Some(body)) => body.advance(leg),
                (None, Some(body)) => {
                    way.halt(body.head(), Halt::Turn);
                    body.turn();
                }
                (_, None) => {}
            }
        };
        if found.start > 0 {
            add(None);
        }
        for pair in found.nodes.windows(2) {
            match (pair[0], pair[1]) {
                (_, SearchNode::Goal(leg)) => add(Some(leg)),
                (_, SearchNode::Turning(place)) => {
                    let legs = self.shunts.and_then(|length| self.headshunt(place, length, &Cell::new(0)));
                    let legs = legs.unwrap_or_default();
                    legs.iter().for_each(|&leg| add(Some(leg)));
                    add(None);
                    let overrun = Vec::from_iter(Way::over(legs).legs(OVERRUN));
                    overrun.into_iter().rev().for_each(|leg| add(Some(leg.reversed())));
                }
                (SearchNode::Start(start), _) => add(Some(self.railway.track.rest_of_edge(self.starts[start]))),
                (SearchNode::Entering(place), _) => add(Some(self.railway.track.rest_of_edge(place))),
                _ => {}
            }
        }
    }
}
