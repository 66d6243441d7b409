//! Putting trains on the track, and taking them off.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use highball_protocol::{Code, End, Event, Problem, document, state::TrainState};

use super::{
    Railway,
    control::TrainControl,
    free_track::Obstacles,
    train::{Block, Consist, Detail, Motion, ScheduleProgress, Train},
};
use crate::{
    check::{self, Within},
    movers::TrainId,
    track::{Leg, Place},
    units::Micrometres,
};

impl Railway {
    /// The `placeTrain` command, which may leave the place to the server.
    pub(crate) fn place_train(
        &mut self,
        control: &mut impl TrainControl,
        train: &document::Train,
    ) -> Result<(), Problem> {
        let (consist, motion, progress) = self.check_new_train(control, &self.with_own_numbers(train, &mut None))?;
        let front = match (&train.spot, train.ess, train.around) {
            (Some(spot), None, None) if train.edge.is_none() => self.find_room_in(&consist, spot, train.is_a_to_b)?,
            (Some(_), ..) | (_, Some(_), _) => self.written_place(train)?,
            (None, None, Some(middle)) => self.room_around(&consist, self.place_on_edge(train, middle)?),
            (None, None, None) => {
                let edge = train.edge.as_deref().map(|edge| self.track.find_edge(edge)).transpose().within("edge")?;
                self.find_room(&consist, edge, train.is_a_to_b)?
            }
        };
        let id = self.put_train(consist, front, motion, Obstacles::All)?;
        self.give_schedule(control, id, progress);
        self.announce_placed(id);
        Ok(())
    }

    pub(super) fn announce_placed(&mut self, id: TrainId) {
        let train = self.state_to_announce(id);
        self.events.push(Event::TrainPlaced { train });
    }

    /// A train of a document, which has to say where it stands.
    pub(crate) fn place_as_written(
        &mut self,
        control: &mut impl TrainControl,
        train: &document::Train,
        obstacles: Obstacles,
    ) -> Result<TrainId, Problem> {
        let (consist, motion, progress) = self.check_new_train(control, train)?;
        self.put_train(consist, self.written_place(train)?, motion, obstacles)
            .inspect(|&id| self.give_schedule(control, id, progress))
    }

    pub(super) fn remove_train(&mut self, control: &mut impl TrainControl, name: &str) -> Result<(), Problem> {
        let id = self.trains.find(name)?;
        self.events.push(Event::TrainRemoved { train: name.to_owned() });
        self.lift_train(control, id);
        Ok(())
    }

    pub(super) fn carry_train(
        &mut self,
        control: &mut impl TrainControl,
        id: TrainId,
        to: Option<(&str, Place)>,
    ) -> bool {
        self.events.push(Event::TrainRemoved { train: self.trains[id].id().to_owned() });
        let train = self.lift_train(control, id);
        let front = to.and_then(|(vehicle, middle)| {
            let vehicle = train.vehicle(vehicle)?;
            Some(self.free_run(middle, vehicle.behind_front + vehicle.length.half()).1)
        });
        let mut put = |front, obstacles| self.put_train(train.consist.clone(), front, Motion::default(), obstacles);
        let carried = put(front.unwrap_or(train.tip(End::Rear)), Obstacles::All);
        let has_room = carried.is_ok();
        let id = carried
            .or_else(|_| put(train.tip(End::Front), Obstacles::Trains))
            .expect("it has just been lifted from there");
        self.announce_placed(id);
        has_room
    }

    /// For the event that announces a handle. The next frame has the train's axles.
    pub(super) fn state_to_announce(&mut self, id: TrainId) -> Box<TrainState> {
        self.unshown.announce(id.0);
        Box::new(self.trains[id].state(&self.track, self.fast_time(), Detail::Vehicles))
    }

    /// Undoes [`Self::put_train`]. Neither announces the train's coming or going.
    pub(super) fn lift_train(&mut self, control: &mut impl TrainControl, id: TrainId) -> Train {
        self.lift_trains(control, [id]).swap_remove(0)
    }

    pub(super) fn lift_trains(
        &mut self,
        control: &mut impl TrainControl,
        ids: impl IntoIterator<Item = TrainId>,
    ) -> Vec<Train> {
        let mut trains = Vec::new();
        for id in ids {
            control.forget_train(&mut self.view(), id);
            let mut train = self.trains.remove(id);
            train.autopilot.iter_mut().filter(|progress| progress.is_active()).for_each(|progress| progress.suspend());
            self.uncover(&train.legs);
            self.blocked.remove(&id.0);
            self.unshown.retire(id.0);
            self.unsaved.forget(id, train.id());
            self.activity.lifted.push(train.id().to_owned());
            trains.push(train);
        }
        if trains.is_empty() {
            return trains;
        }
        self.active.retain(|&other| self.trains.contains(other));
        self.activity.is_rearranged = true;
        // A slot may go to another train, which these must not take for the same obstacle.
        self.unblock(
            |railway, block| matches!(block, Block::Train(by) | Block::Foul(by, _) if !railway.trains.contains(by)),
        );
        trains
    }

    /// Frees the trains whose obstacle is gone.
    pub(super) fn unblock(&mut self, is_gone: impl Fn(&Self, Block) -> bool) {
        let is_freed = |&id: &TrainId| self.trains[id].blocked.as_ref().is_some_and(|(block, _)| is_gone(self, *block));
        for id in Vec::from_iter(self.blocked.iter().map(|&slot| TrainId(slot)).filter(is_freed)) {
            self.set_block(id, None);
        }
    }

