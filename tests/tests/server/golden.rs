//! What this release reads and writes is kept in `tests/golden/`, and later ones must go on reading and writing it. JSON may
//! gain fields, and lose none. `UPDATE_GOLDEN=1` rewrites what the server gives out, so that a change shows in review.

mod databases;

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

use highball_protocol::{Frame, Hello, Request, ServerMessage};
use highball_tests::{Layout, Received, Server};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{access::roles, fetch, http::descriptions, tags};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("golden").join(name)
}

fn is_updating() -> bool {
    env::var_os("UPDATE_GOLDEN").is_some()
}

fn read(name: &str) -> Value {
    serde_json::from_slice(&fs::read(path(name)).unwrap()).unwrap()
}

/// The paused layout `golden`, which has one of each kind of thing.
pub(crate) async fn layout(server: &Server) -> Layout {
    server.layout("golden", &read("layout.json")).await
}

/// All that `kept` has is in `now` too. Numbers may differ by rounding.
#[track_caller]
fn assert_keeps(place: &str, kept: &Value, now: &Value) {
    match (kept, now) {
        (Value::Object(kept), Value::Object(now)) => {
            for (name, kept) in kept {
                let place = format!("{place}/{name}");
                assert_keeps(&place, kept, now.get(name).unwrap_or_else(|| panic!("{place} is gone")));
            }
        }
        (Value::Array(kept), Value::Array(now)) => {
            assert_eq!(now.len(), kept.len(), "the length of {place}");
            for (index, (kept, now)) in kept.iter().zip(now).enumerate() {
                assert_keeps(&format!("{place}/{index}"), kept, now);
            }
        }
        (Value::Number(kept), Value::Number(now)) => {
            assert!((kept.as_f64().unwrap() - now.as_f64().unwrap()).abs() < 1e-9, "{place} is {now}, and was {kept}");
        }
        _ => assert_eq!(now, kept, "{place}"),
    }
}

/// An object with a line for each field.
fn in_lines(object: &Value) -> String {
    let lines: Vec<_> =
        object.as_object().unwrap().iter().map(|(name, value)| format!("{}: {value}", json!(name))).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

#[track_caller]
fn assert_golden_json(name: &str, now: &Value) {
    if is_updating() {
        fs::write(path(name), in_lines(now)).unwrap();
    }
    assert_keeps(name, &read(name), now);
}

#[track_caller]
fn assert_golden_bytes(name: &str, now: &[u8]) {
    if is_updating() {
        fs::write(path(name), now).unwrap();
    }
    assert!(fs::read(path(name)).unwrap() == now, "{name} has changed; UPDATE_GOLDEN=1 rewrites it");
}

/// The names of all fields, and all strings, at any depth.
fn words(value: &Value) -> Vec<&str> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, value)| [vec![&**name], words(value)]).flatten().collect()
        }
        Value::Array(items) => items.iter().flat_map(words).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

#[tokio::test]
async fn the_golden_layouts_have_every_field_and_every_type_of_piece() {
    let schema = fetch(&Server::start().await, "/document.schema.json").await;
    let layouts = json!([read("layout.json"), read("under-way.json")]);
    let objects = schema["$defs"].as_object().unwrap().values().filter_map(|schema| schema["properties"].as_object());
    let mut missing: BTreeSet<_> =
        objects.flat_map(|fields| fields.keys().cloned()).chain(tags(&schema["$defs"]["Piece"])).collect();
    missing.retain(|word| !words(&layouts).contains(&&**word));
    // That is for a kind of list of which a layout cannot have a second.
    assert_eq!(Vec::from_iter(missing), ["leading"]);
}

#[tokio::test]
async fn a_layout_that_is_under_way_comes_back_as_it_was_written() {
    let server = Server::start().await;
    let layout = server.layout("evening", &read("under-way.json")).await;
    // A road is written by its quads, and not by the points that it was given.
    let mut written = read("under-way.json");
    written["roads"][0].as_object_mut().unwrap().remove("points");
    assert_keeps("under-way.json", &written, &layout.get("/document").await);
}

