//! Spots and switch lists.

use std::{collections::BTreeSet, f64::consts::FRAC_PI_6};

use highball_protocol::{Code, Role, jobs::SwitchList};
use highball_tests::track::{End, Plan, TURNOUT_RADIUS, facing_a, train, with};
use serde_json::{Value, json};

use crate::{Railway, actor};

const INGLENOOK: &str = include_str!("../../../../server/layouts/inglenook.json");

fn list(railway: &Railway) -> SwitchList {
    railway.world.switch_list().unwrap()
}

fn spot(id: &str, kind: &str, edge: &str) -> Value {
    json!({ "id": id, "name": id.to_uppercase(), "kind": kind, "edges": [edge] })
}

fn deal(seed: u32) -> Value {
    json!({ "type": "dealJobs", "seed": seed })
}

/// An engine that propels one box car towards the turnout, and a mill on the branch.
fn mill() -> Railway {
    let mut goods = facing_a(train("a", "s1", 20.0, 2));
    goods["vehicles"][1] = json!({ "id": "van", "stock": "boxcar", "name": "Box car", "number": "12" });
    let document = with(Plan::fork().document(&[goods]), json!({ "spots": [spot("mill", "industry", "branch")] }));
    Railway::load(&document).unwrap()
}

#[test]
fn clients_are_told_when_parting_a_train_ends_its_move() {
    let mut railway = mill();
    railway.command(deal(1));
    railway.push("a", -20.0);
    assert_eq!(json!(list(&railway).leading), json!({ "a": "rear" }));
    railway.events();
    railway.command(json!({ "type": "uncouple", "train": "a", "after": "a1" }));
    let told = json!(railway.events().last());
    assert_eq!((&told["type"], &told["switchList"]), (&json!("jobsChanged"), &json!(list(&railway))));
    assert!(list(&railway).leading.is_empty());
}

#[test]
fn a_job_is_ticked_off_when_its_wagon_is_left_in_place_and_moves_and_time_are_counted() {
    let mut railway = mill();
    railway.command(deal(1));
    assert_eq!(
        json!(list(&railway).jobs),
        json!([{ "vehicle": "van", "spot": "mill", "text": "Box car 12 to MILL", "done": false }])
    );
    railway.step(3_000);
    let mut drive = |command: Value, metres: f64| {
        railway.command(command);
        railway.command(json!({ "type": "deltaEss", "train": "a", "deltaEss": metres }));
        railway.step(300);
        let list = list(&railway);
        (list.moves, list.seconds, list.finished)
    };
    let ping = || json!({ "type": "ping" });
    assert_eq!(drive(ping(), -20.0), (1, 10.0, false));
    assert_eq!(drive(ping(), -130.0), (1, 20.0, false));
    assert_eq!(
        drive(json!({ "type": "uncouple", "train": "a", "after": "a1" }), 0.0),
        (1, 30.0, false),
        "the wrong track"
    );
    assert_eq!(drive(json!({ "type": "couple", "train": "a", "end": "rear" }), 150.0), (2, 40.0, false));
    assert_eq!(drive(json!({ "type": "toggle", "switch": "t1.Switch" }), -150.0), (3, 50.0, false), "still coupled");
    assert_eq!(list(&railway.copy()), list(&railway));

    railway.uncouple("a", "a1", "cut");
    railway.push("a", 20.0);
    let done = list(&railway);
    assert_eq!((done.moves, done.seconds, done.finished, done.jobs[0].done), (3, 50.0, true, true));
}

#[test]
fn a_driver_may_deal_but_not_sweep_away_work_that_has_begun() {
    let (mut railway, driver) = (mill(), actor("driver", Role::Driver));
    railway.attempt_as(&driver, deal(1)).unwrap();
    railway.attempt_as(&driver, deal(2)).unwrap();
    railway.push("a", -1.0);
    assert_eq!(railway.attempt_as(&driver, deal(3)).unwrap_err().code, Code::Forbidden);
    railway.command(json!({ "type": "clearJobs" }));
    assert_eq!(railway.world.switch_list(), None);
}

#[test]
fn a_driver_may_not_replace_a_list_that_a_dispatcher_has_prepared() {
    let mut railway = mill();
    railway.command(deal(1));
    assert_eq!(railway.attempt_as(&actor("driver", Role::Driver), deal(2)).unwrap_err().code, Code::Forbidden);
}

