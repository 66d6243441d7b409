//! What will go wrong: trains that are held, deadlocked or late, and timetables that cannot both be kept.

use highball_protocol::{
    limits,
    train_graph::{GraphDeparture, GraphEvent, GraphEventKind, GraphTrain, TrainGraph},
};

use super::{
    departures::Departures,
    lines::Lines,
    log::Doing,
    meets::{Crossing, crossings, earliest, pairs},
    traces::{Sighting, distance_at, rounded},
};

/// In the fast clock's seconds.
const LATE: f64 = 60.0;
/// A wait of fewer real seconds is ordinary running.
const LEAST_WAIT: f64 = 10.0;
/// A planned meet may miss a second track by so many metres, since running times are only reckoned.
const LEEWAY: f64 = 30.0;
/// A wait so many real seconds from a planned meet is taken to come of it.
const SAME_MEET: f64 = 60.0;

/// The waits that a train is in or has before it. Each is put down to the train that it waits for longest.
pub(super) fn holds(graph: &TrainGraph, train: &str, course: &[Sighting]) -> Vec<GraphEvent> {
    let is_held = |sighting: &Sighting| matches!(sighting.doing, Doing::Held | Doing::Deadlocked);
    let (mut events, mut passed) = (Vec::new(), 0);
    for wait in course.chunk_by(|one, other| is_held(one) == is_held(other)) {
        let (first, rest) = (&wait[0], &course[passed..]);
        passed += wait.len();
        let until = course.get(passed).map(|next| next.time);
        let is_long = until.unwrap_or(graph.until) - first.time >= LEAST_WAIT * graph.rate.unwrap_or(1.0);
        let is_news = is_held(first) && is_long && until.is_none_or(|until| until > graph.now);
        let Some(at) = first.position.filter(|_| is_news) else { continue };
        let is_deadlock = wait.iter().any(|sighting| sighting.doing == Doing::Deadlocked);
        let kind = if is_deadlock { GraphEventKind::Deadlock } else { GraphEventKind::Held };
        let mut event = GraphEvent::new(kind, train.to_owned(), first.time, at.line as u32, rounded(at.distance));
        let parts =
            wait.iter().zip(&rest[1..]).filter_map(|(part, next)| Some((next.time - part.time, part.waits_for?)));
        event.other = parts.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, other)| other.to_owned());
        event.until = until;
        events.push(event);
    }
    events
}

pub(super) fn late_departures(graph: &TrainGraph, departures: &Departures) -> Vec<GraphEvent> {
    let event = |(train, GraphDeparture { due, time, .. }): &(String, GraphDeparture)| {
        let due = due.filter(|due| time - due >= LATE)?;
        let traces = &graph.trains.iter().find(|it| it.id == *train)?.expected;
        let (line, distance) = traces.iter().find_map(|trace| Some((trace.line, distance_at(trace, *time)?)))?;
        let mut event = GraphEvent::new(GraphEventKind::Late, train.clone(), *time, line, rounded(distance));
        event.due = Some(due);
        Some(event)
    };
    departures.made.iter().filter_map(event).take(limits::GRAPH_EVENTS).collect()
}

/// Planned meets on single track, but for those that the graph already shows as a wait.
pub(super) fn clashes(graph: &TrainGraph, lines: &Lines) -> Vec<GraphEvent> {
    let (double, margin) = (lines.double_track(), SAME_MEET * graph.rate.unwrap_or(1.0));
    let has_room = |&Crossing { line, distance, .. }: &Crossing| {
        let double = &double[line as usize];
        let next = double.get(double.partition_point(|at| *at < distance - LEEWAY));
        let mut places = graph.places.iter().filter(|place| place.line == line && !place.junction);
        next.is_some_and(|at| *at <= distance + LEEWAY)
            || places.any(|it| it.location.is_some() && (it.from..=it.to).contains(&distance))
    };
    let is_shown = |pair: [&GraphTrain; 2], time: f64| {
        let is_one = |id: &String| pair.iter().any(|train| train.id == *id);
        let waits = graph.events.iter().filter(|it| matches!(it.kind, GraphEventKind::Held | GraphEventKind::Deadlock));
        let mut theirs = waits.filter(|wait| is_one(&wait.train) && wait.other.as_ref().is_some_and(is_one));
        theirs.any(|wait| (wait.time - margin..=wait.until.unwrap_or(graph.until) + margin).contains(&time))
    };
    let (has_room, is_shown) = (&has_room, &is_shown);
    earliest(pairs(&graph.trains).flat_map(|pair| {
        let planned = crossings(&pair[0].planned, &pair[1].planned).into_iter();
        let clashes = planned.filter(move |it| it.time >= graph.now && !has_room(it) && !is_shown(pair, it.time));
        clashes.take(limits::GRAPH_EVENTS).map(move |it| it.event(GraphEventKind::Clash, pair))
    }))
}
