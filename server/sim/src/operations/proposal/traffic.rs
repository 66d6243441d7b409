//! Proposes what industries deal in, cars to suit them, and services that reach them all.

use std::collections::BTreeSet;

use highball_protocol::{
    document::{Train, Vehicle},
    jobs::{Spot, SpotKind},
    limits,
    operations::{Service, Setup},
};

use super::{Ids, Town, sidings::Siding};
use crate::{
    operations::shunting::{Model, Nearness, Path, Point},
    railway::{Numbers, RailwaySnapshot, write_place},
    units::Micrometres,
};

type Words = &'static [&'static str];

/// Words in an industry's name; the built-in type of car that it takes; and what it receives and ships.
#[rustfmt::skip]
const BUSINESSES: &[(Words, &str, Words, Words)] = &[
    (&["mine", "colliery", "tipple"], "hopper", &[], &["coal"]),
    (&["quarry", "gravel", "stone"], "hopper", &[], &["stone"]),
    (&["coal", "kohle", "power", "boiler"], "hopper", &["coal"], &[]),
    (&["oil", "fuel", "gas", "petrol", "chemical"], "tanker", &["oil"], &[]),
    (&["cream", "milk", "dairy"], "tanker", &[], &["milk"]),
    (&["potash", "cement", "sand"], "hopper", &["minerals"], &[]),
    (&["sawmill", "logging"], "flatcar", &[], &["timber"]),
    (&["lumber", "timber", "holz", "ramp", "crane"], "flatcar", &["timber"], &[]),
    (&["feed", "grain", "mill", "chow", "brew", "baker"], "boxcar", &["grain"], &[]),
];
/// For an industry whose name says nothing.
const GENERAL_GOODS: [&str; 2] = ["boxcar", "flatcar"];
/// The share of a yard's or staging's tracks that is filled.
const FILLED: f64 = 0.35;
const CARS_A_SIDING: usize = 6;
const TOWNS_A_SERVICE: usize = 2;
/// No service is proposed that runs further than through so many sections.
const SECTIONS_SERVED: usize = 4_000;
const ENGINE: &str = "diesel";

pub(super) fn give_business(spot: &mut Spot) {
    let (name, words) =
        (spot.name.to_lowercase(), |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect());
    let is_named = |sign: &&str| name.split(|it: char| !it.is_alphabetic()).any(|word| word.starts_with(sign));
    match BUSINESSES.iter().find(|(signs, ..)| signs.iter().any(is_named)) {
        Some((_, car_type, receives, ships)) => {
            (spot.accepts, spot.receives, spot.ships) = (words(&[car_type]), words(receives), words(ships))
        }
        None => spot.accepts = words(&GENERAL_GOODS),
    }
    spot.rate = Some(1.0);
}

