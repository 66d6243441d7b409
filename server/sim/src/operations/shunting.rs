//! Plans shunting on a model of the railway. Dealing, robots and hints all use these plans.
//!
//! A plan is exact: it is made of the runs, couplings and partings that a driver would make, to the micrometre. The same model
//! and orders always give the same plan.

mod access;
mod footprint;
mod model;
mod nearness;
mod network;
mod parking;
mod plan;
mod reach;
mod search;
mod span;
mod step;
mod stop;
mod trips;
mod wants;

pub(super) use access::Access;
pub(super) use footprint::Footprint;
pub(super) use model::{CarId, Cut, Model};
pub(super) use nearness::Nearness;
pub(super) use network::{MARGIN, Network, SpotId};
pub(super) use plan::{Haul, Orders, Plan, make_way, plan};
pub(super) use span::{Path, Point, SectionId, Span, without};
pub(super) use step::{Action, Standing, Step};
pub(super) use wants::Want;
