//! Laying and lifting track, under running trains.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use highball_protocol::{Code, Event, Request, state::Obstacle};
use highball_tests::track::{End, Plan, train, with};
use serde_json::{Value, json};

use crate::{Railway, assert_at};

pub(crate) fn quarter(side: &str) -> Value {
    json!({ "shape": side, "radius": 30, "angle": FRAC_PI_2 })
}

pub(crate) fn straight(length: f64) -> Value {
    json!({ "shape": "straight", "length": length })
}

pub(crate) fn extend(node: &str, shape: Value) -> Value {
    with(json!({ "type": "extend", "node": node, "objId": "new" }), shape)
}

pub(crate) fn remove(piece: &str) -> Value {
    json!({ "type": "removePiece", "piece": piece })
}

pub(crate) fn plant(id: &str, kind: &str, x: f64, z: f64) -> Value {
    json!({ "type": "placeScenery", "scenery": { "id": id, "kind": kind, "position": [x, 0, z] } })
}

/// New track that runs north across the x axis, from 30 m south of it.
pub(crate) fn across(x: f64, height: f64) -> Value {
    with(
        straight(60.0),
        json!({ "type": "extend", "position": [x, height, 30], "heading": FRAC_PI_2, "objId": "across" }),
    )
}

#[test]
fn three_buttons_build_a_loop_from_nothing() {
    let mut railway = Railway::empty();
    let first = railway.edit(json!({ "type": "extend", "shape": "straight" }));
    assert_eq!(first.open_ends, ["p1.B", "p1.A"]);
    let half = vec![json!({ "shape": "right", "angle": FRAC_PI_4 }); 4];
    let end = railway.lay("p1.B", "r", &[&half[..], &[json!("straight")], &half[..]].concat());
    assert_eq!((end, railway.open_ends()), (String::new(), vec![]));

    railway.command(json!({ "type": "placeTrain", "train": train("a", "p1", 15.0, 1) }));
    railway.push("a", 40.0 + TAU * 40.0);
    assert_at(railway.axles("a")[0].transformation.translation(), [13.0, 0.0, 0.0]);
}

#[test]
fn left_is_left_from_either_end() {
    let mut railway = Railway::new(&Plan::line(50.0), &[]);
    let east = railway.lay("s1.B", "e", &[quarter("left"), straight(10.0), quarter("right")]);
    let west = railway.lay("s1.A", "w", &[quarter("left")]);
    assert_at(railway.node(&east).position, [110.0, 0.0, -70.0]);
    assert_at(railway.node(&west).position, [-30.0, 0.0, 30.0]);
}

#[test]
fn track_is_refused_where_it_runs_through_track_and_the_refusal_names_that() {
    let mut railway = Railway::new(&Plan::line(200.0), &[]);
    for height in [0.0, 4.4, -4.4] {
        let refusal = railway.attempt(across(100.0, height)).unwrap_err();
        assert_eq!((refusal.code, refusal.obj_id.unwrap()), (Code::TrackCollision, "s1".to_owned()));
        assert_eq!(refusal.detail, "across would run through s1");
    }
    railway.command(across(100.0, 4.5));
}

#[test]
fn parallel_track_needs_its_width_and_no_more_also_on_curves() {
    for (spacing, is_allowed) in [(4.5, true), (3.0, true), (2.8, false)] {
        let mut railway = Railway::empty();
        let curve = |radius: f64, z: f64| json!({ "type": "extend", "shape": "left", "position": [0, 0, z], "radius": radius, "angle": 4 });
        railway.command(curve(60.0, 0.0));
        assert_eq!(railway.attempt(curve(60.0 + spacing, spacing)).is_ok(), is_allowed, "{spacing}");
    }
}

#[test]
fn a_piece_may_not_run_through_its_own_neighbour_or_itself() {
    let mut railway = Railway::new(&Plan::line(200.0), &[]);
    let round = |angle: f64, rise: f64| extend("s1.B", json!({ "shape": "left", "angle": angle, "rise": rise }));
    assert_eq!(railway.attempt(round(6.2, 0.0)).unwrap_err().detail, "new would run through s1");
    let tight = with(round(2.0 * TAU, 6.0), json!({ "node": null, "position": [0, 0, 500] }));
    assert_eq!(railway.attempt(tight).unwrap_err().detail, "new would run through itself");
    railway.command(round(2.0 * TAU, 12.0));

    railway
        .command(json!({ "type": "extend", "shape": "left", "angle": TAU, "position": [0, 0, 900], "objId": "ring" }));
    assert_eq!(railway.node("ring.A").neighbour.unwrap(), "ring.B");
}

