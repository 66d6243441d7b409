//! One train that drives itself, and the people that it shares the line with.

use highball_protocol::{Code, Role, signalling::AutopilotStatus};
use highball_tests::{
    assert_near,
    track::{End, Plan, train, with},
};
use serde_json::json;

use super::{schedule, single_line};
use crate::{MemoryStore, Railway, actor};

fn heavy(id: &str, edge: &str, ess: f64) -> serde_json::Value {
    with(train(id, edge, ess, 2), json!({ "acceleration": 0.5, "braking": 1, "maxSpeed": 25 }))
}

impl Railway {
    /// Holds a train to its limits in every tick until it has finished, and gives its speed at each x.
    #[track_caller]
    fn ride_to_the_end(&mut self, train: &str, tick_rate: f64) -> Vec<(f64, f64)> {
        let mut ride = vec![(self.xs(train)[0], self.train(train).speed.abs())];
        while self.autopilot(train).status != AutopilotStatus::Finished {
            self.step(1);
            let change = (self.train(train).speed.abs() - ride[ride.len() - 1].1) * tick_rate;
            assert!((-1.001..=0.501).contains(&change) && ride.len() < 100_000, "{change} m/s²: {}", self.doings());
            ride.push((self.xs(train)[0], self.train(train).speed.abs()));
        }
        ride
    }
}

#[test]
fn it_keeps_to_its_limits_and_stops_on_the_mark_at_any_tick_rate() {
    for rate in [1, 30, 240] {
        let mut railway =
            Railway::load(&with(Plan::line(3_000.0).document(&[heavy("a", "s1", 30.0)]), json!({ "tickRate": rate })))
                .unwrap();
        railway.command(json!({ "type": "autopilot", "train": "a", "stops": [{ "edge": "s1", "ess": 1_900.123 }] }));
        let ride = railway.ride_to_the_end("a", rate.into());
        assert_near(railway.xs("a")[0], 1_898.123, 1e-6);
        assert!(ride.iter().any(|&(_, speed)| speed == 25.0) && ride.len() < 125 * rate as usize, "{}", ride.len());
        railway.step(100_000);
        assert!(!railway.world.is_moving());
    }
}

#[test]
fn it_is_down_to_a_speed_limit_from_its_head_to_its_tail() {
    let mut railway = Railway::new(&single_line(&[]), &[heavy("a", "west", 30.0)]);
    railway.command(json!({ "type": "setSpeedLimit", "piece": "last", "speed": 5 }));
    railway.send("a", &["east"]);
    let ride = railway.ride_to_the_end("a", 30.0);
    let fastest = |from: f64, to: f64| {
        ride.iter().filter(|(x, _)| (from..to).contains(x)).fold(0.0_f64, |most, it| most.max(it.1))
    };
    assert!(fastest(0.0, 248.0) > 10.0 && fastest(248.0, 672.0) == 5.0 && fastest(672.0, 900.0) > 7.0);
}

#[test]
fn it_sets_back_to_reach_the_other_leg_unless_that_is_forbidden() {
    let mut railway = Railway::new(&Plan::fork(), &[heavy("a", "main", 60.0)]);
    assert_eq!(railway.refusal(schedule("a", &["branch"], json!({ "reverse": false }))), Code::NoWay);
    railway.send("a", &["branch"]);
    railway.ride_to_the_end("a", 30.0);
    railway.assert_finished("a", "branch");
}

#[test]
fn a_schedule_that_cannot_be_kept_is_refused_with_its_stop() {
    let mut plan = Plan::fork();
    plan.straight("island", &End::at(0.0, 90.0, 0.0), 100.0);
    let mut wagon = train("wagon", "branch", 50.0, 1);
    wagon["vehicles"][0]["powered"] = json!(false);
    let mut railway = Railway::new(&plan, &[train("a", "s1", 30.0, 1), train("long", "main", 100.0, 9), wagon]);
    for (command, code, path) in [
        (schedule("a", &["main", "island"], json!({})), Code::NoWay, "stops[1]"),
        (schedule("a", &["nowhere"], json!({})), Code::UnknownEdge, "stops[0].edge"),
        (schedule("a", &["s1", "main"], json!({ "repeat": true, "reverse": false })), Code::NoWay, "stops[0]"),
        (schedule("long", &["branch"], json!({})), Code::NoWay, "stops[0]"),
        (schedule("a", &[], json!({})), Code::BadField, "stops"),
        (schedule("a", &["main"; 101], json!({})), Code::TooMany, "stops"),
        (
            schedule("a", &[], json!({ "stops": [{ "edge": "main", "departure": "25:00" }] })),
            Code::BadField,
            "stops[0].departure",
        ),
    ] {
        let problem = railway.attempt(command).unwrap_err();
        assert_eq!((problem.code, problem.path.as_deref()), (code, Some(path)));
    }
    assert_eq!(railway.refusal(schedule("wagon", &["s1"], json!({}))), Code::NoPower);
    assert_eq!(railway.refusal(json!({ "type": "resumeAutopilot", "train": "a" })), Code::NoSchedule);
}

