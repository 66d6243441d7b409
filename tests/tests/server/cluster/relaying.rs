//! A node answers for layouts that it does not own.

use highball_tests::{ADMIN, Answer, Socket, track::Plan};
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::{Pair, assert_nudged, list, nudge, owned};
use crate::{accept, acceptance, fork, invite, throttle};

#[tokio::test]
async fn any_node_answers_any_request_or_socket() {
    let pair = Pair::start().await;
    let ([near, mut far], [owner, other]) = (pair.lines(), &pair.nodes);
    let invitation = invite(&far, json!({ "role": "owner" })).await;
    assert!(invitation["link"].as_str().unwrap().starts_with(&other.url));
    let guest = accept(other, &invitation["secret"], "Guest").await.body;
    let renewal = other.request(Method::POST, "/api/v1/me/token").bearer_auth(guest["token"].as_str().unwrap());
    far.token = Answer::to(renewal).await.body["token"].as_str().unwrap().to_owned();

    let (mut socket, _) = far.join("json").await;
    assert_eq!(socket.command(nudge("socket")).await["ok"], true);
    far.command(nudge("rest")).await;
    assert_nudged(&near, 2).await;
    assert_eq!(far.get("/state").await, near.get("/state").await);
    near.command(json!({ "type": "resume" })).await;
    far.command(throttle(5.0)).await;
    while socket.expect("frame").await["movers"][0]["speed"].as_f64().unwrap_or_default() < 0.1 {}

    fork(other).await;
    assert_eq!([owned(owner).await, owned(other).await], [1.0, 1.0]);
    for node in [owner, other] {
        let all = list(node, ADMIN).await.body;
        assert_eq!(
            json!([all[0]["id"], all[0]["pieces"], all[1]["id"], all[1]["clients"]]),
            json!(["fork", 4, "line", 1])
        );
        let own = list(node, &far.token).await.body;
        assert_eq!((own.as_array().unwrap().len(), &own[0]["trains"]), (1, &json!(1)));
    }

    let padded = Plan::fork().document(&[]).to_string() + &" ".repeat(8 << 20);
    let upload = |options| Answer::to(far.prepare(Method::PUT, options).body(padded.clone()));
    assert_eq!(upload("").await.refusal(), (409, "layout_exists"));
    assert_eq!(upload("?replace=true").await.status, 200);
    assert_eq!(far.request(Method::DELETE, "", None).await.status, 204);
    assert_eq!(socket.closing().await, (Some(1008), Some("unknown_layout")));
    assert_eq!(other.at("line").request(Method::GET, "", None).await.refusal(), (404, "unknown_layout"));
}

#[tokio::test]
async fn the_owner_learns_the_callers_address_from_another_node_and_from_nobody_else() {
    const TROUBLE: &str = "198.51.100.7";
    let pair = Pair::start().await;
    let ([near, far], other) = (pair.lines(), &pair.nodes[1]);
    let troubled = |request: RequestBuilder| Answer::to(request.header("x-forwarded-for", TROUBLE));
    near.request(Method::PUT, "/access", Some(&json!({ "open": true }))).await;
    let guest =
        troubled(acceptance(other, &invite(&far, json!({ "role": "driver" })).await["secret"], "Trouble")).await;
    assert_eq!(far.create("/bans", json!({ "member": guest.body["id"] })).await["addresses"], 1);

    for node in &pair.nodes {
        let visit = || node.request(Method::GET, "/api/v1/layouts/line/state");
        let disguised = || visit().header("highball-caller", "203.0.113.9");
        assert_eq!(Answer::to(visit()).await.status, 200);
        assert_eq!(troubled(visit()).await.refusal(), (403, "banned"));
        assert_eq!(troubled(disguised()).await.refusal(), (403, "banned"));
        assert_eq!(troubled(disguised().header("highball-node", "guess")).await.refusal(), (503, "unavailable"));
    }
    let mut socket = Socket::open(&far.socket_url()).await;
    socket.send(json!({ "type": "hello", "token": "wrong", "frames": "none" })).await;
    assert_eq!(socket.closing().await, (Some(1008), Some("unauthorized")));
}

#[tokio::test]
async fn a_request_is_passed_on_only_once() {
    let pair = Pair::start().await;
    // The owner now seems to be where the other node is, as if both had been given one --advertise.
    let astray = "UPDATE nodes SET (address, secret) =
                  (SELECT address, secret FROM nodes WHERE id <> (SELECT node FROM layouts))";
    pair.database.execute(astray).await;
    assert_eq!(pair.lines()[1].attempt(nudge("lost")).await.refusal(), (503, "unavailable"));
    let commands = "highball_http_requests_total{route=\"/api/v1/layouts/{id}/commands\"";
    assert_eq!(crate::metric(&pair.nodes[1], commands).await, 2.0);
}
