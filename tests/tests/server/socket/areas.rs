//! Clients that watch a part of a layout, in each format.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{Frame, Unpacker};
use highball_tests::{
    ADMIN, Layout, Received, Server, Socket, assert_near,
    track::{Plan, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};

fn around(x: f64) -> Value {
    json!([x - 100.0, -100, x + 100.0, 100])
}

/// Follows the protocol page, and holds the server to it.
struct Viewer {
    socket: Socket,
    format: &'static str,
    unpacker: Unpacker,
    /// By id.
    handles: BTreeMap<String, u64>,
    axles: BTreeMap<u64, Value>,
    keyframes: Vec<bool>,
}

impl Viewer {
    async fn join(layout: &Layout, format: &'static str, area: Value) -> Self {
        let mut socket = Socket::open(&layout.socket_url()).await;
        socket.send(json!({ "type": "hello", "token": ADMIN, "frames": format, "area": area })).await;
        let (unpacker, handles, axles, keyframes) = Default::default();
        let mut viewer = Self { socket, format, unpacker, handles, axles, keyframes };
        viewer.order(json!({ "type": "ping" })).await;
        viewer
    }

    /// Takes in all that comes before the reply.
    async fn order(&mut self, command: Value) -> Value {
        self.socket.send(command).await;
        loop {
            let message = match self.socket.receive().await {
                Received::Text(message) => message,
                Received::Binary(bytes) if self.format == "packed" => json!(self.unpacker.read(&bytes).unwrap()),
                Received::Binary(bytes) => json!(Frame::from_bincode(&bytes).unwrap()),
                _ => panic!("the socket has closed"),
            };
            let mover = if message["car"].is_null() { &message["train"] } else { &message["car"] };
            match message["type"].as_str().unwrap() {
                "reply" => return message,
                "welcome" => ["trains", "cars"]
                    .iter()
                    .flat_map(|list| message["state"][list].as_array().unwrap())
                    .for_each(|it| self.know(it)),
                "trainEntered" | "carEntered" | "trainPlaced" | "carChanged" => self.know(mover),
                "trainLeft" | "carLeft" => assert!(self.handles.remove(mover.as_str().unwrap()).is_some(), "{message}"),
                "trainRemoved" => drop(self.handles.remove(mover.as_str().unwrap())),
                "frame" => {
                    self.keyframes.push(message["keyframe"] == true);
                    for mover in message["movers"].as_array().unwrap() {
                        let handle = mover["handle"].as_u64().unwrap();
                        assert!(self.handles.values().any(|&known| known == handle), "{handle} was not announced");
                        self.axles.insert(handle, mover["axles"].clone());
                    }
                }
                _ => {}
            }
        }
    }

    fn know(&mut self, mover: &Value) {
        self.handles.insert(mover["id"].as_str().unwrap().to_owned(), mover["handle"].as_u64().unwrap());
    }

    async fn sees(&mut self) -> String {
        self.order(json!({ "type": "ping" })).await;
        Vec::from_iter(self.handles.keys().cloned()).join(" ")
    }
}

/// `near` stands at 100 and `far` at 9,000.
async fn long_line(server: &Server) -> Layout {
    server
        .layout(
            "line",
            &Plan::line(10_000.0).document(&[train("near", "s1", 100.0, 2), train("far", "s1", 9_000.0, 2)]),
        )
        .await
}

#[tokio::test]
async fn a_viewer_is_shown_all_that_touches_its_area_and_nothing_far_off() {
    let server = Server::start().await;
    let layout = long_line(&server).await;
    layout.command(json!({ "type": "placeTrain", "train": train("long", "s1", 6_000.0, 90) })).await;
    layout.command(json!({ "type": "placeCar", "car": { "id": "car", "position": [0, 0, 20] } })).await;
    layout.command(json!({ "type": "steer", "car": "car", "theta": 0, "speed": 40 })).await;
    for (train, speed) in [("near", 25), ("long", -9)] {
        layout.command(json!({ "type": "throttle", "train": train, "speed": speed })).await;
    }
    let mut viewers = Vec::new();
    for (format, x) in
        [("json", 1_500.0), ("bincode", 1_500.0), ("packed", 1_500.0), ("packed", 1_900.0), ("packed", 4_000.0)]
    {
        viewers.push((Viewer::join(&layout, format, around(x)).await, x, BTreeSet::new()));
    }

    for _ in 0..100 {
        layout.command(json!({ "type": "step", "ticks": 37 })).await;
        let state = layout.get("/state").await;
        for (viewer, x, shown) in &mut viewers {
            shown.insert(viewer.sees().await);
            for mover in ["trains", "cars"].iter().flat_map(|list| state[list].as_array().unwrap()) {
                let of_vehicles =
                    mover["vehicles"].as_array().into_iter().flatten().flat_map(|it| it["axles"].as_array().unwrap());
                let axles = Vec::from_iter(
                    of_vehicles.map(|it| &it["transformation"]).chain(mover["axles"].as_array().into_iter().flatten()),
                );
                let gap =
                    axles.iter().map(|axle| (axle[0][0].as_f64().unwrap() - *x).abs() - 100.0).fold(f64::MAX, f64::min);
                match viewer.handles.get(mover["id"].as_str().unwrap()) {
                    Some(handle) => assert_near(&viewer.axles[handle], &axles, 0.002),
                    None => assert!(gap > 0.0, "{mover}"),
                }
                assert!(
                    gap < if mover["id"] == "long" { 3_000.0 } else { 600.0 }
                        || !viewer.handles.contains_key(mover["id"].as_str().unwrap())
                );
            }
        }
    }
    assert!(["", "car", "near"].iter().all(|&seen| viewers[2].2.contains(seen)), "{:?}", viewers[2].2);
}

#[tokio::test]
async fn an_area_can_be_changed_and_a_still_one_gets_no_frames() {
    let server = Server::start().await;
    let layout = long_line(&server).await;
    let mut viewer = Viewer::join(&layout, "packed", around(9_000.0)).await;
    layout.command(json!({ "type": "throttle", "train": "near", "speed": 5 })).await;
    layout.command(json!({ "type": "placeTrain", "train": train("new", "s1", 5_000.0, 1) })).await;
    layout.command(json!({ "type": "step", "ticks": 30 })).await;
    assert_eq!((viewer.sees().await.as_str(), &viewer.keyframes[..]), ("far", &[true][..]));

    viewer.order(json!({ "type": "setArea", "area": around(100.0) })).await;
    layout.command(json!({ "type": "step", "ticks": 30 })).await;
    assert_eq!((viewer.sees().await.as_str(), &viewer.keyframes[..]), ("near", &[true, true, false][..]));
    assert_eq!(viewer.order(json!({ "type": "setArea", "area": [5, 0, 4, 0] })).await["code"], "out_of_range");
    viewer.order(json!({ "type": "setArea", "area": null })).await;
    assert_eq!(viewer.sees().await, "far near new");

    assert_eq!(layout.get("/state?area=8900,-9,9100,9").await["trains"][0]["id"], "far");
    assert_eq!(layout.request(Method::GET, "/state?area=1,2,3", None).await.refusal(), (400, "bad_request"));
    assert_eq!(layout.attempt(json!({ "type": "setArea", "area": null })).await.refusal(), (422, "bad_field"));
}

#[tokio::test]
async fn a_layout_too_large_to_watch_whole_can_be_watched_in_part() {
    let server = Server::start().await;
    let axles = Vec::from_iter((0..64).map(|axle| json!({ "offset": 1.0 + f64::from(axle) / 8.0 })));
    let heavy = |index: usize| {
        let vehicles = (0..8).map(|number| json!({ "id": format!("v{index}-{number}"), "length": 10, "axles": axles }));
        with(
            train(&format!("t{index}"), "s1", 1_000.0 * (index + 1) as f64, 1),
            json!({ "vehicles": Vec::from_iter(vehicles) }),
        )
    };
    let layout = server.layout("vast", &Plan::line(101_000.0).document(&Vec::from_iter((0..100).map(heavy)))).await;
    let mut viewer = Viewer::join(&layout, "packed", around(7_000.0)).await;
    assert_eq!(viewer.order(json!({ "type": "setArea", "area": null })).await["code"], "area_required");
    assert_eq!(viewer.sees().await, "t6");

    layout.request(Method::PUT, "/access", Some(&json!({ "open": true }))).await;
    let mut visitor = Socket::open(&layout.socket_url()).await;
    visitor.send(json!({ "type": "hello", "area": around(0.0) })).await;
    assert_eq!(visitor.command(json!({ "type": "setArea", "area": null })).await["code"], "area_required");
}
