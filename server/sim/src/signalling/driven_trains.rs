//! What members' trains need to stop in, and what comes of their passing a red signal.

use std::mem;

use highball_protocol::{Event, signalling::Aspect};

use super::{Signalling, track_ahead::braking_track};
use crate::{
    movers::TrainId,
    railway::{Owner, Railway, RailwayView},
    track::Place,
    units::Micrometres,
};

impl Signalling {
    pub(super) fn claim_braking_distances(&mut self, railway: &Railway) {
        self.braking.clear_all();
        for &id in &railway.active {
            if self.pilot(id).is_none() {
                // A train that it would run into is the end of that, and has to be free to draw away.
                let mut has_met = false;
                let legs = braking_track(railway, &railway.trains[id]).map_while(|leg| {
                    let others = railway.occupancy.over(leg.edge, leg.part).filter(|(_, other)| *other != id);
                    let free = others.map(|&(part, _)| leg.distance_to(part)).min();
                    (!mem::replace(&mut has_met, free.is_some())).then(|| free.map_or(leg, |free| leg.first(free)))
                });
                self.braking.set(Owner::Train(id), legs);
            }
        }
    }

    pub(super) fn watch_signals(&mut self, railway: &mut RailwayView, id: TrainId, from: Place, distance: Micrometres) {
        let passed = self.signals.signals_over(railway, from, distance).find(|(_, post)| post.aspect == Aspect::Red);
        let Some((_, post)) = passed else { return };
        let (signal, braked) = (post.id.clone(), self.settings.brakes_trains());
        let train = railway.trains[id].id().to_owned();
        railway.announce(Event::SignalPassed { train, signal, braked });
        if braked {
            railway.brake(id);
        }
    }
}
