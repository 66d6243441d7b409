//! A dispatcher's orders, to trains that drive themselves and to members.

use highball_protocol::{
    Code, Event, Role,
    signalling::{AutopilotStatus, Order, OrderStatus},
};
use highball_tests::track::{Plan, facing_a, train, with};
use serde_json::{Value, json};

use super::single_line;
use crate::{MemoryStore, Railway, actor, state};

fn order(train: &str, fields: Value) -> Value {
    with(json!({ "type": "giveOrder", "train": train }), fields)
}

impl Railway {
    fn order_of(&self, train: &str) -> Option<Order> {
        state(self).orders.into_iter().find(|order| order.train == train)
    }
}

#[test]
fn a_train_stops_at_its_limit_and_stays_there_over_a_restart() {
    let mut railway = Railway::new(&single_line(&[150.0]), &[train("a", "west", 100.0, 2)]);
    railway.send("a", &["east"]);
    railway.command(order("a", json!({ "to": { "edge": "p0Side", "ess": 100 } })));
    railway.step(30 * 120);
    let given = railway.order_of("a").unwrap();
    assert_eq!((given.status, given.acknowledged), (OrderStatus::AtLimit, true));
    assert_eq!((railway.edges("a"), railway.axles("a")[0].ess.round()), (vec!["p0Side".to_owned()], 98.0));

    let reloaded = Railway { world: MemoryStore::default().reload(railway.world.take_changes()) };
    for mut railway in [railway.copy(), reloaded] {
        railway.step(30 * 120);
        assert_eq!((railway.edges("a"), railway.order_of("a")), (vec!["p0Side".to_owned()], Some(given.clone())));
        railway.command(json!({ "type": "cancelOrder", "train": "a" }));
        railway.step(30 * 120);
        railway.assert_finished("a", "east");
    }
}

#[test]
fn an_order_to_wait_ends_when_the_other_train_has_come() {
    let trains = [train("a", "west", 100.0, 2), facing_a(train("b", "east", 100.0, 2))];
    let mut railway = Railway::new(&single_line(&[150.0, 150.0]), &trains);
    railway.send("a", &["east"]);
    railway.command(order("a", json!({ "to": { "edge": "p0Side", "ess": 120 }, "waitFor": "b" })));
    railway.step(30 * 300);
    let waiting = railway.autopilot("a");
    assert_eq!(
        (waiting.status, waiting.detail.unwrap()),
        (AutopilotStatus::Waiting, "order 1 holds it here for b".into())
    );

    railway.send("b", &["west"]);
    railway.step(30 * 300);
    assert!(railway.events().contains(&Event::OrderEnded { number: 1, train: "a".into(), fulfilled: true }));
    railway.assert_finished("a", "east");
    railway.assert_finished("b", "west");
}

#[test]
fn a_crew_acknowledges_only_the_order_that_holds_and_is_seen_to_overrun() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 100.0, 1)]);
    let acknowledge = |number: u32| json!({ "type": "acknowledgeOrder", "train": "a", "number": number });
    assert_eq!(railway.refusal(acknowledge(1)), Code::NoOrder);
    assert_eq!(railway.refusal(order("a", json!({ "waitFor": "nobody" }))), Code::UnknownTrain);
    railway.command(order("a", json!({ "to": { "edge": "east" } })));
    railway.command(order("a", json!({ "to": { "edge": "last", "ess": 50 } })));
    assert_eq!(railway.refusal(acknowledge(1)), Code::NoOrder);
    assert!(!railway.order_of("a").unwrap().acknowledged);
    railway.attempt_as(&actor("crew", Role::Driver), acknowledge(2)).unwrap();
    assert!(railway.order_of("a").unwrap().acknowledged);

    for (metres, status) in [(100.0, OrderStatus::Running), (90.0, OrderStatus::AtLimit), (20.0, OrderStatus::Overrun)]
    {
        railway.push("a", metres);
        assert_eq!(railway.order_of("a").unwrap().status, status);
    }
}

