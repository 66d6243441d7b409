//! The history, and save points.

mod save_points;

use highball_tests::{Answer, Layout, Server, track::Plan};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{fork, throttle, toggle};

/// Oldest first, as sentences.
fn sentences(page: &Value) -> Vec<String> {
    let entries = page["entries"].as_array().unwrap().iter().rev();
    entries.map(|entry| format!("{} {}", entry["name"].as_str().unwrap(), entry["text"].as_str().unwrap())).collect()
}

async fn restore(layout: &Layout, point: &Value) {
    let answer =
        layout.request(Method::POST, &format!("/savepoints/{}/restore", point["id"].as_str().unwrap()), None).await;
    assert_eq!(answer.status, 204, "{answer:?}");
}

#[tokio::test]
async fn when_a_guest_wrecks_a_layout_the_owner_can_tell_who_and_put_it_back_though_nobody_had_saved() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let ((id, guest), (_, viewer)) =
        (layout.member("Guest", "dispatcher").await, layout.member("Viewer", "viewer").await);
    guest.command(toggle()).await;
    let before = layout.get("/document").await;
    for command in [json!({ "type": "removeTrain", "train": "a" }), json!({ "type": "chat", "text": "not me" })] {
        guest.command(command).await;
    }
    layout.create("/bans", json!({ "member": id })).await;
    server.restart().await;

    let wreck = ["Guest threw t1.Switch", "Guest removed the train a"];
    assert_eq!(sentences(&layout.get(&format!("/history?member={id}")).await), wreck);
    assert_eq!(sentences(&viewer.get("/history?driving=false").await), ["Administrator uploaded the layout", wreck[1]]);
    assert_eq!(sentences(&layout.get("/history?limit=1").await), ["Administrator banned Guest"]);

    let (mut socket, _) = viewer.join("none").await;
    let points = layout.get("/savepoints").await;
    assert_eq!(
        [&points[0]["name"], &points[0]["automatic"]],
        [&json!("Before Guest removed the train a"), &json!(true)]
    );
    restore(&layout, &points[0]).await;
    assert_eq!(socket.expect("welcome").await["state"]["trains"][0]["id"], "a");
    assert_eq!(layout.get("/document").await, before);
    assert_eq!(
        (guest.attempt(toggle()).await.status, layout.get("/bans").await[0]["name"].take()),
        (401, json!("Guest"))
    );
}

#[tokio::test]
async fn a_named_save_point_outlasts_automatic_ones_a_replacement_and_damage() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let (before, point) =
        (layout.get("/document").await, layout.create("/savepoints", json!({ "name": "Friday" })).await);
    let route = format!("/savepoints/{}", point["id"].as_str().unwrap());
    for length in 9..40 {
        layout.request(Method::PUT, "?replace=true", Some(&Plan::line(length.into()).document(&[]))).await;
    }
    let points = layout.get("/savepoints").await;
    assert_eq!(points.as_array().unwrap().last(), Some(&point));
    assert_eq!(layout.get(&format!("{route}/document")).await, before);

    server.kill();
    server.store.execute("UPDATE pieces SET definition = 'rubbish'").await;
    server.start_again().await;
    restore(&layout, &point).await;
    assert_eq!(layout.get("/document").await, before);
    assert_eq!(layout.request(Method::DELETE, &route, None).await.status, 204);
    assert_eq!(layout.request(Method::DELETE, &route, None).await.refusal(), (404, "unknown_save_point"));
    assert_eq!(
        layout.request(Method::POST, "/savepoints", Some(&json!({ "name": "" }))).await.refusal(),
        (422, "bad_name")
    );
}

#[tokio::test]
async fn the_history_is_paged_and_bounded_and_nobodys_flood_pushes_out_other_lines() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    layout.member("Guest", "driver").await.1.command(toggle()).await;
    server.kill();
    let an_earlier_flood =
        "WITH RECURSIVE numbers (n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM numbers WHERE n < 20009)
        INSERT INTO history SELECT 'fork', n, 0, 0, 'admin', 'Administrator', 0, 'stopped a', '{}' FROM numbers";
    server.store.execute(an_earlier_flood).await;
    server.start_again().await;
    let (mut socket, _) = layout.join("none").await;
    for batch in 0..6 {
        for index in 0..500 {
            socket.send(highball_tests::track::with(throttle(1.0), json!({ "id": format!("{batch}-{index}") }))).await;
        }
        for _ in 0..500 {
            assert_eq!(socket.expect("reply").await["ok"], true);
        }
    }
    let mut page = layout.get("/history?limit=1000").await;
    assert_eq!(page["entries"][0]["action"], json!({ "id": "5-499", "type": "throttle", "train": "a", "speed": 1.0 }));
    let mut all = sentences(&page);
    while let Some(next) = page["next"].as_u64() {
        page = layout.get(&format!("/history?limit=1000&before={next}")).await;
        all.splice(..0, sentences(&page));
    }
    assert_eq!(
        all[..3],
        ["Administrator uploaded the layout", "Administrator added Guest as driver", "Guest threw t1.Switch"]
    );
    assert!((20_003..20_600).contains(&all.len()), "{}", all.len());
    assert_eq!(server.store.number("SELECT COUNT(*) FROM receipts").await, 1_000);
    assert_eq!(layout.request(Method::GET, "/history?limit=0", None).await.refusal(), (422, "out_of_range"));
}

#[tokio::test]
async fn visitors_see_no_history_and_no_save_points() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    layout.request(Method::PUT, "/access", Some(&json!({ "open": true }))).await;
    let point = layout.create("/savepoints", json!({ "name": "Start" })).await;
    for route in ["history", "savepoints", &format!("savepoints/{}/document", point["id"].as_str().unwrap())] {
        let answer = Answer::to(server.request(Method::GET, &format!("/api/v1/layouts/fork/{route}"))).await;
        assert_eq!(answer.refusal(), (403, "forbidden"));
    }
}
