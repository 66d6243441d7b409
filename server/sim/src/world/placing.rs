//! Putting trains on the track, and taking them off.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use highball_protocol::{Code, Event, Problem, document, limits, state::TrainState};

use super::{Detail, ScheduleProgress, World, way::Heed};
use crate::{
    check::{self, Within},
    track::Place,
    train::{Block, Consist, End, Leg, Motion, Train, TrainId},
    units::Micrometres,
};

impl World {
    /// The `placeTrain` command, which may leave the place to the server.
    pub(super) fn place(&mut self, train: &document::Train) -> Result<(), Problem> {
        let (consist, motion, duty) = self.admit(train)?;
        let front = match (&train.spot, train.ess, train.around) {
            (Some(spot), None, None) if train.edge.is_none() => self.find_room_in(&consist, spot, train.is_a_to_b)?,
            (Some(_), ..) | (_, Some(_), _) => self.written_place(train)?,
            (None, None, Some(middle)) => self.room_around(&consist, self.place_on_edge(train, middle)?),
            (None, None, None) => {
                let edge = train.edge.as_deref().map(|edge| self.track.find_edge(edge)).transpose().within("edge")?;
                self.find_room(&consist, edge, train.is_a_to_b)?
            }
        };
        let id = self.put(consist, front, motion, Heed::Everything)?;
        self.take_up_duty(id, duty);
        let train = self.introduce(id);
        self.events.push(Event::TrainPlaced { train });
        Ok(())
    }

    /// A train of a document, which has to say where it stands.
    pub(super) fn place_as_written(&mut self, train: &document::Train, heed: Heed) -> Result<TrainId, Problem> {
        let (consist, motion, duty) = self.admit(train)?;
        self.put(consist, self.written_place(train)?, motion, heed).inspect(|&id| self.take_up_duty(id, duty))
    }

    pub(super) fn remove(&mut self, name: &str) -> Result<(), Problem> {
        let id = self.find_train(name)?;
        self.events.push(Event::TrainRemoved { train: name.to_owned() });
        self.take_up(id);
        Ok(())
    }

    /// For the event that announces a handle. The next frame has the train's axles.
    pub(super) fn introduce(&mut self, id: TrainId) -> Box<TrainState> {
        self.unshown.announce(id.0);
        Box::new(self.trains[id.0].state(&self.track, Detail::Vehicles))
    }

    /// Undoes [`Self::put`]. Neither announces the train's coming or going.
    pub(super) fn take_up(&mut self, id: TrainId) -> Train {
        self.take_up_all([id]).swap_remove(0)
    }

    pub(super) fn take_up_all(&mut self, ids: impl IntoIterator<Item = TrainId>) -> Vec<Train> {
        let mut trains = Vec::new();
        for id in ids {
            self.strike_off(id);
            let train = self.trains.remove(id.0);
            self.lift(&train.legs);
            self.train_ids.remove(train.id());
            for vehicle in &train.consist.vehicles {
                self.vehicle_ids.remove(&vehicle.id);
            }
            self.axles -= train.consist.axles.len();
            self.blocked.remove(&id.0);
            self.unshown.retire(id.0);
            self.unsaved.forget(id, train.id());
            self.end_move(train.id());
            trains.push(train);
        }
        if trains.is_empty() {
            return trains;
        }
        self.active.retain(|other| self.trains.contains(other.0));
        self.doubt_jobs();
        // A slot may go to another train, which these must not take for the same obstacle.
        self.unblock(
            |world, block| matches!(block, Block::Train(by) | Block::Foul(by, _) if !world.trains.contains(by.0)),
        );
        trains
    }

    /// Frees the trains whose obstacle is gone.
    pub(super) fn unblock(&mut self, is_gone: impl Fn(&Self, Block) -> bool) {
        let is_freed =
            |id: &TrainId| self.trains[id.0].blocked.as_ref().is_some_and(|(block, _)| is_gone(self, *block));
        for id in Vec::from_iter(self.blocked.iter().map(|&slot| TrainId(slot)).filter(is_freed)) {
            self.set_block(id, None);
        }
    }

