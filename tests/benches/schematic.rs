//! The time to draw the schematic of a railway, and of one with ten times the track.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::{hint::black_box, time::Instant};

use highball_protocol::document::Document;
use highball_sim::World;
use highball_tests::{
    stations::{self, Part},
    towns::{self, Size},
};
use serde_json::Value;

const RUNS: usize = 25;

fn line_of_towns(towns: u32) -> Value {
    towns::railway(1, Size { towns, services: 1, cars_a_track: 1, yard_tracks: 6, reach: 1 })
}

fn ring_of_stations(stations: u32) -> Value {
    let parts = [(Part::Station, 400.0), (Part::Spur, 200.0)].repeat(stations as usize);
    stations::lay(&parts, true).0.document(&[])
}

/// Gives the switches, and the milliseconds of the quickest run.
fn measure(document: &Value) -> (usize, f64) {
    let world = World::new(Document::from_json(&document.to_string()).unwrap(), true).unwrap();
    let run = |_| {
        let start = Instant::now();
        black_box(serde_json::to_vec(&world.schematic_source().draw()).unwrap());
        start.elapsed().as_secs_f64() * 1e3
    };
    (world.switch_statuses().len(), (0..RUNS).map(run).fold(f64::INFINITY, f64::min))
}

fn compare(name: &str, railway: fn(u32) -> Value, size: u32) {
    let [(few, short), (many, long)] = [size, 10 * size].map(|size| measure(&railway(size)));
    println!("{name}: {few} switches {short:.2} ms, {many} switches {long:.2} ms, ratio {:.1}", long / short);
}

fn main() {
    compare("A line of towns", line_of_towns, 16);
    compare("A ring of stations", ring_of_stations, 30);
    compare("A long ring of stations", ring_of_stations, 300);
}
