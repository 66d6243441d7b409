//! Deals a session: shares the cars that have somewhere to go among the services, and keeps the moves that have a plan.
//!
//! Each job is planned on the railway as those before it leave it. So the jobs can all be done, if only one after another.

use highball_protocol::{
    Code, Problem, limits,
    operations::{JobStatus, Move, NotDealt, Reason, Service, ServiceJob, Session, VehicleChange},
};

use rustc_hash::FxHashSet;

use super::{
    Operations,
    acceptance::CarKind,
    deal::{Deal, Dealing, Survey, choose_seed},
    forwarding::{Consignment, Forwarding},
    homes::as_home,
    orders::job_orders,
    shunting::{Access, CarId, Haul, Model, plan},
    sliced::{Meter, Sliced},
    timetable::{stops_from, timetable_start},
};
use crate::{
    railway::{Numbers, Railway, RailwaySnapshot},
    units::Micrometres,
};

/// How long the cars of a service with no limit may be together.
const USUAL_LOAD: Micrometres = Micrometres::metres(200);
/// The work that planning a session may take, which is about four seconds, and the least of it that each service gets.
pub(super) const SESSION_WORK: u64 = 40_000_000;
const LEAST_WORK: u64 = 200_000;
/// After so many plans that fail, each further one is of half the moves.
const PATIENT_ROUNDS: usize = 3;

impl Operations {
    pub(super) fn deal_session(&self, railway: &Railway, seed: Option<u32>, robots: bool) -> Result<Dealing, Problem> {
        if self.held_session().is_ok() {
            return Err(Problem::new(Code::InSession, "a session is being held; end it first"));
        } else if self.services.is_empty() {
            return Err(Problem::new(Code::NoJobs, "the layout has no services; set some up first"));
        }
        let (number, last_seed) = self.session.as_ref().map_or((0, 0), |last| (last.number, last.seed));
        let seed = seed.unwrap_or_else(|| choose_seed(railway, last_seed));
        let now = railway.fast_time();
        let start = now.map(|now| timetable_start(self.services.values(), now));
        let mut jobs =
            Vec::from_iter(self.services.values().map(|service| (service.clone(), empty_job(railway, service, start))));
        let first_time = |job: &ServiceJob| job.stops.iter().find_map(|stop| stop.due).unwrap_or(f64::MIN);
        jobs.sort_by(|(_, one), (_, other)| first_time(one).total_cmp(&first_time(other)));

        let survey = Survey::of(railway, self.robots.network())?;
        let session = Session::new(number.saturating_add(1), seed, robots, Vec::new(), Vec::new());
        let last = self.session.clone();
        Ok(Sliced::new(|meter| async move { Ok(deal(&survey, jobs, session, last.as_deref(), &meter).await) }))
    }
}

fn empty_job(railway: &Railway, service: &Service, start: Option<f64>) -> ServiceJob {
    let (stops, Service { id, name, engine, .. }) = (stops_from(service, start), service.clone());
    let mut job = ServiceJob::new(id, name, engine, JobStatus::Done, stops, Vec::new());
    job.home = railway.find_vehicle(&service.engine).ok().map(|(train, engine)| {
        let middle = train.middle_of(engine);
        as_home(&railway.track, if engine.inverse { middle.turned() } else { middle })
    });
    job
}

/// A service that can run, and the cars that it has been given.
struct Run<'a> {
    service: &'a Service,
    job: usize,
    engine: CarId,
    /// From each stop to the next, how much longer the train may get.
    spare: Vec<Micrometres>,
    hauls: Vec<Haul>,
}

