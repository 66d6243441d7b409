//! One car: how it is built, how it moves, and how clients see it.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{
    Code, Handle, Mover, Problem, Transformation, limits,
    roads::{self as wire, CarLook, CarState},
};
use serde::{Deserialize, Serialize};

use super::{
    body::Body,
    chassis::{BUS, Chassis, Controls, KART, LORRY, SALOON},
    laps::Laps,
    network::{Network, RoadId},
    pilot::{CarPilot, Detour},
    road::scramble,
};
use crate::{
    check::{self, Within, check_id},
    geometry::transformation,
    members::Driver,
};

const DEFAULT_MAX_SPEED: f64 = 50.0;
const KNOWN_LOOKS: &str = "a car is a `kart`, `saloon`, `lorry` or `bus`";

/// What does not change as it moves.
#[derive(Debug)]
pub struct Model {
    /// Without a place, and with every default spelt out.
    definition: wire::Car,
    look: CarLook,
    pub(super) chassis: Chassis,
    pub(super) max_speed: f64,
    pub(super) seed: u32,
}

impl Model {
    pub(super) fn new(car: &wire::Car) -> Result<Self, Problem> {
        check_id(&car.id).within("id")?;
        check::optional_name("name", &car.name)?;
        let look = car.look.unwrap_or(match car.wheelbase.unwrap_or(2.7) {
            ..2.0 => CarLook::Kart,
            ..3.5 => CarLook::Saloon,
            ..5.0 => CarLook::Lorry,
            _ => CarLook::Bus,
        });
        let Chassis { wheelbase, track_width, wheel_radius } = match look {
            CarLook::Kart => KART,
            CarLook::Saloon => SALOON,
            CarLook::Lorry => LORRY,
            CarLook::Bus => BUS,
            _ => return Err(Problem::new(Code::BadField, KNOWN_LOOKS)).within("look"),
        };
        let wheelbase = check::in_range("wheelbase", car.wheelbase.unwrap_or(wheelbase), limits::WHEELBASE)?;
        let track_width = check::in_range("trackWidth", car.track_width.unwrap_or(track_width), limits::TRACK_WIDTH)?;
        let wheel_radius =
            check::in_range("wheelRadius", car.wheel_radius.unwrap_or(wheel_radius), limits::WHEEL_RADIUS)?;
        let max_speed = check::in_range("maxSpeed", car.max_speed.unwrap_or(DEFAULT_MAX_SPEED), limits::SPEED)?;
        let seed = car.seed.unwrap_or_else(|| car.id.bytes().fold(0, |seed, byte| scramble(seed, byte.into())));

        let mut definition = wire::Car::new(&car.id);
        (definition.name, definition.look) = (car.name.clone(), Some(look));
        definition.colour = car.colour.as_deref().map(check::colour).transpose()?;
        (definition.wheelbase, definition.track_width) = (Some(wheelbase), Some(track_width));
        (definition.wheel_radius, definition.max_speed) = (Some(wheel_radius), Some(max_speed));
        definition.seed = Some(seed);
        Ok(Self { definition, look, chassis: Chassis { wheelbase, track_width, wheel_radius }, max_speed, seed })
    }

    pub fn definition(&self) -> &wire::Car {
        &self.definition
    }

    pub(super) fn body(&self, motion: &CarMotion) -> Body {
        self.chassis.body(motion.position, motion.heading)
    }
}

/// All of a car that a tick can change. Its JSON is stored, so a new field needs a default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CarMotion {
    pub(super) position: DVec3,
    pub(super) heading: f64,
    /// Of the ground.
    pub(super) up: DVec3,
    pub(super) actual: Controls,
    pub(super) wanted: Controls,
    pub(super) laps: Laps,
    /// Present while it drives itself, which needs a road.
    pub(super) pilot: Option<CarPilot>,
    /// The tick at which its race starts, until it has finished.
    pub(super) race_start: Option<u64>,
}

impl CarMotion {
    pub(super) fn standing(position: DVec3, heading: f64) -> Self {
        let (actual, wanted, laps, pilot, race_start) = Default::default();
        Self { position, heading, up: DVec3::Y, actual, wanted, laps, pilot, race_start }
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.pilot.is_none() && self.actual == self.wanted && self.actual.speed == 0.0
    }

