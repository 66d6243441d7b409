//! The layout that a run makes for itself: trains on a grid of ovals, and beside them cars on a grid of ring roads.
//!
//! Ovals, because an axle that never leaves its circle would cost a packed frame nothing.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use anyhow::{Result, ensure};
use glam::DVec2;
use serde_json::{Value, json};

use super::options::LayoutSize;

pub(super) const TICK_RATE: u32 = 30;
/// With the most trains, this still fits into one upload.
const MOST_AXLES: u32 = 1_000_000;
const AXLES_PER_VEHICLE: u32 = 4;
const CARS_PER_ROAD: u32 = 50;
/// In metres, like all that follow.
const VEHICLE_LENGTH: f64 = 16.0;
const CURVE_RADIUS: f64 = 60.0;
const SHORTEST_STRAIGHT: f64 = 100.0;
const ROAD_RADIUS: f64 = 240.0;
const CLEARANCE: f64 = 100.0;

pub(super) struct TemporaryLayout {
    pub(super) document: String,
    /// The middle of each oval and ring, as x and z.
    pub(super) sites: Vec<DVec2>,
    /// A square this wide about a site holds all of it.
    pub(super) site_width: f64,
}

impl TemporaryLayout {
    pub(super) fn new(&LayoutSize { trains, axles, cars }: &LayoutSize) -> Result<Self> {
        ensure!(trains + cars > 0, "nothing would move: give some --trains or --cars");
        ensure!(trains * axles <= MOST_AXLES, "--trains times --axles is {}, and at most {MOST_AXLES}", trains * axles);
        let straight = SHORTEST_STRAIGHT.max(f64::from(axles.div_ceil(AXLES_PER_VEHICLE)) * VEHICLE_LENGTH + 1.0);
        let (oval, ring) = (DVec2::new(straight, 0.0) + 2.0 * CURVE_RADIUS, DVec2::splat(2.0 * ROAD_RADIUS + 10.0));
        let ovals = Vec::from_iter(grid(trains, oval));
        let rings = Vec::from_iter(grid(cars.div_ceil(CARS_PER_ROAD), ring).map(|site| site * DVec2::new(1.0, -1.0)));

        let pieces = list((0..).zip(&ovals).flat_map(|(number, &site)| oval_at(number, site, straight)));
        let trains = list((0..trains).map(|number| train(number, axles, straight)));
        let roads = list((0..).zip(&rings).map(|(number, &site)| {
            json!({ "objId": format!("r{number}"), "points": Vec::from_iter((0..CARS_PER_ROAD).map(|at| on_ring(site, at))) })
        }));
        let cars = list((0..cars).map(|number| {
            let (road, place) = (number / CARS_PER_ROAD, number % CARS_PER_ROAD);
            let position = on_ring(rings[road as usize], place);
            json!({ "id": format!("c{number}"), "road": format!("r{road}"), "position": position })
        }));
        let head = format!(r#""version":1,"name":"Made by highball bench","tickRate":{TICK_RATE}"#);
        let document = format!(r#"{{{head},"pieces":{pieces},"trains":{trains},"roads":{roads},"cars":{cars}}}"#);
        let widths =
            [(&ovals, oval.x), (&rings, ring.x)].map(|(sites, width)| if sites.is_empty() { 0.0 } else { width });
        Ok(Self { document, site_width: widths[0].max(widths[1]), sites: [ovals, rings].concat() })
    }
}

pub(super) fn train_id(number: u32) -> String {
    format!("t{number}")
}

/// They differ, so that the trains do not all reach a curve in one tick.
pub(super) fn speed(number: u32) -> f64 {
    15.0 + f64::from(number * 37 % 100) / 10.0
}

/// As text, since a million axles as values would take a gigabyte.
fn list(items: impl Iterator<Item = Value>) -> String {
    format!("[{}]", Vec::from_iter(items.map(|item| item.to_string())).join(","))
}

/// The middles of things of this size, in a rough square with positive x and z.
fn grid(count: u32, size: DVec2) -> impl Iterator<Item = DVec2> {
    let cell = size + CLEARANCE;
    let columns = (f64::from(count) * cell.y / cell.x).sqrt().ceil().max(1.0) as u32;
    (0..count).map(move |number| (DVec2::new((number % columns).into(), (number / columns).into()) + 0.5) * cell)
}

fn on_ground(point: DVec2) -> [f64; 3] {
    let point = (point * 1e4).round() / 1e4;
    [point.x, 0.0, point.y]
}

fn on_ring(site: DVec2, place: u32) -> [f64; 3] {
    on_ground(site + ROAD_RADIUS * DVec2::from_angle(TAU * f64::from(place) / f64::from(CARS_PER_ROAD)))
}

/// Each half is a straight and two quarter circles.
fn oval_at(number: u32, site: DVec2, straight: f64) -> impl Iterator<Item = Value> {
    let (end, radius, slant) = (straight / 2.0, CURVE_RADIUS, CURVE_RADIUS * FRAC_1_SQRT_2);
    let half = [
        ([-end, radius], None, [end, radius]),
        ([end, radius], Some([end + slant, slant]), [end + radius, 0.0]),
        ([end + radius, 0.0], Some([end + slant, -slant]), [end, -radius]),
    ];
    (0..6).map(move |piece| {
        let (from, middle, to) = half[piece % 3];
        let at = |point| on_ground(site + DVec2::from_array(point) * if piece < 3 { 1.0 } else { -1.0 });
        json!({
            "objId": format!("o{number}-{piece}"), "type": "section", "neighbourB": format!("o{number}-{}.A", (piece + 1) % 6),
            "vectorA": at(from), "vectorI": middle.map(at), "vectorB": at(to),
        })
    })
}

fn train(number: u32, axles: u32, straight: f64) -> Value {
    let (id, count) = (train_id(number), axles.div_ceil(AXLES_PER_VEHICLE));
    let vehicle = |place: u32| {
        let offsets: &[u8] = match (axles + place) / count {
            2 => &[2, 14],
            3 => &[2, 8, 14],
            _ => &[2, 4, 12, 14],
        };
        let axles = Vec::from_iter(offsets.iter().map(|offset| json!({ "offset": offset })));
        json!({ "id": format!("{id}-{place}"), "length": VEHICLE_LENGTH, "powered": place == 0, "axles": axles })
    };
    let vehicles = Vec::from_iter((0..count).map(vehicle));
    json!({
        "id": id, "edge": format!("o{number}-0"), "ess": straight - 0.5, "vehicles": vehicles,
        "throttle": speed(number), "maxSpeed": 30, "acceleration": 30,
    })
}

#[cfg(test)]
mod tests {
    use highball_protocol::document::Document;
    use highball_sim::World;

    use super::*;

    #[test]
    fn a_layout_of_any_shape_loads_with_the_axles_that_were_asked_for() {
        for (trains, axles, cars) in [(1, 2, 0), (3, 5, 1), (2, 7, 0), (7, 21, 0), (1, 4_000, 0), (0, 20, 101)] {
            let made = TemporaryLayout::new(&LayoutSize { trains, axles, cars }).unwrap();
            let document = Document::from_json(&made.document).unwrap();
            let vehicles = document.trains.iter().flat_map(|train| &train.vehicles);
            let fitted = vehicles.map(|vehicle| json!(vehicle)["axles"].as_array().unwrap().len()).sum::<usize>();
            assert_eq!((fitted, document.cars.len()), ((trains * axles) as usize, cars as usize));
            World::new(document, false).unwrap();
        }
    }
}
