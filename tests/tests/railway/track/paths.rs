//! createTrack's rails, and the ride along them.

use std::f64::consts::{FRAC_PI_2, TAU};

use highball_protocol::Code;
use highball_tests::track::{Plan, train, with};
use serde_json::{Value, json};

use crate::{Railway, assert_at, distance, editing::building::extend, ride};

fn document(path: Value, trains: &[Value]) -> Value {
    Plan { pieces: vec![with(json!({ "objId": "p", "type": "path" }), path)] }.document(trains)
}

fn circle(options: Value) -> Value {
    let points =
        (0..60).map(|index| (f64::from(index) * TAU / 60.0).sin_cos()).map(|(sin, cos)| [60.0 * sin, 0.0, 60.0 * cos]);
    json!({ "points": Vec::from_iter(points), "sections": [{ "start": 0, "options": options }] })
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

#[test]
fn rails_match_the_reference_and_the_track_runs_through_every_point() {
    let vectors: Value = serde_json::from_str(include_str!("../../../vectors/create_track.json")).unwrap();
    assert_eq!(vectors["cases"].as_array().unwrap().len(), 21);
    for case in vectors["cases"].as_array().unwrap() {
        let (name, expected) = (&case["name"], &case["expected"]);
        let railway =
            match Railway::load(&document(with(case["input"].clone(), json!({ "trackElementLength": 0.01 })), &[])) {
                Ok(railway) => railway,
                Err(problems) => {
                    assert_eq!(json!(problems[0].code), expected["error"], "{name}");
                    continue;
                }
            };
        let path = railway.world.track().edge_geometry("p").unwrap();
        let [ours, theirs] = [&json!(path.rails), &expected["rails"]].map(numbers);
        assert!(ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 1e-9), "{name}");
        assert_eq!(railway.node("p.A").neighbour.is_some(), expected["closed"], "{name}");

        for point in serde_json::from_value::<Vec<[f64; 3]>>(case["input"]["points"].clone()).unwrap() {
            assert!(path.track_coordinates.iter().any(|&sample| distance(sample, point) < 0.006), "{name}");
        }
        for vectors in [&path.along_vectors, &path.normal_vectors] {
            assert!(vectors.windows(2).all(|pair| distance(pair[0], pair[1]) < 0.05), "{name} has a step");
        }
    }
}

#[test]
fn a_train_rolls_smoothly_round_a_closed_corkscrew_lap_after_lap() {
    let mut railway = Railway::load(&document(circle(json!({ "leanTwists": 1 })), &[train("a", "p", 5.0, 3)])).unwrap();
    let ride = ride(&mut railway, "a", 800, 0.03);
    assert!(ride.iter().any(|pose| pose.0[2][1] < -0.99));
    assert!(ride.iter().all(|pose| (distance(pose.0[0], [0.0; 3]) - 60.0).abs() < 1e-6));
}

#[test]
fn bodies_turn_and_axles_do_not() {
    let mut railway =
        Railway::load(&document(circle(json!({ "turnTwists": 1 })), &[train("a", "p", 30.0, 2)])).unwrap();
    let mut turned = 0.0;
    for _ in 0..377 {
        let before = railway.train("a").vehicles[0].turn;
        railway.push("a", 1.0);
        let vehicles = railway.train("a").vehicles;
        turned += (vehicles[0].turn - before).sin().asin();
        let mover = railway.keyframe().remove(0);
        assert_eq!(mover.turns, [vehicles[0].turn, vehicles[1].turn]);
        assert_at(mover.axles[0].0[2], [0.0, 1.0, 0.0]);
    }
    assert!((turned - TAU).abs() < 0.01, "{turned}");

    let plain = Railway::load(&document(circle(json!({ "lean": 0.2 })), &[train("a", "p", 30.0, 2)])).unwrap();
    assert!(plain.keyframe()[0].turns.is_empty());
}

#[test]
fn a_path_is_laid_from_an_open_end_or_where_its_points_say() {
    let mut railway = Railway::new(&Plan::line(50.0), &[train("a", "s1", 45.0, 1)]);
    railway.lay("s1.B", "c", &[json!({ "shape": "left", "radius": 30, "angle": FRAC_PI_2 })]);
    let hump = json!({ "shape": "path", "points": [[0, 0, 0], [10, 0, 0], [30, 4, 3], [50, 0, 6], [60, 0, 6]] });
    railway.command(extend("c0.B", hump));
    assert_at(railway.node("new.B").position, [86.0, 0.0, -90.0]);

    let onward = json!({ "objId": "on", "type": "path", "points": [[86, 0, -90], [86, 0, -120]], "sections": [{ "start": 0 }, { "start": 1 }] });
    railway.command(json!({ "type": "addPiece", "piece": onward }));
    ride(&mut railway, "a", 135, 0.1);
    assert_eq!(railway.edges("a"), ["on"]);
}

#[test]
fn paths_that_make_no_sense_are_refused_and_odd_ones_are_ridden() {
    let path = |points: Value| json!({ "points": points, "sections": [{ "start": 0 }] });
    let refusal = |path: Value| Railway::load(&document(path, &[])).err().map(|problems| problems[0].code.clone());
    assert_eq!(refusal(path(json!([[0, 0, 0]]))), Some(Code::BadField));
    assert_eq!(refusal(with(circle(json!({})), json!({ "sections": [] }))), Some(Code::BadField));
    assert_eq!(
        refusal(with(circle(json!({})), json!({ "sections": [{ "start": -1 }] }))),
        Some(Code::SectionOutOfRange)
    );
    assert_eq!(refusal(with(circle(json!({})), json!({ "neighbourA": "s1.B" }))), Some(Code::JointConflict));
    assert_eq!(refusal(circle(json!({ "lean": 1e300 }))), Some(Code::OutOfRange));
    assert_eq!(refusal(circle(json!({ "laen": 1 }))), Some(Code::BadField));
    assert_eq!(refusal(path(json!(vec![[0, 0, 0]; 10_001]))), Some(Code::TooMany));

    for points in
        [json!([[0, 0, 0], [60, 0, 0]]), json!([[0, 0, 0], [0, 60, 0]]), json!([[0, 0, 0], [90, 0, 0], [90, 70, 0]])]
    {
        ride(&mut Railway::load(&document(path(points), &[train("a", "p", 20.0, 1)])).unwrap(), "a", 300, 0.2);
    }
}
