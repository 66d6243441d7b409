//! A `step` that would take hours holds up no read, and can be stopped.

use std::{f64::consts::PI, fs, process::Command};

use highball_tests::{
    ADMIN, Answer, Layout, Server, Socket, eventually, program,
    track::{End, Plan, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};

const TICKS: u64 = 100_000;

/// A train that passes 20,000 joints in each tick.
fn slow_layout() -> Value {
    let mut plan = Plan::default();
    let end = (0..120).fold(End::default(), |end, index| plan.curve(&format!("r{index}"), &end, 0.1, PI / 60.0));
    plan.join(&end, "r0.A");
    let vehicles = json!([{ "id": "v", "length": 0.1, "powered": true, "axles": [{ "offset": 0 }] }]);
    let tiny = json!({ "maxSpeed": 100, "throttle": 100, "acceleration": 1_000, "vehicles": vehicles });
    with(plan.document(&[with(train("a", "r0", 0.0, 1), tiny)]), json!({ "tickRate": 1 }))
}

async fn tick(layout: &Layout) -> u64 {
    layout.get("/state").await["tick"].as_u64().unwrap()
}

/// The socket that waits for its reply.
async fn begin_step(layout: &Layout, id: &str) -> Socket {
    let (mut socket, _) = layout.join("none").await;
    socket.send(json!({ "type": "step", "ticks": TICKS, "id": id })).await;
    eventually("the step has begun", async || tick(layout).await > 0).await;
    socket
}

#[tokio::test]
async fn reads_and_welcomes_go_on_and_a_pause_stops_it_where_it_is_for_good() {
    let mut server = Server::start().await;
    let layout = server.layout("whirl", &slow_layout()).await;
    let (_, driver) = layout.member("Driver", "driver").await;
    assert_eq!(layout.request(Method::POST, "/recording", None).await.status, 204);
    let mut stepper = begin_step(&layout, "long").await;

    let list = Answer::to(server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN)).await.body;
    assert_eq!(list[0]["pieces"], 120);
    let (mut drivers, welcome) = driver.join("json").await;
    let seen = welcome["state"]["tick"].as_u64().unwrap();
    drivers.send(json!({ "type": "pause" })).await;
    eventually("the step goes on", async || tick(&layout).await > seen).await;

    let stopped = layout.command(json!({ "type": "pause" })).await["tick"].clone();
    assert!((seen + 1..TICKS).contains(&stopped.as_u64().unwrap()));
    assert_eq!(stepper.expect("reply").await, json!({ "type": "reply", "id": "long", "ok": true, "tick": stopped }));
    assert_eq!(drivers.expect("reply").await["code"], "forbidden");
    assert_eq!(layout.get("/history").await["entries"][1]["action"]["ticks"], stopped);

    let next = layout.command(json!({ "type": "step", "ticks": 2 })).await["tick"].as_u64().unwrap();
    assert_eq!(json!(next - 2), stopped);
    let recording = layout.prepare(Method::GET, "/recording/file").send().await.unwrap().bytes().await.unwrap();
    let file = server.folder().join("whirl.recording");
    fs::write(&file, recording).unwrap();
    let replayed = Command::new(program("highball-server")).arg("replay").arg(file).output().unwrap();
    assert!(String::from_utf8_lossy(&replayed.stdout).contains("as recorded"), "{replayed:?}");

    server.restart().await;
    assert_eq!(layout.command(json!({ "type": "step", "ticks": TICKS, "id": "long" })).await["tick"], stopped);
    assert_eq!(tick(&layout).await, next);
}

#[tokio::test]
async fn replacing_or_deleting_the_layout_stops_it_and_those_behind_it() {
    let server = Server::start().await;
    let layout = server.layout("whirl", &slow_layout()).await;
    for (method, route, body, status) in
        [(Method::PUT, "?replace=true&paused=true", Some(slow_layout()), 200), (Method::DELETE, "", None, 204)]
    {
        let mut stepper = begin_step(&layout, method.as_str()).await;
        stepper.send(json!({ "type": "step", "ticks": TICKS })).await;
        let seen = tick(&layout).await;
        eventually("the step goes on", async || tick(&layout).await > seen).await;
        assert_eq!(layout.request(method, route, body.as_ref()).await.status, status);
        for _ in 0..2 {
            assert!(stepper.expect("reply").await["tick"].as_u64().unwrap() < TICKS);
        }
    }
}

#[tokio::test]
async fn a_server_that_stops_drops_it_whole() {
    let mut server = Server::start().await;
    let layout = server.layout("whirl", &slow_layout()).await;
    let mut stepper = begin_step(&layout, "long").await;
    assert!(server.terminate().await.success());
    assert_eq!(stepper.expect("reply").await["code"], "unavailable");
    server.start_again().await;
    assert_eq!(tick(&layout).await, 0);
}
