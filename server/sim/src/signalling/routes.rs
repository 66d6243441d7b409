//! Routes that dispatchers set. One is held for whichever train enters it, and is freed behind that.

mod finding;
mod queue;
mod storage;

use std::{cell::Cell, collections::VecDeque};

use highball_protocol::{Code, End, Event, Problem, limits, signalling::TrackPoint};
pub(super) use queue::{QUEUE, RouteQueue};

use super::{
    Signalling,
    track_ahead::{begins_at, braking_track, open_for},
    way::TrainBody,
};
use crate::{
    check::{self, Within, check_id},
    movers::TrainId,
    railway::{Owner, RailwayView},
    track::Leg,
};

/// The name under which they are stored.
pub(super) const ROUTES: &str = "routes";
/// Each change sends and stores a whole route, so plain track is freed in steps of at least one in so many of its legs.
const STEPS: usize = 32;

#[derive(Clone)]
pub(crate) struct HeldRoute {
    pub(super) id: String,
    /// Never empty.
    legs: VecDeque<Leg>,
    user: Option<TrainId>,
    is_cancelled: bool,
}

impl HeldRoute {
    /// Whether its signals are put back. A train that is on it already keeps what it cannot stop short of.
    pub(super) fn is_withdrawn(&self) -> bool {
        self.is_cancelled && self.user.is_none()
    }
}

impl Signalling {
    pub(super) fn set_route(
        &mut self,
        railway: &mut RailwayView,
        id: Option<&str>,
        train: Option<&str>,
        from: Option<&TrackPoint>,
        to: &TrackPoint,
    ) -> Result<(), Problem> {
        let id = self.free_route_id(id).within("route")?;
        self.claim_braking_distances(railway);
        let legs = self.find_route(railway, train, from, to, &Cell::new(0))?;
        self.open_route(railway, id, legs)
    }

    fn open_route(&mut self, railway: &mut RailwayView, id: String, legs: Vec<Leg>) -> Result<(), Problem> {
        check::at_most(self.routes.len() + 1, limits::ROUTES, "routes on a layout")?;
        for index in 0..legs.len() {
            if !railway.is_open(legs[index].edge) {
                open_for(railway, &legs[index..]);
            }
        }
        self.add_route(railway, HeldRoute { id, legs: legs.into(), user: None, is_cancelled: false });
        Ok(())
    }

    fn has_route_id(&self, id: &str) -> bool {
        self.route_ids.contains_key(id) || self.queue.routes.iter().any(|it| it.id == id)
    }

    fn free_route_id(&self, wanted: Option<&str>) -> Result<String, Problem> {
        match wanted {
            Some(id) if self.has_route_id(id) => Err(check::taken("route", id)),
            Some(id) => check_id(id).map(|()| id.to_owned()),
            None => Ok(self.unused_route_id()),
        }
    }

    pub(super) fn unused_route_id(&self) -> String {
        let mut ids = (1..).map(|number: usize| format!("route{number}"));
        ids.find(|id| !self.has_route_id(id)).unwrap_or_default()
    }

    fn add_route(&mut self, railway: &mut RailwayView, route: HeldRoute) {
        let slot = self.routes.insert(route);
        self.route_ids.insert(self.routes[slot].id.clone(), slot);
        railway.name_route(slot, self.routes[slot].id.clone());
        self.keep_route(railway, slot, 0..usize::MAX, true);
    }

    pub(super) fn cancel_route(&mut self, railway: &mut RailwayView, id: &str) -> Result<(), Problem> {
        if self.queue.remove(railway, id) {
            return Ok(());
        }
        let missing = || Problem::new(Code::UnknownRoute, format!("there is no route \"{id}\""));
        let slot = *self.route_ids.get(id).ok_or_else(missing)?;
        self.routes[slot].is_cancelled = true;
        self.queue.begin_pass();
        self.claim_braking_distances(railway);
        self.keep_route(railway, slot, 0..self.legs_needed(slot), true);
        Ok(())
    }

