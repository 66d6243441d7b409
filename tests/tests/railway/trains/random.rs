//! Random play on random layouts. The invariants are checked from what clients see, not from the simulation's own tables.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{
    state::{State, TrainState},
    track::Track,
};
use highball_tests::{
    awkward_track::{Part, lay},
    track::with,
};
use proptest::{collection::vec, prelude::*, strategy::ValueTree};
use serde_json::{Value, json};

use crate::{MemoryStore, Railway, assert_nothing_moved, distance, poses, seeded, state};

const TRAINS: usize = 5;
/// Vehicles have an axle at each buffer and at every such step between, so axles mark out all the track under them.
const PITCH: f64 = 2.0;

#[derive(Clone, Debug)]
enum Move {
    Place {
        train: usize,
        edge: usize,
        vehicles: usize,
        is_a_to_b: bool,
        max_speed: f64,
    },
    Remove(usize),
    Throttle(usize, f64),
    Push(usize, f64),
    Stop(usize),
    Toggle(usize),
    /// The first of the ends that touch another train, counted from this one.
    Couple(usize),
    Uncouple {
        train: usize,
        after: usize,
        leaves_front: bool,
    },
    Deal(u32),
    Wait(u64),
}

fn part() -> impl Strategy<Value = Part> {
    prop_oneof![
        (5.0..90.0).prop_map(Part::Straight),
        (5.0..90.0).prop_map(Part::Backwards),
        (20.0..150.0, prop_oneof![-1.5..-0.1, 0.1..1.5]).prop_map(|(radius, angle)| Part::Curve(radius, angle)),
        Just(Part::TinyPieces),
        (5.0..60.0).prop_map(Part::Loop),
        (5.0..60.0).prop_map(Part::Siding),
        Just(Part::LoopedCrossing),
        Just(Part::Close),
    ]
}

fn a_move() -> impl Strategy<Value = Move> {
    let train = || 0..TRAINS;
    prop_oneof![
        5 => (train(), any::<usize>(), 1..11_usize, any::<bool>(), 10.0..100.0)
            .prop_map(|(train, edge, vehicles, is_a_to_b, max_speed)| Move::Place { train, edge, vehicles, is_a_to_b, max_speed }),
        1 => prop_oneof![train().prop_map(Move::Remove), train().prop_map(Move::Stop)],
        4 => (train(), -100.0..100.0).prop_map(|(train, speed)| Move::Throttle(train, speed)),
        2 => (train(), -300.0..300.0).prop_map(|(train, metres)| Move::Push(train, metres)),
        3 => any::<usize>().prop_map(Move::Toggle),
        3 => any::<usize>().prop_map(Move::Couple),
        2 => (train(), any::<usize>(), any::<bool>()).prop_map(|(train, after, leaves_front)| Move::Uncouple { train, after, leaves_front }),
        1 => any::<u32>().prop_map(Move::Deal),
        5 => (1..40_u64).prop_map(Move::Wait),
    ]
}

