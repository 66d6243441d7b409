//! The changes that can be asked of a layout, who may ask for each, and the record that an accepted one leaves.

use highball_protocol::{Command, Member, Problem, Request, Role};
use highball_sim::World;
use serde::Serialize;

use crate::auth::TokenHash;

/// Every change to a layout is one of these, so all are put in order, checked and stored in the same way.
pub(crate) enum Order {
    Command(Request),
    AddMember(Member, TokenHash),
    RemoveMember(String),
    /// Members stay.
    Replace(Box<World>),
    Delete,
}

/// The tick at which an order was carried out, or why it was not.
pub(crate) type Outcome = Result<u64, Problem>;

impl Order {
    pub(super) fn least_role(&self) -> Role {
        use Command::*;
        let Self::Command(request) = self else { return Role::Owner };
        match request.command {
            DeltaEss { .. } | Throttle { .. } | Stop { .. } | Release { .. } => Role::Driver,
            Toggle { .. } | SetSwitch { .. } => Role::Driver,
            PlaceTrain { .. } | RemoveTrain { .. } => Role::Dispatcher,
            Pause {} | Resume {} | Step { .. } => Role::Dispatcher,
            _ => Role::Owner,
        }
    }

    pub(super) fn command_id(&self) -> Option<&str> {
        if let Self::Command(request) = self { request.id.as_deref() } else { None }
    }
}

/// An order that was carried out. Its JSON is what the journal shows.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Action {
    AddMember {
        member: Member,
        #[serde(skip)]
        token: TokenHash,
    },
    RemoveMember {
        member: String,
    },
    ReplaceLayout,
    DeleteLayout,
    #[serde(untagged)]
    Command(Request),
}

impl Action {
    pub(crate) fn command_id(&self) -> Option<&str> {
        if let Self::Command(request) = self { request.id.as_deref() } else { None }
    }
}

/// One line of the journal.
pub(crate) struct Entry {
    pub(crate) sequence: u64,
    pub(crate) tick: u64,
    pub(crate) member: String,
    pub(crate) action: Action,
    /// The number of the receipt that this one's has pushed out.
    pub(crate) forgets: Option<u64>,
}
