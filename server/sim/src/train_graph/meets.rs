//! Where two trains' lines cross.

use highball_protocol::{
    limits,
    train_graph::{GraphEvent, GraphEventKind, GraphTrace, GraphTrain, TrainGraph},
};

use super::traces::{distance_at, rounded};

/// Two trains have passed once they have been so many metres apart on both sides, which shunting beside each other is not.
const CLEAR: f64 = 30.0;

pub(super) struct Crossing {
    pub(super) time: f64,
    pub(super) line: u32,
    pub(super) distance: f64,
    /// Whether the first train goes from below the second to above it.
    is_rising: bool,
}

impl Crossing {
    pub(super) fn event(&self, kind: GraphEventKind, [train, other]: [&GraphTrain; 2]) -> GraphEvent {
        let mut event = GraphEvent::new(kind, train.id.clone(), rounded(self.time), self.line, rounded(self.distance));
        event.other = Some(other.id.clone());
        event
    }
}

pub(super) fn pairs(trains: &[GraphTrain]) -> impl Iterator<Item = [&GraphTrain; 2]> {
    trains.iter().enumerate().flat_map(|(index, one)| trains[index + 1..].iter().map(move |other| [one, other]))
}

/// Those that are to come. Passing an engine that stands from then on is no meet.
pub(super) fn meets(graph: &TrainGraph) -> Vec<GraphEvent> {
    let meet = |[one, other]: [&GraphTrain; 2], crossing: Crossing| {
        let [first, second] = [one, other].map(|train| goes_up(&train.expected, crossing.time));
        Some(match (first?, second?) {
            (first, second) if first != second => crossing.event(GraphEventKind::Meet, [one, other]),
            (first, _) if first == crossing.is_rising => crossing.event(GraphEventKind::Overtaking, [one, other]),
            _ => crossing.event(GraphEventKind::Overtaking, [other, one]),
        })
    };
    let of_pair = |pair: [_; 2]| {
        let [one, other]: [&GraphTrain; 2] = pair;
        Vec::from_iter(
            crossings(&one.expected, &other.expected).into_iter().filter_map(|crossing| meet(pair, crossing)),
        )
    };
    earliest(pairs(&graph.trains).flat_map(of_pair))
}

/// As many as a graph has, in order. There may be a million to choose from, so it keeps few at a time.
pub(super) fn earliest(events: impl IntoIterator<Item = GraphEvent>) -> Vec<GraphEvent> {
    let (mut events, mut kept) = (events.into_iter().peekable(), Vec::new());
    while events.peek().is_some() {
        kept.extend(events.by_ref().take(limits::GRAPH_EVENTS));
        kept.sort_by(|one: &GraphEvent, other| one.time.total_cmp(&other.time));
        kept.truncate(limits::GRAPH_EVENTS);
    }
    kept
}

/// The way that a train goes at some time, or next after it.
fn goes_up(traces: &[GraphTrace], time: f64) -> Option<bool> {
    let later = &traces[traces.partition_point(|trace| times(trace)[1] <= time)..];
    let mut steps = later.iter().flat_map(|trace| trace.points.windows(2));
    steps.find(|pair| pair[1][0] > time && pair[0][1] != pair[1][1]).map(|pair| pair[1][1] > pair[0][1])
}

fn times(trace: &GraphTrace) -> [f64; 2] {
    [trace.points[0][0], trace.points[trace.points.len() - 1][0]]
}

/// Each train's traces are in order of time.
pub(super) fn crossings(mut one: &[GraphTrace], mut other: &[GraphTrace]) -> Vec<Crossing> {
    let mut found = Vec::new();
    while let Some((first, second)) = one.first().zip(other.first()) {
        if first.line == second.line {
            cross(first, second, &mut found);
        }
        if times(first)[1] < times(second)[1] {
            one = &one[1..];
        } else {
            other = &other[1..];
        }
    }
    found
}

fn cross(one: &GraphTrace, other: &GraphTrace, found: &mut Vec<Crossing>) {
    let shared = times(one)[0].max(times(other)[0])..=times(one)[1].min(times(other)[1]);
    let within = |trace: &GraphTrace| {
        let from = trace.points.partition_point(|point| point[0] < *shared.start());
        Vec::from_iter(trace.points[from..].iter().map(|point| point[0]).take_while(|time| time <= shared.end()))
    };
    let mut corners = [within(one), within(other)].concat();
    corners.sort_by(f64::total_cmp);
    let gaps = corners.into_iter().filter_map(|time| Some((time, distance_at(one, time)? - distance_at(other, time)?)));
    let gaps = Vec::from_iter(gaps);

    // Either may have come from another line, or be about to go to one, so the ends count as clear.
    let (mut was_above, mut level) = (gaps.first().is_some_and(|(_, gap)| *gap > 0.0), None);
    for (index, pair) in gaps.windows(2).enumerate() {
        let ((start, before), (end, after)) = (pair[0], pair[1]);
        if (before > 0.0) != (after > 0.0) {
            level.get_or_insert(start + (end - start) * before / (before - after));
        }
        if after.abs() > CLEAR || index + 2 == gaps.len() {
            let is_rising = after > 0.0;
            let place =
                level.take().filter(|_| is_rising != was_above).and_then(|time| Some((time, distance_at(one, time)?)));
            found.extend(place.map(|(time, distance)| Crossing { time, line: one.line, distance, is_rising }));
            was_above = is_rising;
        }
    }
}
