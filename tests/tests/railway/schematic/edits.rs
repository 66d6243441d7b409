//! An edit changes the picture only nearby.

use std::f64::consts::PI;

use highball_protocol::schematic::Schematic;
use highball_tests::{
    stations::{self, Part},
    track::{End, Plan, TURNOUT_LENGTH},
};
use serde_json::json;

use super::{pictures::line_of_towns, rules::draw};
use crate::Railway;

/// The columns and the rows that a siding may take, with the plain track that it parts.
const ROOM: [f64; 2] = [12.0, 1.0];

fn add_siding(railway: &mut Railway, edge: &str, ess: f64) {
    railway.command(json!({ "type": "insertTurnout", "edge": edge, "ess": ess, "side": "left" }));
}

/// Of each switch that was there before.
fn shifts(before: &Schematic, after: &Schematic) -> impl Iterator<Item = (String, [f64; 2])> {
    before.switches.iter().map(|old| {
        let new = after.switches.iter().find(|new| new.switch == old.switch).unwrap();
        (old.switch.clone(), [0, 1].map(|axis| new.at[axis] - old.at[axis]))
    })
}

/// The switches that have moved by more than so many columns or rows.
fn moved(before: &Schematic, after: &Schematic, [columns, rows]: [f64; 2]) -> Vec<String> {
    let moved = shifts(before, after).filter(|(_, [across, down])| across.abs() > columns || down.abs() > rows);
    moved.map(|(switch, _)| switch).collect()
}

#[track_caller]
fn check_siding_only_makes_room(plan: &Plan, edge: &str, ess: f64) {
    let mut railway = Railway::new(plan, &[]);
    let before = draw(&railway);
    add_siding(&mut railway, edge, ess);
    assert_eq!(moved(&before, &draw(&railway), ROOM), [""; 0]);
}

/// Each is a loop with a spur close to it, and has so many metres of line after it.
fn towns(lines: &[f64], is_ring: bool) -> Plan {
    let parts = Vec::from_iter(lines.iter().flat_map(|&line| [(Part::Station, 5.0), (Part::Spur, line)]));
    stations::lay(&parts, is_ring).0
}

#[test]
fn a_new_siding_leaves_the_other_rows_alone_and_undoing_it_restores_the_picture() {
    let mut railway = line_of_towns(12);
    let before = draw(&railway);
    add_siding(&mut railway, "line4", 100.0);
    let after = draw(&railway);
    let shifts = Vec::from_iter(shifts(&before, &after).map(|(_, shift)| shift));
    assert!(shifts.iter().all(|[across, down]| (0.0..=8.0).contains(across) && down.abs() <= 1.0), "{shifts:?}");
    assert!(shifts.iter().filter(|[across, _]| *across != 0.0).count() < shifts.len() / 3, "{shifts:?}");
    assert_eq!(draw(&railway.copy()), after, "it is the same when the layout is loaded again");
    railway.command(json!({ "type": "undo" }));
    assert_eq!(draw(&railway), before);
}

#[test]
fn an_oval_stays_cut_on_its_longest_line_when_a_siding_halves_that() {
    check_siding_only_makes_room(&towns(&[3_000.0, 100.0], true), "back", 2_000.0);
}

#[test]
fn a_fold_stays_on_its_line_when_a_siding_halves_that() {
    check_siding_only_makes_room(&towns(&[100.0, 500.0, 600.0, 100.0, 50.0], false), "l5", 300.0);
}

#[test]
fn a_fold_stays_on_its_line_when_a_spur_grows_along_that() {
    let mut plan = towns(&[100.0, 300.0, 600.0, 100.0, 50.0], false);
    let before = draw(&Railway::new(&plan, &[]));
    let [x, _, z] = serde_json::from_value::<[f64; 3]>(plan.piece("p5Spur")["vectorB"].clone()).unwrap();
    plan.straight("longer", &End::at(x, z, -PI / 6.0).named("p5Spur.B"), 600.0);
    let after = draw(&Railway::new(&plan, &[]));
    assert_eq!((moved(&before, &after, ROOM), after.connectors.len()), (vec![], 2));
}

#[test]
fn a_row_that_grows_too_long_is_the_only_one_to_be_folded_again() {
    let lines = [1_500.0, 300.0, 320.0, 2_000.0, 310.0, 330.0, 340.0, 300.0, 350.0, 310.0, 300.0, 50.0];
    let mut railway = Railway::new(&towns(&lines, false), &[]);
    let before = draw(&railway);
    (0..3).for_each(|_| add_siding(&mut railway, "l1", 300.0));
    let after = draw(&railway);
    assert_eq!(after.connectors.len(), before.connectors.len() + 2);
    let moved = moved(&before, &after, [0.0, f64::INFINITY]);
    let mut later_rows = before.switches.iter().filter(|it| it.at[1] >= before.connectors[1].at[1]);
    assert!(later_rows.all(|it| !moved.contains(&it.switch)), "{moved:?}");
}

#[test]
fn a_turnout_far_out_on_a_lead_does_not_lift_it_over_the_town_before() {
    let mut plan = Plan::default();
    let mut end = plan.straight("west", &End::default(), 2_000.0);
    for track in 0..4 {
        let [onward, side] = plan.turnout(&format!("yard{track}"), &end, "Left");
        plan.straight(&format!("track{track}"), &side, 100.0);
        end = onward;
    }
    let end = plan.straight("line", &end, 300.0);
    let toe = End { heading: PI, ..end.ahead(TURNOUT_LENGTH) };
    let [_, side] = plan.turnout("junction", &toe, "Right");
    plan.join(&end, "junction.B0");
    plan.straight("east", &End { heading: 0.0, ..toe }.named("junction.A"), 2_000.0);
    let [onward, _] = plan.turnout("mill", &side, "Right");
    plan.straight("lead", &onward, 1_000.0);
    check_siding_only_makes_room(&plan, "lead", 800.0);
}

#[test]
fn separate_parts_keep_their_order_when_one_grows() {
    let mut plan = Plan::default();
    for part in 0..2 {
        let end = plan.straight(&format!("west{part}"), &End::at(0.0, 100.0 * f64::from(part), 0.0), 800.0);
        let end = plan.passing_loop(&format!("loop{part}"), &end, 10.0);
        plan.straight(&format!("east{part}"), &end, 800.0);
    }
    check_siding_only_makes_room(&plan, "east1", 400.0);
}
