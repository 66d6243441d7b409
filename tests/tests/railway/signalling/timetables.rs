//! The fast clock, and trains that run by it.

use highball_protocol::{Code, Event, signalling::AutopilotStatus};
use highball_tests::track::train;
use serde_json::json;

use super::single_line;
use crate::Railway;

impl Railway {
    fn time(&self) -> String {
        self.world.clock().unwrap().time.unwrap()
    }
}

#[test]
fn the_clock_runs_at_its_rate_and_goes_with_a_document() {
    let mut railway = Railway::empty();
    railway.command(json!({ "type": "setClock", "clock": { "time": "23:58", "rate": 6 } }));
    railway.step(30 * 30);
    railway.command(json!({ "type": "setClock", "clock": { "rate": 60 } }));
    railway.step(30);
    assert_eq!((railway.time(), railway.copy().time()), ("00:02:00".to_owned(), "00:02:00".to_owned()));
    for time in ["8", "8:60", "24:00", "-1:00", "08:30:00:00", "８:30", ""] {
        assert_eq!(railway.refusal(json!({ "type": "setClock", "clock": { "time": time } })), Code::BadField);
    }
    railway.command(json!({ "type": "setClock", "clock": null }));
    assert_eq!(railway.world.clock(), None);
}

/// The minute of each departure over two fast hours, and how late the train was then. The run takes five of its minutes.
fn departures(west: &str, east: &str) -> Vec<(String, f64)> {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 140.0, 1)]);
    railway.command(json!({ "type": "setClock", "clock": { "time": "07:55", "rate": 12 } }));
    let stops = json!([{ "edge": "west", "departure": west }, { "edge": "east", "departure": east }]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": stops, "repeat": true, "every": 60 }));
    let (mut departures, mut is_dwelling) = (Vec::new(), false);
    for _ in 0..30 * 600 {
        railway.step(1);
        for event in railway.events() {
            let Event::AutopilotChanged { autopilot: Some(now), .. } = event else { continue };
            if std::mem::replace(&mut is_dwelling, now.status == AutopilotStatus::Dwelling) && !is_dwelling {
                departures
                    .push((railway.time()[..5].to_owned(), (railway.autopilot("a").late.unwrap() / 60.0).floor()));
            }
        }
    }
    departures
}

#[test]
fn a_train_waits_for_its_time_and_says_how_late_it_runs() {
    let on = |time: &str, late: f64| (time.to_owned(), late);
    assert_eq!(departures("08:00", "08:20"), [on("08:00", 0.0), on("08:20", 0.0), on("09:00", 0.0), on("09:20", 0.0)]);
    assert_eq!(departures("08:00", "08:02"), [on("08:00", 0.0), on("08:05", 3.0), on("09:00", 0.0), on("09:05", 3.0)]);
}

#[test]
fn two_stops_may_share_a_time() {
    let on = |time: &str, late: f64| (time.to_owned(), late);
    assert_eq!(departures("08:00", "08:00"), [on("08:00", 0.0), on("08:05", 5.0), on("09:00", 0.0), on("09:05", 5.0)]);
}

/// It stands at its first stop.
fn timetabled(time: &str, departure: &str, every: Option<u32>) -> Railway {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 140.0, 1)]);
    railway.command(json!({ "type": "setClock", "clock": { "time": time, "rate": 60 } }));
    let stops = json!([{ "edge": "west", "departure": departure }, { "edge": "east" }]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": stops, "every": every }));
    railway.step(30);
    railway
}

#[test]
fn the_first_departure_is_the_next_unless_one_has_just_been_missed() {
    let due = |time, departure, every| timetabled(time, departure, every).autopilot("a").due.map(|due| due / 3_600.0);
    assert_eq!(due("06:00", "19:00", None), Some(19.0));
    assert_eq!(due("07:50", "08:00", Some(15)), Some(8.0));
    assert_eq!(due("08:20", "08:00", None), None);
}

