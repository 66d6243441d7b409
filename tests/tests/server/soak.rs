//! A busy club, for as long as `HIGHBALL_SOAK_MINUTES` says. Once its history is full, the server's memory, its open files
//! and its database stop growing.
#![cfg(target_os = "linux")]

use std::{
    env, fs,
    time::{Duration, Instant},
};

use futures_util::StreamExt;
use highball_protocol::limits;
use highball_tests::{
    Layout, Server, Socket, eventually,
    track::{End, Plan, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::{MissedTickBehavior, interval};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, frame::coding::CloseCode};

use crate::{invite, metric};

/// A visit leaves this many lines of driving and of building in the history, and six about members.
const LINES_PER_VISIT: u32 = 32;
/// At this pace all three parts of the history are full in under a quarter of an hour.
const VISIT_INTERVAL: Duration = Duration::from_millis(250);
const VISITS_TO_FILL: u32 = 3_600;
const _: () = assert!(VISITS_TO_FILL * LINES_PER_VISIT > limits::HISTORY_ENTRIES);
const _: () = assert!(VISITS_TO_FILL * 6 > limits::HISTORY_ENTRIES_PER_MEMBER);
const VISITS_PER_SAMPLE: u32 = 60;

struct Club {
    server: Server,
    layout: Layout,
    /// A member who never leaves, so that their receipts and their steps to undo fill up.
    regular: Socket,
}

impl Club {
    async fn open() -> Self {
        let server = Server::launch(None, |command| command).await;
        let mut plan = Plan::fork();
        plan.ring("r", &End::at(0.0, 1_000.0, 0.0), 200.0);
        plan.ring("q", &End::at(0.0, 2_000.0, 0.0), 200.0);
        let layout =
            server.layout("club", &plan.document(&[train("a", "r0", 60.0, 4), train("b", "q0", 60.0, 4)])).await;
        layout.command(json!({ "type": "resume" })).await;
        // The demo's trains drive themselves past signals and over a level crossing.
        for (layout, frames) in [(&layout, "bincode"), (&server.at("demo"), "packed")] {
            tokio::spawn(layout.member("Watcher", "viewer").await.1.join(frames).await.0.stream.count());
        }
        let (regular, _) = layout.member("Regular", "builder").await.1.join("none").await;
        Self { server, layout, regular }
    }

    /// Somebody is made a member, joins, drives, builds, chats, leaves, and is removed.
    async fn visit(&mut self, number: u32) {
        let layout = &self.layout;
        let (id, guest) = layout.member(&format!("Guest {number:06}"), "viewer").await;
        let (member, invitation) = (format!("/members/{id}"), invite(layout, json!({ "role": "driver" })).await);
        let invitation = format!("/invitations/{}", invitation["id"].as_str().unwrap());
        for (method, route, body) in [
            (Method::PATCH, &member, Some(json!({ "role": "builder" }))),
            (Method::PATCH, &member, Some(json!({ "name": format!("Member {number:06}") }))),
            (Method::DELETE, &invitation, None),
        ] {
            assert!(layout.request(method, route, body.as_ref()).await.status < 300);
        }

        let (mut socket, _) = guest.join(["json", "bincode", "packed", "none"][number as usize % 4]).await;
        carry_out(&mut socket, number, guests_commands(number)).await;
        // One says goodbye, one just hangs up, and one is still there when they are removed.
        if number.is_multiple_of(3) {
            socket.stream.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).await.unwrap();
        }
        let lingers = (number % 3 == 2).then_some(socket);
        assert_eq!(layout.request(Method::DELETE, &member, None).await.status, 204);
        drop(lingers);

        carry_out(&mut self.regular, number, regulars_commands(number)).await;
        if number.is_multiple_of(40) {
            self.do_rare_things().await;
        }
    }

    /// What is rare: large reads, save points, and whole layouts that come and go.
    async fn do_rare_things(&self) {
        let copy = self.server.layout("copy", &self.server.at("demo").get("/document").await).await;
        let point = copy.create("/savepoints", json!({ "name": "Start" })).await;
        let restore = format!("/savepoints/{}/restore", point["id"].as_str().unwrap());
        copy.command(json!({ "type": "clear", "trains": true })).await;
        assert!(copy.request(Method::POST, &restore, None).await.status < 300);
        assert_eq!(copy.request(Method::DELETE, "", None).await.status, 204);
        self.layout.get("/history").await;
        self.layout.get("/track?geometry=true").await;
    }

    async fn sample(&self) -> [f64; 3] {
        let files = fs::read_dir(self.server.folder()).unwrap().map(Result::unwrap);
        let database = files.filter(|file| file.file_name() != "output").map(|file| file.metadata().unwrap().len());
        let open_files = fs::read_dir(format!("/proc/{}/fd", self.server.pid())).unwrap().count() as f64;
        [metric(&self.server, "process_resident_memory_bytes").await, open_files, database.sum::<u64>() as f64]
    }
}

