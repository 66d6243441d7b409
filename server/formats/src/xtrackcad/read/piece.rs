//! Makes a piece of a plan from drawn track: finds the endpoints of each route, and turns positions into switch states.

use std::collections::HashMap;

use glam::DVec2;
use highball_protocol::{Code, document::Settings, limits};

use super::{
    body::Endpoint,
    record::obj_id,
    track::{Position, REACH, Track},
};
use crate::{
    report::Report,
    xtrackcad::plan::{Node, Path, Piece, Route, State, WIDEST_GAP},
};

const RELAID: &str = "track that runs backwards or has no length was laid along its bearings";
const SPLIT_POSITION: &str = "positions that open two routes at one end were split into several switch states";

/// Healing may halve a route, which must then still be long enough for an edge.
const SHORTEST_ROUTE_METRES: f64 = 4.0 * *limits::EDGE_LENGTH.start();

/// For each endpoint, its node, if any route ends there.
pub(super) type EndpointNodes = Vec<Option<usize>>;

pub(super) fn lay(track: &Track, metres_per_inch: f64, report: &mut Report) -> (Piece, EndpointNodes) {
    let mut nodes = Nodes { of_endpoint: vec![None; track.endpoints.len()], placed: Vec::new() };
    let mut routes = Vec::with_capacity(track.drawing.routes.len());
    for drawn in &track.drawing.routes {
        let relaid = relaid(drawn, &track.endpoints, SHORTEST_ROUTE_METRES / metres_per_inch);
        if relaid.is_some() {
            report.remark(Code::Adjusted, RELAID, track.line);
        }
        routes.push(nodes.route(relaid.unwrap_or_else(|| (drawn.clone(), reached_endpoints(drawn, &track.endpoints)))));
    }
    let (mut states, mut state) = states(track, &routes, report);
    let (description, is_turntable) = (track.drawing.description.clone(), track.drawing.is_turntable);
    if is_turntable {
        (states, state) = turntable_states(states, state, &routes);
    }
    let Nodes { of_endpoint, mut placed } = nodes;
    for (endpoint, node) in track.endpoints.iter().zip(&of_endpoint) {
        node.inspect(|&node| placed[node].height = endpoint.height);
    }
    let name = track.endpoints.iter().find_map(|endpoint| endpoint.station.clone());
    let settings = Settings { name, tunnel: track.is_hidden, state: state as u32, ..Settings::default() };
    let piece = Piece { obj_id: obj_id(track.id), description, nodes: placed, routes, states, settings, is_turntable };
    (piece, of_endpoint)
}

/// A turntable's bridge can lie along each route either way round. The states go clockwise, and are named by bearing.
fn turntable_states(states: Vec<State>, selected: usize, routes: &[Route]) -> (Vec<State>, usize) {
    let mut turned = Vec::new();
    for (index, state) in states.into_iter().enumerate() {
        let along = routes[state.routes[0]].path.tips()[1].1;
        for (is_reversed, along) in [(false, along), (true, -along)] {
            let bearing = libm::atan2(along.x, along.y).to_degrees().rem_euclid(360.0);
            let name = Some(format!("{}°", bearing.round() as u32 % 360));
            let state = State { name, routes: state.routes.clone(), is_reversed };
            turned.push((bearing, state, index == selected && !is_reversed));
        }
    }
    turned.sort_by(|one, other| one.0.total_cmp(&other.0));
    let selected = turned.iter().position(|(.., is_selected)| *is_selected).unwrap_or(0);
    (turned.into_iter().map(|(_, state, _)| state).collect(), selected)
}

/// A path, and the endpoints at its start and its end. Where there is none, the track just stops.
type Reaching = (Path, [Option<usize>; 2]);

/// Where two tracks overlap, XTrackCAD joins them by a straight that runs against its own bearings. Such a piece, or one
/// with no length, becomes a stub that points the right way, and healing brings its neighbours to it.
fn relaid(path: &Path, endpoints: &[Endpoint], shortest: f64) -> Option<Reaching> {
    let length = path.length();
    let (along, reached) = match endpoints {
        [first, second] if length <= WIDEST_GAP && is_overlap(path, [first, second]) => (second.outward, true),
        _ if length >= shortest => return None,
        _ => (endpoints.first().map_or(DVec2::X, |first| -first.outward), false),
    };
    let (middle, half) = (path.start().midpoint(path.end()), along * shortest / 2.0);
    let stub = Path::straight(middle - half, middle + half);
    let ends = if reached { [Some(0), Some(1)] } else { reached_endpoints(&stub, endpoints) };
    Some((stub, ends))
}

