//! The layouts that are played on: the examples, and generated ones.

use std::f64::consts::PI;

use highball_protocol::{Command, document::Document};
use highball_sim::{Actor, World};
use highball_tests::{
    awkward_track, stations, towns,
    track::{End, Plan, train, with},
};
use serde_json::{Value, json};

use super::rng::Rng;
use crate::{identity, startup::examples};

pub(super) fn any(rng: &mut Rng) -> World {
    let example = |file: &[u8]| highball_formats::load(file, false, None).unwrap().0;
    let document = match rng.below(17) {
        0..3 => return examples::demo().unwrap(),
        3 => return example(include_bytes!("../../layouts/inglenook.json")),
        4 => return example(include_bytes!("../../layouts/coaster.json")),
        5..8 => tangled(rng),
        8..10 => crossed(rng),
        10..14 => timetabled(rng),
        _ => return in_session(rng),
    };
    let document = with(document, json!({ "tickRate": rng.one_of([1, 5, 10, 30, 30, 30, 60, 240]) }));
    World::new(Document::from_json(&document.to_string()).unwrap(), false).unwrap()
}

/// A slow tick rate lets robots get some way.
fn in_session(rng: &mut Rng) -> World {
    let size = towns::Size { towns: 2, services: 1 + rng.below(3) as u32, cars_a_track: 4, yard_tracks: 2, reach: 1 };
    let document = with(towns::railway(rng.below(1_000) as u64, size), json!({ "tickRate": rng.one_of([1, 5, 30]) }));
    let mut world = World::new(Document::from_json(&document.to_string()).unwrap(), false).unwrap();
    let actor = Actor { member: identity::administrator(), socket: None };
    world.apply(&actor, &Command::StartSession { seed: None, robots: Some(true) }).unwrap();
    world
}

fn tangled(rng: &mut Rng) -> Value {
    use awkward_track::Part::*;
    let parts = Vec::from_iter((0..=rng.below(7)).map(|_| match rng.below(8) {
        0 => Straight(rng.within(5.0..90.0)),
        1 => Backwards(rng.within(5.0..90.0)),
        2 => Curve(rng.within(20.0..150.0), rng.one_of([-1.0, 1.0]) * rng.within(0.1..1.5)),
        3 => TinyPieces,
        4 => Loop(rng.within(5.0..60.0)),
        5 => Siding(rng.within(5.0..60.0)),
        6 => Close,
        _ => LoopedCrossing,
    }));
    let mut plan = awkward_track::lay(&parts, rng.chance(0.5));
    // Two lines that cross with no crossing, as imported plans have them.
    for (name, x, z, heading) in [("over", -400.0, 600.0, 0.0), ("under", 0.0, 700.0, 1.5)] {
        plan.straight(name, &End::at(x, z, heading), 800.0 - 400.0 * heading);
    }
    plan.document(&[train("first", "start", 50.0, 3)])
}

/// Lines that merely cross, some with too little headroom or at a shallow angle, and a ring that touches the first.
fn crossed(rng: &mut Rng) -> Value {
    let (mut plan, mut trains, angle) = (Plan::default(), Vec::new(), rng.one_of([0.05, 0.3, 1.0]));
    for (line, name) in [0.0, 1.0, 2.0].into_iter().zip(["x", "y", "z"]) {
        let start = End::at(0.0, 0.0, line * angle + rng.one_of([0.0, PI])).ahead(-160.0);
        let (pieces, height) = (rng.one_of([4, 5]), rng.one_of([0.0, 0.0, 3.0, 6.0]));
        (0..pieces).fold(start, |end, index| {
            let id = format!("{name}{index}");
            let end = plan.straight(&id, &end, 320.0 / f64::from(pieces));
            ["vectorA", "vectorB"].into_iter().for_each(|point| plan.piece(&id)[point][1] = json!(height));
            end
        });
        let stops = [pieces - 1, 0].map(|index| json!({ "edge": format!("{name}{index}"), "dwell": rng.below(5) }));
        let drive = match rng.chance(0.5) {
            true => json!({ "autopilot": { "stops": stops, "repeat": true } }),
            false => json!({ "throttle": 30 }),
        };
        trains.push(with(train(&format!("{name}-"), &format!("{name}0"), 50.0, 1 + rng.below(4)), drive));
    }
    plan.ring("r", &End::at(0.0, 1.0, 0.0), 40.0);
    trains.push(with(train("round-", "r4", 10.0, 2), json!({ "throttle": 15 })));
    plan.document(&trains)
}

fn timetabled(rng: &mut Rng) -> Value {
    use stations::Part::*;
    let mut parts = vec![(Station, 200.0)];
    for _ in 0..=rng.below(4) {
        parts.push((rng.one_of([Station, Station, ShortLoop, Spur, Halt]), rng.within(20.0..300.0)));
    }
    let (plan, stations, stops) = stations::lay(&parts, rng.chance(0.5));
    let service = |station: &String| {
        let own = [(); 3].map(|()| json!({ "edge": rng.pick(&stops), "dwell": rng.below(5) }));
        let made = train(&format!("{station}-"), &format!("{station}Main"), 110.0, 1 + rng.below(6));
        with(made, json!({ "autopilot": { "stops": own, "repeat": true } }))
    };
    plan.document(&Vec::from_iter(stations.iter().map(service)))
}
