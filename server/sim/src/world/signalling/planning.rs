//! Plans a train's way through its next few stops. Others go by that plan in choosing where to wait.

use highball_protocol::{Code, Problem};

use super::{
    ScheduleProgress,
    claims::Owner,
    search::Search,
    stops::is_same_place,
    way::{Body, Halt, Way},
};
use crate::{
    track::EdgeId,
    train::{Leg, TrainId},
    units::Micrometres,
    world::World,
};

/// A way is planned for a round of its schedule, or for so many stops, or less if it has so many steps already.
const STOPS_PLANNED: usize = 8;
pub(super) const STEPS_PLANNED: usize = 512;
/// How much further a train would rather go than wait for: a train that nobody is moving, one that comes the other way or
/// a route, and anything else.
const PARKED_TOLL: Micrometres = Micrometres::metres(20_000);
pub(super) const OPPOSED_TOLL: Micrometres = Micrometres::metres(600);
pub(super) const QUEUE_TOLL: Micrometres = Micrometres::metres(150);

/// What a search charges for, beside parked trains.
#[derive(Clone, Copy)]
pub(super) enum Tolls<'a> {
    None,
    /// Whatever is in the way just now, and these edges.
    Traffic(&'a [EdgeId]),
}

/// A way that is being planned, and where the train is at its end.
pub(super) struct Plan {
    pub(super) way: Way,
    pub(super) body: Body,
    /// Whether it will stand there, and so could set off with its other end.
    pub(super) stands: bool,
}

impl World {
    pub(super) fn toll(&self, id: TrainId, leg: Leg, tolls: Tolls) -> Micrometres {
        if self.occupancy.over(leg.edge, leg.part).any(|&(_, other)| other != id && self.is_parked(other)) {
            return PARKED_TOLL;
        }
        let Tolls::Traffic(tried) = tolls else { return Micrometres::ZERO };
        let (signalling, is_other) = (&self.signalling, |owner: Owner| owner != Owner::Train(id));
        let mut claims = signalling
            .held
            .over(leg.edge, leg.part)
            .chain(signalling.berths.over(leg.edge, leg.part))
            .filter(|it| is_other(it.1))
            .peekable();
        match claims.peek().is_some() || tried.contains(&leg.edge) {
            true if claims
                .any(|(other, owner)| other.is_a_to_b != leg.is_a_to_b || matches!(owner, Owner::Route(_))) =>
            {
                OPPOSED_TOLL
            }
            true => QUEUE_TOLL,
            false => Micrometres::ZERO,
        }
    }

    /// Adds the way to one stop. A train that is to come round to the stop that it is at has to set off as it came.
    pub(super) fn plan_to(
        &self,
        id: TrainId,
        duty: &ScheduleProgress,
        index: u32,
        plan: &mut Plan,
        tolls: Tolls,
        work: &mut i64,
    ) -> Result<(), Problem> {
        let place = |problem: Problem| problem.within(format_args!("stops[{index}]"));
        let (train, stop) = (&self.trains[id.0], duty.stop(index));
        let target = self.target(id, stop).map_err(place)?;
        let last_halt = plan.way.0.iter().rev().find_map(|step| step.halt.filter(|&halt| halt != Halt::Turn));
        let last = match last_halt {
            Some(Halt::Stop(last)) => Some(duty.stop(last)),
            _ => (duty.arrivals > 0 && (index > 0 || duty.schedule.repeat)).then(|| duty.previous_stop()),
        };
        let comes_round = last.is_some_and(|last| is_same_place(last, stop));
        let is_lap = comes_round
            && plan.way.0.back().map_or(duty.is_departing, |step| step.halt == last_halt && last_halt.is_some());
        let may_stay = plan.stands && !comes_round;

        let ends = [plan.body.head(), plan.body.tail()];
        let may_turn = duty.schedule.reverse && !is_lap;
        let search = Search {
            starts: &ends[..if may_turn && plan.stands { 2 } else { 1 }],
            shunts: may_turn.then_some(train.consist.length),
            goal: &|from| target.marks.distance(from).filter(|_| !(is_lap && from == ends[0])),
            towards: target.marks.towards,
            toll: &|leg| Some(self.toll(id, leg, tolls)),
        };
        // A train that stands over its stop draws up to the mark if that is at hand, and otherwise has arrived.
        let is_within = may_stay && target.holds(&plan.body);
        let is_over = is_within || may_stay && target.lies_under(&plan.body);
        let found = if is_within { None } else { self.search(&search, work) };
        match found.filter(|found| !is_over || found.cost <= train.consist.length) {
            Some(found) => self.lay_out(&search, &found, &mut plan.way, Some(&mut plan.body)),
            None if is_over => {}
            None => {
                let how = if duty.schedule.reverse || is_lap { "" } else { " without reversing" };
                let (to, stop) = (if is_lap { "round to" } else { "to" }, self.stop_label(stop));
                let detail = format!("{} has no way {to} {stop}{how}", train.consist.label());
                return Err(place(Problem::new(Code::NoWay, detail)));
            }
        }
        plan.way.halt(plan.body.head(), Halt::Stop(index));
        plan.stands = true;
        Ok(())
    }

    /// Adds stops after the last that a plan has. One that cannot be reached is left for the train to report there.
    pub(super) fn plan_on(&self, id: TrainId, duty: &ScheduleProgress, plan: &mut Plan, work: &mut i64) {
        loop {
            let stops = plan
                .way
                .0
                .iter()
                .filter_map(|step| if let Some(Halt::Stop(index)) = step.halt { Some(index) } else { None });
            let (count, last) = stops.fold((0, None), |(count, _), index| (count + 1, Some(index)));
            let is_enough =
                count > STOPS_PLANNED.min(duty.schedule.stops.len()) || count >= 2 && plan.way.0.len() >= STEPS_PLANNED;
            let Some(next) = last.and_then(|last| duty.after(last)).filter(|_| !is_enough) else { return };
            if self.plan_to(id, duty, next, plan, Tolls::None, work).is_err() {
                return;
            }
        }
    }
}
