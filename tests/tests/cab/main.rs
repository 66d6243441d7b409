//! `highball drive` in a real pseudo-terminal, read back as a person would see it.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod areas;
mod building;
mod driving;
mod plans;
mod roads;
mod shunting;
mod signalling;

use std::{
    io::{Read, Write},
    num::NonZeroU16,
    sync::{Arc, Mutex},
    thread,
};

use highball_tests::{Layout, Server, eventually, program, track::Plan};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use serde_json::{Value, json};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

/// What the program has written.
struct Glass {
    parser: vt100::Parser,
    bytes: usize,
}

struct Cab {
    child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    glass: Arc<Mutex<Glass>>,
}

impl Cab {
    /// Opens the layout `club` at 80 by 24, and waits for the map.
    async fn open(server: &Server, member: &Layout, options: &[&str]) -> Self {
        let cab = Self::start(server, member, options);
        eventually("the map is drawn", async || cab.text().contains(is_braille) && cab.text().contains("q quit")).await;
        cab
    }

    fn start(server: &Server, member: &Layout, options: &[&str]) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(program("highball"));
        command.env_clear();
        command.cwd(server.folder());
        command.args(["--server", &server.url, "--token", &member.token, "drive", "club"].iter().chain(options));
        let child = pair.slave.spawn_command(command).unwrap();

        let parser = vt100::Parser::new(NonZeroU16::new(24).unwrap(), NonZeroU16::new(80).unwrap(), 0);
        let glass = Arc::new(Mutex::new(Glass { parser, bytes: 0 }));
        let (mut output, written) = (pair.master.try_clone_reader().unwrap(), glass.clone());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                let mut glass = written.lock().unwrap();
                glass.parser.process(&buffer[..length]);
                glass.bytes += length;
            }
        });
        Self { child, keyboard: pair.master.take_writer().unwrap(), pty: pair.master, glass }
    }

    fn screen(&self) -> vt100::Screen {
        self.glass.lock().unwrap().parser.screen().clone()
    }

    fn text(&self) -> String {
        self.screen().contents()
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn click(&mut self, column: usize, row: usize) {
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1));
    }

    async fn shows(&self, words: &str) {
        eventually(&format!("the screen shows {words:?}"), async || self.text().contains(words)).await;
    }

    /// The column and row where these words first are, from 0.
    fn find(&self, words: &str) -> (usize, usize) {
        let place = |(row, line): (usize, &str)| Some((line[..line.find(words)?].chars().count(), row));
        self.text().lines().enumerate().find_map(place).unwrap()
    }

    /// The colour of the track nearest to the top of the map.
    fn topmost_track(&self) -> Option<vt100::Color> {
        let screen = self.screen();
        let mut cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        cells.find_map(|(row, column)| {
            Some(screen.cell(row, column).filter(|cell| cell.contents().contains(is_braille))?.fgcolor())
        })
    }

    fn resize(&self, cols: u16, rows: u16) {
        let [height, width] = [rows, cols].map(|size| NonZeroU16::new(size).unwrap());
        self.glass.lock().unwrap().parser.screen_mut().set_size(height, width);
        self.pty.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    /// Checks that the terminal was given back, and returns the exit code.
    async fn end(&mut self) -> u32 {
        eventually("the cab has ended", async || self.child.try_wait().unwrap().is_some()).await;
        eventually("the screen is restored", async || {
            let screen = self.screen();
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            !screen.alternate_screen() && !screen.hide_cursor() && !has_mouse
        })
        .await;
        let modes = format!("{:?}", self.pty.get_termios().unwrap().local_flags);
        assert!(modes.contains("ICANON"), "{modes}");
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Cab {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("The screen:\n{}", self.text());
        }
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

fn is_braille(character: char) -> bool {
    ('\u{2801}'..='\u{28ff}').contains(&character)
}

/// A running layout, as the administrator and as the driver Ann.
async fn club(plan: Plan, trains: &[Value]) -> (Server, Layout, Layout) {
    let server = Server::start().await;
    let layout = server.layout("club", &plan.document(trains)).await;
    layout.command(json!({ "type": "resume" })).await;
    let (_, ann) = layout.member("Ann", "driver").await;
    (server, layout, ann)
}

async fn becomes(layout: &Layout, train: &str, field: &str, value: Value) {
    eventually(&format!("{field} of {train} is {value}"), async || layout.train(train).await[field] == value).await;
}
