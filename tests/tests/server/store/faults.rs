//! A full disk, a damaged layout and a panic each harm only what they must, say so, and are over when their cause is.

use highball_tests::{ADMIN, Answer, Layout, Server, eventually, track::with};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{circle, fork, golden, metric, throttle, toggle};

const RELOADS: &str = "highball_layout_reloads_total";
const DAMAGED: &str = "highball_layouts_damaged";

/// Each layout's id, and the code of its fault.
async fn listed_faults(server: &Server) -> Value {
    let list = Answer::to(server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN)).await.body;
    let fault = |layout: &Value| (layout["id"].as_str().unwrap().to_owned(), layout["fault"]["code"].clone());
    list.as_array().unwrap().iter().map(fault).collect()
}

/// Whether an error about the layout, with these words, is in the log.
fn has_logged(log: &str, layout: &str, words: &str) -> bool {
    log.lines().any(|line| line.contains("ERROR") && line.contains(&format!("id={layout}")) && line.contains(words))
}

async fn is_back(layout: &Layout) {
    eventually("the layout answers", async || layout.request(Method::GET, "/state", None).await.status == 200).await;
}

#[cfg(target_os = "linux")]
mod full_disk {
    use highball_tests::track::Plan;
    use rlimit::{INFINITY, Resource, prlimit};

    use super::*;

    /// The system refuses the server every write beyond this place in any file.
    fn limit_files(server: &Server, bytes: u64) {
        prlimit(server.pid() as i32, Resource::FSIZE, Some((bytes, INFINITY)), None).unwrap();
    }

    fn fill(server: &Server) {
        limit_files(server, server.folder().join("highball.db-wal").metadata().unwrap().len());
    }

    #[tokio::test]
    async fn changes_are_refused_and_reading_goes_on_until_there_is_room() {
        let mut server = Server::start_on_sqlite().await;
        let (layout, idle) = (fork(&server).await, golden::layout(&server).await);
        let (_, driver) = layout.member("Driver", "driver").await;
        let ((mut socket, _), before) = (driver.join("none").await, layout.get("/document").await);
        fill(&server);

        let once = with(toggle(), json!({ "id": "once" }));
        assert_eq!(socket.command(once.clone()).await["code"], "unavailable");
        assert_eq!(socket.expect("welcome").await["state"]["switches"]["t1.Switch"], 0);
        assert!(has_logged(&server.output(), "fork", "disk"));
        assert_eq!(metric(&server, RELOADS).await, 1.0);
        assert_eq!(layout.get("/document").await, before);
        assert_eq!(socket.command(json!({ "type": "chat", "text": "Is the disk full?" })).await["ok"], true);
        idle.join("json").await.0.expect("frame").await;
        let upload = server.at("new").request(Method::PUT, "", Some(&Plan::fork().document(&[]))).await;
        assert_eq!(upload.refusal(), (503, "unavailable"));

        limit_files(&server, INFINITY);
        assert_eq!(socket.command(once.clone()).await["ok"], true);
        eventually("the upload has left no trace", async || {
            listed_faults(&server).await == json!({ "fork": null, "golden": null })
        })
        .await;
        server.restart().await;
        driver.command(once).await;
        assert_eq!(layout.get("/state").await["switches"]["t1.Switch"], 1);
    }

    #[tokio::test]
    async fn trains_get_no_further_than_was_stored_and_go_on_by_themselves() {
        let server = Server::start_on_sqlite().await;
        let layout = circle(&server).await;
        let (mut socket, _) = layout.join("none").await;
        layout.command(throttle(1.0)).await;
        fill(&server);
        let ess = |welcome: Value| welcome["state"]["trains"][0]["vehicles"][0]["axles"][0]["ess"].as_f64().unwrap();
        let stored = ess(socket.expect("welcome").await);
        assert_eq!(ess(socket.expect("welcome").await), stored);
        eventually("the list says so", async || listed_faults(&server).await["circle"] == "unavailable").await;

        limit_files(&server, INFINITY);
        eventually("the train has gone on", async || {
            let train = layout.request(Method::GET, "/trains/a", None).await.body;
            train["vehicles"][0]["axles"][0]["ess"].as_f64().is_some_and(|ess| ess > stored + 1.5)
        })
        .await;
    }

    #[tokio::test]
    async fn a_log_that_cannot_be_written_either_stops_nothing() {
        let server = Server::start_on_sqlite().await;
        let layout = fork(&server).await;
        limit_files(&server, 0);
        assert_eq!(layout.attempt(toggle()).await.refusal(), (503, "unavailable"));
        is_back(&layout).await;
        limit_files(&server, INFINITY);
        layout.command(toggle()).await;
    }
}

/// Each is a table, the id of a row of the golden layout in it, and what its definition becomes.
const DAMAGE: [(&str, &str, &str); 10] = [
    ("pieces", "curve", "SUBSTR(definition, 1, 40)"),
    ("pieces", "t1", "REPLACE(definition, 'main.A', 'nowhere.A')"),
    ("scenery", "oak", "''"),
    ("trains", "a", "'{\"id\": \"a\", \"vehicles\": []}'"),
    ("motions", "a", "REPLACE(definition, 's1', 'gone')"),
    ("motions", "coaster", "'[\"ride\", 9223372036854775807, true, 0, 0, 0, 0, null, null]'"),
    ("roads", "square", "REPLACE(definition, '[0,3]', '[0,99]')"),
    ("cars", "bus", "'null'"),
    ("car_motions", "bus", "'[]'"),
    ("fields", "signals", "REPLACE(definition, 's1', 'gone')"),
];

