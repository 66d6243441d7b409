//! Routes in documents and the store, and over track that has changed.

use std::collections::VecDeque;

use highball_protocol::{
    End, Problem,
    signalling::{self as wire, RoutePart},
};

use super::HeldRoute;
use crate::{
    check::{self, Within},
    inherit_report::InheritReport,
    railway::{Owner, Railway, RailwayView},
    signalling::{Signalling, track_ahead::begins_at},
    track::{Leg, Relocation},
    units::{Interval, Micrometres},
};

impl Signalling {
    /// In the order of their ids.
    pub(crate) fn route_states(&self, railway: &Railway) -> Vec<wire::Route> {
        self.route_ids.values().map(|&slot| self.describe_route(railway, slot)).collect()
    }

    pub(crate) fn reservations(&self, railway: &Railway) -> Vec<wire::Reservation> {
        let held = self.piloted.iter().map(|&id| (railway.trains[id].id(), railway.reserved.of(Owner::Train(id))));
        let held = held.filter(|(_, legs)| !legs.is_empty());
        held.map(|(train, legs)| wire::Reservation::new(train.to_owned(), describe_legs(railway, legs))).collect()
    }

    pub(super) fn describe_route(&self, railway: &Railway, slot: usize) -> wire::Route {
        let HeldRoute { id, legs, user, is_cancelled } = &self.routes[slot];
        let train = user.map(|train| railway.trains[train].id().to_owned());
        wire::Route::new(id.clone(), describe_legs(railway, legs), train, *is_cancelled)
    }

    pub(in crate::signalling) fn restore_route(
        &mut self,
        railway: &mut RailwayView,
        route: &wire::Route,
    ) -> Result<(), Problem> {
        self.add_route(railway, read_route(railway, route)?);
        Ok(())
    }

    /// A document's route ends short of a switch that is set against it.
    pub(in crate::signalling) fn add_written_route(
        &mut self,
        railway: &mut RailwayView,
        route: &wire::Route,
    ) -> Result<(), Problem> {
        self.free_route_id(Some(&route.id)).within("id")?;
        let mut route = read_route(railway, route)?;
        route.legs.retain(|leg| leg.length() > Micrometres::ZERO);
        (route.legs, _) = passable(railway, route.legs);
        self.add_route(railway, route);
        Ok(())
    }

    /// Each route goes over the track that has taken the place of its own, and ends short of any that is gone.
    pub(in crate::signalling) fn relocate_routes(&mut self, railway: &mut RailwayView, relocation: &Relocation) {
        for slot in Vec::from_iter(self.route_ids.values().copied()) {
            let legs = &self.routes[slot].legs;
            if legs.iter().any(|leg| relocation.is_gone(leg.edge)) {
                self.routes[slot].legs = relocated_legs(railway, legs, relocation).0;
                self.keep_route(railway, slot, 0..usize::MAX, true);
            }
        }
    }

    /// Takes over the routes of a layout that this one replaces, once its trains stand.
    pub(in crate::signalling) fn inherit_routes(
        &mut self,
        railway: &mut RailwayView,
        (old, old_railway): (&Self, &Railway),
        relocation: &Relocation,
        report: &mut InheritReport,
    ) {
        for route in old.route_ids.values().map(|&slot| &old.routes[slot]).filter(|route| !route.is_cancelled) {
            let (legs, is_whole) = relocated_legs(railway, &route.legs, relocation);
            let user = route.user.and_then(|user| railway.trains.find(old_railway.trains[user].id()).ok());
            if !legs.is_empty() {
                self.add_route(railway, HeldRoute { id: route.id.clone(), legs, user, is_cancelled: false });
            }
            report.note("routes", &route.id, is_whole);
        }
    }
}

fn read_route(railway: &Railway, route: &wire::Route) -> Result<HeldRoute, Problem> {
    let legs = check::each("parts", &route.parts, |_, part| {
        let edge = railway.track.find_edge(&part.edge)?;
        let on_edge = |ess| railway.track[edge].check_ess(ess).map(Micrometres::from_si);
        let (from, to) = (on_edge(part.from)?, on_edge(part.to)?);
        Ok(Leg { edge, part: Interval { low: from.min(to), high: from.max(to) }, is_a_to_b: from < to })
    })?;
    let user = route.train.as_ref().and_then(|train| railway.trains.find(train).ok());
    Ok(HeldRoute { id: route.id.clone(), legs: legs.into(), user, is_cancelled: route.cancelled })
}

/// As much of a route as is left from its start, and whether that is all.
fn relocated_legs(railway: &Railway, legs: &VecDeque<Leg>, relocation: &Relocation) -> (VecDeque<Leg>, bool) {
    let ends = [legs[0].tip(End::Rear), legs[legs.len() - 1].tip(End::Front)];
    let [has_start, has_end] = ends.map(|end| relocation.place(end).is_some());
    let (kept, is_whole) = passable(railway, legs.iter().filter(|_| has_start).flat_map(|&leg| relocation.legs(leg)));
    (kept, is_whole && has_start && has_end)
}

/// Some legs as far as each is open and leads to the next, and whether all do.
fn passable(railway: &Railway, legs: impl IntoIterator<Item = Leg>) -> (VecDeque<Leg>, bool) {
    let mut kept = VecDeque::<Leg>::new();
    for leg in legs {
        let follows = kept.back().is_none_or(|last| begins_at(railway, leg, last.tip(End::Front)));
        match kept.back_mut() {
            Some(back) if goes_on(*back, leg) => {
                back.part = Interval { low: back.part.low.min(leg.part.low), high: back.part.high.max(leg.part.high) };
            }
            _ if follows && railway.is_open(leg.edge) => kept.push_back(leg),
            _ => return (kept, false),
        }
    }
    (kept, true)
}

/// Whether a leg takes up on the same edge where another leaves off, as on track that has been made one again.
fn goes_on(before: Leg, leg: Leg) -> bool {
    let gap = (leg.tip(End::Rear).ess - before.tip(End::Front).ess).abs();
    (before.edge, before.is_a_to_b) == (leg.edge, leg.is_a_to_b) && gap <= Micrometres::metres(1)
}

fn describe_legs<'a>(railway: &Railway, legs: impl IntoIterator<Item = &'a Leg>) -> Vec<RoutePart> {
    let part = |leg: &Leg| {
        let [from, to] = [End::Rear, End::Front].map(|end| leg.tip(end).ess.si());
        RoutePart::new(railway.track[leg.edge].obj_id.clone(), from, to)
    };
    legs.into_iter().map(part).collect()
}
