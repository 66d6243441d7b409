//! Edits that fit, cut and bend track.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use highball_protocol::{Code, state::Obstacle};
use highball_tests::track::{End, Plan, facing_a, train, with};
use serde_json::{Value, json};

use crate::{
    Railway, assert_at,
    editing::building::{across, extend, quarter, straight},
    ride, state,
};

fn place(railway: &mut Railway, train: Value) {
    railway.command(json!({ "type": "placeTrain", "train": train }));
}

fn length(railway: &Railway) -> f64 {
    railway.track().edges.iter().map(|edge| edge.length).sum()
}

fn height(node: &str, height: f64) -> Value {
    json!({ "type": "setHeight", "node": node, "height": height })
}

#[test]
fn closing_a_loop_lays_just_what_is_missing() {
    let mut railway = Railway::new(&Plan::line(50.0), &[]);
    let end = railway.lay("s1.B", "p", &[quarter("left"), quarter("left"), straight(50.0)]);
    assert_eq!(railway.edit(json!({ "type": "connect", "node": end, "objId": "fit" })).added.edges.len(), 1);
    assert!(railway.open_ends().is_empty());
    assert!((length(&railway) - 100.0 - TAU * 30.0).abs() < 1e-3);
}

#[test]
fn any_two_ends_are_joined_smoothly() {
    for (x, y, z, heading) in [
        (120.0, 0.0, 0.0, 0.0),
        (50.3, 0.0, 0.0, 0.0),
        (120.0, 3.0, 9.0, 0.0),
        (100.0, -2.0, -70.0, FRAC_PI_2),
        (50.0, 0.0, 8.0, PI),
        (-90.0, 0.0, 60.0, 1.0),
        (52.0, 0.0, 70.0, 0.0),
    ] {
        let mut railway = Railway::new(&Plan::line(50.0), &[train("a", "s1", 45.0, 1)]);
        railway.command(
            json!({ "type": "extend", "shape": "straight", "objId": "far", "position": [x, y, z], "heading": heading }),
        );
        railway.command(json!({ "type": "connect", "node": "s1.B", "to": "far.A" }));
        assert_eq!(railway.open_ends(), ["s1.A", "far.B"]);
        let metres = length(&railway) - 50.0;
        ride(&mut railway, "a", metres as usize, 0.08);
        assert_eq!(railway.edges("a"), ["far"], "{x} {z}");
    }
}

#[test]
fn ends_that_touch_are_just_joined_and_hopeless_ones_are_refused() {
    let mut plan = Plan::line(50.0);
    plan.straight("next", &End::at(50.0, 0.0, 0.0), 50.0);
    plan.straight("far", &End::at(90_000.0, 0.0, 0.0), 50.0);
    let mut railway = Railway::new(&plan, &[]);
    let connect = |node: &str, to: &str| json!({ "type": "connect", "node": node, "to": to });
    railway.command(connect("s1.B", "next.A"));
    assert_eq!(railway.node("next.A").neighbour.unwrap(), "s1.B");
    railway.command(json!({ "type": "undo" }));
    assert_eq!(railway.node("next.A").neighbour, None);
    assert_eq!(railway.refusal(connect("next.B", "far.A")), Code::TrackUnsuitable);
    assert_eq!(railway.refusal(connect("next.B", "next.B")), Code::TrackUnsuitable);
}

#[test]
fn a_turnout_goes_into_straight_curved_and_climbing_track_and_the_main_route_stays_put() {
    for shape in [straight(90.0), json!({ "shape": "left", "radius": 90, "angle": 1, "rise": 3, "bank": 0.1 })] {
        for (is_a_to_b, side) in [(true, "left"), (true, "right"), (false, "left")] {
            let mut railway = Railway::new(&Plan::line(50.0), &[train("a", "s1", 45.0, 1)]);
            railway.lay("s1.B", "p", &[shape.clone(), straight(50.0)]);
            let before = ride(&mut railway, "a", 120, 0.05);
            railway.push("a", -120.0);

            let insert = json!({ "type": "insertTurnout", "edge": "p0", "ess": 45, "side": side, "isAtoB": is_a_to_b, "objId": "t" });
            assert_eq!(railway.edit(insert).open_ends, ["t.B1"]);
            let after = ride(&mut railway, "a", 120, 0.05);
            before.iter().zip(after).for_each(|(old, new)| (0..3).for_each(|axis| assert_at(new.0[axis], old.0[axis])));

            let [toe, main, branch] = ["t.A", "t.B0", "t.B1"].map(|node| railway.node(node).position);
            let leftwards = (main[2] - toe[2]) * (branch[0] - toe[0]) - (main[0] - toe[0]) * (branch[2] - toe[2]);
            assert_eq!((leftwards > 0.0, main[0] > toe[0]), (side == "left", is_a_to_b));
            railway.lay("t.B1", "siding", &[straight(30.0)]);
        }
    }
}

