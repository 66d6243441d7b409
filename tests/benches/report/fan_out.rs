//! The server's CPU time for each frame delivered, beside a bare loop that writes as many bytes to as many sockets.
//! Linux only, since it reads the scheduler's clocks.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use highball_tests::{
    Layout, Server,
    track::{Plan, train, with},
};
use serde_json::json;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::process::{self, thread_seconds};

const CLIENTS: usize = 1_000;
const ROUNDS: usize = 7;
const TICK: Duration = Duration::from_micros(33_333);
const TICKS_PER_ROUND: u32 = 60;
/// A bincode frame of one train with 40 axles, and its WebSocket header.
const FRAME_BYTES: usize = 4 + 17 + 48 + 40 * 48;

/// Gives the number of frames read. It polls: on loopback a writer would pay for waking a reader that waits.
pub(crate) fn read_frames(clients: &[TcpStream], ticks: u32) -> f64 {
    let (end, mut buffer, mut bytes) = (Instant::now() + TICK * ticks, vec![0; 1 << 18], 0);
    while Instant::now() < end {
        bytes += clients.iter().map(|mut client| client.read(&mut buffer).unwrap_or(0)).sum::<usize>();
        thread::sleep(Duration::from_millis(5));
    }
    bytes as f64 / FRAME_BYTES as f64
}

/// A viewer that is only read from.
pub(crate) fn join(server: &Server, layout: &Layout, frames: &str) -> TcpStream {
    let stream = TcpStream::connect(server.address()).unwrap();
    let (mut socket, _) = tungstenite::client(layout.socket_url().as_str(), stream).unwrap();
    socket
        .send(Message::text(json!({ "type": "hello", "token": layout.token, "frames": frames }).to_string()))
        .unwrap();
    socket.get_ref().set_nonblocking(true).unwrap();
    socket.into_inner()
}

fn highball(server: &Server) -> f64 {
    let ring = server.at("ring");
    let clients: Vec<_> = (0..CLIENTS).map(|_| join(server, &ring, "bincode")).collect();
    read_frames(&clients, 15);
    let before = process::seconds(server.pid());
    let frames = read_frames(&clients, TICKS_PER_ROUND);
    assert!(frames > 0.9 * (CLIENTS as f64) * f64::from(TICKS_PER_ROUND), "only {frames} frames were delivered");
    (process::seconds(server.pid()) - before) / frames
}

fn bare_loop() -> f64 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let pair = |_| {
        let (client, sender) =
            (TcpStream::connect(listener.local_addr().unwrap()).unwrap(), listener.accept().unwrap().0);
        client.set_nonblocking(true).and(sender.set_nodelay(true)).unwrap();
        (client, sender)
    };
    let (clients, senders): (Vec<_>, Vec<_>) = (0..CLIENTS).map(pair).unzip();
    let writer = thread::spawn(move || {
        let (start, own_clock) = (Instant::now(), || thread_seconds(Path::new("/proc/thread-self")));
        let tick = |number: u32| {
            senders.iter().for_each(|mut sender| sender.write_all(&[0; FRAME_BYTES]).unwrap());
            thread::sleep((start + TICK * (number + 1)).saturating_duration_since(Instant::now()));
        };
        (0..15).for_each(tick);
        let before = own_clock();
        (15..15 + TICKS_PER_ROUND).for_each(tick);
        own_clock() - before
    });
    read_frames(&clients, TICKS_PER_ROUND + 20);
    writer.join().unwrap() / (CLIENTS as f64 * f64::from(TICKS_PER_ROUND))
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Microseconds for Highball and for the bare loop, and their ratio within a round: each the median of the rounds.
pub(crate) async fn measure() -> [f64; 3] {
    let server = Server::start().await;
    let running = with(train("a", "r0", 30.0, 20), json!({ "throttle": 20 }));
    server.layout("ring", &Plan::circle(200.0).document(&[running])).await.command(json!({ "type": "resume" })).await;

    let rounds: Vec<_> = (0..ROUNDS).map(|_| (highball(&server), bare_loop())).collect();
    let of_rounds = |figure: fn(&(f64, f64)) -> f64| median(rounds.iter().map(figure));
    [of_rounds(|round| round.0 * 1e6), of_rounds(|round| round.1 * 1e6), of_rounds(|round| round.0 / round.1)]
}
