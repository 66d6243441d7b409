//! The trains that a search for a way out may move, and where they would stand after some moves.

use std::{cell::Cell, sync::Arc};

use highball_protocol::End;

use crate::{
    movers::TrainId,
    railway::{Claims, Owner, Railway, ScheduleProgress},
    signalling::{
        Signalling,
        autopilot::{
            planning::{Penalties, Plan, Planner},
            waiting::is_at_long_stop,
        },
        hindrances::claimants,
        search::{OPPOSED_PENALTY, PARKED_PENALTY, QUEUE_PENALTY},
        track_ahead::is_usable_edge,
        way::{TrainBody, Way},
    },
    track::{Leg, Place},
    units::Micrometres,
};

/// The index of the stuck train among the members.
pub(super) const STUCK: usize = 0;

/// What a search supposes that a dispatcher would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Concession {
    None,
    /// Unlock any switch, and have any train moved.
    Help,
    /// Let every train reverse.
    Reversing,
    /// Take one of the members off the track.
    Without(TrainId),
}

/// A train that a search takes into account.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) id: TrainId,
    /// Where it stands once it has used the track that it holds.
    pub(super) berth: TrainBody,
    /// A parked train does not, nor a robot's, one with an order, or one at a long stop.
    pub(super) makes_way: bool,
    pub(super) may_reverse: bool,
}

impl Member {
    /// Nothing for a train that is under way and cannot be held.
    pub(super) fn of(signalling: &Signalling, railway: &Railway, id: TrainId) -> Option<Self> {
        let train = &railway.trains[id];
        let Some(pilot) = signalling.pilot(id) else {
            let berth = TrainBody::of(train, End::Front);
            return signalling.is_parked(railway, id).then_some(Self {
                id,
                berth,
                makes_way: false,
                may_reverse: true,
            });
        };
        let is_at_long_stop = is_at_long_stop(railway, id);
        let makes_way = !(train.is_run_by_robot() || signalling.orders.of(train).is_some() || is_at_long_stop);
        let stays = pilot.wait.stands_since.is_some() || is_at_long_stop || signalling.is_held_by_order(id);
        let berth = match pilot.reserved {
            Micrometres::ZERO => TrainBody::of(train, pilot.leading),
            _ => TrainBody::over(signalling.berths.of(Owner::Train(id)).iter().copied()),
        };
        (makes_way || stays).then_some(Self { id, berth, makes_way, may_reverse: train.progress().schedule.reverse })
    }
}

/// One train's run, while the others stand.
#[derive(Clone)]
pub(super) struct Move {
    pub(super) train: TrainId,
    /// The end that its way begins at.
    pub(super) from: Place,
    pub(super) way: Way,
    pub(super) berth: TrainBody,
}

impl Move {
    pub(super) fn track_used(&self, railway: &Railway) -> impl Iterator<Item = Leg> {
        self.way.track_used(railway.trains[self.train].consist.length)
    }
}

pub(super) struct Arrangement<'a> {
    pub(super) signalling: &'a Signalling,
    pub(super) railway: &'a Railway,
    pub(super) concession: Concession,
    pub(super) members: &'a [Member],
    /// By member; and the same by track.
    pub(super) bodies: &'a [&'a TrainBody],
    pub(super) standing: &'a Claims,
    pub(super) work: &'a Cell<i64>,
}

