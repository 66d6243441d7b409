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
fn other_kinds_of_track_are_refused_by_kind() {
    let problems = refusal(plan(&[
        "JOINT 2\nEND\nJOINT 3\nEND\nBEZIER 4\nEND\nCORNU 5\nEND\nTURNTABLE 6\nEND\n",
        "CURVE 7 0 0 0 0 HO 2 0 0 0 10 2 0 0\nE 0 10 270\nE 0 -10 270\nEND\n",
        &turnout("P \"\" 1\nW3 0 0 0 0 1 0 2 0 3 0"),
        &turnout("P \"\" 1\nJ3 0 0 0 0 0 0 0 1 9 9 0"),
    ]));
    assert_eq!(places(&problems), [3, 7, 9, 11, 13, 17, 21].map(|line| (Code::UnsupportedTrack, line)));
    assert!(problems[0].detail.contains("(JOINT) cannot be imported: the plan has 2, the first on line 3"));
}
