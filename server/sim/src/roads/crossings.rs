//! Where roads and the railway meet: the level crossings, and the track that cars stand on.
//!
//! A car that is on the rails takes the whole width of a crossing, and only while no train is in that. So whoever came
//! first can always go on, and neither can trap the other.

use std::collections::BTreeMap;

use glam::DVec3;
use highball_protocol::roads::LevelCrossing;

use super::{
    Roadway,
    body::{Body, SAME_LEVEL, square},
    network::{Network, WaypointId},
};
use crate::{
    geometry::Span,
    movers::CarId,
    railway::{RailwayView, TrackUnderCar},
    track::{EdgeId, IndexItem, Track},
    units::{Interval, Micrometres},
};

/// From the centre line: how near a lane has to come to cross, and how near a car has to be to foul a train.
const LANE_CLEARANCE: f64 = 4.0;
const TRAIN_CLEARANCE: f64 = 1.7;
/// Track is tried at least this often.
const FINEST: f64 = 0.5;
/// Lanes that cross an edge with less track between them are one contact.
const BETWEEN_LANES: Micrometres = Micrometres(4_000_000);

/// Some of an edge, and the waypoints that are near it.
struct Contact {
    part: Interval,
    waypoints: Vec<WaypointId>,
}

pub(super) struct RoadCrossing {
    pub(super) view: LevelCrossing,
    pub(super) parts: Vec<(EdgeId, Interval)>,
}

#[derive(Default)]
pub(super) struct Crossings {
    /// In the order of ess.
    contacts: BTreeMap<EdgeId, Vec<Contact>>,
    pub(super) all: Vec<RoadCrossing>,
}

