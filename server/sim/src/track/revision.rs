//! How edited track differs from the track that it was made from.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{building::TrackChange, scenery::Scenery};

use super::{EdgeId, NodeId, PieceId, Track};

/// Pieces, or a piece and scenery, that overlapped before one of them was lifted, and may again.
pub(crate) type Tolerated = BTreeSet<[String; 2]>;

/// A slot may be used again within one revision, so it matters which of the two tracks an id belongs to.
#[derive(Clone, Default)]
pub(crate) struct Revision {
    pub(crate) track: Track,
    /// In the old track, by ordinal.
    pub(crate) lifted: BTreeMap<u64, PieceId>,
    /// In the new track, by ordinal.
    pub(crate) laid: BTreeMap<u64, PieceId>,
    pub(crate) removed_scenery: Vec<Scenery>,
    pub(crate) added_scenery: Vec<Scenery>,
    pub(crate) tolerated: Tolerated,
    /// Whether track has been laid again beside where it was.
    pub(crate) is_realigned: bool,
    /// Edges whose fouls may have changed. Some may have been lifted since.
    pub(crate) refouled: BTreeSet<EdgeId>,
    /// Near the open end from which a builder would go on.
    pub(crate) far_end: Option<DVec3>,
}

impl Revision {
    /// Whether a piece of the old track is in the new one too, where it has the same ids.
    pub(crate) fn keeps(&self, old: &Track, piece: PieceId) -> bool {
        old.piece(piece).is_some_and(|piece| !self.lifted.contains_key(&piece.ordinal))
    }

    /// The nodes that stay, and have gained or lost a neighbour.
    pub(crate) fn rejoined(&self, old: &Track) -> Vec<NodeId> {
        let lost = self.lifted.values().flat_map(|&piece| &old[piece].nodes).filter_map(|&node| old[node].neighbour);
        let new_nodes = self.laid.values().flat_map(|&piece| &self.track[piece].nodes);
        let gained = new_nodes.filter_map(|&node| self.track[node].neighbour);
        let gained = gained.filter(|&node| self.track[self.track[node].piece].ordinal < old.laid);
        let mut seen = BTreeSet::new();
        lost.filter(|&node| self.keeps(old, old[node].piece)).chain(gained).filter(|&node| seen.insert(node)).collect()
    }

    /// The edges that stay, and whose fouls or fouling points may have changed.
    pub(crate) fn disturbed(&self, old: &Track) -> BTreeSet<EdgeId> {
        let at_joints = self.rejoined(old).into_iter().flat_map(|node| &old[node].exits).map(|exit| exit.edge);
        let stays = |edge: &EdgeId| old.edge(*edge).is_some_and(|edge| self.keeps(old, edge.piece));
        self.refouled.iter().copied().filter(stays).chain(at_joints).collect()
    }

    /// A measure of what it takes to describe.
    pub(crate) fn size(&self) -> usize {
        let laid = Vec::from_iter(self.laid.values().copied());
        self.track.elements(&laid) + self.lifted.len() + self.removed_scenery.len() + self.added_scenery.len()
    }

    pub(crate) fn describe(&self, old: &Track) -> TrackChange {
        let (track, laid, rejoined) = (&self.track, Vec::from_iter(self.laid.values().copied()), self.rejoined(old));
        let mut change = TrackChange::new(track.describe_pieces(&laid, true));
        change.added.scenery = self.added_scenery.clone();
        change.removed = self.lifted.values().map(|&piece| old[piece].obj_id().to_owned()).collect();
        change.removed_scenery = self.removed_scenery.iter().map(|scenery| scenery.id.clone()).collect();
        change.joints = rejoined.iter().map(|&node| (track[node].obj_id.clone(), track.neighbour_name(node))).collect();
        for edge in self.disturbed(old) {
            let points = Some(track.describe_fouling(edge)).filter(|points| *points != old.describe_fouling(edge));
            change.fouling_points.extend(points.map(|points| (track[edge].obj_id.clone(), points)));
        }

        let nodes = rejoined.iter().chain(laid.iter().flat_map(|&piece| &track[piece].nodes)).map(|&node| &track[node]);
        let mut open: Vec<_> = nodes.filter(|node| node.neighbour.is_none()).collect();
        if let Some(far_end) = self.far_end {
            open.sort_by_key(|node| node.position.xz().distance(far_end.xz()) > 0.01);
        }
        change.open_ends = open.into_iter().map(|node| node.obj_id.clone()).collect();
        change
    }
}
