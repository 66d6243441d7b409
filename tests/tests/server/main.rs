//! The server as a real process, over real sockets, on a real SQLite file or, with `TEST_POSTGRES`, on PostgreSQL.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod access;
mod cluster;
mod golden;
mod http;
mod layout;
mod soak;
mod socket;
mod startup;
mod store;
mod withrottle;

use highball_tests::{
    ADMIN, Answer, Layout, Server,
    track::{End, Plan, train},
};
use reqwest::Method;
use serde_json::{Value, json};

/// The paused layout `fork`, with the train `a` on its first straight.
async fn fork(server: &Server) -> Layout {
    server.layout("fork", &Plan::fork().document(&[train("a", "s1", 50.0, 2)])).await
}

/// The running layout `circle`, with the trains `a` and `b` standing on it.
async fn circle(server: &Server) -> Layout {
    let document = Plan::circle(200.0).document(&[train("a", "r0", 30.0, 2), train("b", "r7", 30.0, 1)]);
    let layout = server.layout("circle", &document).await;
    layout.command(json!({ "type": "resume" })).await;
    layout
}

/// A single line from `w` with passing loops of seven pieces each, and the straights `l0`, `l1`, ... before them.
fn passing_loops(count: usize) -> Plan {
    let mut plan = Plan::default();
    let mut end = plan.straight("w", &End::default(), 120.0);
    for index in 0..count {
        end = plan.straight(&format!("l{index}"), &end, 300.0);
        end = plan.passing_loop(&format!("p{index}"), &end, 120.0);
    }
    plan
}

fn toggle() -> Value {
    json!({ "type": "toggle", "switch": "t1.Switch" })
}

fn throttle(speed: f64) -> Value {
    json!({ "type": "throttle", "train": "a", "speed": speed })
}

async fn invite(layout: &Layout, wanted: Value) -> Value {
    layout.create("/invitations", wanted).await
}

fn acceptance(server: &Server, secret: &Value, name: &str) -> reqwest::RequestBuilder {
    server.request(Method::POST, "/api/v1/invitations/accept").json(&json!({ "secret": secret, "name": name }))
}

async fn accept(server: &Server, secret: &Value, name: &str) -> Answer {
    Answer::to(acceptance(server, secret, name)).await
}

/// With no token.
async fn fetch(server: &Server, path: &str) -> Value {
    Answer::to(server.request(Method::GET, path)).await.body
}

/// The `type` of each variant of an enum's schema.
fn tags(schema: &Value) -> impl Iterator<Item = String> {
    schema["oneOf"].as_array().unwrap().iter().map(|variant| {
        let parts = variant["allOf"].as_array().into_iter().flatten();
        parts.chain([variant]).find_map(|part| part["properties"]["type"]["enum"][0].as_str()).unwrap().to_owned()
    })
}

/// The sum of the samples whose names start so; 0 if there are none.
async fn metric(server: &Server, name: &str) -> f64 {
    let metrics = Answer::to(server.request(Method::GET, "/metrics").bearer_auth(ADMIN)).await.body;
    let samples = metrics.as_str().unwrap().lines().filter(|line| line.starts_with(name));
    samples.map(|line| line.rsplit_once(' ').unwrap().1.parse::<f64>().unwrap()).sum()
}
