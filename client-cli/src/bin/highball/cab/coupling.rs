//! Coupling the picked train, choosing one of its couplings, and parting it there.

use highball_protocol::{Command, End, state::TrainState};

use super::{
    action::{Outcome, Step},
    model::Cab,
};
use crate::{shunting::part_to_leave, words};

const NO_COUPLING: &str = "This train is a single vehicle.";

impl Cab {
    /// Only the server knows whether buffers touch, so the leading end is tried first and then the other.
    pub(super) fn couple(&mut self) -> Outcome {
        let train = self.train_to_order()?;
        let leading = if self.lever(train).is_backwards(train) { End::Rear } else { End::Front };
        let [first, second] = [leading, leading.other()].map(|end| Command::Couple { train: train.id.clone(), end });
        // A held key would try the ends out of turn.
        if self.other_end.is_none() {
            self.other_end = Some(second);
            self.outgoing.push(first);
        }
        Ok(())
    }

    /// `Next` is to the right on the screen.
    pub(super) fn step_through_couplings(&mut self, step: Step) -> Outcome {
        let train = self.train().ok_or("There is no train to uncouple.")?;
        let step = if self.faces_right(train) { step.other() } else { step };
        let place = step.take(self.coupling(train), train.vehicles.len().saturating_sub(1)).ok_or(NO_COUPLING)?;
        let mut pair = [place, place + 1].map(|place| words::vehicle(&train.vehicles[place]));
        if self.faces_right(train) {
            pair.reverse();
        }
        self.picked_coupling = Some(train.vehicles[place].id.clone());
        self.tell(format!("u uncouples between {} and {}.", pair[0], pair[1]));
        Ok(())
    }

    pub(super) fn uncouple(&mut self) -> Outcome {
        let train = self.train_to_order()?;
        let place = match train.vehicles.len() {
            0 | 1 => return Err(NO_COUPLING),
            2 => 0,
            _ => self.coupling(train).ok_or("Choose a coupling first, with [ and ].")?,
        };
        let after = train.vehicles[place].id.clone();
        let leave = Some(part_to_leave(train, &after));
        self.outgoing.push(Command::Uncouple { train: train.id.clone(), after, new_train: None, leave });
        Ok(())
    }

    /// The place of the vehicle in front of the picked coupling, if this train has that coupling.
    pub(super) fn coupling(&self, train: &TrainState) -> Option<usize> {
        let (_, all_but_last) = train.vehicles.split_last()?;
        all_but_last.iter().position(|vehicle| self.picked_coupling.as_ref() == Some(&vehicle.id))
    }

    /// Whether the train's front is to the right of its rear on the map.
    pub(super) fn faces_right(&self, train: &TrainState) -> bool {
        self.ends(train).is_some_and(|(front, rear)| front.buffer().x > rear.buffer().x)
    }
}
