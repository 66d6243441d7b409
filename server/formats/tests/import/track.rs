//! Each kind of track gets its true shape, nodes and switch states.

use std::f64::consts::{PI, TAU};

use highball_protocol::{Code, document::Piece};

use crate::{layout::Layout, plans::*};

const CROSSING: &str = "E 0 0 270\nE 8 0 90\nE 0 -1 255.96\nE 8 1 75.96\n\
    S 0 0 0 0 4 0\nS 0 0 4 0 8 0\nS 0 0 0 -1 4 0\nS 0 0 4 0 8 1";

fn states(layout: &Layout) -> Vec<String> {
    layout.piece(0).states.iter().map(|state| state.edges.join("+")).collect()
}

#[test]
fn a_junction_is_scaled_mirrored_and_joined() {
    let layout = import(JUNCTION);
    assert_eq!(layout.document.name.as_deref(), Some("Süd – Junction"));
    assert_eq!(layout.warnings, []);
    assert!(matches!(layout.document.pieces[..], [Piece::Section(_), Piece::General(_), Piece::Section(_)]));
    assert_eq!([layout.neighbour("x1.B"), layout.neighbour("x2.B0")], [Some("x2.A"), None]);
    assert_eq!(layout.neighbour("x2.B1"), Some("x3.A"));
    let [x, _, z] = layout.nodes["x3.B"].position;
    assert_near(x, 28.0 * INCH);
    assert_near(z, -4.823085 * INCH);
    for (edge, inches) in [("x1.0", 10.0), ("x2.0", 9.0), ("x2.1", 3.0 * PI), ("x3.0", 3.0 * PI)] {
        assert_near(layout.edges[edge].length, inches * INCH);
    }
    assert_near(layout.sharpest_joint(), 0.0);

    let turnout = layout.piece(1);
    assert_eq!(turnout.description.as_deref(), Some("Acme 9\" left L9"));
    assert_eq!(turnout.states[1].name.as_deref(), Some("Reverse"));
    assert_eq!(turnout.state, 1);
    assert_eq!(
        Vec::from_iter(layout.document.pieces.iter().map(|piece| piece.settings().tunnel)),
        [false, false, true]
    );
}

#[test]
fn curves_may_sweep_up_to_a_full_circle() {
    for (ends, turns) in [
        ("E 0 10 270\nE 0 -10 270", 0.5),
        ("E 0 10 270\nE -10 0 0", 0.75),
        ("E 0 10 270\nE -0.174524 9.998477 89", 359.0 / 360.0),
        ("E 0 10 270\nE 0 10 90", 1.0),
        ("T 1 10 0 0\nT 1 10 0 180", 1.0),
    ] {
        let layout = import(plan(&["CURVE 1 0 0 0 0 HO 2 0 0 0 10\n", ends, "\nEND\n"]));
        assert_near(layout.edges["x1.0"].length, turns * TAU * 10.0 * INCH);
        assert_near(layout.edges["x1.0"].corner, 0.0);
        assert_eq!(layout.neighbour("x1.A"), ends.starts_with('T').then_some("x1.B"));
    }
}

#[test]
fn segments_are_placed_numbered_with_drawings_and_run_backwards() {
    let layout = import(plan(&[
        "TURNOUT 1 0 0 0 0 HO 2 5 20 0 90 \"\"\nE 5 20 0\nE 3 12 270\nP \"\" -3 4\n",
        "F4 0 0 2 0\n0 0 0\n-1 1 0\nH3 0 0 0 0 1 1 2 2 3 3\nSUBSEGS\nS 0 0 0 0 3 3\nSUBSEND\n",
        "S3 0 0 6 0 0 0 0 0\nC3 0 0 2 6 -2 0 0 90\nEND$SEGS\n",
    ]));
    assert_eq!(places(&layout.warnings), [(Code::LeftOut, 7)]);
    assert_near(layout.edges["x1.0"].length, (6.0 + PI) * INCH);
    assert_near(layout.position("x1.B").distance(glam::dvec2(3.0, 12.0) * INCH), 0.0);
    assert_near(layout.edges["x1.0"].corner, 0.0);
}

