//! Trains that wait: whose turn it is, when waiting will not do, and what they report.
//!
//! After a short wait a train *asks* for the track that it needs, and trains that have been held up for less keep off that.
//! One that waits for itself by way of others, or has waited too long, needs a [way out](super::way_out).

use highball_protocol::{
    limits,
    signalling::{AutopilotStatus, Remedy, RemedyKind},
};

use super::{Piloting, pilot::Hindrance, reserving::HEADWAY};
use crate::{
    movers::TrainId,
    railway::{Owner, Railway, Train, WaitReason},
    signalling::{Signalling, hindrances::claimants, look_period, way::TrainBody},
    track::Leg,
    units::Micrometres,
};

/// The seconds of standing after which a train asks, or in a circle needs a way out.
const ASKS: u64 = 5;
/// The seconds after which it needs one from whatever else stands still, and says so if there is none.
const STUCK: u64 = 60;
/// The seconds that it may lose to passing traffic between two stops.
const PATIENCE: u64 = 120;
/// A train that will dwell for longer is not worth holding others up for.
const LONG_DWELL: f64 = 20.0;
const TRAINS_NAMED: usize = 6;

/// What a line of trains that wait for each other comes to.
enum RootCause {
    /// It will pass by itself.
    Traffic,
    LongStop,
    Route(Owner),
    /// A parked train, a locked switch, or a gap in the track.
    Obstacle,
    /// These, in order, and then the train itself.
    Circle(Vec<TrainId>),
    /// A circle of others.
    Jam,
}

impl Signalling {
    /// The train that one stands and waits for.
    pub(super) fn awaited_by(&self, train: TrainId) -> Option<TrainId> {
        let wait = &self.pilot(train)?.wait;
        let Owner::Train(other) = wait.stands_since.and(wait.waits_for)?.owner()? else { return None };
        Some(other)
    }
}

pub(super) fn is_at_long_stop(railway: &Railway, train: TrainId) -> bool {
    let progress = railway.trains[train].autopilot.as_ref();
    let Some((progress, until)) = progress.and_then(|it| Some((it, it.dwells_until?))) else { return false };
    let times = progress.due.zip(railway.fast_time()).zip(railway.clock);
    let until_due = times.map_or(0.0, |((due, now), clock)| (due - now) / clock.rate);
    until_due.max(railway.header.seconds_until(until)) > LONG_DWELL
}

impl Piloting<'_, '_> {
    fn root_cause(&self) -> RootCause {
        let (mut line, mut wait) = (Vec::new(), &self.pilot.wait);
        while line.len() < limits::DEADLOCK_TRAINS {
            let next = match wait.waits_for.and_then(Hindrance::owner) {
                Some(Owner::Train(next)) => next,
                Some(route) => return RootCause::Route(route),
                None => return RootCause::Obstacle,
            };
            wait = match self.signalling.pilot(next) {
                _ if next == self.id => return RootCause::Circle(line),
                _ if line.contains(&next) => break,
                Some(theirs) if theirs.wait.stands_since.is_some() => &theirs.wait,
                _ if self.signalling.is_parked(self.railway, next) => return RootCause::Obstacle,
                _ if is_at_long_stop(self.railway, next) => return RootCause::LongStop,
                _ => return RootCause::Traffic,
            };
            line.push(next);
        }
        RootCause::Jam
    }

    /// The first in rank of the trains that come before this one, and have asked for track that some legs need.
    pub(super) fn first_to_want(&self, legs: impl Iterator<Item = Leg>) -> Option<TrainId> {
        let order = |rank: u64, train: TrainId| (rank, self.railway.trains[train].id());
        let askers = legs.flat_map(|leg| claimants(self.railway, &self.signalling.wanted, leg));
        let ranked = askers.filter_map(|(_, owner)| {
            let Owner::Train(other) = owner else { return None };
            Some((order(self.signalling.pilot(other)?.wait.rank(), other), other))
        });
        let (first, train) = ranked.min_by_key(|&(order, _)| order)?;
        (first < order(self.pilot.wait.rank(), self.id)).then_some(train)
    }

    pub(super) fn ask_for(&mut self, legs: impl IntoIterator<Item = Leg>) {
        self.signalling.wanted.set(Owner::Train(self.id), legs);
    }

