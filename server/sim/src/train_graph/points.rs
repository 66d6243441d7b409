//! The track as points a few metres apart, each linked to the next. Long edges and short ones are then all alike.

use glam::DVec3;
use rstar::{RTree, primitives::GeomWithData};
use smallvec::SmallVec;

use crate::track::{EdgeId, NodeId, Track};

/// In metres. It is more on a layout that would otherwise have too many.
const SPACING: f64 = 5.0;
const MOST_POINTS: f64 = 50_000.0;

/// An index in [`Points`].
pub(super) type PointId = usize;

pub(super) struct Point {
    pub(super) position: DVec3,
    direction: DVec3,
    /// At a joint, one of those that meet there.
    pub(super) edge: EdgeId,
    /// Each with its distance, in metres.
    pub(super) links: SmallVec<[(PointId, f64); 2]>,
}

#[derive(derive_more::Deref)]
pub(super) struct Points {
    #[deref]
    points: Vec<Point>,
    /// By slot: an edge's points, from node A to node B.
    by_edge: Vec<Vec<PointId>>,
    tree: RTree<GeomWithData<[f64; 3], PointId>>,
    spacing: f64,
}

impl Points {
    pub(super) fn of(track: &Track) -> Self {
        let spacing = SPACING.max(track.edges().map(|(_, edge)| edge.length.si()).sum::<f64>() / MOST_POINTS);
        let [_, nodes, edges] = track.bounds();
        let (mut points, mut by_edge, mut joints) = (Vec::new(), vec![Vec::new(); edges], vec![None; nodes]);
        let joint = |node: NodeId| track[node].neighbour.map_or(node, |other| other.min(node)).slot();
        // As laid and not by slot, so that a reload gives the same graph.
        for id in track.pieces_as_laid().into_iter().flat_map(|piece| track[piece].edges.iter().copied()) {
            let (edge, own) = (&track[id], &mut by_edge[id.slot()]);
            let steps = (edge.length.si() / spacing).ceil().max(1.0) as usize;
            let length = edge.curve.length() / steps as f64;
            for step in 0..=steps {
                let mut add = || {
                    let sample = edge.curve.at((length * step as f64).min(edge.curve.length()));
                    points.push(Point {
                        position: sample.position,
                        direction: sample.along,
                        edge: id,
                        links: SmallVec::new(),
                    });
                    points.len() - 1
                };
                let node = [(0, edge.node_a), (steps, edge.node_b)].into_iter().find(|(end, _)| *end == step);
                let point = match node {
                    Some((_, node)) => *joints[joint(node)].get_or_insert_with(add),
                    None => add(),
                };
                if let Some(&last) = own.last() {
                    points[point].links.push((last, length));
                    points[last].links.push((point, length));
                }
                own.push(point);
            }
        }
        let entries = points.iter().enumerate().map(|(id, point)| GeomWithData::new(point.position.to_array(), id));
        Self { tree: RTree::bulk_load(entries.collect()), points, by_edge, spacing }
    }

    pub(super) fn on(&self, edge: EdgeId) -> &[PointId] {
        &self.by_edge[edge.slot()]
    }

    /// Those of an edge from one ess to another. There is always one.
    pub(super) fn between(&self, track: &Track, edge: EdgeId, [from, to]: [f64; 2]) -> &[PointId] {
        let all = self.on(edge);
        let index = |ess: f64| ((ess / track[edge].length.si()).clamp(0.0, 1.0) * (all.len() - 1) as f64).round();
        &all[index(from) as usize..=index(to) as usize]
    }

    /// On track that runs in that direction or against it. Nothing if the track there has been lifted.
    pub(super) fn nearest(&self, position: DVec3, direction: DVec3) -> Option<PointId> {
        let distance = |id: PointId| self[id].position.distance(position);
        let misfit = |id: PointId| distance(id) + 2.0 * self.spacing * self[id].direction.cross(direction).y.abs();
        let near = self.tree.nearest_neighbor_iter(position.to_array()).map(|entry| entry.data).take(6);
        near.filter(|&id| distance(id) < 2.0 * self.spacing)
            .min_by(|&one, &other| misfit(one).total_cmp(&misfit(other)))
    }

    /// Whether a train has to change direction, to go by three points in turn.
    pub(super) fn is_reversal(&self, three: [PointId; 3]) -> bool {
        let [before, at, after] = three.map(|id| self[id].position);
        (at - before).dot(after - at) < 0.0
    }

    /// Of two that are linked.
    pub(super) fn distance(&self, one: PointId, other: PointId) -> f64 {
        self[one].links.iter().find(|(id, _)| *id == other).map_or(0.0, |(_, distance)| *distance)
    }
}
