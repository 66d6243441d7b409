//! Which save points the server makes and keeps by itself, and what they take.

use highball_protocol::limits;
use highball_tests::{Layout, Server, eventually, track::Plan};
use reqwest::Method;
use serde_json::{Value, json};

use super::restore;
use crate::{fork, throttle};

const STORED_BYTES: &str = "SELECT COALESCE(SUM(LENGTH(definition)), 0) FROM document_parts";

async fn points(layout: &Layout) -> Vec<Value> {
    layout.get("/savepoints").await.as_array().unwrap().clone()
}

fn route(point: &Value) -> String {
    format!("/savepoints/{}", point["id"].as_str().unwrap())
}

async fn document(layout: &Layout, point: &Value) -> Value {
    layout.get(&format!("{}/document", route(point))).await
}

fn tree(number: usize) -> Value {
    json!({ "id": format!("tree{number}"), "kind": "tree", "position": [number % 200 * 9, 0, 50 + number / 200 * 9] })
}

async fn wood(server: &Server, trees: usize) -> Layout {
    server.layout("wood", &json!({ "version": 1, "pieces": [], "scenery": Vec::from_iter((0..trees).map(tree)) })).await
}

async fn fell(layout: &Layout, number: usize) {
    layout.command(json!({ "type": "removeScenery", "scenery": format!("tree{number}") })).await;
}

#[tokio::test]
async fn the_list_says_who_what_and_how_large_and_a_restore_names_its_save_point() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let (id, guest) = layout.member("Guest", "builder").await;
    let whole = layout.get("/document").await;
    guest.command(json!({ "type": "clear", "trains": true })).await;

    let [point] = &points(&layout).await[..] else { panic!("there should be one") };
    let text = layout.prepare(Method::GET, &format!("{}/document", route(point))).send().await.unwrap();
    let expected = json!({
        "id": point["id"], "time": point["time"], "name": "Before Guest cleared the layout", "automatic": true,
        "cause": "clear", "author": id, "authorName": "Guest", "bytes": text.bytes().await.unwrap().len(),
        "contents": { "pieces": 4, "trains": 1, "signals": 0, "scenery": 0, "roads": 0, "cars": 0 },
    });
    assert_eq!(*point, expected);

    restore(&layout, point).await;
    assert_eq!(layout.get("/document").await, whole);
    assert_eq!(points(&layout).await[0]["name"], "Before Administrator restored \"Before Guest cleared the layout\"");
    let said = layout.get("/history?limit=1").await["entries"][0]["text"].take();
    assert!(said.as_str().unwrap().starts_with("restored the save point \"Before Guest cleared the layout\" of 2"));
}

#[tokio::test]
async fn floods_of_clears_restores_guests_and_named_save_points_push_out_no_older_work() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    layout.command(throttle(0.0)).await;
    let (whole, (_, child)) = (layout.get("/document").await, layout.member("Child", "builder").await);
    let scribble = async |who: &Layout, length: usize| {
        who.command(json!({ "type": "clear", "trains": true })).await;
        who.command(json!({ "type": "extend", "shape": "straight", "length": length })).await;
    };
    for length in 20..80 {
        scribble(&child, length).await;
    }
    let good = points(&layout).await.pop().unwrap();
    for number in 0..60 {
        restore(&layout, &points(&layout).await[0]).await;
        scribble(&layout.member(&format!("Guest {number}"), "builder").await.1, 100 + number).await;
    }
    for _ in 0..limits::SAVE_POINTS {
        child.create("/savepoints", json!({ "name": "Mine" })).await;
    }
    let another = child.request(Method::POST, "/savepoints", Some(&json!({ "name": "Mine" }))).await;
    assert_eq!(another.refusal().1, "too_many");

    assert_eq!(points(&layout).await.last(), Some(&good));
    assert_eq!(document(&layout, &good).await, whole);
    // Of 240, and in two slots at most: the first ten, and for each guest their clear and their track.
    assert!(server.store.number("SELECT COUNT(*) FROM save_points WHERE automatic = 1").await <= 2 * 12 + 2 * 60);
}

#[tokio::test]
async fn what_another_builds_in_the_middle_of_a_flood_has_a_copy() {
    let server = Server::start().await;
    let layout = wood(&server, 9).await;
    let [child, ann] = [layout.member("Child", "builder").await.1, layout.member("Ann", "builder").await.1];
    let flood = async |lengths: std::ops::Range<usize>| {
        for length in lengths {
            child.command(json!({ "type": "clear" })).await;
            child.command(json!({ "type": "extend", "shape": "straight", "length": length })).await;
        }
    };
    flood(20..60).await;
    ann.command(json!({ "type": "placeScenery", "scenery": tree(50) })).await;
    flood(60..70).await;
    assert_eq!(points(&layout).await.iter().filter(|point| point["contents"]["scenery"] == 1).count(), 1);
}

