//! Signals: where they stand, what they show, and who obeys them.

use highball_protocol::{Code, Event, signalling::Aspect};
use highball_tests::{
    assert_near,
    track::{Plan, facing_a, train, with},
};
use serde_json::{Value, json};

use super::single_line;
use crate::Railway;

/// `a`, `b` and `c` stand at 200, 500 and 800 on a line of 3 km.
fn blocks(trains: &[Value]) -> Railway {
    let signals = [("a", 200), ("b", 500), ("c", 800)].map(|(id, ess)| json!({ "id": id, "edge": "s1", "ess": ess }));
    Railway::load(&with(Plan::line(3_000.0).document(trains), json!({ "signals": signals }))).unwrap()
}

impl Railway {
    fn aspects(&mut self) -> String {
        self.step(30);
        Vec::from_iter(self.world.signals().iter().map(|signal| signal.aspect.to_string())).join(" ")
    }
}

#[test]
fn aspects_follow_a_train_through_the_blocks() {
    let mut railway = blocks(&[train("t", "s1", 100.0, 2)]);
    for (metres, aspects) in [
        (0.0, "green green green"),
        (200.0, "red green green"),
        (300.0, "yellow red green"),
        (300.0, "green yellow red"),
        (1_000.0, "green green green"),
    ] {
        railway.push("t", metres);
        assert_eq!(railway.aspects(), aspects);
    }
}

#[test]
fn a_route_clears_its_own_signal_and_holds_the_opposing_one() {
    let mut railway = blocks(&[]);
    railway
        .command(json!({ "type": "placeSignal", "signal": { "id": "d", "edge": "s1", "ess": 700, "isAtoB": false } }));
    assert_eq!(railway.aspects(), "green green green yellow");
    railway.command(
        json!({ "type": "setRoute", "from": { "edge": "s1", "ess": 500 }, "to": { "edge": "s1", "ess": 650 } }),
    );
    assert_eq!(railway.aspects(), "green green green red");
}

#[test]
fn a_driver_who_passes_a_red_signal_is_told_or_braked() {
    for (rule, braked) in [("tell", false), ("brake", true)] {
        let mut railway = blocks(&[train("t", "s1", 100.0, 1), train("u", "s1", 790.0, 1)]);
        railway.command(json!({ "type": "setSignalRule", "rule": rule }));
        let ahead = railway.world.ahead("t").unwrap().signal_front.unwrap();
        assert_eq!((ahead.signal.as_str(), ahead.distance, ahead.aspect), ("a", 100.0, Aspect::Yellow));
        railway.throttle("t", 20.0);
        railway.step(30 * 60);
        let passed =
            Vec::from_iter(railway.events().into_iter().filter(|event| matches!(event, Event::SignalPassed { .. })));
        assert_eq!(passed, [Event::SignalPassed { train: "t".to_owned(), signal: "b".to_owned(), braked }]);
        assert_eq!(railway.xs("t")[0] < 560.0, braked);
    }
}

#[test]
fn a_speed_limit_binds_a_driver_only_where_the_layout_brakes() {
    for (rule, speed) in [("tell", 20.0), ("brake", 8.0)] {
        let mut railway = blocks(&[train("t", "s1", 100.0, 1)]);
        railway.command(json!({ "type": "setSignalRule", "rule": rule }));
        railway.command(json!({ "type": "setSpeedLimit", "piece": "s1", "speed": 8 }));
        let mut railway = railway.copy();
        railway.throttle("t", 20.0);
        railway.step(300);
        assert_eq!((railway.train("t").speed, railway.world.ahead("t").unwrap().speed_limit), (speed, Some(8.0)));
    }
}