#[tokio::test]
async fn damaged_rows_stop_their_own_layout_until_they_are_mended_or_it_is_restored() {
    let mut server = Server::start().await;
    let (other, document) = (circle(&server).await, golden::layout(&server).await.get("/document").await);
    let (mut damaged, mut expected) = (Vec::new(), json!({ "circle": null, "golden": null }));
    for (index, damage) in DAMAGE.into_iter().enumerate() {
        let id = format!("damaged{index}");
        let layout = server.layout(&id, &document).await;
        let point = layout.create("/savepoints", json!({ "name": "Sound" })).await;
        expected[&id] = json!("layout_damaged");
        damaged.push((id, layout.member("Owner", "owner").await.1, point, damage));
    }
    server.terminate().await;
    let row = |layout: &str, id: &str| {
        format!("id = '{id}' AND generation = (SELECT generation FROM layouts WHERE id = '{layout}')")
    };
    for (layout, _, _, (table, id, becomes)) in &damaged {
        server.store.execute(&format!("UPDATE {table} SET definition = {becomes} WHERE {}", row(layout, id))).await;
    }
    server.start_again().await;

    other.command(throttle(5.0)).await;
    for (id, owner, _, damage) in &damaged {
        let answer = owner.attempt(toggle()).await;
        assert_eq!((answer.status, &answer.body["code"]), (409, &json!("layout_damaged")), "{damage:?}");
        assert!(has_logged(&server.output(), id, "cannot be loaded"));
    }
    assert_eq!(listed_faults(&server).await, expected);
    assert_eq!(metric(&server, DAMAGED).await, DAMAGE.len() as f64);

    for (_, owner, point, _) in &damaged[1..] {
        let restore = format!("/savepoints/{}/restore", point["id"].as_str().unwrap());
        assert_eq!(owner.request(Method::POST, &restore, None).await.status, 204);
        assert_eq!(owner.get("/state").await["paused"], true);
        assert_eq!(owner.get("/document").await, document);
    }
    assert_eq!(metric(&server, DAMAGED).await, 1.0);

    // The rest of the first one's rows were left as they were, so mending the one brings it all back.
    server.terminate().await;
    let sound = format!("SELECT definition FROM pieces WHERE {}", row("golden", "curve"));
    server.store.execute(&format!("UPDATE pieces SET definition = ({sound}) WHERE {}", row("damaged0", "curve"))).await;
    server.start_again().await;
    assert_eq!(damaged[0].1.get("/document").await, document);
    assert_eq!(metric(&server, DAMAGED).await, 0.0);
}

#[tokio::test]
async fn a_ruined_page_of_the_file_stops_only_the_layout_that_lies_on_it() {
    const PAGE: usize = 4_096;
    let mut server = Server::start_on_sqlite().await;
    let other = circle(&server).await;
    let trees = (0..300).map(|x| json!({ "id": format!("tree{x:03}"), "kind": "tree", "position": [x * 9, 0, 0] }));
    let layout = server.layout("wood", &json!({ "version": 1, "pieces": [], "scenery": Vec::from_iter(trees) })).await;
    server.terminate().await;
    let file = server.folder().join("highball.db");
    let mut ruined = std::fs::read(&file).unwrap();
    let holds_a_tree = |page: &&mut [u8]| String::from_utf8_lossy(page).contains(r#"{"id":"tree150""#);
    ruined.chunks_mut(PAGE).filter(holds_a_tree).for_each(|page| page.fill(0));
    std::fs::write(&file, &ruined).unwrap();
    server.start_again().await;

    other.command(throttle(5.0)).await;
    assert_eq!(layout.request(Method::GET, "/state", None).await.refusal(), (503, "unavailable"));
    assert_eq!(listed_faults(&server).await, json!({ "circle": null, "wood": "unavailable" }));
    assert!(has_logged(&server.output(), "wood", "malformed"));
    assert_eq!(metric(&server, DAMAGED).await, 1.0);
}

/// Only a debug build has the route.
#[cfg(debug_assertions)]
#[tokio::test]
async fn a_panic_takes_its_own_layout_back_to_the_last_commit_and_no_other() {
    let server = Server::start().await;
    let (layout, other) = (fork(&server).await, circle(&server).await);
    let ((mut socket, _), (mut others_socket, _)) = (layout.join("none").await, other.join("none").await);
    let once = with(toggle(), json!({ "id": "once" }));
    socket.command(once.clone()).await;
    let (_, owner) = layout.member("Owner", "owner").await;
    assert_eq!(owner.request(Method::POST, "/panic", None).await.refusal(), (403, "forbidden"));

    assert_eq!(layout.request(Method::POST, "/panic", None).await.refusal(), (503, "unavailable"));
    assert_eq!(others_socket.command(throttle(5.0)).await["ok"], true);
    assert_eq!(socket.expect("welcome").await["state"]["switches"]["t1.Switch"], 1);
    assert!(has_logged(&server.output(), "fork", "panicked at"));
    assert_eq!(metric(&server, RELOADS).await, 1.0);

    assert_eq!(socket.command(once).await["ok"], true);
    assert_eq!(layout.get("/state").await["switches"]["t1.Switch"], 1);
    others_socket.command(throttle(0.0)).await;
    assert_eq!(others_socket.seen.iter().filter(|message| message["type"] == "welcome").count(), 1);
    assert_eq!(listed_faults(&server).await, json!({ "circle": null, "fork": null }));
}
