//! Who may use which track next: signals, routes, and trains that drive themselves.
//!
//! None of this keeps trains apart, which the rules of movement do. It keeps them from having to stop for each other, and
//! from getting into each other's way for good.
//!
//! Here a [`Leg`](crate::train::Leg) is track in the direction of travel: its front is the end that a train comes to last.

mod aspects;
mod autopilot;
mod berths;
mod claims;
mod clock;
mod duty;
mod hindrance;
mod lookout;
mod marks;
mod piloting;
mod planning;
mod reserving;
mod resignalling;
mod revising;
mod route_finding;
mod routes;
mod search;
mod signals;
mod standstill;
mod stops;
mod way;
mod yielding;

use std::collections::BTreeMap;

use claims::Claims;
pub use duty::ScheduleProgress;
use highball_protocol::{
    Command, Problem,
    signalling::{ClockState, SignalRule},
};
use piloting::Pilot;
pub(super) use resignalling::Resignalling;
pub(super) use revising::Snapshot;
pub use revising::{SavedSignalling, SignallingChanges};
use routes::Route;
use signals::Signals;
use slab::Slab;
pub(super) use stops::relocated;

use super::{Actor, World};
use crate::train::TrainId;

/// How often each train and each signal is looked at.
const LOOKS_A_SECOND: u32 = 5;
/// Longer than any train waits before it tries something else.
const RESTLESS_SECONDS: u32 = 90;
/// The places that path searches may visit in a tick. One search may overdraw that, and later ticks pay it back.
const SEARCH_WORK_A_TICK: i64 = 4_000;

#[derive(Default)]
pub(super) struct Signalling {
    signals: Signals,
    pub(super) rule: SignalRule,
    pub(super) clock: Option<ClockState>,
    routes: Slab<Route>,
    route_ids: BTreeMap<String, usize>,

    /// By the train's slot, for those that are driving themselves.
    pilots: Vec<Option<Box<Pilot>>>,
    /// Those trains, in the order of their ids.
    piloted: Vec<TrainId>,
    /// Reserved, with its switches locked. No two owners' overlap or foul.
    held: Claims,
    /// What members' moving trains need to stop in.
    braking: Claims,
    /// Where each piloted train will stand when it has used what it holds, facing the way that it will leave.
    berths: Claims,
    /// Where each means to go after that, and what each has long been waiting for.
    plans: Claims,
    wanted: Claims,

    search_work: i64,
    /// After this many more ticks in which nothing changes, nothing will.
    restless_ticks: u32,
    unsaved: revising::Unsaved,
}

impl Signalling {
    fn is_in_use(&self) -> bool {
        !(self.piloted.is_empty() && self.routes.is_empty() && self.signals.is_empty())
    }

    pub(super) fn is_restless(&self) -> bool {
        self.restless_ticks > 0
    }
}

impl World {
    /// Nothing if the command is about something else.
    pub(super) fn signal(&mut self, actor: &Actor, command: &Command) -> Option<Result<(), Problem>> {
        Some(match command {
            Command::Autopilot { train, stops, repeat, reverse, every } => {
                self.set_autopilot(train, autopilot::schedule(stops, *repeat, *reverse, *every))
            }
            Command::ResumeAutopilot { train } => self.resume_autopilot(actor, train),
            Command::CancelAutopilot { train } => self.cancel_autopilot(train),
            Command::SetRoute { route, train, from, to } => {
                self.set_route(route.as_deref(), train.as_deref(), from.as_ref(), to)
            }
            Command::CancelRoute { route } => self.cancel_route(route),
            Command::SetSignalRule { rule } => self.set_signal_rule(*rule),
            Command::SetClock { clock } => self.set_clock(clock.as_ref()),
            _ => return None,
        })
    }

    /// Call after anything that a signal may show, or that a train may have been waiting for.
    pub(super) fn stir_signalling(&mut self) {
        let signalling = &mut self.signalling;
        let seconds = if signalling.piloted.is_empty() { 1 } else { RESTLESS_SECONDS };
        signalling.restless_ticks = if signalling.is_in_use() { seconds * self.header.tick_rate } else { 0 };
    }

    /// The ticks from one look to the next.
    fn look_period(&self) -> u64 {
        self.header.tick_rate.div_ceil(LOOKS_A_SECOND).into()
    }

    /// Before the trains move.
    pub(super) fn step_signalling(&mut self) {
        if !self.signalling.is_in_use() {
            self.signalling.braking.clear_all();
            return self.signalling.restless_ticks = 0;
        }
        let signalling = &mut self.signalling;
        signalling.restless_ticks = signalling.restless_ticks.saturating_sub(1);
        signalling.search_work = signalling.search_work.min(0) + SEARCH_WORK_A_TICK;
        if self.header.tick.is_multiple_of(self.look_period()) {
            self.claim_braking_distances();
        }
        self.follow_routes();
        self.let_pilots_look();
        self.sweep_aspects();
    }
}
