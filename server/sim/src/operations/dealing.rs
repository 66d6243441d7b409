//! Dealing a switch list from a seed. Everything is put in the order of its ids first, so that only the seed and the
//! layout decide.

use highball_protocol::{
    Code, Problem, Role,
    jobs::{Job, JobKind, Spot, SpotKind, SwitchList},
    limits,
};
use oorandom::Rand32;

use super::{
    Operations,
    jobs::{jobs_done, unknown_kind},
};
use crate::{
    check,
    members::Actor,
    railway::{Railway, RailwayView, Vehicle},
    track::EdgeId,
    units::Micrometres,
};

const USUAL_COUNT: u32 = 5;
/// How many lists are dealt in search of one that is not done already.
const SHUFFLES: usize = 8;
/// Seeds that the server chooses are short enough to read out.
const CHOSEN_SEEDS: u32 = 1_000_000;

/// A wagon that stands still.
struct Wagon<'a> {
    vehicle: &'a Vehicle,
    edge: EdgeId,
    region: Option<EdgeId>,
}

impl Operations {
    pub(super) fn deal_jobs(
        &mut self,
        railway: &mut RailwayView,
        actor: &Actor,
        seed: Option<u32>,
        kind: Option<JobKind>,
        count: Option<u32>,
    ) -> Result<(), Problem> {
        if actor.member.role < Role::Dispatcher && self.is_being_worked() {
            let detail = "a switch list is being worked; only a dispatcher may replace it";
            return Err(Problem::new(Code::Forbidden, detail));
        }
        let last = self.jobs.as_ref().map(|jobs| &jobs.list);
        let usual_kind = if railway.spots.is_empty() { JobKind::MakeUp } else { JobKind::Deliver };
        let kind = kind.or(last.map(|list| list.kind)).unwrap_or(usual_kind);
        let count = count.unwrap_or(USUAL_COUNT);
        check::in_range("count", count.into(), 1.0..=limits::JOBS.into())?;
        let seed = seed.unwrap_or_else(|| {
            let last_seed = last.map_or(0, |list| list.seed);
            Rand32::new_inc(railway.header.tick, last_seed.into()).rand_range(0..CHOSEN_SEEDS)
        });

        let jobs = deal(railway, seed, kind, count as usize)?;
        self.resume_jobs(railway, SwitchList::new(seed, kind, jobs))?;
        self.announce_jobs(railway);
        Ok(())
    }
}

fn deal(railway: &Railway, seed: u32, kind: JobKind, count: usize) -> Result<Vec<Job>, Problem> {
    let (regions, mut random) = (railway.track.regions(), Rand32::new(seed.into()));
    let mut wagons = standing_wagons(railway, &regions);
    for _ in 0..SHUFFLES {
        for last in (1..wagons.len()).rev() {
            wagons.swap(last, random.rand_range(0..last as u32 + 1) as usize);
        }
        let jobs = match kind {
            JobKind::Deliver => deliveries(railway, &wagons, count, &regions, &mut random),
            JobKind::MakeUp => order(&wagons, count),
            _ => return Err(unknown_kind()),
        };
        if jobs_done(railway, kind, &jobs).contains(&false) {
            return Ok(jobs);
        }
    }
    let detail = match kind {
        JobKind::Deliver => {
            "no standing wagon has another spot that takes it, has room and can be reached; name some tracks as spots"
        }
        _ => "there are no standing wagons to make a train of",
    };
    Err(Problem::new(Code::NoJobs, detail))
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
        let (look, here) = (wagon.vehicle.look(), railway.spots.at(wagon.edge).map(|spot| &spot.id));
        let suitable = spots.iter_mut().filter(|(spot, (region, room))| {
            *region == wagon.region
                && *room >= wagon.vehicle.length
                && Some(&spot.id) != here
                && takes(spot.kind, look.as_deref())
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

fn takes(kind: SpotKind, look: Option<&str>) -> bool {
    match kind {
        SpotKind::Platform => look == Some("coach"),
        SpotKind::Industry => !matches!(look, Some("coach" | "caboose")),
        _ => true,
    }
}
