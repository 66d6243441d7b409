//! `--sleep-after`: a layout that nobody watches stands still until it is wanted.

use highball_tests::{
    ADMIN, Answer, PATIENCE, Server, eventually,
    track::{Plan, train, with},
};
use reqwest::Method;
use serde_json::json;

use crate::fork;

#[tokio::test]
async fn a_layout_that_nobody_watches_sleeps_and_wakes_as_it_was() {
    let server = Server::start_with(|command| command.args(["--no-demo", "--sleep-after", "1"])).await;
    let running = Plan::line(9_000.0).document(&[with(train("a", "s1", 100.0, 1), json!({ "throttle": 1 }))]);
    let (watched, left) = (server.layout("a", &running).await, server.layout("b", &running).await);
    let (mut watcher, _) = watched.join("json").await;
    let before = left.command(json!({ "type": "resume" })).await["tick"].as_i64().unwrap();
    let asleep = async || {
        let listed = Answer::to(server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN)).await.body;
        [0, 1].map(|index| listed[index]["asleep"].as_bool().unwrap())
    };
    eventually("it sleeps", async || asleep().await[1]).await;
    let fell_asleep = server.store.number("SELECT tick FROM layouts WHERE id = 'b'").await;
    assert!(fell_asleep >= before + 20, "it should have run for its second");

    // The other layout is the clock.
    watched.command(json!({ "type": "resume" })).await;
    while watcher.expect("frame").await["tick"].as_i64().unwrap() < 60 {}
    assert_eq!(asleep().await, [false, true]);

    let (_socket, welcome) = left.join("none").await;
    let (state, train) = (&welcome["state"], &welcome["state"]["trains"][0]);
    assert!((fell_asleep..fell_asleep + 55).contains(&state["tick"].as_i64().unwrap()), "{fell_asleep}, {state}");
    assert_eq!((&train["throttle"], train["speed"].as_f64().unwrap() > 0.0), (&json!(1.0), true));
    assert_eq!(asleep().await, [false, false]);
}

#[tokio::test]
async fn many_members_reads_at_once_wake_a_sleeping_layout() {
    let server = Server::start_with(|command| command.args(["--no-demo", "--sleep-after", "1"])).await;
    let (layout, mut members) = (fork(&server).await, Vec::new());
    for index in 0..6 {
        members.push(layout.member(&format!("Viewer {index}"), "viewer").await.1);
    }
    let list = || server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN);
    eventually("it sleeps", async || Answer::to(list()).await.body[0]["asleep"] == true).await;
    let reads = futures_util::future::join_all(members.iter().map(|member| member.get("/document")));
    let documents = tokio::time::timeout(PATIENCE, reads).await.expect("the reads kept it from loading");
    assert!(documents.iter().all(|document| document["trains"][0]["id"] == "a"));
}
