//! Where places on old track are on the track that has taken its place, after an edit or in a revised plan.
//!
//! It goes by where the rails lie, seen from above, so it does not matter how track was cut, merged, raised or renamed.
//! Signals, spots, stops, routes and trains are all moved by this.

mod matching;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3Swizzles;
use highball_protocol::End;
use matching::{SAME_PLACE, overlap};
use rstar::{
    AABB, Envelope, RTree,
    primitives::{GeomWithData, Rectangle},
};

use super::{Area, EdgeId, IndexItem, Leg, Place, SpatialIndex, Track, footprint::Footprint};
use crate::{
    geometry::Sample,
    units::{Interval, Micrometres},
};

/// In a revised plan, an edge whose middle has moved further than this is another that happens to have the id.
const DRIFT: f64 = 50.0;
/// How far to the side track may be that has been laid again to meet another end.
const REALIGNED: f64 = 15.0;
/// How many new edges near an old one are compared with it.
const EDGES_COMPARED: usize = 1_024;

/// Part of an old edge, and the same rails on a new one, in the direction of the old edge's A to B.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    pub(crate) old: Interval,
    pub(crate) new: Leg,
}

impl Successor {
    fn at(&self, ess: Micrometres) -> Place {
        let (into, length) = ((ess - self.old.low).clamp(Micrometres::ZERO, self.old.length()), self.new.length());
        let scaled = i128::from(into.0) * i128::from(length.0) / i128::from(self.old.length().0);
        self.new.first(Micrometres(scaled as i64)).tip(End::Front)
    }

    fn distance_to(&self, ess: Micrometres) -> Micrometres {
        (self.old.low - ess).max(ess - self.old.high).max(Micrometres::ZERO)
    }
}

/// For each old edge that is gone, its successors in order of ess. Any other edge stays as it is.
pub(crate) struct Relocation(BTreeMap<EdgeId, Vec<Successor>>);

impl Relocation {
    /// `lifted` are edges of the old track, and `laid` of the new.
    pub(crate) fn of_edit(old: &Track, lifted: &[EdgeId], new: &Track, laid: &[EdgeId], is_realigned: bool) -> Self {
        Self::find((old, lifted), (new, laid), if is_realigned { REALIGNED } else { SAME_PLACE }, |_| None)
    }

    /// In a plan, a piece that has kept its id may also have been moved or reshaped.
    pub(crate) fn of_plan(old: &Track, new: &Track) -> Self {
        let edges = |of: &Track| Vec::from_iter(of.pieces_as_laid().into_iter().flat_map(|it| of[it].edges.clone()));
        let middle = |track: &Track, edge: EdgeId| track[edge].curve.position(track[edge].curve.length() / 2.0).xz();
        let moved =
            |edge| with_same_id(old, edge, new).filter(|&it| middle(old, edge).distance(middle(new, it)) <= DRIFT);
        Self::find((old, &edges(old)), (new, &edges(new)), SAME_PLACE, moved)
    }

    /// An edge goes whole to the one with its id if that is alike; or else to what lies along it within `reach`, unless
    /// that is taken, as the deck below it may be; or else to where it has `moved`.
    fn find(
        (old, lifted): (&Track, &[EdgeId]),
        (new, laid): (&Track, &[EdgeId]),
        reach: f64,
        moved: impl Fn(EdgeId) -> Option<EdgeId>,
    ) -> Self {
        let whole = |edge: EdgeId, new_edge: EdgeId, is_a_to_b: bool| Successor {
            old: old.whole(edge),
            new: Leg { edge: new_edge, part: new.whole(new_edge), is_a_to_b },
        };
        let alike = |edge: EdgeId| {
            let in_place =
                with_same_id(old, edge, new).and_then(|it| Some(whole(edge, it, same_way(old, edge, new, it)?)));
            let is_as_long = |&it: &EdgeId| (new[it].length - old[edge].length).abs().si() < SAME_PLACE;
            in_place.or_else(|| moved(edge).filter(is_as_long).map(|it| whole(edge, it, true)))
        };
        let mut successors = BTreeMap::from_iter(lifted.iter().map(|&edge| (edge, Vec::from_iter(alike(edge)))));

        let taken = BTreeSet::from_iter(successors.values().flatten().map(|successor| successor.new.edge));
        let is_wanted = successors.values().any(Vec::is_empty);
        let free = laid.iter().filter(|edge| is_wanted && !taken.contains(edge));
        let entries = free.map(|&edge| GeomWithData::new(Rectangle::from_aabb(bounds(new, edge)), edge));
        let free = RTree::bulk_load(entries.collect());
        for (&edge, found) in successors.iter_mut().filter(|(_, found)| found.is_empty() && free.size() > 0) {
            let area = bounds(old, edge);
            let area = AABB::from_corners(area.lower().map(|it| it - reach), area.upper().map(|it| it + reach));
            let near = free.locate_in_envelope_intersecting(area).take(EDGES_COMPARED);
            *found = along(old, edge, new, reach, near.map(|entry| entry.data));
            if found.is_empty() {
                found.extend(moved(edge).map(|it| whole(edge, it, true)));
            }
        }
        Self(successors)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_gone(&self, edge: EdgeId) -> bool {
        self.0.contains_key(&edge)
    }

    /// The old edges that are gone, by slot, which is no order that users should see.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (EdgeId, &[Successor])> {
        self.0.iter().map(|(&edge, successors)| (edge, &successors[..]))
    }

    pub(crate) fn successors(&self, edge: EdgeId) -> &[Successor] {
        self.0.get(&edge).map_or(&[], Vec::as_slice)
    }

