//! Putting trains on a layout whose maker has named no edge for them.

use std::{cmp::Reverse, collections::BTreeMap};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{
    Code, Problem,
    document::{Train, Vehicle},
};
use rstar::AABB;

use super::{Railway, control::TrainControl, free_track::Obstacles};
use crate::{
    check::{Within, check_id, first_few},
    track::{EdgeId, IndexItem, Place},
    units::Micrometres,
};

/// How far from the track a plan may draw a buffer: on a curve, a long car's end swings out.
const REACH: f64 = 4.0;
const SPANS_TRIED: usize = 256;
/// From the grandest to the least, each with the metres of track that it needs. Sidings count, so those are generous.
const CONSISTS: [(f64, &[&str]); 5] = [
    (1_500.0, &["diesel", "coach", "coach", "coach"]),
    (700.0, &["steam", "boxcar", "tanker", "hopper", "caboose"]),
    (270.0, &["shunter", "boxcar", "tanker"]),
    (180.0, &["shunter", "hopper"]),
    (0.0, &["shunter"]),
];
const EDGES_TRIED: usize = 16;

/// A train as a plan draws it.
#[derive(Clone, Debug, PartialEq)]
pub struct Parked {
    /// Without an edge.
    pub train: Train,
    /// For each vehicle, where its end towards the train's front is, and which way is ahead there; both as `[x, z]`.
    pub fronts: Vec<[[f64; 2]; 2]>,
    /// Where the file has it.
    pub line: usize,
}

impl Railway {
    /// Puts trains on the track nearest to where they are drawn; whole if possible, or else vehicle by vehicle. Gives a
    /// warning for each vehicle that finds no room. Those that are here already stay where they are.
    pub(crate) fn park(&mut self, control: &impl TrainControl, trains: Vec<Parked>) -> Vec<Problem> {
        let mut left_out = Vec::new();
        for Parked { train, fronts, line } in trains {
            if fronts.first().is_some_and(|&front| self.park_at(control, &train, front).is_ok()) {
                continue;
            }
            for (vehicle, front) in train.vehicles.into_iter().zip(fronts) {
                let (id, is_here) = (vehicle.id.clone(), self.trains.has_vehicle(&vehicle.id));
                if !is_here && let Err(problem) = self.park_at(control, &Train::new(&id, vec![vehicle]), front) {
                    let detail = format!("{id} is left off the track, but is on the roster: {}", problem.detail);
                    left_out.push(Problem::new(Code::LeftOut, detail).on_line(line));
                }
            }
        }
        first_few(left_out.into_iter(), Code::LeftOut, "vehicles")
    }

    fn park_at(
        &mut self,
        control: &impl TrainControl,
        train: &Train,
        [point, ahead]: [[f64; 2]; 2],
    ) -> Result<(), Problem> {
        let mut refusal = Problem::new(Code::NoRoom, "there is no track where it is drawn");
        for front in self.places_near(point, ahead) {
            let (consist, motion, _) = self.check_new_train(control, train)?;
            self.set_switches_behind(front, consist.length);
            match self.put_train(consist, front, motion, Obstacles::AllButOverlaps) {
                Ok(_) => return Ok(()),
                Err(problem) => refusal = problem,
            }
        }
        Err(refusal)
    }

    /// On the two edges that suit best, seen from above.
    fn places_near(&self, [x, z]: [f64; 2], ahead: [f64; 2]) -> Vec<Place> {
        let near = self.spatial_index.within(AABB::from_corners([x - REACH, z - REACH], [x + REACH, z + REACH]));
        let mut places = Vec::from_iter(near.take(SPANS_TRIED).filter_map(|thing| {
            let &IndexItem::Span(edge, index) = thing else { return None };
            let (start, span) = self.track[edge].curve.span(index);
            let ess = span.nearest(DVec3::new(x, span.at(span.length() / 2.0).position.y, z));
            let (position, along) = span.centre_line(ess);
            let (off, agreement) = (position.xz().distance([x, z].into()), along.xz().dot(ahead.into()));
            let place = Place {
                edge,
                ess: Micrometres::from_si(start + ess).min(self.track[edge].length),
                is_a_to_b: agreement > 0.0,
            };
            (off <= REACH && agreement.abs() > 0.7).then(|| (Micrometres::from_si(off), !self.is_open(edge), place))
        }));
        places.sort_by_key(|&(off, is_closed, place)| (off.0 / 50_000, is_closed, &self.track[place.edge].obj_id, off));
        places.dedup_by_key(|(.., place)| place.edge);
        places.into_iter().take(2).map(|(.., place)| place).collect()
    }

