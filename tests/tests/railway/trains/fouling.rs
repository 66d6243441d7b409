//! Legs that are too close for two trains, beyond the piece from which they part.

use std::f64::consts::{FRAC_PI_6, PI};

use highball_protocol::{Code, state::Obstacle};
use highball_tests::{
    assert_near,
    track::{End, Plan, facing_a, train},
};
use serde_json::json;

use crate::Railway;

/// `s1`, then the turnout `t1`, set for its curve, whose legs end 2 m apart. Gives those ends.
fn short_turnout() -> (Plan, [End; 2]) {
    let mut plan = Plan::line(100.0);
    let ends = plan.short_turnout("t1", &End::at(100.0, 0.0, 0.0).named("s1.B"));
    (plan.piece("t1")["name"], plan.piece("t1")["state"]) = (json!("Mill Points"), json!(1));
    (plan, ends)
}

fn fork(pieces_of_main: usize) -> Plan {
    let (mut plan, [main, branch]) = short_turnout();
    let main = (1..pieces_of_main).fold(main, |end, index| plan.straight(&format!("crumb{index}"), &end, 0.1));
    plan.straight("main", &main, 100.0);
    plan.straight("branch", &branch, 100.0);
    plan
}

fn fouling_points(railway: &Railway, edge: &str) -> Vec<f64> {
    railway.world.track().describe(false).edges.into_iter().find(|it| it.obj_id == edge).unwrap().fouling_points
}

#[test]
fn a_wagon_fouls_the_other_leg_up_to_the_marked_point_and_no_further() {
    for pieces in [1, 12] {
        let point = fouling_points(&Railway::new(&fork(pieces), &[]), "main");
        // The branch is a straight at 30°, which starts 2.01 m to the side.
        let clear = (3.0 - 15.0 * (1.0 - FRAC_PI_6.cos()) * FRAC_PI_6.cos()) / FRAC_PI_6.sin();
        assert_near(&point, [clear - 0.1 * (pieces - 1) as f64], 0.01);

        let mut railway =
            Railway::new(&fork(pieces), &[train("a", "s1", 80.0, 1), train("left", "main", point[0] + 11.9, 1)]);
        railway.throttle("a", 5.0);
        railway.step(600);
        railway.assert_blocked("a", Obstacle::Fouling, "left");
        assert_eq!(railway.train("a").blocked.unwrap().detail, "left is too near Mill Points to pass");
        railway.push("left", 0.1);
        assert_eq!(railway.edges("a"), ["branch"]);
    }
}

#[test]
fn a_train_coming_off_one_leg_waits_clear_of_a_wagon_on_the_other() {
    let mut railway =
        Railway::new(&fork(1), &[facing_a(train("a", "branch", 50.0, 1)), train("left", "main", 12.2, 1)]);
    railway.push("a", 80.0);
    railway.assert_blocked("a", Obstacle::Fouling, "left");
    assert_near(railway.axles("a")[0].transformation.translation()[2] + 2.0 * FRAC_PI_6.sin(), -3, 0.01);
    assert_eq!(railway.refusal(json!({ "type": "placeTrain", "train": train("b", "t1.1", 7.5, 1) })), Code::NoRoom);
}

#[test]
fn an_engine_can_fetch_a_wagon_that_fouls() {
    let mut railway = Railway::new(&fork(1), &[train("a", "s1", 80.0, 1), train("left", "main", 12.2, 1)]);
    railway.toggle("t1").unwrap();
    railway.push("a", 80.0);
    railway.couple("a", "front");
    railway.push("a", -50.0);
    assert_eq!(railway.edges("a"), ["s1"]);
}

#[test]
fn legs_that_are_clear_within_their_turnout_are_marked_at_its_ends() {
    let railway = Railway::new(&Plan::fork(), &[]);
    assert_eq!(
        ["s1", "t1.0", "main", "branch"].map(|edge| fouling_points(&railway, edge)),
        [vec![], vec![], vec![0.0], vec![0.0]]
    );
}

