//! Edges cut into parts so short that each can be taken for straight.

use glam::DVec3;

use super::{EdgeId, Place, Track};
use crate::units::{Interval, Micrometres};

pub(super) const STRETCH: Micrometres = Micrometres(2_000_000);
/// Enough to place a point on a stretch within a millimetre.
const HALVINGS: usize = 12;

/// The last of an edge is shorter than the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stretch {
    pub(super) edge: EdgeId,
    index: i64,
}

impl Stretch {
    pub(super) fn at(track: &Track, edge: EdgeId, ess: Micrometres) -> Self {
        Self { edge, index: ess.0.min(track[edge].length.0 - 1) / STRETCH.0 }
    }

    pub(super) fn part(self, track: &Track) -> Interval {
        let low = Micrometres(self.index * STRETCH.0);
        Interval { low, high: (low + STRETCH).min(track[self.edge].length) }
    }

    pub(super) fn chord(self, track: &Track) -> Chord {
        let part = self.part(track);
        let [from, to] = [part.low, part.high].map(|ess| track[self.edge].curve.position(ess.si()));
        Chord { part, from, run: to - from }
    }

    /// Where a train could go next in any state of the switches, and whether it would be heading for node B there.
    pub(super) fn onwards(self, track: &Track, towards_b: bool) -> impl Iterator<Item = (Self, bool)> {
        let part = self.part(track);
        let end = Place { edge: self.edge, ess: if towards_b { part.high } else { part.low }, is_a_to_b: towards_b };
        let is_last = track.node_ahead(end).1 == Micrometres::ZERO;
        let next = Self { index: self.index + if towards_b { 1 } else { -1 }, ..self };
        let within = (!is_last).then_some((next, towards_b));
        let exits = track.exits(end).iter().filter(move |_| is_last);
        within.into_iter().chain(exits.map(|exit| (Self::at(track, exit.edge, exit.ess), exit.is_a_to_b)))
    }
}

/// The straight line between the ends of a stretch.
pub(super) struct Chord {
    part: Interval,
    from: DVec3,
    run: DVec3,
}

impl Chord {
    fn distance_to(&self, point: DVec3) -> f64 {
        let share = ((point - self.from).dot(self.run) / self.run.length_squared().max(1e-18)).clamp(0.0, 1.0);
        point.distance(self.from + self.run * share)
    }

    /// The part of this stretch that is less than `reach` from another. Distance along a line is convex, so there is
    /// one such part at most.
    pub(super) fn near(&self, other: &Self, reach: f64) -> Option<Interval> {
        let distance = |share: f64| other.distance_to(self.from + self.run * share);
        if distance(0.5) >= reach + self.run.length() / 2.0 {
            return None;
        }
        let (mut low, mut high) = (0.0_f64, 1.0);
        let inside = (0..HALVINGS).find_map(|_| {
            let middle = low.midpoint(high);
            *if distance(middle + 1e-6) < distance(middle) { &mut low } else { &mut high } = middle;
            (distance(middle) < reach).then_some(middle)
        })?;
        let bound = |mut outside: f64| {
            let mut inside = inside;
            for _ in 0..if distance(outside) < reach { 0 } else { HALVINGS } {
                let middle = inside.midpoint(outside);
                *if distance(middle) < reach { &mut inside } else { &mut outside } = middle;
            }
            self.part.low + Micrometres::from_si(self.part.length().si() * outside)
        };
        Some(Interval { low: bound(0.0), high: bound(1.0) })
    }
}
