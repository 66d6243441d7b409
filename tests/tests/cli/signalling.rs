//! Schedules, routes, signals, speed limits and the fast clock.

use serde_json::json;

use crate::{club, has};

#[tokio::test]
async fn a_train_keeps_a_timetable_of_spots_pieces_and_edges() {
    let (_server, user) = club().await;
    has(user.says("autopilot list club").await, "No schedules.");
    user.says("spot set club mill branch --name Mill,East").await;
    user.says(r#"send club {"type":"namePiece","piece":"main","name":"Harbour"}"#).await;
    has(user.says("clock club").await, "No fast clock.");
    has(user.says("clock set club 08:00 --rate 6").await, "08:00:00, 6 times as fast");
    let mut log = user.watch("watch club");
    log.until("watching club").await;

    let start = "autopilot start club a mill,east,depart=08:10 harbour,ess=80,dwell=2 s1 --dwell 1";
    has(user.says(start).await, "a drives itself to Mill,East.");
    let stops = json!([
        { "spot": "mill", "edge": "branch", "ess": null, "around": null, "dwell": 1.0, "departure": "08:10" },
        { "spot": null, "edge": "main", "ess": 80.0, "around": null, "dwell": 2.0, "departure": null },
        { "spot": null, "edge": "s1", "ess": null, "around": null, "dwell": 1.0, "departure": null },
    ]);
    assert_eq!(user.json("autopilot list club").await[0]["autopilot"]["stops"], stops);
    user.says("step club 900").await;
    has(user.says("autopilot list club").await, "a dwelling Mill,East (1 of 3) 08:10");
    log.until("a stops at Mill,East until 08:10").await;
    let shown = user.says("show club").await;
    ["Fast clock: 08:03:00", "autopilot", "a dwelling"].into_iter().for_each(|words| has(shown.clone(), words));

    user.says("step club 2200").await;
    user.says("train stop club a").await;
    log.until("a has its schedule suspended").await;
    user.says("autopilot resume club a").await;
    user.says("step club 9000").await;
    has(user.says("autopilot list club").await, "a finished s1 (3 of 3) - on time 3");
    user.says("autopilot start club a s1,depart=06:00 harbour").await;
    user.says("step club 30").await;
    has(user.says("autopilot list club").await, "06:00 tomorrow on time");
    user.says("autopilot cancel club a").await;
    assert_eq!(user.refusal("autopilot resume club a").await, "no_schedule");
    user.says("clock off club").await;
    log.until("the fast clock is taken away").await;
    assert_eq!(user.json("clock club").await, json!(null));
}

#[tokio::test]
async fn a_schedule_that_cannot_be_kept_says_why() {
    let (_server, user) = club().await;
    has(user.fails("autopilot start club a nowhere").await, "there is no edge, spot or piece nowhere");
    has(user.fails("autopilot start club a t1").await, "t1 has several edges: give one of t1.");
    has(user.fails("autopilot start club a main,depart=25:00").await, "written like 08:30");
    assert_eq!(user.refusal("autopilot start club a main branch --no-reverse").await, "no_way");
    assert_eq!(user.run("autopilot start club a main,wait=3", "").await.status.code(), Some(2));

    let unclocked = user.run("autopilot start club a main,depart=08:00", "").await;
    has(String::from_utf8(unclocked.stderr).unwrap(), "departure times are ignored");
    user.says("train place club van boxcar --edge main --ess 50").await;
    user.says("step club 900").await;
    let listed = user.says("autopilot list club").await;
    has(listed.clone(), "a waiting main");
    has(listed, "van is in the way");
}

#[tokio::test]
async fn a_route_locks_its_switches_until_it_is_cancelled() {
    let (_server, user) = club().await;
    let mut log = user.watch("watch club");
    log.until("watching club").await;
    has(user.says("route set club branch --train a --id in").await, "Set in, from s1 to branch");
    log.until("route in is set from s1 to branch").await;
    has(user.says("show club").await, "in set");
    assert_eq!(user.json("switch list club").await[0]["reservedFor"], "in");
    assert_eq!(user.refusal("switch toggle club t1").await, "switch_reserved");
    assert_eq!(user.refusal("route set club s1,ess=80 --from main").await, "route_conflict");

    has(user.says("route cancel club in").await, "Cancelled in.\n");
    log.until("route in is free").await;
    has(user.says("route list club").await, "No routes.");
    assert_eq!(user.refusal("route set club s1,ess=80 --from main,towards=B").await, "no_way");
    has(user.says("route set club s1,ess=80 --from main,ess=10,towards=A").await, "from main to s1: 70.00 m.");
}

#[tokio::test]
async fn signals_and_speed_limits_are_placed_obeyed_and_removed() {
    let (_server, user) = club().await;
    let mut log = user.watch("watch club");
    log.until("watching club").await;
    has(user.says("signal auto club").await, "Placed 3 signals.");
    has(user.says("signal auto club").await, "no place that needs a signal");
    has(user.says("signal remove club --all").await, "every signal");
    assert_eq!(user.says("build undo club").await, "Signals put up: sig1, sig2, sig3.\n");
    has(user.says("signal place club main 20 --reversed").await, "sig4 stands on main at 20.00 m");
    user.says("signal remove club sig4").await;
    log.until("signals taken down: sig4").await;
    assert_eq!(user.refusal("signal remove club sig4").await, "unknown_signal");

    user.says("train place club van boxcar --edge main --ess 90").await;
    user.says("signal rule club brake").await;
    assert_eq!(user.json("signal rule club").await, "brake");
    has(user.says("speed-limit set club s1 10").await, "s1 is limited to 10.0 m/s.");
    has(user.says("speed-limit list club").await, "s1 10.0 m/s");
    user.says("train throttle club a 20").await;
    user.says("step club 90").await;
    has(user.says("signal list club").await, "sig1 red s1 98.00 m B");
    has(user.says("train ahead club a").await, "from its front, shows red.\nThe speed limit is 10.0 m/s.");
    user.says("step club 300").await;
    log.until("a passes the red signal sig1, and is braked").await;
    user.says("speed-limit lift club s1").await;
    assert_eq!(user.json("speed-limit list club").await, json!({}));
}
