//! The log's words for events. An event needs words of its own only where its name and its fields do not read well.

use std::collections::HashMap;

use highball_client::Mirror;
use highball_protocol::{Event, roads::Race};
use serde_json::Value;

use crate::{
    building::Summary,
    schedules::{clock_rate, doing, time_of_day},
    words::{self, car_doing, count, race_time, route_ends, signal_edit, speed_limit, state_name, switch_name},
};

/// `mirror` is still as it was before the event, and `state_names` are by switch. None for what is not worth a line.
pub(super) fn describe(
    event: &Event,
    mirror: &Mirror,
    state_names: &HashMap<String, Vec<String>>,
    has_area: bool,
) -> Option<String> {
    Some(match event {
        Event::SwitchChanged { switch, actual_state } => {
            let names = state_names.get(switch).map(Vec::as_slice).unwrap_or_default();
            format!("switch {} is set to {}", switch_name(switch), state_name(names, *actual_state))
        }
        Event::TrainPlaced { train } => {
            format!("{} is placed, with {}", train.id, count(train.vehicles.len(), "vehicle"))
        }
        Event::TrainRemoved { train } => format!("{train} is removed"),
        Event::TrainEntered { train } => format!("{} enters the area", train.id),
        Event::CarEntered { car } => format!("{} enters the area", car.id),
        Event::TrainLeft { train: id } | Event::CarLeft { car: id } => format!("{id} is outside the area"),
        // It may be new, or only unknown here.
        Event::CarChanged { car } if has_area && mirror.car(&car.id).is_none() => {
            format!("{} {}", car.id, car_doing(car))
        }
        Event::Coupled { train, absorbed } => format!("{} is coupled to {absorbed}", train.id),
        Event::Uncoupled { train, new_train } => {
            format!("{} leaves {} as {}", train.id, words::consist(new_train), new_train.id)
        }
        Event::EditsTakenBack { taken, left, .. } => {
            format!("an owner takes back a member's changes: {taken} taken back, {left} left")
        }
        Event::AllStopped { by } => format!("{by} stops every train"),
        Event::LockChanged { switch, locked } => {
            format!("switch {} is {}", switch_name(switch), if *locked { "locked" } else { "unlocked" })
        }
        Event::PieceNamed { piece, name: Some(name) } => format!("{piece} is called {name}"),
        Event::PieceNamed { piece, name: None } => format!("{piece} has no name"),
        Event::SpotChanged { spot } => format!("spot {} is on {}", spot.name, spot.edges.join(", ")),
        Event::JobsChanged { switch_list: Some(list) } => format!("jobs: {}", words::progress(list, list.seconds)),
        Event::JobsChanged { switch_list: None } => "the jobs are cleared".into(),
        Event::MemberChanged { member } => format!("{} is now {}", member.name, member.role),
        Event::ThrottleChanged { train, throttle } => {
            format!("{train} has its throttle at {}", words::speed(*throttle))
        }
        Event::DriverChanged { train, driver, driver_name } => {
            format!("{train} is driven by {}", driver_name.as_deref().or(driver.as_deref()).unwrap_or("nobody"))
        }
        Event::TrainBlocked { train, blocked } => format!("{train} is blocked: {}", blocked.detail),
        Event::TrainUnblocked { train } => format!("{train} is no longer blocked"),
        Event::LayoutRenamed { name } => format!("the layout is called {name}"),
        Event::PauseChanged { paused } => format!("the layout is {}", if *paused { "paused" } else { "running" }),
        Event::Chat(said) => format!("{}: {}", said.name, said.text),
        Event::MemberArrived { member } => format!("{} is here", member.name),
        Event::TrackChanged { by, change } => {
            format!("{} {}", words::member(mirror, by), Summary::of(change).changes())
        }
        // A cursor moves many times a second, so only its coming and going are told.
        Event::CursorMoved { member, position } => match (mirror.cursors().get(member), position) {
            (None, Some(at)) => {
                format!("{} is building at {}", words::member(mirror, member), words::point(*at))
            }
            (Some(_), None) => format!("{} has stopped building", words::member(mirror, member)),
            _ => return None,
        },
        Event::Horn { train } => format!("{train} sounds its horn"),
        Event::Jump { train } => format!("{train} jumps"),
        Event::MemberLeft { member } => format!("{} has left", words::member(mirror, member)),
        _ => return of_roads(event, mirror),
    })
}

