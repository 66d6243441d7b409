//! The places at which a way may end.

use glam::DVec3;

use crate::{
    track::{Place, Track},
    units::Micrometres,
};

/// Each faces the way that a train comes to it.
pub(super) struct Goals {
    /// By their edges.
    places: Vec<Place>,
    /// A point, and a distance from it within which they all lie.
    pub(super) towards: Option<(DVec3, f64)>,
}

impl Goals {
    pub(super) fn new(track: &Track, mut places: Vec<Place>) -> Self {
        let position = |place: &Place| track.sample(*place).position;
        let reach = |first: DVec3| places.iter().map(|place| position(place).distance(first)).fold(0.0, f64::max);
        let towards = places.first().map(position).map(|first| (first, reach(first)));
        places.sort_by_key(|place| place.edge);
        Self { places, towards }
    }

    /// How far along the rest of an edge the first is.
    pub(super) fn distance(&self, from: Place) -> Option<Micrometres> {
        let later = &self.places[self.places.partition_point(|mark| mark.edge < from.edge)..];
        let ahead = later.iter().take_while(|mark| mark.edge == from.edge).filter(|it| it.is_a_to_b == from.is_a_to_b);
        let distances = ahead.map(|mark| if from.is_a_to_b { mark.ess - from.ess } else { from.ess - mark.ess });
        distances.filter(|&distance| distance >= Micrometres::ZERO).min()
    }
}
