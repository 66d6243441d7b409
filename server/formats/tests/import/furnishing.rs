//! All that a plan has besides track, and what a revised one keeps of a layout.

use highball_formats::load;
use highball_protocol::{Code, Member, Request, Role};
use highball_sim::{Actor, Detail, World};
use serde_json::{Value, json};

use crate::plans::*;

const SPUR: &str = "JOINT 3 1 0 0 0 HOn3 0 0 12 24 12 0 0 0 0 20 0 0\n\tE 0 20 180\n\tE 1 32 14\n\tEND$SEGS\n";

pub(crate) fn world(file: &str) -> World {
    load(file.as_bytes(), true, None).unwrap().0
}

pub(crate) fn command(world: &mut World, command: Value) {
    let actor = Actor { member: Member::new("one".to_owned(), "One".to_owned(), Role::Owner), socket: None };
    world.apply(&actor, &Request::from_json(&command.to_string()).unwrap().command).unwrap();
    world.advance(10_000);
}

#[test]
fn the_result_says_what_was_imported_changed_and_left_out() {
    let warnings = load(FURNISHED.as_bytes(), true, None).unwrap().1;
    assert!(
        warnings[0].detail.ends_with("switches: 1; vehicles: 2; layers: 3; outlines: 2; labels: 2"),
        "{}",
        warnings[0]
    );
    let rest: Vec<_> = places(&warnings).into_iter().filter(|(_, line)| *line != 20).collect();
    assert_eq!(rest, [(Code::Imported, 0), (Code::LeftOut, 26), (Code::LeftOut, 36), (Code::Adjusted, 14)]);
}

#[test]
fn layers_names_outlines_and_labels_are_kept() {
    let document = json!(world(FURNISHED).snapshot().document());
    let backdrop = &document["backdrop"];
    assert_eq!(
        backdrop["layers"],
        json!([{ "name": "Main" }, { "name": "Layer 2" }, { "name": "Benchwork", "hidden": true }])
    );
    let shed = json!([[22.12, 11.06], [22.12, 15.49], [28.76, 11.06], [22.12, 11.06]]);
    assert_eq!(backdrop["outlines"][0], json!({ "layer": "Benchwork", "points": shed }));
    let label = json!({ "text": "Goods <yard>", "position": [44.25, 11.06], "heading": 270_f64.to_radians(), "size": INCH, "layer": "Main" });
    assert_eq!(
        [&backdrop["labels"][0], &backdrop["labels"][1]["text"], &backdrop["scale"]],
        [&label, &json!("Halt"), &json!("HO")]
    );
    let pieces = &document["pieces"];
    assert_eq!([&pieces[0]["name"], &pieces[1]["name"], &pieces[2]["layer"]], ["Halt", "Loco table", "Layer 2"]);
}

#[test]
fn cars_stand_coupled_where_they_are_drawn_and_all_are_on_the_roster() {
    let world = world(FURNISHED);
    let train = world.train_state("car-8").unwrap();
    let [engine, tank] = &train.vehicles[..] else { panic!("{train:?}") };
    assert_eq!(
        (train.name.as_deref(), engine.powered, engine.inverse, tank.inverse),
        (Some("Mogul"), true, true, false)
    );
    assert_eq!([&tank.look, &tank.number, &tank.colour].map(|it| it.as_deref().unwrap()), ["tanker", "42", "#0000ff"]);
    assert!((tank.transformation.translation()[0] / INCH - 22.5).abs() < 0.01);
    assert_eq!(
        Vec::from_iter(world.stock().into_iter().filter(|it| !it.built_in).map(|it| it.id)),
        ["car-7", "car-8", "car-9"]
    );

    let (_, warnings) = load(
        FURNISHED
            .replace("E 20 0 270", "E 20 9 270")
            .replace(" 25 0 ", " 25 9 ")
            .replace("E 31 0", "E 31 9")
            .as_bytes(),
        true,
        None,
    )
    .unwrap();
    assert_eq!(warnings.iter().filter(|it| it.detail.contains("left off the track")).count(), 2);
}

