//! Trains that drive themselves: the commands that give one a schedule, and how it gets a pilot and loses one.
//!
//! A schedule is the railway's, and is stored. A [`Pilot`] is what its train has in mind, and is not: after a load or an
//! edit, a train holds what it needs to stop in and plans the rest afresh.

mod berths;
mod changing;
mod driving;
mod obeying;
mod pilot;
mod planning;
mod reserving;
mod riding;
mod target;
mod waiting;
mod way_out;

use highball_protocol::{
    Code, End, Problem, Role, limits,
    signalling::{AutopilotStatus, Schedule, Stop},
};
pub(super) use pilot::{Hindrance, Pilot};
use planning::Planner;
pub(super) use way_out::WayOut;

use super::{
    Signalling, look_period,
    track_ahead::begins_at,
    way::{Halt, TrainBody, Way},
};
use crate::{
    members::Actor,
    movers::TrainId,
    railway::{Owner, Railway, RailwayView, ScheduleProgress, Train, TrainControl},
    track::{Leg, Relocation},
    units::{Micrometres, Speed},
};

/// One train's turn to look ahead. Its pilot is taken out of `signalling` meanwhile.
struct Piloting<'a, 'r> {
    signalling: &'a mut Signalling,
    railway: &'a mut RailwayView<'r>,
    id: TrainId,
    pilot: &'a mut Pilot,
}

impl Piloting<'_, '_> {
    fn train(&self) -> &Train {
        &self.railway.trains[self.id]
    }

    fn progress(&self) -> &ScheduleProgress {
        self.train().progress()
    }

    fn owner(&self) -> Owner {
        Owner::Train(self.id)
    }

    /// Where the train is now.
    fn body(&self) -> TrainBody {
        TrainBody::of(self.train(), self.pilot.leading)
    }

    /// The tick so many seconds from now.
    fn tick_in(&self, seconds: u64) -> u64 {
        self.railway.header.tick + seconds * u64::from(self.railway.header.tick_rate)
    }

    fn stay_awake(&mut self) {
        self.signalling.stay_awake(self.railway);
    }

    /// Takes what `work` searches from this tick's allowance.
    fn with_planner<T>(&mut self, work: impl FnOnce(&Self, &Planner) -> T) -> T {
        let planner =
            Planner::new(self.signalling, self.railway, self.id, self.progress(), self.signalling.search_work);
        let outcome = work(self, &planner);
        self.signalling.search_work = planner.work.get();
        outcome
    }
}

fn progress_of(train: &Train) -> Result<&ScheduleProgress, Problem> {
    let missing = || Problem::new(Code::NoSchedule, format!("{} has no schedule", train.consist.label()));
    train.autopilot.as_deref().ok_or_else(missing)
}

impl Signalling {
    pub(super) fn pilot(&self, id: TrainId) -> Option<&Pilot> {
        self.pilots.get(id.0)?.as_deref()
    }

    pub(super) fn leading_end_of(&self, id: TrainId) -> Option<End> {
        self.pilot(id).map(|pilot| pilot.leading)
    }

    /// Whether a train that drives itself stands at the limit of its order.
    pub(crate) fn is_held_by_order(&self, id: TrainId) -> bool {
        self.pilot(id).and_then(|pilot| pilot.way.0.front()?.halt_at_start()) == Some(Halt::Limit)
    }

    pub(super) fn set_autopilot(
        &mut self,
        railway: &mut RailwayView,
        train: &str,
        new: &Schedule,
    ) -> Result<(), Problem> {
        let (id, mut progress) = (railway.trains.find(train)?, railway.new_progress(new)?);
        railway.trains[id].own_schedule().into_iter().for_each(|old| progress.go_on_from(old));
        self.send_on(railway, id, progress)
    }

