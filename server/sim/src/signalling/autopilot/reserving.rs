//! Reserves more of a train's way: all the track up to its next berth, or none of it.

use highball_protocol::{End, Problem, signalling::AutopilotStatus};
use smallvec::SmallVec;

use super::{
    pilot::{Hindrance, Pilot, Rank},
    planning::{Penalties, Plan, STEPS_PLANNED},
};
use crate::{
    movers::TrainId,
    railway::{Owner, Railway, RailwayView},
    signalling::{
        Signalling,
        search::OPPOSED_PENALTY,
        track_ahead::{LONGEST_BLOCK, beside, clearing_points, is_usable_edge},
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

/// What a train heeds in choosing a berth.
#[derive(Clone, Copy)]
struct ReserveOptions {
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
    berth: Option<(Micrometres, TrainBody)>,
    /// Nothing if it has got all that it needs.
    hindrance: Option<(Micrometres, Hindrance)>,
}

impl Signalling {
    /// Goes along a way from the end of what is reserved, to the first berth beyond what the train needs.
    fn reach(
        &self,
        railway: &Railway,
        id: TrainId,
        pilot: &Pilot,
        way: &Way,
        needed: Micrometres,
        options: ReserveOptions,
    ) -> Reach {
        let (mut body, mut berth) = (TrainBody::of(&railway.trains[id], pilot.leading), None);
        let (mut signal, mut was_plain) = (None::<Micrometres>, false);
        let objector = |body: &TrainBody| {
            self.first_to_want(railway, id, options.rank, body.legs(), true).filter(|_| !options.is_blind)
        };
        for (index, (from, step)) in way.measured().enumerate() {
            let (end, onward) = (from + step.leg.length(), way.0.range(index + 1..).copied());
            if end < pilot.reserved || end == pilot.reserved && step.halt.is_none() {
                body.follow(step);
                continue;
            }
            let skipped = (pilot.reserved - from).max(Micrometres::ZERO);
            let (start, leg) = (from + skipped, step.leg.grown(End::Rear, -skipped));
            body.advance(step.leg.first(skipped));
            let hindrance = self.hinders(railway, id, leg, options);

            for (distance, is_signal) in
                self.waiting_places(railway, leg, needed - start, was_plain, hindrance.map(|it| it.0))
            {
                let is_in_block =
                    signal.is_some_and(|signal| start + distance - signal < LONGEST_BLOCK) && !options.is_pressed;
                if (is_signal || !is_in_block) && start + distance >= pilot.reserved + LEAST_GAIN {
                    let (mut there, rest) = (body.clone(), WayStep { leg: leg.grown(End::Rear, -distance), ..step });
                    there.advance(leg.first(distance));
                    if objector(&there).is_none()
                        && self.can_wait(railway, id, &there, [rest].into_iter().chain(onward.clone()))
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

            body.follow(WayStep { leg, ..step });
            was_plain = railway.track.piece_of(leg.edge).is_plain() && start < end && end > needed;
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
                    None if is_last
                        || options.insists && halt != Halt::Turn
                        || self.can_wait(railway, id, &there, onward) =>
                    {
                        return Reach { berth: Some((end, there)), hindrance: None };
                    }
                    _ => {}
                }
                signal = None;
            }
        }
        Reach { berth, hindrance: None }
    }

    fn hinders(
        &self,
        railway: &Railway,
        id: TrainId,
        leg: Leg,
        options: ReserveOptions,
    ) -> Option<(Micrometres, Hindrance)> {
        if leg.length() == Micrometres::ZERO || options.is_blind {
            return None;
        }
        if !is_usable_edge(railway, leg.edge) {
            return Some((Micrometres::ZERO, Hindrance::Lock(railway.track[leg.edge].piece)));
        }
        let found = self
            .first_hindrance(
                railway,
                leg,
                |owner| !matches!(owner, Owner::Train(other) if other == id || railway.may_pass(id, other)),
            )
            .map(|(distance, owner)| (distance, Hindrance::By(owner)));
        let first =
            || self.first_to_want(railway, id, options.rank, [leg].into_iter(), false).filter(|_| options.takes_turns);
        found.or_else(|| first().map(|(_, other)| (Micrometres::ZERO, Hindrance::Turn(other))))
    }

    fn reserve_options(&self, railway: &Railway, id: TrainId, pilot: &Pilot) -> ReserveOptions {
        let (rank, is_demanding) = (self.rank(railway, id, pilot), pilot.wait.want.is_some_and(|want| want.is_demand));
        let (takes_turns, is_pressed) =
            (self.in_way_of(railway, id, pilot, false).is_none(), is_demanding || rank.depth > 0);
        let insists = is_demanding
            && (railway.trains[id].progress().schedule.reverse
                || railway.trains[id].progress().status == AutopilotStatus::Deadlocked);
        ReserveOptions { rank, takes_turns, is_pressed, insists, is_blind: false }
    }

    /// How much of its way a train needs to get past what hinders it.
    pub(super) fn demanded(&self, railway: &Railway, id: TrainId, pilot: &Pilot) -> Micrometres {
        let options = ReserveOptions {
            is_blind: true,
            is_pressed: true,
            insists: railway.trains[id].progress().schedule.reverse,
            ..self.reserve_options(railway, id, pilot)
        };
        let needed = pilot.hindered_at + railway.trains[id].consist.length;
        self.reach(railway, id, pilot, &pilot.way, needed, options).berth.map_or(needed, |(distance, _)| distance)
    }

    /// The distances into a leg at which a train might wait, in order, each with whether a signal stands there. On open
    /// track one place is as good as the next, so only the first that would do is tried.
    fn waiting_places(
        &self,
        railway: &Railway,
        leg: Leg,
        needed: Micrometres,
        was_tried: bool,
        free: Option<Micrometres>,
    ) -> SmallVec<[(Micrometres, bool); 4]> {
        let short_of = |distance: Micrometres| (distance - STAND_OFF).max(Micrometres::ZERO);
        let mut places = SmallVec::from_iter(self.signals.along(leg).map(|(distance, _)| (short_of(distance), true)));
        places.extend(clearing_points(railway, leg).map(|distance| (short_of(distance), false)));
        if railway.track.piece_of(leg.edge).is_plain() {
            let open = Some(needed.max(Micrometres::ZERO)).filter(|&needed| needed < leg.length() && !was_tried);
            let behind = free.map(|free| (free - HEADWAY).max(Micrometres::ZERO));
            let is_clear = |&distance: &Micrometres| {
                beside(railway, leg.first(distance + Micrometres(1))).all(|(from, ..)| from == Micrometres::ZERO)
            };
            places.extend(open.into_iter().chain(behind).filter(is_clear).map(|distance| (distance, false)));
        }
        places.retain(|&mut (distance, _)| free.is_none_or(|free| distance <= free));
        places.sort_unstable();
        places
    }

    /// Reserves what it can, by another way if its own is hindered.
    pub(super) fn reserve(&mut self, railway: &mut RailwayView, id: TrainId, pilot: &mut Pilot, needed: Micrometres) {
        let options = self.reserve_options(railway, id, pilot);
        let mut reach = self.reach(railway, id, pilot, &pilot.way, needed, options);
        let (tick, rate) = (railway.header.tick, u64::from(railway.header.tick_rate));
        if reach.hindrance.is_some() && tick >= pilot.next_detour && self.search_work > 0 {
            pilot.next_detour = tick + DETOUR_SECONDS * rate;
            if let Some((plan, better)) = self.detour(railway, id, pilot, &reach, needed, options) {
                self.adopt_plan(id, pilot, plan);
                reach = better;
            }
        }

        if let Some((distance, body)) = reach.berth {
            self.hold(railway, id, pilot, distance, &body);
        }
        let (distance, hindrance) = reach.hindrance.unzip();
        (pilot.hindered_at, pilot.wait.waits_for) = (distance.unwrap_or_default(), hindrance);
    }

    pub(super) fn hold(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        pilot: &mut Pilot,
        distance: Micrometres,
        berth: &TrainBody,
    ) {
        pilot.reserved = distance;
        pilot.is_cleared = pilot.way.halt_within(distance).is_some();
        railway.set_reserved(Owner::Train(id), pilot.way.legs(distance));
        self.berths.set(Owner::Train(id), berth.legs());
    }

    /// First round whatever is in the way. Then also round the track that it has tried, where it may be too long to wait.
    fn detour(
        &mut self,
        railway: &Railway,
        id: TrainId,
        pilot: &Pilot,
        reach: &Reach,
        needed: Micrometres,
        options: ReserveOptions,
    ) -> Option<(Plan, Reach)> {
        let (distance, hindrance) = reach.hindrance?;
        let is_lasting = match hindrance {
            Hindrance::By(Owner::Train(other)) => self.is_parked(railway, other),
            other => matches!(other, Hindrance::Lock(_)),
        };
        let is_plain = |edge: &EdgeId| railway.track.piece_of(*edge).is_plain();
        let tried = Vec::from_iter(pilot.way.legs(distance).map(|leg| leg.edge).filter(is_plain).take(STEPS_PLANNED));
        for tried in [&[], &tried[..]] {
            let Ok(plan) = self.replan(railway, id, pilot, Penalties::Traffic(tried)) else { break };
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
            let other = self.reach(railway, id, pilot, &plan.way, needed, options);
            let gain = |reach: &Reach| reach.berth.as_ref().map(|(distance, _)| *distance);
            if is_lasting || other.berth.is_some() && (other.hindrance.is_none() || gain(&other) > gain(reach)) {
                return Some((plan, other));
            }
        }
        None
    }

    /// A new plan that begins with what is reserved, in which there is no halt.
    pub(super) fn replan(
        &mut self,
        railway: &Railway,
        id: TrainId,
        pilot: &Pilot,
        penalties: Penalties,
    ) -> Result<Plan, Problem> {
        let (train, mut work) = (&railway.trains[id], self.search_work);
        let (way, mut body) =
            (Way(pilot.way.legs(pilot.reserved).map(Into::into).collect()), TrainBody::of(train, pilot.leading));
        way.0.iter().for_each(|&step| body.follow(step));
        let (mut plan, progress) =
            (Plan { way, body, stands: pilot.reserved == Micrometres::ZERO }, railway.trains[id].progress());
        let planned = self.plan_to(railway, id, progress, progress.next, &mut plan, penalties, &mut work);
        self.plan_on(railway, id, progress, &mut plan, &mut work);
        self.search_work = work;
        planned.map(|()| plan)
    }

    pub(super) fn adopt_plan(&mut self, id: TrainId, pilot: &mut Pilot, plan: Plan) {
        pilot.way = plan.way;
        self.publish_plan(id, pilot);
    }

    pub(super) fn publish_plan(&mut self, id: TrainId, pilot: &mut Pilot) {
        pilot.published_steps = pilot.way.0.len();
        self.plans.set(Owner::Train(id), pilot.way.0.iter().take(STEPS_PLANNED).map(|step| step.leg));
    }
}

/// Traffic will pass, so it is not worth going far round, or setting back.
pub(super) fn is_fair_detour(old: &Way, new: &Way) -> bool {
    let ((old_length, old_turns), (length, turns)) = (old.to_stop(), new.to_stop());
    turns <= old_turns && length <= old_length + OPPOSED_PENALTY
}