    /// Sets the switches that would be against a train behind a place, where nothing holds them.
    fn set_switches_behind(&mut self, front: Place, length: Micrometres) {
        let (mut place, mut left) = (Some(front.turned()), length);
        while let Some(here) = place.filter(|_| left > Micrometres::ZERO) {
            let (edge, run) = (&self.track[here.edge], self.track.node_ahead(here).1);
            if !self.is_open(here.edge) && self.train_on(edge.piece).is_none() {
                self.throw(edge.piece, edge.open_in[0]);
            }
            place = self.likely_exit(here);
            // So that a ring of tiny edges is not lapped for long.
            left -= run.max(Micrometres(50_000));
        }
    }

    pub(super) fn place_suitable(
        &mut self,
        control: &mut impl TrainControl,
        wanted: Option<&str>,
    ) -> Result<(), Problem> {
        wanted.map_or(Ok(()), check_id).within("train")?;
        let is_free = |stem: &String| {
            !self.trains.has(stem) && (1..=5).all(|number| !self.trains.has_vehicle(&format!("{stem}-{number}")))
        };
        let stem = (1..).map(|number| format!("train-{number}")).find(is_free).unwrap_or_default();
        let (length, edges) = self.largest_region();
        let mut outcome = Err(Problem::new(Code::NoRoom, "there is no track to put a train on"));
        for (_, consist) in CONSISTS.into_iter().filter(|&(needed, _)| needed <= length.si()) {
            let vehicle = |(number, stock): (usize, &&str)| {
                let mut vehicle = Vehicle::new(format!("{stem}-{number}"));
                vehicle.stock = Some((*stock).to_owned());
                vehicle
            };
            let mut train = Train::new(wanted.unwrap_or(&stem), (1..).zip(consist).map(vehicle).collect());
            for edge in edges.iter().cloned().map(Some).chain((consist.len() == 1).then_some(None)) {
                train.edge = edge;
                outcome = self.place_train(control, &train);
                if !outcome.as_ref().is_err_and(|problem| problem.code == Code::NoRoom) {
                    return outcome;
                }
            }
        }
        outcome
    }

    /// The length of the most track that is connected, and the objIds of its best edges for a train: in the open, on the
    /// way to somewhere, and long.
    fn largest_region(&self) -> (Micrometres, Vec<String>) {
        let (track, regions) = (&self.track, self.track.regions());
        let mut found = BTreeMap::<_, (Micrometres, Vec<EdgeId>)>::new();
        for (id, edge) in track.edges() {
            let (length, edges) = found.entry(regions[id.slot()]).or_default();
            *length += edge.length;
            edges.extend(track[edge.piece].is_plain().then_some(id));
        }
        let name = |edge: &EdgeId| &track[*edge].obj_id;
        let largest = found.into_values().max_by_key(|(length, edges)| (*length, edges.iter().map(name).min()));
        let (length, mut edges) = largest.unwrap_or_default();
        edges.sort_by_cached_key(|edge| {
            let is_dead_end = track[*edge].nodes().iter().any(|&node| track[node].neighbour.is_none());
            (track.piece_of(*edge).settings.tunnel, is_dead_end, Reverse(track[*edge].length), name(edge))
        });
        (length, edges.iter().take(EDGES_TRIED).map(name).cloned().collect())
    }
}
