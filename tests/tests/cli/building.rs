//! Laying track and placing scenery.

use std::fs;

use highball_tests::{Server, assert_near};
use serde_json::{Value, json};

use crate::{User, club, has};

/// The layout `club`, with no track.
async fn bare_club() -> (Server, User) {
    let server = Server::start().await;
    let user = User::admin_of(&server).await;
    has(user.says("build new club --name Attic").await, "Made club, with no track.");
    (server, user)
}

async fn pieces(user: &User) -> Value {
    user.json("show club").await["pieces"].take()
}

async fn position(user: &User, node: &Value) -> Value {
    let track = user.json("track club").await;
    track["nodes"].as_array().unwrap().iter().find(|it| it["objId"] == *node).unwrap()["position"].clone()
}

/// Where the last of these edits leaves the builder.
async fn end_after(user: &User, line: &str) -> Value {
    let edits = user.json(line).await;
    position(user, &edits.as_array().unwrap().last().unwrap()["openEnds"][0]).await
}

#[tokio::test]
async fn the_example_in_the_help_builds_an_oval_with_a_siding_that_a_train_runs_into() {
    let server = Server::start().await;
    let user = User::admin_of(&server).await;
    let help = user.says("build --help").await.replace("home", "club");
    let mut said = String::new();
    for line in help.split_once("An oval with a siding:").unwrap().1.trim().lines() {
        said += &user.says(line.trim().strip_prefix("highball ").unwrap()).await;
    }
    has(said, "Its ends are all joined.");
    let ends = user.json("build ends club").await;
    assert_eq!(ends.as_array().unwrap().len(), 1);

    let switch = user.json("switch list club").await[0]["objId"].as_str().unwrap().to_owned();
    user.says("pause club").await;
    user.says("train place club goods shunter boxcar --edge p3").await;
    user.says("train nudge club goods 400").await;
    user.says("step club 3000").await;
    assert_eq!(user.json("train show club goods").await["blocked"], Value::Null, "a lap is free");
    user.says(&format!("switch set club {switch} 1")).await;
    user.says("train nudge club goods 400").await;
    user.says("step club 3000").await;
    assert_eq!(user.json("train show club goods").await["blocked"]["by"], ends[0]["objId"]);
}

#[tokio::test]
async fn a_row_goes_on_from_the_last_piece_and_each_size_goes_to_the_shapes_that_take_it() {
    let (_server, user) = bare_club().await;
    has(user.says("build lay club straight -n").await, "with an open end at 20.00, 0.00, 0.00.");
    has(user.says("build shapes").await, "left radius 40 m, angle 30°");
    has(user.says("build lay club straight --id first").await, "Laid first.\nOpen: first.B");
    let end = end_after(&user, "build lay club LEFT straight --length 50 --radius 30 --angle 90 --rise -1").await;
    assert_near(end, [50.0, -2.0, -80.0], 1e-6);

    has(user.says("build lay club turnoutLeft --id t --entry B1").await, "--at t.A");
    has(user.says("build ends club").await, "track goes on from t.A.");
    let end = end_after(&user, "build lay club straight --position -100,5,0 --heading -90").await;
    assert_near(end, [-100.0, 5.0, 20.0], 1e-6);
    assert_near(end_after(&user, "build lay club straight --at first.A").await, [-20.0, 0.0, 0.0], 1e-6);
    user.says("build lay club turntable --id table").await;
    has(user.says("switch set club table 90").await, "table is set to 90°.");
}