#[test]
fn an_order_stays_with_its_engine_and_goes_with_its_train() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 100.0, 3)]);
    railway.command(order("a", json!({})));
    railway.command(json!({ "type": "uncouple", "train": "a", "after": "a1", "newTrain": "wagons" }));
    assert_eq!((railway.order_of("a").map(|it| it.number), railway.order_of("wagons")), (Some(1), None));
    railway.command(json!({ "type": "removeTrain", "train": "a" }));
    assert_eq!(state(&railway).orders, []);
}

#[test]
fn a_limit_within_the_braking_distance_is_kept_and_so_is_one_that_a_restart_finds_a_train_braking_for() {
    let plan = Plan::circle(400.0);
    let edge = plan.pieces[0]["objId"].as_str().unwrap();
    for ahead in [20.0, 80.0] {
        let mut railway = Railway::new(&plan, &[train("a", edge, 20.0, 1)]);
        let stops = json!([{ "edge": edge, "ess": 300 }]);
        railway.command(json!({ "type": "autopilot", "train": "a", "stops": stops, "repeat": true, "reverse": false }));
        railway.step(30 * 5);
        let limit = railway.axles("a")[0].ess + ahead;
        railway.command(order("a", json!({ "to": { "edge": edge, "ess": limit } })));
        railway.step(30);
        railway.world = MemoryStore::default().reload(railway.world.take_changes());
        railway.step(30 * 200);
        assert_eq!((railway.autopilot("a").arrivals, (limit - railway.axles("a")[0].ess).round()), (0, 2.0));
        assert_eq!(railway.order_of("a").unwrap().status, OrderStatus::AtLimit);
    }
}

#[test]
fn coupling_ends_a_wait_for_the_other_train_and_a_restart_keeps_an_order_with_its_engine() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 100.0, 1), train("b", "west", 88.0, 1)]);
    railway.command(order("a", json!({ "waitFor": "b" })));
    railway.couple("a", "rear");
    assert_eq!(state(&railway.copy()).orders, []);

    railway.uncouple("a", "a1", "b");
    railway.command(order("b", json!({})));
    railway.couple("a", "rear");
    let mut railway = railway.copy();
    railway.uncouple("a", "a1", "b");
    assert_eq!((railway.order_of("a"), railway.order_of("b").map(|it| it.number)), (None, Some(2)));
}

#[test]
fn a_member_who_was_to_stay_and_moves_on_has_overrun() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 100.0, 1)]);
    railway.command(json!({ "type": "setSignalRule", "rule": "brake" }));
    railway.throttle("a", 10.0);
    railway.step(60);
    railway.command(order("a", json!({})));
    for (speed, status) in [(0.0, OrderStatus::AtLimit), (10.0, OrderStatus::Overrun)] {
        railway.throttle("a", speed);
        railway.step(30 * 5);
        assert_eq!((railway.order_of("a").unwrap().status, railway.train("a").throttle), (status, 0.0));
    }
}

#[test]
fn a_limit_close_by_is_still_run_up_to() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 100.0, 1)]);
    railway.command(order("a", json!({ "to": { "edge": "west", "ess": 120 } })));
    railway.step(30);
    railway.send("a", &["east"]);
    railway.step(30 * 60);
    assert_eq!(railway.axles("a")[0].ess.round(), 118.0);
}

#[test]
fn a_documents_odd_orders_do_no_harm() {
    let trains = [("a", 50.0), ("b", 100.0), ("c", 150.0)].map(|(id, ess)| train(id, "west", ess, 1));
    let limit = json!({ "edge": "last", "ess": 9, "isAtoB": true, "position": [0, 0, 0] });
    let odd = json!({ "number": u32::MAX, "train": "b", "to": { "edge": "last", "ess": -1e300 }, "limit": limit });
    let orders = json!({ "orders": [{ "number": 1, "train": "a" }, odd] });
    let mut railway = Railway::load(&with(single_line(&[]).document(&trains), orders)).unwrap();
    railway.command(json!({ "type": "insertTurnout", "edge": "last", "ess": 200, "side": "left" }));
    railway.command(order("c", json!({})));
    assert_eq!(railway.copy().order_of("c").unwrap().number, 2);
}
