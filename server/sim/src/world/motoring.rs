//! Runs the roads beside the railway, and works the barriers between them.

use std::sync::Arc;

use highball_protocol::{
    Command, Event, Problem, limits,
    roads::{self as wire, CarState, LevelCrossing, Standing},
};
use smallvec::{SmallVec, smallvec};

use super::{Actor, World};
use crate::{
    check::{Problems, Within},
    crossings::Railside,
    handles::Handles,
    roads::{Network, Repaving, Road, Roadway},
    track::{EdgeId, Place},
    train::{Block, End},
    units::{Interval, Micrometres},
};

/// Barriers close for a train that is this many seconds away, and this many metres more.
const WARNING_SECONDS: f64 = 8.0;
const WARNING_DISTANCE: f64 = 20.0;
/// Edges that are looked along from each side of a crossing.
const APPROACH_EDGES: usize = 512;

impl World {
    /// Passes on what the roads have to say afterwards, so that all events stay in order.
    pub(super) fn on_roads<T>(&mut self, work: impl FnOnce(&mut Roadway, &mut Handles, &mut Railside) -> T) -> T {
        let Self { track, atlas, occupancy, crossings, .. } = self;
        let outcome = work(&mut self.roadway, &mut self.handles, &mut Railside { track, atlas, occupancy, crossings });
        self.events.append(&mut self.roadway.events);
        outcome
    }

    /// The same for work that moves cars or puts them down, which is inspected if the world is.
    fn move_cars<T>(&mut self, work: impl FnOnce(&mut Roadway, &mut Handles, &mut Railside) -> T) -> T {
        let before = self.inspected_ticks.map(|_| self.roadway.overlaps());
        let outcome = self.on_roads(work);
        before.inspect(|before| self.roadway.overlaps().assert_none_since(before));
        outcome
    }

    fn road_clock(&self) -> (u64, u32) {
        (self.header.tick, self.header.tick_rate)
    }

    /// Nothing if the command is not about cars.
    pub(super) fn motor(&mut self, actor: &Actor, command: &Command) -> Option<Result<(), Problem>> {
        let clock = self.road_clock();
        let outcome = self.move_cars(|roads, handles, rails| {
            Some(match command {
                Command::PlaceCar { car } => roads.place(car, handles, rails).within("car"),
                Command::RemoveCar { car } => roads.remove(car, rails),
                Command::Steer { car, theta, speed } => roads.steer(actor, car, *theta, *speed),
                Command::ParkCar { car } => roads.park(actor, car),
                Command::SelfDrive { car, road } => roads.self_drive(actor, car, road.as_deref()),
                Command::StartRace { road, laps, cars } => {
                    roads.start_race((road, *laps, cars.as_deref()), clock, handles, rails)
                }
                Command::EndRace { road } => roads.end_race(road),
                _ => return None,
            })
        });
        if matches!(command, Command::RemoveCar { .. }) {
            self.forget_lost_cars();
        }
        outcome
    }

    /// A slot may go to another car, which a train must not take for the same obstacle.
    fn forget_lost_cars(&mut self) {
        self.unblock(|world, block| matches!(block, Block::Car(car) if !world.roadway.contains(car)));
    }

    pub(super) fn step_roads(&mut self) {
        let (tick, tick_rate) = self.road_clock();
        self.hops += self.move_cars(|roads, _, rails| roads.step(tick, tick_rate, rails));
    }

    /// Gives a world that has no roads or cars those of a document, with their races.
    pub(super) fn set_up_roads(
        &mut self,
        (roads, cars, races): (&[wire::Road], &[wire::Car], &[wire::SavedRace]),
        problems: &mut Problems,
    ) {
        let (others, clock) = (problems.len(), self.road_clock());
        self.set_roads(Network::build(roads, problems));
        // That a car's road is missing says nothing new if the road was faulty, and so it is with a race's car.
        self.on_roads(|roadway, handles, rails| {
            if problems.len() == others {
                roadway.place_all(cars, handles, rails, problems);
            }
            if problems.len() == others {
                problems.each("races", races, |race| (&race.road, roadway.resume_race(race, clock)));
            }
        });
        self.work_barriers();
    }

    fn set_roads(&mut self, network: Network) {
        self.roadway = Roadway::new(network);
        self.crossings.survey_all(&self.track, self.roadway.network());
        self.crossings.group(&self.track, &mut self.roadway);
    }

