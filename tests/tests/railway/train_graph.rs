//! The train graph: its places, and each train as planned, as run and as expected.

use std::cell::Cell;

use highball_protocol::train_graph::{GraphEvent, GraphEventKind, GraphTrace, GraphTrain, TrainGraph};
use highball_sim::World;
use highball_tests::{
    MemoryStore,
    track::{End, Plan, facing_a, train, with},
};
use serde_json::{Value, json};

use crate::{Railway, signalling::single_line};

const EIGHT: f64 = 8.0 * 3_600.0;

impl Railway {
    /// Its forecast reaches so many real seconds, unless all has come to rest before.
    fn graph(&self, seconds: u32) -> TrainGraph {
        let left = Cell::new(seconds);
        self.world.graph_source().unwrap().graph(|| left.replace(left.get().saturating_sub(1)) > 0)
    }

    fn run_to(&mut self, train: &str, from: (&str, &str), to: &str) {
        let stops = json!([{ "edge": from.0, "departure": from.1 }, { "edge": to }]);
        self.command(json!({ "type": "autopilot", "train": train, "stops": stops }));
    }
}

/// `a` stands in the west and `b` in the east, at 07:59 on a clock that runs six times as fast.
fn two_trains(loops: &[f64]) -> Railway {
    let trains = [train("a", "west", 140.0, 1), facing_a(train("b", "east", 110.0, 1))];
    let clock = json!({ "clock": { "time": "07:59", "rate": 6 } });
    Railway::load(&with(single_line(loops).document(&trains), clock)).unwrap()
}

/// The Malt Trip leaves at 08:00 and 08:30, well before the others.
fn valley() -> Railway {
    let mut document: Value = serde_json::from_str(include_str!("../../../server/layouts/valley.json")).unwrap();
    document["clock"] = json!({ "time": "07:50", "rate": 4 });
    for service in document["services"].as_array_mut().unwrap() {
        service["times"] = if service["id"] == "malt-trip" { json!(["08:00", "08:30"]) } else { json!(["10:00"]) };
    }
    Railway::load(&document).unwrap()
}

fn course<'a>(graph: &'a TrainGraph, id: &str) -> &'a GraphTrain {
    graph.trains.iter().find(|train| train.id == id).unwrap()
}

fn events(graph: &TrainGraph, kind: GraphEventKind) -> Vec<&GraphEvent> {
    graph.events.iter().filter(|event| event.kind == kind).collect()
}

#[track_caller]
fn distance_at(traces: &[GraphTrace], time: f64) -> f64 {
    let mut steps = traces.iter().flat_map(|trace| trace.points.windows(2));
    let &[[start, from], [end, to]] = steps.find(|it| it[0][0] <= time && time < it[1][0]).unwrap() else { panic!() };
    from + (to - from) * (time - start) / (end - start)
}

#[test]
fn what_is_forecast_is_then_run_and_a_meet_is_seen_in_its_loop() {
    let mut railway = two_trains(&[200.0]);
    railway.run_to("a", ("west", "08:00"), "east");
    railway.run_to("b", ("east", "08:00"), "west");
    let (hash, before) = (railway.world.state_hash(), railway.graph(600));
    assert_eq!(railway.world.state_hash(), hash);
    let [meet] = events(&before, GraphEventKind::Meet)[..] else { panic!("{:?}", before.events) };
    assert!((meet.distance - before.lines[0].length / 2.0).abs() < 130.0, "{meet:?}");
    assert_eq!(events(&before, GraphEventKind::Clash), [] as [&GraphEvent; 0]);

    railway.step(30 * 300);
    let after = railway.graph(0);
    assert_eq!(after.events, []);
    for (id, minute) in ["a", "b"].into_iter().flat_map(|id| (0..25).map(move |minute| (id, minute))) {
        let time = EIGHT + 60.0 * f64::from(minute);
        let gap = distance_at(&course(&before, id).expected, time) - distance_at(&course(&after, id).actual, time);
        assert!(gap.abs() < 15.0, "{id} is {gap} m out at minute {minute}");
    }
}

