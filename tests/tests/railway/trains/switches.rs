//! Switches route trains, cannot move under them, and give way to trailing.

use std::f64::consts::PI;

use highball_protocol::{Code, Event, state::Obstacle};
use highball_tests::{
    assert_near,
    track::{End, Plan, facing_a, train, with},
};
use serde_json::{Value, json};

use crate::{Railway, distance};

#[test]
fn a_train_takes_the_switch_as_it_is_now_also_in_reverse() {
    let mut railway = Railway::new(&Plan::fork(), &[facing_a(train("a", "s1", 20.0, 2))]);
    for leg in ["main", "branch", "main"] {
        railway.push("a", -150.0);
        assert_eq!(railway.edges("a"), [leg]);
        railway.push("a", 150.0);
        assert_near(railway.xs("a"), [22, 30, 34, 42], 1e-9);
        railway.toggle("t1").unwrap();
    }
}

#[test]
fn a_switch_cannot_move_under_a_micrometre_of_buffer() {
    let mut railway = Railway::new(&Plan::fork(), &[train("goods", "s1", 100.0, 1)]);
    railway.toggle("t1").unwrap();
    railway.push("goods", 0.000_001);
    let refusal = railway.toggle("t1").unwrap_err();
    assert_eq!((refusal.code, refusal.detail.as_str()), (Code::SwitchOccupied, "goods is standing on t1.Switch"));
    railway.command(json!({ "type": "setSwitch", "switch": "t1.Switch", "state": 1 }));
}

#[test]
fn a_switch_cannot_move_under_a_vehicle_that_spans_it() {
    let mut long = train("a", "main", 10.0, 1);
    long["vehicles"][0] = json!({ "id": "v", "length": 60, "axles": [{ "offset": 2 }, { "offset": 58 }] });
    let mut railway = Railway::new(&Plan::fork(), &[long]);
    assert_eq!(railway.edges("a"), ["main", "s1"]);
    assert_eq!(railway.toggle("t1").unwrap_err().code, Code::SwitchOccupied);
}

#[test]
fn trailing_pushes_the_switch_over_and_says_so() {
    let mut railway = Railway::new(&Plan::fork(), &[facing_a(train("a", "branch", 20.0, 2))]);
    railway.push("a", 100.0);
    assert_eq!((railway.edges("a"), railway.switch("t1")), (vec!["s1".to_owned()], 1));
    assert!(railway.events().contains(&Event::SwitchChanged { switch: "t1.Switch".into(), actual_state: 1 }));
}

#[test]
fn trailing_waits_at_a_held_switch_and_goes_on_when_it_is_free() {
    let mut railway =
        Railway::new(&Plan::fork(), &[train("a", "t1.0", 30.0, 1), facing_a(train("b", "branch", 50.0, 1))]);
    railway.throttle("b", 20.0);
    railway.step(300);
    railway.assert_blocked("b", Obstacle::Switch, "t1.Switch");
    assert_eq!((railway.axles("b")[0].ess, railway.switch("t1"), railway.world.is_moving()), (2.0, 0, false));

    railway.push("a", 50.0);
    assert_eq!((railway.edges("b"), railway.switch("t1")), (vec!["s1".to_owned()], 1));
}

/// `s1`, then a piece `p` with the routes `ab`, `ac` and `db`, and `beyond` its end B and `branch` beyond its end C.
fn slip(states: Value) -> Plan {
    let mut plan = Plan::line(100.0);
    let ends = [("A", 100, 0), ("B", 140, 0), ("C", 140, -8), ("D", 100, 8)];
    let mut nodes = ends.map(|(name, x, z)| json!({ "name": name, "position": [x, 0, z] }));
    nodes[0]["neighbour"] = json!("s1.B");
    let edges = [("ab", "A", "B"), ("ac", "A", "C"), ("db", "D", "B")]
        .map(|(name, a, b)| json!({ "name": name, "nodeA": a, "nodeB": b }));
    plan.pieces.push(json!({ "objId": "p", "type": "general", "nodes": nodes, "edges": edges, "states": states }));
    plan.straight("beyond", &End::at(140.0, 0.0, 0.0).named("p.B"), 100.0);
    plan.straight("branch", &End::at(140.0, -8.0, 0.0).named("p.C"), 100.0);
    plan
}

#[test]
fn trailing_stops_short_when_no_single_state_is_implied() {
    let plan = slip(json!([{ "edges": ["ac"] }, { "edges": ["ab"] }, { "edges": ["db"] }]));
    let mut railway =
        Railway::new(&plan, &[facing_a(train("a", "beyond", 20.0, 1)), facing_a(train("b", "branch", 20.0, 1))]);
    railway.push("a", 80.0);
    railway.assert_blocked("a", Obstacle::Switch, "p.Switch");

    railway.toggle("p").unwrap();
    railway.push("b", 100.0);
    assert_eq!((railway.edges("b"), railway.switch("p")), (vec!["s1".to_owned()], 0));
}

