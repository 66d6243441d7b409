//! Routes that dispatchers set. One is held for whichever train enters it, and is freed behind that.

use std::collections::VecDeque;

use highball_protocol::{
    Code, Event, Problem, limits,
    signalling::{self as wire, RoutePart, TrackPoint},
};

use super::{claims::Owner, reserving::Hindrance, way::Body};
use crate::{
    check::{self, Within, check_id},
    track::Relocation,
    train::{End, Leg, TrainId},
    units::{Interval, Micrometres},
    world::World,
};

/// Each change sends and stores a whole route, so plain track is freed in steps of at least one in so many of its legs.
const STEPS: usize = 32;

#[derive(Clone)]
pub(in crate::world) struct Route {
    pub(super) id: String,
    /// Never empty.
    legs: VecDeque<Leg>,
    user: Option<TrainId>,
    is_cancelled: bool,
}

impl Route {
    /// Whether its signals are put back. A train that is on it already keeps what it cannot stop short of.
    pub(super) fn is_withdrawn(&self) -> bool {
        self.is_cancelled && self.user.is_none()
    }
}

impl World {
    pub(super) fn set_route(
        &mut self,
        id: Option<&str>,
        train: Option<&str>,
        from: Option<&TrackPoint>,
        to: &TrackPoint,
    ) -> Result<(), Problem> {
        check::at_most(self.signalling.routes.len() + 1, limits::ROUTES, "routes on a layout")?;
        let id = self.free_route_id(id).within("route")?;
        self.claim_braking_distances();
        let legs = self.find_route(train, from, to)?;
        for index in 0..legs.len() {
            if !self.is_open(legs[index].edge) {
                self.open_for(&legs[index..]);
            }
        }
        self.add_route(Route { id, legs: legs.into(), user: None, is_cancelled: false });
        Ok(())
    }

    fn free_route_id(&self, wanted: Option<&str>) -> Result<String, Problem> {
        match wanted {
            Some(id) if self.signalling.route_ids.contains_key(id) => Err(check::taken("route", id)),
            Some(id) => check_id(id).map(|()| id.to_owned()),
            None => Ok(self.unused_route_id()),
        }
    }

    fn unused_route_id(&self) -> String {
        let mut ids = (1..).map(|number: usize| format!("route{number}"));
        ids.find(|id| !self.signalling.route_ids.contains_key(id)).unwrap_or_default()
    }

    fn add_route(&mut self, route: Route) {
        let slot = self.signalling.routes.insert(route);
        self.signalling.route_ids.insert(self.signalling.routes[slot].id.clone(), slot);
        self.keep_route(slot, 0..usize::MAX, true);
    }

    pub(super) fn cancel_route(&mut self, id: &str) -> Result<(), Problem> {
        let missing = || Problem::new(Code::UnknownRoute, format!("there is no route \"{id}\""));
        let slot = *self.signalling.route_ids.get(id).ok_or_else(missing)?;
        self.signalling.routes[slot].is_cancelled = true;
        self.claim_braking_distances();
        self.keep_route(slot, 0..self.legs_needed(slot), true);
        Ok(())
    }

    /// For a train whose pilot has gone while it moves.
    pub(super) fn keep_for_braking(&mut self, train: TrainId, leading: End, ahead: impl Iterator<Item = Leg>) {
        let needed = self.braking_track(&self.trains[train.0]).count();
        let mut legs = VecDeque::from_iter(ahead.take(needed));
        if legs.iter().any(|leg| self.track.piece_of(leg.edge).has_switch()) {
            Body::of(&self.trains[train.0], leading).legs().take(1).for_each(|under| legs.push_front(under));
            self.add_route(Route { id: self.unused_route_id(), legs, user: Some(train), is_cancelled: true });
            self.claim_braking_distances();
        }
    }

    /// How many of a route's legs some moving train could not stop short of.
    fn legs_needed(&self, slot: usize) -> usize {
        let is_needed = |&leg: &Leg| self.signalling.braking.along(leg).next().is_some();
        self.signalling.routes[slot].legs.iter().rposition(is_needed).map_or(0, |last| last + 1)
    }