#[test]
fn a_train_that_nothing_hinders_keeps_to_its_planned_line() {
    let mut railway = two_trains(&[]);
    railway.run_to("a", ("west", "08:05"), "last");
    let graph = railway.graph(600);
    let a = course(&graph, "a");
    let [departure, arrival] = &a.departures[..] else { panic!("{:?}", a.departures) };
    assert_eq!((departure.stop, departure.due, departure.time), (0, Some(EIGHT + 300.0), EIGHT + 300.0));
    let planned = &a.planned[0].points;
    assert_eq!(planned[0][0], EIGHT + 300.0);
    assert!((planned[planned.len() - 1][0] - arrival.time).abs() < 30.0, "{planned:?} and {arrival:?}");
    assert_eq!(Vec::from_iter(a.calls.iter().map(|call| &graph.places[call.place as usize].edge)), ["west", "last"]);
}

#[test]
fn a_wait_and_the_lateness_that_comes_of_it_are_seen_beforehand() {
    let mut railway = two_trains(&[200.0]);
    railway.run_to("b", ("east", "08:10"), "west");
    let stops = json!([
        { "edge": "west", "departure": "08:00" }, { "edge": "east", "departure": "08:12" }, { "edge": "last" },
    ]);
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": stops }));
    let graph = railway.graph(600);
    let held = events(&graph, GraphEventKind::Held);
    let held = held.iter().find(|it| it.train == "a").unwrap_or_else(|| panic!("{:?}", graph.events));
    assert!(held.other.as_deref() == Some("b") && held.until.unwrap() > EIGHT + 600.0, "{held:?}");
    let [late] = events(&graph, GraphEventKind::Late)[..] else { panic!("{:?}", graph.events) };
    assert_eq!((late.train.as_str(), late.due), ("a", Some(EIGHT + 720.0)));
}

#[test]
fn timetables_that_cross_on_single_track_clash_however_far_ahead() {
    let clashes = |departure| {
        let mut railway = two_trains(&[200.0]);
        railway.run_to("a", ("west", "20:00"), "east");
        railway.run_to("b", ("east", departure), "west");
        events(&railway.graph(0), GraphEventKind::Clash).len()
    };
    assert_eq!((clashes("20:00"), clashes("20:04")), (0, 1));
}

#[test]
fn trains_with_no_room_to_pass_are_seen_to_get_stuck() {
    let mut railway = two_trains(&[]);
    for (train, edge, ess) in [("a", "east", 249), ("b", "west", 1)] {
        railway.command(json!({ "type": "autopilot", "train": train, "stops": [{ "edge": edge, "ess": ess }] }));
    }
    let graph = railway.graph(300);
    let stuck = events(&graph, GraphEventKind::Deadlock);
    assert!(!stuck.is_empty() && stuck.iter().all(|it| it.other.is_some()), "{:?}", graph.events);
}

#[test]
fn a_ring_is_cut_open_and_each_lap_is_a_line_of_its_own() {
    let mut plan = Plan::default();
    plan.ring("r", &End::default(), 100.0);
    let edge = plan.pieces[0]["objId"].as_str().unwrap().to_owned();
    let mut railway = Railway::new(&plan, &[train("a", &edge, 50.0, 1)]);
    railway.throttle("a", 10.0);
    railway.step(30 * 200);
    let graph = railway.graph(0);
    assert!(graph.rate.is_none() && graph.lines.len() == 1 && graph.lines[0].ring, "{:?}", graph.lines);
    let laps = &course(&graph, "a").actual;
    let run = laps.iter().map(|lap| (lap.points[lap.points.len() - 1][1] - lap.points[0][1]).abs()).sum::<f64>();
    assert!((3..=4).contains(&laps.len()) && (1_850.0..2_000.0).contains(&run), "{laps:?}");
}

