//! Looking back at sessions: what the clips show, when they are stored, and when they go.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use highball_protocol::{
    Handle, Unpacker, Vector, limits,
    look_back::{Clip, ClipSummary, LookBack, MomentKind},
    state::State,
};
use highball_tests::{
    ADMIN, Answer, Layout, Server, assert_near, eventually,
    towns::{self, Size},
};
use reqwest::Method;
use serde_json::{Value, json};

const CLIP_TICKS: u64 = 30 * limits::CLIP_SECONDS as u64;

fn document() -> Value {
    towns::railway(1, Size { towns: 2, services: 1, cars_a_track: 2, yard_tracks: 2, reach: 1 })
}

/// A paused layout whose robot has yet to set off.
async fn in_session(server: &Server) -> Layout {
    let layout = server.layout("towns", &document()).await;
    start(&layout).await;
    layout
}

async fn start(layout: &Layout) {
    layout.command(json!({ "type": "startSession", "seed": 1, "robots": true })).await;
}

async fn step(layout: &Layout, ticks: u64) {
    layout.command(json!({ "type": "step", "ticks": ticks })).await;
}

async fn kept(layout: &Layout) -> LookBack {
    serde_json::from_value(layout.get("/look-back").await).unwrap()
}

async fn clips(layout: &Layout) -> Vec<ClipSummary> {
    kept(layout).await.sessions.into_iter().flat_map(|session| session.clips).collect()
}

async fn clip(layout: &Layout, number: u64) -> Clip {
    serde_json::from_value(layout.get(&format!("/look-back/clips/{number}")).await).unwrap()
}

async fn count(server: &Server, table: &str) -> i64 {
    server.store.number(&format!("SELECT COUNT(*) FROM {table}")).await
}

async fn stores(server: &Server, number: u64) {
    let last = "SELECT COALESCE(MAX(number), 0) FROM clips";
    eventually("the clip is stored", async || server.store.number(last).await >= number as i64).await;
}

/// The state at a tick, and the axles of the trains that have moved in the clip by then.
fn play(clip: Clip, tick: u64) -> (State, BTreeMap<Handle, Vec<Vector>>) {
    let (mut state, mut unpacker, mut axles) = (clip.state, Unpacker::default(), BTreeMap::new());
    for step in clip.steps.iter().take_while(|step| step.tick <= tick) {
        step.events.iter().for_each(|event| state.apply(event));
        for frame in step.frame.iter().map(|frame| BASE64_STANDARD.decode(frame).unwrap()) {
            let movers = unpacker.read(&frame).unwrap().movers.into_iter();
            axles.extend(movers.map(|it| (it.handle, it.axles.iter().map(|axle| axle.translation()).collect())));
        }
    }
    (state, axles)
}

/// Says how many trains a frame placed.
async fn assert_shows(layout: &Layout, seen: &State) -> usize {
    let summary = clips(layout).await.into_iter().rfind(|clip| clip.first_tick <= seen.tick).unwrap();
    let (past, axles) = play(clip(layout, summary.number).await, seen.tick);
    let jobs = |state: &State| Vec::from_iter(state.session.iter().flat_map(|it| &it.jobs).map(|it| it.moves.clone()));
    assert_eq!((&past.switches, &past.robots, jobs(&past)), (&seen.switches, &seen.robots, jobs(seen)));
    assert_eq!(past.trains.len(), seen.trains.len());
    for (past, seen) in past.trains.iter().zip(&seen.trains) {
        assert_eq!((&past.id, past.vehicles.len()), (&seen.id, seen.vehicles.len()));
        let real = seen.vehicles.iter().flat_map(|it| &it.axles).map(|axle| axle.transformation.translation());
        match axles.get(&past.handle) {
            Some(axles) => assert_near(axles, Vec::from_iter(real), 0.03),
            None => assert_near(past.vehicles[0].transformation, seen.vehicles[0].transformation, 0.001),
        }
    }
    past.trains.iter().filter(|train| axles.contains_key(&train.handle)).count()
}

#[tokio::test]
async fn a_session_is_shown_as_it_was_seen_while_it_is_held_and_after_a_restart() {
    let mut server = Server::start().await;
    let (layout, mut seen) = (in_session(&server).await, Vec::<State>::new());
    layout.command(json!({ "type": "chat", "text": "between ourselves" })).await;
    while layout.get("/session").await["jobs"][0]["status"] != "done" {
        step(&layout, 1_500).await;
        seen.push(serde_json::from_value(layout.get("/state").await).unwrap());
        assert!(seen.len() < 40, "the robot should have finished");
    }
    assert_shows(&layout, seen.last().unwrap()).await;
    layout.command(json!({ "type": "endSession" })).await;
    seen.pop();
    assert!(server.terminate().await.success());
    server.start_again().await;

    let (layout, mut moving) = (server.at("towns"), 0);
    for state in &seen {
        moving += assert_shows(&layout, state).await;
    }
    assert!(moving >= 3, "{moving}");
    let moments = clips(&layout).await.into_iter().flat_map(|clip| clip.moments).map(|it| (it.kind, it.name));
    let job = Some("Goods 0".to_owned());
    assert_eq!(
        Vec::from_iter(moments),
        [
            (MomentKind::SessionStarted, None),
            (MomentKind::JobBegun, job.clone()),
            (MomentKind::JobDone, job),
            (MomentKind::SessionEnded, None)
        ]
    );
    let first = layout.get("/look-back/clips/1").await.to_string();
    assert!(first.contains("robotChanged") && !first.contains("between ourselves"));

    // The next session takes nothing from it.
    let before = kept(&layout).await.sessions;
    start(&layout).await;
    let after = kept(&layout).await.sessions;
    assert_eq!((&after[..1], after[1].number), (&before[..], 2));
    assert_eq!(layout.request(Method::GET, "/look-back/clips/999", None).await.refusal(), (404, "not_found"));
}