#[test]
fn a_turnout_needs_enough_plain_track() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    railway.lay("main.B", "p", &[straight(11.0), straight(20.0), json!("corkscrew")]);
    let insert = |edge: &str| json!({ "type": "insertTurnout", "edge": edge, "ess": 10, "side": "left", "objId": "t" });
    for edge in ["p0", "p2", "t1.0"] {
        assert_eq!(railway.refusal(insert(edge)), Code::TrackUnsuitable, "{edge}");
    }
    assert_eq!(railway.edit(insert("p1")).removed, ["p1"]);
    assert_at(railway.node("t.B1").position, [271.0, 0.0, -5.359]);
    assert_eq!(railway.node("t.B0").neighbour.unwrap(), "p2.A");
}

#[test]
fn every_kind_of_plain_track_slopes_evenly_to_a_raised_joint() {
    for shape in ["straight", "left", "helixRight", "easementLeft", "ramp", "corkscrew"] {
        let mut railway = Railway::new(&Plan::line(50.0), &[train("a", "s1", 45.0, 1)]);
        railway.lay("s1.B", "p", &[json!(shape), straight(40.0)]);
        railway.command(json!({ "type": "namePiece", "piece": "p0", "name": "Hill" }));
        let ([x, y, z], far) = (railway.node("p0.B").position, railway.node("p1.B").position);
        railway.command(height("p1.A", y + 1.0));
        assert_at(railway.node("p0.B").position, [x, y + 1.0, z]);
        assert_at(railway.node("p1.B").position, far);
        assert_eq!(
            (railway.open_ends().len(), railway.world.snapshot().document().pieces[1].settings().name),
            (2, Some("Hill".to_owned()))
        );
        let metres = length(&railway) - 50.0;
        ride(&mut railway, "a", metres as usize, 0.15);
    }
}

#[test]
fn a_turnout_rises_whole_and_keeps_its_state() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    railway.toggle("t1").unwrap();
    assert_eq!(railway.refusal(height("s1.B", 40.0)), Code::TrackUnsuitable);
    railway.command(height("s1.B", 2.0));
    assert_eq!(
        ["t1.A", "main.A", "branch.A", "branch.B"].map(|node| railway.node(node).position[1]),
        [2.0, 2.0, 2.0, 0.0]
    );
    assert_eq!((railway.switch("t1"), railway.open_ends().len()), (1, 3));
}

#[test]
fn one_line_crosses_a_double_track_and_trains_wait_for_each_other_there() {
    let mut plan = Plan::line(200.0);
    plan.straight("s2", &End::at(0.0, 4.5, 0.0), 200.0);
    let mut railway = Railway::new(&plan, &[]);
    let change = railway.edit(with(across(100.0, 0.0), json!({ "meeting": "crossing", "length": 90 })));
    assert_eq!((change.open_ends[0].as_str(), railway.open_ends().len()), ("across.B", 6));
    assert!((length(&railway) - 490.0).abs() < 1e-3);

    place(&mut railway, train("a", "across", 20.0, 1));
    railway.push("a", -25.0);
    place(&mut railway, facing_a(train("b", "s1", 30.0, 1)));
    railway.push("b", 100.0);
    railway.assert_blocked("b", Obstacle::Crossing, "a");
}

#[test]
fn new_track_that_changes_old_track_is_worth_a_save_point() {
    let railway = Railway::new(&Plan::chain(&[("s1", 90.0), ("s2", 20.0), ("s3", 90.0)]), &[]);
    let replaces = |x| {
        let edit = with(across(x, 0.0), json!({ "meeting": "crossing", "length": 90 }));
        railway.world.would_replace(&serde_json::from_value(edit).unwrap())
    };
    assert_eq!([50.0, 100.0, 300.0].map(replaces), [true, true, false]);
    let onward = json!({ "type": "extend", "node": "s3.B", "shape": "straight", "meeting": "bridge" });
    assert!(!railway.world.would_replace(&serde_json::from_value(onward).unwrap()));
}

