//! Throttles, pushes by hand, and the rule that a train has at most one driver.

use std::mem;

use highball_protocol::{Code, Event, Member, Problem, Role, limits};

use super::{
    Railway,
    control::TrainControl,
    train::{Consist, Motion},
};
use crate::{
    check,
    members::{Actor, Driver, SocketId},
    movers::TrainId,
    units::{Micrometres, Speed},
};

impl Railway {
    pub(super) fn push(
        &mut self,
        control: &mut impl TrainControl,
        actor: &Actor,
        train: &str,
        delta_ess: f64,
    ) -> Result<(), Problem> {
        const MOST: f64 = limits::OUTSTANDING_DELTA_ESS;
        let id = self.available_to(actor, train)?;
        let delta_ess = Micrometres::from_si(check::in_range("deltaEss", delta_ess, -2.0 * MOST..=2.0 * MOST)?);
        if delta_ess == Micrometres::ZERO {
            return Ok(());
        }
        let outstanding = self.trains[id].motion.outstanding + delta_ess;
        if outstanding.abs().si() > MOST {
            let detail = format!("{train} would have {} m still to go, and the limit is {MOST} m", outstanding.si());
            return Err(Problem::new(Code::OutOfRange, detail).within("deltaEss"));
        }
        control.suspend_autopilot(&mut self.view(), id);
        self.trains[id].motion.outstanding = outstanding;
        // A push leaves the throttle tied to whichever connection set it.
        if self.trains[id].driver.as_ref().is_none_or(|driver| driver.member != actor.member.id) {
            self.set_driver(id, Some(actor));
        }
        self.set_block(id, None);
        self.wake(id);
        Ok(())
    }

    pub(super) fn throttle(
        &mut self,
        control: &mut impl TrainControl,
        actor: &Actor,
        train: &str,
        speed: f64,
    ) -> Result<(), Problem> {
        let id = self.available_to(actor, train)?;
        let most = *limits::SPEED.end();
        let throttle = self.trains[id].consist.throttle(check::in_range("speed", speed, -most..=most)?)?;
        control.suspend_autopilot(&mut self.view(), id);
        self.set_driver(id, Some(actor));
        self.set_throttle(id, throttle);
        Ok(())
    }

    pub(super) fn stop_all(&mut self, control: &mut impl TrainControl, actor: &Actor) -> Result<(), Problem> {
        let is_going = |&id: &TrainId| !self.trains[id].motion.is_at_rest() || self.trains[id].autopilot.is_some();
        for id in Vec::from_iter(self.trains.ids().filter(is_going)) {
            self.stop(control, id);
            self.trains[id].autopilot.iter_mut().for_each(|progress| progress.is_held = true);
        }
        self.events.push(Event::AllStopped { by: actor.member.name.clone() });
        Ok(())
    }

    pub(super) fn stop(&mut self, control: &mut impl TrainControl, id: TrainId) {
        self.set_throttle(id, Speed::ZERO);
        if mem::take::<Motion>(&mut self.trains[id].motion).speed() != Speed::ZERO {
            self.unshown.moved.mark(id.0);
        }
        self.release_if_loose(id);
        control.suspend_autopilot(&mut self.view(), id);
    }

    /// Nobody is made the driver of a running train that they cannot see, so without a socket it brakes, and is kept for them.
    pub(crate) fn hand_over(
        &mut self,
        control: &mut impl TrainControl,
        actor: &Actor,
        train: &str,
        to: &Actor,
    ) -> Result<(), Problem> {
        let id = self.find_to_overrule(actor, train)?;
        if to.member.role < Role::Driver {
            let detail = format!("{} is a {}, and cannot drive", to.member.name, to.member.role);
            return Err(Problem::new(Code::Forbidden, detail));
        }
        control.suspend_autopilot(&mut self.view(), id);
        self.set_driver(id, Some(to));
        if to.socket.is_none() && to.member.id != actor.member.id {
            self.set_socket(id, SocketId::LOST);
            self.trains[id].motion.outstanding = Micrometres::ZERO;
            self.set_throttle(id, Speed::ZERO);
        }
        Ok(())
    }

    /// A dispatcher may overrule a train's driver.
    pub(crate) fn find_to_overrule(&self, actor: &Actor, train: &str) -> Result<TrainId, Problem> {
        if actor.member.role >= Role::Dispatcher { self.trains.find(train) } else { self.available_to(actor, train) }
    }

