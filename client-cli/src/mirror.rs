//! A local copy of a layout's state, kept up to date from a session.

mod roads;
mod signalling;

use std::{
    collections::{BTreeMap, HashMap},
    mem,
};

use highball_protocol::{
    Event, Frame, Handle, Member, Transformation, Vector, Welcome,
    state::{State, TrainState, VehicleState},
};

use crate::Update;

/// The present state of a layout. Give it every [`Update`] of one session, in order.
///
/// Positions are in [`axles`](Self::axles). A train's `vehicles` say what it is made of: they have no axles or bogies
/// here, and their `transformation` does not follow the train. Speeds and positions need a session with frames.
///
/// If the session has an area, it holds only the trains and cars that are in or near that.
///
/// It holds no track. Fetch that after each welcome, and apply each [`Event::TrackChanged`] to it. Of roads it holds
/// only the objIds: fetch one after its [`Event::RoadChanged`].
#[derive(Clone, Debug)]
pub struct Mirror {
    connected: bool,
    member: Option<Member>,
    present: Vec<Member>,
    cursors: BTreeMap<String, Vector>,
    state: State,
    axles: HashMap<String, Vec<Transformation>>,
    ids: HashMap<Handle, String>,
    car_ids: HashMap<Handle, String>,
}

impl Default for Mirror {
    fn default() -> Self {
        Self {
            connected: false,
            member: None,
            present: Vec::new(),
            cursors: BTreeMap::new(),
            state: State::new(0, false, BTreeMap::new(), Vec::new()),
            axles: HashMap::new(),
            ids: HashMap::new(),
            car_ids: HashMap::new(),
        }
    }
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

    /// The members who have a session open.
    pub fn present(&self) -> &[Member] {
        &self.present
    }

    /// Where builders have pointed since the last welcome, by member id.
    pub fn cursors(&self) -> &BTreeMap<String, Vector> {
        &self.cursors
    }

    /// The whole state, with locks, names, spots, jobs, signals, routes, the fast clock, level crossings and races. A
    /// switch list's `seconds` and a race's `progress` are those of its last change.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The tick of the last welcome or frame.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// Whether the layout is paused.
    pub fn is_paused(&self) -> bool {
        self.state.paused
    }

    /// Each switch's state, by objId.
    pub fn switches(&self) -> &BTreeMap<String, u32> {
        &self.state.switches
    }

    /// Every train, in the order of their ids.
    pub fn trains(&self) -> impl Iterator<Item = &TrainState> {
        self.state.trains.iter()
    }

    /// The train with this id.
    pub fn train(&self, id: &str) -> Option<&TrainState> {
        self.state.trains.get(self.place_of(id).ok()?)
    }

    /// The train that frames call by this handle.
    pub fn train_with_handle(&self, handle: Handle) -> Option<&TrainState> {
        self.train(self.ids.get(&handle)?)
    }

    /// Where a train's axles are, from its front to its rear. Empty until a frame has held its vehicles.
    pub fn axles(&self, train: &str) -> &[Transformation] {
        self.axles.get(train).map_or(&[], Vec::as_slice)
    }

    /// Where the train is in the list, or else where it belongs.
    fn place_of(&self, id: &str) -> Result<usize, usize> {
        self.state.trains.binary_search_by(|train| train.id.as_str().cmp(id))
    }

    fn start_over(&mut self, Welcome { member, present, state, .. }: &Welcome) {
        let (member, present, state) = (Some(member.clone()), present.clone(), state.clone());
        *self = Self { connected: true, member, present, state, ..Self::default() };
        self.car_ids = self.cars().map(|car| (car.handle, car.id.clone())).collect();
        let take_axles = |vehicle: &mut VehicleState| {
            vehicle.bogies.clear();
            mem::take(&mut vehicle.axles)
        };
        for mut train in mem::take(&mut self.state.trains) {
            let axles = train.vehicles.iter_mut().flat_map(take_axles).map(|axle| axle.transformation).collect();
            self.insert(train, axles);
        }
    }

    fn insert(&mut self, train: TrainState, axles: Vec<Transformation>) {
        self.remove(&train.id);
        self.ids.insert(train.handle, train.id.clone());
        self.axles.insert(train.id.clone(), axles);
        let (Ok(place) | Err(place)) = self.place_of(&train.id);
        self.state.trains.insert(place, train);
    }

    fn remove(&mut self, id: &str) -> Option<(TrainState, Vec<Transformation>)> {
        let train = self.state.trains.remove(self.place_of(id).ok()?);
        self.ids.remove(&train.handle);
        Some((train, self.axles.remove(id)?))
    }

    /// Replaces trains with others made of the same vehicles. No axle moves, so none need wait for a frame.
    fn regroup(&mut self, old: &[&str], new: &[&TrainState]) {
        let mut known = HashMap::new();
        for (train, axles) in old.iter().filter_map(|id| self.remove(id)).filter(|(_, axles)| !axles.is_empty()) {
            let mut axles = axles.into_iter();
            for vehicle in train.vehicles {
                let own: Vec<_> = axles.by_ref().take(vehicle.wheelsets.len()).collect();
                known.insert(vehicle.id, (vehicle.inverse, own));
            }
        }
        let mut axles_of = |vehicle: &VehicleState| {
            let (was_inverse, mut axles) = known.remove(&vehicle.id)?;
            if was_inverse != vehicle.inverse {
                axles.reverse();
            }
            Some(axles)
        };
        for &train in new {
            let axles: Option<Vec<_>> = train.vehicles.iter().map(&mut axles_of).collect();
            self.insert(train.clone(), axles.unwrap_or_default().concat());
        }
    }

