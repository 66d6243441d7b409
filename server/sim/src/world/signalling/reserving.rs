//! Reserves more of a train's way: all the track up to its next berth, or none of it.

use highball_protocol::{Problem, signalling::AutopilotStatus};
use smallvec::SmallVec;

use super::{
    Pilot,
    claims::Owner,
    planning::{OPPOSED_TOLL, Plan, STEPS_PLANNED, Tolls},
    standstill::Rank,
    way::{Body, Halt, Step, Way},
};
use crate::{
    track::{EdgeId, PieceId},
    train::{End, Leg, TrainId},
    units::Micrometres,
    world::World,
};

/// What a waiting train leaves before a signal or a junction, and before the train ahead.
const STAND_OFF: Micrometres = Micrometres::metres(3);
pub(super) const HEADWAY: Micrometres = Micrometres::metres(8);
/// A train that passes a signal goes on to the next, unless that is further than this.
pub(super) const LONGEST_BLOCK: Micrometres = Micrometres::metres(1_000);
/// Less is not worth setting off for.
const LEAST_GAIN: Micrometres = Micrometres::metres(2);
const DETOUR_SECONDS: u64 = 2;

/// What a train waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hindrance {
    By(Owner),
    /// A train that has waited longer.
    Turn(TrainId),
    Lock(PieceId),
}

/// What a train heeds in choosing a berth.
#[derive(Clone, Copy)]
struct Manners {
    rank: Rank,
    /// A train that is in another's way does best to get out of it, and so takes no turns.
    takes_turns: bool,
    /// It waits between signals too.
    is_pressed: bool,
    /// It goes to its next stop even if it is in the way there. Only one that can reverse could be sent back again.
    insists: bool,
    /// It looks past what is in the way, for what to demand.
    is_blind: bool,
}

/// How far a train could reserve.
pub(super) struct Reach {
    /// From its leading buffer, and how it would stand there.
    berth: Option<(Micrometres, Body)>,
    /// Nothing if it has got all that it needs.
    hindrance: Option<(Micrometres, Hindrance)>,
}

impl World {
    /// Goes along a way from the end of what is reserved, to the first berth beyond what the train needs.
    fn reach(&self, id: TrainId, pilot: &Pilot, way: &Way, needed: Micrometres, manners: Manners) -> Reach {
        let (mut body, mut berth) = (Body::of(&self.trains[id.0], pilot.leading), None);
        let (mut signal, mut was_plain) = (None::<Micrometres>, false);
        let objector =
            |body: &Body| self.first_to_want(id, manners.rank, body.legs(), true).filter(|_| !manners.is_blind);
        for (index, (from, step)) in way.measured().enumerate() {
            let (end, onward) = (from + step.leg.length(), way.0.range(index + 1..).copied());
            if end < pilot.reserved || end == pilot.reserved && step.halt.is_none() {
                body.follow(step);
                continue;
            }
            let skipped = (pilot.reserved - from).max(Micrometres::ZERO);
            let (start, leg) = (from + skipped, step.leg.grown(End::Rear, -skipped));
            body.advance(step.leg.first(skipped));
            let hindrance = self.hinders(id, leg, manners);

            for (distance, is_signal) in self.waiting_places(leg, needed - start, was_plain, hindrance.map(|it| it.0)) {
                let is_in_block =
                    signal.is_some_and(|signal| start + distance - signal < LONGEST_BLOCK) && !manners.is_pressed;
                if (is_signal || !is_in_block) && start + distance >= pilot.reserved + LEAST_GAIN {
                    let (mut there, rest) = (body.clone(), Step { leg: leg.grown(End::Rear, -distance), ..step });
                    there.advance(leg.first(distance));
                    if objector(&there).is_none() && self.can_wait(id, &there, [rest].into_iter().chain(onward.clone()))
                    {
                        berth = Some((start + distance, there));
                        if start + distance >= needed {
                            return Reach { berth, hindrance: None };
                        }
                    }
                }
                signal = if is_signal { Some(start + distance) } else { signal };
            }
            if let Some((distance, hindrance)) = hindrance {
                return Reach { berth, hindrance: Some((start + distance, hindrance)) };
            }

            body.follow(Step { leg, ..step });
            was_plain = self.track.piece_of(leg.edge).is_plain() && start < end && end > needed;
            if let Some(halt) = step.halt {
                let (mut there, mut onward) = (body.clone(), onward.peekable());
                if onward
                    .next_if(|next| next.leg.length() == Micrometres::ZERO && next.halt == Some(Halt::Turn))
                    .is_some()
                {
                    there.turn();
                }
                let is_last = onward.peek().is_none();
                match objector(&there) {
                    Some((_, other)) if is_last => {
                        return Reach { berth, hindrance: Some((end, Hindrance::Turn(other))) };
                    }
                    None if is_last || manners.insists && halt != Halt::Turn || self.can_wait(id, &there, onward) => {
                        return Reach { berth: Some((end, there)), hindrance: None };
                    }
                    _ => {}
                }
                signal = None;
            }
        }
        Reach { berth, hindrance: None }
    }

