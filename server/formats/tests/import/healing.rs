//! Gaps close completely and make no corners, or else the joint is left open with a warning.

use highball_protocol::Code;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{layout::Layout, plans::*};

#[track_caller]
fn assert_glides(layout: &Layout) {
    assert_eq!(layout.nodes.values().filter(|node| node.neighbour.is_none()).count(), 2, "{:?}", layout.warnings);
    assert!(layout.sharpest_joint() < 0.0021);
    for (name, edge) in &layout.edges {
        assert!(edge.corner < 0.0021, "{name} has a corner");
        assert!(layout.position(&edge.nodes[0]).x < layout.position(&edge.nodes[1]).x, "{name} is turned round");
    }
}

#[test]
fn equal_tracks_meet_half_way_without_a_corner() {
    let layout = import(plan(&[&straight(1, [0, 2], [0.0, 9.0], 0.0), &straight(2, [1, 0], [9.2, 18.2], 0.2)]));
    assert_glides(&layout);
    assert_near(layout.position("x1.B").x, 9.1 * INCH);
    assert_near(layout.position("x1.B").y, 0.1 * INCH);
    assert_near(layout.position("x2.B").y, 0.2 * INCH);
    assert_eq!(places(&layout.warnings), [(Code::Adjusted, 5)]);
    assert!(layout.warnings[0].detail.contains("the plan has 1, the widest 0.626 m"));
}

#[test]
fn a_kink_is_smoothed_close_to_its_joint_and_a_corner_is_reported() {
    let bent = |north: f64| {
        import(plan(&[
            &straight(1, [0, 2], [0.0, 90.0], 0.0),
            &straight(2, [1, 0], [90.0, 180.0], 0.0).replace("180 0 90", &format!("180 {north} 90")),
        ]))
    };
    let layout = bent(3.0);
    assert_glides(&layout);
    assert!(layout.piece(0).edges[0].arcs.iter().all(|arc| arc.vector_b[2].abs() < 0.02 * INCH));
    assert!(layout.warnings[0].detail.ends_with("smooth kinks at joints: the plan has 1, the sharpest 1.9°"));
    assert!(bent(12.0).warnings[0].detail.starts_with("corners of over 5° are left as drawn"));
}

#[test]
fn every_route_of_a_turnout_follows_a_node_that_moves() {
    let layout = import(JUNCTION.replace("E 0 0 270", "E 0 0.2 270").replace("T 2 10 0 90", "T 2 10 0.2 90"));
    assert!(layout.position("x2.A").y > 0.05 * INCH);
    assert!(layout.sharpest_joint() < 0.0021);
}

#[test]
fn a_run_of_insulators_slides_and_keeps_its_lengths() {
    let layout = import(plan(&[
        &straight(1, [0, 2], [0.0, 9.0], 0.0),
        &straight(2, [1, 3], [8.8, 8.81], 0.1),
        &straight(3, [2, 4], [8.7, 8.71], 0.1),
        &straight(4, [3, 0], [8.9, 18.0], -0.1),
    ]));
    assert_glides(&layout);
    assert_near(layout.edges["x2.0"].length, 0.01 * INCH);
    assert_near(layout.edges["x3.0"].length, 0.01 * INCH);
}

#[test]
fn a_straight_that_runs_backwards_or_nowhere_becomes_a_stub() {
    for overlap in [0.8, 0.0] {
        let layout = import(plan(&[
            &straight(1, [0, 2], [0.0, 9.0], 0.0),
            &straight(2, [1, 3], [9.0, 9.0 - overlap], 0.0),
            &straight(3, [2, 0], [9.0 - overlap, 18.0], 0.0),
        ]));
        assert_glides(&layout);
        assert_near(layout.edges.values().map(|edge| edge.length).sum(), 18.0 * INCH);
        assert!(layout.warnings.iter().any(|warning| warning.detail.contains("runs backwards")));
    }
}

#[test]
fn an_insulator_that_is_joined_to_itself_is_left_open() {
    let layout = import(plan(&[&straight(1, [1, 1], [0.0, 0.01], 0.0)]));
    assert_eq!(layout.neighbour("x1.A"), None);
    assert!(layout.warnings[0].detail.starts_with("x1 is left unjoined to itself"));
}

#[test]
fn a_wide_gap_is_left_open_and_moves_nothing() {
    let layout = import(plan(&[&straight(1, [0, 2], [0.0, 30.0], 0.0), &straight(2, [1, 0], [31.5, 60.0], 0.0)]));
    assert_eq!(layout.neighbour("x1.B"), None);
    assert_near(layout.position("x1.B").x, 30.0 * INCH);
    assert_eq!(places(&layout.warnings), [(Code::Adjusted, 5)]);
}

#[test]
fn an_endpoint_on_no_route_is_left_open() {
    let short = turnout("E 0 0 270\nT 2 9 0 90\nP \"\" 1\nS 0 0 0 0 8 0");
    let layout = import(plan(&[&short, &straight(2, [1, 0], [9.0, 18.0], 0.0)]));
    assert_eq!(layout.neighbour("x2.A"), None);
    assert_eq!(places(&layout.warnings), [(Code::Adjusted, 5)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_row_of_sectional_track_is_healed(
        row in prop::collection::vec((prop::sample::select(&[0.01, 0.3, 0.9, 3.0, 9.0]), -0.1..0.1, -0.1..0.1), 2..7)
    ) {
        let (mut x, mut records) = (0.0, String::new());
        for (id, (length, gap, y)) in (1..).zip(&row) {
            let next = if id as usize == row.len() { 0 } else { id + 1 };
            records += &straight(id, [id - 1, next], [x + gap, x + gap + length], *y);
            x += gap + length;
        }
        assert_glides(&import(plan(&[&records])));
    }
}

#[test]
fn ends_that_look_joined_but_are_not_are_reported() {
    let with_gap = |gap: f64, aside: f64| {
        import(plan(&[&straight(1, [0, 0], [0.0, 9.0], 0.0), &straight(2, [0, 0], [9.0 + gap, 18.0], aside)]))
    };
    let near = with_gap(0.4, 0.0);
    assert!(near.nodes.values().all(|node| node.neighbour.is_none()));
    assert_eq!(places(&near.warnings), [(Code::Adjusted, 8)]);
    assert!(
        near.warnings[0].detail.contains("x2 is left unjoined to x1, so trains stop there: their ends are 0.40 in")
    );
    assert_eq!((with_gap(1.5, 0.0).warnings, with_gap(0.0, 0.9).warnings), (vec![], vec![]));
}
