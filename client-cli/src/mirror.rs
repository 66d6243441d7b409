//! A local copy of a layout's state, kept up to date from a session.

use std::{
    collections::{BTreeMap, HashMap},
    mem,
};

use highball_protocol::{
    Event, Frame, Handle, Member, Mover, Transformation, Vector, Welcome,
    roads::CarState,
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
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    connected: bool,
    member: Option<Member>,
    present: Vec<Member>,
    cursors: BTreeMap<String, Vector>,
    state: State,
    /// By the train's id.
    axles: HashMap<String, Vec<Transformation>>,
    /// Of trains and of cars, which may share an id but never a handle.
    ids: HashMap<Handle, String>,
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
        self.state.train(id)
    }

    /// The train that frames call by this handle.
    pub fn train_with_handle(&self, handle: Handle) -> Option<&TrainState> {
        self.train(self.ids.get(&handle)?).filter(|train| train.handle == handle)
    }

    /// Where a train's axles are, from its front to its rear. Empty until a frame has held its vehicles.
    pub fn axles(&self, train: &str) -> &[Transformation] {
        self.axles.get(train).map_or(&[], Vec::as_slice)
    }

    /// Every car, in the order of their ids. Frames keep up all that moves but `wheel_rates`.
    pub fn cars(&self) -> impl Iterator<Item = &CarState> {
        self.state.cars.iter()
    }

    /// The car with this id.
    pub fn car(&self, id: &str) -> Option<&CarState> {
        self.state.car(id)
    }

    /// The car that frames call by this handle.
    pub fn car_with_handle(&self, handle: Handle) -> Option<&CarState> {
        self.car(self.ids.get(&handle)?).filter(|car| car.handle == handle)
    }

    fn start_over(&mut self, Welcome { member, present, state, .. }: &Welcome) {
        let (member, present, state) = (Some(member.clone()), present.clone(), state.clone());
        *self = Self { connected: true, member, present, state, ..Self::default() };
        self.ids = self.cars().map(|car| (car.handle, car.id.clone())).collect();
        let take_axles = |vehicle: &mut VehicleState| {
            vehicle.bogies.clear();
            mem::take(&mut vehicle.axles)
        };
        for train in &mut self.state.trains {
            let axles = train.vehicles.iter_mut().flat_map(take_axles).map(|axle| axle.transformation).collect();
            self.axles.insert(train.id.clone(), axles);
            self.ids.insert(train.handle, train.id.clone());
        }
    }

    /// The state has its own reducer. This keeps up what is not in the state, and needs that as it was before.
    fn apply_event(&mut self, event: &Event) {
        match event {
            Event::TrainPlaced { train } | Event::TrainEntered { train } | Event::TrainChanged { train } => {
                self.regroup(&[&train.id], &[train]);
            }
            Event::TrainRemoved { train } | Event::TrainLeft { train } => self.regroup(&[train], &[]),
            Event::Coupled { train, absorbed } => self.regroup(&[&train.id, absorbed], &[train]),
            Event::Uncoupled { train, new_train } => self.regroup(&[&train.id], &[train, new_train]),
            Event::CarChanged { car } | Event::CarEntered { car } => {
                self.forget_car(&car.id);
                self.ids.insert(car.handle, car.id.clone());
            }
            Event::CarRemoved { car } | Event::CarLeft { car } => self.forget_car(car),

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
            Event::CursorMoved { member, position: Some(position) } => {
                _ = self.cursors.insert(member.clone(), *position)
            }
            Event::CursorMoved { member, position: None } => _ = self.cursors.remove(member),
            _ => {}
        }
        self.state.apply(event);
    }

    fn forget_car(&mut self, id: &str) {
        if let Some(car) = self.state.car(id) {
            self.ids.remove(&car.handle);
        }
    }

    /// Passes the axles of old trains on to new ones with the same vehicles. None moves, so none need wait for a frame.
    fn regroup(&mut self, old: &[&str], new: &[&TrainState]) {
        let mut known = HashMap::new();
        for train in old.iter().filter_map(|id| self.state.train(id)) {
            self.ids.remove(&train.handle);
            let Some(axles) = self.axles.remove(&train.id).filter(|axles| !axles.is_empty()) else { continue };
            let mut axles = axles.into_iter();
            for vehicle in &train.vehicles {
                let own: Vec<_> = axles.by_ref().take(vehicle.wheelsets.len()).collect();
                known.insert(&vehicle.id, (vehicle.inverse, own));
            }
        }
        let mut axles_of = |vehicle: &VehicleState| {
            let (was_inverse, mut axles) = known.remove(&vehicle.id)?;
            if was_inverse != vehicle.inverse {
                axles.reverse();
            }
            Some(axles)
        };
        for train in new {
            let axles: Option<Vec<_>> = train.vehicles.iter().map(&mut axles_of).collect();
            self.axles.insert(train.id.clone(), axles.unwrap_or_default().concat());
            self.ids.insert(train.handle, train.id.clone());
        }
    }

    fn apply_frame(&mut self, frame: &Frame) {
        self.state.tick = frame.tick;
        for mover in &frame.movers {
            let Some(id) = self.ids.get(&mover.handle) else { continue };
            let train = self.state.train_mut(id).filter(|train| train.handle == mover.handle);
            if let (Some(train), Some(axles)) = (train, self.axles.get_mut(id)) {
                train.speed = mover.speed;
                axles.clone_from(&mover.axles);
            } else if let Some(car) = self.state.car_mut(id) {
                move_car(car, mover);
            }
        }
    }
}

fn move_car(car: &mut CarState, mover: &Mover) {
    let [front, rear] = &mover.axles[..] else { return };
    let share = |axis: Vector| front.forward().iter().zip(axis).map(|(one, other)| one * other).sum::<f64>();
    let [x, _, z] = rear.forward();
    (car.speed, car.position, car.heading) = (mover.speed, rear.translation(), (-z).atan2(x));
    car.theta = share(rear.right()).atan2(share(rear.forward()));
    car.axles.clone_from(&mover.axles);
}
