//! ABI edges, turnouts and transfToX3D against reference values worked out at 60 digits.

use highball_protocol::{Transformation, X3dTransform};
use highball_tests::{assert_near, track::with};
use serde_json::{Value, json};

use crate::Railway;

fn cases(vectors: &str) -> Vec<Value> {
    let cases = serde_json::from_str::<Value>(vectors).unwrap()["cases"].as_array().unwrap().clone();
    assert!(cases.len() > 20);
    cases
}

/// The piece `p`; nothing if it is refused, as the case expects.
fn built(kind: &str, input: &Value, expected: &Value) -> Option<Railway> {
    let piece = with(input.clone(), json!({ "objId": "p", "type": kind }));
    let built = Railway::load(&json!({ "version": 1, "pieces": [piece] }));
    let code = built.as_ref().err().map(|problems| problems[0].code.to_string());
    assert_eq!(code.as_deref(), expected["error"].as_str(), "{input}");
    built.ok()
}

fn tolerance(input: &Value) -> f64 {
    let largest = input["vectorA"].as_array().unwrap().iter().map(|number| number.as_f64().unwrap().abs());
    1e-9 + 1e-14 * largest.fold(0.0, f64::max)
}

fn vectors(of: &Value) -> Value {
    json!([of["translation"], of["forward"], of["up"], of["right"]])
}

#[test]
fn sections_match_the_reference() {
    for case in cases(include_str!("../../../vectors/abi.json")) {
        let (input, expected) = (&case["input"], &case["expected"]);
        let Some(railway) = built("section", input, expected) else { continue };
        let track = railway.world.track();
        let edge = json!(track.edge_geometry("p").unwrap());
        for field in
            "length trackElementLength crossSlopeA crossSlopeB trackCoordinates alongVectors normalVectors".split(' ')
        {
            assert_near(&edge[field], &expected[field], tolerance(input));
        }
        match expected["radius"].as_f64() {
            Some(radius) => {
                assert_near((&edge["radius"], &edge["center"]), (radius, &expected["center"]), 1e-7 * radius)
            }
            None => assert!(edge["radius"].is_null() && edge["center"].is_null()),
        }
        for at in expected["transformations"].as_array().unwrap() {
            let pose = track.pose("p", at["ess"].as_f64().unwrap(), at["isAtoB"] == true, at["absolutInverse"] == true);
            assert_near(pose.unwrap().transformation, vectors(at), tolerance(input));
        }
    }
}

#[test]
fn turnouts_match_the_reference() {
    for mut case in cases(include_str!("../../../vectors/turnout.json")) {
        let side = case["input"].as_object_mut().unwrap().remove("side").unwrap();
        let (input, expected) = (&case["input"], &case["expected"]);
        let Some(railway) = built(if side == "left" { "turnoutLeft" } else { "turnoutRight" }, input, expected) else {
            continue;
        };
        let track = railway.world.track();
        let [straight, curve] = ["p.0", "p.1"].map(|edge| track.edge_geometry(edge).unwrap());
        let b1 = track.describe(false).nodes.into_iter().find(|node| node.obj_id == "p.B1").unwrap();
        assert_near(
            (straight.length, curve.length, b1.position, curve.along_vectors.last(), curve.normal_vectors.last()),
            ["straightLength", "curveLength", "vectorB1", "endDirection", "normal"].map(|field| &expected[field]),
            tolerance(input),
        );
    }
}

/// Rodrigues' formula.
fn rotate([x, y, z, angle]: [f64; 4], [a, b, c]: [f64; 3]) -> [f64; 3] {
    let (along, across) =
        ((x * a + y * b + z * c) * (1.0 - angle.cos()), [y * c - z * b, z * a - x * c, x * b - y * a]);
    [0, 1, 2].map(|i| [a, b, c][i] * angle.cos() + across[i] * angle.sin() + [x, y, z][i] * along)
}

#[test]
fn the_x3d_rotations_compose_to_the_transformation() {
    for case in cases(include_str!("../../../vectors/transf_to_x3d.json")) {
        let transformation: Transformation = serde_json::from_value(vectors(&case["input"])).unwrap();
        let X3dTransform { translation, rotation1, rotation2, .. } = transformation.to_x3d();
        let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let [x, y, z] = axes.map(|axis| rotate(rotation1, rotate(rotation2, axis)));
        assert_near([translation, x, y, z], transformation, 1e-10);
        assert_eq!(rotation2[..3], axes[0]);
        assert_near(rotation1[..3].iter().map(|part| part * part).sum::<f64>(), 1, 1e-12);
    }
}

#[test]
fn a_chain_of_arcs_is_one_edge() {
    let arcs = json!([{ "vectorB": [10, 0, 0] }, { "vectorI": [20, 0, -10], "vectorB": [10, 0, -20] }, { "vectorB": [0, 0, -20] }]);
    let nodes = json!([{ "name": "A", "position": [0, 0, 0] }, { "name": "B", "position": [0, 0, -20] }]);
    let hairpin = json!({ "nodes": nodes, "edges": [{ "name": "0", "nodeA": "A", "nodeB": "B", "arcs": arcs }] });
    let railway = built("general", &hairpin, &json!({})).unwrap();
    let (track, length) = (railway.world.track(), 20.0 + 10.0 * std::f64::consts::PI);

    let geometry = track.edge_geometry("p.0").unwrap();
    assert_near(geometry.length, length, 1e-9);
    assert_eq!(geometry.abi, None);
    let at = |ess| track.pose("p.0", ess, true, false).unwrap().transformation.0[..2].to_vec();
    assert_near(at(length / 2.0), [[20, 0, -10], [0, 0, -1]], 1e-9);
    assert_near(at(length - 3.0), [[3, 0, -20], [-1, 0, 0]], 1e-9);
}

#[test]
fn very_long_track_is_drawn_with_longer_elements() {
    let section =
        |z: i32| json!({ "objId": format!("s{z}"), "type": "section", "vectorA": [0, 0, z], "vectorB": [9e6, 0, z] });
    let railway = Railway::load(&json!({ "version": 1, "pieces": (0..10).map(section).collect::<Vec<_>>() })).unwrap();
    for edge in railway.world.track().describe(true).edges {
        let geometry = edge.geometry.unwrap();
        assert_eq!((geometry.track_coordinates.len(), geometry.track_element_length), (25_001, 360.0));
    }
}