fn is_overlap(path: &Path, endpoints: [&Endpoint; 2]) -> bool {
    let runs_against = |(endpoint, (tip, leaving)): (&Endpoint, (DVec2, DVec2))| {
        endpoint.position.distance(tip) < 1e-6 && endpoint.outward.dot(leaving) < 0.0
    };
    endpoints.into_iter().zip(path.tips()).all(runs_against)
}

/// Both tips of a very short route, or of a circle, are near both endpoints, so direction counts before distance.
fn reached_endpoints(path: &Path, endpoints: &[Endpoint]) -> [Option<usize>; 2] {
    let best = |(tip, leaving): (DVec2, DVec2), taken: Option<usize>| {
        let candidates = endpoints.iter().enumerate().filter(|(index, _)| Some(*index) != taken);
        candidates
            .filter(|(_, endpoint)| endpoint.position.distance_squared(tip) <= REACH * REACH)
            .map(|(index, endpoint)| (endpoint.misfit(tip, leaving), index))
            .min_by(|one, other| one.0.total_cmp(&other.0))
    };
    let [start, end] = path.tips();
    let ends = match (best(start, None), best(end, None)) {
        (Some(one), Some(other)) if one.1 == other.1 && one.0 <= other.0 => [Some(one), best(end, Some(one.1))],
        (Some(one), Some(other)) if one.1 == other.1 => [best(start, Some(other.1)), Some(other)],
        (one, other) => [one, other],
    };
    ends.map(|found| found.map(|(_, index)| index))
}

struct Nodes {
    of_endpoint: EndpointNodes,
    placed: Vec<Node>,
}

impl Nodes {
    /// Routes run from the earlier endpoint to the later one or to a dead end, which puts a turnout's points at A.
    fn route(&mut self, (path, [start, end]): Reaching) -> Route {
        let rank = |endpoint: Option<usize>| endpoint.unwrap_or(usize::MAX);
        let (path, start, end) =
            if rank(start) <= rank(end) { (path, start, end) } else { (path.reversed(), end, start) };
        Route { nodes: [self.node(start, path.start()), self.node(end, path.end())], path }
    }

    /// A node lies at the tip of its first route, so that a piece with one route keeps its shape exactly.
    fn node(&mut self, endpoint: Option<usize>, tip: DVec2) -> usize {
        let new = self.placed.len();
        let node = endpoint.map_or(new, |endpoint| *self.of_endpoint[endpoint].get_or_insert(new));
        if node == new {
            self.placed.push(Node { position: tip, height: None, outward: None });
        }
        node
    }
}

/// The distinct states, and the index of the selected one. A selection that the piece lacks means its first.
fn states(track: &Track, routes: &[Route], report: &mut Report) -> (Vec<State>, usize) {
    let (mut states, mut selected) = (Vec::new(), 0);
    let mut known = HashMap::new();
    for (index, position) in track.drawing.positions.iter().enumerate() {
        let sets = compatible_sets(position, routes);
        if sets.len() > 1 {
            report.remark(Code::Adjusted, SPLIT_POSITION, track.line);
        }
        for (rank, routes) in sets.into_iter().enumerate() {
            let state = *known.entry(routes.clone()).or_insert_with(|| {
                states.push(State { name: position.name.clone(), routes, is_reversed: false });
                states.len() - 1
            });
            if index == track.drawing.selected && rank == 0 {
                selected = state;
            }
        }
    }
    (states, selected)
}

/// The position's routes, in sets within which no two share a node. Nearly always there is one set.
fn compatible_sets(position: &Position, routes: &[Route]) -> Vec<Vec<usize>> {
    let mut sets = vec![Vec::new()];
    let mut first_free: HashMap<usize, usize> = HashMap::new();
    for &route in &position.routes {
        let nodes = routes[route].nodes;
        let set = nodes.iter().filter_map(|node| first_free.get(node).copied()).max().unwrap_or(0);
        first_free.extend(nodes.map(|node| (node, set + 1)));
        sets.resize(sets.len().max(set + 1), Vec::new());
        sets[set].push(route);
    }
    sets
}
