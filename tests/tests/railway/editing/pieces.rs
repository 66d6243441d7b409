//! The catalogue's pieces, and the geometries that they bring.

use std::f64::consts::TAU;

use highball_protocol::{Code, state::Obstacle};
use highball_tests::track::{Plan, train, with};
use serde_json::{Value, json};

use crate::{
    Railway, assert_at, distance,
    editing::building::{extend, straight},
    ride,
};

fn set(switch: &str, state: u32) -> Value {
    json!({ "type": "setSwitch", "switch": format!("{switch}.Switch"), "state": state })
}

/// A train on 50 m of straight, then the piece `new`, with 30 m of straight named after each of its other nodes.
fn approaching(shape: Value) -> Railway {
    let mut railway = Railway::new(&Plan::line(50.0), &[train("a", "s1", 45.0, 1)]);
    for end in railway.edit(extend("s1.B", shape)).open_ends {
        railway.command(with(extend(&end, straight(30.0)), json!({ "objId": end.replace("new.", "to") })));
    }
    railway
}

#[test]
fn every_shape_can_be_entered_by_every_node_and_ridden_smoothly_in_every_state() {
    for shape in highball_sim::catalogue().into_iter().filter(|shape| !["path", "turntable"].contains(&&*shape.id)) {
        for entry in &shape.ends {
            let mut railway = approaching(json!({ "shape": shape.id, "entry": entry }));
            assert_eq!(railway.world.warnings(), [], "{}", shape.id);
            let longest = railway
                .track()
                .edges
                .iter()
                .filter(|edge| edge.piece == "new")
                .fold(0.0, |most, edge| edge.length.max(most));
            for state in 0..railway.track().switches.first().map_or(1, |switch| switch.states) {
                let _ = railway.attempt(set("new", state));
                ride(&mut railway, "a", longest as usize + 20, 0.12);
                assert!(railway.edges("a")[0].starts_with("to"), "{} by {entry}", shape.id);
                railway.push("a", -1000.0);
                railway.push("a", 33.0);
            }
            assert_eq!(railway.copy().track(), railway.track());
        }
    }
}

#[test]
fn each_state_of_a_junction_leads_where_it_says() {
    for (shape, entry, exits) in [
        ("wye", "A", &["toB0", "toB1"][..]),
        ("curvedRight", "A", &["toB0", "toB1"]),
        ("threeWay", "A", &["toB0", "toB1", "toB2"]),
        ("singleSlip", "A", &["toB", "toD"]),
        ("singleSlip", "C", &["toD", "toD"]),
        ("doubleSlip", "C", &["toD", "toB"]),
    ] {
        for (state, exit) in (0..).zip(exits) {
            let mut railway = approaching(json!({ "shape": shape, "entry": entry }));
            railway.command(set("new", state));
            railway.push("a", 500.0);
            assert_eq!(railway.edges("a"), [*exit], "{shape} {state}");
        }
    }
}

#[test]
fn a_turntable_turns_an_engine_that_stands_wholly_on_its_bridge() {
    let mut railway = approaching(json!({ "shape": "turntable" }));
    railway.push("a", 10.0);
    assert_eq!(railway.attempt(set("new", 6)).unwrap_err().detail, "a is standing only partly on new.Switch");
    railway.throttle("a", 1.0);
    railway.step(300);
    assert_eq!(railway.attempt(set("new", 6)).unwrap_err().detail, "a has to stop before new.Switch can turn");
    railway.command(json!({ "type": "stop", "train": "a" }));

    let x = railway.xs("a")[0];
    railway.command(set("new", 6));
    assert_at(railway.axles("a")[0].transformation.translation(), [126.0 - x, 0.0, 0.0]);
    assert_at(railway.axles("a")[0].transformation.0[1], [-1.0, 0.0, 0.0]);
    let mut railway = railway.copy();
    railway.command(set("new", 2));
    railway.push("a", 100.0);
    assert_eq!(railway.edges("a"), ["toR8"]);
}

#[test]
fn no_train_pushes_a_turntable_round() {
    let mut railway = approaching(json!({ "shape": "turntable" }));
    railway.command(set("new", 1));
    railway.push("a", 100.0);
    railway.assert_blocked("a", Obstacle::Switch, "new.Switch");

    let mut document = json!(railway.world.snapshot().document());
    // Bent so, one bridge is 9.6% longer than the others, and then 13.6%.
    document["pieces"][1]["edges"][0]["arcs"][0]["vectorI"] = json!([63, 0, 5]);
    assert!(Railway::load(&document).is_ok());
    document["pieces"][1]["edges"][0]["arcs"][0]["vectorI"] = json!([63, 0, 6]);
    assert_eq!(Railway::load(&document).err().unwrap()[0].code, Code::BadState);
}

#[test]
fn a_helix_keeps_its_radius_and_climbs_evenly() {
    let railway = approaching(json!({ "shape": "helixLeft", "angle": 3.0 * TAU, "rise": 21 }));
    let helix = railway.world.track().edge_geometry("new").unwrap();
    assert!((helix.length - (3.0 * TAU * 40.0_f64).hypot(21.0)).abs() < 1e-3);
    for (index, &[x, y, z]) in helix.track_coordinates.iter().enumerate() {
        assert!(((x - 50.0).hypot(z + 40.0) - 40.0).abs() < 1e-3);
        assert!((y - 21.0 * index as f64 * helix.track_element_length / helix.length).abs() < 1e-3);
    }
}

#[test]
fn an_easement_is_a_cubic_parabola() {
    let railway = approaching(json!({ "shape": "easementRight", "length": 60, "radius": 200 }));
    for [x, _, z] in railway.world.track().edge_geometry("new").unwrap().track_coordinates {
        assert!((z - (x - 50.0).powi(3) / (6.0 * 200.0 * 60.0)).abs() < 1e-3, "{x} {z}");
    }
    let backwards =
        json!({ "objId": "e", "type": "easement", "vectorA": [0, 0, 0], "alongA": [-1, 0, 0], "vectorB": [9, 0, 1] });
    assert_eq!(Railway::load(&Plan { pieces: vec![backwards] }.document(&[])).err().unwrap()[0].code, Code::OutOfRange);
}

#[test]
fn a_curve_leans_inwards_and_the_next_piece_leans_back() {
    for (shape, inwards) in [("bankedLeft", -1.0), ("bankedRight", 1.0)] {
        let railway = approaching(json!({ "shape": shape, "bank": 0.2 }));
        let slopes = ["new", "toB"].map(|edge| railway.world.track().edge_geometry(edge).unwrap().abi.unwrap());
        assert_at(
            [slopes[0].cross_slope_b, slopes[1].cross_slope_a, slopes[1].cross_slope_b],
            [0.2 * inwards, 0.2 * inwards, 0.0],
        );
    }
}

#[test]
fn in_a_vertical_loop_up_is_towards_the_middle() {
    let mut railway = approaching(json!({ "shape": "loop" }));
    let high = ride(&mut railway, "a", 125, 0.12).into_iter().filter(|pose| pose.0[0][1] > 5.0);
    let off = high.map(|pose| distance(pose.0[2], [(65.0 - pose.0[0][0]) / 15.0, (15.0 - pose.0[0][1]) / 15.0, 0.0]));
    assert!(off.reduce(f64::max).unwrap() < 0.05);
}