    /// Their trains brake to a stop, and are kept for them.
    pub(crate) fn keep_for_lost(&mut self, is_lost: impl Fn(&Driver) -> bool) {
        for id in self.driven(is_lost) {
            self.set_socket(id, SocketId::LOST);
            self.set_throttle(id, Speed::ZERO);
        }
    }

    /// A member is connected: the trains that were kept for them are driven over this socket from now on.
    pub(crate) fn regain_socket(&mut self, member: &str, socket: SocketId) {
        for id in self.driven(|driver| driver.member == member && driver.socket == Some(SocketId::LOST)) {
            self.set_socket(id, socket);
        }
    }

    /// Their trains brake, and are free at once.
    pub(crate) fn release_gone(&mut self, is_gone: impl Fn(&Driver) -> bool) {
        for id in self.driven(is_gone) {
            self.set_driver(id, None);
            self.set_throttle(id, Speed::ZERO);
        }
    }

    fn driven(&self, by: impl Fn(&Driver) -> bool) -> Vec<TrainId> {
        self.trains.ids().filter(|&id| self.trains[id].driver.as_ref().is_some_and(&by)).collect()
    }

    /// Which connection it is need not be saved, since a restart loses them all.
    fn set_socket(&mut self, id: TrainId, socket: SocketId) {
        if let Some(driver) = &mut self.trains[id].driver {
            driver.socket = Some(socket);
        }
    }

    pub(crate) fn available_to(&self, actor: &Actor, train: &str) -> Result<TrainId, Problem> {
        let id = self.trains.find(train)?;
        let train = &self.trains[id];

        let Some(other) = train.driver.as_ref().filter(|driver| driver.member != actor.member.id && !train.is_loose())
        else {
            return Ok(id);
        };
        let away =
            if other.socket == Some(SocketId::LOST) { ", and it is kept a while in case they reconnect" } else { "" };
        Err(Problem::new(Code::TrainInUse, format!("{} is driving {}{away}", other.name, train.consist.label())))
    }

    /// Whoever pushes wagons has them only for as long as they roll.
    pub(super) fn release_if_loose(&mut self, id: TrainId) {
        if self.trains[id].driver.is_some() && self.trains[id].is_loose() {
            self.set_driver(id, None);
        }
    }

    pub(super) fn set_driver(&mut self, id: TrainId, actor: Option<&Actor>) {
        let actor = actor.filter(|_| !self.trains[id].is_loose());
        let (member, name) = actor.map(|actor| (actor.member.id.clone(), actor.member.name.clone())).unzip();
        let train = &mut self.trains[id];
        if train.driver.as_ref().map(|driver| (&driver.member, &driver.name)) != member.as_ref().zip(name.as_ref()) {
            self.events.push(Event::DriverChanged { train: train.id().to_owned(), driver: member, driver_name: name });
        }
        train.driver = actor.map(Actor::driver);
        self.unsaved.moved.mark(id.0);
    }

    pub(super) fn set_throttle(&mut self, id: TrainId, throttle: Speed) {
        let train = &mut self.trains[id];
        if mem::replace(&mut train.motion.throttle, throttle) != throttle {
            self.events.push(Event::ThrottleChanged { train: train.id().to_owned(), throttle: throttle.si() });
            self.set_block(id, None);
        }
        self.wake(id);
    }

    /// Lights belong to vehicles, so they stay as they are through coupling and uncoupling.
    pub(super) fn set_lights(&mut self, actor: &Actor, train: &str, on: bool) -> Result<(), Problem> {
        let id = self.available_to(actor, train)?;
        let consist = &self.trains[id].consist;
        if !consist.is_powered() {
            return Err(Problem::new(Code::NoPower, format!("{} has no engine, and so no lights", consist.label())));
        }
        let mut definition = consist.definition();
        definition.vehicles.iter_mut().for_each(|vehicle| vehicle.lights = on);
        self.set_consist(id, Consist::new(&definition, &self.roster)?);
        self.events.push(Event::LightsChanged { train: train.to_owned(), on });
        Ok(())
    }

    pub(crate) fn rename_driver(&mut self, member: &Member) {
        for id in self.driven(|driver| driver.member == member.id) {
            let socket = self.trains[id].driver.as_ref().and_then(|driver| driver.socket);
            self.set_driver(id, Some(&Actor { member: member.clone(), socket }));
        }
    }

    pub(crate) fn end_pushes_of(&mut self, member: &str) {
        for id in self.driven(|driver| driver.member == member) {
            self.trains[id].motion.outstanding = Micrometres::ZERO;
        }
    }
}
