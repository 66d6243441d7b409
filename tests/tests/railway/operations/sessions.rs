//! Dealing a session, holding its jobs, and ending it.

use std::f64::consts::PI;

use highball_protocol::{
    Code, Role,
    operations::{JobStatus, Reason},
};
use highball_tests::track::{End, Plan, TURNOUT_LENGTH, train, with};
use serde_json::{Value, json};

use crate::{Railway, actor};

pub(super) fn wagons(edge: &str, ess: f64, wagons: &[(&str, &str)]) -> Value {
    let vehicles = Vec::from_iter(wagons.iter().map(|(id, stock)| json!({ "id": id, "stock": stock })));
    json!({ "id": format!("{edge}-cut"), "edge": edge, "ess": ess, "vehicles": vehicles })
}

/// A yard, and a village whose mill faces one way and whose depot the other. Both have a run-round if there is to be one.
pub(super) fn branch_line(has_loops: bool) -> Value {
    let mut plan = Plan::default();
    let lead = plan.straight("lead", &End::default(), 200.0);
    let [mut end, store] = plan.turnout("y", &lead, "Right");
    plan.straight("store", &store, 150.0);
    for (name, gap) in [("yard", 600.0), ("town", 120.0)] {
        if has_loops {
            end = plan.passing_loop(name, &end, 150.0);
        }
        end = plan.straight(&format!("{name}Line"), &end, gap);
    }
    let [end, mill] = plan.turnout("m", &end, "Right");
    plan.straight("mill", &mill, 40.0);
    let end = plan.straight("beyond", &end, 150.0);
    let toe = end.ahead(TURNOUT_LENGTH);
    let [_, depot] = plan.turnout("d", &End::at(toe.x, toe.z, PI), "Right");
    plan.join(&end, "d.B0");
    plan.straight("depot", &depot, 40.0);
    plan.straight("tail", &toe.named("d.A"), 200.0);

    let spot = |id, kind, location, more| {
        with(json!({ "id": id, "name": id, "kind": kind, "location": location, "edges": [id] }), more)
    };
    let trains = [train("a", "lead", 100.0, 1), wagons("store", 149.0, &[("van", "boxcar"), ("tank", "tanker")])];
    with(
        plan.document(&trains),
        json!({
            "locations": [{ "id": "junction", "name": "Junction" }, { "id": "village", "name": "Village" }],
            "spots": [
                spot("store", "yard", "junction", json!({})),
                spot("mill", "industry", "village", json!({ "accepts": ["Boxcar"], "ships": ["flour"] })),
                spot("depot", "industry", "village", json!({ "accepts": ["tanker"] })),
            ],
            "services": [{ "id": "local", "name": "Local", "engine": "a1", "stops": ["junction", "village", "junction"] }],
        }),
    )
}

fn moves(railway: &Railway) -> String {
    let moves =
        railway.session().jobs.into_iter().flat_map(|job| job.moves.into_iter().map(move |it| (job.id.clone(), it)));
    let mut moves = Vec::from_iter(moves.map(|(job, it)| format!("{job}: {} to {}", it.vehicle, it.to)));
    moves.sort();
    moves.join(", ")
}

fn reasons(railway: &Railway) -> Vec<(Option<String>, Reason)> {
    railway.session().not_dealt.into_iter().map(|it| (it.vehicle, it.reason)).collect()
}

fn whole_session(railway: &mut Railway) -> String {
    railway.start_session(1, true);
    railway.finish_session(2, 600, |_| {});
    railway.command(json!({ "type": "endSession" }));
    moves(railway)
}

#[test]
fn cars_go_to_the_industries_that_take_them_and_come_back_loaded() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    assert_eq!(whole_session(&mut railway), "local: tank to depot, local: van to mill");
    assert_eq!(json!(railway.session().report), json!({ "moves": 2, "done": 2, "delivered": 2, "misplaced": [] }));
    let records = railway.records();
    assert_eq!(
        json!([&records["van"].load, &records["tank"].load, &records["van"].to]),
        json!(["flour", "load", null])
    );
    assert_ne!(records["van"].number, records["tank"].number);
    assert_eq!(railway.edges("a"), ["lead"]);
    assert_eq!(whole_session(&mut railway), "local: tank to store, local: van to store");
}

