//! The load generator. Only counts and sizes are checked, since times depend on the machine.

use highball_tests::{eventually, track::with};
use serde_json::json;

use super::*;

async fn layouts(user: &User) -> Vec<Value> {
    user.json("list").await.as_array().unwrap().iter().map(|layout| layout["id"].clone()).collect()
}

#[tokio::test]
async fn a_throwaway_layout_is_measured_in_every_format_and_deleted() {
    let (_server, user) = club().await;
    let before = layouts(&user).await;
    for (frames, bytes_an_axle) in [("packed", 0.0..10.0), ("bincode", 48.0..70.0), ("json", 60.0..300.0)] {
        let size = "--trains 3 --axles 10 --cars 2";
        let output =
            user.run(&format!("bench --json --clients 5 --drivers 2 --seconds 2 --frames {frames} {size}"), "").await;
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((&found["clients"], &found["throwaway"]), (&json!(5), &json!(true)));
        assert!(bytes_an_axle.contains(&found["bytesPerMovingAxle"].as_f64().unwrap()), "{found}");
        assert!(found["framesDelivered"].as_u64() <= found["framesDue"].as_u64(), "{found}");
        for spread in ["gapMs", "latenessMs", "replyMs"] {
            assert!(found[spread]["p50"].as_f64().unwrap() <= found[spread]["max"].as_f64().unwrap(), "{found}");
        }
        assert_eq!(found["serverCpuMicrosPerFrame"].is_number(), cfg!(target_os = "linux"), "{found}");
    }
    assert_eq!(layouts(&user).await, before);
}

#[tokio::test]
async fn a_layout_too_large_to_watch_whole_needs_areas_and_is_deleted_either_way() {
    let (_server, user) = club().await;
    let (before, line) = (layouts(&user).await, "bench --trains 260 --axles 200 --clients 4 --seconds 1");
    has(user.fails(line).await, "--area-size");
    has(user.says(&format!("{line} --area-size 100")).await, "Clients: 4 for");
    assert_eq!(layouts(&user).await, before);
}

#[cfg(unix)]
#[tokio::test]
async fn an_interrupted_run_deletes_its_layout() {
    let (_server, user) = club().await;
    let before = layouts(&user).await;
    let run = user.command("bench --clients 2 --seconds 600").spawn().unwrap();
    eventually("the layout is made", async || layouts(&user).await != before).await;
    Command::new("sh").args(["-c", &format!("kill -INT {}", run.id().unwrap())]).status().await.unwrap();
    let output = timeout(PATIENCE, run.wait_with_output()).await.unwrap().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b"error: interrupted\n"[..]));
    assert_eq!(layouts(&user).await, before);
}

#[tokio::test]
async fn a_member_only_watches_and_is_told_of_the_limit_on_sockets() {
    let server = Server::start().await;
    let running = with(train("a", "r0", 30.0, 2), json!({ "throttle": 10 }));
    let layout = server.layout("club", &Plan::circle(100.0).document(&[running])).await;
    let ann = User::admin_of(&server).await.add_member(&server, "Ann", "driver").await;
    has(ann.fails("bench").await, "only the administrator can make a layout");
    has(ann.fails("bench club").await, "club is paused");
    has(ann.fails("bench club --clients 1 --drivers 2").await, "--drivers");
    assert_eq!(ann.run("bench club --trains 2", "").await.status.code(), Some(2));

    layout.command(json!({ "type": "resume" })).await;
    let history = layout.get("/history").await;
    let found = ann.json("bench club --clients 70 --drivers 3 --seconds 2").await;
    has(found["warnings"].to_string(), "only 64 of 70 clients could join");
    assert!(found["commandsAccepted"].as_u64() > Some(0) && found["serverCores"].is_null(), "{found}");
    assert_eq!(layout.get("/history").await, history);
}