#[tokio::test]
async fn a_kill_loses_only_the_clip_under_way_and_a_layout_that_stands_still_makes_none() {
    let mut server = Server::start().await;
    let layout = server.layout("towns", &document()).await;
    let throttle = |speed| json!({ "type": "throttle", "train": "s0", "speed": speed });
    layout.command(json!({ "type": "deltaEss", "train": "s0", "deltaEss": -1 })).await;
    step(&layout, 100).await;
    assert_eq!(clips(&layout).await, [], "there is no session");

    layout.command(json!({ "type": "startSession", "seed": 1, "robots": false })).await;
    step(&layout, 50 * CLIP_TICKS).await;
    layout.command(throttle(-0.1)).await;
    step(&layout, 2 * CLIP_TICKS + 300).await;
    let before = clips(&layout).await;
    assert_eq!(before.len(), 4, "one for the start, and three for the run");
    assert_eq!((before[1].last_tick, before[2].last_tick), (before[2].first_tick, before[3].first_tick));
    stores(&server, 3).await;
    server.restart().await;

    // Now it runs by the clock, and nobody watches.
    let layout = server.at("towns");
    assert_eq!(clips(&layout).await, before[..3]);
    layout.command(json!({ "type": "resume" })).await;
    let has_run = |clip: &ClipSummary| clip.last_tick >= clip.first_tick + 30;
    eventually("the session goes on", async || clips(&layout).await.get(3).is_some_and(has_run)).await;
    assert!(server.terminate().await.success());
    server.start_again().await;
    let layout = server.at("towns");
    let frames = clip(&layout, 4).await.steps.into_iter().filter(|step| step.frame.is_some()).map(|step| step.tick);
    assert!(Vec::from_iter(frames).windows(2).take(2).map(|ticks| ticks[1] - ticks[0]).eq([15, 15]));
    assert_eq!((kept(&layout).await.sessions.len(), count(&server, "clip_parts").await), (1, 2));
}

#[tokio::test]
async fn the_past_keeps_its_track_until_the_layout_is_deleted() {
    let server = Server::start().await;
    let layout = in_session(&server).await;
    let edges = layout.get("/track").await["edges"].as_array().unwrap().len();
    step(&layout, 300).await;
    layout.command(json!({ "type": "extend", "shape": "straight", "objId": "new", "position": [0, 0, 900] })).await;
    step(&layout, CLIP_TICKS).await;
    let replaced = layout.request(Method::PUT, "?replace=true", Some(&json!({ "version": 1, "pieces": [] }))).await;
    assert!(replaced.status < 300, "{}", replaced.body);
    stores(&server, 2).await;

    let [first, second] = [clip(&layout, 1).await, clip(&layout, 2).await];
    assert_eq!(
        (first.edits.len(), &second.edits[0].added.edges[0].obj_id, &first.track),
        (0, &"new".into(), &second.track)
    );
    assert_eq!(layout.get("/look-back/clips/2/track").await["track"]["edges"].as_array().unwrap().len(), edges);
    let draws_new =
        async |clip| layout.get(&format!("/look-back/clips/{clip}/schematic")).await.to_string().contains("\"new\"");
    assert_eq!([draws_new(1).await, draws_new(2).await], [false, true]);

    assert_eq!(layout.request(Method::DELETE, "", None).await.status, 204);
    assert_eq!(clips(&server.layout("towns", &document()).await).await, []);
    assert_eq!([count(&server, "clips").await, count(&server, "clip_parts").await], [0, 0]);
}

#[tokio::test]
async fn the_oldest_clips_make_room_and_a_failure_to_store_them_holds_up_no_command() {
    let mut server = Server::start().await;
    let layout = in_session(&server).await;
    step(&layout, 2 * CLIP_TICKS + 100).await;
    stores(&server, 2).await;
    // So the first two fill the store, and the first has a track of its own.
    let bytes = (limits::LOOK_BACK_BYTES - kept(&layout).await.bytes) / 2;
    server.store.execute(&format!("UPDATE clips SET bytes = bytes + {bytes} - 1")).await;
    server.store.execute("INSERT INTO clip_parts VALUES ('towns', 'old', 1, '')").await;
    server.store.execute("UPDATE clips SET track = 'old' WHERE number = 1").await;

    server.store.fail("BEFORE INSERT ON clips").await;
    step(&layout, CLIP_TICKS).await;
    eventually("it fails", async || server.output().contains("cannot store the session's clips")).await;
    step(&layout, 10).await;
    let numbers = async |layout: &Layout| Vec::from_iter(clips(layout).await.iter().map(|clip| clip.number));
    assert_eq!(numbers(&layout).await, [1, 2, 3, 4]);
    assert!(!server.output().contains("cannot commit"));

    server.store.drop_trigger().await;
    assert!(server.terminate().await.success());
    server.start_again().await;
    let layout = server.at("towns");
    assert_eq!((numbers(&layout).await, count(&server, "clip_parts").await), (vec![2, 3, 4], 2));
    assert!(kept(&layout).await.bytes <= limits::LOOK_BACK_BYTES);
}

#[tokio::test]
async fn a_layout_falls_asleep_in_a_session_with_its_last_clip_stored() {
    let server = Server::start_with(|command| command.args(["--no-demo", "--sleep-after", "1"])).await;
    let layout = in_session(&server).await;
    layout.command(json!({ "type": "resume" })).await;
    let list = || server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN);
    eventually("it sleeps", async || Answer::to(list()).await.body[0]["asleep"] == true).await;
    let stored = count(&server, "clips").await;
    assert!(stored > 0 && clips(&layout).await[stored as usize - 1].last_tick >= 15);
}