#[test]
fn cars_for_two_sidings_that_face_opposite_ways_are_sorted_out_of_one_cut() {
    let mut document = branch_line(true);
    document["trains"][1] =
        wagons("store", 149.0, &[("v1", "boxcar"), ("t1", "tanker"), ("v2", "boxcar"), ("t2", "tanker")]);
    let there = [wagons("mill", 39.0, &[("v3", "boxcar")]), wagons("depot", 39.0, &[("t3", "tanker")])];
    document["trains"].as_array_mut().unwrap().extend(there);
    let mut railway = Railway::load(&document).unwrap();
    assert_eq!(whole_session(&mut railway).matches(" to ").count(), 6, "{:?}", reasons(&railway));
}

#[test]
fn a_siding_that_needs_a_run_round_gets_nothing_without_one_and_the_dispatcher_is_told() {
    let mut railway = Railway::load(&branch_line(false)).unwrap();
    assert_eq!(whole_session(&mut railway), "local: van to mill");
    assert_eq!(reasons(&railway), [(Some("tank".to_owned()), Reason::NoPlan)]);
    assert_eq!(railway.records()["tank"].to, None);
}

#[test]
fn a_length_limit_a_rate_an_engine_in_the_way_and_a_missing_engine_each_hold_work_back() {
    let dealt = |change: fn(&mut Value)| {
        let mut document = branch_line(true);
        change(&mut document);
        let mut railway = Railway::load(&document).unwrap();
        railway.start_session(1, false);
        (moves(&railway), Vec::from_iter(reasons(&railway).into_iter().map(|it| it.1)))
    };
    assert_eq!(
        dealt(|it| it["services"][0]["maxLength"] = json!(22)),
        ("local: tank to depot".into(), vec![Reason::TooLong])
    );
    assert_eq!(dealt(|it| it["spots"][2]["rate"] = json!(0)), ("local: van to mill".into(), vec![]));
    assert_eq!(dealt(|it| it["services"][0]["engine"] = json!("gone")), (String::new(), vec![Reason::NoEngine]));
    let in_the_way = |it: &mut Value| it["trains"].as_array_mut().unwrap().push(train("b", "yardLine", 300.0, 1));
    assert_eq!(dealt(in_the_way), (String::new(), vec![Reason::Blocked; 2]));
}

#[test]
fn a_car_changes_trains_at_a_yard_on_its_way() {
    let mut document = branch_line(true);
    document["locations"].as_array_mut().unwrap().push(json!({ "id": "port", "name": "Port" }));
    (document["spots"][1]["kind"], document["spots"][1]["accepts"]) = (json!("interchange"), json!([]));
    document["spots"][2]["location"] = json!("port");
    document["services"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "id": "trip", "name": "Trip", "engine": "a1", "stops": ["village", "port"] }));
    document["trains"][1] = wagons("store", 149.0, &[("tank", "tanker")]);
    let mut railway = Railway::load(&document).unwrap();
    assert_eq!(whole_session(&mut railway), "local: tank to mill");
    assert_eq!(railway.records()["tank"].to.as_deref(), Some("depot"));
    assert_eq!(whole_session(&mut railway), "trip: tank to depot");
}