#[test]
fn both_legs_of_a_short_turnout_can_be_extended_and_foul_each_other() {
    let mut plan = Plan::line(50.0);
    plan.short_turnout("t", &End::at(50.0, 0.0, 0.0).named("s1.B"));
    let mut railway = Railway::new(&plan, &[]);
    railway.lay("t.B0", "main", &[straight(50.0)]);
    let change = railway.edit(extend("t.B1", straight(50.0)));
    assert_eq!(change.fouling_points.keys().collect::<Vec<_>>(), ["main0"]);

    railway.command(json!({ "type": "placeTrain", "train": train("a", "new", 12.5, 1) }));
    railway.command(json!({ "type": "placeTrain", "train": train("b", "s1", 30.0, 1) }));
    railway.push("b", 60.0);
    railway.assert_blocked("b", Obstacle::Fouling, "a");
}

#[test]
fn an_edit_may_not_make_standing_trains_foul_each_other() {
    let mut plan = Plan::line(50.0);
    // Its legs end 2.95 m apart, which is room enough for any other two tracks.
    let points = End::at(50.0, 0.0, 0.0);
    let (main, side) = (points.ahead(11.0), points.round(22.0, std::f64::consts::FRAC_PI_6));
    plan.pieces.push(json!({ "objId": "t", "type": "turnoutLeft", "vectorA": points.point(), "vectorB0": main.point(), "R": 22, "neighbourA": "s1.B" }));
    plan.straight("main", &main.named("t.B0"), 50.0);
    plan.straight("side", &side.named("t.B1"), 50.0);
    let mut railway = Railway::new(&plan, &[]);
    railway.command(remove("t"));
    for edge in ["main", "side"] {
        railway.command(json!({ "type": "placeTrain", "train": train(edge, edge, 12.0, 1) }));
    }
    assert_eq!(
        railway.attempt(json!({ "type": "undo" })).unwrap_err().detail,
        "main and side would foul each other at t"
    );
}

#[test]
fn impossible_sizes_and_places_are_refused_by_name() {
    let mut railway = Railway::new(&Plan::line(50.0), &[]);
    railway.lay("s1.B", "p", &[json!("bankedLeft")]);
    for (change, code, path) in [
        (json!({ "node": "s1.B" }), Code::NodeJoined, Some("node")),
        (json!({ "node": "s1.C" }), Code::UnknownNode, Some("node")),
        (json!({ "node": null }), Code::BadField, Some("node")),
        (json!({ "heading": 1 }), Code::BadField, Some("node")),
        (json!({ "objId": "s1" }), Code::DuplicateId, Some("objId")),
        (json!({ "objId": "a.b" }), Code::BadId, Some("objId")),
        (json!({ "shape": "knot" }), Code::UnknownShape, Some("shape")),
        (json!({ "entry": "Z" }), Code::UnknownNode, Some("entry")),
        (json!({ "length": 5 }), Code::BadField, Some("length")),
        (json!({ "points": [] }), Code::BadField, Some("points")),
        (json!({ "radius": 0 }), Code::OutOfRange, Some("radius")),
        (json!({ "radius": 1e300 }), Code::OutOfRange, Some("radius")),
        (json!({ "angle": -1 }), Code::OutOfRange, Some("angle")),
        (json!({ "radius": 1e5, "angle": 100 }), Code::OutOfRange, Some("angle")),
        (json!({ "bank": 2 }), Code::OutOfRange, Some("bank")),
        (json!({ "rise": 15 }), Code::TrackUnsuitable, Some("rise")),
        (json!({ "shape": "turntable", "angle": 0.001 }), Code::OutOfRange, Some("angle")),
        (json!({ "node": "p0.B", "shape": "wye" }), Code::TrackUnsuitable, None),
        (json!({ "node": null, "position": [1e7, 0, 0] }), Code::OutOfRange, Some("vectorB")),
    ] {
        let refusal = railway.attempt(with(extend("s1.A", json!({ "shape": "left" })), change.clone())).unwrap_err();
        assert_eq!((refusal.code, refusal.path.as_deref()), (code, path), "{change}");
    }
}

#[test]
fn track_under_any_part_of_a_train_cannot_change() {
    let mut railway = Railway::new(&Plan::line(50.0), &[train("a", "s1", 45.0, 1)]);
    railway.lay("s1.B", "p", &[straight(50.0), straight(50.0)]);
    railway.push("a", 5.001);
    for edit in [
        remove("p0"),
        json!({ "type": "setHeight", "node": "p1.A", "height": 1 }),
        json!({ "type": "insertTurnout", "edge": "p0", "ess": 25, "side": "left" }),
        with(across(75.0, 0.0), json!({ "meeting": "crossing" })),
        json!({ "type": "clear" }),
    ] {
        assert_eq!(railway.refusal(edit.clone()), Code::TrackOccupied, "{edit}");
    }
    railway.push("a", -0.001);
    railway.command(remove("p0"));
}

