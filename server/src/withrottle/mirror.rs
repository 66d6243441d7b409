//! A throttle's copy of its layout's state, in which an engine can be found by its id.

use std::collections::BTreeMap;

use highball_protocol::{
    Event, Welcome,
    signalling::{AutopilotState, AutopilotStatus},
    state::{State, TrainState, VehicleState},
};

pub(super) struct LayoutMirror {
    /// The id of the member for whom the throttle stands.
    pub(super) me: String,
    pub(super) tick_rate: u32,
    pub(super) state: State,
    /// The train of each vehicle that is, or has been, powered; by their ids.
    trains_of_engines: BTreeMap<String, String>,
}

pub(super) fn is_piloting(autopilot: &Option<Box<AutopilotState>>) -> bool {
    autopilot.as_ref().is_some_and(|it| !matches!(it.status, AutopilotStatus::Suspended | AutopilotStatus::Finished))
}

fn engines_of(train: &TrainState) -> impl Iterator<Item = (String, String)> {
    train.vehicles.iter().filter(|vehicle| vehicle.powered).map(|engine| (engine.id.clone(), train.id.clone()))
}

impl LayoutMirror {
    pub(super) fn new(Welcome { member, tick_rate, mut state, .. }: Welcome) -> Self {
        // Every throttle has a copy, and shows no wagons, signals or cars, which are most of a large layout's state.
        (state.signals, state.cars) = Default::default();
        for train in &mut state.trains {
            train.vehicles = train.vehicles.drain(..).filter(|vehicle| vehicle.powered).collect();
        }
        let trains_of_engines = state.trains.iter().flat_map(engines_of).collect();
        Self { me: member.id, tick_rate, state, trains_of_engines }
    }

    pub(super) fn apply(&mut self, event: &Event) {
        match event {
            Event::TrainPlaced { train }
            | Event::TrainChanged { train }
            | Event::Coupled { train, .. }
            | Event::Uncoupled { new_train: train, .. } => self.trains_of_engines.extend(engines_of(train)),
            Event::TrainRemoved { train } => self.trains_of_engines.retain(|_, own| own != train),
            _ => {}
        }
        self.state.apply(event);
    }

    pub(super) fn train_of(&self, engine: &str) -> Option<(&VehicleState, &TrainState)> {
        let train = self.state.train(self.trains_of_engines.get(engine)?)?;
        Some((train.vehicles.iter().find(|vehicle| vehicle.id == engine && vehicle.powered)?, train))
    }

    /// In the order of their ids.
    pub(super) fn engines(&self) -> impl Iterator<Item = &VehicleState> {
        self.trains_of_engines.keys().filter_map(|id| Some(self.train_of(id)?.0))
    }

    /// The name of a train's driver, unless that is this throttle's member.
    pub(super) fn other_driver<'a>(&self, train: &'a TrainState) -> Option<&'a str> {
        train.driver_name.as_deref().filter(|_| train.driver.as_ref() != Some(&self.me))
    }

    pub(super) fn has_train_running(&self) -> bool {
        self.state.trains.iter().any(|train| train.throttle != 0.0 && train.driver.as_ref() == Some(&self.me))
    }

    /// The ids of those that are set, and not cancelled.
    pub(super) fn active_routes(&self) -> impl Iterator<Item = &str> {
        self.state.routes.iter().filter(|route| !route.cancelled).map(|route| route.id.as_str())
    }

    pub(super) fn is_route_active(&self, id: &str) -> bool {
        self.active_routes().any(|route| route == id)
    }

    pub(super) fn has_spot(&self, id: &str) -> bool {
        self.state.spots.iter().any(|spot| spot.id == id)
    }
}
