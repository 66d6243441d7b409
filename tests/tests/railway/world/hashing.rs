//! The state hash.

use highball_protocol::Role;
use highball_sim::{Actor, SavedWorld, SocketId, World};
use highball_tests::track::{Plan, train};
use serde_json::json;

use crate::{Railway, actor};

#[test]
fn it_goes_by_ids_and_not_by_slots_handles_or_connections() {
    let trains = [train("a", "s1", 50.0, 2), train("b", "main", 50.0, 1)];
    let [one, other] = [([0, 1], 1), ([1, 0], 2)].map(|(order, link)| {
        let mut railway = Railway::new(&Plan::fork(), &[]);
        order.iter().for_each(|&index| railway.command(json!({ "type": "placeTrain", "train": trains[index] })));
        let driver = Actor { socket: Some(SocketId(link)), ..actor("Ann", Role::Driver) };
        railway.attempt_as(&driver, json!({ "type": "throttle", "train": "a", "speed": 3 })).unwrap();
        railway.step(10);
        railway.world
    });
    // The journal does say in which order they were placed.
    let without_journal = |world: &World| SavedWorld { journal: Vec::new(), ..world.saved() }.state_hash();
    assert_eq!(without_journal(&one), without_journal(&other));
    assert_eq!(World::rebuild(one.saved()).unwrap().state_hash(), one.state_hash());
}

#[test]
fn every_kind_of_change_shows_in_it() {
    let mut railway = Railway::new(&Plan::fork(), &[train("a", "s1", 50.0, 2)]);
    let mut seen = vec![railway.world.state_hash()];
    for command in [
        json!({ "type": "step", "ticks": 1 }),
        json!({ "type": "deltaEss", "train": "a", "deltaEss": 1e-6 }),
        json!({ "type": "release", "train": "a" }),
        json!({ "type": "toggle", "switch": "t1.Switch" }),
        json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": true }),
        json!({ "type": "setRoute", "train": "a", "to": { "edge": "branch" } }),
        json!({ "type": "placeSignals" }),
        json!({ "type": "setClock", "clock": { "rate": 2 } }),
        json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar" } }),
        json!({ "type": "setSpot", "spot": { "id": "yard", "name": "Yard", "edges": ["main"] } }),
        json!({ "type": "placeScenery", "scenery": { "id": "oak", "kind": "tree", "position": [0, 0, 50] } }),
        json!({ "type": "placeCar", "car": { "id": "bus", "position": [0, 0, 90] } }),
        json!({ "type": "removePiece", "piece": "main" }),
        json!({ "type": "resume" }),
    ] {
        railway.command(command.clone());
        assert!(!seen.contains(&railway.world.state_hash()), "{command}");
        seen.push(railway.world.state_hash());
    }
}
