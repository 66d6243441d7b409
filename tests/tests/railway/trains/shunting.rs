//! Coupling and uncoupling.

use highball_protocol::{Code, Event, Role, state::Obstacle};
use highball_tests::{
    assert_near,
    track::{Plan, facing_a, train, with},
};
use serde_json::json;

use crate::{Railway, actor, assert_nothing_moved, state};

#[test]
fn any_end_couples_to_any_end_on_a_curve_and_no_wagon_flips_or_jumps() {
    for (a_leads, b_faces_away, joined) in [
        (true, true, "a: b1 b2 a1 a2"),
        (true, false, "a: b2 b1 a1 a2"),
        (false, true, "a: a1 a2 b2 b1"),
        (false, false, "a: a1 a2 b1 b2"),
    ] {
        let facing = |id, edge, is_a_to_b: bool| with(train(id, edge, 30.0, 2), json!({ "isAtoB": is_a_to_b }));
        let mut railway =
            Railway::new(&Plan::circle(80.0), &[facing("a", "r1", a_leads), facing("b", "r2", b_faces_away)]);
        let end = if a_leads { "front" } else { "rear" };
        assert_eq!(railway.refusal(json!({ "type": "couple", "train": "a", "end": end })), Code::NothingToCouple);
        railway.throttle("a", if a_leads { 5.0 } else { -5.0 });
        railway.step(900);
        let before = state(&railway);
        railway.couple("a", end);
        railway.step(90);
        assert_nothing_moved(&before, &state(&railway));
        assert_eq!((railway.consists().as_str(), railway.train("a").throttle), (joined, 0.0));
    }
}

#[test]
fn trains_couple_across_a_joint_but_not_through_a_turnout_that_is_set_the_other_way() {
    let mut railway = Railway::new(
        &Plan::fork(),
        &[train("a", "t1.0", 40.0, 1), train("b", "main", 12.0, 1), train("c", "branch", 12.0, 1)],
    );
    assert_eq!(railway.refusal(json!({ "type": "couple", "train": "c", "end": "rear" })), Code::NothingToCouple);
    let ahead = railway.world.ahead("b").unwrap();
    assert_eq!((ahead.touching_front, ahead.touching_rear), (None, Some("a".into())));
    let before = state(&railway);
    railway.couple("b", "rear");
    railway.uncouple("b", "b1", "d");
    assert_nothing_moved(&before, &state(&railway));
    assert_eq!(railway.consists(), "b: b1, c: c1, d: a1");
}

#[test]
fn a_train_that_fills_a_ring_does_not_couple_to_itself() {
    let mut plan = Plan::line(24.0);
    plan.pieces[0] = json!({ "objId": "s1", "type": "general", "nodes": [{ "name": "A", "position": [0, 0, 0], "neighbour": "s1.B" }, { "name": "B", "position": [0, 0, 0] }],
        "edges": [{ "name": "e", "nodeA": "A", "nodeB": "B", "arcs": [{ "vectorB": [6, 0, 0] }, { "vectorB": [6, 0, 6] }, { "vectorB": [0, 0, 6] }, { "vectorB": [0, 0, 0] }] }] });
    let mut railway = Railway::new(&plan, &[train("a", "s1.e", 5.0, 1), train("b", "s1.e", 17.0, 1)]);
    railway.couple("a", "front");
    assert_eq!(railway.refusal(json!({ "type": "couple", "train": "a", "end": "rear" })), Code::NothingToCouple);
    assert_eq!(railway.consists(), "a: b1 a1");
}

#[test]
fn a_cut_left_across_a_turnout_holds_it_so_its_halves_cannot_go_different_ways() {
    let mut railway = Railway::new(&Plan::fork(), &[train("a", "main", 20.0, 6)]);
    railway.throttle("a", 3.0);
    railway.step(30);
    railway.uncouple("a", "a2", "cut");
    let left = railway.axles("cut");
    railway.step(700);
    assert_eq!((railway.axles("cut"), railway.train("a").speed), (left, 3.0));
    assert_eq!(railway.toggle("t1").unwrap_err().code, Code::SwitchOccupied);
    assert_eq!(railway.refusal(json!({ "type": "throttle", "train": "cut", "speed": 1 })), Code::NoPower);
    railway.push("cut", 60.0);
    assert_eq!(railway.edges("cut"), ["main"]);
}

#[test]
fn wagons_that_lose_their_engine_come_to_rest() {
    let mut railway = Railway::new(&Plan::line(500.0), &[train("a", "s1", 100.0, 1), train("w", "s1", 124.0, 2)]);
    railway.uncouple("w", "w1", "wagon");
    railway.command(json!({ "type": "removeTrain", "train": "w" }));
    railway.couple("a", "front");
    railway.throttle("a", 5.0);
    railway.step(60);
    railway.uncouple("a", "w2", "engine");
    railway.step(60);
    assert_eq!([railway.train("a").throttle, railway.train("a").speed, railway.train("engine").speed], [0.0; 3]);
}

