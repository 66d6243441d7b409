//! What was acknowledged is still there after a kill, a failed commit or a damaged neighbour.

use highball_tests::{
    Answer, Server, eventually,
    track::{Plan, train, with},
};
use reqwest::Method;
use serde_json::json;

use crate::{circle, fork, throttle, toggle};

#[tokio::test]
async fn everything_comes_back_after_a_kill() {
    let mut server = Server::start().await;
    let (layout, deleted) = (fork(&server).await, circle(&server).await);
    let ((_, driver), (gone_id, gone)) =
        (layout.member("Stays", "driver").await, layout.member("Goes", "driver").await);
    let once = with(toggle(), json!({ "id": "once" }));
    driver.command(once.clone()).await;
    driver.command(throttle(7.0)).await;
    driver.command(json!({ "type": "deltaEss", "train": "a", "deltaEss": 80.123_456 })).await;
    for (id, kind) in [("b", "placeTrain"), ("c", "placeTrain"), ("c", "removeTrain")] {
        let train =
            if kind == "placeTrain" { train(id, "main", if id == "b" { 50.0 } else { 90.0 }, 1) } else { json!(id) };
        layout.command(json!({ "type": kind, "train": train })).await;
    }
    layout.command(json!({ "type": "step", "ticks": 61 })).await;
    layout.request(Method::DELETE, &format!("/members/{gone_id}"), None).await;
    deleted.request(Method::DELETE, "", None).await;
    let everything = async || [layout.get("/state").await, layout.get("/document").await, layout.get("/members").await];
    let before = everything().await;

    server.restart().await;
    driver.command(once).await;
    assert_eq!(everything().await, before);
    assert_eq!(gone.attempt(toggle()).await.refusal(), (401, "unauthorized"));
    assert_eq!(deleted.request(Method::GET, "", None).await.refusal(), (404, "unknown_layout"));
}

#[tokio::test]
async fn motion_rewinds_a_second_at_most_and_only_a_sockets_throttle_is_lost() {
    let mut server = Server::start().await;
    let layout = circle(&server).await;
    let (mut socket, _) = layout.join("none").await;
    layout.command(throttle(5.0)).await;
    socket.command(with(throttle(1.0), json!({ "train": "b" }))).await;
    eventually("a has run for some seconds", async || layout.ess("a").await > 40.0).await;
    let seen = layout.ess("a").await;

    server.restart().await;
    assert!(layout.ess("a").await >= seen - 5.0);
    assert_eq!([&layout.train("a").await["throttle"], &layout.train("b").await["throttle"]], [5.0, 0.0]);
}

#[tokio::test]
async fn sigterm_says_goodbye_and_rewinds_nothing() {
    let mut server = Server::start().await;
    let layout = circle(&server).await;
    let (mut socket, _) = layout.join("json").await;
    layout.command(throttle(20.0)).await;
    eventually("a is under way", async || layout.ess("a").await > 29.0).await;
    let (exit, closing) = tokio::join!(server.terminate(), socket.closing());
    assert_eq!((exit.success(), closing.0), (true, Some(1001)));

    let last_frame = socket.seen.iter().rfind(|message| message["type"] == "frame").unwrap();
    server.store.execute("UPDATE layouts SET paused = 1").await;
    server.start_again().await;
    assert_eq!(
        layout.train("a").await["vehicles"][0]["axles"][0]["transformation"],
        last_frame["movers"][0]["axles"][0]
    );
}

#[tokio::test]
async fn a_failed_commit_takes_its_own_layout_back_and_no_other() {
    let server = Server::start().await;
    let (layout, other) = (fork(&server).await, circle(&server).await);
    let (mut socket, _) = layout.join("none").await;
    server.store.fail("BEFORE UPDATE ON pieces").await;
    let once = with(toggle(), json!({ "id": "once" }));
    assert_eq!(socket.command(once.clone()).await["code"], "unavailable");
    other.command(throttle(5.0)).await;
    assert_eq!(socket.expect("welcome").await["state"]["switches"]["t1.Switch"], 0);

    server.store.drop_trigger().await;
    assert_eq!(socket.command(once).await["ok"], true);
    assert_eq!(layout.get("/state").await["switches"]["t1.Switch"], 1);
}