#[test]
fn a_train_that_drives_itself_waits_at_a_red_signal_and_passes_none() {
    let mut railway = blocks(&[train("t", "s1", 100.0, 1), train("u", "s1", 790.0, 1)]);
    railway.command(json!({ "type": "autopilot", "train": "t", "stops": [{ "edge": "s1", "ess": 2_000 }] }));
    railway.step(30 * 60);
    assert_near(railway.xs("t")[0], 495.0, 1e-3);
    assert_eq!(railway.aspects(), "red red green");

    let trains = [train("a", "west", 100.0, 4), facing_a(train("b", "east", 100.0, 4))];
    let mut railway = Railway::new(&single_line(&[150.0, 150.0]), &trains);
    railway.command(json!({ "type": "placeSignals" }));
    railway.shuttle("a", &["east", "west"]);
    railway.shuttle("b", &["west", "east"]);
    for _ in 0..30 * 600 {
        railway.step(1);
        for train in ["a", "b"] {
            let (ahead, speed) = (railway.world.ahead(train).unwrap(), railway.train(train).speed);
            let next = if speed > 0.0 { ahead.signal_front } else { ahead.signal_rear };
            assert!(
                !next.is_some_and(|next| next.aspect == Aspect::Red && next.distance < speed.abs() / 30.0),
                "{}",
                railway.doings()
            );
        }
    }
}

#[test]
fn one_command_signals_every_junction_once_and_can_be_undone() {
    let mut railway = Railway::new(&single_line(&[150.0]), &[]);
    for _ in 0..2 {
        railway.command(json!({ "type": "placeSignals" }));
        assert_eq!(railway.world.signals().len(), 6, "two at each end of the loop, and one before each");
    }
    assert_eq!(railway.copy().world.signals(), railway.world.signals());
    railway.command(json!({ "type": "undo" }));
    assert_eq!(railway.world.signals(), []);
    assert_eq!(railway.refusal(json!({ "type": "removeSignal", "signal": "sig1" })), Code::UnknownSignal);

    let mut ring = Railway::new(&Plan::circle(100.0), &[]);
    ring.command(json!({ "type": "placeSignals" }));
    assert_eq!(ring.aspects(), "green green green green green green");
}

#[test]
fn a_signal_stays_when_its_track_is_cut_and_comes_back_with_track_that_was_lifted() {
    let mut railway = blocks(&[]);
    let places = |railway: &Railway| Vec::from_iter(railway.world.signals().iter().map(|it| (it.position, it.forward)));
    let before = places(&railway);
    railway.command(json!({ "type": "insertTurnout", "edge": "s1", "ess": 600, "side": "left" }));
    assert_near(places(&railway), &before, 1e-5);
    railway.command(json!({ "type": "clear" }));
    assert_eq!(railway.world.signals(), []);
    for _ in 0..2 {
        railway.command(json!({ "type": "undo" }));
        assert_near(places(&railway), &before, 1e-5);
    }
}

#[test]
fn taking_over_a_train_does_not_put_its_signal_back() {
    let mut railway = Railway::new(&single_line(&[150.0]), &[train("a", "west", 30.0, 1)]);
    railway.command(json!({ "type": "placeSignal", "signal": { "edge": "l0", "ess": 390 } }));
    railway.send("a", &["east"]);
    while railway.xs("a")[0] < 620.0 {
        railway.step(1);
    }
    railway.throttle("a", 15.0);
    railway.step(30 * 3);
    assert!(railway.xs("a")[0] > 650.0);
    assert!(!railway.events().iter().any(|event| matches!(event, Event::SignalPassed { .. })));
}

#[test]
fn many_signals_show_their_aspects_at_once_while_nothing_runs() {
    let mut railway = Railway::new(&Plan::line(90_000.0), &[]);
    let reds = |railway: &Railway| railway.world.signals().iter().filter(|it| it.aspect == Aspect::Red).count();
    railway.command(json!({ "type": "placeSignals" }));
    assert_eq!((railway.world.signals().len(), reds(&railway)), (448, 0));
    railway.command(json!({ "type": "placeTrain", "train": train("a", "s1", 45_100.0, 1) }));
    assert_eq!(reds(&railway), 2);
}
