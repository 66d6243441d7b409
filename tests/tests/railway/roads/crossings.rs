//! Where cars meet trains.

use std::f64::consts::FRAC_PI_2;

use highball_protocol::{Code, Event, state::Obstacle};
use highball_tests::track::{End, Plan, train};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{Railway, seeded};

/// Over the x axis at `x`, at a height.
fn street(x: f64, y: f64) -> Value {
    json!({ "twoWay": true, "points": [[x, y, -100], [x, y, 100]] })
}

/// The train's front is at 100, and the crossing at 500.
fn crossing() -> Railway {
    let mut railway = Railway::new(&Plan::line(1_000.0), &[train("t", "s1", 100.0, 2)]);
    railway.pave("r", street(500.0, 0.0));
    railway
}

impl Railway {
    fn is_closed(&self) -> bool {
        self.world.level_crossings()[0].closed
    }
}

#[test]
fn a_crossing_comes_and_goes_with_the_road_and_the_track_but_not_at_a_bridge() {
    let mut railway = crossing();
    let crossings = railway.world.level_crossings();
    assert_eq!((crossings.len(), crossings[0].barriers.len(), crossings[0].closed), (1, 4, false));
    highball_tests::assert_near(crossings[0].position, [500, 0, 0], 0.5);

    railway.command(json!({ "type": "removeTrain", "train": "t" }));
    railway.command(json!({ "type": "removePiece", "piece": "s1" }));
    assert!(railway.events().contains(&Event::CrossingsChanged { crossings: vec![] }));
    railway.command(json!({ "type": "undo" }));
    assert_eq!(railway.world.level_crossings(), crossings);
    railway.pave("r", street(500.0, 6.0));
    assert_eq!(railway.world.level_crossings(), []);
}

#[test]
fn barriers_close_well_before_a_train_and_open_behind_it() {
    let mut railway = crossing();
    railway.throttle("t", 20.0);
    let mut changes = Vec::new();
    for _ in 0..1_000 {
        railway.step(1);
        let front = railway.xs("t")[0];
        changes.extend(railway.events().iter().filter(|it| matches!(it, Event::BarriersChanged { .. })).map(|_| front));
    }
    assert!(
        changes.len() == 2 && (300.0..330.0).contains(&changes[0]) && (520.0..535.0).contains(&changes[1]),
        "{changes:?}"
    );
}

#[test]
fn barriers_stay_open_for_a_train_that_is_routed_away() {
    for (state, closes) in [(0, true), (1, false)] {
        let mut railway = Railway::new(&Plan::fork(), &[train("t", "s1", 40.0, 1)]);
        railway.pave("r", json!({ "twoWay": true, "points": [[200, 0, 5], [200, 0, 50]] }));
        railway.command(json!({ "type": "setSwitch", "switch": "t1.Switch", "state": state }));
        railway.throttle("t", 25.0);
        let on_main = railway.world.level_crossings().into_iter().filter(|it| it.edges == ["main"]);
        assert_eq!(Vec::from_iter(on_main.map(|crossing| crossing.closed)), [closes]);
    }
}

#[test]
fn a_train_stops_for_a_car_on_the_rails_and_goes_on_when_it_has_gone() {
    for x in [502.0, 700.0] {
        let mut railway = crossing();
        railway.place_car("a", json!({ "position": [x, 0, 1], "heading": FRAC_PI_2 }));
        railway.throttle("t", 25.0);
        railway.step(3_000);
        railway.assert_blocked("t", Obstacle::Car, "a");
        assert!((x - 12.0..x - 3.0).contains(&railway.xs("t")[0]) && !railway.world.is_moving());
        railway.steer("a", 0.0, 5.0);
        railway.step(3_000);
        railway.assert_blocked("t", Obstacle::EndOfTrack, "s1.B");
    }
}

#[test]
fn no_car_is_driven_into_a_train_or_put_on_one() {
    let mut railway = crossing();
    let on_train = json!({ "type": "placeCar", "car": { "id": "a", "position": [90, 0, 0] } });
    assert_eq!(railway.refusal(on_train), Code::NoRoom);
    railway.place_car("a", json!({ "position": [90, 0, 400], "heading": FRAC_PI_2 }));
    railway.steer("a", 0.0, 50.0);
    railway.step(1_000);
    highball_tests::assert_near(railway.car("a").position[2], 1.7 + 3.51, 0.1);
}

#[test]
fn traffic_does_not_enter_a_crossing_that_it_cannot_leave() {
    let mut railway = crossing();
    railway.place_car("parked", json!({ "position": [498, 0, 12], "heading": -FRAC_PI_2 }));
    railway.place_car("bus", json!({ "road": "r", "look": "bus" }));
    railway.step(2_000);
    let nose = railway.car("bus").position[2] + 7.8;
    assert!((-9.0..-4.0).contains(&nose) && !railway.is_closed(), "{nose}");
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn traffic_never_holds_up_a_train(speed in 8.0..25.0_f64, skew in -90.0..90.0_f64, cars in 2..9_usize) {
        let mut plan = Plan::default();
        plan.ring("inner", &End::default(), 200.0);
        plan.ring("outer", &End::at(0.0, 5.0, 0.0), 205.0);
        let mut railway = Railway::new(&plan, &[train("t", "inner1", 50.0, 4), train("u", "outer2", 60.0, 2)]);
        railway.pave("r", json!({ "twoWay": true, "points": [[skew, 0, -90], [-skew, 0, 90]] }));
        for index in 0..cars {
            railway.place_car(&index.to_string(), json!({ "road": "r", "look": if index % 2 == 0 { "bus" } else { "saloon" } }));
        }
        railway.throttle("t", speed);
        railway.throttle("u", -20.0);
        railway.step(30 * 1_200);
        prop_assert_eq!(railway.events().into_iter().find(|event| matches!(event, Event::TrainBlocked { .. })), None);
        prop_assert!(railway.cars().iter().all(|car| car.laps > 3), "{:?}", railway.cars());
    }
}

#[test]
fn undo_brings_no_car_back_into_a_train() {
    let mut railway = crossing();
    railway.command(json!({ "type": "placeCar", "car": { "id": "c", "road": "r", "position": [500, 0, 0] } }));
    railway.command(json!({ "type": "removeRoad", "road": "r" }));
    railway.push("t", 410.0);
    railway.command(json!({ "type": "undo" }));
    assert_eq!((railway.world.roads().len(), railway.cars().len()), (1, 0));
}
