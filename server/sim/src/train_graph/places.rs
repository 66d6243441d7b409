//! The places that the graph names: locations, the stops of schedules outside those, and junctions.

use std::collections::BTreeSet;

use highball_protocol::{jobs::Spot, limits, signalling::Stop, train_graph::GraphPlace};

use super::{
    lines::{LinePosition, Lines},
    log::engines,
    points::{PointId, Points},
    traces::rounded,
};
use crate::{layout::Layout, railway::Railway, track::Track};

/// A place's track, before it is known where along the lines that is.
pub(super) struct Site {
    location: Option<String>,
    spot: Option<String>,
    /// There is always one.
    pub(super) points: Vec<PointId>,
}

impl Site {
    pub(super) fn of_location(railway: &Railway, points: &Points, id: &str) -> Option<Self> {
        let spots = railway.spots.iter().filter(|spot| spot.location.as_deref() == Some(id));
        let own = Vec::from_iter(spots.flat_map(|spot| points_of(&railway.track, points, spot)));
        (!own.is_empty()).then(|| Self { location: Some(id.to_owned()), spot: None, points: own })
    }

    fn of_spot(railway: &Railway, points: &Points, spot: &Spot) -> Option<Self> {
        let own = Vec::from_iter(points_of(&railway.track, points, spot));
        (!own.is_empty()).then(|| Self { location: None, spot: Some(spot.id.clone()), points: own })
    }

    /// The track on which the middle of a train of this length may stand.
    pub(super) fn of_stop(railway: &Railway, points: &Points, stop: &Stop, length: f64) -> Option<Self> {
        let (track, edge) = (&railway.track, railway.track.find_edge(&stop.edge).ok()?);
        let spot = stop.spot.as_ref().map_or_else(|| railway.spots.at(edge), |id| railway.spots.find(id).ok());
        if stop.spot.is_some() {
            return Self::of_spot(railway, points, spot?);
        }
        let ess = stop.ess.or(stop.around).unwrap_or(track[edge].length.si() / 2.0);
        let own = points.between(track, edge, [ess - length / 2.0, ess + length / 2.0]).to_vec();
        Some(Self { location: None, spot: spot.map(|spot| spot.id.clone()), points: own })
    }

    /// With its middle on the line that it comes nearest to.
    fn place(&self, track: &Track, lines: &Lines) -> Option<GraphPlace> {
        let nearest = self.points.iter().min_by(|&&one, &&other| lines.offset(one).total_cmp(&lines.offset(other)))?;
        let line = lines.position(*nearest)?.line;
        let positions = self.points.iter().filter_map(|&point| lines.position(point)).filter(|at| at.line == line);
        let (from, to) =
            positions.fold((f64::MAX, f64::MIN), |(from, to), at| (from.min(at.distance), to.max(at.distance)));
        let edge = track[lines.points[self.points[self.points.len() / 2]].edge].obj_id.clone();
        let mut place = GraphPlace::new(line as u32, rounded(from.midpoint(to)), rounded(from), rounded(to), edge);
        (place.location, place.spot) = (self.location.clone(), self.spot.clone());
        Some(place)
    }

    /// Where a timetable has a train stand.
    pub(super) fn middle(&self, track: &Track, lines: &Lines) -> Option<PointId> {
        let place = self.place(track, lines)?;
        let misfit = |point: PointId| {
            let at = lines.position(point).filter(|at| at.line == place.line as usize);
            at.map_or(f64::INFINITY, |at| (at.distance - place.distance).abs())
        };
        // A town's spots may all be in sidings, and a train that calls there stands on the line.
        let on_line = lines[place.line as usize].points.iter().filter(|_| self.location.is_some());
        on_line.chain(&self.points).copied().min_by(|&one, &other| misfit(one).total_cmp(&misfit(other)))
    }
}

fn points_of<'a>(track: &'a Track, points: &'a Points, spot: &'a Spot) -> impl Iterator<Item = PointId> {
    track.find_edges(&spot.edges).flat_map(|edge| points.on(edge)).copied()
}

/// Locations come first, beginning with where the first service starts. A layout with neither those nor schedules has its spots.
pub(super) fn sites(layout: &Layout, points: &Points) -> Vec<Site> {
    let railway = &layout.railway;
    let origin = layout.operations.services.values().find_map(|service| service.stops.first());
    let locations = origin.into_iter().chain(railway.locations.keys().filter(|id| Some(*id) != origin));
    let locations = locations.filter_map(|id| Site::of_location(railway, points, id));
    let stops = engines(railway).filter_map(|train| Some((train.own_schedule()?, train.consist.length.si())));
    let stops = stops.flat_map(|(progress, length)| progress.schedule.stops.iter().map(move |stop| (stop, length)));
    let mut seen = BTreeSet::new();
    let stops =
        stops.filter(|(stop, _)| seen.insert((&stop.spot, &stop.edge, stop.ess.or(stop.around).map(f64::to_bits))));
    let stops = stops.filter_map(|(stop, length)| Site::of_stop(railway, points, stop, length));
    let mut sites = Vec::from_iter(locations.chain(stops).take(limits::GRAPH_PLACES));
    if sites.is_empty() {
        sites.extend(
            railway.spots.iter().filter_map(|spot| Site::of_spot(railway, points, spot)).take(limits::GRAPH_PLACES),
        );
    }
    sites
}

/// In order. A stop or a junction within an earlier place is a part of that.
pub(super) fn along(track: &Track, points: &Points, lines: &Lines, sites: &[Site]) -> Vec<GraphPlace> {
    let junction = |(at, point): (LinePosition, PointId)| {
        let (distance, edge) = (rounded(at.distance), track[points[point].edge].obj_id.clone());
        let mut place = GraphPlace::new(at.line as u32, distance, distance, distance, edge);
        place.junction = true;
        place
    };
    let mut places = Vec::<GraphPlace>::new();
    for place in sites.iter().filter_map(|site| site.place(track, lines)).chain(junctions(lines).map(junction)) {
        let holds = |other: &GraphPlace| other.line == place.line && (other.from..=other.to).contains(&place.distance);
        if place.location.is_some() || !places.iter().any(holds) {
            places.push(place);
        }
    }
    places.sort_by(|one, other| one.line.cmp(&other.line).then(one.distance.total_cmp(&other.distance)));
    places
}

/// Each end of a line that lies on another, as both have it; with the point next to it, which is on the turnout.
fn junctions(lines: &Lines) -> impl Iterator<Item = (LinePosition, PointId)> {
    let open = lines.iter().enumerate().filter(|(_, own)| !own.is_ring && own.points.len() > 1);
    let ends = open.flat_map(|(line, own)| {
        let last = own.points.len() - 1;
        [(0, 1), (last, last - 1)].map(|(end, next)| {
            let here = LinePosition { line, distance: own.distance_of(end) };
            let there = lines.position(own.points[end]).filter(|there| *there != here)?;
            Some([(here, own.points[next]), (there, own.points[next])])
        })
    });
    ends.flatten().flatten()
}
