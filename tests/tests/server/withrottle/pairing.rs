//! Pairing codes, and what ends them.

use highball_tests::{ADMIN, Answer, Postgres, Server, Socket, eventually};
use reqwest::Method;
use serde_json::json;
use tokio_tungstenite::{connect_async, tungstenite::client::IntoClientRequest};

use super::{A, Club, FLAGS, Throttle, code, document, port};

#[tokio::test]
async fn until_it_is_paired_a_throttle_sees_and_does_nothing() {
    let club = Club::start(&[]).await;
    let mut stranger = club.connect().await;
    let greeting = stranger.until("Ht").await;
    assert!(["RL0", "PTL", "PPA2"].iter().all(|line| greeting.contains(&line.to_string())), "{greeting:?}");
    assert_eq!(stranger.introduce("Phone").await, 5);
    stranger.send("M0+S7<;>S7\nM0A*<;>V126\nPTATt1.Switch\nPPA1").await;
    let said = stranger.beat().await;
    assert!(said.len() == 4 && said.iter().all(|line| line.contains("Put a pairing code")), "{said:?}");

    let (code, before) = (code(&club.layout).await, club.layout.get("/state").await);
    stranger.introduce(&code[1..]).await;
    stranger.expect_alert("code is wrong").await;
    stranger.introduce(&format!("Cab 2 {code}")).await;
    assert_eq!(stranger.expect("RL").await, r"RL2]\[a1}|{7}|{S]\[b1}|{1402}|{L");
    stranger.beat().await;
    // A name that comes again is a heartbeat.
    assert_eq!(stranger.beat().await, [""; 0]);
    assert_eq!(club.layout.get("/state").await, before);
}

#[tokio::test]
async fn a_code_outlasts_a_crash_is_kept_nowhere_and_is_no_token() {
    let mut club = Club::start(&[]).await;
    let (_, ann) = club.layout.member("Ann", "owner").await;
    let code = code(&ann).await;
    club.server.restart().await;
    let mut phone = club.paired(&code).await;
    phone.acquire(A).await;
    assert_eq!(club.layout.get("/present").await[0]["role"], "owner");
    assert_eq!(ann.get("/withrottle").await, json!({ "port": port(&club.server), "clubRoom": false }));

    for secret in [code.clone(), code.replace('-', "")] {
        club.server.assert_nowhere_on_disk(&secret);
        assert_eq!(Answer::to(club.server.request(Method::GET, "/api/v1/me").bearer_auth(&secret)).await.status, 401);
    }
    // What a node says for a throttle is believed from nobody else.
    let claim = json!({ "ClubRoom": { "id": "0123456789abcdef", "name": "Forged" } }).to_string();
    let mut socket = Socket::open(&club.layout.socket_url()).await;
    socket.send(json!({ "type": "hello", "token": claim })).await;
    assert_eq!(socket.closing().await.1, Some("unauthorized"));
    let mut request = club.layout.socket_url().into_client_request().unwrap();
    request.headers_mut().insert("highball-throttle", "guess 127.0.0.1".parse().unwrap());
    assert!(connect_async(request).await.is_err());
}

#[tokio::test]
async fn members_see_and_revoke_their_own_codes_and_owners_all() {
    let mut club = Club::start(&[]).await;
    let [(_, ann), (_, ben)] = [club.layout.member("Ann", "driver").await, club.layout.member("Ben", "builder").await];
    let made = ann.create("/withrottle/codes", json!({ "name": "Old phone" })).await;
    let (digits, route) =
        (made["code"].as_str().unwrap(), format!("/withrottle/codes/{}", made["id"].as_str().unwrap()));
    let (mut revoked, mut kept) = (club.paired(digits).await, club.paired(&code(&ann).await).await);
    revoked.acquire(A).await;
    revoked.act("V63").await;
    club.comes_to("a", "throttle", json!(15.0)).await;

    let listed = club.layout.get("/withrottle/codes").await;
    assert_eq!([&listed[0]["name"], &listed[0]["memberName"]], ["Old phone", "Ann"]);
    assert!(!listed.to_string().contains(digits));
    assert_eq!(ben.get("/withrottle/codes").await, json!([]));
    assert_eq!(ben.request(Method::DELETE, &route, None).await.refusal(), (404, "unknown_pairing"));
    assert_eq!(ann.request(Method::DELETE, &route, None).await.status, 204);
    revoked.expect_closing("revoked").await;
    club.comes_to("a", "throttle", json!(0.0)).await;
    kept.acquire(A).await;

    club.server.restart().await;
    let mut late = club.connect().await;
    late.introduce(digits).await;
    late.expect_alert("revoked").await;
    for _ in 1..10 {
        assert_eq!(ann.request(Method::POST, "/withrottle/codes", None).await.status, 201);
    }
    assert_eq!(ann.request(Method::POST, "/withrottle/codes", None).await.refusal().1, "too_many");
    let blank = ben.request(Method::POST, "/withrottle/codes", Some(&json!({ "name": "\0" }))).await;
    assert_eq!(blank.body["path"], "name");
}

