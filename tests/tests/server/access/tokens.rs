//! Tokens and origins.

use highball_tests::{Answer, Server, Socket};
use reqwest::Method;
use serde_json::json;
use tokio_tungstenite::{connect_async, tungstenite::client::IntoClientRequest};

use crate::{circle, fork, throttle, toggle};

#[tokio::test]
async fn an_owner_has_no_power_beyond_their_layout() {
    let server = Server::start().await;
    let (_, owner) = fork(&server).await.member("Owner", "owner").await;
    let other = circle(&server).await;
    let request = |method, path| server.request(method, path).bearer_auth(&owner.token);
    for (method, path) in [
        (Method::GET, "/api/v1/layouts/circle/state"),
        (Method::GET, "/api/v1/layouts/absent/state"),
        (Method::PUT, "/api/v1/layouts/circle?replace=true"),
        (Method::PUT, "/api/v1/layouts/new"),
        (Method::GET, "/metrics"),
    ] {
        assert_eq!(Answer::to(request(method, path)).await.refusal(), (403, "forbidden"), "{path}");
    }
    assert_eq!(Answer::to(request(Method::GET, "/api/v1/layouts")).await.body.as_array().unwrap().len(), 1);

    let (stranger, _) = other.member("Stranger", "driver").await;
    let point = other.create("/savepoints", json!({ "name": "Theirs" })).await;
    for (method, route, body) in [
        (Method::PATCH, format!("/members/{stranger}"), json!({ "role": "viewer" })),
        (Method::POST, format!("/members/{stranger}/token"), json!({})),
        (Method::POST, "/members/admin/token".to_owned(), json!({})),
        (Method::POST, "/bans".to_owned(), json!({ "member": stranger })),
        (Method::POST, "/commands".to_owned(), json!({ "type": "handOver", "train": "a", "to": stranger })),
        (Method::GET, format!("/savepoints/{}/document", point["id"].as_str().unwrap()), json!({})),
    ] {
        assert_eq!(owner.request(method, &route, Some(&body)).await.status, 404, "{route}");
    }

    let mut socket = Socket::open(&other.socket_url()).await;
    socket.send(json!({ "type": "hello", "token": owner.token })).await;
    assert_eq!(socket.closing().await, (Some(1008), Some("forbidden")));
}

#[tokio::test]
async fn a_removed_member_is_out_at_once_and_their_train_brakes() {
    let server = Server::start().await;
    let layout = circle(&server).await;
    let (id, guest) = layout.member("Guest", "driver").await;
    let (mut socket, _) = guest.join("none").await;
    guest.command(throttle(5.0)).await;

    assert_eq!(layout.request(Method::DELETE, &format!("/members/{id}"), None).await.status, 204);
    assert_eq!(socket.closing().await, (Some(1008), Some("unauthorized")));
    assert_eq!(guest.attempt(throttle(5.0)).await.refusal(), (401, "unauthorized"));
    let train = layout.train("a").await;
    assert_eq!((&train["throttle"], &train["driver"]), (&json!(0.0), &json!(null)));
}

#[tokio::test]
async fn only_named_origins_may_connect() {
    let server =
        Server::start_with(|command| command.env("HIGHBALL_ALLOW_ORIGIN", "https://a.example,https://Club.example/"))
            .await;
    let url = server.at("demo").socket_url();
    for (origin, is_named, connects) in [
        ("https://club.example", true, true),
        (server.url.as_str(), false, true),
        ("https://other.example", false, false),
        ("null", false, false),
    ] {
        let mut request = url.as_str().into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        assert_eq!(connect_async(request).await.is_ok(), connects, "{origin}");

        let preflight = server.request(Method::OPTIONS, "/api/v1/layouts").header("origin", origin);
        let answer = Answer::to(preflight.header("access-control-request-method", "GET")).await;
        assert_eq!(answer.headers.contains_key("access-control-allow-origin"), is_named, "{origin}");
    }
}

#[tokio::test]
async fn tokens_are_neither_stored_nor_logged_at_any_level() {
    let server = Server::start_with(|command| command.env("HIGHBALL_LOG", "trace")).await;
    let layout = fork(&server).await;
    let (_, driver) = layout.member("Driver", "driver").await;
    assert_eq!(driver.join("none").await.0.command(toggle()).await["ok"], true);
    driver.command(toggle()).await;
    [&driver.token, &layout.token].into_iter().for_each(|token| server.assert_nowhere_on_disk(token));
}
