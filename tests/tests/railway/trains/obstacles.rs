//! Trains stop at the end of the track, at each other, and short of a fouled crossing.

use std::f64::consts::PI;

use highball_protocol::{Command, Event, Role, state::Obstacle};
use highball_tests::{
    assert_near,
    track::{End, Plan, facing_a, train, with},
};
use serde_json::json;

use crate::{Railway, actor};

#[test]
fn a_train_stops_with_its_buffer_at_the_end_and_drops_the_rest() {
    let mut railway = Railway::new(&Plan::line(100.0), &[train("a", "s1", 50.0, 2)]);
    railway.push("a", 500.0);
    railway.assert_blocked("a", Obstacle::EndOfTrack, "s1.B");
    assert_near(railway.xs("a"), [98, 90, 86, 78], 1e-9);
    railway.push("a", -10.0);
    assert_eq!((railway.xs("a")[0], railway.train("a").blocked), (88.0, None));
    railway.push("a", -500.0);
    assert_near(railway.xs("a"), [22, 14, 10, 2], 1e-9);
}

#[test]
fn a_blocked_throttle_is_announced_once_and_held() {
    let mut railway = Railway::new(&Plan::line(300.0), &[train("a", "s1", 50.0, 1), train("b", "s1", 200.0, 1)]);
    railway.throttle("a", 20.0);
    railway.events();
    railway.step(1_000);
    assert!(
        matches!(&railway.events()[..], [Event::TrainBlocked { train, blocked }] if train == "a" && blocked.by == "b")
    );
    assert_eq!((railway.xs("a")[0], railway.train("a").speed, railway.world.is_moving()), (186.0, 0.0, false));

    railway.command(json!({ "type": "removeTrain", "train": "b" }));
    assert_eq!(railway.events()[1], Event::TrainUnblocked { train: "a".into() });
    railway.step(1_000);
    assert_eq!(railway.xs("a")[0], 298.0);
}

#[test]
fn short_fast_trains_meet_head_on_and_do_not_pass() {
    let tiny = |id: &str, ess| {
        let vehicles = json!([{ "id": id, "length": 0.1, "axles": [{ "offset": 0 }] }]);
        with(train(id, "s1", ess, 1), json!({ "maxSpeed": 100, "vehicles": vehicles }))
    };
    let mut document = Plan::line(1000.0).document(&[tiny("a", 100.0), facing_a(tiny("b", 903.3))]);
    document["tickRate"] = json!(1);
    let mut railway = Railway::load(&document).unwrap();
    railway.command(json!({ "type": "deltaEss", "train": "a", "deltaEss": 800 }));
    railway.push("b", 800.0);
    assert_eq!([railway.xs("a"), railway.xs("b")], [[503.3], [503.3]]);
}

#[test]
fn a_train_behind_a_slower_one_keeps_its_pace() {
    for (leader, follower) in [("a", "b"), ("b", "a")] {
        let trains = [train(leader, "s1", 100.0, 1), train(follower, "s1", 50.0, 1)];
        let mut railway = Railway::new(&Plan::line(5000.0), &trains);
        railway.throttle(leader, 6.0);
        railway.throttle(follower, 30.0);
        railway.step(300);
        railway.events();
        for _ in 0..60 {
            railway.step(1);
            assert_eq!([railway.train(leader).speed, railway.train(follower).speed], [6.0; 2]);
        }
        assert_eq!(railway.events(), []);
    }
}

/// `west`, the crossing `x` and `east` along +x; and `south`, which leaves the crossing's right-hand end.
fn crossroads() -> Plan {
    let mut plan = Plan::default();
    let end = plan.straight("west", &End::default(), 100.0);
    let [east, south, north] = plan.crossing("x", &end);
    plan.straight("east", &east, 100.0);
    plan.straight("south", &south, 100.0);
    plan.straight("north", &north, 100.0);
    plan
}

#[test]
fn a_train_stops_three_metres_short_of_one_on_a_crossing() {
    let mut railway =
        Railway::new(&crossroads(), &[train("a", "x.main", 15.0, 1), facing_a(train("b", "south", 50.0, 1))]);
    railway.throttle("b", 30.0);
    railway.step(600);
    railway.assert_blocked("b", Obstacle::Crossing, "a");
    assert_near(railway.axles("b")[0].transformation.translation(), [110, 0, 5], 0.05);

    railway.push("a", 9.9);
    railway.assert_blocked("b", Obstacle::Crossing, "a");
    railway.push("a", 0.2);
    assert_eq!(railway.edges("b"), ["north"]);
}

