//! Finds a way that a train can really take: from edge to edge through joints, and back only where all of it has cleared
//! a switch. It is A* over directed edges, whose ties go by the order of the pieces' own edges and never by slot.

use std::cell::Cell;

use glam::DVec3;
use highball_protocol::limits;
use pathfinding::prelude::astar;
use smallvec::SmallVec;

use super::way::{Body, Halt, Step, Way};
use crate::{
    track::{EdgeId, Place},
    train::{End, Leg},
    units::Micrometres,
    world::World,
};

/// What changing ends is taken to cost, as a distance.
const TURN_COST: Micrometres = Micrometres::metres(150);
/// How far beyond a switch a train goes before it sets back.
const OVERRUN: Micrometres = Micrometres::metres(1);
const HEADSHUNT_EDGES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Origin,
    /// One of the starts, by its index.
    Start(usize),
    /// At the beginning of an edge.
    Entering(Place),
    /// Having drawn wholly beyond that beginning, to go back over the switch before it.
    Turning(Place),
    Goal(Leg),
}

pub(super) struct Search<'a> {
    /// The first is free, and any other means a turn.
    pub(super) starts: &'a [Place],
    /// The length of a train that may set back on the way.
    pub(super) shunts: Option<Micrometres>,
    /// How far along the rest of an edge, from a place, the way may end.
    pub(super) goal: &'a dyn Fn(Place) -> Option<Micrometres>,
    /// A point, and a distance from it within which every goal lies.
    pub(super) towards: Option<(DVec3, f64)>,
    /// What a leg costs beyond its length; nothing if it cannot be used.
    pub(super) toll: &'a dyn Fn(Leg) -> Option<Micrometres>,
}

pub(super) struct Found {
    start: usize,
    nodes: Vec<Node>,
    /// Its length and its tolls, without the cost of setting off with the other end.
    pub(super) cost: Micrometres,
}

impl World {
    /// Takes the places that it visits from `work`.
    pub(super) fn search(&self, search: &Search, work: &mut i64) -> Option<Found> {
        let visits = Cell::new(0);
        let successors = |node: &Node| {
            visits.set(visits.get() + 1);
            if visits.get() > limits::SEARCH_WORK { SmallVec::new() } else { self.successors(search, *node, &visits) }
        };
        let estimate = |node: &Node| match (node, search.towards) {
            (Node::Entering(place), Some((point, radius))) => {
                let node = self.track.node_ahead(place.turned()).0;
                Micrometres::from_si((self.track[node].position.distance(point) - radius).max(0.0)).0
            }
            _ => 0,
        };
        let found = astar(&Node::Origin, successors, estimate, |node| matches!(node, Node::Goal(_)));
        *work -= visits.get() as i64;
        let (mut nodes, cost) = found?;
        nodes.remove(0);
        let Node::Start(start) = nodes[0] else { return None };
        Some(Found { start, nodes, cost: Micrometres(cost - TURN_COST.0 * start as i64) })
    }

    fn successors(&self, search: &Search, node: Node, visits: &Cell<usize>) -> SmallVec<[(Node, i64); 4]> {
        let mut next = SmallVec::new();
        let cost = |leg: Leg| Some((leg.length() + (search.toll)(leg)?).0);
        let place = match node {
            Node::Origin => {
                return (0..search.starts.len())
                    .filter(|&start| self.is_usable(search.starts[start].edge))
                    .map(|start| (Node::Start(start), TURN_COST.0 * start as i64))
                    .collect();
            }
            Node::Goal(_) => return next,
            Node::Turning(place) => {
                return self.usable_exits(place.turned()).map(|exit| (Node::Entering(exit), 0)).collect();
            }
            Node::Start(start) => search.starts[start],
            Node::Entering(place) => place,
        };
        let goal = (search.goal)(place).map(|distance| Leg::from(place, End::Front, distance));
        next.extend(goal.and_then(|leg| Some((Node::Goal(leg), cost(leg)?))));
        if let Some(cost) = cost(self.track.rest_of_edge(place)) {
            next.extend(self.usable_exits(place).map(|exit| (Node::Entering(exit), cost)));
        }
        if matches!(node, Node::Entering(_)) && self.track.exits(place.turned()).len() > 1 {
            let headshunt = search.shunts.and_then(|length| self.headshunt(search, place, length, visits));
            let total = headshunt.and_then(|legs| legs.into_iter().map(cost).sum::<Option<i64>>());
            next.extend(total.map(|total| (Node::Turning(place), total + TURN_COST.0)));
        }
        next
    }

    fn usable_exits(&self, place: Place) -> impl Iterator<Item = Place> {
        self.track.exits(place).iter().copied().filter(|exit| self.is_usable(exit.edge))
    }

    pub(super) fn is_usable(&self, edge: EdgeId) -> bool {
        self.is_open(edge) || self.can_open(edge)
    }

    /// Nothing drives itself over a turntable's bridge unless that is in line already.
    pub(super) fn can_open(&self, edge: EdgeId) -> bool {
        let piece = self.track.piece_of(edge);
        !piece.settings.locked && !piece.is_turntable()
    }

    /// Track for a whole train beyond a place; free of tolls, if there is such.
    fn headshunt(&self, search: &Search, from: Place, length: Micrometres, visits: &Cell<usize>) -> Option<Vec<Leg>> {
        let attempt = |is_usable: &dyn Fn(Leg) -> bool| {
            let (mut legs, mut waiting) = (Vec::new(), vec![(from, 0, length + OVERRUN)]);
            for _ in 0..HEADSHUNT_EDGES {
                let (place, depth, left) = waiting.pop()?;
                let leg = self.track.rest_of_edge(place).first(left);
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
        attempt(&|leg| (search.toll)(leg) == Some(Micrometres::ZERO))
            .or_else(|| attempt(&|leg| (search.toll)(leg).is_some()))
    }

    /// Adds what a search has found to a way, and takes the train's body along if there is one.
    pub(super) fn lay_out(&self, search: &Search, found: &Found, way: &mut Way, mut body: Option<&mut Body>) {
        let mut add = |leg: Option<Leg>, body: &mut Option<&mut Body>| {
            way.0.extend(leg.filter(|leg| leg.length() > Micrometres::ZERO).map(Step::from));
            match (leg, body) {
                (Some(leg), Some(body)) => body.advance(leg),
                (None, Some(body)) => {
                    way.halt(body.head(), Halt::Turn);
                    body.turn();
                }
                (_, None) => {}
            }
        };
        if found.start > 0 {
            add(None, &mut body);
        }
        for pair in found.nodes.windows(2) {
            match (pair[0], pair[1]) {
                (_, Node::Goal(leg)) => add(Some(leg), &mut body),
                (_, Node::Turning(place)) => {
                    let legs = search.shunts.and_then(|length| self.headshunt(search, place, length, &Cell::new(0)));
                    let legs = legs.unwrap_or_default();
                    legs.iter().for_each(|&leg| add(Some(leg), &mut body));
                    add(None, &mut body);
                    let overrun = Way(legs.into_iter().map(Into::into).collect());
                    Vec::from_iter(overrun.legs(OVERRUN))
                        .into_iter()
                        .rev()
                        .for_each(|leg| add(Some(leg.reversed()), &mut body));
                }
                (Node::Start(start), _) => add(Some(self.track.rest_of_edge(search.starts[start])), &mut body),
                (Node::Entering(place), _) => add(Some(self.track.rest_of_edge(place)), &mut body),
                _ => {}
            }
        }
    }
}