#[test]
fn a_crossing_says_why_it_cannot_be() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    for (edit, reason) in [
        (across(50.0, 2.0), "different heights"),
        (with(across(0.0, 0.0), json!({ "position": [10, 0, 4], "heading": 0.1 })), "less than 10°"),
        (across(110.0, 0.0), "plain track"),
    ] {
        let refusal = railway.attempt(with(edit, json!({ "meeting": "crossing" }))).unwrap_err();
        assert!(refusal.code == Code::TrackCollision && refusal.detail.contains(reason), "{refusal}");
    }
}

/// As a child would: the same short pieces, taking the offer wherever one is refused.
#[test]
fn a_figure_of_eight_is_built_with_a_crossing_or_a_bridge() {
    for meeting in ["crossing", "bridge"] {
        let mut railway = Railway::empty();
        let mut end =
            railway.edit(json!({ "type": "extend", "shape": "straight", "objId": "first" })).open_ends.remove(0);
        let left = json!({ "shape": "left", "angle": FRAC_PI_4 });
        let mut offers = 0;
        for shape in [vec![straight(20.0); 2], vec![left; 6], vec![straight(20.0); 4]].concat() {
            let piece = with(extend(&end, shape), json!({ "objId": null }));
            let is_refused = railway.world.preview(&serde_json::from_value(piece.clone()).unwrap())().problem.is_some();
            offers += usize::from(is_refused);
            end = railway.edit(with(piece, json!({ "meeting": is_refused.then_some(meeting) }))).open_ends.remove(0);
        }
        railway.command(json!({ "type": "connect", "node": end }));
        assert_eq!((offers, railway.open_ends().len(), railway.world.warnings()), (1, 0, vec![]));

        let edge = railway.track().edges.into_iter().find(|edge| edge.length > 30.0).unwrap().obj_id;
        place(&mut railway, train("a", &edge, 20.0, 1));
        let metres = length(&railway) as usize;
        let top = ride(&mut railway, "a", metres, 0.2).iter().map(|pose| pose.0[0][1]).fold(0.0, f64::max);
        assert!((top - if meeting == "bridge" { 6.0 } else { 0.0 }).abs() < 1e-6, "{top}");
    }
}

#[test]
fn fitted_track_bridges_what_it_cannot_get_round() {
    let mut plan = Plan::default();
    plan.straight("wall", &End::at(-500.0, 0.0, 0.0), 1000.0);
    plan.straight("south", &End::at(0.0, 120.0, FRAC_PI_2), 20.0);
    plan.straight("north", &End::at(0.0, -100.0, FRAC_PI_2), 20.0);
    let mut railway = Railway::new(&plan, &[train("a", "south", 18.0, 1), train("b", "wall", 505.0, 1)]);
    let connect = json!({ "type": "connect", "node": "south.B", "to": "north.A" });
    assert_eq!(railway.attempt(connect.clone()).unwrap_err().obj_id.unwrap(), "wall");
    railway.command(with(connect, json!({ "meeting": "bridge" })));
    assert_at(ride(&mut railway, "a", 220, 0.1)[104].translation(), [0.0, 6.0, 90_f64.hypot(6.0) - 90.0]);
}

#[test]
fn two_turnouts_and_a_fitted_piece_make_a_crossover_on_double_track() {
    let mut plan = Plan::line(300.0);
    plan.straight("s2", &End::at(0.0, 4.5, 0.0), 300.0);
    let mut railway = Railway::new(&plan, &[]);
    for (edge, ess, is_a_to_b) in [("s1", 100, true), ("s2", 130, false)] {
        let id = format!("t{edge}");
        railway.command(json!({ "type": "insertTurnout", "edge": edge, "ess": ess, "side": "right", "isAtoB": is_a_to_b, "objId": id }));
    }
    railway.command(json!({ "type": "connect", "node": "ts1.B1", "to": "ts2.B1" }));
    railway.toggle("ts1").unwrap();
    let start = railway.track().edges.into_iter().find(|edge| edge.obj_id.starts_with("s1-")).unwrap().obj_id;
    place(&mut railway, train("a", &start, 90.0, 1));
    ride(&mut railway, "a", 70, 0.07);
    assert_eq!(railway.edges("a"), ["s2"]);
}