#[test]
fn what_was_run_is_kept_over_a_restart_but_not_over_a_clock_that_is_put_back() {
    let (mut railway, mut store) = (two_trains(&[]), MemoryStore::default());
    railway.run_to("a", ("west", "08:00"), "last");
    railway.step(30 * 120);
    let before = railway.graph(0);
    assert!(course(&before, "a").actual[0].points.len() > 3);
    // As when a recording starts.
    railway.world = World::rebuild(railway.world.saved()).unwrap();
    railway.world = store.reload(railway.world.take_changes());
    assert_eq!(course(&railway.graph(0), "a").actual, course(&before, "a").actual);

    railway.command(json!({ "type": "setClock", "clock": { "time": "06:00" } }));
    assert_eq!(course(&railway.graph(0), "a").actual, []);
}

#[test]
fn the_past_is_bounded_by_forgetting_the_oldest() {
    let plan = Plan::circle(2_000.0);
    let edge = plan.pieces[0]["objId"].as_str().unwrap();
    let fast = |index: u32| {
        with(train(&format!("t{index}x"), edge, 30.0 * f64::from(index + 1), 1), json!({ "maxSpeed": 60 }))
    };
    let mut document = plan.document(&Vec::from_iter((0..40).map(fast)));
    document["tickRate"] = json!(10);
    let mut railway = Railway::load(&document).unwrap();
    (0..40).for_each(|index| railway.throttle(&format!("t{index}x"), 60.0));
    railway.step(10 * 600);
    let start = |railway: &Railway| course(&railway.graph(0), "t0x").actual[0].points[0][0];
    let kept_from = start(&railway);
    assert!((100.0..300.0).contains(&kept_from), "{kept_from}");
    railway.world = World::restore(railway.world.saved()).unwrap();
    assert_eq!(start(&railway), kept_from);
}

#[test]
fn a_session_has_its_towns_its_robots_departures_and_new_times_at_once() {
    let mut railway = valley();
    railway.command(json!({ "type": "startSession", "seed": 1, "robots": true }));
    let graph = railway.graph(900);
    let state = crate::state(&railway);
    let mut towns = Vec::from_iter(graph.places.iter().filter_map(|place| place.location.as_ref()));
    towns.sort();
    assert_eq!(towns, Vec::from_iter(state.locations.iter().map(|location| &location.id)));

    let departures = |graph: &TrainGraph| Vec::from_iter(course(graph, "wren").departures.iter().map(|it| it.time));
    assert_eq!(departures(&graph), [EIGHT, EIGHT + 1_800.0]);

    let mut service = state.services.iter().find(|it| it.id == "malt-trip").unwrap().clone();
    service.times = vec![Some("08:10".to_owned())];
    railway.command(json!({ "type": "setService", "service": service }));
    let graph = railway.graph(900);
    assert_eq!((departures(&graph)[0], course(&graph, "wren").planned[0].points[0][0]), (EIGHT + 600.0, EIGHT + 600.0));
}

#[test]
fn the_last_commit_has_all_that_was_run() {
    let (mut railway, mut store) = (two_trains(&[]), MemoryStore::default());
    railway.command(json!({ "type": "resume" }));
    railway.throttle("a", 10.0);
    railway.step(30 * 12);
    railway.world = store.reload(railway.world.take_last_changes());
    let [_, last] = *course(&railway.graph(0), "a").actual[0].points.last().unwrap();
    assert!((distance_at(&course(&railway.graph(0), "a").actual, EIGHT - 54.0) - last).abs() > 100.0);
}

#[test]
fn a_train_is_drawn_however_many_have_come_and_gone() {
    let mut railway = Railway::new(&Plan::line(500.0), &[]);
    let edge = railway.track().edges[0].obj_id.clone();
    for index in 0..1_100 {
        let id = format!("t{index}x");
        railway.command(json!({ "type": "placeTrain", "train": train(&id, &edge, 50.0, 1) }));
        railway.throttle(&id, 10.0);
        railway.step(if index < 1_099 { 31 } else { 30 * 20 });
        if index < 1_099 {
            railway.command(json!({ "type": "removeTrain", "train": id }));
        }
    }
    assert!(course(&railway.graph(0), "t1099x").actual[0].points.len() >= 2);
}
