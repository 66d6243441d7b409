//! A busy layout holds up no other.

use highball_tests::{
    ADMIN, Answer, PATIENCE, Server,
    track::{train, with},
};
use reqwest::Method;
use serde_json::json;

use crate::{passing_loops, throttle};

/// Only a debug build has the route.
#[cfg(debug_assertions)]
#[tokio::test]
async fn small_layouts_in_their_first_slow_turns_hold_up_neither_another_nor_the_list() {
    let server = Server::start_with(|command| command.arg("--no-demo").env("TOKIO_WORKER_THREADS", "1")).await;
    let quiet = crate::circle(&server).await;
    let (mut socket, _) = quiet.join("json").await;
    let scenario = async {
        let mut stalled = Vec::new();
        for index in 0..20 {
            let layout =
                server.layout(&format!("busy{index}"), &highball_tests::track::Plan::fork().document(&[])).await;
            let stall = layout.prepare(Method::POST, "/stall").send().await.unwrap().error_for_status().unwrap();
            stalled.push((layout, stall));
        }
        let began = socket.command(throttle(5.0)).await["tick"].as_u64().unwrap();
        while socket.expect("frame").await["tick"].as_u64().unwrap() < began + 10 {}
        assert_eq!(quiet.get("/export").await["trains"][1]["id"], "b");
        let list = Answer::to(server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN)).await.body;
        assert_eq!((&list[0]["id"], &list[0]["pieces"], &list[20]["clients"]), (&json!("busy0"), &json!(4), &json!(1)));
        for (layout, stall) in stalled {
            drop(stall);
            layout.command(crate::toggle()).await;
        }
    };
    tokio::time::timeout(PATIENCE, scenario).await.expect("something waited for a stalled layout");
}

#[tokio::test]
async fn a_layout_ticks_between_its_slow_commands_and_refuses_none_for_being_late() {
    let server = Server::start().await;
    let document = passing_loops(1_200).document(&[train("a", "w", 50.0, 1), train("b", "l1199", 50.0, 1)]);
    let layout = server.layout("busy", &with(document, json!({ "tickRate": 240 }))).await;
    layout.command(json!({ "type": "resume" })).await;
    layout.command(with(throttle(1.0), json!({ "train": "b" }))).await;
    let (mut socket, _) = layout.join("json").await;
    let stops = Vec::from_iter(["l1198", "w"].repeat(25).into_iter().map(|edge| json!({ "edge": edge })));
    for _ in 0..6 {
        socket.send(json!({ "type": "autopilot", "train": "a", "stops": stops })).await;
        socket.send(throttle(0.0)).await;
    }
    let mut ticks = Vec::new();
    for _ in 0..6 {
        assert_ne!(socket.expect("reply").await["code"], "unavailable");
        ticks.push(socket.expect("reply").await["tick"].as_u64().unwrap());
    }
    assert!(ticks.is_sorted_by(|one, next| one < next), "{ticks:?}");
}
