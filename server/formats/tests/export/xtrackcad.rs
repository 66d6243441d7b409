//! Plans are read back by the importer, and compared with the layouts that they came from.

use std::collections::{BTreeSet, HashSet};

use glam::DVec3;
use highball_formats::{Export, export};
use highball_protocol::{Code, track::Track};
use highball_sim::World;
use serde_json::{Value, json};

use crate::{AWKWARD, command, example, open, section, shapes, text, valley};

/// A turntable is left out, since its roads may come back as fewer edges.
fn length(track: &Track) -> f64 {
    let turntables = HashSet::<_>::from_iter(track.switches.iter().filter(|it| it.turntable).map(|it| &it.piece));
    track.edges.iter().filter(|edge| !turntables.contains(&edge.piece)).map(|edge| edge.length).sum()
}

/// Each node's place, and whether it is joined.
fn nodes(track: &Track, shift: DVec3) -> Vec<(DVec3, bool)> {
    track.nodes.iter().map(|node| (DVec3::from(node.position) - shift, node.neighbour.is_some())).collect()
}

/// For each switch: the names of its states, then that of the present one; and the length of the edges that are open.
fn switches(world: &World, track: &Track) -> Vec<(Vec<String>, f64)> {
    let each = track.switches.iter().zip(world.switch_statuses()).map(|(switch, status)| {
        let open = &switch.open_edges[status.actual_state as usize];
        let length = track.edges.iter().filter(|edge| open.contains(&edge.obj_id)).map(|edge| edge.length).sum();
        let mut names = if switch.turntable { vec![] } else { switch.state_names.clone() };
        names.extend(names.get(status.actual_state as usize).cloned());
        (names, length)
    });
    each.collect()
}

/// `slack` is the share of the length that may be lost.
fn assert_reads_back(name: &str, world: &World, slack: f64) {
    let copy = open(text(world, Export::XTrackCad));
    let [track, copied] = [world, &copy].map(|world| world.track().describe(false));
    let (before, after) = (length(&track), length(&copied));
    assert!((before - after).abs() <= slack * before, "{name}: {before} m became {after} m");

    let [set, copied_set] = [switches(world, &track), switches(&copy, &copied)];
    assert_eq!(set.len(), copied_set.len(), "{name}");
    for (one, other) in set.iter().zip(&copied_set) {
        assert!(one.0 == other.0 && (one.1 - other.1).abs() < 0.1, "{name}: {one:?} became {other:?}");
    }

    // The plan is moved into its room, and the first node is one of the first object's.
    let (first, own) = (&track.nodes[0], nodes(&track, DVec3::ZERO));
    let lost = |shift: DVec3| {
        let found = nodes(&copied, shift);
        let is_kept =
            |node: &&(DVec3, bool)| found.iter().any(|it| it.1 == node.1 && it.0.distance_squared(node.0) < 0.01);
        Vec::from_iter(own.iter().filter(|node| !is_kept(node)).take(9).copied())
    };
    let firsts = copied.nodes.iter().filter(|node| node.obj_id.starts_with("x1."));
    let shifts = firsts.map(|node| (DVec3::from(node.position) - DVec3::from(first.position)).with_y(0.0));
    assert_eq!(shifts.map(lost).min_by_key(Vec::len).unwrap(), [], "{name}: these nodes have changed");
    let open_ends = |track: &Track| track.nodes.iter().filter(|node| node.neighbour.is_none()).count();
    assert_eq!(open_ends(&track), open_ends(&copied), "{name}");
}

#[test]
fn every_shape_reads_back() {
    for (name, world) in shapes() {
        // Of a loop, a plan holds only the shadow.
        assert_reads_back(&name, &world, if name == "loop" { 0.3 } else { 0.002 });
    }
}

#[test]
fn the_examples_read_back() {
    for (name, slack) in [("demo", 0.001), ("inglenook", 0.001), ("coaster", 0.05)] {
        assert_reads_back(name, &example(name), slack);
    }
}

#[test]
fn plain_track_is_written_as_straights_curves_and_helices() {
    let mut world =
        open(json!({ "version": 1, "pieces": [section("lead", [0, 0, -200], [100, 0, -200])] }).to_string());
    let (radius, angle) = (50.8, 5.0 * std::f64::consts::PI);
    command(
        &mut world,
        json!({ "type": "extend", "node": "lead.B", "shape": "helixLeft", "radius": radius, "angle": angle, "rise": 25.4 }),
    );
    let plan = export(&world.snapshot(), Export::XTrackCad, Some("lego")).unwrap();
    let heads = Vec::from_iter(plan.text.lines().filter(|line| line.contains(" LEGO 2 ")));
    assert_eq!(heads.len(), 2, "{heads:?}");
    assert_eq!(heads[0], "STRAIGHT 1 0 0 0 0 LEGO 2 0 0");
    let fields = Vec::from_iter(heads[1].split(' '));
    assert_eq!((fields[0], fields[12]), ("CURVE", "2"));
    assert!((fields[11].parse::<f64>().unwrap() - 2000.0 / 38.0).abs() < 0.005, "{fields:?}");
    assert_eq!(plan.warnings, []);
}

