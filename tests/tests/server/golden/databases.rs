//! A database of each schema, as its release left it. Every later release has to open it, and find all that it held.

use std::{fs, path::PathBuf, process::Command};

use highball_protocol::look_back::{Clip, PastTrack};
use highball_tests::{ADMIN, Answer, Database, Postgres, Server, towns};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use sqlx::{Connection, SqliteConnection};

use super::{assert_keeps, in_lines, layout, path};
use crate::{
    acceptance,
    access::{devices, roles},
    invite,
};

const SCHEMA: &str = "SELECT MAX(version) FROM _sqlx_migrations";
const CLIP: &str = "/api/v1/layouts/towns/look-back/clips/1";
/// A later release may draw these, or foresee the trains' ways, better.
const WORKED_OUT: [&str; 2] = ["{id}/schematic", "{id}/train-graph"];

fn folder(schema: i64) -> PathBuf {
    path("databases").join(schema.to_string())
}

fn once() -> Value {
    json!({ "type": "toggle", "switch": "wye.Switch", "id": "once" })
}

/// Puts something in every table, and gives the names and secrets that it made up.
async fn fill(server: &Server) -> Value {
    let layout = layout(server).await;
    let club = server.request(Method::PUT, "/api/v1/clubs/north").bearer_auth(ADMIN).json(&json!({ "pieces": 500 }));
    let club = Answer::to(club).await.body["token"].take();
    let yard = server.request(Method::PUT, "/api/v1/layouts/yard").bearer_auth(club.as_str().unwrap());
    assert_eq!(Answer::to(yard.json(&json!({ "version": 1, "pieces": [] }))).await.status, 201);
    let (_, driver) = layout.member("Driver, 運転士", "driver").await;
    let point = layout.create("/savepoints", json!({ "name": "Start" })).await;
    let invitation = invite(&layout, json!({ "role": "driver" })).await;
    let guest = acceptance(server, &invitation["secret"], "Vandal").header("x-forwarded-for", "192.0.2.7");
    let guest = Answer::to(guest).await.body;
    layout.create("/bans", json!({ "member": guest["id"], "reason": "Rude", "keepInvitation": true })).await;
    layout.request(Method::PUT, "/access", Some(&json!({ "open": true }))).await;

    driver.create("/withrottle/codes", json!({ "name": "Phone" })).await;
    let device = devices::add_device(server, &driver.token).await;
    let receipt = driver.command(once()).await;
    for (member, command) in [
        (&driver, json!({ "type": "throttle", "train": "a", "speed": 3 })),
        (&driver, json!({ "type": "deltaEss", "train": "coaster", "deltaEss": 40 })),
        (&driver, json!({ "type": "steer", "car": "kart", "theta": 0.1, "speed": 2 })),
        (&layout, json!({ "type": "resumeAutopilot", "train": "local" })),
        (&layout, json!({ "type": "setRoute", "route": "r", "train": "a", "to": { "edge": "branch" } })),
        (&layout, json!({ "type": "startRace", "road": "square" })),
        (&layout, json!({ "type": "extend", "shape": "straight", "objId": "spare", "position": [0, 0, 2000] })),
        (&layout, json!({ "type": "removePiece", "piece": "spare" })),
        (&layout, json!({ "type": "step", "ticks": 10 })),
    ] {
        member.command(command).await;
    }
    hold_session(server).await;
    // The longest invitation would run out in a year.
    server.store.execute("UPDATE invitations SET expires = 32503680000").await;
    json!({ "club": club, "driver": driver.token, "device": device, "receipt": receipt, "savepoint": point["id"], "secret": invitation["secret"] })
}

/// On a layout of its own, since `golden` has no services.
async fn hold_session(server: &Server) {
    let size = towns::Size { towns: 2, services: 1, cars_a_track: 2, yard_tracks: 2, reach: 1 };
    let layout = server.layout("towns", &towns::railway(1, size)).await;
    layout.command(json!({ "type": "startSession", "seed": 1, "robots": true })).await;
    layout.command(json!({ "type": "step", "ticks": 300 })).await;
    layout.command(json!({ "type": "endSession" })).await;
}

/// The reply to every read of the layout, by its path.
async fn replies(server: &Server, save_point: &str) -> Map<String, Value> {
    let mut replies = Map::new();
    for read in roles::reads().filter(|read| read.contains("{id}") && !WORKED_OUT.iter().any(|it| read.contains(it))) {
        let layout = if read.contains("/look-back") { "towns" } else { "golden" };
        let path = read.replace("{id}", layout).replace("{savepoint}", save_point);
        let mut answer = Answer::to(server.request(Method::GET, &path).bearer_auth(ADMIN)).await;
        if answer.status == 200 && !answer.body.is_string() {
            // It has this server's port.
            answer.body.as_object_mut().map(|summary| summary.remove("link"));
            replies.insert(path, answer.body);
        }
    }
    replies
}

