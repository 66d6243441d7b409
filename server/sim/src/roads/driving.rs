//! Steering by hand, and the rule that a car has at most one driver, who is a member or the car itself.

use std::f64::consts::PI;

use highball_protocol::{Code, Member, Problem, Role, limits};

use super::{
    Roadway,
    chassis::{Controls, FULL_LOCK},
    laps::Laps,
    pilot::CarPilot,
    placing::{check_near, joining},
};
use crate::{
    check::{self, Within},
    members::{Actor, Driver},
    movers::CarId,
};

impl Roadway {
    pub(super) fn steer(&mut self, actor: &Actor, name: &str, theta: f64, speed: f64) -> Result<(), Problem> {
        let (id, most) = (self.available_to(actor, name)?, *limits::SPEED.end());
        let theta = check::in_range("theta", theta, -PI..=PI)?.clamp(-FULL_LOCK, FULL_LOCK);
        let top = self[id].model.max_speed;
        let speed = check::in_range("speed", speed, -most..=most)?.clamp(-top, top);
        self.cars[id.0].motion.wanted = Controls { theta, speed };
        self.hand_to(id, Some(actor.driver()), None);
        Ok(())
    }

    pub(super) fn park(&mut self, actor: &Actor, name: &str) -> Result<(), Problem> {
        self.find_to_overrule(actor, name).map(|id| self.abandon(id))
    }

    pub(super) fn self_drive(&mut self, actor: &Actor, name: &str, road: Option<&str>) -> Result<(), Problem> {
        let id = self.find_to_overrule(actor, name)?;
        let (car, position) = (&self[id], self[id].motion.position);
        let named = road.map(|road| self.network.id_of(road)).transpose().within("road")?;
        let nearest = || self.network.nearest(position, limits::WAY_TO_ROAD).map(|(road, _)| road);
        let missing = || format!("there is no road within {} m of {}", limits::WAY_TO_ROAD, car.label());
        let road_id = named.or(car.road).or_else(nearest).ok_or_else(|| Problem::new(Code::OffRoad, missing()))?;
        if car.motion.pilot.is_some() && car.road == Some(road_id) {
            return Ok(());
        }
        let road = &self.network[road_id];
        check_near(road, car.label(), position)?;

        let (route, distance) = joining(road, &car.model, position, Some(car.motion.heading));
        if car.road == Some(road_id) {
            self.cars[id.0].motion.laps.rejoin(road, distance);
        } else {
            let laps = Laps::starting(road, 0, distance);
            self.leave_race(id);
            self.set_pilot(id, None);
            (self.cars[id.0].road, self.cars[id.0].motion.laps) = (Some(road_id), laps);
        }
        self.hand_to(id, None, Some(CarPilot::new(route)));
        Ok(())
    }

    pub(super) fn rename_driver(&mut self, member: &Member) {
        for id in self.driven(|driver| driver.member == member.id) {
            let renamed = self[id].driver.clone().map(|driver| Driver { name: member.name.clone(), ..driver });
            self.hand_to(id, renamed, None);
        }
    }

    pub(super) fn driven(&self, by: impl Fn(&Driver) -> bool) -> Vec<CarId> {
        self.ids().filter(|&id| self[id].driver.as_ref().is_some_and(&by)).collect()
    }

    pub(super) fn abandon(&mut self, id: CarId) {
        self.cars[id.0].motion.wanted.speed = 0.0;
        self.hand_to(id, None, None);
    }

    fn hand_to(&mut self, id: CarId, driver: Option<Driver>, pilot: Option<CarPilot>) {
        let car = &self[id];
        let who = |driver: &Option<Driver>| driver.clone().map(|driver| (driver.member, driver.name));
        let has_changed = who(&car.driver) != who(&driver) || car.motion.pilot.is_some() || pilot.is_some();
        self.cars[id.0].driver = driver;
        self.set_pilot(id, pilot);
        self.unsaved.moved.mark(id.0);
        if has_changed { self.announce(id) } else { self.wake() }
    }

    /// A dispatcher may overrule a car's driver.
    fn find_to_overrule(&self, actor: &Actor, name: &str) -> Result<CarId, Problem> {
        if actor.member.role >= Role::Dispatcher { self.find_car(name) } else { self.available_to(actor, name) }
    }

    fn available_to(&self, actor: &Actor, name: &str) -> Result<CarId, Problem> {
        let id = self.find_car(name)?;
        match self[id].driver.as_ref().filter(|driver| driver.member != actor.member.id) {
            Some(other) => Err(Problem::new(Code::CarInUse, format!("{} is driving {}", other.name, self[id].label()))),
            None => Ok(id),
        }
    }
}
