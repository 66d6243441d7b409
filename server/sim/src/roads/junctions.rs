//! Junctions: stretches of lane on which a car must not stop, because other lanes or rails cross them.
//!
//! So is one where a lane parts, since a queue there would hold up the cars that are bound the other way.

use glam::DVec3;
use highball_protocol::roads::Barrier;
use petgraph::unionfind::UnionFind;

use super::network::{Network, RoadId, WaypointId};

/// Junctions with less lane between them are one, since the longest car could not wait there.
const WAITING_ROOM: f64 = 20.0;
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
pub(crate) struct Gates {
    /// Which of the contacts that were given belong to it, in order.
    pub(crate) contacts: Vec<usize>,
    pub(crate) barriers: Vec<Barrier>,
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
        let mut count = 0;
        let first = |road| {
            let first = count;
            count += network[road].lanes.waypoints.len();
            first
        };
        let firsts = network.ids().map(first).collect();
        Self { network, firsts, sets: UnionFind::new(count), is_taken: vec![false; count] }
    }

    fn number(&self, waypoint_id: WaypointId) -> usize {
        self.firsts[waypoint_id.road.0] + waypoint_id.waypoint as usize
    }

    fn set_of(&self, waypoint_id: WaypointId) -> Option<usize> {
        self.is_taken[self.number(waypoint_id)].then(|| self.sets.find(self.number(waypoint_id)))
    }

    fn join(&mut self, one: WaypointId, other: WaypointId) {
        let [one, other] = [one, other].map(|waypoint_id| self.number(waypoint_id));
        (self.is_taken[one], self.is_taken[other]) = (true, true);
        self.sets.union(one, other);
    }

    /// Joins a waypoint to those of any set that follow soon, and to the lane between.
    fn join_onwards(&mut self, from: WaypointId) {
        let (lanes, waypoint_id) = (&self.network[from.road].lanes, |waypoint| WaypointId { waypoint, ..from });
        // Each with how far it is, and the index of the one before it.
        let mut found = vec![(from.waypoint, 0.0, 0)];
        for index in 0..GAP_WORK {
            let Some(&(waypoint, come, _)) = found.get(index) else { break };
            if index > 0 && self.set_of(waypoint_id(waypoint)).is_some() {
                let mut back = index;
                while back > 0 {
                    self.join(from, waypoint_id(found[back].0));
                    back = found[back].2;
                }
            } else if come < WAITING_ROOM {
                found.extend(lanes[waypoint].links.iter().map(|link| (link.to, come + link.length, index)));
            }
        }
    }

    /// Each link that leads into a set or out of one: the set, the waypoint outside it, and the link's direction.
    fn borders(&self) -> impl Iterator<Item = Border> {
        waypoints(self.network).flat_map(move |from| {
            self.network[from.road].lanes[from.waypoint].links.iter().filter_map(move |link| {
                let (to, right) =
                    (WaypointId { waypoint: link.to, ..from }, DVec3::new(-link.direction.y, 0.0, link.direction.x));
                match (self.set_of(from), self.set_of(to)) {
                    (None, Some(set)) => Some(Border { set, outside: from, leads_in: true, right }),
                    (Some(set), None) => Some(Border { set, outside: to, leads_in: false, right }),
                    _ => None,
                }
            })
        })
    }
}

struct Border {
    set: usize,
    outside: WaypointId,
    leads_in: bool,
    right: DVec3,
}

fn waypoints(network: &Network) -> impl Iterator<Item = WaypointId> {
    network.ids().flat_map(|road| {
        (0..network[road].lanes.waypoints.len() as u32).map(move |waypoint| WaypointId { road, waypoint })
    })
}

impl Junctions {
    /// A contact is the waypoints, at least one, that are too near to one stretch of rails. Gives the level crossings too.
    pub(super) fn new(network: &Network, contacts: &[&[WaypointId]]) -> (Self, Vec<Gates>) {
        let mut groups = Groups::new(network);
        network.meetings.iter().for_each(|&[one, other]| groups.join(one, other));
        contacts.iter().copied().flatten().for_each(|&waypoint_id| groups.join(waypoint_id, waypoint_id));
        let taken = Vec::from_iter(waypoints(network).filter(|&waypoint_id| groups.set_of(waypoint_id).is_some()));
        taken.into_iter().for_each(|waypoint_id| groups.join_onwards(waypoint_id));

        // The two lanes of a road share its barriers, and yet do not hold each other up.
        let mut shared = groups.sets.clone();
        for contact in contacts {
            for &waypoint_id in *contact {
                shared.union(groups.number(contact[0]), groups.number(waypoint_id));
            }
        }
        let (mut gates, mut gates_of) = (Vec::<Gates>::new(), vec![None; groups.is_taken.len()]);
        for (index, contact) in contacts.iter().enumerate() {
            let crossing = *gates_of[shared.find(groups.number(contact[0]))].get_or_insert(gates.len());
            gates.resize_with(gates.len().max(crossing + 1), Gates::default);
            gates[crossing].contacts.push(index);
        }

        let mut ways = vec![[Vec::new(), Vec::new()]; groups.is_taken.len()];
        for Border { set, outside, leads_in, right } in groups.borders() {
            ways[set][usize::from(leads_in)].push(outside);
            if let Some(crossing) = gates_of[shared.find(set)] {
                let waypoint = &network[outside.road].lanes[outside.waypoint];
                let [post, tip] =
                    [1.0, -1.0].map(|side| (waypoint.position + right * side * waypoint.half_width).into());
                gates[crossing].barriers.push(Barrier::new(post, tip));
            }
        }

        let (mut junctions, mut ids) = (Self::default(), vec![None; groups.is_taken.len()]);
        junctions.at.resize(network.roads.len(), Vec::new());
        for waypoint_id in waypoints(network) {
            let crossing = |set| gates_of[shared.find(set)];
            // Where a lane only comes near itself, cars need just keep their distance.
            let are_several = |ways: &Vec<WaypointId>| ways.iter().any(|&way| way != ways[0]);
            let needs_care = |&set: &usize| crossing(set).is_some() || ways[set].iter().any(are_several);
            let id = groups.set_of(waypoint_id).filter(needs_care).map(|set| {
                *ids[set].get_or_insert_with(|| {
                    junctions.crossings.push(crossing(set));
                    junctions.crossings.len() as u32 - 1
                })
            });
            junctions.at[waypoint_id.road.0].push(id);
        }
        (junctions, gates)
    }

    pub(super) fn at(&self, road: RoadId, waypoint: u32) -> Option<JunctionId> {
        self.at[road.0].get(waypoint as usize)?.map(|id| JunctionId(id as usize))
    }
}