/// Gives the server, stopped, and what a later one must find.
async fn make_on(database: Option<Database>) -> (Server, String) {
    let mut server =
        Server::launch(database, |command| command.args(["--no-demo", "--trusted-proxy", "127.0.0.1"])).await;
    let secrets = fill(&server).await;
    server.terminate().await;
    server.start_again().await;
    let mut expected = replies(&server, secrets["savepoint"].as_str().unwrap()).await;
    expected.insert("secrets".to_owned(), secrets);
    assert!(server.terminate().await.success());
    (server, in_lines(&expected.into()))
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
#[ignore = "it writes those of the present schema, which is for when that is new"]
async fn make() {
    let (server, expected) = make_on(None).await;
    let folder = folder(server.store.number(SCHEMA).await);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("sqlite.json"), expected).unwrap();
    fs::copy(server.folder().join("highball.db"), folder.join("sqlite.db")).unwrap();

    let mut connection = SqliteConnection::connect(&server.store.url).await.unwrap();
    // Only servers that are running on PostgreSQL have a row in `nodes`.
    let tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'nodes'";
    let tables = sqlx::query_scalar::<_, String>(tables);
    for table in tables.fetch_all(&mut connection).await.unwrap() {
        assert!(server.store.number(&format!("SELECT COUNT(*) FROM {table}")).await > 0, "`fill` leaves {table} empty");
    }

    let cluster = Postgres::start();
    let (server, expected) = make_on(Some(cluster.database().await)).await;
    fs::write(folder.join("postgres.json"), expected).unwrap();
    let programs = output(Command::new(path("../postgres")).arg("programs"));
    let mut dump = Command::new(format!("{}/pg_dump", programs.trim()));
    let dump = output(dump.args(["--inserts", "--no-owner", &server.store.url]));
    // What is left suits any version of PostgreSQL, and needs no psql.
    let is_kept = |line: &&str| !line.is_empty() && !["--", "SET ", "\\"].iter().any(|start| line.starts_with(start));
    let lines = dump.lines().filter(is_kept).map(|line| format!("{line}\n"));
    fs::write(folder.join("postgres.sql"), lines.collect::<String>()).unwrap();
}

/// Gives the schema that the database has afterwards.
async fn assert_opens_whole(database: &Database, expected: PathBuf) -> i64 {
    let mut expected: Map<String, Value> = serde_json::from_slice(&fs::read(expected).unwrap()).unwrap();
    let (secrets, server) = (expected.remove("secrets").unwrap(), Server::start_on(database).await);
    let save_point = secrets["savepoint"].as_str().unwrap();
    // A clip is given out as it was stored, so clients have to go on reading that. The older schemas have none.
    if let Some(clip) = expected.get(CLIP) {
        assert!(Clip::deserialize(clip).unwrap().steps.iter().any(|step| step.frame.is_some()));
        PastTrack::deserialize(&expected[&format!("{CLIP}/track")]).unwrap();
    }
    assert_keeps("", &expected.into(), &replies(&server, save_point).await.into());

    let (layout, mut driver) = (server.at("golden"), server.at("golden"));
    // The older schemas have no devices.
    if let Some(device) = secrets["device"].as_str() {
        device.clone_into(&mut driver.token);
        driver.get("/state").await;
    }
    driver.token = secrets["driver"].as_str().unwrap().to_owned();
    layout.command(json!({ "type": "step", "ticks": 100 })).await;
    assert_keeps("the receipt", &secrets["receipt"], &driver.command(once()).await);
    assert_eq!(layout.get("/switches/wye.Switch").await["actualState"], 0);
    assert_eq!(layout.train("a").await["speed"], 3.0);
    assert_eq!(Answer::to(acceptance(&server, &secrets["secret"], "Latecomer")).await.status, 201);
    assert_eq!(layout.request(Method::POST, &format!("/savepoints/{save_point}/restore"), None).await.status, 204);
    assert_eq!(layout.ess("a").await, 48.0);
    let club = server.request(Method::GET, "/api/v1/clubs/north").bearer_auth(secrets["club"].as_str().unwrap());
    let club = Answer::to(club).await.body;
    assert_eq!((&club["layouts"], &club["quota"]["pieces"]), (&json!(["yard"]), &json!(500)));
    assert!(!server.output().contains("ERROR"));
    database.number(SCHEMA).await
}

#[tokio::test]
async fn every_stored_database_opens_whole() {
    let (cluster, scratch, mut schema) = (Postgres::start(), tempfile::tempdir().unwrap(), 0);
    for stored in fs::read_dir(path("databases")).unwrap().map(|entry| entry.unwrap().path()) {
        let copy = scratch.path().join(stored.file_name().unwrap());
        fs::copy(stored.join("sqlite.db"), &copy).unwrap();
        assert_opens_whole(&Database { url: format!("sqlite://{}", copy.display()) }, stored.join("sqlite.json")).await;

        let database = cluster.database().await;
        database.execute(&fs::read_to_string(stored.join("postgres.sql")).unwrap()).await;
        schema = assert_opens_whole(&database, stored.join("postgres.json")).await;
    }
    assert!(folder(schema).exists(), "schema {schema} is new: run `tests/run golden::databases::make -- --ignored`");
}
