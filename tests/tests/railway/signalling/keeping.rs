//! A schedule, and how far it has got, outlast coupling, documents, being saved again and a stopped clock.

use highball_protocol::{Code, signalling::AutopilotStatus};
use highball_tests::{
    assert_near,
    track::{Plan, facing_a, train, with},
};
use serde_json::{Value, json};

use super::schedule;
use crate::{MemoryStore, Railway};

fn timetable(every: u32) -> Value {
    let stops = json!([{ "edge": "w", "departure": "23:50", "dwell": 4 }, { "edge": "e", "departure": "23:55" }]);
    json!({ "type": "autopilot", "train": "a", "stops": stops, "repeat": true, "every": every })
}

/// It is late at `e`, and runs on past midnight.
fn timetabled(every: u32) -> Railway {
    let plan = Plan::chain(&[("w", 200.0), ("m", 400.0), ("e", 200.0)]);
    let clock = json!({ "clock": { "time": "23:48", "rate": 30 } });
    let mut railway = Railway::load(&with(plan.document(&[train("a", "w", 100.0, 3)]), clock)).unwrap();
    railway.command(timetable(every));
    railway
}

#[test]
fn a_document_goes_on_with_a_timetable_from_any_moment() {
    let mut railway = timetabled(50);
    for _ in 0..24 {
        railway.step(30 * 7);
        let (mut copy, now) = (railway.copy(), railway.autopilot("a"));
        assert_eq!(copy.autopilot("a"), now);
        let mut reloaded = Railway { world: highball_sim::World::rebuild(railway.world.saved()).unwrap() };
        let due_at_next_wait = |railway: &mut Railway| {
            while railway.autopilot("a").due.is_none() || railway.autopilot("a").arrivals < now.arrivals + 1 {
                railway.step(1);
            }
            railway.autopilot("a").due
        };
        assert_eq!(due_at_next_wait(&mut copy), due_at_next_wait(&mut reloaded));
    }
}

#[test]
fn a_finished_schedule_stays_finished() {
    let mut railway = Railway::new(&Plan::line(300.0), &[train("a", "s1", 30.0, 1)]);
    railway.send("a", &["s1"]);
    railway.step(30 * 60);
    let copy = railway.copy().autopilot("a");
    assert_eq!((copy.status, copy.arrivals), (AutopilotStatus::Finished, 1));
}

#[test]
fn a_documents_progress_is_checked_and_gives_way_to_where_the_train_stands() {
    let load = |progress: Value| {
        let autopilot = json!({ "autopilot": { "stops": [{ "edge": "e" }], "progress": progress } });
        Railway::load(
            &Plan::chain(&[("w", 200.0), ("e", 200.0)]).document(&[with(train("a", "w", 50.0, 1), autopilot)]),
        )
    };
    for (field, value) in [("dwell", json!(-1)), ("due", json!(1e300)), ("arrivals", json!(u64::MAX))] {
        let problem = load(json!({ field: value })).err().unwrap().remove(0);
        let path = format!("trains[0].autopilot.progress.{field}");
        assert_eq!((problem.code, problem.path), (Code::OutOfRange, Some(path)));
    }
    let mut railway = load(json!({ "dwell": 5 })).unwrap();
    railway.step(30 * 60);
    railway.assert_finished("a", "e");
}

#[test]
fn a_schedule_that_is_given_again_goes_on_from_where_it_is() {
    let mut railway = timetabled(60);
    for _ in 0..12 {
        railway.step(30 * 7);
        let before = railway.autopilot("a");
        railway.command(timetable(60));
        assert_eq!(railway.autopilot("a"), before);
    }

    let mut railway = Railway::new(&Plan::fork(), &[train("a", "s1", 30.0, 1)]);
    railway.send("a", &["s1", "main"]);
    railway.step(30 * 10);
    railway.send("a", &["s1", "main", "s1"]);
    assert_eq!((railway.autopilot("a").next, railway.autopilot("a").arrivals), (1, 1));
    railway.send("a", &["main", "s1"]);
    assert_eq!((railway.autopilot("a").next, railway.autopilot("a").arrivals), (0, 0));
}

#[test]
fn a_new_departure_time_holds_for_a_train_that_is_waiting() {
    let mut railway = timetabled(60);
    railway.step(30 * 6);
    railway.command(json!({ "type": "setClock", "clock": { "time": "23:40", "rate": 1 } }));
    let mut later = timetable(60);
    later["stops"][0]["departure"] = json!("23:45");
    railway.command(later);
    railway.step(30);
    assert_eq!((railway.autopilot("a").due, railway.autopilot("a").arrivals), (Some(23.75 * 3_600.0), 1));
}

#[test]
fn a_train_waits_while_the_clock_stands() {
    let mut railway = timetabled(60);
    railway.command(json!({ "type": "setClock", "clock": { "rate": 0 } }));
    railway.step(30 * 120);
    assert_eq!((railway.autopilot("a").status, railway.autopilot("a").next), (AutopilotStatus::Dwelling, 0));
    railway.command(json!({ "type": "setClock", "clock": { "rate": 30 } }));
    railway.step(30 * 6);
    assert_eq!((railway.autopilot("a").next, railway.autopilot("a").late.map(|late| late < 60.0)), (1, Some(true)));
}

/// The engine `pilot` stands nose to nose with `a`, which may only run forwards.
fn with_pilot() -> Railway {
    let trains = [train("a", "w", 100.0, 2), facing_a(train("pilot", "w", 100.0, 1))];
    let mut railway = Railway::new(&Plan::chain(&[("w", 400.0), ("e", 400.0)]), &trains);
    railway.command(schedule("a", &[], json!({ "stops": [{ "edge": "e", "ess": 50 }], "reverse": false })));
    railway.couple("pilot", "front");
    railway
}

#[test]
fn a_train_has_its_schedule_again_when_it_is_uncoupled_whatever_came_between() {
    let mut railway = with_pilot();
    railway.command(json!({ "type": "insertTurnout", "edge": "e", "ess": 200, "side": "left" }));
    railway.world = MemoryStore::default().reload(railway.world.take_changes());
    let mut railway = railway.copy();
    railway.command(json!({ "type": "uncouple", "train": "pilot", "after": "a1", "leave": "front" }));
    assert_eq!((railway.autopilot("a").status, railway.train("pilot").autopilot), (AutopilotStatus::Suspended, None));
    railway.command(json!({ "type": "removeTrain", "train": "pilot" }));
    railway.command(json!({ "type": "resumeAutopilot", "train": "a" }));
    railway.step(30 * 120);
    assert_eq!(railway.autopilot("a").status, AutopilotStatus::Finished);
    assert_near(railway.xs("a")[3], 448.0, 0.001);
}

#[test]
fn a_schedule_goes_with_its_engine_whichever_part_keeps_the_id() {
    let mut railway = with_pilot();
    railway.command(json!({ "type": "uncouple", "train": "pilot", "after": "a1", "newTrain": "light" }));
    assert_eq!(railway.consists(), "light: pilot1, pilot: a2 a1");
    assert_eq!((railway.autopilot("pilot").stops.len(), railway.train("light").autopilot), (1, None));
}