#[test]
fn wagons_are_not_asked_to_pass_each_other_on_a_plain_line() {
    let wagon =
        |edge: &str| json!({ "id": edge, "edge": edge, "ess": 50, "vehicles": [{ "id": edge, "stock": "boxcar" }] });
    let plan = Plan::chain(&[("west", 100.0), ("mid", 100.0), ("east", 100.0)]);
    let spots = json!({ "spots": [spot("west", "industry", "west"), spot("east", "industry", "east")] });
    let mut railway =
        Railway::load(&with(plan.document(&[train("a", "mid", 50.0, 1), wagon("west"), wagon("east")]), spots))
            .unwrap();
    railway.command(deal(1));
    let SwitchList { jobs, not_dealt, .. } = list(&railway);
    assert_eq!((jobs.len(), json!(Vec::from_iter(not_dealt.iter().map(|it| it.reason)))), (1, json!(["noPlan"])));
}

#[test]
fn wagons_are_sent_only_where_they_belong_fit_and_can_get_to() {
    let mut plan = Plan::fork();
    let end = End::at(100.0, 0.0, 0.0).round(TURNOUT_RADIUS, FRAC_PI_6).ahead(100.0).named("branch.B");
    let end = plan.straight("short", &end, 13.0);
    plan.straight("island", &end.ahead(50.0), 100.0);
    let vehicles = ["shunter", "coach", "boxcar", "boxcar", "caboose"]
        .iter()
        .zip(1..)
        .map(|(stock, number)| json!({ "id": format!("{stock}{number}"), "stock": stock }));
    let goods = json!({ "id": "a", "edge": "s1", "ess": 10, "isAtoB": false, "vehicles": Vec::from_iter(vehicles) });
    let spots = [
        spot("dock", "industry", "short"),
        spot("halt", "platform", "main"),
        spot("far", "yard", "island"),
        spot("here", "yard", "s1"),
    ];
    let mut railway = Railway::load(&with(plan.document(&[goods]), json!({ "spots": spots }))).unwrap();
    let mut hands = BTreeSet::new();
    for seed in 0..20 {
        railway.command(deal(seed));
        hands.insert(BTreeSet::from_iter(
            list(&railway).jobs.into_iter().map(|job| format!("{} {}", job.vehicle, job.spot.unwrap())),
        ));
    }
    assert_eq!(json!(hands), json!([["boxcar3 dock", "coach2 halt"], ["boxcar4 dock", "coach2 halt"]]));

    for spot in ["dock", "halt"] {
        railway.command(json!({ "type": "removeSpot", "spot": spot }));
    }
    assert_eq!(railway.refusal(deal(1)), Code::NoJobs);
}

#[test]
fn a_spot_spreads_to_the_next_turnout_and_shares_no_track() {
    let mut plan = Plan::fork();
    let end = plan.straight("more", &End::at(240.0, 0.0, 0.0).named("main.B"), 20.0);
    plan.straight("last", &end, 20.0);
    let mut railway = Railway::new(&plan, &[]);
    railway.command(json!({ "type": "setSpot", "spot": spot("yard", "yard", "more"), "spread": true }));
    assert_eq!(railway.copy().world.spots()[0].edges, ["last", "main", "more"]);
    for (wrong, code) in [
        (spot("other", "yard", "last"), Code::DuplicateId),
        (spot("other", "yard", "nowhere"), Code::UnknownEdge),
        (spot("other", "harbour", "s1"), Code::BadField),
        (with(spot("other", "yard", "s1"), json!({ "knid": "yard" })), Code::BadField),
        (with(spot("other", "yard", "s1"), json!({ "edges": [] })), Code::BadField),
    ] {
        assert_eq!(railway.refusal(json!({ "type": "setSpot", "spot": wrong })), code);
        assert_eq!(
            Railway::load(&with(plan.document(&[]), json!({ "spots": [spot("yard", "yard", "last"), wrong] })))
                .err()
                .unwrap()[0]
                .code,
            code
        );
    }
}

pub(super) fn inglenook(seed: u32) -> Railway {
    let mut railway = Railway::load(&serde_json::from_str(INGLENOOK).unwrap()).unwrap();
    railway.command(with(deal(seed), json!({ "kind": "makeUp" })));
    railway
}

/// People share seeds, so what one deals must not change between releases.
#[test]
fn a_seed_always_deals_the_same_order() {
    let order = |seed| Vec::from_iter(list(&inglenook(seed)).jobs.into_iter().map(|job| job.text)).join(", ");
    assert_eq!(order(7), "Red van 1, White tank 5, Blue van 2, Black hopper 8, Orange hopper 6");
    assert_ne!(order(7), order(8));
}

/// The wagons on the head shunt and on each siding, those nearest to the engine first.
type Yard = [Vec<u8>; 4];
const ROOM: [usize; 4] = [3, 5, 3, 3];

