//! What the commands, the log and the cab say about trains that drive themselves, and about the fast clock.

use highball_protocol::{
    signalling::{AutopilotState, AutopilotStatus},
    state::{State, TrainState},
};

/// Whether it has a schedule that is neither suspended nor finished.
pub(crate) fn drives_itself(train: &TrainState) -> bool {
    let is_idle = |it: &AutopilotState| matches!(it.status, AutopilotStatus::Suspended | AutopilotStatus::Finished);
    train.autopilot.as_deref().is_some_and(|autopilot| !is_idle(autopilot))
}

/// The stop that it is going to or dwelling at, by the name of its spot or piece if that has one.
pub(crate) fn next_stop<'a>(state: &'a State, autopilot: &'a AutopilotState) -> &'a str {
    let Some(stop) = autopilot.stops.get(autopilot.next as usize).or(autopilot.stops.last()) else { return "" };
    let spot = state.spots.iter().find(|spot| spot.edges.contains(&stop.edge));
    spot.map(|spot| &spot.name).or(state.piece_names.get(&stop.edge)).unwrap_or(&stop.edge)
}

/// "stops at Mill until 08:30", to follow a train's id.
pub(crate) fn doing(state: &State, autopilot: &AutopilotState) -> String {
    let (stop, why) = (next_stop(state, autopilot), autopilot.detail.as_deref().unwrap_or("its way is not clear"));
    match (autopilot.status, autopilot.due) {
        (AutopilotStatus::Dwelling, Some(due)) => format!("stops at {stop} until {}", time_of_day(due)),
        (AutopilotStatus::Dwelling, None) => format!("stops at {stop}"),
        (AutopilotStatus::Waiting, _) => format!("waits on its way to {stop}: {why}"),
        (AutopilotStatus::Deadlocked, _) => format!("is deadlocked: {why}"),
        (AutopilotStatus::Suspended, _) => "has its schedule suspended".into(),
        (AutopilotStatus::Finished, _) => "has finished its schedule".into(),
        _ => format!("drives itself to {stop}"),
    }
}

/// In whole minutes of the fast clock.
pub(crate) fn lateness(seconds: f64) -> String {
    if seconds < 60.0 { "on time".into() } else { format!("{} min", (seconds / 60.0).floor()) }
}

/// "08:30", for what a fast clock reads.
pub(crate) fn time_of_day(seconds: f64) -> String {
    let minutes = seconds.rem_euclid(86_400.0) as u32 / 60;
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

/// "6 times as fast as real time".
pub(crate) fn clock_rate(rate: f64) -> String {
    match rate {
        0.0 => "stopped".into(),
        1.0 => "in real time".into(),
        _ => format!("{rate} times as fast as real time"),
    }
}