#[tokio::test]
async fn codes_end_with_their_members_token_role_or_membership() {
    let mut club = Club::start(&[]).await;
    for (method, route, body) in [
        (Method::POST, "/members/#/token", json!({})),
        (Method::PATCH, "/members/#", json!({ "role": "viewer" })),
        (Method::DELETE, "/members/#", json!({})),
        (Method::POST, "/bans", json!({ "member": "#" })),
    ] {
        let (id, member) = club.layout.member("Ann", "driver").await;
        let phone = club.paired(&code(&member).await).await;
        let body = serde_json::from_str(&body.to_string().replace('#', &id)).unwrap();
        assert!(club.layout.request(method, &route.replace('#', &id), Some(&body)).await.status < 300);
        phone.expect_closing("revoked").await;
    }
    club.server.restart().await;
    assert_eq!(club.layout.get("/withrottle/codes").await, json!([]));

    let phone = club.paired(&code(&club.layout).await).await;
    club.layout.request(Method::DELETE, "", None).await;
    phone.expect_closing("deleted").await;
}

#[tokio::test]
async fn a_throttle_counts_against_its_clubs_quota_and_ends_with_the_clubs_token() {
    let server = Server::start_with(|it| it.args(FLAGS)).await;
    let club = server.request(Method::PUT, "/api/v1/clubs/north").bearer_auth(ADMIN).json(&json!({ "connections": 1 }));
    let mut layout = server.at("fork");
    layout.token = Answer::to(club).await.body["token"].as_str().unwrap().to_owned();
    assert_eq!(layout.request(Method::PUT, "", Some(&document())).await.status, 201);
    let mut club = Club { server, layout };
    let code = code(&club.layout).await;
    let (first, mut second) = (club.paired(&code).await, club.connect().await);
    second.introduce(&code).await;
    second.expect_closing("quota of connections").await;

    let renewal = club.server.request(Method::POST, "/api/v1/me/token").bearer_auth(&club.layout.token);
    club.layout.token = Answer::to(renewal).await.body["token"].as_str().unwrap().to_owned();
    first.expect_closing("replaced").await;
    let mut third = club.connect().await;
    third.introduce(&code).await;
    third.expect_alert("revoked").await;
    assert_eq!(club.layout.get("/withrottle/codes").await, json!([]));
}

#[tokio::test]
async fn a_throttle_wakes_its_layout_and_is_told_when_the_server_stops() {
    let mut club = Club::start(&["--sleep-after", "1"]).await;
    let code = code(&club.layout).await;
    let list = || club.server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN);
    eventually("the layout sleeps", async || Answer::to(list()).await.body[0]["asleep"] == true).await;
    let mut phone = club.paired(&code).await;
    phone.acquire(A).await;
    assert!(club.server.terminate().await.success());
    phone.expect_closing("stopping").await;
}

#[tokio::test]
async fn a_throttle_on_another_node_drives_and_follows_its_layout() {
    let postgres = Postgres::start();
    let database = postgres.database().await;
    let node = || Server::launch(Some(database.clone()), |it| it.args(FLAGS));
    let (mut owner, other) = tokio::join!(node(), node());
    let code = code(&owner.layout("fork", &document()).await).await;
    let mut phone = Throttle::connect(port(&other)).await;
    let club = Club { layout: other.at("fork"), server: other };
    phone.introduce(&code).await;
    phone.acquire(A).await;
    phone.act("V63").await;
    club.comes_to("a", "throttle", json!(15.0)).await;

    owner.terminate().await;
    phone.expect("M0AS7<;>V0").await;
    phone.act("V126").await;
    club.comes_to("a", "throttle", json!(30.0)).await;
}

#[tokio::test]
async fn without_its_flag_the_server_takes_no_throttles() {
    let server = Server::start().await;
    assert_eq!(crate::fork(&server).await.get("/withrottle").await["port"], json!(null));
    assert!(!server.output().contains("taking throttles"));
}