#[tokio::test]
async fn documents_save_points_and_the_state_are_as_they_were() {
    let server = Server::start().await;
    let layout = layout(&server).await;
    assert_golden_json("document.json", &layout.get("/document").await);
    assert_golden_json("state.json", &layout.get("/state").await);

    let point = layout.create("/savepoints", json!({ "name": "Golden" })).await;
    let saved = layout.get(&format!("/savepoints/{}/document", point["id"].as_str().unwrap())).await;
    assert_keeps("the save point", &read("document.json"), &saved);
    let again = server.layout("again", &read("document.json")).await;
    assert_keeps("the document, taken back", &read("document.json"), &again.get("/document").await);
}

#[tokio::test]
async fn exports_are_as_they_were() {
    let server = Server::start().await;
    let layout = layout(&server).await;
    for format in ["x3d", "svg", "xtc"] {
        let export = layout.get(&format!("/export?format={format}")).await;
        assert_golden_bytes(&format!("export.{format}"), export.as_str().unwrap().as_bytes());
    }
    let plan = fs::read(path("export.xtc")).unwrap();
    assert_eq!(server.at("plan").prepare(Method::PUT, "").body(plan).send().await.unwrap().status(), 201);
}

/// Packed frames have theirs in `tests/vectors/packed.json`.
#[tokio::test]
async fn frames_are_as_they_were() {
    let server = Server::start().await;
    let layout = layout(&server).await;
    let frame = layout.join("json").await.0.expect("frame").await;
    assert_golden_json("frame.json", &frame);

    let (mut socket, _) = layout.join("bincode").await;
    let bytes = loop {
        match socket.receive().await {
            Received::Binary(bytes) => break bytes,
            other => assert!(matches!(other, Received::Text(_))),
        }
    };
    assert_golden_bytes("frame.bincode", &bytes);
    let [decoded, frame] = [Frame::from_bincode(&bytes).unwrap(), serde_json::from_value(frame).unwrap()]
        .map(|frame| json!(Vec::from_iter(frame.movers.iter().map(|it| (it.handle, it.speed, &it.axles, &it.turns)))));
    highball_tests::assert_near(decoded, frame, 1e-5);
}

/// The server writes these with the same types, so what they keep is what it sends.
#[tokio::test]
async fn every_message_from_the_server_is_read_and_written_as_it_was() {
    let (server, file) = (Server::start().await, path("messages.jsonl"));
    let schema = fetch(&server, "/messages.schema.json").await;
    let lines = fs::read_to_string(&file).unwrap_or_default();
    let mut messages: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    if is_updating() {
        for new in descriptions::every_kind_of_message(&server, |_| ()).await {
            if !messages.iter().any(|old| (&old["type"], &old["ok"]) == (&new["type"], &new["ok"])) {
                messages.push(new);
            }
        }
        fs::write(&file, messages.iter().map(|message| format!("{message}\n")).collect::<String>()).unwrap();
    }

    for message in &messages {
        let again = json!(ServerMessage::from_json(&message.to_string()).unwrap());
        assert_keeps(message["type"].as_str().unwrap(), message, &again);
    }
    for tag in tags(&schema["$defs"]["Event"]).chain(["welcome", "reply", "frame", "goodbye"].map(str::to_owned)) {
        assert!(messages.iter().any(|message| message["type"] == tag), "UPDATE_GOLDEN=1 adds an example of {tag}");
    }
}

/// The tests of roles show that the server accepts each of these commands.
#[test]
fn every_message_from_a_client_is_read_and_written_as_it_was() {
    for row in roles::rows(roles::COMMANDS) {
        let command = serde_json::from_str(row.request).unwrap();
        assert_keeps(row.request, &command, &json!(Request::from_json(row.request).unwrap()));
    }
    let hello = json!({ "type": "hello", "token": "t", "frames": "packed", "protocol": 1, "axles": false, "area": [0, 1, 2, 3] });
    assert_keeps("hello", &hello, &json!(serde_json::from_value::<Hello>(hello.clone()).unwrap()));
}
