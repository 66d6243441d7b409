//! The roster: the built-in types of vehicle, and a club's own.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use highball_protocol::{
    Code, Problem, Stock,
    document::{self, Axle},
    limits,
};

use crate::check::{self, Within, check_id};

/// Each inner list of offsets is one bogie; a list of one is an axle fixed to the frame.
type Wheels = &'static [&'static [f64]];

const POWERED: bool = true;
const HAULED: bool = false;

#[rustfmt::skip]
const TYPES: &[(&str, &str, f64, bool, Wheels)] = &[
    ("steam",   "Six-coupled tank engine",  10.0, POWERED, &[&[2.8], &[5.0], &[7.2]]),
    ("diesel",  "Main-line diesel",         16.0, POWERED, &[&[2.4, 5.0], &[11.0, 13.6]]),
    ("shunter", "Four-wheeled diesel",       8.0, POWERED, &[&[2.5], &[5.5]]),
    ("railcar", "Passenger railcar",        18.0, POWERED, &[&[2.0, 4.4], &[13.6, 16.0]]),
    ("coach",   "Passenger coach",          18.0, HAULED,  &[&[2.0, 4.4], &[13.6, 16.0]]),
    ("boxcar",  "Covered goods wagon",      12.0, HAULED,  &[&[1.4, 3.1], &[8.9, 10.6]]),
    ("tanker",  "Four-wheeled tank wagon",   9.0, HAULED,  &[&[2.2], &[6.8]]),
    ("hopper",  "Four-wheeled coal hopper",  8.0, HAULED,  &[&[2.0], &[6.0]]),
    ("flatcar", "Flat wagon",               14.0, HAULED,  &[&[1.4, 3.1], &[10.9, 12.6]]),
    ("caboose", "Brake van",                 8.0, HAULED,  &[&[1.8], &[6.2]]),
];

/// What tells a vehicle from others of its size.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Livery {
    pub(crate) name: Option<String>,
    pub(crate) number: Option<String>,
    pub(crate) look: Option<String>,
    pub(crate) colour: Option<String>,
}

impl Livery {
    pub(crate) fn new([name, number, look, colour]: [&Option<String>; 4]) -> Result<Self, Problem> {
        check::optional_name("name", name)?;
        number.as_deref().map_or(Ok(()), |it| check::text("a number", it, limits::NUMBER_LENGTH)).within("number")?;
        look.as_deref().map(built_in).transpose().within("look")?;
        let colour = colour.as_deref().map(check::colour).transpose()?;
        Ok(Self { name: name.clone(), number: number.clone(), look: look.clone(), colour })
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            name: self.name.or(other.name),
            number: self.number.or(other.number),
            look: self.look.or(other.look),
            colour: self.colour.or(other.colour),
        }
    }
}

/// What a vehicle's length, power and axles are, after its type has supplied those that it leaves out.
#[derive(Clone, Copy)]
pub(crate) struct Build<'a> {
    pub(crate) length: f64,
    pub(crate) powered: bool,
    pub(crate) axles: &'a [Axle],
}

impl<'a> Build<'a> {
    /// `base` is the type that the field `base_field` named.
    pub(crate) fn new(
        (length, powered, axles): (Option<f64>, Option<bool>, Option<&'a [Axle]>),
        base: Option<&'a VehicleType>,
        base_field: &str,
    ) -> Result<Self, Problem> {
        let missing = |field| Problem::new(Code::BadField, format!("a vehicle without `{base_field}` needs `{field}`"));
        let length = length.or(base.map(|base| base.length)).ok_or_else(|| missing("length"))?;
        let axles = axles.or(base.map(|base| &base.axles[..])).ok_or_else(|| missing("axles"))?;
        check::in_range("length", length, limits::VEHICLE_LENGTH)?;
        check::at_most(axles.len(), limits::AXLES_PER_VEHICLE, "axles in a vehicle").within("axles")?;
        check::field("axles", !axles.is_empty(), "a vehicle needs at least one axle")?;
        check::each("axles", axles, |_, axle| check::in_range("offset", axle.offset, 0.0..=length))?;
        Ok(Self { length, powered: powered.or(base.map(|base| base.powered)).unwrap_or(false), axles })
    }
}

/// One line of a roster.
#[derive(Debug)]
pub(crate) struct VehicleType {
    pub(crate) id: String,
    pub(crate) description: String,
    pub(crate) livery: Livery,
    pub(crate) length: f64,
    powered: bool,
    axles: Vec<Axle>,
}

impl VehicleType {
    fn new(stock: &document::Stock) -> Result<Self, Problem> {
        check_id(&stock.id).within("id")?;
        if built_in(&stock.id).is_ok() {
            return Err(Problem::new(Code::DuplicateId, format!("{} is a built-in type", stock.id)).within("id"));
        }
        let livery = Livery::new([&stock.name, &stock.number, &stock.look, &stock.colour])?;
        let base = stock.look.as_deref().map(built_in).transpose()?.map(Arc::as_ref);
        // A look's axles keep their places in proportion when it is given another length.
        let mut stretched = base.map(|base| base.axles.clone());
        if let (Some(axles), Some(base), Some(length)) = (&mut stretched, base, stock.length) {
            axles.iter_mut().for_each(|axle| axle.offset *= length / base.length);
        }
        let axles = stock.axles.as_deref().or(stretched.as_deref());
        let Build { length, powered, axles } = Build::new((stock.length, stock.powered, axles), base, "look")?;
        let description = stock.name.as_ref().or(base.map(|base| &base.description)).unwrap_or(&stock.id).clone();
        Ok(Self { id: stock.id.clone(), description, livery, length, powered, axles: axles.to_vec() })
    }

