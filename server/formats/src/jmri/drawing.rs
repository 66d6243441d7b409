//! Makes a whole layout for a set that has no track plan.

mod line;
mod order;
mod pen;

use highball_protocol::{
    Code, Problem,
    document::{self, Document},
    jobs::{Spot, SpotKind},
    limits,
    operations::Location,
    signalling::Clock,
};

use self::line::{Siding, Station};
use super::set::{Entry, Set};
use crate::names::{Ids, slug};

/// What an edge has beyond its track's length. It is less than a car, so a spur holds as many as in JMRI.
const SLACK: f64 = 6.0;
/// Between a train and the far end of its edge.
const END_GAP: f64 = 2.0;
/// For a track that has no length and no cars.
const USUAL_LENGTH: f64 = 30.0;

/// A siding, and the vehicles that stand on it.
struct Stand {
    /// None for an engine's own stub.
    track: Option<usize>,
    vehicles: Vec<usize>,
    length: f64,
}

pub(super) fn draw(mut set: Set) -> (Document, Vec<Problem>) {
    let engines = assign_engines(&mut set);
    let order = order::along_the_line(&set);
    let stands = stands(&mut set, &engines, order[0]);
    let station = |&location: &usize| {
        let is_double_ended = |stand: &Stand| stand.track.is_some_and(|it| set.tracks[it].kind != SpotKind::Industry);
        let sidings =
            stands[location].iter().map(|it| Siding { length: it.length, is_double_ended: is_double_ended(it) });
        Station { name: set.locations[location].clone(), sidings: sidings.collect() }
    };
    let drawing = line::draw(&Vec::from_iter(order.iter().map(station)));

    let ids = SetIds::new(&set);
    let mut document = Document::new(drawing.pieces);
    (document.name, document.backdrop.labels) = (set.name.clone(), drawing.labels);
    document.locations = order.iter().map(|&it| Location::new(&ids.locations[it], &set.locations[it])).collect();
    for (stand, edge) in order.iter().zip(&drawing.edges).flat_map(|(&it, edges)| stands[it].iter().zip(edges)) {
        document.spots.extend(stand.track.map(|index| {
            let track = &set.tracks[index];
            let mut spot = Spot::new(&ids.spots[index], &track.name, track.kind, vec![edge.clone()]);
            spot.location = Some(ids.locations[track.location].clone());
            track.describe(&mut spot);
            spot
        }));
        document.trains.extend(trains(&set, &ids, stand, edge));
    }
    let mut service_ids = Ids::default();
    for (train, &engine) in set.trains.iter().zip(&engines) {
        let id = service_ids.claim(&slug(&train.name, "train"));
        document.services.push(train.service(id, ids.vehicles[engine].clone(), &ids.locations));
    }
    document.clock = clock(&set);
    set.warnings.insert(0, summary(&document));
    (document, set.warnings)
}

struct SetIds {
    locations: Vec<String>,
    spots: Vec<String>,
    vehicles: Vec<String>,
}

impl SetIds {
    fn new(set: &Set) -> Self {
        fn distinct(wanted: impl Iterator<Item = String>) -> Vec<String> {
            let mut ids = Ids::default();
            wanted.map(|id| ids.claim(&id)).collect()
        }
        let spots = set.tracks.iter().map(|it| slug(&format!("{} {}", set.locations[it.location], it.name), "track"));
        Self {
            locations: distinct(set.locations.iter().map(|name| slug(name, "location"))),
            spots: distinct(spots),
            vehicles: distinct(set.vehicles.iter().map(Entry::wanted_id)),
        }
    }
}

/// Gives each train an engine of its own, and adds as many as are lacking.
fn assign_engines(set: &mut Set) -> Vec<usize> {
    let all = Vec::from_iter((0..set.vehicles.len()).filter(|&index| set.vehicles[index].powered));
    let location_of = |engine: usize| set.vehicles[engine].track.map(|track| set.tracks[track].location);
    let chosen = set.choose_engines(&Vec::from_iter(0..set.trains.len()), all, location_of);
    if let lacking @ 1.. = chosen.iter().filter(|engine| engine.is_none()).count() {
        let detail = format!("each service needs an engine of its own, so the set is given {lacking} more");
        set.warnings.push(Problem::new(Code::Adjusted, detail));
    }
    let or_spare = |(engine, train): (Option<usize>, _)| {
        engine.unwrap_or_else(|| {
            set.vehicles.push(Entry::spare_engine(train));
            set.vehicles.len() - 1
        })
    };
    chosen.into_iter().zip(&set.trains).map(or_spare).collect()
}

