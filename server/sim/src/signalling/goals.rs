//! The places at which a way may end.

use glam::DVec3;
use highball_protocol::{Code, Problem, signalling::TrackPoint};

use crate::{
    check::Within,
    movers::TrainId,
    railway::{Line, Railway},
    track::{Place, Relocation, Track},
    units::Micrometres,
};

/// What a way to a spot leaves of its free track.
const SHORT_OF_END: Micrometres = Micrometres::metres(1);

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

/// Where a way to a point may end. In a spot, that is short of the trains that count.
pub(super) fn places_at(
    railway: &Railway,
    point: &TrackPoint,
    train: Option<TrainId>,
    is_in_way: impl Fn(TrainId) -> bool,
) -> Result<Vec<Place>, Problem> {
    let is_bare = point.edge.is_empty() && point.ess.is_none() && point.is_a_to_b.is_none();
    match &point.spot {
        Some(spot) if is_bare => return ends_of_spot(railway, spot, train, is_in_way),
        None if !point.edge.is_empty() => {}
        _ => return Err(Problem::new(Code::BadField, "give an `edge`, or else only a `spot`")),
    }
    let edge = railway.track.find_edge(&point.edge).within("edge")?;
    let ess = railway.track[edge].check_ess(point.ess.unwrap_or(railway.track[edge].length.si() / 2.0))?;
    let ways = [true, false].into_iter().filter(|&way| point.is_a_to_b.is_none_or(|wanted| wanted == way));
    let ess = Micrometres::from_si(ess).min(railway.track[edge].length);
    Ok(ways.map(|is_a_to_b| Place { edge, ess, is_a_to_b }).collect())
}

/// Facing out of its free track; of that which holds the whole train, if any does. A longer one may still shunt there.
fn ends_of_spot(
    railway: &Railway,
    spot: &str,
    train: Option<TrainId>,
    is_in_way: impl Fn(TrainId) -> bool,
) -> Result<Vec<Place>, Problem> {
    let spot = railway.spots.find(spot).within("spot")?;
    let length = train.map_or(Micrometres::ZERO, |train| railway.trains[train].consist.length);
    let room = railway.room_in(spot, "", length).or_else(|_| railway.room_in(spot, "", Micrometres::ZERO))?;
    let free = [length, SHORT_OF_END].map(|least| railway.between_trains(&room, least, &is_in_way));
    let lines = free.into_iter().find(|lines| !lines.is_empty()).unwrap_or(room);
    let end = |line: Line| line.at((line.length() - SHORT_OF_END).max(Micrometres(1)));
    Ok(lines.iter().flat_map(Line::both_ways).map(end).collect())
}

/// The same point on new track; nothing if it is gone. One at a spot goes with the spot.
pub(super) fn relocated_point(
    point: &TrackPoint,
    [old, new]: [&Track; 2],
    relocation: &Relocation,
) -> Option<TrackPoint> {
    let edge = old.find_edge(&point.edge).ok().filter(|&edge| relocation.is_gone(edge));
    let Some(edge) = edge else { return Some(point.clone()) };
    let ess =
        point.ess.map_or(old[edge].length.half(), Micrometres::from_si).clamp(Micrometres::ZERO, old[edge].length);
    let place = relocation.place(Place { edge, ess, is_a_to_b: point.is_a_to_b.unwrap_or(true) })?;
    let mut moved = TrackPoint::new(&new[place.edge].obj_id);
    (moved.ess, moved.is_a_to_b) = (Some(place.ess.si()), point.is_a_to_b.and(Some(place.is_a_to_b)));
    Some(moved)
}
