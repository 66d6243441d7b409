//! Matches a file's tracks to a layout's spots by their names.

use std::collections::{HashMap, HashSet};

use highball_protocol::{jobs::Spot, limits, operations::Location};

use crate::{
    jmri::set::{Set, Track},
    names::{self, key},
    vehicle_table::name_with_id,
};

/// For each track, a name that no other has: its location's and its own.
pub(super) fn full_names(set: &Set) -> Vec<String> {
    let mut taken = HashSet::new();
    let full_name = |track: &Track| {
        let stem = names::tidy(&format!("{} {}", set.locations[track.location], track.name), limits::NAME_LENGTH - 10);
        let mut name = stem.clone();
        for copy in 2.. {
            if !key(&name).is_empty() && taken.insert(key(&name)) {
                break;
            }
            name = format!("{stem} ({copy})");
        }
        name
    };
    set.tracks.iter().map(full_name).collect()
}

/// The keys of a track or a spot.
struct Keys {
    location: String,
    name: String,
}

/// The index of each track's spot. A spot goes to one track at most, and the surest rules come first.
pub(super) fn match_tracks(set: &Set, spots: &[Spot], locations: &[Location]) -> Vec<Option<usize>> {
    let location_keys: HashMap<_, _> = locations.iter().map(|location| (&location.id, key(&location.name))).collect();
    let location_of = |spot: &Spot| spot.location.as_ref().and_then(|id| location_keys.get(id)).cloned();
    let ours = Vec::from_iter(
        spots.iter().map(|it| Keys { location: location_of(it).unwrap_or_default(), name: key(&it.name) }),
    );
    let theirs = set.tracks.iter().map(|it| Keys { location: key(&set.locations[it.location]), name: key(&it.name) });
    let theirs = Vec::from_iter(theirs);
    let with_ids = Vec::from_iter(spots.iter().map(name_with_id));
    let full = Vec::from_iter(full_names(set).iter().map(|name| key(name)));
    let known: HashSet<&String> = theirs.iter().map(|track| &track.location).filter(|it| !it.is_empty()).collect();

    let alone = |all: &[Keys], key: fn(&Keys) -> &String| {
        let mut counts = HashMap::new();
        all.iter().for_each(|it| *counts.entry(key(it)).or_insert(0) += 1);
        Vec::from_iter(all.iter().map(|it| counts.get(key(it)) == Some(&1) && !key(it).is_empty()))
    };
    let (our_name_is_unique, their_name_is_unique) = (alone(&ours, |it| &it.name), alone(&theirs, |it| &it.name));
    let is_only_track = alone(&theirs, |it| &it.location);
    // A spot that is in another of the file's locations is not this track, whatever it is called.
    let may_be = |track: usize, spot: usize| {
        let (theirs, ours) = (&theirs[track].location, &ours[spot].location);
        theirs.is_empty() || theirs == ours || !known.contains(ours)
    };
    let same_name = |track: usize, spot: usize| theirs[track].name == ours[spot].name && !ours[spot].name.is_empty();
    let same_location = |track: usize, spot: usize| theirs[track].location == ours[spot].location;
    let rules: [&dyn Fn(usize, usize) -> bool; 7] = [
        &|track, spot| set.tracks[track].name == with_ids[spot],
        &|track, spot| same_location(track, spot) && set.tracks[track].name == spots[spot].name,
        &|track, spot| same_location(track, spot) && same_name(track, spot),
        &|track, spot| {
            full[track] == ours[spot].name && (!theirs[track].location.is_empty() || our_name_is_unique[spot])
        },
        &|track, spot| {
            let Keys { location, name } = &theirs[track];
            !location.is_empty() && ours[spot].name.strip_prefix(name.as_str()) == Some(location.as_str())
        },
        &|track, spot| {
            same_name(track, spot) && their_name_is_unique[track] && our_name_is_unique[spot] && may_be(track, spot)
        },
        &|track, spot| is_only_track[track] && theirs[track].location == ours[spot].name && may_be(track, spot),
    ];
    let (mut matches, mut is_taken) = (vec![None; theirs.len()], vec![false; ours.len()]);
    for rule in rules {
        for (track, found) in matches.iter_mut().enumerate().filter(|(_, found)| found.is_none()) {
            *found = (0..ours.len()).find(|&spot| !is_taken[spot] && rule(track, spot));
            found.iter().for_each(|&spot| is_taken[spot] = true);
        }
    }
    matches
}