    /// A route is done when its train has come to its last leg, or has left it. The train itself holds the switches under it.
    pub(super) fn follow_routes(&mut self) {
        for slot in Vec::from_iter(self.signalling.route_ids.values().copied()) {
            let route = &self.signalling.routes[slot];
            let trains = |leg: &Leg| self.occupancy.over(leg.edge, leg.part).map(|&(_, train)| train);
            let user = route.user.or_else(|| trains(&route.legs[0]).next());
            let is_under = |leg: &Leg| trains(leg).any(|train| Some(train) == user);
            let is_done = user.is_some() && route.legs.back().is_some_and(is_under);
            let first =
                if user.is_none() { Some(0) } else { route.legs.iter().position(is_under).filter(|_| !is_done) };
            let is_plain = |leg: &Leg| self.track.piece_of(leg.edge).is_plain();
            let can_wait = |first: usize| first < route.legs.len() / STEPS && route.legs.range(..first).all(is_plain);
            let first = first.map(|first| if can_wait(first) { 0 } else { first });
            let end = if route.is_cancelled { self.legs_needed(slot) } else { route.legs.len() };
            let is_news = std::mem::replace(&mut self.signalling.routes[slot].user, user) != user;
            self.keep_route(slot, first.unwrap_or(end)..end, is_news);
        }
    }

    /// Frees all but some of a route's legs.
    fn keep_route(&mut self, slot: usize, kept: std::ops::Range<usize>, is_news: bool) {
        let (signalling, owner) = (&mut self.signalling, Owner::Route(slot));
        let legs = &mut signalling.routes[slot].legs;
        if !is_news && kept == (0..legs.len()) {
            return;
        }
        legs.truncate(kept.end);
        legs.drain(..kept.start.min(legs.len()));
        signalling.held.set(owner, legs.iter().copied());
        signalling.unsaved.routes = true;
        if legs.is_empty() {
            let id = signalling.routes.remove(slot).id;
            signalling.route_ids.remove(&id);
            self.events.push(Event::RouteEnded { route: id });
            self.forget_hindrance(|hindrance| hindrance == Hindrance::By(owner));
        } else {
            self.events.push(Event::RouteChanged { route: self.describe_route(slot) });
        }
        self.stir_signalling();
    }

    /// The slots of those that it is on, or that start at one of its buffers.
    fn routes_of(&self, train: TrainId) -> Vec<usize> {
        let tips = [End::Front, End::Rear].map(|end| self.trains[train.0].tip(end));
        let is_its = |route: &Route| match route.user {
            Some(user) => user == train,
            None => tips.iter().any(|&tip| self.begins_at(route.legs[0], tip)),
        };
        self.signalling.route_ids.values().copied().filter(|&slot| is_its(&self.signalling.routes[slot])).collect()
    }

    pub(super) fn end_routes_of(&mut self, train: TrainId) {
        self.routes_of(train).into_iter().for_each(|slot| self.keep_route(slot, 0..0, true));
    }

    /// Call before a train is taken up to be formed anew, and then give what it gives to [`Self::hand_on_routes`].
    pub(in crate::world) fn set_routes_aside(&mut self, train: TrainId) -> Vec<Route> {
        self.suspend_autopilot(train);
        let slots = self.routes_of(train);
        let routes = Vec::from_iter(slots.iter().map(|&slot| self.signalling.routes[slot].clone()));
        self.end_routes_of(train);
        routes
    }

    pub(in crate::world) fn hand_on_routes(&mut self, routes: Vec<Route>, train: TrainId) {
        routes.into_iter().for_each(|route| self.add_route(Route { user: route.user.and(Some(train)), ..route }));
        self.claim_braking_distances();
    }

    /// Each route goes over the track that has taken the place of its own, and ends short of any that is gone.
    pub(super) fn relocate_routes(&mut self, relocation: &Relocation) {
        for slot in Vec::from_iter(self.signalling.route_ids.values().copied()) {
            let legs = &self.signalling.routes[slot].legs;
            if legs.iter().any(|leg| relocation.is_gone(leg.edge)) {
                self.signalling.routes[slot].legs = self.relocated_legs(legs, relocation).0;
                self.keep_route(slot, 0..usize::MAX, true);
            }
        }
    }

