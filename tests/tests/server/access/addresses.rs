//! Bans and limits that go by address. The tests stand in for a proxy, to come from many.

use futures_util::future::join_all;
use highball_protocol::limits;
use highball_tests::{Answer, Layout, Server, Socket};
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use crate::{acceptance, circle, fork, invite, toggle};

const TROUBLE: &str = "198.51.100.7";
const ELSEWHERE: &str = "203.0.113.9";

async fn behind_a_proxy() -> Server {
    Server::start_with(|command| command.args(["--no-demo", "--trusted-proxy", "127.0.0.1"])).await
}

async fn from(address: &str, request: RequestBuilder) -> Answer {
    Answer::to(request.header("x-forwarded-for", address)).await
}

async fn chat(address: &str, member: &Layout) -> u16 {
    from(address, member.prepare(Method::POST, "/commands").json(&json!({ "type": "chat", "text": "hello" })))
        .await
        .status
}

#[tokio::test]
async fn a_banned_guest_is_out_at_once_and_finds_no_way_back_until_the_ban_is_lifted() {
    let mut server = behind_a_proxy().await;
    let layout = fork(&server).await;
    layout.request(Method::PUT, "/access", Some(&json!({ "open": true }))).await;
    let [used, other] =
        [invite(&layout, json!({ "role": "driver" })).await, invite(&layout, json!({ "role": "driver" })).await];
    let joined = from(TROUBLE, acceptance(&server, &used["secret"], "Trouble")).await.body;
    let (_, housemate) = layout.member("Housemate", "driver").await;
    server.restart().await;
    let mut guest = layout.clone();
    guest.token = joined["token"].as_str().unwrap().to_owned();
    let (mut socket, _) = guest.join("none").await;
    chat("2001:db8::1", &guest).await;

    let ban = layout.create("/bans", json!({ "member": joined["id"], "reason": "Threw every turnout" })).await;
    assert_eq!(socket.closing().await, (Some(1008), Some("unauthorized")));
    assert_eq!(ban["addresses"], 2, "but not the owner's own, from which the socket came");
    server.restart().await;
    assert_eq!(layout.get("/bans").await, json!([ban]));
    assert_eq!(guest.attempt(toggle()).await.status, 401);
    assert_eq!(
        from(ELSEWHERE, acceptance(&server, &used["secret"], "Again")).await.refusal(),
        (404, "unknown_invitation")
    );
    for address in [TROUBLE, "2001:db8::2", &format!("{ELSEWHERE}, {TROUBLE}")] {
        assert_eq!(from(address, acceptance(&server, &other["secret"], "Again")).await.refusal(), (403, "banned"));
        assert_eq!(
            from(address, server.request(Method::GET, "/api/v1/layouts/fork/state")).await.refusal(),
            (403, "banned")
        );
    }
    assert_eq!(chat(TROUBLE, &housemate).await, 200);
    assert_eq!(from(ELSEWHERE, acceptance(&server, &other["secret"], "Newcomer")).await.status, 201);

    layout.request(Method::DELETE, &format!("/bans/{}", joined["id"].as_str().unwrap()), None).await;
    assert_eq!(from(TROUBLE, acceptance(&server, &other["secret"], "Sorry")).await.status, 201);
}

#[tokio::test]
async fn chat_is_limited_for_each_member_and_for_each_address_of_each_layout() {
    let server = behind_a_proxy().await;
    let (layout, neighbours) = (fork(&server).await, circle(&server).await);
    let members = join_all((0..20).map(async |number| layout.member(&number.to_string(), "driver").await.1)).await;
    let said = async |member| {
        join_all((0..40).map(|_| chat(TROUBLE, member))).await.iter().filter(|&&status| status == 200).count()
    };
    assert!((limits::MEMBER.chat.burst as usize..20).contains(&said(&members[0]).await));
    members[0].command(toggle()).await;

    let rest =
        members[1..19].iter().flat_map(|member| (0..limits::MEMBER.chat.burst).map(move |_| chat(TROUBLE, member)));
    assert!(join_all(rest).await.contains(&429));
    assert_eq!(
        [chat(ELSEWHERE, &members[19]).await, chat(TROUBLE, &neighbours.member("Other", "viewer").await.1).await],
        [200; 2]
    );
    assert_eq!(said(&layout).await, 40, "the administrator has no limits");
}

#[tokio::test]
async fn attempts_at_invitations_are_limited_for_each_address_which_only_a_trusted_proxy_can_name() {
    for (server, is_believed) in [(behind_a_proxy().await, true), (Server::start().await, false)] {
        let guess = |address| from(address, acceptance(&server, &json!("guess"), "Guest"));
        let mut wrong = 0;
        while guess(TROUBLE).await.status == 404 {
            wrong += 1;
        }
        assert!(wrong >= limits::STRANGER.requests.burst);
        let statuses = join_all([ELSEWHERE; 9].map(guess)).await.into_iter().map(|answer| answer.status);
        assert_eq!(statuses.max(), Some(if is_believed { 404 } else { 429 }));
    }
}

#[tokio::test]
async fn one_address_has_only_so_many_sockets_however_many_members_it_has() {
    let server = Server::start().await;
    let (layout, mut open) = (fork(&server).await, Vec::new());
    while open.len() < limits::ADDRESS.connections {
        let (_, viewer) = layout.member("Viewer", "viewer").await;
        open.extend(join_all((0..limits::MEMBER.connections).map(|_| viewer.join("none"))).await);
    }
    let mut one_more = Socket::open(&layout.socket_url()).await;
    one_more.send(json!({ "type": "hello", "token": layout.member("Late", "viewer").await.1.token })).await;
    assert_eq!(one_more.closing().await, (Some(1008), Some("too_many")));
    layout.join("none").await;
}

/// Linux has all of 127.0.0.0/8 on its loopback, so a test can be another machine.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn one_address_cannot_take_all_the_connections() {
    use tokio::io::AsyncReadExt;
    rlimit::increase_nofile_limit(4_096).unwrap();
    let server = Server::start().await;
    let mut open = Vec::new();
    for _ in 0..=limits::STRANGER.connections {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind("127.0.0.2:0".parse().unwrap()).unwrap();
        open.push(socket.connect(server.address().parse().unwrap()).await.unwrap());
    }
    let mut refusal = String::new();
    open.pop().unwrap().read_to_string(&mut refusal).await.unwrap();
    assert!(refusal.starts_with("HTTP/1.1 503"), "{refusal}");
    assert_eq!(Answer::to(server.request(Method::GET, "/healthz")).await.status, 200);
}

#[tokio::test]
async fn one_address_cannot_use_up_what_all_visitors_share() {
    let server = behind_a_proxy().await;
    fork(&server).await.request(Method::PUT, "/access", Some(&json!({ "open": true }))).await;
    let look = async |address| from(address, server.request(Method::GET, "/api/v1/layouts/fork/jobs")).await.status;
    highball_tests::eventually("the flood is refused", async || {
        join_all([TROUBLE; 200].into_iter().map(look)).await.contains(&429)
    })
    .await;
    assert_eq!(join_all([ELSEWHERE; 100].into_iter().map(look)).await, [200; 100]);
}
