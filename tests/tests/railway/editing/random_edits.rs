//! Two builders edit at random under running trains. What is built bit by bit has to be what a reload builds whole, and
//! what a client makes of the events.

use std::collections::BTreeMap;

use highball_protocol::{Code, Event, Role, building::TrackChange, track::Track};
use highball_sim::World;
use highball_tests::track::{End, Plan, train, with};
use proptest::{collection::vec, prelude::*, strategy::ValueTree, test_runner::TestRunner};
use serde_json::{Value, json};

use crate::{MemoryStore, Railway, actor, assert_nothing_moved, distance, poses, seeded, state};

/// Which kind of edit, and numbers from which its choices are made.
type Roll = (u8, [u16; 4]);

fn rolls() -> impl Strategy<Value = Vec<Roll>> {
    vec((0..40_u8, any::<[u16; 4]>()), 60..100)
}

fn pick<T>(items: &[T], number: u16) -> Option<&T> {
    items.get(usize::from(number) % items.len().max(1))
}

fn command(railway: &Railway, (kind, [a, b, c, d]): Roll) -> Option<Value> {
    static SHAPES: std::sync::LazyLock<Vec<highball_protocol::building::Shape>> =
        std::sync::LazyLock::new(highball_sim::catalogue);
    let (track, open, share) = (railway.track(), railway.open_ends(), f64::from(c) / 65_536.0);
    let meeting = pick(&[None, Some("crossing"), Some("bridge")], d).copied();
    let extend = |shape: Value| with(json!({ "type": "extend", "node": pick(&open, a), "meeting": meeting }), shape);
    Some(match kind {
        0..8 => {
            extend(json!({ "shape": pick(&["left", "left", "right"], b), "angle": 0.2 + 2.0 * share, "radius": 25 }))
        }
        8..11 => extend(json!({ "shape": "straight", "length": 0.1 + 90.0 * share * share })),
        11..13 => extend(json!({ "shape": "turnoutLeft", "length": 7, "radius": 12 })),
        13..17 => extend(json!({ "shape": pick(&SHAPES, b)?.id, "entry": pick(&pick(&SHAPES, b)?.ends, c) })),
        17..20 => json!({ "type": "connect", "node": pick(&open, a)?, "to": pick(&open, b), "meeting": meeting }),
        20..22 => {
            let edge = pick(&track.edges, a)?;
            json!({ "type": "insertTurnout", "edge": edge.obj_id, "ess": edge.length * share, "side": pick(&["left", "right"], b), "isAtoB": d % 2 == 0 })
        }
        22..24 => json!({ "type": "setHeight", "node": pick(&track.nodes, a)?.obj_id, "height": 2.0 * share }),
        24..27 => json!({ "type": "removePiece", "piece": pick(&track.edges, a)?.piece }),
        27..33 => json!({ "type": if kind < 30 { "undo" } else { "redo" } }),
        33 if a % 4 == 0 => json!({ "type": "clear", "trains": true }),
        33 => {
            json!({ "type": "placeScenery", "scenery": { "id": format!("s{a}"), "kind": "house", "position": [b % 150, 0, c % 60] } })
        }
        34 => {
            json!({ "type": "setSpot", "spread": true, "spot": { "id": format!("s{}", b % 3), "name": "Spot", "edges": [pick(&track.edges, a)?.obj_id] } })
        }
        35 => json!({ "type": "toggle", "switch": pick(&track.switches, a).filter(|it| !it.turntable)?.obj_id }),
        36 => {
            json!({ "type": "placeTrain", "train": with(train(&format!("t{}-", b % 3), "", 0.0, 1), json!({ "edge": null, "ess": null })) })
        }
        _ => json!({ "type": "throttle", "train": pick(&state(railway).trains, a)?.id, "speed": 60.0 * share - 30.0 }),
    })
}

/// What a client does.
fn follow(track: &mut Track, change: TrackChange) {
    let stays = |id: &str| !change.removed.iter().any(|piece| id.split('.').next() == Some(piece));
    track.nodes.retain(|node| stays(&node.obj_id));
    track.edges.retain(|edge| stays(&edge.obj_id));
    track.switches.retain(|switch| stays(&switch.obj_id));
    track.scenery.retain(|scenery| !change.removed_scenery.contains(&scenery.id));
    track.nodes.extend(change.added.nodes);
    track.edges.extend(change.added.edges);
    track.switches.extend(change.added.switches);
    track.scenery.extend(change.added.scenery);
    track.scenery.sort_by(|one, other| one.id.cmp(&other.id));
    for node in &mut track.nodes {
        change.joints.get(&node.obj_id).inspect(|&neighbour| node.neighbour.clone_from(neighbour));
    }
    for edge in &mut track.edges {
        change.fouling_points.get(&edge.obj_id).inspect(|&points| edge.fouling_points.clone_from(points));
    }
}