fn command(step: &Move, track: &Track, railway: &Railway) -> Option<Value> {
    let trains = state(railway).trains;
    let pick = |train: usize| trains.get(train % trains.len().max(1));
    let id = |train: usize| pick(train).map(|train| &train.id);
    Some(match *step {
        Move::Place { train, edge, vehicles, is_a_to_b, max_speed } => {
            let axles: Vec<_> = (0..=4).map(|index| json!({ "offset": f64::from(index) * PITCH })).collect();
            let vehicle = |number| json!({ "id": format!("v{train}-{number}"), "length": 4.0 * PITCH, "powered": number % 3 == 0, "axles": axles });
            let handling = json!({ "isAtoB": is_a_to_b, "maxSpeed": max_speed, "acceleration": 60, "braking": 80 });
            let train = with(
                handling,
                json!({ "id": format!("t{train}"), "vehicles": (0..vehicles).map(vehicle).collect::<Vec<_>>() }),
            );
            let edge = &track.edges[edge % track.edges.len()].obj_id;
            json!({ "type": "placeTrain", "train": with(train, json!({ "edge": edge })) })
        }
        Move::Remove(train) => json!({ "type": "removeTrain", "train": id(train) }),
        Move::Throttle(train, speed) => json!({ "type": "throttle", "train": id(train), "speed": speed }),
        Move::Push(train, metres) => json!({ "type": "deltaEss", "train": id(train), "deltaEss": metres }),
        Move::Stop(train) => json!({ "type": "stop", "train": id(train) }),
        Move::Toggle(pick) => {
            json!({ "type": "toggle", "switch": track.switches.get(pick % track.switches.len().max(1))?.obj_id })
        }
        Move::Couple(first) => (0..trains.len()).find_map(|later| {
            let train = id(first % trains.len() + later)?;
            let ahead = railway.world.ahead(train).unwrap();
            let end = ahead.touching_front.map(|_| "front").or(ahead.touching_rear.map(|_| "rear"))?;
            Some(json!({ "type": "couple", "train": train, "end": end }))
        })?,
        Move::Uncouple { train, after, leaves_front } => {
            let (vehicles, leave) = (&pick(train)?.vehicles, if leaves_front { "front" } else { "rear" });
            json!({ "type": "uncouple", "train": id(train), "after": vehicles[after % vehicles.len()].id, "leave": leave })
        }
        Move::Deal(seed) => json!({ "type": "dealJobs", "seed": seed }),
        Move::Wait(_) => return None,
    })
}

/// Each axle's edge, ess and position.
fn axles(train: &TrainState) -> Vec<(&str, f64, [f64; 3])> {
    let axles = train.vehicles.iter().flat_map(|vehicle| &vehicle.axles);
    axles.map(|axle| (axle.parent_edge.as_str(), axle.ess, axle.transformation.translation())).collect()
}

fn check_state(state: &State, track: &Track) {
    assert_eq!(
        poses(state).len(),
        state.trains.iter().map(|train| train.vehicles.len()).sum::<usize>(),
        "a vehicle is doubled"
    );
    let mut covered: BTreeMap<&str, Vec<(f64, f64)>> = BTreeMap::new();
    for train in &state.trains {
        for pair in axles(train).windows(2) {
            let [(edge, ess, at), (next_edge, next_ess, next_at)] = [pair[0], pair[1]];
            let gap = distance(at, next_at);
            assert!(gap < 1e-4 || (gap - PITCH).abs() < 0.01, "{} is stretched to {gap}", train.id);
            if edge == next_edge && ess != next_ess {
                covered.entry(edge).or_default().push((ess.min(next_ess), ess.max(next_ess)));
            }
        }
    }
    for (edge, parts) in &mut covered {
        parts.sort_by(|one, other| one.0.total_cmp(&other.0));
        assert!(parts.windows(2).all(|pair| pair[0].1 <= pair[1].0), "trains overlap on {edge}: {parts:?}");
    }
    let is_fouled =
        |edge: &str| covered.get(edge).is_some_and(|parts| parts.iter().any(|&(low, high)| low < 13.0 && high > 7.0));
    for piece in covered.keys().filter_map(|edge| edge.strip_suffix(".across")) {
        assert!(
            !is_fouled(&format!("{piece}.main")) || !is_fouled(&format!("{piece}.across")),
            "a collision on {piece}"
        );
    }
    let axles_on = |edges: [String; 2]| {
        state.trains.iter().flat_map(axles).filter(move |(edge, ..)| edges.iter().any(|it| it == edge))
    };
    for piece in track.edges.iter().filter_map(|edge| edge.obj_id.strip_suffix("Near")) {
        for (_, _, one) in axles_on([format!("{piece}.0"), format!("{piece}Past")]) {
            let mut others = axles_on([format!("{piece}.1"), format!("{piece}Near")]);
            assert!(others.all(|(_, _, other)| distance(one, other) > 2.95), "trains foul each other beyond {piece}");
        }
    }
    for switch in &track.switches {
        let closed = &switch.open_edges[1 - state.switches[&switch.obj_id] as usize][0];
        assert!(!covered.contains_key(closed.as_str()), "{} moved under a train", switch.obj_id);
    }
}

