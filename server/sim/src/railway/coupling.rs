//! Coupling and uncoupling.
//!
//! Both take the old trains up and lay the new ones over exactly the same track. A vehicle whose train is listed the
//! other way round has its `inverse` flipped with it, so no axle moves or turns.

use highball_protocol::{
    Code, End, Event, Problem,
    document::{FormerTrain, Vehicle},
    limits,
    signalling::Schedule,
};

use super::{
    Railway,
    control::TrainControl,
    free_track::Obstacles,
    train::{Block, Consist, Motion, ScheduleProgress},
};
use crate::{
    check::{self, Within, check_id},
    members::Actor,
    movers::TrainId,
    track::Place,
    units::Speed,
};

/// One of the two trains that a train is parted into.
type Part = (Consist, Option<Box<ScheduleProgress>>);

impl Railway {
    pub(super) fn couple(
        &mut self,
        control: &mut impl TrainControl,
        actor: &Actor,
        train: &str,
        end: End,
    ) -> Result<(), Problem> {
        let id = self.trains.find(train)?;
        let (other, other_end) = self.touching(id, end).ok_or_else(|| {
            let label = self.trains[id].consist.label();
            let detail = format!("no other train touches the {end} of {label}; drive right up to it");
            Problem::new(Code::NothingToCouple, detail)
        })?;
        let (kept, absorbed) = (&self.trains[id], &self.trains[other]);
        self.find_to_overrule(actor, kept.id())?;
        self.find_to_overrule(actor, absorbed.id())?;

        let mut added = with_identity(&absorbed.consist, self.suspended_schedule(other), &kept.consist)?;
        if other_end == end {
            added.reverse();
            added.iter_mut().for_each(turn_round);
        }
        let own = kept.consist.definition().vehicles;
        let (vehicles, front) = match end {
            End::Front => ([added, own].concat(), absorbed.tip(other_end.other())),
            _ => ([own, added].concat(), kept.tip(End::Front)),
        };
        let consist = Consist::formed(kept.consist.identity(), vehicles, &self.roster)?;

        let [kept, absorbed] = [id, other].map(|id| self.lift_train(control, id));
        let id = self.put_back(consist, front, Motion::default());
        (self.trains[id].driver, self.trains[id].autopilot) = (kept.driver.or(absorbed.driver), kept.autopilot);
        let train = self.state_to_announce(id);
        self.events.push(Event::Coupled { train, absorbed: absorbed.consist.id.clone() });
        Ok(())
    }

    pub(super) fn uncouple(
        &mut self,
        control: &mut impl TrainControl,
        actor: &Actor,
        train: &str,
        after: &str,
        new_id: Option<&str>,
        leave: End,
    ) -> Result<(), Problem> {
        let id = self.available_to(actor, train)?;
        check::at_most(self.trains.len() + 1, limits::TRAINS, "trains on a layout")?;
        let [(kept, kept_progress), (left, left_progress)] = self.part(id, after, new_id, leave)?;

        let routes = control.set_routes_aside(&mut self.view(), id);
        let whole = self.lift_train(control, id);
        let throttle = if kept.is_powered() { whole.motion.throttle } else { Speed::ZERO };
        let mut parts = [(kept, Motion { throttle, ..whole.motion }), (left, Motion::default())];
        parts.rotate_left(usize::from(leave == End::Front));
        let mut front = whole.tip(End::Front);
        let mut ids = parts.map(|(consist, motion)| {
            let motion = motion.within(consist.handling);
            let id = self.put_back(consist, front, motion);
            front = self.trains[id].tip(End::Rear).turned();
            id
        });
        ids.rotate_left(usize::from(leave == End::Front));

        (self.trains[ids[0]].driver, self.trains[ids[0]].autopilot) = (whole.driver, kept_progress);
        self.trains[ids[1]].autopilot = left_progress;
        let [train, new_train] = ids.map(|id| self.state_to_announce(id));
        self.events.push(Event::Uncoupled { train, new_train });
        control.hand_on_routes(&mut self.view(), routes, ids[0]);
        Ok(())
    }

    /// The other train whose buffer is against one end, and which of its ends that is.
    pub(crate) fn touching(&self, id: TrainId, end: End) -> Option<(TrainId, End)> {
        let tip = self.trains[id].tip(end);
        let Err(Block::Train(other)) = self.free_track(tip, Some(id), Obstacles::Trains) else { return None };
        let meeting = self.beyond(tip).ok()?.0.turned();
        Some((other, if self.trains[other].tip(End::Front) == meeting { End::Front } else { End::Rear }))
    }

    /// The part that keeps the id, and the part that is left.
    fn part(&self, id: TrainId, after: &str, new_id: Option<&str>, leave: End) -> Result<[Part; 2], Problem> {
        let whole = &self.trains[id].consist;
        let mut kept = whole.definition().vehicles;
        let refuse = |code, detail: String| Err(Problem::new(code, detail).within("after"));
        let mut left = match kept.iter().position(|vehicle| vehicle.id == after) {
            None => return refuse(Code::UnknownVehicle, format!("{} has no vehicle \"{after}\"", whole.label())),
            Some(index) if index + 1 == kept.len() => {
                return refuse(Code::NothingToUncouple, format!("{after} is the last vehicle of {}", whole.label()));
            }
            Some(index) => kept.split_off(index + 1),
        };
        if leave == End::Front {
            std::mem::swap(&mut kept, &mut left);
        }

        let mut identity = whole.identity();
        identity.autopilot = self.suspended_schedule(id);
        let [kept_as, mut left_as] = identities(identity, &mut kept, &mut left);
        left_as.id = match new_id {
            Some(id) if self.trains.has(id) => Err(check::taken("train", id)),
            Some(id) => check_id(id).map(|()| id.to_owned()),
            None => Ok(self.unused_train_id([&left_as.id, &left[0].id])),
        }
        .within("newTrain")?;
        let formed = |mut identity: FormerTrain, mut vehicles: Vec<Vehicle>| {
            let progress = self.progress_of(identity.autopilot.take(), &mut vehicles)?;
            Ok::<_, Problem>((Consist::formed(identity, vehicles, &self.roster)?, progress))
        };
        Ok([formed(kept_as, kept)?, formed(left_as, left)?])
    }

