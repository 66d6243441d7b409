//! Whether two things run through each other.
//!
//! Track that touches other track is excused where a train could run from one to the other, and where it lies
//! beside the other and fouling keeps trains apart. Elsewhere, pieces that are joined are tested like any others: a long curve can come round through its own
//! neighbour.

use std::f64::consts::FRAC_PI_2;

use highball_protocol::Problem;
use rstar::AABB;

use super::{
    EdgeId, Place, Thing, Track,
    footprint::{FINEST, Footprint, crossing},
    scenery,
};
use crate::{
    check::Work,
    units::{Interval, Micrometres},
};

/// Track is in its own headroom for nearly this far where it is vertical.
const ONE_ROUTE: Micrometres = Micrometres(8_000_000);

impl Track {
    /// Nothing outside this can clash with a thing.
    pub(crate) fn envelope(&self, thing: &Thing) -> Result<AABB<[f64; 2]>, Problem> {
        Ok(self.footprint(thing)?.envelope())
    }

    /// The ess on each at which they first run through each other.
    pub(crate) fn clash(&self, one: &Thing, other: &Thing, work: &mut Work) -> Result<Option<[f64; 2]>, Problem> {
        let is_excused = |parts: &[Footprint; 2], is_finest: bool, work: &mut Work| {
            let (&Thing::Span(edge, index), &Thing::Span(other_edge, _)) = (one, other) else { return Ok(false) };
            if edge == other_edge {
                let (extent, curvature) = (parts[0].extent_with(&parts[1]), self[edge].curve.span(index).1.curvature());
                if extent <= ONE_ROUTE.si() || (one == other && extent * curvature < FRAC_PI_2) {
                    return Ok(true);
                }
            } else if self[edge].piece == self[other_edge].piece {
                return Ok(true);
            }
            let [from, to] = parts.each_ref().map(|part| Micrometres::from_si(part.middle()));
            let (from, to) = ((edge, from), (other_edge, to));
            let is_beside = || crossing(parts[0].chord(), parts[1].chord()).is_none();
            Ok(is_finest && ((self.is_guarded(from, to) && is_beside()) || self.leads_to(from, to, work)?))
        };
        let contact = self.footprint(one)?.contact(self.footprint(other)?, work, is_excused)?;
        Ok(contact.map(|parts| parts.map(|part| part.middle())))
    }

    fn footprint(&self, thing: &Thing) -> Result<Footprint, Problem> {
        match thing {
            Thing::Span(edge, index) => Ok(Footprint::of_track(self[*edge].curve.span(*index))),
            Thing::Scenery(id) => self.find_scenery(id).map(scenery::footprint),
        }
    }

    fn is_guarded(&self, (edge, ess): (EdgeId, Micrometres), (other, other_ess): (EdgeId, Micrometres)) -> bool {
        let slack = Micrometres::from_si(2.0 * FINEST);
        let covers = |zone: Interval, ess: Micrometres| zone.low - slack <= ess && ess <= zone.high + slack;
        let mut fouls = self[edge].fouls.iter();
        fouls.any(|foul| foul.other == other && covers(foul.zone, ess) && covers(foul.other_zone, other_ess))
    }

    fn leads_to(
        &self,
        (edge, ess): (EdgeId, Micrometres),
        (goal, goal_ess): (EdgeId, Micrometres),
        work: &mut Work,
    ) -> Result<bool, Problem> {
        let mut ways = Vec::from([true, false].map(|is_a_to_b| (Place { edge, ess, is_a_to_b }, ONE_ROUTE)));
        while let Some((place, left)) = ways.pop() {
            work.spend(1)?;
            if place.edge == goal && (goal_ess - place.ess).abs() <= left {
                return Ok(true);
            }
            let (node, to_go) = self.node_ahead(place);
            let exits = self[node].neighbour.filter(|_| to_go <= left).into_iter().flat_map(|node| &self[node].exits);
            ways.extend(exits.map(|&exit| (exit, left - to_go)));
        }
        Ok(false)
    }
}
