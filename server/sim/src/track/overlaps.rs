//! Finds, from geometry alone, all track that shares space with other track, so that trains there take turns.
//!
//! Two spans share space where a builder could not lay them (`collision.rs`). What two edges share is listed among their
//! fouls once both have been searched. A pile of track has more pairs than can be listed, so the search has an allowance
//! that grows with the track. What it leaves is worked out by the same test when a train comes there.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{Problem, limits};

use super::{
    Area, EdgeId, Foul, SpanId, Track,
    collision::{LONGEST_ZONE, MARGIN},
    footprint::Footprint,
    fouling::merged,
    spatial_index::{IndexItem, SpatialIndex},
};
use crate::{check::Work, units::Interval};

impl Track {
    pub(crate) fn find_all_overlaps(&mut self, spatial_index: &SpatialIndex) {
        let edges = Vec::from_iter(self.edges().map(|(edge, _)| edge));
        self.find_overlaps(edges, |area| spatial_index.within(area), limits::OVERLAP_WORK);
    }

    /// Searches those of some edges that have not been. `near` gives the spans in an area. Gives the edges whose fouls
    /// have changed.
    pub(crate) fn find_overlaps<'a, Near: Iterator<Item = &'a IndexItem>>(
        &mut self,
        mut edges: Vec<EdgeId>,
        near: impl Fn(Area) -> Near,
        shared_work: usize,
    ) -> BTreeSet<EdgeId> {
        let mut changed = BTreeSet::new();
        edges.retain(|&edge| {
            let Some(unsearched) = self.edge(edge).filter(|edge| !edge.is_searched) else { return false };
            let work = limits::OVERLAP_WORK_PER_EDGE + limits::OVERLAP_WORK_PER_SPAN * unsearched.curve.spans().len();
            self.search(edge, &near, &mut allowance(work), &mut changed).is_err()
        });
        edges.sort_by_key(|&edge| &self[edge].obj_id);
        let mut work = allowance(shared_work.min(limits::OVERLAP_WORK));
        // Running out is no fault: the rest stay unsearched.
        let _ = edges.into_iter().try_for_each(|edge| self.search(edge, &near, &mut work, &mut changed));

        for &edge in &changed {
            let mut fouls = std::mem::take(&mut self[edge].fouls);
            fouls.sort_by_key(|it| it.is_overlap.then(|| (it.zone, &self[it.other].obj_id, it.other_zone)));
            self[edge].fouls = fouls;
        }
        changed
    }

    /// Lists what one edge shares with itself and with the edges that have been searched; or changes nothing.
    fn search<'a, Near: Iterator<Item = &'a IndexItem>>(
        &mut self,
        edge: EdgeId,
        near: &impl Fn(Area) -> Near,
        work: &mut Work,
        changed: &mut BTreeSet<EdgeId>,
    ) -> Result<(), Problem> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for index in 0..self[edge].curve.spans().len() {
            for item in near(Footprint::of_span(self, (edge, index)).envelope()) {
                work.spend(1)?;
                if let &IndexItem::Span(other, other_index) = item
                    && if other == edge { index <= other_index } else { self[other].is_searched }
                {
                    let spans = self.in_order([(edge, index), (other, other_index)]);
                    for zones in self.shared_zones(spans, work)? {
                        found.entry(spans.map(|(edge, _)| edge)).or_default().push(zones);
                    }
                }
            }
        }
        for ([one, other], zones) in found {
            for [first, second] in merged(zones, LONGEST_ZONE) {
                let there = self.overlap((one, first), (other, second));
                let back = self.overlap((other, second), (one, first));
                self[one].fouls.push(there);
                self[other].fouls.push(back);
            }
            changed.extend([one, other]);
        }
        self[edge].is_searched = true;
        self.unsearched -= 1;
        Ok(())
    }

    /// Undoes the search of one edge, and gives the edges whose fouls that changes.
    pub(crate) fn forget_overlaps(&mut self, edge: EdgeId) -> BTreeSet<EdgeId> {
        if !self[edge].is_searched {
            return BTreeSet::new();
        }
        let others = BTreeSet::from_iter(self[edge].fouls.iter().filter(|it| it.is_overlap).map(|it| it.other));
        for &other in &others {
            self[other].fouls.retain(|foul| !foul.is_overlap || foul.other != edge);
        }
        self[edge].fouls.retain(|foul| !foul.is_overlap);
        self[edge].is_searched = false;
        self.unsearched += 1;
        others
    }

    /// Whether the edges' lists hold every foul.
    pub(crate) fn is_searched(&self) -> bool {
        self.unsearched == 0
    }

    /// The fouls on some of an edge that its list lacks, with those edges that matter; in an order that does not depend
    /// on the index's past.
    pub(crate) fn unlisted_fouls(
        &self,
        (edge, part): (EdgeId, Interval),
        spatial_index: &SpatialIndex,
        matters: impl Fn(EdgeId) -> bool,
    ) -> Vec<Foul> {
        let mut fouls = Vec::new();
        for index in self[edge].curve.indices((part.low - MARGIN).si(), (part.high + MARGIN).si()) {
            for item in spatial_index.within(Footprint::of_span(self, (edge, index)).envelope()) {
                if let &IndexItem::Span(other, other_index) = item
                    && matters(other)
                    && !(self[edge].is_searched && self[other].is_searched)
                {
                    let spans = self.in_order([(edge, index), (other, other_index)]);
                    for zones in self.shared_zones(spans, &mut allowance(usize::MAX)).unwrap_or_default() {
                        let sides = [0, 1].into_iter().filter(|&side| spans[side] == (edge, index));
                        fouls.extend(sides.map(|side| self.overlap((edge, zones[side]), (other, zones[1 - side]))));
                    }
                }
            }
        }
        fouls.retain(|foul| foul.zone.overlaps(part));
        fouls.sort_by_key(|foul| (foul.zone, &self[foul.other].obj_id, foul.other_zone));
        fouls
    }

    fn overlap(&self, (edge, zone): (EdgeId, Interval), (other, other_zone): (EdgeId, Interval)) -> Foul {
        Foul { zone, other, other_zone, piece: self[edge].piece, is_overlap: true }
    }

    /// So that zones do not depend on which of the two was searched.
    fn in_order(&self, mut spans: [SpanId; 2]) -> [SpanId; 2] {
        spans.sort_by_key(|&(edge, index)| (&self[edge].obj_id, index));
        spans
    }
}

fn allowance(left: usize) -> Work {
    Work { left, too_much: "too much track overlaps to list it all" }
}
