//! Railways whose picture anyone could draw by hand.

use std::{collections::BTreeSet, f64::consts::PI};

use highball_protocol::schematic::Schematic;
use highball_tests::{
    stations::{self, Part},
    towns::{self, Size},
    track::{End, Plan, TURNOUT_LENGTH, with},
};
use serde_json::json;

use super::rules::{crossings, draw, points_of};
use crate::Railway;

fn picture(plan: &Plan) -> Schematic {
    draw(&Railway::new(plan, &[]))
}

/// Of a place 50 m into an edge.
fn row(schematic: &Schematic, edge: &str) -> f64 {
    points_of(schematic, edge, 50.0)[0][1]
}

pub(super) fn line_of_towns(towns: u32) -> Railway {
    Railway::load(&towns::railway(1, Size { towns, services: 1, cars_a_track: 1, yard_tracks: 3, reach: 1 })).unwrap()
}

#[test]
fn a_layout_with_no_track_has_an_empty_picture() {
    assert_eq!(draw(&Railway::empty()), Schematic::default());
}

#[test]
fn the_main_line_is_level_and_a_loop_and_a_spur_lie_on_their_own_sides() {
    let schematic = picture(&stations::lay(&[(Part::Station, 300.0), (Part::Spur, 300.0)], false).0);
    let rows = ["p0Main", "l0", "east", "p0Side", "p1Spur"].map(|edge| row(&schematic, edge) - row(&schematic, "west"));
    assert_eq!(rows, [0.0, 0.0, 0.0, -1.0, 1.0]);
    assert!(points_of(&schematic, "west", 1.0)[0][0] < points_of(&schematic, "east", 1.0)[0][0]);
    assert_eq!((schematic.connectors.len(), schematic.ends.len()), (0, 3));
}

#[test]
fn an_oval_is_cut_once_and_goes_on_in_the_same_row() {
    for plan in [Plan::circle(100.0), stations::lay(&[(Part::Station, 300.0); 2], true).0] {
        let schematic = picture(&plan);
        let [left, right] = &schematic.connectors[..] else { panic!("{:?}", schematic.connectors) };
        assert_eq!((left.facing, right.facing, left.at[1]), (-1, 1, right.at[1]));
        assert!(schematic.ends.is_empty());
    }
}

#[test]
fn a_reversing_loop_is_cut_once_and_both_its_ends_face_one_way() {
    let mut plan = Plan::default();
    let end = plan.straight("s1", &End::default(), 200.0);
    plan.reversing_loop("balloon", &end);
    assert_eq!(Vec::from_iter(picture(&plan).connectors.iter().map(|connector| connector.facing)), [1, 1]);
}

#[test]
fn a_chord_between_two_lines_that_cross_needs_no_connector() {
    for arm in [1, 2] {
        let mut plan = Plan::default();
        let arms = plan.crossing("x", &End::default());
        let [one, other] = [("a", &arms[0]), ("b", &arms[arm])].map(|(id, arm)| {
            let toe = End { heading: arm.heading + PI, ..arm.ahead(TURNOUT_LENGTH) };
            let [straight, curved] = plan.turnout(id, &toe, "Left");
            plan.join(&straight, arm.node.as_ref().unwrap());
            curved
        });
        plan.pieces
            .push(json!({ "objId": "chord", "type": "section", "vectorA": one.point(), "vectorB": other.point(),
            "neighbourA": one.node, "neighbourB": other.node }));
        assert_eq!(picture(&plan).connectors, []);
    }
}

#[test]
fn close_sidings_lie_side_by_side_on_one_ladder() {
    let mut plan = Plan::default();
    let mut end = plan.straight("lead", &End::default(), 300.0);
    for track in 0..4 {
        let [onward, side] = plan.turnout(&format!("t{track}"), &end, "Right");
        plan.straight(&format!("s{track}"), &side, 150.0);
        end = onward;
    }
    plan.straight("s4", &end, 150.0);
    let schematic = picture(&plan);
    let first = schematic.switches[0].at;
    let steps = Vec::from_iter(schematic.switches.iter().map(|it| [it.at[0] - first[0], it.at[1] - first[1]]));
    assert_eq!(steps, [[0.0, 0.0], [1.0, -1.0], [2.0, -2.0], [3.0, -3.0]]);
    assert_eq!(["s0", "s1", "s2", "s3", "s4"].map(|edge| first[1] - row(&schematic, edge)), [0.0, 1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_name_that_is_longer_than_the_track_widens_the_picture() {
    let locations = json!([{ "id": "town", "name": "n".repeat(200) }, { "id": "unused", "name": "No spots" }]);
    let spots = json!([{ "id": "mill", "name": "Mill", "location": "town", "edges": ["s1"] }]);
    let document = with(Plan::line(50.0).document(&[]), json!({ "locations": locations, "spots": spots }));
    assert_eq!(draw(&Railway::load(&document).unwrap()).locations.len(), 1);
}

#[test]
fn a_long_railway_is_folded_on_the_open_line_and_its_towns_read_in_order() {
    let schematic = draw(&line_of_towns(12));
    assert!((1.0..3.0).contains(&(schematic.width / schematic.height)), "{} by {}", schematic.width, schematic.height);
    assert_eq!(crossings(&schematic), 0);
    let rows = BTreeSet::from_iter(schematic.connectors.iter().map(|connector| connector.at[1] as i64));
    assert_eq!(schematic.connectors.len(), 2 * (rows.len() - 1), "one line is cut at each fold");
    let places = Vec::from_iter((0..12).map(|town| {
        let name = schematic.locations.iter().find(|it| it.name == format!("Town {town}")).unwrap();
        (rows.iter().min_by_key(|&&row| (row - name.at[1] as i64).abs()), name.at[0])
    }));
    assert!(places.is_sorted(), "{places:?}");
}
