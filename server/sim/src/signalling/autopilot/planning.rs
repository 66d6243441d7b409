//! Plans a train's way through its next few stops. Others go by that plan in choosing where to wait.

use std::cell::Cell;

use highball_protocol::{Code, End, Problem, signalling::Stop};

use super::target::Target;
use crate::{
    movers::TrainId,
    railway::{Owner, Railway, ScheduleProgress, Train, is_same_place},
    signalling::{
        Signalling,
        goals::Goals,
        limit::distance_to_limit,
        orders::HeldOrder,
        search::{Manoeuvres, OPPOSED_PENALTY, PARKED_PENALTY, QUEUE_PENALTY, WaySearch},
        track_ahead::{braking_distance, is_usable_edge, open_track},
        way::{Halt, TrainBody, Way},
    },
    track::{EdgeId, Leg},
    units::{Micrometres, Speed},
};

/// A way is planned for a round of its schedule, or for so many stops, or less if it has so many steps already.
const STOPS_PLANNED: usize = 8;
pub(super) const STEPS_PLANNED: usize = 512;

/// A stop that makes the way to a limit longer by more than this is not on the way.
const SIDE_TRIP: Micrometres = Micrometres::metres(50);

/// What a search charges for, beside parked trains.
#[derive(Clone, Copy)]
pub(super) enum Penalties<'a> {
    None,
    /// Whatever is in the way just now, and these edges.
    Traffic(&'a [EdgeId]),
    /// Only what this gives, as a [`WaySearch`] takes it.
    Given(&'a dyn Fn(Leg) -> Option<Micrometres>),
}

/// A way that is being planned, and where the train is at its end.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) way: Way,
    pub(super) body: TrainBody,
    /// Whether it will stand there, and so could set off with its other end.
    pub(super) stands: bool,
}

impl Plan {
    pub(super) fn standing(body: TrainBody) -> Self {
        Self { way: Way::default(), body, stands: true }
    }
}

