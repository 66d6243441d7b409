//! What is too large for one transaction holds up no other layout, is stored whole or not at all, and leaves no unused rows.

use highball_tests::{
    Answer, Layout, Server, eventually,
    track::{End, Plan, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{circle, fork, throttle, toggle};

const RINGS: i64 = 1_100;
const PIECES: i64 = 8 * RINGS;
const UNFINISHED_PIECES: &str = "SELECT COUNT(*) FROM pieces JOIN generations ON generations.id = generation
                                 WHERE expires > 0";
const DISCARDED_PIECES: &str = "SELECT COUNT(*) FROM pieces JOIN generations ON generations.id = generation
                                WHERE expires = 0";

/// Separate rings, each with a train. Names of many bytes a letter lie across the cuts in a save point.
fn large() -> Value {
    let (mut plan, mut trains) = (Plan::default(), Vec::new());
    for ring in 0..RINGS {
        plan.ring(&format!("r{ring}-"), &End::at((ring % 40 * 500) as f64, (ring / 40 * 500) as f64, 0.0), 150.0);
        let train = train(&format!("t{ring}-"), &format!("r{ring}-0"), 100.0, 6);
        trains.push(with(train, json!({ "name": "列車".repeat(90) })));
    }
    plan.document(&trains)
}

async fn replace(layout: &Layout, document: &Value) -> reqwest::Result<Answer> {
    Answer::try_to(layout.prepare(Method::PUT, "?replace=true&paused=true").json(document)).await
}

async fn all_is_swept(server: &Server) {
    let leftovers = "WITH used AS (SELECT generation FROM layouts UNION SELECT generation FROM save_points)
        SELECT COUNT(*) FROM (
            SELECT id AS generation FROM generations UNION ALL SELECT generation FROM pieces
            UNION ALL SELECT generation FROM trains UNION ALL SELECT generation FROM motions
            UNION ALL SELECT generation FROM fields UNION ALL SELECT generation FROM part_lists
            UNION ALL SELECT generation FROM document_parts AS part WHERE NOT EXISTS (
                SELECT 1 FROM part_lists WHERE parts LIKE '%' || part.generation || ' ' || part.id || '%')
        ) AS everything WHERE generation NOT IN (SELECT generation FROM used)";
    eventually("all unused rows are swept", async || server.store.number(leftovers).await == 0).await;
}

/// Makes the database note how many rows of large things it holds whenever it stores a command of `circle`.
async fn record_row_counts(server: &Server) {
    server.store.execute("CREATE TABLE seen (pieces BIGINT, parts BIGINT)").await;
    let note = "INSERT INTO seen SELECT (SELECT COUNT(*) FROM pieces), (SELECT COUNT(*) FROM document_parts)
                WHERE new.layout = 'circle'";
    server.store.trigger("AFTER INSERT ON history", note).await;
}

/// Gives commands, all of which must be accepted, until the work is done.
async fn drive_during<T>(server: &Server, other: &Layout, work: impl Future<Output = T>) -> T {
    server.store.execute("DELETE FROM seen").await;
    let drive = async {
        loop {
            other.command(throttle(5.0)).await;
        }
    };
    tokio::select! {
        done = work => done,
        () = drive => unreachable!(),
    }
}

#[tokio::test]
async fn another_layouts_commands_are_stored_in_between() {
    let (server, document) = (Server::start().await, large());
    let other = circle(&server).await;
    record_row_counts(&server).await;
    // Three different counts mean that one lies between the first and the last: the work was under way.
    let steps_of_pieces = async || server.store.number("SELECT COUNT(DISTINCT pieces) FROM seen").await;

    let layout = drive_during(&server, &other, server.layout("large", &document)).await;
    assert!(steps_of_pieces().await >= 3);

    drive_during(&server, &other, layout.create("/savepoints", json!({ "name": "Whole" }))).await;
    assert!(server.store.number("SELECT COUNT(DISTINCT parts) FROM seen").await >= 3);

    let delete = async {
        assert_eq!(layout.request(Method::DELETE, "", None).await.status, 204);
        all_is_swept(&server).await;
    };
    drive_during(&server, &other, delete).await;
    assert!(steps_of_pieces().await >= 3);
    assert_eq!(server.store.number("SELECT COUNT(*) FROM history WHERE layout = 'large'").await, 0);
}

#[tokio::test]
async fn a_kill_in_mid_replacement_leaves_the_old_layout_and_one_after_it_the_new() {
    let (mut server, document) = (Server::start_on_sqlite().await, large());
    let layout = fork(&server).await;
    layout.command(toggle()).await;
    let everything =
        async || [layout.get("/document").await, layout.get("/history").await, layout.get("/savepoints").await];
    let before = everything().await;

    // The last rows take for ever, so the kill cannot come too late.
    let endless =
        "CREATE VIEW endless AS WITH RECURSIVE ones (n) AS (SELECT 1 UNION ALL SELECT n FROM ones) SELECT n FROM ones";
    server.store.execute(endless).await;
    server.store.trigger("BEFORE INSERT ON fields", "SELECT COUNT(*) FROM endless").await;
    let (answer, ()) = tokio::join!(replace(&layout, &document), async {
        eventually("some track is written", async || server.store.number(UNFINISHED_PIECES).await > 0).await;
        server.kill();
    });
    assert!(answer.is_err());
    server.store.drop_trigger().await;
    server.start_again().await;
    assert_eq!(everything().await, before);
    all_is_swept(&server).await;

    assert_eq!(replace(&layout, &document).await.unwrap().status, 200);
    let after = everything().await;
    server.restart().await;
    assert!(everything().await == after);
    all_is_swept(&server).await;
    assert_eq!(server.store.number("SELECT COUNT(*) FROM pieces").await, PIECES);
}

#[tokio::test]
async fn a_replacement_that_fails_or_loses_its_lease_changes_nothing() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let before = layout.get("/document").await;
    for fault in 0..3 {
        match fault {
            0 => server.store.fail("BEFORE INSERT ON fields").await,
            1 => server.store.fail("BEFORE INSERT ON history").await,
            _ => {
                let as_a_sweeper_would = "UPDATE generations SET expires = 0 WHERE expires > 0";
                server.store.trigger("BEFORE INSERT ON fields", as_a_sweeper_would).await;
            }
        }
        let answer = replace(&layout, &Plan::circle(100.0).document(&[])).await.unwrap();
        assert_eq!(answer.refusal(), (503, "unavailable"));
        eventually("it is back", async || layout.request(Method::GET, "/document", None).await.body == before).await;
        all_is_swept(&server).await;
        server.store.drop_trigger().await;
    }
}

#[tokio::test]
async fn a_sweep_spares_what_is_still_being_written() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let others_work = "INSERT INTO generations VALUES (1, 'alive', 9999999999), (2, 'dead', 1);
                       INSERT INTO pieces VALUES (1, 's1', 0, '{}'), (2, 's1', 0, '{}')";
    server.store.execute(others_work).await;
    layout.request(Method::DELETE, "", None).await;
    eventually("one generation is left", async || server.store.number("SELECT COUNT(*) FROM generations").await == 1)
        .await;
    assert_eq!(server.store.number("SELECT SUM(generation) FROM pieces").await, 1);
}

