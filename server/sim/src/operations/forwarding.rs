//! Which car goes where. Industries order cars and send them off, and services pass them from one to the next.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use highball_protocol::{
    jobs::{Spot, SpotKind},
    operations::Service,
};
use oorandom::Rand32;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    acceptance::{CarKind, has_word},
    shunting::{CarId, Cut, MARGIN, Model, Nearness, SectionId, Span, SpotId},
    sliced::Meter,
};
use crate::units::{Interval, Micrometres};

/// What an industry that names no loads puts into a car.
pub(super) const SOME_LOAD: &str = "load";

/// A car may be taken before one that has up to so many fewer in front of it.
const DEPTH_BY_CHANCE: u32 = 4;

/// A car that may be forwarded.
pub(super) struct Consignment<'a> {
    pub(super) car: CarId,
    pub(super) kind: CarKind,
    pub(super) spot: Option<SpotId>,
    pub(super) location: &'a str,
    pub(super) load: Option<String>,
    pub(super) to: Option<SpotId>,
    /// Whether its waybill is from an earlier session.
    pub(super) is_under_way: bool,
    /// How many cars an engine has to take to get at it.
    depth: u32,
}

/// How a service takes a car on: the stops between which it does, and the spot on which it leaves it.
pub(super) struct Carriage {
    pub(super) pick_up: u32,
    pub(super) set_out: u32,
    pub(super) to: SpotId,
}

pub(super) struct Forwarding<'a> {
    model: &'a Model,
    spots: &'a [Arc<Spot>],
    services: Vec<&'a Service>,
    /// For each spot: what is neither stood on nor promised. Cars that are about to leave an industry do not count.
    room: Vec<Micrometres>,
    /// By a kind of car and the location that it goes to: how many services it needs from each location.
    distances: FxHashMap<(CarKind, &'a str), FxHashMap<&'a str, u32>>,
    pub(super) cars: Vec<Consignment<'a>>,
    pub(super) random: Rand32,
}

impl<'a> Forwarding<'a> {
    /// `engines` are those of the services. Cars that are coupled to any other stay as they are.
    pub(super) fn new(model: &'a Model, services: Vec<&'a Service>, engines: &[CarId], seed: u32) -> Self {
        let (network, mut random) = (&*model.network, Rand32::new(seed.into()));
        let shut = FxHashSet::from_iter(model.engine_sidings(None));
        let open = |room: &Vec<(SectionId, Interval)>| {
            room.iter().filter(|it| !shut.contains(&it.0)).map(|it| it.1.length() - MARGIN).sum()
        };
        let mut room: Vec<Micrometres> = network.room.iter().map(open).collect();
        let located =
            network.spots.iter().zip(&network.room).filter_map(|(spot, room)| Some((spot.location.as_deref()?, room)));
        let (locations, parts): (Vec<_>, _) =
            located.flat_map(|(location, room)| room.iter().map(move |&part| (location, part))).unzip();
        let (nearness, mut cars) = (Nearness::to(network, parts, usize::MAX), Vec::new());

        for cut in &model.cuts {
            let is_free = !cut.is_fixed || cut.cars.iter().any(|car| engines.contains(car));
            let in_front = cars_in_front(model, cut);
            for (index, (car, _, spot)) in model.places(cut).enumerate() {
                let depths = in_front
                    .iter()
                    .zip([index, cut.cars.len() - 1 - index])
                    .filter_map(|(others, own)| Some((*others)? + own));
                let depth = depths.min().unwrap_or_default() as u32;
                let (vehicle, length) = (model.car(car).vehicle(), model.car(car).length);
                let (kind, freight) = (CarKind::of(vehicle), vehicle.freight());
                let to = freight.waybill.as_ref().and_then(|it| network.find_spot(&it.to));
                let to = to.filter(|&to| Some(to) != spot && network.spots[to].location.is_some());
                let location = match spot {
                    Some(spot) if to.is_none() || network.spots[spot].location.is_some() => {
                        network.spots[spot].location.as_deref()
                    }
                    // Those that an engine keeps with it away from any spot are part of its train.
                    None if cut.is_fixed && to.is_none() => None,
                    _ => nearness.at(network, cut.path.end()).map(|(_, source)| locations[source]),
                };
                let location = location.filter(|_| is_free && !vehicle.powered && !kind.is_caboose());
                let leaves = location.is_some() && spot.is_some_and(|spot| is_customer(&network.spots[spot]));
                spot.filter(|_| !leaves).into_iter().chain(to).for_each(|spot| room[spot] -= length);
                let (load, is_under_way) = (freight.load.clone(), to.is_some());
                cars.extend(location.map(|location| Consignment {
                    car,
                    kind,
                    spot,
                    location,
                    load,
                    to,
                    is_under_way,
                    depth,
                }));
            }
        }
        cars.sort_by_key(|it| &model.car(it.car).vehicle().id);
        shuffle(&mut cars, &mut random);
        // Orders are filled from near the front of each track, as a yard master would fill them.
        cars.sort_by_cached_key(|car| car.depth + random.rand_range(0..DEPTH_BY_CHANCE));
        Self { model, spots: &network.spots, services, room, distances: FxHashMap::default(), cars, random }
    }

