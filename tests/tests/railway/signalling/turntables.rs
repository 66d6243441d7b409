//! Trains that drive themselves over and round a turntable.

use highball_protocol::{Code, Event};
use highball_tests::track::{Plan, train};
use serde_json::json;

use super::schedule;
use crate::{MemoryStore, Railway};

/// `line` leads to a bridge of 30 m, with the track `across0` opposite and `stall0` to one side.
fn depot(vehicles: usize) -> Railway {
    let mut railway = Railway::new(&Plan::chain(&[("line", 200.0)]), &[train("a", "line", 100.0, vehicles)]);
    railway
        .command(json!({ "type": "extend", "node": "line.B", "shape": "turntable", "length": 30, "objId": "table" }));
    for (node, name) in [("table.B", "across"), ("table.R4", "stall")] {
        railway.lay(node, name, &[json!({ "shape": "straight", "length": 80 })]);
    }
    railway.world.check_invariants();
    railway
}

#[test]
fn a_train_of_any_length_lines_the_bridge_up_and_crosses() {
    let mut railway = depot(4);
    railway.command(json!({ "type": "setSwitch", "switch": "table.Switch", "state": 3 }));
    assert_eq!(railway.refusal(schedule("a", &["stall0"], json!({}))), Code::NoWay);
    railway.send("a", &["across0"]);
    railway.step(30 * 60);
    railway.assert_finished("a", "across0");
}

#[test]
fn a_train_that_fits_rides_to_a_stall_and_back_also_after_a_restart_on_the_bridge() {
    let mut railway = depot(2);
    railway.shuttle("a", &["stall0", "line"]);
    railway.assert_runs(3, 1);
    for has_turned in [false, true] {
        railway.events();
        let is_aboard = |railway: &Railway| matches!(&railway.edges("a")[..], [edge] if edge.starts_with("table"));
        let is_time = |railway: &mut Railway| {
            railway.step(1);
            let turns = railway.events().iter().any(|event| matches!(event, Event::SwitchChanged { .. }));
            is_aboard(railway) && turns == has_turned
        };
        assert!((0..30 * 120).any(|_| is_time(&mut railway)));
        let mut copy = Railway { world: MemoryStore::default().reload(railway.copy().world.take_changes()) };
        copy.assert_runs(2, 1);
    }
}

#[test]
fn a_train_that_may_not_reverse_is_turned_unless_the_turntable_is_locked() {
    let mut railway = depot(1);
    let there_and_back =
        json!({ "type": "autopilot", "train": "a", "reverse": false, "stops": [{ "edge": "line", "ess": 20 }] });
    let lock = |locked| json!({ "type": "lockSwitch", "switch": "table.Switch", "locked": locked });
    railway.command(lock(true));
    assert_eq!(railway.refusal(there_and_back.clone()), Code::NoWay);
    railway.command(lock(false));
    railway.command(there_and_back);
    railway.step(30 * 120);
    railway.assert_finished("a", "line");
    let xs = railway.xs("a");
    assert_eq!((xs[0].round(), xs[1].round()), (22.0, 30.0), "its front leads");
}
