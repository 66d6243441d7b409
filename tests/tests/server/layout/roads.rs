//! Roads and cars over REST and sockets, and across a crash.

use highball_tests::{
    Server, eventually,
    track::{Plan, train},
};
use reqwest::Method;
use serde_json::{Value, json};

fn street() -> Value {
    json!({ "twoWay": true, "points": [[200, 0, -60], [200, 0, 60]] })
}

#[tokio::test]
async fn a_builder_lays_replaces_and_lifts_a_road() {
    let server = Server::start().await;
    let layout = server.layout("club", &Plan::line(400.0).document(&[])).await;
    let ((_, dispatcher), (_, builder)) =
        (layout.member("Dee", "dispatcher").await, layout.member("Bo", "builder").await);
    assert_eq!(dispatcher.request(Method::PUT, "/roads/r", Some(&street())).await.refusal(), (403, "forbidden"));
    for status in [201, 200] {
        assert_eq!(builder.request(Method::PUT, "/roads/r", Some(&street())).await.status, status);
    }
    assert_eq!(layout.get("/roads").await, json!([layout.get("/roads/r").await]));
    assert_eq!(layout.get("/crossings").await[0]["edges"], json!(["s1"]));
    assert_eq!(layout.get("/roads/r/place?x=198&y=0&z=0").await["onRoad"], true);

    let broken = json!({ "quadsXml": "<quads>\n<quad p0='1 2'/></quads>" });
    assert_eq!(builder.request(Method::PUT, "/roads/r", Some(&broken)).await.body["line"], 2);
    assert_eq!(builder.request(Method::DELETE, "/roads/r", None).await.status, 204);
    assert_eq!(layout.request(Method::GET, "/roads/r", None).await.refusal(), (404, "unknown_road"));
}

#[tokio::test]
async fn roads_cars_and_a_race_survive_a_crash() {
    let mut server = Server::start().await;
    let layout = server.layout("club", &Plan::line(400.0).document(&[train("t", "s1", 205.0, 1)])).await;
    layout.request(Method::PUT, "/roads/r", Some(&street())).await;
    for id in ["a", "b", "gone"] {
        layout.command(json!({ "type": "placeCar", "car": { "id": id, "road": "r" } })).await;
    }
    layout.command(json!({ "type": "removeCar", "car": "gone" })).await;
    layout.command(json!({ "type": "startRace", "road": "r" })).await;
    layout.command(json!({ "type": "step", "ticks": 200 })).await;
    let seen = async |server: &Server| {
        let mut state = server.at("club").get("/state").await;
        state["cars"].as_array_mut().unwrap().iter_mut().for_each(|car| car["handle"] = Value::Null);
        (state, server.at("club").get("/document").await)
    };
    let before = seen(&server).await;
    assert!(before.0["cars"][0]["speed"].as_f64().unwrap() > 1.0 && before.0["crossings"][0]["closed"] == true);
    server.restart().await;
    assert_eq!(seen(&server).await, before);
}

#[tokio::test]
async fn a_car_is_steered_over_a_socket_and_stops_when_that_closes() {
    let server = Server::start().await;
    let layout = server.layout("club", &Plan::line(10.0).document(&[])).await;
    layout.command(json!({ "type": "placeCar", "car": { "id": "a", "position": [0, 0, 50] } })).await;
    layout.command(json!({ "type": "resume" })).await;
    let (mut socket, welcome) = layout.member("Ann", "driver").await.1.join("json").await;
    socket.command(json!({ "type": "steer", "car": "a", "theta": 0.1, "speed": 3 })).await;
    let mover = loop {
        let mover = socket.expect("frame").await["movers"][0].take();
        if mover["speed"] == 3.0 {
            break mover;
        }
    };
    assert_eq!(
        (&mover["handle"], mover["axles"].as_array().unwrap().len()),
        (&welcome["state"]["cars"][0]["handle"], 2)
    );
    drop(socket);
    eventually("the car stops", async || layout.get("/cars/a").await["speed"] == 0.0).await;
}