    /// The roads' part of an edit, once the track's is done. Gives the way back.
    pub(super) fn repave(
        &mut self,
        new: Option<(Network, &[Repaving])>,
        lifted: &[EdgeId],
        laid: &[EdgeId],
    ) -> Vec<Repaving> {
        let (mut way_back, changes) = (Vec::new(), new.as_ref().map_or(&[][..], |new| new.1));
        let clock = self.road_clock();
        let has_changed = match new {
            Some((network, changes)) => {
                way_back = self.on_roads(|roads, _, rails| roads.repave(network, changes, clock, rails));
                self.forget_lost_cars();
                self.crossings.survey_all(&self.track, self.roadway.network());
                true
            }
            None => {
                self.crossings.survey(&self.track, self.roadway.network(), lifted.iter().copied(), laid.iter().copied())
            }
        };
        if has_changed {
            let before = self.crossings.views();
            self.crossings.group(&self.track, &mut self.roadway);
            let crossings = self.crossings.views();
            self.events.extend((crossings != before).then_some(Event::CrossingsChanged { crossings }));
        }
        way_back.extend(self.move_cars(|roads, handles, rails| {
            roads.show_to(rails);
            roads.bring_back(changes, clock, handles, rails)
        }));
        way_back
    }

    /// Barriers have no state of their own: they follow from where the trains are and how they move.
    pub(super) fn work_barriers(&mut self) {
        for index in 0..self.crossings.all.len() {
            let closed = self.crossings.all[index].parts.iter().any(|&(edge, part)| self.is_threatened(edge, part));
            let view = &mut self.crossings.all[index].view;
            if std::mem::replace(&mut view.closed, closed) != closed {
                self.events.push(Event::BarriersChanged { crossing: view.id.clone(), closed });
                self.roadway.wake();
            }
        }
    }

    fn is_threatened(&self, edge: EdgeId, part: Interval) -> bool {
        let outwards = [(part.high, true), (part.low, false)].map(|(ess, is_a_to_b)| Place { edge, ess, is_a_to_b });
        self.occupancy.within(edge, part).is_some() || outwards.into_iter().any(|from| self.is_approached(from))
    }

    /// Looks outwards, along every way by which a train could come as the switches stand.
    fn is_approached(&self, from: Place) -> bool {
        let (mut waiting, reach): (SmallVec<[_; 8]>, _) =
            (smallvec![(from, Micrometres::ZERO)], warning(*limits::SPEED.end()));
        for _ in 0..APPROACH_EDGES {
            let Some((place, come)) = waiting.pop() else { break };
            if let Some((gap, id)) = self.occupancy.ahead(place) {
                let train = &self.trains[id.0];
                let tip = train.tip(if train.pace() > 0.0 { End::Front } else { End::Rear });
                let is_coming = train.pace() != 0.0 && tip.edge == place.edge && tip.is_a_to_b != place.is_a_to_b;
                if is_coming && (tip.ess - place.ess).abs() <= gap && (come + gap).si() <= warning(train.pace()) {
                    return true;
                }
                continue;
            }
            let (end, to_go) = self.track.node_ahead(place);
            let leads_elsewhere = self.track[end].exits.len() > 1 && !self.is_open(place.edge);
            if let Some(next) = self.track[end].neighbour.filter(|_| !leads_elsewhere && (come + to_go).si() < reach) {
                let exits =
                    self.track[next].exits.iter().filter(|exit| self.is_open(exit.edge) || self.may_be_trailed(**exit));
                waiting.extend(exits.map(|&exit| (exit, come + to_go)));
            }
        }
        false
    }

    /// Whether a train could come back along a closed edge by pushing its switch over.
    fn may_be_trailed(&self, exit: Place) -> bool {
        self.track[self.track.node_ahead(exit).0].exits.len() == 1
    }

    pub fn roads(&self) -> Vec<Arc<Road>> {
        self.roadway.network().roads().to_vec()
    }

    pub fn road(&self, id: &str) -> Result<Arc<Road>, Problem> {
        self.roadway.network().find(id).cloned()
    }

    pub fn car_state(&self, id: &str) -> Result<CarState, Problem> {
        self.roadway.car_state(id)
    }

    pub fn standings(&self, road: &str) -> Result<Vec<Standing>, Problem> {
        self.roadway.standings(road)
    }

    pub fn level_crossings(&self) -> Vec<LevelCrossing> {
        self.crossings.views()
    }
}

fn warning(pace: f64) -> f64 {
    WARNING_DISTANCE + WARNING_SECONDS * pace.abs()
}
