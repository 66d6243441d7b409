//! The commands that give a train a schedule, and how it gets a pilot and loses one.

use highball_protocol::{
    Code, End, Problem, limits,
    signalling::{AutopilotStatus, Schedule, Stop},
};

use super::{
    pilot::{Hindrance, Pilot},
    planning::{Penalties, Plan},
};
use crate::{
    members::Actor,
    movers::TrainId,
    railway::{Owner, Railway, RailwayView, ScheduleProgress, Train, TrainControl},
    signalling::{
        Signalling, look_period,
        track_ahead::{braking_distance, open_track},
        way::{Halt, TrainBody, Way},
    },
    track::Relocation,
    units::Speed,
};

pub(crate) fn schedule_of(stops: &[Stop], repeat: Option<bool>, reverse: Option<bool>, every: Option<f64>) -> Schedule {
    let mut schedule = Schedule::new(stops.to_vec());
    (schedule.repeat, schedule.reverse, schedule.every) = (repeat.unwrap_or(false), reverse.unwrap_or(true), every);
    schedule
}

fn no_schedule(train: &Train) -> Problem {
    Problem::new(Code::NoSchedule, format!("{} has no schedule", train.consist.label()))
}

impl Signalling {
    pub(super) fn report(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        status: AutopilotStatus,
        waiting: Option<(Option<String>, String)>,
    ) {
        if (railway.trains[id].progress().status, &railway.trains[id].progress().waiting) != (status, &waiting) {
            railway.change_progress(id, |progress| (progress.status, progress.waiting) = (status, waiting));
            self.stay_awake(railway);
        }
    }

    pub(in crate::signalling) fn set_autopilot(
        &mut self,
        railway: &mut RailwayView,
        train: &str,
        schedule: Schedule,
    ) -> Result<(), Problem> {
        let (id, mut progress) = (railway.trains.find(train)?, railway.new_progress(&schedule)?);
        railway.trains[id].autopilot.iter().for_each(|old| progress.go_on_from(old));
        self.send_on(railway, id, progress)
    }

    pub(in crate::signalling) fn resume_autopilot(
        &mut self,
        railway: &mut RailwayView,
        actor: &Actor,
        train: &str,
    ) -> Result<(), Problem> {
        let id = railway.find_to_overrule(actor, train)?;
        let mut progress =
            railway.trains[id].autopilot.as_deref().cloned().ok_or_else(|| no_schedule(&railway.trains[id]))?;
        match progress.status {
            AutopilotStatus::Finished => progress.next = 0,
            AutopilotStatus::Suspended => {}
            _ => return Ok(()),
        }
        self.send_on(railway, id, progress)
    }

    /// A train that was at a stop finishes its time there, unless it has been driven off.
    fn send_on(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        mut progress: ScheduleProgress,
    ) -> Result<(), Problem> {
        let is_at_stop = railway.is_at(id, progress.stop(progress.next)) && railway.trains[id].motion.is_at_rest();
        if progress.dwells_until.is_some() && !is_at_stop {
            progress.leave_stop();
        }
        progress.status =
            if progress.dwells_until.is_some() { AutopilotStatus::Dwelling } else { AutopilotStatus::Running };
        self.start_schedule(railway, id, progress)
    }

    pub(in crate::signalling) fn cancel_autopilot(
        &mut self,
        railway: &mut RailwayView,
        train: &str,
    ) -> Result<(), Problem> {
        let id = railway.trains.find(train)?;
        railway.trains[id].autopilot.as_ref().ok_or_else(|| no_schedule(&railway.trains[id]))?;
        self.dismiss_pilot(railway, id);
        railway.set_progress(id, None);
        Ok(())
    }

    /// Gives a train the schedule that it once had, as far on as that was. It is not taken from a driver.
    pub(crate) fn restore_schedule(
        &mut self,
        railway: &mut RailwayView,
        train: &str,
        schedule: Option<Schedule>,
    ) -> Result<(), Problem> {
        let Some(mut schedule) = schedule else { return self.cancel_autopilot(railway, train) };
        let id = railway.trains.find(train)?;
        schedule.suspended |= railway.trains[id].driver.is_some() || railway.trains[id].consist.throttle(0.0).is_err();
        let progress = railway.new_progress(&schedule)?;
        self.check_pilots(usize::from(progress.is_active() && self.pilot(id).is_none()))?;
        self.dismiss_pilot(railway, id);
        if progress.is_active() {
            self.drop_controls(railway, id);
        }
        railway.restore_progress(self, id, progress);
        Ok(())
    }

