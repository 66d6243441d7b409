//! A local copy of a layout's state, kept up to date from a session.

use std::{
    collections::{BTreeMap, HashMap},
    mem,
};

use highball_protocol::{
    Event, Frame, Handle, Member, Transformation, Welcome,
    state::{TrainState, VehicleState},
};

use crate::Update;

/// The present state of a layout. Give it every [`Update`] of one session, in order.
///
/// Positions are in [`axles`](Self::axles). A train's `vehicles` say what it is made of: they have no axles or bogies
/// here, and their `transformation` does not follow the train. Speeds and positions need a session with frames.
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    connected: bool,
    member: Option<Member>,
    tick: u64,
    paused: bool,
    switches: BTreeMap<String, u32>,
    trains: BTreeMap<String, Train>,
    ids: HashMap<Handle, String>,
}

#[derive(Clone, Debug)]
struct Train {
    state: TrainState,
    axles: Vec<Transformation>,
}

impl Mirror {
    /// Folds in one update.
    pub fn apply(&mut self, update: &Update) {
        match update {
            Update::Welcome(welcome) => self.start_over(welcome),
            Update::Event(event) => self.apply_event(event),
            Update::Frame(frame) => self.apply_frame(frame),
            Update::Disconnected(_) => self.connected = false,
        }
    }

    /// False before the first welcome, and from a lost connection to the next welcome: the state may be out of date.
    pub fn is_connected(&self) -> bool {
        self.connected
    }

    /// Whom the session's token stands for, once a welcome has said so.
    pub fn member(&self) -> Option<&Member> {
        self.member.as_ref()
    }

    /// The tick of the last welcome or frame.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Whether the layout's clock is stopped.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Each switch's state, by objId.
    pub fn switches(&self) -> &BTreeMap<String, u32> {
        &self.switches
    }

    /// Every train, in the order of their ids.
    pub fn trains(&self) -> impl Iterator<Item = &TrainState> {
        self.trains.values().map(|train| &train.state)
    }

    /// The train with this id.
    pub fn train(&self, id: &str) -> Option<&TrainState> {
        self.trains.get(id).map(|train| &train.state)
    }

    /// The train that frames call by this handle.
    pub fn train_with_handle(&self, handle: Handle) -> Option<&TrainState> {
        self.train(self.ids.get(&handle)?)
    }

    /// Where a train's axles are, from its front to its rear. Empty until a frame has held the train.
    pub fn axles(&self, train: &str) -> &[Transformation] {
        self.trains.get(train).map_or(&[], |train| &train.axles)
    }

    fn start_over(&mut self, welcome: &Welcome) {
        *self = Self {
            connected: true,
            member: Some(welcome.member.clone()),
            tick: welcome.state.tick,
            paused: welcome.state.paused,
            switches: welcome.state.switches.clone(),
            ..Self::default()
        };
        welcome.state.trains.iter().for_each(|train| self.insert(train.clone()));
    }

    fn insert(&mut self, mut state: TrainState) {
        let take_axles = |vehicle: &mut VehicleState| {
            vehicle.bogies.clear();
            mem::take(&mut vehicle.axles)
        };
        let axles = state.vehicles.iter_mut().flat_map(take_axles).map(|axle| axle.transformation).collect();
        self.remove(&state.id);
        self.ids.insert(state.handle, state.id.clone());
        self.trains.insert(state.id.clone(), Train { state, axles });
    }

    fn remove(&mut self, id: &str) {
        if let Some(train) = self.trains.remove(id) {
            self.ids.remove(&train.state.handle);
        }
    }

    fn change(&mut self, id: &str, change: impl FnOnce(&mut TrainState)) {
        if let Some(train) = self.trains.get_mut(id) {
            change(&mut train.state);
        }
    }

    fn apply_event(&mut self, event: &Event) {
        match event {
            Event::SwitchChanged { switch, actual_state } => {
                self.switches.insert(switch.clone(), *actual_state);
            }
            Event::TrainPlaced { train } => self.insert(TrainState::clone(train)),
            Event::TrainRemoved { train } => self.remove(train),
            Event::ThrottleChanged { train, throttle } => self.change(train, |state| state.throttle = *throttle),
            Event::DriverChanged { train, driver, driver_name } => self.change(train, |state| {
                state.driver.clone_from(driver);
                state.driver_name.clone_from(driver_name);
            }),
            Event::TrainBlocked { train, blocked } => self.change(train, |state| state.blocked = Some(blocked.clone())),
            Event::TrainUnblocked { train } => self.change(train, |state| state.blocked = None),
            Event::PauseChanged { paused } => self.paused = *paused,
            _ => {}
        }
    }

    fn apply_frame(&mut self, frame: &Frame) {
        self.tick = frame.tick;
        for mover in &frame.movers {
            if let Some(train) = self.ids.get(&mover.handle).and_then(|id| self.trains.get_mut(id)) {
                train.state.speed = mover.speed;
                train.axles.clone_from(&mover.axles);
            }
        }
    }
}