#[test]
fn a_turntable_keeps_its_bridge_where_it_is() {
    let bridge = |world: &World| {
        let (track, state) = (world.track().describe(false), world.switch_statuses()[0].actual_state);
        let pose = world.track().pose(&track.switches[0].open_edges[state as usize][0], 1.0, true, false).unwrap();
        DVec3::from(pose.transformation.forward())
    };
    let (_, mut world) = shapes().find(|(name, _)| name == "turntable").unwrap();
    for _ in 0..12 {
        let plan = text(&world, Export::XTrackCad);
        assert!(plan.contains("\nTURNTABLE 2 "));
        // In a plan, the bridge is a diameter with no front and no back.
        assert!(bridge(&open(plan)).cross(bridge(&world)).length() < 1e-4);
        command(&mut world, json!({ "type": "toggle", "switch": "it.Switch" }));
    }
}

#[test]
fn tunnels_layers_drawings_and_names_read_back() {
    let copy = open(text(&valley(AWKWARD), Export::XTrackCad));
    let (edges, backdrop) = (copy.track().describe(false).edges, copy.backdrop());
    assert_eq!((copy.summary().name.as_deref(), backdrop.scale.as_deref()), (Some(AWKWARD), Some("N")));
    assert_eq!(Vec::from_iter(edges.iter().map(|edge| edge.tunnel)), [false, false, true]);
    assert_eq!(edges[1].layer.as_deref(), Some(AWKWARD));
    let layers = Vec::from_iter(backdrop.layers.iter().map(|layer| (layer.name.as_str(), layer.hidden)));
    assert_eq!(layers[1..], [(AWKWARD, false), ("Wiring", true), ("Names", false)]);
    assert_eq!(Vec::from_iter(backdrop.outlines.iter().map(|outline| outline.points.len())), [4, 2, 13]);
    let labels = Vec::from_iter(backdrop.labels.iter().map(|label| label.text.as_str()));
    assert_eq!(labels, [AWKWARD, "Feeder", AWKWARD, AWKWARD]);
    assert!((backdrop.labels[0].heading - 0.5).abs() + (backdrop.labels[0].size - 4.0).abs() < 1e-4);
}

#[test]
fn what_a_plan_cannot_hold_is_a_warning_and_a_note() {
    let banked = shapes().find(|(name, _)| name == "bankedLeft").unwrap().1;
    for (world, scale, expected) in [
        (valley("Valley"), None, &["trains that are left out: 1", "spots", "only an outline: 1"][..]),
        (banked, Some("1:43.5"), &["bank or lean is left out: 1", "called 1:43.5, so the plan is in O(Fine)"]),
    ] {
        let plan = export(&world.snapshot(), Export::XTrackCad, scale).unwrap();
        let note = plan.text.lines().find(|line| line.starts_with("NOTE ")).unwrap();
        assert_eq!(plan.warnings.len(), expected.len(), "{:?}", plan.warnings);
        for (warning, words) in plan.warnings.iter().zip(expected) {
            assert!(warning.detail.contains(words) && note.contains(&warning.detail), "{warning:?}");
        }
    }
}

#[test]
fn a_plan_is_in_the_nearest_scale_that_xtrackcad_has_and_says_so() {
    let world = open(json!({ "version": 1, "pieces": [section("s", [0, 0, 0], [254, 0, 0])] }).to_string());
    for (asked, name, ratio, is_noted) in [
        ("h0", "HO", 87.1, false),
        ("o(eu)", "O(EU)", 45.0, false),
        ("TT3", "HO", 87.1, true),
        ("ZZ", "Z", 220.0, true),
        ("Sn42", "Sn3.5", 64.0, true),
        ("1:45", "O(EU)", 45.0, true),
        ("1:110", "TT", 120.0, true),
        ("1:1000", "T", 450.0, true),
        ("1:1", "7-1/4\"n2", 3.2, true),
    ] {
        let plan = export(&world.snapshot(), Export::XTrackCad, Some(asked)).unwrap();
        assert!(plan.text.contains(&format!("\nSCALE {name}\n")), "{asked}");
        let end = plan.text.lines().filter(|line| line.starts_with("\tE4 ")).nth(1).unwrap();
        assert!((end.split(' ').nth(1).unwrap().parse::<f64>().unwrap() - 10_000.0 / ratio).abs() < 1e-5, "{end}");
        let notes = plan.warnings.iter().filter(|it| it.detail.ends_with(&format!("in {name}, at 1:{ratio}")));
        assert_eq!([notes.count(), plan.warnings.len()], [usize::from(is_noted); 2], "{asked}");
    }
    // A name this long in a track's record makes XTrackCAD crash.
    let plan = export(&world.snapshot(), Export::XTrackCad, Some("O(SpecialFine)")).unwrap().text;
    assert!(plan.contains("\nSCALE O(SpecialFine)\n") && plan.contains("\nSTRAIGHT 1 0 0 0 0 O(Fine) 2 "), "{plan}");
}

