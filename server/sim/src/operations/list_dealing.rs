//! Dealing a switch list from a seed. Everything is put in the order of its ids first, so that only the seed and the
//! layout decide.

use highball_protocol::{
    Code, Problem, Role,
    jobs::{Job, JobKind, Spot, SwitchList},
    limits,
    operations::{NotDealt, Reason},
};
use oorandom::Rand32;

use super::{
    Operations,
    acceptance::CarKind,
    deal::{Deal, Dealing, Survey, choose_seed},
    forwarding::shuffle,
    jobs::{jobs_done, unknown_kind},
    orders::{engines_for, list_orders},
    shunting::{Access, CarId, Model, plan},
    sliced::{Meter, Sliced},
};
use crate::{
    check,
    members::Actor,
    railway::{Railway, Vehicle},
    track::EdgeId,
    units::Micrometres,
};

const USUAL_COUNT: u32 = 5;
/// How many lists are dealt in search of one that can be worked, and is not done already.
const SHUFFLES: usize = 8;
/// How many engines each is tried with.
const ENGINES_TRIED: usize = 3;
/// The work that one plan may take, and that after which no further list is tried. Together they are about a second.
const PLAN_WORK: u64 = 5_000_000;
const DEAL_WORK: u64 = 5_000_000;

/// A wagon that stands still.
struct Wagon<'a> {
    vehicle: &'a Vehicle,
    edge: EdgeId,
    region: Option<EdgeId>,
}

impl Operations {
    pub(super) fn deal_list(
        &self,
        railway: &Railway,
        actor: &Actor,
        seed: Option<u32>,
        kind: Option<JobKind>,
        count: Option<u32>,
    ) -> Result<Dealing, Problem> {
        let (last, is_driver) = (self.jobs.as_ref().map(|jobs| &jobs.list), actor.member.role < Role::Dispatcher);
        if is_driver && last.is_some_and(|list| !list.finished && (!list.casual || list.robot || list.moves > 0)) {
            let detail = "this switch list has been prepared, or is being worked; only a dispatcher may replace it";
            return Err(Problem::new(Code::Forbidden, detail));
        }
        let usual_kind = if railway.spots.is_empty() { JobKind::MakeUp } else { JobKind::Deliver };
        let kind = kind.or(last.map(|list| list.kind)).unwrap_or(usual_kind);
        let count = count.unwrap_or(USUAL_COUNT);
        check::in_range("count", count.into(), 1.0..=limits::JOBS.into())?;
        let seed = seed.unwrap_or_else(|| choose_seed(railway, last.map_or(0, |list| list.seed)));

        let survey = Survey::of(railway, self.robots.network())?;
        let mut lists = wishes(railway, seed, kind, count as usize)?;
        lists.iter_mut().for_each(|list| list.casual = is_driver);
        Ok(Sliced::new(|meter| async move { first_with_a_plan(&survey, lists, &meter).await.map(Deal::List) }))
    }
}

/// Lists that have yet to be planned. There is at least one.
fn wishes(railway: &Railway, seed: u32, kind: JobKind, count: usize) -> Result<Vec<SwitchList>, Problem> {
    let (regions, mut random) = (railway.track.regions(), Rand32::new(seed.into()));
    let (mut wagons, mut lists) = (standing_wagons(railway, &regions), Vec::new());
    for _ in 0..SHUFFLES {
        shuffle(&mut wagons, &mut random);
        let jobs = match kind {
            JobKind::Deliver => deliveries(railway, &wagons, count, &regions, &mut random),
            JobKind::MakeUp => order(&wagons, count),
            _ => return Err(unknown_kind()),
        };
        lists.extend(jobs_done(railway, kind, &jobs).contains(&false).then(|| SwitchList::new(seed, kind, jobs)));
    }
    let detail = match kind {
        _ if !lists.is_empty() => return Ok(lists),
        JobKind::Deliver => {
            "no standing wagon has another spot that takes it, has room and can be reached; name some tracks as spots"
        }
        _ => "there are no standing wagons to make a train of",
    };
    Err(Problem::new(Code::NoJobs, detail))
}

async fn first_with_a_plan(survey: &Survey, lists: Vec<SwitchList>, meter: &Meter) -> Result<SwitchList, Problem> {
    let (network, trains, mut first_failure) = (survey.network(meter).await, &survey.railway.trains, None);
    for list in lists {
        let mut tried = Vec::new();
        for (train, engine) in engines_for(trains.iter(), &list).take(ENGINES_TRIED) {
            let model = Model::new(network.clone(), trains, |it| it.stands() || it.id() == train.id());
            let Some(engine) = model.find(&engine.id).filter(|_| meter.spent() < DEAL_WORK) else { break };
            tried.push(with_plan(&model, engine, list.clone(), meter).await);
            if tried.last().is_some_and(|list| list.not_dealt.is_empty()) {
                break;
            }
        }
        match tried.into_iter().min_by_key(|list| list.not_dealt.len()) {
            Some(list) if !list.jobs.is_empty() => return Ok(list),
            failure => first_failure = first_failure.or(failure.and_then(|list| Some(list.not_dealt.first()?.reason))),
        }
    }
    let detail = match first_failure {
        None => "no engine is on the track to work a list; place one",
        Some(Reason::NoRoom) => "the wagons do not fit on the spots, clear of the turnouts",
        Some(Reason::NoWay) => "no track leads from an engine to the wagons and their spots",
        Some(Reason::Blocked) => "other engines stand in the way; move them first",
        Some(_) => {
            "no plan was found for any list; the track may need a run-round, another siding or a longer head shunt"
        }
    };
    Err(Problem::new(Code::NoJobs, detail))
}