    /// For a robot: has a standing train make one run, over track that begins at one of its ends.
    pub(crate) fn send_along(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        legs: Vec<Leg>,
        speed: Speed,
    ) -> Result<(), Problem> {
        let starts_at =
            |end: &End| legs.first().is_some_and(|&leg| begins_at(railway, leg, railway.trains[id].tip(*end)));
        let Some((leading, last)) = [End::Front, End::Rear].into_iter().find(starts_at).zip(legs.last()) else {
            return Err(Problem::new(Code::NoWay, "the run does not begin at the train"));
        };
        self.check_pilots(usize::from(self.pilot(id).is_none()))?;
        let (goal, is_backwards) = (last.tip(End::Front), leading == End::Rear);
        let mut schedule = Schedule::new(vec![Stop::new(&railway.track[goal.edge].obj_id)]);
        (schedule.stops[0].ess, schedule.reverse) = (Some(goal.ess.si()), false);
        let mut progress = railway.new_progress(&schedule)?;
        (progress.is_robots, progress.is_turned, progress.is_backwards) = (true, is_backwards, is_backwards);
        self.drop_controls(railway, id);
        railway.set_progress(id, Some(progress));
        self.start_pilot(railway, id);

        let mut pilot = Pilot::new(Way::default(), leading, railway.header.tick);
        (pilot.needs_plan, pilot.top_speed) = (false, speed);
        let mut way = Way::over(legs);
        way.halt(goal, Halt::Stop(0));
        Piloting { signalling: self, railway, id, pilot: &mut pilot }.adopt_way(way);
        self.pilots[id.0] = Some(Box::new(pilot));
        Ok(())
    }

    pub(super) fn resume_autopilot(
        &mut self,
        railway: &mut RailwayView,
        by: &Actor,
        train: &str,
    ) -> Result<(), Problem> {
        let id = railway.find_to_overrule(by, train)?;
        let mut progress = progress_of(&railway.trains[id])?.clone();
        if progress.is_held && by.member.role < Role::Dispatcher {
            let detail = "a dispatcher has stopped every train, and only a dispatcher may resume this schedule";
            return Err(Problem::new(Code::Forbidden, detail));
        }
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
        let is_at_stop = railway.is_at(id, progress.next_stop()) && railway.trains[id].motion.is_at_rest();
        if progress.dwells_until.is_some() && !is_at_stop {
            progress.leave_stop();
        }
        progress.status = progress.dwells_until.map_or(AutopilotStatus::Running, |_| AutopilotStatus::Dwelling);
        progress.is_held = false;
        railway.trains[id].consist.throttle(0.0)?;
        self.check_pilots(usize::from(self.pilot(id).is_none()))?;
        Planner::new(self, railway, id, &progress, limits::SCHEDULE_WORK as i64).try_out()?;
        self.drop_controls(railway, id);
        railway.set_progress(id, Some(progress));
        self.start_pilot(railway, id);
        Ok(())
    }

    pub(crate) fn cancel_autopilot(&mut self, railway: &mut RailwayView, train: &str) -> Result<(), Problem> {
        let id = railway.trains.find(train)?;
        progress_of(&railway.trains[id])?;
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
        schedule.suspended |= railway.trains[id].driver.is_some() || !railway.trains[id].consist.is_powered();
        let progress = railway.new_progress(&schedule)?;
        self.check_pilots(usize::from(progress.is_active() && self.pilot(id).is_none()))?;
        self.dismiss_pilot(railway, id);
        if progress.is_active() {
            self.drop_controls(railway, id);
        }
        railway.restore_progress(self, id, progress);
        Ok(())
    }

    /// Before a train drives itself.
    fn drop_controls(&mut self, railway: &mut RailwayView, id: TrainId) {
        self.end_routes_of(railway, id);
        railway.release_controls(id);
    }

    /// Gives a train with an active schedule a new pilot, which holds what it needs to stop in and has yet to plan the rest.
    pub(super) fn start_pilot(&mut self, railway: &mut RailwayView, id: TrainId) {
        let train = &railway.trains[id];
        let rank = self.piloted.binary_search_by(|&other| railway.trains[other].id().cmp(train.id()));
        let (Ok(order) | Err(order)) = rank;
        let planner = Planner::new(self, railway, id, train.progress(), 0);
        let first_look = railway.header.tick + order as u64 % look_period(railway);
        let mut pilot = Pilot::new(planner.way_to_a_stand(), planner.leading_end(), first_look);
        if pilot.way.ends_in_halt() {
            (pilot.needs_plan, pilot.needs_more_plan) = (false, true);
        }
        let (berth, distance) = (TrainBody::of(train, pilot.leading).after(&pilot.way), pilot.reserved);
        self.forget_claims(railway, id);
        Piloting { signalling: self, railway, id, pilot: &mut pilot }.hold(distance, &berth);

        self.pilots.resize_with(self.pilots.len().max(id.0 + 1), || None);
        self.pilots[id.0] = Some(Box::new(pilot));
        if rank.is_err() {
            self.piloted.insert(order, id);
        }
        self.stay_awake(railway);
    }

