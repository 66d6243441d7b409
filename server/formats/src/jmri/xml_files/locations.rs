//! Reads locations, their tracks, and the schedules that say what a spur receives and ships.

use std::collections::{HashMap, HashSet};

use highball_protocol::{Code, Problem, jobs::SpotKind, limits};

use crate::{
    jmri::{
        element::Element,
        loads::{GENERAL_LOAD, Loads},
        set::{Set, Track, Unit, check_count},
    },
    names,
    report::Report,
};

/// A spot with no list takes every car, so a track that takes none gets a type that no car has.
const NO_CARS: &str = "none";

/// The index of each location and track, by JMRI's id.
#[derive(Default)]
pub(super) struct Places {
    pub(super) locations: HashMap<String, usize>,
    pub(super) tracks: HashMap<String, usize>,
    /// The tracks of each location.
    pub(super) tracks_at: Vec<Vec<usize>>,
}

/// What a spur receives, and what it ships.
type Trade = [Vec<String>; 2];

pub(super) fn read(
    root: &Element,
    unit: Unit,
    loads: &Loads,
    set: &mut Set,
    report: &mut Report,
) -> Result<Places, Problem> {
    let (mut places, schedules) = (Places::default(), schedules(root, loads, report));
    for location in root.nested("locations", "location") {
        check_count(set.locations.len(), limits::LOCATIONS, "locations", location.line)?;
        let (index, mut tracks) = (set.locations.len(), Vec::new());
        set.locations.push(name_or(location, || format!("Location {}", index + 1)));
        places.locations.entry(location.get("id").to_owned()).or_insert(index);
        let served = car_types(location).map(|all| words(all.into_iter().map(names::word), location.line, report));
        for element in location.all("track").chain(location.all("secondary")) {
            check_count(set.tracks.len(), limits::SPOTS, "tracks", element.line)?;
            let mut track = Track {
                location: index,
                name: name_or(element, || format!("Track {}", tracks.len() + 1)),
                kind: kind(element, location),
                length: element.positive("length").map_or(0.0, |length| unit.metres(length)),
                accepts: accepted(element, served.as_ref(), report),
                ..Track::default()
            };
            if track.kind == SpotKind::Industry {
                let schedule = [("id", "scheduleId"), ("name", "schedule")].map(|(by, own)| (by, element.get(own)));
                let schedule = schedule.iter().find_map(|key| schedules.get(key));
                [track.receives, track.ships] =
                    schedule.cloned().unwrap_or_else(|| listed_loads(element, loads, report));
            }
            places.tracks.entry(element.get("id").to_owned()).or_insert(set.tracks.len());
            tracks.push(set.tracks.len());
            set.tracks.push(track);
        }
        places.tracks_at.push(tracks);
    }
    places.locations.remove("");
    places.tracks.remove("");
    Ok(places)
}

fn name_or(element: &Element, fallback: impl FnOnce() -> String) -> String {
    Some(names::name(element.get("name"))).filter(|name| !name.is_empty()).unwrap_or_else(fallback)
}

fn kind(track: &Element, location: &Element) -> SpotKind {
    match track.either(["trackType", "locType"]).to_lowercase().as_str() {
        "yard" => SpotKind::Yard,
        "interchange" => SpotKind::Interchange,
        "staging" => SpotKind::Staging,
        "" if location.get("ops") == "2" => SpotKind::Staging,
        _ => SpotKind::Industry,
    }
}

pub(super) fn car_types(element: &Element) -> Option<Vec<&str>> {
    element.names("types", "carType", "carTypes")
}

/// A car has to suit both the track and its location.
fn accepted(track: &Element, served: Option<&Vec<String>>, report: &mut Report) -> Vec<String> {
    let own = car_types(track).map(|own| words(own.into_iter().map(names::word), track.line, report));
    let Some(mut types) = own.or_else(|| served.cloned()) else { return Vec::new() };
    types.retain(|own| served.is_none_or(|served| served.contains(own)));
    if types.is_empty() { vec![NO_CARS.to_owned()] } else { types }
}

/// Each once, and no more than a list can hold.
pub(super) fn words(words: impl Iterator<Item = String>, line: usize, report: &mut Report) -> Vec<String> {
    let mut seen = HashSet::new();
    let distinct = words.filter(|word| !word.is_empty() && seen.insert(word.to_lowercase()));
    let mut words = Vec::from_iter(distinct.take(limits::WORDS + 1));
    if words.len() > limits::WORDS {
        words.pop();
        report.remark(Code::Adjusted, &format!("lists of types or loads are cut to {}", limits::WORDS), line);
    }
    words
}

/// By id and by name, since old files refer to a schedule by its name.
fn schedules<'a>(root: &'a Element, loads: &Loads, report: &mut Report) -> HashMap<(&'static str, &'a str), Trade> {
    let mut trades = HashMap::new();
    for schedule in root.nested("schedules", "schedule") {
        let (mut receives, mut ships) = (Vec::new(), Vec::new());
        for item in schedule.all("item") {
            // With no load named, it takes JMRI's default loads, and turns loaded into empty and back.
            let (wanted, shipped) = (item.get("load"), item.get("ship"));
            let received = if wanted.is_empty() { GENERAL_LOAD.to_owned() } else { loads.name(wanted) };
            let takes_empties = wanted.is_empty() || received.is_empty();
            ships.push(if shipped.is_empty() && takes_empties { GENERAL_LOAD.to_owned() } else { loads.name(shipped) });
            receives.push(received);
        }
        let trade = [receives, ships].map(|list| words(list.into_iter(), schedule.line, report));
        for by in ["id", "name"].into_iter().filter(|by| !schedule.get(by).is_empty()) {
            trades.insert((by, schedule.get(by)), trade.clone());
        }
    }
    trades
}

/// For a spur that has no schedule, and takes only the loads that it lists.
fn listed_loads(track: &Element, loads: &Loads, report: &mut Report) -> Trade {
    let listed = track.names("carLoads", "carLoad", "carLoads").filter(|_| track.get("carLoadOption") == "Include");
    // `Boxcar & Paper` is a load for one type of car.
    let listed = Vec::from_iter(listed.iter().flatten().map(|it| loads.name(it.rsplit(" & ").next().unwrap_or(it))));
    let ships = listed.iter().any(String::is_empty).then(|| GENERAL_LOAD.to_owned());
    [words(listed.into_iter(), track.line, report), Vec::from_iter(ships)]
}
