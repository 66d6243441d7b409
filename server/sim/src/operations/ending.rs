//! The end of a session: cars that have arrived are loaded or emptied, and trains in staging are made ready for the next.

use std::collections::BTreeSet;

use highball_protocol::{
    Problem,
    jobs::{Spot, SpotKind},
    limits,
    operations::{JobStatus, Report, ServiceJob, VehicleChange},
};
use oorandom::Rand32;

use super::{
    Operations,
    forwarding::{SOME_LOAD, is_customer, is_outside},
    restaging::restage,
};
use crate::{
    members::Actor,
    railway::{Railway, RailwayView},
    signalling::Signalling,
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
        let has_run = |job: &&ServiceJob| job.status == JobStatus::Done && !job.moves.is_empty();
        session.jobs.iter().filter(has_run).for_each(|job| _ = restage(railway, signalling, actor, job));

        let moves = || session.jobs.iter().flat_map(|job| &job.moves);
        let begun = session.jobs.iter().filter(|job| job.status != JobStatus::Open).flat_map(|job| &job.moves);
        let misplaced = begun.filter(|line| {
            let spot = railway
                .find_vehicle(&line.vehicle)
                .map(|(train, it)| railway.spot_under(train, it).map(|spot| &spot.id));
            spot.is_ok_and(|spot| spot != Some(&line.to) && spot != line.from.as_ref())
        });
        let misplaced = BTreeSet::from_iter(misplaced.map(|line| line.vehicle.clone()));
        let misplaced = misplaced.into_iter().take(limits::PLANNED_VEHICLES).collect();
        let done = moves().filter(|line| line.done).count();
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