    /// The first to look changes from tick to tick, so that no train always finds the searching done by others.
    pub(super) fn let_pilots_look(&mut self, railway: &mut RailwayView) {
        let (tick, count) = (railway.header.tick, self.piloted.len());
        let mut finished = Vec::new();
        for index in (0..count).map(|index| (index + tick as usize) % count) {
            let id = self.piloted[index];
            if self.pilot(id).is_some_and(|pilot| pilot.next_look <= tick && has_strayed(railway, id, pilot)) {
                self.start_pilot(railway, id);
            }
            let Some(mut pilot) = self.pilots[id.0].take_if(|pilot| pilot.next_look <= tick) else { continue };
            pilot.next_look = tick + look_period(railway);
            Piloting { signalling: self, railway, id, pilot: &mut pilot }.look();
            railway.set_leading_end(id, pilot.leading);
            self.pilots[id.0] = Some(pilot);
            finished.extend((!railway.trains[id].drives_itself()).then_some(id));
        }
        finished.into_iter().for_each(|id| self.dismiss_pilot(railway, id));
    }

    /// What it could not stop short of stays locked for a while, as a route that has been cancelled.
    pub(super) fn dismiss_pilot(&mut self, railway: &mut RailwayView, id: TrainId) {
        let Some(pilot) = self.take_pilot(id) else { return };
        self.forget_claims(railway, id);
        if !railway.trains[id].motion.is_at_rest() {
            self.keep_for_braking(railway, id, pilot.leading, pilot.way.legs(pilot.reserved_to_halt()));
        }
    }

    pub(super) fn take_pilot(&mut self, id: TrainId) -> Option<Box<Pilot>> {
        self.pilots.get_mut(id.0)?.take().inspect(|_| self.piloted.retain(|&other| other != id))
    }

    pub(super) fn forget_claims(&mut self, railway: &mut RailwayView, id: TrainId) {
        railway.set_reserved(Owner::Train(id), []);
        self.way_out.forget(id);
        let Self { braking, berths, plans, wanted, .. } = self;
        [braking, berths, plans, wanted].into_iter().for_each(|claims| claims.clear(Owner::Train(id)));
    }

    pub(super) fn forget_hindrance(&mut self, is_gone: impl Fn(Hindrance) -> bool) {
        for pilot in self.pilots.iter_mut().flatten() {
            pilot.wait.waits_for.take_if(|hindrance| is_gone(*hindrance));
        }
    }

    /// Its slot may go to another, for which no train must be waiting.
    pub(super) fn forget_owner(&mut self, owner: Owner) {
        self.forget_hindrance(|hindrance| hindrance.owner() == Some(owner));
    }

    /// Once the track has changed: a pilot whose way or berth is on an edge that was lifted starts afresh.
    pub(super) fn relocate_pilots(&mut self, railway: &mut RailwayView, relocation: &Relocation) {
        for id in self.piloted.clone() {
            let berth = self.berths.of(Owner::Train(id)).iter().copied();
            let way = self.pilot(id).into_iter().flat_map(|pilot| &pilot.way.0).map(|step| step.leg);
            if way.chain(berth).any(|leg| relocation.is_gone(leg.edge)) {
                self.start_pilot(railway, id);
            }
        }
    }
}

/// A train that was given its schedule at speed may have run over a switch that lay the other way.
fn has_strayed(railway: &Railway, id: TrainId, pilot: &Pilot) -> bool {
    let next = pilot.way.0.front().filter(|step| step.leg.length() > Micrometres::ZERO);
    next.is_some_and(|step| !begins_at(railway, step.leg, railway.trains[id].tip(pilot.leading)))
}
