//! Turns each type of piece in a document into the one form that the track is built from.

use std::f64::consts::FRAC_PI_6;

use glam::DVec3;
use highball_protocol::{
    Code, Problem, Vector,
    document::{General, GeneralEdge, Path, Piece, Section, Turnout},
    limits, obj_id,
};

use crate::{
    check::{self, Within, check_id, each},
    geometry::{Curve, Span, level_frame, path::smooth_curve, rails::PathRails, spirals},
};

/// A piece that is sound in itself. Nodes and edges are referred to by their index in it.
pub(super) struct Blueprint {
    pub(super) nodes: Vec<NodePlan>,
    pub(super) edges: Vec<EdgePlan>,
    pub(super) states: Vec<StatePlan>,
}

pub(super) struct NodePlan {
    pub(super) obj_id: String,
    pub(super) position: DVec3,
    pub(super) neighbour: Option<Neighbour>,
}

pub(super) struct Neighbour {
    pub(super) obj_id: String,
    /// Where in the piece's JSON it was named.
    pub(super) field: String,
}

pub(super) struct EdgePlan {
    pub(super) obj_id: String,
    pub(super) nodes: [usize; 2],
    pub(super) curve: Curve,
}

pub(super) struct StatePlan {
    pub(super) name: String,
    pub(super) edges: Vec<usize>,
}

impl Blueprint {
    pub(super) fn of(piece: &Piece) -> Result<Self, Problem> {
        check_id(piece.obj_id()).within("objId")?;
        let settings = piece.settings();
        check::look(settings.look)?;
        check::optional_name("name", &settings.name)?;
        check::optional_name("layer", &settings.layer)?;
        settings.speed_limit.map(|limit| check::in_range("speedLimit", limit, limits::SPEED)).transpose()?;
        let blueprint = match piece {
            Piece::Section(piece) => section(piece),
            Piece::Helix(piece) => {
                let curve = Curve::new(spirals::helix(piece)?, piece.track_element_length)?;
                plain(&piece.obj_id, curve, [&piece.neighbour_a, &piece.neighbour_b])
            }
            Piece::Easement(piece) => {
                let curve = Curve::new(spirals::easement(piece)?, piece.track_element_length)?;
                plain(&piece.obj_id, curve, [&piece.neighbour_a, &piece.neighbour_b])
            }
            Piece::Path(piece) => path(piece),
            Piece::TurnoutLeft(piece) => turnout(piece, -1.0),
            Piece::TurnoutRight(piece) => turnout(piece, 1.0),
            Piece::General(piece) => general(piece),
            _ => Err(Problem::new(Code::BadField, "this type of piece cannot be built").within("type")),
        }?;
        check::in_range("state", settings.state.into(), 0.0..=(blueprint.states.len() - 1) as f64)?;
        blueprint.check_states()?;
        Ok(blueprint)
    }

    fn check_states(&self) -> Result<(), Problem> {
        let mut is_ever_open = vec![false; self.edges.len()];
        for (index, state) in self.states.iter().enumerate() {
            let mut is_served = vec![false; self.nodes.len()];
            for &edge in &state.edges {
                is_ever_open[edge] = true;
                for node in self.edges[edge].nodes {
                    if std::mem::replace(&mut is_served[node], true) {
                        let node = &self.nodes[node].obj_id;
                        let detail = format!("state {index} opens two ways at {node}; give each a state of its own");
                        return Err(Problem::new(Code::BadState, detail).within("states"));
                    }
                }
            }
        }
        let Some(edge) = is_ever_open.iter().position(|open| !open) else { return Ok(()) };
        Err(Problem::new(Code::BadState, format!("no state opens {}", self.edges[edge].obj_id)).within("states"))
    }
}

/// A node of any but a general piece, whose neighbour has a field named after it.
fn named_node(piece: &str, name: &str, position: DVec3, neighbour: &Option<String>) -> NodePlan {
    let neighbour = neighbour.clone().map(|obj_id| Neighbour { obj_id, field: format!("neighbour{name}") });
    NodePlan { obj_id: obj_id::join(piece, name), position, neighbour }
}

fn everything_open(edges: usize) -> Vec<StatePlan> {
    vec![StatePlan { name: String::new(), edges: (0..edges).collect() }]
}

