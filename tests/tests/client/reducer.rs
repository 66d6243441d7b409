//! `State::apply`, held to the vectors that the page reads too, and to a world's own state.

use std::collections::BTreeSet;

use fastrand::Rng;
use highball_protocol::{Command, Event, Member, Request, Role, document::Document, state::State};
use highball_sim::{Actor, Detail, World};
use highball_tests::{towns, track::with};
use serde_json::{Value, from_str, from_value, json};

/// The events that never change the state.
const STATELESS: &str = "allStopped chat cursorMoved editsTakenBack horn jump layoutRenamed memberArrived memberChanged memberLeft signalPassed stockChanged";
/// Those that a socket's area causes, and so no world.
const OF_AREAS: &str = "carEntered carLeft trainEntered trainLeft";

/// Every event's `type` but these, from the protocol's own description.
fn event_types_but(these: &[&str]) -> BTreeSet<String> {
    let schema: Value = from_str(include_str!("../../../docs/messages.schema.json")).unwrap();
    let name = |variant: &Value| {
        let mut parts = variant["allOf"].as_array().into_iter().flatten().chain([variant]);
        parts.find_map(|part| part["properties"]["type"]["enum"][0].as_str()).unwrap().to_owned()
    };
    let all = schema["$defs"]["Event"]["oneOf"].as_array().unwrap().iter().map(name);
    all.filter(|name| !these.iter().flat_map(|list| list.split(' ')).any(|it| it == name)).collect()
}

fn type_of(event: &Event) -> String {
    json!(event)["type"].as_str().unwrap().to_owned()
}

#[test]
fn the_vectors_hold_and_have_every_event() {
    let vectors: Value = from_str(include_str!("../../vectors/reducer.json")).unwrap();
    let (mut seen, mut changing) = (BTreeSet::new(), BTreeSet::new());
    for case in vectors["cases"].as_array().unwrap() {
        let mut state: State = from_value(vectors["state"].clone()).unwrap();
        for event in from_value::<Vec<Event>>(case["events"].clone()).unwrap() {
            let before = state.clone();
            state.apply(&event);
            seen.insert(type_of(&event));
            changing.extend((state != before).then(|| type_of(&event)));
        }
        let after: State = from_value(with(vectors["state"].clone(), case["after"].clone())).unwrap();
        assert_eq!(state, after, "{}", case["name"]);
    }
    assert_eq!(seen, event_types_but(&[]), "every event needs a case in tests/vectors/reducer.json");
    assert_eq!(changing, event_types_but(&[STATELESS]), "every other event needs a case that it changes");
}

/// Commands to choose from, one to a line. Each `$word` stands for something that is on the layout, or for a number.
const COMMANDS: &str = r#"
    "throttle", "train": "$train", "speed": $speed
    "throttle", "train": "$train", "speed": $speed
    "deltaEss", "train": "$train", "deltaEss": $speed
    "stop", "train": "$train"
    "release", "train": "$train"
    "stopAll"
    "couple", "train": "$train", "end": "front"
    "couple", "train": "$train", "end": "rear"
    "uncouple", "train": "$train", "after": "$vehicle"
    "setLights", "train": "$train", "on": $flag
    "toggle", "switch": "$switch"
    "lockSwitch", "switch": "$switch", "locked": $flag
    "placeSuitableTrain"
    "placeTrain", "train": {"id": "t$few", "vehicles": [{"id": "v$few", "stock": "own"}]}
    "removeTrain", "train": "$train"
    "setStock", "stock": {"id": "own", "look": "diesel", "number": "$few", "powered": $flag}
    "namePiece", "piece": "$piece", "name": "Piece $few"
    "setLook", "piece": "$piece", "look": "toy"
    "setLook", "look": "concrete"
    "setSpeedLimit", "piece": "$piece", "speed": $few
    "insertTurnout", "edge": "$edge", "ess": $few, "side": "left"
    "setHeight", "node": "$piece.A", "height": 0.$few
    "removePiece", "piece": "$piece"
    "placeSignals"
    "placeSignal", "signal": {"id": "sig$few", "edge": "$edge", "ess": $few}
    "removeSignal", "signal": "sig$few"
    "setRoad", "road": {"objId": "road$few", "twoWay": true, "points": [[$speed, 0, -200], [$speed, 0, 200]]}
    "removeRoad", "road": "road$few"
    "undo"
    "undo"
    "redo"
    "takeBack", "member": "ann", "since": 0
    "autopilot", "train": "$train", "stops": [{"edge": "$edge"}], "repeat": $flag
    "changeSchedule", "train": "$train", "stops": [{"edge": "$edge"}], "repeat": $flag
    "resumeAutopilot", "train": "$train"
    "cancelAutopilot", "train": "$train"
    "setRoute", "route": "r$few", "train": "$train", "to": {"edge": "$edge"}
    "queueRoute", "route": "r$few", "train": "$train", "to": {"edge": "$edge"}
    "queueRoute", "from": {"edge": "$edge"}, "to": {"edge": "$edge"}
    "cancelRoute", "route": "r$few"
    "giveOrder", "train": "$train", "to": {"edge": "$edge"}
    "giveOrder", "train": "$train", "waitFor": "$train"
    "acknowledgeOrder", "train": "$train", "number": $few
    "cancelOrder", "train": "$train"
    "setSignalRule", "rule": "brake"
    "setClock", "clock": {"rate": $few}
    "placeCar", "car": {"id": "c$few", "road": "$road"}
    "removeCar", "car": "$car"
    "steer", "car": "$car", "theta": 0.$few, "speed": $speed
    "parkCar", "car": "$car"
    "selfDrive", "car": "$car"
    "startRace", "road": "$road", "laps": 1
    "endRace", "road": "$road"
    "setSpot", "spot": {"id": "spot$few", "name": "Yard", "kind": "yard", "edges": ["$edge"]}
    "removeSpot", "spot": "spot$few"
    "dealJobs"
    "clearJobs"
    "workJobs"
    "setLocation", "location": {"id": "town$few", "name": "Town"}
    "removeLocation", "location": "town$few"
    "setService", "service": {"id": "s$few", "name": "Goods", "engine": "$vehicle", "stops": []}
    "removeService", "service": "s$few"
    "setVehicles", "vehicles": [{"id": "$vehicle", "load": "coal $few"}]
    "startSession", "robots": $flag
    "setRobots", "on": $flag
    "takeJob", "job": "$job"
    "releaseJob", "job": "$job"
    "endSession"
    "pause"
    "resume"
