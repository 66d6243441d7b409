//! Bad input gets a problem, changes nothing, and leaves the server running.

use futures_util::{SinkExt, future::join_all};
use highball_protocol::{Frame, limits};
use highball_tests::{
    Answer, Server, Socket,
    track::{Plan, train},
};
use proptest::prelude::*;
use reqwest::Method;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::{fork, toggle};

#[tokio::test]
async fn a_refused_upload_lists_its_problems_and_keeps_the_old_layout() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let before = layout.get("/document").await;
    for (body, code) in [
        (Plan::line(9.0).document(&[train("a", "s1", 5.0, 1)]).to_string(), "no_room"),
        (r#"{ "version": 1, "pieces": [ "#.to_owned(), "bad_json"),
        ("hello".to_owned(), "unknown_format"),
    ] {
        let answer = Answer::to(layout.prepare(Method::PUT, "?replace=true").body(body)).await;
        assert_eq!((answer.refusal(), &answer.body["problems"][0]["code"]), ((422, "bad_document"), &json!(code)));
    }
    assert_eq!(layout.get("/document").await, before);
}

#[tokio::test]
async fn a_large_upload_that_is_refused_unread_still_gets_its_answer() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    for (route, bytes, refusal) in
        [("", 30 << 20, (409, "layout_exists")), ("?replace=true", limits::DOCUMENT_BYTES + 1, (413, "too_large"))]
    {
        assert_eq!(Answer::to(layout.prepare(Method::PUT, route).body(vec![b' '; bytes])).await.refusal(), refusal);
    }
}

#[tokio::test]
async fn every_wrong_request_gets_a_problem() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let long_id = json!({ "type": "pause", "id": "x".repeat(65) }).to_string();
    let (nested, huge) = ("[".repeat(100_000), " ".repeat(limits::MESSAGE_BYTES + 1));
    for (method, route, body, refusal) in [
        (Method::GET, "/nothing", "", (404, "not_found")),
        (Method::PATCH, "/state", "", (405, "method_not_allowed")),
        (Method::GET, "/ws", "", (400, "bad_request")),
        (Method::GET, "/track?geometry=maybe", "", (400, "bad_request")),
        (Method::PUT, "?replase=true", "", (400, "bad_request")),
        (Method::PUT, "%20x", "", (422, "bad_id")),
        (Method::GET, "/edges/%FF", "", (400, "bad_request")),
        (Method::GET, "/edges/t1", "", (404, "unknown_edge")),
        (Method::GET, "/edges/s1/transformation?ess=NaN", "", (422, "out_of_range")),
        (Method::DELETE, "/members/admin", "", (404, "unknown_member")),
        (Method::POST, "/members", r#"{ "name": "a\u0000b", "role": "driver" }"#, (422, "bad_name")),
        (Method::POST, "/members", r#"{ "name": "x", "role": "king" }"#, (422, "bad_field")),
        (Method::POST, "/commands", "", (400, "bad_json")),
        (Method::POST, "/commands", &nested, (422, "bad_field")),
        (Method::POST, "/commands", &huge, (413, "too_large")),
        (Method::POST, "/commands", &long_id, (422, "bad_id")),
        (Method::POST, "/commands", r#"{ "type": "pause", "now": true }"#, (422, "bad_field")),
        (Method::POST, "/commands", r#"{ "type": "step", "ticks": 100001 }"#, (422, "out_of_range")),
    ] {
        assert_eq!(Answer::to(layout.prepare(method, route).body(body.to_owned())).await.refusal(), refusal, "{route}");
    }
}

#[tokio::test]
async fn a_socket_survives_nonsense_but_not_a_huge_message() {
    let server = Server::start().await;
    let (mut socket, _) = fork(&server).await.join("none").await;
    for message in [Message::text("hello"), Message::text("[".repeat(2_000)), Message::binary(vec![1, 2, 3])] {
        socket.stream.send(message).await.unwrap();
        assert_eq!(socket.expect("reply").await["ok"], false);
    }
    let reply = socket.command(json!({ "type": "toggle", "switch": 7, "id": "mine" })).await;
    assert_eq!([&reply["id"], &reply["code"], &reply["path"]], ["mine", "bad_field", "switch"]);
    assert_eq!(socket.command(toggle()).await["ok"], true);

    socket.stream.send(Message::text("x".repeat(limits::MESSAGE_BYTES + 1))).await.unwrap();
    assert_eq!(socket.closing().await, (Some(1009), Some("too_large")));
}

#[tokio::test]
async fn a_flood_is_refused_then_cut_off_and_other_members_carry_on() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let ((_, loud), (_, calm)) = (layout.member("Loud", "driver").await, layout.member("Calm", "driver").await);
    let (mut socket, _) = loud.join("none").await;
    for _ in 0..10_000 {
        socket.stream.feed(Message::text(toggle().to_string())).await.unwrap();
    }
    socket.stream.flush().await.unwrap();
    assert_eq!(socket.closing().await, (Some(1008), Some("rate_limited")));
    calm.command(toggle()).await;

    let answers = join_all((0..400).map(|_| loud.request(Method::GET, "", None))).await;
    let refused = answers.iter().find(|answer| answer.status != 200).unwrap();
    assert_eq!((refused.refusal(), refused.headers.contains_key("retry-after")), ((429, "rate_limited"), true));
}

#[tokio::test]
async fn pings_are_no_way_round_the_hello() {
    let server = Server::start().await;
    let mut socket = Socket::open(&fork(&server).await.socket_url()).await;
    for _ in 0..=limits::PINGS_BEFORE_HELLO {
        socket.stream.send(Message::Ping(Default::default())).await.unwrap();
    }
    assert_eq!(socket.closing().await, (Some(1008), Some("rate_limited")));
}

#[tokio::test]
async fn a_member_has_only_so_many_sockets() {
    let server = Server::start().await;
    let (_, viewer) = fork(&server).await.member("Viewer", "viewer").await;
    let _open = join_all((0..limits::MEMBER.connections).map(|_| viewer.join("none"))).await;
    let mut one_more = Socket::open(&viewer.socket_url()).await;
    one_more.send(json!({ "type": "hello", "token": viewer.token })).await;
    assert_eq!(one_more.closing().await, (Some(1008), Some("too_many")));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_bincode_frame_that_promises_more_than_it_holds_is_an_error(movers in 1_u64.., rest in prop::collection::vec(any::<u8>(), 0..47)) {
        let bytes = [&[0; 9][..], &movers.to_le_bytes(), &rest].concat();
        prop_assert!(Frame::from_bincode(&bytes).is_err());
    }
}
