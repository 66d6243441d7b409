//! What members and dispatchers change while a session is under way.

use highball_protocol::{
    Role,
    operations::{JobStatus, RobotActivity},
};
use highball_tests::track::with;
use serde_json::{Value, json};

use super::{
    HOUR,
    sessions::{branch_line, wagons},
};
use crate::{Railway, actor};

fn valley() -> Railway {
    let mut railway =
        Railway::load(&serde_json::from_str(include_str!("../../../../server/layouts/valley.json")).unwrap()).unwrap();
    railway.start_session(1, true);
    railway
}

#[test]
fn a_wagon_with_the_id_of_a_jobs_engine_is_no_engine() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    railway.start_session(1, false);
    railway.command(json!({ "type": "removeTrain", "train": "a" }));
    railway.command(json!({ "type": "placeTrain", "train": wagons("lead", 100.0, &[("a1", "boxcar")]) }));
    assert_eq!(railway.world.hint(Some("local")).unwrap()().steps, []);
    railway.command(json!({ "type": "setRobots", "on": true }));
    railway.step(300);
    assert_eq!(railway.robots()["local"], json!({ "activity": "stuck", "reason": "noEngine" }));
}

#[test]
fn cars_that_were_in_the_way_are_put_back_though_a_member_held_the_job_meanwhile() {
    let mut railway = valley();
    let borrower = |railway: &Railway| railway.session().jobs.into_iter().find(|job| job.borrowed.len() > 1);
    let job = (0..HOUR / 30).find_map(|_| (railway.step(30), borrower(&railway)).1).unwrap();
    railway.command(json!({ "type": "takeJob", "job": job.id }));
    railway.command(json!({ "type": "releaseJob", "job": job.id }));
    assert_eq!(borrower(&railway).map(|job| job.borrowed), Some(job.borrowed));
    railway.finish_session(3, 3_000, |_| {});
}

#[test]
fn the_timetable_follows_the_clock_to_the_day_that_it_is_set_to() {
    let mut document = with(branch_line(true), json!({ "clock": { "time": "14:00", "rate": 1 } }));
    document["services"][0]["times"] = json!(["09:00"]);
    let mut railway = Railway::load(&document).unwrap();
    railway.start_session(1, true);
    railway.command(json!({ "type": "setClock", "clock": { "time": "09:05" } }));
    assert_eq!(railway.session().jobs[0].stops[0].due, Some(9.0 * 3_600.0));
    railway.finish_session(1, 600, |_| {});
}

#[test]
fn a_timetable_that_is_partly_past_is_run_whole_from_its_start() {
    let document = with(branch_line(true), json!({ "clock": { "time": "14:00", "rate": 4 } }));
    let service = |id, kind, time: Option<&str>| {
        with(document["services"][0].clone(), json!({ "id": id, "accepts": [kind], "times": Vec::from_iter(time) }))
    };
    for (other, due) in [(Some("14:30"), Some(38.5 * 3_600.0)), (None, None)] {
        let services = json!([service("vans", "boxcar", Some("09:00")), service("tanks", "tanker", other)]);
        let mut railway = Railway::load(&with(document.clone(), json!({ "services": services }))).unwrap();
        railway.start_session(1, true);
        assert_eq!(json!(railway.world.clock())["time"], "08:45:00");
        let tanks = railway.session().jobs.into_iter().find(|job| job.id == "tanks").unwrap();
        assert_eq!((tanks.stops[0].due, tanks.moves.len()), (due, 1));
    }
}

#[test]
fn a_hint_puts_back_a_car_of_another_job_that_the_member_has_coupled_to() {
    let mut railway = Railway::load(&two_services()).unwrap();
    railway.start_session(1, false);
    railway.command(json!({ "type": "takeJob", "job": "local" }));
    railway.toggle("y").unwrap();
    railway.push("a", 400.0);
    railway.couple("a", "front");
    let steps = railway.world.hint(Some("local")).unwrap()().steps;
    let mut left = steps.iter().filter(|step| step.activity == RobotActivity::Leaving && step.vehicles == ["tank"]);
    assert!(left.any(|step| step.spot.as_deref() == Some("store")), "{steps:?}");
}

/// `local` takes the van and `tanks` the tanker, with the same engine.
fn two_services() -> Value {
    let mut document = branch_line(true);
    document["services"][0]["accepts"] = json!(["boxcar"]);
    let tanks = with(document["services"][0].clone(), json!({ "id": "tanks", "accepts": ["tanker"] }));
    document["services"].as_array_mut().unwrap().push(tanks);
    document
}

#[test]
fn a_robot_waits_for_the_job_of_a_member_with_the_same_engine() {
    let (mut railway, member) = (Railway::load(&two_services()).unwrap(), actor("member", Role::Driver));
    railway.start_session(1, true);
    railway.attempt_as(&member, json!({ "type": "takeJob", "job": "tanks" })).unwrap();
    let before = railway.xs("a");
    railway.step(1_500);
    assert_eq!(railway.robots()["local"], json!({ "activity": "waitingForJob", "waitsFor": "tanks" }));
    assert_eq!(railway.xs("a"), before);
    railway.attempt_as(&member, json!({ "type": "releaseJob", "job": "tanks" })).unwrap();
    railway.finish_session(2, 600, |_| {});
}

#[test]
fn a_stop_holds_a_robot_that_has_just_coupled() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    railway.start_session(1, true);
    assert!((0..HOUR).any(|_| (railway.step(1), railway.train("a").vehicles.len() > 1).1));
    railway.command(json!({ "type": "stop", "train": "a" }));
    let stopped = railway.xs("a");
    railway.step(290);
    assert_eq!(railway.xs("a"), stopped);
    railway.finish_session(1, 600, |_| {});
}

#[test]
fn a_members_job_is_done_when_its_last_cars_are_taken_off() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    railway.start_session(1, false);
    railway.command(json!({ "type": "takeJob", "job": "local" }));
    assert_eq!(railway.session().jobs[0].status, JobStatus::Working);
    railway.command(json!({ "type": "removeTrain", "train": "store-cut" }));
    assert_eq!(railway.session().jobs[0].status, JobStatus::Done);
}

#[test]
fn a_report_names_a_misplaced_car_once() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    railway.start_session(1, false);
    let mut document = json!(railway.world.snapshot().document());
    let job = &mut document["session"]["jobs"][0];
    let line = with(job["moves"][0].clone(), json!({ "vehicle": "van", "from": "depot", "to": "mill" }));
    (job["status"], job["moves"]) = (json!("working"), json!([line, line]));
    let mut railway = Railway::load(&document).unwrap();
    railway.command(json!({ "type": "endSession" }));
    assert_eq!(railway.session().report.unwrap().misplaced, ["van"]);
}