#[test]
fn the_engine_can_keep_the_train_and_leave_the_wagons_in_front() {
    let mut railway =
        Railway::new(&Plan::line(200.0), &[train("a", "s1", 50.0, 1), facing_a(train("b", "s1", 50.0, 3))]);
    railway.command(json!({ "type": "uncouple", "train": "b", "after": "b1", "leave": "front" }));
    assert_eq!(railway.consists(), "a: a1, b: b2 b3, b1: b1");
    railway.command(json!({ "type": "removeTrain", "train": "b1" }));
    railway.push("a", 50.0);
    railway.couple("a", "front");
    railway.events();
    railway.command(json!({ "type": "uncouple", "train": "a", "after": "b2", "leave": "front" }));
    assert_eq!(railway.consists(), "a: a1, b3: b3 b2");
    let [Event::Uncoupled { train, new_train }] = &railway.events()[..] else { panic!("not just one event") };
    assert_eq!((train.driver.as_deref(), &new_train.driver), (Some("tester"), &None));
    assert_eq!([train.handle, new_train.handle], [railway.train("a").handle, railway.train("b3").handle]);
}

#[test]
fn two_engines_run_as_the_slower_and_each_is_itself_again_afterwards() {
    let named =
        |id, ess, name: &str, speed: f64| with(train(id, "s1", ess, 1), json!({ "name": name, "maxSpeed": speed }));
    for (leave, expected) in
        [("front", [("a", "Fast", 40.0), ("b", "Slow", 10.0)]), ("rear", [("a", "Slow", 10.0), ("a1", "Fast", 40.0)])]
    {
        let mut railway =
            Railway::new(&Plan::line(900.0), &[named("a", 50.0, "Fast", 40.0), named("b", 62.0, "Slow", 10.0)]);
        railway.couple("a", "front");
        railway.throttle("a", 40.0);
        railway.step(300);
        assert_eq!(railway.train("a").speed, 10.0);

        let mut railway = railway.copy();
        railway.command(json!({ "type": "uncouple", "train": "a", "after": "b1", "leave": leave }));
        let trains = state(&railway).trains;
        let found = trains.iter().map(|train| (train.id.as_str(), train.name.as_deref().unwrap(), train.max_speed));
        assert_eq!(Vec::from_iter(found), expected);
    }
}

#[test]
fn a_second_uncoupling_at_the_same_place_and_other_wrong_cuts_are_refused() {
    let mut railway = Railway::new(&Plan::line(200.0), &[train("a", "s1", 100.0, 4)]);
    railway.uncouple("a", "a2", "cut");
    for (after, name, code) in [
        ("a2", "again", Code::NothingToUncouple),
        ("a3", "again", Code::UnknownVehicle),
        ("a1", "cut", Code::DuplicateId),
        ("a1", "a", Code::DuplicateId),
        ("a1", "", Code::BadId),
    ] {
        assert_eq!(
            railway.refusal(json!({ "type": "uncouple", "train": "a", "after": after, "newTrain": name })),
            code
        );
    }
    assert_eq!(railway.consists(), "a: a1 a2, cut: a3 a4");
}

#[test]
fn coupling_cannot_make_a_train_too_long() {
    let mut railway =
        Railway::new(&Plan::line(20_000.0), &[train("a", "s1", 12_000.0, 1_000), train("b", "s1", 12_012.0, 1)]);
    assert_eq!(railway.refusal(json!({ "type": "couple", "train": "b", "end": "rear" })), Code::TooMany);
}

#[test]
fn only_a_dispatcher_couples_to_a_train_that_somebody_else_drives() {
    let mut railway = Railway::new(&Plan::line(200.0), &[train("a", "s1", 50.0, 1), train("b", "s1", 100.0, 2)]);
    let (one, two) = (actor("one", Role::Driver), actor("two", Role::Driver));
    railway.attempt_as(&two, json!({ "type": "throttle", "train": "b", "speed": 0 })).unwrap();
    railway.attempt_as(&one, json!({ "type": "deltaEss", "train": "a", "deltaEss": 50 })).unwrap();
    railway.step(100);
    railway.assert_blocked("a", Obstacle::Train, "b");
    assert_eq!(railway.train("a").blocked.unwrap().detail, "b (two) is in the way");
    assert_near(railway.xs("a"), [74, 66], 1e-9);

    let couple = json!({ "type": "couple", "train": "a", "end": "front" });
    for command in [couple.clone(), json!({ "type": "uncouple", "train": "b", "after": "b1" })] {
        assert_eq!(railway.attempt_as(&one, command).unwrap_err().code, Code::TrainInUse);
    }
    railway.attempt_as(&actor("boss", Role::Dispatcher), couple).unwrap();
    assert_eq!(railway.train("a").driver.as_deref(), Some("one"));
}

#[test]
fn slow_wagons_with_no_name_hold_a_train_to_their_limit_and_keep_it() {
    let mut wagons = with(train("b", "s1", 38.0, 1), json!({ "maxSpeed": 5 }));
    wagons["vehicles"][0]["powered"] = json!(false);
    let mut railway = Railway::new(&Plan::line(100.0), &[train("a", "s1", 50.0, 1), wagons]);
    railway.couple("a", "rear");
    assert_eq!(railway.train("a").max_speed, 5.0);
    railway.uncouple("a", "a1", "b");
    assert_eq!([railway.train("a").max_speed, railway.train("b").max_speed], [30.0, 5.0]);
}

#[test]
fn a_trains_name_goes_with_its_only_engine() {
    let mut flyer = with(train("a", "s1", 50.0, 2), json!({ "name": "Flyer" }));
    flyer["vehicles"].as_array_mut().unwrap().reverse();
    let mut railway = Railway::new(&Plan::line(100.0), &[flyer]);
    railway.uncouple("a", "a2", "b");
    assert_eq!([railway.train("a").name, railway.train("b").name], [None, Some("Flyer".to_owned())]);
}
