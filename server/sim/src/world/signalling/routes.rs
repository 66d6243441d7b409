//! Routes that dispatchers set. One is held for whichever train enters it, and is freed behind that.

use std::collections::VecDeque;

use highball_protocol::{
    Code, Event, Problem, limits,
    signalling::{self as wire, RoutePart, TrackPoint},
};

use super::{
    claims::Owner,
    planning::QUEUE_TOLL,
    reserving::Hindrance,
    search::Search,
    way::{Body, Way},
};
use crate::{
    check::{self, Within, check_id},
    track::Place,
    train::{End, Leg, TrainId},
    units::{Interval, Micrometres},
    world::World,
};

/// A dispatcher would rather have a free way that is this many queues longer.
const CONFLICT: i64 = 100;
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
        let id = match id {
            Some(id) if self.signalling.route_ids.contains_key(id) => Err(check::taken("route", id)),
            Some(id) => check_id(id).map(|()| id.to_owned()),
            None => Ok(self.unused_route_id()),
        };
        let (id, goals) = (id.within("route")?, self.places(to).within("to")?);
        let starts = match (train, from) {
            (Some(train), None) => self.ends_of(train),
            (None, Some(from)) => self.places(from).within("from"),
            _ => Err(Problem::new(Code::BadField, "a route starts at a `train`, or at `from`")),
        }?;
        self.claim_braking_distances();
        let legs = self.find_route(&starts, &goals)?;

        for index in 0..legs.len() {
            if !self.is_open(legs[index].edge) {
                self.open_for(&legs[index..]);
            }
        }
        self.add_route(Route { id, legs: legs.into(), user: None, is_cancelled: false });
        Ok(())
    }

    fn ends_of(&self, train: &str) -> Result<Vec<Place>, Problem> {
        let id = self.find_train(train)?;
        if self.pilot(id).is_some() {
            let detail = format!("{} drives itself, and sets its own routes", self.trains[id.0].consist.label());
            return Err(Problem::new(Code::RouteConflict, detail).about(train));
        }
        Ok([End::Front, End::Rear].map(|end| self.trains[id.0].tip(end)).into())
    }

    fn unused_route_id(&self) -> String {
        let mut ids = (1..).map(|number: usize| format!("route{number}"));
        ids.find(|id| !self.signalling.route_ids.contains_key(id)).unwrap_or_default()
    }

    fn places(&self, point: &TrackPoint) -> Result<Vec<Place>, Problem> {
        let edge = self.track.find_edge(&point.edge).within("edge")?;
        let ess = self.track[edge].check_ess(point.ess.unwrap_or(self.track[edge].length.si() / 2.0))?;
        let ways = [true, false].into_iter().filter(|&way| point.is_a_to_b.is_none_or(|wanted| wanted == way));
        Ok(ways
            .map(|is_a_to_b| Place { edge, ess: Micrometres::from_si(ess).min(self.track[edge].length), is_a_to_b })
            .collect())
    }

    fn find_route(&self, starts: &[Place], goals: &[Place]) -> Result<Vec<Leg>, Problem> {
        let goal = |from: Place| {
            let goal = goals.iter().find(|goal| (goal.edge, goal.is_a_to_b) == (from.edge, from.is_a_to_b))?;
            Some(if from.is_a_to_b { goal.ess - from.ess } else { from.ess - goal.ess })
                .filter(|&distance| distance >= Micrometres::ZERO)
        };
        // The train for which it is meant stands at its start, or is coming up to that.
        let users = Vec::from_iter(starts.iter().flat_map(|&start| self.trains_at(start)));
        let conflict = |leg: Leg| {
            self.hindrance(leg, |owner| !users.contains(&owner)).filter(|_| leg.length() > Micrometres::ZERO)
        };
        let search = Search {
            starts,
            shunts: None,
            goal: &goal,
            towards: Some((self.track.sample(goals[0]).position, 0.0)),
            toll: &|leg| Some(Micrometres(conflict(leg).map_or(0, |_| CONFLICT * QUEUE_TOLL.0))),
        };
        let name = &self.track[goals[0].edge].obj_id;
        let no_way = || {
            Problem::new(Code::NoWay, format!("there is no way to {name} without reversing, or moving a locked switch"))
        };
        let mut way = Way::default();
        self.lay_out(&search, &self.search(&search, &mut 0).ok_or_else(no_way)?, &mut way, None);
        let legs = Vec::from_iter(way.0.into_iter().map(|step| step.leg));

        let refuse = |code, by: &str, detail: String| Err(Problem::new(code, detail).about(by));
        for (index, &leg) in legs.iter().enumerate() {
            let (edge, piece) = (&self.track[leg.edge], self.track[leg.edge].piece);
            let passages =
                || legs[..index].iter().map(|before| &self.track[before.edge]).filter(|before| before.piece == piece);
            if let Some((_, owner)) = conflict(leg) {
                return refuse(
                    Code::RouteConflict,
                    self.owner_id(owner),
                    format!("{} is in the way at {}", self.owner_label(owner), edge.obj_id),
                );
            } else if let Some(train) = self.holder(piece).filter(|_| !self.is_open(leg.edge)) {
                let detail =
                    format!("{} is standing on {}", self.trains[train.0].consist.label(), self.switch_label(piece));
                return refuse(Code::RouteConflict, self.trains[train.0].id(), detail);
            } else if self.track[piece].has_switch()
                && !edge.open_in.iter().any(|&state| passages().all(|before| before.is_open_in(state)))
            {
                let detail =
                    format!("the way to {name} needs {} set two ways; set it in two parts", self.switch_label(piece));
                return refuse(Code::NoWay, &self.track[piece].switch_id(), detail);
            }
        }
        if legs.is_empty() { Err(Problem::new(Code::NoWay, "the route would end where it starts")) } else { Ok(legs) }
    }

    /// The members' trains that touch a place, or run up to it and could not stop.
    fn trains_at(&self, place: Place) -> impl Iterator<Item = Owner> {
        let part = Interval { low: place.ess - Micrometres(1), high: place.ess + Micrometres(1) };
        let standing = self.occupancy.over(place.edge, part).filter(|(_, train)| self.pilot(*train).is_none());
        standing.map(|&(_, train)| Owner::Train(train)).chain(self.signalling.braking.along(Leg {
            edge: place.edge,
            part,
            is_a_to_b: place.is_a_to_b,
        }))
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

    /// Each route ends short of the first track that an edit has lifted.
    pub(super) fn cut_routes(&mut self, is_lifted: impl Fn(Leg) -> bool) {
        for slot in Vec::from_iter(self.signalling.route_ids.values().copied()) {
            let legs = &self.signalling.routes[slot].legs;
            self.keep_route(slot, 0..legs.iter().take_while(|&&leg| !is_lifted(leg)).count(), false);
        }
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

    pub(super) fn restore_route(&mut self, route: wire::Route) -> Result<(), Problem> {
        let legs = check::each("parts", &route.parts, |_, part| {
            let edge = self.track.find_edge(&part.edge)?;
            let (from, to) = (
                Micrometres::from_si(self.track[edge].check_ess(part.from)?),
                Micrometres::from_si(self.track[edge].check_ess(part.to)?),
            );
            Ok(Leg { edge, part: Interval { low: from.min(to), high: from.max(to) }, is_a_to_b: from < to })
        })?;
        let user = route.train.and_then(|train| self.find_train(&train).ok());
        self.add_route(Route { id: route.id, legs: legs.into(), user, is_cancelled: route.cancelled });
        Ok(())
    }
}