/// No axle goes further in a tick than its train's top speed allows.
fn check_tick(before: &State, after: &State, tick_rate: u32) {
    for (old, new) in before.trains.iter().zip(&after.trains) {
        for ((_, _, from), (_, _, to)) in axles(old).into_iter().zip(axles(new)) {
            assert!(distance(from, to) <= old.max_speed / f64::from(tick_rate) + 1e-4, "{} jumped", old.id);
        }
    }
}

/// Without what a restart is allowed to change.
fn lasting(mut state: State) -> State {
    state.trains.iter_mut().for_each(|train| (train.handle, train.blocked) = Default::default());
    state
}

fn start(parts: &[Part], ends_in_a_loop: bool, tick_rate: u32) -> (Railway, Track) {
    let railway =
        Railway::load(&with(lay(parts, ends_in_a_loop).document(&[]), json!({ "tickRate": tick_rate }))).unwrap();
    let track = railway.world.track().describe(false);
    (railway, track)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_vehicle_is_lost_and_trains_never_stretch_jump_or_overlap(
        parts in vec(part(), 1..7), ends_in_a_loop: bool, tick_rate in 1..=30_u32, moves in vec(a_move(), 80..140),
    ) {
        let (mut railway, track) = start(&parts, ends_in_a_loop, tick_rate);
        for step in &moves {
            let earlier = state(&railway);
            command(step, &track, &railway).map(|command| railway.attempt(command));
            let mut before = state(&railway);
            if !matches!(step, Move::Place { .. } | Move::Remove(_)) {
                assert_nothing_moved(&earlier, &before);
            }
            check_state(&before, &track);
            for _ in 0..if let Move::Wait(ticks) = *step { ticks } else { 0 } {
                railway.step(1);
                let after = state(&railway);
                check_state(&after, &track);
                check_tick(&before, &after, tick_rate);
                before = after;
            }
        }
    }

    /// One twin runs on; the other is rebuilt from its saved changes after every move, and ticks singly.
    #[test]
    fn a_world_that_is_saved_and_restored_goes_on_bit_for_bit_the_same(
        parts in vec(part(), 1..7), ends_in_a_loop: bool, moves in vec(a_move(), 80..140),
    ) {
        let [(mut steady, track), (mut reloaded, _)] = [(); 2].map(|()| start(&parts, ends_in_a_loop, 30));
        let mut store = MemoryStore::default();
        for step in &moves {
            if let Some(command) = command(step, &track, &steady) {
                assert_eq!(steady.attempt(command.clone()).is_ok(), reloaded.attempt(command).is_ok());
            } else if let Move::Wait(ticks) = *step {
                steady.step(ticks);
                (0..ticks).for_each(|_| reloaded.step(1));
            }
            reloaded.world = store.reload(reloaded.world.take_changes());
            assert_eq!(lasting(state(&steady)), lasting(state(&reloaded)));
        }

        let exported = steady.copy();
        let standing = |state: State| (state.switches, state.trains.into_iter().map(|train| train.vehicles).collect::<Vec<_>>());
        assert_eq!(standing(state(&exported)), standing(state(&steady)));
    }
}

/// Properties prove little if the random trains hardly meet anything.
#[test]
fn random_play_meets_every_kind_of_obstacle() {
    let mut runner = proptest::test_runner::TestRunner::new(seeded(1));
    let (mut met, mut couplings) = (BTreeSet::new(), 0);
    for _ in 0..48 {
        let (parts, moves) = (vec(part(), 1..7), vec(a_move(), 80..140)).new_tree(&mut runner).unwrap().current();
        let (mut railway, track) = start(&parts, true, 10);
        for step in &moves {
            let command = command(step, &track, &railway).filter(|command| railway.attempt(command.clone()).is_ok());
            couplings += usize::from(command.is_some_and(|command| command["type"] == "couple"));
            railway.step(if let Move::Wait(ticks) = *step { ticks } else { 0 });
            met.extend(
                state(&railway).trains.into_iter().filter_map(|train| Some(format!("{:?}", train.blocked?.obstacle))),
            );
        }
    }
    assert_eq!(Vec::from_iter(met), ["Crossing", "EndOfTrack", "Fouling", "Switch", "Train"]);
    assert!(couplings > 200, "only {couplings} couplings");
}
