//! Quad graphs, however they are given.

use highball_protocol::Code;
use highball_tests::{assert_near, track::with};
use serde_json::{Value, json};

use super::{reference_road, ring, vectors};
use crate::Railway;

#[test]
fn distances_and_places_match_the_reference() {
    for case in vectors()["cases"].as_array().unwrap() {
        let railway = Railway::paved(reference_road(case["name"].as_str().unwrap()));
        let (road, expected) = (railway.road(), &case["expected"]);
        assert_near(road.lap_length, &expected["lapLength"], 1e-9);
        let distances = Vec::from_iter(expected["nodes"].as_array().unwrap().iter().map(|node| &node["distance"]));
        assert_near(Vec::from_iter(road.nodes.iter().map(|node| node.distance)), distances, 1e-9);

        for query in case["queries"].as_array().unwrap() {
            let (point, expected) = (serde_json::from_value(query["point"].clone()).unwrap(), &query["expected"]);
            let found = railway.world.road("r").unwrap().place_of(point, query["previousDistance"].as_f64()).unwrap();
            let error =
                (found.distance - expected["distance"].as_f64().unwrap() + 1.0).rem_euclid(road.lap_length) - 1.0;
            assert!(error.abs() < 1e-9, "{query}: {found:?}");
            assert_near((found.closest_point, found.offset), (&expected["closestPoint"], &expected["offset"]), 1e-9);
            assert_eq!(found.on_road, expected["onQuads"] != json!([]), "{query}");
        }
    }
}

#[test]
fn reversing_turns_every_edge_round() {
    let reversed = Railway::paved(with(reference_road("simple_loop"), json!({ "reverse": true })));
    assert_eq!(reversed.road().nodes, Railway::paved(reference_road("reverse_loop")).road().nodes);
    assert_eq!(reversed.copy().road(), reversed.road());
}

/// The reference quads in a range, as one driveline section, moved so that quad 0 starts at the origin.
fn section(quads: std::ops::Range<usize>, fields: Value) -> Value {
    let all: Vec<[[f64; 3]; 4]> = serde_json::from_value(vectors()["quads"].clone()).unwrap();
    let side = |start: usize, end: usize| {
        let points = all[quads.clone()].iter().map(|quad| quad[start]).chain([all[quads.end - 1][end]]);
        Vec::from_iter(points.map(|[x, y, z]| [x - 60.0, y, z]))
    };
    with(json!({ "left": side(0, 3), "right": side(1, 2) }), fields)
}

#[test]
fn sections_are_connected_by_what_is_closest() {
    let main = |quads| section(quads, json!({ "main": true }));
    let with_shortcut = |fields| {
        Railway::paved(json!({ "sections": [section(29..34, fields), main(20..28), main(0..9), main(9..20)] })).road()
    };
    let successors = |road: &highball_protocol::roads::RoadGraph| {
        Vec::from_iter(road.nodes.iter().map(|node| node.successors.clone()))
    };

    // The last quad of the lap is the one that the server adds.
    let (road, reference) =
        (with_shortcut(json!({ "invisible": true })), Railway::paved(reference_road("shortcut")).road());
    assert_eq!(successors(&road), successors(&reference));
    assert_near(road.lap_length, reference.lap_length, 1e-9);
    assert_eq!(road.invisible, [29, 30, 31, 32, 33]);

    assert_eq!(with_shortcut(json!({ "disabled": true })).quads.len(), 29);
    assert_eq!(with_shortcut(json!({ "end": [-38, 0, -37] })).nodes[33].successors, [23]);
}

#[test]
fn a_broken_graph_is_refused_with_its_node() {
    let (quads, mut railway) = (&vectors()["quads"], Railway::empty());
    let lap = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]];
    for (more, words) in [
        (json!([[5, 2]]), "node 5 cannot be reached"),
        (json!([[2, 5]]), "node 5 is a dead end"),
        (json!([[3, 5], [5, 1]]), "from node 5 to node 1 closes a loop"),
        (json!([[0, 5], [5, 1], [2, 2]]), "from node 2 to node 2 closes a loop"),
        (json!([[2, 6]]), "there is no node 6"),
    ] {
        let edges = [json!(lap).as_array().unwrap().clone(), more.as_array().unwrap().clone()].concat();
        let road = json!({ "objId": "r", "quads": quads, "nodes": [0, 1, 2, 3, 4, 5], "edges": edges });
        let problem = railway.attempt(json!({ "type": "setRoad", "road": road })).unwrap_err();
        assert!(problem.code == Code::BadGraph && problem.detail.contains(words), "{problem}");
    }
}

#[test]
fn roads_beyond_reason_are_refused_at_once() {
    let mut railway = Railway::empty();
    let far = |x: f64| json!([[x, 0, 0], [x, 0, 5], [x + 5.0, 0, 5], [x + 5.0, 0, 0]]);
    for (road, code) in [
        (json!({}), Code::BadField),
        (with(ring(50.0), json!({ "nodes": [0] })), Code::BadField),
        (json!({ "points": [[0, 0, 0], [0, 0, 0], [9, 0, 0]] }), Code::BadField),
        (with(ring(50.0), json!({ "twoWay": true, "width": 4 })), Code::OutOfRange),
        (ring(9e6), Code::TooMany),
        (json!({ "quads": [far(0.0), far(9e6)] }), Code::TooMany),
        (json!({ "quads": [far(0.0)] }), Code::BadGraph),
        (
            json!({ "quads": [far(0.0), far(10.0)], "nodes": Vec::from_iter((0..19_000).map(|node| node % 2)) }),
            Code::TooMany,
        ),
    ] {
        assert_eq!(railway.refusal(json!({ "type": "setRoad", "road": with(road, json!({ "objId": "r" })) })), code);
    }
}

#[test]
fn laying_and_lifting_a_road_can_be_undone() {
    let mut railway = Railway::paved(ring(50.0));
    railway.place_car("a", json!({ "road": "r" }));
    railway.step(100);
    let before = railway.world.snapshot().document();
    for edit in [json!({ "type": "removeRoad", "road": "r" }), json!({ "type": "clear" })] {
        railway.command(edit);
        assert!(railway.world.roads().is_empty() && railway.cars().is_empty());
        railway.command(json!({ "type": "undo" }));
        assert_eq!(railway.world.snapshot().document(), before);
    }

    railway.pave("r", ring(60.0));
    railway.step(3_000);
    assert!(railway.car("a").laps > 1);
    assert_near(crate::distance(railway.car("a").position, [0.0; 3]), 60.0, 0.3);
    railway.command(json!({ "type": "undo" }));
    assert_eq!(railway.world.snapshot().document().roads, before.roads);
    railway.command(json!({ "type": "undo" }));
    assert!(railway.world.roads().is_empty());
}
