//! The track as the cab needs it: lines to draw, and a graph to follow.
//!
//! Map coordinates are metres east, north and up. Every index in a plan is made here, and is valid for that plan.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, DVec3};
use highball_protocol::{
    Vector,
    jobs::Spot,
    scenery::Scenery,
    track::{self, Track},
};

/// A point this close to the line through its neighbours adds nothing to the picture.
const STRAIGHT_ENOUGH: f64 = 0.001;

pub(super) fn on_map([x, y, z]: Vector) -> DVec3 {
    DVec3::new(x, -z, y)
}

pub(super) fn from_above(point: Vector) -> DVec2 {
    on_map(point).truncate()
}

pub(super) fn off_map(point: DVec3) -> Vector {
    [point.x, point.z, -point.y]
}

pub(super) struct Plan {
    pub(super) edges: Vec<Edge>,
    edge_places: HashMap<String, usize>,
    nodes: Vec<Node>,
    /// From west to east.
    pub(super) switches: Vec<Switch>,
    /// In the order in which they were laid.
    pub(super) open_ends: Vec<OpenEnd>,
    pub(super) scenery: Vec<Scenery>,
    pub(super) bounds: Bounds,
}

pub(super) struct OpenEnd {
    pub(super) obj_id: String,
    pub(super) position: DVec3,
}

pub(super) struct Edge {
    pub(super) obj_id: String,
    pub(super) piece: String,
    /// From node A to node B; at least two.
    pub(super) points: Vec<DVec3>,
    pub(super) bounds: Bounds,
    pub(super) length: f64,
    /// Where a wagon just clears a turnout or a crossing.
    pub(super) fouling_points: Vec<DVec2>,
    pub(super) switch: Option<usize>,
    pub(super) access: Access,
    pub(super) layer: Option<String>,
    pub(super) is_tunnel: bool,
    nodes: [usize; 2],
}

/// Whether the switches, as they lie, lead to an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Access {
    Open,
    /// A route through a switch that lies another way.
    Closed,
    /// Plain track that only closed routes lead to.
    CutOff,
}

#[derive(Default)]
struct Node {
    neighbour: Option<usize>,
    /// Each edge here, taken so as to leave this node.
    ways_on: Vec<Way>,
}

/// An edge, and a direction along it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Way {
    pub(super) edge: usize,
    pub(super) a_to_b: bool,
}

pub(super) struct Switch {
    pub(super) obj_id: String,
    pub(super) state_names: Vec<String>,
    pub(super) middle: DVec2,
    pub(super) state: Option<u32>,
    /// The edges that each state opens.
    pub(super) routes: Vec<Vec<usize>>,
    pub(super) is_turntable: bool,
    /// Those in which a turntable's bridge points from node B of its edge to node A.
    pub(super) reversed_states: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub(super) min: DVec2,
    pub(super) max: DVec2,
}

