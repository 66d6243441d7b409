//! Putting cars down, and taking them away.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Code, Event, Problem, limits, roads as wire};

use super::{
    Roadway,
    body::Body,
    car::{Car, CarMotion, Model},
    chassis::{facing, heading_of},
    crossings::Rails,
    laps::Laps,
    network::RoadId,
    pilot::{CarPilot, GAP},
    road::{LaneRoute, Road},
};
use crate::{
    check::{self, Problems, Within},
    geometry::wrapped,
    movers::CarId,
};

/// Waypoints among which a car looks for the one to go on from.
const WAYPOINTS_TRIED: usize = 64;
/// A lane that runs the car's way is as good as one that runs against it and is this much nearer.
const WRONG_WAY: f64 = 6.0;

/// For each road, how many waypoints behind its start are known to be taken.
#[derive(Default)]
struct Queues {
    taken: BTreeMap<RoadId, usize>,
    /// The same for places in junctions. Only a document's cars are given those, once all others are taken.
    in_junctions: Option<BTreeMap<RoadId, usize>>,
}

impl Roadway {
    /// The `placeCar` command.
    pub(super) fn place(&mut self, given: &wire::Car, rails: &mut Rails) -> Result<(), Problem> {
        let car = self.check_car(given, &mut Queues::default(), rails)?;
        if let Some(road) = car.road.filter(|_| car.motion.pilot.is_some()) {
            check_near(&self.network[road], car.id(), car.motion.position).within("position")?;
        }
        self.put_if_free(car, rails)
    }

    /// For a car that an edit has lifted, however far it was from its road.
    pub(super) fn put_back(&mut self, car: &wire::Car, rails: &mut Rails) -> Result<(), Problem> {
        self.put_if_free(self.check_car(car, &mut Queues::default(), rails)?, rails)
    }

    fn put_if_free(&mut self, car: Car, rails: &mut Rails) -> Result<(), Problem> {
        let others = self.cars_at(&car.body).filter(|&other| self[other].body.overlaps(&car.body));
        let other = others.map(|other| self[other].label()).min();
        if let Some(what) = other.or_else(|| rails.is_taken(&car.body).then_some("a train")) {
            return Err(Problem::new(Code::NoRoom, format!("{} does not fit there: {what} is in the way", car.id())));
        }
        let id = self.put(car, rails);
        self.announce(id);
        Ok(())
    }

    /// Cars that have stood somewhere before stand there again, whatever else does, and however far their road is.
    pub(super) fn place_all(&mut self, cars: &[wire::Car], rails: &mut Rails, problems: &mut Problems) {
        let mut queues = Queues { in_junctions: Some(BTreeMap::new()), ..Queues::default() };
        problems.each("cars", cars, |car| {
            let placed = self.check_car(car, &mut queues, rails).map(|car| self.put(car, rails));
            (&car.id, placed.map(|id| self.announce(id)))
        });
    }

    pub(super) fn check_model(&self, car: &wire::Car) -> Result<(Model, Option<RoadId>), Problem> {
        let model = Model::new(car)?;
        if self.rank(&car.id).is_ok() {
            return Err(check::taken("car", &car.id).within("id"));
        }
        check::at_most(self.len() + 1, limits::CARS, "cars on a layout")?;
        Ok((model, car.road.as_deref().map(|road| self.network.id_of(road)).transpose().within("road")?))
    }

    fn check_car(&self, car: &wire::Car, queues: &mut Queues, rails: &Rails) -> Result<Car, Problem> {
        let (model, road) = self.check_model(car)?;
        let position = car.position.map(|position| check::vector("position", position)).transpose()?;
        let heading = car.heading.map(check::heading).transpose()?.map(wrapped);
        let mut motion = match (position, road) {
            (Some(position), None) => CarMotion::standing(position, heading.unwrap_or(0.0)),
            (Some(position), Some(road)) => {
                let road = &self.network[road];
                let (route, distance) = joining(road, &model, position, heading);
                let heading = heading.unwrap_or_else(|| lane_heading(road, &model, route));
                let (laps, up) = (Laps::starting(road, 0, distance), self.network.ground(position).1);
                CarMotion { laps, up, pilot: Some(CarPilot::new(route)), ..CarMotion::standing(position, heading) }
            }
            (None, Some(road)) if heading.is_none() => {
                let is_free = |body: &Body| self.is_free(body, |_| true, rails);
                self.behind_start(road, &model, queues.taken.entry(road).or_default(), is_free).or_else(|full| {
                    let back = queues.in_junctions.as_mut().ok_or(full)?.entry(road).or_default();
                    self.first_place(road, &model, back, |_, body| is_free(body))
                })?
            }
            (None, _) => {
                return Err(Problem::new(Code::BadField, "a car needs a `position`, or a `road` and no `heading`"));
            }
        };
        motion.pilot = motion.pilot.filter(|_| !car.parked);
        if let Some(road) = road {
            motion.laps = Laps::starting(&self.network[road], car.laps, motion.laps.progress);
        }
        Ok(Car::new(model, road, motion))
    }