/// One piece, with a state for each route. A route leads from one of its nodes to another in so many zigzags.
fn zigzags(routes: &[([usize; 2], usize)], state: &str) -> World {
    let place = |node: usize| [400.0 * (node % 2) as f64, 0.0, 8.0 * (node / 2) as f64];
    let used = BTreeSet::from_iter(routes.iter().flat_map(|route| route.0));
    let nodes = Vec::from_iter(used.iter().map(|&node| json!({ "name": format!("n{node}"), "position": place(node) })));
    let edge = |(index, &(ends, arcs)): (usize, &([usize; 2], usize))| {
        let [a, b] = ends.map(|node| DVec3::from(place(node)));
        let corner = |step: usize| {
            let aside = DVec3::Z * if step % 2 == 1 && step < arcs { 0.05 } else { 0.0 };
            json!({ "vectorB": (a.lerp(b, step as f64 / arcs as f64) + aside).to_array() })
        };
        let [a, b] = ends.map(|node| format!("n{node}"));
        json!({ "name": format!("e{index}"), "nodeA": a, "nodeB": b, "arcs": Vec::from_iter((1..=arcs).map(corner)) })
    };
    let edges: Vec<Value> = routes.iter().enumerate().map(edge).collect();
    let states = Vec::from_iter(edges.iter().map(|edge| json!({ "name": state, "edges": [edge["name"]] })));
    let piece = json!({ "objId": "big", "type": "general", "nodes": nodes, "edges": edges, "states": states });
    open(json!({ "version": 1, "pieces": [piece] }).to_string())
}

#[test]
fn a_turnout_of_many_segments_goes_on_as_plain_track() {
    for (routes, is_cut) in [
        (&[([0, 1], 64), ([0, 3], 63)][..], false),
        (&[([0, 1], 64), ([0, 3], 64)], true),
        (&[([1, 0], 600), ([3, 0], 1)], true),
        (&[([0, 1], 100), ([2, 3], 100), ([0, 3], 100)], true),
    ] {
        let world = zigzags(routes, "Way");
        let plan = export(&world.snapshot(), Export::XTrackCad, None).unwrap();
        let numbers =
            plan.text.lines().filter_map(|line| line.strip_prefix("\tP \"Way\" ")).flat_map(|it| it.split(' '));
        assert!((120..=127).contains(&numbers.map(|number| number.parse::<u32>().unwrap()).max().unwrap()));
        assert_eq!(plan.warnings.iter().any(|it| it.detail.contains("over 127 segments")), is_cut);

        let [track, copied] = [&world, &open(plan.text)].map(|world| world.track().describe(false));
        assert!((length(&track) - length(&copied)).abs() < 0.5, "{routes:?}");
        assert_eq!(copied.nodes.iter().filter(|node| node.neighbour.is_none()).count(), track.nodes.len());
        assert_eq!(Vec::from_iter(copied.switches.iter().map(|it| it.state_names.len())), [routes.len()]);
    }
    let fan = Vec::from_iter((0..128).map(|road| ([2 * road, 2 * road + 1], 1)));
    let refusal = export(&zigzags(&fan, "Way").snapshot(), Export::XTrackCad, None).unwrap_err();
    assert_eq!((refusal.code, refusal.obj_id.as_deref()), (Code::TooLarge, Some("big")));
}

#[test]
fn names_are_written_as_xtrackcad_reads_them() {
    let plan = text(&zigzags(&[([0, 1], 1), ([0, 3], 1)], r#"18" in\out\n"#), Export::XTrackCad);
    assert!(plan.contains(r#"P "18'' in\out\n" 2"#) && plan.contains("two apostrophes: 2"), "{plan}");
    assert_eq!(open(plan).track().describe(false).switches[0].state_names[0], r"18'' in\out\n");

    let copy = open(text(&valley(&"ü".repeat(200)), Export::XTrackCad));
    assert_eq!(copy.backdrop().layers[1].name, "ü".repeat(39));
}

#[test]
fn a_layout_that_fits_no_room_is_refused() {
    let world = open(json!({ "version": 1, "pieces": [section("far", [0, 0, 0], [9_000_000, 0, 0])] }).to_string());
    assert_eq!(export(&world.snapshot(), Export::XTrackCad, None).unwrap_err().code, Code::TooLarge);
}

/// Only an optimised build has failed this.
#[test]
fn a_straight_away_from_the_origin_stays_straight() {
    let world = open(json!({ "version": 1, "pieces": [section("s", [0, 0, 28], [100, 0, 28])] }).to_string());
    let plan = text(&world, Export::XTrackCad);
    assert!(plan.contains("\nSTRAIGHT 1 ") && !plan.contains("CURVE"), "{plan}");
}