#[tokio::test]
async fn mistakes_are_refused_with_a_way_out() {
    let (server, user) = bare_club().await;
    has(user.fails("build back club").await, "you have laid no track that is still there");
    has(user.fails("build connect club").await, "there is no open end");
    has(user.fails("build lay club straight lefty").await, "there is no shape lefty (`highball build shapes`");
    has(user.fails("build lay club straight --radius 30").await, "no shape in the row takes --radius");
    assert_eq!(user.refusal("build lay club left --radius 0.1").await, "out_of_range");
    has(user.fails("build lay club left --bank 80").await, "those are radians");
    assert_eq!(user.refusal("build undo club").await, "nothing_to_undo");
    assert_eq!(user.refusal("build new club").await, "layout_exists");
    assert_eq!(user.run("build lay club left --position 1", "").await.status.code(), Some(2));
    let driver = user.add_member(&server, "Ann", "driver").await;
    assert_eq!(driver.refusal("build lay club left").await, "forbidden");
    assert_eq!(pieces(&user).await, 0);

    has(user.fails("--json build lay club left --repeat 13").await, "stopped after 12 edits: the track has joined up");
    assert_eq!(pieces(&user).await, 12);
    has(user.fails("build lay club straight").await, "club has no open end");
}

#[tokio::test]
async fn track_in_the_way_is_named_and_then_crossed_or_bridged() {
    let (_server, user) = bare_club().await;
    user.says("build lay club straight --length 100 --id main").await;
    let across = "build lay club straight --length 120 --position 50,60 --heading 90 --id across";
    for line in [across.to_owned(), format!("{across} --dry-run")] {
        let refusal = user.fails(&line).await;
        has(refusal.clone(), "main");
        has(refusal, "--cross or --bridge");
        assert_eq!(user.refusal(&line).await, "track_collision");
    }
    has(user.says(&format!("{across} --cross --dry-run")).await, "Nothing was changed.");
    assert_eq!(pieces(&user).await, 1);

    let highest = async || {
        let track = user.json("track club").await;
        track["nodes"].as_array().unwrap().iter().map(|it| it["position"][1].as_f64().unwrap()).fold(0.0, f64::max)
    };
    user.says(&format!("{across} --cross")).await;
    assert_eq!((highest().await, user.json("build ends club").await.as_array().unwrap().len()), (0.0, 4));
    user.says("build undo club").await;
    user.says(&format!("{across} --bridge")).await;
    assert_near(highest().await, 6.0, 1e-6);
}

#[tokio::test]
async fn a_dry_run_follows_the_row_to_where_it_would_collide() {
    let (_server, user) = bare_club().await;
    user.says("build lay club straight --length 200 --id main").await;
    let row = "build lay club left straight straight straight --angle 90 --position 20,90 -n";
    has(user.fails(&format!("--json {row}")).await, "it would stop after 3 edits");
    assert_eq!(pieces(&user).await, 1);
}

#[tokio::test]
async fn a_loop_is_closed_raised_lifted_cleared_and_brought_back() {
    let (_server, user) = bare_club().await;
    user.says("build lay club straight left left left left left straight --id first").await;
    user.says("build lay club right right --id wrong").await;
    has(user.says("build back club 2").await, "Lifted wrong.");
    has(user.says("build connect club --id link").await, "Laid link");
    assert_eq!(user.json("build ends club").await, json!([]));

    has(user.says("build height club first.B 1.5").await, "Reshaped ");
    assert_near(position(&user, &json!("first.B")).await, [20.0, 1.5, 0.0], 1e-6);
    has(user.says("build remove club link -n").await, "It would lift link.");
    has(user.says("build remove club link").await, "Lifted link.\nOpen: ");
    user.says("build undo club 2").await;
    assert_near(position(&user, &json!("first.B")).await, [20.0, 0.0, 0.0], 1e-6);
    has(user.says("build redo club").await, "Reshaped ");

    user.says("train place club goods shunter").await;
    let before = pieces(&user).await;
    assert_eq!(user.refusal("build clear club").await, "track_occupied");
    user.says("build clear club --trains").await;
    assert_eq!(pieces(&user).await, 0);
    user.says("build undo club").await;
    assert_eq!(pieces(&user).await, before);
}

#[tokio::test]
async fn a_turnout_faces_either_way_and_building_leaves_a_train_running() {
    let (_server, user) = club().await;
    user.says("train throttle club a 5").await;
    has(user.says("build turnout club main right --id down").await, "--at down.B1");
    assert_near(position(&user, &json!("down.A")).await, [140.0, 0.0, 0.0], 1e-6);
    user.says("build undo club").await;
    user.says("build turnout club main left --reversed --id up").await;
    assert_near(position(&user, &json!("up.A")).await, [240.0, 0.0, 0.0], 1e-6);
    has(user.fails("build remove club s1").await, "drive the train away");
    assert_eq!(user.json("train show club a").await["throttle"], 5.0);
}