    /// Takes over the routes of a layout that this one replaces. Gives each one's id, and whether all of it fits.
    pub(in crate::world) fn inherit_routes(&mut self, old: &Self, relocation: &Relocation) -> Vec<(String, bool)> {
        let routes = old.signalling.route_ids.values().map(|&slot| &old.signalling.routes[slot]);
        let inherit = |route: &Route| {
            let (legs, is_whole) = self.relocated_legs(&route.legs, relocation);
            let user = route.user.and_then(|user| self.find_train(old.trains[user.0].id()).ok());
            if !legs.is_empty() {
                self.add_route(Route { id: route.id.clone(), legs, user, is_cancelled: false });
            }
            (route.id.clone(), is_whole)
        };
        routes.filter(|route| !route.is_cancelled).map(inherit).collect()
    }

    /// As much of a route as is left from its start, and whether that is all.
    fn relocated_legs(&self, legs: &VecDeque<Leg>, relocation: &Relocation) -> (VecDeque<Leg>, bool) {
        let ends = [legs[0].tip(End::Rear), legs[legs.len() - 1].tip(End::Front)];
        let [has_start, has_end] = ends.map(|end| relocation.place(end).is_some());
        let moved = Vec::from_iter(legs.iter().filter(|_| has_start).flat_map(|&leg| relocation.legs(leg)));
        let (kept, is_whole) = self.passable(moved);
        (kept, is_whole && has_start && has_end)
    }

    /// Some legs as far as each is open and leads to the next, and whether all do.
    fn passable(&self, legs: Vec<Leg>) -> (VecDeque<Leg>, bool) {
        let mut kept = VecDeque::<Leg>::new();
        for leg in legs {
            let last = kept.back().map(|last| last.tip(End::Front));
            match kept.back_mut() {
                Some(back) if goes_on(*back, leg) => {
                    back.part =
                        Interval { low: back.part.low.min(leg.part.low), high: back.part.high.max(leg.part.high) };
                }
                _ if self.is_open(leg.edge) && last.is_none_or(|last| self.begins_at(leg, last)) => kept.push_back(leg),
                _ => return (kept, false),
            }
        }
        (kept, true)
    }

    fn describe_route(&self, slot: usize) -> wire::Route {
        let Route { id, legs, user, is_cancelled } = &self.signalling.routes[slot];
        let part = |leg: &Leg| {
            RoutePart::new(
                self.track[leg.edge].obj_id.clone(),
                leg.tip(End::Rear).ess.si(),
                leg.tip(End::Front).ess.si(),
            )
        };
        wire::Route::new(
            id.clone(),
            legs.iter().map(part).collect(),
            user.map(|train| self.trains[train.0].id().to_owned()),
            *is_cancelled,
        )
    }

    /// In the order of their ids.
    pub fn routes(&self) -> Vec<wire::Route> {
        self.signalling.route_ids.values().map(|&slot| self.describe_route(slot)).collect()
    }

    pub(super) fn restore_route(&mut self, route: &wire::Route) -> Result<(), Problem> {
        self.add_route(self.read_route(route)?);
        Ok(())
    }

    /// A document's route ends short of a switch that is set against it.
    pub(super) fn add_written_route(&mut self, route: &wire::Route) -> Result<(), Problem> {
        self.free_route_id(Some(&route.id)).within("id")?;
        let mut route = self.read_route(route)?;
        route.legs = self.passable(route.legs.into_iter().filter(|leg| leg.length() > Micrometres::ZERO).collect()).0;
        self.add_route(route);
        Ok(())
    }

    fn read_route(&self, route: &wire::Route) -> Result<Route, Problem> {
        let legs = check::each("parts", &route.parts, |_, part| {
            let edge = self.track.find_edge(&part.edge)?;
            let on_edge = |ess| self.track[edge].check_ess(ess).map(Micrometres::from_si);
            let (from, to) = (on_edge(part.from)?, on_edge(part.to)?);
            Ok(Leg { edge, part: Interval { low: from.min(to), high: from.max(to) }, is_a_to_b: from < to })
        })?;
        let user = route.train.as_ref().and_then(|train| self.find_train(train).ok());
        Ok(Route { id: route.id.clone(), legs: legs.into(), user, is_cancelled: route.cancelled })
    }
}

/// Whether a leg takes up on the same edge where another leaves off, as on track that has been made one again.
fn goes_on(before: Leg, leg: Leg) -> bool {
    let gap = (leg.tip(End::Rear).ess - before.tip(End::Front).ess).abs();
    (before.edge, before.is_a_to_b) == (leg.edge, leg.is_a_to_b) && gap <= Micrometres::metres(1)
}
