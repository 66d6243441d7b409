//! Welcomes, frames, events and replies, and what happens to a train when its socket goes.

use highball_protocol::Frame;
use highball_tests::{
    ADMIN, Received, Server, Socket, assert_near, eventually,
    track::{End, Plan, train, with},
};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, frame::coding::CloseCode};

use crate::{circle, fork, throttle, toggle};

fn axles(train: &Value) -> Vec<Value> {
    let axles = train["vehicles"].as_array().unwrap().iter().flat_map(|vehicle| vehicle["axles"].as_array().unwrap());
    axles.map(|axle| axle["transformation"].clone()).collect()
}

#[tokio::test]
async fn a_keyframe_follows_the_welcome_and_then_frames_hold_what_moves() {
    let server = Server::start().await;
    let layout = circle(&server).await;
    let (mut socket, welcome) = layout.join("json").await;
    let keyframe = socket.expect("frame").await;
    assert_eq!((&keyframe["keyframe"], keyframe["movers"].as_array().unwrap().len()), (&json!(true), 2));

    socket.send(json!({ "type": "deltaEss", "train": "a", "deltaEss": 9.5 })).await;
    let mut frames = Vec::new();
    while frames.last().is_none_or(|frame: &Value| frame["movers"][0]["speed"] != 0.0) {
        frames.push(socket.expect("frame").await);
    }
    let first_tick = frames[0]["tick"].as_u64().unwrap();
    assert_eq!(frames.len(), 11, "ten ticks of travel, and one for the change of speed");
    for (frame, tick) in frames.iter().zip(first_tick..) {
        let handles: Vec<_> = frame["movers"].as_array().unwrap().iter().map(|mover| &mover["handle"]).collect();
        assert_eq!((&frame["tick"], handles), (&json!(tick), vec![&welcome["state"]["trains"][0]["handle"]]));
    }
    assert_eq!(frames[10]["movers"][0]["axles"], json!(axles(&layout.train("a").await)));
}

#[tokio::test]
async fn step_sends_one_frame_and_bincode_keeps_it_exact_far_from_the_origin() {
    let server = Server::start().await;
    let mut plan = Plan::default();
    plan.ring("r", &End::at(9e6, -9e6, 0.0), 200.0);
    let layout = server.layout("far", &plan.document(&[train("a", "r0", 30.0, 20)])).await;
    let (mut socket, _) = layout.join("bincode").await;
    layout.command(throttle(20.0)).await;
    layout.command(json!({ "type": "step", "ticks": 50_000 })).await;

    let mut frames = Vec::new();
    while frames.len() < 2 {
        if let Received::Binary(bytes) = socket.receive().await {
            assert_eq!(bytes.len(), 17 + 48 + 40 * 48);
            frames.push(Frame::from_bincode(&bytes).unwrap());
        }
    }
    assert_eq!(
        frames.iter().map(|frame| (frame.tick, frame.keyframe)).collect::<Vec<_>>(),
        [(0, true), (50_000, false)]
    );
    assert_near(&frames[1].movers[0].axles, axles(&layout.train("a").await), 1e-4);
}

#[tokio::test]
async fn the_small_welcome_has_no_axles_and_a_new_train_is_announced_before_its_frame() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let mut socket = Socket::open(&layout.socket_url()).await;
    socket.send(json!({ "type": "hello", "token": ADMIN, "axles": false, "later": 1 })).await;
    let vehicle = socket.expect("welcome").await["state"]["trains"][0]["vehicles"][0].clone();
    assert_eq!((vehicle.get("axles"), &vehicle["wheelsets"]), (None, &json!([{ "offset": 2.0 }, { "offset": 10.0 }])));

    socket.command(json!({ "type": "placeTrain", "train": train("b", "main", 50.0, 1) })).await;
    let kinds: Vec<_> = socket.seen.iter().map(|message| &message["type"]).collect();
    assert_eq!(kinds, ["welcome", "frame", "trainPlaced", "frame", "reply"]);
    assert_eq!(socket.seen[2]["train"]["handle"], socket.seen[3]["movers"][0]["handle"]);
}

#[tokio::test]
async fn everybody_hears_every_event_in_order() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    layout.command(json!({ "type": "resume" })).await;
    let ((mut driver, _), (mut viewer, _)) = (layout.join("none").await, layout.join("bincode").await);
    for _ in 0..20 {
        driver.send(toggle()).await;
    }
    driver.send(json!({ "type": "deltaEss", "train": "a", "deltaEss": -30 })).await;
    for socket in [&mut driver, &mut viewer] {
        for count in 1..=20 {
            assert_eq!(socket.expect("switchChanged").await["actualState"], count % 2);
        }
        let blocked = json!({ "obstacle": "end_of_track", "by": "s1.A", "detail": "s1.A is the end of the track" });
        assert_eq!(socket.expect("trainBlocked").await["blocked"], blocked);
    }
}

