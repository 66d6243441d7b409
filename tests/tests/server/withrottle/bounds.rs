//! Lines, rates, guesses, connections and backlogs.

use highball_protocol::limits;
use highball_tests::eventually;
use serde_json::json;
use tokio::{io::AsyncWriteExt, net::TcpSocket};

use super::{A, Club, Throttle, code, port};
use crate::metric;

#[tokio::test]
async fn lines_end_in_any_way_and_nonsense_is_passed_over() {
    let club = Club::start(&[]).await;
    let mut phone = club.throttle("Ann", "driver").await;
    phone.acquire(A).await;
    for part in [&b"\xff\xfe\0\rM\nM0\r\n\nM0A*<;>Vx\nPTA\nM0A*<"[..], b";>V6", b"3\r"] {
        phone.stream.write_all(part).await.unwrap();
    }
    assert_eq!(phone.settle().await, [""; 0]);
    assert_eq!(club.layout.train("a").await["throttle"], 15.0);
    phone.send("RC+<;>S7<;>name").await;
    phone.expect_alert("no decoders").await;

    phone.stream.write_all(&[b'N'; limits::THROTTLE_LINE_BYTES + 1]).await.unwrap();
    phone.expect_closing("512 bytes").await;
    club.comes_to("a", "throttle", json!(0.0)).await;
}

#[tokio::test]
async fn a_flood_is_cut_off_and_a_members_rates_hold() {
    let club = Club::start(&[]).await;
    let mut flood = club.connect().await;
    flood.send(&"\n".repeat(5 * limits::THROTTLE_LINES.burst as usize)).await;
    flood.expect_closing("lines a minute").await;

    let mut phone = club.throttle("Ann", "driver").await;
    phone.acquire(A).await;
    phone.act(&["F12 F02"; 40].join(" ")).await;
    phone.expect_alert("horns, lights and jumps").await;
    for number in 0..limits::HELD_ENGINES {
        phone.send(&format!("M1+L{number}<;>Eb1")).await;
    }
    while !phone.expect("HM").await.contains("32 engines at most") {}
}

#[tokio::test]
async fn guesses_are_bounded_for_a_connection_and_for_an_address() {
    let club = Club::start(&[]).await;
    let (mut paired, mut guesses) = (club.throttle("Ann", "driver").await, 0_u64..);
    let mut guess = || format!("N{:016}\n", guesses.next().unwrap());
    let mut guesser = club.connect().await;
    guesser.send(&String::from_iter((0..limits::WRONG_CODES).map(|_| guess()))).await;
    guesser.expect_closing("too many wrong").await;

    for attempts in 0.. {
        assert!(attempts < 2 * limits::THROTTLES_ADDRESS.requests.burst);
        let mut guesser = club.connect().await;
        guesser.send(&guess()).await;
        if guesser.expect("HM").await.contains("slow down") {
            break;
        }
    }
    paired.acquire(A).await;
}

#[tokio::test]
async fn an_address_has_only_so_many_connections() {
    let club = Club::start(&[]).await;
    let mut open = Vec::new();
    for _ in 0..limits::THROTTLES_ADDRESS.connections {
        open.push(club.connect().await);
    }
    club.connect().await.expect_closing("64 sockets").await;
    open.pop();
    eventually("there is room again", async || club.connect().await.line().await.unwrap() == "RL0").await;
}

#[tokio::test]
async fn a_throttle_that_does_not_read_is_dropped() {
    let club = Club::start(&[]).await;
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4_096).unwrap();
    let mut deaf = Throttle::over(socket.connect(([127, 0, 0, 1], port(&club.server)).into()).await.unwrap()).await;
    deaf.introduce(&code(&club.layout).await).await;
    for number in 0..limits::HELD_ENGINES {
        deaf.send(&format!("M0+L{number}<;>Ea1")).await;
    }
    // Each is answered with 14 KB, and they are too few to be a flood.
    deaf.act(&["qm"; 900].join(" ")).await;
    eventually("it is dropped", async || metric(&club.server, "highball_throttles").await == 0.0).await;
    let mut lines = 0;
    while deaf.line().await.is_some() {
        lines += 1;
    }
    assert!(lines < 900 * 29 * limits::HELD_ENGINES);
}
