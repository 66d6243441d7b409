//! Routes that wait for their track. The oldest is tried first, and one that has to wait holds up none of the others.

use std::cell::Cell;

use highball_protocol::{Code, Event, Problem, limits, signalling::QueuedRoute};

use crate::{
    check::{self, Within},
    railway::{Railway, RailwayView},
    signalling::{Signalling, goals::relocated_point},
    track::{Leg, Relocation, Track},
};

/// The name under which it is stored.
pub(crate) const QUEUE: &str = "queuedRoutes";

#[derive(Clone, Default)]
pub(crate) struct RouteQueue {
    pub(in crate::signalling) routes: Vec<QueuedRoute>,
    /// How many have been tried in this pass, which may take several ticks.
    tried: usize,
}

impl RouteQueue {
    pub(in crate::signalling) fn is_in_pass(&self) -> bool {
        self.tried < self.routes.len()
    }

    pub(in crate::signalling) fn look_again(&mut self) {
        if !self.is_in_pass() {
            self.begin_pass();
        }
    }

    pub(super) fn begin_pass(&mut self) {
        self.tried = 0;
    }

    /// Says whether it was there.
    pub(super) fn remove(&mut self, railway: &mut RailwayView, id: &str) -> bool {
        let Some(index) = self.routes.iter().position(|it| it.id == id) else { return false };
        self.routes.remove(index);
        self.tried -= usize::from(index < self.tried);
        self.announce(railway);
        true
    }

    fn announce(&self, railway: &mut RailwayView) {
        railway.mark_unsaved(QUEUE);
        railway.announce(Event::RouteQueueChanged { queued_routes: self.routes.clone() });
    }

    /// A route whose start or end has been lifted leaves the queue.
    pub(in crate::signalling) fn relocate(&mut self, railway: &mut RailwayView, old: &Track, relocation: &Relocation) {
        let moved = |route: &QueuedRoute| {
            let (mut moved, point) = (route.clone(), |point| relocated_point(point, [old, &railway.track], relocation));
            moved.from = route.from.as_ref().map_or(Some(None), |from| point(from).map(Some))?;
            moved.to = point(&route.to)?;
            Some(moved)
        };
        let routes = Vec::from_iter(self.routes.iter().filter_map(moved));
        if routes != self.routes {
            *self = Self { routes, tried: 0 };
            self.announce(railway);
        }
    }
}

impl Signalling {
    pub(in crate::signalling) fn queue_route(
        &mut self,
        railway: &mut RailwayView,
        mut route: QueuedRoute,
    ) -> Result<(), Problem> {
        self.free_route_id(Some(&route.id)).within("route")?;
        self.claim_braking_distances(railway);
        match self.way_of(railway, &route, &Cell::new(0)) {
            Ok(legs) => return self.open_route(railway, route.id, legs),
            Err(problem) => route.waits_for = Some(hindrance(&route, &problem).ok_or(problem)?),
        }
        check::at_most(self.queue.routes.len() + 1, limits::QUEUED_ROUTES, "routes in the queue")?;
        self.queue.routes.push(route);
        self.queue.announce(railway);
        Ok(())
    }

    /// It is not tried until the layout runs.
    pub(in crate::signalling) fn add_written_queued_route(
        &mut self,
        railway: &Railway,
        route: &QueuedRoute,
    ) -> Result<(), Problem> {
        self.free_route_id(Some(&route.id)).within("id")?;
        route.waits_for.as_deref().map(check::check_id).transpose().within("waitsFor")?;
        match self.way_of(railway, route, &Cell::new(0)) {
            Err(problem) if problem.code == Code::BadField => return Err(problem),
            _ => self.queue.routes.push(route.clone()),
        }
        Ok(())
    }

    /// Goes on with the pass while there is search work left, and gives what is left then.
    pub(in crate::signalling) fn set_queued_routes(&mut self, railway: &mut RailwayView, work: i64) -> i64 {
        let work = Cell::new(work);
        while let Some(route) = self.queue.routes.get(self.queue.tried).filter(|_| work.get() > 0).cloned() {
            let found = self.way_of(railway, &route, &work);
            let waits_for = match found.and_then(|legs| self.open_route(railway, route.id.clone(), legs)) {
                Err(problem) if matches!(problem.code, Code::NoWay | Code::TooMany) => Some(None),
                Err(problem) => hindrance(&route, &problem).map(Some),
                Ok(()) => None,
            };
            let Some(waits_for) = waits_for else {
                self.queue.remove(railway, &route.id);
                continue;
            };
            if waits_for != route.waits_for {
                self.queue.routes[self.queue.tried].waits_for = waits_for;
                self.queue.announce(railway);
            }
            self.queue.tried += 1;
        }
        work.get()
    }

    fn way_of(&self, railway: &Railway, route: &QueuedRoute, work: &Cell<i64>) -> Result<Vec<Leg>, Problem> {
        self.find_route(railway, route.train.as_deref(), route.from.as_ref(), &route.to, work)
    }
}

/// What is in a route's way, if waiting can mend that. It cannot if the route's own train drives itself.
fn hindrance(route: &QueuedRoute, problem: &Problem) -> Option<String> {
    problem.obj_id.clone().filter(|by| problem.code == Code::RouteConflict && Some(by) != route.train.as_ref())
}