/// The shortest list of trips, each a siding and the wagons to come back with, that leaves the order on the long siding.
fn solve(order: &[u8]) -> Vec<(usize, usize)> {
    let start: Yard = [vec![], vec![1, 2, 3, 4, 5], vec![6, 7, 8], vec![]];
    // The three wagons that are not wanted are all alike.
    let start =
        start.map(|track| track.into_iter().map(|wagon| if order.contains(&wagon) { wagon } else { 0 }).collect());
    let (mut seen, mut waiting) = (BTreeSet::<Yard>::new(), std::collections::VecDeque::from([(start, Vec::new())]));
    loop {
        let (yard, trips): (Yard, Vec<_>) = waiting.pop_front().unwrap();
        if yard[1] == order && yard[0].is_empty() {
            return trips;
        }
        for siding in 1..4 {
            let all = [&yard[0][..], &yard[siding]].concat();
            for taken in (0..=ROOM[0].min(all.len())).filter(|taken| all.len() - taken <= ROOM[siding]) {
                let mut next = yard.clone();
                (next[0], next[siding]) = (all[..taken].to_vec(), all[taken..].to_vec());
                if seen.insert(next.clone()) {
                    waiting.push_back((next, [&trips[..], &[(siding, taken)]].concat()));
                }
            }
        }
    }
}

#[test]
fn the_inglenook_can_be_solved_within_the_classic_five_three_and_three() {
    let mut railway = inglenook(7);
    let order = Vec::from_iter(list(&railway).jobs.iter().map(|job| job.vehicle["wagon-".len()..].parse().unwrap()));
    let enter = |railway: &mut Railway, siding: usize| {
        railway.push("engine", -200.0);
        for (switch, state) in [("first.Switch", siding > 1), ("second.Switch", siding == 2)] {
            railway.command(json!({ "type": "setSwitch", "switch": switch, "state": u32::from(state) }));
        }
        railway.push("engine", 200.0);
        let _ = railway.attempt(json!({ "type": "couple", "train": "engine", "end": "front" }));
    };
    for (siding, taken) in solve(&order) {
        enter(&mut railway, siding);
        railway.push("engine", 200.0);
        let vehicles = railway.train("engine").vehicles;
        if let Some(last_left) = vehicles.len().checked_sub(taken + 2) {
            railway.command(
                json!({ "type": "uncouple", "train": "engine", "after": vehicles[last_left].id, "leave": "front" }),
            );
        }
    }
    enter(&mut railway, 1);
    assert!(list(&railway).finished && list(&railway).moves > 10, "{:?}", list(&railway));
}

#[test]
fn the_inglenooks_tracks_hold_no_wagon_more() {
    let railway = inglenook(7);
    let edges = railway.world.track().describe(false).edges;
    let holds = |names: &[&str]| {
        let edges = edges.iter().filter(|edge| names.contains(&edge.obj_id.as_str()));
        (edges.map(|edge| edge.length - edge.fouling_points.first().unwrap_or(&0.0)).sum::<f64>() / 8.0) as usize
    };
    assert_eq!(
        [holds(&["head-shunt"]) - 1, holds(&["long"]), holds(&["middle"]), holds(&["back-curve", "back"])],
        ROOM
    );
}

#[test]
fn no_wagon_is_sent_to_a_spot_that_is_full_and_a_short_deal_does_not_shorten_the_next() {
    let mut railway = mill();
    let mut full = train("full", "branch", 99.0, 8);
    full["vehicles"][0]["powered"] = json!(false);
    railway.command(json!({ "type": "placeTrain", "train": full }));
    railway.command(json!({ "type": "placeTrain", "train": { "id": "last", "edge": "main", "vehicles": [{ "id": "x", "stock": "boxcar" }] } }));
    assert_eq!(railway.refusal(deal(1)), Code::NoJobs);
    railway.command(json!({ "type": "dealJobs", "kind": "makeUp", "count": 1 }));
    railway.command(deal(1));
    assert_eq!(list(&railway).jobs.len(), 5);
}

#[test]
fn the_oldest_clock_that_a_list_may_have_can_still_be_loaded() {
    let mut railway = mill();
    railway.command(deal(1));
    let mut document = json!(railway.world.snapshot().document());
    document["switchList"] = with(document["switchList"].take(), json!({ "seconds": 1e12, "moves": 1 }));
    let mut railway = Railway::load(&document).unwrap();
    railway.step(300);
    assert_eq!(list(&railway.copy()).seconds, 1e12);
}
