//! Where on the track a schedule's stops are, and keeping them there as track and spots change.

use std::{collections::BTreeSet, sync::Arc};

use highball_protocol::{
    Problem,
    jobs::Spot,
    signalling::{Schedule, Stop},
};

use super::{marks::Marks, way::Body};
use crate::{
    check::Within,
    track::{EdgeId, Place, Relocation, Track},
    train::{Consist, End, TrainId},
    units::Micrometres,
    world::{World, spot_room::Line},
};

/// What is left between a train at its stop and the end of that edge, or of the track.
const SHORT_OF_END: Micrometres = Micrometres::metres(1);
/// How far a stop may be from the middle of its edge, and still be called that.
const MIDDLE: Micrometres = Micrometres(500_000);
/// The edges over which half a train is measured.
const EDGES_UNDER_TRAIN: usize = 10_000;

/// A stop, as it is for one train.
pub(super) struct Target {
    /// Where its leading buffer stops.
    pub(super) marks: Marks,
    /// The stop's own place, or the middle of each of a spot's lines.
    centres: Vec<Place>,
    /// A spot's.
    lines: Vec<Line>,
}

impl Target {
    pub(super) fn lies_under(&self, body: &Body) -> bool {
        let is_under = |centre: &Place| {
            body.legs().any(|leg| leg.edge == centre.edge && (leg.part.low..=leg.part.high).contains(&centre.ess))
        };
        self.centres.iter().any(is_under)
    }

    /// Whether a whole train is within its spot.
    pub(super) fn holds(&self, body: &Body) -> bool {
        self.lines.iter().any(|line| body.legs().all(|leg| line.holds(leg)))
    }
}

pub(super) fn is_same_place(one: &Stop, other: &Stop) -> bool {
    one.spot == other.spot
        && (one.spot.is_some() || (&one.edge, one.ess, one.around) == (&other.edge, other.ess, other.around))
}

/// The same stop on new track; nothing if its place is gone. One at a spot goes with the spot.
pub(in crate::world) fn relocated(stop: &Stop, [old, new]: [&Track; 2], relocation: &Relocation) -> Option<Stop> {
    if stop.spot.is_some() {
        return Some(stop.clone());
    }
    let edge = old.find_edge(&stop.edge).ok()?;
    let ess = old[edge].check_ess(stop.ess.or(stop.around).unwrap_or(old[edge].length.si() / 2.0)).ok()?;
    let place = relocation.place(Place { edge, ess: Micrometres::from_si(ess), is_a_to_b: true })?;
    if !relocation.is_gone(edge) {
        return Some(stop.clone());
    }
    let (mut moved, length) = (moved_to(stop, new, place), new[place.edge].length);
    // A stop that is a whole edge stays one if that does, and is one again when its cut edge is made whole.
    let gain = length - old[edge].length;
    let is_whole = if stop.around.is_some() { gain > MIDDLE } else { gain > -MIDDLE };
    moved.around.take_if(|_| is_whole && (place.ess - Micrometres(length.0 / 2)).abs() <= MIDDLE);
    Some(moved)
}

fn moved_to(stop: &Stop, track: &Track, Place { edge, ess, .. }: Place) -> Stop {
    let mut moved = stop.clone();
    (moved.edge, moved.spot) = (track[edge].obj_id.clone(), None);
    (moved.ess, moved.around) = if stop.ess.is_some() { (Some(ess.si()), None) } else { (None, Some(ess.si())) };
    moved
}

impl World {
    pub(super) fn target(&self, id: TrainId, stop: &Stop) -> Result<Target, Problem> {
        let consist = &self.trains[id.0].consist;
        let Some(spot) = &stop.spot else {
            let (centre, marks) = self.marks_on_edge(consist, stop)?;
            return Ok(Target {
                marks: Marks::new(&self.track, marks.into()),
                centres: vec![centre],
                lines: Vec::new(),
            });
        };
        let lines = self.room_in(self.spots.find(spot).within("spot")?, consist.label(), consist.length)?;
        let free = self.between_trains(&lines, consist.length, |other| other != id && self.is_parked(other));
        let marks = lines.iter().chain(&free).flat_map(Line::both_ways).map(|line| line.head_of(consist.length));
        let (marks, centres) = (Marks::new(&self.track, marks.collect()), lines.iter().map(Line::middle).collect());
        Ok(Target { marks, centres, lines })
    }

    /// The stop's own place, and where the leading buffer stops on coming from node A and from node B.
    fn marks_on_edge(&self, consist: &Consist, stop: &Stop) -> Result<(Place, [Place; 2]), Problem> {
        let edge = self.track.find_edge(&stop.edge).within("edge")?;
        let length = self.track[edge].length;
        let field = if stop.ess.is_some() { "ess" } else { "around" };
        let named = |problem: Problem| Problem::new(problem.code, format!("a stop's {}", problem.detail)).within(field);
        let given = stop.ess.or(stop.around).map(|ess| self.track[edge].check_ess(ess).map_err(named)).transpose()?;
        let ess = given.map_or(Micrometres(length.0 / 2), |ess| Micrometres::from_si(ess).min(length));
        let (centre, half) = (Place { edge, ess, is_a_to_b: true }, Micrometres(consist.length.0 / 2));
        let [from_a, from_b] = match given {
            Some(_) if stop.ess.is_none() => {
                return Ok((centre, [centre, centre.turned()].map(|from| self.place_beyond(from, half))));
            }
            // A train has to come onto the edge to be at its stop.
            Some(_) => [ess.max(Micrometres(1)), ess.min(length - Micrometres(1))],
            None => {
                let centred = (ess + half).min(length - SHORT_OF_END).max(ess);
                [centred, length - centred]
            }
        };
        Ok((centre, [Place { ess: from_a, ..centre }, Place { ess: from_b, ..centre.turned() }]))
    }

