//! Looks for what a draft's new track and scenery run through.

use std::mem;

use highball_protocol::{Code, Problem, limits};

use super::{Draft, allowance};
use crate::track::{Area, EdgeId, IndexItem, NodeId, PieceId, Revision, SpatialIndex, Track};

/// Two spans that run through each other, and the ess on each. The first is new.
#[derive(Clone, Copy)]
pub(crate) struct Collision {
    pub(crate) edges: [EdgeId; 2],
    pub(crate) ess: [f64; 2],
}

impl Draft<'_> {
    /// Old and new, in an order that does not depend on either index's past. What is being put back is clear of the
    /// track that it stood beside, so that is left out.
    pub(super) fn items_within(&mut self, area: Area) -> Result<Vec<IndexItem>, Problem> {
        let mut items = Vec::new();
        for item in self.old_index.within(area) {
            self.work.spend(1)?;
            let counts = match item {
                IndexItem::Span(edge, _) => {
                    let ordinal = self.old.piece_of(*edge).ordinal;
                    self.since.is_none_or(|since| ordinal >= since) && !self.lifted.contains_key(&ordinal)
                }
                IndexItem::Scenery(id) => self.track.find_scenery(id).ok() == self.old.find_scenery(id).ok(),
            };
            items.extend(counts.then(|| item.clone()));
        }
        items.extend(self.new_index.within(area).cloned());
        items.sort_by_cached_key(|item| match item {
            IndexItem::Span(edge, index) => {
                let piece = self.track.piece_of(*edge);
                Some((piece.ordinal, piece.edges.iter().position(|own| own == edge), *index))
            }
            IndexItem::Scenery(_) => None,
        });
        self.work.spend(items.len()).map(|()| items)
    }

    /// Old track, the nearest first.
    pub(crate) fn edges_around(&self, node: NodeId) -> impl Iterator<Item = EdgeId> {
        self.old_index.around(self.track[node].position).filter_map(IndexItem::edge)
    }

    /// Finds the fouls of the new track, and the first place where it runs through other track. Until there, it removes
    /// scenery that is in the way, unless it is being put back.
    pub(crate) fn find_collision(&mut self) -> Result<Option<Collision>, Problem> {
        for piece in mem::take(&mut self.without_fouls) {
            self.revision.track.find_fouls(piece, &mut self.fouling_work)?;
            self.forget_overlaps(self.track[piece].fouled.clone());
        }
        let inspected = self.laid.values().filter(|piece| !self.remnants.contains(piece));
        for (new, index) in Vec::from_iter(inspected.flat_map(|&piece| self.track.spans_of(piece))) {
            let span = IndexItem::Span(new, index);
            for other in self.items_within(self.track.envelope(&span)?)? {
                if !self.tolerated.is_empty() && self.tolerated.contains(&pair(&self.track, &span, &other)) {
                    continue;
                }
                let Some(ess) = self.revision.track.collision(&span, &other, &mut self.work)? else { continue };
                match other {
                    IndexItem::Span(old, _) => return Ok(Some(Collision { edges: [new, old], ess })),
                    IndexItem::Scenery(id) if self.since.is_none() => self.remove_scenery(&id)?,
                    IndexItem::Scenery(id) => {
                        return Err(Problem::new(Code::TrackCollision, format!("{id} has since been put in the way")));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The last step of every edit.
    pub(crate) fn inspect(&mut self) -> Result<(), Problem> {
        if let Some(collision) = self.find_collision()? {
            return Err(self.refusal(collision, ""));
        }
        for id in Vec::from_iter(self.added_scenery.iter().map(|scenery| scenery.id.clone())) {
            let scenery = IndexItem::Scenery(id.as_str().into());
            for span in self.items_within(self.track.envelope(&scenery)?)? {
                if let Some(piece) = span.edge().map(|edge| self.revision.track.piece_of(edge))
                    && self.revision.track.collision(&scenery, &span, &mut self.work)?.is_some()
                {
                    let detail = format!("{id} would stand on {}", piece.obj_id());
                    return Err(Problem::new(Code::TrackCollision, detail).about(piece.obj_id()));
                }
            }
        }
        self.find_overlaps();
        Ok(())
    }

    /// New track has none, but what is put back, cut or raised may, and so may the legs of a turnout that has gone.
    fn find_overlaps(&mut self) {
        let (old, old_index) = (self.old, self.old_index);
        let Revision { track, lifted, laid, refouled, .. } = &mut self.revision;
        let new_index = SpatialIndex::of_pieces(track, laid.values().copied());
        let stays =
            |item: &&IndexItem| item.edge().is_some_and(|edge| !lifted.contains_key(&old.piece_of(edge).ordinal));
        let near = |area| old_index.within(area).filter(stays).chain(new_index.within(area));
        let changed = track.find_overlaps(refouled.iter().copied().collect(), near, self.fouling_work);
        refouled.extend(changed);
    }

    pub(crate) fn refusal(&self, Collision { edges, .. }: Collision, reason: &str) -> Problem {
        let [new, other] = edges.map(|edge| self.track.piece_of(edge).obj_id());
        let detail = format!("{new} would run through {}{reason}", if new == other { "itself" } else { other });
        Problem::new(Code::TrackCollision, detail).about(other)
    }

    /// A document may have track that overlaps, and what was there has to be able to come back.
    pub(super) fn tolerate_overlaps(&mut self, piece: PieceId) {
        let (old, most) = (self.old, self.work.left.min(limits::EDIT_WORK) / 4);
        let mut work = allowance(most);
        // If there is too much to look through, an undo may be refused, but the piece can still be lifted.
        let _ = old.spans_of(piece).map(|(edge, index)| IndexItem::Span(edge, index)).try_for_each(|span| {
            self.old_index.within(old.envelope(&span)?).try_for_each(|other| {
                work.spend(1)?;
                if other.edge().is_none_or(|edge| old[edge].piece != piece)
                    && old.collision(&span, other, &mut work)?.is_some()
                {
                    self.revision.tolerated.insert(pair(old, &span, other));
                }
                Ok::<_, Problem>(())
            })
        });
        self.work.left -= most - work.left;
    }
}

fn pair(track: &Track, one: &IndexItem, other: &IndexItem) -> [String; 2] {
    let mut pair = [one, other].map(|item| match item {
        IndexItem::Span(edge, _) => track.piece_of(*edge).obj_id().to_owned(),
        IndexItem::Scenery(id) => format!("scenery {id}"),
    });
    pair.sort();
    pair
}
