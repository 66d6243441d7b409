//! All the roads of a layout, and the places where their lanes meet. It never changes: an edit makes another.

use std::{ops::Index, sync::Arc};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Code, Problem, limits};
use rstar::Envelope;

use super::{
    body::{SAME_LEVEL, square},
    road::{LaneRoute, Lanes, Road, Waypoint, check_length},
};
use crate::check::{self, Work};

/// Lanes that come this near are too near for two cars.
const LANE_SPACING: f64 = 3.0;
/// On a bend a bus's nose swings out by so many metres for each radian in so many metres, up to a limit.
const SWING: f64 = 3.8;
const BEND: f64 = 8.0;
const MOST_SWING: f64 = 2.0;
/// Waypoints that are tried, round one and along its lane.
const WAYPOINTS_TRIED: usize = 64;
/// Waypoints this near along a lane are the same lane, however it bends.
const SAME_LANE: f64 = 10.0;
/// Further than this above or below a road, a car is not on it; further beside it, it keeps its own height.
const ABOVE_ROAD: f64 = 3.0;
const BESIDE_ROAD: f64 = 30.0;

/// A road's place in the order of ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RoadId(pub(super) usize);

/// One waypoint of one road.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WaypointId {
    pub(super) road: RoadId,
    pub(super) waypoint: u32,
}

#[derive(Default)]
pub(crate) struct Network {
    pub(super) roads: Vec<Arc<Road>>,
    pub(super) meetings: Vec<[WaypointId; 2]>,
}

impl Network {
    /// No two roads may have the same id.
    pub(super) fn new(mut roads: Vec<Arc<Road>>) -> Result<Self, Problem> {
        check_totals(&roads)?;
        roads.sort_by(|one, other| one.id().cmp(other.id()));
        let mut network = Self { roads, meetings: Vec::new() };
        network.meetings = network.find_meetings()?;
        Ok(network)
    }

    fn find_meetings(&self) -> Result<Vec<[WaypointId; 2]>, Problem> {
        let mut work = Work { left: limits::JUNCTION_WORK, too_much: "too many lanes lie on top of each other" };
        let mut meetings = Vec::new();
        for road in self.ids() {
            let Road { lanes, narrow_bends, .. } = &self[road];
            let id_of = |waypoint| WaypointId { road, waypoint };
            meetings.extend(narrow_bends.iter().map(|pair| pair.map(id_of)));
            for id in (0..lanes.waypoints.len() as u32).map(id_of) {
                meetings.extend(self.within_swing(id).map(|other| [id, other]));
                for other in self.waypoints_near(self[id].position, LANE_SPACING).filter(|&other| other > id) {
                    work.spend(1)?;
                    let is_same_lane = other.road == road
                        && (leads_to(lanes, id.waypoint, other.waypoint, &mut work)?
                            || leads_to(lanes, other.waypoint, id.waypoint, &mut work)?);
                    meetings.extend((!is_same_lane).then_some([id, other]));
                }
            }
        }
        Ok(meetings)
    }

    /// A waypoint of another road that is too near for two buses, as the two lanes bend there.
    fn within_swing(&self, id: WaypointId) -> Option<WaypointId> {
        let swing = |id: WaypointId| swing(&self[id.road].lanes, id.waypoint);
        let own = Some(id).filter(|_| self.roads.len() > 1).map(swing).filter(|&own| own > 0.0)?;
        let apart = |other: WaypointId| self[other].position.xz().distance(self[id].position.xz());
        let others = self.waypoints_near(self[id].position, LANE_SPACING + own + MOST_SWING);
        let mut others = others.filter(|other| other.road != id.road).take(WAYPOINTS_TRIED);
        others.find(|&other| apart(other) < LANE_SPACING + own + swing(other))
    }

    pub(super) fn waypoints(&self) -> impl Iterator<Item = WaypointId> {
        let count = |road: RoadId| self[road].lanes.waypoints.len() as u32;
        self.ids().flat_map(move |road| (0..count(road)).map(move |waypoint| WaypointId { road, waypoint }))
    }

    fn ids(&self) -> impl Iterator<Item = RoadId> + use<> {
        (0..self.roads.len()).map(RoadId)
    }

    pub(crate) fn roads(&self) -> &[Arc<Road>] {
        &self.roads
    }

