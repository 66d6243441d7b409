//! A part of one edge, with a direction: the track under a train, or on its way.

use highball_protocol::End;

use super::{EdgeId, Place};
use crate::units::{Interval, Micrometres};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Leg {
    pub(crate) edge: EdgeId,
    pub(crate) part: Interval,
    /// Whether the train's front is towards node B.
    pub(crate) is_a_to_b: bool,
}

impl Leg {
    /// The track that one end of a train covers in going this far from a place.
    pub(crate) fn from(place: Place, end: End, distance: Micrometres) -> Self {
        let is_a_to_b = place.is_a_to_b == (end == End::Front);
        Self { edge: place.edge, part: Interval::point(place.ess), is_a_to_b }.grown(end, distance)
    }

    pub(crate) fn length(self) -> Micrometres {
        self.part.length()
    }

    pub(crate) fn reversed(self) -> Self {
        Self { is_a_to_b: !self.is_a_to_b, ..self }
    }

    /// No more than so much of it, from its rear.
    pub(crate) fn first(self, length: Micrometres) -> Self {
        self.grown(End::Front, (length - self.length()).min(Micrometres::ZERO))
    }

    /// From its rear to some of its edge; zero if that begins behind.
    pub(crate) fn distance_to(self, part: Interval) -> Micrometres {
        part.distance_from(self.tip(End::Rear).ess, self.is_a_to_b).unwrap_or_default()
    }

    /// One end, facing outwards.
    pub(crate) fn tip(self, end: End) -> Place {
        let is_a_to_b = self.is_a_to_b == (end == End::Front);
        Place { edge: self.edge, ess: if is_a_to_b { self.part.high } else { self.part.low }, is_a_to_b }
    }

    /// With one end moved outwards, or inwards by a negative distance.
    pub(crate) fn grown(mut self, end: End, distance: Micrometres) -> Self {
        if self.tip(end).is_a_to_b {
            self.part.high += distance;
        } else {
            self.part.low -= distance;
        }
        self
    }
}
