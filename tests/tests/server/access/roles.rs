//! Every route and every command, tried by every kind of caller. The tables in `roles/` say who may do what, and have to
//! cover all that the server describes.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use highball_tests::{ADMIN, Answer, Layout, Server, Socket};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{fetch, fork, golden, invite, tags};

const ROUTES: &str = include_str!("roles/routes.txt");
pub(crate) const COMMANDS: &str = include_str!("roles/commands.txt");

/// Those who belong on the layout, each of whom may do all that those before may.
const RANKS: [&str; 7] = ["visitor", "viewer", "driver", "dispatcher", "builder", "owner", "administrator"];
/// With no token, on a closed layout; with a token that was never given out; and the owner of another layout.
const OUTSIDERS: [&str; 3] = ["nobody", "impostor", "stranger"];

pub(crate) struct Row {
    least: &'static str,
    /// A refusal that has nothing to do with rights.
    excuse: Option<&'static str>,
    pub(crate) request: &'static str,
}

impl Row {
    fn excuses(&self, refusal: &Value) -> bool {
        self.excuse.is_some_and(|code| refusal["code"] == code)
    }
}

pub(crate) fn rows(table: &'static str) -> impl Iterator<Item = Row> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (who, request) = first_word(line);
        let (least, excuse) = who.split_once('|').map_or((who, None), |(least, excuse)| (least, Some(excuse)));
        assert!(RANKS.contains(&least) || ["anybody", "token"].contains(&least), "{line}");
        Row { least, excuse, request }
    })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Writes each `{name=value}` of a path as `part` says.
fn rewrite(path: &str, part: fn(&str, &str) -> String) -> String {
    let parameter = |segment: &str| {
        let (name, value) = segment.strip_prefix('{')?.strip_suffix('}')?.split_once('=')?;
        Some(part(name, value))
    };
    path.split('/').map(|segment| parameter(segment).unwrap_or(segment.to_owned())).collect::<Vec<_>>().join("/")
}

/// The path of each GET.
pub(crate) fn reads() -> impl Iterator<Item = String> {
    let paths = rows(ROUTES).map(|row| first_word(row.request)).filter(|&(method, _)| method == "GET");
    paths.map(|(_, path)| rewrite(path, |_, value| value.to_owned()))
}

/// A server of its own for one caller.
struct Trial {
    caller: &'static str,
    token: Option<String>,
    server: Server,
    layout: Layout,
    names: Vec<(&'static str, Value)>,
}

impl Trial {
    async fn new(caller: &'static str) -> Self {
        let server = Server::start().await;
        let layout = golden::layout(&server).await;
        layout.request(Method::PUT, "/access", Some(&json!({ "open": caller == "visitor" }))).await;
        let invitation = invite(&layout, json!({ "role": "viewer" })).await;
        let names = vec![
            ("{id}", json!("golden")),
            ("{member}", json!(layout.member("Other", "driver").await.0)),
            ("{leaver}", json!(layout.member("Leaver", "viewer").await.0)),
            ("{savepoint}", layout.create("/savepoints", json!({ "name": "Start" })).await["id"].take()),
            ("{invitation}", invitation["id"].clone()),
            ("{secret}", invitation["secret"].clone()),
        ];
        let token = match caller {
            "nobody" | "visitor" => None,
            "impostor" => Some("no-such-token".to_owned()),
            "stranger" => Some(fork(&server).await.member("Stranger", "owner").await.1.token),
            "administrator" => Some(ADMIN.to_owned()),
            role => Some(layout.member("Caller", role).await.1.token),
        };
        Self { caller, token, server, layout, names }
    }