/// The sidings of each location. Every engine has a stub to itself, where it is in no car's way.
fn stands(set: &mut Set, engines: &[usize], first_location: usize) -> Vec<Vec<Stand>> {
    let mut stands = Vec::from_iter(set.locations.iter().map(|_| Vec::new()));
    let (mut cars, mut left_out) = (vec![Vec::new(); set.tracks.len()], 0);
    for (index, entry) in set.vehicles.iter().enumerate() {
        let own = entry.track.map(|track| set.tracks[track].location);
        let train = engines.iter().position(|&engine| engine == index).map(|train| &set.trains[train]);
        match (train.map(|train| train.first_stop().or(own).unwrap_or(first_location)).or(own), entry.track) {
            (Some(location), _) if entry.powered => {
                stands[location].push(Stand {
                    track: None,
                    vehicles: vec![index],
                    length: entry.metres() + 2.0 * SLACK,
                });
            }
            (_, Some(track)) => cars[track].push(index),
            _ => left_out += 1,
        }
    }
    if left_out > 0 {
        let detail = format!("vehicles that are on no track are left out: the set has {left_out}");
        set.warnings.push(Problem::new(Code::LeftOut, detail));
    }
    for (index, (track, vehicles)) in set.tracks.iter().zip(cars).enumerate() {
        let needed: f64 = vehicles.iter().map(|&car| set.vehicles[car].metres()).sum();
        let length = Some(track.length.max(needed)).filter(|&length| length > 0.0).unwrap_or(USUAL_LENGTH);
        // Each length has been rounded to a centimetre.
        if length > track.length + 0.01 * (vehicles.len() + 1) as f64 {
            let (location, name, own) = (&set.locations[track.location], &track.name, track.length);
            let detail =
                format!("{name} at {location} is {own:.0} m long, and is drawn at {length:.0} m to hold its cars");
            set.warnings.push(Problem::new(Code::Adjusted, detail));
        }
        let gaps = (vehicles.len() / limits::VEHICLES_PER_TRAIN) as f64 * END_GAP;
        stands[track.location].push(Stand { track: Some(index), vehicles, length: (length + gaps + SLACK).ceil() });
    }
    stands
}

/// Cars stand coupled at the far end. An engine faces the way out.
fn trains(set: &Set, ids: &SetIds, stand: &Stand, edge: &str) -> Vec<document::Train> {
    let mut front = stand.length - END_GAP;
    let train = |indices: &[usize]| {
        let vehicle = |&index: &usize| {
            let entry = &set.vehicles[index];
            entry.vehicle(ids.vehicles[index].clone(), entry.to.flatten().map(|to| ids.spots[to].as_str()))
        };
        let mut train = document::Train::new(&ids.vehicles[indices[0]], indices.iter().map(vehicle).collect());
        let length: f64 = indices.iter().map(|&index| set.vehicles[index].metres()).sum();
        (train.edge, train.ess) = (Some(edge.to_owned()), Some(front));
        if stand.track.is_none() {
            (train.name, train.ess, train.is_a_to_b) = (train.vehicles[0].name.clone(), Some(front - length), false);
        }
        front -= length + END_GAP;
        train
    };
    stand.vehicles.chunks(limits::VEHICLES_PER_TRAIN).map(train).collect()
}

/// It starts at the first departure, and runs fast enough for the last to come in one evening.
fn clock(set: &Set) -> Option<Clock> {
    const EVENING_HOURS: u32 = 2;
    let times = || set.trains.iter().flat_map(|train| &train.stops).filter_map(|(_, time)| time.as_ref());
    let hour = |time: &String| time.get(..2)?.parse::<u32>().ok();
    let (first, last) = (times().min()?, times().max()?);
    let rate = (hour(last)? - hour(first)? + 1).div_ceil(EVENING_HOURS);
    Some(Clock::new(Some(first.clone()), Some(rate.into())))
}

fn summary(document: &Document) -> Problem {
    let vehicles: usize = document.trains.iter().map(|train| train.vehicles.len()).sum();
    let (locations, spots, services) = (document.locations.len(), document.spots.len(), document.services.len());
    let counts = format!("locations: {locations}; spots: {spots}; vehicles: {vehicles}; services: {services}");
    Problem::new(Code::Imported, format!("JMRI's files have no track plan, so one is drawn, with {counts}"))
}
