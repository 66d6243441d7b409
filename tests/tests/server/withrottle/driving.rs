//! Acquiring, driving, stealing and losing engines.

use std::time::Duration;

use highball_tests::track::{train, with};
use serde_json::json;

use super::{A, B, Club, code};
use crate::throttle as set_throttle;

#[tokio::test]
async fn engine_driver_drives_and_is_told_only_what_it_did_not_do() {
    let club = Club::start(&[]).await;
    let mut phone = club.throttle("Ann", "driver").await;
    let block = phone.acquire(A).await;
    assert_eq!(block[..3], ["M0+S7<;>", r"M0LS7<;>]\[Light]\[]\[Horn", "M0AS7<;>F00"]);
    assert_eq!(block[30..], ["M0AS7<;>F028", "M0AS7<;>V0", "M0AS7<;>R1", "M0AS7<;>s1"]);
    assert_eq!(club.layout.train("a").await["driverName"], "Ann");

    phone.act("V1 V20 V126 V63").await;
    assert_eq!(phone.settle().await, [""; 0]);
    assert_eq!(club.layout.train("a").await["throttle"], 15.0);
    phone.act("R0 qV qR").await;
    assert_eq!(phone.settle().await, ["M0AS7<;>R0", "M0AS7<;>V63", "M0AS7<;>R0"]);
    assert_eq!(club.layout.train("a").await["throttle"], -15.0);

    club.layout.command(json!({ "type": "step", "ticks": 10 })).await;
    // A change of direction just after a stop must not bring the old speed back.
    phone.act("V-1 R1").await;
    assert_eq!(phone.settle().await, ["M0AS7<;>V0", "M0AS7<;>R1"]);
    let stopped = club.layout.train("a").await;
    assert_eq!([&stopped["speed"], &stopped["throttle"]], [0.0, 0.0]);

    phone.act("V42").await;
    phone.settle().await;
    club.layout.command(json!({ "type": "stopAll" })).await;
    assert_eq!(phone.settle().await, ["M0AS7<;>V0", "HMAdministrator has stopped every train"]);
}

#[tokio::test]
async fn wifred_sends_everything_at_once_and_its_horn_and_lights_reach_others() {
    let mut club = Club::start(&[]).await;
    let (mut watcher, _) = club.layout.join("none").await;
    let (mut fred, code) = (club.connect().await, code(&club.layout.member("Ann", "driver").await.1).await);
    let actions =
        ["X", "s1", "m00", "m12", "f10", "f01", "R0", "V21", "F12", "F02"].map(|it| format!("MTAL1402<;>{it}\r\n"));
    fred.send(&format!("NwiFred-{code}\r\nHUa4cf12f00d\r\n*+\r\nMT+L1402<;>L1402\r\n{}*", actions.concat())).await;
    fred.expect("MTAL1402<;>s1").await;
    assert_eq!(watcher.expect("lightsChanged").await["on"], true);
    assert_eq!(watcher.expect("horn").await["train"], "b");
    assert_eq!(fred.settle().await, ["s1", "F10", "R0", "F12", "F02"].map(|it| format!("MTAL1402<;>{it}")));
    assert_eq!(club.layout.train("b").await["throttle"], -5.0);

    fred.send("Q").await;
    assert_eq!(fred.line().await, None);
    club.comes_to("b", "driver", json!(null)).await;
    assert_eq!(club.layout.train("b").await["throttle"], 0.0);

    club.layout.command(json!({ "type": "pause" })).await;
    club.server.restart().await;
    assert_eq!(club.paired(&code).await.acquire(B).await[2], "M0AL1402<;>F10");
}

#[tokio::test]
async fn a_release_leaves_the_train_running_for_anybody() {
    let club = Club::start(&[]).await;
    let (mut first, mut second) = (club.throttle("Ann", "driver").await, club.throttle("Ben", "driver").await);
    first.acquire(A).await;
    first.send("M0A*<;>V63\nM0-*<;>r\nM0A*<;>V1\nQ").await;
    assert_eq!((first.expect("M0").await, first.line().await), ("M0-S7<;>".to_owned(), None));
    club.comes_to("a", "driver", json!(null)).await;
    second.settle().await;
    second.send("M1+L9<;>Ea1").await;
    assert_eq!(second.expect("M1AL9<;>V").await, "M1AL9<;>V63");
    for (line, words) in [("M0+L55<;>L55", "no engine has the address L55"), ("M0+S1<;>Ea2", "no engine \"a2\"")] {
        second.send(line).await;
        second.expect_alert(words).await;
    }
}

