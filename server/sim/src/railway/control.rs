//! All that passes between the railway and the subsystems that work on it.

use std::{mem, ops::Deref};

use highball_protocol::{Command, End, Event, Handle, Problem, operations::VehicleChange, signalling::Schedule};

use super::{
    Railway,
    cars::{CarOnRails, TrackUnderCar},
    claims::Owner,
    train::{Block, ScheduleProgress, Train},
};
use crate::{
    members::{Actor, Driver},
    movers::{CarId, TrainId},
    track::{Leg, PieceId, Place, Track},
    units::{Micrometres, Speed},
};

/// What the railway asks of whatever has trains drive themselves.
pub(crate) trait TrainControl {
    /// What is kept for a train while it is parted.
    type Routes;

    /// Whether so many more trains may drive themselves.
    fn check_pilots(&self, more: usize) -> Result<(), Problem>;
    /// A train with an active schedule has been put down, or has changed its length.
    fn start_autopilot(&mut self, railway: &mut RailwayView, id: TrainId);
    /// Somebody has taken the controls, or stopped the train.
    fn suspend_autopilot(&mut self, railway: &mut RailwayView, id: TrainId);
    /// A train is about to be lifted. Its slot may go to another, which must not be taken for it.
    fn forget_train(&mut self, railway: &mut RailwayView, id: TrainId);
    /// A train is about to be parted. What this gives is handed on to the part that keeps its id.
    fn set_routes_aside(&mut self, railway: &mut RailwayView, id: TrainId) -> Self::Routes;
    fn hand_on_routes(&mut self, railway: &mut RailwayView, routes: Self::Routes, id: TrainId);
    /// Changes a train's speed for one tick, and gives the tick's deltaEss.
    fn drive(&self, track: &Track, id: TrainId, train: &mut Train, tick_rate: u32) -> Micrometres;
    /// A train has gone this far from a place.
    fn note_passage(&mut self, railway: &mut RailwayView, id: TrainId, from: Place, distance: Micrometres);
}

/// What trains have done since it was last cleared.
#[derive(Default)]
pub(crate) struct Activity {
    /// The trains that members or robots have moved, each with the end that led.
    pub(crate) driven: Vec<(TrainId, End)>,
    /// The ids of those that have been coupled, parted or removed.
    pub(crate) lifted: Vec<String>,
    /// Whether a train has come to stand somewhere else, or a spot has changed.
    pub(crate) is_rearranged: bool,
}

/// The railway as signalling, operations and the roads have it. They may read all of it, and change only what is here.
pub(crate) struct RailwayView<'a>(&'a mut Railway);

impl Deref for RailwayView<'_> {
    type Target = Railway;

    fn deref(&self) -> &Railway {
        self.0
    }
}

impl Railway {
    pub(crate) fn view(&mut self) -> RailwayView<'_> {
        RailwayView(self)
    }
}