fn of_roads(event: &Event, mirror: &Mirror) -> Option<String> {
    let state = mirror.state();
    Some(match event {
        Event::RoadChanged { road } if state.roads.contains(road) => format!("road {road} is replaced"),
        Event::RoadChanged { road } => format!("road {road} is laid"),
        Event::RoadRemoved { road } => format!("road {road} is lifted"),
        Event::CarChanged { car } => match mirror.car(&car.id) {
            None => format!("{} is placed, and {}", car.id, car_doing(car)),
            Some(before) if car_doing(before) != car_doing(car) => format!("{} {}", car.id, car_doing(car)),
            Some(_) => return None,
        },
        Event::CarRemoved { car } => format!("{car} is removed"),
        Event::CarLapped { car, laps } => format!("{car} finishes lap {laps}"),
        Event::RaceChanged { race } => return race_progress(state.races.iter().find(|it| it.road == race.road), race),
        Event::RaceEnded { road } => format!("the race on {road} is ended"),
        Event::CrossingsChanged { crossings } if crossings.len() == state.crossings.len() => return None,
        Event::CrossingsChanged { crossings } => {
            format!("the layout has {}", count(crossings.len(), "level crossing"))
        }
        Event::BarriersChanged { crossing, closed } => {
            format!("level crossing {crossing} is {}", if *closed { "closed" } else { "open" })
        }
        _ => return of_signalling(event, mirror),
    })
}

fn of_signalling(event: &Event, mirror: &Mirror) -> Option<String> {
    let state = mirror.state();
    Some(match event {
        Event::AutopilotChanged { train, autopilot: Some(autopilot) } => {
            let before = mirror.train(train).and_then(|train| train.autopilot.as_deref());
            let words = doing(state, autopilot, None);
            return before.is_none_or(|before| doing(state, before, None) != words).then(|| format!("{train} {words}"));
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
        Event::RouteQueueChanged { queued_routes } if queued_routes.is_empty() => "no route is queued".into(),
        Event::RouteQueueChanged { queued_routes } => {
            format!("routes in the queue: {}", Vec::from_iter(queued_routes.iter().map(|it| it.id.as_str())).join(", "))
        }
        Event::OrderChanged { order } => {
            let read = if order.acknowledged { "acknowledged" } else { "not acknowledged" };
            format!("order {} for {}: {read}, {}", order.number, order.train, in_words(&order.status.to_string()))
        }
        Event::SignalsChanged { placed, removed } => format!("signals {}", signal_edit(placed, removed)?),
        Event::AspectChanged { signal, aspect } => format!("signal {signal} shows {aspect}"),
        Event::SignalPassed { train, signal, braked } => {
            format!("{train} passes the red signal {signal}{}", if *braked { ", and is braked" } else { "" })
        }
        Event::SpeedLimitChanged { piece, speed } => format!("{piece} {}", speed_limit(*speed)),
        Event::ClockChanged { clock: Some(clock) } => {
            format!("the fast clock is set to {}, {}", time_of_day(clock.seconds), clock_rate(clock.rate))
        }
        Event::ClockChanged { clock: None } => "the fast clock is taken away".into(),
        _ => return name_and_fields(event),
    })
}

/// "signal rule changed: rule brake". A field that holds a whole thing is told by that thing's id.
fn name_and_fields(event: &Event) -> Option<String> {
    let Value::Object(mut fields) = serde_json::to_value(event).ok()? else { return None };
    let name = in_words(fields.remove("type")?.as_str()?);
    let fields = fields.iter().map(|(field, value)| match value.get("id").unwrap_or(value) {
        Value::String(text) => format!("{} {text}", in_words(field)),
        other => format!("{} {other}", in_words(field)),
    });
    Some(format!("{name}: {}", Vec::from_iter(fields).join(", ")))
}

fn in_words(camel_case: &str) -> String {
    let spaced = camel_case.chars().flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain([letter]));
    String::from_iter(spaced).to_lowercase()
}

/// Its start, its finishers and its leader; the rest change places too often to tell.
fn race_progress(before: Option<&Race>, race: &Race) -> Option<String> {
    let Some(before) = before.filter(|before| (before.start_tick, before.laps) == (race.start_tick, race.laps)) else {
        let (laps, cars) = (count(race.laps as usize, "lap"), count(race.standings.len(), "car"));
        return Some(format!("a race of {laps} lines up on {}, with {cars}", race.road));
    };
    let had_finished = |car: &String| before.standings.iter().any(|it| it.car == *car && it.seconds.is_some());
    let finishers = (1..).zip(&race.standings).filter(|(_, it)| !had_finished(&it.car));
    let finishers = finishers
        .filter_map(|(place, it)| Some(format!("{} finishes in place {place}, in {}", it.car, race_time(it.seconds?))));
    let (finishers, leader) = (Vec::from_iter(finishers), &race.standings.first()?.car);
    if !finishers.is_empty() {
        return Some(finishers.join("; "));
    }
    (before.standings.first()?.car != *leader).then(|| format!("{leader} takes the lead on {}", race.road))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_with_no_words_of_its_own_is_told_by_its_name_and_fields() {
        let told = |event| describe(&event, &Mirror::default(), &HashMap::new(), false);
        let lights = Event::LightsChanged { train: "goods".into(), on: true };
        assert_eq!(told(lights).as_deref(), Some("lights changed: on true, train goods"));
        assert_eq!(told(Event::Unknown), None);
    }
}
