//! All axles of a train get the same deltaEss, and vehicles are posed from them.

use std::f64::consts::{PI, TAU};

use highball_protocol::{Code, Mover};
use highball_tests::{
    assert_near,
    track::{End, Plan, facing_a, train, with},
};
use serde_json::json;

use crate::{Railway, distance};

#[test]
fn a_train_trails_behind_its_front_buffer() {
    let railway = Railway::new(&Plan::line(200.0), &[train("a", "s1", 50.0, 2), facing_a(train("b", "s1", 150.0, 1))]);
    assert_near([railway.xs("a"), railway.xs("b")], json!([[48, 40, 36, 28], [152, 160]]), 1e-9);
    assert_near(railway.axles("b")[0].transformation, [[152, 0, 0], [-1, 0, 0], [0, 1, 0], [0, 0, -1]], 1e-9);
}

#[test]
fn delta_ess_is_exact_adds_up_and_keeps_to_the_top_speed() {
    let mut railway = Railway::new(&Plan::line(20_000.0), &[train("a", "s1", 100.0, 1)]);
    let delta_ess = |metres: f64| json!({ "type": "deltaEss", "train": "a", "deltaEss": metres });
    for metres in [12.345678, -3.000001, 0.25] {
        railway.command(delta_ess(metres));
    }
    railway.step(60);
    assert_eq!(railway.axles("a")[0].ess, 107.595677);

    railway.command(delta_ess(9_000.0));
    assert_eq!(railway.refusal(delta_ess(1_000.1)), Code::OutOfRange);
    railway.throttle("a", 30.0);
    railway.step(30);
    assert_eq!((railway.axles("a")[0].ess, railway.train("a").speed), (137.595677, 30.0));
}

#[test]
fn inverse_turns_the_frame_but_not_the_travel() {
    let mut a = train("a", "s1", 100.0, 2);
    a["vehicles"][0]["axles"][1]["inverse"] = json!(true);
    a["vehicles"][1]["inverse"] = json!(true);
    a["vehicles"][1]["axles"] = json!([{ "offset": 1 }, { "offset": 8, "inverse": true }]);
    let mut railway = Railway::new(&Plan::line(200.0), &[a]);
    railway.push("a", 10.0);

    assert_near(railway.xs("a"), [108, 100, 94, 87], 1e-9);
    let forwards: Vec<_> = railway.axles("a").iter().map(|axle| axle.transformation.forward()[0]).collect();
    assert_near(forwards, [1, -1, 1, -1], 1e-9);
    assert_near(&railway.train("a").vehicles[1].transformation.0[..2], [[92, 0, 0], [-1, 0, 0]], 1e-9);
}

#[test]
fn edges_joined_b_to_b_flip_is_a_to_b_and_nothing_else() {
    let mut plan = Plan::line(100.0);
    let end = plan.straight("s2", &End::at(200.0, 0.0, PI), 100.0);
    plan.join(&end, "s1.B");
    let mut railway = Railway::new(&plan, &[train("a", "s1", 90.0, 1)]);
    railway.push("a", 16.0);

    let places: Vec<_> =
        railway.axles("a").into_iter().map(|axle| (axle.parent_edge, axle.ess, axle.is_a_to_b)).collect();
    assert_eq!(places, [("s2".to_owned(), 96.0, false), ("s1".to_owned(), 96.0, true)]);
    assert_near(railway.axles("a")[0].transformation.forward(), [1, 0, 0], 1e-9);
}

#[test]
fn an_axle_crosses_many_edges_in_a_tick() {
    let mut plan = Plan::default();
    let start = plan.straight("s1", &End::default(), 50.0);
    let end = (0..500).fold(start, |end, index| plan.straight(&format!("bit{index}"), &end, 0.02));
    plan.straight("s2", &end, 200.0);
    let mut railway = Railway::new(&plan, &[with(train("a", "s1", 40.0, 2), json!({ "maxSpeed": 100 }))]);
    railway.push("a", 100.0);
    assert_near(railway.xs("a"), [138, 130, 126, 118], 1e-6);
}

#[test]
fn a_train_that_all_but_fills_a_ring_goes_round_it() {
    let mut railway = Railway::new(&Plan::circle(120.001 / TAU), &[train("a", "r1", 5.0, 10)]);
    let before = railway.axles("a")[0].transformation;
    railway.push("a", 3.0 * 120.001);
    assert_eq!(railway.train("a").blocked, None);
    assert_near(railway.axles("a")[0].transformation, before, 1e-4);
}

