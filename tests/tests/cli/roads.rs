//! Roads, cars and races.

use std::{fs, path::PathBuf};

use highball_tests::assert_near;
use serde_json::json;

use crate::{User, club, has};

/// A square with sides of 100 m, and a way across it.
const QUADS: &str = r#"<?xml version="1.0"?>
<quads>
<quad p0="0 0 0" p1="10 0 10" p2="10 0 90" p3="0 0 100"/>
<quad p0="0:3" p1="0:2" p2="90 0 90" p3="100 0 100"/>
<quad p0="1:3" p1="1:2" p2="90 0 10" p3="100 0 0"/>
<quad p0="2:3" p1="2:2" p2="0:1" p3="0:0"/>
<quad p0="10 0 60" p1="10 0 50" p2="50 0 50" p3="60 0 60" invisible="yes"/>
</quads>"#;

const GRAPH: &str = r#"<graph>
<edge-loop from="0" to="3"/>
<edge from="0" to="4"/>
<edge from="4" to="3"/>
</graph>"#;

/// Well away from the track.
const RING: &str = "road draw club -100,-300 100,-300 100,-200 -100,-200 --id ring --name Bypass";

fn save(user: &User, name: &str, bytes: impl AsRef<[u8]>) {
    let path: PathBuf = user.home.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[tokio::test]
async fn a_kart_track_is_imported_from_its_folder_or_its_files_in_any_encoding() {
    let (_server, user) = club().await;
    let utf16 = |text: &str| Vec::from_iter(text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes));
    save(&user, "old.town/quads.xml", utf16(&format!("\u{feff}{QUADS}")));
    save(&user, "old.town/graph.xml", format!("\u{feff}{GRAPH}"));
    save(&user, "a.txt", QUADS);
    save(&user, "b.txt", utf16(GRAPH));

    has(
        user.says("road import club old.town --offset -200,-300").await,
        "Laid old-town: a lap of 255 m, 5 quads, 1 fork.",
    );
    let laid = user.json("road show club").await;
    assert_near(&laid["quads"][0][2], [-190.0, 0.0, -390.0], 1e-9);
    has(user.fails("road import club old.town").await, "--replace replaces it");
    for files in ["old.town/quads.xml", "old.town/graph.xml", "a.txt b.txt", "b.txt a.txt"] {
        let again = user.json(&format!("road import club {files} --offset -200,-300 --id old-town --replace")).await;
        assert_eq!(again, laid, "{files}");
    }

    let other =
        user.json("road import club old.town --id back --reverse --offset 0,-300 --name Back --speed-limit 9").await;
    assert_eq!((&other["nodes"][3]["successors"], &other["speedLimit"]), (&json!([2, 4]), &json!(9.0)));
    has(user.says("road list club").await, "back Back");
    has(user.fails("road show club").await, "say which road: club has back, old-town");
    has(user.says("road show club BACK").await, "2, 4");
    has(user.fails("import other a.txt").await, "highball road import");
}