#[test]
fn a_train_that_is_resumed_still_waits_for_its_time_unless_it_was_driven_off() {
    for (distance, status) in [(5.0, AutopilotStatus::Dwelling), (300.0, AutopilotStatus::Running)] {
        let mut railway = timetabled("07:00", "09:00", None);
        railway.command(json!({ "type": "stopAll" }));
        railway.command(json!({ "type": "deltaEss", "train": "a", "deltaEss": distance }));
        railway.step(30 * 20);
        railway.command(json!({ "type": "resumeAutopilot", "train": "a" }));
        railway.step(30 * 5);
        assert_eq!(railway.autopilot("a").status, status);
        railway.step(30 * 300);
        railway.assert_finished("a", "east");
    }
}

#[test]
fn the_demo_keeps_running_while_a_visitor_shunts_out_onto_the_main_line() {
    let mut railway =
        Railway::load(&serde_json::from_str(include_str!("../../../../server/layouts/demo.json")).unwrap()).unwrap();
    railway.command(json!({ "type": "placeSignals" }));
    let shunt = |railway: &mut Railway, speed: f64, is_there: &dyn Fn(f64) -> bool| {
        railway.throttle("goods", speed);
        for _ in 0..30 * 600 {
            railway.step(1);
            if is_there(railway.xs("goods")[0]) {
                return railway.command(json!({ "type": "stop", "train": "goods" }));
            }
        }
        panic!("{}", railway.doings());
    };
    railway.toggle("loop-in").unwrap();
    for _ in 0..10 {
        shunt(&mut railway, -4.0, &|x| x < 75.0);
        assert!(railway.edges("goods").contains(&"west.1".to_owned()), "it is not on the main line");
        railway.toggle("yard").unwrap();
        shunt(&mut railway, 4.0, &|x| x > 220.0);
        railway.step(30 * 45);
    }
    assert!(
        railway.autopilot("express").arrivals >= 8 && railway.autopilot("local").arrivals >= 6,
        "{}",
        railway.doings()
    );
}

impl Railway {
    fn minutes_late(&self) -> Option<f64> {
        self.autopilot("a").late.map(|late| (late / 60.0).round())
    }
}

#[test]
fn lateness_counts_up_while_a_train_is_held_and_is_none_while_it_is_early() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 140.0, 1)]);
    railway.command(json!({ "type": "setClock", "clock": { "time": "07:58", "rate": 60 } }));
    let stops = json!([{ "edge": "west", "departure": "08:00" }, { "edge": "east", "departure": "12:00" }]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": stops, "repeat": true }));
    railway.step(30);
    railway.command(json!({ "type": "giveOrder", "train": "a" }));
    assert_eq!(railway.minutes_late(), Some(0.0));
    railway.step(30 * 44);
    assert_eq!((railway.minutes_late(), railway.copy().minutes_late()), (Some(43.0), Some(43.0)));

    railway.command(json!({ "type": "cancelOrder", "train": "a" }));
    railway.step(30 * 10);
    assert_eq!(railway.minutes_late(), Some(43.0));
    railway.step(30 * 90);
    assert_eq!((railway.autopilot("a").status, railway.minutes_late()), (AutopilotStatus::Dwelling, Some(0.0)));
}

#[test]
fn a_departure_that_is_tomorrow_is_not_late() {
    let mut railway = timetabled("20:00", "08:00", None);
    railway.step(30 * 60);
    assert_eq!((railway.autopilot("a").due, railway.minutes_late()), (Some(32.0 * 3_600.0), Some(0.0)));
}

#[test]
fn a_train_that_is_held_on_its_way_grows_later_beyond_a_whole_round() {
    let mut railway = Railway::new(&single_line(&[]), &[train("a", "west", 140.0, 1)]);
    railway.command(json!({ "type": "setClock", "clock": { "time": "07:59", "rate": 60 } }));
    let stops = json!([{ "edge": "west", "departure": "08:00" }, { "edge": "east", "departure": "08:05" }]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": stops, "repeat": true, "every": 10 }));
    railway.step(30 * 4);
    railway.command(json!({ "type": "giveOrder", "train": "a" }));
    railway.step(30 * 45);
    assert_eq!(railway.minutes_late(), Some(43.0));
}