    fn describe(&self) -> Stock {
        let axles = self.axles.iter().map(|&axle| axle.into()).collect();
        let mut stock = Stock::new(self.id.clone(), self.description.clone(), self.length, self.powered, axles);
        Livery { name: _, number: stock.number, look: stock.look, colour: stock.colour } = self.livery.clone();
        stock.built_in = built_in(&self.id).is_ok();
        stock
    }

    /// With every default spelt out.
    fn definition(&self) -> document::Stock {
        let mut stock = document::Stock::new(&self.id);
        Livery { name: stock.name, number: stock.number, look: stock.look, colour: stock.colour } = self.livery.clone();
        (stock.length, stock.powered, stock.axles) = (Some(self.length), Some(self.powered), Some(self.axles.clone()));
        stock
    }
}

/// A club's own types, by id. The built-in ones are found through it too.
#[derive(Clone, Default)]
pub(crate) struct Roster(BTreeMap<String, Arc<VehicleType>>);

impl Roster {
    pub(crate) fn find(&self, id: &str) -> Result<&Arc<VehicleType>, Problem> {
        self.0.get(id).map_or_else(|| built_in(id), Ok)
    }

    pub(crate) fn has_own(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }

    pub(crate) fn set(&mut self, stock: &document::Stock) -> Result<(), Problem> {
        let new = VehicleType::new(stock)?;
        check::at_most(self.0.len() + usize::from(!self.has_own(&new.id)), limits::STOCK, "types in a roster")?;
        self.0.insert(new.id.clone(), Arc::new(new));
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: &str) {
        self.0.remove(id);
    }

    pub(crate) fn describe(&self) -> Vec<Stock> {
        BUILT_IN.iter().chain(self.0.values()).map(|it| it.describe()).collect()
    }

    pub(crate) fn definitions(&self) -> Vec<document::Stock> {
        self.0.values().map(|it| it.definition()).collect()
    }
}

static BUILT_IN: LazyLock<Vec<Arc<VehicleType>>> = LazyLock::new(|| {
    let build = |&(id, description, length, powered, wheels): &(&str, &str, f64, bool, Wheels)| {
        let mut axles = Vec::new();
        for (number, offsets) in (0..).zip(wheels) {
            for &offset in *offsets {
                let mut axle = Axle::new(offset);
                axle.bogie = (offsets.len() > 1).then_some(number);
                axles.push(axle);
            }
        }
        let (id, description) = (id.to_owned(), description.to_owned());
        Arc::new(VehicleType { id, description, livery: Livery::default(), length, powered, axles })
    };
    TYPES.iter().map(build).collect()
});

/// The vehicles that every layout has.
pub fn built_in_stock() -> Vec<Stock> {
    Roster::default().describe()
}

fn built_in(id: &str) -> Result<&'static Arc<VehicleType>, Problem> {
    BUILT_IN.iter().find(|stock| stock.id == id).ok_or_else(|| {
        let known: Vec<_> = BUILT_IN.iter().map(|stock| stock.id.as_str()).collect();
        Problem::new(Code::UnknownStock, format!("there is no stock \"{id}\"; built in are {}", known.join(", ")))
    })
}
