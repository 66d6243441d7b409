//! Plans a train's way through its next few stops. Others go by that plan in choosing where to wait.

use highball_protocol::{Code, Problem, signalling::Stop};

use super::{
    Duty,
    claims::Owner,
    search::Search,
    way::{Body, Halt, Way},
};
use crate::{
    check::Within,
    track::{EdgeId, Place},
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
/// What is left between a train at its stop and the end of that edge.
const SHORT_OF_END: Micrometres = Micrometres::metres(1);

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
    /// The edge of a stop, and the ess at which the leading buffer stops on coming from node A, and from node B.
    fn marks(&self, id: TrainId, stop: &Stop) -> Result<(EdgeId, [Micrometres; 2]), Problem> {
        let edge = self.track.find_edge(&stop.edge).within("edge")?;
        let length = self.track[edge].length;
        let centred = Micrometres((length + self.trains[id.0].consist.length).0 / 2)
            .min(length - SHORT_OF_END)
            .max(Micrometres(length.0 / 2));
        let named = |problem: Problem| Problem::new(problem.code, format!("a stop's {}", problem.detail)).within("ess");
        let ess = stop.ess.map(|ess| self.track[edge].check_ess(ess).map_err(named)).transpose()?;
        // A train has to come onto the edge to be at its stop.
        let marks = |ess: Micrometres| [ess.max(Micrometres(1)).min(length), ess.min(length - Micrometres(1))];
        Ok((edge, ess.map(Micrometres::from_si).map_or([centred, length - centred], marks)))
    }

    /// How far along the rest of an edge a stop's mark is.
    pub(super) fn mark_ahead(&self, id: TrainId, stop: &Stop, from: Place) -> Option<Micrometres> {
        let (edge, marks) = self.marks(id, stop).ok()?;
        distance_to_mark(from, edge, marks)
    }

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
        duty: &Duty,
        index: u32,
        plan: &mut Plan,
        tolls: Tolls,
        work: &mut i64,
    ) -> Result<(), Problem> {
        let place = |problem: Problem| problem.within(format_args!("stops[{index}]"));
        let (train, stop) = (&self.trains[id.0], duty.stop(index));
        let (edge, marks) = self.marks(id, stop).map_err(place)?;
        let stands_at = match plan.way.0.back().map(|step| step.halt) {
            Some(Some(Halt::Stop(last))) => Some(duty.stop(last)),
            None if duty.is_departing => Some(duty.previous_stop()),
            _ => None,
        };
        let is_lap = stands_at.is_some_and(|last| (&last.edge, last.ess) == (&stop.edge, stop.ess));

        let ends = [plan.body.head(), plan.body.tail()];
        let (half, may_turn) = (self.track[edge].length.si() / 2.0, duty.schedule.reverse && !is_lap);
        let search = Search {
            starts: &ends[..if may_turn && plan.stands { 2 } else { 1 }],
            shunts: may_turn.then_some(train.consist.length),
            goal: &|from| distance_to_mark(from, edge, marks).filter(|_| !(is_lap && from == ends[0])),
            towards: Some((self.track[edge].curve.position(half), half)),
            toll: &|leg| Some(self.toll(id, leg, tolls)),
        };
        let Some(found) = self.search(&search, work) else {
            let how = if duty.schedule.reverse || is_lap { "" } else { " without reversing" };
            let detail = format!(
                "{} has no way {} {}{how}",
                train.consist.label(),
                if is_lap { "round to" } else { "to" },
                stop.edge
            );
            return Err(place(Problem::new(Code::NoWay, detail)));
        };
        self.lay_out(&search, &found, &mut plan.way, Some(&mut plan.body));
        plan.way.halt(plan.body.head(), Halt::Stop(index));
        plan.stands = true;
        Ok(())
    }

    /// Adds stops after the last that a plan has. One that cannot be reached is left for the train to report there.
    pub(super) fn plan_on(&self, id: TrainId, duty: &Duty, plan: &mut Plan, work: &mut i64) {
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

fn distance_to_mark(from: Place, edge: EdgeId, [from_a, from_b]: [Micrometres; 2]) -> Option<Micrometres> {
    let distance = if from.is_a_to_b { from_a - from.ess } else { from.ess - from_b };
    (from.edge == edge && distance >= Micrometres::ZERO).then_some(distance)
}
