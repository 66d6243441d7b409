//! Locations, services and vehicles' papers, and setting them up in one go.

use highball_protocol::{Code, jobs::SpotKind};
use highball_tests::{
    towns::{Size, railway},
    track::{Plan, with},
};
use serde_json::json;

use super::sessions::branch_line;
use crate::Railway;

#[test]
fn a_location_that_is_in_use_stays_and_a_service_needs_an_engine_and_its_stops() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    let service = |more| json!({ "type": "setService", "service": with(json!({ "id": "x", "name": "X", "engine": "a1", "stops": [] }), more) });
    for (command, code) in [
        (json!({ "type": "removeLocation", "location": "village" }), Code::LocationInUse),
        (service(json!({ "engine": "van" })), Code::NoPower),
        (service(json!({ "engine": "gone" })), Code::UnknownVehicle),
        (service(json!({ "stops": ["nowhere"] })), Code::UnknownLocation),
        (service(json!({ "stops": ["village"], "times": ["25:00"] })), Code::BadField),
        (service(json!({ "maxLenght": 1 })), Code::BadField),
    ] {
        assert_eq!(railway.refusal(command), code);
    }
}

#[test]
fn a_vehicles_papers_are_changed_field_by_field_and_can_be_taken_back() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    let (before, change) = (railway.records(), |vehicles| json!({ "type": "setVehicles", "vehicles": vehicles }));
    railway.command(change(json!([{ "id": "van", "mark": "HB", "number": "007", "load": "hay", "to": "mill" }])));
    railway.command(change(json!([{ "id": "van", "load": "" }])));
    let van = &railway.copy().records()["van"];
    assert_eq!(json!([van.mark, van.number, van.load, van.to]), json!(["HB", "007", null, "mill"]));
    let problem =
        railway.attempt(change(json!([{ "id": "tank", "mark": "A" }, { "id": "van", "load": "a\nb" }]))).unwrap_err();
    assert_eq!(problem.path.as_deref(), Some("vehicles[1].load"));
    railway.command(json!({ "type": "takeBack", "member": "tester", "since": 0 }));
    assert_eq!(railway.records(), before);
}

#[test]
fn a_new_copy_of_a_type_gets_a_number_of_its_own_and_stored_ones_keep_theirs() {
    let engine = |id: &str| json!({ "id": id, "vehicles": [{ "id": id, "stock": "switcher" }] });
    let stored = [("a", 50), ("b", 100)].map(|(id, ess)| with(engine(id), json!({ "edge": "s1", "ess": ess })));
    let stock = json!({ "stock": [{ "id": "switcher", "look": "shunter", "number": "40" }] });
    let mut railway = Railway::load(&with(Plan::line(400.0).document(&stored), stock)).unwrap();
    for id in ["c", "d"] {
        railway.command(json!({ "type": "placeTrain", "train": engine(id) }));
    }
    assert_eq!(
        json!(Vec::from_iter(railway.records().into_values().map(|it| it.number))),
        json!(["40", "40", "41", "42"])
    );
}

#[test]
fn a_set_up_is_made_whole_or_not_at_all() {
    let mut railway = Railway::load(&branch_line(true)).unwrap();
    let cut = |id: &str| json!({ "id": id, "spot": "mill", "vehicles": [{ "id": id, "stock": "boxcar" }] });
    let set_up = |count| {
        let trains = Vec::from_iter(["x", "y", "z", "w"].into_iter().take(count).map(cut));
        json!({ "type": "setUp", "setup": { "locations": [{ "id": "port", "name": "Port" }], "trains": trains } })
    };
    let problem = railway.attempt(set_up(4)).unwrap_err();
    assert_eq!((problem.code, problem.path.as_deref()), (Code::NoRoom, Some("setup.trains[3].spot")));
    railway.command(set_up(3));
    assert_eq!(railway.records().values().filter(|it| it.spot.as_deref() == Some("mill")).count(), 3);
    assert!(railway.xs("x")[0] > railway.xs("z")[0], "the first goes furthest in");
}

#[test]
fn a_bare_plan_is_proposed_a_business_that_robots_can_work() {
    let mut document = railway(3, Size { towns: 3, services: 2, cars_a_track: 4, yard_tracks: 2, reach: 2 });
    let piece = |id: &str| {
        document["pieces"].as_array().unwrap().iter().find(|it| it["objId"] == id).unwrap()["vectorA"].clone()
    };
    let label = |text: &str, id| json!({ "text": text, "size": 3, "position": [piece(id)[0], piece(id)[2]] });
    let labels = [
        label("Valley Oil Company", "t1s0"),
        label("RIVERTON", "t1s0"),
        label("Riverton", "t1s0"),
        label("Access Doorway", "t2s0"),
        with(label("Highfold", "t2s0"), json!({ "size": 8 })),
    ];
    document = json!({ "version": 1, "pieces": document["pieces"], "backdrop": { "labels": labels } });
    let mut railway = Railway::load(&document).unwrap();

    let setup = railway.world.proposal().unwrap()().setup;
    let oil = setup.spots.iter().find(|spot| spot.name == "Valley Oil Company").unwrap();
    let town = setup.locations.iter().find(|it| Some(&it.id) == oil.location.as_ref()).unwrap();
    assert_eq!(
        (oil.kind, &oil.accepts[..], town.name.as_str()),
        (SpotKind::Industry, &["tanker".to_owned()][..], "Riverton")
    );
    assert!(setup.locations.iter().any(|it| it.name == "Highfold"));
    assert!(setup.spots.iter().all(|spot| spot.name != "Access Doorway" && !spot.edges.contains(&"west".to_owned())));
    railway.command(json!({ "type": "setUp", "setup": setup }));
    assert_eq!(railway.world.proposal().unwrap()().setup.services, []);

    railway.start_session(1, true);
    assert!(railway.session().jobs.iter().map(|job| job.moves.len()).sum::<usize>() >= 3);
    railway.finish_session(4, 3_000, |_| {});
}
