//! Runs a copy of a layout ahead. Nobody gives it commands, so members' trains keep their throttles as they are.

use highball_protocol::limits;

use super::{departures::Departures, log::TrainLog, traces::rounded};
use crate::{layout::Layout, track::SpatialIndex};

pub(super) struct Forecast {
    pub(super) now: f64,
    pub(super) until: f64,
    /// Every train has a mark at both ends.
    pub(super) log: TrainLog,
    pub(super) departures: Departures,
}

impl Forecast {
    pub(super) fn of(layout: &Layout, has_time: impl Fn() -> bool) -> Self {
        let mut layout = layout.copy();
        layout.railway.spatial_index = SpatialIndex::of(&layout.railway.track);
        let (header, rate) = (layout.railway.header.clone(), layout.railway.clock_rate());
        let [real, fast] = limits::GRAPH_FORECAST;
        let seconds = rate.map_or(real, |rate| if rate > 0.0 { real.min(fast / rate) } else { 0.0 });
        let end = header.tick + header.ticks(seconds);

        let (now, mut log, mut departures) = (time_of(&layout), TrainLog::default(), Departures::from_now(&layout));
        log.look(&layout, true);
        while layout.railway.header.tick < end && !log.is_nearly_full() && has_time() {
            let time = time_of(&layout);
            let second = end.min(layout.railway.header.tick + u64::from(header.tick_rate));
            while layout.railway.header.tick < second && layout.is_moving() {
                layout.work_robots();
                layout.step();
                log.follow(&layout);
            }
            layout.railway.header.tick = if layout.is_moving() { second } else { end };
            layout.railway.events.clear();
            departures.follow(&layout, time);
        }
        log.look(&layout, true);
        Self { now, until: time_of(&layout), log, departures }
    }
}

fn time_of(layout: &Layout) -> f64 {
    let header = &layout.railway.header;
    rounded(layout.railway.fast_time().unwrap_or(header.tick as f64 / f64::from(header.tick_rate)))
}
