//! The built-in types of vehicle.

use std::sync::LazyLock;

use highball_protocol::{Code, Problem, Stock, document::Axle};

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

/// One built-in type.
pub(crate) struct Type {
    pub(crate) id: &'static str,
    description: &'static str,
    pub(crate) length: f64,
    pub(crate) powered: bool,
    pub(crate) axles: Vec<Axle>,
}

static STOCK: LazyLock<Vec<Type>> = LazyLock::new(|| {
    let build =
        |&(id, description, length, powered, wheels)| Type { id, description, length, powered, axles: axles(wheels) };
    TYPES.iter().map(build).collect()
});

fn axles(wheels: Wheels) -> Vec<Axle> {
    let mut axles = Vec::new();
    for (number, offsets) in (0..).zip(wheels) {
        for &offset in *offsets {
            let mut axle = Axle::new(offset);
            axle.bogie = (offsets.len() > 1).then_some(number);
            axles.push(axle);
        }
    }
    axles
}

/// The vehicles that every layout has.
pub fn built_in_stock() -> Vec<Stock> {
    let describe = |it: &Type| {
        let axles = it.axles.iter().map(|&axle| axle.into()).collect();
        Stock::new(it.id.to_owned(), it.description.to_owned(), it.length, it.powered, axles)
    };
    STOCK.iter().map(describe).collect()
}

pub(crate) fn find(id: &str) -> Result<&'static Type, Problem> {
    STOCK.iter().find(|stock| stock.id == id).ok_or_else(|| {
        let known: Vec<_> = STOCK.iter().map(|stock| stock.id).collect();
        Problem::new(Code::UnknownStock, format!("there is no stock \"{id}\"; there is {}", known.join(", ")))
    })
}