#[test]
fn an_imported_turntable_turns_an_engine_round() {
    let mut world = world(FURNISHED);
    command(&mut world, json!({ "type": "uncouple", "train": "car-8", "after": "car-8" }));
    command(&mut world, json!({ "type": "deltaEss", "train": "car-8", "deltaEss": 500 }));
    let switch = world.switch_status("x2.Switch").unwrap();
    command(&mut world, json!({ "type": "setSwitch", "switch": "x2.Switch", "state": (switch.actual_state + 2) % 4 }));
    command(&mut world, json!({ "type": "deltaEss", "train": "car-8", "deltaEss": 500 }));
    let engine = world.train_state("car-8").unwrap().vehicles.remove(0).transformation.0;
    assert!((engine[0][0] / INCH - 28.0).abs() < 0.01 && engine[1][0] > 0.99, "{engine:?}");
}

#[test]
fn a_revised_plan_keeps_what_still_fits_and_names_the_rest() {
    let mut old = world(FURNISHED);
    for change in [
        json!({ "type": "namePiece", "piece": "x1", "name": "Long Road" }),
        json!({ "type": "namePiece", "piece": "x3", "name": "Spur" }),
        json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["x1", "x3.0"] } }),
        json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar" } }),
        json!({ "type": "placeScenery", "scenery": { "id": "oak", "kind": "tree", "position": [0, 0, 90] } }),
        json!({ "type": "deltaEss", "train": "car-8", "deltaEss": 20 }),
    ] {
        command(&mut old, change);
    }
    let revised = FURNISHED.replace(SPUR, "");
    let (new, warnings) = load(revised.as_bytes(), true, Some(&old)).unwrap();
    let [before, after] = [&old, &new].map(|world| world.snapshot().state(Detail::Axles));
    assert_eq!((after.trains.len(), &after.trains[0].vehicles), (1, &before.trains[0].vehicles));
    assert_eq!((after.piece_names["x1"].as_str(), &after.spots[0].edges[..]), ("Long Road", &["x1".to_owned()][..]));
    let said =
        Vec::from_iter(warnings.iter().filter(|it| it.detail.contains("old layout")).map(|it| it.detail.as_str()));
    let kept = "kept from the old layout are types of vehicle: 4; names: 2; spots: 1; trains: 1; scenery: 1";
    assert_eq!(said, [kept, "of the old layout's names, \"Spur\" no longer fits"]);
}

#[test]
fn a_documents_faults_and_warnings_have_their_lines() {
    let section = |id: &str, from: &str, to: &str| {
        format!(r#"{{"objId": "{id}", "type": "section", "vectorA": [{from}], "vectorB": [{to}]}}"#)
    };
    let document =
        |last: &str| format!("{{\"version\": 1,\n\"pieces\": [\n{},\n{last}]}}", section("a", "0,0,0", "50,0,0"));
    let problems = load(document(&section("b", "1,0,0", "1,0,0")).as_bytes(), true, None).err().unwrap();
    assert_eq!(places(&problems), [(Code::CoincidentPoints, 4)]);
    let (_, warnings) = load(document(&section("b", "25,0,-9", "25,0,9")).as_bytes(), true, None).unwrap();
    assert_eq!(places(&warnings), [(Code::TrackOverlap, 3)]);
}

#[test]
fn a_tender_does_not_look_like_a_second_engine() {
    let looks = ["514 10201", "512 10201"].map(|kind| {
        let stock = world(&FURNISHED.replace("514 10201", kind)).snapshot().document().stock;
        stock.into_iter().find(|stock| stock.id == "car-8").unwrap().look.unwrap()
    });
    assert_eq!(looks, ["steam", "hopper"]);
}

#[test]
fn a_revised_plan_names_lost_track_and_locks_and_the_cars_that_it_cannot_change() {
    let mut old = world(FURNISHED);
    command(&mut old, json!({ "type": "lockSwitch", "switch": "x2.Switch", "locked": true }));
    let said = |file: &str| {
        let (_, warnings) = load(file.as_bytes(), true, Some(&old)).unwrap();
        Vec::from_iter(warnings.into_iter().map(|warning| warning.detail)).join("\n")
    };
    let revised = said(&FURNISHED.replace(SPUR, "").replace("Mogul", "Prairie"));
    assert!(revised.contains("is gone: pieces: 1, the first x3"), "{revised}");
    assert!(revised.contains("the plan's car-8 is left out") && !revised.contains("car-7"), "{revised}");
    let replanned = said(JUNCTION);
    assert!(replanned.contains("locks, \"x2\" no longer fits"), "{replanned}");
    assert!(!said(FURNISHED).contains("no longer fits"));
}
