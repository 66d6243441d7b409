//! What a dispatcher has chosen. All that the simulation has to know of a setting is here: its command and event, and its
//! place in the store, the state and a document.

use highball_protocol::{Code, Command, Event, Problem, document::Document, signalling::SignalRule, state::State};

use crate::{
    check::Within,
    fields::{FieldWriter, SavedFields},
    railway::RailwayView,
};

const SIGNAL_RULE: &str = "signalRule";

#[derive(Clone, Default)]
pub(super) struct SignallingSettings {
    signal_rule: SignalRule,
}

impl SignallingSettings {
    /// Whether members' trains are braked at red signals, and held to speed limits.
    pub(super) fn brakes_trains(&self) -> bool {
        self.signal_rule == SignalRule::Brake
    }

    /// Nothing if the command is about something else.
    pub(super) fn obey(&mut self, railway: &mut RailwayView, command: &Command) -> Option<Result<(), Problem>> {
        let &Command::SetSignalRule { rule } = command else { return None };
        Some(check_rule(rule).within("rule").map(|rule| {
            self.signal_rule = rule;
            railway.mark_unsaved(SIGNAL_RULE);
            railway.announce(Event::SignalRuleChanged { rule });
        }))
    }

    pub(super) fn of_document(document: &Document) -> Result<Self, Problem> {
        Ok(Self { signal_rule: check_rule(document.signal_rule).within("signalRule")? })
    }

    pub(super) fn add_to_document(&self, document: &mut Document) {
        document.signal_rule = self.signal_rule;
    }

    pub(super) fn add_to_state(&self, state: &mut State) {
        state.signal_rule = self.signal_rule;
    }

    pub(super) fn write_fields(&self, fields: &mut FieldWriter) {
        fields.put(SIGNAL_RULE, || self.signal_rule);
    }

    pub(super) fn restore(fields: &SavedFields) -> Result<Self, Vec<Problem>> {
        Ok(Self { signal_rule: fields.get(SIGNAL_RULE)? })
    }
}

fn check_rule(rule: SignalRule) -> Result<SignalRule, Problem> {
    match rule {
        SignalRule::Unknown => Err(Problem::new(Code::BadField, "the rules are `tell` and `brake`")),
        rule => Ok(rule),
    }
}
