//! How a pilot keeps to its train's order. A scheduled train plans its way to the limit. A robot keeps to the way that it
//! has, and halts where that comes to the limit.

use highball_protocol::signalling::AutopilotStatus;

use super::Piloting;
use crate::{
    movers::TrainId,
    railway::{RailwayView, WaitReason},
    signalling::{Signalling, limit::distance_to_limit, track_ahead::braking_distance, way::Halt},
    units::Micrometres,
};

impl Signalling {
    /// Trains get their pilots before their orders are loaded.
    pub(in crate::signalling) fn heed_all_orders(&mut self, railway: &mut RailwayView) {
        for id in self.piloted.clone() {
            if self.orders.of(&railway.trains[id]).is_some() {
                self.heed_order(railway, id);
            }
        }
    }

    /// After a train's order has been given, moved or ended.
    pub(in crate::signalling) fn heed_order(&mut self, railway: &mut RailwayView, id: TrainId) {
        if !railway.trains[id].is_run_by_robot() {
            if self.pilot(id).is_some() {
                self.start_pilot(railway, id);
            }
        } else if let Some(mut pilot) = self.pilots.get_mut(id.0).and_then(Option::take) {
            Piloting { signalling: self, railway, id, pilot: &mut pilot }.mark_limit();
            self.pilots[id.0] = Some(pilot);
        }
    }
}

impl Piloting<'_, '_> {
    /// Puts the limit on a robot's way, or as soon after it as the train can stop, and gives up what it holds beyond.
    pub(super) fn mark_limit(&mut self) {
        self.pilot.way.remove_limit();
        let (train, way) = (self.train(), &self.pilot.way);
        let limit = self.signalling.orders.of(train).and_then(|order| {
            let Some(limit) = order.limit_ahead() else { return Some(Micrometres::ZERO) };
            way.measured()
                .find_map(|(from, step)| Some(from + distance_to_limit(&self.railway.track, step.leg, limit)?))
        });
        let limit = limit.map(|limit| limit.max(braking_distance(train, train.motion.speed().si())));
        let reserved = limit.map_or(self.pilot.reserved, |limit| limit.min(self.pilot.reserved));
        limit.into_iter().for_each(|limit| self.pilot.way.insert_halt(limit, Halt::Limit));
        self.pilot.reserved = reserved;
        self.pilot.authority = self.pilot.authority.min(reserved);
        self.hold(reserved, &self.body().after(&self.pilot.reserved_way()));
    }

    pub(super) fn stand_at_limit(&mut self) {
        self.hold(Micrometres::ZERO, &self.body());
        self.ask_for([]);
        self.pilot.wait = Default::default();
        self.signalling.orders.note_arrival(self.railway, self.id);
        let Some(order) = self.signalling.orders.of(self.train()) else { return };
        let awaited = order.awaited_train().and_then(|train| self.railway.trains.find(train).ok());
        let detail = match awaited.map(|id| self.railway.trains[id].consist.label()) {
            Some(other) => format!("order {} holds it here for {other}", order.number()),
            None => format!("order {} holds it here", order.number()),
        };
        self.report(AutopilotStatus::Waiting, Some(WaitReason::new(order.awaited_train().map(Into::into), detail)));
    }
}
