//! Operating sessions: the railway's business, the jobs that come of it, and the robots that work them.

mod business;
mod robot;
mod session;
mod setup;

pub use business::{Location, Service, VehicleChange, VehicleRecord, Waybill};
pub use robot::{Hint, HintStep, Robot, RobotActivity, SWITCH_LIST_JOB};
pub use session::{JobStatus, JobStop, Move, NotDealt, Reason, Report, ServiceJob, Session};
pub use setup::{Proposal, Setup, UnmatchedTrack};