async fn deal(
    survey: &Survey,
    mut jobs: Vec<(Service, ServiceJob)>,
    mut session: Session,
    last: Option<&Session>,
    meter: &Meter,
) -> Deal {
    let start = Model::new(survey.network(meter).await, &survey.railway.trains, |train| train.stands());
    // An engine that was left out on the line goes first, since it is in the others' way, and then back to its old home.
    let is_out = |job: &ServiceJob| start.find(&job.engine).is_some_and(|engine| is_on_running_line(&start, engine));
    jobs.sort_by_cached_key(|(_, job)| !is_out(job));
    for (_, job) in jobs.iter_mut().filter(|(_, job)| is_out(job)) {
        let earlier = last.into_iter().flat_map(|last| &last.jobs).find(|it| it.engine == job.engine);
        job.home = earlier.and_then(|it| it.home.clone()).or(job.home.take());
    }
    let services: Vec<Service>;
    (services, session.jobs) = jobs.into_iter().unzip();
    let mut dealer = Dealer { model: start.clone(), not_dealt: Vec::new() };
    let mut runs = dealer.runs(&survey.railway, &services);

    let engines = Vec::from_iter(runs.iter().map(|run| run.engine));
    let mut forwarding = Forwarding::new(&start, runs.iter().map(|run| run.service).collect(), &engines, session.seed);
    forwarding.write_waybills(meter).await;
    forwarding.cars.sort_by_key(|car| !car.is_under_way);
    for index in 0..forwarding.cars.len() {
        dealer.assign(&mut forwarding, index, &mut runs);
        meter.spend(start.cuts.len() + 10 * runs.len()).await;
    }

    let deadline = meter.spent() + SESSION_WORK;
    for (done, run) in runs.iter().enumerate() {
        // One that is hard may take more than its share, since most take far less.
        let allowance = (4 * deadline.saturating_sub(meter.spent()) / (runs.len() - done + 3) as u64).max(LEAST_WORK);
        dealer.plan_job(&mut session.jobs[run.job], run, meter.spent() + allowance, meter).await;
    }
    let changes = papers(&forwarding, &start, &session, &survey.railway);
    // What the dispatcher can mend comes first.
    dealer.not_dealt.sort_by_key(|it| (it.vehicle.is_some(), matches!(it.reason, Reason::TooLong | Reason::NoRoom)));
    session.not_dealt = dealer.not_dealt.into_iter().take(limits::NOT_DEALT).collect();
    Deal::Session(session, changes)
}

struct Dealer {
    /// As the jobs that have been planned leave it.
    model: Model,
    not_dealt: Vec<NotDealt>,
}

impl Dealer {
    fn refuse(&mut self, reason: Reason, service: Option<&Service>, car: Option<(CarId, usize)>) {
        let mut not_dealt = NotDealt::new(reason);
        not_dealt.service = service.map(|service| service.id.clone());
        (not_dealt.vehicle, not_dealt.to) = car
            .map(|(car, to)| (self.model.car(car).vehicle().id.clone(), self.model.network.spots[to].id.clone()))
            .unzip();
        self.not_dealt.push(not_dealt);
    }

