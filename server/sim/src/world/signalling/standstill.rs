//! Trains that wait, and how each is sure of its turn.
//!
//! After a short wait a train *asks* for the track that it needs, and trains that have been held up for less keep off that.
//! After a long one, or when it waits for itself by way of others, it *demands* it: they have to get off it too, and may
//! demand track for doing so in its name. If that leads nowhere, it lets another go first. Only then is it a deadlock.

use highball_protocol::{limits, signalling::AutopilotStatus};

use super::{
    Pilot,
    claims::Owner,
    planning::Tolls,
    reserving::{HEADWAY, Hindrance, is_fair_detour},
    way::Body,
};
use crate::{
    train::{Leg, TrainId},
    units::Micrometres,
    world::World,
};

/// The seconds of waiting after which it asks; demands; lets another go first; and is called deadlocked.
const ASKS: u64 = 5;
const DEMANDS: u64 = 30;
const GIVES_UP: u64 = 20;
const DEADLOCKED: u64 = 60;
/// A train that will dwell for longer is not worth holding others up for.
const LONG_DWELL: f64 = 20.0;
const TRAINS_NAMED: usize = 6;

/// The less comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// The tick at which the train was first held up on its way to its next stop.
    since: u64,
    /// Through how many trains the rank has been passed on.
    pub(super) depth: u8,
}

/// A train's claim on the track that it wants.
#[derive(Clone, Copy)]
pub(super) struct Want {
    pub(super) rank: Rank,
    pub(super) is_demand: bool,
}

/// How a train is faring.
#[derive(Default)]
pub(super) struct Patience {
    pub(super) waits_for: Option<Hindrance>,
    /// A train that has to move before this one can make way.
    pub(super) pushes: Option<TrainId>,
    pub(super) want: Option<Want>,
    /// Whether it has had to demand its way since its last stop.
    pub(super) is_starving: bool,
    /// Ticks.
    pub(super) held_up_since: Option<u64>,
    pub(super) stands_since: Option<u64>,
    in_vain_since: Option<u64>,
    pub(super) next_escape: u64,
}

impl Patience {
    /// It has got under way, and keeps its rank until its next stop.
    pub(super) fn relieve(&mut self) {
        *self = Self { held_up_since: self.held_up_since, is_starving: self.is_starving, ..Self::default() };
    }

    fn own_rank(&self) -> Rank {
        Rank { since: self.held_up_since.unwrap_or(u64::MAX), depth: 0 }
    }
}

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

impl World {
    fn seconds_since(&self, tick: Option<u64>) -> u64 {
        tick.map_or(0, |since| (self.header.tick - since) / u64::from(self.header.tick_rate))
    }

    fn root(&self, id: TrainId, pilot: &Pilot, by_pushes: bool) -> Root {
        let (mut line, mut patience) = (Vec::new(), &pilot.patience);
        while line.len() < limits::DEADLOCK_TRAINS {
            let next = match (patience.pushes.filter(|_| by_pushes), patience.waits_for) {
                (Some(next), _) | (_, Some(Hindrance::By(Owner::Train(next)) | Hindrance::Turn(next))) => next,
                _ => return Root::Lasting,
            };
            patience = match self.pilot(next) {
                _ if next == id => return Root::Circle(line),
                _ if line.contains(&next) => break,
                Some(pilot) if pilot.patience.stands_since.is_some() => &pilot.patience,
                _ if self.is_parked(next) || self.dwell_left(next) > LONG_DWELL => return Root::Lasting,
                _ => return Root::Traffic,
            };
            line.push(next);
        }
        Root::Jam
    }

    /// The first in rank of the trains that come before this one, and want track that some legs take up or foul.
    pub(super) fn first_to_want(
        &self,
        id: TrainId,
        rank: Rank,
        legs: impl Iterator<Item = Leg>,
        only_demands: bool,
    ) -> Option<(Rank, TrainId)> {
        let near = legs.flat_map(|leg| self.beside(leg).chain([(Micrometres::ZERO, leg.edge, leg.part)]));
        let owners = near.flat_map(|(_, edge, part)| self.signalling.wanted.over(edge, part));
        let wants = owners.filter_map(|(_, owner)| {
            let Owner::Train(other) = owner else { return None };
            let want =
                self.pilot(other)?.patience.want.filter(|want| other != id && (want.is_demand || !only_demands))?;
            Some((want.rank, other))
        });
        let order = |&(rank, train): &(Rank, TrainId)| (rank, self.trains[train.0].id());
        wants.min_by_key(order).filter(|first| order(first) < order(&(rank, id)))
    }

    /// Whose way a train is in, where it will stand.
    pub(super) fn in_way_of(&self, id: TrainId, pilot: &Pilot, only_demands: bool) -> Option<(Rank, TrainId)> {
        self.first_to_want(
            id,
            pilot.patience.own_rank(),
            self.signalling.berths.of(Owner::Train(id)).iter().copied(),
            only_demands,
        )
    }

