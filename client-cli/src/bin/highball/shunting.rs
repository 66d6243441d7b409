//! What the commands and the cab share about making trains up and parting them. The id and driver stay with the engine.

use std::collections::HashSet;

use highball_protocol::{
    End,
    document::{Train, Vehicle},
    limits::ID_LENGTH,
    state::TrainState,
};

use crate::words::free_id;

pub(crate) fn has_engine(train: &TrainState) -> bool {
    train.vehicles.iter().any(|vehicle| vehicle.powered)
}

/// The part without the first engine, when the train is parted behind the vehicle `after`.
pub(crate) fn part_to_leave(train: &TrainState, after: &str) -> End {
    let engine = train.vehicles.iter().position(|vehicle| vehicle.powered);
    let cut = train.vehicles.iter().position(|vehicle| vehicle.id == after);
    if engine > cut { End::Front } else { End::Rear }
}

/// An id for a train whose owner does not care what it is.
pub(crate) fn free_train_id(others: &[TrainState]) -> String {
    free_id("goods", others.iter().map(|train| &train.id))
}

/// A new train of these types of vehicle, which goes wherever there is room.
pub(crate) fn make_up(id: &str, stock: &[String], others: &[TrainState]) -> Train {
    // Vehicle ids are unique in a layout, and those of an earlier train with this id may live on in other trains.
    let taken: HashSet<_> = others.iter().flat_map(|train| &train.vehicles).map(|vehicle| &vehicle.id).collect();
    let stem: String = id.chars().take(ID_LENGTH - "-1000000".len()).collect();
    let ids = (1..).map(|number| format!("{stem}-{number}")).filter(|id| !taken.contains(id));
    let vehicles = stock.iter().zip(ids).map(|(stock, id)| {
        let mut vehicle = Vehicle::new(id);
        vehicle.stock = Some(stock.clone());
        vehicle
    });
    Train::new(id, vehicles.collect())
}
