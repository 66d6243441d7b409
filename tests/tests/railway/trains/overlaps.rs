//! Track that shares space with other track, with no piece in common.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use highball_protocol::{Code, document::Document, signalling::AutopilotStatus, state::Obstacle};
use highball_sim::World;
use highball_tests::track::{End, Plan, train, with};
use serde_json::{Value, json};

use crate::{MemoryStore, Railway, state};

/// A line of 600 m through the origin, in equal pieces `name0`, `name1`, ...
fn line(plan: &mut Plan, name: &str, heading: f64, pieces: usize) {
    let start = End::at(0.0, 0.0, heading).ahead(-300.0);
    (0..pieces).fold(start, |end, index| plan.straight(&format!("{name}{index}"), &end, 600.0 / pieces as f64));
}

/// The lines `x` and `y`.
fn crossed(angle: f64, pieces: usize) -> Plan {
    let mut plan = Plan::default();
    line(&mut plan, "x", 0.0, pieces);
    line(&mut plan, "y", angle, pieces);
    plan
}

fn raised(mut plan: Plan, piece: &str, height: f64) -> Plan {
    ["vectorA", "vectorB"].into_iter().for_each(|end| plan.piece(piece)[end][1] = json!(height));
    plan
}

/// Every tick of it is held to the rules, among them that no two trains are in one place.
fn inspected(plan: &Plan, trains: &[Value]) -> Railway {
    let mut railway = Railway::new(plan, trains);
    railway.world.check_invariants();
    railway
}

fn fouling_points(railway: &Railway) -> Vec<(String, Vec<f64>)> {
    let marked = railway.track().edges.into_iter().filter(|edge| !edge.fouling_points.is_empty());
    let mut points = Vec::from_iter(marked.map(|edge| (edge.obj_id, edge.fouling_points)));
    points.sort_by(|one, other| one.0.cmp(&other.0));
    points
}

fn send(railway: &mut Railway, train: &str, edge: &str, reverse: bool) {
    railway.command(json!({ "type": "autopilot", "train": train, "stops": [{ "edge": edge }], "reverse": reverse }));
}

#[track_caller]
fn assert_finished(railway: &Railway, train: &str) {
    let autopilot = railway.train(train).autopilot.unwrap();
    assert_eq!(autopilot.status, AutopilotStatus::Finished, "{train}: {:?}", autopilot.detail);
}

const ANGLES: [f64; 7] = [0.015, 0.2, FRAC_PI_4, FRAC_PI_2, 2.5, PI - 0.2, PI - 0.015];

#[test]
fn trains_that_come_together_both_get_across_at_any_angle_and_wherever_the_joints_are() {
    for (angle, pieces) in ANGLES.into_iter().flat_map(|angle| [(angle, 1), (angle, 12), (angle, 13)]) {
        let mut railway = inspected(&crossed(angle, pieces), &[train("a", "x0", 40.0, 3), train("b", "y0", 40.0, 3)]);
        railway.throttle("a", 20.0);
        railway.throttle("b", 20.0);
        railway.step(3_000);
        for (train, line) in [("a", "x"), ("b", "y")] {
            railway.assert_blocked(train, Obstacle::EndOfTrack, &format!("{line}{}.B", pieces - 1));
        }
    }
}

#[test]
fn trains_that_drive_themselves_take_turns_with_each_other_and_with_a_member() {
    for (angle, by_hand) in ANGLES.into_iter().flat_map(|angle| [(angle, false), (angle, true)]) {
        let mut railway = inspected(&crossed(angle, 10), &[train("a", "x0", 40.0, 3), train("b", "y0", 40.0, 3)]);
        send(&mut railway, "a", "x9", false);
        if by_hand {
            railway.throttle("b", 30.0)
        } else {
            send(&mut railway, "b", "y9", false)
        }
        railway.step(4_000);
        assert_finished(&railway, "a");
        assert_eq!(railway.edges("b"), ["y9"], "at {angle}");
    }
}

#[test]
fn a_train_waits_three_metres_from_the_other_line_where_none_can_be_placed_or_routed() {
    let mut railway = inspected(&crossed(FRAC_PI_2, 3), &[train("a", "x0", 40.0, 1), train("b", "y1", 106.0, 1)]);
    let route = json!({ "type": "setRoute", "train": "a", "to": { "edge": "x2" } });
    assert!(railway.attempt(route).unwrap_err().detail.contains('b'));
    assert_eq!(railway.refusal(json!({ "type": "placeTrain", "train": train("c", "x1", 106.0, 1) })), Code::NoRoom);
    railway.push("a", 500.0);
    railway.assert_blocked("a", Obstacle::Crossing, "b");
    let buffer = railway.xs("a")[0] + 2.0;
    assert!((-4.0..=-2.95).contains(&buffer), "{buffer}");
    assert!((fouling_points(&railway)[0].1[0] - 100.0 - buffer).abs() < 1e-6);
}

