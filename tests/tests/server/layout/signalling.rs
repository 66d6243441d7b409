//! Signalling across a crash, and who may do what.

use highball_tests::{
    Server,
    track::{Plan, train},
};
use serde_json::json;

#[tokio::test]
async fn schedules_signals_routes_and_the_clock_survive_a_crash() {
    let mut server = Server::start().await;
    let layout = server.layout("club", &Plan::fork().document(&[train("a", "s1", 30.0, 1)])).await;
    let (_, driver) = layout.member("Ann", "driver").await;
    for command in [
        json!({ "type": "placeSignals" }),
        json!({ "type": "setSignalRule", "rule": "brake" }),
        json!({ "type": "setSpeedLimit", "piece": "t1", "speed": 6 }),
        json!({ "type": "setClock", "clock": { "time": "06:00", "rate": 10 } }),
        json!({ "type": "setRoute", "from": { "edge": "main", "ess": 90 }, "to": { "edge": "main" } }),
        json!({ "type": "autopilot", "train": "a", "stops": [{ "edge": "branch" }] }),
    ] {
        assert_eq!(driver.attempt(command.clone()).await.refusal(), (403, "forbidden"));
        layout.command(command).await;
    }
    layout.command(json!({ "type": "step", "ticks": 60 })).await;
    let before = layout.get("/state").await;
    assert!(before["trains"][0]["speed"].as_f64().unwrap() > 1.0);

    server.restart().await;
    let layout = server.at("club");
    let after = layout.get("/state").await;
    for field in ["trains", "routes", "clock", "signalRule", "speedLimits"] {
        assert_eq!(after[field], before[field]);
    }
    assert_eq!(
        (layout.get("/signals").await.as_array().unwrap().len(), &layout.get("/clock").await["time"]),
        (3, &json!("06:00:20"))
    );
    layout.command(json!({ "type": "step", "ticks": 3_000 })).await;
    assert_eq!(layout.train("a").await["autopilot"]["status"], "finished");
}
