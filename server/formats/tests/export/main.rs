//! Layouts are written in each format, and read back.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod documents;
mod pictures;
mod xtrackcad;

use std::{fs, path::Path};

use highball_formats::{Export, export, load};
use highball_sim::{Actor, World, catalogue};
use serde_json::{Value, from_value, json};

const EXAMPLES: [&str; 3] = ["demo", "inglenook", "coaster"];

/// Has every character that means something in one of the formats, and one that XML forbids.
const AWKWARD: &str = "<b>\"Tom\" & 'Jerry'</b> \\n ]]> é\u{ffff}";

fn open(file: impl AsRef<[u8]>) -> World {
    load(file.as_ref(), true, None).unwrap().0
}

fn text(world: &World, format: Export) -> String {
    export(&world.snapshot(), format, None).unwrap().text
}

fn example(name: &str) -> World {
    open(fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../layouts/{name}.json"))).unwrap())
}

fn section(id: &str, from: [i32; 3], to: [i32; 3]) -> Value {
    json!({ "objId": id, "type": "section", "vectorA": from, "vectorB": to })
}

fn command(world: &mut World, command: Value) {
    let member = from_value(json!({ "id": "ann", "name": "Ann", "role": "owner" })).unwrap();
    world.apply(&Actor { member, socket: None }, &from_value(command).unwrap()).unwrap();
}

/// Each shape of the catalogue on the end of a slanting straight, with its switch off its first state.
fn shapes() -> impl Iterator<Item = (String, World)> {
    catalogue().into_iter().map(|shape| {
        let mut world = open(json!({ "version": 1, "pieces": [section("lead", [0, 0, 0], [40, 0, 30])] }).to_string());
        let points = (shape.id == "path").then_some([[20, 1, 0], [40, 4, 6], [60, 4, 20]]);
        let mut extend = json!({ "type": "extend", "node": "lead.B", "shape": shape.id, "objId": "it" });
        extend.as_object_mut().unwrap().extend(points.map(|points| ("points".to_owned(), json!(points))));
        command(&mut world, extend);
        if !world.switch_statuses().is_empty() {
            command(&mut world, json!({ "type": "toggle", "switch": "it.Switch" }));
        }
        (shape.id, world)
    })
}

/// A short line inside a square road, with a car. One side is invisible, and a fifth quad far away is on no node.
fn ring_road() -> World {
    let corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
    let at = |corner: usize, reach: i32| [corners[corner % 4][0] * reach, 0, corners[corner % 4][1] * reach];
    let side = |side, reach| [at(side, reach), at(side, reach - 8), at(side + 1, reach - 8), at(side + 1, reach)];
    let quads = [side(0, 60), side(1, 60), side(2, 60), side(3, 60), side(0, 900)];
    let document = json!({
        "version": 1, "pieces": [section("line", [-20, 0, 0], [20, 0, 0])],
        "roads": [{ "objId": "ring", "quads": quads, "nodes": [0, 1, 2, 3], "invisible": [1] }],
        "cars": [{ "id": "taxi", "road": "ring" }],
    });
    open(document.to_string())
}

/// A line with a bridge over it, a tunnel and a hidden layer, on which everything is called by one name.
fn valley(name: &str) -> World {
    let mut pieces = [
        section("low", [0, 0, 0], [100, 0, 0]),
        section("high", [50, 6, -40], [50, 6, 40]),
        section("deep", [100, 0, 0], [160, 0, 0]),
    ];
    pieces[0]["name"] = json!(name);
    pieces[1]["layer"] = json!(name);
    (pieces[2]["tunnel"], pieces[2]["neighbourA"]) = (json!(true), json!("low.B"));
    let vehicles = [json!({ "id": "engine", "stock": "shunter", "name": name })];
    let document = json!({
        "version": 1, "name": name, "pieces": pieces,
        "trains": [{ "id": "goods", "name": name, "edge": "low", "ess": 30, "vehicles": vehicles }],
        "spots": [{ "id": "mine", "name": name, "edges": ["deep"] }],
        "scenery": [{ "id": "oak", "kind": "tree", "position": [10, 0, 20] }],
        "backdrop": {
            "scale": "N",
            "layers": [{ "name": name }, { "name": "Wiring", "hidden": true }],
            "outlines": [
                { "points": [[0, -50], [170, -50], [170, 50], [0, -50]] },
                { "points": [[0, 5], [90, 5]], "layer": "Wiring" }],
            "labels": [
                { "text": name, "position": [5, -30], "heading": 0.5, "size": 4, "layer": name },
                { "text": "Feeder", "position": [5, 9], "size": 2, "layer": "Wiring" }],
        },
    });
    open(document.to_string())
}
