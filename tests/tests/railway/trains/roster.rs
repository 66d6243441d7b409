//! A club's own stock, and placing a train by pointing.

use highball_protocol::{Code, Event, state::Obstacle};
use highball_sim::World;
use highball_tests::{
    assert_near,
    track::{Plan, train, with},
};
use serde_json::{Value, json};

use crate::{Railway, assert_nothing_moved, state};

fn van(changes: Value) -> Value {
    let van =
        json!({ "id": "van", "name": "Milk van", "number": "4", "look": "boxcar", "colour": "#FFEEDD", "length": 6 });
    json!({ "type": "setStock", "stock": with(van, changes) })
}

#[test]
fn a_vehicle_takes_what_it_leaves_out_from_its_type_and_follows_its_livery() {
    let mut railway = Railway::new(&Plan::line(100.0), &[]);
    railway.command(van(json!({})));
    railway.command(json!({ "type": "placeTrain", "train": { "id": "a", "vehicles": [{ "id": "v", "stock": "van", "number": "5" }] } }));
    let livery = |railway: &Railway| {
        let vehicle = railway.train("a").vehicles.remove(0);
        json!([vehicle.name, vehicle.number, vehicle.look, vehicle.colour, vehicle.length, vehicle.wheelsets[0].offset])
    };
    assert_eq!(livery(&railway), json!(["Milk van", "5", "boxcar", "#ffeedd", 6.0, 0.7]));

    let before = (state(&railway), railway.events()).0;
    railway.command(van(json!({ "colour": "#000000" })));
    assert_nothing_moved(&before, &state(&railway));
    assert!(matches!(railway.events()[..], [Event::StockChanged { .. }, Event::TrainChanged { .. }]));
    assert_eq!(livery(&railway.copy()), json!(["Milk van", "5", "boxcar", "#000000", 6.0, 0.7]));
    assert_eq!(railway.copy().world.stock(), railway.world.stock());

    let remove = json!({ "type": "removeStock", "stock": "van" });
    assert_eq!(railway.refusal(remove.clone()), Code::StockInUse);
    railway.command(json!({ "type": "removeTrain", "train": "a" }));
    railway.command(remove);
    assert!(railway.world.stock().iter().all(|stock| stock.built_in));
}

fn vans(id: &str, edge: &str, ess: f64, count: usize) -> Value {
    let vehicles = Vec::from_iter((0..count).map(|index| json!({ "id": format!("{id}{index}"), "stock": "van" })));
    json!({ "type": "placeTrain", "train": { "id": id, "edge": edge, "ess": ess, "vehicles": vehicles } })
}

/// With an axle 1 m from each buffer.
fn van_of(length: f64) -> Value {
    van(json!({ "length": length, "axles": [{ "offset": 1 }, { "offset": length - 1.0 }] }))
}

#[test]
fn placed_vehicles_follow_their_type_in_all_that_is_not_their_own() {
    let mut railway = Railway::new(&Plan::line(100.0), &[]);
    railway.command(van_of(10.0));
    let vehicles = json!([
        { "id": "plain", "stock": "van" }, { "id": "turned", "stock": "van", "inverse": true },
        { "id": "long", "stock": "van", "length": 12 }, { "id": "other", "stock": "hopper" }]);
    railway.command(
        json!({ "type": "placeTrain", "train": { "id": "a", "edge": "s1", "ess": 90, "vehicles": vehicles } }),
    );

    // What follows its type is known from the store and from a document alike.
    let restarted = Railway { world: World::restore(railway.world.saved()).unwrap() };
    for mut railway in [railway.copy(), restarted, railway] {
        railway.world.take_changes();
        railway.frame();
        let axles = json!([{ "offset": 2 }, { "offset": 3 }, { "offset": 14 }]);
        railway.command(van(json!({ "length": 15, "powered": true, "axles": axles })));
        let built = Vec::from_iter(railway.train("a").vehicles.iter().map(|it| (it.length, it.powered)));
        assert_eq!(built, [(15.0, true), (15.0, true), (12.0, true), (8.0, false)]);
        assert_near(railway.xs("a"), [88, 87, 76, 74, 63, 62, 59, 51, 46, 42], 1e-9);
        assert_eq!((railway.world.axles(), railway.frame()[0].axles.len()), (10, 10));
        assert_eq!(railway.world.take_changes().railway.placed[0].definition().vehicles[0].length, Some(15.0));
        assert_eq!(railway.copy().xs("a"), railway.xs("a"));

        railway.command(van_of(5.0));
        assert_near(railway.xs("a"), [89, 86, 84, 81, 79, 71, 66, 62], 1e-9);
        railway.command(vans("b", "s1", 60.0, 1));
    }
}

