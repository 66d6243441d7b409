//! A revised plan keeps heights, routes and stops, however its pieces and the layout's have been cut or numbered.

use highball_formats::load;
use highball_sim::World;
use serde_json::json;

use crate::{
    furnishing::{command, world},
    plans::*,
};

/// A line of three pieces, each of about 220 m.
fn line(first_id: u32) -> String {
    let [a, b, c] = [0, 1, 2].map(|index| first_id + index);
    let pieces = [(a, [0, b], [0.0, 100.0]), (b, [a, c], [100.0, 200.0]), (c, [b, 0], [200.0, 300.0])];
    plan(&[&String::from_iter(pieces.map(|(id, ends, xs)| straight(id, ends, xs, 0.0)))])
}

/// The same with its east end so many inches high.
fn climbing(inches: u32) -> String {
    let end = |x: u32, angle: u32, height: u32| format!("E4 {x} 0 {angle} 1 0 0 {height} 0 0 0 0 0");
    line(1).replace("E 0 0 270", &end(0, 270, 0)).replace("E 300 0 90", &end(300, 90, inches))
}

fn revised(old: &World, file: &str) -> (World, String) {
    let (new, warnings) = load(file.as_bytes(), true, Some(old)).unwrap();
    (new, Vec::from_iter(warnings.into_iter().map(|warning| warning.detail)).join("\n"))
}

/// Every joint's x, z and height, to the centimetre.
fn joints(world: &World) -> Vec<[i64; 3]> {
    let nodes = world.track().describe(false).nodes;
    let mut joints =
        Vec::from_iter(nodes.iter().map(|it| [0, 2, 1].map(|axis| (it.position[axis] * 100.0).round() as i64)));
    joints.sort_unstable();
    joints.dedup();
    joints
}

fn height(world: &World, node: &str) -> f64 {
    world.track().describe(false).nodes.into_iter().find(|it| it.obj_id == node).unwrap().position[1]
}

#[test]
fn bridges_are_built_again_in_every_revision() {
    let across = "STRAIGHT 9 0 0 0 0 HO 2\n\tE 150 -150 180\n\tE 150 150 0\n\tEND$SEGS\nEND$TRACKS";
    let file = line(1).replace("END$TRACKS", across);
    let mut layout = world(&file);
    command(&mut layout, json!({ "type": "bridgeCrossings" }));
    let bridged = joints(&layout);
    assert!(bridged.iter().any(|joint| joint[2] > 450));
    for _ in 0..2 {
        let said;
        (layout, said) = revised(&layout, &file);
        assert_eq!((joints(&layout), layout.warnings()), (bridged.clone(), vec![]), "{said}");
        assert!(said.contains("heights: 1") && !said.contains("gone"), "{said}");
    }
}

#[test]
fn a_builders_height_stays_and_the_plan_decides_the_others() {
    let mut old = world(&climbing(3));
    command(&mut old, json!({ "type": "setHeight", "node": "x1.B", "height": 5 }));
    let (new, _) = revised(&old, &climbing(6));
    assert_near(height(&new, "x1.B"), 5.0);
    assert_near(height(&new, "x2.B"), 4.0 * INCH);
    assert_near(height(&new, "x3.B"), 6.0 * INCH);
}

#[test]
fn a_height_that_would_now_be_too_steep_is_named() {
    let mut old = world(&line(1));
    command(&mut old, json!({ "type": "setHeight", "node": "x1.B", "height": 20 }));
    let (new, said) = revised(&old, &line(1).replace("E 0 0 270", "E 90 0 270"));
    assert!(said.contains("heights, \"x1\" no longer fits"), "{said}");
    assert_near(height(&new, "x1.B"), 0.0);
}

#[test]
fn routes_stops_signals_and_spots_stay_where_they_are_on_track_that_is_cut_and_numbered_anew() {
    let mut old = world(&line(1));
    let engine = |id: &str, edge: &str| json!({ "id": id, "edge": edge, "ess": 30, "vehicles": [{ "id": id, "stock": "shunter" }] });
    for change in [
        json!({ "type": "insertTurnout", "edge": "x2", "ess": 50, "side": "left" }),
        json!({ "type": "placeSignal", "signal": { "edge": "x2", "ess": 10 } }),
        json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["x3"] } }),
        json!({ "type": "placeTrain", "train": engine("a", "x1") }),
        json!({ "type": "setRoute", "route": "out", "train": "a", "to": { "edge": "x2", "ess": 100 } }),
        json!({ "type": "placeTrain", "train": engine("b", "x3") }),
        json!({ "type": "autopilot", "train": "b", "stops": [{ "edge": "x3", "dwell": 9000 }, { "edge": "x2", "ess": 140 }] }),
    ] {
        command(&mut old, change);
    }
    let (new, said) = revised(&old, &line(11));
    assert!(!said.contains("no longer fits"), "{said}");
    let (signal, route) = (new.signals().remove(0), new.routes().remove(0));
    let autopilot = new.train_state("b").unwrap().autopilot.unwrap();
    assert_eq!(
        [&signal.edge, &new.spots()[0].edges[0], &route.parts[1].edge, &autopilot.stops[1].edge],
        ["x12", "x13", "x12", "x12"]
    );
    assert_near(signal.ess, 80.0);
    assert_near(route.parts[1].to, 170.0);
    assert_near(autopilot.stops[1].ess.unwrap(), 210.0);
    assert_eq!((autopilot.status.to_string().as_str(), autopilot.arrivals), ("dwelling", 1));

    let without_middle = plan(&[&straight(1, [0, 0], [0.0, 100.0], 0.0), &straight(3, [0, 0], [200.0, 300.0], 0.0)]);
    let (_, said) = revised(&old, &without_middle);
    for words in ["routes, \"out\" no longer fits", "signals, \"sig1\"", "stop 2 in the schedule of \"b\" has lost"] {
        assert!(said.contains(words), "{said}");
    }
}
