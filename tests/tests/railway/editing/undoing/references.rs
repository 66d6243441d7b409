//! Undo leaves what others have put on the track, and brings back what went with it.

use highball_protocol::{Code, signalling::AutopilotStatus};
use highball_tests::track::{End, Plan, train, with};
use serde_json::{Value, json};

use super::{line, turnout_into};
use crate::{Railway, editing::building::remove, state};

fn signal(fields: Value) -> Value {
    json!({ "type": "placeSignal", "signal": fields })
}

/// Each one's id and x.
fn signals(railway: &Railway) -> Vec<(String, f64)> {
    railway.world.signals().into_iter().map(|it| (it.id, (it.position[0] * 1e3).round() / 1e3)).collect()
}

fn at(id: &str, x: f64) -> (String, f64) {
    (id.to_owned(), x)
}

#[test]
fn it_is_refused_while_a_later_signal_or_spot_is_on_its_track() {
    let mut railway = line();
    railway.add("one", "s1.B", "a");
    railway.by("two", signal(json!({ "edge": "a", "ess": 10 }))).unwrap();
    let refusal = railway.undo("one").unwrap_err();
    assert_eq!(
        (refusal.code, refusal.detail.as_str()),
        (Code::EditConflict, "the signal sig1 has since been put on a; it has to go first")
    );
    railway.undo("two").unwrap();
    railway.by("two", json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["a"] } })).unwrap();
    assert_eq!(railway.undo("one").unwrap_err().detail, "the spot Mill has since been put on a; it has to go first");
}

#[test]
fn a_signal_that_was_put_on_cut_track_stays_when_the_cut_is_undone() {
    let mut railway = Railway::new(&Plan::line(300.0), &[]);
    railway.by("one", turnout_into("s1", 100.0)).unwrap();
    railway.by("two", signal(json!({ "edge": "s1", "ess": 30 }))).unwrap();
    railway.undo("one").unwrap();
    assert_eq!(signals(&railway), [at("sig1", 150.0)]);
    railway.undo("two").unwrap();
    assert_eq!(signals(&railway), []);
}

#[test]
fn a_signal_comes_back_to_its_place_though_its_edge_is_cut_and_its_id_taken() {
    let mut railway = Railway::new(&Plan::line(300.0), &[]);
    railway.by("one", signal(json!({ "edge": "s1", "ess": 30 }))).unwrap();
    railway.by("one", json!({ "type": "removeSignals" })).unwrap();
    railway.by("two", turnout_into("s1", 100.0)).unwrap();
    railway.by("two", signal(json!({ "edge": "s1", "ess": 80 }))).unwrap();
    railway.undo("one").unwrap();
    assert_eq!(signals(&railway), [at("sig1", 200.0), at("sig2", 30.0)]);
    assert_eq!(railway.undo("one").unwrap_err().code, Code::NothingToUndo);
}

#[test]
fn a_name_that_was_given_since_stays_on_track_that_is_lowered_again() {
    let mut railway = line();
    railway.by("one", json!({ "type": "setHeight", "node": "s1.B", "height": 2 })).unwrap();
    railway.by("two", json!({ "type": "namePiece", "piece": "s1", "name": "Bank" })).unwrap();
    railway.undo("one").unwrap();
    assert_eq!((state(&railway).piece_names["s1"].as_str(), railway.node("s1.B").position[1]), ("Bank", 0.0));
}

#[test]
fn jobs_go_with_their_spot_and_come_back_with_its_track() {
    let spots = ["main", "branch"].map(|edge| json!({ "id": edge, "name": edge, "edges": [edge] }));
    let jobs = [("a2", "main"), ("a3", "branch")].map(|(it, spot)| json!({ "vehicle": it, "spot": spot, "text": it }));
    let fields = json!({ "spots": spots, "switchList": { "kind": "deliver", "jobs": jobs } });
    let mut railway = Railway::load(&with(Plan::fork().document(&[train("a", "s1", 50.0, 3)]), fields)).unwrap();
    let spots = |railway: &Railway| {
        Vec::from_iter(railway.world.switch_list().into_iter().flat_map(|it| it.jobs).filter_map(|job| job.spot))
    };
    railway.by("one", remove("main")).unwrap();
    assert_eq!(spots(&railway), ["branch"]);
    railway.undo("one").unwrap();
    railway.by("one", json!({ "type": "clear", "trains": true })).unwrap();
    assert_eq!(railway.world.switch_list(), None);
    railway.undo("one").unwrap();
    assert_eq!(spots(&railway), ["main", "branch"]);
    railway.command(json!({ "type": "removeSpot", "spot": "branch" }));
    assert_eq!(spots(&railway), ["main"]);
}

#[test]
fn a_train_drives_on_when_a_clear_is_undone() {
    let mut railway = Railway::new(&Plan::fork(), &[train("a", "s1", 30.0, 1)]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": [{ "edge": "s1" }, { "edge": "branch" }] }));
    railway.step(30 * 6);
    railway.by("one", json!({ "type": "clear", "trains": true })).unwrap();
    railway.undo("one").unwrap();
    railway.step(30 * 60);
    let autopilot = railway.train("a").autopilot.unwrap();
    assert_eq!((autopilot.status, autopilot.arrivals), (AutopilotStatus::Finished, 2));
}

#[test]
fn a_signal_and_a_spot_go_with_track_that_is_eased_over_to_meet_an_end() {
    let mut plan = Plan::line(60.0);
    plan.straight("s2", &End::at(60.3, 1.5, 0.0), 60.0);
    let spots = json!({ "spots": [{ "id": "mill", "name": "Mill", "edges": ["s1"] }] });
    let mut railway = Railway::load(&with(plan.document(&[]), spots)).unwrap();
    for (edge, ess) in [("s1", 58), ("s2", 2)] {
        railway.by("two", signal(json!({ "edge": edge, "ess": ess }))).unwrap();
    }
    for command in [json!({ "type": "connect", "node": "s1.B", "to": "s2.A" }), json!({ "type": "undo" })] {
        railway.by("one", command).unwrap();
        let xs = Vec::from_iter(signals(&railway).into_iter().map(|(_, x)| x.round()));
        assert_eq!(xs, [58.0, 62.0]);
    }
    assert_eq!(railway.world.spots()[0].edges, ["s1"]);
}
