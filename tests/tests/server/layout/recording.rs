//! Recording a running layout, and replaying the file with no server.

use std::{fs, process::Command};

use highball_protocol::limits;
use highball_tests::{Answer, Layout, Server, eventually, program};
use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{circle, fork, throttle, toggle};

async fn order(layout: &Layout, method: Method, route: &str) {
    assert_eq!(layout.request(method, route, None).await.status, 204);
}

async fn download(layout: &Layout) -> String {
    let answer = layout.prepare(Method::GET, "/recording/file").send().await.unwrap();
    answer.error_for_status().unwrap().text().await.unwrap()
}

/// What the program says, and whether it succeeds.
fn replay(server: &Server, file: &str, flags: &[&str]) -> Result<String, String> {
    fs::write(server.folder().join("club.recording"), file).unwrap();
    let mut command = Command::new(program("highball-server"));
    let output = command.current_dir(server.folder()).args(["replay", "club.recording"]).args(flags).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!error.contains("panicked"), "{error}");
    if output.status.success() { Ok(out) } else { Err(error) }
}

/// With one change, and a checksum to match.
fn edited(file: &str, old: &str, new: &str) -> String {
    let lines = file[..=file.trim_end().rfind('\n').unwrap()].to_owned();
    assert!(lines.contains(old), "{old} is not in the recording");
    let lines = lines.replacen(old, new, 1);
    let checksum = String::from_iter(Sha256::digest(&lines).iter().map(|byte| format!("{byte:02x}")));
    format!("{lines}\"{checksum}\"\n")
}

async fn run_for(layout: &Layout, ticks: u64) {
    let tick = async || layout.get("/state").await["tick"].as_u64().unwrap();
    let end = tick().await + ticks;
    eventually("the ticks have been run", async || tick().await >= end).await;
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in {text:?}");
}

#[tokio::test]
async fn the_running_demo_is_replayed_to_the_same_state() {
    let server = Server::start_with(|command| command).await;
    let demo = server.at("demo");
    let step = |ticks: u32| demo.command(json!({ "type": "step", "ticks": ticks }));
    let (pause, resume) = (json!({ "type": "pause" }), json!({ "type": "resume" }));
    // Its trains are then under way, with plans that no snapshot holds.
    demo.command(pause.clone()).await;
    step(1_000).await;
    demo.command(resume.clone()).await;
    let (ann_id, ann) = demo.member("Ann", "driver").await;
    let (mut socket, _) = ann.join("packed").await;
    socket.command(json!({ "type": "throttle", "train": "goods", "speed": 2 })).await;

    order(&demo, Method::POST, "/recording").await;
    socket.expect("welcome").await;
    let goods = demo.train("goods").await;
    assert_eq!((&goods["throttle"], &goods["driver"]), (&json!(2.0), &json!(ann_id)));
    socket.command(json!({ "type": "chat", "text": "a private word" })).await;
    socket.command(json!({ "type": "steer", "car": "saloon", "theta": 0.1, "speed": 3 })).await;
    run_for(&demo, 15).await;
    drop(socket);
    eventually("her train brakes", async || demo.train("goods").await["throttle"] == 0.0).await;
    run_for(&demo, 15).await;
    assert_eq!(demo.attempt(json!({ "type": "removePiece", "piece": "loop" })).await.refusal().1, "track_occupied");
    demo.command(json!({ "type": "extend", "shape": "straight", "position": [0, 0, 900] })).await;
    demo.command(pause.clone()).await;
    step(6_000).await;
    demo.command(json!({ "type": "undo" })).await;
    order(&demo, Method::DELETE, &format!("/members/{ann_id}")).await;
    demo.command(resume).await;
    run_for(&demo, 15).await;
    assert_says(&replay(&server, &download(&demo).await, &[]).unwrap(), "as recorded");

    demo.command(pause).await;
    order(&demo, Method::POST, "/recording/stop").await;
    let (status, document) = (demo.get("/recording").await, demo.get("/document").await);
    step(30).await;
    let file = download(&demo).await;
    let said = replay(&server, &file, &["--export", "end.json"]).unwrap();
    assert_says(&said, &format!("The state hash is {}, as recorded.", status["hash"].as_str().unwrap()));
    assert_says(
        &said,
        &format!("Replayed {} inputs, from tick {} to {}.", status["inputs"], status["firstTick"], status["lastTick"]),
    );
    let exported: Value = serde_json::from_slice(&fs::read(server.folder().join("end.json")).unwrap()).unwrap();
    assert_eq!(exported, document);
    assert!(!file.contains("a private word") && !file.contains(&ann.token));
}

