//! A `highball-server` process on loopback, in a folder of its own.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
};

use reqwest::{Method, RequestBuilder, header::HeaderMap};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Database, Socket, eventually, program};

/// The administrator's token.
pub const ADMIN: &str = "administrator-of-the-tests";

/// Killed when dropped.
pub struct Server {
    /// Such as `http://127.0.0.1:41234`. It stays the same across restarts.
    pub url: String,
    /// The file in its folder, or a PostgreSQL database.
    pub store: Database,
    command: Command,
    process: Option<Child>,
    folder: TempDir,
    http: reqwest::Client,
}

/// An HTTP response. A body that is not JSON is a JSON string.
#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Value,
}

impl Server {
    /// With no layouts, and [`ADMIN`] as the administrator's token. It is on SQLite, unless `TEST_POSTGRES` is set.
    pub async fn start() -> Self {
        Self::start_with(|command| command.arg("--no-demo")).await
    }

    /// With the demo layout, unless `adjust` says otherwise.
    pub async fn start_with(adjust: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        Self::launch(Database::from_environment().await, adjust).await
    }

    /// With no layouts, for a test of the file itself.
    pub async fn start_on_sqlite() -> Self {
        Self::launch(None, |command| command.arg("--no-demo")).await
    }

    /// With no demo, on a database that other servers may share.
    pub async fn start_on(database: &Database) -> Self {
        Self::launch(Some(database.clone()), |command| command.arg("--no-demo")).await
    }

    /// Without a database, it is on a SQLite file in its folder.
    pub async fn launch(database: Option<Database>, adjust: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        #[allow(deprecated, reason = "reqwest needs a provider even for plain HTTP, and this is the one that is built")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let folder = tempfile::tempdir().unwrap();
        let mut command = Self::command_in(folder.path());
        command.envs(database.as_ref().map(|database| ("HIGHBALL_DATABASE", &database.url)));
        let in_folder = || Database { url: format!("sqlite://{}", folder.path().join("highball.db").display()) };
        let store = database.unwrap_or_else(in_folder);
        adjust(&mut command);
        let http = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap();
        let mut server = Self { url: String::new(), store, command, process: None, folder, http };
        server.start_again().await;
        server
    }

    /// A server that would use this folder's database and any free port.
    pub fn command_in(folder: &Path) -> Command {
        let mut command = Command::new(program("highball-server"));
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("HIGHBALL_")) {
            command.env_remove(name);
        }
        command.current_dir(folder).stdin(Stdio::null());
        command.env("HIGHBALL_ADMIN_TOKEN", ADMIN).env("HIGHBALL_LISTEN", "127.0.0.1:0");
        command
    }

    /// After [`Self::kill`] or [`Self::terminate`]: the same database, and the same port.
    pub async fn start_again(&mut self) {
        let before = self.output().len();
        let output = File::options().create(true).append(true).open(self.folder().join("output")).unwrap();
        self.process = Some(self.command.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap());
        eventually("the server is listening", async || {
            let exit = self.process.as_mut().unwrap().try_wait().unwrap();
            assert!(exit.is_none(), "the server ended:\n{}", self.output());
            self.output()[before..].contains("listening")
        })
        .await;
        let output = self.output();
        let address = output.rsplit_once("running at http://").unwrap().1.split_once(". ").unwrap().0;
        self.command.env("HIGHBALL_LISTEN", address);
        self.url = format!("http://{address}");
    }

    /// kill -9.
    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    /// kill -9, and start again.
    pub async fn restart(&mut self) {
        self.kill();
        self.start_again().await;
    }

    /// SIGTERM.
    pub async fn terminate(&mut self) -> ExitStatus {
        self.signal("TERM");
        let process = self.process.as_mut().unwrap();
        eventually("the server has ended", async || process.try_wait().unwrap().is_some()).await;
        self.process.take().unwrap().wait().unwrap()
    }

    /// Such as `STOP` or `CONT`.
    pub fn signal(&self, name: &str) {
        let signal = format!("kill -{name} {}", self.pid());
        assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().unwrap().id()
    }

    /// Such as `127.0.0.1:41234`.
    pub fn address(&self) -> &str {
        self.url.trim_start_matches("http://")
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The SQLite file.
    pub fn database(&self) -> PathBuf {
        self.folder().join("highball.db")
    }

    /// All that it has printed and logged.
    pub fn output(&self) -> String {
        fs::read_to_string(self.folder().join("output")).unwrap_or_default()
    }

    /// Searches the SQLite file, its backups and the log.
    pub fn assert_nowhere_on_disk(&self, secret: &str) {
        let backups = self.folder().join("backups").read_dir().into_iter().flatten();
        let all = self.folder().read_dir().unwrap().chain(backups).map(|entry| entry.unwrap().path());
        for file in all.filter(|path| path.is_file()) {
            let holds_it = String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(secret);
            assert!(!holds_it, "a secret is in {}", file.display());
        }
    }

    /// A request without a token; send it with [`Answer::to`].
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url))
    }

    /// Makes a paused layout.
    pub async fn layout(&self, id: &str, document: &Value) -> Layout {
        let layout = self.at(id);
        let answer = layout.request(Method::PUT, "?paused=true", Some(document)).await;
        assert_eq!(answer.status, 201, "{answer:?}");
        layout
    }

    /// A layout that may not exist, as the administrator.
    pub fn at(&self, id: &str) -> Layout {
        Layout { url: format!("{}/api/v1/layouts/{id}", self.url), token: ADMIN.to_owned(), http: self.http.clone() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("The server's output:\n{}", self.output());
        }
    }
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Self {
        Self::try_to(request).await.unwrap()
    }

    pub async fn try_to(request: RequestBuilder) -> reqwest::Result<Self> {
        let response = request.send().await?;
        let (status, headers, text) = (response.status().as_u16(), response.headers().clone(), response.text().await?);
        Ok(Self { status, headers, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) })
    }

    /// Asserts that this is a problem, and gives its status and code.
    #[track_caller]
    pub fn refusal(&self) -> (u16, &str) {
        assert_eq!(self.headers.get("content-type").unwrap(), "application/problem+json", "{self:?}");
        assert!(!self.body["detail"].as_str().unwrap().is_empty());
        (self.status, self.body["code"].as_str().unwrap())
    }
}

