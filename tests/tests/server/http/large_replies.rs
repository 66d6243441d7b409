//! A crowd shares one copy of a large reply, and a client that has it already is not sent it again.

use highball_tests::{
    Layout, Server, Socket, eventually,
    track::{Plan, train, with},
};
use reqwest::{Method, Response};
use serde_json::{Value, json};

use crate::{metric, passing_loops, toggle};

const HELD: &str = "highball_reply_bytes";
const TRACK: &str = "/track?geometry=true";

async fn ask(layout: &Layout, route: &str, headers: &[(&str, &str)]) -> Response {
    let request = layout.prepare(Method::GET, route);
    headers.iter().fold(request, |request, &(name, value)| request.header(name, value)).send().await.unwrap()
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name).map(|value| value.to_str().unwrap())
}

fn lay(id: &str, z: f64) -> Value {
    json!({ "type": "extend", "objId": id, "shape": "straight", "position": [0, 0, z] })
}

#[tokio::test]
async fn the_track_and_the_backdrop_are_compressed_and_revalidated() {
    let mut server = Server::start().await;
    let backdrop = |text: &str| {
        let labels = vec![json!({ "text": text, "position": [0, 9], "size": 2 }); 50];
        with(Plan::fork().document(&[]), json!({ "backdrop": { "labels": labels } }))
    };
    let (layout, mut tags) = (server.layout("fork", &backdrop("Mill")).await, Vec::new());
    for route in [TRACK, "/backdrop"] {
        let plain = ask(&layout, route, &[("accept-encoding", "br, gzip;q=0")]).await;
        let zipped = ask(&layout, route, &[("accept-encoding", "br, GZIP; q=0.5")]).await;
        assert_eq!([&plain, &zipped].map(|reply| header(reply, "content-encoding")), [None, Some("gzip")]);
        assert!(zipped.content_length().unwrap() < plain.content_length().unwrap() / 2);
        assert_eq!(header(&plain, "etag"), header(&zipped, "etag"));
        tags.push((route, format!("\"other\", {}", header(&plain, "etag").unwrap())));
    }
    let statuses = async || {
        let mut statuses = Vec::new();
        for (route, tag) in &tags {
            statuses.push(ask(&layout, route, &[("if-none-match", tag)]).await.status().as_u16());
        }
        statuses
    };
    layout.command(toggle()).await;
    assert_eq!(statuses().await, [304, 304]);
    server.restart().await;
    assert_eq!(statuses().await, [304, 304]);
    let oak = json!({ "id": "oak", "kind": "tree", "position": [0, 0, 90] });
    for (edit, expected) in [
        (lay("new", 500.0), [200, 304]),
        (json!({ "type": "undo" }), [304, 304]),
        (json!({ "type": "placeScenery", "scenery": oak }), [200, 304]),
    ] {
        layout.command(edit).await;
        assert_eq!(statuses().await, expected);
    }
    assert_eq!(layout.request(Method::PUT, "?replace=true", Some(&backdrop("Quay"))).await.status, 200);
    assert_eq!(statuses().await, [304, 200]);
}

#[tokio::test]
async fn the_schematic_changes_with_track_and_locations_and_with_nothing_else() {
    let mut server = Server::start().await;
    let layout = server.layout("fork", &Plan::fork().document(&[])).await;
    let tag = async || header(&ask(&layout, "/schematic", &[]).await, "etag").unwrap().to_owned();
    let status = async |tag: &str| ask(&layout, "/schematic", &[("if-none-match", tag)]).await.status();
    let town = |name: &str| json!({ "type": "setLocation", "location": { "id": "town", "name": name } });
    let mill = json!({ "id": "mill", "name": "Mill", "location": "town", "edges": ["branch"] });
    for (command, expected) in [
        (toggle(), 304),
        (town("Alder"), 304),
        (json!({ "type": "setSpot", "spot": mill }), 200),
        (town("Birch"), 200),
        (lay("new", 500.0), 200),
    ] {
        let before = tag().await;
        layout.command(command.clone()).await;
        assert_eq!(status(&before).await, expected, "{command}");
    }
    assert_eq!(layout.get("/schematic").await["locations"][0]["name"], "Birch");
    let before = tag().await;
    server.restart().await;
    assert_eq!(status(&before).await, 304);
}

#[tokio::test]
async fn slow_readers_of_a_layout_that_is_being_edited_share_one_copy_and_each_get_their_own_version() {
    let server = Server::start().await;
    let layout = server.layout("long", &passing_loops(900).document(&[])).await;
    let mut readers = Vec::new();
    for version in 0..3 {
        layout.command(lay(&format!("new{version}"), 500.0 + 50.0 * version as f64)).await;
        for _ in 0..5 {
            readers.push((version, ask(&layout, TRACK, &[]).await));
        }
    }
    let (length, held) = (readers[0].1.content_length().unwrap() as f64, metric(&server, HELD).await);
    assert!(length > 8e6 && held > 0.0 && held < 1.2 * length, "{held} for replies of {length}");
    for (version, reply) in readers.into_iter().step_by(5) {
        let track: Value = reply.json().await.unwrap();
        assert_eq!(track["edges"].as_array().unwrap().last().unwrap()["objId"], format!("new{version}"));
    }
    eventually("the copy has gone", async || metric(&server, HELD).await == 0.0).await;
}

#[tokio::test]
async fn slow_sockets_that_join_one_after_another_share_one_welcome() {
    let server = Server::start().await;
    let trains = [train("a", "s1", 15_000.0, 1_000), train("b", "s1", 30_000.0, 1_000)];
    let layout = server.layout("long", &Plan::line(40_000.0).document(&trains)).await;
    let mut sockets = Vec::new();
    for count in 1..=8 {
        let mut socket = Socket::open(&layout.socket_url()).await;
        socket.send(json!({ "type": "hello", "token": layout.token, "frames": "none" })).await;
        eventually("it has joined", async || layout.get("").await["clients"] == count).await;
        sockets.push(socket);
    }
    let held = metric(&server, HELD).await;
    let length = sockets[7].expect("welcome").await.to_string().len() as f64;
    assert!(held > 0.0 && held <= length, "{held} for welcomes of {length}");
}