    /// Whether a car could wait there, clear of trains and of the cars that count.
    pub(super) fn is_free(&self, body: &Body, counts: impl Fn(CarId) -> bool, rails: &Rails) -> bool {
        !self.cars_at(body).any(|other| counts(other) && self[other].body.overlaps(body)) && !rails.is_taken(body)
    }

    /// The start, or else the first free place behind it at which a car keeps out of junctions.
    pub(super) fn behind_start(
        &self,
        id: RoadId,
        model: &Model,
        back: &mut usize,
        is_free: impl Fn(&Body) -> bool,
    ) -> Result<CarMotion, Problem> {
        let is_in_junction = |route: LaneRoute| {
            let mut left = model.chassis.nose();
            let mut under = self.network[id].lanes.along(route).take(WAYPOINTS_TRIED).take_while(|(_, link)| {
                let is_under = left > -link.length;
                left -= link.length;
                is_under
            });
            under.any(|(route, _)| self.junctions.at(id, route.waypoint).is_some())
        };
        let suits = |route: LaneRoute, body: &Body| (route.waypoint == 0 || !is_in_junction(route)) && is_free(body);
        self.first_place(id, model, back, suits)
    }

    /// On the main lane, going back from the start.
    fn first_place(
        &self,
        id: RoadId,
        model: &Model,
        back: &mut usize,
        suits: impl Fn(LaneRoute, &Body) -> bool,
    ) -> Result<CarMotion, Problem> {
        let road = &self.network[id];
        let main = &road.lanes.main;
        while *back < main.len() {
            let route = LaneRoute { waypoint: main[(main.len() - *back) % main.len()], seed: model.seed };
            let waypoint = &road.lanes[route.waypoint];
            let mut motion = CarMotion::standing(waypoint.position, lane_heading(road, model, route));
            if suits(route, &model.body(&motion).lengthened(1.5 * GAP)) {
                motion.laps.progress = if route.waypoint == 0 { 0.0 } else { waypoint.distance - road.graph.lap };
                (motion.up, motion.pilot) = (waypoint.up, Some(CarPilot::new(route)));
                return Ok(motion);
            }
            *back += 1;
        }
        Err(Problem::new(Code::NoRoom, format!("the road {} has no room for {}", road.id(), model.definition().id)))
    }

    pub(super) fn put(&mut self, mut car: Car, rails: &mut Rails) -> CarId {
        let rank = self.rank(car.id()).unwrap_or_else(|rank| rank);
        let (body, pilot) = (car.body, car.motion.pilot.take());
        let id = CarId(self.cars.insert(Car { handle: rails.railway.next_handle(), ..car }));
        self.order.insert(rank, id);
        self.grid.insert(id, &body);
        self.set_pilot(id, pilot);
        rails.put(id, Some(&body));
        self.unsaved.placed.mark(id.0);
        self.unsaved.moved.mark(id.0);
        self.wake();
        id
    }

    pub(super) fn remove(&mut self, name: &str, rails: &mut Rails) -> Result<(), Problem> {
        let id = self.find_car(name)?;
        self.leave_race(id);
        self.set_pilot(id, None);
        self.order.retain(|&other| other != id);
        self.grid.remove(id, &self.cars.remove(id.0).body);
        rails.put(id, None);
        self.unshown.retire(id.0);
        self.unsaved.placed.unmark(id.0);
        self.unsaved.moved.unmark(id.0);
        self.unsaved.removed.push(name.to_owned());
        self.events.push(Event::CarRemoved { car: name.to_owned() });
        self.wake();
        Ok(())
    }
}

pub(super) fn check_near(road: &Road, car: &str, position: DVec3) -> Result<(), Problem> {
    let offset = road.graph.locate(position, None).offset;
    if offset <= limits::WAY_TO_ROAD || road.surface.under(position).is_some() {
        return Ok(());
    }
    let (road, most) = (road.id(), limits::WAY_TO_ROAD);
    Err(Problem::new(Code::OffRoad, format!("{car} is {offset:.0} m from {road}, and finds its own way from {most} m")))
}

/// Where a car would take to a road's lanes, and how far round the lap that is.
pub(super) fn joining(road: &Road, model: &Model, position: DVec3, heading: Option<f64>) -> (LaneRoute, f64) {
    let cost = |&waypoint: &u32| {
        let agreement = heading.map_or(1.0, |heading| facing(heading).dot(road.lanes[waypoint].links[0].direction));
        road.lanes[waypoint].position.distance(position) + WRONG_WAY * (1.0 - agreement) / 2.0
    };
    let near = road.lanes.around(position).take(WAYPOINTS_TRIED);
    let waypoint = near.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
    (LaneRoute { waypoint, seed: model.seed }, road.lanes[waypoint].distance)
}

/// With both axles on the lane.
pub(super) fn lane_heading(road: &Road, model: &Model, route: LaneRoute) -> f64 {
    let from = road.lanes[route.waypoint].position.xz();
    let mut ahead =
        road.lanes.along(route).take(WAYPOINTS_TRIED).map(|(_, link)| road.lanes[link.to].position.xz() - from);
    ahead.find(|run| run.length() >= model.chassis.wheelbase).map(heading_of).map_or(0.0, wrapped)
}
