//! Holds every tick and command to the railway's rules, and panics at a breach. Only tests turn this on.
//!
//! It goes by the trains' legs and the track's graph, and not by the occupancy or the search that moves the trains.

mod passage;
mod references;
mod spacing;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc};

use highball_protocol::{Command, Event, limits};

use super::{Actor, World};
use crate::{
    geometry::Sample,
    track::{PieceId, Track},
    train::{Driver, End, Leg, SocketId, Train, TrainId, Vehicle},
    units::{Micrometres, Speed},
};

/// The ends of two edges may be this far apart, and an axle on a joint may be counted to either.
const JOINT: f64 = limits::JOINT_GAP + 1e-4;

/// The world before a command.
pub(super) struct Before {
    track: Track,
    switches: Vec<u32>,
    trains: Vec<Train>,
    references: references::References,
    /// Whether the command is about such a train or switch.
    is_anothers_train: bool,
    is_reserved_switch: bool,
}

impl World {
    /// Checks the rules from now on. Gives the number of ticks that have been run and checked since the last call.
    pub fn inspect(&mut self) -> u64 {
        if self.inspected_ticks.is_none() {
            self.inspect_trains();
        }
        self.inspected_ticks.replace(0).unwrap_or(0)
    }

    /// Those of trains and of cars, for a caller who knows the members and their connections.
    pub fn drivers(&self) -> impl Iterator<Item = &Driver> {
        let cars = self.roadway.ids().filter_map(|id| self.roadway[id].driver.as_ref());
        self.trains.iter().filter_map(|(_, train)| train.driver.as_ref()).chain(cars)
    }

    pub(super) fn step_inspected(&mut self) {
        let (legs, switches) = (self.all_legs(), self.switches.clone());
        self.step();
        self.inspect_trains();
        self.inspect_passages(&legs);
        if self.switches != switches {
            let moved = self.track.switches().filter(|(id, _)| self.switches[id.slot()] != switches[id.slot()]);
            moved.for_each(|(id, _)| self.inspect_thrown(id));
        }
        self.inspected_ticks = self.inspected_ticks.map(|ticks| ticks + 1);
    }

    pub(super) fn before_command(&self, actor: &Actor, command: &Command) -> Before {
        let trains = Vec::from_iter(self.trains.iter().map(|(_, train)| train.clone()));
        let is_anothers = |train: &Train| train.driver.as_ref().is_some_and(|it| it.member != actor.member.id);
        let is_anothers_train = matches!(command, Command::Throttle { train, .. } | Command::DeltaEss { train, .. }
            if trains.iter().any(|it| it.id() == train && is_anothers(it)));
        let is_reserved_switch = matches!(command, Command::Toggle { switch } | Command::SetSwitch { switch, .. }
            if self.track.find_switch(switch).is_ok_and(|piece| self.is_reserved(piece)));
        let (track, switches) = (self.track.clone(), self.switches.clone());
        Before { track, switches, trains, references: self.references(), is_anothers_train, is_reserved_switch }
    }

