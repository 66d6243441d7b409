//! Trains, their stock and the switches before them. `document` and `state` give these types their public names.

pub(crate) mod stock;
pub(crate) mod switch;
pub(crate) mod train;
pub(crate) mod train_state;
