//! A client that does not read, or does not speak, harms nobody.

use highball_protocol::Frame;
use highball_tests::{
    ADMIN, Layout, PATIENCE, Received, Server, eventually,
    track::{Plan, train},
};
use reqwest::Method;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

use crate::{circle, fork, metric, throttle};

async fn long_train(server: &Server) -> Layout {
    server.layout("long", &Plan::circle(2_000.0).document(&[train("a", "r0", 30.0, 900)])).await
}

#[tokio::test]
async fn a_slow_client_misses_frames_but_no_events_and_gets_a_keyframe_even_when_all_is_still() {
    let server = Server::start().await;
    let layout = long_train(&server).await;
    let ((mut slow, _), (mut prompt, _)) = (layout.join("bincode").await, layout.join("none").await);
    layout.command(throttle(20.0)).await;
    let (mut tick, mut missed) = (0, 0);
    eventually("the slow client misses frames, and the last too", async || {
        tick = prompt.command(json!({ "type": "step", "ticks": 1 })).await["tick"].as_u64().unwrap();
        // The step's frame has been dealt with by the time of the next reply.
        prompt.command(json!({ "type": "ping" })).await;
        let before = std::mem::replace(&mut missed, metric(&server, "highball_frames_missed_total").await as u64);
        missed > before && missed >= 10
    })
    .await;
    layout.command(throttle(7.0)).await;

    let mut frames: Vec<Frame> = Vec::new();
    while frames.last().is_none_or(|frame| frame.tick < tick) || slow.seen.last().unwrap()["throttle"] != 7.0 {
        if let Received::Binary(bytes) = slow.receive().await {
            frames.push(Frame::from_bincode(&bytes).unwrap());
        }
    }
    assert!(frames.last().unwrap().keyframe, "{missed} of {tick}");
    assert!(frames.windows(2).any(|pair| pair[1].tick > pair[0].tick + 1));
    assert!(frames.windows(2).all(|pair| pair[1].keyframe || pair[1].tick == pair[0].tick + 1));
}

#[tokio::test]
async fn a_client_too_slow_even_for_events_is_closed_with_1013() {
    let server = Server::start().await;
    let layout = long_train(&server).await;
    let (mut slow, _) = layout.join("none").await;
    let train = layout.get("/document").await["trains"][0].clone();
    eventually("the slow client is dropped", async || {
        layout.command(json!({ "type": "removeTrain", "train": "a" })).await;
        layout.command(json!({ "type": "placeTrain", "train": train })).await;
        layout.get("").await["clients"] == 0
    })
    .await;
    assert_eq!(slow.closing().await, (Some(1013), Some("unavailable")));
}

#[tokio::test]
async fn a_request_that_never_finishes_is_cut_off() {
    let server = Server::start().await;
    fork(&server).await;
    let half_a_body = format!(
        "POST /api/v1/layouts/fork/commands HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {ADMIN}\r\nContent-Length: 9\r\n\r\n{{"
    );
    let reply_to = async |start: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(server.address()).await.unwrap(), String::new());
        stream.write_all(start.as_bytes()).await.unwrap();
        timeout(PATIENCE, stream.read_to_string(&mut reply)).await.unwrap().unwrap();
        reply
    };
    let (to_nothing, to_half_a_head, to_half_a_body) =
        tokio::join!(reply_to(""), reply_to("GET / HT"), reply_to(&half_a_body));
    assert_eq!([to_nothing, to_half_a_head], ["", ""]);
    assert!(to_half_a_body.starts_with("HTTP/1.1 408"), "{to_half_a_body}");
}

#[tokio::test]
async fn an_owners_stalled_uploads_hold_up_nobody_elses() {
    let server = Server::start().await;
    let (_, owner) = fork(&server).await.member("Owner", "owner").await;
    let (_, other) = circle(&server).await.member("Owner", "owner").await;
    let head = format!(
        "PUT /api/v1/layouts/fork?replace=true HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {}\r\nContent-Length: 9\r\n\r\n",
        owner.token
    );
    let mut stalled = Vec::new();
    for _ in 0..8 {
        stalled.push(TcpStream::connect(server.address()).await.unwrap());
        stalled.last_mut().unwrap().write_all(head.as_bytes()).await.unwrap();
    }
    let line = Plan::line(9.0).document(&[]);
    server.layout("new", &line).await;
    assert_eq!(other.request(Method::PUT, "?replace=true", Some(&line)).await.status, 200);
}
