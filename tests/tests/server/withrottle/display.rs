//! Turnouts, routes, power and the fast clock.

use reqwest::Method;
use serde_json::json;

use super::{A, Club, document};

#[tokio::test]
async fn turnouts_are_listed_set_refused_and_pushed() {
    let club = Club::start(&[]).await;
    let mut phone = club.throttle("Ann", "driver").await;
    assert_eq!(phone.expect("PTL").await, r"PTL]\[t1.Switch}|{t1}|{2");
    for (line, state) in
        [("PTATt1.Switch", 1), ("PTATt1.Switch", 1), ("PTA2t1.Switch", 0), ("PTA2t1.Switch", 1), ("PTACt1.Switch", 0)]
    {
        phone.send(line).await;
        assert_eq!(*phone.settle().await.last().unwrap(), format!("PTA{}t1.Switch", 2 + 2 * state));
        assert_eq!(club.layout.get("/state").await["switches"]["t1.Switch"], state);
    }

    club.layout.command(json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": true })).await;
    club.layout.command(json!({ "type": "namePiece", "piece": "t1", "name": r"Up]\[T9}|{<;>" })).await;
    assert_eq!(phone.expect("PTL").await, r"PTL]\[t1.Switch}|{Up]/[T9}/{(;)}|{2");
    phone.send("PTATt1.Switch").await;
    phone.expect_alert("T9}/{(;) is locked").await;
    assert_eq!(phone.line().await.unwrap(), "PTA2t1.Switch");

    club.layout.command(json!({ "type": "extend", "node": "branch.B", "objId": "new", "shape": "turnoutLeft" })).await;
    assert!(phone.expect("PTL").await.ends_with(r"]\[new.Switch}|{new}|{2"));
    club.layout.command(json!({ "type": "undo" })).await;
    assert!(!phone.expect("PTL").await.contains("new"));

    phone.acquire(A).await;
    phone.act("V63").await;
    phone.settle().await;
    club.layout.request(Method::PUT, "?replace=true", Some(&document())).await;
    assert_eq!(phone.expect("PTL").await, r"PTL]\[t1.Switch}|{t1}|{2");
    phone.expect("M0AS7<;>V0").await;
}

#[tokio::test]
async fn a_dispatcher_sets_a_route_to_a_spot_and_cancels_it() {
    let club = Club::start(&[]).await;
    club.layout
        .command(json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["branch"] } }))
        .await;
    let (mut driver, mut dispatcher) = (club.throttle("Ann", "driver").await, club.throttle("Ben", "dispatcher").await);
    assert_eq!(driver.expect("PRL").await, r"PRL]\[mill}|{To Mill}|{4");
    dispatcher.send("PRA2mill").await;
    dispatcher.expect_alert("acquire an engine first").await;
    dispatcher.acquire(A).await;
    dispatcher.send("PRA2mill").await;
    assert!(driver.until("PRA2mill").await.contains(&"PTA4t1.Switch".to_owned()));

    driver.send("PRA2mill").await;
    driver.expect_alert("needs the role dispatcher").await;
    assert_eq!(driver.line().await.unwrap(), "PRA2mill");
    dispatcher.send("PRA2mill").await;
    driver.expect("PRA4mill").await;
    assert_eq!(club.layout.get("/routes").await, json!([]));

    club.layout.command(json!({ "type": "setRoute", "route": "own", "train": "a", "to": { "edge": "branch" } })).await;
    assert!(driver.expect("PRL").await.ends_with(r"]\[own}|{own}|{2"));
}

#[tokio::test]
async fn power_is_pause_and_the_clock_is_told_each_fast_minute() {
    let club = Club::start(&[]).await;
    let (mut driver, mut dispatcher) = (club.throttle("Ann", "driver").await, club.throttle("Ben", "dispatcher").await);
    assert_eq!(driver.expect("PPA").await, "PPA0");
    driver.send("PPA1").await;
    driver.expect_alert("needs the role dispatcher").await;
    assert_eq!(driver.line().await.unwrap(), "PPA0");

    club.layout.command(json!({ "type": "setClock", "clock": { "time": "08:30", "rate": 120 } })).await;
    assert_eq!(driver.expect("PFT").await, "PFT30600<;>0");
    dispatcher.send("PPA1").await;
    assert_eq!(driver.expect("PPA").await, "PPA1");
    let mut times = Vec::new();
    for _ in 0..3 {
        times.push(driver.expect("PFT").await[3..].strip_suffix("<;>120").unwrap().parse::<u32>().unwrap());
    }
    assert!(times[0] >= 30_600 && times[2] / 60 > times[0] / 60, "{times:?}");
    dispatcher.send("PPA0").await;
    driver.expect("PPA0").await;
    assert_eq!(club.layout.get("/state").await["paused"], true);
}
