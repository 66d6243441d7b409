//! Trains that wait, and how each is sure of its turn.
//!
//! After a short wait a train *asks* for the track that it needs, and trains that have been held up for less keep off that.
//! After a long one, or when it waits for itself by way of others, it *demands* it: they have to get off it too, and may
//! demand track for doing so in its name. If that leads nowhere, it lets another go first. Only then is it a deadlock.

use highball_protocol::{limits, signalling::AutopilotStatus};

use super::{
    pilot::{Hindrance, Pilot, Rank, Want},
    planning::Penalties,
    reserving::{HEADWAY, is_fair_detour},
};
use crate::{
    movers::TrainId,
    railway::{Owner, Railway, RailwayView},
    signalling::{Signalling, track_ahead::beside, way::TrainBody},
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
enum Root {
    /// It will pass by itself.
    Traffic,
    /// A member, a route, or a long stop.
    Lasting,
    /// These, in order, and then the train itself.
    Circle(Vec<TrainId>),
    /// A circle of others.
    Jam,
}

impl Signalling {
    fn root(&self, railway: &Railway, id: TrainId, pilot: &Pilot, by_pushes: bool) -> Root {
        let (mut line, mut wait) = (Vec::new(), &pilot.wait);
        while line.len() < limits::DEADLOCK_TRAINS {
            let next = match (wait.pushes.filter(|_| by_pushes), wait.waits_for) {
                (Some(next), _) | (_, Some(Hindrance::By(Owner::Train(next)) | Hindrance::Turn(next))) => next,
                _ => return Root::Lasting,
            };
            wait = match self.pilot(next) {
                _ if next == id => return Root::Circle(line),
                _ if line.contains(&next) => break,
                Some(pilot) if pilot.wait.stands_since.is_some() => &pilot.wait,
                _ if self.is_parked(railway, next) || self.dwell_left(railway, next) > LONG_DWELL => {
                    return Root::Lasting;
                }
                _ => return Root::Traffic,
            };
            line.push(next);
        }
        Root::Jam
    }

    /// The first in rank of the trains that come before this one, and want track that some legs take up or foul.
    pub(super) fn first_to_want(
        &self,
        railway: &Railway,
        id: TrainId,
        rank: Rank,
        legs: impl Iterator<Item = Leg>,
        only_demands: bool,
    ) -> Option<(Rank, TrainId)> {
        let near = legs.flat_map(|leg| beside(railway, leg).chain([(Micrometres::ZERO, leg.edge, leg.part)]));
        let owners = near.flat_map(|(_, edge, part)| self.wanted.over(edge, part));
        let wants = owners.filter_map(|(_, owner)| {
            let Owner::Train(other) = owner else { return None };
            let want = self.pilot(other)?.wait.want.filter(|want| other != id && (want.is_demand || !only_demands))?;
            Some((want.rank, other))
        });
        let order = |&(rank, train): &(Rank, TrainId)| (rank, railway.trains[train].id());
        wants.min_by_key(order).filter(|first| order(first) < order(&(rank, id)))
    }

    /// Whose way a train is in, where it will stand.
    pub(super) fn in_way_of(
        &self,
        railway: &Railway,
        id: TrainId,
        pilot: &Pilot,
        only_demands: bool,
    ) -> Option<(Rank, TrainId)> {
        self.first_to_want(
            railway,
            id,
            pilot.wait.own_rank(),
            self.berths.of(Owner::Train(id)).iter().copied(),
            only_demands,
        )
    }

    /// Its own, or that of the demand that it is making way for.
    pub(super) fn rank(&self, railway: &Railway, id: TrainId, pilot: &Pilot) -> Rank {
        let inherited = self
            .in_way_of(railway, id, pilot, true)
            .map(|(rank, _)| Rank { depth: rank.depth.saturating_add(1), ..rank });
        inherited.unwrap_or(pilot.wait.own_rank())
    }

    pub(super) fn want(
        &mut self,
        id: TrainId,
        pilot: &mut Pilot,
        want: Option<Want>,
        legs: impl IntoIterator<Item = Leg>,
    ) {
        pilot.wait.want = want;
        self.wanted.set(Owner::Train(id), legs);
    }

    /// For a train that stands, and cannot go. It says why, by `cause` if that is not a matter of reserving.
    pub(super) fn keep_waiting(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        pilot: &mut Pilot,
        cause: Option<(Option<String>, String)>,
    ) {
        let tick = railway.header.tick;
        pilot.wait.stands_since.get_or_insert(tick);
        pilot.wait.held_up_since.get_or_insert(tick);
        let waited = seconds_since(railway, pilot.wait.stands_since);
        if cause.is_some() && pilot.reserved > Micrometres::ZERO && waited >= ASKS {
            // Something has got into its track, so it gives that up and looks for another way.
            self.hold(railway, id, pilot, Micrometres::ZERO, &TrainBody::of(&railway.trains[id], pilot.leading));
            pilot.is_cleared = false;
        }
        if pilot.reserved == Micrometres::ZERO && !pilot.needs_plan {
            if self.in_way_of(railway, id, pilot, true).is_none() {
                self.press(railway, id, pilot, waited);
            } else if self.make_way(railway, id, pilot) {
                return self.stay_awake(railway);
            }
        }
        self.say_why(railway, id, pilot, cause);
    }

    fn press(&mut self, railway: &Railway, id: TrainId, pilot: &mut Pilot, waited: u64) {
        let (root, tick) = (self.root(railway, id, pilot, true), railway.header.tick);
        let is_stuck = matches!(root, Root::Circle(_) | Root::Jam);
        let wait = &mut pilot.wait;
        wait.pushes = None;
        if waited < ASKS || matches!(root, Root::Lasting) {
            wait.in_vain_since = None;
            return self.want(id, pilot, None, []);
        }
        let is_demand = wait.has_demanded || waited >= DEMANDS || matches!(root, Root::Circle(_));
        let is_first_demand = is_demand && !wait.want.is_some_and(|want| want.is_demand);
        wait.has_demanded = is_demand;
        wait.in_vain_since = (is_demand && is_stuck).then(|| wait.in_vain_since.unwrap_or(tick));
        if seconds_since(railway, pilot.wait.in_vain_since) >= GIVES_UP {
            (pilot.wait.held_up_since, pilot.wait.in_vain_since) = (Some(tick), None);
        }
        if is_first_demand
            && let Ok(plan) = self.replan(railway, id, pilot, Penalties::Traffic(&[]))
            && is_fair_detour(&pilot.way, &plan.way)
        {
            self.adopt_plan(id, pilot, plan);
        }
        let until = if is_demand { self.demanded(railway, id, pilot) } else { pilot.hindered_at + HEADWAY };
        let (want, legs) = (Want { rank: pilot.wait.own_rank(), is_demand }, Vec::from_iter(pilot.way.legs(until)));
        self.want(id, pilot, Some(want), legs);
    }

    fn say_why(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        pilot: &Pilot,
        cause: Option<(Option<String>, String)>,
    ) {
        let by = pilot.wait.waits_for.map(|hindrance| match hindrance {
            Hindrance::By(owner) => {
                (railway.owner_id(owner).to_owned(), format!("{} is in the way", railway.owner_label(owner)))
            }
            Hindrance::Turn(other) => (
                railway.trains[other].id().to_owned(),
                format!("it is the turn of {}", railway.owner_label(Owner::Train(other))),
            ),
            Hindrance::Lock(piece) => {
                (railway.track[piece].switch_id(), format!("{} cannot be set", railway.switch_label(piece)))
            }
        });
        let Some((by, detail)) = cause.or(by.map(|(by, detail)| (Some(by), detail))) else { return };
        let has_tried = |pilot: &Pilot| seconds_since(railway, pilot.wait.stands_since) >= DEADLOCKED;
        match has_tried(pilot).then(|| self.root(railway, id, pilot, false)) {
            Some(Root::Circle(circle)) if circle.iter().all(|&other| self.pilot(other).is_some_and(has_tried)) => {
                let mut names = Vec::from_iter(
                    circle.iter().take(TRAINS_NAMED).map(|&other| railway.trains[other].consist.label()),
                );
                names.extend((circle.len() > TRAINS_NAMED).then_some("others in turn"));
                let own = railway.trains[id].consist.label();
                let detail = format!(
                    "{own} waits for {}, which waits for {own}; none can make way",
                    names.join(", which waits for ")
                );
                self.report(railway, id, AutopilotStatus::Deadlocked, Some((by, detail)));
            }
            _ => self.report(railway, id, AutopilotStatus::Waiting, Some((by, detail))),
        }
    }
}

fn seconds_since(railway: &Railway, tick: Option<u64>) -> u64 {
    tick.map_or(0, |since| (railway.header.tick - since) / u64::from(railway.header.tick_rate))
}
