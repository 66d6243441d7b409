//! Tokens, roles and origins.

use highball_tests::{
    Answer, Server, Socket,
    track::{Plan, train},
};
use reqwest::Method;
use serde_json::{Value, json};
use tokio_tungstenite::{connect_async, tungstenite::client::IntoClientRequest};

use crate::{circle, fork, throttle, toggle};

const ROLES: [&str; 5] = ["viewer", "driver", "dispatcher", "builder", "owner"];

#[tokio::test]
async fn every_route_needs_a_token_but_those_that_take_their_secret_otherwise_and_the_probes() {
    let server = Server::start().await;
    fork(&server).await;
    let description = Answer::to(server.request(Method::GET, "/openapi.json")).await.body;
    let mut open = Vec::new();
    for (pattern, methods) in description["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let request = || server.request(method.to_uppercase().parse().unwrap(), &pattern.replace("{id}", "fork"));
            let statuses =
                [Answer::to(request()).await.status, Answer::to(request().bearer_auth("wrong")).await.status];
            open.extend((statuses != [401, 401]).then_some(pattern.as_str()));
        }
    }
    assert_eq!(
        open,
        ["/api/v1/invitations/accept", "/api/v1/invitations/preview", "/api/v1/layouts/{id}/ws", "/healthz", "/readyz"]
    );
}

#[tokio::test]
async fn each_role_reaches_just_so_far() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let command = |least, command: Value| (least, Method::POST, "/commands", command);
    let on_train = |kind| json!({ "type": kind, "train": "a" });
    layout.command(json!({ "type": "placeTrain", "train": train("spare", "branch", 90.0, 3) })).await;
    let (other, point) =
        (layout.member("Other", "viewer").await.0, layout.create("/savepoints", json!({ "name": "Start" })).await);
    let [other_route, ban_route] = ["members", "bans"].map(|list| format!("/{list}/{other}"));
    let point_route = format!("/savepoints/{}", point["id"].as_str().unwrap());
    let (token_route, restore_route) = (format!("{other_route}/token"), format!("{point_route}/restore"));
    let attempts = [
        ("viewer", Method::GET, "/document", json!(null)),
        command("viewer", json!({ "type": "chat", "text": "hello" })),
        command("driver", on_train("horn")),
        command("driver", on_train("jump")),
        command("driver", toggle()),
        command("driver", json!({ "type": "setSwitch", "switch": "t1.Switch", "state": 0 })),
        command("driver", throttle(1.0)),
        command("driver", json!({ "type": "deltaEss", "train": "a", "deltaEss": 1 })),
        command("driver", json!({ "type": "uncouple", "train": "a", "after": "a1" })),
        command("driver", json!({ "type": "couple", "train": "a", "end": "rear" })),
        command("driver", json!({ "type": "dealJobs", "kind": "makeUp" })),
        command("driver", on_train("stop")),
        command("driver", on_train("release")),
        command("dispatcher", json!({ "type": "placeTrain", "train": train("b", "main", 50.0, 1) })),
        command("dispatcher", json!({ "type": "removeTrain", "train": "b" })),
        command("dispatcher", json!({ "type": "placeSuitableTrain", "train": "b" })),
        command("dispatcher", json!({ "type": "removeTrain", "train": "b" })),
        command("dispatcher", json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": false })),
        command("dispatcher", json!({ "type": "stopAll" })),
        command("dispatcher", json!({ "type": "setStock", "stock": { "id": "van", "look": "boxcar" } })),
        command("dispatcher", json!({ "type": "removeStock", "stock": "van" })),
        command("dispatcher", json!({ "type": "namePiece", "piece": "t1", "name": "Points" })),
        command(
            "dispatcher",
            json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } }),
        ),
        command("dispatcher", json!({ "type": "removeSpot", "spot": "mill" })),
        command("dispatcher", json!({ "type": "clearJobs" })),
        ("dispatcher", Method::POST, "/savepoints", json!({ "name": "Now" })),
        command("dispatcher", json!({ "type": "resume" })),
        command("dispatcher", json!({ "type": "pause" })),
        command("dispatcher", json!({ "type": "step", "ticks": 1 })),
        command("builder", json!({ "type": "setLook", "look": "toy" })),
        command("builder", json!({ "type": "extend", "node": "s1.A", "shape": "straight", "objId": "new" })),
        command("builder", json!({ "type": "setHeight", "node": "new.B", "height": 1 })),
        command("builder", json!({ "type": "insertTurnout", "edge": "new", "ess": 0, "side": "left", "objId": "t" })),
        command("builder", json!({ "type": "connect", "node": "t.B0", "to": "branch.B", "objId": "fit" })),
        command("builder", json!({ "type": "removePiece", "piece": "fit" })),
        command(
            "builder",
            json!({ "type": "addPiece", "piece": { "objId": "far", "type": "section", "vectorA": [0, 0, 800], "vectorB": [9, 0, 800] } }),
        ),
        command(
            "builder",
            json!({ "type": "placeScenery", "scenery": { "id": "oak", "kind": "tree", "position": [0, 0, 900] } }),
        ),
        command("builder", json!({ "type": "removeScenery", "scenery": "oak" })),
        command("builder", json!({ "type": "clear", "trains": true })),
        command("builder", json!({ "type": "undo" })),
        command("builder", json!({ "type": "redo" })),
        command("builder", json!({ "type": "point" })),
        ("builder", Method::POST, "/preview", json!({ "type": "extend", "shape": "left" })),
        ("owner", Method::GET, "/invitations", json!(null)),
        ("owner", Method::PUT, "/access", json!({ "open": true })),
        ("owner", Method::GET, "/members", json!(null)),
        ("owner", Method::GET, "/bans", json!(null)),
        ("owner", Method::PATCH, &other_route, json!({ "role": "owner" })),
        ("owner", Method::POST, &token_route, json!(null)),
        ("owner", Method::POST, "/bans", json!({ "member": other })),
        ("owner", Method::DELETE, &ban_route, json!(null)),
        ("owner", Method::POST, &restore_route, json!(null)),
        ("owner", Method::DELETE, &point_route, json!(null)),
        ("owner", Method::POST, "/members", json!({ "name": "Guest", "role": "viewer" })),
        ("owner", Method::PUT, "?replace=true", Plan::line(9.0).document(&[])),
        ("owner", Method::DELETE, "", json!(null)),
    ];
    for (rank, role) in ROLES.iter().enumerate() {
        let (_, member) = layout.member(role, role).await;
        layout.request(Method::POST, &restore_route, None).await;
        for (least, method, route, body) in &attempts {
            let status = member.request(method.clone(), route, Some(body).filter(|body| !body.is_null())).await.status;
            let is_allowed = ROLES[..=rank].contains(least);
            assert!(
                if is_allowed { status < 300 } else { status == 403 },
                "{role}: {method} {route} {body} gave {status}"
            );
        }
    }
}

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