    fn start_schedule(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        progress: ScheduleProgress,
    ) -> Result<(), Problem> {
        railway.trains[id].consist.throttle(0.0)?;
        self.check_pilots(usize::from(self.pilot(id).is_none()))?;
        self.try_out(railway, id, &progress)?;
        self.drop_controls(railway, id);
        railway.set_progress(id, Some(progress));
        self.engage(railway, id);
        Ok(())
    }

    /// Before a train drives itself.
    fn drop_controls(&mut self, railway: &mut RailwayView, id: TrainId) {
        self.end_routes_of(railway, id);
        railway.release_controls(id);
    }

    /// Plans the whole schedule from where the train could stop; twice if it repeats, since it may come round changed.
    fn try_out(&self, railway: &Railway, id: TrainId, progress: &ScheduleProgress) -> Result<(), Problem> {
        let (mut body, way) = (
            TrainBody::of(&railway.trains[id], self.leading_end(railway, id, progress)),
            self.way_to_a_stand(railway, id, progress),
        );
        way.0.iter().for_each(|&step| body.follow(step));
        if self.is_backing(railway, id, progress) {
            body.turn();
        }
        let (mut plan, mut work) = (Plan { way: Way::default(), body, stands: true }, limits::SCHEDULE_WORK as i64);
        let stops = std::iter::successors(Some(progress.next), |&index| progress.after(index));
        for (count, index) in stops.take(2 * progress.schedule.stops.len()).enumerate() {
            if count == 0 && way.0.back().is_some_and(|step| step.halt.is_some()) {
                plan.way.halt(plan.body.head(), Halt::Stop(index));
                continue;
            }
            self.plan_to(railway, id, progress, index, &mut plan, Penalties::None, &mut work)?;
            plan.way.0.drain(..plan.way.0.len() - 1);
            if work < 0 {
                return Err(
                    Problem::new(Code::TooMany, "the schedule covers too much track; use fewer stops").within("stops")
                );
            }
        }
        Ok(())
    }

    /// Whether it runs the way that its schedule forbids.
    fn is_backing(&self, railway: &Railway, id: TrainId, progress: &ScheduleProgress) -> bool {
        !progress.schedule.reverse && self.leading_end(railway, id, progress) != progress.forward_end()
    }

    fn leading_end(&self, railway: &Railway, id: TrainId, progress: &ScheduleProgress) -> End {
        let rolling = railway.trains[id].motion.rolling;
        let was_backwards = self.pilot(id).map_or(progress.is_backwards, |pilot| pilot.leading == End::Rear);
        let would_back = if progress.schedule.reverse { was_backwards } else { progress.is_turned };
        let is_backwards = if rolling == Speed::ZERO { would_back } else { rolling < Speed::ZERO };
        if is_backwards { End::Rear } else { End::Front }
    }

    /// The open track in which it can stop, or less if it would come to its next stop in that. A train that stands on
    /// that stop's edge, past the mark, has arrived.
    fn way_to_a_stand(&self, railway: &Railway, id: TrainId, progress: &ScheduleProgress) -> Way {
        let (train, stop, mut way) = (&railway.trains[id], progress.stop(progress.next), Way::default());
        let (head, halt) = (train.tip(self.leading_end(railway, id, progress)), Halt::Stop(progress.next));
        let target = self.find_target(railway, id, stop).ok();
        let mark_ahead = |from| target.as_ref()?.goals.distance(from);
        let is_whole_edge = stop.spot.is_none() && stop.ess.or(stop.around).is_none();
        let is_past = is_whole_edge && railway.track[head.edge].obj_id == stop.edge && mark_ahead(head).is_none();
        if progress.dwells_until.is_some() || is_past && progress.arrivals == 0 && train.motion.is_at_rest() {
            way.halt(head, halt);
            return way;
        }
        for leg in open_track(railway, head, braking_distance(train, train.motion.rolling.si())) {
            let mark = mark_ahead(leg.tip(End::Rear).turned())
                .filter(|&mark| mark <= leg.length() && !self.is_backing(railway, id, progress));
            way.0.push_back(mark.map_or(leg, |mark| leg.first(mark)).into());
            if mark.is_some() {
                way.halt(head, halt);
                break;
            }
        }
        way
    }

