//! The cost of a tick in which many trains drive themselves, on one signalled single line with a loop at each station.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use criterion::{Criterion, criterion_group, criterion_main};
use highball_protocol::{Command, Member, Role, document::Document};
use highball_sim::{Actor, Detail, World};
use highball_tests::track::{End, Plan, train, with};
use serde_json::json;

/// Each train shuttles over five stations, and shares each stretch of line with at least one other.
fn railway(trains: usize) -> World {
    let (mut plan, mut end) = (Plan::default(), End::default());
    for station in 0..2 * trains + 4 {
        end = plan.straight(&format!("l{station}"), &end, 500.0);
        end = plan.passing_loop(&format!("p{station}"), &end, 140.0);
    }
    let shuttle = |index: usize| {
        let stops = [(4, "Main"), (0, "Side")]
            .map(|(on, track)| json!({ "edge": format!("p{}{track}", 2 * index + on), "dwell": index % 7 }));
        with(
            train(&format!("t{index}-"), &format!("p{}Side", 2 * index), 100.0, 4),
            json!({ "autopilot": { "stops": stops, "repeat": true } }),
        )
    };
    let document = plan.document(&Vec::from_iter((0..trains).map(shuttle)));
    let mut world = World::new(Document::from_json(&document.to_string()).unwrap(), false).unwrap();
    let builder =
        Actor { member: Member::new("builder".to_owned(), "Builder".to_owned(), Role::Builder), socket: None };
    world.apply(&builder, &Command::PlaceSignals {}).unwrap();
    world.advance(3_000);
    world
}

fn ticks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("autopilot");
    for trains in [100, 1_000] {
        let mut world = railway(trains);
        group.bench_function(trains.to_string(), |bench| {
            bench.iter(|| {
                world.advance(1);
                world.drain_events().count()
            });
        });
        let moving = world.snapshot().state(Detail::Vehicles).trains.iter().filter(|train| train.speed != 0.0).count();
        assert!(3 * moving > trains, "only {moving} of {trains} trains are moving");
    }
}

criterion_group!(benches, ticks);
criterion_main!(benches);
