//! Throttles, pushes by hand, and the rule that a train has at most one driver.

use std::mem;

use highball_protocol::{Code, Event, Member, Problem, Role, limits};

use super::{Actor, World};
use crate::{
    check,
    train::{Driver, Motion, SocketId, TrainId},
    units::{Micrometres, Speed},
};

impl World {
    pub(super) fn push(&mut self, actor: &Actor, train: &str, delta_ess: f64) -> Result<(), Problem> {
        const MOST: f64 = limits::OUTSTANDING_DELTA_ESS;
        let id = self.available_to(actor, train)?;
        let delta_ess = Micrometres::from_si(check::in_range("deltaEss", delta_ess, -2.0 * MOST..=2.0 * MOST)?);
        let outstanding = self.trains[id.0].motion.outstanding + delta_ess;
        if outstanding.abs().si() > MOST {
            let detail = format!("{train} would have {} m still to go, and the limit is {MOST} m", outstanding.si());
            return Err(Problem::new(Code::OutOfRange, detail).within("deltaEss"));
        }
        self.suspend_autopilot(id);
        self.trains[id.0].motion.outstanding = outstanding;
        // A push leaves the throttle tied to whichever connection set it.
        if self.trains[id.0].driver.is_none() {
            self.set_driver(id, Some(actor));
        }
        self.set_block(id, None);
        self.wake(id);
        Ok(())
    }

    pub(super) fn throttle(&mut self, actor: &Actor, train: &str, speed: f64) -> Result<(), Problem> {
        let id = self.available_to(actor, train)?;
        let most = *limits::SPEED.end();
        let throttle = self.trains[id.0].consist.throttle(check::in_range("speed", speed, -most..=most)?)?;
        self.suspend_autopilot(id);
        self.set_driver(id, Some(actor));
        self.set_throttle(id, throttle);
        Ok(())
    }

    pub(super) fn stop(&mut self, train: &str) -> Result<(), Problem> {
        self.halt(self.find_train(train)?);
        Ok(())
    }

    pub(super) fn stop_all(&mut self, actor: &Actor) -> Result<(), Problem> {
        let is_going = |id: &TrainId| !self.trains[id.0].motion.is_at_rest() || self.trains[id.0].duty.is_some();
        Vec::from_iter(self.train_ids.values().copied().filter(is_going)).into_iter().for_each(|id| self.halt(id));
        self.events.push(Event::AllStopped { by: actor.member.name.clone() });
        Ok(())
    }

    fn halt(&mut self, id: TrainId) {
        self.set_throttle(id, Speed::ZERO);
        if mem::take::<Motion>(&mut self.trains[id.0].motion).speed() != Speed::ZERO {
            self.unshown.moved.mark(id.0);
        }
        self.suspend_autopilot(id);
    }

    pub(super) fn release(&mut self, actor: &Actor, train: &str) -> Result<(), Problem> {
        self.set_driver(self.at_disposal_of(actor, train)?, None);
        Ok(())
    }

    /// The command `handOver`, once the caller has found the member and their connection. Nobody is made the driver of
    /// a running train that they cannot see, so without a connection it brakes, and is kept for them.
    pub fn hand_over(&mut self, actor: &Actor, train: &str, to: &Actor) -> Result<(), Problem> {
        let id = self.at_disposal_of(actor, train)?;
        if to.member.role < Role::Driver {
            return Err(Problem::new(
                Code::Forbidden,
                format!("{} is a {}, and cannot drive", to.member.name, to.member.role),
            ));
        }
        self.suspend_autopilot(id);
        self.set_driver(id, Some(to));
        if to.link.is_none() && to.member.id != actor.member.id {
            self.set_link(id, SocketId::LOST);
            self.trains[id.0].motion.outstanding = Micrometres::ZERO;
            self.set_throttle(id, Speed::ZERO);
        }
        Ok(())
    }

    /// A member has a new name or role.
    pub fn change_member(&mut self, member: &Member) {
        if member.role < Role::Driver {
            return self.lose_member(&member.id);
        }
        self.on_roads(|roads, _, _| roads.rename_driver(member));
        for id in self.driven(|driver| driver.member == member.id) {
            let link = self.trains[id.0].driver.as_ref().and_then(|driver| driver.link);
            self.set_driver(id, Some(&Actor { member: member.clone(), link }));
        }
    }

