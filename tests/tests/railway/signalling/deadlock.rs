//! The ways in which trains get into each other's way for good in other games.

use std::f64::consts::PI;

use highball_protocol::signalling::AutopilotStatus;
use highball_tests::track::{End, Plan, facing_a, train};
use serde_json::json;

use super::{schedule, single_line};
use crate::Railway;

/// With no signals, and with those that one command places.
fn both_ways(railway: impl Fn() -> Railway, check: impl Fn(&mut Railway)) {
    for has_signals in [false, true] {
        let mut railway = railway();
        if has_signals {
            railway.command(json!({ "type": "placeSignals" }));
        }
        check(&mut railway);
    }
}

impl Railway {
    /// Nobody ever waits on these edges.
    #[track_caller]
    fn assert_never_waits_on(&mut self, trains: &[&str], is_forbidden: impl Fn(&str) -> bool) {
        for _ in 0..1_800 {
            self.step(30);
            for train in trains.iter().filter(|train| self.autopilot(train).status == AutopilotStatus::Waiting) {
                assert!(!self.edges(train).iter().any(|edge| is_forbidden(edge)), "{}", self.doings());
            }
        }
    }
}

#[test]
fn opposing_trains_cross_at_a_loop_and_never_meet_on_the_single_line() {
    let trains = [train("a", "west", 100.0, 4), facing_a(train("b", "east", 100.0, 4))];
    both_ways(
        || Railway::new(&single_line(&[150.0, 150.0]), &trains),
        |railway| {
            railway.shuttle("a", &["east", "west"]);
            railway.shuttle("b", &["west", "l1", "east"]);
            railway.assert_never_waits_on(&["a", "b"], |edge| edge == "l1");
            railway.assert_runs(6, 5);
        },
    );
}

#[test]
fn a_loop_never_fills_with_trains_of_one_direction() {
    let east = ["west", "p0Main", "p1Main"].map(|edge| train(&format!("e-{edge}-"), edge, 100.0, 3));
    let west = ["east", "p2Side"].map(|edge| facing_a(train(&format!("w-{edge}-"), edge, 50.0, 3)));
    both_ways(
        || Railway::new(&single_line(&[150.0; 3]), &[&east[..], &west].concat()),
        |railway| {
            east.iter().for_each(|train| railway.shuttle(train["id"].as_str().unwrap(), &["east", "west"]));
            west.iter().for_each(|train| railway.shuttle(train["id"].as_str().unwrap(), &["west", "east"]));
            railway.assert_runs(6, 10);
        },
    );
}

#[test]
fn a_train_does_not_wait_in_a_loop_too_short_for_it() {
    let trains = [train("a", "west", 220.0, 16), facing_a(train("b", "east", 30.0, 16))];
    both_ways(
        || Railway::new(&single_line(&[20.0, 250.0, 20.0]), &trains),
        |railway| {
            railway.shuttle("a", &["east", "west"]);
            railway.shuttle("b", &["west", "east"]);
            railway.assert_never_waits_on(&["a", "b"], |edge| edge == "l1" || edge == "l2");
            railway.assert_runs(4, 8);
        },
    );
}

#[test]
fn trains_that_reach_a_merge_together_take_turns() {
    let mut plan = Plan::default();
    let end = plan.passing_loop("p", &End::default(), 200.0);
    let end = plan.curve("east", &end, 100.0, PI);
    let end = plan.straight("back", &end, 320.0);
    let end = plan.curve("west", &end, 100.0, PI);
    plan.join(&end, "pW.A");
    let trains = [
        train("a", "pMain", 150.0, 3),
        train("b", "pSide", 150.0, 3),
        train("c", "back", 150.0, 3),
        train("d", "back", 60.0, 3),
    ];
    both_ways(
        || Railway::new(&plan, &trains),
        |railway| {
            for (train, platform) in [("a", "pMain"), ("b", "pSide"), ("c", "pSide"), ("d", "pMain")] {
                railway.command(schedule(train, &["back", platform], json!({ "repeat": true, "reverse": false })));
            }
            railway.assert_runs(10, 3);
            let arrivals = ["a", "b", "c", "d"].map(|train| railway.autopilot(train).arrivals);
            assert!(arrivals.iter().all(|&count| count * 3 > arrivals.iter().max().unwrap() * 2), "{arrivals:?}");
        },
    );
}

