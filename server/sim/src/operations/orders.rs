//! What is left to do of a job or of a switch list, for planning from wherever things stand now.

use std::collections::BTreeMap;

use highball_protocol::{
    Code, Problem,
    jobs::{JobKind, SwitchList},
    operations::{Move, Reason, ServiceJob},
};

use super::{
    Operations,
    homes::home_of,
    shunting::{Access, CarId, Haul, Model, Orders, Plan, SpotId, Want},
    sliced::Meter,
};
use crate::railway::{Railway, Train, Vehicle};

/// Nothing if its engine is not on the model. A move whose car or spot is gone is left out.
pub(super) fn job_orders(model: &Model, job: &ServiceJob) -> Option<Orders> {
    let (network, engine) = (&*model.network, model.find_engine(&job.engine)?);
    let train = model.cut_with(engine)?;
    // A car that is not where it was is fetched first of all.
    let haul = |line: &Move| {
        let (car, to) = (model.find(&line.vehicle)?, network.find_spot(&line.to)?);
        let location = spot_of(model, car).and_then(|spot| network.spots[spot].location.as_ref());
        let is_waiting = location == Some(&job.stops[line.pick_up as usize].location) || job.stops_done == 0;
        let is_waiting = is_waiting && !line.picked_up && !train.cars.contains(&car);
        Some((Haul { car, to, pick_up: line.pick_up, set_out: line.set_out }, is_waiting))
    };
    let hauls = Vec::from_iter(job.moves.iter().filter(|line| !line.done).filter_map(haul));
    let needed = hauls.iter().map(|(haul, is_waiting)| if *is_waiting { haul.pick_up } else { haul.set_out });
    let last = (job.stops.len() as u32).saturating_sub(u32::from(!job.borrowed.is_empty()));
    let first_stop = needed.fold(job.stops_done.min(last), u32::min);
    let hauls = hauls
        .into_iter()
        .map(|(haul, is_waiting)| Haul { pick_up: if is_waiting { haul.pick_up } else { first_stop }, ..haul });

    let spot_at = |edge: &String| network.spots.iter().position(|spot| spot.edges.contains(edge));
    let want = |edge: &Option<String>| {
        edge.as_ref().map_or(Want::Aboard, |edge| spot_at(edge).map_or(Want::Aside(None), Want::Spot))
    };
    let borrowed = job.borrowed.iter().filter_map(|(vehicle, edge)| Some((model.find(vehicle)?, want(edge))));
    let home = home_of(&network.track, job).and_then(|home| network.point(home));
    Some(Orders {
        engine,
        stops: job.stops.iter().map(|stop| Some(stop.location.clone())).collect(),
        first_stop,
        hauls: hauls.collect(),
        borrowed: borrowed.collect(),
        make_up: Vec::new(),
        home,
    })
}

/// A job that is done counts too, since a list is finished only when all are at once.
pub(super) fn list_orders(model: &Model, list: &SwitchList, engine: CarId) -> Orders {
    let mut orders = Orders { engine, stops: vec![None], ..Orders::default() };
    for (job, car) in list.jobs.iter().filter_map(|job| Some((job, model.find(&job.vehicle)?))) {
        match job.spot.as_ref().filter(|_| list.kind == JobKind::Deliver) {
            Some(spot) => {
                orders.hauls.extend(model.network.find_spot(spot).map(|to| Haul { car, to, pick_up: 0, set_out: 0 }))
            }
            None => orders.make_up.push(car),
        }
    }
    orders
}

fn spot_of(model: &Model, car: CarId) -> Option<SpotId> {
    model.places(model.cut_with(car)?).find(|place| place.0 == car)?.2
}

/// Whatever a robot may be given to do.
pub(super) enum Assignment {
    Job(ServiceJob),
    /// With the id of its engine.
    List(SwitchList, String),
}

impl Assignment {
    pub(super) fn engine(&self) -> &str {
        match self {
            Self::Job(job) => &job.engine,
            Self::List(_, engine) => engine,
        }
    }

