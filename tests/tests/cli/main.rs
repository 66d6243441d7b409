//! The `highball` command against a real server, as people and scripts use it.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod areas;
mod basics;
mod bench;
mod building;
mod files;
mod manual;
mod members;
mod past;
mod roads;
mod shunting;
mod signalling;

use std::{
    fs,
    process::{Output, Stdio},
};

use highball_tests::{
    ADMIN, PATIENCE, Server, program,
    track::{Plan, train},
};
use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    time::timeout,
};

/// Somebody with a home directory of their own. Their command lines are split at spaces.
struct User {
    home: TempDir,
}

impl User {
    fn new() -> Self {
        Self { home: tempfile::tempdir().unwrap() }
    }

    async fn admin_of(server: &Server) -> Self {
        let user = Self::new();
        user.says(&format!("login {} --token {ADMIN}", server.url)).await;
        user
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(program("highball"));
        command.args(line.split(' ')).env_clear().env("HIGHBALL_CONFIG", self.home.path().join("config"));
        command.current_dir(&self.home).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.kill_on_drop(true);
        command
    }

    async fn run(&self, line: &str, input: &str) -> Output {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        timeout(PATIENCE, child.wait_with_output()).await.unwrap().unwrap()
    }

    /// What a successful command prints, with each run of spaces made one.
    async fn says(&self, line: &str) -> String {
        let output = self.run(line, "").await;
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout)
            .unwrap()
            .split(' ')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    async fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.says(&format!("--json {line}")).await).unwrap()
    }

    /// What a failing command prints, which must all be on standard error.
    async fn fails(&self, line: &str) -> String {
        let output = self.run(line, "").await;
        assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(1), &[][..]), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// The code with which a command fails.
    async fn refusal(&self, line: &str) -> Value {
        serde_json::from_str::<Value>(&self.fails(&format!("--json {line}")).await).unwrap()["code"].take()
    }

    /// Adds a member to `club`, and logs them in at a home of their own.
    async fn add_member(&self, server: &Server, name: &str, role: &str) -> Self {
        let (added, user) = (self.json(&format!("member add club {name} --role {role}")).await, Self::new());
        user.says(&format!("login {} --token {}", server.url, added["token"].as_str().unwrap())).await;
        user
    }

    fn write(&self, name: &str, document: &Value) {
        fs::write(self.home.path().join(name), document.to_string()).unwrap();
    }

    fn watch(&self, line: &str) -> Watch {
        let mut child = self.command(line).spawn().unwrap();
        Watch { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }
}

struct Watch {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Watch {
    async fn line(&mut self) -> String {
        timeout(PATIENCE, self.lines.next_line()).await.unwrap().unwrap().unwrap()
    }

    async fn json(&mut self) -> Value {
        serde_json::from_str(&self.line().await).unwrap()
    }

    async fn until(&mut self, words: &str) {
        while !self.line().await.contains(words) {}
    }
}

#[track_caller]
fn has(text: String, words: &str) {
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}

/// The paused layout `club`: a fork, with the train `a` before it.
async fn club() -> (Server, User) {
    let server = Server::start().await;
    server.layout("club", &Plan::fork().document(&[train("a", "s1", 50.0, 2)])).await;
    let user = User::admin_of(&server).await;
    (server, user)
}
