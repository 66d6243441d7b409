//! The lines that timetables draw. A timetable has only departures, so arrivals are reckoned from the running times.

use std::{cell::RefCell, collections::BTreeMap, iter::successors, ops::RangeInclusive};

use highball_protocol::{limits, operations::JobStop, signalling::Stop, train_graph::GraphTrace};

use super::{
    lines::Lines,
    log::engines,
    places::Site,
    points::PointId,
    traces,
    ways::{Heading, Way, WayFinder},
};
use crate::{
    layout::Layout,
    railway::{Railway, ScheduleProgress, Train, time_of_day},
};

#[derive(Default)]
pub(super) struct Plan {
    pub(super) services: Vec<String>,
    pub(super) traces: Vec<GraphTrace>,
}

/// One stop of a timetable, on one round.
#[derive(Clone, Copy)]
struct Visit {
    stop: usize,
    due: Option<f64>,
    /// In real seconds.
    dwell: f64,
}

struct Planner<'a> {
    railway: &'a Railway,
    lines: &'a Lines<'a>,
    finder: WayFinder<'a>,
    /// The fast clock's seconds in a real one.
    rate: f64,
    /// Of spots and of locations, by id. Each takes a walk over all of its track.
    spot_middles: Middles,
    location_middles: Middles,
}

type Middles = RefCell<BTreeMap<String, Option<PointId>>>;

/// By the train's id. `times` is how much is wanted of a timetable that repeats.
pub(super) fn plans(layout: &Layout, lines: &Lines, times: RangeInclusive<f64>) -> BTreeMap<String, Plan> {
    let railway = &layout.railway;
    let (now, rate) = (railway.fast_time(), railway.clock_rate().filter(|rate| *rate > 0.0).unwrap_or(1.0));
    let (finder, (spot_middles, location_middles)) = (WayFinder::new(&railway.track, lines.points), Default::default());
    let planner = Planner { railway, lines, finder, rate, spot_middles, location_middles };
    let (mut plans, timetables) = (BTreeMap::<String, Plan>::new(), layout.operations.timetables(now));
    for train in engines(railway) {
        let plan = plans.entry(train.id().to_owned()).or_default();
        if let Some((progress, now)) = train.own_schedule().zip(now) {
            plan.traces.extend(planner.schedule(train, progress, &visits(progress, now, &times)));
        }
        // An engine with a schedule of its own runs no service.
        for timetable in timetables.iter().filter(|it| train.vehicle(it.engine).is_some() && !train.has_own_schedule())
        {
            plan.services.push(timetable.service.to_owned());
            plan.traces.extend(planner.service(train, &timetable.stops));
        }
        plan.traces.sort_by(|one, other| one.points[0][0].total_cmp(&other.points[0][0]));
    }
    plans
}

