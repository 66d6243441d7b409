//! A club's own stock, and placing a train by pointing.

use highball_protocol::{Code, Event};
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
    railway.command(van(json!({ "colour": "#000000", "length": 20 })));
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
