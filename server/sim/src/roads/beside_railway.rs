//! Runs the roads beside the railway: their commands, their tick, and how they are built, restored and edited.

use std::{mem, sync::Arc};

use highball_protocol::{Command, Event, Member, Problem, document::Document, roads::LevelCrossing};

use super::{
    RoadsSnapshot, Roadway,
    barriers::has_train_near,
    crossings::{Crossings, Rails, RoadCrossing},
    edits::RoadEdit,
    network::Network,
    storage::{RACES, SavedRoads, UnsavedRoads},
};
use crate::{
    check::{Problems, Within},
    fields::SavedFields,
    inherit_report::InheritReport,
    members::{Actor, Driver},
    movers::CarId,
    railway::RailwayView,
    track::{EdgeId, Track},
};

#[derive(Default)]
pub(crate) struct Roads {
    pub(crate) roadway: Roadway,
    crossings: Crossings,
    /// Whether every move is held to the rule that no car enters another.
    pub(crate) checks_invariants: bool,
}

impl Roads {
    /// Afterwards it passes on the events, and tells the railway of the cars on its rails.
    fn on_rails<T>(&mut self, railway: &mut RailwayView, work: impl FnOnce(&mut Roadway, &mut Rails) -> T) -> T {
        let outcome = work(&mut self.roadway, &mut Rails { railway, crossings: &self.crossings });
        self.roadway.events.drain(..).for_each(|event| railway.announce(event));
        railway.describe_cars(|id, on_rails| {
            let car = &self.roadway[id];
            car.id().clone_into(&mut on_rails.id);
            car.label().clone_into(&mut on_rails.label);
            on_rails.is_standing = car.is_standing();
        });
        outcome
    }

    /// The same for work that moves cars or puts them down.
    fn move_cars<T>(&mut self, railway: &mut RailwayView, work: impl FnOnce(&mut Roadway, &mut Rails) -> T) -> T {
        let before = self.checks_invariants.then(|| self.roadway.overlaps(0.0));
        let outcome = self.on_rails(railway, work);
        before.inspect(|before| self.roadway.assert_no_new_overlap(before));
        outcome
    }

    /// Nothing if the command is about something else.
    pub(crate) fn obey(
        &mut self,
        railway: &mut RailwayView,
        actor: &Actor,
        command: &Command,
    ) -> Option<Result<(), Problem>> {
        let outcome = self.move_cars(railway, |roads, rails| {
            Some(match command {
                Command::PlaceCar { car } => roads.place(car, rails).within("car"),
                Command::RemoveCar { car } => roads.remove(car, rails),
                Command::Steer { car, theta, speed } => roads.steer(actor, car, *theta, *speed),
                Command::ParkCar { car } => roads.park(actor, car),
                Command::SelfDrive { car, road } => roads.self_drive(actor, car, road.as_deref()),
                Command::StartRace { road, laps, cars } => roads.start_race(road, *laps, cars.as_deref(), rails),
                Command::EndRace { road } => roads.end_race(road),
                _ => return None,
            })
        });
        if matches!(command, Command::RemoveCar { .. }) {
            railway.forget_cars(|car| !self.roadway.cars.contains(car.0));
        }
        outcome
    }

    /// Gives a measure of the work.
    pub(crate) fn step(&mut self, railway: &mut RailwayView) -> usize {
        self.move_cars(railway, Roadway::step)
    }

    pub(crate) fn rename_driver(&mut self, railway: &mut RailwayView, member: &Member) {
        self.on_rails(railway, |roads, _| roads.rename_driver(member));
    }

    /// The cars of drivers who are gone brake, and are free at once.
    pub(crate) fn lose_drivers(&mut self, railway: &mut RailwayView, is_gone: impl Fn(&Driver) -> bool) {
        self.on_rails(railway, |roads, _| roads.driven(is_gone).into_iter().for_each(|id| roads.abandon(id)));
    }

    /// Call after trains have moved, or may be about to.
    pub(crate) fn work_barriers(&mut self, railway: &mut RailwayView) {
        for RoadCrossing { view, parts } in &mut self.crossings.all {
            let closed = parts.iter().any(|&(edge, part)| has_train_near(railway, edge, part));
            if mem::replace(&mut view.closed, closed) != closed {
                railway.announce(Event::BarriersChanged { crossing: view.id.clone(), closed });
                self.roadway.wake();
            }
        }
    }

