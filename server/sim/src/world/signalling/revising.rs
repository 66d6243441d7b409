//! Keeps signalling in step with documents, the store and edits to the track.

use std::mem;

use highball_protocol::{
    Problem,
    document::Document,
    signalling::{Clock, ClockState, Route, Signal, SignalRule, SignalState},
    state::State,
};
use serde::{Deserialize, Serialize};

use super::reserving::Hindrance;
use crate::{check::Problems, track::Relocation, world::World};

#[derive(Default)]
pub(super) struct Unsaved {
    pub(super) signals: bool,
    pub(super) routes: bool,
    pub(super) settings: bool,
}

/// Each is present, and whole, if it has changed.
pub struct SignallingChanges {
    pub signals: Option<Vec<Signal>>,
    pub routes: Option<Vec<Route>>,
    pub rule: Option<SignalRule>,
    pub clock: Option<Option<ClockState>>,
}

/// As a store gives it back.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedSignalling {
    pub signals: Vec<Signal>,
    pub routes: Vec<Route>,
    pub rule: SignalRule,
    pub clock: Option<ClockState>,
}

/// At one moment.
pub(in crate::world) struct Snapshot {
    signals: Vec<SignalState>,
    routes: Vec<Route>,
    rule: SignalRule,
    clock: Option<ClockState>,
    reading: Option<Clock>,
}

impl Snapshot {
    pub(in crate::world) fn add_to_state(&self, state: &mut State) {
        (state.signals, state.routes) = (self.signals.clone(), self.routes.clone());
        (state.signal_rule, state.clock) = (self.rule, self.clock);
    }

    pub(in crate::world) fn add_to_document(&self, document: &mut Document) {
        document.signals = self.signals.iter().map(|it| Signal::new(&it.id, &it.edge, it.ess, it.is_a_to_b)).collect();
        // A cancelled route is held only for a train's speed, which a document does not have.
        document.routes = self.routes.iter().filter(|route| !route.cancelled).cloned().collect();
        document.signal_rule = self.rule;
        document.clock = self.reading.clone();
    }
}

impl World {
    pub(in crate::world) fn signalling_snapshot(&self) -> Snapshot {
        Snapshot {
            signals: self.signals(),
            routes: self.routes(),
            rule: self.signalling.rule,
            clock: self.signalling.clock,
            reading: self.clock_definition(),
        }
    }

    /// A document's, once its trains stand.
    pub(in crate::world) fn set_up_signalling(&mut self, document: &Document, problems: &mut Problems) {
        self.add_signals(&document.signals, problems);
        problems.note(
            self.set_signal_rule(document.signal_rule)
                .map_err(|problem| Problem::new(problem.code, problem.detail).within("signalRule")),
        );
        problems.each("routes", &document.routes, |route| (&route.id, self.add_written_route(route)));
        self.update_all_aspects();
    }

    pub(in crate::world) fn saved_signalling(&self) -> SavedSignalling {
        let (rule, clock) = (self.signalling.rule, self.signalling.clock);
        SavedSignalling { signals: self.signal_definitions(), routes: self.routes(), rule, clock }
    }

    pub(in crate::world) fn restore_signalling(&mut self, saved: SavedSignalling) -> Result<(), Vec<Problem>> {
        let mut problems = Problems::default();
        self.add_signals(&saved.signals, &mut problems);
        (self.signalling.rule, self.signalling.clock) = (saved.rule, saved.clock);
        saved.routes.into_iter().for_each(|route| _ = problems.note(self.restore_route(&route)));
        self.claim_braking_distances();
        self.update_all_aspects();
        problems.or(())
    }

    pub(in crate::world) fn has_signalling_changes(&self) -> bool {
        let Unsaved { signals, routes, settings } = self.signalling.unsaved;
        signals || routes || settings
    }

    pub(in crate::world) fn take_signalling_changes(&mut self) -> SignallingChanges {
        let Unsaved { signals, routes, settings } = mem::take(&mut self.signalling.unsaved);
        SignallingChanges {
            signals: signals.then(|| self.signal_definitions()),
            routes: routes.then(|| self.routes()),
            rule: settings.then_some(self.signalling.rule),
            clock: settings.then_some(self.signalling.clock),
        }
    }

    /// Once the track has changed. Nothing may go on referring to an edge that was lifted, since its slot is used again.
    pub(in crate::world) fn relocate_reservations(&mut self, relocation: &Relocation) {
        if !self.signalling.is_in_use() {
            return;
        }
        self.forget_hindrance(|hindrance| matches!(hindrance, Hindrance::Lock(_)));
        self.claim_braking_distances();
        self.relocate_routes(relocation);
        for id in self.signalling.piloted.clone() {
            let berth = self.signalling.berths.of(super::claims::Owner::Train(id)).iter().copied();
            let way = self.pilot(id).into_iter().flat_map(|pilot| &pilot.way.0).map(|step| step.leg);
            if way.chain(berth).any(|leg| relocation.is_gone(leg.edge)) {
                self.engage(id);
            }
        }
    }
}