    /// Gives a waybill to every car that has none, and is wanted somewhere.
    pub(super) async fn write_waybills(&mut self, meter: &Meter) {
        let is_on_offer = |car: &Consignment, spots: &[Arc<Spot>]| {
            car.spot.is_none_or(|spot| !is_customer(&spots[spot])) || car.load.is_some()
        };
        // What one train can bring comes first.
        self.take_orders(is_on_offer, 1, meter).await;
        self.take_orders(is_on_offer, u32::MAX, meter).await;
        for index in 0..self.cars.len() {
            let outlets = self.outlets(index);
            if self.cars[index].to.is_none()
                && let Some(to) = outlets.iter().find_map(|kinds| self.choose(index, kinds))
            {
                self.send(index, to);
            }
            meter.spend(self.spots.len()).await;
        }
        // With nowhere else to go, cars go from one industry to another.
        self.take_orders(|_, _| true, u32::MAX, meter).await;
    }

    /// Each industry orders a car in turn, so that they share what there is.
    async fn take_orders(
        &mut self,
        is_on_offer: impl Fn(&Consignment, &[Arc<Spot>]) -> bool,
        most_services: u32,
        meter: &Meter,
    ) {
        let mut customers = Vec::new();
        for (id, spot) in self.spots.iter().enumerate().filter(|(_, spot)| is_customer(spot) && spot.location.is_some())
        {
            let ordered = self.cars.iter().filter(|car| car.to == Some(id) && !car.is_under_way).count() as f64;
            // The seed alone decides a fraction, so that both rounds of orders agree.
            let chance = Rand32::new_inc(self.random.state().1, id as u64).rand_float();
            customers.push((
                id,
                spot.rate.map_or(f64::INFINITY, |rate| (rate + f64::from(chance)).floor()) - ordered,
                0,
            ));
            meter.spend(self.cars.len() / 16).await;
        }
        shuffle(&mut customers, &mut self.random);
        let mut customers = VecDeque::from(customers);
        while let Some((spot, wanted, first)) = customers.pop_front() {
            let count = self.cars.len();
            let suits = |&index: &usize| {
                let car = &self.cars[index];
                car.to.is_none()
                    && is_on_offer(car, self.spots)
                    && self.is_wanted_at(car, spot)
                    && self.services_needed(index, spot).is_some_and(|it| it <= most_services)
            };
            let found = (first..if wanted >= 1.0 { count } else { first }).find(suits);
            meter.spend(2 * (found.unwrap_or(count) - first)).await;
            if let Some(index) = found {
                self.send(index, spot);
                customers.push_back((spot, wanted - 1.0, index + 1));
            }
        }
    }

    /// Whether an industry has a use for a car, with the load that it has or could be given.
    fn is_wanted_at(&self, car: &Consignment, spot: SpotId) -> bool {
        let Spot { receives, ships, .. } = &*self.spots[spot];
        let from = car.spot.map(|spot| &*self.spots[spot]);
        match &car.load {
            _ if from.is_some_and(is_outside) => true,
            // What one industry has loaded goes to another only if that asks for it.
            Some(load) if from.is_some_and(|from| is_customer(from) && self.has_outlet()) => has_word(receives, load),
            _ if receives.is_empty() && ships.is_empty() => true,
            Some(load) => has_word(receives, load),
            None => !ships.is_empty(),
        }
    }

