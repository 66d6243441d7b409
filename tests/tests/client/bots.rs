//! The example bots of `docs/guides/programming.md`, run as that page says.
#![cfg(unix)]

use std::{
    env,
    process::{Output, Stdio},
};

use highball_tests::{
    Layout, PATIENCE, Server, assert_near, eventually, program,
    track::{Plan, train, with},
};
use serde_json::json;
use tokio::{
    process::{Child, Command},
    time::timeout,
};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../client-cli/examples");

fn rust() -> Command {
    Command::new(program("examples/shuttle"))
}

fn python() -> Command {
    let libraries = env::current_exe().unwrap().ancestors().nth(3).unwrap().join("python");
    assert!(libraries.exists(), "{} is missing: run `tests/run` first", libraries.display());
    let mut command = Command::new("python3");
    command.arg(format!("{EXAMPLES}/shuttle.py")).env("PYTHONPATH", libraries);
    command
}

fn javascript() -> Command {
    let mut command = Command::new("node");
    command.arg("--experimental-websocket").arg(format!("{EXAMPLES}/shuttle.mjs"));
    command
}

fn start(mut bot: Command, link: &str, token: Option<&str>, train: &str) -> Child {
    bot.args([link, train]).env_remove("HIGHBALL_TOKEN").envs(token.map(|token| ("HIGHBALL_TOKEN", token)));
    bot.env("no_proxy", "*").stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap()
}

async fn end(bot: Child) -> Output {
    timeout(PATIENCE, bot.wait_with_output()).await.unwrap().unwrap()
}

async fn is_free_and_standing(layout: &Layout) -> bool {
    let train = layout.train("a").await;
    train["driver"].is_null() && train["throttle"] == 0.0 && train["speed"] == 0.0
}

async fn behaves(bot: fn() -> Command) {
    let server = Server::start().await;
    // The engine `a` has 3 m to the wagon ahead, and 1 m to the end of the track behind.
    let engine = with(train("a", "s1", 13.0, 1), json!({ "acceleration": 50 }));
    let layout = server.layout("club", &Plan::line(40.0).document(&[engine, train("wagon", "s1", 28.0, 1)])).await;
    let start_ess = layout.ess("a").await;
    layout.command(json!({ "type": "resume" })).await;
    let invitation = layout.create("/invitations", json!({ "role": "driver" })).await;

    let run = end(start(bot(), invitation["link"].as_str().unwrap(), None, "a")).await;
    assert!(run.status.success(), "{run:?}");
    let said = String::from_utf8(run.stdout).unwrap();
    let (joined, trip) = said.split_once('\n').unwrap();
    assert_eq!(trip, "Out: wagon is in the way\nBack: s1.A is the end of the track\n");
    assert_near(layout.ess("a").await, start_ess - 1.0, 1e-6);
    eventually("the train is free", async || is_free_and_standing(&layout).await).await;

    let (link, token) = (format!("{}/#layout=club", server.url), joined.split_once('=').unwrap().1);
    let wrong_invitation = format!("{link}&invite=wrong");
    for (link, token, train, reason) in [
        (&link, Some(token), "nope", "there is no train \"nope\""),
        (&link, Some("wrong"), "a", "this token is unknown"),
        (&wrong_invitation, None, "a", "this invitation is wrong"),
        (&link, None, "a", "usage: shuttle"),
    ] {
        let run = end(start(bot(), link, token, train)).await;
        let complaint = String::from_utf8(run.stderr).unwrap();
        assert_eq!(run.status.code(), Some(1), "{complaint}");
        assert!(complaint.lines().last().unwrap().starts_with(reason), "{complaint}");
    }

    // On a circle, only Ctrl-C ends the trip.
    let ring = server.layout("ring", &Plan::circle(100.0).document(&[train("a", "r0", 30.0, 1)])).await;
    ring.command(json!({ "type": "resume" })).await;
    let running = start(bot(), &format!("{}/#layout=ring", server.url), Some(&ring.token), "a");
    eventually("the train runs", async || ring.train("a").await["speed"].as_f64() > Some(1.0)).await;
    let interrupt = format!("kill -INT {}", running.id().unwrap());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().await.unwrap().success());
    assert_eq!(String::from_utf8(end(running).await.stdout).unwrap(), "");
    eventually("the train is free", async || is_free_and_standing(&ring).await).await;
}

#[tokio::test]
async fn the_rust_bot_shuttles_explains_refusals_and_frees_its_train() {
    behaves(rust).await;
}

#[tokio::test]
async fn the_python_bot_shuttles_explains_refusals_and_frees_its_train() {
    behaves(python).await;
}

#[tokio::test]
async fn the_javascript_bot_shuttles_explains_refusals_and_frees_its_train() {
    behaves(javascript).await;
}
