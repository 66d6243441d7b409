//! Laps, standings and races.

use highball_protocol::{Code, Event};
use serde_json::json;

use super::ring;
use crate::{Railway, state};

const RADIUS: f64 = 60.0;

/// A kart stands on the start line, facing +z.
fn circuit() -> Railway {
    let mut railway = Railway::paved(ring(RADIUS));
    railway.place_car("a", json!({ "look": "kart", "road": "r", "parked": true }));
    railway
}

impl Railway {
    /// Round a circle, to the right.
    fn circle(&mut self, radius: f64, speed: f64, seconds: u64) {
        self.steer("a", (1.5 / (radius - 0.5)).atan(), speed);
        self.step(30 * seconds);
    }

    fn order(&self) -> String {
        Vec::from_iter(self.world.standings("r").unwrap().into_iter().map(|standing| standing.car)).join(" ")
    }
}

#[test]
fn a_lap_counts_on_the_road_and_on_its_verge() {
    for radius in [RADIUS, RADIUS - 4.0] {
        let mut railway = circuit();
        railway.circle(radius, 10.0, 30);
        assert_eq!(railway.car("a").laps, 0);
        railway.circle(radius, 10.0, 50);
        assert_eq!(railway.car("a").laps, 2, "{radius}");
    }
}

#[test]
fn cutting_across_gains_no_lap() {
    for radius in [10.0, 30.0, 45.0] {
        let mut railway = circuit();
        railway.circle(radius, 10.0, 600);
        assert_eq!(railway.car("a").laps, 0, "{radius}");
    }
}

#[test]
fn rocking_over_the_line_and_going_backwards_gain_no_lap() {
    let mut railway = circuit();
    for _ in 0..20 {
        railway.circle(RADIUS, -4.0, 4);
        railway.circle(RADIUS, 4.0, 4);
    }
    railway.circle(RADIUS, -10.0, 100);
    railway.circle(RADIUS, 10.0, 100);
    assert_eq!(railway.car("a").laps, 0);
}

#[test]
fn handing_a_car_to_the_traffic_does_not_redeem_a_cut() {
    let mut railway = circuit();
    railway.circle(20.0, 5.0, 1);
    railway.circle(4.0, 2.0, 2);
    railway.steer("a", 0.0, 5.0);
    railway.step(30 * 20);
    railway.command(json!({ "type": "selfDrive", "car": "a" }));
    assert!(railway.world.standings("r").unwrap()[0].progress < 0.0);
}

#[test]
fn a_race_has_a_grid_a_start_and_a_result() {
    let mut railway = circuit();
    railway.place_car("b", json!({ "look": "kart", "road": "r" }));
    railway.place_car("c", json!({ "look": "kart", "position": [0, 0, 0], "maxSpeed": 9 }));
    railway.step(2_000);
    assert_eq!(railway.refusal(json!({ "type": "endRace", "road": "r" })), Code::NoRace);
    railway.command(json!({ "type": "startRace", "road": "r", "laps": 2, "cars": ["b", "c", "a"] }));
    let grid = railway.cars();
    assert_eq!((railway.order().as_str(), grid[1].laps), ("b c a", 0));

    railway.step(90);
    assert_eq!(railway.cars(), grid, "they wait for the start");
    railway.events();
    railway.step(30 * 120);
    let race = state(&railway).races.remove(0);
    let times = Vec::from_iter(race.standings.iter().map(|standing| standing.seconds.unwrap()));
    assert_eq!(railway.order(), "b c a");
    assert!(times.is_sorted() && (times[1] - 2.0 * railway.road().lap_length / 9.0).abs() < 4.0, "{times:?}");
    assert_eq!(
        railway.events().into_iter().rfind(|it| matches!(it, Event::RaceChanged { .. })),
        Some(Event::RaceChanged { race })
    );

    railway.command(json!({ "type": "removeCar", "car": "b" }));
    assert_eq!(railway.order(), "c a");
    railway.command(json!({ "type": "endRace", "road": "r" }));
    assert_eq!(state(&railway).races, []);
}

#[test]
fn overtaking_changes_the_standings() {
    let mut railway = circuit();
    railway.place_car("b", json!({ "look": "kart", "road": "r", "maxSpeed": 1 }));
    railway.command(json!({ "type": "startRace", "road": "r", "cars": ["b", "a"] }));
    railway.step(90);
    railway.circle(4.0, 1.0, 1);
    railway.circle(RADIUS, 10.0, 6);
    assert_eq!(railway.order(), "a b");
    let is_news = |event: &Event| matches!(event, Event::RaceChanged { race } if race.standings[0].car == "a");
    assert!(railway.events().iter().any(is_news));
}
