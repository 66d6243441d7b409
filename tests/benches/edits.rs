//! The cost of an edit on a small layout and on a large one, with a snapshot held meanwhile as a reader would hold one.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use highball_protocol::{Command, Member, Role, document::Document};
use highball_sim::{Actor, World};
use highball_tests::track::{End, Plan, train};
use serde_json::{Value, json};

const PIECES_PER_LINE: usize = 20;

/// Lines side by side, each with a passing loop and a train.
fn yard(pieces: usize) -> World {
    let (mut plan, mut trains) = (Plan::default(), Vec::new());
    for line in 0..pieces / PIECES_PER_LINE {
        let start = End::at((line % 10 * 1_000) as f64, (line / 10 * 60) as f64, 0.0);
        let end = plan.passing_loop(&format!("l{line}"), &start, 40.0);
        (0..PIECES_PER_LINE - 6).fold(end, |end, index| plan.straight(&format!("l{line}-{index}"), &end, 40.0));
        trains.push(train(&format!("t{line}-"), &format!("l{line}-1"), 30.0, 2));
    }
    World::new(Document::from_json(&plan.document(&trains).to_string()).unwrap(), false).unwrap()
}

/// All that the layout's task does for one command.
fn carry_out(world: &mut World, builder: &Actor, command: &Command) {
    let _held = world.track().clone();
    world.apply(builder, command).unwrap();
    black_box((world.take_changes(), world.drain_events().count()));
}

fn edits(criterion: &mut Criterion) {
    let builder =
        Actor { member: Member::new("builder".to_owned(), "Builder".to_owned(), Role::Builder), socket: None };
    let command = |json: &Value| serde_json::from_value::<Command>(json.clone()).unwrap();
    let mut group = criterion.benchmark_group("edit and undo");
    for pieces in [200, 20_000] {
        let mut world = yard(pieces);
        world.take_changes();
        for edit in [
            json!({ "type": "extend", "node": "l5-13.B", "shape": "right" }),
            json!({ "type": "removePiece", "piece": "l5E" }),
            json!({ "type": "insertTurnout", "edge": "l5-8", "ess": 10, "side": "right" }),
            json!({ "type": "connect", "node": "l5-13.B", "to": "l6W.A" }),
        ] {
            let commands = [command(&edit), Command::Undo {}];
            group.bench_function(BenchmarkId::new(edit["type"].as_str().unwrap(), pieces), |bench| {
                bench.iter(|| commands.iter().for_each(|command| carry_out(&mut world, &builder, command)));
            });
        }
    }
}

criterion_group!(benches, edits);
criterion_main!(benches);