    /// A dispatcher may overrule a train's driver.
    pub(super) fn at_disposal_of(&self, actor: &Actor, train: &str) -> Result<TrainId, Problem> {
        if actor.member.role >= Role::Dispatcher { self.find_train(train) } else { self.available_to(actor, train) }
    }

    /// A connection has broken or gone silent: the trains that it drove brake to a stop, and are kept for their driver.
    pub fn lose_link(&mut self, link: SocketId) {
        self.cut_off(|driver| driver.link == Some(link));
    }

    pub(super) fn cut_off(&mut self, is_lost: impl Fn(&Driver) -> bool) {
        self.on_roads(|roads, _, _| roads.lose_drivers(&is_lost));
        for id in self.driven(is_lost) {
            self.set_link(id, SocketId::LOST);
            self.set_throttle(id, Speed::ZERO);
        }
    }

    /// A member is connected: the trains that were kept for them hang on this connection from now on.
    pub fn regain_link(&mut self, member: &str, link: SocketId) {
        for id in self.driven(|driver| driver.member == member && driver.link == Some(SocketId::LOST)) {
            self.set_link(id, link);
        }
    }

    /// The members for whom trains are being kept.
    pub fn absent_drivers(&self) -> impl Iterator<Item = &str> {
        let drivers = self.trains.iter().filter_map(|(_, train)| train.driver.as_ref());
        drivers.filter(|driver| driver.link == Some(SocketId::LOST)).map(|driver| driver.member.as_str())
    }

    /// Frees the trains that were kept for a member.
    pub fn give_up_on(&mut self, member: &str) {
        self.abandon(|driver| driver.member == member && driver.link == Some(SocketId::LOST));
    }

    /// A connection was closed on purpose: its trains brake, and are free at once.
    pub fn end_link(&mut self, link: SocketId) {
        self.abandon(|driver| driver.link == Some(link));
    }

    /// The same for all the trains of a member who has been removed, whose pushes by hand end too.
    pub fn lose_member(&mut self, member: &str) {
        for id in self.driven(|driver| driver.member == member) {
            self.trains[id.0].motion.outstanding = Micrometres::ZERO;
        }
        self.abandon(|driver| driver.member == member);
    }

    fn abandon(&mut self, is_gone: impl Fn(&Driver) -> bool) {
        self.on_roads(|roads, _, _| roads.lose_drivers(&is_gone));
        for id in self.driven(is_gone) {
            self.set_driver(id, None);
            self.set_throttle(id, Speed::ZERO);
        }
    }

    fn driven(&self, by: impl Fn(&Driver) -> bool) -> Vec<TrainId> {
        self.train_ids.values().copied().filter(|id| self.trains[id.0].driver.as_ref().is_some_and(&by)).collect()
    }

    /// Which connection it is need not be saved, since a restart loses them all.
    fn set_link(&mut self, id: TrainId, link: SocketId) {
        if let Some(driver) = &mut self.trains[id.0].driver {
            driver.link = Some(link);
        }
    }

    pub(super) fn available_to(&self, actor: &Actor, train: &str) -> Result<TrainId, Problem> {
        let id = self.find_train(train)?;
        let train = &self.trains[id.0];
        let Some(other) = train.driver.as_ref().filter(|driver| driver.member != actor.member.id) else {
            return Ok(id);
        };
        let away =
            if other.link == Some(SocketId::LOST) { ", and it is kept a while in case they reconnect" } else { "" };
        Err(Problem::new(Code::TrainInUse, format!("{} is driving {}{away}", other.name, train.consist.label())))
    }

    pub(super) fn set_driver(&mut self, id: TrainId, actor: Option<&Actor>) {
        let (member, name) = actor.map(|actor| (actor.member.id.clone(), actor.member.name.clone())).unzip();
        let train = &mut self.trains[id.0];
        if train.driver.as_ref().map(|driver| (&driver.member, &driver.name)) != member.as_ref().zip(name.as_ref()) {
            self.events.push(Event::DriverChanged { train: train.id().to_owned(), driver: member, driver_name: name });
        }
        train.driver = actor.map(Actor::driver);
        self.unsaved.moved.mark(id.0);
    }

    pub(super) fn set_throttle(&mut self, id: TrainId, throttle: Speed) {
        let train = &mut self.trains[id.0];
        if mem::replace(&mut train.motion.throttle, throttle) != throttle {
            self.events.push(Event::ThrottleChanged { train: train.id().to_owned(), throttle: throttle.si() });
            self.set_block(id, None);
        }
        self.wake(id);
    }
}
