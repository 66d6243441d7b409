//! Each check fails on a layout that has been spoilt for it.

use highball_protocol::{Command, End, Member, Role, document::Document};

use super::{
    check_command,
    passage::check_passages,
    remember,
    spacing::check_spacing,
    trains::{all_legs, check_trains},
};
use crate::{layout::Layout, members::Actor, movers::TrainId, railway::Obstacles, track::Leg, units::Micrometres};

/// `a` covers 24 to 40 m of `s`, `b` 44 to 60 m, and `c` stands on the turnout.
fn layout() -> Layout {
    let text = r#"{ "version": 1, "tickRate": 1, "pieces": [
        { "objId": "s", "type": "section", "vectorA": [0, 0, 0], "vectorB": [200, 0, 0] },
        { "objId": "t", "type": "turnoutLeft", "vectorA": [200, 0, 0], "vectorB0": [240, 0, 0], "R": 60, "neighbourA": "s.B" }
      ], "trains": [
        { "id": "a", "edge": "s", "ess": 40, "maxSpeed": 50, "vehicles": [{ "id": "a1", "stock": "diesel" }] },
        { "id": "b", "edge": "s", "ess": 60, "vehicles": [{ "id": "b1", "stock": "diesel" }] },
        { "id": "c", "edge": "t.0", "ess": 5, "vehicles": [{ "id": "c1", "stock": "diesel" }] }] }"#;
    let layout = build(text);
    check_trains(&layout.railway);
    layout
}

fn build(text: &str) -> Layout {
    Layout::build(Document::from_json(text).unwrap(), false, Obstacles::AllButOverlaps).unwrap()
}

fn shift(layout: &mut Layout, slot: usize, metres: i64) {
    let (leg, distance) = (&mut layout.railway.trains[TrainId(slot)].legs[0], Micrometres::metres(metres));
    *leg = leg.grown(End::Front, distance).grown(End::Rear, -distance);
}

fn in_a_tick(spoil: impl FnOnce(&mut Layout)) {
    let mut layout = layout();
    let before = all_legs(&layout.railway);
    spoil(&mut layout);
    check_trains(&layout.railway);
    check_passages(&layout.railway, &before);
}

fn in_a_command(spoil: impl FnOnce(&mut Layout)) {
    let (mut layout, command) = (layout(), Command::StopAll {});
    let actor = Actor { member: Member::new("m".into(), "M".into(), Role::Owner), socket: None };
    let before = remember(&layout, &actor, &command);
    spoil(&mut layout);
    check_command(&layout, &before, &command);
}

#[test]
#[should_panic = "b and a overlap on s"]
fn overlap() {
    in_a_tick(|layout| shift(layout, 0, 5));
}

#[test]
#[should_panic = "a and b meet at"]
fn standing_in_one_place_on_two_tracks() {
    let text = r#"{ "version": 1, "pieces": [
        { "objId": "low", "type": "section", "vectorA": [0, 0, 0], "vectorB": [100, 0, 0] },
        { "objId": "high", "type": "section", "vectorA": [50, 3.5, -50], "vectorB": [50, 3.5, 50] }
      ], "trains": [
        { "id": "a", "edge": "low", "ess": 57, "vehicles": [{ "id": "a1", "stock": "diesel" }] },
        { "id": "b", "edge": "high", "ess": 57, "vehicles": [{ "id": "b1", "stock": "diesel" }] }] }"#;
    check_spacing(&build(text).railway);
}

#[test]
#[should_panic = "a has jumped, or passed through"]
fn passing_through() {
    in_a_tick(|layout| shift(layout, 0, 40));
}

#[test]
#[should_panic = "b has jumped"]
fn speeding() {
    in_a_tick(|layout| shift(layout, 1, 26));
}

#[test]
#[should_panic = "c is torn at t.0"]
fn tearing() {
    in_a_tick(|layout| shift(layout, 2, 1));
}

#[test]
#[should_panic = "a is stretched"]
fn stretching() {
    in_a_tick(|layout| layout.railway.trains[TrainId(0)].legs[0].part.low -= Micrometres(1));
}

#[test]
#[should_panic = "t.0 is closed under c"]
fn throwing_a_switch_under_a_train() {
    in_a_command(|layout| layout.railway.switches[1] = 1);
}

#[test]
#[should_panic = "a1 has moved or flipped"]
fn flipping() {
    in_a_command(|layout| {
        layout.railway.trains[TrainId(0)].legs[0] = Leg::reversed(layout.railway.trains[TrainId(0)].legs[0])
    });
}

#[test]
#[should_panic = "a vehicle is lost"]
fn losing_a_train() {
    in_a_command(|layout| layout.railway.remove_trains(&mut layout.signalling, vec![TrainId(1)]));
}
