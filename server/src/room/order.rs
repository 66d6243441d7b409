//! The changes that can be asked of a layout, who may ask for each, and the record that an accepted one leaves.

use highball_protocol::{Command, Member, Problem, Request, Role, invitation::Invitation};
use highball_sim::World;
use serde::Serialize;

use crate::auth::TokenHash;

/// Every change to a layout is one of these, so all are put in order, checked and stored in the same way.
pub(crate) enum Order {
    Command(Request),
    /// What should have been a command. It takes its turn, so that replies keep their order.
    Unreadable(Problem),
    AddMember(Member, TokenHash),
    RemoveMember(String),
    /// `now` is in seconds since 1970: invitations that have expired by then are forgotten.
    Invite {
        invitation: Invitation,
        secret: TokenHash,
        now: u64,
    },
    Revoke(String),
    /// Given by the guest, whose authority is the invitation.
    Accept {
        invitation: String,
        member: Member,
        token: TokenHash,
    },
    SetOpen(bool),
    /// Members, invitations and openness stay.
    Replace(Box<World>),
    Delete,
}

/// The tick at which an order was carried out, or why it was not.
pub(crate) type Outcome = Result<u64, Problem>;

impl Order {
    pub(super) fn least_role(&self) -> Role {
        use Command::*;
        let request = match self {
            Self::Command(request) => request,
            Self::Unreadable(_) => return Role::Viewer,
            _ => return Role::Owner,
        };
        match request.command {
            Chat { .. } | Ping {} => Role::Viewer,
            DeltaEss { .. } | Throttle { .. } | Stop { .. } | Release { .. } => Role::Driver,
            Toggle { .. } | SetSwitch { .. } | Horn { .. } | Jump { .. } => Role::Driver,
            PlaceTrain { .. } | RemoveTrain { .. } => Role::Dispatcher,
            Pause {} | Resume {} | Step { .. } => Role::Dispatcher,
            SetLook { .. } => Role::Builder,
            _ => Role::Owner,
        }
    }

    pub(super) fn is_ping(&self) -> bool {
        matches!(self, Self::Command(Request { command: Command::Ping {}, .. }))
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
        #[serde(skip_serializing_if = "Option::is_none")]
        invitation: Option<String>,
    },
    Invite {
        invitation: Invitation,
        #[serde(skip)]
        secret: TokenHash,
        #[serde(skip)]
        now: u64,
    },
    Revoke {
        invitation: String,
    },
    SetOpen {
        open: bool,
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
    /// Whether it leaves nothing to store.
    pub(super) fn is_fleeting(&self) -> bool {
        let Self::Command(request) = self else { return false };
        matches!(request.command, Command::Chat { .. } | Command::Horn { .. } | Command::Jump { .. } | Command::Ping {})
    }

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
