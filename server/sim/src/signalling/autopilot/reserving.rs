//! Reserves more of a train's way: all the track up to its next berth, or none of it.

use highball_protocol::{End, Problem};
use smallvec::SmallVec;

use super::{
    Piloting,
    pilot::Hindrance,
    planning::{Penalties, Plan, STEPS_PLANNED},
};
use crate::{
    railway::Owner,
    signalling::{
        search::OPPOSED_PENALTY,
        track_ahead::{LONGEST_BLOCK, beside, clearing_points, is_usable_edge},
        turntables::aboard,
        way::{Halt, TrainBody, Way, WayStep},
    },
    track::{EdgeId, Leg},
    units::Micrometres,
};

/// What a waiting train leaves before a signal or a junction, and before the train ahead.
const STAND_OFF: Micrometres = Micrometres::metres(3);
pub(super) const HEADWAY: Micrometres = Micrometres::metres(8);
/// Less is not worth setting off for.
const LEAST_GAIN: Micrometres = Micrometres::metres(2);
const DETOUR_SECONDS: u64 = 2;

/// How far a train could reserve.
struct Reach {
    /// From its leading buffer, and how it would stand there.
    berth: Option<(Micrometres, TrainBody)>,
    /// Nothing if it has got all that it needs.
    hindrance: Option<(Micrometres, Hindrance)>,
}