    /// Along the ground, and over the heading.
    pub(super) fn forward(&self, level: glam::DVec2) -> DVec3 {
        let level = level.extend(0.0).xzy();
        (level * self.up.y - DVec3::Y * level.dot(self.up)).normalize_or(level)
    }
}

#[derive(Clone)]
pub(crate) struct Car {
    pub(super) model: Arc<Model>,
    pub(super) handle: Handle,
    pub(super) road: Option<RoadId>,
    pub(crate) driver: Option<Driver>,
    pub(super) motion: CarMotion,
    /// It follows from the model and the motion.
    pub(crate) body: Body,
}

impl Car {
    /// It gets its handle when it is put down.
    pub(super) fn new(model: Model, road: Option<RoadId>, motion: CarMotion) -> Self {
        Self { body: model.body(&motion), model: Arc::new(model), handle: Handle(0), road, driver: None, motion }
    }

    pub(crate) fn id(&self) -> &str {
        &self.model.definition.id
    }

    /// What sentences call it.
    pub(super) fn label(&self) -> &str {
        self.model.definition.name.as_deref().unwrap_or(self.id())
    }

    pub(super) fn is_standing(&self) -> bool {
        self.motion.actual.speed == 0.0
    }

    pub(super) fn road_name<'a>(&self, network: &'a Network) -> Option<&'a str> {
        self.road.map(|road| network[road].id())
    }

    /// Whether it waits on the grid for its race to start.
    pub(super) fn is_held(&self, tick: u64) -> bool {
        self.motion.race_start.is_some_and(|start| tick < start)
    }

    pub(super) fn detour(&self) -> Option<Detour> {
        self.motion.pilot.as_ref()?.detour
    }

    fn axles(&self) -> [Transformation; 2] {
        let (CarMotion { position, actual, .. }, forward) = (self.motion, self.motion.forward(self.body.along));
        let up = self.motion.up.reject_from_normalized(forward).normalize_or(DVec3::Y);
        let (sin, cos) = libm::sincos(actual.theta);
        let front = position + forward * self.model.chassis.wheelbase;
        [transformation(front, forward * cos + forward.cross(up) * sin, up), transformation(position, forward, up)]
    }

    /// Overwrites a mover, keeping its memory.
    pub(crate) fn fill(&self, mover: &mut Mover) {
        (mover.handle, mover.speed) = (self.handle, self.motion.actual.speed);
        mover.axles.clear();
        mover.axles.extend(self.axles());
        mover.turns.clear();
    }

    pub(super) fn state(&self, network: &Network) -> CarState {
        let (Model { definition, look, chassis, max_speed, .. }, motion) = (&*self.model, &self.motion);
        let mut state = CarState::new(definition.id.clone(), self.handle, *look);
        (state.name, state.colour) = (definition.name.clone(), definition.colour.clone());
        Chassis { wheelbase: state.wheelbase, track_width: state.track_width, wheel_radius: state.wheel_radius } =
            *chassis;
        (state.length, state.width) = (2.0 * self.body.half_length, 2.0 * self.body.half_width);
        (state.position, state.heading, state.max_speed) = (motion.position.into(), motion.heading, *max_speed);
        Controls { theta: state.theta, speed: state.speed } = motion.actual;
        (state.wheel_rates, state.axles) = (chassis.wheel_rates(state.theta, state.speed), self.axles().to_vec());
        (state.road, state.self_driving) = (self.road_name(network).map(str::to_owned), motion.pilot.is_some());
        state.laps = motion.laps.done;
        (state.driver, state.driver_name) = self.driver.clone().map(|driver| (driver.member, driver.name)).unzip();
        state
    }

    /// As it stands now.
    pub(super) fn definition(&self, network: &Network) -> wire::Car {
        let mut car = self.model.definition.clone();
        (car.position, car.heading) = (Some(self.motion.position.into()), Some(self.motion.heading));
        car.road = self.road_name(network).map(str::to_owned);
        car.parked = self.road.is_some() && self.motion.pilot.is_none();
        car.laps = self.motion.laps.done;
        car
    }
}
