//! Signals, routes, the fast clock and trains that drive themselves, as a driver sees them.

use highball_tests::{
    eventually,
    track::{Plan, train, with},
};
use serde_json::json;

use crate::{Cab, UP, club};

#[tokio::test]
async fn the_next_signal_and_the_limit_are_shown_and_a_red_one_passed_is_told() {
    let (server, layout, ann) =
        club(Plan::fork(), &[train("goods", "s1", 50.0, 2), train("van", "main", 90.0, 1)]).await;
    layout.command(json!({ "type": "placeSignal", "signal": { "id": "home", "edge": "s1", "ess": 70 } })).await;
    layout.command(json!({ "type": "setSpeedLimit", "piece": "s1", "speed": 10 })).await;
    layout.command(json!({ "type": "setSignalRule", "rule": "brake" })).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    cab.shows("■ red in 20 m").await;
    cab.shows("0 km/h limit 36").await;
    assert!(cab.find("■").1 < cab.find("■ red").1, "it is on the map too");

    layout
        .command(json!({ "type": "setRoute", "route": "in", "train": "goods", "to": { "edge": "branch", "ess": 100 } }))
        .await;
    cab.shows("◆ yellow in 20 m").await;
    eventually("the route is magenta", async || cab.topmost_track() == Some(vt100::Color::Idx(5))).await;
    layout.command(json!({ "type": "cancelRoute", "route": "in" })).await;
    layout.command(json!({ "type": "setSwitch", "switch": "t1.Switch", "state": 0 })).await;
    cab.shows("■ red in 20 m").await;
    cab.press("5");
    cab.shows("goods has passed the red signal home, and is being braked.").await;
    cab.shows("none ahead").await;
}

#[tokio::test]
async fn a_train_that_drives_itself_is_passed_over_taken_over_and_sent_on() {
    let schedule = json!({ "autopilot": { "stops": [{ "edge": "main" }] } });
    let trains = [with(train("auto", "s1", 50.0, 2), schedule), train("van", "main", 60.0, 1)];
    let (server, layout, ann) = club(Plan::fork(), &trains).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    cab.shows("van is free.").await;
    cab.press("A");
    cab.shows("This train has no schedule.").await;
    cab.press("\t");
    cab.shows("auto waits on its way to main: van is in the way. ↑ takes it over.").await;
    cab.shows("Throttle  autopilot").await;

    cab.press(UP);
    cab.shows("The schedule of auto is suspended. A resumes it.").await;
    layout.command(json!({ "type": "removeTrain", "train": "van" })).await;
    cab.press("A");
    cab.shows("auto has finished its schedule.").await;
}

#[tokio::test]
async fn the_clock_runs_while_nothing_moves_and_stands_with_the_layout() {
    let (server, layout, ann) = club(Plan::fork(), &[train("goods", "s1", 50.0, 2)]).await;
    let cab = Cab::open(&server, &ann, &[]).await;
    layout.command(json!({ "type": "setClock", "clock": { "time": "23:58", "rate": 120 } })).await;
    cab.shows("club  00:").await;
    layout.command(json!({ "type": "pause" })).await;
    layout.command(json!({ "type": "setClock", "clock": { "time": "08:00", "rate": 60 } })).await;
    cab.shows("club  08:00").await;
    // Only a frame tells of a step.
    layout.command(json!({ "type": "throttle", "train": "goods", "speed": 1 })).await;
    layout.command(json!({ "type": "step", "ticks": 150 })).await;
    cab.shows("club  08:05").await;
    layout.command(json!({ "type": "setClock", "clock": null })).await;
    cab.shows("club  Ann").await;
}
