//! As much of a layout as a throttle can show, kept up to date from its events.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use highball_protocol::{
    Event, Welcome,
    jobs::Spot,
    signalling::{AutopilotState, AutopilotStatus, ClockState},
    state::TrainState,
};

pub(super) struct Picture {
    /// The id of the member for whom the throttle stands.
    pub(super) me: String,
    pub(super) tick_rate: u32,
    pub(super) paused: bool,
    pub(super) clock: Option<ClockState>,
    pub(super) switches: BTreeMap<String, u32>,
    pub(super) piece_names: BTreeMap<String, String>,
    pub(super) spots: BTreeMap<String, Spot>,
    /// Those that are set, and not cancelled.
    pub(super) routes: BTreeSet<String>,
    /// The powered vehicles, by id.
    pub(super) engines: BTreeMap<String, Engine>,
    trains: HashMap<String, Train>,
}

pub(super) struct Engine {
    train: String,
    pub(super) number: Option<String>,
    pub(super) inverse: bool,
    pub(super) lights: bool,
}

pub(super) struct Train {
    pub(super) id: String,
    pub(super) max_speed: f64,
    /// An autopilot's is not announced, and stands as 0.
    pub(super) throttle: f64,
    /// The member's id and name.
    pub(super) driver: Option<(String, String)>,
    pub(super) is_piloted: bool,
    engines: Vec<String>,
}

pub(super) fn is_piloting(autopilot: Option<&AutopilotState>) -> bool {
    autopilot.is_some_and(|it| !matches!(it.status, AutopilotStatus::Suspended | AutopilotStatus::Finished))
}

impl Picture {
    pub(super) fn new(Welcome { member, tick_rate, state, .. }: Welcome) -> Self {
        let mut picture = Self {
            me: member.id,
            tick_rate,
            paused: state.paused,
            clock: state.clock,
            switches: state.switches,
            piece_names: state.piece_names,
            spots: state.spots.into_iter().map(|spot| (spot.id.clone(), spot)).collect(),
            routes: state.routes.into_iter().filter(|route| !route.cancelled).map(|route| route.id).collect(),
            engines: BTreeMap::new(),
            trains: HashMap::new(),
        };
        state.trains.iter().for_each(|train| picture.put(train));
        picture
    }

    pub(super) fn train_of(&self, engine: &str) -> Option<(&Engine, &Train)> {
        let engine = self.engines.get(engine)?;
        Some((engine, self.trains.get(&engine.train)?))
    }

    /// The name of a train's driver, unless that is this throttle's member.
    pub(super) fn rival<'a>(&self, train: &'a Train) -> Option<&'a str> {
        train.driver.as_ref().filter(|(member, _)| *member != self.me).map(|(_, name)| &**name)
    }

    pub(super) fn has_train_running(&self) -> bool {
        self.trains.values().any(|train| train.throttle != 0.0 && train.driver.is_some() && self.rival(train).is_none())
    }

    pub(super) fn apply(&mut self, event: &Event) {
        match event {
            Event::PauseChanged { paused } => self.paused = *paused,
            Event::ClockChanged { clock } => self.clock = *clock,
            Event::SwitchChanged { switch, actual_state } => _ = self.switches.insert(switch.clone(), *actual_state),
            Event::PieceNamed { piece, name: Some(name) } => _ = self.piece_names.insert(piece.clone(), name.clone()),
            Event::PieceNamed { piece, name: None } => _ = self.piece_names.remove(piece),
            // The states and names of what is added follow as events of their own.
            Event::TrackChanged { change, .. } => change.removed.iter().for_each(|piece| {
                self.switches.remove(&format!("{piece}.Switch"));
                self.piece_names.remove(piece);
            }),
            Event::SpotChanged { spot } => _ = self.spots.insert(spot.id.clone(), spot.clone()),
            Event::SpotRemoved { spot } => _ = self.spots.remove(spot),
            Event::RouteChanged { route } if route.cancelled => _ = self.routes.remove(&route.id),
            Event::RouteChanged { route } => _ = self.routes.insert(route.id.clone()),
            Event::RouteEnded { route } => _ = self.routes.remove(route),
            _ => self.apply_to_trains(event),
        }
    }

    fn apply_to_trains(&mut self, event: &Event) {
        match event {
            Event::TrainPlaced { train } | Event::TrainChanged { train } => self.put(train),
            Event::TrainRemoved { train } => self.remove(train),
            Event::Coupled { train, absorbed } => {
                self.remove(absorbed);
                self.put(train);
            }
            Event::Uncoupled { train, new_train } => {
                self.put(train);
                self.put(new_train);
            }
            Event::ThrottleChanged { train, throttle } => self.change(train, |train| train.throttle = *throttle),
            Event::DriverChanged { train, driver, driver_name } => {
                self.change(train, |train| train.driver = driver.clone().zip(driver_name.clone()));
            }
            Event::AutopilotChanged { train, autopilot } => self.change(train, |train| {
                train.is_piloted = is_piloting(autopilot.as_deref());
                train.throttle = if train.is_piloted { 0.0 } else { train.throttle };
            }),
            Event::LightsChanged { train, on } => {
                for id in self.trains.get(train).into_iter().flat_map(|train| &train.engines) {
                    self.engines.get_mut(id).into_iter().for_each(|engine| engine.lights = *on);
                }
            }
            _ => {}
        }
    }

    fn change(&mut self, train: &str, change: impl FnOnce(&mut Train)) {
        if let Some(train) = self.trains.get_mut(train) {
            change(train);
        }
    }

    fn put(&mut self, state: &TrainState) {
        self.remove(&state.id);
        let powered = || state.vehicles.iter().filter(|vehicle| vehicle.powered);
        self.engines.extend(powered().map(|it| {
            let engine =
                Engine { train: state.id.clone(), number: it.number.clone(), inverse: it.inverse, lights: it.lights };
            (it.id.clone(), engine)
        }));
        let is_piloted = is_piloting(state.autopilot.as_deref());
        let train = Train {
            id: state.id.clone(),
            max_speed: state.max_speed,
            throttle: if is_piloted { 0.0 } else { state.throttle },
            driver: state.driver.clone().zip(state.driver_name.clone()),
            is_piloted,
            engines: powered().map(|vehicle| vehicle.id.clone()).collect(),
        };
        self.trains.insert(state.id.clone(), train);
    }

    fn remove(&mut self, train: &str) {
        self.trains
            .remove(train)
            .into_iter()
            .flat_map(|train| train.engines)
            .for_each(|id| _ = self.engines.remove(&id));
    }
}