    fn suspended_schedule(&self, id: TrainId) -> Option<Schedule> {
        self.trains[id].own_schedule().map(|progress| suspended(progress.definition(&self.header)))
    }

    /// A part with neither a schedule nor an engine of its own has the schedule that came with its engine.
    fn progress_of(
        &self,
        own: Option<Schedule>,
        vehicles: &mut [Vehicle],
    ) -> Result<Option<Box<ScheduleProgress>>, Problem> {
        let may_borrow = !has_own_engine(vehicles);
        let mut formers =
            vehicles.iter_mut().filter(|it| may_borrow && is_engine(it)).flat_map(|it| &mut it.former_train);
        let schedule = own.or_else(|| formers.find_map(|former| former.autopilot.take()));
        schedule.map(|schedule| self.new_progress(&suspended(schedule)).map(Box::new)).transpose()
    }

    fn unused_train_id(&self, liked: [&str; 2]) -> String {
        let numbered = (1..=self.trains.len() + 1).map(|number| format!("cut-{number}"));
        liked.map(str::to_owned).into_iter().chain(numbered).find(|id| !self.trains.has(id)).unwrap_or_default()
    }

    fn put_back(&mut self, consist: Consist, front: Place, motion: Motion) -> TrainId {
        self.put_train(consist, front, motion, Obstacles::Trains)
            .expect("the same vehicles have just been lifted from this track")
    }
}

/// A train's vehicles, one of which keeps its name, limits and schedule, unless it is just a cut of wagons with nothing of
/// its own.
fn with_identity(consist: &Consist, schedule: Option<Schedule>, joins: &Consist) -> Result<Vec<Vehicle>, Problem> {
    let is_slower = consist.handling.least(joins.handling) != joins.handling;
    let has_its_own = consist.name.is_some() || is_slower || schedule.is_some();
    let mut vehicles = consist.definition().vehicles;
    let free = vehicles.iter_mut().filter(|vehicle| vehicle.former_train.is_none());
    let keeper = free.min_by_key(|vehicle| !is_engine(vehicle));
    let new_keeper = keeper.filter(|keeper| is_engine(keeper) || has_its_own).map(|keeper| {
        keeper.former_train = Some(Box::new(consist.identity()));
        keeper.id.clone()
    });
    let has_room = |it: &&mut Vehicle| it.former_train.as_ref().is_some_and(|former| former.autopilot.is_none());
    let keeper =
        vehicles.iter_mut().filter(has_room).min_by_key(|it| (!is_engine(it), Some(&it.id) != new_keeper.as_ref()));
    match keeper.and_then(|keeper| keeper.former_train.as_mut()) {
        Some(former) => former.autopilot = schedule,
        None if schedule.is_none() => {}
        None => {
            let detail = format!("{} has two schedules, and one would be lost; remove its own first", consist.label());
            return Err(Problem::new(Code::TooMany, detail).about(&consist.id));
        }
    }
    Ok(vehicles)
}

/// For a vehicle whose train is to be listed from its other end.
fn turn_round(vehicle: &mut Vehicle) {
    vehicle.inverse = !vehicle.inverse;
    if let Some(Schedule { progress, .. }) = vehicle.former_train.as_mut().and_then(|it| it.autopilot.as_mut()) {
        (progress.backwards, progress.turned) = (!progress.backwards, !progress.turned);
    }
}

fn suspended(mut schedule: Schedule) -> Schedule {
    (schedule.suspended, schedule.progress.departing) = (true, false);
    schedule
}

/// Who the two parts of a train are. Names, limits and schedules go with the engines that brought them, whichever keeps the id.
fn identities(whole: FormerTrain, kept: &mut [Vehicle], left: &mut [Vehicle]) -> [FormerTrain; 2] {
    let recall = |vehicles: &mut [Vehicle]| {
        let keepers = vehicles.iter_mut().filter(|vehicle| vehicle.former_train.is_some());
        keepers.min_by_key(|vehicle| !is_engine(vehicle))?.former_train.take().map(|former| *former)
    };
    if has_own_engine(left)
        && !has_own_engine(kept)
        && let Some(mut former) = recall(kept)
    {
        former.id = whole.id.clone();
        return [former, whole];
    }
    let mut nameless = whole.clone();
    (nameless.name, nameless.autopilot) = (None, None);
    if has_own_engine(left) && !kept.iter().any(is_engine) {
        return [nameless, whole];
    }
    [whole, recall(left).unwrap_or(nameless)]
}

fn has_own_engine(vehicles: &[Vehicle]) -> bool {
    vehicles.iter().any(|vehicle| is_engine(vehicle) && vehicle.former_train.is_none())
}

fn is_engine(vehicle: &Vehicle) -> bool {
    vehicle.powered == Some(true)
}
