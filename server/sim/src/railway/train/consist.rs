//! What a train is made of and how it handles. None of this changes as it moves.

use std::{ops::Range, sync::Arc};

use highball_protocol::{
    Code, Problem,
    document::{self, FormerTrain},
    limits,
    signalling::Schedule,
};

use super::{freight::Freight, schedule::ScheduleProgress, stops::schedules_of};
use crate::{
    catalogue::{Build, Livery, Roster, VehicleType},
    check::{self, Within, check_id},
    geometry::Axle,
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
    /// Within its own limits, and those of every train that has been coupled into it.
    pub(crate) handling: Handling,
    own_handling: Handling,
    /// From the front to the rear.
    pub(crate) vehicles: Vec<Vehicle>,
    /// Of all vehicles, from the front to the rear.
    pub(crate) axles: Vec<Axle>,
    /// Whether a train that has been coupled into it has a schedule.
    pub(crate) keeps_schedules: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handling {
    pub(crate) max_speed: Speed,
    /// Gained in a second.
    pub(crate) acceleration: Speed,
    /// Lost in a second.
    pub(crate) braking: Speed,
}

impl Handling {
    fn new(max_speed: f64, acceleration: f64, braking: f64) -> Result<Self, Problem> {
        Ok(Self {
            max_speed: Speed::from_si(check::in_range("maxSpeed", max_speed, limits::SPEED)?),
            acceleration: Speed::from_si(check::in_range("acceleration", acceleration, limits::ACCELERATION)?),
            braking: Speed::from_si(check::in_range("braking", braking, limits::ACCELERATION)?),
        })
    }

    fn of(former: &FormerTrain) -> Result<Self, Problem> {
        check_id(&former.id).within("id")?;
        check::optional_name("name", &former.name)?;
        former.autopilot.as_ref().map_or(Ok(()), ScheduleProgress::check_schedule).within("autopilot")?;
        Self::new(former.max_speed, former.acceleration, former.braking)
    }

    pub(crate) fn least(self, other: Self) -> Self {
        Self {
            max_speed: self.max_speed.min(other.max_speed),
            acceleration: self.acceleration.min(other.acceleration),
            braking: self.braking.min(other.braking),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Vehicle {
    pub(crate) id: String,
    pub(crate) stock: Option<Arc<VehicleType>>,
    /// Boxed, like the next two, because most vehicles have none.
    own_livery: Option<Box<Livery>>,
    freight: Option<Box<Freight>>,
    former_train: Option<Box<FormerTrain>>,
    /// From the train's front buffer to this vehicle's nearer one.
    pub(crate) behind_front: Micrometres,
    pub(crate) length: Micrometres,
    pub(crate) powered: bool,
    pub(crate) lights: bool,
    pub(crate) inverse: bool,
    /// Never empty.
    pub(crate) axles: Range<usize>,
}

impl Vehicle {
    pub(crate) fn livery(&self) -> Livery {
        let own = self.own_livery.as_deref().cloned().unwrap_or_default();
        own.or(self.stock.as_ref().map(|stock| stock.livery.clone()).unwrap_or_default())
    }

    /// The built-in type that it is drawn as.
    pub(crate) fn look(&self) -> Option<String> {
        self.livery().look.or_else(|| Some(self.stock.as_ref()?.id.clone()))
    }

    pub(crate) fn freight(&self) -> &Freight {
        self.freight.as_deref().unwrap_or(Freight::NONE)
    }

    /// By default what it is drawn as.
    pub(crate) fn car_type(&self) -> Option<String> {
        self.freight().car_type.clone().or_else(|| self.look())
    }

    /// What sentences call it, such as "Box car 12".
    pub(crate) fn label(&self) -> String {
        let kind = self.stock.as_ref().map_or("Wagon", |stock| &stock.description);
        if let Some((mark, number)) = self.freight().mark.as_ref().zip(self.livery().number) {
            return format!("{mark} {number}");
        }
        match self.livery() {
            Livery { name: Some(name), number: None, .. } if self.own_livery.is_some() => name,
            Livery { name, number, .. } => {
                format!("{} {}", name.as_deref().unwrap_or(kind), number.as_ref().unwrap_or(&self.id))
            }
        }
    }
}

impl Consist {
    pub(crate) fn new(train: &document::Train, roster: &Roster) -> Result<Self, Problem> {
        check_id(&train.id).within("id")?;
        check::optional_name("name", &train.name)?;
        check::at_most(train.vehicles.len(), limits::VEHICLES_PER_TRAIN, "vehicles in a train").within("vehicles")?;
        check::field("vehicles", !train.vehicles.is_empty(), "a train needs at least one vehicle")?;
        let (acceleration, braking) = if train.momentum { WITH_MOMENTUM } else { LIKE_A_MODEL };
        let handling = Handling::new(
            train.max_speed.unwrap_or(DEFAULT_MAX_SPEED),
            train.acceleration.unwrap_or(acceleration),
            train.braking.unwrap_or(braking),
        )?;
        let mut consist = Self {
            id: train.id.clone(),
            name: train.name.clone(),
            length: Micrometres::ZERO,
            handling,
            own_handling: handling,
            vehicles: Vec::with_capacity(train.vehicles.len()),
            axles: Vec::new(),
            keeps_schedules: false,
        };
        check::each("vehicles", &train.vehicles, |_, vehicle| consist.attach(vehicle, roster))?;
        Ok(consist)
    }

    /// So that a fault's path does not lead through a train that the sender has not named.
    pub(crate) fn check_vehicle(vehicle: &document::Vehicle, roster: &Roster) -> Result<(), Problem> {
        Self::new(&document::Train::new("alone", vec![vehicle.clone()]), roster).map(drop).map_err(|mut problem| {
            problem.path = problem.path.and_then(|path| Some(path.split_once("].")?.1.to_owned()));
            problem
        })
    }

    fn attach(&mut self, vehicle: &document::Vehicle, roster: &Roster) -> Result<(), Problem> {
        check_id(&vehicle.id).within("id")?;
        let stock = vehicle.stock.as_deref().map(|id| roster.find(id)).transpose().within("stock")?;
        let livery = Livery::new([&vehicle.name, &vehicle.number, &vehicle.look, &vehicle.colour])?;
        let freight = Freight::of(vehicle)?;
        let given = (vehicle.length, vehicle.powered, vehicle.axles.as_deref());
        let Build { length, powered, axles } = Build::new(given, stock.map(|stock| &**stock), "stock")?;
        if let Some(former) = &vehicle.former_train {
            self.handling = self.handling.least(Handling::of(former).within("formerTrain")?);
            self.keeps_schedules |= former.autopilot.is_some();
        }

        let (first, rounded) = (self.axles.len(), Micrometres::from_si(length));
        for axle in axles {
            self.axles.push(Axle {
                behind_front: self.length
                    + from_near_buffer(Micrometres::from_si(axle.offset), rounded, vehicle.inverse),
                inverse: axle.inverse,
                absolut_inverse: axle.inverse != vehicle.inverse,
                bogie: axle.bogie,
            });
        }
        self.axles[first..].sort_by_key(|axle| axle.behind_front);
        self.vehicles.push(Vehicle {
            id: vehicle.id.clone(),
            stock: stock.cloned(),
            own_livery: (livery != Livery::default()).then(|| Box::new(livery)),
            freight: (freight != *Freight::NONE).then(|| Box::new(freight)),
            former_train: vehicle.former_train.clone(),
            behind_front: self.length,
            length: rounded,
            powered,
            lights: vehicle.lights && powered,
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

    pub(crate) fn is_powered(&self) -> bool {
        self.vehicles.iter().any(|vehicle| vehicle.powered)
    }

    /// What it would be remembered as inside another train.
    pub(crate) fn identity(&self) -> FormerTrain {
        let Handling { max_speed, acceleration, braking } = self.own_handling;
        FormerTrain::new(self.id.clone(), self.name.clone(), max_speed.si(), acceleration.si(), braking.si())
    }

    /// A train with that id, name and limits, made of vehicles that have been checked before.
    pub(crate) fn formed(
        identity: FormerTrain,
        vehicles: Vec<document::Vehicle>,
        roster: &Roster,
    ) -> Result<Self, Problem> {
        Self::new(&definition(identity, vehicles), roster)
    }

    /// With other schedules for the trains that have been coupled into it; nothing if `change` gives none.
    pub(crate) fn with_schedules(
        &self,
        change: impl Fn(&Schedule) -> Option<Schedule>,
        roster: &Roster,
    ) -> Option<Self> {
        let (mut train, mut is_changed) = (self.keeps_schedules.then(|| self.definition())?, false);
        for schedule in schedules_of(&mut train) {
            is_changed |= change(schedule).map(|changed| *schedule = changed).is_some();
        }
        is_changed.then(|| Self::new(&train, roster).ok())?
    }

    /// A speed for the throttle, held to the top speed.
    pub(crate) fn throttle(&self, speed: f64) -> Result<Speed, Problem> {
        if !self.is_powered() {
            let detail = format!("{} has no powered vehicle; deltaEss can move it by hand", self.label());
            return Err(Problem::new(Code::NoPower, detail));
        }
        Ok(Speed::from_si(speed).clamp(-self.handling.max_speed, self.handling.max_speed))
    }

    /// The train without a place. Every default is spelt out, so it stays the same if a later release changes them.
    pub fn definition(&self) -> document::Train {
        let vehicles = self.vehicles.iter().map(|vehicle| self.vehicle_definition(vehicle));
        definition(self.identity(), vehicles.collect())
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

    pub(crate) fn vehicle_definition(&self, vehicle: &Vehicle) -> document::Vehicle {
        let mut defined = document::Vehicle::new(&vehicle.id);
        defined.stock = vehicle.stock.as_ref().map(|stock| stock.id.clone());
        Livery { name: defined.name, number: defined.number, look: defined.look, colour: defined.colour } =
            vehicle.own_livery.as_deref().cloned().unwrap_or_default();
        Freight { mark: defined.mark, car_type: defined.car_type, load: defined.load, waybill: defined.waybill } =
            vehicle.freight().clone();
        defined.former_train = vehicle.former_train.clone();
        defined.length = Some(vehicle.length.si());
        defined.powered = Some(vehicle.powered);
        (defined.lights, defined.inverse) = (vehicle.lights, vehicle.inverse);
        defined.axles = Some(self.wheelsets(vehicle));
        defined
    }
}

fn definition(identity: FormerTrain, vehicles: Vec<document::Vehicle>) -> document::Train {
    let mut train = document::Train::new(identity.id, vehicles);
    (train.name, train.max_speed) = (identity.name, Some(identity.max_speed));
    (train.acceleration, train.braking) = (Some(identity.acceleration), Some(identity.braking));
    train
}

/// Converts, either way, between an offset from a vehicle's own front and one from the buffer nearer the train's front.
fn from_near_buffer(offset: Micrometres, length: Micrometres, inverse: bool) -> Micrometres {
    if inverse { length - offset } else { offset }
}
