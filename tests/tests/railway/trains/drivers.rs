//! A train has at most one driver, and brakes when that driver is lost.

use highball_protocol::{Code, Role};
use highball_sim::{Actor, SocketId};
use highball_tests::track::{Plan, train};
use serde_json::{Value, json};

use crate::{Railway, actor};

fn throttle(speed: f64) -> Value {
    json!({ "type": "throttle", "train": "a", "speed": speed })
}

fn release() -> Value {
    json!({ "type": "release", "train": "a" })
}

/// `first` drives the train at 10 m/s over connection 1.
fn driven() -> (Railway, Actor) {
    let mut railway = Railway::new(&Plan::circle(200.0), &[train("a", "r1", 30.0, 1)]);
    let first = Actor { socket: Some(SocketId(1)), ..actor("first", Role::Driver) };
    railway.attempt_as(&first, throttle(10.0)).unwrap();
    railway.step(90);
    (railway, first)
}

#[test]
fn another_driver_may_only_stop_the_train() {
    let ((mut railway, _), second) = (driven(), actor("second", Role::Driver));
    for command in [throttle(1.0), release(), json!({ "type": "deltaEss", "train": "a", "deltaEss": 1 })] {
        let refusal = railway.attempt_as(&second, command).unwrap_err();
        assert_eq!((refusal.code, refusal.detail.as_str()), (Code::TrainInUse, "first is driving a"));
    }
    railway.attempt_as(&second, json!({ "type": "stop", "train": "a" })).unwrap();
    assert_eq!((railway.train("a").speed, railway.train("a").driver), (0.0, Some("first".into())));
}

#[test]
fn a_lost_connection_brakes_the_train_which_is_kept_until_its_driver_is_given_up_on() {
    let (mut railway, _) = driven();
    railway.world.lose_socket(SocketId(2));
    railway.step(30);
    assert_eq!(railway.train("a").speed, 10.0);

    railway.world.lose_socket(SocketId(1));
    railway.step(30);
    assert!((4.9..5.1).contains(&railway.train("a").speed));
    railway.step(31);
    assert_eq!((railway.train("a").speed, railway.train("a").driver), (0.0, Some("first".into())));
    railway.world.release_kept_trains("first");
    assert_eq!(railway.train("a").driver, None);
}

#[test]
fn a_push_of_nothing_claims_nothing() {
    let mut railway = Railway::new(&Plan::circle(200.0), &[train("a", "r1", 30.0, 1)]);
    let push = json!({ "type": "deltaEss", "train": "a", "deltaEss": 0 });
    railway.attempt_as(&actor("first", Role::Driver), push).unwrap();
    assert_eq!(railway.train("a").driver, None);
}

#[test]
fn a_wagon_is_its_pushers_only_while_it_rolls() {
    let mut wagon = train("a", "r1", 30.0, 1);
    wagon["vehicles"][0]["powered"] = json!(false);
    let mut railway = Railway::new(&Plan::circle(200.0), &[wagon]);
    let push = json!({ "type": "deltaEss", "train": "a", "deltaEss": 50 });
    railway.attempt_as(&actor("first", Role::Driver), push.clone()).unwrap();
    railway.step(1);
    let second = actor("second", Role::Driver);
    assert_eq!(railway.attempt_as(&second, push.clone()).unwrap_err().code, Code::TrainInUse);
    railway.step(30 * 60);
    assert_eq!(railway.train("a").driver, None);
    railway.attempt_as(&second, push).unwrap();
    assert_eq!(railway.train("a").driver, Some("second".into()));
}

#[test]
fn a_removed_members_push_ends() {
    let (mut railway, first) = driven();
    railway.attempt_as(&first, json!({ "type": "deltaEss", "train": "a", "deltaEss": 9_000 })).unwrap();
    railway.world.lose_member("first");
    railway.step(61);
    assert_eq!(railway.train("a").speed, 0.0);
}

#[test]
fn a_jump_and_a_horn_are_seen_but_move_nothing() {
    let (mut railway, first) = driven();
    let (before, _) = (railway.train("a"), railway.events());
    for kind in ["jump", "horn"] {
        let command = json!({ "type": kind, "train": "a" });
        assert_eq!(
            railway.attempt_as(&actor("second", Role::Driver), command.clone()).unwrap_err().code,
            Code::TrainInUse
        );
        railway.attempt_as(&first, command.clone()).unwrap();
        assert_eq!((json!(railway.events()), railway.train("a")), (json!([command]), before.clone()));
    }
}