    /// Nothing if no track is there now.
    pub(crate) fn place(&self, place: Place) -> Option<Place> {
        self.nearest(place).filter(|(distance, _)| distance.si() <= SAME_PLACE).map(|(_, place)| place)
    }

    /// The nearest place on what is left of its edge, after how far off that is.
    pub(crate) fn nearest(&self, place: Place) -> Option<(Micrometres, Place)> {
        let Some(successors) = self.0.get(&place.edge) else { return Some((Micrometres::ZERO, place)) };
        let successor = successors.iter().min_by_key(|successor| successor.distance_to(place.ess))?;
        let found = successor.at(place.ess);
        Some((successor.distance_to(place.ess), if place.is_a_to_b { found } else { found.turned() }))
    }

    /// What is left of a leg, from its rear to its front.
    pub(crate) fn legs(&self, leg: Leg) -> Vec<Leg> {
        let Some(successors) = self.0.get(&leg.edge) else { return vec![leg] };
        let part = |successor: &Successor| {
            let [from, to] = [leg.part.low, leg.part.high].map(|ess| successor.at(ess));
            Leg::from(from, End::Front, (to.ess - from.ess).abs())
        };
        let parts = successors.iter().map(part).filter(|part| part.length() > Micrometres::ZERO);
        if leg.is_a_to_b { parts.collect() } else { parts.rev().map(Leg::reversed).collect() }
    }
}

impl Track {
    /// The place whose rails are at a sample, seen from above, and that faces its way. Of several, the nearest in height.
    pub(crate) fn locate(&self, spatial_index: &SpatialIndex, sample: Sample) -> Option<Place> {
        let near = spatial_index.within(AABB::from_point(sample.position.xz().into())).filter_map(IndexItem::edge);
        let on_edge = |edge: EdgeId| Some((edge, matching::locate(&self[edge].curve, sample, SAME_PLACE)?));
        let found = BTreeSet::from_iter(near).into_iter().filter_map(on_edge);
        let (edge, found) = found.min_by(|(edge, one), (other_edge, other)| {
            one.misfit.total_cmp(&other.misfit).then_with(|| self[*edge].obj_id.cmp(&self[*other_edge].obj_id))
        })?;
        Some(Place { edge, ess: Micrometres::from_si(found.ess).min(self[edge].length), is_a_to_b: found.is_same_way })
    }
}

/// Healing can turn the section `x1` into a general piece, whose one edge is `x1.0`.
fn with_same_id(old: &Track, edge: EdgeId, new: &Track) -> Option<EdgeId> {
    let piece = &new[new.find_piece(old.piece_of(edge).obj_id()).ok()?];
    let only = (piece.is_plain() && old.piece_of(edge).is_plain()).then(|| piece.edges[0]);
    only.or_else(|| new.find_edge(&old[edge].obj_id).ok())
}

/// If two edges lie alike from end to end, whether they run the same way.
fn same_way(old: &Track, edge: EdgeId, new: &Track, other: EdgeId) -> Option<bool> {
    let (one, other) = (&old[edge].curve, &new[other].curve);
    let is_alike = |is_same_way: bool| {
        // A new gradient shifts the middle a little.
        [(0.0, 0.0), (0.5, 0.02 * one.length()), (1.0, 0.0)].into_iter().all(|(share, play)| {
            let there = other.position(other.length() * if is_same_way { share } else { 1.0 - share });
            one.position(one.length() * share).xz().distance(there.xz()) <= SAME_PLACE + play
        })
    };
    [true, false].into_iter().find(|&is_same_way| is_alike(is_same_way))
}

/// Of the new edges that lie along an old one, those that fit best where several do, as at the toe of a turnout.
fn along(old: &Track, edge: EdgeId, new: &Track, reach: f64, near: impl Iterator<Item = EdgeId>) -> Vec<Successor> {
    let mut found = Vec::from_iter(near.filter_map(|it| Some((it, overlap(&old[edge].curve, &new[it].curve, reach)?))));
    found.sort_by(|(edge, one), (other_edge, other)| {
        one.misfit.total_cmp(&other.misfit).then_with(|| new[*edge].obj_id.cmp(&new[*other_edge].obj_id))
    });
    let mut successors = Vec::<Successor>::new();
    for (new_edge, overlap) in found {
        let (part, new_part) = (snapped(overlap.old, old[edge].length), snapped(overlap.new, new[new_edge].length));
        let shared = |other: &Successor| other.old.high.min(part.high) - other.old.low.max(part.low);
        let is_new = successors.iter().all(|other| shared(other).0 < part.length().0 / 2);
        if is_new && part.length().min(new_part.length()) > Micrometres::ZERO {
            let new = Leg { edge: new_edge, part: new_part, is_a_to_b: overlap.new[0] < overlap.new[1] };
            successors.push(Successor { old: part, new });
        }
    }
    successors.sort_by_key(|successor| successor.old.low);
    successors
}

/// An end that is near the edge's own is put on it, so that what ran through a joint still does.
fn snapped([one, other]: [f64; 2], length: Micrometres) -> Interval {
    let (low, high) = (one.min(other), one.max(other));
    Interval {
        low: if low < SAME_PLACE { Micrometres::ZERO } else { Micrometres::from_si(low).min(length) },
        high: if length.si() - high < SAME_PLACE { length } else { Micrometres::from_si(high) },
    }
}

fn bounds(track: &Track, edge: EdgeId) -> Area {
    let spans = (0..track[edge].curve.spans().len()).map(|index| Footprint::of_span(track, (edge, index)));
    spans.fold(AABB::new_empty(), |bounds, span| bounds.merged(&span.envelope()))
}
