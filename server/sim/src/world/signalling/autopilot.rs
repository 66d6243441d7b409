//! Giving a train a schedule, and taking it over.

use std::sync::Arc;

use highball_protocol::{
    Code, Event, Problem, limits,
    signalling::{AutopilotStatus, Schedule, Stop},
};

use super::{
    Pilot, ScheduleProgress,
    claims::Owner,
    piloting::braking_distance,
    planning::{Plan, Tolls},
    reserving::Hindrance,
    way::{Body, Halt, Way},
};
use crate::{
    check::{self, Within},
    train::{End, Train, TrainId},
    units::{Micrometres, Speed},
    world::{Actor, World},
};

pub(super) fn schedule(stops: &[Stop], repeat: Option<bool>, reverse: Option<bool>, every: Option<f64>) -> Schedule {
    let mut schedule = Schedule::new(stops.to_vec());
    (schedule.repeat, schedule.reverse, schedule.every) = (repeat.unwrap_or(false), reverse.unwrap_or(true), every);
    schedule
}

fn no_schedule(train: &Train) -> Problem {
    Problem::new(Code::NoSchedule, format!("{} has no schedule", train.consist.label()))
}

impl World {
    pub(super) fn duty(&self, id: TrainId) -> &ScheduleProgress {
        self.trains[id.0].duty.as_ref().expect("a train with a pilot has a duty")
    }

    /// Announces and stores whatever it changes.
    pub(super) fn change_duty(&mut self, id: TrainId, change: impl FnOnce(&mut ScheduleProgress)) {
        let train = &mut self.trains[id.0];
        let Some(duty) = &mut train.duty else { return };
        let before = duty.clone();
        change(duty);
        if *duty != before {
            self.announce_duty(id);
        }
    }

    fn announce_duty(&mut self, id: TrainId) {
        let train = &self.trains[id.0];
        let autopilot = train.duty.as_ref().map(|duty| Box::new(duty.state()));
        self.events.push(Event::AutopilotChanged { train: train.id().to_owned(), autopilot });
        self.unsaved.moved.mark(id.0);
    }

    pub(super) fn report(&mut self, id: TrainId, status: AutopilotStatus, waiting: Option<(Option<String>, String)>) {
        if (self.duty(id).status, &self.duty(id).waiting) != (status, &waiting) {
            self.change_duty(id, |duty| (duty.status, duty.waiting) = (status, waiting));
            self.stir_signalling();
        }
    }

    pub(super) fn set_autopilot(&mut self, train: &str, schedule: Schedule) -> Result<(), Problem> {
        let (id, mut duty) = (self.find_train(train)?, self.new_duty(&schedule)?);
        self.trains[id.0].duty.iter().for_each(|old| duty.go_on_from(old));
        self.send_on(id, duty)
    }

    pub(super) fn resume_autopilot(&mut self, actor: &Actor, train: &str) -> Result<(), Problem> {
        let id = self.at_disposal_of(actor, train)?;
        let mut duty = self.trains[id.0].duty.as_deref().cloned().ok_or_else(|| no_schedule(&self.trains[id.0]))?;
        match duty.status {
            AutopilotStatus::Finished => duty.next = 0,
            AutopilotStatus::Suspended => {}
            _ => return Ok(()),
        }
        self.send_on(id, duty)
    }

    /// A train that was at a stop finishes its time there, unless it has been driven off.
    fn send_on(&mut self, id: TrainId, mut duty: ScheduleProgress) -> Result<(), Problem> {
        let is_at_stop = self.is_at(id, duty.stop(duty.next)) && self.trains[id.0].motion.is_at_rest();
        if duty.dwells_until.is_some() && !is_at_stop {
            duty.leave_stop();
        }
        duty.status = if duty.dwells_until.is_some() { AutopilotStatus::Dwelling } else { AutopilotStatus::Running };
        self.start_duty(id, duty)
    }

    pub(super) fn cancel_autopilot(&mut self, train: &str) -> Result<(), Problem> {
        let id = self.find_train(train)?;
        self.trains[id.0].duty.as_ref().ok_or_else(|| no_schedule(&self.trains[id.0]))?;
        self.dismiss_pilot(id);
        self.trains[id.0].duty = None;
        self.announce_duty(id);
        Ok(())
    }

    /// Gives a train the schedule that it once had, as far on as that was. It is not taken from a driver.
    pub(in crate::world) fn restore_schedule(
        &mut self,
        train: &str,
        schedule: Option<Schedule>,
    ) -> Result<(), Problem> {
        let Some(mut schedule) = schedule else { return self.cancel_autopilot(train) };
        let id = self.find_train(train)?;
        schedule.suspended |= self.trains[id.0].driver.is_some() || self.trains[id.0].consist.throttle(0.0).is_err();
        let duty = Box::new(self.new_duty(&schedule)?);
        self.check_pilots(usize::from(duty.is_active() && self.pilot(id).is_none()))?;
        self.dismiss_pilot(id);
        if duty.is_active() {
            self.drop_controls(id);
        }
        self.take_up_duty(id, Some(duty));
        self.announce_duty(id);
        Ok(())
    }

