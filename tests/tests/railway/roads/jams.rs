//! Roads that are as full as they can be made. No car enters another, and every one keeps going.

use std::{
    collections::BTreeMap,
    f64::consts::{FRAC_PI_2, TAU},
    sync::Arc,
};

use highball_sim::Road;
use highball_tests::track::with;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{figure_of_eight, reference_road, ring};
use crate::{MemoryStore, Railway, seeded};

fn looks() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(prop::sample::select(vec!["kart", "saloon", "lorry", "bus"]), 1..5)
}

fn moved(mut road: Value, x: f64) -> Value {
    let points = road["points"].as_array_mut().unwrap().iter_mut();
    points.for_each(|point| point[0] = json!(point[0].as_f64().unwrap() + x));
    road
}

impl Railway {
    /// Each road gets cars of those looks, by turns, until it refuses one.
    fn full(roads: &[Value], looks: &[&str]) -> Self {
        let mut railway = Self::empty();
        (0..).zip(roads).for_each(|(index, road)| railway.pave(&format!("r{index}"), road.clone()));
        for road in (0..roads.len()).map(|index| format!("r{index}")) {
            let cars = (0..).zip(looks.iter().cycle());
            let mut cars =
                cars.map(|(index, look)| json!({ "id": format!("{road}-{index}"), "road": road, "look": look }));
            cars.find(|car| railway.attempt(json!({ "type": "placeCar", "car": car })).is_err());
        }
        railway
    }

    fn progress(&self) -> BTreeMap<String, f64> {
        let standings = |road: Arc<Road>| self.world.standings(&road.definition().obj_id).unwrap();
        self.world.roads().into_iter().flat_map(standings).map(|standing| (standing.car, standing.progress)).collect()
    }

    /// Twice over, all but so many cars get on by 30 m within so many minutes.
    #[track_caller]
    fn assert_gets_on(&mut self, all_but: usize, minutes: u64) {
        for _ in 0..2 {
            let (before, mut stuck) = (self.progress(), Vec::new());
            let is_moving = (0..6 * minutes).any(|_| {
                self.run_apart(300);
                stuck = self.progress().into_iter().filter(|(car, progress)| *progress < before[car] + 30.0).collect();
                stuck.len() <= all_but
            });
            assert!(is_moving, "{stuck:?} are stuck");
        }
    }

    #[track_caller]
    fn assert_keeps_moving(&mut self, minutes: u64) {
        self.assert_gets_on(0, minutes);
    }
}

/// Of saloons on `ring(radius)`, with that much between them.
fn packed(road: &str, x: f64, radius: f64, gap: f64) -> impl Iterator<Item = Value> {
    let count = (TAU * radius / (4.32 + gap)) as u32;
    (0..count).map(move |index| {
        let (sin, cos) = (TAU * f64::from(index) / f64::from(count)).sin_cos();
        json!({ "id": format!("{road}-{index}"), "road": road, "position": [x + radius * cos, 0, radius * sin] })
    })
}

/// Two rings that cross, with a car wherever one can be put, in the junctions too.
fn overfull() -> Railway {
    let mut railway = Railway::paved(ring(30.0));
    railway.pave("s", moved(ring(30.0), 40.0));
    for car in packed("r", 0.0, 30.0, 1.0).chain(packed("s", 40.0, 30.0, 1.0)) {
        drop(railway.attempt(json!({ "type": "placeCar", "car": car })));
    }
    assert!(railway.cars().len() > 60);
    railway
}

#[test]
fn a_ring_with_no_gaps_to_speak_of_closes_up_and_turns() {
    let mut railway = Railway::paved(ring(30.0));
    packed("r", 0.0, 30.0, 0.8).for_each(|car| railway.command(json!({ "type": "placeCar", "car": car })));
    railway.assert_keeps_moving(3);
}

#[test]
fn roads_with_more_cars_than_their_junctions_leave_room_for_keep_moving() {
    // The six or so that stood in the junctions have no place on the lanes between, and wait beside them.
    overfull().assert_gets_on(8, 15);
}