#[tokio::test]
async fn pieces_and_paths_are_read_however_an_editor_saved_them() {
    let (_server, user) = bare_club().await;
    let piece = r#"{"type": "section", "objId": "quay", "name": "Zoë",
        "vectorA": [0, 0, 0], "vectorB": [30, 0, 0]}"#;
    let text = piece.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
    ] {
        user.says("build clear club").await;
        fs::write(user.home.path().join("piece.json"), bytes).unwrap();
        has(user.says("build add club piece.json").await, "Laid quay.");
        assert_eq!(user.json("state club").await["pieceNames"]["quay"], "Zoë");
    }

    let points = json!([[0, 0, 0], [10, 0, 0], [20, 1, 0], [30, 1, 0], [40, 1, 0]]);
    user.write("points.json", &points);
    assert_near(end_after(&user, "build path club points.json").await, [70.0, 1.0, 0.0], 1e-6);
    let sections = json!([{ "start": 0, "options": { "leanTwists": 1 } }, { "start": 4 }]);
    let twist = json!({ "points": points, "sections": sections }).to_string();
    assert!(user.run("build path club - --id twist", &twist).await.status.success());
    has(user.says("edge club twist").await, "a path of");

    user.write("bad.json", &json!({ "points": [[0, 0, "far"]] }));
    has(user.fails("build path club bad.json").await, "cannot read bad.json: line 1, points[0][2]");
    has(user.fails("build add club none.json").await, "cannot read none.json");
}

#[tokio::test]
async fn scenery_is_placed_listed_swept_away_and_removed() {
    let (_server, user) = bare_club().await;
    has(user.says("scenery place club tree 10,0").await, "Put down tree1.");
    has(user.says("scenery place club tree -30,-15").await, "Put down tree2.");
    user.says("scenery place club platform 10,1,30 --heading 90 --id halt").await;
    has(user.says("scenery list club").await, "halt platform 10.00, 1.00, 30.00 90°");
    has(user.says("build lay club straight --id main").await, "Laid main; took away tree1.");
    assert_eq!(user.refusal("scenery place club house 10,0").await, "track_collision");
    has(user.says("scenery remove club halt").await, "Took away halt.");
    has(user.fails("scenery remove club halt").await, "highball scenery list");
    assert_eq!(user.json("scenery list club").await.as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn builders_undo_their_own_edits_and_the_log_tells_of_them() {
    let (server, owner) = bare_club().await;
    let (ann, bob) =
        (owner.add_member(&server, "Ann", "builder").await, owner.add_member(&server, "Bob", "builder").await);
    let mut log = owner.watch("watch club");
    log.until("watching club").await;
    ann.says("build lay club turnoutLeft --id t").await;
    log.until("Ann laid t").await;
    ann.says("switch toggle club t").await;
    let names = ann.json("switch list club").await[0]["stateNames"].take();
    log.until(&format!("switch t is set to {}", names[1].as_str().unwrap())).await;

    bob.says("build lay club straight --id s").await;
    assert_eq!(ann.refusal("build undo club").await, "edit_conflict");
    has(bob.says("build undo club").await, "Lifted s.");
    log.until("Bob lifted s").await;
    owner.says(r#"send club {"type":"point","position":[1,2,3]}"#).await;
    log.until("Administrator is building at 1.00, 2.00, 3.00").await;
    owner.says(r#"send club {"type":"point","position":null}"#).await;
    log.until("Administrator has stopped building").await;
}

#[tokio::test]
async fn a_turnout_is_put_in_at_an_angle_in_degrees() {
    let (_server, user) = crate::club().await;
    user.says("build turnout club main right --ess 40 --angle 15 --radius 80 --id shallow").await;
    let length = user.json("edge club shallow.1").await["length"].as_f64().unwrap();
    assert!((length - 80.0 * 15f64.to_radians()).abs() < 0.01, "{length}");
}
