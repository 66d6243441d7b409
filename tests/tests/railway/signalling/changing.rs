//! A schedule that is changed while its train runs.

use highball_protocol::{Code, signalling::AutopilotStatus};
use highball_tests::track::{Plan, train, with};
use serde_json::{Value, json};

use super::schedule;
use crate::Railway;

fn change(stops: &[&str]) -> Value {
    schedule("a", stops, json!({ "type": "changeSchedule" }))
}

fn timed(kind: &str, times: [&str; 2]) -> Value {
    let stops = json!([{ "edge": "w", "departure": times[0] }, { "edge": "y", "departure": times[1] }]);
    json!({ "type": kind, "train": "a", "stops": stops, "repeat": true, "every": 60 })
}

fn line() -> Railway {
    let plan = Plan::chain(&["w", "x", "y", "z", "e"].map(|edge| (edge, 200.0)));
    let clock = json!({ "clock": { "time": "08:00", "rate": 6 } });
    Railway::load(&with(plan.document(&[train("a", "w", 106.0, 1)]), clock)).unwrap()
}

/// It has called at `w` and `x`, and makes for `z`.
fn under_way() -> Railway {
    let mut railway = line();
    railway.send("a", &["w", "x", "z", "e"]);
    while railway.autopilot("a").next < 2 {
        railway.step(30);
    }
    railway.step(30 * 3);
    railway
}

#[test]
fn a_train_goes_on_from_where_it_is_whatever_stops_come_and_go() {
    let cases: [(&[&str], u32); 5] = [
        (&["x", "z", "e"], 1),
        (&["y", "w", "x", "z"], 3),
        (&["w", "x", "e"], 2),
        (&["w", "x", "y", "e"], 2),
        (&["z", "w", "x", "z", "e"], 3),
    ];
    for (stops, next) in cases {
        let mut railway = under_way();
        let mut passed = railway.xs("a")[0];
        railway.command(change(stops));
        assert_eq!((railway.autopilot("a").next, railway.autopilot("a").arrivals), (next, 2), "{stops:?}");
        for _ in 0..40 {
            railway.step(30 * 5);
            assert!(railway.xs("a")[0] >= std::mem::replace(&mut passed, railway.xs("a")[0]), "{stops:?} sent it back");
        }
        railway.assert_finished("a", stops[stops.len() - 1]);
    }
}

#[test]
fn a_train_at_a_stop_takes_its_new_time_in_the_same_round() {
    let mut railway = line();
    railway.command(timed("autopilot", ["08:10", "08:30"]));
    railway.step(30 * 20);
    railway.command(timed("changeSchedule", ["08:20", "08:30"]));
    railway.step(30 * 100);
    assert_eq!(railway.autopilot("a").due, Some(8.0 * 3_600.0 + 1_200.0));

    railway.command(timed("changeSchedule", ["08:01", "08:30"]));
    railway.step(30 * 5);
    let state = railway.autopilot("a");
    assert_eq!((state.status, state.late.map(|late| (late / 60.0).floor())), (AutopilotStatus::Running, Some(11.0)));

    railway.command(timed("changeSchedule", ["08:01", "08:40"]));
    railway.step(30 * 90);
    assert_eq!(railway.autopilot("a").due, Some(8.0 * 3_600.0 + 2_400.0));
}

#[test]
fn a_change_sets_no_train_going_that_was_stopped_or_had_finished() {
    let mut railway = under_way();
    railway.command(json!({ "type": "stopAll" }));
    railway.command(change(&["w", "x", "z"]));
    assert_eq!(railway.autopilot("a").status, AutopilotStatus::Suspended);
    railway.command(json!({ "type": "resumeAutopilot", "train": "a" }));
    railway.step(30 * 120);
    railway.assert_finished("a", "z");

    railway.command(change(&["w", "x", "z", "e"]));
    assert_eq!((railway.autopilot("a").status, railway.autopilot("a").next), (AutopilotStatus::Suspended, 3));
}

#[test]
fn a_change_that_cannot_be_run_names_its_stop() {
    assert_eq!(line().refusal(change(&["x"])), Code::NoSchedule);
    let mut railway = under_way();
    assert_eq!(railway.refusal(change(&[])), Code::BadField);
    let problem = railway.attempt(with(change(&["w", "x", "z", "y"]), json!({ "reverse": false }))).unwrap_err();
    assert_eq!((problem.code, problem.path.as_deref()), (Code::NoWay, Some("stops[3]")));
}
