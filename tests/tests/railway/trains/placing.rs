//! A train is placed only where it fits.

use highball_protocol::Code;
use highball_tests::{
    assert_near,
    track::{Plan, train, with},
};
use serde_json::{Value, json};

use crate::Railway;

fn place(train: Value) -> Value {
    json!({ "type": "placeTrain", "train": train })
}

#[test]
fn a_train_that_does_not_fit_is_refused_with_the_reason_and_leaves_no_trace() {
    let mut railway = Railway::new(&Plan::fork(), &[train("a", "s1", 50.0, 1)]);
    for (edge, ess, vehicles, reason) in [
        ("s1", 5.0, 1, "s1.A is the end of the track"),
        ("s1", 45.0, 1, "a is in the way"),
        ("main", 50.0, 12, "a is in the way"),
        ("branch", 5.0, 1, "t1.Switch is set the other way"),
        ("t1.1", 20.0, 1, "t1.Switch is set the other way"),
    ] {
        let refusal = railway.attempt(place(train("b", edge, ess, vehicles))).unwrap_err();
        assert!(refusal.code == Code::NoRoom && refusal.detail.ends_with(reason), "{refusal}");
    }
    railway.command(place(train("b", "s1", 38.0, 1)));
    railway.push("a", 500.0);
    assert_eq!(railway.xs("a")[0], 238.0);
}

#[test]
fn a_train_longer_than_its_ring_is_refused() {
    let refusal = Railway::new(&Plan::circle(10.0), &[]).attempt(place(train("a", "r0", 1.0, 6))).unwrap_err();
    assert!(refusal.detail.ends_with("it would run into itself"), "{refusal}");
}

#[test]
fn the_server_finds_room_to_set_off_clear_of_switches_until_there_is_none() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    let anywhere = |id| place(with(train(id, "", 0.0, 5), json!({ "edge": null, "ess": null })));
    for id in ["a", "b", "c"] {
        railway.command(anywhere(id));
    }
    assert_eq!(["a", "b", "c"].map(|id| railway.edges(id)), [["s1"], ["branch"], ["main"]]);
    assert_near(railway.xs("a")[0], 78, 1e-9);
    railway.command(anywhere("d"));
    assert_eq!(railway.toggle("t1").unwrap_err().code, Code::SwitchOccupied);
    assert_eq!(railway.refusal(anywhere("e")), Code::NoRoom);
}

#[test]
fn an_impossible_train_is_refused_with_its_place() {
    let mut railway = Railway::new(&Plan::line(100.0), &[train("a", "s1", 20.0, 1)]);
    let vehicle = |changes| json!({ "vehicles": [with(train("b", "s1", 80.0, 1)["vehicles"][0].clone(), changes)] });
    for (changes, code, path) in [
        (json!({ "id": "a" }), Code::DuplicateId, "id"),
        (json!({ "id": "<b>" }), Code::BadId, "id"),
        (json!({ "edge": "nowhere" }), Code::UnknownEdge, "edge"),
        (json!({ "ess": -1 }), Code::OutOfRange, "ess"),
        (json!({ "braking": 0 }), Code::OutOfRange, "braking"),
        (json!({ "vehicles": [] }), Code::BadField, "vehicles"),
        (vehicle(json!({ "id": "a1" })), Code::DuplicateId, "vehicles[0].id"),
        (vehicle(json!({ "stock": "zeppelin" })), Code::UnknownStock, "vehicles[0].stock"),
        (vehicle(json!({ "length": 1e300 })), Code::OutOfRange, "vehicles[0].length"),
        (vehicle(json!({ "length": "long" })), Code::BadField, "vehicles[0].length"),
        (vehicle(json!({ "axles": [{ "offset": 13 }] })), Code::OutOfRange, "vehicles[0].axles[0].offset"),
    ] {
        let refusal = railway.attempt(place(with(train("b", "s1", 80.0, 1), changes))).unwrap_err();
        assert_eq!((refusal.code, refusal.path), (code, Some(format!("train.{path}"))));
    }
}

#[test]
fn a_train_placed_again_has_a_new_handle() {
    let mut railway = Railway::new(&Plan::line(100.0), &[train("a", "s1", 20.0, 1)]);
    let old = railway.train("a").handle;
    railway.command(json!({ "type": "removeTrain", "train": "a" }));
    railway.command(place(train("a", "s1", 20.0, 1)));
    assert_ne!(railway.train("a").handle, old);
}

#[test]
fn a_suitable_train_is_as_long_as_the_largest_stretch_of_track_warrants() {
    for (length, vehicles) in [(20.0, 1), (200.0, 2), (400.0, 3), (900.0, 5), (2_000.0, 4)] {
        let mut plan = Plan::line(length);
        plan.straight("apart", &highball_tests::track::End::at(0.0, 50.0, 0.0), 15.0);
        let mut railway = Railway::new(&plan, &[]);
        railway.command(json!({ "type": "placeSuitableTrain" }));
        assert_eq!(
            (railway.train("train-1").vehicles.len(), railway.edges("train-1")),
            (vehicles, vec!["s1".to_owned()])
        );
        railway.throttle("train-1", 5.0);
    }
    assert_eq!(Railway::empty().refusal(json!({ "type": "placeSuitableTrain" })), Code::NoRoom);
}
