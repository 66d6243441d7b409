//! Whether two things run through each other, and where.
//!
//! Track that touches other track is excused where a train could run from one to the other, and where it lies beside the
//! other and the two foul as legs of one piece. Elsewhere, pieces that are joined are tested like any others: a long curve
//! can come round through its own neighbour.

use std::f64::consts::FRAC_PI_2;

use highball_protocol::Problem;

use super::{
    Area, EdgeId, Place, SHARP, SpanId, Track,
    footprint::{FINEST, Footprint, crossing},
    fouling::{Zones, merged},
    scenery,
    spatial_index::IndexItem,
};
use crate::{
    check::Work,
    units::{Interval, Micrometres},
};

/// Track is in its own headroom for nearly this far where it is vertical.
const ONE_ROUTE: Micrometres = Micrometres(8_000_000);
/// A zone reaches this far beyond the track that touches, so that a train waits 3 m from the other line, as at a crossing.
pub(super) const MARGIN: Micrometres = Micrometres(1_500_000);
/// Longer zones would stop a train for its own tail, or for a wagon, that is well clear.
pub(super) const LONGEST_ZONE: Micrometres = Micrometres::metres(12);
/// Comparisons for two spans. Those that lie along each other for longer than this allows get coarser zones.
const PAIR_WORK: usize = 16_384;
const COARSENING: f64 = 8.0;

/// An edge, and an ess on it.
type Point = (EdgeId, Micrometres);

impl Track {
    /// Nothing outside this can collide with the item.
    pub(crate) fn envelope(&self, item: &IndexItem) -> Result<Area, Problem> {
        Ok(self.footprint(item)?.envelope())
    }

    /// The ess on each at which they first run through each other.
    pub(crate) fn collision(
        &self,
        one: &IndexItem,
        other: &IndexItem,
        work: &mut Work,
    ) -> Result<Option<[f64; 2]>, Problem> {
        let is_excused = |parts: &[Footprint; 2], is_finest: bool, work: &mut Work| {
            let (&IndexItem::Span(edge, index), &IndexItem::Span(other_edge, other_index)) = (one, other) else {
                return Ok(false);
            };
            let is_one_piece = edge != other_edge && self[edge].piece == self[other_edge].piece;
            if is_one_piece || self.is_one_curve([(edge, index), (other_edge, other_index)], parts) {
                return Ok(true);
            }
            let [from, to] = parts.each_ref().map(|part| Micrometres::from_si(part.middle()));
            let (from, to) = ((edge, from), (other_edge, to));
            let is_beside = || crossing(parts[0].chord(), parts[1].chord()).is_none();
            Ok(is_finest && ((self.is_leg_foul(from, to) && is_beside()) || self.leads_to(from, to, work)?))
        };
        let contact = self.footprint(one)?.contact(self.footprint(other)?, work, is_excused)?;
        Ok(contact.map(|parts| parts.map(|part| part.middle())))
    }

    /// The zones on two spans, in pairs, in which trains would run through each other and that no leg's foul covers.
    pub(super) fn shared_zones(&self, spans: [SpanId; 2], work: &mut Work) -> Result<Vec<Zones>, Problem> {
        if !self.can_both_be_open(spans[0].0, spans[1].0) || self.is_one_bend(spans) {
            return Ok(Vec::new());
        }
        let wholes = spans.map(|span| Footprint::of_span(self, span));
        let mut grain = FINEST;
        loop {
            let most = work.left.min(PAIR_WORK);
            let mut share = Work { left: most, ..work.clone() };
            let zones = self.zones_at_grain(spans, grain, &mut share);
            work.spend(most - share.left)?;
            if zones.is_ok() || most < PAIR_WORK {
                return zones;
            } else if wholes.iter().all(|whole| whole.length() <= grain) {
                return Ok(vec![[0, 1].map(|side| self.zone(spans[side].0, &wholes[side]))]);
            }
            grain *= COARSENING;
        }
    }

