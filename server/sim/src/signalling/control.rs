//! How signalling answers the railway.

use highball_protocol::{Problem, limits};

use super::{Signalling, routes::HeldRoute};
use crate::{
    check,
    movers::TrainId,
    railway::{Owner, RailwayView, Train, TrainControl},
    track::{Place, Track},
    units::{Micrometres, Speed},
};

impl TrainControl for Signalling {
    type Routes = Vec<HeldRoute>;

    fn check_pilots(&self, more: usize) -> Result<(), Problem> {
        check::at_most(self.piloted.len() + more, limits::PILOTED_TRAINS, "trains that drive themselves")
    }

    fn start_autopilot(&mut self, railway: &mut RailwayView, id: TrainId) {
        self.start_pilot(railway, id);
    }

    fn suspend_autopilot(&mut self, railway: &mut RailwayView, id: TrainId) {
        if self.pilot(id).is_some() {
            self.dismiss_pilot(railway, id);
            let now = railway.fast_time();
            railway.change_progress(id, |progress| {
                if progress.is_departing {
                    progress.depart(now);
                }
                progress.suspend();
            });
        }
    }

    fn forget_train(&mut self, railway: &mut RailwayView, id: TrainId) {
        if !self.is_in_use() {
            return self.braking.clear_all();
        }
        self.take_pilot(id);
        self.forget_claims(railway, id);
        self.end_routes_of(railway, id);
        self.forget_owner(Owner::Train(id));
    }

    fn set_routes_aside(&mut self, railway: &mut RailwayView, id: TrainId) -> Self::Routes {
        self.suspend_autopilot(railway, id);
        self.end_routes_of(railway, id)
    }

    fn hand_on_routes(&mut self, railway: &mut RailwayView, routes: Self::Routes, id: TrainId) {
        self.give_routes_to(railway, routes, id);
        self.claim_braking_distances(railway);
    }

    #[inline]
    fn drive(&self, track: &Track, id: TrainId, train: &mut Train, tick_rate: u32) -> Micrometres {
        if let Some(pilot) = self.pilot(id) {
            return pilot.drive(train, tick_rate);
        }
        let limit = self.settings.brakes_trains().then(|| train.speed_limit(track)).flatten().map(Speed::from_si);
        let throttle = limit.map_or(train.motion.throttle, |limit| train.motion.throttle.clamp(-limit, limit));
        train.motion.advance_towards(throttle, train.consist.handling, tick_rate)
    }

    #[inline]
    fn note_passage(&mut self, railway: &mut RailwayView, id: TrainId, from: Place, distance: Micrometres) {
        if let Some(Some(pilot)) = self.pilots.get_mut(id.0) {
            pilot.has_moved(distance);
        } else if self.is_in_use() {
            self.watch_signals(railway, id, from, distance);
            self.watch_limit(railway, id, from, distance);
        }
    }
}
