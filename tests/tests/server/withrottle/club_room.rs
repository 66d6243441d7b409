//! `--club-room`. On loopback nothing is announced, so only the last test sends any mDNS.

use std::process::Command;

use highball_tests::{PATIENCE, Server, eventually};
use mdns_sd::{ServiceDaemon, ServiceEvent};
use reqwest::Method;
use serde_json::json;
use tokio::net::TcpSocket;

use super::{A, Club, Throttle, code, document, port};

const OPEN: [&str; 2] = ["--club-room", "fork"];

impl Club {
    async fn join_room(&self, name: &str) -> Throttle {
        let mut throttle = self.connect().await;
        throttle.introduce(name).await;
        throttle.expect("RL2").await;
        throttle
    }
}

#[tokio::test]
async fn each_throttle_in_the_room_is_a_driver_until_it_is_banned() {
    let club = Club::start(&OPEN).await;
    let (mut first, mut second) = (club.join_room("Ann's phone").await, club.join_room("Administrator").await);
    first.acquire(A).await;
    second.send("M0+S7<;>S7").await;
    second.expect("M0SS7").await;
    let mut again = club.join_room("Ann's phone").await;
    again.acquire(A).await;
    let members = club.layout.get("/members").await;
    let listed = Vec::from_iter(members.as_array().unwrap().iter().map(|it| [&it["name"], &it["role"]]));
    assert_eq!(listed, [["Administrator 2", "driver"], ["Ann's phone", "driver"]]);

    // Anybody can give that name, so a higher role does not reach the throttle.
    let (id, promotion) = (members[1]["id"].as_str().unwrap(), json!({ "role": "owner" }));
    club.layout.request(Method::PATCH, &format!("/members/{id}"), Some(&promotion)).await;
    again.send("PPA1").await;
    again.expect_alert("yours is driver").await;

    club.layout.create("/bans", json!({ "member": id })).await;
    again.expect_closing("no longer a member").await;
    let mut banned = club.connect().await;
    banned.introduce("Ann's phone").await;
    banned.expect_closing("banned").await;
}

#[tokio::test]
async fn a_code_is_never_a_name_and_takes_a_throttle_over() {
    let club = Club::start(&OPEN).await;
    let (code, mut phone) = (code(&club.layout.member("Ann", "dispatcher").await.1).await, club.connect().await);
    phone.introduce(&format!("Phone {}", &code[..17])).await;
    phone.expect_alert("code is wrong").await;
    assert_eq!(club.layout.get("/members").await.as_array().unwrap().len(), 1);

    phone.introduce("\u{202e}").await;
    assert_eq!(phone.expect("Hm").await, "HmYou are Throttle on fork");
    phone.acquire(A).await;
    phone.introduce(&code).await;
    assert_eq!(phone.until("Hm").await, ["M0-S7<;>", "HmYou are Ann on fork"]);
    club.comes_to("a", "driver", json!(null)).await;
    phone.settle().await;
    phone.acquire(A).await;
}

#[tokio::test]
async fn what_comes_from_a_proxy_or_a_web_page_is_not_in_the_room() {
    let club = Club::start(&[&OPEN[..], &["--trusted-proxy", "127.0.0.1"]].concat()).await;
    let mut proxied = club.connect().await;
    proxied.introduce("Phone").await;
    assert!(proxied.expect("Hm").await.contains("pairing code"));

    let club = Club::start(&OPEN).await;
    let mut page = club.connect().await;
    page.send("POST / HTTP/1.1\r\nHost: club\r\n\r\nNPage\nPTATt1.Switch").await;
    page.expect_closing("not for browsers").await;
    assert_eq!(club.layout.get("/members").await, json!([]));
}

#[tokio::test]
#[ignore = "it needs an empty network of its own: `unshare -rn tests/run by_mdns -- --ignored`"]
async fn the_room_is_found_by_mdns_and_closed_to_other_networks() {
    let ip = |line: &str| {
        let output = Command::new("ip").args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    assert!(ip("-o address").is_empty(), "this is not an empty network namespace");
    for line in [
        "link add room type veth peer name world",
        "address add 192.168.77.1/24 dev room",
        "address add 192.0.2.1/24 dev world",
        "link set lo up",
        "link set room up",
        "link set world up",
    ] {
        ip(line);
    }
    let mut server = Server::launch(None, |it| it.arg("--no-demo").args(OPEN)).await;
    server.layout("fork", &document()).await;
    let finder = ServiceDaemon::new().unwrap();
    let events = finder.browse("_withrottle._tcp.local.").unwrap();
    let found = loop {
        if let ServiceEvent::ServiceResolved(found) = events.recv_timeout(PATIENCE).unwrap() {
            break found;
        }
    };
    let addresses = Vec::from_iter(found.addresses.iter().map(|it| it.to_ip_addr().to_string()));
    assert_eq!((&*found.fullname, found.port), ("Highball fork._withrottle._tcp.local.", 12_090));
    assert_eq!(addresses, ["192.168.77.1"]);

    for (from, words) in [([192, 168, 77, 1], "You are Phone"), ([192, 0, 2, 1], "pairing code")] {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind((from, 0).into()).unwrap();
        let mut phone = Throttle::over(socket.connect((from, port(&server)).into()).await.unwrap()).await;
        phone.introduce("Phone").await;
        assert!(phone.expect("Hm").await.contains(words));
    }
    server.terminate().await;
    eventually("it is withdrawn", async || events.try_iter().any(|it| matches!(it, ServiceEvent::ServiceRemoved(..))))
        .await;
}