#[test]
fn a_branch_follows_a_long_curve_and_a_turnout_keeps_the_name_of_what_it_replaces() {
    let mut railway = Railway::new(&Plan::line(20.0), &[]);
    railway.lay("s1.B", "p", &[json!({ "shape": "left", "angle": 5 })]);
    railway.command(
        json!({ "type": "insertTurnout", "edge": "p0", "ess": 20, "side": "right", "radius": 300, "objId": "t" }),
    );
    let radius = railway.world.track().edge_geometry("t.1").unwrap().abi.unwrap().radius.unwrap();
    assert!((radius - 1.0 / (1.0 / 40.0 - 1.0 / 300.0)).abs() < 1e-3, "{radius}");

    railway.command(json!({ "type": "namePiece", "piece": "s1", "name": "Mill" }));
    railway.command(json!({ "type": "insertTurnout", "edge": "s1", "ess": 0, "side": "right", "objId": "u" }));
    assert_eq!(railway.world.switch_status("u.Switch").unwrap().name.unwrap(), "Mill");
}

#[test]
fn a_near_miss_is_closed_and_a_loop_goes_round_whichever_side_is_free() {
    for (gap, aside) in [(0.3, 0.02), (3.0, 0.2)] {
        let mut plan = Plan::line(50.0);
        plan.straight("next", &End::at(50.0 + gap, aside, 0.0), 50.0);
        let fitted = Railway::new(&plan, &[]).edit(json!({ "type": "connect", "node": "s1.B", "to": "next.A" }));
        assert!((fitted.added.edges[0].length - f64::hypot(gap, aside)).abs() < 1e-5);
    }
    for z in [-12.0, 12.0] {
        let mut plan = Plan::line(60.0);
        plan.straight("wall", &End::at(-500.0, z, 0.0), 1000.0);
        Railway::new(&plan, &[]).command(json!({ "type": "connect", "node": "s1.B" }));
    }
}

/// `s1` ends at x = 50. `next` starts so far ahead, up and aside of that, and is turned by an angle.
fn near_ends([ahead, up, aside, angle]: [f64; 4]) -> Plan {
    let mut plan = Plan::line(50.0);
    plan.straight("next", &End::at(50.0 + ahead, aside, angle), 50.0);
    for end in ["vectorA", "vectorB"] {
        plan.pieces[1][end][1] = json!(up);
    }
    plan
}

fn join_near_ends() -> Value {
    json!({ "type": "connect", "node": "s1.B", "to": "next.A" })
}

#[test]
fn ends_that_face_each_other_are_joined_at_any_small_gap() {
    for ahead in [-3.0, -0.5, -0.06, 0.0, 0.06, 0.2, 0.47, 1.0, 2.5, 4.1, 7.0, 14.0] {
        for (up, aside) in [(0.0, 0.0), (0.0, 0.08), (0.0, -0.4), (0.0, 1.5), (0.0, 4.5), (0.07, 0.0), (-0.5, 0.2)] {
            for angle in [0.0, 0.03, -0.2, 0.6] {
                let case = [ahead, up, aside, angle];
                let mut railway = Railway::new(&near_ends(case), &[]);
                let before = railway.world.snapshot().document();
                railway.attempt(join_near_ends()).unwrap_or_else(|problem| panic!("{case:?}: {problem:?}"));
                let mut open = railway.open_ends();
                open.sort();
                assert_eq!(open, ["next.B", "s1.A"], "{case:?}");
                assert_eq!(railway.world.warnings(), [], "{case:?}");

                let mut copy = railway.copy();
                let vehicles = [json!({ "id": "v", "length": 1, "axles": [{ "offset": 0.5 }] })];
                place(&mut copy, json!({ "id": "a", "edge": "s1", "ess": 1, "vehicles": vehicles }));
                copy.push("a", 200.0);
                assert_eq!(copy.edges("a"), ["next"], "{case:?}");
                railway.command(json!({ "type": "undo" }));
                assert_eq!(railway.track().edges.len(), before.pieces.len(), "{case:?}");
            }
        }
    }
}

#[test]
fn half_a_metre_takes_one_straight_and_moves_no_track_under_a_train() {
    let mut railway = Railway::new(&near_ends([0.47, 0.0, 0.08, 0.0]), &[train("a", "s1", 45.0, 1)]);
    let change = railway.edit(join_near_ends());
    assert_eq!((change.added.edges.len(), change.removed.len()), (1, 0));
    assert!((change.added.edges[0].length - f64::hypot(0.47, 0.08)).abs() < 1e-5);
    ride(&mut railway, "a", 30, 0.18);
    assert_eq!(railway.edges("a"), ["next"]);
}