    /// Its own, or that of the demand that it is making way for.
    pub(super) fn rank(&self, id: TrainId, pilot: &Pilot) -> Rank {
        let inherited =
            self.in_way_of(id, pilot, true).map(|(rank, _)| Rank { depth: rank.depth.saturating_add(1), ..rank });
        inherited.unwrap_or(pilot.patience.own_rank())
    }

    pub(super) fn want(
        &mut self,
        id: TrainId,
        pilot: &mut Pilot,
        want: Option<Want>,
        legs: impl IntoIterator<Item = Leg>,
    ) {
        pilot.patience.want = want;
        self.signalling.wanted.set(Owner::Train(id), legs);
    }

    /// For a train that stands, and cannot go. It says why, by `cause` if that is not a matter of reserving.
    pub(super) fn wait(&mut self, id: TrainId, pilot: &mut Pilot, cause: Option<(Option<String>, String)>) {
        let tick = self.header.tick;
        pilot.patience.stands_since.get_or_insert(tick);
        pilot.patience.held_up_since.get_or_insert(tick);
        let waited = self.seconds_since(pilot.patience.stands_since);
        if cause.is_some() && pilot.reserved > Micrometres::ZERO && waited >= ASKS {
            // Something has got into its track, so it gives that up and looks for another way.
            self.hold(id, pilot, Micrometres::ZERO, &Body::of(&self.trains[id.0], pilot.leading));
            pilot.is_cleared = false;
        }
        if pilot.reserved == Micrometres::ZERO && !pilot.needs_plan {
            if self.in_way_of(id, pilot, true).is_none() {
                self.press(id, pilot, waited);
            } else if self.make_way(id, pilot) {
                return self.stir_signalling();
            }
        }
        self.say_why(id, pilot, cause);
    }

    fn press(&mut self, id: TrainId, pilot: &mut Pilot, waited: u64) {
        let (root, tick) = (self.root(id, pilot, true), self.header.tick);
        let is_stuck = matches!(root, Root::Circle(_) | Root::Jam);
        let patience = &mut pilot.patience;
        patience.pushes = None;
        if waited < ASKS || matches!(root, Root::Lasting) {
            patience.in_vain_since = None;
            return self.want(id, pilot, None, []);
        }
        let is_demand = patience.is_starving || waited >= DEMANDS || matches!(root, Root::Circle(_));
        let is_first_demand = is_demand && !patience.want.is_some_and(|want| want.is_demand);
        patience.is_starving = is_demand;
        patience.in_vain_since = (is_demand && is_stuck).then(|| patience.in_vain_since.unwrap_or(tick));
        if self.seconds_since(pilot.patience.in_vain_since) >= GIVES_UP {
            (pilot.patience.held_up_since, pilot.patience.in_vain_since) = (Some(tick), None);
        }
        if is_first_demand
            && let Ok(plan) = self.replan(id, pilot, Tolls::Traffic(&[]))
            && is_fair_detour(&pilot.way, &plan.way)
        {
            self.adopt_plan(id, pilot, plan);
        }
        let until = if is_demand { self.demanded(id, pilot) } else { pilot.hindered_at + HEADWAY };
        let (want, legs) = (Want { rank: pilot.patience.own_rank(), is_demand }, Vec::from_iter(pilot.way.legs(until)));
        self.want(id, pilot, Some(want), legs);
    }

    fn say_why(&mut self, id: TrainId, pilot: &Pilot, cause: Option<(Option<String>, String)>) {
        let by = pilot.patience.waits_for.map(|hindrance| match hindrance {
            Hindrance::By(owner) => {
                (self.owner_id(owner).to_owned(), format!("{} is in the way", self.owner_label(owner)))
            }
            Hindrance::Turn(other) => (
                self.trains[other.0].id().to_owned(),
                format!("it is the turn of {}", self.owner_label(Owner::Train(other))),
            ),
            Hindrance::Lock(piece) => {
                (self.track[piece].switch_id(), format!("{} cannot be set", self.switch_label(piece)))
            }
        });
        let Some((by, detail)) = cause.or(by.map(|(by, detail)| (Some(by), detail))) else { return };
        let has_tried = |pilot: &Pilot| self.seconds_since(pilot.patience.stands_since) >= DEADLOCKED;
        match has_tried(pilot).then(|| self.root(id, pilot, false)) {
            Some(Root::Circle(circle)) if circle.iter().all(|&other| self.pilot(other).is_some_and(has_tried)) => {
                let mut names =
                    Vec::from_iter(circle.iter().take(TRAINS_NAMED).map(|other| self.trains[other.0].consist.label()));
                names.extend((circle.len() > TRAINS_NAMED).then_some("others in turn"));
                let own = self.trains[id.0].consist.label();
                let detail = format!(
                    "{own} waits for {}, which waits for {own}; none can make way",
                    names.join(", which waits for ")
                );
                self.report(id, AutopilotStatus::Deadlocked, Some((by, detail)));
            }
            _ => self.report(id, AutopilotStatus::Waiting, Some((by, detail))),
        }
    }
}