/// Without the jobs that have no plan. A train to make up is planned whole or not at all.
async fn with_plan(model: &Model, engine: CarId, mut list: SwitchList, meter: &Meter) -> SwitchList {
    let access = Access::of(model, engine, meter).await;
    let spot = |job: &Job| model.network.find_spot(job.spot.as_ref()?);
    drop_jobs(&mut list, |job| access.hindrance(model, engine, model.find(&job.vehicle)?, spot(job)));
    while !list.jobs.is_empty() {
        let allowance = (PLAN_WORK + DEAL_WORK).saturating_sub(meter.spent()).min(PLAN_WORK);
        let plan = plan(&mut model.clone(), &list_orders(model, &list, engine), allowance, meter).await;
        if plan.failed.is_empty() {
            (list.par, list.engine) = (Some(plan.moves()), Some(model.car(engine).vehicle().id.clone()));
            break;
        }
        drop_jobs(&mut list, |job| {
            plan.failed.iter().any(|it| Some(it.0) == model.find(&job.vehicle)).then_some(Reason::NoPlan)
        });
    }
    list
}

fn drop_jobs(list: &mut SwitchList, reason: impl Fn(&Job) -> Option<Reason>) {
    let for_all = list.jobs.iter().find_map(&reason).filter(|_| list.kind == JobKind::MakeUp);
    list.jobs.retain(|job| {
        let Some(mut not_dealt) = reason(job).or(for_all).map(NotDealt::new) else { return true };
        (not_dealt.vehicle, not_dealt.to) = (Some(job.vehicle.clone()), job.spot.clone());
        list.not_dealt.push(not_dealt);
        false
    });
}

fn standing_wagons<'a>(railway: &'a Railway, regions: &[Option<EdgeId>]) -> Vec<Wagon<'a>> {
    let mut wagons = Vec::new();
    for train in railway.trains.iter().filter(|train| train.motion.is_at_rest()) {
        let places: Vec<_> = train.axle_places().collect();
        wagons.extend(train.consist.vehicles.iter().filter(|vehicle| !vehicle.powered).map(|vehicle| {
            let edge = places[vehicle.axles.start].edge;
            Wagon { vehicle, edge, region: regions[edge.slot()] }
        }));
    }
    wagons.sort_by_key(|wagon| &wagon.vehicle.id);
    wagons
}

/// No spot is sent more than it can hold beside what stands there.
fn deliveries(
    railway: &Railway,
    wagons: &[Wagon],
    count: usize,
    regions: &[Option<EdgeId>],
    random: &mut Rand32,
) -> Vec<Job> {
    let measure = |spot: &Spot| {
        let edges: Vec<_> = railway.track.find_edges(&spot.edges).collect();
        let free = edges.iter().flat_map(|&edge| railway.gaps(edge));
        let room = free.fold(Micrometres::ZERO, |sum, gap| sum + gap.length());
        (edges.first().and_then(|edge| regions[edge.slot()]), room)
    };
    let mut spots: Vec<_> = railway.spots.iter().map(|spot| (spot, measure(spot))).collect();
    let send = |wagon: &Wagon| {
        let (kind, here) = (CarKind::of(wagon.vehicle), railway.spots.at(wagon.edge).map(|spot| &spot.id));
        let suitable = spots.iter_mut().filter(|(spot, (region, room))| {
            *region == wagon.region && *room >= wagon.vehicle.length && Some(&spot.id) != here && kind.suits(spot)
        });
        let mut suitable: Vec<_> = suitable.collect();
        let choices = u32::try_from(suitable.len()).ok().filter(|&choices| choices > 0)?;
        let (spot, (_, room)) = suitable.swap_remove(random.rand_range(0..choices) as usize);
        *room -= wagon.vehicle.length;
        let text = format!("{} to {}", wagon.vehicle.label(), spot.name);
        Some(Job::new(wagon.vehicle.id.clone(), Some(spot.id.clone()), text))
    };
    wagons.iter().take(limits::WAGONS_PER_DEAL).filter_map(send).take(count).collect()
}

fn order(wagons: &[Wagon], count: usize) -> Vec<Job> {
    let within_reach = wagons.iter().filter(|wagon| wagon.region == wagons[0].region);
    within_reach.take(count).map(|wagon| Job::new(wagon.vehicle.id.clone(), None, wagon.vehicle.label())).collect()
}
