//! The published descriptions and the manual are true to the running server.

use std::{collections::BTreeSet, fs, path::Path};

use highball_tests::{
    ADMIN, Answer, Server,
    track::{facing_a, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{fetch, fork, throttle, toggle};

fn in_docs(file: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(file)
}

fn manuals_examples() -> Vec<String> {
    let manual = ["reference/layout-document.md", "reference/roads.md", "reference/signalling.md"]
        .map(|page| fs::read_to_string(in_docs(page)).unwrap())
        .concat();
    manual.split("```json\n").skip(1).map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect()
}

/// A schema that refers to others in `root`.
fn validator(root: &Value, schema: &Value) -> jsonschema::Validator {
    let mut root = root.clone();
    root.as_object_mut().unwrap().remove("anyOf");
    jsonschema::draft202012::new(&with(root, json!({ "allOf": [schema] }))).unwrap()
}

/// The copies make any change to the interface show up in review.
#[tokio::test]
async fn the_copies_in_the_docs_are_current() {
    let server = Server::start().await;
    for name in ["openapi.json", "messages.schema.json", "document.schema.json"] {
        let served = format!("{:#}\n", fetch(&server, &format!("/{name}")).await);
        if std::env::var_os("UPDATE_DESCRIPTIONS").is_some() {
            fs::write(in_docs(name), &served).unwrap();
        }
        assert!(
            fs::read_to_string(in_docs(name)).unwrap() == served,
            "{name} has changed; UPDATE_DESCRIPTIONS=1 rewrites it"
        );
    }
}

#[tokio::test]
async fn the_api_page_is_served_from_here() {
    let server = Server::start().await;
    assert!(fetch(&server, "/docs/").await.as_str().unwrap().contains("swagger-ui-bundle.js"));
    assert!(
        fetch(&server, "/docs/swagger-initializer.js").await.as_str().unwrap().contains(r#""validatorUrl": "none""#)
    );
}

#[tokio::test]
async fn every_get_route_answers_as_described() {
    let server = Server::start_with(|command| command).await;
    let api = fetch(&server, "/openapi.json").await;
    server.at("demo").member("Guest", "viewer").await;
    let point = server.at("demo").create("/savepoints", json!({ "name": "Start" })).await;
    server.at("demo").command(json!({ "type": "dealJobs" })).await;
    server.at("valley").command(json!({ "type": "setRobots", "on": true })).await;
    server.at("demo").request(Method::POST, "/recording", None).await;
    Answer::to(server.request(Method::PUT, "/api/v1/clubs/north").bearer_auth(ADMIN).body("{}")).await;
    let mut checked = 0;
    for (pattern, methods) in api["paths"].as_object().unwrap() {
        let Some(schema) = methods.pointer("/get/responses/200/content/application~1json/schema") else { continue };
        let path = pattern.replace("{id}/session", "valley/session").replace("{job}", "malt-trip");
        let path = path.replace("{id}/look-back", "valley/look-back").replace("{clip}", "1");
        let path = path.replace("{id}", "demo").replace("trains/{objId}", "trains/express");
        let path = path.replace("roads/{objId}", "roads/lane").replace("cars/{objId}", "cars/bus");
        let path = path.replace("/place", "/place?x=1&y=2&z=3");
        let path = path.replace("switches/{objId}", "switches/west.Switch").replace("{objId}", "viaduct");
        let path =
            path.replace("/transformation", "/transformation?ess=1").replace("demo/track", "demo/track?geometry=true");
        let path = path.replace("{savepoint}", point["id"].as_str().unwrap()).replace("{club}", "north");
        let answer = Answer::to(server.request(Method::GET, &path).bearer_auth(ADMIN)).await;
        assert_eq!(answer.status, 200, "{path}");
        validator(&api, schema).validate(&answer.body).unwrap();
        checked += 1;
    }
    assert_eq!(checked, 60);
    let refusal = Answer::to(server.at("new").prepare(Method::PUT, "").body("{}")).await.body;
    validator(&api, &json!({ "$ref": "#/components/schemas/ErrorBody" })).validate(&refusal).unwrap();
}

/// Makes the server send every kind, and gives them. `sending` is shown each command.
pub(crate) async fn every_kind_of_message(server: &Server, sending: impl Fn(&Value)) -> Vec<Value> {
    let layout = fork(server).await;
    let (mut socket, _) = layout.join("json").await;
    for command in [
        with(toggle(), json!({ "id": "1" })),
        throttle(-9.0),
        json!({ "type": "step", "ticks": 300 }),
        json!({ "type": "stop", "train": "a" }),
        json!({ "type": "placeTrain", "train": train("b", "main", 50.0, 1) }),
        json!({ "type": "removeTrain", "train": "b" }),
        json!({ "type": "removeTrain", "train": "b" }),
        json!({ "type": "setLook", "look": "toy" }),
        json!({ "type": "takeBack", "member": "admin", "since": 0 }),
        json!({ "type": "chat", "text": "hello" }),
        json!({ "type": "horn", "train": "a" }),
        json!({ "type": "setLights", "train": "a", "on": true }),
        json!({ "type": "jump", "train": "a" }),
        json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar" } }),
        json!({ "type": "placeTrain", "train": { "id": "c", "edge": "s1", "ess": 36, "vehicles": [{ "id": "v", "stock": "van" }] } }),
        json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar", "colour": "#b03020" } }),
        json!({ "type": "couple", "train": "a", "end": "front" }),
        json!({ "type": "uncouple", "train": "a", "after": "v" }),
        json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": true }),
        json!({ "type": "namePiece", "piece": "t1", "name": "Points" }),
        json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } }),
        json!({ "type": "setLocation", "location": { "id": "town", "name": "Town" } }),
        json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": false }),
        json!({ "type": "placeTrain", "train": facing_a(train("f", "main", 60.0, 2)) }),
        json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "location": "town", "edges": ["branch"] } }),
        json!({ "type": "setVehicles", "vehicles": [{ "id": "f2", "to": "mill" }] }),
        json!({ "type": "setService", "service": { "id": "goods", "name": "Goods", "engine": "f1", "stops": ["town"] } }),
        json!({ "type": "startSession", "robots": true }),
        json!({ "type": "takeJob", "job": "goods" }),
        json!({ "type": "dealJobs" }),
        json!({ "type": "removeTrain", "train": "f" }),
        json!({ "type": "removeService", "service": "goods" }),
        json!({ "type": "removeSpot", "spot": "mill" }),
        json!({ "type": "removeLocation", "location": "town" }),
        json!({ "type": "extend", "node": "main.B", "shape": "turntable" }),
        json!({ "type": "addPiece", "piece": { "objId": "ride", "type": "path", "points": [[0, 0, 90], [50, 9, 90]], "sections": [{ "start": 1 }] } }),
        json!({ "type": "placeScenery", "scenery": { "id": "oak", "kind": "tree", "position": [0, 0, 30] } }),
        json!({ "type": "point", "position": [1, 2, 3] }),
        json!({ "type": "stopAll" }),
        json!({ "type": "renameLayout", "name": "Club" }),
        json!({ "type": "setRoad", "road": { "objId": "r", "twoWay": true, "points": [[50, 0, -20], [50, 0, 20]] } }),
        json!({ "type": "placeCar", "car": { "id": "kart", "road": "r" } }),
        json!({ "type": "startRace", "road": "r" }),
        json!({ "type": "step", "ticks": 3_000 }),
        json!({ "type": "deltaEss", "train": "a", "deltaEss": 20 }),
        json!({ "type": "step", "ticks": 30 }),
        json!({ "type": "setArea", "area": [5_000, 0, 5_001, 1] }),
        json!({ "type": "setArea", "area": null }),
        json!({ "type": "removeRoad", "road": "r" }),
        json!({ "type": "setClock", "clock": { "time": "08:30", "rate": 4 } }),
        json!({ "type": "setSignalRule", "rule": "brake" }),
        json!({ "type": "setSpeedLimit", "piece": "s1", "speed": 5 }),
        json!({ "type": "setRoute", "route": "r", "from": { "edge": "branch", "ess": 80 }, "to": { "edge": "branch" } }),
        json!({ "type": "placeSignal", "signal": { "edge": "branch", "ess": 40 } }),
        json!({ "type": "placeSignal", "signal": { "edge": "branch", "ess": 20, "isAtoB": false } }),
        json!({ "type": "placeSignal", "signal": { "edge": "branch", "ess": 85 } }),
        json!({ "type": "placeTrain", "train": train("d", "branch", 39.0, 1) }),
        json!({ "type": "deltaEss", "train": "d", "deltaEss": 2 }),
        json!({ "type": "step", "ticks": 30 }),
        json!({ "type": "queueRoute", "route": "q", "from": { "edge": "branch", "ess": 70 }, "to": { "edge": "branch", "ess": 60 } }),
        json!({ "type": "cancelRoute", "route": "q" }),
        json!({ "type": "giveOrder", "train": "d", "to": { "edge": "branch", "ess": 60 }, "note": "Mind the gap" }),
        json!({ "type": "acknowledgeOrder", "train": "d", "number": 1 }),
        json!({ "type": "cancelOrder", "train": "d" }),
        json!({ "type": "cancelRoute", "route": "r" }),
        json!({ "type": "placeSignal", "signal": { "edge": "main", "ess": 10 } }),
        json!({ "type": "placeTrain", "train": train("e", "main", 60.0, 1) }),
        json!({ "type": "autopilot", "train": "d", "stops": [{ "edge": "branch", "departure": "09:00" }] }),
        json!({ "type": "resume" }),
    ] {
        sending(&command);
        socket.command(command).await;
    }
    let (id, guest) = layout.member("Guest", "viewer").await;
    let visit = guest.join("none").await;
    layout.request(Method::PATCH, &format!("/members/{id}"), Some(&json!({ "role": "driver" }))).await;
    drop(visit);
    socket.expect("memberLeft").await;
    layout.request(Method::DELETE, "", None).await;
    socket.closing().await;
    socket.seen
}