#[tokio::test]
async fn only_a_dispatcher_can_steal_and_the_loser_is_told() {
    let club = Club::start(&[]).await;
    let mut first = club.throttle("Ann", "driver").await;
    first.acquire(A).await;
    first.act("V63").await;
    first.settle().await;
    let (mut driver, mut dispatcher) = (club.throttle("Ben", "driver").await, club.throttle("Cy", "dispatcher").await);
    for thief in [&mut driver, &mut dispatcher] {
        thief.send("M0+S7<;>S7\nM0A*<;>X").await;
        assert_eq!(thief.expect("M0").await, "M0SS7<;>S7");
    }
    driver.send("M0SS7<;>S7\nM0A*<;>V0").await;
    driver.expect_alert("Ann is driving a").await;
    assert_eq!(driver.settle().await, [""; 0]);

    dispatcher.send("M0SS7<;>S7").await;
    assert_eq!(dispatcher.expect("M0AS7<;>V").await, "M0AS7<;>V63");
    assert_eq!(first.until("HM").await, ["M0-S7<;>", "HMCy has taken a1"]);
}

#[tokio::test]
async fn an_engine_keeps_its_own_front_through_coupling_and_is_let_go_with_its_train() {
    let club = Club::start(&[]).await;
    let (_, ann) = club.layout.member("Ann", "dispatcher").await;
    let mut phone = club.paired(&code(&ann).await).await;
    phone.acquire(A).await;
    let facing = with(train("c", "s1", 50.0, 1), json!({ "isAtoB": false, "maxSpeed": 10 }));
    ann.command(json!({ "type": "placeTrain", "train": facing })).await;
    assert!(phone.expect("RL3").await.contains("c1}|{"));
    ann.command(json!({ "type": "couple", "train": "c", "end": "front" })).await;
    phone.settle().await;
    phone.act("V126").await;
    club.comes_to("c", "throttle", json!(-10.0)).await;

    phone.settle().await;
    ann.command(json!({ "type": "throttle", "train": "c", "speed": 0.001 })).await;
    ann.command(json!({ "type": "setLights", "train": "c", "on": true })).await;
    assert_eq!(phone.settle().await, ["M0AS7<;>R0", "M0AS7<;>V1", "M0AS7<;>F10"]);
    ann.command(json!({ "type": "removeTrain", "train": "c" })).await;
    assert_eq!(phone.until("HM").await, ["M0-S7<;>", "HMa1 has been taken off the track"]);
    phone.expect("RL1").await;
}

#[tokio::test]
async fn acquiring_a_train_leaves_its_schedule_running_until_the_knob_is_turned() {
    let club = Club::start(&[]).await;
    club.layout.command(json!({ "type": "autopilot", "train": "a", "stops": [{ "edge": "branch" }] })).await;
    let mut phone = club.throttle("Ann", "driver").await;
    phone.acquire(A).await;
    phone.settle().await;
    assert_ne!(club.layout.train("a").await["autopilot"]["status"], "suspended");
    phone.act("V10").await;
    assert_eq!(phone.settle().await, [""; 0]);
    assert_eq!(club.layout.train("a").await["autopilot"]["status"], "suspended");
}