    /// Checks everything about a new train but its place.
    pub(super) fn admit(
        &self,
        train: &document::Train,
    ) -> Result<(Consist, Motion, Option<Box<ScheduleProgress>>), Problem> {
        let consist = Consist::new(train, &self.roster)?;
        let taken = |what, id| check::taken(what, id).within("id");
        if self.train_ids.contains_key(&train.id) {
            return Err(taken("train", &train.id));
        }
        let mut own = HashSet::new();
        for (index, vehicle) in train.vehicles.iter().enumerate() {
            if self.vehicle_ids.contains_key(&vehicle.id) || !own.insert(&vehicle.id) {
                return Err(taken("vehicle", &vehicle.id).within(format_args!("vehicles[{index}]")));
            }
        }
        check::at_most(self.trains.len() + 1, limits::TRAINS, "trains on a layout")?;
        check::at_most(self.vehicle_ids.len() + own.len(), limits::VEHICLES, "vehicles on a layout")?;
        check::at_most(self.axles + consist.axles.len(), limits::AXLES, "axles on a layout")?;
        self.check_growth(self.track.len(), self.axles + consist.axles.len())?;

        let mut motion = Motion::default();
        if train.throttle != 0.0 {
            motion.throttle = consist.throttle(train.throttle).within("throttle")?;
        }
        let duty = train.autopilot.as_ref().map(|schedule| self.admit_duty(schedule)).transpose()?;
        if duty.as_ref().is_some_and(|duty| duty.is_active()) {
            consist.throttle(0.0).within("autopilot")?;
        }
        Ok((consist, motion, duty))
    }

    fn written_place(&self, train: &document::Train) -> Result<Place, Problem> {
        if train.around.is_some() {
            return Err(Problem::new(Code::BadField, "`around` is for placeTrain, in place of `ess`").within("around"));
        }
        if train.spot.is_some() {
            let detail = "`spot` is for placeTrain, in place of `edge`, `ess` and `around`";
            return Err(Problem::new(Code::BadField, detail).within("spot"));
        }
        train.edge.as_ref().ok_or_else(|| missing("edge"))?;
        self.place_on_edge(train, train.ess.ok_or_else(|| missing("ess"))?)
    }

    fn place_on_edge(&self, train: &document::Train, ess: f64) -> Result<Place, Problem> {
        let edge = self.track.find_edge(train.edge.as_ref().ok_or_else(|| missing("edge"))?).within("edge")?;
        let ess = self.track[edge].check_ess(ess)?;
        Ok(Place { edge, ess: Micrometres::from_si(ess), is_a_to_b: train.is_a_to_b })
    }

    pub(super) fn put(
        &mut self,
        consist: Consist,
        front: Place,
        motion: Motion,
        heed: Heed,
    ) -> Result<TrainId, Problem> {
        let legs = self.lay(front, consist.length, heed).map_err(|block| self.no_room(&consist, block))?;
        let id = self.next_train_id();
        self.train_ids.insert(consist.id.clone(), id);
        self.vehicle_ids.extend(consist.vehicles.iter().map(|vehicle| (vehicle.id.clone(), id)));
        self.axles += consist.axles.len();
        let handle = self.handles.next();
        self.trains.insert(Train {
            consist: Arc::new(consist),
            handle,
            legs,
            motion,
            driver: None,
            duty: None,
            blocked: None,
        });
        self.unsaved.placed.mark(id.0);
        self.unsaved.moved.mark(id.0);
        self.doubt_jobs();
        if !motion.is_at_rest() {
            self.wake(id);
        }
        Ok(id)
    }

    fn next_train_id(&self) -> TrainId {
        TrainId(self.trains.vacant_key())
    }

    /// Covers the track behind `front` for the next train, over the switches as they stand; or covers nothing.
    pub(super) fn lay(&mut self, front: Place, length: Micrometres, heed: Heed) -> Result<VecDeque<Leg>, Block> {
        let mut legs = VecDeque::new();
        let (mut tip, mut left) = (front.turned(), length);
        while left > Micrometres::ZERO {
            let open = |edge| self.is_open(edge).then_some(()).ok_or(Block::Switch(self.track[edge].piece));
            let way = self.way(tip, None, heed).and_then(|way| open(way.from.edge).map(|()| way));
            let way = way.inspect_err(|_| self.lift(&legs))?;
            let leg = Leg::from(way.from, End::Rear, left.min(way.room));
            self.occupancy.cover(leg, self.next_train_id());
            legs.push_back(leg);
            // On a balloon loop of one edge, the leg itself may be what fouls it.
            if let Some(block) = self.fouled(leg).filter(|_| heed == Heed::Everything) {
                self.lift(&legs);
                return Err(block);
            }
            (tip, left) = (leg.tip(End::Rear), left - leg.part.length());
        }
        Ok(legs)
    }

    pub(super) fn lift(&mut self, legs: &VecDeque<Leg>) {
        legs.iter().for_each(|&leg| self.occupancy.uncover(leg));
    }

    pub(super) fn no_room(&self, consist: &Consist, block: Block) -> Problem {
        let cause = match block {
            Block::Train(train) | Block::Foul(train, _) if train == self.next_train_id() => {
                "it would run into itself".to_owned()
            }
            block => self.describe(block).detail,
        };
        Problem::new(
            Code::NoRoom,
            format!("{} is {} m long and does not fit there: {cause}", consist.id, consist.length.si()),
        )
    }
}

fn missing(field: &str) -> Problem {
    Problem::new(Code::BadField, format!("missing field `{field}`"))
}