    fn start_duty(&mut self, id: TrainId, duty: ScheduleProgress) -> Result<(), Problem> {
        self.trains[id.0].consist.throttle(0.0)?;
        self.check_pilots(usize::from(self.pilot(id).is_none()))?;
        self.try_out(id, &duty)?;
        self.drop_controls(id);
        self.trains[id.0].duty = Some(Box::new(duty));
        self.announce_duty(id);
        self.engage(id);
        Ok(())
    }

    /// Before a train drives itself.
    fn drop_controls(&mut self, id: TrainId) {
        self.end_routes_of(id);
        self.set_driver(id, None);
        self.set_throttle(id, Speed::ZERO);
        let motion = &mut self.trains[id.0].motion;
        (motion.outstanding, motion.by_hand) = (Micrometres::ZERO, Speed::ZERO);
    }

    /// Plans the whole schedule from where the train could stop; twice if it repeats, since it may come round changed.
    fn try_out(&self, id: TrainId, duty: &ScheduleProgress) -> Result<(), Problem> {
        let (mut body, way) = (Body::of(&self.trains[id.0], self.leading_end(id, duty)), self.way_to_a_stand(id, duty));
        way.0.iter().for_each(|&step| body.follow(step));
        if self.is_backing(id, duty) {
            body.turn();
        }
        let (mut plan, mut work) = (Plan { way: Way::default(), body, stands: true }, limits::SCHEDULE_WORK as i64);
        let stops = std::iter::successors(Some(duty.next), |&index| duty.after(index));
        for (count, index) in stops.take(2 * duty.schedule.stops.len()).enumerate() {
            if count == 0 && way.0.back().is_some_and(|step| step.halt.is_some()) {
                plan.way.halt(plan.body.head(), Halt::Stop(index));
                continue;
            }
            self.plan_to(id, duty, index, &mut plan, Tolls::None, &mut work)?;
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
    fn is_backing(&self, id: TrainId, duty: &ScheduleProgress) -> bool {
        !duty.schedule.reverse && self.leading_end(id, duty) != duty.forward_end()
    }

    fn leading_end(&self, id: TrainId, duty: &ScheduleProgress) -> End {
        let rolling = self.trains[id.0].motion.rolling;
        let was_backwards = self.pilot(id).map_or(duty.is_backwards, |pilot| pilot.leading == End::Rear);
        let would_back = if duty.schedule.reverse { was_backwards } else { duty.is_turned };
        let is_backwards = if rolling == Speed::ZERO { would_back } else { rolling < Speed::ZERO };
        if is_backwards { End::Rear } else { End::Front }
    }

    /// The open track in which it can stop, or less if it would come to its next stop in that. A train that stands on
    /// that stop's edge, past the mark, has arrived.
    fn way_to_a_stand(&self, id: TrainId, duty: &ScheduleProgress) -> Way {
        let (train, stop, mut way) = (&self.trains[id.0], duty.stop(duty.next), Way::default());
        let (head, halt) = (train.tip(self.leading_end(id, duty)), Halt::Stop(duty.next));
        let target = self.target(id, stop).ok();
        let mark_ahead = |from| target.as_ref()?.marks.distance(from);
        let is_whole_edge = stop.spot.is_none() && stop.ess.or(stop.around).is_none();
        let is_past = is_whole_edge && self.track[head.edge].obj_id == stop.edge && mark_ahead(head).is_none();
        if duty.dwells_until.is_some() || is_past && duty.arrivals == 0 && train.motion.is_at_rest() {
            way.halt(head, halt);
            return way;
        }
        for leg in self.open_track(head, braking_distance(train, train.motion.rolling.si())) {
            let mark = mark_ahead(leg.tip(End::Rear).turned())
                .filter(|&mark| mark <= leg.length() && !self.is_backing(id, duty));
            way.0.push_back(mark.map_or(leg, |mark| leg.first(mark)).into());
            if mark.is_some() {
                way.halt(head, halt);
                break;
            }
        }
        way
    }

    /// Gives a train with an active duty a new pilot, which holds what it needs to stop in and has yet to plan the rest.
    pub(super) fn engage(&mut self, id: TrainId) {
        let (duty, name) = (self.duty(id), self.trains[id.0].id());
        let rank = self.signalling.piloted.binary_search_by(|other| self.trains[other.0].id().cmp(name));
        let (Ok(order) | Err(order)) = rank;
        let mut pilot = Pilot::new(
            self.way_to_a_stand(id, duty),
            self.leading_end(id, duty),
            self.header.tick + order as u64 % self.look_period(),
        );
        if pilot.way.0.back().is_some_and(|step| step.halt.is_some()) {
            (pilot.needs_plan, pilot.needs_more_plan) = (false, true);
        }
        let (mut berth, distance) = (Body::of(&self.trains[id.0], pilot.leading), pilot.reserved);
        pilot.way.0.iter().for_each(|&step| berth.follow(step));
        self.forget_claims(id);
        self.hold(id, &mut pilot, distance, &berth);

        let signalling = &mut self.signalling;
        signalling.pilots.resize_with(signalling.pilots.len().max(id.0 + 1), || None);
        signalling.pilots[id.0] = Some(Box::new(pilot));
        if rank.is_err() {
            signalling.piloted.insert(order, id);
        }
        self.stir_signalling();
    }

    fn forget_claims(&mut self, id: TrainId) {
        let super::Signalling { held, braking, berths, plans, wanted, .. } = &mut self.signalling;
        [held, braking, berths, plans, wanted].into_iter().for_each(|claims| claims.clear(Owner::Train(id)));
    }

    /// Somebody has taken the controls, or stopped the train.
    pub(in crate::world) fn suspend_autopilot(&mut self, id: TrainId) {
        if self.pilot(id).is_some() {
            self.dismiss_pilot(id);
            self.change_duty(id, ScheduleProgress::suspend);
        }
    }

    /// What it could not stop short of stays locked for a while, as a route that has been cancelled.
    pub(super) fn dismiss_pilot(&mut self, id: TrainId) {
        let Some(pilot) = self.signalling.pilots.get_mut(id.0).and_then(Option::take) else { return };
        self.signalling.piloted.retain(|&other| other != id);
        self.forget_claims(id);
        if !self.trains[id.0].motion.is_at_rest() {
            let ahead = pilot.way.legs(pilot.way.halt_within(pilot.reserved).unwrap_or(pilot.reserved));
            self.keep_for_braking(id, pilot.leading, ahead);
        }
    }

    /// Call before a train is taken up. Its slot may go to another, which must not be taken for it.
    pub(in crate::world) fn strike_off(&mut self, id: TrainId) {
        if !self.signalling.is_in_use() {
            return self.signalling.braking.clear_all();
        }
        if self.signalling.pilots.get_mut(id.0).and_then(Option::take).is_some() {
            self.signalling.piloted.retain(|&other| other != id);
            self.trains[id.0].duty.iter_mut().for_each(|duty| duty.suspend());
        }
        self.forget_claims(id);
        self.end_routes_of(id);
        self.forget_hindrance(
            |hindrance| matches!(hindrance, Hindrance::By(Owner::Train(by)) | Hindrance::Turn(by) if by == id),
        );
    }

    pub(super) fn forget_hindrance(&mut self, is_gone: impl Fn(Hindrance) -> bool) {
        for pilot in self.signalling.pilots.iter_mut().flatten() {
            pilot.patience.waits_for.take_if(|hindrance| is_gone(*hindrance));
            pilot.patience.pushes.take_if(|train| is_gone(Hindrance::Turn(*train)));
        }
    }

    /// For a train that has just been put down. A schedule that cannot be kept is no fault here: the train says so.
    pub(in crate::world) fn resume_duty(&mut self, id: TrainId, duty: Option<Box<ScheduleProgress>>) {
        self.trains[id.0].duty = duty;
        if self.trains[id.0].duty.as_ref().is_some_and(|duty| duty.is_active()) {
            self.trains[id.0].motion.throttle = Speed::ZERO;
            self.engage(id);
        }
    }

    /// The same for a document's, which may have been changed since it was written.
    pub(in crate::world) fn take_up_duty(&mut self, id: TrainId, mut duty: Option<Box<ScheduleProgress>>) {
        if let Some(duty) = duty.as_mut().filter(|duty| duty.is_active()) {
            self.fast_time().into_iter().for_each(|now| duty.fit_to_clock(now));
            if !self.is_at(id, duty.stop(duty.next)) {
                duty.arrive_again();
            }
        }
        self.resume_duty(id, duty);
    }

    /// Checks a document's schedule.
    pub(in crate::world) fn admit_duty(&self, schedule: &Schedule) -> Result<Box<ScheduleProgress>, Problem> {
        self.check_pilots(usize::from(!schedule.suspended))?;
        self.new_duty(schedule).map(Box::new).within("autopilot")
    }

    /// Whether so many more trains may drive themselves.
    pub(in crate::world) fn check_pilots(&self, more: usize) -> Result<(), Problem> {
        check::at_most(self.signalling.piloted.len() + more, limits::PILOTED_TRAINS, "trains that drive themselves")
    }

    pub(in crate::world) fn new_duty(&self, schedule: &Schedule) -> Result<ScheduleProgress, Problem> {
        let mut duty = ScheduleProgress::new(schedule, &self.header)?;
        Arc::make_mut(&mut duty.schedule).stops = schedule.stops.iter().map(|it| self.with_edge(it.clone())).collect();
        Ok(duty)
    }

    /// For the tick.
    pub(in crate::world) fn pilot_and_train(&mut self, id: TrainId) -> (Option<&mut Pilot>, &mut Train) {
        (self.signalling.pilots.get_mut(id.0).and_then(|pilot| pilot.as_deref_mut()), &mut self.trains[id.0])
    }
}