    /// Services may share an engine, and then run one after another.
    fn runs<'a>(&mut self, railway: &RailwaySnapshot, services: &'a [Service]) -> Vec<Run<'a>> {
        let mut runs = Vec::new();
        for (job, service) in services.iter().enumerate() {
            let engine = self.model.find(&service.engine).filter(|&engine| self.model.car(engine).is_engine);
            let train = railway.trains.iter().find(|train| train.vehicle(&service.engine).is_some());
            match (engine, engine.and_then(|engine| self.model.cut_with(engine)), train) {
                (None, ..) | (.., None) => self.refuse(Reason::NoEngine, Some(service), None),
                (.., Some(train)) if !train.stands() || train.has_own_schedule() => {
                    self.refuse(Reason::EngineBusy, Some(service), None)
                }
                (_, None, _) => self.refuse(Reason::NoWay, Some(service), None),
                (Some(engine), Some(cut), _) => {
                    let kept = cut
                        .cars
                        .iter()
                        .filter(|&&car| !is_goods(&self.model, car))
                        .map(|&car| self.model.car(car).length)
                        .sum();
                    let spare = service.max_length.map_or(USUAL_LOAD, |most| Micrometres::from_si(most) - kept);
                    runs.push(Run { service, job, engine, spare: vec![spare; service.stops.len()], hauls: Vec::new() });
                }
            }
        }
        runs
    }

    /// Gives a car to the service with the least work, of those that can take it.
    fn assign(&mut self, forwarding: &mut Forwarding, index: usize, runs: &mut [Run]) {
        let (car, Some(to)) = (forwarding.cars[index].car, forwarding.cars[index].to) else { return };
        let (mut carriages, length) = (forwarding.carriages(index), self.model.car(car).length);
        if let Some(train) = self.model.cut_with(car).filter(|cut| cut.is_fixed) {
            carriages.retain(|&run, _| train.cars.contains(&runs[run].engine));
        }
        let reason = match carriages.is_empty() {
            false => Reason::TooLong,
            // The yards at which it could change trains are full.
            true if forwarding.is_served(index, to) => Reason::NoRoom,
            true => Reason::NoService,
        };
        carriages.retain(|&run, carriage| {
            let spare = &runs[run].spare[carriage.pick_up as usize..carriage.set_out as usize];
            runs[run].hauls.len() < limits::MOVES_PER_JOB && spare.iter().all(|&spare| spare >= length)
        });
        let Some((run, carriage)) = carriages.into_iter().min_by_key(|(run, it)| (it.to != to, runs[*run].hauls.len()))
        else {
            return self.refuse(reason, None, Some((car, to)));
        };
        let (run, pick_up, set_out) = (&mut runs[run], carriage.pick_up, carriage.set_out);
        run.spare[pick_up as usize..set_out as usize].iter_mut().for_each(|spare| *spare -= length);
        run.hauls.push(Haul { car, to: carriage.to, pick_up, set_out });
        forwarding.take_room(index, carriage.to);
    }

    /// Plans until all that is left has a plan. The last plan is the one that a robot will find.
    async fn plan_job(&mut self, job: &mut ServiceJob, run: &Run<'_>, deadline: u64, meter: &Meter) {
        let (access, mut hauls) = (Access::of(&self.model, run.engine, meter).await, run.hauls.clone());
        self.drop_hauls(run, &mut hauls, |model, haul| access.hindrance(model, run.engine, haul.car, Some(haul.to)));
        let mut kept_aboard = Vec::new();
        for round in 0.. {
            let overfull = self.overfull(&hauls);
            self.drop_hauls(run, &mut hauls, |_, haul| overfull.contains(&haul.car).then_some(Reason::NoRoom));
            self.write_manifest(job, run.engine, &hauls, &kept_aboard);
            let (mut model, allowance) = (self.model.clone(), deadline.saturating_sub(meter.spent()).max(LEAST_WORK));
            let Some(orders) = job_orders(&model, job).filter(|_| !hauls.is_empty()) else { return };
            let failed = plan(&mut model, &orders, allowance, meter).await.failed;
            let failure = |car| failed.iter().find(|(it, _)| *it == car).map(|&(_, stop)| stop);
            if failed.is_empty() {
                self.model = model;
                return;
            }
            kept_aboard.extend(orders.borrowed.iter().map(|&(car, _)| car).filter(|&car| failure(car).is_some()));
            // A siding that faces the wrong way now may be easy on the way back.
            let mut lost = Vec::new();
            for haul in &mut hauls {
                let Some(stop) = failure(haul.car) else { continue };
                let moved = (round < PATIENT_ROUNDS).then(|| later(run.service, *haul, stop)).flatten();
                let has_spare = |it: &Haul| {
                    (haul.set_out..it.set_out).all(|stop| run.spare[stop as usize] >= self.model.car(it.car).length)
                };
                match moved.filter(|moved| {
                    run.service.max_length.is_none() || has_spare(moved) && round == 0 && failed.len() == 1
                }) {
                    Some(moved) => *haul = moved,
                    None => lost.push(haul.car),
                }
            }
            if round >= PATIENT_ROUNDS {
                lost.extend(hauls[hauls.len() / 2..].iter().map(|haul| haul.car));
            }
            self.drop_hauls(run, &mut hauls, |_, haul| lost.contains(&haul.car).then_some(Reason::NoPlan));
        }
    }

    fn drop_hauls(&mut self, run: &Run, hauls: &mut Vec<Haul>, reason: impl Fn(&Model, &Haul) -> Option<Reason>) {
        hauls.retain(|haul| {
            reason(&self.model, haul).map(|it| self.refuse(it, Some(run.service), Some((haul.car, haul.to)))).is_none()
        });
    }

    /// The cars for which their spots will have no room, beside those that stay.
    fn overfull(&self, hauls: &[Haul]) -> Vec<CarId> {
        let model = &self.model;
        let mut room = Vec::from_iter(
            model.network.room.iter().map(|room| room.iter().map(|it| it.1.length()).sum::<Micrometres>()),
        );
        let mut leaving = Vec::new();
        for (car, spot) in
            model.cuts.iter().flat_map(|cut| model.places(cut)).filter_map(|(car, _, spot)| Some((car, spot?)))
        {
            room[spot] -= model.car(car).length;
            leaving.extend(
                hauls.iter().find(|haul| haul.car == car).map(|haul| (spot, haul.pick_up, model.car(car).length)),
            );
        }
        let mut in_order = hauls.to_vec();
        in_order.sort_by_key(|haul| haul.set_out);
        in_order.retain(|haul| {
            let freed =
                leaving.iter().filter(|it| it.0 == haul.to && it.1 <= haul.set_out).map(|it| it.2).sum::<Micrometres>();
            let fits = room[haul.to] + freed >= model.car(haul.car).length;
            room[haul.to] -= if fits { model.car(haul.car).length } else { Micrometres::ZERO };
            !fits
        });
        in_order.into_iter().map(|haul| haul.car).collect()
    }

    fn write_manifest(&self, job: &mut ServiceJob, engine: CarId, hauls: &[Haul], kept_aboard: &[CarId]) {
        let (model, network) = (&self.model, &*self.model.network);
        let line = |haul: &Haul| {
            let from = model.cut_with(haul.car).and_then(|cut| model.places(cut).find(|it| it.0 == haul.car)?.2);
            let (vehicle, from) =
                (model.car(haul.car).vehicle().id.clone(), from.map(|spot| network.spots[spot].id.clone()));
            Move::new(vehicle, from, network.spots[haul.to].id.clone(), haul.pick_up, haul.set_out)
        };
        job.moves = hauls.iter().map(line).collect();
        job.moves.sort_by_cached_key(|it| (it.pick_up, it.from.clone(), it.set_out, it.to.clone()));
        job.status = if hauls.is_empty() { JobStatus::Done } else { JobStatus::Open };
        // Goods that came in with the engine last time, and go nowhere now, stay on their spot.
        let stays = |car| {
            !hauls.is_empty()
                && is_goods(model, car)
                && !kept_aboard.contains(&car)
                && hauls.iter().all(|it| it.car != car)
        };
        let aboard = model.cut_with(engine).into_iter().flat_map(|cut| model.places(cut)).filter(|it| stays(it.0));
        let origin = |spot: usize| network.spots[spot].edges.first().cloned();
        job.borrowed =
            aboard.filter_map(|(car, _, spot)| Some((model.car(car).vehicle().id.clone(), origin(spot?)))).collect();
    }
}

