//! Coupling and uncoupling.
//!
//! Both take the old trains up and lay the new ones over exactly the same track. A vehicle whose train is listed the
//! other way round has its `inverse` flipped with it, so no axle moves or turns.

use highball_protocol::{
    Code, Event, Problem,
    document::{FormerTrain, Vehicle},
    limits,
};

use super::{Actor, World, way::Heed};
use crate::{
    check::{self, Within, check_id},
    track::Place,
    train::{Block, Consist, End, Motion, TrainId},
    units::Speed,
};

impl World {
    pub(super) fn couple(&mut self, actor: &Actor, train: &str, end: End) -> Result<(), Problem> {
        let id = self.find_train(train)?;
        let (other, other_end) = self.touching(id, end).ok_or_else(|| {
            let detail = format!(
                "no other train touches the {end} of {}; drive right up to it",
                self.trains[id.0].consist.label()
            );
            Problem::new(Code::NothingToCouple, detail)
        })?;
        let (kept, absorbed) = (&self.trains[id.0], &self.trains[other.0]);
        self.at_disposal_of(actor, kept.id())?;
        self.at_disposal_of(actor, absorbed.id())?;

        let mut added = remembering(&absorbed.consist, &kept.consist);
        if other_end == end {
            added.reverse();
            added.iter_mut().for_each(|vehicle| vehicle.inverse = !vehicle.inverse);
        }
        let own = kept.consist.definition().vehicles;
        let (vehicles, front) = match end {
            End::Front => ([added, own].concat(), absorbed.tip(other_end.other())),
            _ => ([own, added].concat(), kept.tip(End::Front)),
        };
        let consist = Consist::formed(kept.consist.identity(), vehicles, &self.roster)?;

        let [kept, absorbed] = [id, other].map(|id| self.take_up(id));
        let id = self.put_back(consist, front, Motion::default());
        (self.trains[id.0].driver, self.trains[id.0].duty) = (kept.driver.or(absorbed.driver), kept.duty);
        let train = self.introduce(id);
        self.events.push(Event::Coupled { train, absorbed: absorbed.consist.id.clone() });
        Ok(())
    }

    pub(super) fn uncouple(
        &mut self,
        actor: &Actor,
        train: &str,
        after: &str,
        new_id: Option<&str>,
        leave: End,
    ) -> Result<(), Problem> {
        let id = self.available_to(actor, train)?;
        check::at_most(self.trains.len() + 1, limits::TRAINS, "trains on a layout")?;
        let [kept, left] = self.part(&self.trains[id.0].consist, after, new_id, leave)?;

        let routes = self.set_routes_aside(id);
        let whole = self.take_up(id);
        let throttle = if kept.is_powered() { whole.motion.throttle } else { Speed::ZERO };
        let mut parts = [(kept, Motion { throttle, ..whole.motion }), (left, Motion::default())];
        parts.rotate_left(usize::from(leave == End::Front));
        let mut front = whole.tip(End::Front);
        let mut ids = parts.map(|(consist, motion)| {
            let motion = motion.within(consist.handling);
            let id = self.put_back(consist, front, motion);
            front = self.trains[id.0].tip(End::Rear).turned();
            id
        });
        ids.rotate_left(usize::from(leave == End::Front));

        (self.trains[ids[0].0].driver, self.trains[ids[0].0].duty) = (whole.driver, whole.duty);
        let [train, new_train] = ids.map(|id| self.introduce(id));
        self.events.push(Event::Uncoupled { train, new_train });
        self.hand_on_routes(routes, ids[0]);
        Ok(())
    }

    /// The other train whose buffer is against one end, and which of its ends that is.
    pub(super) fn touching(&self, id: TrainId, end: End) -> Option<(TrainId, End)> {
        let tip = self.trains[id.0].tip(end);
        let Err(Block::Train(other)) = self.way(tip, Some(id), Heed::Buffers) else { return None };
        let meeting = self.beyond(tip).ok()?.0.turned();
        Some((other, if self.trains[other.0].tip(End::Front) == meeting { End::Front } else { End::Rear }))
    }

    /// The part that keeps the id, and the part that is left.
    fn part(&self, whole: &Consist, after: &str, new_id: Option<&str>, leave: End) -> Result<[Consist; 2], Problem> {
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

        let [kept_as, mut left_as] = identities(whole.identity(), &mut kept, &mut left);
        left_as.id = match new_id {
            Some(id) if self.train_ids.contains_key(id) => Err(check::taken("train", id)),
            Some(id) => check_id(id).map(|()| id.to_owned()),
            None => Ok(self.unused_train_id([&left_as.id, &left[0].id])),
        }
        .within("newTrain")?;
        Ok([Consist::formed(kept_as, kept, &self.roster)?, Consist::formed(left_as, left, &self.roster)?])
    }

    fn unused_train_id(&self, liked: [&str; 2]) -> String {
        let numbered = (1..=self.trains.len() + 1).map(|number| format!("cut-{number}"));
        liked
            .map(str::to_owned)
            .into_iter()
            .chain(numbered)
            .find(|id| !self.train_ids.contains_key(id))
            .unwrap_or_default()
    }

    fn put_back(&mut self, consist: Consist, front: Place, motion: Motion) -> TrainId {
        self.put(consist, front, motion, Heed::Buffers)
            .expect("the same vehicles have just been lifted from this track")
    }
}

/// A train's vehicles, one of which keeps its name and limits, unless it is just a cut of wagons with nothing of its own.
fn remembering(consist: &Consist, joins: &Consist) -> Vec<Vehicle> {
    let is_slower = consist.handling.least(joins.handling) != joins.handling;
    let mut vehicles = consist.definition().vehicles;
    let free = vehicles.iter_mut().filter(|vehicle| vehicle.former_train.is_none());
    let keeper = free.min_by_key(|vehicle| !is_engine(vehicle));
    if let Some(keeper) = keeper.filter(|keeper| is_engine(keeper) || consist.name.is_some() || is_slower) {
        keeper.former_train = Some(Box::new(consist.identity()));
    }
    vehicles
}

/// Who the two parts of a train are. Names and limits go with the engines that brought them, whichever keeps the id.
fn identities(whole: FormerTrain, kept: &mut [Vehicle], left: &mut [Vehicle]) -> [FormerTrain; 2] {
    let recall = |vehicles: &mut [Vehicle]| {
        let keepers = vehicles.iter_mut().filter(|vehicle| vehicle.former_train.is_some());
        keepers.min_by_key(|vehicle| !is_engine(vehicle))?.former_train.take().map(|former| *former)
    };
    let has_own_engine = |vehicles: &[Vehicle]| vehicles.iter().any(|it| is_engine(it) && it.former_train.is_none());
    if has_own_engine(left)
        && !has_own_engine(kept)
        && let Some(mut former) = recall(kept)
    {
        former.id = whole.id.clone();
        return [former, whole];
    }
    let mut nameless = whole.clone();
    nameless.name = None;
    if has_own_engine(left) && !kept.iter().any(is_engine) {
        return [nameless, whole];
    }
    [whole, recall(left).unwrap_or(nameless)]
}

fn is_engine(vehicle: &Vehicle) -> bool {
    vehicle.powered == Some(true)
}
