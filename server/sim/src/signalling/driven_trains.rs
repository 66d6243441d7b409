//! What members' trains need to stop in, and what comes of their passing a red signal.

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
                self.braking.set(Owner::Train(id), braking_track(railway, &railway.trains[id]));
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