#[tokio::test]
async fn a_fault_names_its_file_with_a_server_or_without() {
    let (_server, user) = club().await;
    let cycle = GRAPH.replace("</graph>", r#"<edge from="2" to="1"/></graph>"#);
    for (quads, graph, words) in [
        (
            QUADS.replace("1:2", "3:2"),
            GRAPH.to_owned(),
            "t/quads.xml:5: error: p1=\"3:2\" must refer to an earlier quad",
        ),
        (QUADS.to_owned(), GRAPH.replace("to=\"4\"", "to=\"5\""), "t/graph.xml:3: error: to=\"5\""),
        (QUADS.to_owned(), String::new(), "t/graph.xml:1: error: the file is cut short"),
        (QUADS.to_owned(), cycle, "t/graph.xml: error: "),
    ] {
        save(&user, "t/quads.xml", quads);
        save(&user, "t/graph.xml", graph);
        has(user.fails("road import club t").await, words);
        let checked = user.run("check t", "").await;
        assert_eq!(checked.status.code(), Some(1));
        has(String::from_utf8(checked.stdout).unwrap(), words);
    }
    save(&user, "lone.xml", GRAPH);
    has(user.fails("road import club lone.xml").await, "a graph needs its quads");
    has(user.fails("road import club t/quads.xml t/quads.xml").await, "not the other file");
    has(user.fails("road import club config").await, "quads.xml: error: cannot read it");
    has(user.says("road list club").await, "No roads.");
}

#[tokio::test]
async fn check_tells_of_each_road_once() {
    let user = User::new();
    save(&user, "t/quads.xml", QUADS);
    save(&user, "t/graph.xml", GRAPH);
    user.write("lane.json", &json!({ "points": [[0, 0, 0], [80, 0, 0]], "twoWay": true }));
    let said = user.says("check t/graph.xml lane.json t/quads.xml t").await;
    assert_eq!(said.lines().count(), 2, "{said}");
    has(said.clone(), "t/quads.xml, t/graph.xml: can be imported as a road: 5 quads.");
    has(said, "lane.json: can be imported as a road");
}

#[tokio::test]
async fn a_road_from_json_crosses_the_track_and_is_lifted() {
    let (_server, user) = club().await;
    user.write("lane.json", &json!({ "points": [[0, 0, -60], [0, 0, 60]], "twoWay": true }));
    has(user.says("road import club lane.json --offset 80,0").await, "1 level crossing.");
    has(user.says("road crossings club").await, "s1");
    let place = user.json("road place club lane 81,20").await;
    assert_eq!(place["onRoad"], true);
    assert_near(&place["closestPoint"][2], 20.0, 0.1);
    has(user.says("road place club lane -40,20 --previous 0").await, "On the road: no");
    has(user.says("road remove club lane").await, "Lifted lane.");
    has(user.says("road crossings club").await, "No road crosses");
    assert_eq!(user.refusal("road remove club lane").await, "unknown_road");
    assert_eq!(user.says("build undo club").await, "Laid the road lane.\n");
}

#[tokio::test]
async fn a_car_is_steered_parked_and_sent_off_while_the_log_tells_of_it() {
    let (_server, user) = club().await;
    let mut watch = user.watch("watch club");
    watch.until("watching club").await;
    has(user.fails("car place club").await, "club has no roads");
    user.says(RING).await;
    watch.until("road ring is laid").await;
    has(user.says("car place club --look bus --name Express --colour b03020").await, "It drives itself on ring.");
    watch.until("bus1 is placed, and drives itself on ring").await;

    user.says("car place club van --position -500,500 --heading 90").await;
    user.says("car steer club van -15 5").await;
    watch.until("van is driven by").await;
    user.says("step club 90").await;
    watch.until("van runs at").await;
    let van = user.json("car list club").await[1].take();
    assert_near(&van["theta"], -15_f64.to_radians(), 1e-6);
    assert!(van["position"][0].as_f64().unwrap() < -500.0 && van["position"][2].as_f64().unwrap() < 500.0, "{van}");
    assert_eq!(user.refusal("car self-drive club van").await, "off_road");

    user.says("car park club express").await;
    watch.until("bus1 has no driver").await;
    has(user.says("car self-drive club express --road bypass").await, "bus1 drives itself on ring.");
    has(user.says("show club").await, "bus1 Express bus");
    user.says("car remove club van").await;
    watch.until("van is removed").await;
    has(user.fails("car park club van").await, "there is no car van");
}

#[tokio::test]
async fn a_race_is_run_to_its_finish() {
    let (_server, user) = club().await;
    user.says(RING).await;
    assert_eq!(user.refusal("race start club").await, "no_race");
    assert_eq!(user.json("car place club --look kart --count 3").await.as_array().unwrap().len(), 3);
    let mut watch = user.watch("watch club");
    watch.until("3 cars").await;
    has(user.says("race start club --laps 1 --cars kart3,kart1").await, "with 2 cars");
    watch.until("a race of 1 lap lines up on ring, with 2 cars").await;
    has(user.says("race standings club").await, "1 kart3 0 of 1");
    user.says("step club 4000").await;
    watch.until("finishes in place 2").await;
    let standings = user.json("race standings club bypass").await;
    assert!(standings[0]["seconds"].as_f64().unwrap() < standings[1]["seconds"].as_f64().unwrap(), "{standings}");
    user.says("race end club").await;
    watch.until("the race on ring is ended").await;
    assert_eq!(user.json("race standings club").await.as_array().unwrap().len(), 3);
}