#[tokio::test]
async fn copies_that_are_alike_are_listed_once_and_deleted_together() {
    let server = Server::start().await;
    let layout = wood(&server, 3).await;
    for _ in 0..3 {
        layout.command(json!({ "type": "clear" })).await;
        layout.command(json!({ "type": "undo" })).await;
    }
    let trees = async || Vec::from_iter(points(&layout).await.iter().map(|it| it["contents"]["scenery"].clone()));
    assert_eq!(trees().await, [0, 3]);
    layout.request(Method::DELETE, &route(&points(&layout).await[0]), None).await;
    assert_eq!(trees().await, [3]);
}

#[tokio::test]
async fn what_has_not_changed_is_stored_once_and_goes_with_the_last_save_point_that_has_it() {
    let mut server = Server::start().await;
    let (layout, mut saved) = (wood(&server, 10_000).await, Vec::new());
    for number in 0..8 {
        saved.push((layout.create("/savepoints", json!({ "name": "Now" })).await, layout.get("/document").await));
        fell(&layout, number * 1_000).await;
    }
    let (one, stored) = (saved[0].0["bytes"].as_i64().unwrap(), server.store.number(STORED_BYTES).await);
    assert!(stored < one * 3 / 2, "{stored} bytes for copies of {one}");

    let (last, whole) = saved.pop().unwrap();
    for point in points(&layout).await.iter().filter(|point| **point != last) {
        assert_eq!(layout.request(Method::DELETE, &route(point), None).await.status, 204);
    }
    server.restart().await;
    eventually("only its parts are left", async || last["bytes"] == server.store.number(STORED_BYTES).await).await;
    assert!(document(&layout, &last).await == whole);

    layout.request(Method::DELETE, "", None).await;
    let rows = "SELECT (SELECT COUNT(*) FROM document_parts) + (SELECT COUNT(*) FROM part_lists)";
    eventually("nothing is left", async || server.store.number(rows).await == 0).await;
}

#[tokio::test]
async fn a_save_point_that_fails_half_way_leaves_no_parts_and_harms_none_that_it_shares() {
    let server = Server::start().await;
    let layout = wood(&server, 2_000).await;
    let (whole, point) = (layout.get("/document").await, layout.create("/savepoints", json!({ "name": "A" })).await);
    layout.command(json!({ "type": "placeScenery", "scenery": tree(5_000) })).await;
    server.store.fail("BEFORE INSERT ON save_points").await;
    assert_eq!(layout.attempt(json!({ "type": "clear" })).await.refusal(), (503, "unavailable"));
    eventually("it is swept", async || server.store.number("SELECT COUNT(*) FROM part_lists").await == 1).await;
    assert_eq!(point["bytes"], server.store.number(STORED_BYTES).await);
    assert!(document(&layout, &point).await == whole);
}

#[tokio::test]
async fn old_copies_thin_out_and_named_ones_are_bounded_in_bytes() {
    let server = Server::start().await;
    let layout = wood(&server, 20).await;
    let named = layout.create("/savepoints", json!({ "name": "Kept" })).await;
    for number in 0..9 {
        fell(&layout.member(&format!("Guest {number}"), "builder").await.1, number).await;
    }
    server.store.execute("UPDATE save_points SET unix_time = 1000").await;
    fell(&layout, 9).await;
    let trees = Vec::from_iter(points(&layout).await.iter().map(|it| it["contents"]["scenery"].clone()));
    assert_eq!(trees, [11, 12, 13, 20, 20], "the three newest, the first of the old ones, and the named one");

    let list = "(SELECT generation FROM save_points WHERE automatic = 0)";
    let swollen = format!("UPDATE part_lists SET parts = '1 a {}' WHERE generation = {list}", limits::SAVE_POINT_BYTES);
    server.store.execute(&swollen).await;
    let another = layout.request(Method::POST, "/savepoints", Some(&json!({ "name": "More" }))).await;
    assert_eq!(another.refusal().1, "too_many");
    // That part does not exist, either.
    let damaged = layout.request(Method::POST, &format!("{}/restore", route(&named)), None).await;
    assert_eq!(damaged.refusal(), (409, "layout_damaged"));
}

#[tokio::test]
async fn a_layout_of_any_size_is_copied_for_the_administrator_too() {
    let server = Server::start().await;
    let layout = wood(&server, 50_001).await;
    layout.request(Method::PUT, "?replace=true", Some(&Plan::line(9.0).document(&[]))).await;
    let point = &points(&layout).await[0];
    assert_eq!(document(&layout, point).await["scenery"].as_array().unwrap().len(), 50_001);
}

#[tokio::test]
async fn a_save_point_gives_no_job_back_to_a_member_who_has_gone() {
    let server = Server::start_with(|command| command).await;
    let layout = server.at("valley");
    let (gone, leaver) = layout.member("Leaver", "driver").await;
    let (kept, stayer) = layout.member("Stayer", "driver").await;
    leaver.command(json!({ "type": "takeJob", "job": "highfold-turn" })).await;
    stayer.command(json!({ "type": "takeJob", "job": "malt-trip" })).await;
    let point = layout.create("/savepoints", json!({ "name": "Both at work" })).await;
    layout.request(Method::DELETE, &format!("/members/{gone}"), None).await;
    restore(&layout, &point).await;
    let jobs = layout.get("/session").await["jobs"].clone();
    assert_eq!((&jobs[0]["member"], &jobs[1]["member"]), (&Value::Null, &json!(kept)));
}