impl Piloting<'_, '_> {
    /// Goes along a way from the end of what is reserved, to the first berth beyond what the train needs.
    fn reach(&self, way: &Way, needed: Micrometres, takes_turns: bool) -> Reach {
        let (mut body, mut berth) = (self.body(), None);
        let (mut signal, mut was_plain) = (None::<Micrometres>, false);
        for (index, (from, step)) in way.measured().enumerate() {
            let (end, onward) = (from + step.leg.length(), way.0.range(index + 1..).copied());
            if end < self.pilot.reserved || end == self.pilot.reserved && step.halt.is_none() {
                body.follow(step);
                continue;
            }
            let skipped = (self.pilot.reserved - from).max(Micrometres::ZERO);
            let (start, leg) = (from + skipped, step.leg.grown(End::Rear, -skipped));
            body.advance(step.leg.first(skipped));
            let hindrance = self.hinders(leg, takes_turns);

            for (distance, is_signal) in self.waiting_places(leg, needed - start, was_plain, hindrance.map(|it| it.0)) {
                let is_in_block = signal.is_some_and(|signal| start + distance - signal < LONGEST_BLOCK);
                if (is_signal || !is_in_block) && start + distance >= self.pilot.reserved + LEAST_GAIN {
                    let (mut there, rest) = (body.clone(), WayStep { leg: leg.grown(End::Rear, -distance), ..step });
                    there.advance(leg.first(distance));
                    if self.can_wait(&there, [rest].into_iter().chain(onward.clone())) {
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

            body.follow(WayStep { leg, ..step });
            was_plain = self.railway.track.piece_of(leg.edge).is_plain() && start < end && end > needed;
            if let Some(halt) = step.halt {
                let (mut there, mut onward) = (body.clone(), onward.peekable());
                if onward.next_if(|next| next.halt_at_start() == Some(Halt::Turn)).is_some() {
                    there.turn();
                }
                let is_last = onward.peek().is_none() || halt == Halt::Limit;
                if let Halt::Ride(to) = halt {
                    if let Some((_, hindrance)) = self.hinders(aboard(to, self.train().consist.length), takes_turns) {
                        return Reach { berth, hindrance: Some((end, hindrance)) };
                    }
                } else if is_last || self.can_wait(&there, onward) {
                    return Reach { berth: Some((end, there)), hindrance: None };
                }
                signal = None;
            }
        }
        Reach { berth, hindrance: None }
    }

    fn hinders(&self, leg: Leg, takes_turns: bool) -> Option<(Micrometres, Hindrance)> {
        if leg.length() == Micrometres::ZERO {
            return None;
        }
        if !is_usable_edge(self.railway, leg.edge) {
            return Some((Micrometres::ZERO, Hindrance::Lock(self.railway.track[leg.edge].piece)));
        }
        let is_in_way =
            |owner| !matches!(owner, Owner::Train(other) if other == self.id || self.railway.may_pass(self.id, other));
        let found =
            self.signalling.first_hindrance(self.railway, leg, is_in_way).map(|(at, by)| (at, Hindrance::By(by)));
        let kept = self.signalling.way_out.keeps(self.railway, leg).map(|(at, stuck)| (at, Hindrance::Turn(stuck)));
        let first = || self.first_to_want([leg].into_iter()).filter(|_| takes_turns);
        let nearest = found.into_iter().chain(kept).min_by_key(|&(distance, _)| distance);
        nearest.or_else(|| first().map(|other| (Micrometres::ZERO, Hindrance::Turn(other))))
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
        places.extend(clearing_points(self.railway, leg).map(|distance| (short_of(distance), false)));
        if self.railway.track.piece_of(leg.edge).is_plain() {
            let open = Some(needed.max(Micrometres::ZERO)).filter(|&needed| needed < leg.length() && !was_tried);
            let behind = free.map(|free| (free - HEADWAY).max(Micrometres::ZERO));
            let is_clear = |&distance: &Micrometres| {
                beside(self.railway, leg.first(distance + Micrometres(1))).all(|(from, ..)| from == Micrometres::ZERO)
            };
            places.extend(open.into_iter().chain(behind).filter(is_clear).map(|distance| (distance, false)));
        }
        places.retain(|&mut (distance, _)| free.is_none_or(|free| distance <= free));
        places.sort_unstable();
        places
    }

    /// Reserves what it can, by another way if its own is hindered.
    pub(super) fn reserve(&mut self, needed: Micrometres) {
        // A train that is in another's way does best to get out of it, and so takes no turns.
        let takes_turns = self.first_to_want(self.signalling.berths.of(self.owner()).iter().copied()).is_none();
        let mut reach = self.reach(&self.pilot.way, needed, takes_turns);
        let tick = self.railway.header.tick;
        // Other robots count on a robot's keeping to its way.
        let may_detour =
            !self.progress().is_robots && tick >= self.pilot.next_detour && self.signalling.search_work > 0;
        if reach.hindrance.is_some() && may_detour {
            self.pilot.next_detour = self.tick_in(DETOUR_SECONDS);
            if let Some((plan, better)) = self.detour(&reach, needed, takes_turns) {
                self.adopt_way(plan.way);
                reach = better;
            }
        }

        if let Some((distance, body)) = reach.berth {
            self.hold(distance, &body);
        }
        let (distance, hindrance) = reach.hindrance.unzip();
        (self.pilot.hindered_at, self.pilot.wait.waits_for) = (distance.unwrap_or_default(), hindrance);
    }

    pub(super) fn hold(&mut self, distance: Micrometres, berth: &TrainBody) {
        self.pilot.reserved = distance;
        self.pilot.is_cleared = self.pilot.way.halt_within(distance).is_some();
        self.railway.set_reserved(Owner::Train(self.id), self.pilot.way.legs(distance));
        self.signalling.berths.set(Owner::Train(self.id), berth.legs());
    }

    /// First round whatever is in the way. Then also round the track that it has tried, where it may be too long to wait.
    fn detour(&mut self, reach: &Reach, needed: Micrometres, takes_turns: bool) -> Option<(Plan, Reach)> {
        let (distance, hindrance) = reach.hindrance?;
        let is_lasting = match hindrance {
            Hindrance::By(Owner::Train(other)) => self.signalling.is_parked(self.railway, other),
            other => matches!(other, Hindrance::Lock(_)),
        };
        let is_plain = |edge: &EdgeId| self.railway.track.piece_of(*edge).is_plain();
        let tried =
            Vec::from_iter(self.pilot.way.legs(distance).map(|leg| leg.edge).filter(is_plain).take(STEPS_PLANNED));
        for tried in [&[], &tried[..]] {
            let Ok(plan) = self.replan(Penalties::Traffic(tried)) else { break };
            let [new, old] = [&plan.way, &self.pilot.way].map(|way| way.legs(distance + HEADWAY).map(|leg| leg.edge));
            if new.eq(old) || !is_lasting && !is_fair_detour(&self.pilot.way, &plan.way) {
                continue;
            }
            let other = self.reach(&plan.way, needed, takes_turns);
            let gain = |reach: &Reach| reach.berth.as_ref().map(|(distance, _)| *distance);
            if is_lasting || other.berth.is_some() && (other.hindrance.is_none() || gain(&other) > gain(reach)) {
                return Some((plan, other));
            }
        }
        None
    }

    /// A new plan that begins with what is reserved, in which there is no halt.
    pub(super) fn replan(&mut self, penalties: Penalties) -> Result<Plan, Problem> {
        let way = self.pilot.reserved_way();
        let mut plan = Plan { body: self.body().after(&way), way, stands: self.pilot.reserved == Micrometres::ZERO };
        self.with_planner(|_, planner| {
            let planned = planner.plan_to_next(&mut plan, penalties);
            planner.plan_on(&mut plan);
            planned.map(|()| plan)
        })
    }

    /// The nearest other train or route on a leg.
    pub(super) fn other_on(&self, leg: Leg) -> Option<Owner> {
        Some(self.signalling.first_hindrance(self.railway, leg, |owner| owner != self.owner())?.1)
    }

    pub(super) fn adopt_way(&mut self, way: Way) {
        self.pilot.way = way;
        if self.progress().is_robots && self.signalling.orders.of(self.train()).is_some() {
            self.mark_limit();
        }
        self.publish_plan();
    }

    pub(super) fn publish_plan(&mut self) {
        self.pilot.published_steps = self.pilot.way.0.len();
        let legs = self.pilot.way.0.iter().take(STEPS_PLANNED).map(|step| step.leg);
        self.signalling.plans.set(Owner::Train(self.id), legs);
    }
}

/// Traffic will pass, so it is not worth going far round, or setting back.
fn is_fair_detour(old: &Way, new: &Way) -> bool {
    let ((old_length, old_turns), (length, turns)) = (old.to_stop(), new.to_stop());
    turns <= old_turns && length <= old_length + OPPOSED_PENALTY
}