    /// Nothing if its engine is not on the model.
    pub(super) fn orders(&self, model: &Model) -> Option<Orders> {
        match self {
            Self::Job(job) => job_orders(model, job),
            Self::List(list, engine) => Some(list_orders(model, list, model.find_engine(engine)?)),
        }
    }
}

impl Operations {
    /// One of the session's jobs, or else the switch list.
    pub(super) fn assignment(&self, railway: &Railway, job: Option<&str>) -> Result<Assignment, Problem> {
        if let Some(job) = job {
            let mut job = self.find_job(job)?.clone();
            if job.member.is_some() {
                job.borrowed = self.borrowed_by_member(railway, &job);
            }
            return Ok(Assignment::Job(job));
        }
        let list = self.switch_list(railway).filter(|list| !list.finished);
        let list = list.ok_or_else(|| Problem::new(Code::NoJobs, "there is no switch list to work; deal one first"))?;
        // A list that a document brings, or whose engine has been taken off, goes to the likeliest.
        let trains = railway.trains.ids().map(|id| &railway.trains[id]);
        let engine = list.engine.clone().filter(|engine| railway.find_vehicle(engine).is_ok_and(|(_, it)| it.powered));
        let engine = engine.or_else(|| Some(engines_for(trains, &list).next()?.1.id.clone()));
        let engine = engine.ok_or_else(|| Problem::new(Code::NoPower, "no engine is on the track to work the list"))?;
        Ok(Assignment::List(list, engine))
    }

    /// The cars that are to be put back: those that a robot had moved, unless the member has since left them on some spot,
    /// and those in the train that the session wants somewhere else.
    pub(super) fn borrowed_by_member(&self, railway: &Railway, job: &ServiceJob) -> BTreeMap<String, Option<String>> {
        let is_put_away = |id: &str| {
            let left = railway.find_vehicle(id).ok().filter(|(train, _)| !train.consist.is_powered());
            left.is_some_and(|(train, vehicle)| railway.spot_under(train, vehicle).is_some())
        };
        let mut borrowed = job.borrowed.clone();
        borrowed.retain(|id, origin| origin.is_none() || !is_put_away(id));

        let train = railway.trains.with_vehicle(&job.engine);
        for other in self.held_session().into_iter().flat_map(|session| &session.jobs) {
            let aboard = other.moves.iter().filter(|line| train.is_some_and(|it| it.vehicle(&line.vehicle).is_some()));
            for line in aboard.filter(|line| line.done || other.id != job.id) {
                let spot = if line.done { Some(&line.to) } else { line.from.as_ref() };
                let edge = spot.and_then(|spot| railway.spots.find(spot).ok()?.edges.first());
                borrowed.extend(edge.map(|edge| (line.vehicle.clone(), Some(edge.clone()))));
            }
        }
        borrowed
    }
}

/// The likeliest first: those with no timetable to keep, and those that have some of the wagons already.
pub(super) fn engines_for<'a, T: Iterator<Item = &'a Train>>(
    trains: T,
    list: &SwitchList,
) -> impl Iterator<Item = (&'a Train, &'a Vehicle)> + use<'a, T> {
    let engine = |train: &'a Train| Some((train, train.consist.vehicles.iter().find(|vehicle| vehicle.powered)?));
    let mut engines = Vec::from_iter(trains.filter_map(engine));
    let has_no_wagon = |train: &Train| list.jobs.iter().all(|job| train.vehicle(&job.vehicle).is_none());
    engines.sort_by_cached_key(|(train, _)| (train.has_own_schedule(), has_no_wagon(train), !train.stands()));
    engines.into_iter()
}

/// For a plan that is not whole.
pub(super) async fn why_not(model: &Model, orders: &Orders, plan: &Plan, meter: &Meter) -> Reason {
    let access = Access::of(model, orders.engine, meter).await;
    let spot = |car| orders.hauls.iter().find(|haul| haul.car == car).map(|haul| haul.to);
    let hindrance = plan.failed.iter().find_map(|&(car, _)| access.hindrance(model, orders.engine, car, spot(car)));
    hindrance.unwrap_or(if plan.failed.is_empty() { Reason::Blocked } else { Reason::NoPlan })
}