#[test]
fn one_stop_on_a_ring_is_a_lap() {
    let mut railway = Railway::new(&Plan::circle(100.0), &[train("a", "r0", 30.0, 2)]);
    railway.shuttle("a", &["r3"]);
    railway.step(30 * 600);
    assert!((15..25).contains(&railway.autopilot("a").arrivals), "{}", railway.doings());
}

#[test]
fn a_lap_is_counted_only_when_it_has_been_run() {
    for ess in [0, 40] {
        let mut railway = Railway::new(&Plan::circle(100.0), &[train("a", "r0", 30.0, 1)]);
        railway.command(schedule("a", &[], json!({ "stops": [{ "edge": "r1", "ess": ess }], "repeat": true })));
        railway.step(30 * 300);
        assert!((5..15).contains(&railway.autopilot("a").arrivals), "{}", railway.doings());
    }
    let mut railway = Railway::new(&Plan::circle(100.0), &[train("a", "r0", 30.0, 1), train("b", "r0", 55.0, 1)]);
    railway.command(schedule("a", &[], json!({ "stops": [{ "edge": "r0", "ess": 30 }], "repeat": true })));
    railway.step(30 * 300);
    assert_eq!((railway.autopilot("a").arrivals, railway.autopilot("a").status), (1, AutopilotStatus::Waiting));
}

#[test]
fn a_lap_keeps_its_direction_over_a_restart() {
    let mut railway = Railway::new(&Plan::circle(100.0), &[train("a", "r1", 30.0, 1)]);
    railway.command(schedule("a", &[], json!({ "stops": [{ "edge": "r0", "dwell": 60 }], "repeat": true })));
    railway.step(30 * 50);
    let mut railway = Railway { world: MemoryStore::default().reload(railway.world.take_changes()) };
    while railway.train("a").speed == 0.0 {
        railway.step(30);
    }
    assert!(railway.train("a").speed < 0.0);
}

#[test]
fn it_says_what_it_waits_for_and_costs_nothing_meanwhile() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 30.0, 1), train("b", "last", 200.0, 1)]);
    railway.send("a", &["east"]);
    railway.step(30 * 180);
    let waiting = railway.autopilot("a");
    assert_eq!((waiting.status, waiting.waits_for.as_deref()), (AutopilotStatus::Waiting, Some("b")));
    assert!(!railway.world.is_moving());
    railway.command(json!({ "type": "removeTrain", "train": "b" }));
    railway.step(30 * 60);
    railway.assert_finished("a", "east");
}

#[test]
fn it_goes_round_a_parked_train_and_a_locked_switch() {
    for obstacle in [
        json!({ "type": "placeTrain", "train": train("b", "p0Main", 50.0, 1) }),
        json!({ "type": "removePiece", "piece": "p0Main" }),
        json!({ "type": "lockSwitch", "switch": "p0W.Switch", "locked": true }),
    ] {
        let mut railway = Railway::new(&single_line(&[150.0]), &[train("a", "west", 30.0, 1)]);
        railway.toggle("p0W").unwrap();
        railway.send("a", &["east"]);
        railway.step(30);
        railway.command(obstacle);
        railway.assert_runs(1, 2);
        railway.assert_finished("a", "east");
    }
}

