//! One road: its quads, the graph over them, and the lanes that traffic follows. It never changes once it is made.

mod drawing;
mod graph;
mod lanes;
mod narrow_bends;
mod sections;
mod steering;
mod surface;

use std::sync::Arc;

use glam::DVec3;
use graph::Graph;
use highball_protocol::{
    Code, Problem, Vector, limits,
    roads::{self as wire, RoadGraph, RoadNode, RoadPlace},
};
pub(super) use lanes::{LaneRoute, Lanes, Waypoint, check_length, scramble};
pub(super) use steering::Follower;
use surface::Surface;

use crate::check::{self, Within, check_id};

const DEFAULT_SPEED_LIMIT: f64 = 14.0;

/// Start left, start right, end right, end left.
type Quad = [DVec3; 4];

fn centre(quad: &Quad) -> DVec3 {
    quad.iter().sum::<DVec3>() / 4.0
}

/// A road, ready to be driven on.
pub struct Road {
    /// By quads, with every default spelt out.
    pub(super) definition: Arc<wire::Road>,
    pub(super) graph: Graph,
    pub(super) lanes: Lanes,
    pub(super) surface: Surface,
    /// Pairs of waypoints in the bends at which two cars may be unable to pass.
    pub(super) narrow_bends: Vec<[u32; 2]>,
}

impl Road {
    pub(super) fn new(given: &wire::Road) -> Result<Self, Problem> {
        check_id(&given.obj_id).within("objId")?;
        check::optional_name("name", &given.name)?;
        let speed_limit =
            check::in_range("speedLimit", given.speed_limit.unwrap_or(DEFAULT_SPEED_LIMIT), limits::SPEED)?;
        let mut definition = as_quads(given)?;
        (definition.obj_id, definition.name) = (given.obj_id.clone(), given.name.clone());
        definition.speed_limit = Some(speed_limit);

        check::at_most(definition.quads.len(), limits::QUADS_PER_ROAD, "quads in a road")?;
        let quads = check::each("quads", &definition.quads, |_, quad| {
            quad.iter().try_for_each(|&corner| check::point(corner).map(drop)).map(|()| quad.map(DVec3::from))
        })?;
        let nodes = definition.nodes.get_or_insert_with(|| (0..quads.len() as u32).collect());
        check::at_most(nodes.len(), limits::QUADS_PER_ROAD, "nodes in a road").within("nodes")?;
        let exists = |_, &quad: &u32| {
            let detail = format!("there is no quad {quad}: there are {}, counted from 0", quads.len());
            quads.get(quad as usize).copied().ok_or_else(|| Problem::new(Code::BadGraph, detail))
        };
        let node_quads = check::each("nodes", nodes, exists)?;
        for (name, list) in [("invisible", &mut definition.invisible), ("avoided", &mut definition.avoided)] {
            check::each(name, list, exists)?;
            list.sort_unstable();
            list.dedup();
        }
        let count = nodes.len() as u32;
        let edges = definition.edges.get_or_insert_with(|| (0..count).map(|node| [node, (node + 1) % count]).collect());
        if given.reverse {
            edges.iter_mut().for_each(|edge| edge.reverse());
        }

        let graph = Graph::new(node_quads.iter().map(centre).collect(), edges)?;
        let is_avoided = |node: u32| definition.avoided.binary_search(&nodes[node as usize]).is_ok();
        let lanes = Lanes::new(&graph, &node_quads, is_avoided)?;
        let narrow_bends = narrow_bends::find(&lanes, graph.lap);
        Ok(Self { graph, lanes, narrow_bends, surface: Surface::new(node_quads), definition: Arc::new(definition) })
    }

    pub fn definition(&self) -> &wire::Road {
        &self.definition
    }

    pub(crate) fn id(&self) -> &str {
        &self.definition.obj_id
    }

    pub(super) fn speed_limit(&self) -> f64 {
        self.definition.speed_limit.unwrap_or(DEFAULT_SPEED_LIMIT)
    }

    /// The number of its quads or of its nodes, whichever is greater.
    pub(crate) fn size(&self) -> usize {
        self.definition.quads.len().max(self.graph.nodes.len())
    }

    pub fn describe(&self) -> RoadGraph {
        let wire::Road { obj_id, name, quads, invisible, nodes, .. } = self.definition().clone();
        let nodes = nodes.into_iter().flatten().zip(&self.graph.nodes);
        let nodes = nodes.map(|(quad, node)| RoadNode::new(quad, node.successors.to_vec(), node.distance));
        RoadGraph::new(obj_id, name, self.speed_limit(), self.graph.lap, quads, invisible, nodes.collect())
    }

    /// Where a quad is driven twice, the `previous` distance says which time this is.
    pub fn place_of(&self, point: Vector, previous: Option<f64>) -> Result<RoadPlace, Problem> {
        let point = check::point(point)?;
        previous.map(|previous| check::in_range("previous", previous, -1e12..=1e12)).transpose()?;
        let found = self.graph.locate(point, previous);
        Ok(RoadPlace::new(found.distance, found.point.into(), found.offset, self.surface.under(point).is_some()))
    }
}

fn as_quads(given: &wire::Road) -> Result<wire::Road, Problem> {
    let wire::Road { quads, nodes, edges, invisible, avoided, sections, points, width, two_way, .. } = given;
    let by_quads = !quads.is_empty() || nodes.is_some() || edges.is_some() || invisible.len() + avoided.len() > 0;
    match (by_quads, !sections.is_empty(), !points.is_empty() || width.is_some() || *two_way) {
        (true, false, false) => {
            let mut road = given.clone();
            road.reverse = false;
            Ok(road)
        }
        (false, true, false) => sections::connect(sections),
        (false, false, true) => drawing::through(points, *width, *two_way),
        _ => Err(Problem::new(Code::BadField, "a road is given by just one of `quads`, `sections` and `points`")),
    }
}

/// A road of nothing but these quads.
fn paved(quads: &[Quad]) -> wire::Road {
    let mut road = wire::Road::default();
    road.quads = quads.iter().map(|quad| quad.map(Vector::from)).collect();
    road
}