#[tokio::test]
async fn a_repeat_gets_the_first_reply_on_any_connection_but_ids_belong_to_their_member() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let once = with(toggle(), json!({ "id": "once" }));
    let first = layout.join("none").await.0.command(once.clone()).await;
    layout.command(json!({ "type": "step", "ticks": 5 })).await;
    assert_eq!(layout.join("none").await.0.command(once.clone()).await, first);
    assert_eq!(layout.command(once.clone()).await, first);
    assert_eq!(layout.get("/state").await["switches"]["t1.Switch"], 1);

    layout.member("Other", "driver").await.1.command(once).await;
    assert_eq!(layout.get("/state").await["switches"]["t1.Switch"], 0);
}

#[tokio::test]
async fn a_broken_socket_brakes_its_train_unless_it_was_released_and_only_a_proper_close_frees_it() {
    let server = Server::start().await;
    let layout = circle(&server).await;
    let (id, driver) = layout.member("Driver", "driver").await;
    let (mut socket, _) = driver.join("none").await;
    socket.command(throttle(2.0)).await;
    socket.command(with(throttle(2.0), json!({ "train": "b" }))).await;
    socket.command(json!({ "type": "release", "train": "b" })).await;
    drop(socket);
    eventually("a brakes", async || layout.train("a").await["throttle"] == 0.0).await;
    assert_eq!((&layout.train("a").await["driver"], &layout.train("b").await["throttle"]), (&json!(id), &json!(2.0)));

    let (mut socket, _) = driver.join("none").await;
    socket.stream.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).await.unwrap();
    eventually("a is free", async || layout.train("a").await["driver"].is_null()).await;
}

#[tokio::test]
async fn a_silent_drivers_train_brakes_and_that_of_one_who_answers_pings_runs_on() {
    let server = Server::start().await;
    let layout = circle(&server).await;
    let ((mut attentive, _), (mut silent, _)) = (layout.join("none").await, layout.join("none").await);
    attentive.command(with(throttle(2.0), json!({ "train": "b" }))).await;
    silent.command(throttle(2.0)).await;
    while attentive.expect("throttleChanged").await
        != json!({ "type": "throttleChanged", "train": "a", "throttle": 0.0 })
    {}
    assert_eq!(layout.train("b").await["throttle"], 2.0);
    assert_eq!(silent.command(throttle(1.0)).await["ok"], true);
}

#[tokio::test]
async fn a_wrong_or_missing_hello_is_told_why() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let hello = |changes| Some(with(json!({ "type": "hello", "token": ADMIN }), changes));
    for (first, reason) in [
        (hello(json!({ "token": "wrong" })), "unauthorized"),
        (hello(json!({ "protocol": 2, "token": {} })), "unsupported_protocol"),
        (hello(json!({ "frames": "smoke" })), "bad_field"),
        (Some(toggle()), "bad_field"),
        (None, "timeout"),
    ] {
        let mut socket = Socket::open(&layout.socket_url()).await;
        if let Some(message) = first {
            socket.send(message).await;
        }
        assert_eq!(socket.closing().await, (Some(1008), Some(reason)));
    }
}

#[tokio::test]
async fn a_layout_too_large_to_send_says_so() {
    let server = Server::start().await;
    let vehicles =
        |train: usize| (0..800).map(move |index| json!({ "id": format!("v{train}-{index}"), "stock": "boxcar" }));
    let long = |index: usize| json!({ "id": format!("t{index}"), "edge": "s1", "ess": 10_000 * (index + 1), "vehicles": Vec::from_iter(vehicles(index)) });
    let layout = server.layout("vast", &Plan::line(200_000.0).document(&Vec::from_iter((0..16).map(long)))).await;
    let mut socket = Socket::open(&layout.socket_url()).await;
    socket.send(json!({ "type": "hello", "token": ADMIN })).await;
    assert_eq!(socket.closing().await, (Some(1008), Some("area_required")));
    assert_eq!(layout.request(reqwest::Method::GET, "/state", None).await.refusal(), (422, "area_required"));
    assert_eq!(layout.get("/trains").await.as_array().unwrap().len(), 16);
}

#[tokio::test]
async fn commands_sent_together_are_answered_in_order_and_each_step_has_its_frame() {
    let server = Server::start().await;
    let (mut socket, _) = fork(&server).await.join("json").await;
    let step = json!({ "type": "step", "ticks": 3 });
    for command in [throttle(5.0), step.clone(), json!({ "type": "fly" }), step.clone(), step] {
        socket.send(command).await;
    }
    for is_accepted in [true, true, false, true, true] {
        assert_eq!(socket.expect("reply").await["ok"], is_accepted);
    }
    let frames = socket.seen.iter().filter(|message| message["type"] == "frame");
    assert_eq!(frames.map(|frame| &frame["tick"]).collect::<Vec<_>>(), [0, 3, 6, 9]);
}
