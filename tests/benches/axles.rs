//! The cost of a tick for each axle: moving it, and then working out its transformation too.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use highball_protocol::{Frame, document::Document};
use highball_sim::World;
use highball_tests::track::{End, Plan};
use serde_json::json;

const AXLES_PER_VEHICLE: usize = 4;

/// Each train runs on a ring of its own, and has reached its speed.
fn running(axles: usize, vehicles_per_train: usize) -> World {
    let (mut plan, mut trains) = (Plan::default(), Vec::new());
    for index in 0..axles / AXLES_PER_VEHICLE / vehicles_per_train {
        let start = End::at((index % 70 * 600) as f64, (index / 70 * 600) as f64, 0.0);
        plan.ring(&format!("r{index}-"), &start, (120 + index % 7 * 10) as f64);
        let vehicle = |number| json!({ "id": format!("v{index}-{number}"), "stock": "boxcar", "powered": true });
        let vehicles: Vec<_> = (0..vehicles_per_train).map(vehicle).collect();
        let (id, edge) = (format!("t{index}"), format!("r{index}-0"));
        trains.push(json!({ "id": id, "edge": edge, "ess": 50, "throttle": 5 + index % 20, "vehicles": vehicles }));
    }
    let mut world = World::new(Document::from_json(&plan.document(&trains).to_string()).unwrap(), false).unwrap();
    world.advance(300);
    world
}

fn ticks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tick");
    group.sample_size(20);
    for (axles, vehicles_per_train) in [(100_000, 5), (100_000, 50), (1_000_000, 50)] {
        let (mut world, mut frame) = (running(axles, vehicles_per_train), Frame::default());
        let size = format!("{axles} axles in trains of {}", vehicles_per_train * AXLES_PER_VEHICLE);
        group.throughput(Throughput::Elements(world.axles() as u64));
        group.bench_function(BenchmarkId::new("move", &size), |bench| bench.iter(|| world.advance(1)));
        group.bench_function(BenchmarkId::new("move and transform", &size), |bench| {
            bench.iter(|| {
                world.advance(1);
                assert!(world.begin_frame());
                world.fill_frame(&mut frame, false);
            });
        });
    }
}

criterion_group!(benches, ticks);
criterion_main!(benches);
