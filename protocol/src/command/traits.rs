//! What the server and its clients need to know of a command. Internal: not part of the compatibility promise.

use std::time::Duration;

use crate::{Role, limits};

/// What all commands of one type have in common.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub least_role: Role,
    /// Whether the visitors of an open layout may give it too.
    pub is_for_visitors: bool,
    /// One that is not stored has none.
    pub topic: Option<Topic>,
    /// The rate that it counts against, besides that of all requests.
    pub rate: Option<RateClass>,
    pub effect: Effect,
    /// Whether it cuts short a `step` that it would have to wait for.
    pub stops_steps: bool,
    /// For how long after it was given it may be sent, or sent again.
    pub resend_for: Duration,
    /// Whether a newer one of its type makes it pointless to send.
    pub is_superseded: bool,
    /// Whether the server undoes it when its socket is lost.
    pub is_held_by_socket: bool,
}

/// What a line of the history is about. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// Plentiful, and of little interest afterwards.
    Driving = 0,
    Railway = 1,
    /// For owners' eyes only. No command has it.
    Members = 2,
}

/// The rates of a [`limits::Allowance`]. Commands that everybody has to see or hear have their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RateClass {
    /// Every request counts against this, so no command names it.
    Request,
    Change,
    Chat,
    Show,
    Cursor,
    Area,
}

/// What a command does to the work that has gone into a layout. It decides when a save point is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing. Running the railway is no work that could be lost.
    Drives,
    Adds,
    /// It alters if something is in its place already, which only the layout can tell.
    AddsOrAlters,
    /// It is work, and may take the place of other work.
    Alters,
    Removes,
    /// It takes the place of everything.
    Wipes,
}

/// It leaves nothing to store.
pub(super) const fn unstored(least_role: Role) -> Traits {
    Traits {
        least_role,
        is_for_visitors: false,
        topic: None,
        rate: None,
        effect: Effect::Drives,
        stops_steps: false,
        resend_for: limits::RESEND,
        is_superseded: false,
        is_held_by_socket: false,
    }
}

/// It is stored, but is everyday running.
pub(super) const fn driving(least_role: Role) -> Traits {
    Traits { topic: Some(Topic::Driving), ..unstored(least_role) }
}

/// It is stored, and is worth its line in the history.
pub(super) const fn change(least_role: Role, effect: Effect) -> Traits {
    Traits { topic: Some(Topic::Railway), rate: Some(RateClass::Change), effect, ..unstored(least_role) }
}

impl Traits {
    pub const fn is_stored(&self) -> bool {
        self.topic.is_some()
    }

    pub(super) const fn for_visitors(self) -> Self {
        Self { is_for_visitors: true, ..self }
    }

    pub(super) const fn rate(self, class: RateClass) -> Self {
        Self { rate: Some(class), ..self }
    }

    pub(super) const fn stops_steps(self) -> Self {
        Self { stops_steps: true, ..self }
    }

    /// It sets something moving, or is for show, so a late one would surprise its sender.
    pub(super) const fn brief(self) -> Self {
        Self { resend_for: limits::BRIEF_RESEND, ..self }
    }

    pub(super) const fn superseded(self) -> Self {
        Self { is_superseded: true, ..self }
    }

    pub(super) const fn held_by_socket(self) -> Self {
        Self { is_held_by_socket: true, ..self }
    }
}
