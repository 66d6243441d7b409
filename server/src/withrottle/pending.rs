//! The commands that a throttle has given, until the layout answers them.

use std::{collections::HashMap, mem};

use highball_protocol::{Command, Request, limits};

use crate::identity;

/// What a command was for, and so what its reply leads to.
pub(super) enum Purpose {
    Acquire(EngineSlot),
    /// Of this train.
    Driving(String),
    Turnout(String),
    Route(String),
    Power,
}

/// An engine, and what a device calls it.
pub(super) struct EngineSlot {
    pub(super) throttle: char,
    /// As the throttle wrote it.
    pub(super) key: String,
    pub(super) engine: String,
}

#[derive(Default)]
pub(super) struct PendingCommands {
    unsent: Vec<Request>,
    /// By command id, since a refusal for the rate overtakes other replies.
    unanswered: HashMap<String, Purpose>,
}

impl PendingCommands {
    pub(super) fn give(&mut self, command: Command, purpose: Purpose) {
        let id = identity::new_id();
        self.unsent.push(Request::new(Some(id.clone()), command));
        self.unanswered.insert(id, purpose);
    }

    /// Its reply has the tick, by which the fast clock is read.
    pub(super) fn ping(&mut self) {
        self.unsent.push(Request::new(None, Command::Ping {}));
    }

    pub(super) fn take_unsent(&mut self) -> Vec<Request> {
        mem::take(&mut self.unsent)
    }

    pub(super) fn answer(&mut self, id: &str) -> Option<Purpose> {
        self.unanswered.remove(id)
    }

    /// Says whether any had no answer.
    pub(super) fn abandon(&mut self) -> bool {
        !mem::take(self).unanswered.is_empty()
    }

    pub(super) fn concern(&self, train: &str) -> bool {
        self.unanswered.values().any(|purpose| matches!(purpose, Purpose::Driving(own) if own == train))
    }

    /// Throttles drive an engine without waiting to be given it, so their next lines have to wait instead.
    pub(super) fn is_busy(&self) -> bool {
        let is_acquiring = self.unanswered.values().any(|purpose| matches!(purpose, Purpose::Acquire(_)));
        is_acquiring || self.unanswered.len() >= limits::THROTTLE_COMMANDS
    }
}
