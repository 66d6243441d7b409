//! What a train is made of and how it handles. None of this changes as it moves.

use std::ops::Range;

use highball_protocol::{Code, Problem, document, limits};

use crate::{
    check::{self, Within, check_id, check_name},
    stock,
    units::{Micrometres, Speed},
};

const DEFAULT_MAX_SPEED: f64 = 25.0;
/// Acceleration and braking that reach top speed in four seconds and stop in three.
const LIKE_A_MODEL: (f64, f64) = (6.0, 8.0);
const WITH_MOMENTUM: (f64, f64) = (0.5, 1.0);

/// A train's vehicles, axles and limits.
#[derive(Debug)]
pub struct Consist {
    pub(crate) id: String,
    pub(crate) name: Option<String>,
    pub(crate) length: Micrometres,
    pub(crate) max_speed: Speed,
    /// Gained in a second.
    pub(crate) acceleration: Speed,
    /// Lost in a second.
    pub(crate) braking: Speed,
    /// From the front to the rear.
    pub(crate) vehicles: Vec<Vehicle>,
    /// Of all vehicles, from the front to the rear.
    pub(crate) axles: Vec<Axle>,
}

#[derive(Debug)]
pub(crate) struct Vehicle {
    pub(crate) id: String,
    pub(crate) stock: Option<&'static str>,
    /// From the train's front buffer to this vehicle's nearer one.
    pub(crate) behind_front: Micrometres,
    pub(crate) length: Micrometres,
    pub(crate) powered: bool,
    pub(crate) inverse: bool,
    /// Never empty.
    pub(crate) axles: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Axle {
    pub(crate) behind_front: Micrometres,
    pub(crate) inverse: bool,
    /// Its own `inverse` and its vehicle's, combined.
    pub(crate) absolut_inverse: bool,
    pub(crate) bogie: Option<u8>,
}

impl Consist {
    pub(crate) fn new(train: &document::Train) -> Result<Self, Problem> {
        check_id(&train.id).within("id")?;
        train.name.as_deref().map_or(Ok(()), check_name).within("name")?;
        check::at_most(train.vehicles.len(), limits::VEHICLES_PER_TRAIN, "vehicles in a train").within("vehicles")?;
        if train.vehicles.is_empty() {
            return Err(Problem::new(Code::BadField, "a train needs at least one vehicle").within("vehicles"));
        }
        let (acceleration, braking) = if train.momentum { WITH_MOMENTUM } else { LIKE_A_MODEL };
        let limit = |field, value: Option<f64>, default, range| {
            check::in_range(field, value.unwrap_or(default), range).map(Speed::from_si)
        };
        let mut consist = Self {
            id: train.id.clone(),
            name: train.name.clone(),
            length: Micrometres::ZERO,
            max_speed: limit("maxSpeed", train.max_speed, DEFAULT_MAX_SPEED, limits::SPEED)?,
            acceleration: limit("acceleration", train.acceleration, acceleration, limits::ACCELERATION)?,
            braking: limit("braking", train.braking, braking, limits::ACCELERATION)?,
            vehicles: Vec::with_capacity(train.vehicles.len()),
            axles: Vec::new(),
        };
        for (index, vehicle) in train.vehicles.iter().enumerate() {
            consist.attach(vehicle).within(format_args!("vehicles[{index}]"))?;
        }
        Ok(consist)
    }

    fn attach(&mut self, vehicle: &document::Vehicle) -> Result<(), Problem> {
        check_id(&vehicle.id).within("id")?;
        let stock = vehicle.stock.as_deref().map(stock::find).transpose().within("stock")?;
        let missing = |field| Problem::new(Code::BadField, format!("a vehicle without `stock` needs `{field}`"));
        let length = vehicle.length.or(stock.map(|stock| stock.length)).ok_or_else(|| missing("length"))?;
        let axles = vehicle.axles.as_ref().or(stock.map(|stock| &stock.axles)).ok_or_else(|| missing("axles"))?;
        let rounded = Micrometres::from_si(check::in_range("length", length, limits::VEHICLE_LENGTH)?);
        check::at_most(axles.len(), limits::AXLES_PER_VEHICLE, "axles in a vehicle").within("axles")?;
        if axles.is_empty() {
            return Err(Problem::new(Code::BadField, "a vehicle needs at least one axle").within("axles"));
        }

        let first = self.axles.len();
        for (index, axle) in axles.iter().enumerate() {
            let offset = check::in_range("offset", axle.offset, 0.0..=length).within(format_args!("axles[{index}]"))?;
            self.axles.push(Axle {
                behind_front: self.length + from_near_buffer(Micrometres::from_si(offset), rounded, vehicle.inverse),
                inverse: axle.inverse,
                absolut_inverse: axle.inverse != vehicle.inverse,
                bogie: axle.bogie,
            });
        }
        self.axles[first..].sort_by_key(|axle| axle.behind_front);
        self.vehicles.push(Vehicle {
            id: vehicle.id.clone(),
            stock: stock.map(|stock| stock.id),
            behind_front: self.length,
            length: rounded,
            powered: vehicle.powered.or(stock.map(|stock| stock.powered)).unwrap_or(false),
            inverse: vehicle.inverse,
            axles: first..self.axles.len(),
        });
        self.length += rounded;
        Ok(())
    }

    /// What sentences call it.
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// A speed for the throttle, held to the top speed.
    pub(crate) fn throttle(&self, speed: f64) -> Result<Speed, Problem> {
        if !self.vehicles.iter().any(|vehicle| vehicle.powered) {
            let detail = format!("{} has no powered vehicle; deltaEss can move it by hand", self.label());
            return Err(Problem::new(Code::NoPower, detail));
        }
        Ok(Speed::from_si(speed).clamp(-self.max_speed, self.max_speed))
    }

    /// The train without a place. Every default is spelt out, so it stays the same if a later release changes them.
    pub fn definition(&self) -> document::Train {
        let vehicles = self.vehicles.iter().map(|vehicle| self.vehicle_definition(vehicle));
        let mut train = document::Train::new(&self.id, vehicles.collect());
        train.name = self.name.clone();
        train.max_speed = Some(self.max_speed.si());
        train.acceleration = Some(self.acceleration.si());
        train.braking = Some(self.braking.si());
        train
    }

    pub(crate) fn wheelsets<T: From<document::Axle>>(&self, vehicle: &Vehicle) -> Vec<T> {
        let wheelset = |axle: &Axle| {
            let offset = from_near_buffer(axle.behind_front - vehicle.behind_front, vehicle.length, vehicle.inverse);
            let mut defined = document::Axle::new(offset.si());
            (defined.inverse, defined.bogie) = (axle.inverse, axle.bogie);
            defined.into()
        };
        self.axles[vehicle.axles.clone()].iter().map(wheelset).collect()
    }

    fn vehicle_definition(&self, vehicle: &Vehicle) -> document::Vehicle {
        let mut defined = document::Vehicle::new(&vehicle.id);
        defined.stock = vehicle.stock.map(str::to_owned);
        defined.length = Some(vehicle.length.si());
        defined.powered = Some(vehicle.powered);
        defined.inverse = vehicle.inverse;
        defined.axles = Some(self.wheelsets(vehicle));
        defined
    }
}

/// Converts, either way, between an offset from a vehicle's own front and one from the buffer nearer the train's front.
fn from_near_buffer(offset: Micrometres, length: Micrometres, inverse: bool) -> Micrometres {
    if inverse { length - offset } else { offset }
}
