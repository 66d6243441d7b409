//! An owner dies, freezes or stops, or the database goes away.

use std::{
    cell::Cell,
    env,
    time::{Duration, Instant},
};

use highball_client::{
    Client, Update,
    protocol::{Command, FrameFormat},
};
use highball_tests::{ADMIN, Answer, PATIENCE, Postgres, Server, eventually, track::Plan};
use reqwest::Method;
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::{Pair, assert_nudged, nudge, owned, send_until_accepted};
use crate::{metric, throttle};

/// Takes the owner away in turn from each node, under a stream of commands. With `TAKEOVERS=30` and `--nocapture`, this
/// is the measurement in `docs/reference/performance.md`.
async fn take_over(signal: &str) {
    let rounds = env::var("TAKEOVERS").map_or(2, |rounds| rounds.parse().unwrap());
    let (mut pair, mut sent, mut times) = (Pair::start().await, 0, Vec::new());
    let lines = pair.lines();
    for round in 0..rounds {
        let client = Client::new(&pair.nodes[1 - round % 2].url, ADMIN).unwrap();
        let (owner, successor) = (&pair.nodes[round % 2], &lines[1 - round % 2]);
        let mut session = client.layout("line").join(FrameFormat::None).await.unwrap();
        let struck = Cell::new(None);
        let stream = async {
            loop {
                sent += 1;
                if successor.attempt(nudge(&sent.to_string())).await.status != 200 || struck.get().is_some() {
                    break;
                }
            }
        };
        tokio::join!(stream, async {
            sleep(Duration::from_millis(100 + 137 * round as u64 % 500)).await;
            struck.set(Some(Instant::now()));
            owner.signal(signal);
        });
        send_until_accepted(successor, nudge(&sent.to_string())).await;
        // The old owner may have answered that one.
        let successor_node = &pair.nodes[1 - round % 2];
        eventually("the other node has it", async || owned(successor_node).await == 1.0).await;
        sent += 1;
        send_until_accepted(successor, nudge(&sent.to_string())).await;
        times.push(struck.get().unwrap().elapsed());
        assert_nudged(successor, sent).await;

        let resumed = async {
            while !matches!(session.next().await.unwrap(), Update::Disconnected(_)) {}
            session.send(Command::Ping {}).await.unwrap();
        };
        timeout(PATIENCE, resumed).await.unwrap();
        let owner = &mut pair.nodes[round % 2];
        match signal {
            "STOP" => owner.signal("CONT"),
            _ => owner.restart().await,
        }
        assert_nudged(&lines[round % 2], sent).await;
        assert_eq!(owned(owner).await, 0.0);
    }
    times.sort();
    println!("SIG{signal}: least {:.2?}, median {:.2?}, most {:.2?}", times[0], times[rounds / 2], times[rounds - 1]);
}

#[tokio::test]
async fn a_killed_owner_is_replaced_and_nothing_is_lost_or_doubled() {
    take_over("KILL").await;
}

#[tokio::test]
async fn a_frozen_owner_is_replaced_and_nothing_is_lost_or_doubled() {
    take_over("STOP").await;
}

#[tokio::test]
async fn a_stopping_owner_is_replaced_and_nothing_is_lost_or_doubled() {
    take_over("TERM").await;
}

#[tokio::test]
async fn an_owner_that_froze_in_mid_commit_stores_and_acknowledges_nothing_when_it_wakes() {
    let pair = Pair::start().await;
    let ([near, far], owner) = (pair.lines(), &pair.nodes[0]);
    let (mut socket, _) = near.join("none").await;
    pair.database.trigger("BEFORE INSERT ON receipts", "PERFORM pg_sleep(1) WHERE new.command_id = 'caught'").await;
    socket.send(nudge("caught")).await;
    let sleepers = "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    eventually("it holds the layout's row", async || pair.database.number(sleepers).await == 1).await;
    owner.signal("STOP");

    send_until_accepted(&far, nudge("meanwhile")).await;
    // Chat needs no commit, so only the lease can hold it back.
    for command in [json!({ "type": "chat", "text": "anybody?" }), nudge("late")] {
        socket.send(command).await;
    }
    owner.signal("CONT");
    assert_eq!(socket.closing().await, (Some(1013), Some("unavailable")));
    assert!(socket.seen.iter().all(|message| message["ok"] != true), "{:?}", socket.seen);
    assert_nudged(&near, 1).await;
    assert_eq!(metric(owner, "highball_leases_lost_total").await, 1.0);
    assert_eq!(metric(&pair.nodes[1], "highball_takeovers_total").await, 1.0);
}