    fn hinders(&self, id: TrainId, leg: Leg, manners: Manners) -> Option<(Micrometres, Hindrance)> {
        if leg.length() == Micrometres::ZERO || manners.is_blind {
            return None;
        }
        if !self.is_usable(leg.edge) {
            return Some((Micrometres::ZERO, Hindrance::Lock(self.track[leg.edge].piece)));
        }
        let found = self
            .hindrance(leg, |owner| !matches!(owner, Owner::Train(other) if other == id || self.may_pass(id, other)))
            .map(|(distance, owner)| (distance, Hindrance::By(owner)));
        let first = || self.first_to_want(id, manners.rank, [leg].into_iter(), false).filter(|_| manners.takes_turns);
        found.or_else(|| first().map(|(_, other)| (Micrometres::ZERO, Hindrance::Turn(other))))
    }

    fn manners(&self, id: TrainId, pilot: &Pilot) -> Manners {
        let (rank, is_demanding) = (self.rank(id, pilot), pilot.patience.want.is_some_and(|want| want.is_demand));
        let (takes_turns, is_pressed) = (self.in_way_of(id, pilot, false).is_none(), is_demanding || rank.depth > 0);
        let insists =
            is_demanding && (self.duty(id).schedule.reverse || self.duty(id).status == AutopilotStatus::Deadlocked);
        Manners { rank, takes_turns, is_pressed, insists, is_blind: false }
    }

    /// How much of its way a train needs to get past what hinders it.
    pub(super) fn demanded(&self, id: TrainId, pilot: &Pilot) -> Micrometres {
        let manners = Manners {
            is_blind: true,
            is_pressed: true,
            insists: self.duty(id).schedule.reverse,
            ..self.manners(id, pilot)
        };
        let needed = pilot.hindered_at + self.trains[id.0].consist.length;
        self.reach(id, pilot, &pilot.way, needed, manners).berth.map_or(needed, |(distance, _)| distance)
    }

    /// The distances into a leg at which a train might wait, in order, each with whether a signal stands there. On open
    /// track one place is as good as the next, so only the first that would do is tried.
    fn waiting_places(
        &self,
        leg: Leg,
        needed: Micrometres,
        was_tried: bool,
        free: Option<Micrometres>,
    ) -> SmallVec<[(Micrometres, bool); 4]> {
        let short_of = |distance: Micrometres| (distance - STAND_OFF).max(Micrometres::ZERO);
        let mut places =
            SmallVec::from_iter(self.signalling.signals.along(leg).map(|(distance, _)| (short_of(distance), true)));
        places.extend(self.clearing_points(leg).map(|distance| (short_of(distance), false)));
        if self.track.piece_of(leg.edge).is_plain() {
            let open = Some(needed.max(Micrometres::ZERO)).filter(|&needed| needed < leg.length() && !was_tried);
            let behind = free.map(|free| (free - HEADWAY).max(Micrometres::ZERO));
            let is_clear = |&distance: &Micrometres| {
                self.beside(leg.first(distance + Micrometres(1))).all(|(from, ..)| from == Micrometres::ZERO)
            };
            places.extend(open.into_iter().chain(behind).filter(is_clear).map(|distance| (distance, false)));
        }
        places.retain(|&mut (distance, _)| free.is_none_or(|free| distance <= free));
        places.sort_unstable();
        places
    }

