//! Watching in each format, and in a part of a layout.

use highball_tests::assert_near;
use serde_json::json;

use super::*;

#[tokio::test]
async fn every_format_prints_the_same_frame() {
    let (_server, user) = club().await;
    let exact = user.watch("watch club --json --frames json").json().await;
    for line in ["watch club --json", "watch club --json --frames packed", "watch club --json --frames bincode"] {
        let mut frame = user.watch(line).json().await;
        assert_near(&frame["movers"][0]["axles"], &exact["movers"][0]["axles"], 2e-3);
        frame["movers"][0]["axles"] = exact["movers"][0]["axles"].clone();
        assert_eq!(frame, exact);
    }
}

#[tokio::test]
async fn watch_and_state_keep_to_an_area() {
    let server = Server::start().await;
    let trains = [train("a", "s1", 50.0, 2), train("b", "s1", 9_900.0, 1)];
    let layout = server.layout("club", &Plan::line(10_000.0).document(&trains)).await;
    let user = User::admin_of(&server).await;
    let state = user.json("state club --area -100,-100,100,100").await;
    assert_eq!((state["trains"].as_array().unwrap().len(), &state["trains"][0]["id"]), (1, &json!("a")));
    let frame = user.watch("watch club --json --area 9800,-100,10000,100").json().await;
    assert_eq!(frame["movers"].as_array().unwrap().len(), 1);

    let mut log = user.watch("watch club --area -100,-100,100,100");
    log.until("watching an area of club: 1 train").await;
    for (metres, news) in [(5_000, "a is outside the area"), (-5_000, "a enters the area")] {
        layout.command(json!({ "type": "deltaEss", "train": "a", "deltaEss": metres })).await;
        layout.command(json!({ "type": "step", "ticks": 6_000 })).await;
        log.until(news).await;
    }
    for area in ["1,2,3", "9,0,0,9", "0,0,inf,9"] {
        let output = user.run(&format!("watch club --area {area}"), "").await;
        assert_eq!(output.status.code(), Some(2));
        has(String::from_utf8(output.stderr).unwrap(), "an area is the least X and Z");
    }
}