    pub(super) fn id_of(&self, name: &str) -> Result<RoadId, Problem> {
        let missing = |_| Problem::new(Code::UnknownRoad, format!("there is no road \"{name}\""));
        self.roads.binary_search_by(|road| road.id().cmp(name)).map(RoadId).map_err(missing)
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Arc<Road>, Problem> {
        Ok(&self.roads[self.id_of(name)?.0])
    }

    /// Those in the square round a point, on any level.
    pub(super) fn waypoints_in(&self, centre: DVec3, reach: f64) -> impl Iterator<Item = WaypointId> {
        let area = square(centre, reach);
        let roads = self.ids().filter(move |&road| self[road].lanes.envelope().intersects(&area));
        roads.flat_map(move |road| self[road].lanes.within(area).map(move |waypoint| WaypointId { road, waypoint }))
    }

    /// Those on the same level.
    pub(super) fn waypoints_near(&self, point: DVec3, reach: f64) -> impl Iterator<Item = WaypointId> {
        self.waypoints_in(point, reach).filter(move |&id| {
            let apart = self[id].position - point;
            apart.xz().length_squared() < reach * reach && apart.y.abs() < SAME_LEVEL
        })
    }

    /// The height and the normal of what a car stands on, wherever it is.
    pub(super) fn ground(&self, position: DVec3) -> (f64, DVec3) {
        let step = |height: f64| (height - position.y).abs();
        let paving = self.roads.iter().filter_map(|road| road.surface.under(position));
        let paving =
            paving.filter(|(height, _)| step(*height) < ABOVE_ROAD).min_by(|a, b| step(a.0).total_cmp(&step(b.0)));
        let beside = || self.nearest(position, BESIDE_ROAD).map_or(position.y, |(_, point)| point.y);
        paving.unwrap_or_else(|| (beside(), DVec3::Y))
    }

    /// The nearest road within reach, and its nearest point.
    pub(super) fn nearest(&self, position: DVec3, reach: f64) -> Option<(RoadId, DVec3)> {
        let roads = self.ids().filter(|&road| self[road].lanes.envelope().intersects(&square(position, reach)));
        let found = roads.filter_map(|road| Some((road, self[road].graph.around(position, reach).next()?)));
        let (road, found) = found.min_by(|one, other| one.1.offset.total_cmp(&other.1.offset))?;
        (found.offset <= reach).then_some((road, found.point))
    }
}

impl Index<RoadId> for Network {
    type Output = Road;

    fn index(&self, road: RoadId) -> &Road {
        &self.roads[road.0]
    }
}

impl Index<WaypointId> for Network {
    type Output = Waypoint;

    fn index(&self, id: WaypointId) -> &Waypoint {
        &self[id.road].lanes[id.waypoint]
    }
}

pub(super) fn check_totals(roads: &[Arc<Road>]) -> Result<(), Problem> {
    check::at_most(roads.len(), limits::ROADS, "roads on a layout")?;
    check::at_most(roads.iter().map(|road| road.size()).sum(), limits::QUADS, "quads or nodes in all roads")?;
    check_length(roads.iter().map(|road| road.lanes.length).sum())
}

/// Beyond what the spacing of lanes allows for anyway.
fn swing(lanes: &Lanes, waypoint: u32) -> f64 {
    let (start, mut come, mut turn) = (lanes[waypoint].links[0].direction, 0.0, 0.0_f64);
    for (_, link) in lanes.along(LaneRoute { waypoint, seed: 0 }).take(WAYPOINTS_TRIED) {
        (come, turn) = (come + link.length, turn.max(start.distance(link.direction)));
        if come > BEND {
            break;
        }
    }
    (SWING * turn - 0.25).clamp(0.0, MOST_SWING)
}

fn leads_to(lanes: &Lanes, from: u32, to: u32, work: &mut Work) -> Result<bool, Problem> {
    let mut waiting = smallvec::SmallVec::<[_; 4]>::from_slice(&[(from, 0.0)]);
    while let Some((at, come)) = waiting.pop() {
        work.spend(1)?;
        if at == to {
            return Ok(true);
        }
        let onwards = lanes[at].links.iter().map(|link| (link.to, come + link.length));
        waiting.extend(onwards.filter(|&(next, come)| come <= SAME_LANE && next != from));
    }
    Ok(false)
}