#[test]
fn lights_stay_with_their_engine_when_it_is_uncoupled() {
    let mut railway = Railway::new(&Plan::line(500.0), &[train("a", "s1", 100.0, 2)]);
    railway.events();
    let (first, lights) =
        (actor("first", Role::Driver), |train| json!({ "type": "setLights", "train": train, "on": true }));
    railway.attempt_as(&first, lights("a")).unwrap();
    assert_eq!(json!(railway.events()), json!([{ "type": "lightsChanged", "train": "a", "on": true }]));
    railway.attempt_as(&first, json!({ "type": "uncouple", "train": "a", "after": "a1", "newTrain": "cut" })).unwrap();
    assert_eq!(["a", "cut"].map(|id| railway.train(id).vehicles[0].lights), [true, false]);
    assert_eq!(railway.attempt_as(&first, lights("cut")).unwrap_err().code, Code::NoPower);
}

#[test]
fn a_throttle_that_was_released_or_set_again_elsewhere_outlasts_the_connection() {
    let over_rest = actor("first", Role::Driver);
    let dispatcher = actor("dispatcher", Role::Dispatcher);
    for (who, command) in [(driven().1, release()), (dispatcher, release()), (over_rest, throttle(10.0))] {
        let (mut railway, _) = driven();
        railway.attempt_as(&who, command).unwrap();
        railway.world.lose_socket(SocketId(1));
        railway.step(90);
        assert_eq!(railway.train("a").speed, 10.0);
    }
}

#[test]
fn a_refused_command_does_not_make_a_driver() {
    let mut wagon = train("a", "s1", 50.0, 1);
    wagon["vehicles"][0]["powered"] = json!(false);
    let mut railway = Railway::new(&Plan::line(100.0), &[wagon]);
    assert_eq!(railway.refusal(throttle(1.0)), Code::NoPower);
    assert_eq!(railway.refusal(json!({ "type": "deltaEss", "train": "a", "deltaEss": 1e308 })), Code::OutOfRange);
    assert_eq!((railway.train("a").driver, railway.events()), (None, vec![]));
}

#[test]
fn two_people_cannot_make_a_train_judder() {
    let ((mut railway, first), second) = (driven(), actor("second", Role::Driver));
    for _ in 0..60 {
        railway.attempt_as(&second, throttle(-10.0)).unwrap_err();
        railway.attempt_as(&first, throttle(10.0)).unwrap();
        railway.step(1);
        assert_eq!(railway.train("a").speed, 10.0);
    }
}

#[test]
fn a_train_that_is_handed_over_runs_on_and_hangs_on_its_new_drivers_connection() {
    let ((mut railway, first), second) =
        (driven(), Actor { socket: Some(SocketId(2)), ..actor("second", Role::Driver) });
    assert_eq!(railway.world.hand_over(&second, "a", &second).unwrap_err().code, Code::TrainInUse);
    assert_eq!(
        railway.world.hand_over(&first, "a", &actor("onlooker", Role::Viewer)).unwrap_err().code,
        Code::Forbidden
    );
    railway.world.hand_over(&first, "a", &second).unwrap();
    railway.world.lose_socket(SocketId(1));
    assert_eq!((railway.train("a").throttle, railway.train("a").driver), (10.0, Some("second".into())));
    railway.world.lose_socket(SocketId(2));
    assert_eq!(railway.train("a").throttle, 0.0);
}

#[test]
fn a_train_that_is_handed_to_somebody_who_is_not_there_brakes() {
    let (mut railway, _) = driven();
    railway.world.hand_over(&actor("boss", Role::Dispatcher), "a", &actor("away", Role::Driver)).unwrap();
    assert_eq!((railway.train("a").throttle, Vec::from_iter(railway.world.absent_drivers())), (0.0, vec!["away"]));
}

#[test]
fn one_command_stops_every_train() {
    let (mut railway, _) = driven();
    railway.command(json!({ "type": "placeTrain", "train": train("b", "r5", 30.0, 1) }));
    railway.command(json!({ "type": "deltaEss", "train": "b", "deltaEss": 500 }));
    railway.step(5);
    railway.command(json!({ "type": "stopAll" }));
    let stopped = [railway.xs("a"), railway.xs("b")];
    railway.step(30);
    assert_eq!([railway.xs("a"), railway.xs("b")], stopped);
}

#[test]
fn a_train_that_is_handed_to_somebody_absent_is_pushed_no_further() {
    let (mut railway, first) = driven();
    railway.attempt_as(&first, json!({ "type": "deltaEss", "train": "a", "deltaEss": 900 })).unwrap();
    railway.world.hand_over(&first, "a", &actor("absent", Role::Driver)).unwrap();
    railway.step(150);
    assert_eq!(railway.train("a").speed, 0.0);
}