/// Each town is served out and back from the nearest yard or staging, and those are served from each other.
pub(super) fn add_services(
    model: &Model,
    railway: &RailwaySnapshot,
    towns: &mut [Town],
    ids: &mut Ids,
    setup: &mut Setup,
) {
    let network = &*model.network;
    let is_base =
        |town: &Town| town.sidings.iter().any(|it| !matches!(it.kind, SpotKind::Industry | SpotKind::Platform));
    let nearness = Vec::from_iter(towns.iter().map(|town| {
        Nearness::to(network, town.sidings.iter().map(|it| (it.section, it.room)).collect(), SECTIONS_SERVED)
    }));
    let places = Vec::from_iter(towns.iter().map(|town| town.sidings[0].ends()[0]));
    let distance = |from: usize, to: usize| Some(nearness[from].at(network, places[to])?.0);
    let nearest = |to: usize, among: &[usize]| {
        among.iter().filter_map(|&from| Some((distance(from, to)?, from))).min().map(|it| it.1)
    };
    let (bases, mut others): (Vec<_>, Vec<_>) = (0..towns.len()).partition(|&town| is_base(&towns[town]));

    let mut routes = Vec::new();
    for (index, &base) in bases.iter().enumerate() {
        let mut served = Vec::from_iter(others.extract_if(.., |town| nearest(*town, &bases) == Some(base)));
        served.sort_by_key(|&town| distance(base, town));
        // The furthest that is left, and those on the way to it.
        while let Some(last) = served.pop() {
            let is_on_way = |town: &mut usize| distance(last, *town) < distance(last, base);
            let on_way = Vec::from_iter(served.extract_if(.., is_on_way).take(TOWNS_A_SERVICE - 1));
            routes
                .push([&[base][..], &on_way, &[last], &Vec::from_iter(on_way.iter().rev().copied()), &[base]].concat());
        }
        routes.extend(nearest(base, &bases[..index]).map(|other| vec![base, other, base]));
        if routes.iter().all(|route| !route.contains(&base))
            && bases.iter().all(|&other| other == base || distance(base, other).is_none())
        {
            routes.push(vec![base]);
        }
    }
    routes.extend(others.into_iter().map(|town| vec![town]));

    let mut idle = Vec::from_iter(
        railway.trains.iter().filter(|train| train.stands() && !train.has_own_schedule()).filter_map(|train| {
            let engine = &train.consist.vehicles.iter().find(|vehicle| vehicle.powered)?.id;
            Some((engine.clone(), model.cut_with(model.find(engine)?)?.path.end()))
        }),
    );
    let mut engines = Vec::<(usize, String)>::new();
    for route in routes.into_iter().take(limits::SERVICES) {
        let reach = |point| nearness[route[0]].at(network, point).map(|it| it.0);
        let standing = (0..idle.len())
            .filter_map(|index| Some((reach(idle[index].1)?, index)))
            .min()
            .map(|(_, index)| idle.remove(index).0);
        let engine = standing.or_else(|| add_engine(model, railway, towns, &route, ids, setup));
        // With no siding to spare, services share an engine.
        let engine = engine.or_else(|| {
            engines.iter().filter_map(|(base, it)| Some((distance(*base, route[0])?, it))).min().map(|it| it.1.clone())
        });
        let Some(engine) = engine else { continue };
        engines.push((route[0], engine.clone()));
        let [base, far] = [route[0], route[route.len() / 2]].map(|town| &towns[town].name);
        let name = if base == far { base.clone() } else { format!("{base} – {far}") };
        setup.services.push(Service::new(
            ids.next("service"),
            name,
            engine,
            route.iter().map(|&town| towns[town].id.clone()).collect(),
        ));
    }
}

/// It gets the shortest dead end that a town on its route can spare, or else a head shunt.
fn add_engine(
    model: &Model,
    railway: &RailwaySnapshot,
    towns: &mut [Town],
    route: &[usize],
    ids: &mut Ids,
    setup: &mut Setup,
) -> Option<String> {
    let (network, length) = (&*model.network, Micrometres::from_si(railway.roster.find(ENGINE).ok()?.length));
    let is_empty = |section| model.cuts.iter().all(|cut| cut.sections().all(|it| it != section));
    let can_spare = |town: &Town, siding: &Siding| {
        let alike = town.sidings.iter().filter(|it| it.kind == siding.kind).count();
        siding.spot.is_none() && alike > 1 + usize::from(siding.kind != SpotKind::Industry) && is_empty(siding.section)
    };
    let spare = route.iter().find_map(|&town| {
        let sidings = towns[town].sidings.iter().enumerate().filter(|(_, it)| can_spare(&towns[town], it));
        Some((
            town,
            sidings.min_by_key(|(_, it)| (network.sections[it.section].dead_end().is_none(), it.room.length()))?.0,
        ))
    });
    let rear = match spare.map(|(town, index)| towns[town].sidings.remove(index)) {
        Some(siding) => siding.ends()[usize::from(network.sections[siding.section].dead_end() == Some(true))],
        None if !setup.trains.is_empty() => return None,
        None => {
            let taken = BTreeSet::from_iter(towns.iter().flat_map(|town| &town.sidings).map(|it| it.section));
            let near = Nearness::to(
                network,
                towns[route[0]].sidings.iter().map(|it| (it.section, it.room)).collect(),
                usize::MAX,
            )
            .sections;
            let free = near.into_iter().filter(|section| !taken.contains(section) && is_empty(*section));
            let rooms = free.filter_map(|section| {
                Some((section, *network.sections[section].clear.iter().find(|it| it.length() > length)?))
            });
            let (section, room) = rooms.min_by_key(|(section, _)| network.sections[*section].dead_end().is_none())?;
            Point { section, at: room.low, is_up: true }
        }
    };
    let mut engine = Vehicle::new(ids.next("engine"));
    (engine.stock, engine.mark, engine.number) =
        (Some(ENGINE.to_owned()), Some(mark(railway)), Some((11 + setup.trains.len()).to_string()));
    let (id, mut train) = (engine.id.clone(), Train::new(ids.next("train"), vec![engine]));
    write_place(&mut train, &network.track, network.end_of(&Path::from_iter([rear.span(length)])));
    setup.trains.push(train);
    Some(id)
}