fn is_on_running_line(model: &Model, engine: CarId) -> bool {
    let place = model.cut_with(engine).and_then(|cut| model.places(cut).find(|it| it.0 == engine));
    place.is_some_and(|(_, section, spot)| spot.is_none() && model.network.sections[section].dead_end().is_none())
}

fn is_goods(model: &Model, car: CarId) -> bool {
    !model.car(car).is_engine && CarKind::of(model.car(car).vehicle()).is_goods()
}

/// The same move, with what has failed at one stop put off until the train is at that location again.
fn later(service: &Service, haul: Haul, failed: u32) -> Option<Haul> {
    let next = |after: u32, like: u32| {
        (after..service.stops.len() as u32).find(|&it| service.stops[it as usize] == service.stops[like as usize])
    };
    let again = next(failed + 1, failed.min(haul.set_out))?;
    let pick_up = if failed == haul.pick_up { again } else { haul.pick_up };
    Some(Haul { pick_up, set_out: next(again, haul.set_out)?, ..haul })
}

/// The waybills and loads of the cars that have been dealt, and a number of its own for each that has none.
fn papers(forwarding: &Forwarding, model: &Model, session: &Session, railway: &RailwaySnapshot) -> Vec<VehicleChange> {
    let moves = session.jobs.iter().flat_map(|job| &job.moves);
    let dealt = FxHashSet::from_iter(moves.filter_map(|it| model.find(&it.vehicle)));
    let (mut cars, mut numbers) =
        (Vec::from_iter(forwarding.cars.iter().filter(|it| dealt.contains(&it.car))), Numbers::default());
    cars.sort_by_key(|it| it.car);
    let vehicles = railway.trains.iter().flat_map(|train| &train.consist.vehicles);
    let has_own = Vec::from_iter(
        vehicles.map(|it| it.livery().number.is_some_and(|number| numbers.take(&it.freight().mark, number))),
    );
    let change = |car: &Consignment| {
        let (vehicle, spots) = (model.car(car.car).vehicle(), &model.network.spots);
        let mut change = VehicleChange::new(&vehicle.id);
        (change.to, change.load) = (car.to.map(|to| spots[to].id.clone()), Some(car.load.clone().unwrap_or_default()));
        change.number = (!has_own[car.car as usize])
            .then(|| numbers.take_next(&vehicle.freight().mark, vehicle.livery().number.as_deref()));
        change
    };
    cars.into_iter().map(change).collect()
}
