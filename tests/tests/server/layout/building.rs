//! Edits on a live layout: what others hear of them, and what a crash leaves.

use highball_tests::{
    Answer, Server,
    track::{End, Plan},
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{circle, fork, throttle};

fn extend(node: &str, shape: &str, id: &str) -> Value {
    json!({ "type": "extend", "node": node, "shape": shape, "objId": id })
}

#[tokio::test]
async fn every_kind_of_edit_survives_a_kill_in_its_order() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let tree = |id: &str, z: f64| json!({ "type": "placeScenery", "scenery": { "id": id, "kind": "tree", "position": [0, 0, z] } });
    for edits in [
        vec![extend("main.B", "helixRight", "up"), extend("branch.B", "turntable", "table"), tree("oak", 30.0)],
        vec![json!({ "type": "removePiece", "piece": "t1" }), tree("ash", 60.0), extend("s1.A", "loop", "thrill")],
        vec![
            json!({ "type": "insertTurnout", "edge": "main", "ess": 30, "side": "right" }),
            json!({ "type": "removeScenery", "scenery": "oak" }),
            json!({ "type": "setHeight", "node": "main.B", "height": 1 }),
        ],
        vec![json!({ "type": "clear", "trains": true }), json!({ "type": "undo" })],
    ] {
        for edit in edits {
            layout.command(edit).await;
        }
        let before = [layout.get("/document").await, layout.get("/track").await];
        server.restart().await;
        assert_eq!([layout.get("/document").await, layout.get("/track").await], before);
    }
    assert_eq!(layout.get("/savepoints").await[1]["name"], "Before Administrator cleared the layout");
    assert_eq!(layout.get("/history?limit=2").await["entries"][1]["text"], "cleared the layout");
}

#[tokio::test]
async fn of_two_builders_at_one_end_one_lays_a_piece_and_everybody_hears_of_it() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let [(one_id, one), (two_id, two)] = [layout.member("One", "builder").await, layout.member("Two", "builder").await];
    let (mut watcher, _) = layout.member("Watcher", "viewer").await.1.join("none").await;
    let (left, right) =
        tokio::join!(one.attempt(extend("main.B", "left", "l")), two.attempt(extend("main.B", "right", "r")));
    let (winner, piece, refused) = if left.status == 200 { (one_id, "l", right) } else { (two_id, "r", left) };
    assert_eq!(refused.refusal(), (409, "node_joined"));

    let event = watcher.expect("trackChanged").await;
    assert_eq!(
        [&event["by"], &event["change"]["joints"]],
        [&json!(winner), &json!({ "main.B": format!("{piece}.A") })]
    );
    one.command(json!({ "type": "point", "position": [1, 2, 3] })).await;
    assert_eq!(watcher.expect("cursorMoved").await["position"], json!([1.0, 2.0, 3.0]));
    assert_eq!(watcher.seen.iter().filter(|message| message["type"] == "welcome").count(), 1);
}

#[tokio::test]
async fn a_live_train_stops_at_lifted_track_and_runs_on_after_an_undo() {
    let server = Server::start().await;
    let layout = circle(&server).await;
    let (mut socket, _) = layout.join("none").await;
    socket.command(json!({ "type": "removePiece", "piece": "r1" })).await;
    socket.command(throttle(30.0)).await;
    assert_eq!(socket.expect("trainBlocked").await["blocked"]["by"], "r0.B");
    socket.command(json!({ "type": "undo" })).await;
    highball_tests::eventually("it runs on", async || {
        layout.train("a").await["vehicles"][0]["axles"][0]["parentEdge"] == "r1"
    })
    .await;
}

#[tokio::test]
async fn a_vast_edit_comes_as_a_welcome_and_a_preview_changes_nothing() {
    let server = Server::start().await;
    let mut plan = Plan::default();
    (0..3_000).fold(End::default(), |end, index| plan.straight(&format!("s{index}"), &end, 20.0));
    let layout = server.layout("long", &plan.document(&[])).await;
    let (mut socket, _) = layout.join("none").await;
    let preview =
        layout.request(Method::POST, "/preview", Some(&json!({ "type": "removePiece", "piece": "s1" }))).await;
    assert_eq!(
        [&preview.body["change"]["openEnds"], &preview.body["problem"]],
        [&json!(["s0.B", "s2.A"]), &Value::Null]
    );
    assert_eq!(layout.get("").await["pieces"], 3_000);

    layout.command(json!({ "type": "clear" })).await;
    socket.expect("welcome").await;
    assert!(socket.seen.iter().all(|message| message["type"] != "trackChanged"));
}