impl Crossings {
    /// Forgets some edges, and looks for lanes along others. Says whether that calls for [`Self::group`].
    pub(super) fn find_contacts(&mut self, track: &Track, network: &Network, gone: &[EdgeId], new: &[EdgeId]) -> bool {
        let mut has_changed = gone.iter().filter_map(|edge| self.contacts.remove(edge)).count() > 0;
        for &edge in new.iter().take_while(|_| !network.roads().is_empty()) {
            let (curve, mut contacts) = (&track[edge].curve, Vec::<Contact>::new());
            let mut note = |point: DVec3, part: Interval| {
                let waypoints = Vec::from_iter(network.waypoints_near(point, LANE_CLEARANCE));
                match contacts.last_mut() {
                    _ if waypoints.is_empty() => {}
                    Some(last) if part.low - last.part.high < BETWEEN_LANES => {
                        last.part.high = part.high;
                        last.waypoints.extend(waypoints);
                    }
                    _ => contacts.push(Contact { part, waypoints }),
                }
            };
            for (start, span) in (0..curve.spans().len()).map(|index| curve.span(index)) {
                let is_near = |point, reach| network.waypoints_in(point, reach + LANE_CLEARANCE).next().is_some();
                visit_parts((start, &span), [0.0, span.length()], &is_near, &mut note);
            }
            if !contacts.is_empty() {
                self.contacts.insert(edge, contacts);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Starts again, for other roads.
    pub(super) fn find_all_contacts(&mut self, track: &Track, network: &Network) {
        self.contacts.clear();
        self.find_contacts(track, network, &[], &Vec::from_iter(track.edges().map(|(edge, _)| edge)));
    }

    /// Makes level crossings, all open, of the contacts.
    pub(super) fn group(&mut self, track: &Track, roadway: &mut Roadway) {
        let each = self.contacts.iter().flat_map(|(&edge, on_edge)| on_edge.iter().map(move |it| (edge, it)));
        let mut contacts = Vec::from_iter(each);
        contacts.sort_by_key(|(edge, contact)| (&track[*edge].obj_id, contact.part.low));
        let waypoints = Vec::from_iter(contacts.iter().map(|(_, contact)| &contact.waypoints[..]));
        self.all.clear();
        for (number, lanes) in (1..).zip(roadway.find_junctions(&waypoints)) {
            let parts = Vec::from_iter(lanes.contacts.iter().map(|&index| (contacts[index].0, contacts[index].1.part)));
            let position = track[parts[0].0].curve.position(parts[0].1.low.si().midpoint(parts[0].1.high.si()));
            let mut edges = Vec::from_iter(parts.iter().map(|(edge, _)| track[*edge].obj_id.clone()));
            edges.dedup();
            let view = LevelCrossing::new(format!("crossing{number}"), position.into(), edges, false, lanes.barriers);
            self.all.push(RoadCrossing { view, parts });
        }
    }
}

/// Visits, in order, the middle and the extent of each short part of a span that may be near something.
fn visit_parts(
    (start, span): (f64, &Span),
    [from, to]: [f64; 2],
    is_near: &impl Fn(DVec3, f64) -> bool,
    visit: &mut impl FnMut(DVec3, Interval),
) {
    let middle = from.midpoint(to);
    let point = span.centre_line(middle).0;
    if !is_near(point, to - middle) {
        return;
    }
    if to - from <= FINEST {
        let [low, high] = [start + from, start + to].map(Micrometres::from_si);
        return visit(point, Interval { low, high });
    }
    visit_parts((start, span), [from, middle], is_near, visit);
    visit_parts((start, span), [middle, to], is_near, visit);
}

/// The railway as cars meet it.
pub(super) struct Rails<'a, 'r> {
    pub(super) railway: &'a mut RailwayView<'r>,
    pub(super) crossings: &'a Crossings,
}

impl Rails<'_, '_> {
    pub(super) fn under(&self, body: &Body) -> TrackUnderCar {
        let (mut parts, reach) = (TrackUnderCar::new(), body.radius() + TRAIN_CLEARANCE);
        for thing in self.railway.spatial_index.within(square(body.centre, reach)) {
            let &IndexItem::Span(edge, index) = thing else { continue };
            let ((start, span), mut fouled) = (self.railway.track[edge].curve.span(index), None::<Interval>);
            let is_near = |point: DVec3, half: f64| point.distance(body.centre) < half + reach + SAME_LEVEL;
            visit_parts((start, &span), [0.0, span.length()], &is_near, &mut |point, part| {
                if body.is_within(TRAIN_CLEARANCE, point) {
                    fouled = Some(fouled.map_or(part, |so_far| Interval { high: part.high, ..so_far }));
                }
            });
            let contacts = self.crossings.contacts.get(&edge).into_iter().flatten();
            let widened = fouled.map(|part| contacts.fold(part, |part, it| part.joined(it.part).unwrap_or(part)));
            parts.extend(widened.map(|part| (edge, part)));
        }
        parts
    }

    fn meets_train(&self, parts: &[(EdgeId, Interval)]) -> bool {
        parts.iter().any(|&(edge, part)| self.railway.occupancy.within(edge, part).is_some())
    }

    pub(super) fn clock(&self) -> (u64, u32) {
        self.railway.header.clock()
    }

    pub(super) fn tick(&self) -> u64 {
        self.railway.header.tick
    }

    /// Whether a train is there.
    pub(super) fn is_taken(&self, body: &Body) -> bool {
        self.meets_train(&self.under(body))
    }

    /// Keeps trains from where a car now is, if it is anywhere.
    pub(super) fn put(&mut self, car: CarId, body: Option<&Body>) {
        let track = body.map(|body| self.under(body)).unwrap_or_default();
        self.railway.put_car(car, track);
    }

    /// The same, unless a train is in the way. Most traffic knows that it is far from any rails.
    pub(super) fn try_move(&mut self, car: CarId, body: &Body, may_meet_rails: bool) -> bool {
        let old = self.railway.cars.get(car).map(|car| &car.track);
        if !may_meet_rails && old.is_none() {
            return true;
        }
        // A car under which track or a train was put is free to drive off.
        let new = self.under(body);
        let is_free = !self.meets_train(&new) || old.is_some_and(|old| self.meets_train(old));
        if is_free {
            self.railway.put_car(car, new);
        }
        is_free
    }
}