    /// Reserves what it can, by another way if its own is hindered.
    pub(super) fn reserve(&mut self, id: TrainId, pilot: &mut Pilot, needed: Micrometres) {
        let manners = self.manners(id, pilot);
        let mut reach = self.reach(id, pilot, &pilot.way, needed, manners);
        let (tick, rate) = (self.header.tick, u64::from(self.header.tick_rate));
        if reach.hindrance.is_some() && tick >= pilot.next_detour && self.signalling.search_work > 0 {
            pilot.next_detour = tick + DETOUR_SECONDS * rate;
            if let Some((plan, better)) = self.detour(id, pilot, &reach, needed, manners) {
                self.adopt_plan(id, pilot, plan);
                reach = better;
            }
        }

        if let Some((distance, body)) = reach.berth {
            self.hold(id, pilot, distance, &body);
        }
        let (distance, hindrance) = reach.hindrance.unzip();
        (pilot.hindered_at, pilot.patience.waits_for) = (distance.unwrap_or_default(), hindrance);
    }

    pub(super) fn hold(&mut self, id: TrainId, pilot: &mut Pilot, distance: Micrometres, berth: &Body) {
        pilot.reserved = distance;
        pilot.is_cleared = pilot.way.halt_within(distance).is_some();
        self.signalling.held.set(Owner::Train(id), pilot.way.legs(distance));
        self.signalling.berths.set(Owner::Train(id), berth.legs());
    }

    /// First round whatever is in the way. Then also round the track that it has tried, where it may be too long to wait.
    fn detour(
        &mut self,
        id: TrainId,
        pilot: &Pilot,
        reach: &Reach,
        needed: Micrometres,
        manners: Manners,
    ) -> Option<(Plan, Reach)> {
        let (distance, hindrance) = reach.hindrance?;
        let is_lasting = match hindrance {
            Hindrance::By(Owner::Train(other)) => self.is_parked(other),
            other => matches!(other, Hindrance::Lock(_)),
        };
        let is_plain = |edge: &EdgeId| self.track.piece_of(*edge).is_plain();
        let tried = Vec::from_iter(pilot.way.legs(distance).map(|leg| leg.edge).filter(is_plain).take(STEPS_PLANNED));
        for tried in [&[], &tried[..]] {
            let Ok(plan) = self.replan(id, pilot, Tolls::Traffic(tried)) else { break };
            if plan
                .way
                .legs(distance + HEADWAY)
                .map(|leg| leg.edge)
                .eq(pilot.way.legs(distance + HEADWAY).map(|leg| leg.edge))
            {
                continue;
            }
            if !is_lasting && !is_fair_detour(&pilot.way, &plan.way) {
                continue;
            }
            let other = self.reach(id, pilot, &plan.way, needed, manners);
            let gain = |reach: &Reach| reach.berth.as_ref().map(|(distance, _)| *distance);
            if is_lasting || other.berth.is_some() && (other.hindrance.is_none() || gain(&other) > gain(reach)) {
                return Some((plan, other));
            }
        }
        None
    }

    /// A new plan that begins with what is reserved, in which there is no halt.
    pub(super) fn replan(&mut self, id: TrainId, pilot: &Pilot, tolls: Tolls) -> Result<Plan, Problem> {
        let (train, mut work) = (&self.trains[id.0], self.signalling.search_work);
        let (way, mut body) =
            (Way(pilot.way.legs(pilot.reserved).map(Into::into).collect()), Body::of(train, pilot.leading));
        way.0.iter().for_each(|&step| body.follow(step));
        let (mut plan, duty) = (Plan { way, body, stands: pilot.reserved == Micrometres::ZERO }, self.duty(id));
        let planned = self.plan_to(id, duty, duty.next, &mut plan, tolls, &mut work);
        self.plan_on(id, duty, &mut plan, &mut work);
        self.signalling.search_work = work;
        planned.map(|()| plan)
    }

    pub(super) fn adopt_plan(&mut self, id: TrainId, pilot: &mut Pilot, plan: Plan) {
        pilot.way = plan.way;
        self.publish_plan(id, pilot);
    }

    pub(super) fn publish_plan(&mut self, id: TrainId, pilot: &mut Pilot) {
        pilot.published_steps = pilot.way.0.len();
        self.signalling.plans.set(Owner::Train(id), pilot.way.0.iter().take(STEPS_PLANNED).map(|step| step.leg));
    }
}

/// Traffic will pass, so it is not worth going far round, or setting back.
pub(super) fn is_fair_detour(old: &Way, new: &Way) -> bool {
    let ((old_length, old_turns), (length, turns)) = (old.to_stop(), new.to_stop());
    turns <= old_turns && length <= old_length + OPPOSED_TOLL
}