    /// Gives a train with an active schedule a new pilot, which holds what it needs to stop in and has yet to plan the rest.
    pub(in crate::signalling) fn engage(&mut self, railway: &mut RailwayView, id: TrainId) {
        let (progress, name) = (railway.trains[id].progress(), railway.trains[id].id());
        let rank = self.piloted.binary_search_by(|&other| railway.trains[other].id().cmp(name));
        let (Ok(order) | Err(order)) = rank;
        let mut pilot = Pilot::new(
            self.way_to_a_stand(railway, id, progress),
            self.leading_end(railway, id, progress),
            railway.header.tick + order as u64 % look_period(railway),
        );
        if pilot.way.0.back().is_some_and(|step| step.halt.is_some()) {
            (pilot.needs_plan, pilot.needs_more_plan) = (false, true);
        }
        let (mut berth, distance) = (TrainBody::of(&railway.trains[id], pilot.leading), pilot.reserved);
        pilot.way.0.iter().for_each(|&step| berth.follow(step));
        self.forget_claims(railway, id);
        self.hold(railway, id, &mut pilot, distance, &berth);

        self.pilots.resize_with(self.pilots.len().max(id.0 + 1), || None);
        self.pilots[id.0] = Some(Box::new(pilot));
        if rank.is_err() {
            self.piloted.insert(order, id);
        }
        self.stay_awake(railway);
    }

    pub(in crate::signalling) fn forget_claims(&mut self, railway: &mut RailwayView, id: TrainId) {
        railway.set_reserved(Owner::Train(id), []);
        let Self { braking, berths, plans, wanted, .. } = self;
        [braking, berths, plans, wanted].into_iter().for_each(|claims| claims.clear(Owner::Train(id)));
    }

    /// What it could not stop short of stays locked for a while, as a route that has been cancelled.
    pub(in crate::signalling) fn dismiss_pilot(&mut self, railway: &mut RailwayView, id: TrainId) {
        let Some(pilot) = self.pilots.get_mut(id.0).and_then(Option::take) else { return };
        self.piloted.retain(|&other| other != id);
        self.forget_claims(railway, id);
        if !railway.trains[id].motion.is_at_rest() {
            let ahead = pilot.way.legs(pilot.way.halt_within(pilot.reserved).unwrap_or(pilot.reserved));
            self.keep_for_braking(railway, id, pilot.leading, ahead);
        }
    }

    pub(in crate::signalling) fn forget_hindrance(&mut self, is_gone: impl Fn(Hindrance) -> bool) {
        for pilot in self.pilots.iter_mut().flatten() {
            pilot.wait.waits_for.take_if(|hindrance| is_gone(*hindrance));
            pilot.wait.pushes.take_if(|train| is_gone(Hindrance::Turn(*train)));
        }
    }

    /// Once the track has changed: a pilot whose way or berth is on an edge that was lifted starts afresh.
    pub(in crate::signalling) fn relocate_pilots(&mut self, railway: &mut RailwayView, relocation: &Relocation) {
        for id in self.piloted.clone() {
            let berth = self.berths.of(Owner::Train(id)).iter().copied();
            let way = self.pilot(id).into_iter().flat_map(|pilot| &pilot.way.0).map(|step| step.leg);
            if way.chain(berth).any(|leg| relocation.is_gone(leg.edge)) {
                self.engage(railway, id);
            }
        }
    }

    /// Its slot may go to another, for which no train must be waiting.
    pub(in crate::signalling) fn forget_owner(&mut self, owner: Owner) {
        self.forget_hindrance(|hindrance| match hindrance {
            Hindrance::By(by) => by == owner,
            Hindrance::Turn(train) => Owner::Train(train) == owner,
            Hindrance::Lock(_) => false,
        });
    }
}