/// Gives how many commands of each type were accepted.
fn play(plan: &Plan, rolls: &[Roll]) -> BTreeMap<String, usize> {
    let mut railway = Railway::new(plan, &[train("a", "s1", 30.0, 2)]);
    let overlaps = |world: &World| world.warnings().iter().any(|it| it.code == Code::TrackOverlap);
    let may_overlap = overlaps(&railway.world);
    let (mut store, mut seen, mut accepted) =
        (MemoryStore::default(), railway.world.track().describe(true), BTreeMap::new());
    for (index, &roll) in rolls.iter().enumerate() {
        let Some(command) = command(&railway, roll) else { continue };
        let (before, builder) = (state(&railway), actor(["one", "two"][index / 8 % 2], Role::Builder));
        if railway.attempt_as(&builder, command.clone()).is_err() {
            continue;
        }
        *accepted.entry(command["type"].as_str().unwrap().to_owned()).or_default() += 1;
        let after = state(&railway);
        if after.trains.len() == before.trains.len() {
            assert_nothing_moved(&before, &after);
        }
        railway.step(6);
        for (old, new) in poses(&after).values().zip(poses(&state(&railway)).values()) {
            assert!(distance(old[1].translation(), new[1].translation()) < 6.1, "a train jumped after {command}");
        }

        for event in railway.events() {
            if let Event::TrackChanged { change, .. } = event {
                follow(&mut seen, *change);
            }
        }
        let track = railway.world.track().describe(true);
        if railway.world.take_needs_welcome() {
            seen = track.clone();
        }
        assert!(seen == track, "a client is wrong after {command}");
        let reloaded = store.reload(railway.world.take_changes());
        assert!(reloaded.track().describe(true) == track, "a reload differs after {command}");
        assert_eq!(reloaded.snapshot().document(), railway.world.snapshot().document(), "after {command}");
        assert!(may_overlap || !overlaps(&reloaded), "track overlaps after {command}");
    }
    railway.copy();
    accepted
}

/// In no order, and without what only says the same joint twice.
fn outline(railway: &Railway) -> Track {
    let mut track = railway.track();
    track.nodes.sort_by(|one, other| one.obj_id.cmp(&other.obj_id));
    track.edges.sort_by(|one, other| one.obj_id.cmp(&other.obj_id));
    track.switches.sort_by(|one, other| one.obj_id.cmp(&other.obj_id));
    track
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn edits_keep_the_track_the_store_and_clients_in_step(rolls in rolls()) {
        play(&Plan::line(60.0), &rolls);
    }

    #[test]
    fn edits_to_track_that_overlaps_keep_them_in_step_too(rolls in rolls()) {
        let mut plan = Plan::line(60.0);
        plan.ring("r", &End::at(50.0, 1.0, 0.0), 30.0);
        for (name, start) in [("across", End::at(45.0, 30.0, 1.5)), ("along", End::at(35.0, 2.0, 0.05))] {
            let end = (0..4).fold(start, |end, index| plan.straight(&format!("{name}{index}"), &end, 14.0));
            let [main, side] = plan.short_turnout(name, &end);
            plan.straight(&format!("{name}Main"), &main, 20.0);
            plan.straight(&format!("{name}Side"), &side, 20.0);
        }
        play(&plan, &rolls);
    }

    #[test]
    fn one_builder_can_undo_everything_and_redo_it(rolls in rolls()) {
        let mut railway = Railway::new(&Plan::line(60.0), &[]);
        let mut stages = vec![outline(&railway)];
        for roll in rolls.into_iter().filter(|(kind, _)| matches!(kind, 0..27 | 33)) {
            let was_empty = railway.track() == Track::default();
            let command = command(&railway, roll).filter(|command| !(was_empty && command["type"] == "clear"));
            if command.is_some_and(|command| railway.attempt(command).is_ok()) {
                stages.push(outline(&railway));
            }
        }
        for (command, stage) in stages.iter().rev().skip(1).map(|it| ("undo", it)).chain(stages.iter().skip(1).map(|it| ("redo", it))) {
            railway.command(json!({ "type": command }));
            assert_eq!(&outline(&railway), stage);
        }
    }
}

/// The properties prove little if nearly every edit is refused.
#[test]
fn random_builders_get_every_kind_of_edit_accepted() {
    let (mut runner, mut accepted) = (TestRunner::new(seeded(1)), BTreeMap::<_, usize>::new());
    for _ in 0..16 {
        for (kind, count) in play(&Plan::line(60.0), &rolls().new_tree(&mut runner).unwrap().current()) {
            *accepted.entry(kind).or_default() += count;
        }
    }
    for kind in ["extend", "connect", "insertTurnout", "setHeight", "removePiece", "undo", "redo"] {
        assert!(accepted[kind] >= 3, "{accepted:?}");
    }
}