#[test]
fn a_body_lies_on_the_line_through_its_bogies() {
    let boxcar = json!({ "id": "a", "edge": "r3", "ess": 5, "vehicles": [{ "id": "v", "stock": "boxcar" }] });
    let vehicle = Railway::new(&Plan::circle(20.0), &[boxcar]).train("a").vehicles.remove(0);
    let from_centre = |point| distance(point, [0.0, 0.0, -20.0]);

    // Each bogie has a wheelbase of 1.7 m, and their pivots are 7.5 m apart along the track.
    let pivot_radius = 20.0 * (0.85_f64 / 20.0).cos();
    let pivots: Vec<_> = vehicle.bogies.iter().map(|bogie| bogie.translation()).collect();
    assert_near(pivots.iter().map(|&pivot| from_centre(pivot)).collect::<Vec<_>>(), [pivot_radius; 2], 1e-5);
    assert_near(from_centre(vehicle.transformation.translation()), pivot_radius * (3.75_f64 / 20.0).cos(), 1e-5);
    let chord = [0, 1, 2].map(|axis| (pivots[0][axis] - pivots[1][axis]) / distance(pivots[0], pivots[1]));
    assert_near(vehicle.transformation.forward(), chord, 1e-9);
}

#[test]
fn a_vehicle_is_posed_at_its_middle_wherever_its_axles_are() {
    for offsets in [
        json!([{ "offset": 1 }]),
        json!([{ "offset": 0 }, { "offset": 3 }]),
        json!([{ "offset": 12 }, { "offset": 12 }]),
    ] {
        let mut a = train("a", "s1", 50.0, 1);
        a["vehicles"][0]["axles"] = offsets;
        let vehicle = Railway::new(&Plan::line(100.0), &[a]).train("a").vehicles.remove(0);
        assert_near(vehicle.transformation, [[44, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], 1e-9);
    }
}

#[test]
fn a_throttle_keeps_to_acceleration_top_speed_and_braking() {
    let limits = json!({ "acceleration": 3, "braking": 6, "maxSpeed": 18 });
    let mut railway = Railway::new(&Plan::line(5000.0), &[with(train("a", "s1", 100.0, 1), limits)]);
    // The last is 1.5 s of braking, then 1 s of gathering speed backwards.
    for (throttle, ticks, speed) in [(99.0, 60, 6.0), (99.0, 600, 18.0), (0.0, 45, 9.0), (-10.0, 75, -3.0)] {
        railway.throttle("a", throttle);
        railway.step(ticks);
        assert_eq!(railway.train("a").speed, speed);
    }
    railway.command(json!({ "type": "stop", "train": "a" }));
    let stopped = railway.train("a");
    railway.step(30);
    assert_eq!((railway.train("a"), stopped.speed, stopped.throttle), (stopped.clone(), 0.0, 0.0));
}

#[test]
fn built_in_stock_handles_like_a_model_unless_momentum_is_chosen() {
    for (momentum, after_five_seconds) in [(false, 25.0), (true, 2.5)] {
        let a = json!({ "id": "a", "edge": "s1", "ess": 50, "momentum": momentum, "vehicles": [{ "id": "v", "stock": "diesel" }] });
        let mut railway = Railway::new(&Plan::line(5000.0), &[a]);
        railway.throttle("a", 25.0);
        railway.step(150);
        assert_near(railway.train("a").speed, after_five_seconds, 1e-3);
        railway.throttle("a", 0.0);
        railway.step(100);
        assert_eq!(railway.train("a").speed, 0.0);
    }
}

#[test]
fn a_frame_holds_only_what_moved() {
    let mut railway = Railway::new(&Plan::line(500.0), &[train("a", "s1", 50.0, 1), train("b", "s1", 200.0, 2)]);
    railway.throttle("b", 5.0);
    railway.step(1);
    let movers = railway.frame();

    assert_eq!(movers.iter().map(|mover| mover.handle).collect::<Vec<_>>(), [railway.train("b").handle]);
    assert_eq!(movers[0].axles, railway.axles("b").iter().map(|axle| axle.transformation).collect::<Vec<_>>());
    assert_eq!((railway.frame().len(), railway.keyframe().len()), (0, 2));
}

#[test]
fn a_tick_and_its_transformations_allocate_nothing() {
    let mut railway = Railway::new(&Plan::circle(100.0), &[train("a", "r1", 20.0, 8), train("b", "r5", 20.0, 8)]);
    railway.throttle("a", 30.0);
    railway.throttle("b", 30.0);
    let (mut moved, mut mover) = (Vec::new(), Mover::default());
    let mut lap = || {
        for _ in 0..1_000 {
            railway.world.advance(1);
            railway.world.drain_moved(&mut moved);
            assert_eq!(moved.len(), 2);
            moved.drain(..).for_each(|id| railway.world.fill(id, Some(highball_sim::Kernel::best()), &mut mover));
        }
    };
    lap();
    assert_eq!(allocation_counter::measure(lap).count_total, 0);
}
