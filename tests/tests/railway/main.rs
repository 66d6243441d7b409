//! The railway's rules, tried on the simulation alone.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod axles;
mod documents;
mod drivers;
mod fouling;
mod geometry;
mod jobs;
mod obstacles;
mod placing;
mod random;
mod roster;
mod shunting;
mod switches;

use std::collections::BTreeMap;

use highball_protocol::{
    Code, Event, Member, Problem, Request, Role, Transformation,
    document::Document,
    state::{AxleState, Obstacle, State, TrainState, VehicleState},
};
use highball_sim::{Actor, Detail, World};
use highball_tests::track::Plan;
use serde_json::{Value, json};

/// A paused world, worked with JSON as a client would.
struct Railway {
    world: World,
}

fn actor(name: &str, role: Role) -> Actor {
    Actor { member: Member::new(name.to_owned(), name.to_owned(), role), link: None }
}

impl Railway {
    fn new(plan: &Plan, trains: &[Value]) -> Self {
        Self::load(&plan.document(trains)).unwrap()
    }

    fn load(document: &Value) -> Result<Self, Vec<Problem>> {
        Ok(Self { world: World::new(Document::from_json(&document.to_string())?, true)? })
    }

    /// Also holds every refusal to the rule that it changes nothing.
    fn attempt_as(&mut self, actor: &Actor, command: Value) -> Result<(), Problem> {
        let before = self.world.snapshot().state(Detail::Axles);
        let result = self.world.apply(actor, &Request::from_json(&command.to_string())?.command);
        if result.is_err() {
            assert_eq!(self.world.snapshot().state(Detail::Axles), before, "{command} was refused");
        }
        while self.world.owes_ticks() {
            self.world.pay_ticks();
        }
        result
    }

    fn attempt(&mut self, command: Value) -> Result<(), Problem> {
        self.attempt_as(&actor("tester", Role::Owner), command)
    }

    #[track_caller]
    fn command(&mut self, command: Value) {
        self.attempt(command).unwrap();
    }

    #[track_caller]
    fn refusal(&mut self, command: Value) -> Code {
        self.attempt(command).unwrap_err().code
    }

    fn step(&mut self, ticks: u64) {
        self.world.advance(ticks);
    }

    /// deltaEss, and ticks enough to finish it.
    fn push(&mut self, train: &str, metres: f64) {
        self.command(json!({ "type": "deltaEss", "train": train, "deltaEss": metres }));
        self.step(100_000);
    }

    fn throttle(&mut self, train: &str, speed: f64) {
        self.command(json!({ "type": "throttle", "train": train, "speed": speed }));
    }

    fn toggle(&mut self, piece: &str) -> Result<(), Problem> {
        self.attempt(json!({ "type": "toggle", "switch": format!("{piece}.Switch") }))
    }

    fn couple(&mut self, train: &str, end: &str) {
        self.command(json!({ "type": "couple", "train": train, "end": end }));
    }

    fn uncouple(&mut self, train: &str, after: &str, new_train: &str) {
        self.command(json!({ "type": "uncouple", "train": train, "after": after, "newTrain": new_train }));
    }

    /// Such as `a: a1 a2, b: b1`.
    fn consists(&self) -> String {
        let list = |train: TrainState| {
            format!("{}: {}", train.id, Vec::from_iter(train.vehicles.into_iter().map(|vehicle| vehicle.id)).join(" "))
        };
        Vec::from_iter(self.world.snapshot().state(Detail::Vehicles).trains.into_iter().map(list)).join(", ")
    }

    /// By way of its exported document.
    fn copy(&self) -> Self {
        Self::load(&json!(self.world.snapshot().document())).unwrap()
    }

    fn switch(&self, piece: &str) -> u32 {
        self.world.switch_status(&format!("{piece}.Switch")).unwrap().actual_state
    }

    fn train(&self, id: &str) -> TrainState {
        self.world.train_state(id).unwrap()
    }

    fn axles(&self, train: &str) -> Vec<AxleState> {
        self.train(train).vehicles.into_iter().flat_map(|vehicle| vehicle.axles).collect()
    }

    fn xs(&self, train: &str) -> Vec<f64> {
        self.axles(train).iter().map(|axle| axle.transformation.translation()[0]).collect()
    }

    /// The edges under a train's axles, from its front, each named once.
    fn edges(&self, train: &str) -> Vec<String> {
        let mut edges: Vec<_> = self.axles(train).into_iter().map(|axle| axle.parent_edge).collect();
        edges.dedup();
        edges
    }

    #[track_caller]
    fn assert_blocked(&self, train: &str, obstacle: Obstacle, by: &str) {
        let blocked = self.train(train).blocked.expect("the train is not blocked");
        assert_eq!((blocked.obstacle, blocked.by.as_str()), (obstacle, by));
    }

    fn events(&mut self) -> Vec<Event> {
        self.world.drain_events().collect()
    }
}

/// Each vehicle's transformation and those of its axles, from its own front, whichever train it is in.
fn poses(state: &State) -> BTreeMap<String, Vec<Transformation>> {
    let of = |vehicle: &VehicleState| {
        let mut axles: Vec<_> = vehicle.axles.iter().map(|axle| axle.transformation).collect();
        if vehicle.inverse {
            axles.reverse();
        }
        (vehicle.id.clone(), [vec![vehicle.transformation], axles].concat())
    };
    state.trains.iter().flat_map(|train| &train.vehicles).map(of).collect()
}

#[track_caller]
fn assert_nothing_moved(before: &State, after: &State) {
    let (before, after) = (poses(before), poses(after));
    assert!(before.keys().eq(after.keys()), "vehicles were lost or made");
    for ((vehicle, old), new) in before.iter().zip(after.values()) {
        let mut vectors = old.iter().flat_map(|pose| pose.0).zip(new.iter().flat_map(|pose| pose.0));
        assert!(vectors.all(|(old, new)| distance(old, new) < 1e-4), "{vehicle} went from {old:?} to {new:?}");
    }
}

fn state(railway: &Railway) -> State {
    railway.world.snapshot().state(Detail::Axles)
}

fn distance(one: [f64; 3], other: [f64; 3]) -> f64 {
    one.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}