impl Bounds {
    pub(super) fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let each = points.into_iter().map(|point| Self { min: point, max: point });
        each.reduce(|one, other| Self { min: one.min.min(other.min), max: one.max.max(other.max) }).unwrap_or_default()
    }

    pub(super) fn near(point: DVec2, reach: DVec2) -> Self {
        Self { min: point - reach, max: point + reach }
    }

    pub(super) fn holds(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    pub(super) fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// A line on the ground, with its bounds, so that it can be skipped when it is out of view.
pub(super) struct Polyline {
    pub(super) points: Vec<DVec2>,
    pub(super) bounds: Bounds,
}

impl Polyline {
    pub(super) fn new(points: Vec<DVec2>) -> Self {
        Self { bounds: Bounds::around(points.iter().copied()), points }
    }
}

impl Plan {
    pub(super) fn new(track: &Track) -> Self {
        let node_places: HashMap<_, _> = track.nodes.iter().map(|node| &node.obj_id).zip(0..).collect();
        let neighbour = |node: &track::Node| node_places.get(node.neighbour.as_ref()?).copied();
        let mut nodes: Vec<_> =
            track.nodes.iter().map(|node| Node { neighbour: neighbour(node), ways_on: Vec::new() }).collect();

        let (mut edges, mut edge_places) = (Vec::new(), HashMap::new());
        for edge in &track.edges {
            let (Some(&a), Some(&b)) = (node_places.get(&edge.node_a), node_places.get(&edge.node_b)) else { continue };
            nodes[a].ways_on.push(Way { edge: edges.len(), a_to_b: true });
            nodes[b].ways_on.push(Way { edge: edges.len(), a_to_b: false });
            edge_places.insert(edge.obj_id.clone(), edges.len());
            edges.push(Edge::new(edge, [a, b], track));
        }

        let mut switches: Vec<_> =
            track.switches.iter().map(|switch| Switch::new(switch, &edge_places, &edges)).collect();
        switches.sort_by(|one, other| one.middle.x.total_cmp(&other.middle.x));
        for (place, switch) in switches.iter().enumerate() {
            switch.routes.iter().flatten().for_each(|&edge| edges[edge].switch = Some(place));
        }
        let open = track.nodes.iter().filter(|node| node.neighbour.is_none());
        let open_ends =
            open.map(|node| OpenEnd { obj_id: node.obj_id.clone(), position: on_map(node.position) }).collect();
        let corners = edges.iter().flat_map(|edge| [edge.bounds.min, edge.bounds.max]);
        let bounds = Bounds::around(corners.chain(track.scenery.iter().map(|it| from_above(it.position))));
        Self { edges, edge_places, nodes, switches, open_ends, scenery: track.scenery.clone(), bounds }
    }

    pub(super) fn edge(&self, obj_id: &str) -> Option<&Edge> {
        Some(&self.edges[*self.edge_places.get(obj_id)?])
    }

    pub(super) fn edges_of(&self, spot: &Spot) -> impl Iterator<Item = &Edge> {
        spot.edges.iter().filter_map(|id| self.edge(id))
    }

    /// The layer of a switch's piece.
    pub(super) fn layer_of(&self, switch: &Switch) -> Option<&str> {
        self.edges[*switch.routes.iter().flatten().next()?].layer.as_deref()
    }

    /// The ways on from the far end of this one, open or not.
    pub(super) fn after(&self, way: Way) -> &[Way] {
        let end = self.edges[way.edge].nodes[usize::from(way.a_to_b)];
        self.nodes[end].neighbour.map_or(&[], |node| &self.nodes[node].ways_on)
    }

    pub(super) fn is_closed(&self, way: Way) -> bool {
        self.edges[way.edge].access == Access::Closed
    }

    pub(super) fn set_switches(&mut self, states: &BTreeMap<String, u32>) {
        let mut has_changed = false;
        for switch in &mut self.switches {
            let state = states.get(&switch.obj_id).copied();
            if state != switch.state {
                (switch.state, has_changed) = (state, true);
                let open = state.and_then(|state| switch.routes.get(state as usize));
                switch.routes.iter().flatten().for_each(|&edge| self.edges[edge].access = Access::Closed);
                open.into_iter().flatten().for_each(|&edge| self.edges[edge].access = Access::Open);
            }
        }
        if has_changed {
            self.find_cut_off_track();
        }
    }

    /// A closed route may be only a few dots long, so the siding behind it is dimmed too.
    fn find_cut_off_track(&mut self) {
        let mut seen: Vec<_> = self.edges.iter().map(|edge| edge.switch.is_some()).collect();
        for start in 0..self.edges.len() {
            if std::mem::replace(&mut seen[start], true) {
                continue;
            }
            let (mut stretch, mut entrances) = (vec![start], Vec::<Way>::new());
            let mut ends = vec![Way { edge: start, a_to_b: true }, Way { edge: start, a_to_b: false }];
            while let Some(end) = ends.pop() {
                for &way in self.after(end) {
                    if self.edges[way.edge].switch.is_some() {
                        entrances.push(way);
                    } else if !std::mem::replace(&mut seen[way.edge], true) {
                        stretch.push(way.edge);
                        ends.push(way);
                    }
                }
            }
            let is_cut_off = !entrances.is_empty() && entrances.iter().all(|&way| self.is_closed(way));
            let access = if is_cut_off { Access::CutOff } else { Access::Open };
            stretch.into_iter().for_each(|edge| self.edges[edge].access = access);
        }
    }
}

impl Edge {
    /// The points between two distances from node A, which may be in either order.
    pub(super) fn between(&self, one: f64, other: f64) -> Vec<DVec3> {
        let (mut points, mut start) = (Vec::new(), 0.0);
        for [from, to] in self.points.array_windows() {
            let length = from.distance(*to);
            let [near, far] = [one.min(other), one.max(other)].map(|ess| ((ess - start) / length).clamp(0.0, 1.0));
            if near < far {
                points.extend([near, far].map(|part| from.lerp(*to, part)));
            }
            start += length;
        }
        points
    }

    fn new(edge: &track::Edge, nodes: [usize; 2], track: &Track) -> Self {
        let ends = nodes.map(|node| track.nodes[node].position);
        let samples = edge.geometry.as_ref().map(|geometry| geometry.track_coordinates.as_slice());
        let points = simplify(samples.filter(|samples| samples.len() >= 2).unwrap_or(&ends));
        let bounds = Bounds::around(points.iter().map(|point| point.truncate()));
        let fouling_points = edge.fouling_points.iter().map(|&ess| along(&points, ess).truncate()).collect();
        Self {
            obj_id: edge.obj_id.clone(),
            piece: edge.piece.clone(),
            points,
            bounds,
            length: edge.length,
            fouling_points,
            switch: None,
            access: Access::Open,
            layer: edge.layer.clone(),
            is_tunnel: edge.tunnel,
            nodes,
        }
    }

    pub(super) fn middle(&self) -> DVec2 {
        self.at(self.length / 2.0).truncate()
    }

    pub(super) fn at(&self, ess: f64) -> DVec3 {
        along(&self.points, ess)
    }

    /// The ess of the place that is nearest to a point, seen from above.
    pub(super) fn nearest(&self, point: DVec2) -> f64 {
        let mut passed = 0.0;
        let places = self.points.array_windows().map(|[from, to]| {
            let (offset, run) = (point - from.truncate(), (to - from).truncate());
            let part = (offset.dot(run) / run.length_squared().max(f64::EPSILON)).clamp(0.0, 1.0);
            let ess = passed + part * from.distance(*to);
            passed += from.distance(*to);
            (offset.distance(run * part), ess)
        });
        places.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(0.0, |(_, ess)| ess.min(self.length))
    }
}

impl Switch {
    fn new(switch: &track::Switch, edge_places: &HashMap<String, usize>, edges: &[Edge]) -> Self {
        let places = |ids: &Vec<String>| ids.iter().filter_map(|id| edge_places.get(id).copied()).collect();
        let routes: Vec<Vec<usize>> = switch.open_edges.iter().map(places).collect();
        let bounds =
            Bounds::around(routes.iter().flatten().flat_map(|&edge| [edges[edge].bounds.min, edges[edge].bounds.max]));
        let middle = bounds.min.midpoint(bounds.max);
        Self {
            obj_id: switch.obj_id.clone(),
            state_names: switch.state_names.clone(),
            middle,
            state: None,
            routes,
            is_turntable: switch.turntable,
            reversed_states: switch.reversed_states.clone(),
        }
    }
}

/// The point this far along a line, or its end.
fn along(points: &[DVec3], mut distance: f64) -> DVec3 {
    for [from, to] in points.array_windows() {
        if distance <= from.distance(*to) {
            return from.move_towards(*to, distance);
        }
        distance -= from.distance(*to);
    }
    points.last().copied().unwrap_or_default()
}

fn simplify(samples: &[Vector]) -> Vec<DVec3> {
    let mut points: Vec<DVec3> = Vec::new();
    for point in samples.iter().copied().map(on_map) {
        if let [.., before, last] = points[..]
            && (last - before).cross((point - before).normalize_or(DVec3::Z)).length() < STRAIGHT_ENOUGH
        {
            points.pop();
        }
        points.push(point);
    }
    points
}
