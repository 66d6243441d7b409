//! Finds a way that a train can really take: from edge to edge through joints, back only where all of it has cleared a
//! switch, and round on a turntable that it fits on. It is A* over directed edges, whose ties go by the order of the
//! pieces' own edges and never by slot.

use std::cell::Cell;

use glam::DVec3;
use highball_protocol::{End, limits};
use pathfinding::prelude::{astar, dijkstra_reach};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    turntables::{aboard, approach, rides},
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
/// What changing ends, and a ride on a turntable, are taken to cost as distances.
const TURN_COST: Micrometres = Micrometres::metres(150);
const RIDE_COST: Micrometres = Micrometres::metres(400);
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
    /// On a bridge that has turned, with its leading buffer here.
    Ridden(Place),
    Goal(Leg),
}

/// What a train may do beside running ahead. By default, nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Manoeuvres {
    pub(super) length: Micrometres,
    pub(super) may_reverse: bool,
    pub(super) may_ride: bool,
}

pub(super) struct WaySearch<'a> {
    pub(super) railway: &'a Railway,
    /// The first is free, and any other means a turn.
    pub(super) starts: &'a [Place],
    pub(super) manoeuvres: Manoeuvres,
    /// How far along the rest of an edge, from a place, the way may end.
    pub(super) goal: &'a dyn Fn(Place) -> Option<Micrometres>,
    /// A point, and a distance from it within which every goal lies.
    pub(super) towards: Option<(DVec3, f64)>,
    /// What a leg costs beyond its length; nothing if it cannot be used, as behind a locked switch.
    pub(super) penalty: &'a dyn Fn(Leg) -> Option<Micrometres>,
}

