//! A dispatcher's orders, to trains that drive themselves and to members.

use highball_protocol::{
    Code, Event, Role,
    signalling::{AutopilotStatus, Order, OrderStatus},
};
use highball_tests::track::{facing_a, train, with};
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
