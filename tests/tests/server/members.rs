//! Changing members while they are connected, and trains changing hands.

use futures_util::future::join_all;
use highball_tests::{Answer, Layout, Server, eventually};
use reqwest::Method;
use serde_json::json;

use crate::{accept, circle, fork, invite, throttle, toggle};

async fn set_role(layout: &Layout, member: &str, role: &str) {
    let answer = layout.request(Method::PATCH, &format!("/members/{member}"), Some(&json!({ "role": role }))).await;
    assert_eq!(answer.body["role"], role);
}

async fn take_new_token(server: &Server, holder: &Layout) -> Answer {
    Answer::to(server.request(Method::POST, "/api/v1/me/token").bearer_auth(&holder.token)).await
}

fn with_token(layout: &Layout, answer: Answer) -> Layout {
    let mut layout = layout.clone();
    layout.token = answer.body["token"].as_str().unwrap().to_owned();
    layout
}

#[tokio::test]
async fn a_new_role_holds_at_once_on_an_open_socket_and_after_a_restart() {
    let mut server = Server::start().await;
    let layout = circle(&server).await;
    let (id, guest) = layout.member("Guest", "owner").await;
    let way_back = invite(&guest, json!({ "role": "owner" })).await;
    let (mut socket, _) = guest.join("none").await;
    assert_eq!(socket.command(throttle(5.0)).await["ok"], true);

    set_role(&layout, &id, "viewer").await;
    assert_eq!(socket.expect("memberChanged").await["member"]["role"], "viewer");
    assert_eq!(socket.command(throttle(5.0)).await["code"], "forbidden");
    let train = layout.train("a").await;
    assert_eq!([&train["throttle"], &train["driver"]], [&json!(0.0), &json!(null)]);
    set_role(&layout, &id, "driver").await;
    assert_eq!(socket.command(throttle(5.0)).await["ok"], true);

    server.restart().await;
    assert_eq!(guest.join("none").await.1["member"]["role"], "driver");
    assert_eq!(accept(&server, &way_back["secret"], "Back").await.refusal(), (404, "unknown_invitation"));
}

#[tokio::test]
async fn a_new_token_closes_the_old_ones_sockets_and_keeps_the_member() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let (id, old) = layout.member("Guest", "driver").await;
    let (mut socket, _) = old.join("none").await;
    socket.command(throttle(5.0)).await;
    let new = with_token(&old, take_new_token(&server, &old).await);
    assert_eq!(socket.closing().await, (Some(1008), Some("unauthorized")));
    eventually("the train brakes", async || new.train("a").await["throttle"] == 0.0).await;
    assert_eq!(new.train("a").await["driver"], id);

    let newest = with_token(&old, layout.request(Method::POST, &format!("/members/{id}/token"), None).await);
    server.restart().await;
    for stale in [old, new] {
        assert_eq!(stale.attempt(toggle()).await.refusal(), (401, "unauthorized"));
    }
    newest.command(toggle()).await;
    server.assert_nowhere_on_disk(&newest.token);
}

#[tokio::test]
async fn the_administrator_takes_a_new_token_unless_the_environment_sets_it() {
    let fixed = Server::start().await;
    assert_eq!(take_new_token(&fixed, &fixed.at("any")).await.refusal(), (409, "token_fixed"));

    let mut server = Server::start_with(|command| command.env_remove("HIGHBALL_ADMIN_TOKEN")).await;
    let mut old = server.at("demo");
    old.token = server.output().split_once("--token ").unwrap().1.lines().next().unwrap().to_owned();
    let (mut socket, _) = old.join("none").await;
    let new = with_token(&old, take_new_token(&server, &old).await);
    assert_eq!(socket.closing().await, (Some(1008), Some("unauthorized")));
    for _ in 0..2 {
        assert_eq!(
            [old.request(Method::GET, "", None).await.status, new.request(Method::GET, "", None).await.status],
            [401, 200]
        );
        server.restart().await;
    }
    server.assert_nowhere_on_disk(&new.token);
}

#[tokio::test]
async fn a_train_is_handed_to_a_members_socket_and_taken_by_a_dispatcher() {
    let server = Server::start().await;
    let layout = circle(&server).await;
    let [(_, one), (two_id, two), (boss_id, boss)] = [
        layout.member("One", "driver").await,
        layout.member("Two", "driver").await,
        layout.member("Boss", "dispatcher").await,
    ];
    let hand_to = |to: &str| json!({ "type": "handOver", "train": "a", "to": to });
    let (mut socket, _) = two.join("none").await;
    one.command(throttle(5.0)).await;
    assert_eq!(two.attempt(hand_to(&two_id)).await.refusal(), (409, "train_in_use"));
    one.command(hand_to(&two_id)).await;
    assert_eq!(
        [
            socket.expect("driverChanged").await["driverName"].take(),
            socket.expect("driverChanged").await["driverName"].take()
        ],
        ["One", "Two"]
    );
    assert_eq!(layout.train("a").await["throttle"], 5.0);
    drop(socket);
    eventually("the train brakes", async || layout.train("a").await["throttle"] == 0.0).await;

    boss.command(hand_to(&boss_id)).await;
    assert_eq!(two.attempt(throttle(1.0)).await.refusal(), (409, "train_in_use"));
}

#[tokio::test]
async fn of_many_who_uncouple_at_one_place_at_once_one_succeeds() {
    let server = Server::start().await;
    let layout = circle(&server).await;
    let cut = |number| {
        layout.attempt(json!({ "type": "uncouple", "train": "a", "after": "a1", "newTrain": format!("cut{number}") }))
    };
    assert_eq!(join_all((0..8).map(cut)).await.iter().filter(|answer| answer.status == 200).count(), 1);
    let trains = layout.get("/trains").await;
    let vehicles = trains
        .as_array()
        .unwrap()
        .iter()
        .map(|train| train["vehicles"].as_array().unwrap().iter().map(|it| &it["id"]).collect::<Vec<_>>());
    assert_eq!(json!(Vec::from_iter(vehicles)), json!([["a1"], ["b1"], ["a2"]]));
}