#[tokio::test]
async fn undo_outlasts_a_kill_and_the_start_of_a_recording() {
    let mut server = Server::start().await;
    // Enough for the way back from a clear to take several rows.
    let mut plan = Plan::default();
    (0..600).fold(End::default(), |end, index| plan.straight(&format!("s{index}"), &end, 20.0));
    let layout = server.layout("line", &plan.document(&[])).await;
    let before = layout.get("/track").await;
    layout.command(extend("s599.B", "left", "l")).await;
    layout.command(json!({ "type": "clear" })).await;
    server.restart().await;
    layout.command(json!({ "type": "undo" })).await;
    assert!(layout.request(Method::POST, "/recording", None).await.status < 300);
    layout.command(json!({ "type": "undo" })).await;
    server.restart().await;
    assert_eq!(layout.get("/track").await, before);
    assert_eq!(layout.attempt(json!({ "type": "undo" })).await.refusal().1, "nothing_to_undo");
    layout.command(json!({ "type": "redo" })).await;
    assert_eq!(layout.get("/track").await["edges"][600]["objId"], "l");
}

#[tokio::test]
async fn an_owner_takes_back_a_removed_members_changes_from_a_line_of_the_history() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let [(guest_id, guest), (_, ann)] =
        [layout.member("Guest", "builder").await, layout.member("Ann", "builder").await];
    guest.command(json!({ "type": "removePiece", "piece": "branch" })).await;
    let since = layout.get("/history").await["entries"][0]["time"].clone();
    ann.command(extend("main.B", "left", "kept")).await;
    guest.command(extend("kept.B", "loop", "thrill")).await;
    layout.request(Method::DELETE, &format!("/members/{guest_id}"), None).await;
    server.restart().await;

    let (mut watcher, _) = ann.join("none").await;
    layout.command(json!({ "type": "takeBack", "member": guest_id, "since": since })).await;
    let report = watcher.expect("editsTakenBack").await;
    assert_eq!([&report["taken"], &report["left"]], [2, 0]);
    let pieces = layout.get("/document").await["pieces"].take();
    let ids = Vec::from_iter(pieces.as_array().unwrap().iter().map(|piece| piece["objId"].as_str().unwrap()));
    assert_eq!(ids, ["s1", "t1", "main", "kept", "branch"]);
    assert_eq!(layout.get("/savepoints").await[0]["name"], "Before Administrator took back changes by a former member");
}

#[tokio::test]
async fn a_revised_plan_keeps_every_change_that_was_acknowledged_while_it_was_read() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let straight =
        |id: u32| format!("STRAIGHT {id} 0 0 0 0 HO 2\n\tE 0 {y} 270\n\tE 9 {y} 90\n\tEND$SEGS\n", y = 4 * id);
    let plan = format!("VERSION 12 5.2.0\nSCALE HO\n{}END$TRACKS\n", String::from_iter((1..1_000).map(straight)));
    let mut upload = tokio::spawn(Answer::to(layout.prepare(Method::PUT, "?replace=true").body(plan)));
    let mut acknowledged = Vec::new();
    while !upload.is_finished() {
        let id = format!("van{}", acknowledged.len());
        if layout.attempt(json!({ "type": "setStock", "stock": { "id": id, "look": "boxcar" } })).await.status == 200 {
            acknowledged.push(id);
        }
    }
    assert_eq!((&mut upload).await.unwrap().status, 200);
    let stock = layout.get("/document").await["stock"].take();
    assert_eq!(stock.as_array().unwrap().len(), acknowledged.len());
}

#[tokio::test]
async fn the_report_comes_also_when_so_much_is_taken_back_that_all_are_welcomed_again() {
    let server = Server::start().await;
    let tree = |number: usize| json!({ "id": format!("t{number}"), "kind": "tree", "position": [number * 9, 0, 50] });
    let wood = json!({ "version": 1, "pieces": [], "scenery": Vec::from_iter((0..2_100).map(tree)) });
    let layout = server.layout("wood", &wood).await;
    let (guest_id, guest) = layout.member("Guest", "builder").await;
    guest.command(json!({ "type": "clear" })).await;
    let (mut watcher, _) = layout.join("none").await;
    layout.command(json!({ "type": "takeBack", "member": guest_id, "since": 0 })).await;
    watcher.expect("welcome").await;
    assert_eq!(watcher.expect("editsTakenBack").await["taken"], 1);
}
