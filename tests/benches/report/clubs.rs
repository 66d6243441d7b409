//! What one node pays for many clubs, each with a copy of the demo: watched, left running, and asleep.

use std::time::{Duration, Instant};

use highball_tests::{ADMIN, Answer, Layout, Server};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    fan_out::{join, read_frames},
    process,
};

const CLUBS: usize = 500;
const VIEWERS_EACH: usize = 2;
const SLEEP_AFTER: u64 = 20;
const TICKS: u32 = 240;

async fn club(server: &Server, number: usize, demo: &Value) -> Layout {
    let made = Answer::to(
        server.request(Method::PUT, &format!("/api/v1/clubs/c{number}")).bearer_auth(ADMIN).json(&json!({})),
    )
    .await;
    let mut layout = server.at(&format!("c{number}"));
    layout.token = made.body["token"].as_str().unwrap().to_owned();
    assert_eq!(layout.request(Method::PUT, "", Some(demo)).await.status, 201);
    layout
}

/// The share of a core in %, and the memory in MiB at the end.
fn cost(server: &Server, work: impl FnOnce()) -> [f64; 2] {
    let (before, start) = (process::seconds(server.pid()), Instant::now());
    work();
    let cores = (process::seconds(server.pid()) - before) / start.elapsed().as_secs_f64();
    [100.0 * cores, process::mebibytes(server.pid(), "VmRSS")]
}

pub(crate) async fn measure() -> [(&'static str, [f64; 2]); 3] {
    let sleep_after = SLEEP_AFTER.to_string();
    let server = Server::start_with(|command| command.args(["--no-demo", "--sleep-after", &sleep_after])).await;
    let demo = serde_json::from_str(include_str!("../../../server/layouts/demo.json")).unwrap();
    let mut layouts = Vec::new();
    for number in 0..CLUBS {
        layouts.push(club(&server, number, &demo).await);
    }
    let viewers = layouts.iter().flat_map(|layout| [layout; VIEWERS_EACH]);
    let viewers = Vec::from_iter(viewers.map(|layout| join(&server, layout, "packed")));
    read_frames(&viewers, 30);
    let watched = cost(&server, || _ = read_frames(&viewers, TICKS));
    let listed = Answer::to(server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN)).await.body;
    assert!(listed.as_array().unwrap().iter().all(|layout| layout["clients"] == VIEWERS_EACH));

    drop(viewers);
    let wait = |seconds| std::thread::sleep(Duration::from_secs(seconds));
    wait(3);
    let running = cost(&server, || wait(8));
    wait(SLEEP_AFTER);
    [
        ("Each with two viewers", watched),
        ("Running, with nobody watching", running),
        ("Asleep", cost(&server, || wait(8))),
    ]
}