    /// After one that was accepted.
    pub(super) fn inspect_command(&self, before: &Before, command: &Command) {
        self.inspect_trains();
        assert!(!before.is_anothers_train, "somebody has driven another's train");
        self.inspect_references(&before.references, command);
        if matches!(command, Command::TakeBack { .. }) {
            // It is many edits, which may lift a train from one place and put it back in another.
            return;
        }
        let mut carried = Vec::new();
        for (id, piece) in before.track.switches() {
            let is_kept = self.track.piece(id).is_some_and(|new| new.ordinal == piece.ordinal);
            if !is_kept || self.switches[id.slot()] == before.switches[id.slot()] {
                continue;
            }
            self.inspect_thrown(id);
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
        let standing = before.trains.iter().filter(|train| !carried.iter().any(|it| Arc::ptr_eq(it, &train.consist)));
        let (old, new) = (axles(&before.track, standing), axles(&self.track, self.trains.iter().map(|(_, it)| it)));
        for (vehicle, old, new) in old.iter().filter_map(|(id, old)| Some((id, old, new.get(id)?))) {
            let stays = |(old, new): (&Sample, &Sample)| {
                old.position.distance(new.position) <= JOINT && old.along.dot(new.along) > 0.0
            };
            assert!(old.len() == new.len() && old.iter().zip(new).all(stays), "{vehicle} has moved or flipped");
        }
        use Command::*;
        let places = matches!(command, PlaceTrain { .. } | PlaceSuitableTrain { .. } | Undo {} | Redo {});
        let lifts = matches!(command, RemoveTrain { .. } | Clear { .. } | Undo {} | Redo {});
        let were: usize = before.trains.iter().map(|train| train.consist.vehicles.len()).sum();
        assert!(lifts || old.keys().all(|vehicle| new.contains_key(vehicle)), "a vehicle is lost");
        assert!(places || new.len() <= were, "a vehicle has appeared");
        assert_eq!(
            new.len(),
            self.trains.iter().map(|(_, it)| it.consist.vehicles.len()).sum::<usize>(),
            "one is doubled"
        );
    }

    fn inspect_thrown(&self, id: PieceId) {
        let (piece, switch) = (&self.track[id], self.track[id].switch_id());
        assert!(!piece.settings.locked, "{switch} has moved while it was locked");
        let shown = self.events.iter().rev().find_map(|event| match event {
            Event::SwitchChanged { switch: changed, actual_state } if *changed == switch => Some(*actual_state),
            _ => None,
        });
        assert_eq!(shown, Some(self.switches[id.slot()]), "nobody is told that {switch} has moved");
        for route in self.routes() {
            let edges = route.parts.iter().filter_map(|part| self.track.find_edge(&part.edge).ok());
            let is_open = edges.filter(|&edge| self.track[edge].piece == id).all(|edge| self.is_open(edge));
            assert!(is_open, "{switch} has moved against the route {}", route.id);
        }
    }

    /// Each train's are together, from its front.
    fn all_legs(&self) -> Vec<(TrainId, Leg)> {
        let legs = self.trains.iter().flat_map(|(slot, train)| train.legs.iter().map(move |&leg| (TrainId(slot), leg)));
        legs.collect()
    }

    /// What has to hold at any moment.
    fn inspect_trains(&self) {
        self.trains.iter().for_each(|(_, train)| self.inspect_train(train));
        let (legs, name) = (self.all_legs(), |id: TrainId| self.trains[id.0].id());
        for (index, &(id, leg)) in legs.iter().enumerate() {
            let edge = &self.track[leg.edge];
            for &(other, near) in &legs[..index] {
                let overlaps = near.edge == leg.edge && near.part.overlaps(leg.part);
                assert!(!overlaps, "{} and {} overlap on {}", name(id), name(other), edge.obj_id);
            }
            for foul in edge.fouls.iter().filter(|foul| foul.zone.overlaps(leg.part)) {
                // A train that rounds a tight loop comes near itself, which is no collision.
                let others = legs.iter().filter(|(other, near)| *other != id && near.edge == foul.other);
                for &(other, near) in others {
                    let fouls = near.part.overlaps(foul.other_zone);
                    assert!(!fouls, "{} and {} foul each other on {}", name(id), name(other), edge.obj_id);
                }
            }
        }
        self.inspect_spacing();
    }

    fn inspect_train(&self, train: &Train) {
        let (name, mut length) = (train.id(), Micrometres::ZERO);
        for (index, leg) in train.legs.iter().enumerate() {
            let (edge, part) = (&self.track[leg.edge], leg.part);
            let is_within = Micrometres::ZERO <= part.low && part.low < part.high && part.high <= edge.length;
            assert!(is_within, "{name} is off {}", edge.obj_id);
            assert!(self.is_open(leg.edge), "{} is closed under {name}", edge.obj_id);
            if let Some(next) = train.legs.get(index + 1) {
                let (end, start) = (leg.tip(End::Rear), next.tip(End::Front).turned());
                let is_at_node = self.track.node_ahead(end).1 == Micrometres::ZERO;
                assert!(is_at_node && self.track.exits(end).contains(&start), "{name} is torn at {}", edge.obj_id);
            }
            length += leg.length();
        }
        assert_eq!(length, train.consist.length, "{name} is stretched");
        if let Some(driver) = &train.driver {
            assert!(!train.duty.as_ref().is_some_and(|duty| duty.is_active()), "{name} has a driver and a pilot");
            let brakes = train.motion.throttle == Speed::ZERO;
            assert!(brakes || driver.link != Some(SocketId::LOST), "{name} runs on, though its driver is lost");
        }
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