fn guests_commands(visit: u32) -> Vec<Value> {
    let mut commands = Vec::new();
    for round in 0..LINES_PER_VISIT / 8 {
        let tree = json!({ "id": format!("tree-{visit:06}"), "kind": "tree", "position": [visit % 500, 0, 300] });
        let piece = format!("piece-{visit:06}");
        for speed in 10..16 {
            commands.push(json!({ "type": "throttle", "train": "a", "speed": speed + round }));
        }
        commands.extend([
            json!({ "type": "toggle", "switch": "t1.Switch" }),
            json!({ "type": "deltaEss", "train": "a", "deltaEss": 0.1 }),
            json!({ "type": "extend", "node": "main.B", "shape": "straight", "length": 5, "objId": piece }),
            json!({ "type": "undo" }),
            json!({ "type": "redo" }),
            json!({ "type": "removePiece", "piece": piece }),
            json!({ "type": "placeScenery", "scenery": tree }),
            json!({ "type": "undo" }),
            json!({ "type": "placeTrain", "train": train(&format!("wagon-{visit:06}-"), "branch", 50.0, 1) }),
            json!({ "type": "removeTrain", "train": format!("wagon-{visit:06}-") }),
        ]);
    }
    commands.push(json!({ "type": "point", "position": [1, 0, 1] }));
    commands.push(json!({ "type": "setArea", "area": [visit % 1_000, 0, 2_000, 1_000] }));
    commands.extend(visit.is_multiple_of(2).then(|| json!({ "type": "chat", "text": format!("Hello from {visit}") })));
    commands
}

fn regulars_commands(visit: u32) -> Vec<Value> {
    vec![
        json!({ "type": "throttle", "train": "b", "speed": 5 + visit % 20 }),
        json!({ "type": "extend", "node": "s1.A", "shape": "left", "objId": "stub" }),
        json!({ "type": "removePiece", "piece": "stub" }),
    ]
}

/// Sends them all, each with an id, and then expects each to be accepted.
async fn carry_out(socket: &mut Socket, visit: u32, commands: Vec<Value>) {
    for (index, command) in commands.iter().enumerate() {
        socket.send(with(command.clone(), json!({ "id": format!("{visit:06}-{index:03}") }))).await;
    }
    for command in &commands {
        let reply = socket.expect("reply").await;
        assert_eq!(reply["ok"], true, "{command}: {reply}");
    }
    socket.seen.clear();
}

fn median(samples: &[[f64; 3]], column: usize) -> f64 {
    let mut values: Vec<_> = samples.iter().map(|sample| sample[column]).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[tokio::test]
async fn visitors_leave_no_socket_open() {
    let mut club = Club::open().await;
    for visit in 0..12 {
        club.visit(visit).await;
    }
    eventually("only the regular and the watchers are left", async || {
        metric(&club.server, "highball_sockets").await == 3.0
    })
    .await;
    assert_eq!(club.layout.get("/present").await.as_array().unwrap().len(), 2);
}

#[tokio::test]
#[ignore = "it takes an hour"]
async fn nothing_grows_once_the_history_is_full() {
    let minutes: u32 = env::var("HIGHBALL_SOAK_MINUTES").map_or(60, |minutes| minutes.parse().unwrap());
    let visits = minutes * 60_000 / VISIT_INTERVAL.as_millis() as u32;
    assert!(visits >= 2 * VISITS_TO_FILL, "a soak needs half an hour or more");
    let (mut club, mut pace, mut samples) = (Club::open().await, interval(VISIT_INTERVAL), Vec::new());
    let started = Instant::now();
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    println!("visits  seconds  CPU seconds  memory MB  files  database MB");
    for visit in 1..=visits {
        pace.tick().await;
        club.visit(visit).await;
        if visit.is_multiple_of(VISITS_PER_SAMPLE) {
            let sample @ [memory, files, database] = club.sample().await;
            let (seconds, cpu) = (started.elapsed().as_secs(), metric(&club.server, "process_cpu_seconds_total").await);
            println!("{visit:6}  {seconds:7}  {cpu:11.1}  {:9.1}  {files:5}  {:11.1}", memory / 1e6, database / 1e6);
            samples.extend((visit > VISITS_TO_FILL).then_some(sample));
        }
    }

    assert_eq!(metric(&club.server, "highball_layout_reloads_total").await, 0.0);
    let third = samples.len() / 3;
    let [first, last] = [&samples[..third], &samples[samples.len() - third..]];
    for (column, (what, slack)) in [("memory", 1.05), ("open files", 1.1), ("database", 1.03)].into_iter().enumerate() {
        let (first, last) = (median(first, column), median(last, column));
        println!("{what}: {first} in the first third after the history was full, and {last} in the last");
        assert!(last <= first * slack, "{what} grew");
    }
}
