//! Who may use which track next: signals, routes, orders, and trains that drive themselves.
//!
//! None of this keeps trains apart, which the rules of movement do. It keeps them from having to stop for each other, and
//! from getting into each other's way for good.
//!
//! Here a [`Leg`](crate::track::Leg) is track in the direction of travel: its front is the end that a train comes to last.

mod aspects;
mod autopilot;
mod control;
mod driven_trains;
mod goals;
mod hindrances;
mod limit;
mod orders;
mod routes;
mod search;
mod settings;
mod signals;
mod stops;
mod storage;
mod track_ahead;
mod turntables;
mod way;

use std::collections::BTreeMap;

use autopilot::{Pilot, WayOut};
use highball_protocol::{
    Command, Problem,
    signalling::{QueuedRoute, Schedule},
};
use orders::Orders;
use routes::{HeldRoute, RouteQueue};
use settings::SignallingSettings;
pub(crate) use signals::SignalEdit;
use signals::Signals;
use slab::Slab;
pub(crate) use storage::SignallingSnapshot;

use crate::{
    members::Actor,
    movers::TrainId,
    railway::{Claims, Railway, RailwayView},
};

/// How often each train and each signal is looked at.
const LOOKS_A_SECOND: u32 = 5;
/// Longer than any train waits before it tries something else.
const AWAKE_SECONDS: u32 = 90;
/// The places that path searches may visit in a tick. One search may overdraw that, and later ticks pay it back.
const SEARCH_WORK_A_TICK: i64 = 4_000;

#[derive(Clone, Default)]
pub(crate) struct Signalling {
    pub(crate) signals: Signals,
    settings: SignallingSettings,
    routes: Slab<HeldRoute>,
    route_ids: BTreeMap<String, usize>,
    queue: RouteQueue,
    orders: Orders,

    /// By the train's slot, for those that are driving themselves.
    pilots: Vec<Option<Box<Pilot>>>,
    /// Those trains, in the order of their ids.
    piloted: Vec<TrainId>,

    /// What members' moving trains need to stop in.
    braking: Claims,
    /// Where each piloted train will stand when it has used what it holds, facing the way that it will leave.
    berths: Claims,
    /// Where each means to go after that, and what each has long been waiting for.
    plans: Claims,
    wanted: Claims,
    way_out: WayOut,

    search_work: i64,
    /// After this many more ticks in which nothing changes, nothing will.
    awake_ticks: u32,
}

impl Signalling {
    /// Nothing if the command is about something else.
    pub(crate) fn obey(
        &mut self,
        railway: &mut RailwayView,
        actor: &Actor,
        command: &Command,
    ) -> Option<Result<(), Problem>> {
        Some(match command {
            Command::Autopilot { train, stops, repeat, reverse, every }
            | Command::ChangeSchedule { train, stops, repeat, reverse, every } => {
                let mut schedule = Schedule::new(stops.clone());
                (schedule.repeat, schedule.reverse) = (repeat.unwrap_or(false), reverse.unwrap_or(true));
                schedule.every = *every;
                match command {
                    Command::Autopilot { .. } => self.set_autopilot(railway, train, &schedule),
                    _ => self.change_schedule(railway, train, &schedule),
                }
            }
            Command::ResumeAutopilot { train } => self.resume_autopilot(railway, actor, train),
            Command::CancelAutopilot { train } => self.cancel_autopilot(railway, train),
            Command::SetRoute { route, train, from, to } => {
                self.set_route(railway, route.as_deref(), train.as_deref(), from.as_ref(), to)
            }
            Command::QueueRoute { route, train, from, to } => {
                let id = route.clone().unwrap_or_else(|| self.unused_route_id());
                self.queue_route(railway, QueuedRoute::new(id, train.clone(), from.clone(), to.clone()))
            }
            Command::CancelRoute { route } => self.cancel_route(railway, route),
            Command::GiveOrder { train, to, wait_for, note } => {
                self.give_order(railway, train, to.as_ref(), wait_for.as_deref(), note.as_deref())
            }
            Command::AcknowledgeOrder { train, number } => self.acknowledge_order(railway, actor, train, *number),
            Command::CancelOrder { train } => self.cancel_order(railway, train),
            _ => return self.settings.obey(railway, command),
        })
    }

    /// After any command.
    pub(crate) fn settle(&mut self, railway: &mut RailwayView) {
        self.follow_orders(railway);
        self.way_out.note_change(railway);
        self.queue.look_again();
        self.set_queued_routes(railway, SEARCH_WORK_A_TICK);
        self.stay_awake(railway);
        self.refresh_aspects(railway);
    }

    /// Call after anything that a signal may show, or that a train may have been waiting for.
    pub(crate) fn stay_awake(&mut self, railway: &Railway) {
        let seconds = if self.piloted.is_empty() { 1 } else { AWAKE_SECONDS };
        self.awake_ticks = if self.is_in_use() { seconds * railway.header.tick_rate } else { 0 };
    }

    /// Before the trains move. Gives a measure of the work.
    pub(crate) fn step(&mut self, railway: &mut RailwayView) -> usize {
        if !self.is_in_use() {
            self.braking.clear_all();
            self.awake_ticks = 0;
            return 0;
        }
        // A long queue takes many ticks to try, and has to be tried whole after the last change.
        self.awake_ticks = self.awake_ticks.saturating_sub((!self.queue.is_in_pass()).into());
        self.search_work = self.search_work.min(0) + SEARCH_WORK_A_TICK;
        if railway.header.tick.is_multiple_of(look_period(railway)) {
            self.claim_braking_distances(railway);
            self.follow_orders(railway);
            self.queue.look_again();
        }
        self.follow_routes(railway);
        self.search_work = self.set_queued_routes(railway, self.search_work / 2) + self.search_work / 2;
        let looks = self.piloted.len() / look_period(railway) as usize;
        self.let_pilots_look(railway);
        let searched = self.work_on_way_out(railway);
        self.update_some_aspects(railway);
        looks + searched
    }

    fn is_in_use(&self) -> bool {
        let has_routes = !(self.routes.is_empty() && self.queue.routes.is_empty());
        has_routes || !(self.piloted.is_empty() && self.signals.is_empty() && self.orders.is_empty())
    }

    pub(crate) fn is_awake(&self) -> bool {
        self.awake_ticks > 0 || self.way_out.is_under_way()
    }
}

/// The ticks from one look to the next.
fn look_period(railway: &Railway) -> u64 {
    railway.header.tick_rate.div_ceil(LOOKS_A_SECOND).into()
}
