//! WiThrottle, by scripted clients that speak as Engine Driver and wiFRED are known to. No real device is involved.

mod bounds;
mod club_room;
mod display;
mod driving;
mod pairing;
mod throttle;

use highball_tests::{
    Layout, Server, eventually,
    track::{Plan, train},
};
use serde_json::{Value, json};
use throttle::Throttle;

/// A server that takes throttles, and its paused layout `fork`, which has the engines `a1` and `b1` at these addresses.
struct Club {
    server: Server,
    layout: Layout,
}

const A: &str = "S7";
const B: &str = "L1402";

/// All is logged, so that a test can show that no code is.
const FLAGS: [&str; 5] = ["--no-demo", "--withrottle", "127.0.0.1:0", "--log", "trace"];

fn document() -> Value {
    let mut trains = [train("a", "s1", 50.0, 2), train("b", "main", 50.0, 1)];
    (trains[0]["vehicles"][0]["number"], trains[1]["vehicles"][0]["number"]) = (json!("7"), json!("1402"));
    Plan::fork().document(&trains)
}

/// Each start takes another, and logs it.
fn port(server: &Server) -> u16 {
    server.output().rsplit_once("taking throttles port=").unwrap().1.lines().next().unwrap().parse().unwrap()
}

async fn code(member: &Layout) -> String {
    member.create("/withrottle/codes", json!({})).await["code"].as_str().unwrap().to_owned()
}

impl Club {
    async fn start(flags: &[&str]) -> Self {
        let server = Server::start_with(|it| it.args(FLAGS).args(flags)).await;
        Self { layout: server.layout("fork", &document()).await, server }
    }

    async fn connect(&self) -> Throttle {
        Throttle::connect(port(&self.server)).await
    }

    /// Engine Driver, once it has the roster.
    async fn paired(&self, code: &str) -> Throttle {
        let mut throttle = self.connect().await;
        throttle.introduce(&format!("Phone {code}")).await;
        throttle.expect("RL2").await;
        throttle
    }

    /// A new member's.
    async fn throttle(&self, name: &str, role: &str) -> Throttle {
        self.paired(&code(&self.layout.member(name, role).await.1).await).await
    }

    async fn comes_to(&self, train: &str, field: &str, value: Value) {
        let what = format!("the {field} of {train} is {value}");
        eventually(&what, async || self.layout.train(train).await[field] == value).await;
    }
}
