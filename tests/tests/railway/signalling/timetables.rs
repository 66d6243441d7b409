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
    for _ in 0..10 {
        shunt(&mut railway, -4.0, &|x| x < 75.0);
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
