//! Where a train stands at a stop, at the end of a route and when it is placed; and that edits do not move those places.

use highball_protocol::{Code, signalling::AutopilotStatus};
use highball_tests::{
    assert_near,
    track::{End, Plan, facing_a, train, with},
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{Railway, editing::building::remove, seeded};

impl Railway {
    #[track_caller]
    fn stop_at(&mut self, stop: Value) {
        self.command(json!({ "type": "autopilot", "train": "a", "stops": [stop] }));
    }

    /// The least and the greatest x of the train `a`, on track along x.
    fn extent(&self) -> [f64; 2] {
        let xs = self.xs("a");
        [xs.iter().copied().fold(f64::MAX, f64::min) - 2.0, xs.iter().copied().fold(f64::MIN, f64::max) + 2.0]
    }

    #[track_caller]
    fn assert_ends_at(&mut self, expected: [f64; 2]) {
        self.step(30 * 300);
        assert_eq!(self.autopilot("a").status, AutopilotStatus::Finished, "{}", self.doings());
        self.extent().into_iter().zip(expected).for_each(|(x, expected)| assert_near(x, expected, 0.01));
    }
}

fn turnout_into(edge: &str, ess: f64) -> Value {
    json!({ "type": "insertTurnout", "edge": edge, "ess": ess, "side": "left" })
}

fn long_platform() -> Railway {
    Railway::new(&Plan::chain(&[("w", 500.0), ("plat", 400.0), ("e", 200.0)]), &[train("a", "w", 100.0, 3)])
}

/// Ten pieces of 20 m, from x = 400 to 600.
fn station(trains: &[Value]) -> Railway {
    let ids = Vec::from_iter((0..10).map(|index| format!("p{index}")));
    let straights = [vec![("w", 400.0)], ids.iter().map(|id| (id.as_str(), 20.0)).collect(), vec![("e", 300.0)]];
    let spots = json!({ "spots": [{ "id": "station", "name": "Station", "kind": "platform", "edges": ids }] });
    Railway::load(&with(Plan::chain(&straights.concat()).document(trains), spots)).unwrap()
}

fn at_station() -> Value {
    json!({ "spot": "station" })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_stop_stays_where_it_was_when_its_track_is_cut_raised_and_made_whole_again(
        ess in proptest::option::of(1.0..399.0_f64),
        cut in 0.0..400.0_f64,
        is_undone: bool,
    ) {
        let mut railway = long_platform();
        railway.stop_at(json!({ "edge": "plat", "ess": ess }));
        railway.step(60);
        railway.command(turnout_into("plat", cut));
        if is_undone {
            railway.command(json!({ "type": "setHeight", "node": "e.A", "height": 0.5 }));
            (0..2).for_each(|_| railway.command(json!({ "type": "undo" })));
            let stop = railway.autopilot("a").stops.remove(0);
            prop_assert_eq!((stop.edge.as_str(), stop.around), ("plat", None));
        }
        let front = 500.0 + ess.unwrap_or(218.0);
        railway.assert_ends_at([front - 36.0, front]);
    }
}

#[test]
fn a_stop_on_a_helix_stays_on_its_own_turn() {
    let helix =
        json!({ "objId": "h", "type": "helix", "vectorA": [0, 0, 0], "center": [0, 0, -60], "angle": 25, "rise": 32 });
    let mut railway = Railway::new(&Plan { pieces: vec![helix] }, &[]);
    let signals = [100.0, 477.0, 854.0, 1_400.0];
    signals
        .iter()
        .for_each(|ess| railway.command(json!({ "type": "placeSignal", "signal": { "edge": "h", "ess": ess } })));
    let before = railway.world.signals();
    for command in [with(turnout_into("h", 600.0), json!({ "side": "right" })), json!({ "type": "undo" })] {
        railway.command(command);
        let after = railway.world.signals();
        assert_eq!(after.len(), 4);
        before.iter().zip(after).for_each(|(old, new)| crate::assert_at(new.position, old.position));
    }
}

#[test]
fn a_stop_whose_track_is_lifted_waits_for_it_to_come_back() {
    let mut railway = long_platform();
    railway.stop_at(json!({ "edge": "plat", "ess": 30 }));
    railway.command(remove("plat"));
    railway.step(30 * 20);
    assert_eq!(railway.autopilot("a").status, AutopilotStatus::Waiting);
    railway.command(json!({ "type": "undo" }));
    railway.assert_ends_at([494.0, 530.0]);
}

#[test]
fn a_route_goes_on_through_a_turnout_that_is_put_into_it() {
    let mut railway = long_platform();
    railway.command(json!({ "type": "setRoute", "train": "a", "to": { "edge": "e" } }));
    let metres =
        |railway: &Railway| railway.world.routes()[0].parts.iter().map(|it| (it.to - it.from).abs()).sum::<f64>();
    railway.command(with(turnout_into("plat", 250.0), json!({ "objId": "t" })));
    assert_near(metres(&railway), 900.0, 0.001);
    assert_eq!(railway.toggle("t").unwrap_err().code, Code::SwitchReserved);
    railway.command(json!({ "type": "undo" }));
    assert_near(metres(&railway), 900.0, 0.001);
    assert_eq!(railway.copy().world.routes(), railway.world.routes());
    railway.command(remove("plat"));
    assert_near(metres(&railway), 400.0, 0.001);
}

#[test]
fn a_train_stands_in_the_middle_of_a_spot_from_either_side() {
    for start in [train("a", "w", 100.0, 8), facing_a(train("a", "e", 150.0, 8)), train("a", "e", 250.0, 8)] {
        let mut railway = station(&[start]);
        railway.stop_at(at_station());
        railway.assert_ends_at([452.0, 548.0]);
    }
}

#[test]
fn it_keeps_to_the_part_that_is_clear_of_wagons_and_of_a_new_turnout() {
    let mut railway = station(&[train("a", "w", 100.0, 4), train("b", "p9", 20.0, 10)]);
    railway.stop_at(at_station());
    railway.assert_ends_at([416.0, 464.0]);

    let mut railway = station(&[train("a", "w", 100.0, 4)]);
    railway.stop_at(at_station());
    railway.step(30);
    railway.command(turnout_into("p4", 0.0));
    railway.assert_ends_at([416.0, 464.0]);
}

#[test]
fn it_stands_clear_of_the_ladder_or_is_told_that_it_is_too_long() {
    let staging = |vehicles: usize| {
        let mut plan = Plan::default();
        let points = plan.straight("w", &End::default(), 300.0);
        let [main, side] = plan.short_turnout("t", &points);
        plan.straight("road", &main, 100.0);
        let side = plan.curve("in", &side, 15.0, -std::f64::consts::FRAC_PI_6);
        plan.straight("other", &side, 90.0);
        let spots = json!({ "spots": [{ "id": "road", "name": "Road 1", "edges": ["road"] }] });
        Railway::load(&with(plan.document(&[train("a", "w", 200.0, vehicles)]), spots)).unwrap()
    };
    let mut railway = staging(8);
    railway.stop_at(json!({ "spot": "road" }));
    railway.step(30 * 100);
    let clear = railway.track().edges.into_iter().find(|edge| edge.obj_id == "road").unwrap().fouling_points[0];
    assert!(clear > 1.0 && railway.extent()[0] > 307.5 + clear, "{clear}: {:?}", railway.extent());

    let refusal = staging(9).attempt(json!({ "type": "autopilot", "train": "a", "stops": [{ "spot": "road" }] }));
    let refusal = refusal.unwrap_err();
    assert_eq!((&refusal.code, refusal.path.as_deref()), (&Code::NoRoom, Some("stops[0]")));
    assert!(refusal.detail.starts_with("a is 108 m long, and Road 1 holds 9"), "{refusal}");
}

#[test]
fn a_stop_follows_its_spot_and_outlasts_it() {
    let mut railway = station(&[train("a", "w", 100.0, 2)]);
    railway.stop_at(at_station());
    railway.command(
        json!({ "type": "setSpot", "spot": { "id": "station", "name": "Station", "edges": ["p7", "p8", "p9"] } }),
    );
    railway.step(30);
    railway.command(json!({ "type": "removeSpot", "spot": "station" }));
    assert_eq!(railway.autopilot("a").stops[0].spot, None);
    railway.assert_ends_at([558.0, 582.0]);
}

#[test]
fn a_stop_names_one_place() {
    for (stop, code, path) in [
        (json!({}), Code::BadField, "stops[0]"),
        (json!({ "spot": "station", "ess": 3 }), Code::BadField, "stops[0]"),
        (json!({ "edge": "w", "ess": 3, "around": 3 }), Code::BadField, "stops[0]"),
        (json!({ "spot": "mill" }), Code::UnknownSpot, "stops[0].spot"),
        (json!({ "edge": "w", "around": 1e300 }), Code::OutOfRange, "stops[0].around"),
    ] {
        let command = json!({ "type": "autopilot", "train": "a", "stops": [stop] });
        let refusal = station(&[train("a", "w", 100.0, 2)]).attempt(command).unwrap_err();
        assert_eq!((refusal.code, refusal.path.as_deref()), (code, Some(path)));
    }
}

#[test]
fn a_train_that_stands_over_its_stop_has_arrived() {
    for reverse in [true, false] {
        for (plan, edge) in [(Plan::line(1_000.0), "s1"), (Plan::circle(100.0), "r0")] {
            let mut railway = Railway::new(&plan, &[train("a", edge, 60.0, 3)]);
            let (before, stops) = (railway.xs("a"), json!([{ "edge": edge, "ess": 50 }]));
            railway.command(json!({ "type": "autopilot", "train": "a", "stops": stops, "reverse": reverse }));
            railway.step(30);
            assert_eq!((railway.autopilot("a").status, railway.xs("a")), (AutopilotStatus::Finished, before));
        }
    }
}

#[test]
fn a_route_to_a_spot_ends_at_its_far_end_or_short_of_the_wagons_in_it() {
    for (wagons, edge, ess) in [(vec![], "p9", 19.0), (vec![train("b", "p9", 20.0, 3)], "p8", 3.0)] {
        let mut railway = station(&[wagons, vec![train("a", "w", 100.0, 8)]].concat());
        railway.command(json!({ "type": "setRoute", "train": "a", "to": at_station() }));
        let last = railway.world.routes().remove(0).parts.pop().unwrap();
        assert_eq!((last.edge.as_str(), last.to), (edge, ess));
    }
}

#[test]
fn a_train_is_placed_in_a_spot_and_over_the_ends_of_a_short_edge() {
    let placing = |vehicles: usize, place: Value| {
        let train = with(train("a", "", 0.0, vehicles), json!({ "edge": null, "ess": null }));
        json!({ "type": "placeTrain", "train": with(train, place) })
    };
    let mut railway = station(&[]);
    assert_eq!(railway.refusal(placing(17, at_station())), Code::NoRoom);
    railway.command(placing(8, at_station()));
    assert_eq!(railway.extent(), [452.0, 548.0]);

    let mut railway = Railway::new(&Plan::chain(&[("stub", 20.0), ("line", 200.0)]), &[]);
    railway.command(placing(8, json!({ "edge": "stub" })));
    assert_eq!(railway.extent(), [0.0, 96.0]);
}
