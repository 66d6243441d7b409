//! The train graph: where each train was, where it is meant to be, and where it will be.
//!
//! On the tick there is only the [`TrainLog`], which notes positions and knows nothing of places. All else is worked out from a
//! [`GraphSource`], elsewhere. What is to come is the log of a copy of the layout that has been run ahead.

mod calls;
mod conflicts;
mod departures;
mod forecast;
mod lines;
mod log;
mod meets;
mod places;
mod planned;
mod points;
mod traces;
mod ways;

use std::collections::BTreeMap;

use forecast::Forecast;
use highball_protocol::{
    Code, Problem, limits,
    train_graph::{GraphLine, GraphTrain, TrainGraph},
};
use lines::Lines;
pub(crate) use log::TrainLog;
use points::Points;
use traces::Sighting;

use crate::layout::Layout;

/// A copy of all that a graph is made from.
pub struct GraphSource {
    layout: Layout,
    log: TrainLog,
    revision: u64,
}

impl GraphSource {
    /// `revision` has to change with whatever a graph should show at once.
    pub(crate) fn new(layout: &Layout, log: &TrainLog, revision: u64) -> Result<Self, Problem> {
        if !log::has_graph(&layout.railway) {
            let (pieces, trains) = (limits::GRAPH_PIECES, limits::GRAPH_TRAINS);
            let detail = format!("only a layout of up to {pieces} pieces and {trains} trains has a train graph");
            return Err(Problem::new(Code::TooLarge, detail));
        }
        Ok(Self { layout: layout.copy(), log: log.clone(), revision })
    }

    /// Whether its graph may be given in place of a later one's.
    pub fn stands_for(&self, later: &Self) -> bool {
        let (old, new) = (&self.layout.railway, &later.layout.railway);
        let ticks = limits::GRAPH_SHARED_SECONDS * u64::from(old.header.tick_rate);
        let is_recent = (old.header.tick..old.header.tick + ticks).contains(&new.header.tick);
        is_recent && self.revision == later.revision && old.track.is_copy_of(&new.track)
    }

    /// `has_time` is asked again and again, and ends the forecast early.
    pub fn graph(&self, has_time: impl Fn() -> bool) -> TrainGraph {
        let (layout, railway) = (&self.layout, &self.layout.railway);
        let points = Points::of(&railway.track);
        let sites = places::sites(layout, &points);
        let lines = Lines::through(&points, &Vec::from_iter(sites.iter().map(|site| &site.points[..])));
        let forecast = Forecast::of(layout, has_time);

        let mut graph = TrainGraph::default();
        (graph.tick, graph.now, graph.until) = (railway.header.tick, forecast.now, forecast.until);
        graph.rate = layout.railway.clock_rate();
        graph.lines = lines.iter().map(|line| GraphLine::new(traces::rounded(line.length()), line.is_ring)).collect();
        graph.places = places::along(&railway.track, &points, &lines, &sites);

        let since = graph.now - reach(layout, limits::GRAPH_PAST);
        let past = traces::sightings(&self.log, layout, &lines, since..=graph.now);
        let future = traces::sightings(&forecast.log, layout, &lines, graph.now..=graph.until);
        let mut plans = planned::plans(layout, &lines, since..=graph.until);
        let mut courses = BTreeMap::new();
        for id in past.keys().chain(future.keys()) {
            let [past, future] = [&past, &future].map(|all| all.get(id).map_or(&[][..], Vec::as_slice));
            courses
                .entry(id.as_str())
                .or_insert_with(|| (Vec::from_iter(past.iter().chain(future).cloned()), past.len()));
        }
        for (id, (course, now)) in &courses {
            let mut train = trace_train(&graph, &lines, course, *now);
            (train.services, train.planned) = plans.remove(*id).map(|it| (it.services, it.traces)).unwrap_or_default();
            train.departures = forecast.departures.next_of(id);
            train.id = (*id).to_owned();
            graph.trains.push(train);
        }

        graph.events = meets::meets(&graph);
        graph.events.extend(
            courses.iter().flat_map(|(id, (course, _))| conflicts::holds(&graph, id, course)).collect::<Vec<_>>(),
        );
        graph.events.extend(conflicts::late_departures(&graph, &forecast.departures));
        graph.events.extend(conflicts::clashes(&graph, &lines));
        graph.events = meets::earliest(graph.events);
        graph
    }
}

/// The sighting with the index `now` is the first of the forecast, unless the train has gone.
fn trace_train(graph: &TrainGraph, lines: &Lines, course: &[Sighting], now: usize) -> GraphTrain {
    let mut train = GraphTrain::default();
    train.actual = traces::of_sightings(lines, &course[..course.len().min(now + 1)]);
    train.expected = traces::of_sightings(lines, &course[now..]);
    train.calls = calls::calls(&graph.places, &traces::of_sightings(lines, course), [graph.now, graph.until]);
    train
}

/// One of the limits on time, in the graph's seconds.
fn reach(layout: &Layout, [real, fast]: [f64; 2]) -> f64 {
    layout.railway.clock_rate().map_or(real, |rate| if rate > 0.0 { fast.min(real * rate) } else { fast })
}
