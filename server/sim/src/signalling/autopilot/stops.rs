//! Where on the track a schedule's stops are, and keeping them there as track and spots change.

use std::{collections::BTreeSet, sync::Arc};

use highball_protocol::{
    End, Problem,
    jobs::Spot,
    signalling::{Schedule, Stop},
};

use crate::{
    check::Within,
    movers::TrainId,
    railway::{Consist, Line, MIDDLE, Railway, RailwayView, moved_to, relocated_stop},
    signalling::{Signalling, goals::Goals, way::TrainBody},
    track::{Place, Relocation, Track},
    units::Micrometres,
};

/// What is left between a train at its stop and the end of that edge, or of the track.
const SHORT_OF_END: Micrometres = Micrometres::metres(1);
/// The edges over which half a train is measured.
const EDGES_UNDER_TRAIN: usize = 10_000;

/// A stop, as it is for one train.
pub(super) struct Target {
    /// Where its leading buffer stops.
    pub(super) goals: Goals,
    /// The stop's own place, or the middle of each of a spot's lines.
    centres: Vec<Place>,
    /// A spot's.
    lines: Vec<Line>,
}

impl Target {
    pub(super) fn lies_under(&self, body: &TrainBody) -> bool {
        let is_under = |centre: &Place| {
            body.legs().any(|leg| leg.edge == centre.edge && (leg.part.low..=leg.part.high).contains(&centre.ess))
        };
        self.centres.iter().any(is_under)
    }

    /// Whether a whole train is within its spot.
    pub(super) fn holds(&self, body: &TrainBody) -> bool {
        self.lines.iter().any(|line| body.legs().all(|leg| line.holds(leg)))
    }
}

impl Signalling {
    pub(super) fn find_target(&self, railway: &Railway, id: TrainId, stop: &Stop) -> Result<Target, Problem> {
        let consist = &railway.trains[id].consist;
        let Some(spot) = &stop.spot else {
            let (centre, goals) = goals_on_edge(railway, consist, stop)?;
            return Ok(Target {
                goals: Goals::new(&railway.track, goals.into()),
                centres: vec![centre],
                lines: Vec::new(),
            });
        };
        let lines = railway.room_in(railway.spots.find(spot).within("spot")?, consist.label(), consist.length)?;
        let free =
            railway.between_trains(&lines, consist.length, |other| other != id && self.is_parked(railway, other));
        let goals = lines.iter().chain(&free).flat_map(Line::both_ways).map(|line| line.head_of(consist.length));
        let (goals, centres) = (Goals::new(&railway.track, goals.collect()), lines.iter().map(Line::middle).collect());
        Ok(Target { goals, centres, lines })
    }

    /// After an edit. A stop whose track is lifted waits for it to come back.
    pub(in crate::signalling) fn relocate_stops(
        &mut self,
        railway: &mut RailwayView,
        old: &Track,
        relocation: &Relocation,
        spots: &BTreeSet<String>,
    ) {
        self.change_stops(railway, |railway, stop| match &stop.spot {
            Some(spot) => spots.contains(spot).then(|| railway.with_edge(stop.clone())),
            None => relocated_stop(stop, [old, &railway.track], relocation).filter(|moved| moved != stop),
        });
    }

    /// After a spot has been given other track.
    pub(crate) fn renew_stops_at(&mut self, railway: &mut RailwayView, spot: &str) {
        self.change_stops(railway, |railway, stop| {
            (stop.spot.as_deref() == Some(spot)).then(|| railway.with_edge(stop.clone()))
        });
    }

    /// Before a spot is removed: trains go on stopping where it was.
    pub(crate) fn keep_stops_at(&mut self, railway: &mut RailwayView, spot: &Spot) {
        let Some(middle) = middle_of(railway, spot) else { return };
        self.change_stops(railway, |railway, stop| {
            (stop.spot.as_ref() == Some(&spot.id)).then(|| moved_to(stop, &railway.track, middle))
        });
    }

    /// After a spot has come back: the stops that were kept are at the spot again.
    pub(crate) fn return_stops_to(&mut self, railway: &mut RailwayView, spot: &Spot) {
        let Some(middle) = middle_of(railway, spot) else { return };
        self.change_stops(railway, |railway, stop| {
            let is_there = |ess: f64| (Micrometres::from_si(ess) - middle.ess).abs() <= MIDDLE;
            (stop.edge == railway.track[middle.edge].obj_id && stop.around.is_some_and(is_there)).then(|| {
                let mut stop = stop.clone();
                (stop.spot, stop.around) = (Some(spot.id.clone()), None);
                railway.with_edge(stop)
            })
        });
    }

    /// `change` gives each stop that may now be somewhere else. That goes for the schedules of trains within trains too.
    fn change_stops(&mut self, railway: &mut RailwayView, change: impl Fn(&Railway, &Stop) -> Option<Stop>) {
        let changed = |railway: &Railway, schedule: &Schedule| {
            let mut changed = None::<Schedule>;
            for (index, stop) in schedule.stops.iter().enumerate() {
                if let Some(stop) = change(railway, stop) {
                    changed.get_or_insert_with(|| schedule.clone()).stops[index] = stop;
                }
            }
            changed
        };
        let has_schedule =
            |&id: &TrainId| railway.trains[id].autopilot.is_some() || railway.trains[id].consist.keeps_schedules;
        for id in Vec::from_iter(railway.trains.ids().filter(has_schedule)) {
            railway.change_coupled_schedules(id, changed);

            if let Some(schedule) =
                railway.trains[id].autopilot.as_ref().and_then(|progress| changed(railway, &progress.schedule))
            {
                railway.change_progress(id, |progress| progress.schedule = Arc::new(schedule));
                if self.pilot(id).is_some() {
                    self.engage(railway, id);
                }
            }
        }
    }
}

/// The stop's own place, and where the leading buffer stops on coming from node A and from node B.
fn goals_on_edge(railway: &Railway, consist: &Consist, stop: &Stop) -> Result<(Place, [Place; 2]), Problem> {
    let edge = railway.track.find_edge(&stop.edge).within("edge")?;
    let length = railway.track[edge].length;
    let field = if stop.ess.is_some() { "ess" } else { "around" };
    let named = |problem: Problem| Problem::new(problem.code, format!("a stop's {}", problem.detail)).within(field);
    let given = stop.ess.or(stop.around).map(|ess| railway.track[edge].check_ess(ess).map_err(named)).transpose()?;
    let ess = given.map_or(Micrometres(length.0 / 2), |ess| Micrometres::from_si(ess).min(length));
    let (centre, half) = (Place { edge, ess, is_a_to_b: true }, Micrometres(consist.length.0 / 2));
    let [from_a, from_b] = match given {
        Some(_) if stop.ess.is_none() => {
            return Ok((centre, [centre, centre.turned()].map(|from| place_beyond(railway, from, half))));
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
fn place_beyond(railway: &Railway, mut place: Place, mut left: Micrometres) -> Place {
    for _ in 0..EDGES_UNDER_TRAIN {
        let (rest, exit) = (railway.track.rest_of_edge(place), railway.track.exits(place).first());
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

fn middle_of(railway: &Railway, spot: &Spot) -> Option<Place> {
    let lines = railway.room_in(spot, "", Micrometres::ZERO).unwrap_or_default();
    lines.iter().max_by_key(|line| line.length()).map(Line::middle)
}