/// For a layout that has few: a car at every other industry, and more of the kinds that those take in the yards.
pub(super) fn add_cars(model: &Model, railway: &RailwaySnapshot, towns: &[Town], ids: &mut Ids, setup: &mut Setup) {
    let sidings =
        Vec::from_iter(towns.iter().flat_map(|town| &town.sidings).filter_map(|it| Some((it, it.proposed.as_ref()?))));
    let (industries, yards): (Vec<_>, Vec<_>) = sidings
        .into_iter()
        .filter(|it| it.1.kind != SpotKind::Platform)
        .partition(|it| it.1.kind == SpotKind::Industry);
    if model.cars.iter().filter(|car| !car.is_engine).count() > industries.len() / 2 {
        return;
    }
    let type_for = |spot: &Spot, turn: usize| {
        let types = Vec::from_iter(spot.accepts.iter().filter_map(|it| railway.roster.find(it).ok()));
        // The first is the usual one.
        types
            .get(if turn % 4 == 3 { types.len().saturating_sub(1) } else { 0 })
            .copied()
            .or_else(|| railway.roster.find(GENERAL_GOODS[0]).ok())
    };
    let (mut numbers, mark) = (Numbers::of(&railway.trains), Some(mark(railway)));
    let (mut orders, mut left) = (industries.iter().map(|it| it.1).cycle().zip(0..), 5 * industries.len() / 2);
    let fills =
        industries.iter().step_by(2).map(|&it| (it, 1, 1.0)).chain(yards.iter().map(|&it| (it, CARS_A_SIDING, FILLED)));
    for ((siding, spot), most, share) in
        fills.filter(|((siding, _), ..)| model.cuts.iter().all(|cut| cut.sections().all(|it| it != siding.section)))
    {
        let (mut room, mut cars) = (siding.room.length().si() * share - 1.0, Vec::new());
        while cars.len() < most.min(left.div_ceil(2)) {
            let order = if spot.kind == SpotKind::Industry { Some((spot, 0)) } else { orders.next() };
            let Some((stock, customer)) =
                order.and_then(|(it, turn)| Some((type_for(it, turn)?, it))).filter(|it| it.0.length <= room)
            else {
                break;
            };
            let mut car = Vehicle::new(ids.next("car"));
            (car.stock, car.number, car.mark) =
                (Some(stock.id.clone()), Some(numbers.take_next(&mark, Some("1001"))), mark.clone());
            car.load = if spot.kind == SpotKind::Industry { customer.ships.first() } else { customer.receives.first() }
                .cloned();
            room -= stock.length;
            cars.push(car);
        }
        left -= cars.len();
        if !cars.is_empty() {
            let mut train = Train::new(ids.next("cut"), cars);
            train.spot = Some(spot.id.clone());
            setup.trains.push(train);
        }
    }
}

/// The initials of the layout's name.
fn mark(railway: &RailwaySnapshot) -> String {
    let words = railway.header.name.iter().flat_map(|name| name.split_whitespace());
    let initials =
        String::from_iter(words.filter_map(|word| word.chars().next()).filter(char::is_ascii_uppercase).take(4));
    if initials.len() < 2 { "HB".to_owned() } else { initials }
}
