//! How signalling is built from a document, described, stored, restored, and carried over an edit or a revised plan.

use std::collections::BTreeSet;

use highball_protocol::{
    Problem,
    document::Document,
    signalling::{Order, QueuedRoute, Route, Signal, SignalState},
    state::State,
};

use super::{
    Signalling,
    autopilot::Hindrance,
    routes::{QUEUE, ROUTES},
    settings::SignallingSettings,
    signals::{SIGNALS, SignalEdit},
};
use crate::{
    check::Problems,
    fields::{FieldWriter, SavedFields},
    inherit_report::InheritReport,
    railway::{Railway, RailwayView},
    track::{Relocation, Track},
};

/// At one moment.
pub(crate) struct SignallingSnapshot {
    signals: Vec<SignalState>,
    routes: Vec<Route>,
    settings: SignallingSettings,
    queued_routes: Vec<QueuedRoute>,
    orders: Vec<Order>,
}

impl SignallingSnapshot {
    pub(crate) fn add_to_state(&self, state: &mut State) {
        (state.signals, state.routes) = (self.signals.clone(), self.routes.clone());
        (state.queued_routes, state.orders) = (self.queued_routes.clone(), self.orders.clone());
        self.settings.add_to_state(state);
    }

    pub(crate) fn add_to_document(&self, document: &mut Document) {
        document.signals = self.signals.iter().map(|it| Signal::new(&it.id, &it.edge, it.ess, it.is_a_to_b)).collect();
        // A cancelled route is held only for a train's speed, which a document does not have.
        document.routes = self.routes.iter().filter(|route| !route.cancelled).cloned().collect();
        (document.queued_routes, document.orders) = (self.queued_routes.clone(), self.orders.clone());
        self.settings.add_to_document(document);
    }
}

impl Signalling {
    pub(crate) fn snapshot(&self, railway: &Railway) -> SignallingSnapshot {
        let (signals, routes) = (self.signals.states(railway), self.route_states(railway));
        let (queued_routes, orders) = (self.queue.routes.clone(), self.orders.states());
        SignallingSnapshot { signals, routes, settings: self.settings.clone(), queued_routes, orders }
    }

    /// Once a document's trains stand.
    pub(crate) fn build(&mut self, railway: &mut RailwayView, document: &Document, problems: &mut Problems) {
        self.signals.load(railway, &document.signals, problems);
        self.settings = problems.note(SignallingSettings::of_document(document)).unwrap_or_default();
        problems.each("routes", &document.routes, |route| (&route.id, self.add_written_route(railway, route)));
        problems
            .each("queuedRoutes", &document.queued_routes, |it| (&it.id, self.add_written_queued_route(railway, it)));
        self.orders.load(railway, &document.orders, problems);
        self.heed_all_orders(railway);
        self.update_all_aspects(railway);
    }

    pub(crate) fn write_fields(&self, railway: &Railway, fields: &mut FieldWriter) {
        fields.put(SIGNALS, || self.signals.definitions(railway));
        fields.put(ROUTES, || self.route_states(railway));
        fields.put(QUEUE, || self.queue.routes.clone());
        self.orders.write_fields(fields);
        self.settings.write_fields(fields);
    }

    /// Once the trains stand.
    pub(crate) fn restore(&mut self, railway: &mut RailwayView, fields: &SavedFields) -> Result<(), Vec<Problem>> {
        let mut problems = Problems::default();
        self.signals.load(railway, &fields.get::<Vec<_>>(SIGNALS)?, &mut problems);
        (self.settings, self.queue.routes) = (SignallingSettings::restore(fields)?, fields.get(QUEUE)?);
        self.orders.restore(railway, fields, &mut problems)?;
        self.heed_all_orders(railway);
        fields.get::<Vec<_>>(ROUTES)?.iter().for_each(|route| _ = problems.note(self.restore_route(railway, route)));
        self.claim_braking_distances(railway);
        self.update_all_aspects(railway);
        problems.or(())
    }

    /// Once an edit has changed the track, and some spots with it. Gives the way back for the signals. Nothing may go on
    /// referring to an edge that was lifted, since its slot is used again.
    pub(crate) fn relocate(
        &mut self,
        railway: &mut RailwayView,
        (old, relocation): (&Track, &Relocation),
        signals: &SignalEdit,
        spots: &BTreeSet<String>,
    ) -> SignalEdit {
        let way_back = self.signals.apply_edit(railway, old, relocation, signals);
        if !relocation.is_empty() && self.is_in_use() {
            self.way_out.abandon();
            self.forget_hindrance(|hindrance| matches!(hindrance, Hindrance::Lock(_)));
            self.claim_braking_distances(railway);
            self.relocate_routes(railway, relocation);
            self.queue.relocate(railway, old, relocation);
            let with_new_limits = self.orders.relocate(railway, old, relocation);
            self.relocate_pilots(railway, relocation);
            for train in with_new_limits {
                railway.trains.find(&train).into_iter().for_each(|id| self.heed_order(railway, id));
            }
        }
        if !(relocation.is_empty() && spots.is_empty()) {
            self.relocate_stops(railway, old, relocation, spots);
        }
        way_back
    }

    /// Takes over from the layout that a revised plan replaces, once that one's trains stand here.
    pub(crate) fn inherit(
        &mut self,
        railway: &mut RailwayView,
        (old, old_railway): (&Self, &Railway),
        relocation: &Relocation,
        report: &mut InheritReport,
    ) {
        self.signals.inherit(railway, &old.signals, relocation, report);
        self.settings = old.settings.clone();
        self.inherit_routes(railway, (old, old_railway), relocation, report);
        self.queue.routes.clone_from(&old.queue.routes);
        self.queue.relocate(railway, &old_railway.track, relocation);
        self.orders.inherit(railway, (&old.orders, &old_railway.track), relocation, report);
        self.heed_all_orders(railway);
        self.update_all_aspects(railway);
    }
}
