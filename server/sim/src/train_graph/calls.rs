//! When a train came to each place, and left or passed it.

use highball_protocol::{
    limits,
    train_graph::{GraphCall, GraphPlace, GraphTrace},
};

use super::traces::rounded;

/// So many metres outside a place still count as in it.
const MARGIN: f64 = 10.0;

/// A train's time within one place.
#[derive(Default)]
struct Visit {
    /// When it first stood, and when it last moved off.
    stands: Option<[f64; 2]>,
    /// How near it came to the middle, and when.
    nearest: Option<(f64, f64)>,
}

/// A train that still stands at `until` has no departure.
pub(super) fn calls(places: &[GraphPlace], traces: &[GraphTrace], [now, until]: [f64; 2]) -> Vec<GraphCall> {
    let mut calls = Vec::new();
    for (index, place) in (0..).zip(places).filter(|(_, place)| !place.junction) {
        for trace in traces.iter().filter(|trace| trace.line == place.line) {
            calls.extend(visits(place, trace).filter_map(|visit| {
                let [arrival, departure] = visit.stands.or(visit.nearest.map(|(_, time)| [rounded(time); 2]))?;
                Some(GraphCall::new(index, arrival, (departure < until || visit.stands.is_none()).then_some(departure)))
            }));
        }
    }
    calls.sort_by(|one, other| one.arrival.total_cmp(&other.arrival));
    let past = calls.partition_point(|call| call.arrival <= now);
    calls.truncate(past + limits::GRAPH_CALLS);
    calls.split_off(past.saturating_sub(limits::GRAPH_CALLS))
}

fn visits(place: &GraphPlace, trace: &GraphTrace) -> impl Iterator<Item = Visit> {
    let (within, mut visits) = (place.from - MARGIN..=place.to + MARGIN, Vec::<Visit>::new());
    for (index, pair) in trace.points.windows(2).enumerate() {
        let ([start, from], [end, to]) = (pair[0], pair[1]);
        let nearest = place.distance.clamp(from.min(to), from.max(to));
        if !within.contains(&nearest) {
            continue;
        } else if index == 0 || !within.contains(&from) {
            visits.push(Visit::default());
        }
        let Some(visit) = visits.last_mut() else { continue };
        let gap = (nearest - place.distance).abs();
        if from == to {
            visit.stands.get_or_insert([start, end])[1] = end;
        } else if visit.nearest.is_none_or(|(least, _)| gap < least) {
            visit.nearest = Some((gap, start + (end - start) * (nearest - from) / (to - from)));
        }
    }
    visits.into_iter()
}