impl Arrangement<'_> {
    pub(super) fn can_move(&self, member: usize) -> bool {
        let Member { id, makes_way, .. } = self.members[member];
        (makes_way || self.concession == Concession::Help) && self.concession != Concession::Without(id)
    }

    pub(super) fn may_reverse(&self, member: usize) -> bool {
        self.members[member].may_reverse || self.concession == Concession::Reversing && self.members[member].makes_way
    }

    fn index_of(&self, owner: Owner) -> Option<usize> {
        self.members.iter().position(|member| Owner::Train(member.id) == owner)
    }

    /// The other members that are in one's way on a leg, each with how far into the leg.
    pub(super) fn others_on(&self, member: usize, leg: Leg) -> impl Iterator<Item = (Micrometres, usize)> {
        let found = claimants(self.railway, self.standing, leg);
        found.filter_map(move |(distance, owner)| Some((distance, self.index_of(owner).filter(|&it| it != member)?)))
    }

    /// Those that are in the way of a move, in order.
    pub(super) fn blockers(&self, member: usize, run: &Move) -> Vec<usize> {
        let mut blockers = Vec::new();
        for leg in run.track_used(self.railway) {
            let mut found = Vec::from_iter(self.others_on(member, leg));
            found.sort_unstable();
            for (_, other) in found {
                if !blockers.contains(&other) {
                    blockers.push(other);
                }
            }
        }
        blockers
    }

    /// How far into a leg the first parked train is that is not a member.
    pub(super) fn distance_to_parked(&self, leg: Leg) -> Option<Micrometres> {
        let is_parked = |owner| matches!(owner, Owner::Train(id) if self.signalling.is_parked(self.railway, id));
        let counts = |owner| is_parked(owner) && self.index_of(owner).is_none();
        Some(self.signalling.first_hindrance(self.railway, leg, counts)?.0)
    }

    /// What a leg costs a member beyond its length. If it `passes`, it supposes that those who can will make way.
    pub(super) fn penalty(&self, member: usize, leg: Leg, passes: bool) -> Option<Micrometres> {
        let mut penalty = Micrometres::ZERO;
        let with_help = || (self.concession == Concession::Help).then_some(PARKED_PENALTY);
        if !is_usable_edge(self.railway, leg.edge) {
            penalty += with_help()?;
        }
        for (_, other) in self.others_on(member, leg) {
            penalty = penalty.max((passes && self.can_move(other)).then_some(OPPOSED_PENALTY)?);
        }
        let is_outsider = |owner| self.index_of(owner).is_none();
        if leg.length() > Micrometres::ZERO && self.signalling.first_hindrance(self.railway, leg, is_outsider).is_some()
        {
            penalty += self.distance_to_parked(leg).map_or(Some(QUEUE_PENALTY), |_| with_help())?;
        }
        Some(penalty)
    }

    fn with_planner<T>(&self, member: usize, progress: &ScheduleProgress, work: impl FnOnce(&Planner) -> T) -> T {
        let mut progress = progress.clone();
        if self.may_reverse(member) != progress.schedule.reverse {
            Arc::make_mut(&mut progress.schedule).reverse = true;
        }
        let planner = Planner::new(self.signalling, self.railway, self.members[member].id, &progress, self.work.get());
        let outcome = work(&planner);
        self.work.set(planner.work.get());
        outcome
    }

    /// The stuck train's best way to its next stop. One that cannot be sent back from there needs its way on, too.
    pub(super) fn journey(&self) -> Option<Move> {
        let (id, body) = (self.members[STUCK].id, self.bodies[STUCK]);
        let (progress, mut plan) = (self.railway.trains[id].progress(), Plan::standing(body.clone()));
        let penalty = |leg| self.penalty(STUCK, leg, true);
        if progress.is_robots {
            // Other robots count on a robot's keeping to its way.
            let pilot = self
                .signalling
                .pilot(id)
                .filter(|it| !it.needs_plan && body.head() == self.members[STUCK].berth.head())?;
            plan.way = Way(pilot.way.steps_to_stop().collect());
            plan.way.0.iter().try_for_each(|step| penalty(step.leg).map(drop))?;
        } else {
            self.with_planner(STUCK, progress, |planner| {
                planner.plan_to_next(&mut plan, Penalties::Given(&penalty)).ok()?;
                if self.may_reverse(STUCK) {
                    Some(())
                } else {
                    planner.plan_past_next(&mut plan, Penalties::Given(&penalty)).ok()
                }
            })?;
        }
        self.work.set(self.work.get() - plan.way.0.len() as i64);
        Some(Move { train: id, from: body.head(), way: plan.way, berth: plan.body })
    }

    /// A train that may not reverse could be sent where it would never get out again.
    pub(super) fn can_go_on_from(&self, member: usize, berth: &TrainBody) -> bool {
        let progress = self.railway.trains[self.members[member].id].autopilot.as_ref();
        progress.filter(|_| !self.may_reverse(member)).is_none_or(|progress| {
            let mut plan = Plan::standing(berth.clone());
            self.with_planner(member, progress, |planner| planner.plan_to_next(&mut plan, Penalties::None).is_ok())
        })
    }
}