    fn fill(&self, text: &str) -> String {
        self.names.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value.as_str().unwrap()))
    }

    fn is_known(&self) -> bool {
        self.token.is_some() && self.caller != "impostor"
    }

    fn may(&self, least: &str) -> bool {
        let rank = |who| RANKS.iter().position(|&rank| rank == who);
        least == "anybody" || if least == "token" { self.is_known() } else { rank(self.caller) >= rank(least) }
    }

    async fn send(&self, token: Option<&str>, method: &Method, path: &str, body: &str) -> Answer {
        let request = self.server.request(method.clone(), path).body(body.to_owned());
        Answer::to(token.into_iter().fold(request, |request, token| request.bearer_auth(token))).await
    }

    /// What the caller is refused, the administrator does. That shows the request to be sound, and later rows can rest on it.
    async fn try_request(&mut self, row: &Row, method: &str, path: &str, body: &str) {
        let (method, path, body) = (method.parse().unwrap(), self.fill(path), self.fill(body));
        let (path, what) = (rewrite(&path, |_, value| value.to_owned()), format!("{}: {}", self.caller, row.request));
        // A visitor is one only when reading a layout.
        let is_visiting = self.caller == "visitor" && method == Method::GET && path.contains("/layouts/golden");
        let may = self.may(row.least) && (row.least != "visitor" || self.is_known() || is_visiting);

        let mut answer = self.send(self.token.as_deref(), &method, &path, &body).await;
        if !may {
            let refusal = if self.is_known() || is_visiting { (403, "forbidden") } else { (401, "unauthorized") };
            assert_eq!((answer.status, answer.body["code"].as_str().unwrap_or_default()), refusal, "{what}");
            answer = self.send(Some(ADMIN), &method, &path, &body).await;
        }
        assert!(answer.status < 300 || row.excuses(&answer.body), "{what}: {answer:?}");
        if path == "/api/v1/me/token" && answer.status == 200 {
            self.token = answer.body["token"].as_str().map(str::to_owned);
        }
    }

    async fn hello(&self) -> Socket {
        let mut socket = Socket::open(&self.layout.socket_url()).await;
        socket
            .send(json!({ "type": "hello", "token": self.token.clone().unwrap_or_default(), "frames": "none" }))
            .await;
        socket
    }
}

async fn for_every_caller(work: impl AsyncFn(Trial)) {
    join_all(OUTSIDERS.into_iter().chain(RANKS).map(async |caller| work(Trial::new(caller).await).await)).await;
}

#[tokio::test]
async fn the_tables_have_every_route_and_every_command() {
    let api = fetch(&Server::start().await, "/openapi.json").await;
    let described = api["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    let described: BTreeSet<_> = described.chain(tags(&api["components"]["schemas"]["Command"])).collect();

    let routes = rows(ROUTES).map(|row| {
        let (method, rest) = first_word(row.request);
        let path = first_word(rest).0.split('?').next().unwrap();
        format!("{method} {}", rewrite(path, |name, _| format!("{{{name}}}")))
    });
    let commands = rows(COMMANDS).map(|row| serde_json::from_str::<Value>(row.request).unwrap());
    let listed = routes.chain(commands.map(|command| command["type"].as_str().unwrap().to_owned())).collect();
    let odd: Vec<_> = described.symmetric_difference(&listed).collect();
    assert!(odd.is_empty(), "the tables in tests/tests/server/access/roles/ and the server differ in {odd:#?}");
}

#[tokio::test]
async fn every_route_admits_just_those_whom_it_should() {
    for_every_caller(async |mut trial| {
        for row in rows(ROUTES) {
            let (method, rest) = first_word(row.request);
            let (path, body) = first_word(rest);
            trial.try_request(&row, method, path, body).await;
        }
    })
    .await;
}

#[tokio::test]
async fn every_command_over_rest_admits_just_those_whom_it_should() {
    for_every_caller(async |mut trial| {
        for row in rows(COMMANDS) {
            trial.try_request(&row, "POST", "/api/v1/layouts/{id}/commands", row.request).await;
        }
    })
    .await;
}

#[tokio::test]
async fn every_command_over_a_socket_admits_just_those_whom_it_should() {
    for_every_caller(async |trial| {
        let mut socket = trial.hello().await;
        if OUTSIDERS.contains(&trial.caller) {
            let code = if trial.is_known() { "forbidden" } else { "unauthorized" };
            return assert_eq!(socket.closing().await, (Some(1008), Some(code)), "{}", trial.caller);
        }
        for row in rows(COMMANDS) {
            let command: Value = serde_json::from_str(&trial.fill(row.request)).unwrap();
            let reply = socket.command(command.clone()).await;
            if trial.may(row.least) {
                assert!(reply["ok"] == true || row.excuses(&reply), "{}: {command}: {reply}", trial.caller);
            } else {
                assert_eq!(reply["code"], "forbidden", "{}: {command}", trial.caller);
                let answer = trial.layout.attempt(command).await;
                assert!(answer.status == 200 || row.excuses(&answer.body), "{answer:?}");
            }
        }
    })
    .await;
}
