//! Cars that drive themselves.

use highball_tests::{assert_near, track::with};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{figure_of_eight, reference_road, ring};
use crate::{MemoryStore, Railway, distance, seeded};

impl Railway {
    fn add_traffic(&mut self, road: &str, looks: &[&str]) {
        for (index, look) in looks.iter().enumerate() {
            self.place_car(&format!("{road}{index}"), json!({ "road": road, "look": look }));
        }
    }

    /// No two cars touch, and every one keeps getting round.
    #[track_caller]
    fn assert_flows(&mut self, seconds: u64) {
        for _ in 0..2 {
            let before = self.cars();
            self.run_apart(15 * seconds);
            assert!(before.iter().zip(self.cars()).all(|(was, is)| is.laps > was.laps), "{:?}", self.cars());
        }
    }
}

#[test]
fn a_car_keeps_to_its_lane_and_its_height_and_slows_for_bends() {
    let points = json!([
        [0, 0, 0],
        [150, 4, 0],
        [300, 8, 0],
        [315, 8, 15],
        [300, 8, 30],
        [150, 4, 30],
        [0, 0, 30],
        [-15, 0, 15]
    ]);
    let mut railway = Railway::paved(json!({ "points": points, "width": 4 }));
    railway.add_traffic("r", &["saloon"]);
    let (road, mut fastest) = (railway.world.road("r").unwrap(), 0.0_f64);
    while railway.car("r0").laps < 2 {
        railway.step(3);
        let car = railway.car("r0");
        let place = road.place_of(car.position, None).unwrap();
        assert!(place.on_road && (place.closest_point[1] - car.position[1]).abs() < 0.1, "{car:?}");
        assert!(car.speed * car.speed * car.theta.abs().tan() / car.wheelbase < 5.0, "{car:?} is skidding");
        fastest = fastest.max(car.speed);
    }
    assert!((11.9..=14.0).contains(&fastest), "{fastest}");
}

#[test]
fn branches_are_chosen_by_the_seed_and_avoided_ones_never() {
    let ways = |seed: u32, avoided: Value| {
        let mut railway = Railway::paved(with(reference_road("shortcut"), json!({ "avoided": avoided })));
        railway.place_car("a", json!({ "look": "kart", "road": "r", "seed": seed }));
        let mut by_shortcut = [false; 12];
        while let Some(lap) = by_shortcut.get_mut(railway.car("a").laps as usize) {
            railway.step(10);
            *lap |= distance(railway.car("a").position, [-24.0, 0.0, -19.0]) < 5.0;
        }
        by_shortcut
    };
    let chosen = ways(1, json!([]));
    assert!(chosen.contains(&true) && chosen.contains(&false), "{chosen:?}");
    assert_eq!(ways(1, json!([])), chosen);
    assert_ne!(ways(2, json!([])), chosen);
    assert_eq!(ways(1, json!([29])), [false; 12]);
}

#[test]
fn traffic_queues_behind_a_parked_car_at_no_cost_and_goes_on_when_it_has_gone() {
    let mut railway = Railway::paved(ring(100.0));
    railway.add_traffic("r", &["saloon", "saloon"]);
    railway.place_car("parked", json!({ "position": [-100, 0, 0], "heading": std::f64::consts::FRAC_PI_2 }));
    railway.step(3_000);
    assert!(!railway.world.is_moving());
    for [one, other] in [["parked", "r0"], ["r0", "r1"]] {
        assert_near(distance(railway.car(one).position, railway.car(other).position), 4.32 + 2.0, 0.5);
    }
    railway.command(json!({ "type": "removeCar", "car": "parked" }));
    railway.assert_flows(150);
}

#[test]
fn a_person_can_take_a_car_out_of_the_traffic_and_give_it_back() {
    let mut railway = Railway::paved(ring(100.0));
    railway.add_traffic("r", &["saloon"]);
    railway.steer("r0", 0.0, 5.0);
    railway.step(300);
    assert!(!railway.car("r0").self_driving && distance(railway.car("r0").position, [0.0; 3]) > 108.0);
    railway.command(json!({ "type": "selfDrive", "car": "r0" }));
    railway.step(600);
    assert_eq!(railway.car("r0").driver, None);
    assert_near(distance(railway.car("r0").position, [0.0; 3]), 100.0, 0.3);
}

#[test]
fn traffic_takes_turns_where_lanes_merge() {
    let mut railway = Railway::paved(reference_road("shortcut"));
    railway.add_traffic("r", &["kart"; 12]);
    railway.assert_flows(400);
}

#[test]
fn a_road_that_is_full_takes_no_more() {
    let mut railway = Railway::paved(ring(20.0));
    let placed = (0..50).take_while(|id| {
        railway.attempt(json!({ "type": "placeCar", "car": { "id": id.to_string(), "road": "r" } })).is_ok()
    });
    assert!((12..=17).contains(&placed.count()));
    railway.assert_flows(200);
}

#[test]
fn a_reloaded_world_drives_on_bit_for_bit() {
    let (mut railway, mut store) = (Railway::paved(figure_of_eight(90.0, 0.0)), MemoryStore::default());
    railway.add_traffic("r", &["saloon", "bus", "kart", "lorry", "saloon", "saloon"]);
    railway.command(json!({ "type": "startRace", "road": "r", "laps": 2 }));
    for _ in 0..10 {
        let mut reloaded = Railway { world: store.reload(railway.world.take_changes()) };
        railway.step(457);
        reloaded.step(457);
        assert_eq!(reloaded.world.snapshot().document(), railway.world.snapshot().document());
        assert_eq!(reloaded.world.standings("r"), railway.world.standings("r"));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn traffic_never_touches_or_jams_where_roads_cross(
        size in 80.0..140.0_f64,
        rise in prop_oneof![Just(0.0), 0.0..4.0_f64],
        radius in 45.0..70.0_f64,
        looks in prop::collection::vec(prop::sample::select(vec!["kart", "saloon", "lorry", "bus"]), 6..12),
    ) {
        let mut railway = Railway::paved(figure_of_eight(size, rise));
        railway.pave("s", ring(radius));
        railway.add_traffic("r", &looks[3..]);
        railway.add_traffic("s", &looks[..3]);
        railway.assert_flows(600);
    }
}