    fn zones_at_grain(&self, spans: [SpanId; 2], grain: f64, work: &mut Work) -> Result<Vec<Zones>, Problem> {
        let [one, other] = spans.map(|span| Footprint::of_span(self, span));
        let mut found = Vec::new();
        one.contact(other, work, |parts, _, work| {
            if self.is_one_curve(spans, parts) {
                return Ok(true);
            }
            let is_finest = parts.iter().all(|part| part.length() <= grain);
            let [from, to] = [0, 1].map(|side| (spans[side].0, Micrometres::from_si(parts[side].middle())));
            // A span meets itself both ways round.
            let is_new = spans[0] != spans[1] || from <= to;
            if is_finest && is_new && !self.is_leg_foul(from, to) && !self.leads_to(from, to, work)? {
                found.push([0, 1].map(|side| self.zone(spans[side].0, &parts[side])));
            }
            Ok(is_finest)
        })?;
        Ok(merged(found, Micrometres::from_si(LONGEST_ZONE.si() * grain / FINEST)))
    }

    fn zone(&self, edge: EdgeId, part: &Footprint) -> Interval {
        let (middle, reach) = (Micrometres::from_si(part.middle()), Micrometres::from_si(part.length() / 2.0) + MARGIN);
        Interval { low: (middle - reach).max(Micrometres::ZERO), high: (middle + reach).min(self[edge].length) }
    }

    /// Whether two parts of one edge are too near each other along it to have come round.
    fn is_one_curve(&self, [one, other]: [SpanId; 2], parts: &[Footprint; 2]) -> bool {
        let (extent, curvature) = (parts[0].extent_with(&parts[1]), self[one.0].curve.span(one.1).1.curvature());
        one.0 == other.0 && (extent <= ONE_ROUTE.si() || (one == other && extent * curvature < FRAC_PI_2))
    }

    /// The same for whole spans that follow one another. Most pairs are such, and this saves halving down to their joint.
    fn is_one_bend(&self, spans: [SpanId; 2]) -> bool {
        let shapes = spans.map(|(edge, index)| self[edge].curve.span(index).1);
        if shapes.iter().map(|span| span.length() * span.curvature()).sum::<f64>() >= FRAC_PI_2 - SHARP {
            return false;
        }
        let follows = |is_at_b: [bool; 2]| {
            let [(edge, index), (other, other_index)] = spans;
            let node = |side: usize| {
                let (edge, index) = (&self[spans[side].0], spans[side].1);
                match is_at_b[side] {
                    true => (index + 1 == edge.curve.spans().len()).then_some(edge.node_b),
                    false => (index == 0).then_some(edge.node_a),
                }
            };
            let outwards = |side: usize| match is_at_b[side] {
                true => shapes[side].centre_line(shapes[side].length()).1,
                false => -shapes[side].centre_line(0.0).1,
            };
            let is_next = edge == other && index + 1 == other_index && is_at_b == [true, false];
            let is_joined = node(0).zip(node(1)).is_some_and(|(one, other)| self[one].neighbour == Some(other));
            (is_next || is_joined) && outwards(0).dot(outwards(1)) < -libm::cos(SHARP)
        };
        spans[0] == spans[1] || [[true, false], [false, true], [true, true], [false, false]].into_iter().any(follows)
    }

    fn footprint(&self, item: &IndexItem) -> Result<Footprint, Problem> {
        match item {
            IndexItem::Span(edge, index) => Ok(Footprint::of_span(self, (*edge, *index))),
            IndexItem::Scenery(id) => self.find_scenery(id).map(scenery::footprint),
        }
    }

    fn is_leg_foul(&self, (edge, ess): Point, (other, other_ess): Point) -> bool {
        let slack = Micrometres::from_si(2.0 * FINEST);
        let covers = |zone: Interval, ess: Micrometres| zone.low - slack <= ess && ess <= zone.high + slack;
        self.leg_fouls(edge)
            .any(|foul| foul.other == other && covers(foul.zone, ess) && covers(foul.other_zone, other_ess))
    }

    fn leads_to(&self, (edge, ess): Point, (goal, goal_ess): Point, work: &mut Work) -> Result<bool, Problem> {
        let mut ways = Vec::from([true, false].map(|is_a_to_b| (Place { edge, ess, is_a_to_b }, ONE_ROUTE)));
        while let Some((place, left)) = ways.pop() {
            work.spend(1)?;
            if place.edge == goal && (goal_ess - place.ess).abs() <= left {
                return Ok(true);
            }
            let to_go = self.node_ahead(place).1;
            if to_go <= left {
                ways.extend(self.exits(place).iter().map(|&exit| (exit, left - to_go)));
            }
        }
        Ok(false)
    }
}