#[test]
fn ends_that_are_out_of_line_are_eased_together_and_the_new_track_is_like_the_old() {
    let mut plan = near_ends([0.5, 0.1, 0.6, 0.0]);
    plan.pieces[0]["speedLimit"] = json!(8);
    let mut railway = Railway::new(&plan, &[]);
    let change = railway.edit(join_near_ends());
    assert_eq!(change.removed, ["s1"]);
    assert_at(railway.node("s1.B").position, [35.0, 0.0, 0.0]);
    assert_eq!(state(&railway).speed_limits.len(), change.added.edges.len());
    place(&mut railway, train("a", "s1", 20.0, 1));
    ride(&mut railway, "a", 50, 1.0 / 40.0);
    assert_eq!(railway.edges("a"), ["next"]);
}

#[test]
fn a_gap_is_closed_in_track_that_already_runs_too_near_other_track() {
    for aside in [0.0, 0.6] {
        let mut plan = near_ends([0.5, 0.0, aside, 0.0]);
        plan.straight("beside", &End::at(0.0, -2.0, 0.0), 100.0);
        let mut railway = Railway::new(&plan, &[]);
        for command in [join_near_ends(), json!({ "type": "undo" }), json!({ "type": "redo" })] {
            railway.command(command);
        }
        assert_eq!(railway.open_ends().len(), 4);
    }
    // Track that passes through a gap, clear of both ends, is in the way.
    let mut plan = near_ends([3.5, 0.0, 0.0, 0.0]);
    plan.straight("across", &End::at(51.75, 20.0, FRAC_PI_2), 40.0);
    assert_eq!(Railway::new(&plan, &[]).refusal(join_near_ends()), Code::TrackCollision);
}

#[test]
fn short_pieces_are_lifted_to_make_room_and_rigid_ones_are_named_as_the_cause() {
    let between_turnouts = |crumbs: usize, ahead: f64, aside: f64| {
        let turnout = |id: &str, toe: [f64; 3], run: f64| {
            let heel = [toe[0] + run, 0.0, toe[2]];
            json!({ "objId": id, "type": "turnoutLeft", "vectorA": toe, "vectorB0": heel, "R": 40 })
        };
        let east = turnout("east", [crumbs as f64 + ahead, 0.0, aside], 20.0);
        let mut plan = Plan { pieces: vec![turnout("west", [0.0; 3], -20.0), east] };
        let start = End::at(0.0, 0.0, 0.0).named("west.A");
        (0..crumbs).fold(start, |end, index| plan.straight(&format!("c{index}"), &end, 1.0));
        let node = crumbs.checked_sub(1).map_or("west.A".to_owned(), |last| format!("c{last}.B"));
        let mut railway = Railway::new(&plan, &[]);
        railway.attempt(json!({ "type": "connect", "node": node, "to": "east.A" })).map(|()| railway.open_ends().len())
    };
    for (crumbs, ahead, aside) in [(6, 0.2, 0.4), (0, 0.0, 0.07), (0, -0.06, 0.0), (0, 2.0, 0.5)] {
        assert_eq!(between_turnouts(crumbs, ahead, aside), Ok(4), "{crumbs} {ahead} {aside}");
    }
    let refusal = between_turnouts(0, 0.5, 0.6).unwrap_err();
    assert_eq!(refusal.code, Code::TrackUnsuitable);
    assert!(refusal.detail.contains("0.50 m apart, and 0.60 m") && refusal.detail.contains("lift"), "{refusal:?}");
}

#[test]
fn an_insulator_rises_whole_and_stays_in_its_line() {
    let mut plan = Plan::line(50.0);
    let end = plan.straight("crumb", &End::at(50.0, 0.0, 0.0).named("s1.B"), 0.02);
    plan.straight("b", &end, 50.0);
    for _ in 0..3 {
        plan.pieces.rotate_left(1);
        let mut railway = Railway::new(&plan, &[]);
        railway.command(height("s1.B", 0.5));
        assert_at(railway.node("b.A").position, [50.02, 0.5, 0.0]);
        assert_eq!(["s1.B", "b.A"].map(|node| railway.node(node).neighbour.unwrap()), ["crumb.A", "crumb.B"]);
    }
}