    fn change(&mut self, id: &str, change: impl FnOnce(&mut TrainState)) {
        if let Ok(place) = self.place_of(id) {
            change(&mut self.state.trains[place]);
        }
    }

    /// The server counts whatever these trains do next as a new move, and sends no list to say so.
    fn end_moves(&mut self, trains: &[&str]) {
        if let Some(list) = self.state.switch_list.as_mut().filter(|list| !list.finished) {
            list.leading.retain(|train, _| !trains.contains(&train.as_str()));
        }
    }

    fn apply_event(&mut self, event: &Event) {
        let state = &mut self.state;
        match event {
            Event::SwitchChanged { switch, actual_state } => set(&mut state.switches, switch, Some(*actual_state)),
            Event::LockChanged { switch, locked: true } => _ = state.locked.insert(switch.clone()),
            Event::LockChanged { switch, locked: false } => _ = state.locked.remove(switch),
            Event::PauseChanged { paused } => state.paused = *paused,
            Event::LookChanged { look, piece: None } => state.look = look.unwrap_or_default(),
            Event::LookChanged { look, piece: Some(piece) } => set(&mut state.piece_looks, piece, *look),
            Event::PieceNamed { piece, name } => set(&mut state.piece_names, piece, name.clone()),
            Event::SpotChanged { spot } => match state.spots.binary_search_by(|other| other.id.cmp(&spot.id)) {
                Ok(place) => state.spots[place] = spot.clone(),
                Err(place) => state.spots.insert(place, spot.clone()),
            },
            Event::SpotRemoved { spot } => state.spots.retain(|other| other.id != *spot),
            Event::JobsChanged { switch_list } => state.switch_list.clone_from(switch_list),
            // What is added, and what becomes of spots, follow as events of their own.
            Event::TrackChanged { change, .. } => change.removed.iter().for_each(|piece| forget_piece(state, piece)),

            Event::TrainPlaced { train } | Event::TrainEntered { train } => {
                self.insert(TrainState::clone(train), Vec::new())
            }
            Event::TrainLeft { train } => _ = self.remove(train),
            Event::TrainRemoved { train } => {
                self.end_moves(&[train]);
                self.remove(train);
            }
            Event::Coupled { train, absorbed } => {
                self.end_moves(&[&train.id, absorbed]);
                self.regroup(&[&train.id, absorbed], &[train]);
            }
            Event::Uncoupled { train, new_train } => {
                self.end_moves(&[&train.id]);
                self.regroup(&[&train.id], &[train, new_train]);
            }
            Event::TrainChanged { train } => self.regroup(&[&train.id], &[train]),
            Event::ThrottleChanged { train, throttle } => self.change(train, |state| state.throttle = *throttle),
            Event::LightsChanged { train, on } => self.change(train, |state| {
                state.vehicles.iter_mut().for_each(|vehicle| vehicle.lights = *on && vehicle.powered);
            }),
            Event::DriverChanged { train, driver, driver_name } => self.change(train, |state| {
                state.driver.clone_from(driver);
                state.driver_name.clone_from(driver_name);
            }),
            Event::TrainBlocked { train, blocked } => self.change(train, |state| state.blocked = Some(blocked.clone())),
            Event::TrainUnblocked { train } => self.change(train, |state| state.blocked = None),

            Event::MemberArrived { member } if self.present.iter().all(|other| other.id != member.id) => {
                self.present.push(member.clone());
            }
            Event::MemberChanged { member } => {
                let copies = self.present.iter_mut().chain(&mut self.member).filter(|other| other.id == member.id);
                copies.for_each(|copy| copy.clone_from(member));
            }
            Event::MemberLeft { member } => {
                self.present.retain(|other| other.id != *member);
                self.cursors.remove(member);
            }
            Event::CursorMoved { member, position } => set(&mut self.cursors, member, *position),
            _ => {
                self.apply_road_event(event);
                self.apply_signalling_event(event);
            }
        }
    }

    fn apply_frame(&mut self, frame: &Frame) {
        self.state.tick = frame.tick;
        for mover in &frame.movers {
            let Some(id) = self.ids.get(&mover.handle) else {
                self.move_car(mover);
                continue;
            };
            if let (Ok(place), Some(axles)) = (self.place_of(id), self.axles.get_mut(id)) {
                self.state.trains[place].speed = mover.speed;
                axles.clone_from(&mover.axles);
            }
        }
    }
}

fn forget_piece(state: &mut State, piece: &str) {
    let switch = format!("{piece}.Switch");
    state.switches.remove(&switch);
    state.locked.remove(&switch);
    state.piece_names.remove(piece);
    state.piece_looks.remove(piece);
    state.speed_limits.remove(piece);
}

fn set<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) {
    match value {
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
}