#[test]
fn a_crossing_has_no_switch() {
    let layout = import(plan(&[&turnout(&format!("{CROSSING}\nP \"\" 1 2 0 3 4"))]));
    assert_eq!(layout.edges["x1.0"].nodes, ["x1.A0", "x1.B0"]);
    assert_eq!(layout.edges["x1.1"].nodes, ["x1.A1", "x1.B1"]);
    assert!(states(&layout).is_empty());
}

#[test]
fn positions_that_open_the_same_routes_are_one_state() {
    let positions = "P \"a\" 1 2 0 3 4\nP \"b\" -4 -3 0 1 2\nP \"c\" 1 4 0 3 2";
    let layout = import(plan(&[&turnout(&format!("{CROSSING}\n{positions}")).replace("1 0 0 0 0 HO", "1 0 0 2 0 HO")]));
    assert_eq!(states(&layout), ["0+1", "2+3"]);
    assert_eq!(layout.piece(0).state, 1);
}

#[test]
fn a_position_that_forks_becomes_two_states() {
    let layout = import(plan(&[&turnout(&format!("{CROSSING}\nP \"\" 1 2 0 3 4 0 1 4 0 3 2"))]));
    assert_eq!(states(&layout), ["0+1", "2+3"]);
    assert_eq!(places(&layout.warnings), [(Code::Adjusted, 3)]);
}

#[test]
fn a_buffer_stop_ends_at_a_node_of_its_own() {
    for length in [3.0, 0.01] {
        let stop = turnout(&format!("T 2 0 0 270\nP \"\" 1\nS 0 0 {length} 0 0 0"));
        let layout = import(plan(&[&stop, &straight(2, [0, 1], [-9.0, 0.0], 0.0)]));
        assert_eq!([layout.neighbour("x1.A"), layout.neighbour("x1.B")], [Some("x2.B"), None]);
        assert_near(layout.position("x1.B").x, length * INCH);
    }
}

#[test]
fn two_joints_between_the_same_pieces_are_told_apart() {
    let layout = import(plan(&[
        "CURVE 1 0 0 0 0 HO 2 0 0 0 10\nT 2 0 10 270\nT 2 0 -10 270\nEND\n",
        "CURVE 2 0 0 0 0 HO 2 0 0 0 10\nT 1 0 -10 90\nT 1 0 10 90\nEND\n",
    ]));
    assert_eq!([layout.neighbour("x1.A"), layout.neighbour("x1.B")], [Some("x2.B"), Some("x2.A")]);
}

#[test]
fn an_easement_follows_its_parabola_also_through_an_inflection() {
    let side = 12_f64.powi(3) / (6.0 * 24.0 * 12.0);
    let bearing = (12.0 / (2.0 * 24.0_f64)).atan().to_degrees();
    for (record, start, inches) in [
        (
            format!("JOINT 1 0 0 0 0 HO 2 0 12 24 12 0 0 0 0 0 0 0\nE 0 0 180\nE {side} 12 {bearing}"),
            [0.0, 0.0],
            12.074_363,
        ),
        (
            format!("JOINT 1 0 0 0 0 HO 2 0 12 24 12 1 1 0 0 0 0 0\nE -{side} 12 -{bearing}\nE 0 0 180"),
            [-side, 12.0],
            12.074_363,
        ),
        (
            format!("JOINT 1 0 0 0 0 HO 2 12 12 24 12 0 0 1 0 0 0 0\nE {side} 12 {bearing}\nE -{side} -12 194"),
            [side, 12.0],
            24.148_726,
        ),
        (
            "TURNOUT 1 0 0 0 0 HO 2 0 0 0 0 \"\"\nE 0 0 180\nP \"\" 1\nJ3 0 0 0 0 0 0 0 12 24 12 0".to_owned(),
            [0.0, 0.0],
            12.074_363,
        ),
    ] {
        let layout = import(plan(&[&record, "\nEND\n"]));
        assert_near(layout.position("x1.A").distance(glam::DVec2::from(start) * INCH), 0.0);
        assert!(
            (layout.edges["x1.0"].length / INCH - inches).abs() < 0.002,
            "{record}: {}",
            layout.edges["x1.0"].length / INCH
        );
        assert!(layout.edges["x1.0"].corner < 0.0021);
    }
    assert!(refusal(plan(&["JOINT 1 0 0 0 0 HO 2 0 12 0 12 0 0 0 0 0 0 0\nEND\n"]))[0].detail.contains("far beyond"));
}

