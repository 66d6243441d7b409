//! Operating sessions: the railway's business, the jobs that come of it, and the robots that work them.

mod business;
mod robot;
mod session;
mod setup;

pub use business::{Location, Service, VehicleChange, VehicleRecord};
pub use robot::{Hint, HintStep, Robot, RobotActivity, SWITCH_LIST_JOB};
pub use session::{JobStatus, JobStop, Move, Report, ServiceJob, Session};
pub use setup::{Proposal, Setup, UnmatchedTrack};

pub use crate::{
    jobs::{NotDealt, Reason},
    railway::train::Waybill,
};