    /// So far on by the main route of each turnout, or short of the end of the track.
    fn place_beyond(&self, mut place: Place, mut left: Micrometres) -> Place {
        for _ in 0..EDGES_UNDER_TRAIN {
            let (rest, exit) = (self.track.rest_of_edge(place), self.track.exits(place).first());
            match exit {
                Some(&exit) if left > rest.length() => (place, left) = (exit, left - rest.length()),
                Some(_) => return rest.first(left).tip(End::Front),
                None => {
                    return rest.first(left.min((rest.length() - SHORT_OF_END).max(Micrometres(1)))).tip(End::Front);
                }
            }
        }
        place
    }

    /// Whether some of a train is on a stop's edge, or in its spot.
    pub(super) fn is_at(&self, id: TrainId, stop: &Stop) -> bool {
        let is_its = |edge: EdgeId| match &stop.spot {
            Some(spot) => self.spots.at(edge).is_some_and(|it| it.id == *spot),
            None => self.track[edge].obj_id == stop.edge,
        };
        self.trains[id.0].legs.iter().any(|leg| is_its(leg.edge))
    }

    pub(super) fn stop_label<'a>(&'a self, stop: &'a Stop) -> &'a str {
        stop.spot.as_ref().and_then(|spot| self.spots.find(spot).ok()).map_or(&stop.edge, |spot| &spot.name)
    }

    /// A stop at a spot names the spot's longest edge too, by which clients show where it is.
    pub(super) fn with_edge(&self, mut stop: Stop) -> Stop {
        let spot = stop.spot.as_ref().and_then(|spot| self.spots.find(spot).ok());
        let edges = spot.iter().flat_map(|spot| &spot.edges).filter_map(|edge| self.track.find_edge(edge).ok());
        if let Some(longest) = edges.max_by_key(|&edge| self.track[edge].length) {
            stop.edge.clone_from(&self.track[longest].obj_id);
        }
        stop
    }

    /// After an edit. A stop whose track is lifted waits for it to come back.
    pub(in crate::world) fn relocate_stops(&mut self, old: &Track, relocation: &Relocation, spots: &BTreeSet<String>) {
        self.change_stops(|world, stop| match &stop.spot {
            Some(spot) => spots.contains(spot).then(|| world.with_edge(stop.clone())),
            None => relocated(stop, [old, &world.track], relocation).filter(|moved| moved != stop),
        });
    }

    /// After a spot has been given other track.
    pub(in crate::world) fn renew_stops_at(&mut self, spot: &str) {
        self.change_stops(|world, stop| (stop.spot.as_deref() == Some(spot)).then(|| world.with_edge(stop.clone())));
    }

    /// Before a spot is removed: trains go on stopping where it was.
    pub(in crate::world) fn keep_stops_at(&mut self, spot: &Spot) {
        let Some(middle) = self.middle_of(spot) else { return };
        self.change_stops(|world, stop| {
            (stop.spot.as_ref() == Some(&spot.id)).then(|| moved_to(stop, &world.track, middle))
        });
    }

    /// After a spot has come back: the stops that were kept are at the spot again.
    pub(in crate::world) fn return_stops_to(&mut self, spot: &Spot) {
        let Some(middle) = self.middle_of(spot) else { return };
        self.change_stops(|world, stop| {
            let is_there = |ess: f64| (Micrometres::from_si(ess) - middle.ess).abs() <= MIDDLE;
            (stop.edge == world.track[middle.edge].obj_id && stop.around.is_some_and(is_there)).then(|| {
                let mut stop = stop.clone();
                (stop.spot, stop.around) = (Some(spot.id.clone()), None);
                world.with_edge(stop)
            })
        });
    }

    fn middle_of(&self, spot: &Spot) -> Option<Place> {
        let lines = self.room_in(spot, "", Micrometres::ZERO).unwrap_or_default();
        lines.iter().max_by_key(|line| line.length()).map(Line::middle)
    }

    /// `change` gives each stop that may now be somewhere else. That goes for the schedules of trains within trains too.
    fn change_stops(&mut self, change: impl Fn(&Self, &Stop) -> Option<Stop>) {
        let changed = |world: &Self, schedule: &Schedule| {
            let mut changed = None::<Schedule>;
            for (index, stop) in schedule.stops.iter().enumerate() {
                if let Some(stop) = change(world, stop) {
                    changed.get_or_insert_with(|| schedule.clone()).stops[index] = stop;
                }
            }
            changed
        };
        let has_schedule = |id: &TrainId| self.trains[id.0].duty.is_some() || self.trains[id.0].consist.keeps_schedules;
        for id in Vec::from_iter(self.train_ids.values().copied().filter(has_schedule)) {
            if let Some(consist) = self.trains[id.0].consist.with_schedules(|it| changed(self, it), &self.roster) {
                self.trains[id.0].consist = Arc::new(consist);
                self.unsaved.placed.mark(id.0);
                self.unsaved.moved.mark(id.0);
            }
            if let Some(schedule) = self.trains[id.0].duty.as_ref().and_then(|duty| changed(self, &duty.schedule)) {
                self.change_duty(id, |duty| duty.schedule = Arc::new(schedule));
                if self.pilot(id).is_some() {
                    self.engage(id);
                }
            }
        }
    }
}