#[test]
fn only_track_that_a_builder_could_not_lay_is_guarded() {
    let is_guarded = |plan: Plan| !fouling_points(&Railway::new(&plan, &[])).is_empty();
    let beside = |x: f64, z: f64, heading: f64| {
        let mut plan = Plan::line(100.0);
        plan.straight("other", &End::at(x, z, heading), 100.0);
        plan
    };
    let touching = |z: f64| {
        let mut plan = Plan::line(100.0);
        plan.ring("r", &End::at(50.0, -z, 0.0), 40.0);
        plan
    };
    assert_eq!([4.4, 4.5].map(|height| is_guarded(raised(crossed(1.0, 1), "y0", height))), [true, false]);
    assert_eq!([0.0, 2.85, 2.95].map(|z| is_guarded(beside(50.0, z, 0.0))), [true, true, false]);
    assert_eq!([0.0, 2.85, 2.95].map(|z| is_guarded(touching(z))), [true, true, false]);
    assert_eq!([99.5, 100.5].map(|x| is_guarded(beside(x, 0.0, 0.0))), [true, false], "end to end");
    assert_eq!([1.0, 2.0].map(|z| is_guarded(beside(50.0, -z, FRAC_PI_2))), [true, false], "end to side");
    assert!(!is_guarded(Plan::circle(5.0)));
}

#[test]
fn a_train_on_an_edge_that_crosses_itself_is_stopped_only_by_a_tail_that_is_there() {
    let (start, turn) = (End::at(-200.0, 0.0, 0.0), End::at(20.0, 0.0, 0.0));
    let (middle, back) = (turn.round(20.0, 0.75 * PI), turn.round(20.0, 1.5 * PI));
    let end = back.ahead(300.0);
    let arcs = json!([{ "vectorB": turn.point() }, { "vectorI": middle.point(), "vectorB": back.point() }, { "vectorB": end.point() }]);
    let knot = json!({ "objId": "k", "type": "general",
        "nodes": [{ "name": "A", "position": start.point() }, { "name": "B", "position": end.point() }],
        "edges": [{ "name": "e", "nodeA": "A", "nodeB": "B", "arcs": arcs }] });
    // It is 134 m round, from the crossing to the crossing.
    for (vehicles, obstacle, by) in [(10, Obstacle::EndOfTrack, "k.B"), (11, Obstacle::Crossing, "a")] {
        let mut railway = Railway::new(&Plan { pieces: vec![knot.clone()] }, &[train("a", "k.e", 150.0, vehicles)]);
        railway.push("a", 1_000.0);
        railway.assert_blocked("a", obstacle, by);
    }
}

#[test]
fn the_guard_follows_edits_and_their_undoing() {
    let mut railway = Railway::new(&crossed(0.7, 3), &[]);
    let (level, mut store) = (fouling_points(&railway), MemoryStore::default());
    assert_eq!(level.len(), 2);
    for (edit, edges) in [
        (json!({ "type": "bridgeCrossings" }), 0),
        (json!({ "type": "removePiece", "piece": "y1" }), 0),
        (json!({ "type": "clear" }), 0),
        (json!({ "type": "setHeight", "node": "y1.B", "height": 4 }), 2),
        (json!({ "type": "setHeight", "node": "y1.B", "height": 12 }), 0),
        (json!({ "type": "insertTurnout", "edge": "x1", "ess": 10, "side": "right" }), 2),
    ] {
        railway.command(edit.clone());
        let points = fouling_points(&railway);
        assert_eq!(points.iter().filter(|(_, points)| points.len() > 1).count(), edges, "{edit}: {points:?}");
        assert_eq!(store.reload(railway.world.take_changes()).track().describe(false), railway.track(), "{edit}");
        railway.command(json!({ "type": "undo" }));
        assert_eq!(fouling_points(&railway), level, "{edit}");
    }
}

#[test]
fn the_guard_does_not_depend_on_the_order_of_the_pieces() {
    let mut plan = crossed(0.1, 7);
    plan.ring("r", &End::at(3.0, 1.0, 0.3), 35.0);
    let points = fouling_points(&Railway::new(&plan, &[]));
    plan.pieces.reverse();
    assert!(points.len() > 2);
    assert_eq!(fouling_points(&Railway::new(&plan, &[])), points);
}

