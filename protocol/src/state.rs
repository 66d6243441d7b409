//! What is where on a layout at one tick, and the one reducer that keeps that up to date from events.

mod sorted;

use std::collections::{BTreeMap, BTreeSet};

use derive_new::new;
use serde::{Deserialize, Serialize};

use self::sorted::SortedList;
pub use crate::railway::{
    switch::{Ahead, SwitchAhead, SwitchStatus},
    train_state::{AxleState, Blockage, End, Obstacle, TrainState, VehicleState, Wheelset},
};
use crate::{
    Event, Look,
    jobs::{Spot, SwitchList},
    obj_id,
    operations::{Location, Robot, Service, Session},
    roads::{CarState, LevelCrossing, Race},
    signalling::{ClockState, Order, QueuedRoute, Route, SignalRule, SignalState},
};

/// Everything on a layout that can change without an edit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct State {
    /// The layout's clock.
    pub tick: u64,
    /// Whether the clock is stopped.
    pub paused: bool,
    /// Each switch's state, by objId.
    pub switches: BTreeMap<String, u32>,
    /// How the track is drawn.
    #[new(default)]
    pub look: Look,
    /// The pieces that have a look of their own, by objId.
    #[new(default)]
    pub piece_looks: BTreeMap<String, Look>,
    /// The pieces that have a name, by objId.
    #[new(default)]
    pub piece_names: BTreeMap<String, String>,
    /// The objIds of the switches that are locked.
    #[new(default)]
    pub locked: BTreeSet<String>,
    /// The pieces that have a speed limit, by objId; in m/s.
    #[new(default)]
    pub speed_limits: BTreeMap<String, f64>,
    /// In the order of their ids.
    #[new(default)]
    pub signals: Vec<SignalState>,
    /// What happens to a member's train that passes a red one.
    #[new(default)]
    pub signal_rule: SignalRule,
    /// In the order of their ids.
    #[new(default)]
    pub routes: Vec<Route>,
    /// The routes that wait for their track, the oldest first.
    #[new(default)]
    #[serde(default)]
    pub queued_routes: Vec<QueuedRoute>,
    /// By their numbers.
    #[new(default)]
    #[serde(default)]
    pub orders: Vec<Order>,
    /// The fast clock, or null.
    #[new(default)]
    pub clock: Option<ClockState>,
    /// The named tracks, in the order of their ids.
    #[new(default)]
    pub spots: Vec<Spot>,
    /// The jobs, or null.
    #[new(default)]
    pub switch_list: Option<SwitchList>,
    /// In the order of their ids.
    #[new(default)]
    #[serde(default)]
    pub locations: Vec<Location>,
    /// In the order of their ids.
    #[new(default)]
    #[serde(default)]
    pub services: Vec<Service>,
    /// The operating session that is being held, or else the last one; or null.
    #[new(default)]
    pub session: Option<Session>,
    /// What each robot is doing, by the id of its job.
    #[new(default)]
    #[serde(default)]
    pub robots: BTreeMap<String, Robot>,
    /// In the order of their ids.
    pub trains: Vec<TrainState>,
    /// In the order of their ids.
    #[new(default)]
    pub cars: Vec<CarState>,
    /// The objIds of the roads, in order.
    #[new(default)]
    pub roads: Vec<String>,
    /// Where roads cross track on the level.
    #[new(default)]
    pub crossings: Vec<LevelCrossing>,
    /// In the order of their roads.
    #[new(default)]
    pub races: Vec<Race>,
}

impl State {
    /// The train with this id.
    pub fn train(&self, id: &str) -> Option<&TrainState> {
        self.trains.find(id)
    }

    /// The same, to change.
    pub fn train_mut(&mut self, id: &str) -> Option<&mut TrainState> {
        self.trains.find_mut(id)
    }

    /// The car with this id.
    pub fn car(&self, id: &str) -> Option<&CarState> {
        self.cars.find(id)
    }

    /// The same, to change.
    pub fn car_mut(&mut self, id: &str) -> Option<&mut CarState> {
        self.cars.find_mut(id)
    }

    /// Folds in one event. After a welcome's state and every event since, this is the server's own state, but for what
    /// time alone changes: the tick, speeds and positions, `late`, a switch list's `seconds`, and a race's `progress`
    /// with the order that follows from it.
    ///
    /// An event about something that is not here, such as a train outside the area, changes nothing.
    pub fn apply(&mut self, event: &Event) {
        self.apply_track(event);
        self.apply_railway(event);
        self.apply_signalling(event);
        self.apply_roads(event);
        self.apply_operations(event);
    }

    fn apply_track(&mut self, event: &Event) {
        match event {
            Event::LookChanged { look, piece: None } => self.look = look.unwrap_or_default(),
            Event::LookChanged { look, piece: Some(piece) } => set(&mut self.piece_looks, piece, *look),
            Event::PieceNamed { piece, name } => set(&mut self.piece_names, piece, name.clone()),
            Event::SpeedLimitChanged { piece, speed } => set(&mut self.speed_limits, piece, *speed),
            // The settings of what is added, and what becomes of spots and signals, follow as events of their own.
            Event::TrackChanged { change, .. } => change.removed.iter().for_each(|piece| self.forget_piece(piece)),
            _ => {}
        }
    }