/// Plans for one train and one schedule, which need not be the train's own yet.
pub(super) struct Planner<'a> {
    signalling: &'a Signalling,
    railway: &'a Railway,
    id: TrainId,
    train: &'a Train,
    progress: &'a ScheduleProgress,
    /// The places that its searches may still visit.
    pub(super) work: Cell<i64>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        signalling: &'a Signalling,
        railway: &'a Railway,
        id: TrainId,
        progress: &'a ScheduleProgress,
        work: i64,
    ) -> Self {
        Self { signalling, railway, id, train: &railway.trains[id], progress, work: Cell::new(work) }
    }

    /// Plans a whole schedule from where the train could stop; twice if it repeats, since it may come round changed.
    pub(super) fn try_out(&self) -> Result<(), Problem> {
        let (way, progress) = (self.way_to_a_stand(), self.progress);
        let mut plan = Plan::standing(TrainBody::of(self.train, self.leading_end()).after(&way));
        if self.is_backing() {
            plan.body.turn();
        }
        let stops = std::iter::successors(Some(progress.next), |&index| progress.after(index));
        for (count, index) in stops.take(2 * progress.schedule.stops.len()).enumerate() {
            if count == 0 && way.stops().next().is_some() {
                plan.way.halt(plan.body.head(), Halt::Stop(index));
                continue;
            }
            self.plan_to(index, &mut plan, Penalties::None)?;
            plan.way.0.drain(..plan.way.0.len() - 1);
            if self.work.get() < 0 {
                let detail = "the schedule covers too much track; use fewer stops";
                return Err(Problem::new(Code::TooMany, detail).within("stops"));
            }
        }
        Ok(())
    }

    /// Whether it runs the way that its schedule forbids.
    fn is_backing(&self) -> bool {
        !self.progress.schedule.reverse && self.leading_end() != self.progress.forward_end()
    }

    pub(super) fn leading_end(&self) -> End {
        let (rolling, progress) = (self.train.motion.rolling, self.progress);
        let was_backwards = self.signalling.pilot(self.id).map_or(progress.is_backwards, |it| it.leading == End::Rear);
        let would_back = if progress.schedule.reverse { was_backwards } else { progress.is_turned };
        let is_backwards = if rolling == Speed::ZERO { would_back } else { rolling < Speed::ZERO };
        if is_backwards { End::Rear } else { End::Front }
    }

    /// The open track in which it can stop, or less if it would come to its next stop or its limit in that. A train that
    /// stands on that stop's edge, past the mark, has arrived.
    pub(super) fn way_to_a_stand(&self) -> Way {
        let Self { railway, train, progress, .. } = *self;
        let (stop, head) = (progress.next_stop(), train.tip(self.leading_end()));
        let (target, halt, mut way) = (self.target(stop).ok(), Halt::Stop(progress.next), Way::default());
        let mark_ahead = |from| target.as_ref()?.goals.distance(from);
        let is_whole_edge = stop.spot.is_none() && stop.ess.or(stop.around).is_none();
        let is_past = is_whole_edge && railway.track[head.edge].obj_id == stop.edge && mark_ahead(head).is_none();
        if progress.dwells_until.is_some() || is_past && progress.arrivals == 0 && train.motion.is_at_rest() {
            way.halt(head, halt);
            return way;
        }
        let limit = self.signalling.orders.of(train).and_then(HeldOrder::limit_ahead).filter(|_| !progress.is_robots);
        for leg in open_track(railway, head, braking_distance(train, train.motion.rolling.si())) {
            let mark = mark_ahead(leg.tip(End::Rear).turned()).filter(|&it| it <= leg.length() && !self.is_backing());
            let limit = limit.and_then(|limit| distance_to_limit(&railway.track, leg, limit));
            let halts = mark.zip(Some(halt)).into_iter().chain(limit.zip(Some(Halt::Limit)));
            let first = halts.min_by_key(|&(distance, _)| distance);
            way.0.push_back(first.map_or(leg, |(distance, _)| leg.first(distance)).into());
            if let Some((_, halt)) = first {
                way.halt(head, halt);
                break;
            }
        }
        way
    }

    fn target(&self, stop: &Stop) -> Result<Target, Problem> {
        let is_parked = |other| other != self.id && self.signalling.is_parked(self.railway, other);
        Target::new(self.railway, &self.train.consist, stop, is_parked)
    }

    fn manoeuvres(&self, may_reverse: bool) -> Manoeuvres {
        Manoeuvres { length: self.train.consist.length, may_reverse, may_ride: !self.progress.is_robots }
    }

    fn penalty(&self, leg: Leg, penalties: Penalties) -> Option<Micrometres> {
        match penalties {
            Penalties::Given(penalty) => penalty(leg),
            _ if !is_usable_edge(self.railway, leg.edge) => None,
            _ if self.signalling.has_parked_train(self.railway, leg, self.id) => Some(PARKED_PENALTY),
            Penalties::None => Some(Micrometres::ZERO),
            Penalties::Traffic(tried) => Some(self.traffic_penalty(leg, tried)),
        }
    }

    fn traffic_penalty(&self, leg: Leg, tried: &[EdgeId]) -> Micrometres {
        let claims = [&self.railway.reserved, &self.signalling.berths].map(|claims| claims.over(leg.edge, leg.part));
        let others = claims.into_iter().flatten().filter(|&(_, owner)| owner != Owner::Train(self.id));
        let is_opposed =
            |(other, owner): (Leg, Owner)| other.is_a_to_b != leg.is_a_to_b || matches!(owner, Owner::Route(_));
        match others.map(is_opposed).max() {
            Some(true) => OPPOSED_PENALTY,
            None if !tried.contains(&leg.edge) => Micrometres::ZERO,
            _ => QUEUE_PENALTY,
        }
    }

    pub(super) fn plan_to_next(&self, plan: &mut Plan, penalties: Penalties) -> Result<(), Problem> {
        self.plan_under_order(self.progress.next, plan, penalties)
    }

    /// Adds the way to the stop after the next, if there is one.
    pub(super) fn plan_past_next(&self, plan: &mut Plan, penalties: Penalties) -> Result<(), Problem> {
        let after = self.progress.after(self.progress.next).filter(|_| !plan.way.has_limit());
        after.map_or(Ok(()), |index| self.plan_under_order(index, plan, penalties))
    }

    /// Adds the way to a stop if that is on the way to the limit of the train's order, and otherwise the way to the limit.
    fn plan_under_order(&self, index: u32, plan: &mut Plan, penalties: Penalties) -> Result<(), Problem> {
        let order = self.signalling.orders.of(self.train).filter(|_| !self.progress.is_robots);
        let Some(order) = order else { return self.plan_to(index, plan, penalties) };
        let mut direct = plan.clone();
        self.plan_to_limit(order, &mut direct, penalties)?;
        let mut to_stop = plan.clone();
        let is_on_way = self.plan_to(index, &mut to_stop, penalties).is_ok() && {
            let mut on = to_stop.clone();
            self.plan_to_limit(order, &mut on, penalties).is_ok()
                && (on.way.length() == to_stop.way.length() && order.limit_ahead().is_some()
                    || on.way.length() <= direct.way.length() + SIDE_TRIP && on.way.turns() <= direct.way.turns())
        };
        let moves = direct.way.length() > plan.way.length();
        *plan = if is_on_way && moves { to_stop } else { direct };
        Ok(())
    }

    /// A train that is to stop within the spot that its order names need go no further.
    fn plan_to_limit(&self, order: &HeldOrder, plan: &mut Plan, penalties: Penalties) -> Result<(), Problem> {
        let spot = order.spot().and_then(|spot| self.target(&Stop::at_spot(spot)).ok());
        let is_there = plan.stands && spot.is_some_and(|spot| spot.holds(&plan.body));
        if let Some(limit) = order.limit_ahead().filter(|_| !is_there) {
            let (goals, may_turn) = (Goals::new(&self.railway.track, vec![limit]), self.progress.schedule.reverse);
            let search = WaySearch {
                railway: self.railway,
                starts: &[plan.body.head(), plan.body.tail()][..if may_turn && plan.stands { 2 } else { 1 }],
                manoeuvres: self.manoeuvres(may_turn),
                goal: &|from| goals.distance(from),
                towards: goals.towards,
                penalty: &|leg| self.penalty(leg, penalties),
            };
            let no_way = || format!("{} has no way to the limit of its order", self.train.consist.label());
            let found = search.find(&self.work).ok_or_else(|| Problem::new(Code::NoWay, no_way()))?;
            search.lay_out(&found, &mut plan.way, Some(&mut plan.body));
        }
        plan.way.halt(plan.body.head(), Halt::Limit);
        Ok(())
    }

    /// Adds the way to one stop. A train that is to come round to the stop that it is at has to set off as it came.
    fn plan_to(&self, index: u32, plan: &mut Plan, penalties: Penalties) -> Result<(), Problem> {
        let place = |problem: Problem| problem.within(format_args!("stops[{index}]"));
        let (progress, length) = (self.progress, self.train.consist.length);
        let stop = progress.stop(index);
        let target = self.target(stop).map_err(place)?;
        let last_halt = plan.way.0.iter().rev().find_map(|step| step.halt.filter(|halt| !halt.is_manoeuvre()));
        let last = match last_halt {
            Some(Halt::Stop(last)) => Some(progress.stop(last)),
            _ => (progress.arrivals > 0 && (index > 0 || progress.schedule.repeat)).then(|| progress.previous_stop()),
        };
        let comes_round = last.is_some_and(|last| is_same_place(last, stop));
        let is_lap = comes_round
            && plan.way.0.back().map_or(progress.is_departing, |step| step.halt == last_halt && last_halt.is_some());
        let may_stay = plan.stands && !comes_round;

        let ends = [plan.body.head(), plan.body.tail()];
        let may_turn = progress.schedule.reverse && !is_lap;
        let search = WaySearch {
            railway: self.railway,
            starts: &ends[..if may_turn && plan.stands { 2 } else { 1 }],
            manoeuvres: self.manoeuvres(may_turn),
            goal: &|from| target.goals.distance(from).filter(|_| !(is_lap && from == ends[0])),
            towards: target.goals.towards,
            penalty: &|leg| self.penalty(leg, penalties),
        };
        // A train that stands over its stop draws up to the mark if that is at hand, and otherwise has arrived.
        let is_within = may_stay && target.holds(&plan.body);
        let is_over = is_within || may_stay && target.lies_under(&plan.body);
        let found = if is_within { None } else { search.find(&self.work) };
        match found.filter(|found| !is_over || found.cost <= length) {
            Some(found) => search.lay_out(&found, &mut plan.way, Some(&mut plan.body)),
            None if is_over => {}
            None => {
                let how = if progress.schedule.reverse || is_lap { "" } else { " without reversing" };
                let (to, stop) = (if is_lap { "round to" } else { "to" }, self.railway.stop_label(stop));
                let detail = format!("{} has no way {to} {stop}{how}", self.train.consist.label());
                return Err(place(Problem::new(Code::NoWay, detail)));
            }
        }
        plan.way.halt(plan.body.head(), Halt::Stop(index));
        plan.stands = true;
        Ok(())
    }

    /// Adds stops after the last that a plan has. One that cannot be reached is left for the train to report there.
    pub(super) fn plan_on(&self, plan: &mut Plan) {
        let round = STOPS_PLANNED.min(self.progress.schedule.stops.len());
        loop {
            let (count, last) = plan.way.stops().fold((0, None), |(count, _), index| (count + 1, Some(index)));
            let is_enough = plan.way.has_limit() || count > round || count >= 2 && plan.way.0.len() >= STEPS_PLANNED;
            let Some(next) = last.and_then(|last| self.progress.after(last)).filter(|_| !is_enough) else { return };
            if self.plan_under_order(next, plan, Penalties::None).is_err() {
                return;
            }
        }
    }
}
