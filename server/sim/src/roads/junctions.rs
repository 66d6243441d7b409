//! Junctions: stretches of lane on which a car must not stop, because other lanes or rails cross them.
//!
//! So is one where a lane parts, since a queue there would hold up the cars that are bound the other way.

use glam::DVec3;
use highball_protocol::roads::Barrier;
use petgraph::unionfind::UnionFind;

use super::network::{Network, RoadId, WaypointId};

/// Junctions with less lane between them are one, since the longest car could not wait there.
const LEAST_GAP: f64 = 20.0;
/// Waypoints that are tried in looking for the next junction.
const GAP_WORK: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct JunctionId(pub(super) usize);

#[derive(Default)]
pub(super) struct Junctions {
    /// For each road, each waypoint's.
    at: Vec<Vec<Option<u32>>>,
    /// For each junction, the level crossing that it is part of.
    pub(super) crossings: Vec<Option<usize>>,
}

/// The road's side of one level crossing.
#[derive(Default)]
pub(super) struct CrossingLanes {
    /// Which of the contacts that were given belong to it, in order.
    pub(super) contacts: Vec<usize>,
    pub(super) barriers: Vec<Barrier>,
}

/// Sets of waypoints, which are numbered through all the roads.
struct Groups<'a> {
    network: &'a Network,
    firsts: Vec<usize>,
    sets: UnionFind<usize>,
    is_taken: Vec<bool>,
}

impl<'a> Groups<'a> {
    fn new(network: &'a Network) -> Self {
        let (mut firsts, mut count) = (Vec::new(), 0);
        for road in network.roads() {
            firsts.push(count);
            count += road.lanes.waypoints.len();
        }
        Self { network, firsts, sets: UnionFind::new(count), is_taken: vec![false; count] }
    }

    fn number(&self, id: WaypointId) -> usize {
        self.firsts[id.road.0] + id.waypoint as usize
    }

    fn set_of(&self, id: WaypointId) -> Option<usize> {
        self.is_taken[self.number(id)].then(|| self.sets.find(self.number(id)))
    }

    fn join(&mut self, one: WaypointId, other: WaypointId) {
        let [one, other] = [one, other].map(|id| self.number(id));
        (self.is_taken[one], self.is_taken[other]) = (true, true);
        self.sets.union(one, other);
    }

    /// Joins a waypoint to those of any set that follow soon, and to the lane between.
    fn join_onwards(&mut self, from: WaypointId) {
        let (lanes, id_of) = (&self.network[from.road].lanes, |waypoint| WaypointId { waypoint, ..from });
        // Each with how far it is, and the index of the one before it.
        let mut found = vec![(from.waypoint, 0.0, 0)];
        for index in 0..GAP_WORK {
            let Some(&(waypoint, come, _)) = found.get(index) else { break };
            if index > 0 && self.set_of(id_of(waypoint)).is_some() {
                let mut back = index;
                while back > 0 {
                    self.join(from, id_of(found[back].0));
                    back = found[back].2;
                }
            } else if come < LEAST_GAP {
                found.extend(lanes[waypoint].links.iter().map(|link| (link.to, come + link.length, index)));
            }
        }
    }
}

impl Junctions {
    /// A contact is the waypoints, at least one, that are too near to one stretch of rails. Gives the level crossings too.
    pub(super) fn new(network: &Network, contacts: &[&[WaypointId]]) -> (Self, Vec<CrossingLanes>) {
        let mut groups = Groups::new(network);
        network.meetings.iter().for_each(|&[one, other]| groups.join(one, other));
        contacts.iter().copied().flatten().for_each(|&id| groups.join(id, id));
        let taken = Vec::from_iter(network.waypoints().filter(|&id| groups.set_of(id).is_some()));
        taken.into_iter().for_each(|id| groups.join_onwards(id));

        // The two lanes of a road share its barriers, and yet do not hold each other up.
        let mut shared = groups.sets.clone();
        for contact in contacts {
            for &id in *contact {
                shared.union(groups.number(contact[0]), groups.number(id));
            }
        }
        let (mut crossings, mut crossing_of) = (Vec::<CrossingLanes>::new(), vec![None; groups.is_taken.len()]);
        for (index, contact) in contacts.iter().enumerate() {
            let crossing = *crossing_of[shared.find(groups.number(contact[0]))].get_or_insert(crossings.len());
            crossings.resize_with(crossings.len().max(crossing + 1), CrossingLanes::default);
            crossings[crossing].contacts.push(index);
        }

        let mut ways = vec![[Vec::new(), Vec::new()]; groups.is_taken.len()];
        for from in network.waypoints() {
            for link in &network[from].links {
                let to = WaypointId { waypoint: link.to, ..from };
                // Only links that lead into a set or out of one count.
                let (set, outside, leads_in) = match (groups.set_of(from), groups.set_of(to)) {
                    (None, Some(set)) => (set, from, true),
                    (Some(set), None) => (set, to, false),
                    _ => continue,
                };
                ways[set][usize::from(leads_in)].push(outside);
                if let Some(crossing) = crossing_of[shared.find(set)] {
                    let (at, right) = (&network[outside], DVec3::new(-link.direction.y, 0.0, link.direction.x));
                    let [post, tip] = [1.0, -1.0].map(|side| (at.position + right * side * at.half_width).into());
                    crossings[crossing].barriers.push(Barrier::new(post, tip));
                }
            }
        }

        let (mut junctions, mut ids) = (Self::default(), vec![None; groups.is_taken.len()]);
        junctions.at.resize(network.roads.len(), Vec::new());
        for id in network.waypoints() {
            let crossing = |set| crossing_of[shared.find(set)];
            // Where a lane only comes near itself, cars need just keep their distance.
            let are_several = |ways: &Vec<WaypointId>| ways.iter().any(|&way| way != ways[0]);
            let needs_care = |&set: &usize| crossing(set).is_some() || ways[set].iter().any(are_several);
            let junction = groups.set_of(id).filter(needs_care).map(|set| {
                *ids[set].get_or_insert_with(|| {
                    junctions.crossings.push(crossing(set));
                    junctions.crossings.len() as u32 - 1
                })
            });
            junctions.at[id.road.0].push(junction);
        }
        (junctions, crossings)
    }

    pub(super) fn at(&self, road: RoadId, waypoint: u32) -> Option<JunctionId> {
        self.at[road.0].get(waypoint as usize)?.map(|id| JunctionId(id as usize))
    }
}
