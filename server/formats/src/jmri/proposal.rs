//! Fits a set to a layout that exists. The proposal holds only what differs, so a second one for the same file is empty.

mod fleet;
mod layout;
mod matching;

use std::collections::HashSet;

use highball_protocol::{
    Code, Problem,
    jobs::{Spot, SpotKind},
    operations::{Location, Proposal, Service, Setup, UnmatchedTrack},
};

use self::fleet::Fleet;
pub use self::layout::Existing;
use super::set::{Entry, Set, Train};
use crate::names::{Ids, key, slug};

pub(super) fn propose(mut set: Set, layout: &Existing) -> Proposal {
    let (mut setup, mut warnings) = (Setup::default(), std::mem::take(&mut set.warnings));
    let matches = matching::match_tracks(&set, &layout.spots, &layout.locations);
    let spots = Vec::from_iter(matches.into_iter().map(|found| found.map(|index| &layout.spots[index])));
    let locations = locate_spots(&set, layout, &spots, &mut setup);

    let mut fleet = Fleet::new(layout, &spots);
    let present = fleet.take(&set);
    let services = Services { set: &set, layout, spots: &spots, locations: &locations };
    setup.services = services.make(&present, &mut fleet, &mut warnings);
    fleet.finish(&mut setup, &mut warnings);
    setup.services.retain(|service| !layout.services.contains(service));
    Proposal::new(setup, unmatched(&set, &spots), warnings)
}

/// Puts the matched spots into their locations, and gives the id of each of the set's.
fn locate_spots(set: &Set, layout: &Existing, spots: &[Option<&Spot>], setup: &mut Setup) -> Vec<String> {
    let mut ids = Ids::without(layout.locations.iter().map(|location| &location.id));
    let mut free = Vec::from_iter(layout.locations.iter().map(|location| (key(&location.name), location)));
    let mut new = Vec::new();
    let id_of = |name: &String| {
        let (wanted, exact) = (key(name), free.iter().position(|(_, location)| location.name == *name));
        let known = exact.or_else(|| free.iter().position(|(key, _)| *key == wanted));
        known.map(|place| free.remove(place).1.id.clone()).unwrap_or_else(|| {
            let id = ids.claim(&slug(name, "location"));
            new.push(Location::new(&id, name));
            id
        })
    };
    let locations = Vec::from_iter(set.locations.iter().map(id_of));
    for (track, old) in set.tracks.iter().zip(spots).filter_map(|(track, spot)| Some((track, (*spot)?))) {
        let mut spot = old.clone();
        if set.describes_tracks {
            track.describe(&mut spot);
        }
        if set.describes_tracks || (spot.location.is_none() && !set.locations[track.location].is_empty()) {
            spot.location = Some(locations[track.location].clone());
        }
        setup.spots.extend(Some(spot).filter(|spot| spot != old));
    }
    let used: HashSet<_> = setup.spots.iter().filter_map(|spot| spot.location.as_ref()).collect();
    setup.locations = new.into_iter().filter(|location| set.describes_tracks || used.contains(&location.id)).collect();
    locations
}

fn unmatched(set: &Set, spots: &[Option<&Spot>]) -> Vec<UnmatchedTrack> {
    let mut counts = vec![0; set.tracks.len()];
    set.vehicles.iter().filter_map(|entry| entry.track).for_each(|track| counts[track] += 1);
    let names = matching::full_names(set).into_iter().enumerate().filter(|&(index, _)| spots[index].is_none());
    let describe = |(index, spot_name): (usize, String)| {
        let track = &set.tracks[index];
        UnmatchedTrack::new(
            set.locations[track.location].clone(),
            track.name.clone(),
            spot_name,
            track.kind,
            counts[index],
        )
    };
    names.map(describe).collect()
}

/// Makes a service of each train that an engine can be found for.
struct Services<'a> {
    set: &'a Set,
    layout: &'a Existing,
    spots: &'a [Option<&'a Spot>],
    locations: &'a [String],
}

impl<'a> Services<'a> {
    /// A service that the layout has keeps its engine. Others take the file's, then the layout's, and then new ones.
    fn make(&self, present: &[Option<String>], fleet: &mut Fleet<'a>, warnings: &mut Vec<Problem>) -> Vec<Service> {
        let Self { set, layout, .. } = *self;
        let mut unclaimed = Vec::from_iter(&layout.services);
        let mut namesake =
            |train: &Train| Some(unclaimed.remove(unclaimed.iter().position(|it| it.name == train.name)?));
        let old = Vec::from_iter(set.trains.iter().map(&mut namesake));
        let new = Vec::from_iter((0..set.trains.len()).filter(|&train| old[train].is_none()));

        let mut busy: HashSet<&String> = layout.services.iter().map(|service| &service.engine).collect();
        let is_free =
            |&it: &usize| set.vehicles[it].powered && present[it].as_ref().is_some_and(|it| !busy.contains(it));
        let free = Vec::from_iter((0..present.len()).filter(is_free));
        let location_of = |engine: usize| set.vehicles[engine].track.map(|track| set.tracks[track].location);
        let chosen = set.choose_engines(&new, free, location_of);
        let chosen = Vec::from_iter(chosen.into_iter().map(|engine| present[engine?].as_ref()));
        busy.extend(chosen.iter().flatten());
        let mut idle = layout.vehicles.iter().filter(|it| it.powered && !busy.contains(&it.id)).map(|it| it.id.clone());

        let (mut ids, mut chosen) = (Ids::without(layout.services.iter().map(|it| &it.id)), chosen.into_iter());
        let mut services = Vec::new();
        for (train, old) in set.trains.iter().zip(old) {
            if let Some(old) = old {
                services.push(train.service(old.id.clone(), old.engine.clone(), self.locations));
                continue;
            }
            let engine = chosen.next().flatten().cloned();
            let engine = engine.or_else(|| train.first_stop().and_then(|_| idle.next()));
            match engine.or_else(|| self.spare_engine(train, fleet, warnings)) {
                Some(engine) => {
                    services.push(train.service(ids.claim(&slug(&train.name, "train")), engine, self.locations))
                }
                None => {
                    let detail = format!(
                        "the train {} is left out: it has no engine, and no spot on its route has room for one",
                        train.name
                    );
                    warnings.push(Problem::new(Code::LeftOut, detail));
                }
            }
        }
        services
    }

    /// As early on its route as there is room, and in no industry if that can be helped.
    fn spare_engine(&self, train: &Train, fleet: &mut Fleet<'a>, warnings: &mut Vec<Problem>) -> Option<String> {
        let on_route = self.set.tracks.iter().zip(self.spots).filter_map(|(track, spot)| {
            let stop = train.stops.iter().position(|&(location, _)| location == track.location)?;
            Some(((track.kind == SpotKind::Industry, stop), (*spot)?))
        });
        let (mut spots, engine) = (Vec::from_iter(on_route), Entry::spare_engine(train));
        spots.sort_by_key(|&(rank, _)| rank);
        let id = spots.into_iter().find_map(|(_, spot)| fleet.place(&engine, spot))?;
        warnings.push(Problem::new(Code::Adjusted, format!("the train {} is given an engine", train.name)));
        Some(id)
    }
}
