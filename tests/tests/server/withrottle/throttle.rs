//! A scripted throttle.

use highball_tests::PATIENCE;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    time::timeout,
};

pub(super) struct Throttle {
    pub(super) stream: BufReader<TcpStream>,
    name: String,
}

impl Throttle {
    /// Neither app goes on unless the server speaks first, and gives its version.
    pub(super) async fn connect(port: u16) -> Self {
        Self::over(TcpStream::connect(("127.0.0.1", port)).await.unwrap()).await
    }

    pub(super) async fn over(stream: TcpStream) -> Self {
        let mut throttle = Self { stream: BufReader::new(stream), name: String::new() };
        assert_eq!(throttle.line().await.unwrap(), "VN2.0");
        throttle
    }

    pub(super) async fn send(&mut self, lines: &str) {
        self.stream.write_all(format!("{lines}\n").as_bytes()).await.unwrap();
    }

    /// Nothing once the connection has ended.
    pub(super) async fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        timeout(PATIENCE, self.stream.read_line(&mut line)).await.expect("the server sent nothing").ok()?;
        line.strip_suffix('\n').map(str::to_owned)
    }

    /// The lines up to and with the next that starts so.
    pub(super) async fn until(&mut self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while lines.last().is_none_or(|line| !line.starts_with(start)) {
            lines.push(self.line().await.unwrap_or_else(|| panic!("closed before {start}: {lines:?}")));
        }
        lines
    }

    pub(super) async fn expect(&mut self, start: &str) -> String {
        self.until(start).await.pop().unwrap()
    }

    pub(super) async fn expect_alert(&mut self, words: &str) {
        let alert = self.expect("HM").await;
        assert!(alert.contains(words), "{alert}");
    }

    /// Reads to the end, where the last line has to be this alert.
    pub(super) async fn expect_closing(mut self, words: &str) {
        let mut last = String::new();
        while let Some(line) = self.line().await {
            last = line;
        }
        assert!(last.starts_with("HM") && last.contains(words), "{last}");
    }

    /// As both apps do. Gives the heartbeat's seconds.
    pub(super) async fn introduce(&mut self, name: &str) -> u64 {
        self.name = name.to_owned();
        self.send(&format!("N{name}\nHU314159")).await;
        self.expect("*").await[1..].parse().unwrap()
    }

    /// Engine Driver's heartbeat while it has no engine. Gives all that came before the answer.
    pub(super) async fn beat(&mut self) -> Vec<String> {
        self.send(&format!("N{}", self.name)).await;
        let mut lines = self.until("*").await;
        lines.pop();
        lines
    }

    /// As Engine Driver does, on its first throttle. Gives the reply.
    pub(super) async fn acquire(&mut self, key: &str) -> Vec<String> {
        self.send(&format!("M0+{key}<;>{key}\n*+")).await;
        let mut lines = vec![self.expect(&format!("M0+{key}")).await];
        lines.extend(self.until(&format!("M0A{key}<;>s")).await);
        lines
    }

    /// Actions for all the engines of that throttle, separated by spaces.
    pub(super) async fn act(&mut self, actions: &str) {
        self.send(&Vec::from_iter(actions.split(' ').map(|action| format!("M0A*<;>{action}"))).join("\n")).await;
    }

    /// Waits until the layout has answered all that was sent, and gives what was said meanwhile. Replies keep their order,
    /// and that to a turnout which does not exist is an alert.
    pub(super) async fn settle(&mut self) -> Vec<String> {
        self.send("PTACmark").await;
        let mut lines = Vec::new();
        loop {
            match self.line().await.unwrap() {
                line if line.starts_with("HM") && line.contains("\"mark\"") => return lines,
                line => lines.push(line),
            }
        }
    }
}
