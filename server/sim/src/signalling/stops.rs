//! Keeps the stops of schedules where they are, as track and spots change.

use std::{collections::BTreeSet, sync::Arc};

use highball_protocol::{
    jobs::Spot,
    signalling::{Schedule, Stop},
};

use super::Signalling;
use crate::{
    railway::{Line, MIDDLE, Railway, RailwayView, Train, moved_to, relocated_stop},
    track::{Place, Relocation, Track},
    units::Micrometres,
};

impl Signalling {
    /// After an edit. A stop whose track is lifted waits for it to come back.
    pub(super) fn relocate_stops(
        &mut self,
        railway: &mut RailwayView,
        old: &Track,
        relocation: &Relocation,
        spots: &BTreeSet<String>,
    ) {
        self.change_stops(railway, |railway, stop| match &stop.spot {
            Some(spot) => spots.contains(spot).then(|| railway.with_edge(stop.clone())),
            None => relocated_stop(stop, [old, &railway.track], relocation).filter(|moved| moved != stop),
        });
    }

    /// After a spot has been given other track.
    pub(crate) fn renew_stops_at(&mut self, railway: &mut RailwayView, spot: &str) {
        self.change_stops(railway, |railway, stop| {
            (stop.spot.as_deref() == Some(spot)).then(|| railway.with_edge(stop.clone()))
        });
    }

    /// Before a spot is removed: trains go on stopping where it was.
    pub(crate) fn keep_stops_at(&mut self, railway: &mut RailwayView, spot: &Spot) {
        let Some(middle) = middle_of(railway, spot) else { return };
        self.change_stops(railway, |railway, stop| {
            (stop.spot.as_ref() == Some(&spot.id)).then(|| moved_to(stop, &railway.track, middle))
        });
    }

    /// After a spot has come back: the stops that were kept are at the spot again.
    pub(crate) fn return_stops_to(&mut self, railway: &mut RailwayView, spot: &Spot) {
        let Some(middle) = middle_of(railway, spot) else { return };
        self.change_stops(railway, |railway, stop| {
            let is_there = |ess: f64| (Micrometres::from_si(ess) - middle.ess).abs() <= MIDDLE;
            (stop.edge == railway.track[middle.edge].obj_id && stop.around.is_some_and(is_there)).then(|| {
                let mut stop = stop.clone();
                (stop.spot, stop.around) = (Some(spot.id.clone()), None);
                railway.with_edge(stop)
            })
        });
    }

    /// `change` gives each stop that may now be somewhere else. That goes for the schedules of trains within trains too.
    fn change_stops(&mut self, railway: &mut RailwayView, change: impl Fn(&Railway, &Stop) -> Option<Stop>) {
        let changed = |railway: &Railway, schedule: &Schedule| {
            let mut changed = None::<Schedule>;
            for (index, stop) in schedule.stops.iter().enumerate() {
                if let Some(stop) = change(railway, stop) {
                    changed.get_or_insert_with(|| schedule.clone()).stops[index] = stop;
                }
            }
            changed
        };
        let has_schedule = |train: &Train| train.autopilot.is_some() || train.consist.keeps_schedules;
        for id in Vec::from_iter(railway.trains.ids().filter(|&id| has_schedule(&railway.trains[id]))) {
            railway.change_coupled_schedules(id, changed);
            let progress = railway.trains[id].autopilot.as_ref();
            let Some(schedule) = progress.and_then(|it| changed(railway, &it.schedule)) else { continue };
            railway.change_progress(id, |progress| progress.schedule = Arc::new(schedule));
            if self.pilot(id).is_some() {
                self.start_pilot(railway, id);
            }
        }
    }
}

fn middle_of(railway: &Railway, spot: &Spot) -> Option<Place> {
    let lines = railway.room_in(spot, "", Micrometres::ZERO).unwrap_or_default();
    lines.iter().max_by_key(|line| line.length()).map(Line::middle)
}