#[tokio::test]
async fn an_idle_stretch_replays_and_a_crash_keeps_the_layout_but_not_its_recording() {
    let mut server = Server::start().await;
    let layout = circle(&server).await;
    order(&layout, Method::POST, "/recording").await;
    run_for(&layout, 10).await;
    layout.command(throttle(9.0)).await;
    run_for(&layout, 10).await;
    layout.command(json!({ "type": "pause" })).await;
    let (file, document) = (download(&layout).await, layout.get("/document").await);
    assert_says(&replay(&server, &file, &[]).unwrap(), "as recorded");

    server.restart().await;
    let layout = server.at("circle");
    assert_eq!((layout.get("/document").await, layout.get("/recording").await), (document, Value::Null));
}

#[tokio::test]
async fn a_damaged_or_foreign_file_is_refused_in_plain_words() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    order(&layout, Method::POST, "/recording").await;
    layout.command(json!({ "type": "step", "ticks": 5 })).await;
    layout.command(throttle(7.0)).await;
    layout.command(json!({ "type": "step", "ticks": 50 })).await;
    let file = download(&layout).await;
    let foreign = edited(&file, highball_sim::BUILD, "0.0.1+0");
    for (file, words) in [
        ("", "cannot replay club.recording: it is not a Highball recording"),
        (&layout.get("/document").await.to_string(), "it is not a Highball recording"),
        (&file[..file.len() / 2], "it is damaged or cut short"),
        (&file.replace("7.0", "8.0"), "it is damaged or cut short"),
        (&foreign, "it was made by build 0.0.1+0"),
        (&edited(&file, r#""speed":7.0"#, r#""speed":1.0"#), "the replay came to the state hash"),
        (&edited(&file, r#""type":"throttle""#, r#""type":"fly""#), "line 4 cannot be read"),
        (&edited(&file, "\n[0,", "\n[9,"), "line 4 goes back in time"),
        (&edited(&file, r#""edge":"s1""#, r#""edge":"s9""#), "its snapshot is faulty"),
    ] {
        assert_says(&replay(&server, file, &[]).unwrap_err(), words);
    }
    assert_says(&replay(&server, &foreign, &["--any-build"]).unwrap(), "as recorded");
}

#[tokio::test]
async fn a_recording_ends_when_it_is_full_or_its_layout_is_replaced() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    order(&layout, Method::POST, "/recording").await;
    layout.command(toggle()).await;
    let long = json!({ "type": "stop", "train": "x".repeat(limits::MESSAGE_BYTES - 100) });
    for _ in 0..=limits::RECORDING_BYTES / limits::MESSAGE_BYTES {
        layout.attempt(long.clone()).await;
    }
    layout.command(toggle()).await;
    let status = layout.get("/recording").await;
    assert!(status["ended"] == "it was full" && status["bytes"].as_u64().unwrap() <= limits::RECORDING_BYTES as u64);
    assert_says(&replay(&server, &download(&layout).await, &[]).unwrap(), "as recorded");

    order(&layout, Method::POST, "/recording").await;
    layout.command(toggle()).await;
    let point = layout.create("/savepoints", json!({ "name": "Now" })).await;
    order(&layout, Method::POST, &format!("/savepoints/{}/restore", point["id"].as_str().unwrap())).await;
    layout.command(toggle()).await;
    assert_says(
        &replay(&server, &download(&layout).await, &[]).unwrap(),
        "1 inputs, from tick 0 to 0. It ended because the layout was replaced.",
    );
}

#[tokio::test]
async fn only_owners_record() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let [(_, owner), (_, builder)] = [layout.member("O", "owner").await, layout.member("B", "builder").await];
    let needs_one =
        [(Method::POST, "/recording/stop"), (Method::GET, "/recording/file"), (Method::DELETE, "/recording")];
    for (method, route) in [(Method::POST, "/recording"), (Method::GET, "/recording")].iter().chain(&needs_one) {
        assert_eq!(builder.request(method.clone(), route, None).await.refusal(), (403, "forbidden"));
        assert!(Answer::to(owner.prepare(method.clone(), route)).await.status < 300, "{route}");
    }
    for (method, route) in needs_one {
        assert_eq!(owner.request(method, route, None).await.refusal(), (404, "not_found"));
    }
}

#[tokio::test]
async fn a_recording_outlasts_a_failed_commit() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    order(&layout, Method::POST, "/recording").await;
    server.store.fail("BEFORE UPDATE ON pieces").await;
    assert_eq!(layout.attempt(toggle()).await.refusal(), (503, "unavailable"));
    server.store.drop_trigger().await;
    eventually("it is back", async || layout.request(Method::GET, "/recording", None).await.status == 200).await;

    let said = replay(&server, &download(&layout).await, &[]).unwrap();
    assert_says(&said, "1 inputs, from tick 0 to 1. It ended because the layout was reloaded after a fault.");
    assert_says(&said, "none was recorded to compare it with");
}
