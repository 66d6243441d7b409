//! Throttle, switches, the view and the terminal itself.

use std::{process::Command, time::Duration};

use highball_tests::{
    assert_near, eventually,
    track::{End, Plan, train},
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{Cab, DOWN, UP, becomes, club};

const PAGE_UP: &str = "\x1b[5~";

#[tokio::test]
async fn a_newcomer_throws_the_switch_ahead_and_drives_to_the_end_of_the_branch() {
    let (server, layout, ann) = club(Plan::fork(), &[train("goods", "s1", 80.0, 2)]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    for words in ["Ann (driver)", "goods is free", "▶", "t1 in 20 m", "t1 straight"] {
        cab.shows(words).await;
    }
    assert_eq!(cab.topmost_track(), Some(vt100::Color::Idx(8)), "the branch is dim");

    cab.press("n");
    cab.shows("t1 is set to curve.").await;
    eventually("the branch is the route", async || cab.topmost_track() == Some(vt100::Color::Idx(2))).await;

    cab.press("9");
    cab.shows("Blocked: branch.B is the end of the track").await;
    assert_near(layout.ess("goods").await, 98.0, 1e-5);
    cab.press(" r");
    cab.shows("backwards").await;
    cab.shows("t1 in 76 m").await;
    cab.press(",");
    eventually("the nudge is done", async || (layout.ess("goods").await - 97.0).abs() < 1e-5).await;

    cab.press("q");
    assert_eq!(cab.end().await, 0);
    becomes(&layout, "goods", "driver", Value::Null).await;
}

#[tokio::test]
async fn the_throttle_keys_add_up_however_fast_they_come() {
    let (server, layout, ann) = club(Plan::circle(200.0), &[train("goods", "r0", 80.0, 2)]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    for (keys, speed) in [([PAGE_UP, UP, UP, DOWN].concat(), 9.0), ("r".into(), -9.0), (DOWN.repeat(9), 0.0)] {
        cab.press(&keys);
        becomes(&layout, "goods", "throttle", json!(speed)).await;
    }

    cab.press(&[&UP.repeat(12), " ", UP, UP, "g"].concat());
    cab.shows("You have given goods up").await;
    cab.press("\x03");
    assert_eq!(cab.end().await, 0);
    let goods = layout.train("goods").await;
    assert_eq!((&goods["throttle"], &goods["driver"]), (&json!(-3.0), &Value::Null));
}

#[tokio::test]
async fn two_people_share_a_layout_through_a_crash() {
    let mut plan = Plan::fork();
    plan.ring("r", &End::at(0.0, 200.0, 0.0), 60.0);
    let (mut server, layout, ann) = club(plan, &[train("express", "r0", 30.0, 2), train("goods", "r4", 30.0, 2)]).await;
    let (_, bob) = layout.member("Bob", "driver").await;
    let (mut one, mut two) = (Cab::open(&server, &ann, &[]).await, Cab::open(&server, &bob, &[]).await);

    one.press("1");
    two.shows("Ann is driving express. Tab picks").await;
    two.press("5");
    two.shows("Refused: Ann is driving express").await;
    two.press("\t1/t1\r\r");
    one.shows("Bob").await;
    one.shows("t1 curve").await;
    two.shows("t1 is set to curve.").await;

    server.kill();
    one.shows("Connection lost").await;
    two.shows("OFFLINE").await;
    server.start_again().await;
    for cab in [&one, &two] {
        cab.shows("Connected again.").await;
        cab.shows("t1 curve").await;
    }
    two.press("2");
    becomes(&layout, "goods", "throttle", json!(6.0)).await;
    assert_eq!(layout.train("express").await["throttle"], 0.0);
}

#[tokio::test]
async fn a_click_throws_a_switch_unless_a_train_stands_on_it() {
    let (server, layout, ann) = club(Plan::fork(), &[train("a", "s1", 30.0, 1), train("goods", "s1", 95.0, 2)]).await;
    let mut cab = Cab::open(&server, &ann, &["--train", "goods"]).await;
    cab.shows("t1 in 5 m").await;
    let (column, row) = cab.find("t1");
    cab.click(column, row);
    cab.shows("t1 is set to curve.").await;

    cab.press(">");
    eventually("goods is on t1", async || layout.get("/switches/t1.Switch").await["heldBy"] == "goods").await;
    cab.press("\r");
    cab.shows("Refused: goods is standing on t1").await;
}

#[tokio::test]
async fn the_map_follows_the_view_keys_the_window_and_a_replaced_layout() {
    let (server, layout, ann) = club(Plan::line(3000.0), &[train("goods", "s1", 80.0, 2)]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    cab.press("f");
    eventually("the map is centred ahead of the train", async || {
        cab.text().contains('▶') && cab.find("▶").0.abs_diff(24) < 3
    })
    .await;
    cab.press("ddddd");
    eventually("the train is out of sight", async || !cab.text().contains('▶')).await;
    cab.press("z?");
    cab.shows("Give the train up").await;
    cab.press("x");

    cab.resize(12, 3);
    cab.shows("The cab").await;
    cab.resize(160, 50);
    layout.request(Method::PUT, "?replace=true", Some(&Plan::fork().document(&[]))).await;
    cab.shows("t1 straight").await;
    cab.shows("No trains").await;
}

#[tokio::test]
async fn a_still_layout_is_not_redrawn() {
    let (server, _, ann) = club(Plan::fork(), &[train("goods", "s1", 80.0, 2)]).await;
    let cab = Cab::open(&server, &ann, &[]).await;
    eventually("nothing is written for a second", async || {
        let before = cab.glass.lock().unwrap().bytes;
        tokio::time::sleep(Duration::from_secs(1)).await;
        cab.glass.lock().unwrap().bytes == before
    })
    .await;
}

#[tokio::test]
async fn the_terminal_is_restored_after_a_signal_and_after_an_error() {
    let (server, layout, ann) = club(Plan::fork(), &[]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    let signal = format!("kill -TERM {}", cab.child.process_id().unwrap());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(cab.end().await, 0);

    let mut cab = Cab::open(&server, &ann, &[]).await;
    layout.request(Method::DELETE, "", None).await;
    assert_eq!(cab.end().await, 1);
    cab.shows("error: ").await;
}