/// The owner's own clock gives it no warning here, so the database alone has to stop it.
#[tokio::test]
async fn every_kind_of_commit_is_fenced() {
    let pair = Pair::start().await;
    let mut lines = pair.lines();
    let (document, history) = (lines[0].get("/document").await, lines[0].get("/history").await);
    let orders = [
        (Method::POST, "/commands", nudge("stale")),
        (Method::PUT, "?replace=true", document),
        (Method::DELETE, "", json!(null)),
    ];
    for (method, route, body) in orders {
        pair.database.execute("UPDATE layouts SET node = (SELECT id FROM nodes WHERE id <> node)").await;
        assert_eq!(lines[0].request(method, route, Some(&body)).await.refusal(), (503, "unavailable"));
        lines.reverse();
        send_until_accepted(&lines[0], json!({ "type": "ping" })).await;
        assert_eq!(lines[0].get("/history").await, history);
    }
}

#[tokio::test]
async fn a_layout_that_is_asked_for_is_loaded_before_the_rest() {
    const LAYOUTS: i64 = 60;
    let postgres = Postgres::start();
    let database = postgres.database().await;
    let mut node = Server::start_on(&database).await;
    let empty = Plan::line(9.0).document(&[]);
    for number in 0..LAYOUTS {
        node.layout(&format!("l{number}"), &empty).await;
    }
    node.kill();
    // A load begins by updating its row, and leaving the owner as it is.
    database.execute("CREATE TABLE loads (slept TEXT)").await;
    let slowly = "INSERT INTO loads SELECT pg_sleep(0.1)::text WHERE new.node = old.node";
    database.trigger("BEFORE UPDATE ON layouts", slowly).await;
    node.start_again().await;
    // Whichever way the rest are taken, one of these is late among them.
    let [first, last] = [0, LAYOUTS - 1].map(|number| node.at(&format!("l{number}")));
    tokio::join!(first.get(""), last.get(""));
    assert!(database.number("SELECT COUNT(*) FROM loads").await < LAYOUTS / 2);
}

#[tokio::test]
async fn a_node_that_stops_frees_its_layouts_and_they_run_on_unasked() {
    let mut pair = Pair::start().await;
    let [near, far] = pair.lines();
    near.command(json!({ "type": "resume" })).await;
    near.command(throttle(5.0)).await;
    let (mut socket, _) = far.join("none").await;
    let (exit, closing) = tokio::join!(pair.nodes[0].terminate(), async move { socket.closing().await.0 });
    assert_eq!((exit.success(), closing), (true, Some(1001)));
    assert_eq!(pair.database.number("SELECT COUNT(*) FROM nodes").await, 1);

    let tick = async || pair.database.number("SELECT tick FROM layouts").await;
    let stopped_at = tick().await;
    eventually("the other node runs it", async || tick().await > stopped_at).await;
    assert_eq!(far.train("a").await["throttle"], 5.0);
}

#[tokio::test]
async fn while_the_database_is_away_nothing_is_acknowledged_and_afterwards_all_goes_on() {
    let mut pair = Pair::start().await;
    let [near, far] = pair.lines();
    let (mut socket, _) = near.join("none").await;
    near.command(nudge("before")).await;
    let readiness = async |node: &Server| Answer::to(node.request(Method::GET, "/readyz")).await.status;

    pair.postgres.stop();
    let (here, there) = tokio::join!(near.attempt(nudge("during")), far.attempt(nudge("during")));
    assert_eq!([here.refusal(), there.refusal()], [(503, "unavailable"); 2]);
    for node in &pair.nodes {
        assert_eq!((readiness(node).await, metric(node, "highball_database_up").await), (503, 0.0));
    }
    assert_eq!(metric(&pair.nodes[0], "highball_commit_failures_total").await, 1.0);

    pair.postgres.start_again();
    socket.expect("welcome").await;
    send_until_accepted(&far, nudge("during")).await;
    assert_nudged(&near, 2).await;
    for node in &pair.nodes {
        assert_eq!((readiness(node).await, metric(node, "highball_database_up").await), (200, 1.0));
        assert_eq!(metric(node, "highball_leases_lost_total").await, 0.0);
    }
}
