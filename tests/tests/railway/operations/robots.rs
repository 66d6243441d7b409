//! What robots do when members get in their way, and what their plans tell members.

use highball_protocol::{Code, Role, operations::RobotActivity};
use highball_tests::track::{train, with};
use serde_json::json;

use super::{HOUR, sessions::branch_line, switch_lists::inglenook};
use crate::{Railway, actor, state};

fn at_work() -> Railway {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    railway.start_session(1, true);
    railway
}

fn run_until(railway: &mut Railway, activity: &str) {
    for _ in 0..HOUR / 30 {
        if railway.robots()["local"]["activity"] == activity {
            return;
        }
        railway.step(30);
    }
    panic!("it is never {activity}, but {}", railway.robots());
}

#[test]
fn a_robot_solves_the_inglenook_in_par() {
    for seed in 0..6 {
        let mut railway = inglenook(seed);
        railway.world.check_invariants();
        railway.command(json!({ "type": "workJobs" }));
        railway.step(HOUR / 2);
        let list = railway.world.switch_list().unwrap();
        assert!(list.finished && Some(list.moves) == list.par, "seed {seed}: {list:?} {}", railway.robots());
        assert!(!railway.world.is_moving() && railway.robots() == json!({}));
    }
}

#[test]
fn a_robot_says_what_blocks_it_lets_the_layout_rest_and_goes_on_when_that_is_gone() {
    let mut railway = at_work();
    run_until(&mut railway, "coupling");
    railway.command(json!({ "type": "placeTrain", "train": train("b", "yardLine", 300.0, 1) }));
    railway.step(HOUR);
    assert_eq!(railway.robots()["local"], json!({ "activity": "stuck", "reason": "blocked" }));
    assert!(!railway.world.is_moving());
    railway.command(json!({ "type": "removeTrain", "train": "b" }));
    railway.finish_session(1, 600, |_| {});
}

#[test]
fn a_robot_leaves_its_engine_to_a_member_and_stands_after_stop_all() {
    let (mut railway, member) = (at_work(), actor("member", Role::Driver));
    run_until(&mut railway, "running");
    railway.step(100);
    railway.attempt_as(&member, json!({ "type": "throttle", "train": "a", "speed": 0 })).unwrap();
    railway.step(3_000);
    assert_eq!(railway.robots()["local"], json!({ "activity": "waitingForTrain", "waitsFor": "a" }));
    assert!(railway.train("a").autopilot.is_none());
    railway.attempt_as(&member, json!({ "type": "release", "train": "a" })).unwrap();
    run_until(&mut railway, "leaving");

    railway.command(json!({ "type": "stopAll" }));
    let stopped = railway.xs("a");
    railway.step(3_000);
    assert_eq!((railway.xs("a"), railway.session().robots), (stopped, false));
    railway.command(json!({ "type": "setRobots", "on": true }));
    railway.finish_session(1, 600, |_| {});
}

#[test]
fn a_robot_keeps_to_its_departure_times() {
    let mut document = with(branch_line(true), json!({ "clock": { "time": "08:00", "rate": 4 } }));
    document["services"][0]["times"] = json!(["09:00"]);
    let mut railway = Railway::load(&document).unwrap();
    railway.start_session(1, true);
    railway.step(HOUR / 4 - 30);
    assert_eq!(railway.robots()["local"]["activity"], "waitingForTime");
    assert!(railway.xs("a").iter().all(|&x| x < 700.0) && railway.train("a").vehicles.len() == 3);
    railway.finish_session(1, 600, |_| {});
}

#[test]
fn a_session_whose_timetable_is_hours_off_puts_the_clock_on() {
    let mut document = with(branch_line(true), json!({ "clock": { "time": "14:00", "rate": 4 } }));
    document["services"][0]["times"] = json!(["09:00"]);
    let mut railway = Railway::load(&document).unwrap();
    railway.start_session(1, true);
    assert_eq!(json!(railway.world.clock()), json!({ "time": "08:45:00", "rate": 4.0 }));
    railway.finish_session(1, 600, |_| {});
}

#[test]
fn a_robot_never_takes_an_engines_own_schedule_away() {
    let mut railway = inglenook(1);
    railway.command(json!({ "type": "autopilot", "train": "engine", "stops": [{ "edge": "head-shunt" }] }));
    assert_eq!(railway.refusal(json!({ "type": "workJobs" })), Code::TrainInUse);
}

#[test]
fn two_worlds_that_are_loaded_alike_are_worked_alike() {
    let mut railway = at_work();
    railway.step(2_500);
    let [one, other] = [1, 97].map(|ticks| {
        let mut copy = Railway { world: highball_sim::World::rebuild(railway.world.saved()).unwrap() };
        (0..9_700 / ticks).for_each(|_| copy.step(ticks));
        (copy.world.state_hash(), state(&copy).robots)
    });
    assert_eq!(one, other);
}

#[test]
fn a_hint_is_the_robots_next_trips_from_where_a_member_has_got_to() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    railway.start_session(1, false);
    let hint = railway.world.hint(Some("local")).unwrap()();
    let first = &hint.steps[0];
    assert_eq!(
        (first.activity, first.spot.as_deref(), &first.vehicles[..]),
        (RobotActivity::Coupling, Some("store"), &["tank", "van"].map(String::from)[..])
    );
    assert_eq!(json!(first.switches), json!({ "y.Switch": 1 }));
    railway.toggle("y").unwrap();
    railway.push("a", 400.0);
    railway.couple("a", "front");
    assert_eq!(railway.world.hint(Some("local")).unwrap()().steps[0].activity, RobotActivity::Running);
    assert_eq!(railway.world.hint(Some("other")).err().unwrap().code, Code::UnknownJob);
}
