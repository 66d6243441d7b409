//! Routes that a dispatcher sets.

use highball_protocol::{Code, Event, state::Obstacle};
use highball_tests::track::{End, Plan, facing_a, train, with};
use serde_json::{Value, json};

use super::single_line;
use crate::{MemoryStore, Railway, state};

fn route(id: &str, from: &str, to: &str) -> Value {
    json!({ "type": "setRoute", "route": id, "from": { "edge": from }, "to": { "edge": to } })
}

impl Railway {
    /// The edges that the routes hold.
    fn held(&self) -> String {
        Vec::from_iter(self.world.routes().into_iter().flat_map(|route| route.parts).map(|part| part.edge)).join(" ")
    }
}

#[test]
fn a_route_sets_and_locks_its_switches_and_frees_each_behind_the_tail() {
    let mut railway =
        Railway::new(&single_line(&[150.0]), &[train("a", "l0", 300.0, 2), train("b", "p0Main", 50.0, 1)]);
    railway.command(json!({ "type": "setRoute", "train": "a", "to": { "edge": "last" } }));
    assert_eq!((railway.switch("p0W"), railway.switch("p0E")), (1, 1), "it goes round b");
    assert_eq!(railway.toggle("p0W").unwrap_err().code, Code::SwitchReserved);
    railway.push("a", 150.0);
    assert_eq!(railway.toggle("p0W").unwrap_err().code, Code::SwitchOccupied);
    railway.push("a", 30.0);
    railway.toggle("p0W").unwrap();

    let mut railway = Railway { world: MemoryStore::default().reload(railway.world.take_changes()) };
    railway.push("b", 500.0);
    railway.assert_blocked("b", Obstacle::Switch, "p0E.Switch");
    railway.push("b", -30.0);
    assert_eq!(railway.toggle("p0E").unwrap_err().code, Code::SwitchReserved);
    railway.push("a", 300.0);
    assert_eq!(railway.held(), "");
    railway.toggle("p0E").unwrap();
}

#[test]
fn a_route_that_starts_on_a_locked_switch_does_not_move_it() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    railway.command(json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": true }));
    assert_eq!(railway.refusal(route("r", "t1.1", "branch")), Code::NoWay);
    railway.command(route("r", "t1.0", "main"));
    assert_eq!(railway.switch("t1"), 0);
}

#[test]
fn no_route_reverses_through_a_frog_or_turns_at_a_crossing() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    assert_eq!(railway.refusal(route("r", "main", "branch")), Code::NoWay);

    let mut plan = Plan::default();
    let start = plan.straight("in", &End::default(), 100.0);
    for (name, end) in ["out", "left", "right"].into_iter().zip(plan.crossing("x", &start)) {
        plan.straight(name, &end, 100.0);
    }
    let mut railway = Railway::new(&plan, &[]);
    assert_eq!(railway.refusal(route("r", "in", "left")), Code::NoWay);
    railway.command(route("first", "in", "out"));
    let problem = railway.attempt(route("second", "left", "right")).unwrap_err();
    assert_eq!((problem.code, problem.obj_id.as_deref()), (Code::RouteConflict, Some("first")));
}

#[test]
fn a_conflict_names_the_train_in_the_way() {
    let mut railway = Railway::new(&single_line(&[]), &[facing_a(train("b", "last", 100.0, 1))]);
    let problem = railway.attempt(route("r", "west", "east")).unwrap_err();
    assert_eq!((problem.code, problem.obj_id.as_deref()), (Code::RouteConflict, Some("b")));
}

#[test]
fn cancelling_keeps_what_a_moving_train_needs_to_stop_in() {
    let heavy = with(train("a", "west", 30.0, 1), json!({ "braking": 1 }));
    let mut railway = Railway::new(&single_line(&[150.0, 150.0]), &[heavy]);
    railway.command(route("r", "l0", "east"));
    railway.throttle("a", 20.0);
    while railway.xs("a")[0] < 520.0 {
        railway.step(1);
    }
    railway.command(json!({ "type": "cancelRoute", "route": "r" }));
    assert_eq!(railway.held(), "l0 p0W.0 p0Main");
    assert_eq!(railway.toggle("p0W").unwrap_err().code, Code::SwitchReserved);
    railway.toggle("p0E").unwrap();
    railway.command(json!({ "type": "stop", "train": "a" }));
    railway.step(30);
    railway.toggle("p0W").unwrap();
    assert_eq!(railway.refusal(json!({ "type": "cancelRoute", "route": "r" })), Code::UnknownRoute);
}

