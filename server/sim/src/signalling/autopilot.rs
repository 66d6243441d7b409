//! Trains that drive themselves.
//!
//! A schedule is the railway's, and is stored. A [`Pilot`] is what its train has in mind, and is not: after a load or an
//! edit, a train holds what it needs to stop in and plans the rest afresh.

mod berths;
mod deadlock;
mod driving;
mod pilot;
mod planning;
mod reserving;
mod schedules;
mod stops;
mod yielding;

pub(super) use pilot::{Hindrance, Pilot};
pub(super) use schedules::schedule_of;