    fn has_outlet(&self) -> bool {
        self.spots.iter().any(|spot| spot.location.is_some() && !is_customer(spot))
    }

    /// The kinds of spot to which a car goes if no industry has ordered it, the best first.
    fn outlets(&mut self, index: usize) -> &'static [&'static [SpotKind]] {
        use SpotKind::{Interchange, Staging, Yard};
        let Consignment { spot, load, .. } = &self.cars[index];
        match spot.map(|spot| self.spots[spot].kind) {
            None => &[&[Yard], &[Staging, Interchange]],
            // Some of what the rest of the world has only passes through.
            Some(Staging | Interchange) if self.random.rand_range(0..2) == 0 => &[&[Staging, Interchange]],
            Some(Yard) if load.is_some() || self.random.rand_range(0..3) == 0 => &[&[Staging, Interchange]],
            Some(Staging | Interchange | Yard) => &[],
            Some(_) => &[&[Staging, Interchange], &[Yard]],
        }
    }

    fn choose(&mut self, index: usize, kinds: &[SpotKind]) -> Option<SpotId> {
        let (spots, car) = (self.spots, &self.cars[index]);
        let (location, may_stay_in_town) = (car.location, car.spot.is_none_or(|spot| !is_outside(&spots[spot])));
        let suits = |spot: &Spot| {
            kinds.contains(&spot.kind) && (may_stay_in_town || spot.location.as_deref() != Some(location))
        };
        let choices = (0..spots.len()).filter(|&spot| suits(&spots[spot]));
        let mut choices = Vec::from_iter(choices.filter_map(|spot| Some((self.services_needed(index, spot)?, spot))));
        let fewest = choices.iter().min()?.0;
        choices.retain(|&(services, _)| services == fewest);
        Some(choices[self.random.rand_range(0..choices.len() as u32) as usize].1)
    }

    /// Nothing if the spot will not do, or cannot be got to.
    fn services_needed(&mut self, index: usize, to: SpotId) -> Option<u32> {
        let car = &self.cars[index];
        let fits =
            car.spot != Some(to) && self.room[to] >= self.model.car(car.car).length && car.kind.suits(&self.spots[to]);
        let location = car.location;
        fits.then(|| self.distances_to(index, to)?.get(location).copied()).flatten()
    }

    /// The rest of the world sends an industry whatever load it needs, or an empty car.
    fn send(&mut self, index: usize, to: SpotId) {
        let (car, spot) = (&mut self.cars[index], &self.spots[to]);
        if car.spot.is_some_and(|from| is_outside(&self.spots[from])) && spot.receives.len() + spot.ships.len() > 0 {
            let choice = self.random.rand_range(0..(spot.receives.len() + spot.ships.len()) as u32);
            car.load = spot.receives.get(choice as usize).cloned();
        }
        car.to = Some(to);
        self.room[to] -= self.model.car(car.car).length;
    }

    fn distances_to(&mut self, index: usize, to: SpotId) -> Option<&FxHashMap<&'a str, u32>> {
        let (kind, goal) = (&self.cars[index].kind, self.spots[to].location.as_deref()?);
        let key = (kind.clone(), goal);
        if !self.distances.contains_key(&key) {
            let distances = self.find_distances(kind, goal);
            self.distances.insert(key.clone(), distances);
        }
        self.distances.get(&key)
    }

    /// Outwards from the goal. Cars change trains only where a yard or an interchange takes them.
    fn find_distances(&self, kind: &CarKind, goal: &'a str) -> FxHashMap<&'a str, u32> {
        let transfers = self.spots.iter().filter(|spot| is_transfer(spot) && kind.suits(spot));
        let transfers = FxHashSet::from_iter(transfers.filter_map(|spot| spot.location.as_deref()));
        let (mut distances, mut waiting) = (FxHashMap::default(), VecDeque::from([(goal, 0)]));
        let services = Vec::from_iter(self.services.iter().filter(|service| kind.goes_with(service)));
        while let Some((location, distance)) = waiting.pop_front() {
            for Service { stops, .. } in services.iter().copied() {
                for stop in stops.iter().rposition(|stop| stop == location).map_or(&[][..], |last| &stops[..=last]) {
                    if !distances.contains_key(stop.as_str()) {
                        distances.insert(stop.as_str(), distance + 1);
                        waiting.extend(transfers.contains(stop.as_str()).then_some((stop.as_str(), distance + 1)));
                    }
                }
            }
        }
        distances
    }

    pub(super) fn is_served(&mut self, index: usize, to: SpotId) -> bool {
        let location = self.cars[index].location;
        self.distances_to(index, to).is_some_and(|distances| distances.contains_key(location))
    }

    /// How each service could bring a car nearer to where it is going, by the service's place in the list.
    pub(super) fn carriages(&mut self, index: usize) -> BTreeMap<usize, Carriage> {
        let Some(to) = self.cars[index].to else { return BTreeMap::new() };
        let distances = self.distances_to(index, to).cloned().unwrap_or_default();
        let car = &self.cars[index];
        let is_nearer = |location| {
            distances.get(location).zip(distances.get(car.location)).is_some_and(|(there, here)| there < here)
        };
        let fits = |&id: &SpotId| {
            is_transfer(&self.spots[id])
                && self.room[id] >= self.model.car(car.car).length
                && car.kind.suits(&self.spots[id])
        };
        let located = |id: SpotId| Some((self.spots[id].location.as_deref()?, id));
        let mut transfers =
            Vec::from_iter((0..self.spots.len()).filter_map(located).filter(|(at, id)| is_nearer(*at) && fits(id)));
        transfers.sort_by_key(|&(_, id)| self.room[id]);
        // Of those at one location, the last counts.
        let spots = FxHashMap::from_iter(transfers.into_iter().chain(located(to)));
        let spot_at = |location: &str| spots.get(location).copied();
        let carriage = |service: &Service| {
            let pick_ups = (0..service.stops.len())
                .filter(|&stop| service.stops[stop] == car.location && car.kind.goes_with(service));
            let rides = pick_ups.filter_map(|from| {
                (from..service.stops.len()).find_map(|stop| Some((from, stop, spot_at(&service.stops[stop])?)))
            });
            let (from, stop, to) = rides.min_by_key(|&(from, stop, spot)| (spot != to, stop - from))?;
            Some(Carriage { pick_up: from as u32, set_out: stop as u32, to })
        };
        self.services.iter().enumerate().filter_map(|(number, service)| Some((number, carriage(service)?))).collect()
    }

    /// A car is to be left on a spot on its way.
    pub(super) fn take_room(&mut self, index: usize, spot: SpotId) {
        if self.cars[index].to != Some(spot) {
            self.room[spot] -= self.model.car(self.cars[index].car).length;
        }
    }
}

/// How many stand on a cut's track before its start and beyond its end; nothing on the side of a buffer stop.
fn cars_in_front(model: &Model, cut: &Cut) -> [Option<usize>; 2] {
    [cut.path.reversed().end(), cut.path.end()].map(|end| {
        let is_ahead =
            |span: &Span| span.section() == end.section && end.distances_to(span.part()).high > Micrometres::ZERO;
        let others = model.cuts.iter().filter(|other| other.path.spans().iter().any(is_ahead));
        (!model.network.exits(end).is_empty()).then(|| others.map(|other| other.cars.len()).sum())
    })
}

pub(super) fn is_customer(spot: &Spot) -> bool {
    matches!(spot.kind, SpotKind::Industry | SpotKind::Platform)
}

/// Whether it stands for the rest of the world.
pub(super) fn is_outside(spot: &Spot) -> bool {
    matches!(spot.kind, SpotKind::Staging | SpotKind::Interchange)
}

fn is_transfer(spot: &Spot) -> bool {
    matches!(spot.kind, SpotKind::Yard | SpotKind::Interchange)
}

pub(super) fn shuffle<T>(items: &mut [T], random: &mut Rand32) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.rand_range(0..last as u32 + 1) as usize);
    }
}