#[test]
fn a_loop_of_one_edge_fouls_itself_only_at_its_neck() {
    let (mut plan, [main, branch]) = short_turnout();
    let (out, back) = (main.ahead(100.0), branch.ahead(100.0));
    let far = End { heading: FRAC_PI_6 / 2.0, ..main.clone() }.ahead(150.0);
    plan.pieces.push(json!({ "objId": "loop", "type": "general",
        "nodes": [{ "name": "A", "position": main.point(), "neighbour": "t1.B0" }, { "name": "B", "position": branch.point(), "neighbour": "t1.B1" }],
        "edges": [{ "name": "e", "nodeA": "A", "nodeB": "B",
            "arcs": [{ "vectorB": out.point() }, { "vectorI": far.point(), "vectorB": back.point() }, { "vectorB": branch.point() }] }] }));
    let mut railway = Railway::new(&plan, &[train("a", "s1", 80.0, 4)]);
    assert_eq!(fouling_points(&railway, "loop.e").len(), 2);
    railway.push("a", 1_000.0);
    railway.assert_blocked("a", Obstacle::EndOfTrack, "s1.A");

    let mut railway = Railway::new(&plan, &[train("a", "s1", 80.0, 1), train("left", "loop.e", 12.2, 1)]);
    railway.push("a", 80.0);
    railway.assert_blocked("a", Obstacle::Fouling, "left");
}

#[test]
fn legs_that_never_part_by_three_metres_take_one_train_at_a_time_but_never_trap_it() {
    let (mut plan, points) = (Plan::line(100.0), End::at(100.0, 0.0, 0.0));
    let turnout = |id: &str, side: &str, start: &End| json!({ "objId": id, "type": side, "vectorA": start.point(), "vectorB0": start.ahead(5.0).point(), "R": 10 });
    let far = End::at(150.0, 0.0, PI);
    plan.pieces.extend([turnout("west", "turnoutLeft", &points), turnout("east", "turnoutRight", &far)]);
    plan.join(&points.clone().named("s1.B"), "west.A");
    let main = plan.straight("main", &points.ahead(5.0).named("west.B0"), 40.0);
    let side = plan.curve("in", &points.round(10.0, FRAC_PI_6).named("west.B1"), 10.0, -FRAC_PI_6);
    let side = plan.straight("side", &side, 30.0);
    let side = plan.curve("out", &side, 10.0, -FRAC_PI_6);
    plan.join(&main, "east.B0");
    plan.join(&side, "east.B1");
    plan.straight("s2", &End::at(150.0, 0.0, 0.0).named("east.A"), 100.0);

    let mut railway = Railway::new(&plan, &[train("a", "s1", 90.0, 6)]);
    railway.push("a", 200.0);
    railway.assert_blocked("a", Obstacle::EndOfTrack, "s2.B");
    railway.command(json!({ "type": "placeTrain", "train": train("b", "side", 21.0, 1) }));
    railway.push("a", -200.0);
    railway.assert_blocked("a", Obstacle::Fouling, "b");
}

#[test]
fn no_train_is_placed_fouling_itself_on_a_balloon_of_one_edge() {
    let mut railway = Railway::new(&short_turnout().0, &[]);
    let [start, end] = ["t1.B0", "t1.B1"].map(|node| railway.node(node).position);
    let points = [
        start,
        [120.0, 0.0, 0.0],
        [160.0, 0.0, 0.0],
        [170.0, 0.0, -30.0],
        [133.48, 0.0, -17.01],
        [116.16, 0.0, -7.01],
        end,
    ];
    let balloon = json!({ "objId": "b", "type": "path", "points": points, "sections": [{ "start": 6 }] });
    railway.command(json!({ "type": "addPiece", "piece": balloon }));
    let length = railway.track().edges.pop().unwrap().length;
    let filling = |clear: f64| {
        let vehicle = json!({ "id": "v", "length": length - 2.0 * clear, "axles": [{ "offset": 1 }] });
        json!({ "type": "placeTrain", "train": { "id": "a", "edge": "b", "ess": length - clear, "vehicles": [vehicle] } })
    };
    assert!(railway.attempt(filling(0.1)).unwrap_err().detail.ends_with("it would run into itself"));
    railway.command(filling(5.0));
}