#[test]
fn a_running_train_stops_where_track_was_lifted_and_runs_on_when_it_is_back() {
    let mut railway = Railway::new(&Plan::line(200.0), &[train("a", "s1", 20.0, 1)]);
    railway.lay("s1.B", "p", &[straight(20.0), straight(500.0)]);
    railway.throttle("a", 30.0);
    railway.step(265);
    assert!(railway.xs("a")[0] > 190.0);
    railway.command(remove("p0"));
    railway.step(100);
    assert_eq!(railway.xs("a")[0], 198.0);
    railway.assert_blocked("a", Obstacle::EndOfTrack, "s1.B");

    railway.command(extend("s1.B", straight(20.0)));
    assert_eq!(railway.train("a").blocked, None);
    railway.step(200);
    assert_eq!(railway.edges("a"), ["p1"]);
}

#[test]
fn a_spot_loses_lifted_track_and_keeps_what_is_cut() {
    let mut railway = Railway::new(&Plan::line(100.0), &[]);
    railway.lay("s1.B", "p", &[straight(50.0)]);
    railway.command(json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["s1", "p0"] } }));
    let edges =
        |railway: &Railway| Vec::from_iter(railway.world.spots().into_iter().flat_map(|spot| spot.edges)).join(" ");
    let undo = || json!({ "type": "undo" });
    for (edit, expected) in [
        (json!({ "type": "insertTurnout", "edge": "s1", "ess": 40, "side": "left" }), "p0 p3.0 s1 s1-4"),
        (remove("p0"), "p3.0 s1 s1-4"),
        (json!({ "type": "clear" }), ""),
        (undo(), "p3.0 s1 s1-4"),
        (undo(), "p0 p3.0 s1 s1-4"),
        (undo(), "p0 s1"),
    ] {
        railway.command(edit);
        assert_eq!(edges(&railway), expected);
    }
}

#[test]
fn scenery_keeps_off_the_track_and_new_track_sweeps_it_away() {
    let mut railway = Railway::new(&Plan::line(100.0), &[]);
    assert_eq!(railway.attempt(plant("oak", "tree", 50.0, 3.0)).unwrap_err().to_string(), "s1: oak would stand on s1");
    assert_eq!(railway.refusal(plant("oak", "castle", 50.0, 30.0)), Code::BadField);
    railway.command(plant("halt", "platform", 50.0, 3.5));
    railway.command(plant("oak", "tree", 110.0, 0.0));
    assert_eq!(railway.refusal(plant("oak", "house", 0.0, 50.0)), Code::DuplicateId);

    assert_eq!(railway.edit(extend("s1.B", straight(20.0))).removed_scenery, ["oak"]);
    railway.command(json!({ "type": "undo" }));
    assert_eq!(railway.copy().track().scenery.len(), 2);
    railway.command(json!({ "type": "removeScenery", "scenery": "oak" }));
    assert_eq!(railway.refusal(json!({ "type": "removeScenery", "scenery": "oak" })), Code::UnknownScenery);
}

#[test]
fn a_preview_is_what_the_edit_does_and_shows_a_refused_piece_too() {
    let mut railway = Railway::new(&Plan::line(200.0), &[]);
    let preview = |railway: &Railway, edit: &Value| {
        railway.world.preview(&Request::from_json(&edit.to_string()).unwrap().command)()
    };
    let refused = preview(&railway, &across(100.0, 0.0));
    assert_eq!((refused.problem.unwrap().code, refused.change.added.edges.len()), (Code::TrackCollision, 1));

    let edit = extend("s1.B", json!({ "shape": "doubleSlip" }));
    let seen = preview(&railway, &edit);
    assert_eq!((seen.problem, railway.pieces(), railway.events()), (None, "s1".to_owned(), vec![]));
    assert_eq!(seen.change, railway.edit(edit));
}

#[test]
fn an_edit_is_a_small_event_and_a_vast_one_is_no_event() {
    let mut plan = Plan::default();
    (0..3_000).fold(End::default(), |end, index| plan.straight(&format!("s{index}"), &end, 20.0));
    let mut railway = Railway::new(&plan, &[]);
    railway.command(extend("s2999.B", json!({ "shape": "turnoutLeft" })));
    let events = railway.events();
    assert!(matches!(&events[..], [Event::TrackChanged { .. }, Event::SwitchChanged { actual_state: 0, .. }]));
    assert!(json!(events).to_string().len() < 5_000 && !railway.world.take_needs_welcome());

    for command in ["clear", "undo"] {
        railway.command(json!({ "type": command }));
        assert!(railway.events().is_empty() && railway.world.take_needs_welcome());
    }
    assert_eq!(railway.open_ends(), ["s0.A", "new.B0", "new.B1"]);
}