    pub(crate) fn level_crossings(&self) -> Vec<LevelCrossing> {
        self.crossings.all.iter().map(|crossing| crossing.view.clone()).collect()
    }

    /// `cars` are in the order of their ids.
    pub(crate) fn snapshot(&self, cars: impl Iterator<Item = CarId>) -> RoadsSnapshot {
        let (network, races) = (self.roadway.network.clone(), self.roadway.races());
        let cars = cars.map(|id| self.roadway[id].clone()).collect();
        RoadsSnapshot { network, cars, races, crossings: self.level_crossings() }
    }

    /// For a layout that has no roads or cars yet.
    pub(crate) fn build(&mut self, railway: &mut RailwayView, document: &Document, problems: &mut Problems) {
        let others = problems.len();
        self.set_network(&railway.track, Network::build(&document.roads, problems));
        // That a car's road is missing says nothing new if the road was faulty, and so it is with a race's car.
        self.on_rails(railway, |roadway, rails| {
            if problems.len() == others {
                roadway.place_all(&document.cars, rails, problems);
            }
            if problems.len() == others {
                problems.each("races", &document.races, |race| (&race.road, roadway.resume_race(race, rails)));
            }
        });
        self.work_barriers(railway);
    }

    pub(crate) fn restore(
        &mut self,
        railway: &mut RailwayView,
        saved: SavedRoads,
        fields: &SavedFields,
    ) -> Result<(), Vec<Problem>> {
        let (mut problems, races) = (Problems::default(), fields.get(RACES)?);
        let network = Network::build(&saved.roads, &mut problems);
        self.set_network(&railway.track, problems.or(network)?);
        self.on_rails(railway, |roads, rails| roads.restore(saved, races, rails)).map_err(|problem| vec![problem])
    }

    /// `old` is the layout that a revised plan replaces. A plan that has roads of its own keeps only those.
    pub(crate) fn inherit(&mut self, railway: &mut RailwayView, old: &Document, report: &mut InheritReport) {
        if self.roadway.network().roads().is_empty() && self.roadway.len() == 0 {
            self.build(railway, old, &mut Problems::default());
        }
        let (roadway, network) = (&self.roadway, self.roadway.network());
        old.roads.iter().for_each(|road| report.note("roads", &road.obj_id, network.find(&road.obj_id).is_ok()));
        old.cars.iter().for_each(|car| report.note("cars", &car.id, roadway.find_car(&car.id).is_ok()));
    }

    fn set_network(&mut self, track: &Track, network: Network) {
        self.roadway =
            Roadway { network: Arc::new(network), unsaved: UnsavedRoads::everything(), ..Roadway::default() };
        self.crossings.find_all_contacts(track, self.roadway.network());
        self.crossings.group(track, &mut self.roadway);
    }

    /// The roads' part of an edit, once the track's is done. Gives the way back.
    /// `network` is what the `edits` make of the roads, if there are any.
    pub(crate) fn relocate(
        &mut self,
        railway: &mut RailwayView,
        network: Option<Network>,
        edits: &[RoadEdit],
        [lifted, laid]: [&[EdgeId]; 2],
    ) -> Vec<RoadEdit> {
        let mut way_back = Vec::new();
        let has_changed = if let Some(network) = network {
            way_back = self.on_rails(railway, |roads, rails| roads.apply_edits(network, edits, rails));
            railway.forget_cars(|car| !self.roadway.cars.contains(car.0));
            self.crossings.find_all_contacts(&railway.track, self.roadway.network());
            true
        } else {
            self.crossings.find_contacts(&railway.track, self.roadway.network(), lifted, laid)
        };
        if has_changed {
            let before = self.level_crossings();
            self.crossings.group(&railway.track, &mut self.roadway);
            if let Some(crossings) = Some(self.level_crossings()).filter(|crossings| *crossings != before) {
                railway.announce(Event::CrossingsChanged { crossings });
            }
        }
        way_back.extend(self.move_cars(railway, |roads, rails| {
            roads.ids().for_each(|id| rails.put(id, Some(&roads[id].body)));
            roads.bring_back(edits, rails)
        }));
        way_back
    }
}
