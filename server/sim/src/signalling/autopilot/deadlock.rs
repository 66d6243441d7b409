//! Trains that wait, and how each is sure of its turn.
//!
//! After a short wait a train *asks* for the track that it needs, and trains that have been held up for less keep off that.
//! After a long one, or when it waits for itself by way of others, it *demands* it: they have to get off it too, and may
//! demand track for doing so in its name. If that leads nowhere, it lets another go first. Only then is it a deadlock.

use highball_protocol::{limits, signalling::AutopilotStatus};

use super::{
    Piloting,
    pilot::{Hindrance, Pilot, Rank, Want},
    planning::Penalties,
    reserving::{HEADWAY, is_fair_detour},
};
use crate::{
    movers::TrainId,
    railway::{Owner, WaitReason},
    signalling::track_ahead::beside,
    track::Leg,
    units::Micrometres,
};

/// The seconds of waiting after which it asks; demands; lets another go first; and is called deadlocked.
const ASKS: u64 = 5;
const DEMANDS: u64 = 30;
const GIVES_UP: u64 = 20;
const DEADLOCKED: u64 = 60;
/// A train that will dwell for longer is not worth holding others up for.
const LONG_DWELL: f64 = 20.0;
const TRAINS_NAMED: usize = 6;

/// What a line of trains that wait for each other comes to.
enum RootCause {
    /// It will pass by itself.
    Traffic,
    /// A member, a route, or a long stop.
    Lasting,
    /// These, in order, and then the train itself.
    Circle(Vec<TrainId>),
    /// A circle of others.
    Jam,
}

impl Piloting<'_, '_> {
    fn root_cause(&self, by_pushes: bool) -> RootCause {
        let (mut line, mut wait) = (Vec::new(), &self.pilot.wait);
        while line.len() < limits::DEADLOCK_TRAINS {
            let next = match (wait.pushes.filter(|_| by_pushes), wait.waits_for) {
                (Some(next), _) | (_, Some(Hindrance::By(Owner::Train(next)) | Hindrance::Turn(next))) => next,
                _ => return RootCause::Lasting,
            };
            wait = match self.signalling.pilot(next) {
                _ if next == self.id => return RootCause::Circle(line),
                _ if line.contains(&next) => break,
                Some(theirs) if theirs.wait.stands_since.is_some() => &theirs.wait,
                _ if self.signalling.is_parked(self.railway, next) => return RootCause::Lasting,
                _ if self.dwell_left(next) > LONG_DWELL => return RootCause::Lasting,
                _ => return RootCause::Traffic,
            };
            line.push(next);
        }
        RootCause::Jam
    }

    /// The first in rank of the trains that come before this one, and want track that some legs take up or foul.
    pub(super) fn first_to_want(
        &self,
        rank: Rank,
        legs: impl Iterator<Item = Leg>,
        only_demands: bool,
    ) -> Option<(Rank, TrainId)> {
        let near = legs.flat_map(|leg| beside(self.railway, leg).chain([(Micrometres::ZERO, leg.edge, leg.part)]));
        let owners = near.flat_map(|(_, edge, part)| self.signalling.wanted.over(edge, part));
        let wants = owners.filter_map(|(_, owner)| {
            let Owner::Train(other) = owner else { return None };
            let want = self.signalling.pilot(other)?.wait.want?;
            (other != self.id && (want.is_demand || !only_demands)).then_some((want.rank, other))
        });
        let order = |&(rank, train): &(Rank, TrainId)| (rank, self.railway.trains[train].id());
        wants.min_by_key(order).filter(|first| order(first) < order(&(rank, self.id)))
    }

    /// Whose way a train is in, where it will stand.
    pub(super) fn in_way_of(&self, only_demands: bool) -> Option<(Rank, TrainId)> {
        let berth = self.signalling.berths.of(self.owner()).iter().copied();
        self.first_to_want(self.pilot.wait.own_rank(), berth, only_demands)
    }

    /// Its own, or that of the demand that it is making way for.
    pub(super) fn rank(&self) -> Rank {
        let inherited = self.in_way_of(true).map(|(rank, _)| Rank { depth: rank.depth.saturating_add(1), ..rank });
        inherited.unwrap_or(self.pilot.wait.own_rank())
    }

    pub(super) fn want(&mut self, want: Option<Want>, legs: impl IntoIterator<Item = Leg>) {
        self.pilot.wait.want = want;
        self.signalling.wanted.set(Owner::Train(self.id), legs);
    }

