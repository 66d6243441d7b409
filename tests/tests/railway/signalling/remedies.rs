//! What a train that cannot get on proposes, and that doing so frees it.

use highball_protocol::signalling::{AutopilotStatus, Remedy, RemedyKind};
use highball_tests::track::{facing_a, train};
use serde_json::{Value, json};

use super::{schedule, single_line};
use crate::Railway;

impl Railway {
    /// Of the train `a`, once everything has come to rest.
    #[track_caller]
    fn remedy(&mut self, status: AutopilotStatus, kind: RemedyKind, subject: &str) -> Remedy {
        self.step(30 * 400);
        let stuck = self.autopilot("a");
        let remedy = stuck.remedy.unwrap_or_else(|| panic!("no remedy:\n{}", self.doings()));
        assert_eq!((stuck.status, remedy.kind, remedy.subject.as_str()), (status, kind, subject));
        assert!(!self.world.is_moving());
        remedy
    }

    /// So that neither can arrive unless they pass.
    fn send_to_far_ends(&mut self) {
        for (train, edge, ess) in [("a", "east", 249), ("b", "west", 1)] {
            self.command(json!({ "type": "autopilot", "train": train, "stops": [{ "edge": edge, "ess": ess }] }));
        }
    }

    #[track_caller]
    fn assert_frees(&mut self, command: Value) {
        self.command(command);
        self.step(30 * 400);
        self.assert_finished("a", "east");
    }
}

#[test]
fn a_parked_train_is_to_be_moved_into_a_loop() {
    let mut railway = Railway::new(&single_line(&[150.0]), &[train("a", "west", 100.0, 2), train("b", "l0", 300.0, 2)]);
    railway.send("a", &["east"]);
    let to = railway.remedy(AutopilotStatus::Waiting, RemedyKind::MoveTrain, "b").to.unwrap();
    assert!(to.edge.starts_with("p0"), "{to:?}");
    railway.assert_frees(json!({ "type": "autopilot", "train": "b", "stops": [{ "edge": to.edge, "ess": to.ess }] }));
}

#[test]
fn a_locked_switch_is_to_be_unlocked() {
    let trains = [train("a", "west", 100.0, 2), facing_a(train("b", "east", 100.0, 2))];
    let mut railway = Railway::new(&single_line(&[150.0]), &trains);
    let lock =
        |piece: &str, locked| json!({ "type": "lockSwitch", "switch": format!("{piece}.Switch"), "locked": locked });
    railway.command(lock("p0W", true));
    railway.command(lock("p0E", true));
    railway.send_to_far_ends();
    railway.step(30 * 400);
    let remedy = railway.autopilot("a").remedy.unwrap();
    assert_eq!((remedy.kind, remedy.trains), (RemedyKind::UnlockSwitch, vec!["a".to_owned(), "b".to_owned()]));
    railway.assert_frees(lock(remedy.subject.trim_end_matches(".Switch"), false));
}

#[test]
fn of_two_head_on_that_may_not_reverse_one_is_to_be_allowed_to() {
    let trains = [train("a", "last", 100.0, 2), facing_a(train("b", "last", 200.0, 2))];
    let mut railway = Railway::new(&single_line(&[150.0]), &trains);
    railway.command(schedule("a", &["east"], json!({ "reverse": false })));
    railway.command(schedule("b", &["west"], json!({ "reverse": false })));
    railway.remedy(AutopilotStatus::Deadlocked, RemedyKind::AllowReversing, "b");
    railway.assert_frees(schedule("b", &["west"], json!({})));
}

#[test]
fn with_no_room_a_train_is_to_be_taken_off() {
    let mut railway =
        Railway::new(&single_line(&[]), &[train("a", "west", 200.0, 1), facing_a(train("b", "east", 50.0, 1))]);
    railway.send_to_far_ends();
    railway.remedy(AutopilotStatus::Deadlocked, RemedyKind::RemoveTrain, "b");
    railway.assert_frees(json!({ "type": "removeTrain", "train": "b" }));
}

#[test]
fn a_route_or_an_order_is_to_be_cancelled() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 100.0, 1)]);
    let (from, to) = (json!({ "edge": "last", "ess": 300 }), json!({ "edge": "last", "ess": 200 }));
    railway.command(json!({ "type": "setRoute", "route": "r", "from": from, "to": to }));
    railway.send("a", &["east"]);
    railway.remedy(AutopilotStatus::Waiting, RemedyKind::CancelRoute, "r");
    railway.assert_frees(json!({ "type": "cancelRoute", "route": "r" }));

    let mut railway = Railway::new(&single_line(&[150.0]), &[train("a", "west", 100.0, 1), train("b", "l0", 300.0, 1)]);
    railway.command(json!({ "type": "giveOrder", "train": "b" }));
    railway.send("b", &["p0Side"]);
    railway.send("a", &["east"]);
    railway.remedy(AutopilotStatus::Waiting, RemedyKind::CancelOrder, "b");
    railway.assert_frees(json!({ "type": "cancelOrder", "train": "b" }));
}

#[test]
fn a_train_that_is_shut_out_by_one_that_keeps_running_says_so() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 100.0, 1), train("b", "east", 50.0, 1)]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": [{ "edge": "east", "ess": 249 }] }));
    let stops = json!([{ "edge": "east", "ess": 249 }, { "edge": "east", "ess": 236 }]);
    railway.command(json!({ "type": "autopilot", "train": "b", "stops": stops, "repeat": true }));
    railway.step(30 * 600);
    let (stuck, before) = (railway.autopilot("a"), railway.autopilot("b").arrivals);
    assert_eq!(
        (stuck.status, stuck.remedy.map(|it| it.subject)),
        (AutopilotStatus::Deadlocked, Some("b".into())),
        "{}",
        railway.doings()
    );
    railway.step(30 * 120);
    assert!(railway.autopilot("b").arrivals > before, "{}", railway.doings());
}
