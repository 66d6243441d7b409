//! Each check fails on a world that has been spoilt for it.

use highball_protocol::{Command, Member, Role, document::Document};

use crate::{
    Actor, Micrometres, World,
    train::{End, Leg},
};

/// `a` covers 24 to 40 m of `s`, `b` 44 to 60 m, and `c` stands on the turnout.
fn world() -> World {
    let text = r#"{ "version": 1, "tickRate": 1, "pieces": [
        { "objId": "s", "type": "section", "vectorA": [0, 0, 0], "vectorB": [200, 0, 0] },
        { "objId": "t", "type": "turnoutLeft", "vectorA": [200, 0, 0], "vectorB0": [240, 0, 0], "R": 60, "neighbourA": "s.B" }
      ], "trains": [
        { "id": "a", "edge": "s", "ess": 40, "maxSpeed": 50, "vehicles": [{ "id": "a1", "stock": "diesel" }] },
        { "id": "b", "edge": "s", "ess": 60, "vehicles": [{ "id": "b1", "stock": "diesel" }] },
        { "id": "c", "edge": "t.0", "ess": 5, "vehicles": [{ "id": "c1", "stock": "diesel" }] }] }"#;
    let mut world = World::new(Document::from_json(text).unwrap(), false).unwrap();
    world.inspect();
    world
}

fn shift(world: &mut World, slot: usize, metres: i64) {
    let (leg, distance) = (&mut world.trains[slot].legs[0], Micrometres::metres(metres));
    *leg = leg.grown(End::Front, distance).grown(End::Rear, -distance);
}

fn in_a_tick(spoil: impl FnOnce(&mut World)) {
    let mut world = world();
    let before = world.all_legs();
    spoil(&mut world);
    world.inspect_trains();
    world.inspect_passages(&before);
}

fn in_a_command(spoil: impl FnOnce(&mut World)) {
    let (mut world, command) = (world(), Command::StopAll {});
    let actor = Actor { member: Member::new("m".into(), "M".into(), Role::Owner), link: None };
    let before = world.before_command(&actor, &command);
    spoil(&mut world);
    world.inspect_command(&before, &command);
}

#[test]
#[should_panic = "b and a overlap on s"]
fn overlap() {
    in_a_tick(|world| shift(world, 0, 5));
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
    World::new(Document::from_json(text).unwrap(), false).unwrap().inspect_spacing();
}

#[test]
#[should_panic = "a has jumped, or passed through"]
fn passing_through() {
    in_a_tick(|world| shift(world, 0, 40));
}

#[test]
#[should_panic = "b has jumped"]
fn speeding() {
    in_a_tick(|world| shift(world, 1, 26));
}

#[test]
#[should_panic = "c is torn at t.0"]
fn tearing() {
    in_a_tick(|world| shift(world, 2, 1));
}

#[test]
#[should_panic = "a is stretched"]
fn stretching() {
    in_a_tick(|world| world.trains[0].legs[0].part.low -= Micrometres(1));
}

#[test]
#[should_panic = "t.0 is closed under c"]
fn throwing_a_switch_under_a_train() {
    in_a_command(|world| world.switches[1] = 1);
}

#[test]
#[should_panic = "a1 has moved or flipped"]
fn flipping() {
    in_a_command(|world| world.trains[0].legs[0] = Leg::reversed(world.trains[0].legs[0]));
}

#[test]
#[should_panic = "a vehicle is lost"]
fn losing_a_train() {
    in_a_command(|world| world.remove("b").unwrap());
}