#[test]
fn it_brakes_for_a_member_who_drives_at_it() {
    let mut railway = Railway::new(&Plan::line(3_000.0), &[heavy("a", "s1", 30.0), train("b", "s1", 2_500.0, 1)]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": [{ "edge": "s1", "ess": 2_400 }] }));
    railway.step(30 * 50);
    railway.push("b", -800.0);
    assert!(railway.train("a").blocked.is_none() && railway.autopilot("a").waits_for.as_deref() == Some("b"));
}

#[test]
fn it_stops_short_of_a_car_on_the_rails() {
    let mut railway = Railway::new(&single_line(&[]), &[heavy("a", "west", 30.0)]);
    railway.command(json!({ "type": "placeCar", "car": { "id": "car", "position": [500, 0, 0] } }));
    railway.send("a", &["east"]);
    railway.step(30 * 120);
    assert!(railway.train("a").blocked.is_none() && railway.autopilot("a").waits_for.as_deref() == Some("car"));
    railway.command(json!({ "type": "removeCar", "car": "car" }));
    railway.ride_to_the_end("a", 30.0);
}

#[test]
fn a_member_takes_over_and_the_switches_that_it_cannot_stop_for_stay_locked() {
    let (mut railway, ann) =
        (Railway::new(&single_line(&[150.0]), &[heavy("a", "west", 30.0)]), actor("ann", Role::Driver));
    railway.shuttle("a", &["east", "west"]);
    while railway.xs("a")[0] < 550.0 {
        railway.step(1);
    }
    assert_eq!(railway.toggle("p0W").unwrap_err().code, Code::SwitchReserved);
    railway.attempt_as(&ann, json!({ "type": "throttle", "train": "a", "speed": 0 })).unwrap();
    assert_eq!(railway.autopilot("a").status, AutopilotStatus::Suspended);
    assert_eq!(railway.toggle("p0W").unwrap_err().code, Code::SwitchReserved);
    railway.step(30 * 60);
    assert_eq!((railway.world.routes(), railway.train("a").speed), (vec![], 0.0));

    railway.attempt_as(&ann, json!({ "type": "resumeAutopilot", "train": "a" })).unwrap();
    assert_eq!(railway.train("a").driver, None);
    railway.assert_runs(2, 5);
    railway.command(json!({ "type": "stopAll" }));
    railway.step(3_000);
    assert_eq!((railway.autopilot("a").status, railway.train("a").speed), (AutopilotStatus::Suspended, 0.0));
}

#[test]
fn only_a_dispatcher_sends_a_schedule_on_after_stop_all_even_across_a_restart() {
    let (mut railway, mut store) = (Railway::new(&Plan::fork(), &[heavy("a", "main", 60.0)]), MemoryStore::default());
    let (driver, resume) = (actor("one", Role::Driver), json!({ "type": "resumeAutopilot", "train": "a" }));
    railway.send("a", &["branch", "s1"]);
    railway.command(json!({ "type": "stopAll" }));
    railway = Railway { world: store.reload(railway.world.take_changes()) };
    assert_eq!(railway.attempt_as(&driver, resume.clone()).unwrap_err().code, Code::Forbidden);
    railway.attempt_as(&actor("two", Role::Dispatcher), resume.clone()).unwrap();
    railway.attempt_as(&driver, json!({ "type": "stop", "train": "a" })).unwrap();
    railway.attempt_as(&driver, resume).unwrap();
    railway.ride_to_the_end("a", 30.0);
}

#[test]
fn it_goes_on_after_a_restart_at_any_moment_with_no_jolt() {
    let (mut railway, mut store) = (Railway::new(&Plan::fork(), &[heavy("a", "main", 60.0)]), MemoryStore::default());
    railway.send("a", &["branch", "s1"]);
    for _ in 0..25 {
        railway.step(97);
        let mut restarted = Railway { world: store.reload(railway.world.take_changes()) };
        restarted.ride_to_the_end("a", 30.0);
        assert_eq!(restarted.autopilot("a").arrivals, 2);
        restarted.assert_finished("a", "s1");
    }
}

#[test]
fn a_document_has_what_is_left_of_a_schedule() {
    let mut railway = Railway::new(&Plan::fork(), &[heavy("a", "s1", 60.0)]);
    railway.send("a", &["branch", "main"]);
    while railway.autopilot("a").next == 0 {
        railway.step(30);
    }
    let mut copy = railway.copy();
    copy.ride_to_the_end("a", 30.0);
    copy.assert_finished("a", "main");
    assert_eq!(copy.autopilot("a").arrivals, 2);
}

#[test]
fn uncoupling_suspends_a_schedule_and_keeps_it() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 100.0, 3)]);
    railway.send("a", &["east"]);
    railway.uncouple("a", "a2", "cut");
    assert_eq!((railway.autopilot("a").status, railway.train("cut").autopilot), (AutopilotStatus::Suspended, None));
    railway.command(json!({ "type": "resumeAutopilot", "train": "a" }));
    railway.step(30 * 120);
    railway.assert_finished("a", "east");
}

#[test]
fn a_train_that_is_running_the_wrong_way_stops_first() {
    for reverse in [true, false] {
        let mut railway = Railway::new(&single_line(&[]), &[heavy("a", "last", 300.0)]);
        railway.throttle("a", -10.0);
        railway.step(30 * 20);
        railway.command(schedule("a", &["east"], json!({ "reverse": reverse })));
        railway.ride_to_the_end("a", 30.0);
        railway.assert_finished("a", "east");
    }
}

#[test]
fn the_end_that_leads_is_stored_even_if_nothing_else_changes() {
    let mut railway = Railway::new(&Plan::line(300.0), &[train("a", "s1", 30.0, 1)]);
    let stops = json!([{ "edge": "s1", "dwell": 600 }, { "edge": "s1", "ess": 280 }]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": stops, "reverse": false }));
    railway.step(3_000);
    assert_eq!(railway.autopilot("a").status, AutopilotStatus::Dwelling);
    // It has come in backwards, and so changes ends where it stands.
    let (mut saved, mut store) = (railway.world.saved(), MemoryStore::default());
    let backwards = with(json!(saved.railway.trains[0].1.autopilot), json!({ "isBackwards": true }));
    saved.railway.trains[0].1.autopilot = serde_json::from_value(backwards).unwrap();
    railway.world = highball_sim::World::rebuild(saved).unwrap();
    store.commit(railway.world.take_changes());

    railway.step(30);
    store.commit(railway.world.take_changes());
    assert_eq!(json!(store.load().railway.trains[0].1.autopilot)["isBackwards"], false);
    assert_eq!(store.load().state_hash(), railway.world.state_hash());
}