    /// For a train whose pilot has gone while it moves.
    pub(super) fn keep_for_braking(
        &mut self,
        railway: &mut RailwayView,
        train: TrainId,
        leading: End,
        ahead: impl Iterator<Item = Leg>,
    ) {
        let needed = braking_track(railway, &railway.trains[train]).count();
        let mut legs = VecDeque::from_iter(ahead.take(needed));
        if legs.iter().any(|leg| railway.track.piece_of(leg.edge).has_switch()) {
            TrainBody::of(&railway.trains[train], leading).legs().take(1).for_each(|under| legs.push_front(under));
            let id = self.unused_route_id();
            self.add_route(railway, HeldRoute { id, legs, user: Some(train), is_cancelled: true });
            self.claim_braking_distances(railway);
        }
    }

    /// How many of a route's legs some moving train could not stop short of.
    fn legs_needed(&self, slot: usize) -> usize {
        let is_needed = |&leg: &Leg| self.braking.along(leg).next().is_some();
        self.routes[slot].legs.iter().rposition(is_needed).map_or(0, |last| last + 1)
    }

    /// A route is done when its train has come to its last leg, or has left it. The train itself holds the switches under it.
    pub(super) fn follow_routes(&mut self, railway: &mut RailwayView) {
        for slot in Vec::from_iter(self.route_ids.values().copied()) {
            let route = &self.routes[slot];
            let trains = |leg: &Leg| railway.occupancy.over(leg.edge, leg.part).map(|&(_, train)| train);
            let user = route.user.or_else(|| trains(&route.legs[0]).next());
            let is_under = |leg: &Leg| trains(leg).any(|train| Some(train) == user);
            let is_done = user.is_some() && route.legs.back().is_some_and(is_under);
            let first =
                if user.is_none() { Some(0) } else { route.legs.iter().position(is_under).filter(|_| !is_done) };
            let is_plain = |leg: &Leg| railway.track.piece_of(leg.edge).is_plain();
            let can_wait = |first: usize| first < route.legs.len() / STEPS && route.legs.range(..first).all(is_plain);
            let first = first.map(|first| if can_wait(first) { 0 } else { first });
            let end = if route.is_cancelled { self.legs_needed(slot) } else { route.legs.len() };
            let has_changed = std::mem::replace(&mut self.routes[slot].user, user) != user;
            self.keep_route(railway, slot, first.unwrap_or(end)..end, has_changed);
        }
    }

    /// Frees all but some of a route's legs.
    fn keep_route(&mut self, railway: &mut RailwayView, slot: usize, kept: std::ops::Range<usize>, has_changed: bool) {
        let owner = Owner::Route(slot);
        let legs = &mut self.routes[slot].legs;
        if !has_changed && kept == (0..legs.len()) {
            return;
        }
        legs.truncate(kept.end);
        legs.drain(..kept.start.min(legs.len()));
        railway.set_reserved(owner, legs.iter().copied());
        railway.mark_unsaved(ROUTES);
        if legs.is_empty() {
            let id = self.routes.remove(slot).id;
            self.route_ids.remove(&id);
            railway.announce(Event::RouteEnded { route: id });
            self.forget_owner(owner);
        } else {
            railway.announce(Event::RouteChanged { route: self.describe_route(railway, slot) });
        }
        self.stay_awake(railway);
    }

    /// Ends those that a train is on, or that start at one of its buffers. Gives them as they were.
    pub(super) fn end_routes_of(&mut self, railway: &mut RailwayView, train: TrainId) -> Vec<HeldRoute> {
        let tips = [End::Front, End::Rear].map(|end| railway.trains[train].tip(end));
        let is_its = |route: &HeldRoute| match route.user {
            Some(user) => user == train,
            None => tips.iter().any(|&tip| begins_at(railway, route.legs[0], tip)),
        };
        let slots = Vec::from_iter(self.route_ids.values().copied().filter(|&slot| is_its(&self.routes[slot])));
        let routes = slots.iter().map(|&slot| self.routes[slot].clone()).collect();
        slots.into_iter().for_each(|slot| self.keep_route(railway, slot, 0..0, true));
        routes
    }

    pub(super) fn give_routes_to(&mut self, railway: &mut RailwayView, routes: Vec<HeldRoute>, train: TrainId) {
        for route in routes {
            self.add_route(railway, HeldRoute { user: route.user.and(Some(train)), ..route });
        }
    }
}
