//! Keeps orders up with their trains: coupled or gone, at the limit or past it, and met by the train that they wait for.

use glam::DVec3;
use highball_protocol::{End, signalling::OrderStatus};

use super::{HeldOrder, announce};
use crate::{
    movers::TrainId,
    railway::{Railway, RailwayView, Train},
    signalling::{Signalling, limit::distance_to_limit, track_ahead::open_track},
    track::Place,
    units::Micrometres,
};

/// A member who stops within so many metres of a limit is at it.
const NEAR_LIMIT: f64 = 30.0;
/// Trains within so many metres to the side, and above or below, are beside each other.
const BESIDE: f64 = 25.0;
const SAME_LEVEL: f64 = 3.0;

impl Signalling {
    pub(in crate::signalling) fn follow_orders(&mut self, railway: &mut RailwayView) {
        self.follow_engines(railway);
        for train in Vec::from_iter(self.orders.held.keys().cloned()) {
            let (Ok(id), Some(held)) = (railway.trains.find(&train), self.orders.held.get_mut(&train)) else {
                continue;
            };
            let own = &railway.trains[id];
            // If that is gone, the train stays where it is: a dispatcher has to say what is to happen now.
            let awaited = held.order.awaited_engine.as_ref().and_then(|engine| railway.trains.with_vehicle(engine));
            let has_come = awaited.is_some_and(|other| have_met(railway, own, other));
            if has_come && held.has_been_apart || awaited.is_some_and(|other| other.id() == own.id()) {
                self.drop_order(railway, &train, true);
                self.heed_order(railway, id);
                continue;
            }
            held.has_been_apart |= !has_come;
            let (wait_for, is_piloted) = (awaited.map(|other| other.id().to_owned()), own.drives_itself());
            // A pilot says when it has arrived, and a robot has none between its runs.
            let is_driven = !is_piloted && (own.driver.is_some() || held.limit.is_none());
            let status = if is_driven { status_of_driven(railway, own, held) } else { held.order.status };
            self.orders.change(railway, &train, |order| {
                order.awaited_engine.take_if(|_| wait_for.is_none());
                (order.wait_for, order.status) = (wait_for, status);
                order.acknowledged |= is_piloted;
            });
        }
    }

    /// Of two orders whose trains have been coupled, the newer holds.
    fn follow_engines(&mut self, railway: &mut RailwayView) {
        let train_of = |railway: &Railway, held: &HeldOrder| {
            railway.trains.with_vehicle(held.order.engine.as_ref()?).map(|it| it.id().to_owned())
        };
        let moved = self.orders.held.extract_if(.., |train, held| train_of(railway, held).as_ref() != Some(train));
        let mut moved = Vec::from_iter(moved.map(|(_, held)| held));
        moved.sort_by_key(HeldOrder::number);
        for mut held in moved {
            let is_newest = |train: &String| self.orders.held.get(train).is_none_or(|it| it.number() < held.number());
            let Some(train) = train_of(railway, &held).filter(is_newest) else {
                held.end(railway, false);
                continue;
            };
            self.drop_order(railway, &train, false);
            held.order.train.clone_from(&train);
            announce(railway, &held.order);
            self.orders.held.insert(train, held);
        }
    }

    /// For a member's train, which has gone this far from a place. Under the rule `brake`, a limit is like a red signal.
    pub(in crate::signalling) fn watch_limit(
        &mut self,
        railway: &mut RailwayView,
        id: TrainId,
        from: Place,
        distance: Micrometres,
    ) {
        let held = self.orders.of(&railway.trains[id]).filter(|held| held.order.status != OrderStatus::Overrun);
        let passes = |held: &&HeldOrder| match held.limit {
            Some(limit) => {
                open_track(railway, from, distance).any(|leg| distance_to_limit(&railway.track, leg, limit).is_some())
            }
            // It was to stay where it stopped.
            None => held.order.status == OrderStatus::AtLimit && distance > Micrometres::ZERO,
        };
        if let Some(train) = held.filter(passes).map(|held| held.order.train.clone()) {
            self.orders.change(railway, &train, |order| order.status = OrderStatus::Overrun);
            if self.settings.brakes_trains() {
                railway.brake(id);
            }
        }
    }
}

fn status_of_driven(railway: &Railway, train: &Train, held: &HeldOrder) -> OrderStatus {
    let is_near = |limit: Place| {
        let limit = railway.track.sample(limit).position;
        ends_of(railway, train).iter().any(|end| end.distance(limit) <= NEAR_LIMIT)
    };
    let is_in_spot = |spot| train.legs.iter().all(|leg| railway.spots.at(leg.edge).is_some_and(|it| it.id == spot));
    let is_there = held.limit.is_none_or(is_near) || held.spot().is_some_and(is_in_spot);
    match held.order.status {
        OrderStatus::Overrun => OrderStatus::Overrun,
        OrderStatus::AtLimit if held.limit.is_none() => OrderStatus::AtLimit,
        _ if is_there && train.motion.is_at_rest() => OrderStatus::AtLimit,
        _ => OrderStatus::Running,
    }
}

fn ends_of(railway: &Railway, train: &Train) -> [DVec3; 2] {
    [End::Front, End::Rear].map(|end| railway.track.sample(train.tip(end)).position)
}

/// Whether two trains are beside each other, or stand on different tracks of one location.
fn have_met(railway: &Railway, one: &Train, other: &Train) -> bool {
    let is_beside = |[front, rear]: [DVec3; 2], point: DVec3| {
        let (along, offset) = (front - rear, point - rear);
        let aside = offset.reject_from(along);
        (0.0..=along.length_squared()).contains(&offset.dot(along))
            && aside.length() <= BESIDE
            && aside.y.abs() <= SAME_LEVEL
    };
    let [own_ends, other_ends] = [one, other].map(|train| ends_of(railway, train));
    let stands_in = |train: &Train| {
        let spot = railway.spots.at(train.legs[train.legs.len() / 2].edge).filter(|_| train.motion.is_at_rest())?;
        Some((&spot.id, spot.location.as_ref()?))
    };
    other_ends.iter().any(|&end| is_beside(own_ends, end))
        || own_ends.iter().any(|&end| is_beside(other_ends, end))
        || stands_in(one).zip(stands_in(other)).is_some_and(|(one, other)| one.0 != other.0 && one.1 == other.1)
}