impl RailwayView<'_> {
    pub(crate) fn announce(&mut self, event: Event) {
        self.0.events.push(event);
    }

    /// The [`Field`](crate::Field) of this name has to be stored again.
    pub(crate) fn mark_unsaved(&mut self, field: &'static str) {
        self.0.unsaved.fields.insert(field);
    }

    /// Its lists keep their memory, so that a tick allocates nothing.
    pub(crate) fn clear_activity(&mut self) {
        let activity = &mut self.0.activity;
        activity.driven.clear();
        activity.lifted.clear();
        activity.is_rearranged = false;
    }

    /// As a member would give it, under the same rules.
    pub(crate) fn obey(
        &mut self,
        control: &mut impl TrainControl,
        actor: &Actor,
        command: &Command,
    ) -> Result<(), Problem> {
        self.0.obey(control, actor, command).expect("it is one of the railway's own commands")
    }

    pub(crate) fn set_vehicles(&mut self, changes: &[VehicleChange]) -> Result<(), Problem> {
        self.0.set_vehicles(changes)
    }

    /// Frees the train that has an engine, if its driver counts.
    pub(crate) fn take_from_driver(&mut self, engine: &str, counts: impl Fn(&Driver) -> bool) {
        let train = self.trains.with_vehicle(engine).filter(|train| train.driver.as_ref().is_some_and(counts));
        if let Some(id) = train.and_then(|train| self.trains.find(train.id()).ok()) {
            self.release_controls(id);
        }
    }

    /// Lifts a standing train, and puts it down with a vehicle's middle at a place; or else turned, where it stood. Says whether
    /// there was room.
    pub(crate) fn carry_train(
        &mut self,
        control: &mut impl TrainControl,
        id: TrainId,
        to: Option<(&str, Place)>,
    ) -> bool {
        self.0.carry_train(control, id, to)
    }

    /// To a later reading, at the same rate.
    pub(crate) fn wind_clock_on(&mut self, seconds: f64) {
        self.0.wind_clock_on(seconds);
    }

    /// Nothing may stand on it.
    pub(crate) fn throw(&mut self, piece: PieceId, state: u32) {
        self.0.throw(piece, state);
    }

    /// With a train that drives itself on it.
    pub(crate) fn turn_bridge(&mut self, piece: PieceId, state: u32, rider: TrainId) -> Result<(), Problem> {
        self.0.turn_bridge(piece, state, rider)
    }

    /// Replaces all that an owner has reserved.
    pub(crate) fn set_reserved(&mut self, owner: Owner, legs: impl IntoIterator<Item = Leg>) {
        self.0.reserved.set(owner, legs);
    }

    pub(crate) fn name_route(&mut self, slot: usize, id: String) {
        self.0.route_ids.resize(self.route_ids.len().max(slot + 1), String::new());
        self.0.route_ids[slot] = id;
    }

    /// A train that stands is to move in this tick.
    pub(crate) fn wake(&mut self, id: TrainId) {
        self.0.wake(id);
    }

    /// Closes the throttle, and drops what is left of a push.
    pub(crate) fn brake(&mut self, id: TrainId) {
        let train = &mut self.0.trains[id];
        train.motion.outstanding = Micrometres::ZERO;
        if mem::take(&mut train.motion.throttle) != Speed::ZERO {
            self.0.events.push(Event::ThrottleChanged { train: train.id().to_owned(), throttle: 0.0 });
        }
    }

    /// Takes a train from its driver, before it drives itself.
    pub(crate) fn release_controls(&mut self, id: TrainId) {
        self.0.set_driver(id, None);
        self.0.set_throttle(id, Speed::ZERO);
        let motion = &mut self.0.trains[id].motion;
        (motion.outstanding, motion.by_hand) = (Micrometres::ZERO, Speed::ZERO);
    }

    pub(crate) fn set_progress(&mut self, id: TrainId, mut progress: Option<ScheduleProgress>) {
        progress.iter_mut().for_each(|progress| progress.time_hold_up(self.fast_time()));
        self.0.trains[id].autopilot = progress.map(Box::new);
        self.0.announce_progress(id);
    }

    /// For a schedule that was written down earlier.
    pub(crate) fn restore_progress(
        &mut self,
        control: &mut impl TrainControl,
        id: TrainId,
        progress: ScheduleProgress,
    ) {
        self.0.give_schedule(control, id, Some(Box::new(progress)));
        self.0.announce_progress(id);
    }

    /// Announces and stores whatever it changes.
    pub(crate) fn change_progress(&mut self, id: TrainId, change: impl FnOnce(&mut ScheduleProgress)) {
        let now = self.fast_time();
        let Some(progress) = &mut self.0.trains[id].autopilot else { return };
        let before = progress.clone();
        change(progress);
        progress.time_hold_up(now);
        if *progress != before {
            self.0.announce_progress(id);
        }
    }

    /// It is stored with the schedule, but clients are not told.
    pub(crate) fn set_leading_end(&mut self, id: TrainId, end: End) {
        let is_backwards = end == End::Rear;
        if let Some(progress) = self.0.trains[id].autopilot.as_mut().filter(|it| it.is_backwards != is_backwards) {
            progress.is_backwards = is_backwards;
            self.0.unsaved.moved.mark(id.0);
        }
    }

    /// For the trains that have been coupled into one. `change` gives each schedule that is to be different.
    pub(crate) fn change_coupled_schedules(
        &mut self,
        id: TrainId,
        change: impl Fn(&Railway, &Schedule) -> Option<Schedule>,
    ) {
        if let Some(consist) = self.trains[id].consist.with_schedules(|it| change(self, it), &self.roster) {
            self.0.set_consist(id, consist);
        }
    }

    pub(crate) fn next_handle(&mut self) -> Handle {
        self.0.handles.next()
    }

    /// Follow with [`Self::describe_cars`], before any train moves.
    pub(crate) fn put_car(&mut self, car: CarId, track: TrackUnderCar) {
        self.0.cars.set(car, track);
    }

    pub(crate) fn describe_cars(&mut self, describe: impl Fn(CarId, &mut CarOnRails)) {
        self.0.cars.by_slot.iter_mut().for_each(|(&id, car)| describe(id, car));
    }

    /// A slot may go to another car, which a train must not take for the same obstacle.
    pub(crate) fn forget_cars(&mut self, is_gone: impl Fn(CarId) -> bool) {
        self.0.unblock(|_, block| matches!(block, Block::Car(car) if is_gone(car)));
    }
}