pub(super) struct FoundWay {
    /// From one of the starts.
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
        Some(FoundWay { nodes, cost: Micrometres(cost - TURN_COST.0 * start as i64) })
    }

    /// Shows `visit` each edge that a train can come to, the nearest first, until it gives nothing. It is shown the place
    /// where the train enters; what it gave for the edge before, unless the train has just set off or turned; and a
    /// function that gives the way to some distance along the edge.
    pub(super) fn explore<T: Copy>(
        &self,
        work: &Cell<i64>,
        mut visit: impl FnMut(Place, Option<T>, &dyn Fn(Micrometres) -> FoundWay) -> Option<T>,
    ) {
        let (visits, mut reached) = (Cell::new(0), FxHashMap::<_, (Option<SearchNode>, Option<T>)>::default());
        for item in dijkstra_reach(&SearchNode::Origin, |node| self.successors(*node, &visits)) {
            let before = item.parent.filter(|&parent| parent != SearchNode::Origin);
            let mut given = None;
            if let Some(place) = self.place_of(item.node).filter(|_| !matches!(item.node, SearchNode::Ridden(_))) {
                let way_to = |distance| {
                    let back = std::iter::successors(before, |node| reached.get(node)?.0);
                    let goal = SearchNode::Goal(Leg::from(place, End::Front, distance));
                    let mut nodes = Vec::from_iter([goal, item.node].into_iter().chain(back));
                    nodes.reverse();
                    visits.set(visits.get() + nodes.len());
                    FoundWay { nodes, cost: Micrometres(item.total_cost) + distance }
                };
                given = visit(place, before.and_then(|node| reached.get(&node)?.1), &way_to);
                if given.is_none() || visits.get() > limits::SEARCH_WORK {
                    break;
                }
            }
            reached.insert(item.node, (before, given));
            visits.set(visits.get() + 1);
        }
        work.set(work.get() - visits.get() as i64);
    }

    /// From where the train runs on along an edge.
    fn place_of(&self, node: SearchNode) -> Option<Place> {
        match node {
            SearchNode::Start(start) => Some(self.starts[start]),
            SearchNode::Entering(place) | SearchNode::Ridden(place) => Some(place),
            _ => None,
        }
    }

    fn successors(&self, node: SearchNode, visits: &Cell<usize>) -> SmallVec<[(SearchNode, i64); 4]> {
        let (track, Manoeuvres { length, may_reverse, may_ride }) = (&self.railway.track, self.manoeuvres);
        let cost = |leg: Leg| Some((leg.length() + (self.penalty)(leg)?).0);
        let entering =
            |from: Place, cost| track.exits(from).iter().map(move |&exit| (SearchNode::Entering(exit), cost));
        let Some(place) = self.place_of(node) else {
            return match node {
                SearchNode::Origin => {
                    (0..self.starts.len()).map(|start| (SearchNode::Start(start), TURN_COST.0 * start as i64)).collect()
                }
                SearchNode::Turning(place) => entering(place.turned(), 0).collect(),
                _ => SmallVec::new(),
            };
        };
        let (mut next, has_ridden) = (SmallVec::new(), matches!(node, SearchNode::Ridden(_)));
        let goal = (self.goal)(place).filter(|_| !has_ridden).map(|distance| Leg::from(place, End::Front, distance));
        next.extend(goal.and_then(|leg| Some((SearchNode::Goal(leg), cost(leg)?))));
        if let Some(cost) = cost(track.rest_of_edge(place)) {
            next.extend(entering(place, cost));
        }
        if may_reverse && matches!(node, SearchNode::Entering(_)) && track.exits(place.turned()).len() > 1 {
            let total =
                self.headshunt(place, length, visits).and_then(|legs| legs.into_iter().map(cost).sum::<Option<i64>>());
            next.extend(total.map(|total| (SearchNode::Turning(place), total + TURN_COST.0)));
        }
        if may_ride && !has_ridden && track.piece_of(place.edge).is_turntable() {
            let approach = approach(track, place, length);
            for to in rides(track, approach.tip(End::Front), length, may_reverse) {
                let total = [approach, aboard(to, length)].into_iter().map(cost).sum::<Option<i64>>();
                next.extend(total.map(|total| (SearchNode::Ridden(to), total + RIDE_COST.0)));
                visits.set(visits.get() + 1);
            }
        }
        next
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
                    waiting.extend(
                        self.railway.track.exits(place).iter().map(|&exit| (exit, depth + 1, left - leg.length())),
                    );
                }
            }
            None
        };
        attempt(&|leg| (self.penalty)(leg) == Some(Micrometres::ZERO))
            .or_else(|| attempt(&|leg| (self.penalty)(leg).is_some()))
    }

    /// Adds what it has found to a way, and takes the train's body along if there is one.
    pub(super) fn lay_out(&self, found: &FoundWay, way: &mut Way, mut body: Option<&mut TrainBody>) {
        let (track, length) = (&self.railway.track, self.manoeuvres.length);
        let mut add = |leg: Leg, halt: Option<Halt>| {
            way.0.extend((leg.length() > Micrometres::ZERO).then(|| WayStep::from(leg)));
            halt.into_iter().for_each(|halt| way.halt(leg.tip(End::Front), halt));
            body.iter_mut().for_each(|body| body.follow(WayStep { leg, halt }));
        };
        if found.nodes[0] != SearchNode::Start(0) {
            add(Leg::from(self.starts[0], End::Front, Micrometres::ZERO), Some(Halt::Turn));
        }
        for pair in found.nodes.windows(2) {
            match (self.place_of(pair[0]), pair[1]) {
                (_, SearchNode::Goal(leg)) => add(leg, None),
                (_, SearchNode::Turning(place)) => {
                    let legs = self.headshunt(place, length, &Cell::new(0)).unwrap_or_default();
                    for (index, &leg) in legs.iter().enumerate() {
                        add(leg, (index + 1 == legs.len()).then_some(Halt::Turn));
                    }
                    let overrun = Vec::from_iter(Way::over(legs).legs(OVERRUN));
                    overrun.into_iter().rev().for_each(|leg| add(leg.reversed(), None));
                }
                (Some(place), SearchNode::Ridden(to)) => add(approach(track, place, length), Some(Halt::Ride(to))),
                (Some(place), _) => add(track.rest_of_edge(place), None),
                (None, _) => {}
            }
        }
    }
}
