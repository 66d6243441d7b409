//! Roads and cars.

mod cars;
mod crossings;
mod graphs;
mod jams;
mod laps;
mod races;
mod traffic;
mod undoing;

use std::f64::consts::TAU;

use highball_protocol::roads::{CarState, RoadGraph};
use highball_tests::track::with;
use serde_json::{Value, json};

use crate::{Railway, distance};

fn vectors() -> Value {
    serde_json::from_str(include_str!("../../vectors/driveline.json")).unwrap()
}

/// One of the reference graphs, which count from 1.
fn reference_road(name: &str) -> Value {
    let vectors = vectors();
    let graph = &vectors["cases"].as_array().unwrap().iter().find(|case| case["name"] == name).unwrap()["input"];
    let from_zero = |number: &Value| number.as_u64().unwrap() - 1;
    let nodes = Vec::from_iter(graph["nodes"].as_array().unwrap().iter().map(|node| from_zero(&node["quad"])));
    let edges = graph["edges"].as_array().unwrap().iter().map(|edge| [from_zero(&edge[0]), from_zero(&edge[1])]);
    json!({ "quads": vectors["quads"], "nodes": nodes, "edges": Vec::from_iter(edges) })
}

/// From +x of the origin, turning right.
fn ring(radius: f64) -> Value {
    let point = |step: u32| f64::from(step) * TAU / 24.0;
    json!({ "points": Vec::from_iter((0..24).map(point).map(|angle| [radius * angle.cos(), 0.0, radius * angle.sin()])) })
}

fn figure_of_eight(size: f64, rise: f64) -> Value {
    let angles = (0..16).map(|step| (f64::from(step) + 2.0) * TAU / 16.0);
    json!({ "points": Vec::from_iter(angles.map(|t| [size * t.sin(), rise * t.cos(), size * (2.0 * t).sin() / 2.0])) })
}

impl Railway {
    /// With the road `r` and no track.
    fn paved(road: Value) -> Self {
        let mut railway = Self::empty();
        railway.pave("r", road);
        railway
    }

    #[track_caller]
    fn pave(&mut self, id: &str, road: Value) {
        self.command(json!({ "type": "setRoad", "road": with(road, json!({ "objId": id })) }));
    }

    fn road(&self) -> RoadGraph {
        self.world.road("r").unwrap().describe()
    }

    #[track_caller]
    fn place_car(&mut self, id: &str, car: Value) {
        self.command(json!({ "type": "placeCar", "car": with(car, json!({ "id": id })) }));
    }

    #[track_caller]
    fn steer(&mut self, car: &str, theta: f64, speed: f64) {
        self.command(json!({ "type": "steer", "car": car, "theta": theta, "speed": speed }));
    }

    fn car(&self, id: &str) -> CarState {
        self.world.car_state(id).unwrap()
    }

    fn cars(&self) -> Vec<CarState> {
        self.world.snapshot().cars()
    }

    /// Runs for some ticks, and holds the cars apart after every few.
    #[track_caller]
    fn run_apart(&mut self, ticks: u64) {
        for _ in 0..ticks / 5 {
            self.step(5);
            let cars = self.cars();
            for (index, one) in cars.iter().enumerate() {
                let mut near = cars[..index].iter().filter(|other| distance(one.position, other.position) < 20.0);
                assert_eq!(near.find(|other| overlap(one, other)), None, "{one:?}");
            }
        }
    }
}

/// By separating axes, worked out from what clients are told.
fn overlap(one: &CarState, other: &CarState) -> bool {
    let corners = |car: &CarState| {
        let (sin, cos) = car.heading.sin_cos();
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(end, side)| {
            let (ahead, right) = (car.wheelbase / 2.0 + end * car.length / 2.0, side * car.width / 2.0);
            (car.position[0] + ahead * cos + right * sin, car.position[2] - ahead * sin + right * cos)
        })
    };
    let parts = |heading: f64| {
        let shadow = |car| corners(car).map(|(x, z)| x * heading.cos() - z * heading.sin());
        shadow(one).iter().all(|mine| shadow(other).iter().all(|theirs| mine < theirs))
    };
    let mut axes = [one.heading, other.heading]
        .into_iter()
        .flat_map(|heading| (0..4).map(move |it| heading + f64::from(it) * TAU / 4.0));
    (one.position[1] - other.position[1]).abs() < 2.0 && !axes.any(parts)
}