#[test]
fn removing_track_inside_a_reservation_frees_what_lies_beyond() {
    let mut railway = Railway::new(&single_line(&[150.0]), &[]);
    railway.command(route("r", "l0", "last"));
    railway.command(json!({ "type": "removePiece", "piece": "p0Main" }));
    assert_eq!(railway.held(), "l0 p0W.0");
    railway.toggle("p0E").unwrap();
    railway.command(json!({ "type": "removePiece", "piece": "l0" }));
    assert!(railway.events().contains(&Event::RouteEnded { route: "r".to_owned() }));
    railway.toggle("p0W").unwrap();
}

#[test]
fn removing_track_that_a_train_has_reserved_frees_that_too_and_it_goes_on_after_an_undo() {
    let trains = [train("a", "west", 100.0, 2), facing_a(train("b", "east", 100.0, 2))];
    let mut railway = Railway::new(&single_line(&[150.0, 150.0]), &trains);
    railway.shuttle("a", &["east", "west"]);
    railway.shuttle("b", &["west", "east"]);
    railway.step(30 * 20);
    railway.command(json!({ "type": "removePiece", "piece": "l1" }));
    railway.step(30 * 120);
    assert_eq!(railway.autopilot("a").detail.unwrap(), "a has no way to east");
    assert!(railway.world.switch_statuses().iter().all(|switch| switch.reserved_for.is_none()));
    railway.command(json!({ "type": "undo" }));
    railway.assert_runs(2, 6);
}

#[test]
fn a_train_that_drives_itself_waits_for_a_route() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 30.0, 1)]);
    railway.command(route("r", "last", "east"));
    railway.send("a", &["east"]);
    railway.step(30 * 60);
    assert_eq!(railway.autopilot("a").detail.unwrap(), "the route r is in the way");
    railway.command(json!({ "type": "cancelRoute", "route": "r" }));
    railway.step(30 * 60);
    railway.assert_finished("a", "east");
}

#[test]
fn a_train_that_is_given_a_schedule_does_not_wait_for_its_own_route() {
    let own = json!({ "type": "setRoute", "train": "a", "to": { "edge": "east" } });
    for head_start in [0.0, 50.0] {
        let mut railway = Railway::new(&single_line(&[150.0]), &[train("a", "west", 100.0, 1)]);
        railway.command(own.clone());
        railway.push("a", head_start);
        railway.send("a", &["east"]);
        assert_eq!(railway.refusal(own.clone()), Code::RouteConflict);
        railway.step(30 * 180);
        railway.assert_finished("a", "east");
    }
}

#[test]
fn a_route_stays_with_a_train_that_slips_its_coaches() {
    let mut railway = Railway::new(&single_line(&[150.0]), &[train("a", "l0", 300.0, 2)]);
    railway.command(json!({ "type": "setRoute", "train": "a", "to": { "edge": "last" } }));
    railway.throttle("a", 10.0);
    railway.step(30 * 6);
    railway.uncouple("a", "a1", "cut");
    assert_eq!(railway.toggle("p0W").unwrap_err().code, Code::SwitchReserved);
    railway.step(30 * 60);
    assert_eq!(railway.held(), "");
}

#[test]
fn a_long_route_is_not_sent_again_for_every_piece() {
    let (mut plan, mut end) = (Plan::default(), End::default());
    for index in 0..1_000 {
        end = plan.straight(&format!("s{index}"), &end, 5.0);
    }
    let mut railway = Railway::new(&plan, &[train("a", "s5", 1.0, 1)]);
    railway.command(json!({ "type": "setRoute", "train": "a", "to": { "edge": "s999" } }));
    railway.push("a", 4_970.0);
    let parts = |event| if let Event::RouteChanged { route } = event { route.parts.len() } else { 0 };
    assert!((1_000..40_000).contains(&railway.events().into_iter().map(parts).sum::<usize>()));
    assert_eq!(railway.held(), "");
}

#[test]
fn a_queued_route_is_set_when_its_track_is_free_also_after_a_restart() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    let queue = |id, from, to| with(route(id, from, to), json!({ "type": "queueRoute" }));
    let queued =
        |railway: &Railway| Vec::from_iter(state(railway).queued_routes.into_iter().map(|it| (it.id, it.waits_for)));
    railway.command(queue("first", "s1", "main"));
    railway.command(queue("second", "branch", "s1"));
    assert_eq!(queued(&railway), [("second".to_owned(), Some("first".to_owned()))]);
    assert_eq!(railway.refusal(queue("never", "main", "branch")), Code::NoWay);

    let reloaded = Railway { world: MemoryStore::default().reload(railway.world.take_changes()) };
    for mut railway in [railway.copy(), reloaded] {
        railway.command(json!({ "type": "cancelRoute", "route": "first" }));
        railway.step(30);
        assert_eq!((queued(&railway), railway.held(), railway.switch("t1")), (vec![], "branch t1.1 s1".to_owned(), 1));
    }
}