#[tokio::test]
async fn every_kind_of_message_fits_the_schema() {
    let server = Server::start().await;
    let schema = fetch(&server, "/messages.schema.json").await;
    let [from_client, from_server] =
        ["Client", "Server"].map(|side| validator(&schema, &json!({ "$ref": format!("#/$defs/{side}Message") })));
    from_client.validate(&json!({ "type": "hello", "token": "secret" })).unwrap();
    let seen = every_kind_of_message(&server, |command| from_client.validate(command).unwrap()).await;
    seen.iter().for_each(|message| from_server.validate(message).unwrap());
    let kinds: BTreeSet<_> = seen.iter().map(|message| message["type"].as_str().unwrap()).collect();
    assert_eq!(kinds.len(), 4 + schema["$defs"]["Event"]["oneOf"].as_array().unwrap().len(), "{kinds:?}");
    assert!(!from_client.is_valid(&json!({ "type": "toggle" })));
    assert!(
        !from_server.is_valid(&json!({ "type": "frame", "tick": 1, "keyframe": true, "movers": [{ "handle": 1 }] }))
    );
}

#[tokio::test]
async fn the_manuals_example_documents_load_without_a_warning() {
    let server = Server::start().await;
    let examples = manuals_examples();
    assert_eq!(examples.len(), 5);
    for (index, example) in examples.into_iter().enumerate() {
        let answer = Answer::to(server.at(&format!("example-{index}")).prepare(Method::PUT, "").body(example)).await;
        assert_eq!(answer.body, json!({ "warnings": [] }));
    }
}

