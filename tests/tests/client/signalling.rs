//! The mirror's schedules, routes, signals, speed limits and fast clock.

use highball_client::protocol::{Command, FrameFormat, state::State};
use highball_tests::{Server, track::Plan};
use serde_json::{Value, from_value, json};

use crate::{Viewer, railway};

fn signalling(state: &State) -> Value {
    let schedules = Vec::from_iter(state.trains.iter().map(|train| &train.autopilot));
    json!([schedules, state.routes, state.signals, state.signal_rule, state.speed_limits, state.clock])
}

#[tokio::test]
async fn the_mirror_follows_schedules_routes_signals_limits_and_the_clock() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::fork(), "s1").await;
    layout.command(Command::Pause {}).await.unwrap();
    let mut viewer = Viewer::join(&layout, FrameFormat::Packed).await;
    let step = |ticks| json!({ "type": "step", "ticks": ticks });
    for command in [
        json!({ "type": "placeSignals" }),
        json!({ "type": "placeSignal", "signal": { "id": "distant", "edge": "s1", "ess": 50 } }),
        json!({ "type": "placeSignal", "signal": { "id": "distant", "edge": "s1", "ess": 60 } }),
        json!({ "type": "setSignalRule", "rule": "brake" }),
        json!({ "type": "setClock", "clock": { "time": "08:00", "rate": 6 } }),
        json!({ "type": "setSpeedLimit", "piece": "main", "speed": 8 }),
        json!({ "type": "setSpeedLimit", "piece": "branch", "speed": 9 }),
        json!({ "type": "setRoute", "route": "in", "train": "a", "to": { "edge": "main" } }),
        json!({ "type": "cancelRoute", "route": "in" }),
        json!({ "type": "autopilot", "train": "a", "stops": [{ "edge": "branch", "departure": "09:00" }] }),
        step(200),
        step(900),
        json!({ "type": "removePiece", "piece": "main" }),
        json!({ "type": "undo" }),
        json!({ "type": "removeSignal", "signal": "distant" }),
        json!({ "type": "setSpeedLimit", "piece": "branch", "speed": null }),
        json!({ "type": "cancelAutopilot", "train": "a" }),
        json!({ "type": "setClock", "clock": null }),
    ] {
        let before = signalling(viewer.mirror.state());
        layout.command(from_value(command.clone()).unwrap()).await.unwrap();
        let state = layout.state().await.unwrap();
        assert_ne!(signalling(&state), before, "{command}");
        viewer.until(|mirror| signalling(mirror.state()) == signalling(&state)).await;
        assert_eq!(layout.clock().await.unwrap().is_some(), state.clock.is_some());
        assert_eq!((layout.signals().await.unwrap(), layout.routes().await.unwrap()), (state.signals, state.routes));
    }
}
