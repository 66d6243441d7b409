//! Cars that people drive.

use std::f64::consts::FRAC_PI_6;

use highball_protocol::{Code, Role};
use highball_sim::{Actor, SocketId};
use highball_tests::assert_near;
use serde_json::json;

use super::{overlap, ring};
use crate::{MemoryStore, Railway, actor, distance};

fn with_saloon() -> Railway {
    let mut railway = Railway::empty();
    railway.place_car("a", json!({ "position": [0, 0, 0] }));
    railway
}

#[test]
fn a_car_keeps_to_the_exact_circle_either_way() {
    for (theta, speed) in [(0.3, 8.0), (-0.3, 8.0), (0.3, -3.0), (2.0, 5.0)] {
        let mut railway = with_saloon();
        railway.steer("a", theta, speed);
        railway.step(300);
        let car = railway.car("a");
        assert_eq!((car.theta, car.speed), (theta.min(FRAC_PI_6), speed));
        let radius = theta.signum() * (2.7 / car.theta.abs().tan() + 1.55 / 2.0);
        let centre = [car.position[0] + radius * car.heading.sin(), 0.0, car.position[2] + radius * car.heading.cos()];
        for _ in 0..20 {
            railway.step(1_234);
            assert_near(distance(railway.car("a").position, centre), radius.abs(), 1e-9);
        }
    }
}

#[test]
fn a_frame_has_two_axles_and_the_front_one_is_steered() {
    let mut railway = with_saloon();
    railway.steer("a", 0.2, 0.0);
    railway.step(30);
    assert!(!railway.world.is_moving());
    let (sin, cos) = 0.2_f64.sin_cos();
    let front = [[2.7, 0.0, 0.0], [cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, cos]];
    assert_near(
        &railway.frame()[0].axles,
        [front, [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]],
        1e-12,
    );
}

#[test]
fn a_car_has_one_driver_and_stops_when_they_are_lost() {
    let (mut railway, ann) = (with_saloon(), Actor { socket: Some(SocketId(7)), ..actor("ann", Role::Driver) });
    let steer = json!({ "type": "steer", "car": "a", "theta": 0, "speed": 10 });
    railway.attempt_as(&ann, steer.clone()).unwrap();
    for command in [steer.clone(), json!({ "type": "parkCar", "car": "a" })] {
        assert_eq!(railway.attempt_as(&actor("bob", Role::Driver), command).unwrap_err().code, Code::CarInUse);
    }
    railway.step(100);

    let mut restarted = Railway { world: MemoryStore::default().reload(railway.world.take_changes()) };
    railway.world.lose_socket(SocketId(7));
    for railway in [&mut railway, &mut restarted] {
        assert_eq!(railway.car("a").speed, 10.0);
        railway.step(100);
        assert_eq!((railway.car("a").speed, railway.car("a").driver), (0.0, None));
        railway.attempt_as(&actor("bob", Role::Driver), steer.clone()).unwrap();
    }
}

#[test]
fn no_speed_or_tick_rate_takes_a_car_through_another() {
    for tick_rate in [1, 30, 240] {
        let kart = |id, x| json!({ "id": id, "look": "kart", "maxSpeed": 100, "position": [x, 0, 0] });
        let document =
            json!({ "version": 1, "pieces": [], "tickRate": tick_rate, "cars": [kart("a", 0), kart("b", 2_000)] });
        let mut railway = Railway::load(&document).unwrap();
        railway.steer("a", 0.0, 100.0);
        railway.step(60 * tick_rate);
        assert_near(railway.car("a").position[0], 2_000.0 - 2.4, 0.05);
        assert!(!overlap(&railway.car("a"), &railway.car("b")));
        railway.steer("a", 0.0, -1.0);
        railway.step(5 * tick_rate);
        assert!(railway.car("a").position[0] < 1_995.0);
    }
}

#[test]
fn the_shortest_car_does_not_jump_another() {
    for x in 0..8 {
        let toy = |id, x| json!({ "id": id, "wheelbase": 0.5, "maxSpeed": 100, "position": [x, 0, 0] });
        let x = 1_000.0 + 0.4 * f64::from(x);
        let mut railway =
            Railway::load(&json!({ "version": 1, "pieces": [], "cars": [toy("a", 0.0), toy("b", x)] })).unwrap();
        railway.steer("a", 0.0, 100.0);
        railway.step(3_000);
        assert_near(railway.car("a").position[0], x - 0.8, 0.05);
    }
}

#[test]
fn cars_that_overlap_in_a_document_drive_apart_and_no_further_in() {
    let cars = json!([{ "id": "a", "position": [0, 0, 0] }, { "id": "b", "position": [3, 0, 0] }]);
    let mut railway = Railway::load(&json!({ "version": 1, "pieces": [], "cars": cars })).unwrap();
    railway.world.check_invariants();
    railway.steer("a", 0.0, 5.0);
    railway.step(100);
    assert_eq!(railway.car("a").position, [0.0; 3]);
    railway.steer("a", 0.0, -5.0);
    railway.step(100);
    assert!(railway.car("a").position[0] < -10.0);
    railway.steer("a", 0.0, 5.0);
    railway.step(300);
    assert_near(railway.car("a").position[0], 3.0 - 4.32, 0.05);
}

#[test]
fn a_car_climbs_with_the_road_under_it() {
    let mut railway = Railway::paved(json!({ "twoWay": true, "points": [[0, 0, 0], [100, 5, 0], [200, 10, 0]] }));
    railway.place_car("a", json!({ "position": [0, 0, 2] }));
    railway.steer("a", 0.0, 10.0);
    while railway.car("a").position[0] < 100.0 {
        railway.step(1);
    }
    assert_near(railway.car("a").position[1], 5.0, 0.05);
    assert_near(railway.car("a").axles[1].forward()[1], 0.05, 0.005);
}

#[test]
fn a_car_that_cannot_be_placed_is_refused() {
    let mut railway = with_saloon();
    railway.pave("r", ring(500.0));
    for (car, code) in [
        (json!({ "id": "b" }), Code::BadField),
        (json!({ "id": "a", "road": "r" }), Code::DuplicateId),
        (json!({ "id": "b", "road": "x" }), Code::UnknownRoad),
        (json!({ "id": "b", "position": [2, 0, 1] }), Code::NoRoom),
        (json!({ "id": "b", "position": [90, 0, 0], "road": "r" }), Code::OffRoad),
        (json!({ "id": "b", "road": "r", "wheelbase": 0 }), Code::OutOfRange),
        (json!({ "id": "b", "road": "r", "look": "tank" }), Code::BadField),
    ] {
        assert_eq!(railway.refusal(json!({ "type": "placeCar", "car": car })), code);
    }
    assert_eq!(railway.refusal(json!({ "type": "selfDrive", "car": "a" })), Code::OffRoad);
}

/// One that was sent off at the limit may swing wider before it turns, and be saved just then.
#[test]
fn a_document_may_have_a_car_that_is_far_from_its_road() {
    let mut railway = with_saloon();
    railway.pave("r", ring(500.0));
    let mut document = json!(railway.world.snapshot().document());
    document["cars"] = json!([{ "id": "b", "position": [300, 0, 0], "road": "r" }]);
    let document = highball_protocol::document::Document::from_json(&document.to_string()).unwrap();
    let mut railway = Railway { world: highball_sim::World::new(document, true).unwrap() };
    railway.command(json!({ "type": "step", "ticks": 3_000 }));
    let [x, _, z] = railway.car("b").position;
    assert_near(x.hypot(z), 500.0, 4.0);
}