fn abi(a: DVec3, i: Option<Vector>, b: DVec3, normals: [Option<Vector>; 2]) -> Result<Span, Problem> {
    let up = |field, normal: Option<Vector>| normal.map_or(Ok(DVec3::Y), |normal| check::vector(field, normal));
    let i = i.map(|i| check::vector("vectorI", i)).transpose()?;
    Span::through(a, i, b)?.banked(up("normalA", normals[0])?, up("normalB", normals[1])?)
}

fn section(piece: &Section) -> Result<Blueprint, Problem> {
    let (a, b) = (check::vector("vectorA", piece.vector_a)?, check::vector("vectorB", piece.vector_b)?);
    let span = abi(a, piece.vector_i, b, [piece.normal_a, piece.normal_b])?;
    let curve = Curve::new([span], piece.track_element_length)?;
    Ok(between(&piece.obj_id, [a, b], curve, [&piece.neighbour_a, &piece.neighbour_b]))
}

fn path(piece: &Path) -> Result<Blueprint, Problem> {
    let (id, rails) = (&piece.obj_id, PathRails::of(piece)?);
    let curve = smooth_curve(&rails, piece.track_element_length)?;
    let ends = [0, if rails.is_closed() { 0 } else { piece.points.len() - 1 }].map(|index| piece.points[index].into());
    let neighbours = [&piece.neighbour_a, &piece.neighbour_b];
    if !rails.is_closed() {
        return Ok(between(id, ends, curve, neighbours));
    }
    let own = ["B", "A"].map(|name| Some(obj_id::join(id, name)));
    if neighbours.into_iter().zip(&own).any(|(named, own)| named.is_some() && named != own) {
        let detail = "this path is closed, so it can join no other track; a last section at its last point opens it";
        return Err(Problem::new(Code::JointConflict, detail).within("sections"));
    }
    Ok(between(id, ends, curve, own.each_ref()))
}

/// A piece whose nodes are wherever its curve ends.
fn plain(id: &str, curve: Curve, neighbours: [&Option<String>; 2]) -> Result<Blueprint, Problem> {
    let ends = [curve.position(0.0), check::point(curve.position(curve.length()).to_array())?];
    Ok(between(id, ends, curve, neighbours))
}

fn between(id: &str, [a, b]: [DVec3; 2], curve: Curve, neighbours: [&Option<String>; 2]) -> Blueprint {
    Blueprint {
        nodes: vec![named_node(id, "A", a, neighbours[0]), named_node(id, "B", b, neighbours[1])],
        edges: vec![EdgePlan { obj_id: id.to_owned(), nodes: [0, 1], curve }],
        states: everything_open(1),
    }
}

/// `side` is 1 for right and -1 for left. The turnout is rigid: all its ends have the same normal.
fn turnout(piece: &Turnout, side: f64) -> Result<Blueprint, Problem> {
    let id = &piece.obj_id;
    let (a, b0) = (check::vector("vectorA", piece.vector_a)?, check::vector("vectorB0", piece.vector_b0)?);
    if piece.radius <= 0.0 {
        return Err(Problem::new(Code::BadRadius, format!("R must be above 0, not {:?}", piece.radius)).within("R"));
    }
    let radius = check::in_range("R", piece.radius, 0.01..=limits::COORDINATE)?;
    let straight = Span::through(a, None, b0)?;
    let along = straight.centre_line(0.0).1;
    let (up, right) = level_frame(along);
    let curve = Span::arc(a, along, right * side, radius, FRAC_PI_6)?.banked(up, up)?;
    let b1 = check::vector("R", curve.centre_line(curve.length()).0.to_array())?;

    let edge = |index: usize, span| {
        Curve::new([span], None).map(|curve| EdgePlan { obj_id: obj_id::join(id, index), nodes: [0, index + 1], curve })
    };
    let state = |index: usize, name: &str| StatePlan { name: name.to_owned(), edges: vec![index] };
    Ok(Blueprint {
        nodes: vec![
            named_node(id, "A", a, &piece.neighbour_a),
            named_node(id, "B0", b0, &piece.neighbour_b0),
            named_node(id, "B1", b1, &piece.neighbour_b1),
        ],
        edges: vec![edge(0, straight)?, edge(1, curve)?],
        states: vec![state(0, "straight"), state(1, "curve")],
    })
}