#[test]
fn a_train_stops_at_its_own_tail_on_a_figure_of_eight() {
    let mut plan = Plan::default();
    let end = plan.straight("west", &End::default(), 400.0);
    let [east, _, _] = plan.crossing("x", &end);
    let round = plan.curve("round", &east, 10.0, 1.5 * PI);
    plan.join(&round, "x.D");
    let mut railway = Railway::new(&plan, &[train("a", "west", 390.0, 20)]);
    railway.push("a", 200.0);
    railway.assert_blocked("a", Obstacle::Crossing, "a");
}

#[test]
fn parallel_routes_of_one_piece_do_not_foul() {
    let ends = [("A", 0, 0.0), ("B", 2_000, 0.0), ("C", 0, 3.1), ("D", 2_000, 3.1)];
    let nodes = ends.map(|(name, x, z)| json!({ "name": name, "position": [x, 0, z] }));
    let edges = json!([{ "name": "up", "nodeA": "A", "nodeB": "B" }, { "name": "down", "nodeA": "C", "nodeB": "D" }]);
    let plan = Plan { pieces: vec![json!({ "objId": "p", "type": "general", "nodes": nodes, "edges": edges })] };
    let mut railway = Railway::new(&plan, &[train("a", "p.up", 20.0, 1), train("b", "p.down", 900.0, 1)]);
    railway.push("a", 5_000.0);
    railway.assert_blocked("a", Obstacle::EndOfTrack, "p.B");
}

#[test]
fn a_route_with_joints_inside_a_piece_does_not_foul_itself() {
    let node =
        |name, x, neighbour: Option<&str>| json!({ "name": name, "position": [x, 0, 0], "neighbour": neighbour });
    let nodes = [
        ("A", 0, None),
        ("B", 50, Some("p.C")),
        ("C", 50, None),
        ("D", 51, Some("p.E")),
        ("E", 51, None),
        ("F", 99, None),
    ];
    let edges = [("A", "B"), ("C", "D"), ("E", "F")].map(|(a, b)| json!({ "name": a, "nodeA": a, "nodeB": b }));
    let piece = json!({ "objId": "p", "type": "general", "nodes": nodes.map(|(name, x, to)| node(name, x, to)), "edges": edges });
    let mut railway = Railway::new(&Plan { pieces: vec![piece] }, &[train("a", "p.A", 20.0, 1)]);
    railway.push("a", 500.0);
    railway.assert_blocked("a", Obstacle::EndOfTrack, "p.F");
}

#[test]
fn a_route_that_crosses_itself_inside_a_piece_fouls_itself() {
    let nodes = [("A", -50, 0), ("B", 20, 0), ("C", 20, 0), ("D", 0, -20), ("E", 0, -20), ("F", 0, 50)];
    let mut nodes = nodes.map(|(name, x, z)| json!({ "name": name, "position": [x, 0, z] }));
    (nodes[1]["neighbour"], nodes[3]["neighbour"]) = (json!("p.C"), json!("p.E"));
    let mut edges = [("A", "B"), ("C", "D"), ("E", "F")].map(|(a, b)| json!({ "name": a, "nodeA": a, "nodeB": b }));
    edges[1]["arcs"] = json!([{ "vectorI": [20, 0, -40], "vectorB": [0, 0, -20] }]);
    let plan = Plan { pieces: vec![json!({ "objId": "p", "type": "general", "nodes": nodes, "edges": edges })] };
    let mut railway = Railway::new(&plan, &[train("a", "p.A", 56.0, 1), train("b", "p.C", 50.0, 1)]);
    railway.push("b", 200.0);
    railway.assert_blocked("b", Obstacle::Crossing, "a");
}

#[test]
fn a_step_over_tiny_pieces_is_cut_into_turns_by_its_work() {
    let mut plan = Plan::default();
    let end = (0..120).fold(End::default(), |end, index| plan.curve(&format!("r{index}"), &end, 0.1, PI / 60.0));
    plan.join(&end, "r0.A");
    let vehicles = json!([{ "id": "v", "length": 0.1, "powered": true, "axles": [{ "offset": 0 }] }]);
    let tiny = json!({ "maxSpeed": 100, "throttle": 100, "acceleration": 1_000, "vehicles": vehicles });
    let mut world = Railway::new(&plan, &[with(train("a", "r0", 0.0, 1), tiny)]).world;
    world.apply(&actor("tester", Role::Owner), &Command::Step { ticks: 100_000 }).unwrap();
    world.continue_step();
    assert!(world.is_stepping() && world.header().tick < 20);
}