impl Planner<'_> {
    fn schedule(&self, train: &Train, progress: &ScheduleProgress, visits: &[Visit]) -> Vec<GraphTrace> {
        let (schedule, track, length) = (&progress.schedule, &self.railway.track, train.consist.length.si());
        let site = |stop: &Stop| {
            let middle = || Site::of_stop(self.railway, self.lines.points, stop, length)?.middle(track, self.lines);
            let Some(spot) = &stop.spot else { return middle() };
            *self.spot_middles.borrow_mut().entry(spot.clone()).or_insert_with(middle)
        };
        let stops = Vec::from_iter(schedule.stops.iter().filter(|_| !visits.is_empty()).map(site));
        // One stop that repeats is a lap.
        let may_reverse = schedule.reverse && stops.len() > 1;
        let mut ways = Vec::from_iter(stops.iter().map(|_| None));
        let first = stops.get(progress.next as usize).copied().flatten().filter(|_| !may_reverse);
        let mut heading =
            first.and_then(|stop| Some(self.finder.find(train, self.heading(train, progress)?, stop, false)?.end));
        for index in (0..stops.len()).map(|step| (progress.next as usize + step) % stops.len()) {
            let ends = stops[index].zip(progress.after(index as u32).and_then(|next| stops[next as usize]));
            ways[index] = ends.and_then(|(at, goal)| {
                self.finder.find(train, heading.unwrap_or(Heading { from: None, at }), goal, may_reverse)
            });
            heading = ways[index].as_ref().map(|way: &Way| way.end).filter(|_| !may_reverse);
        }
        self.draw(visits, &stops, &ways)
    }

    /// The way that it is going, or has to go.
    fn heading(&self, train: &Train, progress: &ScheduleProgress) -> Option<Heading> {
        let forwards = progress.forward_end();
        let is_backing = progress.schedule.reverse && progress.is_backwards != progress.is_turned;
        let tip = self.railway.track.sample(train.tip(if is_backing { forwards.other() } else { forwards }));
        let (points, at) = (self.lines.points, self.lines.points.nearest(tip.position, tip.along)?);
        let is_behind = |&from: &PointId| (points[at].position - points[from].position).dot(tip.along) > 0.0;
        Some(Heading { from: points[at].links.iter().map(|link| link.0).find(is_behind), at })
    }

    /// Nobody can say how long its shunting takes, so it ends at the stop after its last time.
    fn service(&self, train: &Train, stops: &[JobStop]) -> Vec<GraphTrace> {
        let count = stops.iter().rposition(|stop| stop.due.is_some()).map_or(0, |last| stops.len().min(last + 2));
        let site = |JobStop { location, .. }: &JobStop| {
            let middle = || {
                Site::of_location(self.railway, self.lines.points, location)?.middle(&self.railway.track, self.lines)
            };
            *self.location_middles.borrow_mut().entry(location.clone()).or_insert_with(middle)
        };
        let points = Vec::from_iter(stops[..count].iter().map(site));
        let way =
            |ends: &[Option<PointId>]| self.finder.find(train, Heading { from: None, at: ends[0]? }, ends[1]?, true);
        let visits = stops[..count].iter().enumerate().map(|(stop, it)| Visit { stop, due: it.due, dwell: 0.0 });
        self.draw(&Vec::from_iter(visits), &points, &Vec::from_iter(points.windows(2).map(way)))
    }

    /// `ways` lead from each stop to the next. A run that would miss the next departure is drawn as if it could be done.
    fn draw(&self, visits: &[Visit], stops: &[Option<PointId>], ways: &[Option<Way>]) -> Vec<GraphTrace> {
        let (mut samples, mut arrival) = (Vec::new(), None);
        for (index, visit) in visits.iter().enumerate() {
            let later = &visits[index + 1..];
            let latest = later.iter().find_map(|next| next.due).unwrap_or(f64::MAX);
            let ready = arrival.take().map(|arrival: f64| latest.min(arrival + visit.dwell * self.rate));
            let Some(departure) = visit.due.or(ready) else { continue };
            samples.push((departure, stops[visit.stop].and_then(|point| self.lines.position(point))));
            let Some(way) = ways.get(visit.stop).and_then(Option::as_ref).filter(|_| !later.is_empty()) else {
                samples.push((departure, None));
                continue;
            };
            let seconds = (way.seconds * self.rate).min(latest - departure);
            let on_the_way = way.points.iter().skip(1);
            samples.extend(on_the_way.map(|&(share, point)| (departure + share * seconds, self.lines.position(point))));
            arrival = Some(departure + seconds);
        }
        traces::of_samples(self.lines, samples)
    }
}

/// The stops that a train has made and is to make, with the days of their times. It has at least one whole round ahead.
fn visits(progress: &ScheduleProgress, now: f64, times: &RangeInclusive<f64>) -> Vec<Visit> {
    let last = || (0..progress.next).rfind(|&stop| progress.stop(stop).departure.is_some()).zip(progress.due);
    let Some((anchor, due)) = progress.next_departure(now).or_else(last) else { return Vec::new() };
    let anchor = anchor as usize;
    let (schedule, count) = (&progress.schedule, progress.schedule.stops.len());
    let period = progress.period();
    let visit = |stop: usize, due| Visit { stop, due, dwell: schedule.stops[stop].dwell };
    // `way` is 1 or -1. Two stops of one round may share a time, and two of different rounds may not.
    let walk = |way: f64| {
        let step = move |&(last, _, from): &(usize, Option<f64>, f64)| {
            let stop = if way > 0.0 { (last + 1) % count } else { (last + count - 1) % count };
            let is_new_round = way * (stop as f64 - last as f64) <= 0.0;
            let from = if is_new_round { from + way } else { from };
            let time = schedule.stops[stop].departure.as_deref().and_then(|time| time_of_day(time).ok());
            let due = time.map(|time| time + way * (way * (from - time) / period - 1e-9).ceil() * period);
            (schedule.repeat || !is_new_round).then_some((stop, due, due.unwrap_or(from)))
        };
        successors(Some((anchor, Some(due), due)), step).take(limits::GRAPH_PLANNED_STOPS).enumerate()
    };
    let to_come = (anchor + count - progress.next as usize) % count;
    let left = (progress.arrivals as usize).saturating_sub(progress.dwells_until.iter().len());
    let made = if schedule.repeat { to_come + left } else { count };
    let back = walk(-1.0).skip(1).take(made).take_while(|(_, (.., time))| time >= times.start());
    let ahead = walk(1.0).take_while(|(step, (.., time))| *step <= count || *time <= times.end() + period);
    let mut visits = Vec::from_iter(back.map(|(_, (stop, due, _))| visit(stop, due)));
    visits.reverse();
    visits.extend(ahead.map(|(_, (stop, due, _))| visit(stop, due)));
    visits
}
