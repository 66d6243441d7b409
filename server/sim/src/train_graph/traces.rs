//! Turns a log's marks into lines on the graph.

use std::{collections::BTreeMap, ops::RangeInclusive};

use highball_protocol::train_graph::GraphTrace;

use super::{
    lines::{LinePosition, Lines},
    log::{Doing, Mark, TrainLog},
};
use crate::layout::Layout;

/// By how many metres a trace may miss a point that it leaves out.
const TOLERANCE: f64 = 6.0;

/// A mark, in the graph's terms.
#[derive(Clone)]
pub(super) struct Sighting<'a> {
    pub(super) time: f64,
    /// Nothing if the train has gone, or is on track that no line leads to.
    pub(super) position: Option<LinePosition>,
    pub(super) doing: Doing,
    pub(super) waits_for: Option<&'a str>,
}

/// To a tenth, which keeps the JSON short.
pub(super) fn rounded(value: f64) -> f64 {
    (10.0 * value).round() / 10.0
}

/// By the train's id. They go back no further than to when the clock was last put back, made or taken away.
pub(super) fn sightings<'a>(
    log: &'a TrainLog,
    layout: &Layout,
    lines: &Lines,
    times: RangeInclusive<f64>,
) -> BTreeMap<String, Vec<Sighting<'a>>> {
    let (has_clock, tick_rate) = (layout.railway.clock_rate().is_some(), f64::from(layout.railway.header.tick_rate));
    let time_of = |mark: &Mark| if has_clock { mark.time } else { Some(mark.tick as f64 / tick_rate) };
    let (mut all, mut later) = (BTreeMap::<u16, Vec<Sighting>>::new(), *times.end());
    for mark in log.marks().rev() {
        let Some(time) = time_of(mark).map(rounded).filter(|time| *time <= later) else { break };
        later = time;
        let own = all.entry(mark.train).or_default();
        // Of what came before the graph begins, only where each train was left standing matters.
        if time >= *times.start() || !mark.doing.is_running() && own.last().is_none_or(|it| it.time > *times.start()) {
            let point = lines.points.nearest(mark.position(), mark.direction()).filter(|_| mark.doing != Doing::Gone);
            let (position, waits_for) =
                (point.and_then(|it| lines.position(it)), mark.waits_for.map(|it| log.id_of(it)));
            own.push(Sighting { time: time.max(*times.start()), position, doing: mark.doing, waits_for });
        }
    }
    all.retain(|_, own| own.iter().any(|sighting| sighting.doing != Doing::Gone));
    all.into_iter().map(|(train, own)| (log.id_of(train).to_owned(), own.into_iter().rev().collect())).collect()
}

/// A train that stands stays where it is until its next sighting.
pub(super) fn of_sightings(lines: &Lines, sightings: &[Sighting]) -> Vec<GraphTrace> {
    let mut samples = Vec::new();
    for (index, sighting) in sightings.iter().enumerate() {
        samples.push((sighting.time, sighting.position));
        let next = sightings.get(index + 1).filter(|_| !sighting.doing.is_running());
        samples.extend(next.map(|next| (next.time, sighting.position)));
    }
    of_samples(lines, samples)
}

/// A trace ends where the train changes to another line, or passes the cut in a ring.
pub(super) fn of_samples(lines: &Lines, samples: Vec<(f64, Option<LinePosition>)>) -> Vec<GraphTrace> {
    let (mut traces, mut last) = (Vec::<GraphTrace>::new(), None::<(f64, LinePosition)>);
    for (time, position) in samples {
        let before = std::mem::replace(&mut last, position.map(|position| (time, position)));
        let Some(LinePosition { line, distance }) = position else { continue };
        let length = lines[line].length();
        match before.filter(|(_, before)| before.line == line) {
            Some((then, before)) if lines[line].is_ring && (distance - before.distance).abs() > length / 2.0 => {
                let (out, back) = if distance < before.distance { (length, 0.0) } else { (0.0, length) };
                let (to_cut, from_cut) = ((out - before.distance).abs(), (distance - back).abs());
                let at_cut = then + (time - then) * to_cut / (to_cut + from_cut);
                traces.last_mut().into_iter().for_each(|trace| trace.points.push([at_cut, out]));
                traces.push(GraphTrace::new(line as u32, vec![[at_cut, back]]));
            }
            Some(_) => {}
            None => traces.push(GraphTrace::new(line as u32, Vec::new())),
        }
        traces.last_mut().into_iter().for_each(|trace| trace.points.push([time, distance]));
    }
    traces.iter_mut().for_each(|trace| trace.points = thinned(&trace.points));
    traces.retain(|trace| trace.points.len() > 1);
    traces
}

/// Leaves out the points that a straight line between their neighbours stands for, but keeps where a train stops and starts.
fn thinned(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let (mut kept, mut slopes) = (Vec::<[f64; 2]>::new(), f64::MIN..=f64::MAX);
    for (index, &[time, distance]) in points.iter().enumerate() {
        let is_needed = kept.last().zip(points.get(index + 1)).is_none_or(|(&[then, there], next)| {
            let slope = |time: f64, distance: f64| (distance - there) / (time - then).max(1e-6);
            let (low, high) = (slope(time, distance - TOLERANCE), slope(time, distance + TOLERANCE));
            slopes = slopes.start().max(low)..=slopes.end().min(high);
            (distance == points[index - 1][1]) != (distance == next[1]) || !slopes.contains(&slope(next[0], next[1]))
        });
        if is_needed {
            kept.push([time, distance]);
            slopes = f64::MIN..=f64::MAX;
        }
    }
    let mut kept = Vec::from_iter(kept.into_iter().map(|point| point.map(rounded)));
    kept.dedup();
    kept
}

/// Nothing outside its times.
pub(super) fn distance_at(trace: &GraphTrace, time: f64) -> Option<f64> {
    let after = trace.points.partition_point(|point| point[0] < time);
    let [end, to] = *trace.points.get(after)?;
    let Some([start, from]) = after.checked_sub(1).map(|before| trace.points[before]) else {
        return (end == time).then_some(to);
    };
    Some(from + (to - from) * (time - start) / (end - start))
}
