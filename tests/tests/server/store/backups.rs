//! Backups, restores and moves, each tried by serving the copy.

mod automatic;

use std::{fs, path::Path, process::Command};

use highball_tests::{
    ADMIN, Answer, Database, Layout, Postgres, Server, program,
    track::{Plan, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{accept, fork, invite, toggle};

/// Gives whether it worked, and all that it said.
async fn run(mut command: Command) -> (bool, String) {
    let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

async fn run_subcommand(folder: &Path, database: &Database, words: &[&str]) -> (bool, String) {
    let mut command = Server::command_in(folder);
    command.args(words).args(["--database", &database.url]);
    run(command).await
}

async fn download(folder: &Path, server: &Server, token: &str, file: &str) -> (bool, String) {
    let mut command = Command::new(program("highball"));
    command.current_dir(folder).args(["--server", &server.url, "--token", token, "backup", file]);
    run(command).await
}

#[track_caller]
fn worked((is_done, said): (bool, String)) {
    assert!(is_done, "{said}");
}

#[track_caller]
fn refused((is_done, said): (bool, String), why: &str) {
    assert!(!is_done && said.contains(why), "{said}");
}

fn file(folder: &Path, name: &str) -> Database {
    Database { url: format!("sqlite://{}", folder.join(name).display()) }
}

async fn everything(layout: &Layout) -> Vec<Value> {
    let mut all = Vec::new();
    for route in ["/document", "/state", "/members", "/bans", "/invitations", "/history", "/savepoints"] {
        all.push(layout.get(route).await);
    }
    let point = format!("/savepoints/{}/document", all[6][0]["id"].as_str().unwrap());
    all.push(layout.get(&point).await);
    all
}

#[tokio::test]
async fn a_club_comes_whole_through_every_kind_of_copy() {
    let (postgres, folder) = (Postgres::start(), tempfile::tempdir().unwrap());
    let (folder, mut first) = (folder.path(), Server::start_on_sqlite().await);
    let layout = fork(&first).await;
    let ((_, driver), (banned, _)) =
        (layout.member("Zoë 列車", "driver").await, layout.member("Trouble", "viewer").await);
    let once = with(toggle(), json!({ "id": "once" }));
    driver.command(once.clone()).await;
    layout.create("/bans", json!({ "member": banned })).await;
    layout.create("/savepoints", json!({ "name": "Before" })).await;
    let invitation = invite(&layout, json!({ "role": "driver" })).await;
    let before = everything(&layout).await;

    let (moved, restored) = (postgres.database().await, postgres.database().await);
    worked(run_subcommand(folder, &first.store, &["backup", "of-sqlite.db"]).await);
    worked(download(folder, &first, ADMIN, "download.db").await);
    refused(
        run_subcommand(folder, &first.store, &["move", "--to", &moved.url]).await,
        "another highball-server is using it",
    );
    first.kill();
    worked(run_subcommand(folder, &first.store, &["move", "--to", &moved.url]).await);

    let second = Server::start_on(&moved).await;
    worked(run_subcommand(folder, &moved, &["backup", "of-postgres.db"]).await);
    worked(download(folder, &second, ADMIN, "download-of-postgres.db").await);
    worked(run_subcommand(folder, &restored, &["restore", "download-of-postgres.db"]).await);
    let mut servers = vec![second, Server::start_on(&restored).await];
    for backup in ["of-sqlite.db", "download.db", "of-postgres.db"] {
        let target = file(folder, &format!("from-{backup}"));
        worked(run_subcommand(folder, &target, &["restore", backup]).await);
        servers.push(Server::start_on(&target).await);
    }
    for server in &servers {
        let mut layout = server.at("fork");
        assert_eq!(everything(&layout).await, before);
        layout.token = driver.token.clone();
        layout.command(once.clone()).await;
        assert_eq!(layout.get("/state").await["switches"]["t1.Switch"], 1);
        assert_eq!(accept(server, &invitation["secret"], "Guest").await.status, 201);
    }
}

/// Each command adds a metre and a line of history, in different tables, so a torn copy would have more of one.
#[tokio::test]
async fn a_backup_of_a_busy_server_is_of_one_moment() {
    let (server, folder) = (Server::start().await, tempfile::tempdir().unwrap());
    let layout = server.layout("line", &Plan::line(20_000.0).document(&[train("a", "s1", 12.0, 1)])).await;
    let nudge = json!({ "type": "deltaEss", "train": "a", "deltaEss": 1 });
    layout.command(nudge.clone()).await;
    let drive = async {
        loop {
            layout.command(nudge.clone()).await;
        }
    };
    tokio::select! {
        done = run_subcommand(folder.path(), &server.store, &["backup", "busy.db"]) => worked(done),
        () = drive => unreachable!(),
    }
    let copy = file(folder.path(), "busy.db");
    let nudges = copy.number("SELECT COUNT(*) FROM history WHERE topic = 0").await;
    let restored = Server::start_on(&copy).await;
    restored.at("line").command(json!({ "type": "step", "ticks": 30 + 2 * nudges })).await;
    assert_eq!(restored.at("line").ess("a").await, 10.0 + nudges as f64);
}

#[tokio::test]
async fn nothing_is_overwritten_and_a_bad_backup_leaves_nothing() {
    let (mut server, folder) = (Server::start().await, tempfile::tempdir().unwrap());
    let (folder, layout) = (folder.path(), fork(&server).await);
    let (_, owner) = layout.member("Owner", "owner").await;
    refused(download(folder, &server, &owner.token, "stolen.db").await, "only the administrator");
    assert_eq!(Answer::to(server.request(Method::GET, "/api/v1/backup")).await.refusal(), (401, "unauthorized"));
    refused(run_subcommand(folder, &file(folder, "missing.db"), &["backup", "none.db"]).await, "cannot read");
    assert_eq!(folder.read_dir().unwrap().count(), 0);

    worked(run_subcommand(folder, &server.store, &["backup", "good.db"]).await);
    let good = fs::read(folder.join("good.db")).unwrap();
    layout.command(toggle()).await;
    refused(run_subcommand(folder, &server.store, &["backup", "good.db"]).await, "exists already");
    refused(download(folder, &server, ADMIN, "good.db").await, "exists already");
    server.kill();
    refused(run_subcommand(folder, &server.store, &["restore", "good.db"]).await, "it has data already");
    server.start_again().await;
    assert_eq!(layout.get("/state").await["switches"]["t1.Switch"], 1);
    assert_eq!(fs::read(folder.join("good.db")).unwrap(), good);

    let target = file(folder, "target.db");
    for (name, bytes) in [("cut.db", &good[..good.len() / 2]), ("empty.db", &[]), ("odd.db", &good), ("new.db", &good)]
    {
        fs::write(folder.join(name), bytes).unwrap();
    }
    file(folder, "odd.db").execute("DROP TABLE history").await;
    file(folder, "new.db").execute("INSERT INTO _sqlx_migrations VALUES (999, 'later', 0, true, x'00', 0)").await;
    for (name, why) in
        [("cut.db", "malformed"), ("empty.db", "not Highball's"), ("odd.db", "history"), ("new.db", "newer")]
    {
        refused(run_subcommand(folder, &target, &["restore", name]).await, why);
    }
    worked(run_subcommand(folder, &target, &["restore", "good.db"]).await);
}