/// All in one, since each part has to wait out the same silence.
#[tokio::test]
async fn silence_stops_a_train_but_not_one_whose_throttle_beats_or_has_reconnected() {
    let club = Club::start(&[]).await;
    let (_, ann) = club.layout.member("Ann", "driver").await;
    let code = code(&ann).await;
    let (mut stale, mut panel) = (club.paired(&code).await, club.throttle("Cy", "driver").await);
    stale.acquire(A).await;
    stale.act("V63").await;
    stale.settle().await;
    let mut again = club.connect().await;
    let heartbeat = again.introduce(&code).await;
    again.acquire(A).await;

    let mut silent = club.throttle("Ben", "driver").await;

    // This one is handed a running train, which it never acquires.
    let (id, dee) = club.layout.member("Dee", "driver").await;
    let _pocketed = club.paired(&super::code(&dee).await).await;
    let running = with(train("c", "branch", 50.0, 1), json!({ "throttle": 1 }));
    club.layout.command(json!({ "type": "placeTrain", "train": running })).await;
    club.layout.command(json!({ "type": "handOver", "train": "c", "to": id })).await;
    assert_eq!(club.layout.train("c").await["throttle"], 1.0);

    // And this one never promises to beat.
    silent.send("M0+L1402<;>L1402\nM0A*<;>V63").await;
    club.comes_to("b", "throttle", json!(15.0)).await;
    let beating = async {
        loop {
            tokio::time::sleep(Duration::from_secs(heartbeat).mul_f64(0.8)).await;
            again.act("qV qR").await;
        }
    };
    tokio::select! {
        () = beating => {}
        () = club.comes_to("b", "throttle", json!(0.0)) => {}
    }
    assert_eq!(club.layout.attempt(json!({ "type": "horn", "train": "b" })).await.refusal().1, "train_in_use");
    assert_eq!(club.layout.train("a").await["throttle"], 15.0);

    club.comes_to("c", "throttle", json!(0.0)).await;
    silent.send("*").await;
    assert!(silent.until("HM").await.contains(&"M0AL1402<;>V0".to_owned()));
    silent.act("V126").await;
    club.comes_to("b", "throttle", json!(30.0)).await;
    ann.command(crate::toggle()).await;
    panel.expect("PTA4t1.Switch").await;

    drop(again);
    club.comes_to("a", "throttle", json!(0.0)).await;
    assert_eq!(club.layout.attempt(set_throttle(1.0)).await.refusal().1, "train_in_use");
}

#[tokio::test]
async fn a_running_train_that_is_released_on_one_device_is_dropped_by_the_other() {
    let club = Club::start(&[]).await;
    let code = code(&club.layout.member("Ann", "driver").await.1).await;
    let (mut phone, mut fred) = (club.paired(&code).await, club.paired(&code).await);
    phone.acquire(A).await;
    fred.acquire(A).await;
    fred.act("V40").await;
    fred.settle().await;
    phone.send("M0-*<;>r").await;
    fred.expect("M0-S7").await;
    fred.expect_alert("given up elsewhere").await;
}

/// The train `c`, with the engines S11 and S12 back to back.
async fn with_two_engines() -> Club {
    let club = Club::start(&[]).await;
    let engine = |number: &str| json!({ "id": format!("e{number}"), "stock": "shunter", "number": number, "inverse": number == "12" });
    let both = with(train("c", "s1", 50.0, 1), json!({ "vehicles": [engine("11"), engine("12")] }));
    for train in ["a", "b"] {
        club.layout.command(json!({ "type": "removeTrain", "train": train })).await;
    }
    club.layout.command(json!({ "type": "placeTrain", "train": both })).await;
    club
}

#[tokio::test]
async fn engines_that_are_reversed_one_by_one_reverse_their_train_once() {
    let club = with_two_engines().await;
    let mut phone = club.throttle("Ann", "driver").await;
    phone.acquire("S11").await;
    phone.acquire("S12").await;
    for line in ["M0A*<;>V30", "M0AS11<;>R0", "M0AS12<;>R0"] {
        phone.send(line).await;
        phone.settle().await;
    }
    assert!(club.layout.train("c").await["throttle"].as_f64().unwrap() < 0.0);
}

#[tokio::test]
async fn a_train_from_which_the_held_engine_is_uncoupled_brakes_and_is_freed() {
    let club = with_two_engines().await;
    let (_, ann) = club.layout.member("Ann", "driver").await;
    let mut phone = club.paired(&code(&ann).await).await;
    phone.acquire("S12").await;
    phone.act("R0 V20").await;
    phone.settle().await;
    ann.command(json!({ "type": "uncouple", "train": "c", "after": "e11" })).await;
    phone.expect_alert("uncoupled from c").await;
    club.comes_to("c", "driver", json!(null)).await;
    assert_eq!(club.layout.train("c").await["throttle"], 0.0);
}