"#;

fn any_command(rng: &mut Rng, world: &World, state: &State) -> Request {
    let (train, track) = (rng.choice(&state.trains), world.track().describe(false));
    let edge = rng.choice(&track.edges);
    let words = [
        ("$train", train.map(|it| it.id.clone())),
        ("$vehicle", train.and_then(|it| rng.choice(&it.vehicles)).map(|it| it.id.clone())),
        ("$edge", edge.map(|it| it.obj_id.clone())),
        ("$piece", edge.map(|it| it.piece.clone())),
        ("$switch", rng.choice(state.switches.keys()).cloned()),
        ("$road", rng.choice(&state.roads).cloned()),
        ("$car", rng.choice(&state.cars).map(|it| it.id.clone())),
        ("$job", state.session.as_ref().and_then(|it| rng.choice(&it.jobs)).map(|it| it.id.clone())),
        ("$speed", Some(rng.i32(-25..25).to_string())),
        ("$few", Some(rng.u32(1..4).to_string())),
        ("$flag", Some(rng.bool().to_string())),
    ];
    let line = format!(r#"{{"type": {}}}"#, rng.choice(Vec::from_iter(COMMANDS.trim().lines())).unwrap());
    let text = words.into_iter().fold(line, |text, (word, value)| text.replace(word, &value.unwrap_or_default()));
    Request::from_json(&text).unwrap()
}

/// Without what time alone changes.
fn timeless(state: &State) -> Value {
    fn strip(value: &mut Value, path: &str) {
        match (value, path.split_once('/')) {
            (Value::Array(items), _) => items.iter_mut().for_each(|item| strip(item, path)),
            (Value::Object(fields), Some((key, rest))) => {
                fields.get_mut(key).into_iter().for_each(|it| strip(it, rest))
            }
            (Value::Object(fields), None) => path.split(',').for_each(|key| _ = fields.remove(key)),
            _ => {}
        }
    }
    let mut state = state.clone();
    // Their order follows from their progress, and is announced only twice a second.
    state.races.iter_mut().for_each(|race| race.standings.sort_by(|one, other| one.car.cmp(&other.car)));
    let mut state = json!(state);
    let (trains, cars) = ("trains/vehicles/transformation,turn", "cars/position,heading,theta,speed,wheelRates,axles");
    for path in [
        "tick",
        "trains/speed",
        "trains/autopilot/late",
        trains,
        cars,
        "switchList/seconds",
        "races/standings/progress",
    ] {
        strip(&mut state, path);
    }
    state
}

#[test]
fn a_worlds_events_lead_to_its_own_state() {
    let demo = Document::from_json(include_str!("../../../server/layouts/demo.json")).unwrap();
    let mut seen = BTreeSet::new();
    let size = towns::Size { towns: 2, services: 3, cars_a_track: 4, yard_tracks: 2, reach: 1 };
    for seed in 0..28 {
        let document = if seed < 24 {
            demo.clone()
        } else {
            Document::from_json(&towns::railway(seed, size).to_string()).unwrap()
        };
        let (mut rng, mut world) = (Rng::with_seed(seed), World::new(document, false).unwrap());
        let mut actor = Actor { member: Member::new("ann".into(), "Ann".into(), Role::Owner), socket: None };
        if seed >= 24 {
            world.apply(&actor, &Command::StartSession { seed: None, robots: Some(true) }).unwrap();
        }
        world.drain_events().for_each(drop);
        let mut state = world.snapshot().state(Detail::Vehicles);
        for step in 0..150 {
            let command = any_command(&mut rng, &world, &state).command;
            let outcome = world.apply(&actor, &command);
            world.advance(rng.choice([0, 0, 1, 30, 300]).unwrap());
            if step % 50 == 49 {
                actor.member.name = format!("Ann {step}");
                world.change_member(&actor.member);
            }
            let own = world.snapshot().state(Detail::Vehicles);
            for event in world.drain_events() {
                state.apply(&event);
                seen.insert(type_of(&event));
            }
            // Clients get a new welcome instead.
            if world.take_needs_welcome() {
                state.clone_from(&own);
            }
            let (ours, own) = (timeless(&state), timeless(&own));
            for (field, own) in own.as_object().unwrap() {
                assert!(
                    ours[field] == *own,
                    "seed {seed}, step {step}, {command:?}: {outcome:?}\n{}\n{own}",
                    ours[field]
                );
            }
        }
    }
    let unseen = Vec::from_iter(&event_types_but(&[STATELESS, OF_AREAS]) - &seen);
    assert!(unseen.is_empty(), "no command led to {unseen:?}");
}