    /// For a train that stands, and cannot go. It says why, by `cause` if that is not a matter of reserving.
    pub(super) fn keep_waiting(&mut self, cause: Option<WaitReason>) {
        let header = &self.railway.header;
        let (tick, tick_rate) = (header.tick, u64::from(header.tick_rate));
        let waited = (tick - *self.pilot.wait.stands_since.get_or_insert(tick)) / tick_rate;
        self.pilot.wait.held_up_since.get_or_insert(tick);
        if cause.is_some() && self.pilot.reserved > Micrometres::ZERO && waited >= ASKS {
            // Something has got into its track, so it gives that up and looks for another way.
            self.hold(Micrometres::ZERO, &self.body());
            self.pilot.is_cleared = false;
        }

        let root = self.root_cause();
        let is_for_traffic = matches!(root, RootCause::Traffic | RootCause::Circle(_) | RootCause::Jam);
        if is_for_traffic && !self.is_following() {
            self.pilot.wait.ticks_lost += look_period(self.railway);
        }
        let holds_nothing = self.pilot.reserved == Micrometres::ZERO;
        let is_overdue = match root {
            RootCause::Circle(_) => waited >= ASKS,
            RootCause::Traffic => self.pilot.wait.ticks_lost >= PATIENCE * tick_rate,
            RootCause::Obstacle | RootCause::Jam => waited >= STUCK,
            RootCause::LongStop | RootCause::Route(_) => false,
        };
        self.pilot.wait.needs_way_out = is_overdue && holds_nothing && (cause.is_none() || self.pilot.needs_plan);
        // Track that is kept free for a train with no way out is kept in vain.
        let is_hopeless = self.pilot.wait.failure.is_some() && !matches!(root, RootCause::Traffic);
        let asks = is_for_traffic && waited >= ASKS && holds_nothing && !self.pilot.needs_plan && !is_hopeless;
        let until = if asks { self.pilot.hindered_at + HEADWAY } else { Micrometres::ZERO };
        self.signalling.wanted.set(Owner::Train(self.id), self.pilot.way.legs(until));

        let Some(reason) = cause.or_else(|| self.pilot.wait.waits_for.map(|it| self.describe(it))) else { return };
        // One that is only shuffled about is as stuck as one that stands.
        let is_stuck =
            waited >= STUCK || self.pilot.wait.ticks_lost >= PATIENCE * tick_rate && self.crowded_by().is_some();
        let (status, reason) = if is_stuck { self.explain(reason, &root) } else { (AutopilotStatus::Waiting, reason) };
        self.report(status, Some(reason));
    }

    /// Whether it waits for a train that is going its own way, and so gets on when that does.
    fn is_following(&self) -> bool {
        let Some(Hindrance::By(Owner::Train(other))) = self.pilot.wait.waits_for else { return false };
        let next = self.pilot.way.legs(self.pilot.hindered_at + Micrometres(1)).last();
        next.zip(self.signalling.leading_end_of(other)).is_some_and(|(next, leading)| {
            let body = TrainBody::of(&self.railway.trains[other], leading);
            body.legs().any(|leg| (leg.edge, leg.is_a_to_b) == (next.edge, next.is_a_to_b))
        })
    }

    fn describe(&self, hindrance: Hindrance) -> WaitReason {
        let railway = &*self.railway;
        let (by, detail) = match hindrance {
            Hindrance::By(by) => (railway.owner_id(by).into(), format!("{} is in the way", railway.owner_label(by))),
            Hindrance::Turn(other) if other == self.id => {
                return WaitReason::new(None, "other trains are making way for it".into());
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
    }

    /// For a train that has stood for long: whether it is deadlocked, and what would free it.
    fn explain(&self, mut reason: WaitReason, root: &RootCause) -> (AutopilotStatus, WaitReason) {
        let (trains, failure) = (&self.railway.trains, self.pilot.wait.failure.as_ref());
        let own = self.train().consist.label();
        reason.remedy = match *root {
            RootCause::Route(route) => {
                let route = self.railway.owner_id(route).to_owned();
                Some(Remedy::new(RemedyKind::CancelRoute, route, vec![self.train().id().to_owned()]))
            }
            RootCause::Traffic | RootCause::LongStop if self.crowded_by().is_none() => None,
            _ => failure.and_then(|failure| failure.remedy.clone()),
        };
        match root {
            RootCause::Circle(circle) if failure.is_some() && !circle.is_empty() => {
                let names = circle.iter().take(TRAINS_NAMED).map(|&other| trains[other].consist.label());
                let names = Vec::from_iter(names.chain((circle.len() > TRAINS_NAMED).then_some("others in turn")));
                let others = names.join(", which waits for ");
                reason.detail = format!("{own} waits for {others}, which waits for {own}; none can make way");
                (AutopilotStatus::Deadlocked, reason)
            }
            _ => {
                let Some(other) = self.crowded_by() else { return (AutopilotStatus::Waiting, reason) };
                reason.detail =
                    format!("{own} has no room to reach its stop while {} runs as it does", other.consist.label());
                (AutopilotStatus::Deadlocked, reason)
            }
        }
    }

    /// The train that drives itself, and that a search has found no room to get past.
    fn crowded_by(&self) -> Option<&Train> {
        let id = self.railway.trains.find(self.pilot.wait.failure.as_ref()?.crowded_by()?).ok()?;
        Some(&self.railway.trains[id]).filter(|train| train.drives_itself())
    }

    pub(super) fn report(&mut self, status: AutopilotStatus, waiting: Option<WaitReason>) {
        if (self.progress().status, &self.progress().waiting) != (status, &waiting) {
            self.railway.change_progress(self.id, |progress| (progress.status, progress.waiting) = (status, waiting));
            self.stay_awake();
        }
    }
}
