//! Plans a whole job, stop by stop.

use highball_protocol::jobs::SpotKind;
use rustc_hash::FxHashMap;

use super::{
    footprint::Footprint,
    model::{CarId, Model},
    nearness::Nearness,
    network::{Network, SpotId},
    parking::{Aim, park},
    search::Work,
    span::{Point, SectionId},
    step::Step,
    stop::{shunt, unmet},
    wants::Want,
};
use crate::{
    operations::sliced::Meter,
    units::{Interval, Micrometres},
};

/// A train that is this near its first stop begins its work from where it stands.
const AT_STOP: Micrometres = Micrometres::metres(800);

/// What is left of a job.
#[derive(Clone, Default)]
pub(crate) struct Orders {
    pub(crate) engine: CarId,
    /// The id of each stop's location. A switch list has one stop, which is nowhere.
    pub(crate) stops: Vec<Option<String>>,
    pub(crate) first_stop: u32,
    pub(crate) hauls: Vec<Haul>,
    /// Cars to put back at the first stop.
    pub(crate) borrowed: Vec<(CarId, Want)>,
    /// The train that is to be made up, from the engine back.
    pub(crate) make_up: Vec<CarId>,
    /// Without one, the engine stays where its work ends.
    pub(crate) home: Option<Point>,
}

#[derive(Clone, Copy)]
pub(crate) struct Haul {
    pub(crate) car: CarId,
    pub(crate) to: SpotId,
    pub(crate) pick_up: u32,
    pub(crate) set_out: u32,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) steps: Vec<Step>,
    /// The cars that it does not get where they are wanted, each with the stop at which it fails.
    pub(crate) failed: Vec<(CarId, u32)>,
    /// Whether something keeps the engine from coming near its home.
    pub(crate) is_stranded: bool,
}

impl Plan {
    /// As a switch list counts them.
    pub(crate) fn moves(&self) -> u32 {
        self.steps.iter().map(|step| step.runs.len() as u32).sum()
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.failed.is_empty() && !self.is_stranded
    }
}

/// Carries the plan out on the model. It looks for no more once it has done so much work.
pub(crate) async fn plan(model: &mut Model, orders: &Orders, allowance: u64, meter: &Meter) -> Plan {
    let (network, engine, mut plan) = (model.network.clone(), orders.engine, Plan::default());
    let (deadline, stops) = (meter.spent().saturating_add(allowance), orders.stops.len() as u32);
    let staging = room_at(&network, orders.stops.last(), |kind| kind == SpotKind::Staging);
    for stop in orders.first_stop..stops {
        let spots = room_at(&network, orders.stops.get(stop as usize), |_| true);
        if !spots.is_empty() && (stop > orders.first_stop || !is_near(model, engine, &spots)) {
            let step = park(model, engine, Aim::Near(spots), stop, meter).await;
            add(model, &mut plan, step);
        }
        let next = room_at(&network, orders.stops.get(stop as usize + 1), |_| true);
        let onward = next.iter().map(|&(section, _)| section).chain(orders.home.map(|home| home.section)).collect();
        let (wants, ends_in_staging) = (wants_at(model, orders, &plan, stop), stop + 1 == stops && !staging.is_empty());
        let work = Work { engine, stop, wants, onward, ends_in_staging, deadline };
        plan.steps.extend(shunt(model, &work, meter).await);
        plan.failed.extend(unmet(model, &work).into_iter().map(|car| (car, stop)));
    }

    let Some(home) = orders.home else { return plan };
    let left_over =
        plan.failed.iter().filter(|(car, _)| model.cut_with(engine).is_some_and(|it| it.cars.contains(car)));
    let (wants, onward) =
        (left_over.map(|&(car, _)| (car, Want::Aside(None))).collect(), [home.section].into_iter().collect());
    let work = Work { engine, stop: stops, wants, onward, ends_in_staging: false, deadline };
    plan.steps.extend(shunt(model, &work, meter).await);
    if !staging.is_empty()
        && let step @ Some(_) = park(model, engine, Aim::Staging(staging), stops, meter).await
    {
        add(model, &mut plan, step);
    } else {
        let step = park(model, engine, Aim::Home(home), stops, meter).await;
        add(model, &mut plan, step);
        plan.is_stranded = !is_near(model, engine, &[(home.section, Interval::point(home.at))]);
    }
    plan
}

/// Takes a train off the track that another needs, on the model too.
pub(crate) async fn make_way(
    model: &mut Model,
    engine: CarId,
    needed: &Footprint,
    stop: u32,
    meter: &Meter,
) -> Option<Plan> {
    let (step, mut plan) = (park(model, engine, Aim::OutOf(needed), stop, meter).await?, Plan::default());
    add(model, &mut plan, Some(step));
    Some(plan)
}

fn add(model: &mut Model, plan: &mut Plan, step: Option<Step>) {
    plan.steps.extend(step.filter(|step| !step.runs.is_empty()).inspect(|step| model.follow(step)));
}

/// Where cars can be left on a location's spots of some kinds.
fn room_at(
    network: &Network,
    location: Option<&Option<String>>,
    counts: fn(SpotKind) -> bool,
) -> Vec<(SectionId, Interval)> {
    let spots = network.spots.iter().zip(&network.room);
    let spots =
        spots.filter(|(spot, _)| spot.location.is_some() && Some(&spot.location) == location && counts(spot.kind));
    spots.flat_map(|(_, room)| room.iter().copied()).collect()
}

fn is_near(model: &Model, engine: CarId, parts: &[(SectionId, Interval)]) -> bool {
    let nearness = Nearness::to(&model.network, parts.to_vec(), usize::MAX);
    let found = model.cut_with(engine).and_then(|train| nearness.at(&model.network, train.path.end()));
    found.is_some_and(|(distance, _)| distance < AT_STOP)
}

fn wants_at(model: &Model, orders: &Orders, plan: &Plan, stop: u32) -> FxHashMap<CarId, Want> {
    let mut wants = FxHashMap::default();
    if stop == orders.first_stop {
        wants.extend(orders.borrowed.iter().copied());
    }
    for haul in orders.hauls.iter().filter(|haul| plan.failed.iter().all(|(car, _)| *car != haul.car)) {
        if haul.set_out == stop {
            wants.insert(haul.car, Want::Spot(haul.to));
        } else if haul.pick_up == stop {
            wants.insert(haul.car, Want::Aboard);
        }
    }
    let before = [None].into_iter().chain(orders.make_up.iter().copied().map(Some));
    wants.extend(orders.make_up.iter().zip(before).map(|(&car, before)| (car, Want::Behind(before))));
    wants.retain(|&car, _| !model.car(car).is_engine);
    wants
}
