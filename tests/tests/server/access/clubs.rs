//! Clubs: their layouts, quotas, tokens and exports.

use std::io::Cursor;

use highball_protocol::limits;
use highball_tests::{
    ADMIN, Answer, Layout, Server, Socket,
    track::{Plan, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

async fn ask(server: &Server, token: &str, method: Method, route: &str) -> Answer {
    Answer::to(reqwest::Client::new().request(method, format!("{}/api/v1{route}", server.url)).bearer_auth(token)).await
}

async fn set_quota(server: &Server, club: &str, quota: Value) -> Answer {
    Answer::to(server.request(Method::PUT, &format!("/api/v1/clubs/{club}")).bearer_auth(ADMIN).json(&quota)).await
}

/// Gives its token.
async fn create_club(server: &Server, club: &str, quota: Value) -> String {
    let made = set_quota(server, club, quota).await;
    assert_eq!(made.status, 201, "{made:?}");
    made.body["token"].as_str().unwrap().to_owned()
}

fn at(server: &Server, token: &str, id: &str) -> Layout {
    let mut layout = server.at(id);
    layout.token = token.to_owned();
    layout
}

/// One piece, and four axles.
fn line() -> Value {
    Plan::line(500.0).document(&[train("a", "s1", 100.0, 2)])
}

async fn upload(layout: &Layout) -> Answer {
    layout.request(Method::PUT, "?replace=true", Some(&line())).await
}

fn ids(list: &Answer) -> Vec<&str> {
    list.body.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_club_owns_the_layouts_that_it_makes_and_no_others() {
    let mut server = Server::start().await;
    server.layout("host", &line()).await;
    let (north, south) =
        (create_club(&server, "north", json!({ "layouts": 2 })).await, create_club(&server, "south", json!({})).await);
    assert_eq!(upload(&at(&server, &south, "s1")).await.status, 201);
    let layouts = ["n1", "n2", "n3"].map(|id| at(&server, &north, id));
    let made = futures_util::future::join_all(layouts.iter().map(upload)).await;
    let refused = Vec::from_iter(made.iter().filter(|answer| answer.status != 201).map(Answer::refusal));
    assert_eq!(refused, [(409, "over_quota")]);
    server.restart().await;

    let listed = ask(&server, &north, Method::GET, "/layouts").await;
    assert_eq!(ids(&listed).len(), 2);
    let own = at(&server, &north, ids(&listed)[0]);
    assert_eq!(upload(&own).await.status, 200);
    let (_, owner) = own.member("Ann", "owner").await;
    assert_eq!(upload(&at(&server, &owner.token, "more")).await.refusal(), (403, "forbidden"));
    assert_eq!(own.request(Method::DELETE, "", None).await.status, 204);

    for foreign in ["host", "s1"].map(|id| at(&server, &north, id)) {
        assert_eq!(upload(&foreign).await.refusal(), (409, "layout_exists"));
        assert_eq!(foreign.request(Method::GET, "/state", None).await.refusal(), (403, "forbidden"));
        assert_eq!(foreign.request(Method::DELETE, "", None).await.refusal(), (403, "forbidden"));
        assert_eq!(hello(&foreign).await.closing().await, (Some(1008), Some("forbidden")));
    }
    for (method, route) in [
        (Method::GET, "/clubs"),
        (Method::GET, "/clubs/south"),
        (Method::GET, "/clubs/south/export"),
        (Method::POST, "/clubs/south/token"),
        (Method::PUT, "/clubs/north"),
        (Method::DELETE, "/clubs/north"),
    ] {
        assert_eq!(ask(&server, &north, method, route).await.refusal(), (403, "forbidden"), "{route}");
    }
    assert_eq!(upload(&own).await.status, 201);
    server.assert_nowhere_on_disk(&north);
}

async fn hello(layout: &Layout) -> Socket {
    let mut socket = Socket::open(&layout.socket_url()).await;
    socket.send(json!({ "type": "hello", "token": layout.token, "frames": "none" })).await;
    socket
}

#[tokio::test]
async fn a_quota_binds_every_member_and_a_change_holds_on_open_sockets() {
    let server = Server::start().await;
    let layout =
        at(&server, &create_club(&server, "north", json!({ "pieces": 2, "axles": 3, "connections": 1 })).await, "n");
    assert_eq!(upload(&layout).await.refusal(), (409, "over_quota"));
    let changed = set_quota(&server, "north", json!({ "axles": 6 })).await;
    assert_eq!(
        (changed.status, &changed.body["token"], &changed.body["club"]["quota"]["pieces"]),
        (200, &json!(null), &json!(2))
    );
    assert_eq!(upload(&layout).await.status, 201);

    let (_, builder) = layout.member("Ann", "builder").await;
    let (mut socket, _) = builder.join("none").await;
    assert_eq!(hello(&layout).await.closing().await, (Some(1008), Some("over_quota")));
    let extend = |from: &str, id: &str| json!({ "type": "extend", "node": from, "objId": id, "shape": "straight" });
    let place = |cars| json!({ "type": "placeTrain", "train": train("b", "s1", 300.0, cars) });
    builder.command(extend("s1.B", "s2")).await;
    for command in [extend("s2.B", "s3"), place(2)] {
        assert_eq!(builder.attempt(command).await.refusal(), (409, "over_quota"));
    }
    builder.command(place(1)).await;
    set_quota(&server, "north", json!({ "pieces": 3 })).await;
    assert_eq!(socket.command(extend("s2.B", "s3")).await["ok"], true);

    let point = layout.create("/savepoints", json!({ "name": "Large" })).await;
    set_quota(&server, "north", json!({ "pieces": 1 })).await;
    builder.command(json!({ "type": "removePiece", "piece": "s3" })).await;
    assert_eq!(builder.attempt(json!({ "type": "undo" })).await.refusal(), (409, "over_quota"));
    let restore = format!("/savepoints/{}/restore", point["id"].as_str().unwrap());
    assert_eq!(layout.request(Method::POST, &restore, None).await.refusal(), (409, "over_quota"));
}

#[tokio::test]
async fn a_new_token_shuts_out_the_old_one_and_its_sockets() {
    let server = Server::start().await;
    let layout = at(&server, &create_club(&server, "north", json!({})).await, "n");
    upload(&layout).await;
    let (mut socket, _) = layout.join("none").await;
    let new = ask(&server, &layout.token, Method::POST, "/me/token").await;
    assert_eq!(socket.closing().await, (Some(1008), Some("unauthorized")));
    assert_eq!(layout.request(Method::GET, "", None).await.refusal(), (401, "unauthorized"));
    at(&server, new.body["token"].as_str().unwrap(), "n").join("none").await;
}

#[tokio::test]
async fn a_club_is_exported_whole_and_erased_whole() {
    let server = Server::start().await;
    server.layout("host", &line()).await;
    let layout = at(&server, &create_club(&server, "north", json!({})).await, "n");
    upload(&layout).await;
    layout.command(json!({ "type": "pause" })).await;
    let (_, member) = layout.member("Ann", "driver").await;
    let point = layout.create("/savepoints", json!({ "name": "Kept" })).await;
    let (mut socket, _) = server.at("n").join("none").await;
    // More than a page of history, in bursts that no queue refuses.
    for _ in 0..11 {
        for _ in 0..100 {
            socket.send(json!({ "type": "stop", "train": "a" })).await;
        }
        for _ in 0..100 {
            assert_eq!(socket.expect("reply").await["ok"], true);
        }
    }
    socket.command(json!({ "type": "stopAll" })).await;
    layout.command(json!({ "type": "stopAll" })).await;

    let bytes = server
        .request(Method::GET, "/api/v1/clubs/north/export")
        .bearer_auth(ADMIN)
        .send()
        .await
        .unwrap()
        .bytes()
        .await
        .unwrap();
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut read = |name: &str| std::io::read_to_string(archive.by_name(name).unwrap()).unwrap();
    let json = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    assert_eq!(json(read("club.json"))["layouts"], json!(["n"]));
    assert_eq!(json(read("n/layout.json")), layout.get("/document").await);
    assert_eq!(
        json(read(&format!("n/savepoints/{}.json", point["id"].as_str().unwrap()))),
        layout.get("/document").await
    );
    assert_eq!(json(read("n/members.json"))["members"][0]["name"], "Ann");
    let history = read("n/history.jsonl");
    assert_eq!(history.lines().count(), 1_106);
    assert!(history.lines().last().unwrap().contains("for the club north"));
    assert!(history.lines().last().unwrap().contains("Club keeper"));

    assert_eq!(Answer::to(server.request(Method::DELETE, "/api/v1/clubs/north").bearer_auth(ADMIN)).await.status, 204);
    assert_eq!(socket.closing().await, (Some(1008), Some("unknown_layout")));
    for token in [&layout.token, &member.token] {
        assert_eq!(ask(&server, token, Method::GET, "/me").await.refusal(), (401, "unauthorized"));
    }
    assert_eq!(ids(&Answer::to(server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN)).await), ["host"]);
    assert_eq!(Answer::to(server.request(Method::GET, "/api/v1/clubs").bearer_auth(ADMIN)).await.body, json!([]));
}

#[tokio::test]
async fn a_member_takes_a_visitors_place_when_the_quota_of_connections_is_reached() {
    let server = Server::start().await;
    let layout = at(&server, &create_club(&server, "north", json!({ "connections": 1 })).await, "n");
    upload(&layout).await;
    layout.request(Method::PUT, "/access", Some(&json!({ "open": true }))).await;
    let visitor = at(&server, "", "n");
    let (mut first, _) = visitor.join("none").await;
    assert_eq!(hello(&visitor).await.closing().await, (Some(1008), Some("over_quota")));
    layout.join("none").await;
    assert_eq!(first.closing().await, (Some(1008), Some("over_quota")));
}

/// Sends the head of a request, and leaves the connection as it is.
async fn begin(server: &Server, token: &str, request: &str, length: usize) -> TcpStream {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4_096).unwrap();
    let mut stream = socket.connect(server.url.trim_start_matches("http://").parse().unwrap()).await.unwrap();
    let head = format!("{request} HTTP/1.0\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n\r\n");
    stream.write_all(head.as_bytes()).await.unwrap();
    stream
}

#[tokio::test]
async fn one_clubs_slow_uploads_do_not_hold_up_another() {
    let server = Server::start().await;
    let (north, south) =
        (create_club(&server, "north", json!({})).await, create_club(&server, "south", json!({})).await);
    let (layouts, mut stalled) =
        (Vec::from_iter((0..limits::CONCURRENT_UPLOADS).map(|it| format!("n{it}"))), Vec::new());
    for id in &layouts {
        upload(&at(&server, &north, id)).await;
    }
    for id in &layouts {
        stalled.push(begin(&server, &north, &format!("PUT /api/v1/layouts/{id}?replace=true"), 1_000).await);
        at(&server, &north, id).get("").await;
    }
    assert_eq!(upload(&at(&server, &south, "s")).await.status, 201);
}

#[tokio::test]
async fn a_slow_export_has_nothing_of_a_club_that_has_taken_one_of_its_ids_meanwhile() {
    let server = Server::start().await;
    let (north, south) =
        (create_club(&server, "north", json!({})).await, create_club(&server, "south", json!({})).await);
    // Too much for the buffers on the way, even compressed.
    let point = |_| [fastrand::f64(), fastrand::f64()];
    let backdrop = json!({ "outlines": [{ "points": Vec::from_iter((0..100_000).map(point)) }] });
    let (big, yard) = (at(&server, &north, "big"), at(&server, &north, "yard"));
    assert_eq!(big.request(Method::PUT, "", Some(&with(line(), json!({ "backdrop": backdrop })))).await.status, 201);
    for name in ["One", "Two", "Three"] {
        big.create("/savepoints", json!({ "name": name })).await;
    }
    upload(&yard).await;

    let mut export = begin(&server, &north, "GET /api/v1/clubs/north/export", 0).await;
    let mut bytes = vec![export.read_u8().await.unwrap()];
    yard.request(Method::DELETE, "", None).await;
    assert_eq!(upload(&at(&server, &south, "yard")).await.status, 201);
    let _ = export.read_to_end(&mut bytes).await;
    let text = String::from_utf8_lossy(&bytes);
    assert_eq!(["big/layout.json", "yard/layout.json"].map(|name| text.contains(name)), [true, false]);
}
