//! Which spans and scenery are where, seen from above.

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::scenery::Scenery;
use rstar::{
    RTree,
    primitives::{GeomWithData, Rectangle},
};

use super::{Area, EdgeId, PieceId, Track, footprint::Footprint, scenery};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum IndexItem {
    /// With the span's index on the edge.
    Span(EdgeId, usize),
    /// By its id.
    Scenery(Box<str>),
}

impl IndexItem {
    pub(crate) fn edge(&self) -> Option<EdgeId> {
        if let Self::Span(edge, _) = self { Some(*edge) } else { None }
    }
}

type Entry = GeomWithData<Rectangle<[f64; 2]>, IndexItem>;

/// It is apart from the track, whose copies have no use for it.
#[derive(Clone, Default)]
pub(crate) struct SpatialIndex(RTree<Entry>);

impl SpatialIndex {
    pub(crate) fn of(track: &Track) -> Self {
        let spans = track.pieces().flat_map(|(piece, _)| spans(track, piece));
        Self(RTree::bulk_load(spans.chain(track.scenery().map(block)).collect()))
    }

    pub(crate) fn of_pieces(track: &Track, pieces: impl Iterator<Item = PieceId>) -> Self {
        Self(RTree::bulk_load(pieces.flat_map(|piece| spans(track, piece)).collect()))
    }

    pub(crate) fn add_piece(&mut self, track: &Track, piece: PieceId) {
        spans(track, piece).for_each(|entry| self.0.insert(entry));
    }

    pub(crate) fn remove_piece(&mut self, track: &Track, piece: PieceId) {
        spans(track, piece).for_each(|entry| drop(self.0.remove(&entry)));
    }

    pub(crate) fn add_scenery(&mut self, scenery: &Scenery) {
        self.0.insert(block(scenery));
    }

    pub(crate) fn remove_scenery(&mut self, scenery: &Scenery) {
        self.0.remove(&block(scenery));
    }

    /// In an order that depends on the index's past.
    pub(crate) fn within(&self, area: Area) -> impl Iterator<Item = &IndexItem> {
        self.0.locate_in_envelope_intersecting(area).map(|entry| &entry.data)
    }

    /// Everything, the nearest first.
    pub(crate) fn around(&self, point: DVec3) -> impl Iterator<Item = &IndexItem> {
        self.0.nearest_neighbor_iter(point.xz().into()).map(|entry| &entry.data)
    }

    /// All that may overlap, both ways round.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [&IndexItem; 2]> {
        self.0.intersection_candidates_with_other_tree(&self.0).map(|(one, other)| [&one.data, &other.data])
    }
}

fn spans(track: &Track, piece: PieceId) -> impl Iterator<Item = Entry> {
    track
        .spans_of(piece)
        .map(|(edge, index)| entry(Footprint::of_span(track, (edge, index)), IndexItem::Span(edge, index)))
}

fn block(scenery: &Scenery) -> Entry {
    entry(scenery::footprint(scenery), IndexItem::Scenery(scenery.id.as_str().into()))
}

fn entry(footprint: Footprint, item: IndexItem) -> Entry {
    Entry::new(Rectangle::from_aabb(footprint.envelope()), item)
}
