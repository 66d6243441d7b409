//! The cost of a tick of traffic, and of finding a point's place on roads of very different lengths.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::f64::consts::TAU;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use highball_protocol::document::Document;
use highball_sim::World;
use serde_json::json;

/// A winding, hilly loop of about this many metres, with its cars spread evenly and under way.
fn road(length: usize, cars: usize) -> (World, Vec<[f64; 3]>) {
    let count = length / 40;
    let point = |index: usize| {
        let (angle, wave) = (TAU * index as f64 / count as f64, (TAU * index as f64 / 5.0).sin());
        let radius = length as f64 / TAU + 10.0 * wave;
        [radius * angle.cos(), wave, radius * angle.sin()]
    };
    let points = Vec::from_iter((0..count).map(point));
    let cars = (0..cars)
        .map(|index| json!({ "id": format!("c{index}"), "road": "r", "position": points[index * count / cars] }));
    let document = json!({ "version": 1, "pieces": [], "roads": [{ "objId": "r", "points": points }], "cars": Vec::from_iter(cars) });
    let mut world = World::new(Document::from_json(&document.to_string()).unwrap(), false).unwrap();
    world.advance(300);
    assert!(world.snapshot().cars().iter().all(|car| car.speed > 5.0));
    (world, points)
}

fn traffic(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("traffic");
    for (length, cars) in [(8_000, 200), (80_000, 200), (80_000, 2_000)] {
        let (mut world, size) = (road(length, cars).0, format!("{cars} cars on {} km", length / 1_000));
        group.bench_function(BenchmarkId::new("tick", size), |bench| {
            bench.iter(|| {
                world.advance(1);
                world.drain_events().count()
            });
        });
    }
    for length in [800, 8_000, 80_000] {
        let (world, points) = road(length, 0);
        let (road, mut points) = (world.road("r").unwrap(), points.iter().cycle());
        group.bench_function(BenchmarkId::new("find a place", format!("{length} m")), |bench| {
            bench.iter(|| points.next().map(|&[x, y, z]| road.place_of([x + 3.0, y, z], Some(0.0))));
        });
    }
}

criterion_group!(benches, traffic);
criterion_main!(benches);