    fn forget_piece(&mut self, piece: &str) {
        let switch = obj_id::switch_of(piece);
        self.switches.remove(&switch);
        self.locked.remove(&switch);
        self.piece_names.remove(piece);
        self.piece_looks.remove(piece);
        self.speed_limits.remove(piece);
    }

    fn apply_railway(&mut self, event: &Event) {
        let trains = &mut self.trains;
        match event {
            Event::PauseChanged { paused } => self.paused = *paused,
            Event::SwitchChanged { switch, actual_state } => set(&mut self.switches, switch, Some(*actual_state)),
            Event::LockChanged { switch, locked: true } => _ = self.locked.insert(switch.clone()),
            Event::LockChanged { switch, locked: false } => _ = self.locked.remove(switch),
            Event::TrainPlaced { train } | Event::TrainEntered { train } | Event::TrainChanged { train } => {
                trains.put(train);
            }
            Event::TrainRemoved { train } | Event::TrainLeft { train } => trains.delete(train),
            Event::Coupled { train, absorbed } => {
                trains.delete(absorbed);
                trains.put(train);
            }
            Event::Uncoupled { train, new_train } => {
                trains.put(train);
                trains.put(new_train);
            }
            Event::ThrottleChanged { train, throttle } => trains.change(train, |it| it.throttle = *throttle),
            Event::LightsChanged { train, on } => trains.change(train, |it| {
                it.vehicles.iter_mut().for_each(|vehicle| vehicle.lights = *on && vehicle.powered);
            }),
            Event::DriverChanged { train, driver, driver_name } => {
                trains.change(train, |it| (it.driver, it.driver_name) = (driver.clone(), driver_name.clone()));
            }
            Event::TrainBlocked { train, blocked } => trains.change(train, |it| it.blocked = Some(blocked.clone())),
            Event::TrainUnblocked { train } => trains.change(train, |it| it.blocked = None),
            _ => {}
        }
    }

    fn apply_signalling(&mut self, event: &Event) {
        match event {
            Event::AutopilotChanged { train, autopilot } => {
                self.trains.change(train, |it| it.autopilot.clone_from(autopilot));
            }
            Event::RouteChanged { route } => self.routes.put(route),
            Event::RouteEnded { route } => self.routes.delete(route),
            Event::RouteQueueChanged { queued_routes } => self.queued_routes.clone_from(queued_routes),
            Event::OrderChanged { order } => match self.orders.binary_search_by_key(&order.number, |it| it.number) {
                Ok(place) => self.orders[place].clone_from(order),
                Err(place) => self.orders.insert(place, (**order).clone()),
            },
            Event::OrderEnded { number, .. } => self.orders.retain(|it| it.number != *number),
            Event::SignalsChanged { placed, removed } => self.signals.replace(removed, placed),
            Event::AspectChanged { signal, aspect } => self.signals.change(signal, |it| it.aspect = *aspect),
            Event::SignalRuleChanged { rule } => self.signal_rule = *rule,
            Event::ClockChanged { clock } => self.clock = *clock,
            _ => {}
        }
    }

    fn apply_roads(&mut self, event: &Event) {
        match event {
            Event::RoadChanged { road } => self.roads.put(road),
            Event::RoadRemoved { road } => self.roads.delete(road),
            Event::CarChanged { car } | Event::CarEntered { car } => self.cars.put(car),
            Event::CarRemoved { car } | Event::CarLeft { car } => self.cars.delete(car),
            Event::CarLapped { car, laps } => self.cars.change(car, |it| it.laps = *laps),
            Event::RaceChanged { race } => self.races.put(race),
            Event::RaceEnded { road } => self.races.delete(road),
            Event::CrossingsChanged { crossings } => self.crossings.clone_from(crossings),
            Event::BarriersChanged { crossing, closed } => {
                self.crossings.iter_mut().filter(|it| it.id == *crossing).for_each(|it| it.closed = *closed);
            }
            _ => {}
        }
    }

    fn apply_operations(&mut self, event: &Event) {
        match event {
            Event::SpotChanged { spot } => self.spots.put(spot),
            Event::SpotRemoved { spot } => self.spots.delete(spot),
            Event::JobsChanged { switch_list } => self.switch_list.clone_from(switch_list),
            Event::LocationChanged { location } => self.locations.put(location),
            Event::LocationRemoved { location } => self.locations.delete(location),
            Event::ServiceChanged { service } => self.services.put(service),
            Event::ServiceRemoved { service } => self.services.delete(service),
            Event::SessionChanged { session } => self.session = Some((**session).clone()),
            Event::JobChanged { job } => {
                let jobs = self.session.iter_mut().flat_map(|session| &mut session.jobs);
                jobs.filter(|it| it.id == job.id).for_each(|it| it.clone_from(job));
            }
            Event::RobotChanged { job, robot } => set(&mut self.robots, job, robot.as_deref().cloned()),
            _ => {}
        }
    }
}

fn set<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) {
    match value {
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
}
