//! Changing members while they are connected, and trains changing hands.

use futures_util::future::join_all;
use highball_tests::{
    Answer, Layout, Server, eventually,
    track::{Plan, train},
};
use reqwest::Method;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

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

#[tokio::test]
async fn no_guest_can_pass_for_another_member() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    layout.member("Cora", "driver").await;
    let secret = invite(&layout, json!({ "role": "driver" })).await["secret"].take();
    for name in ["cora", "Cora\u{200b}", "C\u{43e}ra", " Co\u{ad}ra ", "Administrator\u{2060}"] {
        assert_eq!(accept(&server, &secret, name).await.status, 201);
    }
    let members = layout.get("/members").await;
    let names = members.as_array().unwrap().iter().map(|member| member["name"].as_str().unwrap());
    assert_eq!(Vec::from_iter(names.filter(|name| !name.ends_with(char::is_numeric))), ["Cora"]);
    assert_eq!(accept(&server, &secret, "\u{202e}aroC").await.refusal(), (422, "bad_name"));
}

#[tokio::test]
async fn a_request_that_began_with_the_administrators_old_token_does_not_finish() {
    let server = Server::start_with(|command| command.env_remove("HIGHBALL_ADMIN_TOKEN")).await;
    let mut old = server.at("demo");
    old.token = server.output().split_once("--token ").unwrap().1.lines().next().unwrap().to_owned();
    let body = json!({ "name": "Late", "role": "owner" }).to_string();
    let head = format!(
        "POST /api/v1/layouts/demo/members HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {}\r\nExpect: 100-continue\r\n\
         Connection: close\r\nContent-Length: {}\r\n\r\n",
        old.token,
        body.len()
    );
    let (mut stream, mut answer) = (TcpStream::connect(server.address()).await.unwrap(), String::new());
    stream.write_all(head.as_bytes()).await.unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue".len()]).await.unwrap();
    take_new_token(&server, &old).await;
    stream.write_all(body.as_bytes()).await.unwrap();
    stream.read_to_string(&mut answer).await.unwrap();
    assert!(answer.trim_start().starts_with("HTTP/1.1 401"), "{answer}");
}

#[tokio::test]
async fn a_driver_who_couples_and_uncouples_without_end_gets_nobody_cut_off() {
    let server = Server::start().await;
    let layout = server.layout("long", &Plan::line(3_000.0).document(&[train("a", "s1", 2_900.0, 200)])).await;
    let (mut watcher, _) = layout.member("Watcher", "viewer").await.1.join("none").await;
    let (mut guest, _) = layout.member("Guest", "driver").await.1.join("none").await;
    let flood = async {
        for _ in 0..250 {
            guest.send(json!({ "type": "uncouple", "train": "a", "after": "a1" })).await;
            guest.send(json!({ "type": "couple", "train": "a", "end": "rear" })).await;
        }
        let mut refusals = Vec::new();
        for _ in 0..500 {
            refusals.extend(guest.expect("reply").await["code"].as_str().map(str::to_owned));
        }
        assert!(refusals.contains(&"rate_limited".to_owned()));
        layout.request(Method::DELETE, "", None).await;
    };
    assert_eq!(tokio::join!(flood, watcher.closing()).1, (Some(1008), Some("unknown_layout")));
}