    /// For a train that stands, and cannot go. It says why, by `cause` if that is not a matter of reserving.
    pub(super) fn keep_waiting(&mut self, cause: Option<WaitReason>) {
        let tick = self.railway.header.tick;
        self.pilot.wait.stands_since.get_or_insert(tick);
        self.pilot.wait.held_up_since.get_or_insert(tick);
        let waited = self.seconds_since(self.pilot.wait.stands_since);
        if cause.is_some() && self.pilot.reserved > Micrometres::ZERO && waited >= ASKS {
            // Something has got into its track, so it gives that up and looks for another way.
            self.hold(Micrometres::ZERO, &self.body());
            self.pilot.is_cleared = false;
        }
        if self.pilot.reserved == Micrometres::ZERO && !self.pilot.needs_plan {
            if self.in_way_of(true).is_none() {
                self.ask_or_demand(waited);
            } else if self.make_way() {
                return self.stay_awake();
            }
        }
        self.report_waiting(cause);
    }

    fn ask_or_demand(&mut self, waited: u64) {
        let (cause, tick) = (self.root_cause(true), self.railway.header.tick);
        let is_stuck = matches!(cause, RootCause::Circle(_) | RootCause::Jam);
        let wait = &mut self.pilot.wait;
        wait.pushes = None;
        if waited < ASKS || matches!(cause, RootCause::Lasting) {
            wait.in_vain_since = None;
            return self.want(None, []);
        }
        let is_demand = wait.has_demanded || waited >= DEMANDS || matches!(cause, RootCause::Circle(_));
        let is_first_demand = is_demand && !wait.want.is_some_and(|want| want.is_demand);
        wait.has_demanded = is_demand;
        wait.in_vain_since = (is_demand && is_stuck).then(|| wait.in_vain_since.unwrap_or(tick));
        if self.seconds_since(self.pilot.wait.in_vain_since) >= GIVES_UP {
            (self.pilot.wait.held_up_since, self.pilot.wait.in_vain_since) = (Some(tick), None);
        }
        if is_first_demand
            && let Ok(plan) = self.replan(Penalties::Traffic(&[]))
            && is_fair_detour(&self.pilot.way, &plan.way)
        {
            self.adopt_way(plan.way);
        }
        let until = if is_demand { self.demanded() } else { self.pilot.hindered_at + HEADWAY };
        let legs = Vec::from_iter(self.pilot.way.legs(until));
        self.want(Some(Want { rank: self.pilot.wait.own_rank(), is_demand }), legs);
    }

    fn report_waiting(&mut self, cause: Option<WaitReason>) {
        let railway = &*self.railway;
        let hindered = |hindrance| {
            let (by, detail) = match hindrance {
                Hindrance::By(by) => {
                    (railway.owner_id(by).into(), format!("{} is in the way", railway.owner_label(by)))
                }
                Hindrance::Turn(other) => {
                    let other = &railway.trains[other];
                    (other.id().into(), format!("it is the turn of {}", other.consist.label()))
                }
                Hindrance::Lock(piece) => {
                    (railway.track[piece].switch_id(), format!("{} cannot be set", railway.switch_label(piece)))
                }
            };
            WaitReason::new(Some(by), detail)
        };
        let Some(reason) = cause.or_else(|| self.pilot.wait.waits_for.map(hindered)) else { return };
        let has_tried = |pilot: &Pilot| self.seconds_since(pilot.wait.stands_since) >= DEADLOCKED;
        let other_has_tried = |&other: &TrainId| self.signalling.pilot(other).is_some_and(has_tried);
        match has_tried(self.pilot).then(|| self.root_cause(false)) {
            Some(RootCause::Circle(circle)) if circle.iter().all(other_has_tried) => {
                let names = circle.iter().take(TRAINS_NAMED).map(|&other| railway.trains[other].consist.label());
                let names = Vec::from_iter(names.chain((circle.len() > TRAINS_NAMED).then_some("others in turn")));
                let (own, others) = (self.train().consist.label(), names.join(", which waits for "));
                let detail = format!("{own} waits for {others}, which waits for {own}; none can make way");
                self.report(AutopilotStatus::Deadlocked, Some(WaitReason { detail, ..reason }));
            }
            _ => self.report(AutopilotStatus::Waiting, Some(reason)),
        }
    }

    pub(super) fn report(&mut self, status: AutopilotStatus, waiting: Option<WaitReason>) {
        if (self.progress().status, &self.progress().waiting) != (status, &waiting) {
            self.railway.change_progress(self.id, |progress| (progress.status, progress.waiting) = (status, waiting));
            self.stay_awake();
        }
    }

    /// Of any train, in real seconds.
    fn dwell_left(&self, train: TrainId) -> f64 {
        let header = &self.railway.header;
        let progress = self.railway.trains[train].autopilot.as_ref();
        let Some((progress, until)) = progress.and_then(|it| Some((it, it.dwells_until?))) else { return 0.0 };
        let times = progress.due.zip(self.railway.fast_time()).zip(self.railway.clock);
        times.map_or(0.0, |((due, now), clock)| (due - now) / clock.rate).max(header.seconds_until(until))
    }

    fn seconds_since(&self, tick: Option<u64>) -> u64 {
        tick.map_or(0, |since| (self.railway.header.tick - since) / u64::from(self.railway.header.tick_rate))
    }
}