#[tokio::test]
async fn a_new_layout_inherits_nothing_from_a_deleted_one_that_is_not_yet_swept() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let once = with(toggle(), json!({ "id": "once" }));
    layout.command(once.clone()).await;
    server.store.fail("BEFORE DELETE ON pieces").await;
    assert_eq!(layout.request(Method::DELETE, "", None).await.status, 204);
    fork(&server).await;
    assert_eq!(server.store.number(DISCARDED_PIECES).await, 4);

    server.store.drop_trigger().await;
    server.restart().await;
    all_is_swept(&server).await;
    assert_eq!(layout.get("/history").await["entries"].as_array().unwrap().len(), 1);
    layout.command(once).await;
    assert_eq!(layout.get("/state").await["switches"]["t1.Switch"], 1);
}

#[tokio::test]
async fn large_edits_and_save_points_survive_a_kill() {
    let mut server = Server::start().await;
    let layout = server.layout("large", &large()).await;
    let (whole, point) =
        (layout.get("/document").await, layout.create("/savepoints", json!({ "name": "Whole" })).await);
    let (point, clear) =
        (format!("/savepoints/{}", point["id"].as_str().unwrap()), json!({ "type": "clear", "trains": true }));
    let generation = async |server: &Server| server.store.number("SELECT generation FROM layouts").await;
    let first = generation(&server).await;

    // Only a copy of the world can bring this through an edit that does not touch it.
    layout.command(json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar" } })).await;
    layout.command(clear.clone()).await;
    assert_ne!(generation(&server).await, first);
    layout.command(json!({ "type": "undo" })).await;
    let undone = layout.get("/document").await;
    assert_eq!(undone["stock"][0]["id"], "van");
    assert_eq!(undone["pieces"].as_array().unwrap().len() as i64, PIECES);
    server.restart().await;
    assert!(layout.get("/document").await == undone);

    layout.command(clear).await;
    server.restart().await;
    assert_eq!([&layout.get("").await["pieces"], &layout.get("").await["trains"]], [0, 0]);
    assert!(layout.get(&format!("{point}/document")).await == whole);
    assert_eq!(layout.request(Method::DELETE, &point, None).await.status, 204);
    all_is_swept(&server).await;
}
