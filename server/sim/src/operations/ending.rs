//! The end of a session: cars that have arrived are loaded or emptied, and trains in staging are made ready for the next.

use highball_protocol::{
    Command, End, Problem,
    jobs::{Spot, SpotKind},
    limits,
    operations::{JobStatus, Report, ServiceJob, VehicleChange},
};
use oorandom::Rand32;

use super::{
    Operations,
    acceptance::CarKind,
    forwarding::{SOME_LOAD, is_customer, is_outside},
};
use crate::{
    members::Actor,
    railway::{Railway, RailwayView, Train, Vehicle},
    signalling::Signalling,
    track::Place,
    units::Micrometres,
};

impl Operations {
    pub(super) fn end_session(
        &mut self,
        railway: &mut RailwayView,
        signalling: &mut Signalling,
        actor: &Actor,
    ) -> Result<(), Problem> {
        let mut session = self.held_session()?.clone();
        let (changes, delivered) = arrivals(railway, session.seed);
        railway.set_vehicles(&changes)?;
        session.jobs.iter().for_each(|job| restage(railway, signalling, actor, job));

        let moves = || session.jobs.iter().flat_map(|job| &job.moves);
        let begun = session.jobs.iter().filter(|job| job.status != JobStatus::Open).flat_map(|job| &job.moves);
        let misplaced = begun.filter(|line| {
            let spot = railway
                .find_vehicle(&line.vehicle)
                .map(|(train, it)| railway.spot_under(train, it).map(|spot| &spot.id));
            spot.is_ok_and(|spot| spot != Some(&line.to) && spot != line.from.as_ref())
        });
        let (misplaced, done) =
            (misplaced.map(|line| line.vehicle.clone()).collect(), moves().filter(|line| line.done).count());
        session.report = Some(Report::new(moves().count() as u32, done as u32, delivered, misplaced));
        self.set_session(railway, session);
        Ok(())
    }
}

/// What becomes of the cars that stand where their waybills end, and how many those are.
fn arrivals(railway: &Railway, seed: u32) -> (Vec<VehicleChange>, u32) {
    let (mut changes, mut random) = (Vec::new(), Rand32::new(seed.into()));
    for train in railway.trains.ids().map(|id| &railway.trains[id]) {
        for (vehicle, waybill) in
            train.consist.vehicles.iter().filter_map(|it| Some((it, it.freight().waybill.as_ref()?)))
        {
            let Some(spot) = railway.spot_under(train, vehicle).filter(|spot| spot.id == waybill.to) else { continue };
            let mut change = VehicleChange::new(&vehicle.id);
            (change.to, change.load) =
                (Some(String::new()), new_load(spot, vehicle.freight().load.is_some(), &mut random));
            changes.push(change);
        }
    }
    let count = changes.len() as u32;
    (changes, count)
}

/// Nothing if the load stays, and an empty text if the car is emptied.
fn new_load(spot: &Spot, is_loaded: bool, random: &mut Rand32) -> Option<String> {
    match (is_loaded, spot.ships.len()) {
        _ if !is_customer(spot) => is_outside(spot).then(String::new),
        (false, 0) if spot.receives.is_empty() && spot.kind == SpotKind::Industry => Some(SOME_LOAD.to_owned()),
        (true, _) | (_, 0) => Some(String::new()),
        (false, loads) => spot.ships.get(random.rand_range(0..loads as u32) as usize).cloned(),
    }
}

/// An engine that has ended in staging goes back to where it began. If that is taken, its train is turned where it stands.
fn restage(railway: &mut RailwayView, signalling: &mut Signalling, actor: &Actor, job: &ServiceJob) {
    let Ok((train, engine)) = railway.find_vehicle(&job.engine) else { return };
    let in_staging = |railway: &Railway, id| {
        let train: &Train = &railway.trains[id];
        let is_in = |it| railway.spot_under(train, it).is_some_and(|spot| spot.kind == SpotKind::Staging);
        train.stands() && train.consist.vehicles.iter().all(is_in)
    };
    let Some(id) =
        railway.trains.find(train.id()).ok().filter(|&id| job.status != JobStatus::Open && in_staging(railway, id))
    else {
        return;
    };
    if job.moves.is_empty() || railway.trains[id].has_own_schedule() {
        return;
    }
    let (name, is_alone) =
        (train.id().to_owned(), train.consist.vehicles.iter().all(|it| !CarKind::of(it).is_goods() || it.powered));
    let home = job.home.as_ref().filter(|_| is_alone).and_then(|home| {
        let edge = railway.track.find_edge(&home.edge).ok()?;
        let ess = Micrometres::from_si(home.ess?).min(railway.track[edge].length);
        Some(Place { edge, ess, is_a_to_b: home.is_a_to_b? != engine.inverse })
    });
    if home.is_some_and(|home| railway.carry_train(signalling, id, Some((&job.engine, home)))) {
        return;
    }
    let Ok(id) = railway.trains.find(&name) else { return };
    let touched = [End::Front, End::Rear].into_iter().find(|&end| {
        railway
            .touching(id, end)
            .is_some_and(|(other, _)| railway.trains[other].is_loose() && in_staging(railway, other))
    });
    if let Some(end) = touched {
        let _ = railway.obey(signalling, actor, &Command::Couple { train: name.clone(), end });
    }
    let Ok(id) = railway.trains.find(&name) else { return };
    let (train, track) = (&railway.trains[id], &railway.track);
    let is_engine_at = |vehicle: Option<&Vehicle>| vehicle.is_some_and(|it| it.powered);
    let ends = [(End::Front, train.consist.vehicles.first()), (End::Rear, train.consist.vehicles.last())];
    let is_shut_in = |end| {
        let mut places = std::iter::successors(Some(train.tip(end)), |&place| track.exits(place).first().copied())
            .take(limits::EDGES_PER_SPOT);
        places
            .find(|&place| track.exits(place).is_empty() || track.piece_of(place.edge).has_switch())
            .is_some_and(|it| !track.piece_of(it.edge).has_switch())
    };
    if ends.into_iter().any(|(end, vehicle)| is_engine_at(vehicle) && is_shut_in(end)) {
        railway.carry_train(signalling, id, None);
    }
}
