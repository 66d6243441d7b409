//! Several real nodes on a real PostgreSQL, which each test starts for itself.

mod failover;
mod relaying;

use highball_tests::{
    ADMIN, Answer, Database, Layout, Postgres, Server, eventually,
    track::{Plan, train},
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::metric;

/// Two nodes, and the paused layout `line`, which the first one owns.
struct Pair {
    nodes: [Server; 2],
    database: Database,
    postgres: Postgres,
}

impl Pair {
    async fn start() -> Self {
        let postgres = Postgres::start();
        let database = postgres.database().await;
        let node =
            || Server::launch(Some(database.clone()), |it| it.args(["--no-demo", "--trusted-proxy", "127.0.0.1"]));
        let nodes = tokio::join!(node(), node()).into();
        let pair = Self { nodes, database, postgres };
        pair.nodes[0].layout("line", &Plan::line(5_000.0).document(&[train("a", "s1", 12.0, 1)])).await;
        pair
    }

    fn lines(&self) -> [Layout; 2] {
        self.nodes.each_ref().map(|node| node.at("line"))
    }
}

/// Each moves the train a metre, so the distance counts them.
fn nudge(id: &str) -> Value {
    json!({ "type": "deltaEss", "train": "a", "deltaEss": 1, "id": id })
}

/// Sends it until it is accepted. Until then the only answer may be 503.
async fn send_until_accepted(layout: &Layout, command: Value) {
    eventually("the command is accepted", async || {
        let answer = layout.attempt(command.clone()).await;
        assert!(answer.status == 200 || answer.refusal() == (503, "unavailable"), "{answer:?}");
        answer.status == 200
    })
    .await;
}

async fn assert_nudged(layout: &Layout, metres: u32) {
    send_until_accepted(layout, json!({ "type": "step", "ticks": 30 + 2 * metres })).await;
    assert_eq!(layout.ess("a").await, 10.0 + f64::from(metres));
}

async fn owned(node: &Server) -> f64 {
    metric(node, "highball_layouts ").await
}

async fn list(node: &Server, token: &str) -> Answer {
    Answer::to(node.request(Method::GET, "/api/v1/layouts").bearer_auth(token)).await
}

#[tokio::test]
async fn nodes_that_start_together_make_one_demo_and_one_token_which_either_can_replace() {
    let postgres = Postgres::start();
    let database = postgres.database().await;
    let node = || Server::launch(Some(database.clone()), |command| command.env_remove("HIGHBALL_ADMIN_TOKEN"));
    let nodes: [Server; 3] = tokio::join!(node(), node(), node()).into();
    let outputs = nodes.each_ref().map(Server::output);
    let tokens = Vec::from_iter(outputs.iter().filter_map(|output| output.split_once("--token ")?.1.lines().next()));
    let [token] = tokens[..] else { panic!("{outputs:?}") };
    assert_eq!(database.number("SELECT COUNT(*) FROM history").await, 5);

    let mut demos = nodes.each_ref().map(|node| node.at("demo"));
    let mut sockets = Vec::new();
    for demo in &mut demos {
        demo.token = token.to_owned();
        sockets.push(demo.join("none").await.0);
    }
    let new = Answer::to(nodes[1].request(Method::POST, "/api/v1/me/token").bearer_auth(token)).await.body;
    for (node, mut socket) in nodes.iter().zip(sockets) {
        assert_eq!(list(node, token).await.refusal(), (401, "unauthorized"));
        assert_eq!(list(node, new["token"].as_str().unwrap()).await.body.as_array().unwrap().len(), 5);
        assert_eq!(socket.closing().await, (Some(1008), Some("unauthorized")));
    }
}

#[tokio::test]
async fn of_two_nodes_that_make_the_same_layout_one_is_refused() {
    let pair = Pair::start().await;
    // Slow enough for both to have found the id free.
    pair.database.trigger("BEFORE INSERT ON layouts", "PERFORM pg_sleep(0.3)").await;
    let [one, two] = pair.nodes.each_ref().map(|node| node.at("new"));
    let (short, long) = (Plan::line(10.0).document(&[]), Plan::line(20.0).document(&[]));
    let (first, second) =
        tokio::join!(one.request(Method::PUT, "", Some(&short)), two.request(Method::PUT, "", Some(&long)));
    let (length, made, refused) = if first.status == 201 { (10.0, first, second) } else { (20.0, second, first) };
    assert_eq!((made.status, refused.refusal()), (201, (409, "layout_exists")));
    for layout in [one, two] {
        eventually("it has that track", async || {
            layout.request(Method::GET, "/edges/s1", None).await.body["length"] == length
        })
        .await;
    }
}

#[tokio::test]
async fn quiet_layouts_spread_to_a_new_node_and_then_cost_no_writes() {
    let postgres = Postgres::start();
    let database = postgres.database().await;
    let first = Server::start_on(&database).await;
    let mut sockets = Vec::new();
    for number in 0..10 {
        let layout = first.layout(&format!("l{number}"), &Plan::line(9.0).document(&[])).await;
        match number {
            0 | 2 => sockets.push(layout.join("none").await.0),
            4 | 6 | 8 => drop(layout.request(Method::POST, "/recording", None).await),
            _ => {}
        }
    }
    let second = Server::start_on(&database).await;
    eventually("each has five", async || [owned(&first).await, owned(&second).await] == [5.0, 5.0]).await;
    for socket in &mut sockets {
        assert_eq!(socket.command(json!({ "type": "ping" })).await["ok"], true);
    }
    for recorded in ["l4", "l6", "l8"] {
        assert!(second.at(recorded).get("/recording").await.is_object());
    }
    let all = list(&second, ADMIN).await.body;
    let clients =
        Vec::from_iter(all.as_array().unwrap().iter().map(|it| (it["pieces"].as_u64(), it["clients"].as_u64())));
    assert_eq!(clients, [1, 0, 1, 0, 0, 0, 0, 0, 0, 0].map(|clients| (Some(1), Some(clients))));

    // A row's xmin is the transaction that last wrote it.
    let (written, beats) = ("SELECT SUM(xmin::text::bigint) FROM layouts", "SELECT SUM(beats) FROM nodes");
    let before = (database.number(written).await, database.number(beats).await);
    eventually("the nodes have beaten on", async || database.number(beats).await > before.1 + 6).await;
    assert_eq!(database.number(written).await, before.0);
}

#[tokio::test]
async fn a_node_that_listens_everywhere_has_to_say_where_it_is_reached() {
    let (postgres, folder) = (Postgres::start(), tempfile::tempdir().unwrap());
    let database = postgres.database().await;
    for (flags, complaint) in
        [(["--listen", "0.0.0.0:0"], "needs --advertise"), (["--advertise", "https://127.0.0.1:1"], "plain HTTP")]
    {
        let output =
            Server::command_in(folder.path()).args(["--database", &database.url]).args(flags).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(complaint), "{output:?}");
    }
}

#[tokio::test]
async fn a_club_is_listed_and_erased_from_any_node() {
    let Pair { nodes, postgres: _running, .. } = Pair::start().await;
    let made =
        Answer::to(nodes[0].request(Method::PUT, "/api/v1/clubs/north").bearer_auth(ADMIN).json(&json!({}))).await;
    let token = made.body["token"].as_str().unwrap();
    for (node, id) in nodes.iter().zip(["n0", "n1"]) {
        let mut layout = node.at(id);
        layout.token = token.to_owned();
        assert_eq!(layout.request(Method::PUT, "", Some(&Plan::line(50.0).document(&[]))).await.status, 201);
    }
    assert_eq!(list(&nodes[1], token).await.body.as_array().unwrap().len(), 2);
    assert_eq!(
        Answer::to(nodes[1].request(Method::DELETE, "/api/v1/clubs/north").bearer_auth(ADMIN)).await.status,
        204
    );
    assert_eq!(list(&nodes[0], ADMIN).await.body.as_array().unwrap().len(), 1);
}