    /// Checks everything about a new train but its place.
    pub(super) fn check_new_train(
        &self,
        control: &impl TrainControl,
        train: &document::Train,
    ) -> Result<(Consist, Motion, Option<Box<ScheduleProgress>>), Problem> {
        let consist = Consist::new(train, &self.roster)?;
        let taken = |what, id| check::taken(what, id).within("id");
        if self.trains.has(&train.id) {
            return Err(taken("train", &train.id));
        }
        let mut own = HashSet::new();
        for (index, vehicle) in train.vehicles.iter().enumerate() {
            if self.trains.has_vehicle(&vehicle.id) || !own.insert(&vehicle.id) {
                return Err(taken("vehicle", &vehicle.id).within(format_args!("vehicles[{index}]")));
            }
        }
        self.check_totals(self.track.len(), [1, own.len(), consist.axles.len()])?;

        let mut motion = Motion::default();
        if train.throttle != 0.0 {
            motion.throttle = consist.throttle(train.throttle).within("throttle")?;
        }
        let progress = train.autopilot.as_ref().map(|schedule| {
            control.check_pilots(usize::from(!schedule.suspended))?;
            self.new_progress(schedule).map(Box::new).within("autopilot")
        });
        let progress = progress.transpose()?;
        if progress.as_ref().is_some_and(|progress| progress.is_active()) {
            consist.throttle(0.0).within("autopilot")?;
        }
        Ok((consist, motion, progress))
    }

    fn written_place(&self, train: &document::Train) -> Result<Place, Problem> {
        check::field("around", train.around.is_none(), "`around` is for placeTrain, in place of `ess`")?;
        check::field("spot", train.spot.is_none(), "`spot` is for placeTrain, in place of `edge`, `ess` and `around`")?;
        train.edge.as_ref().ok_or_else(|| missing("edge"))?;
        self.place_on_edge(train, train.ess.ok_or_else(|| missing("ess"))?)
    }

    fn place_on_edge(&self, train: &document::Train, ess: f64) -> Result<Place, Problem> {
        let edge = self.track.find_edge(train.edge.as_ref().ok_or_else(|| missing("edge"))?).within("edge")?;
        let ess = self.track[edge].check_ess(ess)?;
        Ok(Place { edge, ess: Micrometres::from_si(ess), is_a_to_b: train.is_a_to_b })
    }

    pub(super) fn put_train(
        &mut self,
        consist: impl Into<Arc<Consist>>,
        front: Place,
        motion: Motion,
        obstacles: Obstacles,
    ) -> Result<TrainId, Problem> {
        let consist = consist.into();
        let legs =
            self.cover_behind(front, consist.length, obstacles).map_err(|block| self.no_room(&consist, block))?;
        let handle = self.handles.next();
        let id =
            self.trains.insert(Train { consist, handle, legs, motion, driver: None, autopilot: None, blocked: None });
        self.unsaved.placed.mark(id.0);
        self.unsaved.moved.mark(id.0);
        self.activity.is_rearranged = true;
        if !motion.is_at_rest() {
            self.wake(id);
        }
        Ok(id)
    }

    /// Covers the track behind `front` for the next train, over the switches as they stand; or covers nothing.
    pub(super) fn cover_behind(
        &mut self,
        front: Place,
        length: Micrometres,
        obstacles: Obstacles,
    ) -> Result<VecDeque<Leg>, Block> {
        let mut legs = VecDeque::new();
        let (mut tip, mut left) = (front.turned(), length);
        while left > Micrometres::ZERO {
            let open = |edge| self.is_open(edge).then_some(()).ok_or(Block::Switch(self.track[edge].piece));
            let way = self.free_track(tip, None, obstacles).and_then(|way| open(way.from.edge).map(|()| way));
            let way = way.inspect_err(|_| self.uncover(&legs))?;
            let leg = Leg::from(way.from, End::Rear, left.min(way.room));
            self.occupancy.cover(leg, self.trains.next_id());
            legs.push_back(leg);
            // On a balloon loop of one edge, the leg itself may be what fouls it.
            if let Some(block) = self.fouled(leg).filter(|_| obstacles == Obstacles::All) {
                self.uncover(&legs);
                return Err(block);
            }
            (tip, left) = (leg.tip(End::Rear), left - leg.length());
        }
        Ok(legs)
    }

    pub(super) fn uncover(&mut self, legs: &VecDeque<Leg>) {
        legs.iter().for_each(|&leg| self.occupancy.uncover(leg));
    }

    pub(super) fn no_room(&self, consist: &Consist, block: Block) -> Problem {
        let cause = match block {
            Block::Train(train) | Block::Foul(train, _) if train == self.trains.next_id() => {
                "it would run into itself".to_owned()
            }
            block => self.describe(block).detail,
        };
        let detail = format!("{} is {} m long and does not fit there: {cause}", consist.id, consist.length.si());
        Problem::new(Code::NoRoom, detail)
    }

    pub(super) fn set_consist(&mut self, id: TrainId, consist: Consist) {
        self.trains.set_consist(id, consist);
        self.unsaved.placed.mark(id.0);
        self.unsaved.moved.mark(id.0);
    }
}

fn missing(field: &str) -> Problem {
    Problem::new(Code::BadField, format!("missing field `{field}`"))
}