#[test]
fn one_member_holds_a_job_and_a_car_that_they_leave_in_the_wrong_place_is_forwarded_from_there() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    let ([one, two], take) =
        (["one", "two"].map(|name| actor(name, Role::Driver)), json!({ "type": "takeJob", "job": "local" }));
    assert_eq!(railway.refusal(take.clone()), Code::NoSession);
    railway.start_session(1, false);
    assert_eq!(railway.refusal(json!({ "type": "startSession" })), Code::InSession);
    railway.attempt_as(&one, take.clone()).unwrap();
    assert_eq!(railway.attempt_as(&two, take.clone()).unwrap_err().code, Code::JobTaken);
    assert_eq!(
        railway.attempt_as(&two, json!({ "type": "releaseJob", "job": "local" })).unwrap_err().code,
        Code::JobTaken
    );
    railway.world.lose_member("one");
    railway.attempt_as(&two, take).unwrap();

    railway.toggle("y").unwrap();
    railway.push("a", 400.0);
    railway.couple("a", "front");
    assert!(railway.session().jobs[0].moves.iter().all(|line| line.picked_up && !line.done));
    railway.push("a", -300.0);
    railway.toggle("y").unwrap();
    railway.push("a", 250.0);
    railway.command(json!({ "type": "uncouple", "train": "a", "after": "tank", "leave": "front" }));
    railway.push("a", -250.0);
    assert_eq!(railway.copy().session(), railway.session());
    railway.command(json!({ "type": "endSession" }));
    assert_eq!(railway.session().report.unwrap().misplaced.len(), 2);
    assert_eq!(whole_session(&mut railway), "local: tank to depot, local: van to mill");
}

#[test]
fn a_train_that_ends_in_staging_is_ready_to_leave_again() {
    let mut document = branch_line(true);
    (document["spots"][0]["kind"], document["services"][0]["stops"]) =
        (json!("staging"), json!(["junction", "village", "junction"]));
    let mut railway = Railway::load(&document).unwrap();
    for session in 0..4 {
        assert_eq!(whole_session(&mut railway).matches(" to ").count(), 2, "session {session}");
        assert!(railway.session().jobs.iter().all(|job| job.status == JobStatus::Done));
    }
}

/// A member draws a van into a staging track, and may leave it coupled.
fn ended_in_staging(uncouples: bool) -> Railway {
    let mut document = branch_line(true);
    document["spots"][0]["kind"] = json!("staging");
    document["trains"] = json!([train("a", "lead", 100.0, 2)]);
    document["trains"][0]["vehicles"][1]["waybill"] = json!({ "to": "store" });
    let mut railway = Railway::load(&document).unwrap();
    railway.start_session(1, false);
    railway.command(json!({ "type": "takeJob", "job": "local" }));
    railway.toggle("y").unwrap();
    railway.push("a", 250.0);
    assert_eq!(railway.session().jobs[0].status, JobStatus::Done);
    if uncouples {
        railway.uncouple("a", "a1", "van");
    }
    railway.command(json!({ "type": "endSession" }));
    railway
}

#[test]
fn an_engine_that_is_shut_in_in_staging_goes_home_or_is_turned_with_its_train() {
    assert_eq!(ended_in_staging(true).xs("a"), [98.0, 90.0]);
    let turned = ended_in_staging(false);
    assert!(turned.edges("a") == ["store"] && turned.xs("a").is_sorted(), "{:?}", turned.xs("a"));
}

#[test]
fn an_engine_keeps_its_home_when_that_track_is_cut_or_a_session_ends_early() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    railway.start_session(1, true);
    while railway.xs("a")[0] < 700.0 {
        railway.step(30);
    }
    railway.command(json!({ "type": "insertTurnout", "edge": "lead", "ess": 10, "side": "left" }));
    railway.command(json!({ "type": "endSession" }));
    railway.step(600);
    whole_session(&mut railway);
    let engine = railway.train(&railway.records()["a1"].train).vehicles.remove(0);
    assert!((engine.transformation.translation()[0] - 94.0).abs() < 0.01, "{engine:?}");
}

#[test]
fn a_documents_session_is_checked() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    railway.start_session(1, true);
    let mut document = json!(railway.world.snapshot().document());
    document["session"]["jobs"][0]["moves"][1]["setOut"] = json!(3);
    let problem = Railway::load(&document).err().unwrap().remove(0);
    assert_eq!(problem.path.as_deref(), Some("session.jobs[0].moves[1].setOut"));
}
