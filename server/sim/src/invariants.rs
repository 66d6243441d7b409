//! Holds every tick and command to the railway's rules, and panics at a breach. Only tests turn this on.
//!
//! It goes by the trains' legs and the track's graph, and not by the occupancy or the search that moves the trains.

mod passage;
mod references;
mod spacing;
#[cfg(test)]
mod tests;
mod trains;

use std::{collections::BTreeMap, sync::Arc};

use highball_protocol::{Command, Event, jobs::SpotKind, limits};
use passage::check_passages;
use references::{References, check_references, references_of};
use trains::all_legs;
pub(crate) use trains::check_trains;

use crate::{
    geometry::Sample,
    layout::Layout,
    members::Actor,
    railway::{Train, Vehicle},
    track::{Leg, PieceId, Track},
};

/// The ends of two edges may be this far apart, and an axle on a joint may be counted to either.
const JOINT: f64 = limits::JOINT_GAP + 1e-4;

/// The layout before a command.
pub(super) struct Before {
    track: Track,
    switches: Vec<u32>,
    trains: Vec<Train>,
    references: References,
    /// Whether the command is about such a train or switch.
    is_anothers_train: bool,
    is_reserved_switch: bool,
}

/// Runs one tick, and checks it. Gives a measure of the work.
pub(crate) fn step_checked(layout: &mut Layout) -> usize {
    let (legs, switches) = (all_legs(&layout.railway), layout.railway.switches.clone());
    let work = layout.step();
    let railway = &layout.railway;
    check_trains(railway);
    check_passages(railway, &legs);
    if railway.switches != switches {
        let moved = railway.track.switches().filter(|(id, _)| railway.switches[id.slot()] != switches[id.slot()]);
        moved.for_each(|(id, _)| check_thrown(layout, id));
    }
    work
}

pub(crate) fn remember(layout: &Layout, actor: &Actor, command: &Command) -> Before {
    let railway = &layout.railway;
    let trains = Vec::from_iter(railway.trains.iter().cloned());
    let is_anothers = |train: &Train| train.driver.as_ref().is_some_and(|it| it.member != actor.member.id);
    let is_anothers_train = matches!(command, Command::Throttle { train, .. } | Command::DeltaEss { train, .. }
        if trains.iter().any(|it| it.id() == train && is_anothers(it)));
    let is_reserved_switch = matches!(command, Command::Toggle { switch } | Command::SetSwitch { switch, .. }
        if railway.track.find_switch(switch).is_ok_and(|piece| railway.is_reserved(piece)));
    let (track, switches) = (railway.track.clone(), railway.switches.clone());
    Before { track, switches, trains, references: references_of(layout), is_anothers_train, is_reserved_switch }
}

/// After one that was accepted.
pub(crate) fn check_command(layout: &Layout, before: &Before, command: &Command) {
    let railway = &layout.railway;
    check_trains(railway);
    assert!(!before.is_anothers_train, "somebody has driven another's train");
    check_references(layout, &before.references, command);
    if matches!(command, Command::TakeBack { .. }) {
        // It is many edits, which may lift a train from one place and put it back in another.
        return;
    }
    let mut carried = Vec::new();
    for (id, piece) in before.track.switches() {
        let is_kept = railway.track.piece(id).is_some_and(|new| new.ordinal == piece.ordinal);
        if !is_kept || railway.switches[id.slot()] == before.switches[id.slot()] {
            continue;
        }
        check_thrown(layout, id);
        assert!(!before.is_reserved_switch, "{} has moved while it was reserved", piece.obj_id());
        for train in before.trains.iter().filter(|it| it.legs.iter().any(|leg| piece.edges.contains(&leg.edge))) {
            let is_aboard = piece.is_turntable() && train.legs.len() == 1 && train.motion.is_at_rest();
            assert!(is_aboard, "{} has moved under {}", piece.obj_id(), train.id());
            carried.push(&train.consist);
        }
    }

    if let Command::SetStock { stock } = command {
        // Such a train takes its type's new length and axles.
        let is_of_type = |vehicle: &Vehicle| vehicle.stock.as_ref().is_some_and(|it| it.id == stock.id);
        let consists = before.trains.iter().map(|train| &train.consist);
        carried.extend(consists.filter(|consist| consist.vehicles.iter().any(is_of_type)));
    }
    if let Command::EndSession {} = command {
        let is_in_staging = |leg: &Leg| railway.spots.at(leg.edge).is_some_and(|spot| spot.kind == SpotKind::Staging);
        carried.extend(
            before.trains.iter().filter(|train| train.legs.iter().any(is_in_staging)).map(|train| &train.consist),
        );
    }
    let standing = before.trains.iter().filter(|train| !carried.iter().any(|it| Arc::ptr_eq(it, &train.consist)));
    let (old, new) = (axles(&before.track, standing), axles(&railway.track, railway.trains.iter()));
    for (vehicle, old, new) in old.iter().filter_map(|(id, old)| Some((id, old, new.get(id)?))) {
        let stays = |(old, new): (&Sample, &Sample)| {
            old.position.distance(new.position) <= JOINT && old.along.dot(new.along) > 0.0
        };
        assert!(old.len() == new.len() && old.iter().zip(new).all(stays), "{vehicle} has moved or flipped");
    }
    use Command::*;
    let places = matches!(command, PlaceTrain { .. } | PlaceSuitableTrain { .. } | SetUp { .. } | Undo {} | Redo {});
    let lifts = matches!(command, RemoveTrain { .. } | Clear { .. } | Undo {} | Redo {});
    let were: usize = before.trains.iter().map(|train| train.consist.vehicles.len()).sum();
    assert!(lifts || old.keys().all(|vehicle| new.contains_key(vehicle)), "a vehicle is lost");
    assert!(places || new.len() <= were, "a vehicle has appeared");
    assert_eq!(new.len(), railway.trains.iter().map(|it| it.consist.vehicles.len()).sum::<usize>(), "one is doubled");
}

fn check_thrown(layout: &Layout, id: PieceId) {
    let railway = &layout.railway;
    let (piece, switch) = (&railway.track[id], railway.track[id].switch_id());
    assert!(!piece.settings.locked, "{switch} has moved while it was locked");
    let shown = railway.events.iter().rev().find_map(|event| match event {
        Event::SwitchChanged { switch: changed, actual_state } if *changed == switch => Some(*actual_state),
        _ => None,
    });
    assert_eq!(shown, Some(railway.switches[id.slot()]), "nobody is told that {switch} has moved");
    for route in layout.signalling.route_states(railway) {
        let edges = route.parts.iter().filter_map(|part| railway.track.find_edge(&part.edge).ok());
        let is_open = edges.filter(|&edge| railway.track[edge].piece == id).all(|edge| railway.is_open(edge));
        assert!(is_open, "{switch} has moved against the route {}", route.id);
    }
}

/// Each vehicle's, from its own front and facing that.
fn axles<'a>(track: &Track, trains: impl Iterator<Item = &'a Train>) -> BTreeMap<&'a str, Vec<Sample>> {
    let mut all = BTreeMap::new();
    for train in trains {
        let places = Vec::from_iter(train.axle_places());
        for vehicle in &train.consist.vehicles {
            let own = places[vehicle.axles.clone()].iter().copied();
            let samples = match vehicle.inverse {
                true => own.rev().map(|place| track.sample(place.turned())).collect(),
                false => own.map(|place| track.sample(place)).collect(),
            };
            all.insert(vehicle.id.as_str(), samples);
        }
    }
    all
}
