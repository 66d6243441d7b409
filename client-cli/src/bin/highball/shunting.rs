//! The rule of shunting that the commands and the cab share: a train's id and driver stay with its engine.

use highball_client::protocol::{End, state::TrainState};

pub(crate) fn has_engine(train: &TrainState) -> bool {
    train.vehicles.iter().any(|vehicle| vehicle.powered)
}

/// The part without the first engine, when the train is parted behind the vehicle `after`.
pub(crate) fn part_to_leave(train: &TrainState, after: &str) -> End {
    let engine = train.vehicles.iter().position(|vehicle| vehicle.powered);
    let cut = train.vehicles.iter().position(|vehicle| vehicle.id == after);
    if engine > cut { End::Front } else { End::Rear }
}
