//! What the commands, the log and the cab say about trains that drive themselves, and about the fast clock.

use highball_protocol::{
    signalling::{AutopilotState, AutopilotStatus, RemedyKind},
    state::{State, TrainState},
};

const DAY: f64 = 86_400.0;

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

/// "stops at Mill until 08:30", to follow a train's id. `now` is the fast clock's reading, if that is known.
pub(crate) fn doing(state: &State, autopilot: &AutopilotState, now: Option<f64>) -> String {
    let (stop, why) = (next_stop(state, autopilot), why_it_waits(autopilot).unwrap_or("its way is not clear".into()));
    match (autopilot.status, autopilot.due) {
        (AutopilotStatus::Dwelling, Some(due)) => format!("stops at {stop} until {}", departure(due, now)),
        (AutopilotStatus::Dwelling, None) => format!("stops at {stop}"),
        (AutopilotStatus::Waiting, _) => format!("waits on its way to {stop}: {why}"),
        (AutopilotStatus::Deadlocked, _) => format!("is deadlocked: {why}"),
        (AutopilotStatus::Suspended, _) => "has its schedule suspended".into(),
        (AutopilotStatus::Finished, _) => "has finished its schedule".into(),
        _ => format!("drives itself to {stop}"),
    }
}

/// With what would free it, if it is stuck.
pub(crate) fn why_it_waits(autopilot: &AutopilotState) -> Option<String> {
    let detail = autopilot.detail.clone()?;
    let Some(remedy) = &autopilot.remedy else { return Some(detail) };
    let (subject, to) = (&remedy.subject, remedy.to.as_ref().map_or("", |to| &to.edge));
    let remedy = match remedy.kind {
        RemedyKind::MoveTrain => format!("move {subject} to {to}"),
        RemedyKind::RemoveTrain => format!("take {subject} off the track"),
        RemedyKind::AllowReversing => format!("let {subject} reverse"),
        RemedyKind::UnlockSwitch => format!("unlock {subject}"),
        RemedyKind::CancelRoute => format!("cancel the route {subject}"),
        RemedyKind::CancelOrder => format!("cancel the order of {subject}"),
        _ => return Some(detail),
    };
    Some(format!("{detail}. To free it, {remedy}"))
}

/// "08:30", or "08:30 tomorrow".
pub(crate) fn departure(due: f64, now: Option<f64>) -> String {
    let is_tomorrow = now.is_some_and(|now| (due / DAY).floor() > (now / DAY).floor());
    format!("{}{}", time_of_day(due), if is_tomorrow { " tomorrow" } else { "" })
}

/// In whole minutes of the fast clock.
pub(crate) fn lateness(seconds: f64) -> String {
    if seconds < 60.0 { "on time".into() } else { format!("{} min", (seconds / 60.0).floor()) }
}

/// "08:30", for what a fast clock reads.
pub(crate) fn time_of_day(seconds: f64) -> String {
    let minutes = seconds.rem_euclid(DAY) as u32 / 60;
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