#[test]
fn a_document_may_have_more_cars_than_could_be_placed_one_by_one() {
    let road = with(figure_of_eight(40.0, 0.0), json!({ "objId": "r" }));
    let most = Railway::full(std::slice::from_ref(&road), &["saloon"]).cars().len();
    let cars = Vec::from_iter((0..=most).map(|id| json!({ "id": id.to_string(), "road": "r" })));
    let mut railway = Railway::load(&json!({ "version": 1, "pieces": [], "roads": [road], "cars": cars })).unwrap();
    railway.assert_keeps_moving(10);
}

#[test]
fn a_world_that_is_reloaded_in_a_jam_frees_it_bit_for_bit() {
    let (mut railway, mut store) = (overfull(), MemoryStore::default());
    for _ in 0..12 {
        let mut reloaded = store.reload(railway.world.take_changes());
        railway.step(131);
        reloaded.advance(131);
        assert_eq!(reloaded.state_hash(), railway.world.state_hash());
    }
}

#[test]
fn traffic_that_meets_head_on_gets_past() {
    let mut railway = Railway::paved(ring(60.0));
    railway.pave("s", with(ring(60.0), json!({ "reverse": true })));
    railway.place_car("a", json!({ "road": "r", "position": [60, 0, 0], "heading": -FRAC_PI_2 }));
    railway.place_car("b", json!({ "road": "s", "position": [-60, 0, 0], "look": "bus" }));
    railway.world.check_invariants();
    railway.run_apart(30 * 400);
    assert!(railway.cars().iter().all(|car| car.laps >= 2), "{:?}", railway.cars());
}

#[test]
fn traffic_that_overlaps_in_a_document_sorts_itself_out() {
    let road = with(ring(60.0), json!({ "objId": "r" }));
    let cars =
        Vec::from_iter((0..4).map(|id| json!({ "id": id.to_string(), "road": "r", "position": [60, 0, id / 2] })));
    let mut railway = Railway::load(&json!({ "version": 1, "pieces": [], "roads": [road], "cars": cars })).unwrap();
    railway.world.check_invariants();
    railway.step(30 * 60);
    railway.assert_keeps_moving(1);
}

proptest! {
    // A failure takes minutes of traffic to show, so it is not made smaller.
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(4) })]

    #[test]
    fn on_rings_that_cross(radii in [25.0..50.0_f64, 25.0..50.0], apart in 20.0..55.0_f64, looks in looks()) {
        Railway::full(&[ring(radii[0]), moved(ring(radii[1]), apart)], &looks).assert_keeps_moving(10);
    }

    #[test]
    fn on_a_figure_of_eight(size in 40.0..80.0_f64, looks in looks()) {
        Railway::full(&[figure_of_eight(size, 0.0)], &looks).assert_keeps_moving(10);
    }

    #[test]
    fn on_a_grid_of_two_way_streets(block in 25.0..50.0_f64, looks in looks()) {
        let street = |from: [f64; 2], to: [f64; 2]| {
            json!({ "twoWay": true, "points": ([from, to].map(|[x, z]| [x * block, 0.0, z * block])) })
        };
        let streets = [0.0, 1.0].map(|at| [street([at, -0.5], [at, 1.5]), street([-0.5, at], [1.5, at])]);
        Railway::full(streets.as_flattened(), &looks).assert_keeps_moving(15);
    }

    #[test]
    fn on_a_two_way_road_with_tight_bends(
        bend in 8.0..40.0_f64,
        width in 6.5..9.0_f64,
        reverse: bool,
        looks in looks(),
    ) {
        let points = json!([[0, 0, 0], [40, 0, 0], [40.0 + bend, 0, bend], [40, 0, 2.0 * bend], [10, 0, 2.0 * bend + 30.0]]);
        let road = json!({ "twoWay": true, "width": width, "reverse": reverse, "points": points });
        Railway::full(&[road], &[&looks[..], &["bus"]].concat()).assert_keeps_moving(10);
    }

    #[test]
    fn on_a_track_with_branches(looks in looks()) {
        Railway::full(&[reference_road("shortcut")], &looks).assert_keeps_moving(10);
    }
}
