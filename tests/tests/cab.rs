//! `highball drive` in a real pseudo-terminal, read back as a person would see it.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{
    io::{Read, Write},
    num::NonZeroU16,
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use highball_tests::{
    Layout, Server, assert_near, eventually, program,
    track::{End, Plan, train},
};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use reqwest::Method;
use serde_json::{Value, json};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const PAGE_UP: &str = "\x1b[5~";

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
        let cab = Self { child, keyboard: pair.master.take_writer().unwrap(), pty: pair.master, glass };
        eventually("the map is drawn", async || cab.text().contains(is_braille) && cab.text().contains("q quit")).await;
        cab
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

#[tokio::test]
async fn a_newcomer_throws_the_switch_ahead_and_drives_to_the_end_of_the_branch() {
    let (server, layout, ann) = club(Plan::fork(), &[train("goods", "s1", 80.0, 2)]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    for words in ["Ann (driver)", "goods is free", "▶", "t1 in 20 m", "t1 straight"] {
        cab.shows(words).await;
    }
    assert_eq!(cab.topmost_track(), Some(vt100::Color::Idx(8)), "the branch is dim");

    cab.press("n");
    cab.shows("t1 is set to curve.").await;
    eventually("the branch is the route", async || cab.topmost_track() == Some(vt100::Color::Idx(2))).await;

    cab.press("9");
    cab.shows("Blocked: branch.B is the end of the track").await;
    assert_near(layout.ess("goods").await, 98.0, 1e-5);
    cab.press(" r");
    cab.shows("backwards").await;
    cab.shows("t1 in 76 m").await;
    cab.press(",");
    eventually("the nudge is done", async || (layout.ess("goods").await - 97.0).abs() < 1e-5).await;

    cab.press("q");
    assert_eq!(cab.end().await, 0);
    becomes(&layout, "goods", "driver", Value::Null).await;
}

#[tokio::test]
async fn the_throttle_keys_add_up_however_fast_they_come() {
    let (server, layout, ann) = club(Plan::circle(200.0), &[train("goods", "r0", 80.0, 2)]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    for (keys, speed) in [([PAGE_UP, UP, UP, DOWN].concat(), 9.0), ("r".into(), -9.0), (DOWN.repeat(9), 0.0)] {
        cab.press(&keys);
        becomes(&layout, "goods", "throttle", json!(speed)).await;
    }

    cab.press(&[&UP.repeat(12), " ", UP, UP, "g"].concat());
    cab.shows("You have given goods up").await;
    cab.press("\x03");
    assert_eq!(cab.end().await, 0);
    let goods = layout.train("goods").await;
    assert_eq!((&goods["throttle"], &goods["driver"]), (&json!(-3.0), &Value::Null));
}

#[tokio::test]
async fn two_people_share_a_layout_through_a_crash() {
    let mut plan = Plan::fork();
    plan.ring("r", &End::at(0.0, 200.0, 0.0), 60.0);
    let (mut server, layout, ann) = club(plan, &[train("express", "r0", 30.0, 2), train("goods", "r4", 30.0, 2)]).await;
    let (_, bob) = layout.member("Bob", "driver").await;
    let (mut one, mut two) = (Cab::open(&server, &ann, &[]).await, Cab::open(&server, &bob, &[]).await);

    one.press("1");
    two.shows("Ann is driving express. Tab picks").await;
    two.press("5");
    two.shows("Refused: Ann is driving express").await;
    two.press("\t1/t1\r\r");
    one.shows("Bob").await;
    one.shows("t1 curve").await;
    two.shows("t1 is set to curve.").await;

    server.kill();
    one.shows("Connection lost").await;
    two.shows("OFFLINE").await;
    server.start_again().await;
    for cab in [&one, &two] {
        cab.shows("Connected again.").await;
        cab.shows("t1 curve").await;
    }
    two.press("2");
    becomes(&layout, "goods", "throttle", json!(6.0)).await;
    assert_eq!(layout.train("express").await["throttle"], 0.0);
}

#[tokio::test]
async fn a_click_throws_a_switch_unless_a_train_stands_on_it() {
    let (server, layout, ann) = club(Plan::fork(), &[train("a", "s1", 30.0, 1), train("goods", "s1", 95.0, 2)]).await;
    let mut cab = Cab::open(&server, &ann, &["--train", "goods"]).await;
    cab.shows("t1 in 5 m").await;
    let (column, row) = cab.find("t1");
    cab.press(&format!("\x1b[<0;{};{}M", column + 1, row + 1));
    cab.shows("t1 is set to curve.").await;

    cab.press(">");
    eventually("goods is on t1", async || layout.get("/switches/t1.Switch").await["heldBy"] == "goods").await;
    cab.press("\r");
    cab.shows("Refused: goods is standing on t1").await;
}

#[tokio::test]
async fn the_map_follows_the_view_keys_the_window_and_a_replaced_layout() {
    let (server, layout, ann) = club(Plan::line(3000.0), &[train("goods", "s1", 80.0, 2)]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    cab.press("f");
    eventually("the map is centred ahead of the train", async || {
        cab.text().contains('▶') && cab.find("▶").0.abs_diff(24) < 3
    })
    .await;
    cab.press("ddddd");
    eventually("the train is out of sight", async || !cab.text().contains('▶')).await;
    cab.press("z?");
    cab.shows("Give the train up").await;
    cab.press("x");

    cab.resize(12, 3);
    cab.shows("The cab").await;
    cab.resize(160, 50);
    layout.request(Method::PUT, "?replace=true", Some(&Plan::fork().document(&[]))).await;
    cab.shows("t1 straight").await;
    cab.shows("No trains").await;
}

#[tokio::test]
async fn a_still_layout_is_not_redrawn() {
    let (server, _, ann) = club(Plan::fork(), &[train("goods", "s1", 80.0, 2)]).await;
    let cab = Cab::open(&server, &ann, &[]).await;
    eventually("nothing is written for a second", async || {
        let before = cab.glass.lock().unwrap().bytes;
        tokio::time::sleep(Duration::from_secs(1)).await;
        cab.glass.lock().unwrap().bytes == before
    })
    .await;
}

#[tokio::test]
async fn the_terminal_is_restored_after_a_signal_and_after_an_error() {
    let (server, layout, ann) = club(Plan::fork(), &[]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    let signal = format!("kill -TERM {}", cab.child.process_id().unwrap());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(cab.end().await, 0);

    let mut cab = Cab::open(&server, &ann, &[]).await;
    layout.request(Method::DELETE, "", None).await;
    assert_eq!(cab.end().await, 1);
    cab.shows("error: ").await;
}
