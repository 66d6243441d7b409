//! CAR records. Each becomes a type on the roster, and those that stand on the plan become trains too.

use std::collections::{HashMap, HashSet};

use highball_protocol::{
    Problem,
    document::{Axle, Stock, Train, Vehicle},
    limits,
};
use highball_sim::Parked;

use super::{
    body::{Endpoint, endpoint},
    record::Record,
};
use crate::{text, xtrackcad::plan::on_the_ground};

const LOCOMOTIVE: u32 = 2;
/// In metres. A shorter vehicle has two axles, and no bogies.
const SHORTEST_ON_BOGIES: f64 = 10.0;
const BOGIE_WHEELBASE: f64 = 1.8;

pub(super) struct Car {
    line: usize,
    number: u32,
    /// Maker, prototype, description, part, road, reporting marks and running number.
    title: Vec<String>,
    kind: u32,
    is_locomotive: bool,
    /// In inches, like the next.
    length: f64,
    truck_centres: f64,
    colour: u32,
    /// If it stands on the plan: its id there, and its front and rear couplings.
    standing: Option<(u32, [Endpoint; 2])>,
}

impl Car {
    pub(super) fn read(record: &Record) -> Result<Self, Problem> {
        let mut fields = record.head.fields();
        let number = fields.integer("number")?;
        fields.word("scale")?;
        let title = fields.string("title")?.split('\t').map(str::to_owned).collect();
        let (options, kind) = (fields.integer::<u32>("set of options")?, fields.integer("type")?);
        let [.., truck_centres, length] = [(); 6].map(|()| fields.number("size"));
        let (truck_centres, length, colour) = (truck_centres?, length?, fields.integer("colour")?);

        let couplings = record.body.clone().take(3).map(|line| endpoint(line, record.version));
        let couplings = couplings.collect::<Result<Vec<_>, _>>()?;
        let id = record.head.rest.split_whitespace().nth_back(4).and_then(|id| id.parse().ok());
        let (line, is_locomotive) = (record.head.number, options & LOCOMOTIVE != 0);
        let standing = id.zip(couplings.try_into().ok());
        Ok(Self { line, number, title, kind, is_locomotive, length, truck_centres, colour, standing })
    }

    fn stock(&self, id: &str, metres_per_inch: f64) -> Stock {
        let field = |index: usize| self.title.get(index).and_then(|field| text::name(field));
        let length =
            (self.length * metres_per_inch).clamp(*limits::VEHICLE_LENGTH.start(), *limits::VEHICLE_LENGTH.end());
        let spread = (self.truck_centres * metres_per_inch).clamp(0.3 * length, 0.8 * length);
        let mut axles = Vec::new();
        for (bogie, pivot) in [(0, (length - spread) / 2.0), (1, (length + spread) / 2.0)] {
            let sides: &[f64] = if length < SHORTEST_ON_BOGIES { &[0.0] } else { &[-0.5, 0.5] };
            for side in sides {
                let mut axle = Axle::new(pivot + side * BOGIE_WHEELBASE);
                axle.bogie = (sides.len() > 1).then_some(bogie);
                axles.push(axle);
            }
        }
        let mut stock = Stock::new(id);
        stock.name = field(1).or_else(|| field(2)).or_else(|| field(0));
        stock.number =
            field(6).and_then(|number| text::name(&String::from_iter(number.chars().take(limits::NUMBER_LENGTH))));
        (stock.look, stock.colour) =
            (Some(self.look(length).to_owned()), Some(format!("#{:06x}", self.colour & 0xff_ffff)));
        (stock.length, stock.powered, stock.axles) = (Some(length), Some(self.is_locomotive), Some(axles));
        stock
    }

    /// The built-in type that is most like it. A freight car's kind is only in its title.
    fn look(&self, length: f64) -> &'static str {
        const FREIGHT: [(&str, &str); 6] = [
            ("caboose", "caboose"),
            ("tank", "tanker"),
            ("kessel", "tanker"),
            ("hopper", "hopper"),
            ("gondola", "hopper"),
            ("flat", "flatcar"),
        ];
        let title = self.title.join(" ").to_lowercase();
        match self.kind {
            10201 if self.is_locomotive => "steam",
            // A tender has its engine's type.
            10201 => "hopper",
            10000..20000 if length < 12.0 => "shunter",
            10000..20000 => "diesel",
            50100 if self.is_locomotive => "railcar",
            50100 => "coach",
            _ => FREIGHT.iter().find(|(word, _)| title.contains(word)).map_or("boxcar", |(_, look)| look),
        }
    }
}

/// The roster, and the trains that the cars' couplings make.
pub(super) fn roster_and_trains(cars: &[Car], metres_per_inch: f64) -> (Vec<Stock>, Vec<Parked>) {
    let mut numbers = HashSet::new();
    let stock = |car: &Car| {
        let suffix = if numbers.insert(car.number) { String::new() } else { format!("-{}", car.line) };
        car.stock(&format!("car-{}{suffix}", car.number), metres_per_inch)
    };
    let roster: Vec<_> = cars.iter().map(stock).collect();
    let train = |mut cut: Vec<(usize, usize)>| {
        if !cars[cut[0].0].is_locomotive && cars[cut[cut.len() - 1].0].is_locomotive {
            cut = cut.into_iter().rev().map(|(car, leading)| (car, 1 - leading)).collect();
        }
        let (mut train, mut fronts) = (Train::new(&roster[cut[0].0].id, Vec::new()), Vec::new());
        train.name =
            cut.iter().find(|(car, _)| cars[*car].is_locomotive).and_then(|(car, _)| roster[*car].name.clone());
        for &(car, leading) in &cut {
            let mut vehicle = Vehicle::new(&roster[car].id);
            (vehicle.stock, vehicle.inverse) = (Some(vehicle.id.clone()), leading == 1);
            train.vehicles.push(vehicle);
            let front = cars[car].standing.as_ref().map(|(_, ends)| &ends[leading]);
            fronts.extend(
                front.map(|end| [on_the_ground(end.position, metres_per_inch), on_the_ground(end.outward, 1.0)]),
            );
        }
        Parked { train, fronts, line: cars[cut[0].0].line }
    };
    let trains = cuts(cars).into_iter().map(train).collect();
    (roster, trains)
}

/// Each run of coupled cars, as each car's index and that of its leading end.
fn cuts(cars: &[Car]) -> Vec<Vec<(usize, usize)>> {
    let standing = || cars.iter().enumerate().filter_map(|(index, car)| Some((index, car.standing.as_ref()?)));
    let mut waiting: HashMap<_, _> = standing().map(|(index, (id, ends))| (*id, (index, ends))).collect();
    let open_ends =
        standing().filter_map(|(_, (id, ends))| Some((*id, ends.iter().position(|end| end.joined_to.is_none())?)));
    let mut cuts = Vec::new();
    // Cars that are coupled in a ring, or to one that is missing, have no open end.
    for (mut id, mut leading) in open_ends.chain(standing().map(|(_, (id, _))| (*id, 0))) {
        let mut cut = Vec::new();
        while let Some((index, ends)) = waiting.remove(&id) {
            cut.push((index, leading));
            let Some(next) = ends[1 - leading].joined_to else { break };
            leading = waiting.get(&next).map_or(0, |(_, ends)| usize::from(ends[0].joined_to != Some(id)));
            id = next;
        }
        cuts.extend((!cut.is_empty()).then_some(cut));
    }
    cuts
}
