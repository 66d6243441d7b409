//! The log's words for schedules, routes, signals and the fast clock.

use highball_client::{Mirror, protocol::Event};

use crate::{
    schedules::{clock_rate, doing, time_of_day},
    words::{route_ends, signal_edit, signal_rule, speed_limit},
};

/// The mirror is still as it was before the event.
pub(super) fn describe(mirror: &Mirror, event: &Event) -> Option<String> {
    let state = mirror.state();
    Some(match event {
        Event::AutopilotChanged { train, autopilot: Some(autopilot) } => {
            let before = mirror.train(train).and_then(|train| train.autopilot.as_deref());
            let words = doing(state, autopilot);
            return before.is_none_or(|before| doing(state, before) != words).then(|| format!("{train} {words}"));
        }
        Event::AutopilotChanged { train, autopilot: None } => format!("{train} has no schedule"),
        // That it is freed behind its train, edge by edge, is not told.
        Event::RouteChanged { route } => match (state.routes.iter().find(|it| it.id == route.id), &route.train) {
            (None, _) if route.cancelled => format!("route {} is held for a train that is braking", route.id),
            (None, _) => format!("route {} is set {}", route.id, route_ends(route)),
            (Some(before), _) if route.cancelled && !before.cancelled => format!("route {} is cancelled", route.id),
            (Some(before), Some(train)) if before.train.is_none() => format!("{train} enters route {}", route.id),
            _ => return None,
        },
        Event::RouteEnded { route } => format!("route {route} is free"),
        Event::SignalsChanged { placed, removed } => format!("signals {}", signal_edit(placed, removed)?),
        Event::AspectChanged { signal, aspect } => format!("signal {signal} shows {aspect}"),
        Event::SignalPassed { train, signal, braked } => {
            format!("{train} passes the red signal {signal}{}", if *braked { ", and is braked" } else { "" })
        }
        Event::SignalRuleChanged { rule } => format!("the rule is {}", signal_rule(*rule)),
        Event::SpeedLimitChanged { piece, speed } => format!("{piece} {}", speed_limit(*speed)),
        Event::ClockChanged { clock: Some(clock) } => {
            format!("the fast clock is set to {}, {}", time_of_day(clock.seconds), clock_rate(clock.rate))
        }
        Event::ClockChanged { clock: None } => "the fast clock is taken away".into(),
        _ => return None,
    })
}
