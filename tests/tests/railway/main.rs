//! The railway's rules, tried on the simulation alone.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod editing;
mod operations;
mod roads;
mod schematic;
mod signalling;
mod track;
mod train_graph;
mod trains;
mod world;

use std::collections::BTreeMap;

use highball_protocol::{
    Code, Event, Member, Mover, Problem, Request, Role, Transformation,
    building::TrackChange,
    document::Document,
    state::{AxleState, Obstacle, State, TrainState, VehicleState},
    track::{Node, Track},
};
use highball_sim::{Actor, Detail, Kernel, MoverId, World};
use highball_tests::{
    MemoryStore,
    track::{Plan, with},
};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// A paused world, worked with JSON as a client would.
struct Railway {
    world: World,
}

fn actor(name: &str, role: Role) -> Actor {
    Actor { member: Member::new(name.to_owned(), name.to_owned(), role), socket: None }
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
        let before = self.world.snapshot();
        let result = self.world.apply(actor, &Request::from_json(&command.to_string())?.command);
        if result.is_err() {
            assert_eq!(state(self), before.state(Detail::Axles), "{command} was refused");
            assert_eq!(self.world.snapshot().document(), before.document(), "{command} was refused");
        }
        while self.world.is_stepping() {
            self.world.continue_step();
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

    fn empty() -> Self {
        Self::new(&Plan::default(), &[])
    }

    /// The pieces `name0`, `name1`, ... one after another; each is a shape, or an `extend` in part. Gives the end to go
    /// on from.
    #[track_caller]
    fn lay(&mut self, node: &str, name: &str, shapes: &[Value]) -> String {
        let mut node = node.to_owned();
        for (index, shape) in shapes.iter().enumerate() {
            let shape = if shape.is_string() { json!({ "shape": shape }) } else { shape.clone() };
            let change =
                self.edit(with(json!({ "type": "extend", "node": node, "objId": format!("{name}{index}") }), shape));
            node = change.open_ends.first().cloned().unwrap_or_default();
        }
        node
    }

    /// Gives the event's change.
    #[track_caller]
    fn edit(&mut self, command: Value) -> TrackChange {
        self.events();
        self.command(command);
        let change = |event| if let Event::TrackChanged { change, .. } = event { Some(*change) } else { None };
        self.events().into_iter().find_map(change).unwrap()
    }

    fn track(&self) -> Track {
        self.world.track().describe(false)
    }

    #[track_caller]
    fn node(&self, id: &str) -> Node {
        self.track().nodes.into_iter().find(|node| node.obj_id == id).unwrap_or_else(|| panic!("there is no {id}"))
    }

    /// Such as `s1 p0`, as they were laid.
    fn pieces(&self) -> String {
        Vec::from_iter(self.world.snapshot().document().pieces.iter().map(|piece| piece.obj_id())).join(" ")
    }

    fn open_ends(&self) -> Vec<String> {
        self.track().nodes.into_iter().filter(|node| node.neighbour.is_none()).map(|node| node.obj_id).collect()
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

    /// The trains and cars that have moved since the last call.
    fn frame(&mut self) -> Vec<Mover> {
        let mut moved = Vec::new();
        self.world.drain_moved(&mut moved);
        moved.into_iter().map(|id| self.mover(id, Some(Kernel::best()))).collect()
    }

    fn keyframe(&self) -> Vec<Mover> {
        self.world.movers().map(|id| self.mover(id, Some(Kernel::best()))).collect()
    }

    fn mover(&self, id: MoverId, kernel: Option<Kernel>) -> Mover {
        let mut mover = Mover::default();
        self.world.fill(id, kernel, &mut mover);
        mover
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

fn seeded(cases: u32) -> Config {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_at(position: [f64; 3], expected: [f64; 3]) {
    assert!(distance(position, expected) < 1e-3, "{position:?} is not {expected:?}");
}

/// Pushes a train some whole metres, and holds its first axle to a smooth ride. Gives that axle's transformations.
#[track_caller]
fn ride(railway: &mut Railway, train: &str, metres: usize, most_per_metre: f64) -> Vec<Transformation> {
    let mut ride = vec![railway.axles(train)[0].transformation];
    for metre in 0..metres {
        railway.push(train, 1.0);
        let (last, next) = (ride[metre], railway.axles(train)[0].transformation);
        assert!((distance(last.0[0], next.0[0]) - 1.0).abs() < 0.03, "at {metre} m it went from {last:?} to {next:?}");
        assert!((1..3).all(|axis| distance(last.0[axis], next.0[axis]) < most_per_metre), "{last:?}, then {next:?}");
        ride.push(next);
    }
    ride
}
