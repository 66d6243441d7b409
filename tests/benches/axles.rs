//! The cost of a tick for each axle: moving it, working out its transformation, and packing that.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use highball_protocol::{Mover, Packer, Records, document::Document};
use highball_sim::{Kernel, World};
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
    let mut group = criterion.benchmark_group("move");
    for (axles, vehicles_per_train) in [(100_000, 5), (100_000, 50), (1_000_000, 50)] {
        let mut world = running(axles, vehicles_per_train);
        group.throughput(Throughput::Elements(world.axles() as u64));
        let size = format!("{axles} axles in trains of {}", vehicles_per_train * AXLES_PER_VEHICLE);
        group.bench_function(size, |bench| bench.iter(|| world.advance(1)));
    }
}

fn transformations(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("transform");
    let (mut world, mut mover) = (running(20_000, 10), Mover::default());
    let trains = Vec::from_iter(world.movers());
    group.throughput(Throughput::Elements(world.axles() as u64));
    for (name, kernel) in
        [("scalar", None), ("portable kernel", Some(Kernel::portable())), ("best kernel", Some(Kernel::best()))]
    {
        group.bench_function(name, |bench| {
            bench.iter(|| trains.iter().for_each(|&id| world.fill(id, kernel, black_box(&mut mover))))
        });
    }

    let start = |&id| {
        world.fill(id, None, &mut mover);
        Packer::new(&mover)
    };
    let mut packers = Vec::from_iter(trains.iter().map(start));
    group.bench_function("move, best kernel and pack", |bench| {
        bench.iter(|| {
            let mut records = Records::default();
            world.advance(1);
            for (&id, packer) in trains.iter().zip(&mut packers) {
                world.fill(id, Some(Kernel::best()), &mut mover);
                packer.step(&mover);
                records.push_packed(packer, false);
            }
            records
        });
    });
}

criterion_group!(benches, ticks, transformations);
criterion_main!(benches);