#[test]
fn legs_stay_guarded_when_their_turnout_is_lifted() {
    let mut plan = Plan::default();
    let [main, side] = plan.short_turnout("t", &End::default());
    plan.straight("main", &main, 50.0);
    plan.straight("side", &side, 50.0);
    let mut railway = Railway::new(&plan, &[train("a", "main", 12.0, 1), train("b", "side", 40.0, 1)]);
    railway.command(json!({ "type": "removePiece", "piece": "t" }));
    railway.push("b", -50.0);
    railway.assert_blocked("b", Obstacle::Crossing, "a");
}

/// Each has its front so far past the middle of the crossing.
fn tangled(angle: f64, fronts: [f64; 2]) -> Railway {
    Railway::new(&crossed(angle, 3), &[train("a", "x1", 100.0 + fronts[0], 3), train("b", "y1", 100.0 + fronts[1], 3)])
}

#[test]
fn trains_that_overlap_load_from_a_store_a_save_point_and_a_document_and_do_not_hold_up_edits() {
    let mut railway = tangled(FRAC_PI_2, [18.0, 18.0]);
    let document = Document::from_json(&json!(railway.world.snapshot().document()).to_string()).unwrap();
    for world in
        [MemoryStore::default().reload(railway.world.take_changes()), World::from_save_point(document, true).unwrap()]
    {
        assert_eq!(state(&Railway { world }).trains.len(), 2);
    }
    railway.command(json!({ "type": "removePiece", "piece": "x0" }));
    railway.command(json!({ "type": "clear", "trains": true }));
    railway.command(json!({ "type": "undo" }));
    assert_eq!(railway.consists(), "a: a1 a2 a3, b: b1 b2 b3");
}

#[test]
fn a_train_whose_nose_is_in_another_has_to_back_out() {
    let mut railway = tangled(FRAC_PI_2, [1.0, 18.0]);
    let before = railway.xs("a");
    railway.push("a", 50.0);
    railway.assert_blocked("a", Obstacle::Crossing, "b");
    assert_eq!(railway.xs("a"), before);
    railway.command(json!({ "type": "stop", "train": "a" }));
    railway.push("a", -10.0);
    railway.push("a", 50.0);
    assert!(railway.xs("a")[0] + 2.0 < -2.9, "once it is out, it stays out");
}

#[test]
fn trains_that_lie_wholly_in_each_other_can_be_drawn_apart_and_stay_so() {
    let mut railway = tangled(0.0, [0.0, 0.0]);
    railway.push("b", 100.0);
    assert!((railway.xs("b")[0] - 98.0).abs() < 1e-6);
    railway.push("b", -100.0);
    railway.assert_blocked("b", Obstacle::Crossing, "a");
    assert!(railway.xs("b")[5] - 2.0 >= 0.0);
}

#[test]
fn trains_that_overlap_part_by_themselves() {
    for angle in [0.03, FRAC_PI_2, PI - 0.03] {
        for (fronts, reverse) in
            [[18.0, 18.0], [1.0, 18.0], [1.0, 1.0]].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            println!("at {angle} with {fronts:?}, reversing: {reverse}");
            let mut railway = tangled(angle, fronts);
            send(&mut railway, "a", "x2", reverse);
            send(&mut railway, "b", "y2", reverse);
            railway.step(30 * 300);
            assert_finished(&railway, "a");
            assert_finished(&railway, "b");
        }
    }
}

#[test]
fn a_pile_of_track_too_large_to_list_loads_and_keeps_trains_apart() {
    let mut plan = Plan::default();
    (0..5_000).for_each(|index| line(&mut plan, &format!("p{index}-"), f64::from(index) * PI / 5_000.0, 1));
    let mut railway = inspected(&plan, &[train("a", "p4000-0", 280.0, 1), train("b", "p1500-0", 306.0, 1)]);
    assert!(fouling_points(&railway).len() < 5_000);
    railway.push("a", 100.0);
    railway.assert_blocked("a", Obstacle::Crossing, "b");
    railway.push("b", 20.0);
    railway.push("a", 100.0);
    assert!((railway.axles("a")[0].ess - 394.5).abs() < 0.6, "it waited 3 to 4 m short of the middle");
}

#[test]
fn lines_that_lie_along_each_other_for_a_thousand_kilometres_are_guarded() {
    let mut plan = Plan::line(1e6);
    plan.straight("twin", &End::at(0.0, 1.0, 0.0), 1e6);
    let fast = with(train("a", "s1", 4.5e5, 1), json!({ "maxSpeed": 100 }));
    let mut railway = Railway::new(&plan, &[fast, train("b", "twin", 5e5, 1)]);
    railway.throttle("a", 100.0);
    railway.step(30_000);
    railway.assert_blocked("a", Obstacle::Crossing, "b");
}