#[test]
fn of_two_that_are_put_head_on_one_backs_into_a_loop() {
    let trains = [train("a", "l1", 100.0, 3), facing_a(train("b", "l1", 200.0, 3))];
    both_ways(
        || Railway::new(&single_line(&[150.0, 150.0]), &trains),
        |railway| {
            railway.shuttle("a", &["east", "west"]);
            railway.shuttle("b", &["west", "east"]);
            railway.assert_runs(3, 5);
        },
    );
}

#[test]
fn a_true_deadlock_is_named_and_ends_when_a_loop_is_built() {
    let mut railway =
        Railway::new(&single_line(&[]), &[train("a", "west", 200.0, 1), facing_a(train("b", "east", 50.0, 1))]);
    for (train, edge, ess) in [("a", "east", 249), ("b", "west", 1)] {
        railway.command(json!({ "type": "autopilot", "train": train, "stops": [{ "edge": edge, "ess": ess }] }));
    }
    railway.step(30 * 300);
    let stuck = railway.autopilot("a");
    assert_eq!(
        (stuck.status, railway.autopilot("b").status),
        (AutopilotStatus::Deadlocked, AutopilotStatus::Deadlocked)
    );
    assert_eq!(stuck.detail.unwrap(), "a waits for b, which waits for a; none can make way");
    assert!(!railway.world.is_moving());

    railway.command(json!({ "type": "insertTurnout", "edge": "last", "ess": 200, "side": "left", "objId": "t" }));
    railway.lay("t.B1", "siding", &[json!({ "shape": "straight", "length": 60 })]);
    railway.step(30 * 600);
    railway.assert_finished("a", "east");
    assert_eq!(railway.autopilot("b").status, AutopilotStatus::Finished);
}

/// `west` and `east`, with a line between them from which one short `spur` branches.
fn line_with_spur(spur: f64) -> Plan {
    let mut plan = Plan::default();
    let end = plan.straight("west", &End::default(), 200.0);
    let [main, branch] = plan.turnout("t", &end, "Left");
    plan.straight("spur", &branch, spur);
    let end = plan.straight("line", &main, 100.0);
    plan.straight("east", &end, 200.0);
    plan
}

#[test]
fn four_trains_get_past_each_other_by_a_spur_that_holds_one() {
    let trains = [("a", "west", 60.0), ("b", "west", 150.0), ("c", "east", 60.0), ("d", "east", 150.0)];
    both_ways(
        || Railway::new(&line_with_spur(40.0), &trains.map(|(id, edge, ess)| train(id, edge, ess, 2))),
        |railway| {
            railway.world.check_invariants();
            for (id, ..) in trains {
                let stops = json!([{ "edge": "east", "ess": 199 }, { "edge": "west", "ess": 1 }]);
                railway.command(json!({ "type": "autopilot", "train": id, "stops": stops, "repeat": true }));
            }
            railway.assert_runs(3, 15);
        },
    );
}

#[test]
fn shuttles_between_the_same_two_dead_ends_share_them_fairly() {
    let trains = [train("a", "west", 100.0, 2), train("b", "east", 100.0, 2)];
    let mut railway = Railway::new(&line_with_spur(80.0), &trains);
    railway.shuttle("a", &["east", "west"]);
    railway.shuttle("b", &["west", "east"]);
    railway.step(30 * 3_600);
    let [a, b] = ["a", "b"].map(|train| railway.autopilot(train).arrivals);
    assert!(a.min(b) >= 30 && a.abs_diff(b) * 4 < a.max(b), "{a} and {b}");
}

#[test]
fn a_train_does_not_wait_for_a_member_who_is_behind_it() {
    let mut railway =
        Railway::new(&single_line(&[]), &[train("a", "last", 100.0, 1), train("member", "west", 20.0, 1)]);
    railway.throttle("member", 30.0);
    railway.step(30 * 11);
    railway.send("a", &["east"]);
    railway.step(15);
    assert_eq!(railway.autopilot("a").status, AutopilotStatus::Running, "{}", railway.doings());
}
