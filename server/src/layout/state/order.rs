//! The changes that can be asked of a layout, and who may ask for each.

use highball_protocol::{
    Member, MemberChange, NewBan, Problem, Request, Role, history::SavePoint, invitation::Invitation,
    withrottle::Pairing,
};
use highball_sim::World;

use crate::identity::TokenHash;

/// Every change to a layout is one of these, so all are put in order, checked and stored in the same way.
pub(crate) enum Order {
    Command(Request),
    /// What should have been a command. It takes its turn, so that replies keep their order.
    Unreadable(Problem),
    AddMember(Member, TokenHash),
    ChangeMember(String, MemberChange),
    ReplaceToken(String, TokenHash),
    RemoveMember(String),
    Ban(NewBan),
    LiftBan(String),
    /// With the hash of its secret. Those that have expired are forgotten.
    Invite(Invitation, TokenHash),
    Revoke(String),
    /// Given by a stranger, whose authority is an invitation or else their place in the club room. It is refused as a
    /// duplicate if they are a member already.
    Join {
        invitation: Option<String>,
        member: Member,
        token: TokenHash,
    },
    /// Gives a member the role of the invitation with this id.
    Raise(String),
    /// With the hash of the code.
    Pair(Pairing, TokenHash),
    Unpair(String),
    SetOpen(bool),
    Save {
        id: String,
        name: String,
    },
    DeleteSavePoint(SavePoint),
    Restore {
        point: SavePoint,
        world: Box<World>,
    },
    /// Only the world is replaced: members, bans, invitations, openness, history and save points stay.
    Replace(Box<World>),
    /// The same with a world that is finished in its turn, from the one that it replaces, so that it misses no change to that.
    Revise(Revise),
    StartRecording,
    StopRecording,
    DeleteRecording,
    /// Gives a club's new layout its first world.
    CreateForClub {
        world: Box<World>,
        club: String,
    },
    Delete,
}

/// A damaged layout has no world to give it.
pub(crate) type Revise = Box<dyn FnOnce(Option<&World>) -> Result<World, Problem> + Send>;

/// The tick at which an order was carried out, or why it was not.
pub(crate) type Outcome = Result<u64, Problem>;

impl Order {
    pub(super) fn least_role(&self, asker: &Member) -> Role {
        match self {
            Self::Command(request) => request.command.traits().least_role,
            Self::Unreadable(_) | Self::Raise(_) => Role::Viewer,
            Self::ReplaceToken(member, _) if *member == asker.id => Role::Viewer,
            Self::Pair(..) | Self::Unpair(_) => Role::Driver,
            Self::Save { .. } => Role::Dispatcher,
            _ => Role::Owner,
        }
    }

    pub(super) fn is_for_watching(&self) -> bool {
        match self {
            Self::Command(request) => request.command.traits().is_for_visitors,
            other => matches!(other, Self::Unreadable(_)),
        }
    }

    pub(super) fn command_id(&self) -> Option<&str> {
        if let Self::Command(request) = self { request.id.as_deref() } else { None }
    }
}