fn general(piece: &General) -> Result<Blueprint, Problem> {
    check::at_most(piece.nodes.len(), limits::NODES_PER_PIECE, "nodes in a piece").within("nodes")?;
    check::at_most(piece.edges.len(), limits::EDGES_PER_PIECE, "edges in a piece").within("edges")?;
    check::at_most(piece.states.len(), limits::STATES_PER_PIECE, "states in a piece").within("states")?;
    check::optional_name("description", &piece.description)?;
    check::field("edges", !piece.edges.is_empty(), "a piece needs at least one edge")?;
    let node_names = Names::new("nodes", piece.nodes.iter().map(|node| node.name.as_str()))?;
    let edge_names = Names::new("edges", piece.edges.iter().map(|edge| edge.name.as_str()))?;

    let nodes = each("nodes", &piece.nodes, |index, node| {
        let neighbour = |obj_id| Neighbour { obj_id, field: format!("nodes[{index}].neighbour") };
        Ok(NodePlan {
            obj_id: obj_id::join(&piece.obj_id, &node.name),
            position: check::vector("position", node.position)?,
            neighbour: node.neighbour.clone().map(neighbour),
        })
    })?;
    let edges = each("edges", &piece.edges, |_, edge| {
        let a = node_names.find(&edge.node_a, Code::UnknownNode).within("nodeA")?;
        let b = node_names.find(&edge.node_b, Code::UnknownNode).within("nodeB")?;
        let curve = chain(edge, nodes[a].position, nodes[b].position)?;
        Ok(EdgePlan { obj_id: obj_id::join(&piece.obj_id, &edge.name), nodes: [a, b], curve })
    })?;
    let states = each("states", &piece.states, |index, state| {
        check::optional_name("name", &state.name)?;
        let edges = each("edges", &state.edges, |_, name| edge_names.find(name, Code::UnknownEdge))?;
        Ok(StatePlan { name: state.name.clone().unwrap_or_else(|| index.to_string()), edges })
    })?;
    let states = if states.is_empty() { everything_open(edges.len()) } else { states };
    let is_as_long = |edge: usize| (edges[edge].curve.length() / edges[0].curve.length() - 1.0).abs() <= 0.1;
    let is_bridge = |state: &StatePlan| matches!(state.edges[..], [only] if is_as_long(only));
    if piece.turntable && !states.iter().all(is_bridge) {
        let detail = "each state of a turntable opens one edge, and all are equally long within a tenth";
        return Err(Problem::new(Code::BadState, detail).within("states"));
    }
    Ok(Blueprint { nodes, edges, states })
}

fn chain(edge: &GeneralEdge, a: DVec3, b: DVec3) -> Result<Curve, Problem> {
    if edge.arcs.is_empty() {
        return Curve::new([Span::through(a, None, b)?], edge.track_element_length);
    }
    check::at_most(edge.arcs.len(), limits::ARCS_PER_EDGE, "arcs in an edge").within("arcs")?;
    let mut end = a;
    let spans = each("arcs", &edge.arcs, |_, arc| {
        let start = std::mem::replace(&mut end, check::vector("vectorB", arc.vector_b)?);
        abi(start, arc.vector_i, end, [arc.normal_a, arc.normal_b])
    })?;
    if end.distance(b) > limits::JOINT_GAP {
        let detail = format!("the last arc ends {:.3} m from node {}", end.distance(b), edge.node_b);
        return Err(Problem::new(Code::JointGap, detail).within("arcs"));
    }
    Curve::new(spans, edge.track_element_length)
}

/// The names of a general piece's nodes, or of its edges.
struct Names<'a> {
    list: &'static str,
    names: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn new(list: &'static str, names: impl Iterator<Item = &'a str>) -> Result<Self, Problem> {
        let names: Vec<_> = names.collect();
        each(list, &names, |index, &name| {
            check_id(name).within("name")?;
            if names[..index].contains(&name) || obj_id::piece_of_switch(&obj_id::join("piece", name)).is_some() {
                return Err(Problem::new(Code::DuplicateId, format!("the name {name} is taken")).within("name"));
            }
            Ok(())
        })?;
        Ok(Self { list, names })
    }

    fn find(&self, name: &str, missing: Code) -> Result<usize, Problem> {
        let detail = || format!("none of this piece's {} is named \"{name}\"", self.list);
        self.names.iter().position(|&each| each == name).ok_or_else(|| Problem::new(missing, detail()))
    }
}