#[tokio::test]
async fn a_damaged_layout_is_reported_and_left_alone_until_its_owner_replaces_it() {
    let mut server = Server::start().await;
    let (layout, other) = (fork(&server).await, circle(&server).await);
    let (_, owner) = layout.member("Owner", "owner").await;
    server.kill();
    server.store.execute("UPDATE pieces SET definition = '{oops' WHERE id = 'branch'").await;
    server.start_again().await;

    other.command(throttle(5.0)).await;
    assert_eq!(owner.attempt(toggle()).await.refusal(), (409, "layout_damaged"));
    assert!(owner.get("").await["fault"]["detail"].as_str().unwrap().contains("branch"));
    owner.member("Guest", "viewer").await;
    let pieces = "SELECT COUNT(*) FROM pieces JOIN layouts USING (generation) WHERE layouts.id = 'fork'";
    assert_eq!(server.store.number(pieces).await, 4);

    assert_eq!(owner.request(Method::PUT, "?replace=true", Some(&Plan::fork().document(&[]))).await.status, 200);
    owner.command(toggle()).await;
}

#[tokio::test]
async fn what_a_club_has_set_up_survives_a_kill() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    for command in [
        json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar", "colour": "#102030" } }),
        json!({ "type": "placeTrain", "train": { "id": "b", "edge": "s1", "ess": 62, "vehicles": [{ "id": "v", "stock": "van" }] } }),
        json!({ "type": "couple", "train": "a", "end": "front" }),
        json!({ "type": "uncouple", "train": "a", "after": "a1" }),
        json!({ "type": "namePiece", "piece": "t1", "name": "Mill Points" }),
        json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": true }),
        json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } }),
        json!({ "type": "dealJobs" }),
        json!({ "type": "deltaEss", "train": "a", "deltaEss": 5 }),
        json!({ "type": "step", "ticks": 60 }),
        json!({ "type": "step", "ticks": 30 }),
    ] {
        layout.command(command).await;
    }
    let before = layout.get("/document").await;
    assert_eq!([&before["switchList"]["seconds"], &before["trains"][1]["id"]], [&json!(3.0), &json!("a2")]);
    server.restart().await;
    assert_eq!(layout.get("/document").await, before);
}

#[tokio::test]
async fn a_plans_backdrop_and_layers_survive_a_kill_and_its_revision_keeps_names_unless_it_starts_afresh() {
    let plan = "VERSION 12\nSCALE HO\nSTRAIGHT 1 3 0 0 0 HO 0\nE 0 0 270\nE 60 0 90\nEND\nTEXT 2 0 0 0 0 1 1 0 \"Mill\" 72\nEND\n";
    let mut server = Server::start().await;
    let layout = server.at("plan");
    let upload =
        async |options| highball_tests::Answer::to(layout.prepare(reqwest::Method::PUT, options).body(plan)).await;
    assert_eq!(upload("").await.body["warnings"][0]["code"], "imported");
    layout.command(json!({ "type": "namePiece", "piece": "x1", "name": "Long Road" })).await;
    upload("?replace=true").await;
    server.restart().await;

    assert_eq!(layout.get("/backdrop").await["labels"][0]["text"], "Mill");
    let edge = layout.get("/track").await["edges"][0].take();
    assert_eq!([&edge["layer"], &edge["tunnel"]], [&json!("Layer 4"), &json!(true)]);
    assert_eq!(layout.get("/state").await["pieceNames"], json!({ "x1": "Long Road" }));
    upload("?replace=true&afresh=true").await;
    assert_eq!(layout.get("/state").await["pieceNames"], json!({}));
}

#[tokio::test]
async fn odd_text_fails_no_statement_and_ids_keep_the_order_of_their_bytes() {
    let mut server = Server::start().await;
    let ids = ["B", "Z-1", "_x", "a", "a-b", "aa"];
    let trains = (1..).zip(ids).map(|(place, id)| train(id, "s1", 50.0 * f64::from(place), 1));
    let layout = server.layout("line", &Plan::line(500.0).document(&Vec::from_iter(trains))).await;
    layout.member("Zoë 列車 🚂 'x' \\ ?", "driver").await;
    assert_eq!(Answer::to(server.request(Method::GET, "/api/v1/layouts/a%00b")).await.refusal(), (401, "unauthorized"));
    assert_eq!(layout.request(Method::GET, "/savepoints/%00/document", None).await.refusal().0, 404);

    let before = [layout.get("/document").await, layout.get("/members").await];
    server.restart().await;
    assert_eq!([layout.get("/document").await, layout.get("/members").await], before);
    assert_eq!(server.store.number("SELECT COUNT(*) FROM trains WHERE id < 'a'").await, 3);
}