#[test]
fn toggle_goes_round_all_the_states() {
    let mut railway = Railway::new(&slip(json!([{ "edges": ["ac"] }, { "edges": ["ab"] }, { "edges": ["db"] }])), &[]);
    let states = [(); 4].map(|()| railway.toggle("p").map(|()| railway.switch("p")).unwrap());
    assert_eq!(states, [1, 2, 0, 1]);
    assert_eq!(railway.refusal(json!({ "type": "setSwitch", "switch": "p.Switch", "state": 3 })), Code::OutOfRange);
    assert_eq!(railway.toggle("s1").unwrap_err().code, Code::UnknownSwitch);
}

fn balloon() -> (Plan, f64) {
    let mut plan = Plan::default();
    let end = plan.straight("s1", &End::default(), 1200.0);
    let length = plan.reversing_loop("t", &end);
    (plan, length)
}

#[test]
fn a_reversing_loop_turns_the_train_without_a_jump() {
    let (plan, length) = balloon();
    let mut railway = Railway::new(&plan, &[train("a", "s1", 1150.0, 3)]);
    railway.command(json!({ "type": "deltaEss", "train": "a", "deltaEss": 50.0 + length + 100.0 }));
    for _ in 0..length as usize + 160 {
        let before = railway.axles("a");
        railway.step(1);
        for (old, new) in before.iter().zip(railway.axles("a")) {
            assert!(distance(old.transformation.translation(), new.transformation.translation()) < 1.001);
            assert!(distance(old.transformation.forward(), new.transformation.forward()) < 1.001 / 60.0);
        }
    }
    assert_near(&railway.axles("a")[0].transformation.0[..2], [[1102, 0, 0], [-1, 0, 0]], 1e-5);
}

#[test]
fn whether_a_long_train_clears_its_own_tail_does_not_depend_on_its_speed() {
    let (plan, length) = balloon();
    let clear_of_the_turnout = length - 40.0 - 60.0 * PI / 6.0;
    for max_speed in [1, 100] {
        for (spare, edge) in [(0.01, "s1"), (-0.01, "tBack")] {
            let vehicle =
                |id| json!({ "id": id, "length": (clear_of_the_turnout - spare) / 2.0, "axles": [{ "offset": 1 }] });
            let long = with(
                train("a", "s1", 1190.0, 1),
                json!({ "maxSpeed": max_speed, "vehicles": [vehicle("v"), vehicle("w")] }),
            );
            let mut railway = Railway::new(&plan, &[long]);
            railway.push("a", length + 100.0);
            assert_eq!(railway.edges("a")[0], edge, "at {max_speed} m/s with {spare} m to spare");
        }
    }
}

#[test]
fn a_driver_is_told_of_the_switches_beyond_each_end() {
    let mut plan = Plan::default();
    let end = plan.straight("s1", &End::default(), 100.0);
    let end = plan.passing_loop("p", &end, 50.0);
    plan.turnout("t", &end, "Left");
    let mut railway = Railway::new(&plan, &[with(train("a", "pMain", 30.0, 1), json!({ "name": "Goods 1" }))]);
    let expected = json!({
        "front": [{ "switch": "pE.Switch", "distance": 60.0, "facing": false }, { "switch": "t.Switch", "distance": 100.0, "facing": true }],
        "touchingFront": null, "touchingRear": null, "rear": [{ "switch": "pW.Switch", "distance": 18.0, "facing": false }],
        "signalFront": null, "signalRear": null, "speedLimit": null,
    });
    assert_eq!(json!(railway.world.ahead("a").unwrap()), expected);

    railway.push("a", 70.0);
    assert_eq!(railway.toggle("pE").unwrap_err().detail, "Goods 1 is standing on pE.Switch");
}

#[test]
fn a_locked_switch_is_neither_thrown_nor_trailed() {
    let mut railway = Railway::new(&Plan::fork(), &[train("a", "branch", 50.0, 1)]);
    let lock = |locked: bool| json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": locked });
    railway.command(lock(true));
    railway.command(json!({ "type": "namePiece", "piece": "t1", "name": "Mill Points" }));
    let mut railway = railway.copy();
    assert_eq!(railway.toggle("t1").unwrap_err().code, Code::SwitchLocked);
    railway.command(json!({ "type": "setSwitch", "switch": "t1.Switch", "state": 0 }));
    railway.throttle("a", -10.0);
    railway.step(600);
    assert_eq!(railway.train("a").blocked.unwrap().detail, "Mill Points is locked the other way");
    railway.command(lock(false));
    railway.step(600);
    assert_eq!((railway.edges("a"), railway.switch("t1")), (vec!["s1".to_owned()], 1));
}
