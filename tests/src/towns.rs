//! A single line through towns, each with a run-round, sidings that face either way, and engines of its own.

use std::f64::consts::{FRAC_PI_6, PI};

use oorandom::Rand32;
use serde_json::{Value, json};

use crate::track::{End, Plan, TURNOUT_LENGTH, TURNOUT_RADIUS, with};

const CAR_TYPES: [&str; 3] = ["boxcar", "tanker", "hopper"];

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub towns: u32,
    pub services: u32,
    /// At most so many stand on each track of a yard or of staging, which every third town has.
    pub cars_a_track: u32,
    pub yard_tracks: u32,
    /// The most towns that a service runs through.
    pub reach: u32,
}

struct Builder {
    plan: Plan,
    random: Rand32,
    spots: Vec<Value>,
    trains: Vec<Value>,
}

/// The layout's document. Its locations are `t0`, `t1` and so on, its services `s0` and its engines `e0`.
pub fn railway(seed: u64, size: Size) -> Value {
    let mut builder =
        Builder { plan: Plan::default(), random: Rand32::new(seed), spots: Vec::new(), trains: Vec::new() };
    let bases = Vec::from_iter((0..size.services).map(|service| service % size.towns.div_ceil(3) * 3));
    let mut end = builder.plan.straight("west", &End::default(), 300.0);
    for town in 0..size.towns {
        let loop_length = builder.metres(100..260);
        end = builder.plan.passing_loop(&format!("t{town}"), &end, loop_length);
        for track in 0..if town % 3 == 0 { size.yard_tracks } else { builder.random.rand_range(1..4) } {
            end = builder.add_spot(&end, town, track, size);
        }
        for service in (0..size.services).filter(|&service| bases[service as usize] == town) {
            let name = format!("shed{service}");
            end = builder.siding(&name, &end, 30.0);
            builder.trains.push(json!({ "id": format!("s{service}"), "edge": name, "ess": 25,
                "vehicles": [{ "id": format!("e{service}"), "stock": "diesel" }] }));
        }
        let gap = builder.metres(300..600);
        end = builder.plan.straight(&format!("line{town}"), &end, gap);
    }
    let service = |(number, base): (usize, &u32)| {
        let (reach, is_westwards) =
            (builder.random.rand_range(1..size.reach + 1), builder.random.rand_range(0..2) == 0);
        let mut towns = Vec::from_iter(
            (0..=reach)
                .filter_map(|gone| if is_westwards && *base > 0 { base.checked_sub(gone) } else { Some(base + gone) }),
        );
        towns.retain(|&town| town < size.towns);
        if builder.random.rand_range(0..4) > 0 {
            towns.extend(towns.clone().into_iter().rev().skip(1));
        }
        let stops = Vec::from_iter(towns.iter().map(|town| format!("t{town}")));
        json!({ "id": format!("s{number}"), "name": format!("Goods {number}"), "engine": format!("e{number}"), "stops": stops })
    };
    let services = Vec::from_iter(bases.iter().enumerate().map(service));
    let locations =
        Vec::from_iter((0..size.towns).map(|town| json!({ "id": format!("t{town}"), "name": format!("Town {town}") })));
    with(
        builder.plan.document(&builder.trains),
        json!({ "locations": locations, "spots": builder.spots, "services": services }),
    )
}

impl Builder {
    fn metres(&mut self, range: std::ops::Range<u32>) -> f64 {
        self.random.rand_range(range).into()
    }

    /// A dead end beside the line, which faces either way. Gives the end of the line.
    fn siding(&mut self, name: &str, start: &End, length: f64) -> End {
        let (switch, is_facing) = (format!("{name}T"), self.random.rand_range(0..2) == 0);
        let room = length + 30.0;
        let start = self.plan.straight(&format!("{name}W"), start, if is_facing { 10.0 } else { room });
        let (end, side) = if is_facing {
            let [main, side] = self.plan.turnout(&switch, &start, "Right");
            (main, side)
        } else {
            let toe = start.ahead(TURNOUT_LENGTH);
            let [main, side] = self.plan.turnout(&switch, &End::at(toe.x, toe.z, PI), "Right");
            self.plan.join(&start, main.node.as_ref().unwrap());
            (toe.named(format!("{switch}.A")), side)
        };
        let side = self.plan.curve(&format!("{name}C"), &side, TURNOUT_RADIUS, FRAC_PI_6);
        self.plan.straight(name, &side, length);
        self.plan.straight(&format!("{name}E"), &end, if is_facing { room } else { 10.0 })
    }

    fn add_spot(&mut self, start: &End, town: u32, track: u32, size: Size) -> End {
        let name = format!("t{town}s{track}");
        let kind = if !town.is_multiple_of(3) {
            "industry"
        } else {
            ["staging", "yard", "yard", "interchange"][(town / 3 % 4) as usize]
        };
        let (length, count) = match kind {
            "industry" => (self.metres(26..70), self.random.rand_range(0..3)),
            _ => (
                20.0 * f64::from(size.cars_a_track) + 20.0,
                self.random.rand_range(size.cars_a_track / 2..size.cars_a_track + 1),
            ),
        };
        let mut spot =
            json!({ "id": name, "name": name, "kind": kind, "location": format!("t{town}"), "edges": [name] });
        let usual = self.random.rand_range(0..3);
        if kind == "industry" {
            spot["accepts"] = json!([CAR_TYPES[usual as usize]]);
        }
        let car = |number| {
            let car_type = if kind == "industry" { usual } else { self.random.rand_range(0..3) };
            json!({ "id": format!("{name}c{number}"), "stock": CAR_TYPES[car_type as usize] })
        };
        let cars = Vec::from_iter((0..count).map(car));
        self.trains
            .extend((count > 0).then(|| json!({ "id": name, "edge": name, "ess": length - 1.0, "vehicles": cars })));
        self.spots.push(spot);
        self.siding(&name, start, length)
    }
}
