//! kill -9 at random moments, while members drive, build and upload. What was acknowledged is never lost, and what is sent
//! again is never done twice. `HIGHBALL_KILLS` says how many kills there are.

use std::{collections::BTreeSet, env, time::Duration};

use fastrand::Rng;
use futures_util::future::join_all;
use highball_tests::{
    ADMIN, Answer, Database, Layout, Received, Server, Socket, eventually,
    track::{End, Plan, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

const DRIVERS: usize = 4;
/// Where each train's first axle starts, in micrometres.
const START: u64 = 10_000_000;
/// Far too many pieces for one transaction.
const RINGS: usize = 150;

fn kills() -> u32 {
    env::var("HIGHBALL_KILLS").map_or(6, |kills| kills.parse().unwrap())
}

/// A member, and their commands, which are numbered from 0.
struct Sender {
    id: String,
    layout: Layout,
    /// The train that they push along; the builder has none.
    train: Option<String>,
    /// Commands that they have out at once. With more than one they use a socket.
    window: u64,
    sent: u64,
    acknowledged: u64,
}

/// In micrometres. They differ, so that a lost one and a doubled one cannot cancel out.
fn push(number: u64) -> u64 {
    1 + number * 7_919 % 997
}

impl Sender {
    /// The builder lays piece 0, 1, and so on, and lifts each once the next is laid. Doing either twice would be refused.
    fn command(&self, number: u64) -> Value {
        let (laid, z) = (number.div_ceil(2), -100 - number.div_ceil(2) as i64 % 10 * 10);
        let command = match &self.train {
            Some(train) => json!({ "type": "deltaEss", "train": train, "deltaEss": push(number) as f64 / 1e6 }),
            None if number > 0 && number.is_multiple_of(2) => {
                json!({ "type": "removePiece", "piece": format!("p{}", laid - 1) })
            }
            None => json!({ "type": "addPiece", "piece":
                { "objId": format!("p{laid}"), "type": "section", "vectorA": [0, 0, z], "vectorB": [9, 0, z] } }),
        };
        with(command, json!({ "id": number.to_string() }))
    }

    async fn send_until_killed(&mut self) {
        if self.window > 1 {
            self.send_on_socket().await
        } else {
            self.send_over_rest().await
        };
    }

    async fn send_over_rest(&mut self) -> Option<()> {
        loop {
            let request = self.layout.prepare(Method::POST, "/commands").json(&self.command(self.acknowledged));
            self.sent = self.acknowledged + 1;
            self.note(&Answer::try_to(request).await.ok()?.body)?;
        }
    }

    async fn send_on_socket(&mut self) -> Option<()> {
        let mut socket = Socket::try_to_open(&self.layout.socket_url()).await.ok()?;
        socket.try_to_send(json!({ "type": "hello", "token": self.layout.token, "frames": "none" })).await?;
        loop {
            while self.sent < self.acknowledged + self.window {
                self.sent += 1;
                socket.try_to_send(self.command(self.sent - 1)).await?;
            }
            match socket.receive().await {
                Received::Text(reply) if reply["type"] == "reply" => self.note(&reply)?,
                Received::Closed(_) => return None,
                _ => {}
            }
        }
    }

    /// A server that is too busy leaves the command in doubt, as a kill does.
    fn note(&mut self, reply: &Value) -> Option<()> {
        if is_busy(reply) {
            return None;
        }
        assert_eq!([&reply["ok"], &reply["id"]], [&json!(true), &json!(self.acknowledged.to_string())], "{reply}");
        self.acknowledged += 1;
        Some(())
    }

    /// Sends again all that is in doubt. Gives how many those were, and how many of them had been stored.
    async fn settle(&mut self) -> [u64; 2] {
        let history = format!("/history?limit=1&member={}", self.id);
        let history = request_until_not_busy(&self.layout, Method::GET, &history, None).await;
        // There is no entry if the kill came before the first commit.
        let stored = history["entries"][0]["action"]["id"].as_str().map_or(0, |id| id.parse::<u64>().unwrap() + 1);
        assert!(
            (self.acknowledged..=self.sent).contains(&stored),
            "{} were acknowledged, {stored} stored",
            self.acknowledged
        );
        let doubts = [self.sent - self.acknowledged, stored - self.acknowledged];
        while self.acknowledged < self.sent {
            let reply =
                request_until_not_busy(&self.layout, Method::POST, "/commands", Some(&self.command(self.acknowledged)))
                    .await;
            self.note(&reply);
        }
        doubts
    }

    async fn assert_each_was_done_once(&self) {
        let Some(train) = &self.train else {
            let document = request_until_not_busy(&self.layout, Method::GET, "/document", None).await;
            let laid = ids(&document["pieces"]).filter(|id| id.starts_with('p')).map(|id| id[1..].parse().unwrap());
            let expected = self.sent.saturating_sub(1) / 2..if self.sent == 0 { 0 } else { self.sent / 2 + 1 };
            return assert_eq!(laid.collect::<BTreeSet<u64>>(), expected.collect(), "after {} commands", self.sent);
        };
        let (expected, mut found) = (START + (0..self.sent).map(push).sum::<u64>(), 0);
        eventually("the train has gone as far as it was pushed", async || {
            let train = request_until_not_busy(&self.layout, Method::GET, &format!("/trains/{train}"), None).await;
            found = (train["vehicles"][0]["axles"][0]["ess"].as_f64().unwrap() * 1e6).round() as u64;
            found >= expected
        })
        .await;
        assert_eq!(found, expected, "{train} has gone too far");
    }
}

fn is_busy(reply: &Value) -> bool {
    reply["code"] == "unavailable" || reply["code"] == "rate_limited"
}

async fn request_until_not_busy(layout: &Layout, method: Method, route: &str, body: Option<&Value>) -> Value {
    let mut reply = Value::Null;
    eventually("the server has time", async || {
        reply = layout.request(method.clone(), route, body).await.body;
        !is_busy(&reply)
    })
    .await;
    reply
}

fn ids(things: &Value) -> impl Iterator<Item = &str> {
    things.as_array().unwrap().iter().map(|thing| thing["objId"].as_str().or(thing["id"].as_str()).unwrap())
}

/// Replaces a large layout with one version after another.
struct Uploader {
    layout: Layout,
    /// Its ids all start with `VERSION`.
    document: String,
    acknowledged: u64,
    is_in_doubt: bool,
}

impl Uploader {
    async fn new(server: &Server) -> Self {
        let (mut plan, mut trains) = (Plan::default(), Vec::new());
        for ring in 0..RINGS {
            let name = format!("VERSION-{ring}-");
            plan.ring(&name, &End::at(ring as f64 * 500.0, 0.0, 0.0), 150.0);
            trains.push(train(&name, &format!("{name}0"), 100.0, 2));
        }
        let document = plan.document(&trains).to_string();
        let layout = server.layout("large", &serde_json::from_str(&document.replace("VERSION", "0")).unwrap()).await;
        Self { layout, document, acknowledged: 0, is_in_doubt: false }
    }

    async fn upload(&mut self) {
        let next = self.document.replace("VERSION", &(self.acknowledged + 1).to_string());
        self.is_in_doubt = true;
        let answer = Answer::try_to(self.layout.prepare(Method::PUT, "?replace=true&paused=true").body(next)).await;
        if let Some(answer) = answer.ok().filter(|answer| !is_busy(&answer.body)) {
            assert_eq!(answer.status, 200, "{answer:?}");
            (self.acknowledged, self.is_in_doubt) = (self.acknowledged + 1, false);
        }
    }

    async fn assert_one_version_is_there_whole(&mut self) {
        let document = request_until_not_busy(&self.layout, Method::GET, "/document", None).await;
        let all = ids(&document["pieces"]).chain(ids(&document["trains"]));
        let versions: Vec<u64> = all.map(|id| id.split_once('-').unwrap().0.parse().unwrap()).collect();
        self.acknowledged += u64::from(self.is_in_doubt && versions.first() == Some(&(self.acknowledged + 1)));
        assert_eq!(versions, vec![self.acknowledged; 9 * RINGS]);
        self.is_in_doubt = false;
    }
}

async fn members(server: &Server) -> Vec<Sender> {
    let (mut plan, mut trains) = (Plan::default(), Vec::new());
    for line in 0..DRIVERS {
        plan.straight(&format!("line{line}"), &End::at(0.0, line as f64 * 10.0, 0.0), 20_000.0);
        trains.push(train(&format!("t{line}-"), &format!("line{line}"), 12.0, 1));
    }
    let layout = server.layout("lines", &plan.document(&trains)).await;
    layout.command(json!({ "type": "resume" })).await;
    let mut senders = Vec::new();
    for (index, window) in [1, 1, 3, 8, 2].into_iter().enumerate() {
        let (id, layout) = layout.member("Member", "builder").await;
        let train = (index < DRIVERS).then(|| format!("t{index}-"));
        senders.push(Sender { id, layout, train, window, sent: 0, acknowledged: 0 });
    }
    senders
}

#[tokio::test]
async fn nothing_is_lost_and_nothing_is_doubled() {
    let (kills, mut server, mut random) = (kills(), Server::start().await, Rng::new());
    let mut senders = members(&server).await;
    // Kills are spread over the time that the work takes on this machine.
    let started = Instant::now();
    let mut uploader = Uploader::new(&server).await;
    let upload_time = started.elapsed();
    let (mut while_starting, mut in_uploads, mut doubts) = (0, 0, [0, 0]);

    let mut killed = 0;
    while killed < kills {
        let (uploads, delay) = (random.bool(), upload_time.mul_f64(random.f64() * 2.0));
        tokio::join!(
            join_all(senders.iter_mut().map(Sender::send_until_killed)),
            join_all(uploads.then(|| uploader.upload())),
            async {
                sleep(delay).await;
                server.kill();
            }
        );
        (killed, in_uploads) = (killed + 1, in_uploads + u32::from(uploader.is_in_doubt));

        // While it recovers the database, loads the layouts, or sweeps up after the last kill.
        if killed % 4 == 1 && killed < kills {
            let delay = Duration::from_micros(random.u64(..60_000));
            let _ = timeout(delay, async { tokio::join!(server.start_again(), sleep(delay)) }).await;
            server.kill();
            (killed, while_starting) = (killed + 1, while_starting + 1);
        }

        server.start_again().await;
        for sender in &mut senders {
            let [in_doubt, stored] = sender.settle().await;
            doubts = [doubts[0] + in_doubt, doubts[1] + stored];
        }
        join_all(senders.iter().map(Sender::assert_each_was_done_once)).await;
        uploader.assert_one_version_is_there_whole().await;
    }

    let (commands, [in_doubt, stored]) = (senders.iter().map(|sender| sender.sent).sum::<u64>(), doubts);
    println!("{killed} kills: {while_starting} in the first 60 ms of a start, and {in_uploads} during an upload");
    println!("{commands} commands: {in_doubt} were sent again, of which {stored} had been stored");
    println!("{} uploads were stored", uploader.acknowledged);
    assert!(in_doubt > 0 && commands > in_doubt, "the kills did not interrupt any work");
    assert!(!server.output().contains("ERROR"));
}

/// The first start makes the tables and the examples.
#[tokio::test]
async fn a_first_start_that_is_killed_is_finished_by_the_next() {
    let layouts = async |server: &Server| {
        let list = Answer::to(server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN)).await.body;
        Vec::from_iter(list.as_array().unwrap().iter().map(|layout| [layout["id"].clone(), layout["pieces"].clone()]))
    };
    let started = Instant::now();
    let undisturbed = Server::launch(None, |command| command).await;
    let start_time = started.elapsed();
    for _ in 0..kills().min(100) {
        let folder = tempfile::tempdir().unwrap();
        let database = Database { url: format!("sqlite://{}", folder.path().join("highball.db").display()) };
        let start = || Server::launch(Some(database.clone()), |command| command);
        drop(timeout(start_time.mul_f64(fastrand::f64()), start()).await);
        assert_eq!(layouts(&start().await).await, layouts(&undisturbed).await);
    }
}
