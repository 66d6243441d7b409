//! The layouts that are played on: the examples, and generated ones.

use highball_protocol::document::Document;
use highball_sim::World;
use highball_tests::{
    stations, tangle,
    track::{train, with},
};
use serde_json::{Value, json};

use super::dice::Dice;
use crate::examples;

pub(super) fn any(dice: &mut Dice) -> World {
    let example = |file: &[u8]| highball_formats::load(file, false, None).unwrap().0;
    let document = match dice.below(12) {
        0..3 => return examples::demo().unwrap(),
        3 => return example(include_bytes!("../../layouts/inglenook.json")),
        4 => return example(include_bytes!("../../layouts/coaster.json")),
        5..8 => tangled(dice),
        _ => timetabled(dice),
    };
    let document = with(document, json!({ "tickRate": dice.one_of([1, 5, 10, 30, 30, 30, 60, 240]) }));
    World::new(Document::from_json(&document.to_string()).unwrap(), false).unwrap()
}

fn tangled(dice: &mut Dice) -> Value {
    use tangle::Part::*;
    let parts = Vec::from_iter((0..=dice.below(7)).map(|_| match dice.below(8) {
        0 => Straight(dice.within(5.0..90.0)),
        1 => Backwards(dice.within(5.0..90.0)),
        2 => Curve(dice.within(20.0..150.0), dice.one_of([-1.0, 1.0]) * dice.within(0.1..1.5)),
        3 => Crumbs,
        4 => Loop(dice.within(5.0..60.0)),
        5 => Siding(dice.within(5.0..60.0)),
        6 => Close,
        _ => Knot,
    }));
    let mut plan = tangle::lay(&parts, dice.chance(0.5));
    // Two lines that cross with no crossing, as imported plans have them.
    for (name, x, z, heading) in [("over", -400.0, 600.0, 0.0), ("under", 0.0, 700.0, 1.5)] {
        plan.straight(name, &highball_tests::track::End::at(x, z, heading), 800.0 - 400.0 * heading);
    }
    plan.document(&[train("first", "start", 50.0, 3)])
}

fn timetabled(dice: &mut Dice) -> Value {
    use stations::Part::*;
    let mut parts = vec![(Station, 200.0)];
    for _ in 0..=dice.below(4) {
        parts.push((dice.one_of([Station, Station, ShortLoop, Spur, Halt]), dice.within(20.0..300.0)));
    }
    let (plan, stations, stops) = stations::lay(&parts, dice.chance(0.5));
    let service = |station: &String| {
        let own = [(); 3].map(|()| json!({ "edge": dice.pick(&stops), "dwell": dice.below(5) }));
        let made = train(&format!("{station}-"), &format!("{station}Main"), 110.0, 1 + dice.below(6));
        with(made, json!({ "autopilot": { "stops": own, "repeat": true } }))
    };
    plan.document(&Vec::from_iter(stations.iter().map(service)))
}