/// One layout's routes, as one member.
#[derive(Clone)]
pub struct Layout {
    pub url: String,
    pub token: String,
    http: reqwest::Client,
}

impl Layout {
    /// `route` follows the layout's own path.
    pub fn prepare(&self, method: Method, route: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{route}", self.url)).bearer_auth(&self.token)
    }

    pub async fn request(&self, method: Method, route: &str, body: Option<&Value>) -> Answer {
        Answer::to(self.prepare(method, route).body(body.map(Value::to_string).unwrap_or_default())).await
    }

    pub async fn get(&self, route: &str) -> Value {
        let answer = self.request(Method::GET, route, None).await;
        assert_eq!(answer.status, 200, "{answer:?}");
        answer.body
    }

    /// A POST that makes something.
    pub async fn create(&self, route: &str, body: Value) -> Value {
        let answer = self.request(Method::POST, route, Some(&body)).await;
        assert_eq!(answer.status, 201, "{answer:?}");
        answer.body
    }

    pub async fn attempt(&self, command: Value) -> Answer {
        self.request(Method::POST, "/commands", Some(&command)).await
    }

    pub async fn command(&self, command: Value) -> Value {
        let answer = self.attempt(command).await;
        assert_eq!(answer.status, 200, "{answer:?}");
        answer.body
    }

    pub async fn train(&self, id: &str) -> Value {
        self.get(&format!("/trains/{id}")).await
    }

    /// The ess of a train's first axle.
    pub async fn ess(&self, train: &str) -> f64 {
        self.train(train).await["vehicles"][0]["axles"][0]["ess"].as_f64().unwrap()
    }

    /// Adds a member, and gives their id and the layout as they see it.
    pub async fn member(&self, name: &str, role: &str) -> (String, Self) {
        let member = self.create("/members", json!({ "name": name, "role": role })).await;
        let [id, token] = ["id", "token"].map(|field| member[field].as_str().unwrap().to_owned());
        (id, Self { token, ..self.clone() })
    }

    pub fn socket_url(&self) -> String {
        format!("{}/ws", self.url.replacen("http", "ws", 1))
    }

    /// A socket that has said hello, and its welcome.
    pub async fn join(&self, frames: &str) -> (Socket, Value) {
        let mut socket = Socket::open(&self.socket_url()).await;
        socket.send(json!({ "type": "hello", "token": self.token, "frames": frames })).await;
        let welcome = socket.expect("welcome").await;
        (socket, welcome)
    }
}