#[tokio::test]
async fn the_document_schema_takes_the_examples_and_their_exports() {
    let server = Server::start().await;
    let schema = jsonschema::draft202012::new(&fetch(&server, "/document.schema.json").await).unwrap();
    let files = fs::read_dir(in_docs("../server/layouts")).unwrap();
    let files = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    for (index, text) in files.chain(manuals_examples()).enumerate() {
        let document: Value = serde_json::from_str(&text).unwrap();
        schema.validate(&document).unwrap();
        let layout = server.layout(&format!("example-{index}"), &document).await;
        layout.attempt(json!({ "type": "dealJobs" })).await;
        schema.validate(&layout.get("/export").await).unwrap();
    }
}

#[tokio::test]
async fn the_document_schema_refuses_the_forms_that_the_server_refuses() {
    let server = Server::start().await;
    let schema = jsonschema::draft202012::new(&fetch(&server, "/document.schema.json").await).unwrap();
    let layout = fork(&server).await;
    let sound = with(
        layout.get("/document").await,
        json!({
            "scenery": [{ "id": "oak", "kind": "tree", "position": [0, 0, 30] }],
            "spots": [{ "id": "mill", "name": "Mill", "edges": ["s1"] }],
            "backdrop": { "labels": [{ "text": "Mill", "position": [0, 9], "size": 2 }] },
        }),
    );
    schema.validate(&sound).unwrap();
    server.layout("sound", &sound).await;
    let objects =
        ["", "/pieces/0", "/trains/0", "/trains/0/vehicles/0", "/scenery/0", "/spots/0", "/backdrop/labels/0"];
    let faults = objects.map(|place| (place, json!({ "surprise": 1 }))).into_iter().chain([
        ("", json!({ "version": 2 })),
        ("/pieces/0", json!({ "type": "helix" })),
        ("/pieces/0", json!({ "vectorA": [0, 0] })),
        ("/backdrop/labels/0", json!({ "position": [0, 0, 0] })),
    ]);
    for (place, fault) in faults {
        let mut document = sound.clone();
        let part = document.pointer_mut(place).unwrap();
        *part = with(part.take(), fault.clone());
        assert!(!schema.is_valid(&document), "{fault} at {place}");
        assert_eq!(
            server.at("faulty").request(Method::PUT, "", Some(&document)).await.status,
            422,
            "{fault} at {place}"
        );
    }
}

#[tokio::test]
async fn no_field_is_named_with_an_underscore() {
    fn check(value: &Value) {
        for (name, inner) in value.as_object().into_iter().flatten() {
            let fields = inner.as_object().filter(|_| name == "properties").into_iter().flat_map(|it| it.keys());
            fields.for_each(|field| assert!(!field.contains('_'), "{field}"));
            check(inner);
        }
        value.as_array().into_iter().flatten().for_each(check);
    }
    let server = Server::start().await;
    check(&fetch(&server, "/openapi.json").await);
    check(&fetch(&server, "/messages.schema.json").await);
}