#[test]
fn a_train_grows_backwards_and_then_forwards_or_nothing_changes() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    for command in [van_of(10.0), vans("a", "main", 25.0, 2), vans("b", "s1", 24.0, 2)] {
        railway.command(command);
    }
    railway.command(van_of(14.0));
    assert_eq!(railway.edges("a"), ["main", "t1.0"]);
    assert_near(railway.xs("b"), [27, 15, 13, 1], 1e-9);

    railway.command(json!({ "type": "placeTrain", "train": train("c", "s1", 43.0, 1) }));
    let refusal = railway.attempt(van_of(16.0)).unwrap_err();
    assert_eq!((refusal.code, refusal.obj_id.as_deref()), (Code::NoRoom, Some("b")));
    assert!(refusal.detail.contains("32 m long, which is 1 m more"), "{}", refusal.detail);
    // The track that the refused change had taken is free.
    railway.push("c", -10.0);
    assert_near(railway.xs("c"), [38, 30], 1e-9);

    railway.assert_blocked("c", Obstacle::Train, "b");
    railway.command(van_of(10.0));
    assert_eq!(railway.train("c").blocked, None);
}

#[test]
fn a_running_train_keeps_its_schedule_and_its_last_engine() {
    let mut railway = Railway::new(&Plan::line(400.0), &[]);
    let motor = |length| with(van_of(length)["stock"].clone(), json!({ "powered": true }));
    let set = |stock| json!({ "type": "setStock", "stock": stock });
    railway.command(set(motor(10.0)));
    railway.command(vans("a", "s1", 30.0, 1));
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": [{ "edge": "s1", "ess": 300 }] }));
    railway.step(90);
    assert_eq!(railway.refusal(van_of(10.0)), Code::NoPower);
    railway.command(set(motor(20.0)));
    railway.step(3_000);
    assert_near(railway.xs("a"), [299, 281], 0.5);
    railway.command(van_of(20.0));
    assert!(!railway.train("a").vehicles[0].powered);
}

#[test]
fn impossible_stock_is_refused_with_its_place() {
    let mut railway = Railway::new(&Plan::line(100.0), &[]);
    for (change, code, path) in [
        (json!({ "id": "coach" }), Code::DuplicateId, "stock.id"),
        (json!({ "colour": "red" }), Code::BadField, "stock.colour"),
        (json!({ "look": "van" }), Code::UnknownStock, "stock.look"),
        (json!({ "look": null }), Code::BadField, "stock"),
        (json!({ "number": "\u{1b}" }), Code::BadName, "stock.number"),
        (json!({ "length": -1 }), Code::OutOfRange, "stock.length"),
        (json!({ "axles": [{ "offset": 7 }] }), Code::OutOfRange, "stock.axles[0].offset"),
    ] {
        let refusal = railway.attempt(van(change)).unwrap_err();
        assert_eq!((refusal.code, refusal.path.unwrap().as_str()), (code, path));
    }
}

#[test]
fn a_train_goes_as_near_to_where_it_was_pointed_as_there_is_room() {
    let around = |edge: &str, ess: f64, vehicles| {
        let mut railway = Railway::new(&Plan::fork(), &[train("other", "main", 50.0, 1)]);
        let train = with(train("a", edge, 0.0, vehicles), json!({ "ess": null, "around": ess }));
        let placed = railway.attempt(json!({ "type": "placeTrain", "train": train }));
        placed.map(|()| railway.xs("a")[0] + 2.0).map_err(|problem| problem.code)
    };
    let fronts = [around("s1", 50.0, 2), around("s1", 1.0, 2), around("main", 37.0, 2), around("main", 99.0, 4)];
    assert_near(fronts.map(Result::unwrap), [62, 24, 178, 240], 1e-9);
    assert_eq!(
        [around("main", 99.0, 5), around("t1.1", 9.0, 1), around("main", 45.0, 1)],
        [const { Err(Code::NoRoom) }; 3]
    );
}