#[test]
fn a_bezier_is_the_same_as_a_record_a_spiral_or_a_segment() {
    // This one is within 0.03% of a quarter circle.
    let (points, ends) = ("0 0 0 11.0457 8.9543 20 20 20", "E 0 0 180\nE 20 20 90");
    for record in [
        format!("BEZIER 1 0 0 0 0.1 HO 2 {points} 0 0 0\n{ends}\nS 0 0 0 0 20 20\nEND\n"),
        format!(
            "CORNU 1 0 0 0 0 HO 2 0 0 180 0 0 0 20 20 90 0 0 0\n{ends}\nW3 0 0 {points}\nSUBSEGS\nS 0 0 0 0 1 1\nSUBSEND\nEND\n"
        ),
        turnout(&format!("{ends}\nP \"\" 1\nW3 0 0 {points}")),
    ] {
        let edge = &import(plan(&[&record])).edges["x1.0"];
        assert!((edge.length / INCH - 10.0 * PI).abs() < 0.01 && edge.corner < 0.0021, "{record}");
        assert!(edge.headings[0].distance(glam::DVec2::Y) + edge.headings[1].distance(glam::DVec2::X) < 0.003);
    }
}

#[test]
fn a_helix_climbs_evenly_in_short_arcs() {
    let helix = |turns: u32| {
        plan(&[&format!("CURVE 1 0 0 0 0 HO 2 0 0 0 20 {turns} 0 0\nE 0 20 270 1 0 0 1\nE 20 0 180 1 0 0 10\nEND\n")])
    };
    let layout = import(helix(2));
    assert_near(layout.edges["x1.0"].length, 2.25 * TAU * 20.0 * INCH);
    let arcs = layout.piece(0).edges.remove(0).arcs;
    assert_eq!(arcs.len(), 30);
    (1..).zip(arcs).for_each(|(count, arc)| assert_near(arc.vector_b[1], (1.0 + 0.3 * f64::from(count)) * INCH));
    assert_eq!(places(&refusal(helix(41))), [(Code::TooMany, 3)]);
}

#[test]
fn heights_are_kept_and_interpolated_by_distance_and_a_siding_is_level() {
    let layout = import(JUNCTION.replace("E 0 0 270", "E 0 0 270 1 0 0 2").replace("E 19 0 90", "E 19 0 90 9 5 5 3.9"));
    for (node, height) in [("x1.A", 2.0), ("x2.A", 3.0), ("x2.B0", 3.9), ("x3.A", 3.0), ("x3.B", 3.0)] {
        assert_near(layout.height(node), height);
    }
    assert!(import(JUNCTION).nodes.values().all(|node| node.position[1] == 0.0));
}

#[test]
fn a_turntable_has_a_state_for_each_way_that_its_bridge_can_lie() {
    let drawn = "TURNTABLE 1 0 0 0 0 HO 2 0 0 0 6 1\nE 0 6 0\nE 6 0 90\nE 0.1 -6 179\nEND\n".to_owned();
    let diameters = "S 0 0 0 6 0 -6\nS 0 0 6 0 -6 0\nS 0 0 4.243 4.243 -4.243 -4.243";
    let stored = turnout(&format!("E 0 6 0\nE 6 0 90\nP \"a\" 1\nP \"b\" 2\nP \"c\" 3\n{diameters}"));
    for (record, names, selected) in
        [(drawn, "90° 180° 270° 0°", "270°"), (stored, "0° 45° 90° 180° 225° 270°", "180°")]
    {
        let piece = import(plan(&[&record])).piece(0);
        let named = Vec::from_iter(piece.states.iter().filter_map(|state| state.name.clone()));
        assert_eq!(
            (named.join(" "), named[piece.state as usize].as_str(), piece.turntable),
            (names.to_owned(), selected, true)
        );
        assert_eq!(
            [piece.states.iter().filter(|state| state.reversed).count(), piece.edges.len()],
            [named.len() / 2; 2]
        );
    }
}
