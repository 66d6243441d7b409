//! Plans a train's way through its next few stops. Others go by that plan in choosing where to wait.

use highball_protocol::{Code, Problem};

use crate::{
    movers::TrainId,
    railway::{Owner, Railway, ScheduleProgress, is_same_place},
    signalling::{
        Signalling,
        search::{OPPOSED_PENALTY, PARKED_PENALTY, QUEUE_PENALTY, WaySearch, find_way, lay_out},
        way::{Halt, TrainBody, Way},
    },
    track::{EdgeId, Leg},
    units::Micrometres,
};

/// A way is planned for a round of its schedule, or for so many stops, or less if it has so many steps already.
const STOPS_PLANNED: usize = 8;
pub(super) const STEPS_PLANNED: usize = 512;

/// What a search charges for, beside parked trains.
#[derive(Clone, Copy)]
pub(super) enum Penalties<'a> {
    None,
    /// Whatever is in the way just now, and these edges.
    Traffic(&'a [EdgeId]),
}

/// A way that is being planned, and where the train is at its end.
pub(super) struct Plan {
    pub(super) way: Way,
    pub(super) body: TrainBody,
    /// Whether it will stand there, and so could set off with its other end.
    pub(super) stands: bool,
}

impl Signalling {
    fn penalty(&self, railway: &Railway, id: TrainId, leg: Leg, penalties: Penalties) -> Micrometres {
        if railway.occupancy.over(leg.edge, leg.part).any(|&(_, other)| other != id && self.is_parked(railway, other)) {
            return PARKED_PENALTY;
        }
        let Penalties::Traffic(tried) = penalties else { return Micrometres::ZERO };
        let is_other = |owner: Owner| owner != Owner::Train(id);
        let mut claims = railway
            .reserved
            .over(leg.edge, leg.part)
            .chain(self.berths.over(leg.edge, leg.part))
            .filter(|it| is_other(it.1))
            .peekable();
        match claims.peek().is_some() || tried.contains(&leg.edge) {
            true if claims
                .any(|(other, owner)| other.is_a_to_b != leg.is_a_to_b || matches!(owner, Owner::Route(_))) =>
            {
                OPPOSED_PENALTY
            }
            true => QUEUE_PENALTY,
            false => Micrometres::ZERO,
        }
    }

    /// Adds the way to one stop. A train that is to come round to the stop that it is at has to set off as it came.
    pub(super) fn plan_to(
        &self,
        railway: &Railway,
        id: TrainId,
        progress: &ScheduleProgress,
        index: u32,
        plan: &mut Plan,
        penalties: Penalties,
        work: &mut i64,
    ) -> Result<(), Problem> {
        let place = |problem: Problem| problem.within(format_args!("stops[{index}]"));
        let (train, stop) = (&railway.trains[id], progress.stop(index));
        let target = self.find_target(railway, id, stop).map_err(place)?;
        let last_halt = plan.way.0.iter().rev().find_map(|step| step.halt.filter(|&halt| halt != Halt::Turn));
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
            starts: &ends[..if may_turn && plan.stands { 2 } else { 1 }],
            shunts: may_turn.then_some(train.consist.length),
            goal: &|from| target.goals.distance(from).filter(|_| !(is_lap && from == ends[0])),
            towards: target.goals.towards,
            penalty: &|leg| Some(self.penalty(railway, id, leg, penalties)),
        };
        // A train that stands over its stop draws up to the mark if that is at hand, and otherwise has arrived.
        let is_within = may_stay && target.holds(&plan.body);
        let is_over = is_within || may_stay && target.lies_under(&plan.body);
        let found = if is_within { None } else { find_way(railway, &search, work) };
        match found.filter(|found| !is_over || found.cost <= train.consist.length) {
            Some(found) => lay_out(railway, &search, &found, &mut plan.way, Some(&mut plan.body)),
            None if is_over => {}
            None => {
                let how = if progress.schedule.reverse || is_lap { "" } else { " without reversing" };
                let (to, stop) = (if is_lap { "round to" } else { "to" }, railway.stop_label(stop));
                let detail = format!("{} has no way {to} {stop}{how}", train.consist.label());
                return Err(place(Problem::new(Code::NoWay, detail)));
            }
        }
        plan.way.halt(plan.body.head(), Halt::Stop(index));
        plan.stands = true;
        Ok(())
    }

    /// Adds stops after the last that a plan has. One that cannot be reached is left for the train to report there.
    pub(super) fn plan_on(
        &self,
        railway: &Railway,
        id: TrainId,
        progress: &ScheduleProgress,
        plan: &mut Plan,
        work: &mut i64,
    ) {
        loop {
            let stops = plan
                .way
                .0
                .iter()
                .filter_map(|step| if let Some(Halt::Stop(index)) = step.halt { Some(index) } else { None });
            let (count, last) = stops.fold((0, None), |(count, _), index| (count + 1, Some(index)));
            let is_enough = count > STOPS_PLANNED.min(progress.schedule.stops.len())
                || count >= 2 && plan.way.0.len() >= STEPS_PLANNED;
            let Some(next) = last.and_then(|last| progress.after(last)).filter(|_| !is_enough) else { return };
            if self.plan_to(railway, id, progress, next, plan, Penalties::None, work).is_err() {
                return;
            }
        }
    }
}
